"""A whole family as independent factors, each with its tally, and the domain of its formulas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError, UnfinishedError
from exactbounds.families.blocks import Block
from exactbounds.families.copies import Flat, running_names, written_out
from exactbounds.families.model import Family
from exactbounds.laws.derived.axes import Axis, Group, groups
from exactbounds.laws.derived.copies import repeated, star
from exactbounds.laws.derived.counting import tally
from exactbounds.laws.derived.membership import inhabited_if, least_errors, may_hold, open_chain
from exactbounds.laws.derived.shapes import (
    copies_of,
    is_small,
    is_star,
    per_copy,
    summary,
    without_budget,
)
from exactbounds.laws.derived.tallies import Sample, errors_of, joint_tally, marked, with_errors
from exactbounds.prover.rewriting.atoms import is_whole, minimum, polynomial
from exactbounds.prover.rewriting.emptiness import is_empty
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, symbol, total
from exactbounds.prover.rewriting.regions import TooManyCasesError, assumptions
from exactbounds.prover.rewriting.rows import Rows
from exactbounds.prover.rewriting.terms import Term, choose, summed

MAX_WRITTEN_COPIES = 64


class Factor(NamedTuple):
    """An independent part of the family, `copies` times over."""

    tally: Sequence[Term]
    copies: Polynomial = ONE
    objects: Polynomial = ZERO


class Structure:
    """What the formulas of one family, training size and method are built from."""

    def __init__(self, family: Family, ell: Node, method: str) -> None:
        self.family, self.method = family, method
        self.L, self.ell = polynomial(family.L), polynomial(ell)
        self.fixed = total(polynomial(b.objects) for b in family.blocks if not b.index)
        conditions = tree.conjuncts(family.where) if family.where else ()
        self._groups = list(groups(family.blocks, conditions))
        split = tree.ascending(tree.Num(1), ell, (self.L - 1).tree)
        if is_empty(assumptions([split, *family.domain], frozenset())):
            facts = [f"{name} = {n}" for name, n in (("L", self.L), ("ell", ell)) if str(n) != name]
            if not is_empty(assumptions([split])):
                facts += map(str, family.domain)
            raise InputError(f"need 1 <= ell <= L - 1, but {', '.join(facts)}")
        self._given = [split] if tree.free_symbols(split) else []
        self._given += (*family.domain, *_well_formed(family, ell))

    @cached_property
    def domain(self) -> tuple[Node, ...]:
        """Both parts of the split have objects, the blocks fit, and the family has a member."""
        given, known = list(self._given), assumptions(self._given, frozenset())
        for group in self._groups:
            for axis in self._closed_axes(group, known):
                if (needed := inhabited_if(axis, known)) is None or needed in given:
                    continue
                if not may_hold(needed, known):
                    raise InputError("the family is empty: no indices satisfy its condition")
                given.append(needed)
        return tuple(given)

    @cached_property
    def context(self) -> Rows:
        """The domain, as far as it is a conjunction."""
        return assumptions(self.domain, frozenset())

    @cached_property
    def sample(self) -> Sample:
        """The sizes and the domain, as the counting step takes them."""
        return Sample(self.L, self.ell, self.context)

    def _closed_axes(self, group: Group, known: Rows) -> list[Axis]:
        """Axes that have members if the group does. A group that is not closed is refused."""
        brief = summary(group)
        is_symbolic = any(tree.free_symbols(b.copies) for b in group.blocks if b.copies)
        is_plain = brief.axis.only_chains and open_chain(brief.axis, known) is None
        copy_numbers = running_names(tree.all_of(group.conditions))
        is_uniform = copy_numbers.isdisjoint(tree.free_symbols(*brief.conditions))
        is_enough = is_uniform and (is_symbolic or is_plain or per_copy(group))
        named = [brief] if is_enough else self._written_out([group])
        for each in named:
            if (part := open_chain(each.axis, known)) is not None:
                raise UnfinishedError(
                    f"no formula: the condition {tree.all_of(group.conditions)} is not closed, "
                    f"since lowering the chain index {each.indices[part.position]} can break it; "
                    "with a number for every parameter, the exact value is still available"
                )
        return [each.axis for each in named]

    def _written_out(self, found: Iterable[Group]) -> list[Group]:
        found = list(found)
        own = [block for group in found for block in group.blocks]
        for copies in filter(None, (block.copies for block in own)):
            self._count(polynomial(copies))
        blocks, where = self._flat(own, [tie for group in found for tie in group.conditions])
        return list(groups(blocks, tree.conjuncts(where) if where else ()))

    @cached_property
    def least(self) -> Polynomial:
        """The errors of the best member, less those that all members share."""
        parts = []
        for group in (g for g in self._groups if any(b.kind == "free" for b in g.blocks)):
            if each := per_copy(group):
                parts.append(least_errors(each.axis, self.context) * copies_of(group))
            else:
                parts += (least_errors(g.axis, self.context) for g in self._written_out([group]))
        return total(parts)

    @cached_property
    def flat_blocks(self) -> tuple[Block, ...]:
        """The blocks that have an index, in order, with every copy written out."""
        flat = self._flat(self.family.blocks, [c for g in self._groups for c in g.conditions])
        return tuple(block for block in flat.blocks if block.index)

    def _flat(self, blocks: Sequence[Block], conditions: Sequence[Node]) -> Flat:
        fixed = Block("errors", None, self.fixed.tree)  # so that no copy takes one of its letters
        own = [block for block in self.family.blocks if block.index and block in blocks]
        return written_out([fixed, *own], tree.all_of(conditions) if conditions else None)

    @cached_property
    def flat(self) -> list[Group]:
        """The axes with every copy written out, and with `layers` as a condition."""
        found = self._written_out(self._groups)
        chains_only = all(group.axis.only_chains for group in found)
        if self.family.layers is None or (self.method == "optimistic" and chains_only):
            return found
        blocks = self.flat_blocks
        errors = total(symbol(str(block.index)) * polynomial(block.step) for block in blocks)
        room = tree.compare(errors.tree, "<=", (self.least + polynomial(self.family.layers)).tree)
        return [Group(blocks, (*(c for group in found for c in group.conditions), room))]

    @cached_property
    def factors(self) -> list[Factor]:
        """The independent parts. The fixed errors are not among them."""
        if self.family.layers is None:
            return [factor for group in self._groups for factor in self._factors(group)]
        step = self._common_step(self.family.blocks)
        if step is None:
            return [Factor(self._tally(group.axis)) for group in self.flat]
        cap = polynomial(tree.call("floor", self.family.layers / step.tree)) * step
        return [self._cut_off(self._groups, cap)]

    def _common_step(self, blocks: Iterable[Block]) -> Polynomial | None:
        """The step of the blocks, if a limit on their errors just cuts the choice off.

        It does for equal chains, since below a minimiser lie minimisers of every lower layer.
        """
        kinds = {(block.kind, block.step) for block in blocks if block.index}
        if self.method == "randomized" or len(kinds) != 1:
            return None
        ((kind, step),) = kinds
        return polynomial(step) if kind == "chain" else None

    def _cut_off(self, found: Iterable[Group], cap: Polynomial) -> Factor:
        """The groups together, with Min(errors, cap) for the errors.

        Where the tally below the cap is shorter, all the other splits are counted as the rest.
        """
        factors = [factor for group in found for factor in self._factors(group)]
        whole = self._product(factors)
        if (low := self._product(factors, below=cap)) == whole:
            return Factor([with_errors(term, minimum(errors_of(term), cap)) for term in whole])
        low = [term.where(cap - 1 - errors_of(term)) for term in low]
        surplus = (with_errors(term, cap).scaled(-1) for term in low)
        return Factor([marked(errors=cap), *low, *surplus])

    def _tally(self, axis: Axis) -> Sequence[Term]:
        return tally(axis, self.sample, self.method)

    def _factors(self, group: Group) -> list[Factor]:
        """The factors of one group, by its shape; as a last resort its copies are written out."""
        context = self.context  # this refuses a condition that is not closed
        if self.method == "optimistic" and all(block.kind == "chain" for block in group.blocks):
            return []
        if each := per_copy(group):
            return [Factor(self._tally(each.axis), copies_of(group), each.axis.objects)]
        if is_star(group) and not is_small(copies_of(group)):
            (chain,) = Axis.of(group.blocks, ()).parts
            return [Factor(star(chain, copies_of(group), self.method, context))]
        if (step := self._common_step(group.blocks)) and (found := without_budget(group)):
            unlimited, budget = found
            rest = list(groups(*unlimited))
            if all(open_chain(summary(each).axis, context) is None for each in rest):
                return [self._cut_off(rest, budget * step)]
        return [Factor(self._tally(flat.axis)) for flat in self._written_out([group])]

    @cached_property
    def tally(self) -> list[Term]:
        """The tally of all the factors together."""
        return self._product(self.factors)

    def placed(self, tally: Iterable[Term], with_fixed_errors: bool = False) -> list[Term]:
        """Counts of splits, marked (train, errors): a tally times the ways to split the rest."""
        block = marked()
        if with_fixed_errors and (m := self.fixed):
            s = symbol("fixed:hits")
            block = summed(str(s), ZERO, m) * choose(m, s) * marked(s, m, used=m, trained=s)
        found = []
        for term in tally:
            used, trained, train, errors = (whole := term * block).marks
            found.append(whole.marked(train, errors) * choose(self.L - used, self.ell - trained))
        return found

    def _product(self, factors: Iterable[Factor], below: Polynomial | None = None) -> list[Term]:
        tallies = [each for factor in factors for each in self._tallies(factor, below)]
        return joint_tally(tallies, self.context)

    def _tallies(self, factor: Factor, below: Polynomial | None) -> list[Sequence[Term]]:
        """One tally for all the copies if their sum collapses, else one for each."""
        terms, copies, objects = factor
        if not is_small(copies):
            with suppress(TooManyCasesError):
                return [[repeated(terms, objects, copies, self.context, below)]]
        return [terms] * self._count(copies)

    def _count(self, copies: Polynomial) -> int:
        """The number of copies that must be written out."""
        if copies.variables:
            raise UnfinishedError(
                f"no formula with {copies} as a symbol: for the {self.method} method the sum over "
                f"these copies does not collapse; give a number for {copies}"
            )
        if copies.constant > MAX_WRITTEN_COPIES:
            raise LimitError(f"this formula can take at most {MAX_WRITTEN_COPIES} copies")
        return int(copies.constant)


def _well_formed(family: Family, ell: Node) -> Iterator[Node]:
    """That a size such as L/2 is an integer, and that a copy such as t[3] exists."""
    sizes = [family.L, ell, *(m for block in family.blocks for m in block.measures), family.layers]
    for size in dict.fromkeys(filter(None, sizes)):
        if not is_whole(polynomial(size, frozenset()), frozenset()):
            yield tree.compare(size, "==", tree.call("floor", size))
    copies = {block.index: block.copies for block in family.blocks}
    for node in tree.walk(family.where) if family.where else ():
        match node:
            case tree.Call("at", (tree.Symbol(name), tree.Num() as position)):
                if (count := copies[name]) and tree.free_symbols(count):
                    yield tree.compare(count, ">=", position)
