"""Moves that shorten a sum of terms in which no summation can be carried out any more."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations

from exactbounds.prover.rewriting.atoms import indicator
from exactbounds.prover.rewriting.emptiness import implies, is_empty
from exactbounds.prover.rewriting.layout import has_limits
from exactbounds.prover.rewriting.normal import collected, normalised, same_region
from exactbounds.prover.rewriting.polynomials import ONE
from exactbounds.prover.rewriting.regions import essential, outside
from exactbounds.prover.rewriting.rows import Rows, equal
from exactbounds.prover.rewriting.summation import pascal_holds
from exactbounds.prover.rewriting.terms import Term

# C(n, r) + C(n, r + 1) - C(n + 1, r + 1) = 0, as (sign, step in n, step in r)
_PASCAL = ((1, 0, 0), (1, 0, 1), (-1, 1, 1))
_MOST_TIDIED_TERMS, _MOST_TIDIED_ROWS = 16, 64


def tidied(terms: list[Term], context: Rows) -> list[Term]:
    """The same sum, after every move that saves a term or a guard."""
    if len(terms) > _MOST_TIDIED_TERMS or sum(len(t.rows) for t in terms) > _MOST_TIDIED_ROWS:
        return terms
    for move in (_cancel_overlap, _absorb_edge, _pascal, _drop_guard, _join_by_bracket):
        for candidate in move(terms, context):
            changed = collected(candidate, context)
            if _clutter(changed) < _clutter(terms) and all(map(has_limits, changed)):
                return tidied(changed, context)
    return terms


def _clutter(terms: Sequence[Term]) -> tuple[int, int]:
    return len(terms), sum(len(term.guards) for term in terms)


def _others(terms: Sequence[Term], *removed: Term) -> list[Term]:
    return [term for term in terms if not any(term is each for each in removed)]


def _cancel_overlap(terms: list[Term], context: Rows) -> Iterator[list[Term]]:
    """Of two terms that differ in sign and region, keep only what is not in both."""
    for first, second in combinations(terms, 2):
        if first.shape == second.shape and first.coefficient == -second.coefficient:
            pairs = ((first, second), (second, first))
            rests = (a.where(*rows) for a, b in pairs for rows in outside(b.rows, context + a.rows))
            yield [*_others(terms, first, second), *rests]


def _edges(term: Term, context: Rows) -> Iterator[tuple[Term, Term]]:
    """(a term with one row moved by 1, the slice that makes up for it)."""
    for row in term.rows:
        rest = replace(term, rows=tuple(other for other in term.rows if other != row))
        if (wider := rest.where(row + 1)).is_defined(context):
            yield wider, rest.where(*equal(row, -ONE)).scaled(-1)
        yield rest.where(row - 1), term.where(-row)


def _absorb_edge(terms: list[Term], context: Rows) -> Iterator[list[Term]]:
    """Move a limit by one, where another term is just the summand at that edge."""
    for term in terms:
        if not any(0 <= len(term.variables) - len(t.variables) <= 1 for t in _others(terms, term)):
            continue
        for moved, edge in _edges(term, context):
            normal = normalised(edge, context)
            if normal and any(normal.shape == other.shape for other in _others(terms, term)):
                yield [*_others(terms, term), moved, normal]


def _join_by_bracket(terms: list[Term], context: Rows) -> Iterator[list[Term]]:
    """Join two terms with opposite guards whose limits differ by 1, by a bracket in the limit."""
    for first, second in permutations(terms, 2):
        own, theirs = set(first.rows) - set(second.rows), set(second.rows) - set(first.rows)
        if (first.shape, first.coefficient) != (second.shape, second.coefficient):
            continue
        for guard, row in permutations(sorted(own), 2):
            if guard in first.guards and len(own) == 2 and theirs == {guard.complement, row - 1}:
                shared = tuple(each for each in first.rows if each not in own)
                joined = replace(first, rows=(*shared, row - indicator(guard.complement)))
                yield [*_others(terms, first, second), joined]


def _pascal(terms: list[Term], context: Rows) -> Iterator[list[Term]]:
    """Put the third binomial of Pascal's rule for two of them."""
    for first, second in permutations(terms, 2):
        if first.coefficient not in (second.coefficient, -second.coefficient):
            continue
        for binomial in first.binomials:
            for roles in permutations(_PASCAL):
                (sign, top, bottom), *rest = roles
                corner = binomial.shifted(-top, -bottom)
                partner, third = (
                    first.exchanged([binomial], corner.shifted(n, r)).scaled(sign * s)
                    for s, n, r in rest
                )
                if _same(partner, second, context) and pascal_holds(corner, first, context):
                    yield [*_others(terms, first, second), third.scaled(-1)]


def _same(first: Term, second: Term, context: Rows) -> bool:
    first = replace(first, binomials=tuple(sorted(first.binomials)))
    alike = (first.shape, first.coefficient) == (second.shape, second.coefficient)
    return alike and same_region(first, second, context)


def _drop_guard(terms: list[Term], context: Rows) -> Iterator[list[Term]]:
    """Use the formula for one side of a guard on both sides, if it is right there too."""
    guards = sorted({row for term in terms for row in term.guards})
    for side in (*guards, *(guard.complement for guard in guards)):
        general = [
            replace(term, rows=tuple(r for r in term.rows if not implies((*context, side), r)))
            for term in terms
            if not is_empty((*context, side, *term.rows))
        ]
        if _clutter(general) < _clutter(terms) and all(t.is_defined(context) for t in general):
            surplus = [*general, *(term.scaled(-1) for term in terms)]
            if _vanishes([term.where(side.complement) for term in surplus], context):
                yield general


def _vanishes(terms: list[Term], context: Rows, depth: int = 3) -> bool:
    """Whether the terms cancel, once split on the guards in which they differ."""
    if not (terms := collected(terms, context)):
        return True
    guards = (row for term in terms for row in term.guards)
    split = next(
        (g for g in guards if not all(implies(context + t.guards, g) for t in terms)), None
    )
    return (
        split is not None
        and depth > 0
        and all(
            _vanishes([term.where(side) for term in terms], context, depth - 1)
            for side in (split, split.complement)
        )
    )


def stacked(terms: list[Term], context: Rows) -> list[Term]:
    """Join terms of one shape, of which one is summed over a part of the other's region."""
    for wide, narrow in permutations(terms, 2):
        if wide.shape == narrow.shape and implies(context + narrow.rows, *wide.rows):
            inside = indicator(*essential(narrow.rows, context + wide.rows))
            joined = replace(wide, coefficient=wide.coefficient + narrow.coefficient * inside)
            return stacked([joined, *_others(terms, wide, narrow)], context)
    return terms
