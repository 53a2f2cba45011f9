"""A family with symbols, cut into axes: the ranges of a sum over its algorithms.

A block is one axis. Equal chains, however many, are one axis too: a bound sees only how many
steps are taken along them, on how many of them, and how many are used up.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Iverson, Node, Num, Symbol, call, compare
from exactbounds.errors import UnfinishedError
from exactbounds.families.blocks import Block
from exactbounds.families.model import Family
from exactbounds.laws.derived.copies import compositions
from exactbounds.prover.rewriting.atoms import polynomial

_FEW_INDICES = 3

Values = Mapping[str, Node]
Range = tuple[str, Node, Node]


class Stretch(NamedTuple):
    """A sum over `ranges`, each point of which stands for `weight` error patterns.

    `values` gives the axis's variables there. Each (n, shift) of `ups` is n ways to make one more
    step, with what that adds to the variables.
    """

    ranges: Sequence[Range]
    weight: Sequence[Node]
    values: Values
    ups: Sequence[tuple[Node, Mapping[str, int]]]


class Axis(NamedTuple):
    """The variable `block.index` counts the steps; for copies, `used` counts those begun."""

    block: Block
    stretches: Sequence[Stretch]
    used: str | None = None
    arms: int = 1

    @property
    def steps(self) -> str:
        """The name of the number of steps."""
        return str(self.block.index)

    @property
    def patterns(self) -> Node:
        """The number of error patterns, if no condition restricts them."""
        kind, _, size, _, copies = self.block
        return Num(2) ** size if kind == "free" else (self.arms * size + 1) ** (copies or 1)


class Layout(NamedTuple):
    """The errors that all algorithms share, the axes, and the condition on their variables."""

    fixed: Node
    axes: Sequence[Axis]
    where: Sequence[Node]


def flat_layout(family: Family) -> Layout:
    """One axis for each copy of each block."""
    blocks, where = family.flat()
    conditions = [*tree.conjuncts(where)] if where else []
    return Layout(_fixed(blocks), [_single(block) for block in blocks if block.index], conditions)


def layout(family: Family, neighbours: bool) -> Layout:
    """The layout with the fewest sums. Without `neighbours`, `ups` are not needed."""
    blocks = [block for block in family.blocks if block.index]
    countable = not tree.free_symbols(*(block.copies for block in blocks if block.copies))
    if countable and len(flat_layout(family).axes) <= _FEW_INDICES:
        return flat_layout(family)
    if (merged := _merged(family, blocks, neighbours)) is not None:
        return merged
    if countable:
        return flat_layout(family)
    raise UnfinishedError("this condition tells the copies apart, so give their number")


def _fixed(blocks: Sequence[Block]) -> Node:
    return tree.add(block.objects for block in blocks if not block.index)


def _single(block: Block) -> Axis:
    name = str(block.index)
    t, size = Symbol(name), block.size
    if block.kind == "free":
        weight, more = [call("C", size, t)], size - t
    else:
        weight, more = [], Iverson(compare(t, "<", size))
    return Axis(block, [Stretch([(name, Num(0), size)], weight, {name: t}, [(more, {name: 1})])])


def _merged(family: Family, blocks: list[Block], neighbours: bool) -> Layout | None:
    """The layout with copies merged; None if the condition looks at them one by one."""
    where = [*tree.conjuncts(family.where)] if family.where else []
    taken = {*family.parameters, *(str(block.index) for block in blocks), "ell", "eps"}

    def fresh(wanted: str) -> str:
        taken.add(name := tree.fresh_name(wanted, taken))
        return name

    axes, replacements = [], dict[Node, Node]()
    while blocks:
        block = blocks.pop(0)
        if block.copies is None:
            axes.append(_single(block))
            continue
        t = Symbol(str(block.index))
        replacements[call("sum", t)] = t
        if block.kind == "free":
            axes.append(_single(Block("free", block.index, block.objects)))
            continue
        arms = 1 + _take_opposite(block, blocks, where)
        counted = [part for part in where if call("nonzero", t) in tree.walk(part)]
        used = fresh("n") if counted or arms > 1 else None
        if used:
            replacements[call("nonzero", t)] = Symbol(used)
        if used and any(_at_most_one(part, call("nonzero", t)) for part in counted):
            stretches = _bundle(block, used)
        else:
            stretches = [_net(block, arms, used, neighbours, fresh)]
        axes.append(Axis(block, stretches, used, arms))
    where = [tree.replaced(part, replacements) for part in where]
    calls = {node.name for part in where for node in tree.walk(part) if isinstance(node, tree.Call)}
    return None if calls & {"at", "sum", "nonzero"} else Layout(_fixed(family.blocks), axes, where)


def _take_opposite(block: Block, others: list[Block], where: list[Node]) -> bool:
    """Remove an equal chain that only `t[j] == 0 or u[j] == 0` speaks of, and that condition."""
    for other in others:
        pair = {str(block.index), str(other.index)}
        about = [part for part in where if pair & tree.free_symbols(part)]
        if other._replace(index=block.index) == block and len(about) == 1:
            for j in tree.free_symbols(about[0]) - pair:
                zeros = {compare(call("at", Symbol(name), Symbol(j)), "==", 0) for name in pair}
                if isinstance(about[0], tree.Or) and set(about[0].parts) == zeros:
                    others.remove(other)
                    where.remove(about[0])
                    return True
    return False


def _at_most_one(relation: Node, count: Node) -> bool:
    return relation in (compare(count, "<=", 1), compare(count, "<", 2))


def _bundle(block: Block, used: str) -> list[Stretch]:
    """No chain is begun, or one is."""
    name, size, copies = str(block.index), block.size, block.copies or Num(1)
    t, first_step = Symbol(name), {name: 1, used: 1}
    begin = copies * Iverson(compare(size, ">=", 1))
    go_on = (Iverson(compare(t, "<", size)), {name: 1})
    return [
        Stretch([], [], {name: Num(0), used: Num(0)}, [(begin, first_step)]),
        Stretch([(name, Num(1), size)], [copies], {name: t, used: Num(1)}, [go_on]),
    ]


def _net(
    block: Block, arms: int, used: str | None, neighbours: bool, fresh: Callable[[str], str]
) -> Stretch:
    """Choose the chains that are begun, and those used up; spread the other steps over the rest."""
    name, size, copies = str(block.index), block.size, block.copies or Num(1)
    t = Symbol(name)
    ranges: list[Range] = []
    ups: list[tuple[Node, Mapping[str, int]]] = []
    weight, values = [], dict[str, Node]({name: t})
    spare: Node = t  # steps to spread over so many chains, at most `room` on each
    chains, room = copies, size
    if used:
        n = values[used] = Symbol(used)
        ranges.append((used, Num(0), copies))
        weight += [call("C", copies, n), *[Num(arms) ** n] * (arms > 1)]
        ups.append((arms * (copies - n) * Iverson(compare(size, ">=", 1)), {name: 1, used: 1}))
        chains, spare, room = n, t - n, size - 1
    steps = (name, chains if used else Num(0), chains * size)
    if neighbours:
        full = Symbol(fresh("f"))
        ranges.append((full.name, Num(0), chains))
        weight.append(call("C", chains, full))
        chains, spare, room = chains - full, spare - full * room, room - 1
        ups.append((chains, {name: 1}))
    weight.append(_compositions(spare, chains, room + 1))
    return Stretch([*ranges, steps], weight, values, ups)


def _compositions(total: Node, parts: Node, choices: Node) -> Node:
    """The ways to write `total` as a sum of so many parts, each from 0 to choices - 1."""
    no_parts = Iverson(tree.all_of([compare(parts, "==", 0), compare(total, "==", 0)]))
    return compositions(*map(polynomial, (total, parts, choices))).tree + no_parts
