"""A whole family as independent factors, each with its tally, and the domain of its formulas."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from math import prod
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError, UnfinishedError
from exactbounds.families.blocks import Block
from exactbounds.families.copies import running_names, written_out
from exactbounds.families.model import Family
from exactbounds.laws.derived.axes import Axis, Group, groups
from exactbounds.laws.derived.copies import repeated, star
from exactbounds.laws.derived.counting import Sample, marked, tally
from exactbounds.laws.derived.membership import inhabited_if, least_errors, may_hold, open_chain
from exactbounds.prover.rewriting.atoms import Rows, minimum, polynomial
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, symbol, total
from exactbounds.prover.rewriting.regions import TooManyCasesError, assumptions, is_empty
from exactbounds.prover.rewriting.simplifying import depth
from exactbounds.prover.rewriting.terms import Term, choose, product, summed

MAX_NESTED_SUMS = 32
MAX_TERMS = 2000
MAX_WRITTEN_COPIES = 64
_ALWAYS_WRITTEN_OUT = 3  # up to this many copies, the plain count is the shorter one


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
        self._groups = list(
            groups(family.blocks, tree.conjuncts(family.where) if family.where else ())
        )
        split = tree.Compare((tree.Num(1), ell, (self.L - 1).tree), ("<=", "<="))
        if is_empty(assumptions([split, *family.domain], frozenset())):
            facts = [f"{name} = {n}" for name, n in (("L", self.L), ("ell", ell)) if str(n) != name]
            facts += map(str, family.domain) if not is_empty(assumptions([split])) else ()
            raise InputError(f"need 1 <= ell <= L - 1, but {', '.join(facts)}")
        self._given = [split] * bool(tree.free_symbols(split)) + [*family.domain]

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
        """The axes of a group, or with a symbol for h one that stands for them all."""
        if _has_symbolic_copies(group) or _per_copy(group) or _is_star(group):
            named = [_summary(group)]
        else:
            named = self._written_out([group])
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
        for block in (block for group in found for block in group.blocks if block.copies):
            if (copies := polynomial(block.copies or tree.Num(1))).variables:
                raise UnfinishedError(
                    f"no formula with {copies} as a symbol: the sum over the copies of "
                    f"{block.index} does not collapse here; give a number for {copies}"
                )
            if copies.constant > MAX_WRITTEN_COPIES:
                raise LimitError(f"this formula can take at most {MAX_WRITTEN_COPIES} copies")
        ties = [condition for group in found for condition in group.conditions]
        own = [block for block in self.family.blocks if any(block in g.blocks for g in found)]
        blocks, where = written_out(own, tree.all_of(ties) if ties else None)
        return list(groups(blocks, tree.conjuncts(where) if where else ()))

    @cached_property
    def least(self) -> Polynomial:
        """The errors of the best member, less those that all members share."""
        parts = []
        for group in (g for g in self._groups if any(b.kind == "free" for b in g.blocks)):
            if each := _per_copy(group):
                parts.append(least_errors(each.axis, self.context) * _copies(group))
            else:
                parts += (least_errors(g.axis, self.context) for g in self._written_out([group]))
        return total(parts)

    @cached_property
    def flat_blocks(self) -> tuple[Block, ...]:
        """The blocks that have an index, in order, with every copy written out."""
        return written_out([block for block in self.family.blocks if block.index], None).blocks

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
        steps = {block.step for block in self.family.blocks if block.index}
        kinds = {block.kind for block in self.family.blocks if block.index}
        if self.method == "randomized" or kinds != {"chain"} or len(steps) > 1:
            return [Factor(self._tally(group.axis)) for group in self.flat]
        # Below a minimiser lie minimisers of every lower layer, so the choice is just cut off.
        step = steps.pop()
        cap = polynomial(tree.call("floor", self.family.layers / step)) * polynomial(step)
        return [Factor(self._cut_off([f for g in self._groups for f in self._factors(g)], cap))]

    def _cut_off(self, factors: Sequence[Factor], cap: Polynomial) -> list[Term]:
        """The joint tally of the factors with Min(errors, cap) for the errors."""
        whole = self._product(factors)
        if (low := self._product(factors, below=cap)) == whole:
            return [t.marked(*t.marks[:3], minimum(t.marks[3], cap)) for t in whole]
        low = [term.where(cap - 1 - term.marks[3]) for term in low]
        return [marked(errors=cap), *low, *(t.marked(*t.marks[:3], cap).scaled(-1) for t in low)]

    def _tally(self, axis: Axis) -> Sequence[Term]:
        return tally(axis, self.sample, self.method)

    def _factors(self, group: Group) -> list[Factor]:
        context = self.context  # this refuses a condition that is not closed
        if self.method == "optimistic" and all(block.kind == "chain" for block in group.blocks):
            return []
        if each := _per_copy(group):
            return [Factor(self._tally(each.axis), _copies(group), each.axis.objects)]
        if _is_star(group) and not _is_small(_copies(group)):
            (chain,) = Axis.of(group.blocks, ()).parts
            return [Factor(star(chain, _copies(group), self.method, context))]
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
        return joint_tally([each for factor in factors for each in self._copies_of(factor, below)])

    def _copies_of(self, factor: Factor, below: Polynomial | None) -> list[Sequence[Term]]:
        if not _is_small(factor.copies):
            with suppress(TooManyCasesError):
                return [
                    [repeated(factor.tally, factor.objects, factor.copies, self.context, below)]
                ]
        if factor.copies.variables:
            raise UnfinishedError(
                f"no formula with {factor.copies} as a symbol: for the {self.method} method the "
                f"sum over the copies does not collapse; give a number for {factor.copies}"
            )
        return [factor.tally] * min(int(factor.copies.constant), MAX_TERMS)


def joint_tally(tallies: Sequence[Sequence[Term]]) -> list[Term]:
    """The tally of independent axes."""
    if sum(map(depth, tallies)) > MAX_NESTED_SUMS:
        raise LimitError(f"the formula would have more than {MAX_NESTED_SUMS} nested sums")
    if prod(map(len, tallies)) > MAX_TERMS:
        raise LimitError(f"the formula would have more than {MAX_TERMS:,} terms")
    return reduce(product, tallies, [marked()])


def _copies(group: Group) -> Polynomial:
    return polynomial(group.blocks[0].copies or tree.Num(1))


def _is_small(copies: Polynomial) -> bool:
    return not copies.variables and copies.constant <= _ALWAYS_WRITTEN_OUT


def _has_symbolic_copies(group: Group) -> bool:
    return any(block.copies and tree.free_symbols(block.copies) for block in group.blocks)


def _vector_calls(condition: Node) -> list[tree.Call]:
    calls = (node for node in tree.walk(condition) if isinstance(node, tree.Call))
    return list(dict.fromkeys(call for call in calls if call.name in ("at", "sum", "nonzero")))


def _replaced(node: Node, names: Mapping[Node, str]) -> Node:
    return tree.replaced(node, {old: tree.Symbol(name) for old, name in names.items()})


def _per_copy(group: Group) -> Group | None:
    """One copy of a group whose conditions say the same of each copy, and nothing else."""
    if not group.blocks or {block.copies for block in group.blocks} != {
        group.blocks[0].copies or 0
    }:
        return None
    conditions = []
    for condition in group.conditions:
        calls, running = _vector_calls(condition), running_names(condition)
        positions = {call.args[-1] if call.name == "at" else None for call in calls}
        plain = _replaced(condition, {call: str(call.args[0]) for call in calls})
        if positions != set(map(tree.Symbol, running)) or len(running) != 1:
            return None
        if running & tree.free_symbols(plain):
            return None
        conditions.append(plain)
    return Group(group.blocks, tuple(conditions))


def _is_star(group: Group) -> bool:
    """Whether the group is copies of one chain, of which at most one has a nonzero index."""
    if len(group.blocks) != 1 or group.blocks[0].kind != "chain" or not group.conditions:
        return False
    count = tree.call("nonzero", tree.Symbol(group.indices[0]))
    condition = _replaced(tree.all_of(group.conditions), {count: "count:"})
    if _vector_calls(condition) or not group.blocks[0].copies:
        return False
    n = symbol("count:")
    return not (may_hold(condition, (n - 2,)) or may_hold(tree.Not(condition), (n, 1 - n)))


def _summary(group: Group) -> Group:
    """A group without copies that is closed only if this one is, and has a member if it does.

    Each of t[j], sum(t) and nonzero(t) becomes an index of its own: none rises when t falls.
    """
    if each := _per_copy(group):
        return each
    blocks = [block for block in group.blocks if not block.copies]
    names: dict[Node, str] = {}
    for call in _vector_calls(tree.all_of(group.conditions)):
        (block,) = (block for block in group.blocks if block.index == str(call.args[0]))
        names[call] = f"{block.index}[{call.args[1]}]" if call.name == "at" else str(call)
        largest = {"at": block.size, "nonzero": block.copies}.get(call.name) or block.objects
        blocks.append(block._replace(index=names[call], size=largest))
    return Group(tuple(blocks), tuple(_replaced(each, names) for each in group.conditions))
