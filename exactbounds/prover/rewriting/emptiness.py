"""Whether a region has a point, and what holds in it.

Each product and each atom counts as a new integer, so "empty" and "implied" are always right.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

from exactbounds.claims import linear
from exactbounds.claims.affine import Affine
from exactbounds.prover.rewriting.atoms import facts, is_integer
from exactbounds.prover.rewriting.polynomials import ZERO, Atom, Polynomial
from exactbounds.prover.rewriting.rows import Rows, between, tightened

_positions = count()


class _Constraint(NamedTuple):
    """A row as a linear form. The variables that it bounds from each side are bit masks."""

    from_below: int
    from_above: int
    form: Affine


def is_empty(rows: Iterable[Polynomial]) -> bool:
    """True if the region was shown to have no point."""
    return _is_empty(frozenset(rows))


def implies(rows: Rows, *conclusions: Polynomial) -> bool:
    """True if every conclusion was shown to hold throughout the region."""
    known = frozenset(rows)
    for conclusion in conclusions:
        if conclusion not in known and not _is_empty(known | {tightened(conclusion).complement}):
            return False
    return True


def vanishing(candidates: Sequence[Polynomial], rows: Rows) -> Iterator[Polynomial]:
    """Those of the region's own rows, the `candidates`, that are 0 throughout it."""
    if candidates and is_empty((*rows, *((-each).complement for each in candidates))):
        yield from (each for each in candidates if implies(rows, -each))


def is_nonzero(value: Polynomial, rows: Rows) -> bool:
    """True if the polynomial was shown to have no zero in the region."""
    if (name := value.lone_atom) and name.kind == "power":
        return is_nonzero(name.arguments[0], rows)
    if name and name.kind == "C":
        return implies(rows, *between(ZERO, name.arguments[1], name.arguments[0]))
    return is_integer(value, frozenset()) and is_empty((*rows, value, -value))


@lru_cache(maxsize=4096)
def _is_empty(rows: frozenset[Polynomial]) -> bool:
    """A variable that is bounded on one side only can satisfy all its rows, so they are left out.

    Most questions differ only in such rows, and `linear` remembers its answers to the rest.
    """
    left = [constraint for row in rows for constraint in _constraints(row)]
    while True:
        below = above = 0
        for from_below, from_above, _ in left:
            below |= from_below
            above |= from_above
        if not (loose := below ^ above):
            return linear.is_empty([each.form for each in left])
        left = [each for each in left if not (each.from_below | each.from_above) & loose]


@lru_cache(maxsize=20_000)
def _constraints(row: Polynomial) -> tuple[_Constraint, ...]:
    """The row, and the facts about its atoms."""
    known = (fact for name in row.names if isinstance(name, Atom) for fact in facts(name))
    return tuple(_constraint(tightened(each)) for each in (row, *known))


@lru_cache(maxsize=20_000)
def _constraint(row: Polynomial) -> _Constraint:
    slopes = {"*".join(monomial): int(c) for monomial, c in row.terms if monomial}
    return _Constraint(
        sum(_bit(name) for name, c in slopes.items() if c > 0),
        sum(_bit(name) for name, c in slopes.items() if c < 0),
        Affine.build(slopes, int(row.constant)),
    )


@cache
def _bit(name: str) -> int:
    return 1 << next(_positions)
