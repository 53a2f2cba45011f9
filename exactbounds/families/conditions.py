"""A condition on the indices as `and` and `or` of linear constraints, and what is left of it
once some indices have values.

`nonzero(t)` would take exponentially many cases, so `[t >= 1]` is a variable of its own, named
by `flag(t)`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, constraints_of, scaled_affine
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.linear import tight
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError
from exactbounds.families.blocks import NumericBlock

MAX_CASES = 10_000


class Junction(NamedTuple):
    """Two or more parts, of which all must hold (`every`) or at least one."""

    every: bool
    parts: frozenset[Condition]


Condition: TypeAlias = bool | Affine | Junction
"""An `Affine` stands for `form >= 0`."""

Bounds: TypeAlias = Mapping[str, int]
"""The largest value of each variable; the least is 0."""


def flag(index: str) -> str:
    """The name of the variable that is 1 where `index >= 1`, and 0 elsewhere."""
    return f"[{index}]"


def bounds_of(blocks: Iterable[NumericBlock]) -> Bounds:
    """The largest value of each index and of its flag."""
    sizes = {block.index: block.size for block in blocks if block.index}
    return sizes | {flag(name): min(1, size) for name, size in sizes.items()}


def indices_in(condition: Condition) -> list[str]:
    """The indices on which the condition depends, by name."""
    return sorted({name.strip("[]") for form in constraints(condition) for name in form.names})


def conjuncts(condition: Condition) -> Iterable[Condition]:
    """The parts that must all hold."""
    return condition.parts if isinstance(condition, Junction) and condition.every else [condition]


def joined(every: bool, parts: Iterable[Condition]) -> Condition:
    """The conjunction or disjunction, flattened and with its decided parts taken out."""
    kept: set[Condition] = set()
    for part in parts:
        if isinstance(part, bool):
            if part != every:
                return part
        elif isinstance(part, Junction) and part.every == every:
            kept |= part.parts
        else:
            kept.add(part)
    return Junction(every, frozenset(kept)) if len(kept) > 1 else kept.pop() if kept else every


def mapped(condition: Condition, change: Callable[[Affine], Condition]) -> Condition:
    """The condition with each constraint changed."""
    if isinstance(condition, Junction):
        return joined(condition.every, (mapped(part, change) for part in condition.parts))
    return change(condition) if isinstance(condition, Affine) else condition


def constraints(condition: Condition) -> Iterator[Affine]:
    """Every constraint that occurs."""
    if isinstance(condition, Junction):
        for part in condition.parts:
            yield from constraints(part)
    elif isinstance(condition, Affine):
        yield condition


def extremes(form: Affine, bounds: Bounds, values: Mapping[str, int]) -> tuple[int, int]:
    """The least and the largest value of the form, once some variables have these values."""
    least = largest = form.constant
    for name, c in form.terms:
        if name in values:
            least, largest = least + c * values[name], largest + c * values[name]
        elif c > 0:
            largest += c * bounds[name]
        else:
            least += c * bounds[name]
    return least, largest


def decided(form: Affine, bounds: Bounds, values: Mapping[str, int]) -> Condition:
    """`form >= 0` at these values: True or False if the bounds settle it, else in lowest terms."""
    least, largest = extremes(form, bounds, values)
    if least >= 0 or largest < 0:
        return least >= 0
    return tight(form.substitute(values))


def as_condition(relation: Node) -> Condition:
    """The condition of a relation that is piecewise linear in its symbols."""
    return _Reader().condition(relation, holds=True)


class _Reader:
    cases = 0

    def condition(self, node: Node, holds: bool) -> Condition:
        if isinstance(node, tree.Not):
            return self.condition(node.operand, not holds)
        if isinstance(node, tree.Compare):
            links = (self._link(left - right, op, holds) for left, op, right in node.links())
            return joined(holds, links)
        parts = (self.condition(part, holds) for part in node.children)
        return joined(isinstance(node, tree.And) == holds, parts)

    def _link(self, difference: Node, operator: tree.Operator, holds: bool) -> Condition:
        difference = _with_flags(difference)
        if (scaled := scaled_affine(difference)) is None:
            return joined(False, self._by_cases(difference, operator, holds))
        every, forms = operator != "!=", constraints_of(scaled[0], operator)
        forms = forms if holds else [each.complement() for each in forms]
        return joined(every == holds, (f if f.terms else f.constant >= 0 for f in forms))

    def _by_cases(self, node: Node, operator: tree.Operator, holds: bool) -> Iterator[Condition]:
        """Split on the first Iverson, Min, Max or Abs."""
        self.cases += 1
        if self.cases > MAX_CASES:
            raise LimitError(f"the condition splits into more than {MAX_CASES:,} cases")
        piecewise = next((n for n in tree.walk(node) if _cases(n)), None)
        if piecewise is None:
            raise InputError(f"the condition must be linear in the indices, but has {node}")
        for guard, value in _cases(piecewise):
            link = self._link(tree.replaced(node, {piecewise: value}), operator, holds)
            yield joined(True, [self.condition(guard, holds=True), link])


def _cases(node: Node) -> list[tuple[Node, Node]]:
    """(guard, value) for each piece of a piecewise function; none for any other node."""
    match node:
        case tree.Iverson(relation):
            return [(relation, tree.Num(1)), (tree.Not(relation), tree.Num(0))]
        case tree.Call("Abs", (inner,)):
            return _cases(tree.call("Max", inner, -inner))
        case tree.Call("Min" | "Max" as name, args):
            beats: tree.Operator = "<=" if name == "Min" else ">="
            return [(tree.all_of(tree.compare(a, beats, b) for b in args), a) for a in args]
    return []


def _with_flags(node: Node) -> Node:
    """The tree with constants computed and a flag for each `Iverson(t >= 1)`."""
    match node:
        case tree.Iverson(tree.Compare((tree.Symbol(name), tree.Num(1)), (">=",))) if (
            name.isidentifier()
        ):
            return tree.Symbol(flag(name))
        case tree.Call() | tree.Pow() | tree.Fold() | tree.Iverson() if not tree.free_symbols(node):
            return tree.number(compiled(node)({}))
    return node.rebuilt(map(_with_flags, node.children))
