"""Part 3 of the slides. Generating sets, the graph and the splitting-connectivity bound."""

from fractions import Fraction
from itertools import product

import exactbounds as eb

section = eb.Section("Frey 2013", "3", "Splitting by the number of errors", "1 <= ell <= L - 1")
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "P_d = C(L - d - 1, ell - 1)/C(L, ell)",
    "long = Sum(P_d*H(L - d - 1, ell - 1, m, s(d)), (d, 0, k))",
    "weight(u, q) = C(L - u - q, ell - u)/C(L, ell)",
)
SMALL = "all matrices with L <= 4 and at most 4 columns"
chain = eb.family("monotone-chain")
law = eb.overfitting(chain)

sets = eb.generating_sets(chain)
sets.add("t[1..D]", when="control(t[1..D])")
sets.add("t[1..i]", when="train(t[i+1]) * control(t[1..i])", i="0..D-1")
section.verdict(
    "The monotone chain, the indicators",
    sets.hypothesis,
    words="The second indicator is printed for $t <= D$; it is for $t < D$.",
)
section.claim("The monotone chain, P_d", "P(d) == P_d", law=law, given="0 <= d < D")
section.claim(
    "The monotone chain, Q as printed",
    "Q == long",
    law=law,
    given="0 < eps < 1",
    words="The slide gives no condition on $D$. The formula needs $D >= k$.",
    erratum="slip",
)
section.claim(
    "The monotone chain, Q corrected", "Q == long", law=law, given=["0 < eps < 1", "D >= k"]
)

section.definition("Hypothesis, formula (4)", "This is Hypothesis 4.1 of Vorontsov 2009.")


@section.cases(
    "Lemma and theorem on generating sets",
    on=SMALL + " that meet the hypothesis, every eps",
    words="These are Lemma 4.2 and Theorem 4.3 of Vorontsov 2009.",
)
def generating_sets() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        found, exact = case.sets(), case.law()
        if found.is_simple:
            yield case.at(), exact.selection(), found.P()
            yield from ((case.at(eps=eps), exact.Q(eps), found.Q(eps)) for eps in case.thresholds)


section.definition(
    "The splitting-connectivity graph",
    "An edge leads from an algorithm to each one that adds a single error to it. The layers hold "
    "the algorithms with equal numbers of errors, from 0 to $L$; the slide says to $L + 1$.",
)
section.definition(
    "Connectivity and inferiority",
    "The upper connectivity $u$ counts the edges that leave an algorithm, and the lower one $p$ "
    "those that enter. The inferiority $q$ counts the labels of the edges at or below it. "
    "The thesis counts instead its errors that some algorithm below it does not make.",
)


@section.cases(
    "The two inferiorities",
    on=SMALL,
    relation="<=",
    words="The $q$ of the slides is at most that of the thesis, and that at most the errors.",
)
def inferiorities() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        by_edges, by_order = eb.Graph(case.A, "edge").q, eb.Graph(case.A, "order").q
        for a in by_edges:
            yield case.at(a=a), by_edges[a], by_order[a]
            yield case.at(a=a), by_order[a], case.n(a)


@section.cases(
    "Example, connectivity",
    on="the point (1, 1) of the monotone net with h = 2 and D = 2",
    words="The slide's algorithm has $u == p == q == 2$.",
)
def example() -> eb.Cases:
    A = eb.family("monotone-net", L=4, m=0, D=2, h=2).matrix()
    graph, a = eb.Graph(A, "edge"), A.columns().index("1010")
    yield {}, (graph.u[a], graph.p[a], graph.q[a]), (2, 2, 2)


def sc(case: eb.SmallCase, eps: Fraction, inferiority: str, shifted: bool) -> Fraction:
    """The printed sum. If `shifted`, the threshold of H is formed from H's own parameters."""
    graph, L, ell, total = eb.Graph(case.A, inferiority), case.A.L, case.ell, Fraction(0)
    for a, u in graph.u.items():
        m, q = case.n(a), graph.q[a]
        n, r, e = (L - u - q, ell - u, m - q) if shifted else (L, ell, m)
        if ways := eb.C(L - u - q, ell - u):
            total += ways * eb.H(L - u - q, ell - u, m - q, r * (e - eps * (n - r)) / max(n, 1))
    return total / len(case.splits)


@section.cases(
    "Theorem, the splitting-connectivity bound, read literally",
    on="the columns 000 and 001, with ell = 1 and eps = 1/2",
    relation="<=",
    words="The slide defines H with its threshold built in, and then shifts its parameters by $u$ "
    "and $q$. The threshold must keep the unshifted $L$, $ell$, $k$ and $m$.",
    erratum="slip",
)
def sc_as_printed() -> eb.Cases:
    case, eps = eb.SmallCase.of("000 001", ell=1), Fraction(1, 2)
    yield case.at(eps=eps), case.law().Q(eps), sc(case, eps, "edge", shifted=True)


@section.cases(
    "Theorem, the splitting-connectivity bound",
    on="all matrices with L <= 4 and at most 3 columns, every eps, both inferiorities",
    relation="<=",
    words="The pessimistic $Q$ is at most the sum over the algorithms of "
    "$C(L - u - q, ell - u)/C(L, ell)*H(L - u - q, ell - u, m - q, ell/L*(m - eps*k))$.",
)
def sc_bound() -> eb.Cases:
    for case in eb.small_cases(L=4, D=3):
        exact = case.law()
        for eps, inferiority in product(case.thresholds, ["edge", "order"]):
            bound = sc(case, eps, inferiority, shifted=False)
            yield case.at(eps=eps, inferiority=inferiority), exact.Q(eps), bound


section.claim(
    "Property 1, one algorithm",
    "Q == weight(0, 0)*H(L, ell, m, s(0))",
    law=eb.overfitting(eb.family("single")),
    words="The bound is exact for one algorithm. The slide prints $delta > eps$ for "
    "$delta >= eps$, and calls H a right tail; it is a left one.",
)
section.claim(
    "Property 1, the exponential bound",
    "H(L, ell, m, s(0)) <= 3/2*exp(-eps**2*ell)",
    given=["L == 2*ell", "0 <= m <= L", "eps >= 0"],
    expect="checked",
)
section.claim(
    "Property 2",
    "weight(u, q)*H(L - u - q, ell - u, m - q, z) == H(L, ell, m, z)",
    given=["u == 0", "q == 0", "0 <= m <= L"],
    words="With no connectivity and no inferiority, each term is that of the union bound.",
)


@section.cases(
    "Property 4",
    on=SMALL,
    relation="<=",
    words="The pessimistic method chooses an algorithm with probability at most "
    "$C(L - u - q, ell - u)/C(L, ell)$. The slides have no property 3.",
)
def chance_of_choice() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        graph, chances = eb.Graph(case.A), case.law().selection()
        for a, u in graph.u.items():
            ways = eb.C(case.A.L - u - graph.q[a], case.ell - u)
            yield case.at(a=a), chances[a], Fraction(ways, len(case.splits))


section.claim(
    "Property 5, in u",
    "weight(u + 1, q) == weight(u, q)*(ell - u)/(L - u - q)",
    given=["0 <= u <= ell", "0 <= q <= k", "u + q < L"],
    words="Each further edge multiplies the weight by a share of training objects.",
)
section.claim(
    "Property 5, in q",
    "weight(u, q + 1) == weight(u, q)*(k - q)/(L - u - q)",
    given=["0 <= u <= ell", "0 <= q <= k", "u + q < L"],
)
section.let("term(u, q) = weight(u, q)*H(L - u - q, ell - u, m, s(q))")
section.claim(
    "Property 6, the monotone chain",
    "Q == Sum(term(Iverson(d < D), d), (d, 0, D))",
    law=law,
    words="The bound is exact for the monotone chain.",
)
section.claim(
    "Property 6, the monotone net with h = 2",
    "Q == Sum(Sum(term(Iverson(i < D) + Iverson(j < D), i + j), (j, 0, D)), (i, 0, D))",
    law=eb.overfitting(eb.family("monotone-net", h=2)),
)
