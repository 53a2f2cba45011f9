"""What a theorem states as P: the chance of each algorithm or, if they are many, of each layer."""

from __future__ import annotations

from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.ranges import IndexRange
from exactbounds.claims.tree import Node
from exactbounds.laws.derived.derivation import Derivation
from exactbounds.laws.derived.formulas import Formulas
from exactbounds.laws.derived.probability import share
from exactbounds.prover.rewriting.atoms import polynomial
from exactbounds.prover.rewriting.polynomials import total
from exactbounds.prover.rewriting.simplifying import MOST_TERMS
from exactbounds.prover.rewriting.writing import stated

_MOST_INDICES, _MOST_TIED_INDICES = 6, 3


class Chances(NamedTuple):
    """P in the letters of `ranges`: whole, and as (condition, value) if it falls into cases."""

    quantity: str  # the method of `Formulas` that gives it
    meaning: str  # with a place for each of the letters
    letters: tuple[Node, ...]
    ranges: tuple[IndexRange, ...]
    whole: Node
    cases: tuple[tuple[Node, Node], ...] = ()


def chances_of(formulas: Formulas) -> Chances:
    """The P of a theorem."""
    if _has_few_indices(formulas.derivation):
        return _of_members(formulas)
    layer = formulas.extra_range
    meaning = "the chosen algorithm makes {} errors more than the best"
    letters = (tree.Symbol(layer.name),)
    return Chances("extra_errors", meaning, letters, (layer,), formulas.extra_errors())


def _has_few_indices(work: Derivation) -> bool:
    """Whether the copies bring few indices, tied only in small groups, and few cases."""
    copies = total(polynomial(b.copies) for b in work.family.blocks if b.index and b.copies)
    if not copies:
        return True
    return (
        not copies.variables
        and copies.constant <= _MOST_INDICES
        and all(len(group.blocks) <= _MOST_TIED_INDICES for group in work.flat)
        and len(work.members.raw) <= MOST_TERMS
    )


def _of_members(formulas: Formulas) -> Chances:
    members, letters = formulas.derivation.members, list[Node]()
    meaning = "the chosen algorithm has these indices"
    if not members.ranges:
        meaning = "the one algorithm is chosen"
    for index, position in members.positions.items():
        meaning += " ({} is the position of its error in the block of {}, or 0)"
        letters += tree.Symbol(position), tree.Symbol(index)
    cases = [
        (stated(rows, members.context), share(terms, members.sample_within(rows)))
        for rows, terms in members.table
        if rows
    ]
    cases.sort(key=str)
    return Chances("P", meaning, tuple(letters), members.ranges, formulas.P(), tuple(cases))
