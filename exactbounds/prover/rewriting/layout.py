"""The limits of nested sums, and the letters of their indices, from the rows of a term."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.prover.rewriting.atoms import is_whole, maximum, minimum, polynomial
from exactbounds.prover.rewriting.emptiness import implies, is_nonzero
from exactbounds.prover.rewriting.polynomials import ONE, Polynomial
from exactbounds.prover.rewriting.regions import TooManyCasesError, bounds, shadow
from exactbounds.prover.rewriting.rows import Rows, region
from exactbounds.prover.rewriting.terms import Term

_MARKED_LETTER = "d"


class Range(NamedTuple):
    """The limits of one sum, and the letter under which its variable is written."""

    variable: str
    letter: str
    low: Polynomial
    high: Polynomial


class Layout(NamedTuple):
    """A term as guards, then ranges from the outside in, then a summand with rows of its own."""

    guards: Rows
    ranges: tuple[Range, ...]
    summand: Term


def laid_out(term: Term, context: Rows, letters: Sequence[str], taken: set[str]) -> Layout:
    """The term as nested sums. It has a value throughout the context."""
    term = replace(term, rows=region(term.rows))
    order, rows = _ordered(term)
    term = replace(term, rows=_pruned(term, order, rows, context)).renamed(order)
    names, guards = _lettering(term, letters, taken), region(term.guards)
    ranges, left, brackets = [], list(term.rows), list[Polynomial]()
    for variable in reversed(term.variables):
        lows, highs = bounds(left, variable)
        ranges.append(Range(variable, names[variable], maximum(*lows), minimum(*highs)))
        brackets += (row for row in left if row.slope(variable) is None)
        left = [row for row in left if variable not in row.names]
    if guards or brackets:  # these become factors, and a zero factor excuses no zero divisor
        limits = context + tuple(row for row in term.rows if row not in (*left, *brackets))
        term = replace(term, divisors=tuple(_protected(d, limits, term) for d in term.divisors))
    return Layout(guards, tuple(reversed(ranges)), replace(term, rows=region(brackets)))


def _protected(divisor: Polynomial, limits: Rows, term: Term) -> Polynomial:
    """A divisor that is the same where the term's rows hold, and not 0 anywhere in the limits."""
    if is_nonzero(divisor, limits):
        return divisor
    if is_whole(divisor) and implies(limits + term.rows, divisor):
        return maximum(ONE, divisor)
    return divisor + polynomial(tree.Iverson(tree.compare(divisor.tree, "==", 0)))


def has_limits(term: Term) -> bool:
    """Whether the rows give each variable a lower and an upper limit, as `written` needs."""
    try:
        _ordered(term)
    except TooManyCasesError:
        return False
    return True


def _ordered(term: Term) -> tuple[list[str], Rows]:
    """The variables from the outside in, and rows that bound each by those outside it."""
    order: list[str] = []
    rows = left = term.rows
    waiting = list(reversed(term.variables))
    while waiting:
        awkwardness = partial(_awkwardness, waiting=waiting, rows=left)
        easy = (v for v in waiting if not any(awkwardness(v)))
        variable = next(easy, None) or min(waiting, key=awkwardness)
        waiting.remove(variable)
        order.insert(0, variable)
        if _unbounded([variable], left):
            raise TooManyCasesError
        implied, left = shadow(left, variable), tuple(r for r in left if variable not in r.names)
        if unbounded := _unbounded(waiting, left):
            implied = tuple(row for row in implied if not row.names.isdisjoint(unbounded))
            rows, left = region(rows + implied), region(left + implied)
    return order, rows


def _unbounded(variables: Iterable[str], rows: Rows) -> list[str]:
    def sides(v: str) -> set[bool]:
        return {slope > 0 for row in rows if (slope := row.slope(v))}

    return [v for v in variables if len(sides(v)) < 2]


def _awkwardness(variable: str, waiting: Sequence[str], rows: Rows) -> tuple[int, ...]:
    """What it costs to make this variable the innermost of those waiting."""
    slopes = [row.slope(variable) for row in rows if variable in row.names]
    rest = tuple(row for row in rows if variable not in row.names)
    return (
        len(_unbounded([variable], rows)),
        sum(slope is None for slope in slopes),
        len(_unbounded((v for v in waiting if v != variable), rest)),
        sum(slope not in (1, -1) for slope in slopes),
    )


def _pruned(term: Term, order: Sequence[str], rows: Rows, context: Rows) -> Rows:
    """Drop the guards and second limits that other rows, or vanishing binomials, make needless."""

    def side(row: Polynomial) -> tuple[str, bool] | None:
        variable = next((v for v in reversed(order) if v in row.names), None)
        slope = row.slope(variable) if variable else None
        return (variable, slope > 0) if variable and slope else None

    kept, sides = list(rows), Counter(map(side, rows))
    for row in sorted(rows, key=lambda row: (row not in term.guards, -len(row.variables))):
        if side(row) is not None and sides[side(row)] == 1:
            continue
        others = tuple(other for other in kept if other is not row)
        safe = replace(term, rows=others).is_defined(context)
        if implies(context + others + (term.support if safe else ()), row):
            kept.remove(row)
            sides[side(row)] -= 1
    return tuple(kept)


def _lettering(term: Term, letters: Sequence[str], taken: set[str]) -> dict[str, str]:
    """A letter for each variable; where the free letters are too few, i1, i2 and so on."""
    marked = [v for v in term.variables if term.marks and term.marks[-1].slope(v) == 1]
    others = [v for v in term.variables if v not in marked]
    names: dict[str, str] = {}
    for variables, wanted in ((marked, [_MARKED_LETTER]), (others, letters)):
        free = [letter for letter in wanted if tree.name_key(letter) not in taken]
        stem = wanted[0].rstrip("_0123456789")
        numbered = (name for i in count(1) if (name := f"{stem}{i}") not in taken)
        names.update(
            zip(variables, free if len(free) >= len(variables) else numbered, strict=False)
        )
    return names
