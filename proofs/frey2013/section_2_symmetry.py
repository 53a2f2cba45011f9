"""Part 2 of the slides. The symmetry group, and the formulas by orbits.

Groups are found here by trying every permutation, as their definition says.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import factorial

import exactbounds as eb

section = eb.Section("Frey 2013", "2", "The group-theoretic approach")
SMALL = "all matrices with L <= 4 and at most 4 columns"
Objects = tuple[int, ...]


def moved(objects: Iterable[int], order: Objects) -> Objects:
    return tuple(sorted(order[x] for x in objects))


def error_sets(A: eb.ErrorMatrix) -> dict[Objects, int]:
    """{the objects on which a column errs: its position}."""
    return {tuple(x for x in range(A.L) if mask >> x & 1): a for a, mask in A.masks.items()}


@cache
def group(A: eb.ErrorMatrix) -> list[Objects]:
    sets = error_sets(A)
    return [p for p in permutations(range(A.L)) if all(moved(s, p) in sets for s in sets)]


def orbits(sets: Iterable[Objects], A: eb.ErrorMatrix) -> list[list[Objects]]:
    return sorted(map(list, {tuple(sorted({moved(s, p) for p in group(A)})) for s in sets}))


def algorithm_orbits(A: eb.ErrorMatrix) -> Iterator[list[int]]:
    sets = error_sets(A)
    return ([sets[s] for s in orbit] for orbit in orbits(sets, A))


def phi(case: eb.SmallCase, X: Objects, eps: Fraction) -> Fraction:
    """The share of the training minimisers that overfit."""
    chosen = case.minimisers(X)
    return Fraction(sum(case.delta(a, X) >= eps for a in chosen), len(chosen))


section.definition(
    "The symmetry group",
    "A permutation of the objects acts on sets of objects, on error vectors and on families. "
    "The symmetry group of a family holds those that map it to itself.",
)


@section.cases(
    "Exercise",
    on="the cube and every ball with L <= 4, and the cycle",
    words="The cube has all $factorial(L)$ symmetries. A ball with $r < L$ has the "
    "$factorial(m)*factorial(L - m)$ that keep its centre. The cycle of five has 10.",
)
def exercise() -> eb.Cases:
    for L in range(2, 5):
        yield {"L": L}, len(group(eb.family("cube", L=L).matrix())), factorial(L)
        for m, r in product(range(L + 1), range(L)):
            ball = eb.family("ball", L=L, m=m, r=r).matrix()
            yield {"L": L, "m": m, "r": r}, len(group(ball)), factorial(m) * factorial(L - m)
    cycle = eb.ErrorMatrix.from_columns(["10011", "11001", "11100", "01110", "00111"])
    yield {"family": "the cycle"}, len(group(cycle)), 10


@section.cases(
    "Lemma, orbits", on=SMALL, words="The algorithms of one orbit have equally many errors."
)
def equal_errors() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        for first, *others in algorithm_orbits(case.A):
            yield from ((case.at(a=a), case.n(a), case.n(first)) for a in others)


@section.cases(
    "Formula (1)",
    on=SMALL + ", every eps",
    words="For the randomized method the algorithms of one orbit contribute equally, so $Q$ is "
    "the sum over the orbits of their size times the contribution of one member.",
)
def by_algorithms() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        law, found = case.law("randomized"), list(algorithm_orbits(case.A))
        for eps in case.thresholds:
            shares = law.contribution(eps)
            yield case.at(eps=eps), law.Q(eps), sum(len(o) * shares[o[0]] for o in found)
            for first, *others in found:
                yield from ((case.at(eps=eps, a=a), shares[a], shares[first]) for a in others)


@section.cases(
    "Orbits of splits (Tolstikhin)",
    on=SMALL + ", every eps",
    words="The share of the training minimisers that overfit is the same on all splits of one "
    "orbit, so the randomized $Q$ is a sum over those orbits.",
)
def by_splits() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        law, found = case.law("randomized"), orbits(case.splits, case.A)
        for eps in case.thresholds:
            total = sum(len(orbit) * phi(case, orbit[0], eps) for orbit in found)
            yield case.at(eps=eps), law.Q(eps), total / len(case.splits)


def by_both(case: eb.SmallCase, eps: Fraction, on_a_minimiser: bool) -> Fraction:
    """The sum over pairs of orbits, with delta taken at one algorithm and one split of each."""
    total = Fraction(0)
    for algorithms, splits in product(algorithm_orbits(case.A), orbits(case.splits, case.A)):
        a = algorithms[0]
        if chosen_on := [X for X in splits if a in case.minimisers(X)]:
            X = chosen_on[0] if on_a_minimiser else splits[0]
            weight = Fraction(len(algorithms) * len(chosen_on), len(case.minimisers(X)))
            total += weight * (case.delta(a, X) >= eps)
    return total / len(case.splits)


@section.cases(
    "Orbits of both kinds (Tolstikhin), as printed",
    on="the columns 01 and 10, with ell = 1 and eps = 1",
    words="The thesis writes the randomized $Q$ as a sum over an orbit of algorithms and an orbit "
    "of splits, with $delta$ taken at any representatives of the two.",
    erratum="secondary",
)
def both_as_printed() -> eb.Cases:
    case, eps = eb.SmallCase.of("01 10", ell=1), Fraction(1)
    exact = case.law("randomized").Q(eps)
    yield case.at(eps=eps), exact, by_both(case, eps, on_a_minimiser=False)


@section.cases(
    "Orbits of both kinds (Tolstikhin), corrected",
    on="all matrices with L <= 4 and at most 3 columns, every eps",
    words="The split must be one on which the algorithm is a training minimiser.",
)
def both() -> eb.Cases:
    for case in eb.small_cases(L=4, D=3):
        law = case.law("randomized")
        for eps in case.thresholds:
            yield case.at(eps=eps), law.Q(eps), by_both(case, eps, on_a_minimiser=True)
