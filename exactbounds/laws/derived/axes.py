"""Axes: groups of blocks that no condition ties to other blocks.

Every method chooses on each axis as if the others were not there, so axes are counted one by one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.families.blocks import Block
from exactbounds.prover.rewriting.atoms import polynomial
from exactbounds.prover.rewriting.normal import by_cases
from exactbounds.prover.rewriting.polynomials import ZERO, Polynomial, symbol, total
from exactbounds.prover.rewriting.regions import coalesced, regions_of
from exactbounds.prover.rewriting.rows import Rows, between
from exactbounds.prover.rewriting.terms import Term

MOST_PIECES = 16


class Part(NamedTuple):
    """A chain or a free block. Its names have a colon, so they are nobody else's."""

    position: int
    is_chain: bool
    size: Polynomial
    step: Polynomial

    @property
    def name(self) -> str:
        """The name of its index."""
        return f"index:{self.position}"

    @property
    def level(self) -> Polynomial:
        """Its index."""
        return symbol(self.name)


class Axis(NamedTuple):
    """Blocks and a condition on their indices. Equal axes are equal whatever their letters."""

    parts: tuple[Part, ...]
    condition: Node

    @classmethod
    def of(cls, blocks: Sequence[Block], conditions: Iterable[Node]) -> Axis:
        """The axis of blocks with indices; their copies are ignored."""
        parts = tuple(
            Part(i, block.kind == "chain", polynomial(block.size), polynomial(block.step))
            for i, block in enumerate(blocks)
        )
        names = {str(b.index): tree.Symbol(p.name) for b, p in zip(blocks, parts, strict=True)}
        return cls(parts, tree.substitute(tree.all_of(conditions), names))

    @property
    def names(self) -> list[str]:
        """The names of the indices."""
        return [part.name for part in self.parts]

    @property
    def box(self) -> Rows:
        """The ranges of the indices."""
        return tuple(row for part in self.parts for row in between(ZERO, part.level, part.size))

    @property
    def errors(self) -> Polynomial:
        """The number of errors that a member makes on the axis."""
        return total(part.level * part.step for part in self.parts)

    @property
    def objects(self) -> Polynomial:
        """The number of objects in the blocks."""
        return total(part.size * part.step for part in self.parts)

    @property
    def only_chains(self) -> bool:
        """Whether it has no free block."""
        return all(part.is_chain for part in self.parts)

    def without_chains(self) -> Axis:
        """The members whose chains all have the index 0."""
        zeros = {part.name: 0 for part in self.parts if part.is_chain}
        free = tuple(part for part in self.parts if not part.is_chain)
        return Axis(free, tree.substitute(self.condition, zeros))

    def pieces(self, context: Rows) -> list[Rows]:
        """Disjoint convex regions of indices that make up the axis."""
        context += self.box
        found = (Term(rows=rows) for rows in regions_of(self.condition, context, MOST_PIECES))
        plain = (term.rows for term in by_cases(found, context, MOST_PIECES))
        return [self.box + rows for rows in coalesced(plain, context)]


class Group(NamedTuple):
    """Blocks, possibly with copies, and the conditions that tie them together."""

    blocks: tuple[Block, ...]
    conditions: tuple[Node, ...]

    @property
    def axis(self) -> Axis:
        """The group as one axis, if it has no copies."""
        return Axis.of(self.blocks, self.conditions)

    @property
    def indices(self) -> list[str]:
        """The family's own names for the indices."""
        return [str(block.index) for block in self.blocks]


def groups(blocks: Iterable[Block], conditions: Iterable[Node]) -> Iterator[Group]:
    """The connected groups of blocks with indices. A condition with no index is a group too."""
    indexed = [block for block in blocks if block.index]
    found: list[tuple[set[str], list[Node]]] = [({str(block.index)}, []) for block in indexed]
    for condition in conditions:
        names = tree.free_symbols(condition)
        tied = [each for each in found if not each[0].isdisjoint(names)]
        joined = {name for each in tied for name in each[0]}
        found = [each for each in found if each[0].isdisjoint(names)]
        found.append((joined, [*(c for each in tied for c in each[1]), condition]))
    for own, ties in found:
        yield Group(tuple(block for block in indexed if block.index in own), tuple(ties))
