"""The letters that name an algorithm, and the tally of the splits that choose it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from exactbounds.claims import tree
from exactbounds.claims.ranges import IndexRange
from exactbounds.errors import UnfinishedError
from exactbounds.laws.derived.axes import Axis, Group, Part
from exactbounds.laws.derived.counting import named_tally
from exactbounds.laws.derived.membership import may_hold
from exactbounds.laws.derived.structure import Structure
from exactbounds.laws.derived.tallies import MAX_TERMS, Sample, joint_tally, statistic
from exactbounds.prover.rewriting.cells import Cell, table
from exactbounds.prover.rewriting.normal import by_cases, collected
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, symbol
from exactbounds.prover.rewriting.regions import assumptions
from exactbounds.prover.rewriting.rows import Rows, equal
from exactbounds.prover.rewriting.simplifying import MOST_TERMS, depth, length, simplified
from exactbounds.prover.rewriting.terms import Binomial, Term


class Naming:
    """An algorithm is named by its indices.

    With `by_position`, a free block in which no member has two errors gets, in place of its
    index, the position d of the error, or 0 if there is none.
    """

    def __init__(self, structure: Structure, by_position: bool) -> None:
        self._structure, self.positions = structure, dict[str, str]()
        sizes = (block.copies for block in structure.family.blocks if block.index and block.copies)
        if unknown := ", ".join(sorted(tree.free_symbols(*sizes))):
            raise UnfinishedError(
                f"with {unknown} as a symbol there is no fixed list of indices; give a number for "
                f"{unknown}, or ask for the law of the extra errors"
            )
        self._groups = structure.flat
        self._blocks = structure.flat_blocks
        taken = {*structure.family.parameters, *structure.ell.names}
        taken.update(str(block.index) for block in self._blocks)
        for group in self._groups if by_position else ():
            for index, part in zip(group.indices, group.axis.parts, strict=True):
                is_copy = index not in structure.family.description.indices
                if not is_copy and self._is_unit(group.axis, part):
                    self.positions[index] = tree.fresh_name("d", {*taken, *self.positions.values()})

    def _is_unit(self, axis: Axis, part: Part) -> bool:
        """Whether the part is a free block with a statistic of its own and at most one error."""
        free = axis.without_chains()
        has_own_count = len(free.parts) == 1 or free.objects != self._structure.L
        several = (*(p.level for p in axis.parts), part.level - 2)
        return not part.is_chain and has_own_count and not may_hold(axis.condition, several)

    @property
    def ranges(self) -> tuple[IndexRange, ...]:
        """The letters in the order of the blocks."""
        names = (self.positions.get(str(b.index), str(b.index)) for b in self._blocks)
        sizes = (block.size for block in self._blocks)
        return tuple(IndexRange(n, tree.Num(0), size) for n, size in zip(names, sizes, strict=True))

    @cached_property
    def context(self) -> Rows:
        """The domain and the ranges."""
        ranges = assumptions((each.relation for each in self.ranges), frozenset())
        return self._structure.context + ranges

    @property
    def sample(self) -> Sample:
        """The sizes of the split, with that context."""
        return self.sample_within(())

    def sample_within(self, rows: Rows) -> Sample:
        """The same for a part of the context."""
        return self._structure.sample._replace(context=self.context + rows)

    @cached_property
    def tally(self) -> list[Term]:
        """The tally of the splits that choose the named algorithm."""
        return joint_tally([self._named(group) for group in self._groups], self.context)

    @cached_property
    def raw(self) -> list[Term]:
        """The number of splits that choose the named algorithm, as it is counted."""
        return [term.marked() for term in self._structure.placed(self.tally)]

    @cached_property
    def table(self) -> list[Cell]:
        """The same, simplified, and by cases if they are few."""
        terms = simplified(self.raw, self.context, with_tails=True)
        atoms = {name for term in terms for name in term.piecewise}
        if len(atoms) == 1 and not depth(terms):
            terms = by_cases(terms, self.context, MAX_TERMS)
        if len(terms) <= MOST_TERMS and depth(terms) <= 1 and (cells := table(terms, self.context)):
            guarded = [term for cell in cells for term in cell.guarded]
            if length(guarded, self.context) <= length(terms, self.context):
                return cells
        is_idle = (len(terms), depth(terms)) == (len(self.raw), depth(self.raw))
        if is_idle and length(self.raw, self.context) <= length(terms, self.context):
            terms = self.raw  # with only its indices renamed, it would be slow to prove equal
        return [Cell((), terms)]

    @property
    def terms(self) -> list[Term]:
        """The table as one sum."""
        return [term for cell in self.table for term in cell.guarded]

    def _named(self, group: Group) -> list[Term]:
        axis, method = group.axis, self._structure.method
        terms: Sequence[Term] = named_tally(axis, self._structure.sample, method)
        for index, part in zip(group.indices, axis.parts, strict=True):
            if index in self.positions:
                position = symbol(self.positions[index])
                terms = [t for term in terms for t in _by_position(term, part, position, method)]
            else:
                terms = [term.substitute({part.name: symbol(index)}) for term in terms]
        return collected(terms, self.context)


def _by_position(term: Term, part: Part, position: Polynomial, method: str) -> Iterator[Term]:
    """Share the term out among the members with no error, or one, in a free block."""
    yield term.substitute({part.name: ZERO}).where(-position)
    term = term.substitute({part.name: ONE}).where(position - 1)
    if method == "randomized":
        yield replace(term, divisors=(*term.divisors, part.size))
        return
    # The error is on the first control object of the block, or on its first object if it has none.
    blocks = [binomial for binomial in term.binomials if binomial.top == part.size]
    block = min(blocks, key=lambda binomial: binomial.bottom != statistic(part))
    yield term.exchanged([block], Binomial(part.size - position, block.bottom - position + 1))
    yield term.where(1 - position, *equal(block.bottom, part.size))
