"""Which letters of a formula need not be integers, as a probability p need not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exactbounds.claims import linear, tree
from exactbounds.claims.affine import Affine, linear_part
from exactbounds.claims.tree import Node
from exactbounds.referee.papers import cues
from exactbounds.referee.papers.parts import COUNT_LETTERS, Formula, stem_of
from exactbounds.tex.atoms import every_atom, letters
from exactbounds.tex.clauses import Clause
from exactbounds.tex.vocabulary import DOTS


class Reals(NamedTuple):
    """The symbols that take fractional values, and those that may be meant to."""

    certain: frozenset[str] = frozenset()
    possible: frozenset[str] = frozenset()


def reals_of(formula: Formula, claim: Node, given: Sequence[Node]) -> Reals:
    """A letter is an integer if the text says so, or else by custom or by its place."""
    clauses = [*formula.beside, *(c for sentence in formula.statement for c in sentence.clauses)]
    whole = {stem for clause in filter(_says_integer, clauses) for stem in letters(clause.atoms)}
    real = {stem for clause in clauses for stem in _said_to_be_real(clause)}
    symbols = tree.free_symbols(claim) - tree.RATIONAL_SYMBOLS
    said = frozenset(name for name in symbols if stem_of(name) in real - whole)
    loose = {name for name in loose_symbols(claim, given) if stem_of(name) not in whole}
    certain = (said - _counted(claim, *given)) | {n for n in loose if _is_a_share(n, given)}
    shares = {n for n in symbols - _counted(claim, *given) if _is_a_share(n, given)}
    doubtful = said | loose | {name for name in shares if stem_of(name) not in whole}
    return Reals(certain, doubtful - certain)


def loose_symbols(claim: Node, given: Sequence[Node]) -> frozenset[str]:
    """The symbols that the prover takes for integers, though neither custom nor place says so."""
    symbols = tree.free_symbols(claim) - tree.RATIONAL_SYMBOLS - _counted(claim, *given)
    return frozenset(name for name in symbols if stem_of(name) not in COUNT_LETTERS)


def _is_called(clause: Clause, kind: str) -> bool:
    before, after = cues.KINDS_OF_NUMBER[kind]
    return bool(before.search(clause.before) or after.match(clause.after))


def _says_integer(clause: Clause) -> bool:
    is_listed = any(atom.is_sign(DOTS) for atom in every_atom(clause.atoms))
    is_member = bool(letters(clause.atoms) & {"N_bb", "Z_bb"})
    return is_listed or is_member or _is_called(clause, "integer")


def _said_to_be_real(clause: Clause) -> set[str]:
    """In "real $p < n$" only p is real, but in "real $n > 0$" n is."""
    stems = letters(clause.atoms) - {"R_bb", "Q_bb"}
    if stems == letters(clause.atoms) and not _is_called(clause, "real"):
        return set()
    return stems - COUNT_LETTERS or stems


def _counted(*claims: Node) -> frozenset[str]:
    return tree.free_symbols(*(part for claim in claims for part in _counts(claim)))


def _counts(claim: Node) -> Iterator[Node]:
    """The parts that must be integers for the claim to have a value."""
    for node in tree.walk(claim):
        match node:
            case tree.Call("C" | "h" | "factorial", arguments):
                yield from arguments
            case tree.Call("H", arguments):
                yield from arguments[:-1]
            case tree.Pow() | tree.Fold():
                yield from node.children[1:]


def _is_a_share(name: str, given: Sequence[Node]) -> bool:
    """Whether the hypotheses let a symbol run between 0 and 1."""
    links = (link for node in given for link in tree.conjuncts(node))
    facts = linear_part(link for link in links if tree.free_symbols(link) == {name})
    return linear.implies(facts, Affine.of(name)) and linear.implies(facts, 1 - Affine.of(name))
