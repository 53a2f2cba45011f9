"""Questions about the members of an axis that have nothing to do with a split."""

from __future__ import annotations

from functools import lru_cache

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.laws.derived.axes import Axis, Part
from exactbounds.laws.derived.optimum import as_one, optimum
from exactbounds.prover.rewriting.atoms import indicator, polynomial
from exactbounds.prover.rewriting.emptiness import is_empty
from exactbounds.prover.rewriting.polynomials import ZERO, Polynomial, total
from exactbounds.prover.rewriting.regions import (
    TooManyCasesError,
    cases,
    coalesced,
    difference,
    essential,
    regions_of,
)
from exactbounds.prover.rewriting.rows import Rows, relation
from exactbounds.prover.rewriting.terms import Term

_MOST_REGIONS = 500


@lru_cache(maxsize=1024)
def open_chain(axis: Axis, context: Rows) -> Part | None:
    """A chain for which it was not shown that lowering its index keeps a member in the axis."""
    for part in (part for part in axis.parts if part.is_chain):
        known = (*context, *axis.box, part.level - 1)
        for condition in tree.conjuncts(axis.condition):
            broken = tree.Not(tree.substitute(condition, {part.name: (part.level - 1).tree}))
            attempts = (tree.And((broken, held)) for held in (condition, axis.condition))
            if part.name in tree.free_symbols(condition) and all(
                may_hold(attempt, known, part.name) for attempt in attempts
            ):
                return part
    return None


def may_hold(condition: Node, context: Rows, first: str = "") -> bool:
    """False if the condition was shown to fail throughout. Cases on `first` are tried first."""

    def has_point(term: Term) -> bool:
        if is_empty(context + term.rows):
            return False
        name = min(term.piecewise, key=lambda name: first not in name.names, default=None)
        return name is None or any(
            has_point(term.substitute({name: value}).where(*rows)) for rows, value in cases(name)
        )

    try:
        regions = regions_of(condition, context, _MOST_REGIONS)
    except TooManyCasesError:
        return True
    return any(has_point(Term(rows=rows)) for rows in regions)


@lru_cache(maxsize=1024)
def inhabited_if(axis: Axis, context: Rows) -> Node | None:
    """The condition on the parameters under which a closed axis has a member, if it needs one."""
    axis = axis.without_chains()
    if not may_hold(
        tree.Not(tree.substitute(axis.condition, dict.fromkeys(axis.names, 0))), context
    ):
        return None
    try:
        found = optimum(axis.pieces(context), axis.names, [ZERO], context)
    except TooManyCasesError:
        return tree.compare(_over_indices(tree.Iverson(axis.condition), axis), ">=", 1)
    uncovered: list[Rows] = [()]
    for case in found:
        uncovered = difference(uncovered, case.rows, context)
    regions = coalesced((case.rows for case in found), context)
    return (
        tree.any_of(relation(essential(rows, context)) for rows in regions) if uncovered else None
    )


@lru_cache(maxsize=1024)
def least_errors(axis: Axis, context: Rows) -> Polynomial:
    """The errors of the best member of a closed axis."""
    axis = axis.without_chains()
    if not axis.parts:
        return ZERO
    try:
        found = optimum(axis.pieces(context), axis.names, [-axis.errors], context)
    except TooManyCasesError:
        return _counted_least_errors(axis)
    values = [(rows, -value) for rows, (value,) in found]
    whole = as_one(values, context)
    return total(indicator(*rows) * value for rows, value in values) if whole is None else whole


def _counted_least_errors(axis: Axis) -> Polynomial:
    """The number of n >= 0 such that no member has at most n errors."""
    n = tree.fresh_name("n", tree.free_symbols(axis.condition) | axis.objects.names)
    good = tree.And((axis.condition, tree.compare(axis.errors.tree, "<=", tree.Symbol(n))))
    none = tree.Iverson(tree.compare(_over_indices(tree.Iverson(good), axis), "==", 0))
    return polynomial(tree.call("floor", tree.Sum(none, n, tree.Num(0), axis.objects.tree)))


def _over_indices(body: Node, axis: Axis) -> Node:
    """The sum over all values of the indices."""
    for part in reversed(axis.parts):
        letter = tree.fresh_name(
            f"a{part.position + 1}", tree.free_symbols(body) | axis.objects.names
        )
        body = tree.substitute(body, {part.name: tree.Symbol(letter)})
        body = tree.Sum(body, letter, tree.Num(0), part.size.tree)
    return body
