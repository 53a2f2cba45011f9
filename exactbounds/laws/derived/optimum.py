"""The lexicographic maximum of affine forms over a union of regions that depend on parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from exactbounds.prover.rewriting.atoms import maximum, minimum
from exactbounds.prover.rewriting.emptiness import implies, is_empty
from exactbounds.prover.rewriting.polynomials import Polynomial
from exactbounds.prover.rewriting.regions import (
    TooManyCasesError,
    bounds,
    coalesced,
    contenders,
    difference,
    essential,
    limited,
)
from exactbounds.prover.rewriting.rows import Rows, equal, region

MOST_CASES = 40

_T = TypeVar("_T")


class Case(NamedTuple):
    """The values of the forms, where the parameters satisfy the rows."""

    rows: Rows
    values: tuple[Polynomial, ...]


def optimum(
    pieces: Sequence[Rows], unknowns: Sequence[str], forms: Sequence[Polynomial], context: Rows
) -> list[Case]:
    """Disjoint cases that cover the parameters for which some piece has a point."""
    every = (v for rows in pieces for v in _vertices(Case(rows, (*forms,)), unknowns, context))
    vertices = list(dict.fromkeys(islice(every, 4 * MOST_CASES)))
    if len(vertices) > MOST_CASES:
        raise TooManyCasesError
    vertices = _merged(vertices, context)
    won: list[Case] = []
    for i, vertex in enumerate(vertices):
        left = [vertex.rows]
        for j, rival in enumerate(vertices):
            for rows in _beats(rival, vertex, at_a_tie=j < i) if i != j else ():
                left = limited(difference(left, rows, context), MOST_CASES)
        won += (Case(essential(rows, context), vertex.values) for rows in left)
    return _merged(won, context)


def _merged(cases: Sequence[Case], context: Rows) -> list[Case]:
    return [
        Case(essential(rows, context), values)
        for values in dict.fromkeys(case.values for case in cases)
        for rows in coalesced((case.rows for case in cases if case.values == values), context)
    ]


def _beats(rival: Case, vertex: Case, at_a_tie: bool) -> Iterator[Rows]:
    """The regions in which the rival exists and is better."""
    rows = rival.rows
    for position, (theirs, ours) in enumerate(zip(rival.values, vertex.values, strict=True), 1):
        yield (*rows, theirs - ours - (0 if at_a_tie and position == len(rival.values) else 1))
        rows += equal(theirs, ours)


def _vertices(case: Case, unknowns: Sequence[str], context: Rows) -> Iterator[Case]:
    """Points among which the best one lies: each unknown in turn goes to one of its bounds."""
    rows = region(case.rows)
    if is_empty(context + rows):
        return
    if not unknowns:
        yield Case(essential(rows, context), case.values)
        return
    options = {x: _best_values(Case(rows, case.values), x, unknowns, context) for x in unknowns}
    if not (usable := [x for x in unknowns if options[x]]):
        raise TooManyCasesError
    chosen = min(usable, key=lambda x: len(options[x]))
    for value in options[chosen]:
        moved = Case(*(tuple(p.substitute({chosen: value}) for p in part) for part in case))
        yield from _vertices(moved, [x for x in unknowns if x != chosen], context)


def _best_values(case: Case, x: str, unknowns: Sequence[str], context: Rows) -> list[Polynomial]:
    """The bounds on x on its better side; none if one of them is not affine in the unknowns."""
    slopes = [row.slope(x) for row in (*case.values, *case.rows)]
    if None in slopes:
        return []
    side = next((1 if slope > 0 else -1 for slope in slopes[: len(case.values)] if slope), -1)
    for row in case.rows:
        if -row in case.rows and (value := row.solved(x)) is not None:
            return [value]
    limits = bounds(case.rows, x)[side > 0]
    if any(limit.hides(unknown) for limit in limits for unknown in unknowns):
        return []
    return contenders(limits, -side, context + case.rows)


def as_one(cases: Sequence[tuple[Rows, Polynomial]], context: Rows) -> Polynomial | None:
    """A maximum of minima of the values that equals each on its region, if there is one."""
    values = list(dict.fromkeys(value for _, value in cases))

    def never_too_large(chosen: Sequence[Polynomial]) -> bool:
        return all(any(implies(context + rows, own - v) for v in chosen) for rows, own in cases)

    def attained(groups: Sequence[Sequence[Polynomial]]) -> bool:
        return all(
            any(implies(context + rows, *(value - own for value in group)) for group in groups)
            for rows, own in cases
        )

    groups: list[list[Polynomial]] = []
    for rows, own in cases:
        group = [value for value in values if implies(context + rows, value - own)]
        if not never_too_large(group):
            return None
        groups.append(_fewest(group, never_too_large))
    return maximum(*(minimum(*group) for group in _fewest(groups, attained)))


def _fewest(items: list[_T], suffice: Callable[[Sequence[_T]], bool]) -> list[_T]:
    """The items without those that can be spared, the longest first."""
    for item in sorted(items, key=lambda item: -len(str(item))):
        fewer = [other for other in items if other is not item]
        items = fewer if suffice(fewer) else items
    return items
