"""What the slides only name, as stated in the theses of Frey and of Vorontsov."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import ceil, floor, prod

import exactbounds as eb

section = eb.Section("Frey 2013", "4", "Named on the slides, stated elsewhere")
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "W(S, F, d) = C(L - S - F, ell - F)/C(L, ell)*H(L - S - F, ell - F, m, s(d))",
    "F(t) = Iverson(t < D)",
)


def randomized(name: str, **parameters: object) -> object:
    return eb.overfitting(eb.family(name, **parameters), method="randomized")


section.claim("The full layer", "Q == Iverson(eps*k <= m <= L - eps*ell)", law=randomized("layer"))
section.claim(
    "The full cube",
    "Q == Sum(C(k, i), (i, ceiling(eps*k), k))/2**k",
    law=randomized("cube"),
)
section.claim(
    "The monotone chain, randomized",
    "Q == Sum(Sum(W(t, F(t), d)/(1 + t), (t, d, D)), (d, 0, D))",
    law=randomized("monotone-chain"),
)
section.claim(
    "The unimodal chain, randomized",
    "Q == Sum(Sum(Sum((1 + Iverson(d > 0))*W(t + u, F(t) + F(u), d)/(1 + t + u),"
    " (u, 0, D)), (t, d, D)), (d, 0, D))",
    law=randomized("unimodal-chain"),
)
section.claim(
    "The unit neighbourhood, randomized",
    "Q == Sum(Sum(D**d*C(D - d, S - d)*W(S, D - S, d)/(1 + S), (S, d, D)), (d, 0, 1))",
    law=randomized("unit-neighborhood"),
)

section.let(
    "members = C(m - i, n - i)*C(k - m + i, a - n)",
    "overfit = Iverson(m + a - 2*n >= eps*k)",
    "outside = Sum(h(L, ell, m, i), (i, r + 1, floor(s(0) + r*k/L)))",
    "last = Min(r, m, ell)",
)
section.claim(
    "The ball, randomized (Tolstikhin)",
    "Q == Sum(h(L, ell, m, i)*Sum(Sum(members*overfit, (n, 0, a)), (a, 0, r))"
    "/Sum(Sum(members, (n, 0, a)), (a, 0, r)), (i, Max(0, m - k), last)) + outside",
    law=randomized("ball"),
    words="The centre has $i$ training errors. If $i <= r$, the choice is uniform over the members "
    "with no training error, of which those at distance $a$ mend $n$ errors.",
    expect="checked",
)
section.let("low = Iverson(a + r + 1 <= 2*n + w)")
section.claim(
    "The lowest layers of the ball (Tolstikhin)",
    "Q == Sum(h(L, ell, m, i)*Sum(Sum(low*members*overfit, (n, 0, a)), (a, 0, r))"
    "/Sum(Sum(low*members, (n, 0, a)), (a, 0, r)), (i, Max(0, m - k), last)) + outside",
    law=randomized("ball", layers="w - 1"),
    given="r <= Min(m, L - m)",
    words="The same for the $w$ lowest layers.",
    expect="checked",
)

section.claim(
    "The truncated net with h = 2",
    "Q == Sum((t + 1)*W(t, 2, t), (t, 0, D - 1)) + (D + 1)*W(D, 0, D)",
    law=eb.overfitting(eb.family("monotone-net", h=2, layers="D")),
    given="D >= k",
    words="For the points of a monotone net with at most $m + D$ errors, the "
    "splitting-connectivity bound is exact when $D >= k$.",
)


@section.cases(
    "The block formula (Vorontsov 2010)",
    on="all matrices with L <= 4 and at most 4 columns",
    words="The choice depends only on how many objects of each class of equal rows are in "
    "training, so the law is a sum over those numbers with a product of binomials as the weight.",
)
def blocks() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        rows = [tuple(row) for row in case.A.tolist()]
        classes = [[x for x, row in enumerate(rows) if row == kind] for kind in set(rows)]
        law: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for drawn in product(*(range(len(objects) + 1) for objects in classes)):
            if sum(drawn) == case.ell:
                X = [x for objects, s in zip(classes, drawn, strict=True) for x in objects[:s]]
                a = max(case.minimisers(X), key=case.n)
                ways = prod(eb.C(len(c), s) for c, s in zip(classes, drawn, strict=True))
                law[case.n(a, X), case.n(a) - case.n(a, X)] += Fraction(ways, len(case.splits))
        yield case.at(), dict(law), case.law().joint()


@section.cases(
    "The recurrent method (Vorontsov 2010)",
    on="all matrices with L <= 4 and at most 4 columns, one below all the others, every eps",
    words="Adding the algorithms one at a time builds a signed system for Hypothesis 4.2. "
    "The printed loop starts at the second algorithm; the first needs its term too.",
)
def recurrent() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        if len(eb.Graph(case.A).sources) == 1:
            sets = eb.find_generating_sets(case.A, case.ell, recurrent=True)
            law = case.law()
            for eps in case.thresholds:
                yield case.at(eps=eps), sets.Q(eps), law.Q(eps)


@section.cases(
    "The t-layer hypothesis",
    on="the monotone net with L = 14, ell = 7, m = 2, D = 5 and h = 2, for t = 0 to 5",
    relation="<",
    words="No source at hand states it. We read it as: the lowest layers nearly determine $Q$. "
    "The largest error over $eps$ falls with each layer that is kept.",
)
def lowest_layers() -> eb.Cases:
    net = eb.family("monotone-net", L=14, m=2, D=5, h=2)
    for method in "pessimistic", "randomized":
        whole, errors = eb.overfitting(net, 7, method), []
        for t in range(6):
            part = eb.overfitting(net.at(layers=t), 7, method)
            gaps = (whole.Q(Fraction(i, 7)) - part.Q(Fraction(i, 7)) for i in range(-7, 8))
            errors.append(max(map(abs, gaps)))
        for t in range(5):
            yield {"t": t, "method": method}, errors[t + 1], errors[t]


section.remark(
    "The method of beta-polynomials",
    "We read it as the indicators beta of Vorontsov's Theorem 6.1, multiplied out.",
    reason="a method, not a statement; its use is proved with that theorem",
)


def mean_Q(L: int, ell: int, m: int, n: int, eps: Fraction) -> Fraction:
    """The mean of Q over all sets of n columns with m errors."""
    layer = eb.family("layer", L=L, m=m).matrix().columns()
    laws = [eb.SmallCase.of(" ".join(A), ell).law() for A in combinations(layer, n)]
    return sum((law.Q(eps) for law in laws), Fraction(0)) / len(laws)


def by_formula(L: int, ell: int, m: int, n: int, first: int) -> Fraction:
    """1 - C(N (1 - p), n)/C(N, n), with 1 - p as the sum of h from `first` on."""
    N = eb.C(L, m)
    rest = N * sum(eb.h(L, ell, m, s) for s in range(first, m + 1))
    return 1 - Fraction(eb.C(rest, n), eb.C(N, n))


@section.cases(
    "A random subset of a layer, as printed",
    on="L = 2, ell = m = n = 1 and eps = 1",
    words="For $n$ different columns with $m$ errors, the mean of $Q$ is $1 - C(N*p, n)/C(N, n)$. "
    "Here $N == C(L, m)$, and $p$ is the sum of $h(L, ell, m, s)$ from $s == ceiling(z)$ on, "
    "with $z == ell/L*(m - eps*k)$.",
    erratum="secondary",
)
def random_subset_as_printed() -> eb.Cases:
    L, ell, m, n, eps = 2, 1, 1, 1, Fraction(1)
    first = ceil(ell * (m - eps * (L - ell)) / L)
    case = {"L": L, "ell": ell, "m": m, "n": n, "eps": eps}
    yield case, mean_Q(L, ell, m, n, eps), by_formula(L, ell, m, n, first)


@section.cases(
    "A random subset of a layer, corrected",
    on="all L <= 4, ell, m and n, and eps from 0 to 1 in steps of 1/6",
    words="The sum starts at $s == floor(z) + 1$.",
)
def random_subset() -> eb.Cases:
    for L, ell, m, n, sixths in product(range(2, 5), range(1, 4), range(5), range(1, 7), range(7)):
        if ell < L and n <= eb.C(L, m):
            eps = Fraction(sixths, 6)
            first = floor(ell * (m - eps * (L - ell)) / L) + 1
            case = {"L": L, "ell": ell, "m": m, "n": n, "eps": eps}
            yield case, mean_Q(L, ell, m, n, eps), by_formula(L, ell, m, n, first)
