"""The shapes of a group with copies that need no writing out. They are told from its condition."""

from __future__ import annotations

from collections.abc import Mapping

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.families.copies import running_names
from exactbounds.laws.derived.axes import Group
from exactbounds.laws.derived.membership import may_hold
from exactbounds.prover.rewriting.atoms import comparison_regions, polynomial
from exactbounds.prover.rewriting.polynomials import Polynomial, symbol, total
from exactbounds.prover.rewriting.rows import tightened

_ALWAYS_WRITTEN_OUT = 3


def copies_of(group: Group) -> Polynomial:
    """The number of copies of the first block."""
    return polynomial(group.blocks[0].copies or tree.Num(1))


def is_small(copies: Polynomial) -> bool:
    """Whether the copies are so few that writing them out gives the shorter formula."""
    return not copies.variables and copies.constant <= _ALWAYS_WRITTEN_OUT


def _vector_calls(condition: Node) -> list[tree.Call]:
    calls = (node for node in tree.walk(condition) if isinstance(node, tree.Call))
    return list(dict.fromkeys(call for call in calls if call.name in ("at", "sum", "nonzero")))


def _replaced(node: Node, names: Mapping[Node, str]) -> Node:
    return tree.replaced(node, {old: tree.Symbol(name) for old, name in names.items()})


def per_copy(group: Group) -> Group | None:
    """One copy of a group whose conditions say the same of each copy, and nothing else."""
    counts = {block.copies for block in group.blocks}
    if len(counts) != 1 or None in counts:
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


def is_star(group: Group) -> bool:
    """Whether the group is copies of one chain, of which at most one has a nonzero index."""
    if len(group.blocks) != 1 or group.blocks[0].kind != "chain" or not group.conditions:
        return False
    count = tree.call("nonzero", tree.Symbol(group.indices[0]))
    condition = _replaced(tree.all_of(group.conditions), {count: "count:"})
    if _vector_calls(condition) or not group.blocks[0].copies:
        return False
    n = symbol("count:")
    return not (may_hold(condition, (n - 2,)) or may_hold(tree.Not(condition), (n, 1 - n)))


def summary(group: Group) -> Group:
    """A group without copies that is closed only if this one is, and has a member if it does.

    Each of t[j], sum(t) and nonzero(t) becomes an index of its own: none rises when t falls.
    """
    if each := per_copy(group):
        return each
    blocks = [block for block in group.blocks if not block.copies]
    names: dict[Node, str] = {}
    for call in _vector_calls(tree.all_of(group.conditions)):
        (block,) = (block for block in group.blocks if block.index == str(call.args[0]))
        names[call] = f"{block.index}[{call.args[1]}]" if call.name == "at" else str(call)
        largest = {"at": block.size, "nonzero": block.copies}.get(call.name) or block.objects
        blocks.append(block._replace(index=names[call], size=largest))
    return Group(tuple(blocks), tuple(_replaced(each, names) for each in group.conditions))


def without_budget(group: Group) -> tuple[Group, Polynomial] | None:
    """The group without a condition "the sum of all its indices is at most n", and that n."""
    sums = {tree.call("sum", tree.Symbol(index)): f"sum:{index}" for index in group.indices}
    spent = total(map(symbol, sums.values()))
    for condition in group.conditions:
        plain = _replaced(condition, sums)
        regions = None if _vector_calls(plain) else comparison_regions(plain, frozenset())
        if regions and len(regions) == len(regions[0]) == 1:
            budget = tightened(regions[0][0]) + spent
            if budget.names.isdisjoint([*sums.values(), *group.indices]):
                rest = tuple(other for other in group.conditions if other is not condition)
                return Group(group.blocks, rest), budget
    return None
