"""Part 3 of the slides. Generating sets for the randomized method; bundles and nets.

The slides define none of the letters of the last theorem. They are those of the author's thesis:
t[j] is the number of leading control objects of branch j, and F counts the t[j] below D.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, permutations, product, zip_longest
from math import prod

import exactbounds as eb

section = eb.Section("Frey 2013", "3", "Splitting by the number of errors")
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "W(S, F, d) = C(L - S - F, ell - F)/C(L, ell)*H(L - S - F, ell - F, m, s(d))",
    "F(t) = Iverson(t < D)",
)


@section.cases(
    "Theorem, generating sets for the randomized method",
    on="all matrices with L <= 4 and at most 4 columns that meet the hypothesis, every eps",
    words="If each set of training minimisers has a generating and a prohibiting set, then $Q$ is "
    "the sum over those sets and their members of the terms of the deterministic formula, each "
    "divided by the size of the set.",
)
def randomized_sets() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        sets = case.sets("randomized")
        law = case.law("randomized")
        for eps in case.thresholds if sets.is_simple else []:
            yield case.at(eps=eps), law.Q(eps), sets.Q(eps)


def randomized(name: str, h: int) -> object:
    return eb.overfitting(eb.family(name, h=h), method="randomized")


section.claim(
    "Theorem, the bundle with h = 1",
    "Q == Sum(Sum(W(S, F(S), p)/(1 + S), (S, p, D)), (p, 0, D))",
    law=randomized("chain-bundle", h=1),
)
section.claim(
    "Theorem, the bundle with h = 2",
    "Q == Sum(Sum(Sum((1 + Iverson(p > 0))*W(t1 + t2, F(t1) + F(t2), p)/(1 + t1 + t2),"
    " (t2, 0, D)), (t1, p, D)), (p, 0, D))",
    law=randomized("chain-bundle", h=2),
    words="The count R of the theorem is written out as the sum over $t1$ and $t2$.",
)
section.claim(
    "Theorem, the monotone net with h = 1",
    "Q == Sum(Sum(W(t, F(t), lambda)/(t + 1), (t, lambda, D)), (lambda, 0, D))",
    law=randomized("monotone-net", h=1),
)
section.claim(
    "Theorem, the monotone net with h = 2",
    "Q == Sum(Sum(Sum(Sum((1 + Iverson(lambda2 < lambda1))"
    "*W(t1 + t2, F(t1) + F(t2), lambda1 + lambda2)/((t1 + 1)*(t2 + 1)),"
    " (t2, lambda2, D)), (t1, lambda1, D)), (lambda2, 0, lambda1)), (lambda1, 0, D))",
    law=randomized("monotone-net", h=2),
)
section.claim(
    "Theorem, the unimodal net with h = 1",
    "Q == Sum(Sum(Sum((1 + Iverson(lambda > 0))*W(t + t', F(t) + F(t'), lambda)/(t + t' + 1),"
    " (t', 0, D)), (t, lambda, D)), (lambda, 0, D))",
    law=randomized("unimodal-net", h=1),
)

Terms = Iterator[tuple[Fraction, Sequence[int], int]]
"""The terms of a printed sum: a weight, the runs of all the branches, and the extra errors."""


def bundle(D: int, h: int, step: int) -> Terms:
    for t in product(range(D + 1), repeat=h):
        for p in range(t[0] + 1):
            yield Fraction(h if p else 1, 1 + sum(t)), t, p


def net(D: int, h: int, step: int, unimodal: bool) -> Terms:
    for diagram in combinations_with_replacement(range(D + 1), h):
        orbit = len(set(permutations(diagram))) * 2 ** (unimodal * sum(map(bool, diagram)))
        for t in product(*(range(step * d, step * D + 1) for d in diagram)):
            for other in product(range(step * D + 1), repeat=h * unimodal):
                pairs = zip_longest(t, other, fillvalue=0)
                minimisers = prod(a // step + b // step + 1 for a, b in pairs)
                yield Fraction(orbit, minimisers), t + other, step * sum(diagram)


def compared(name: str, terms: Callable[[int, int, int], Terms], step: int = 1) -> eb.Cases:
    """Ours and the printed Q, on the smallest samples that hold the family."""
    for h, D, m in product([1, 2, 3], [1, 2], [0, 2]):
        L = m + h * D * step * (2 if name == "unimodal-net" else 1) + 1
        if L > 13:
            continue
        family = eb.family(name, L=L, m=m, D=D, h=h, **({"step": step} if step > 1 else {}))
        weights: dict[tuple[int, int, int], Fraction] = defaultdict(Fraction)
        for weight, runs, d in terms(D, h, step):
            weights[sum(runs), sum(t < step * D for t in runs), d] += weight
        for ell in range(1, L):
            law = eb.overfitting(family, ell, "randomized")
            for eps in Fraction(0), Fraction(1, 5), Fraction(1, 2):
                splits = sum(
                    weight
                    * eb.C(L - S - F, ell - F)
                    * eb.H(L - S - F, ell - F, m, ell * (m + d - eps * (L - ell)) / L)
                    for (S, F, d), weight in weights.items()
                )
                case = {"L": L, "ell": ell, "m": m, "D": D, "h": h, "eps": eps}
                yield case, law.Q(eps), splits / eb.C(L, ell)


RANGE = "h <= 3, D <= 2, m = 0 and 2, one spare object, L <= 13, every ell, eps = 0, 1/5 and 1/2"


@section.cases("Theorem, the bundle", on=RANGE, words="The formula for $h$ chains of length $D$.")
def any_bundle() -> eb.Cases:
    return compared("chain-bundle", bundle)


@section.cases("Theorem, the monotone net", on=RANGE, words="The formula in dimension $h$.")
def any_monotone_net() -> eb.Cases:
    return compared("monotone-net", partial(net, unimodal=False))


@section.cases("Theorem, the unimodal net", on=RANGE, words="The formula in dimension $h$.")
def any_unimodal_net() -> eb.Cases:
    return compared("unimodal-net", partial(net, unimodal=True))


@section.cases(
    "Sparse nets (thesis)",
    on=RANGE + ", steps 2 and 3",
    words="The same formulas hold for the points of a net whose coordinates are multiples of a "
    "step, with the runs divided by the step in the number of minimisers.",
)
def sparse_nets() -> eb.Cases:
    for step in 2, 3:
        yield from compared("monotone-net", partial(net, unimodal=False), step)
        yield from compared("unimodal-net", partial(net, unimodal=True), step)
