"""What the members of a family share for all values of the parameters."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, as_affine
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.families.blocks import Block, parse_blocks, parse_condition
from exactbounds.families.copies import running_names

_RESERVED = {
    "ell": "the size of the training set",
    "k": "the size of the control set",
    "eps": "the threshold of overfitting",
    "layers": "the option that keeps the lowest layers",
}
_LINEAR_FUNCTIONS = ("at", "sum", "nonzero", "Min", "Max", "Abs")


class Description:
    """Blocks and a condition. `described` gives one object for one text, so work can be cached.

    `conditions` are the relations between the parameters under which the blocks fit in L objects.
    `fractional` has the sizes, steps and numbers of copies that might not be integers.
    """

    def __init__(self, blocks: str, where: str | None, given: tuple[str, ...]) -> None:
        self._text = blocks, where, given
        self.blocks = parse_blocks(blocks)
        self.indices = [block.index for block in self.blocks if block.index]
        vectors = frozenset(b.index for b in self.blocks if b.index and b.copies)
        self.where = None if where is None else parse_condition(where, vectors)
        self.parameters = self._parameters()
        self.conditions = (*self._fitting(), *map(parse, given))
        self.tests = [(relation, compiled(relation)) for relation in self.conditions]
        measures = {measure for block in self.blocks for measure in block.measures}
        self.fractional = [(m, compiled(m)) for m in sorted(measures, key=str) if not as_affine(m)]

    def __reduce__(self) -> tuple[object, ...]:
        return described, self._text

    def _parameters(self) -> tuple[str, ...]:
        sizes = [measure for block in self.blocks for measure in block.measures]
        bound = set(self.indices)
        if clash := bound & tree.free_symbols(tree.Symbol("L"), *sizes):
            raise InputError(f"{min(clash)} is an index, so it cannot be a size too")
        trees = [tree.Symbol("L"), *sizes]
        if self.where is not None:
            running = running_names(self.where) - tree.free_symbols(*trees)
            if running & bound:
                raise InputError(f"the index {min(running & bound)} cannot number the copies")
            _check_running(self.where, running)
            _degree(self.where, bound)
            bound |= running
            trees.append(self.where)
        free = tree.free_symbols(*trees) - bound
        symbols = (n for each in trees for n in tree.walk(each) if isinstance(n, tree.Symbol))
        parameters = tuple(dict.fromkeys(n.name for n in symbols if n.name in free))
        _check_names([*parameters, *self.indices])
        return parameters

    def _fitting(self) -> Iterator[Node]:
        least = {block.size: 0 for block in self.blocks}
        least |= {block.copies: 0 for block in self.blocks if block.copies}
        least |= {block.step: 1 for block in self.blocks}
        for measure, bound in least.items():
            if not (isinstance(measure, tree.Num) and measure.value >= bound):
                yield _at_least(measure, bound)
        if not _fills_the_sample(self.blocks):
            yield tree.compare(tree.add(b.objects for b in self.blocks), "<=", tree.Symbol("L"))


@lru_cache(maxsize=256)
def described(blocks: str, where: str | None, given: tuple[str, ...]) -> Description:
    """The description with this text."""
    return Description(blocks, where, given)


def _at_least(measure: Node, bound: int) -> Node:
    match measure:
        case tree.Add((larger, tree.Neg(smaller))) if bound == 0:
            return tree.compare(smaller, "<=", larger)
    return tree.compare(measure, ">=", bound)


def _fills_the_sample(blocks: tuple[Block, ...]) -> bool:
    return as_affine(tree.add(block.objects for block in blocks)) == Affine.of("L")


def _check_running(where: Node, running: frozenset[str]) -> None:
    """Each part of the condition runs over the copies on its own, so it must speak of one."""
    for part in tree.conjuncts(where):
        if idle := (running & tree.free_symbols(part)) - running_names(part):
            raise InputError(f"{min(idle)} numbers the copies, so it cannot stand alone in {part}")


def _check_names(names: list[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name in _RESERVED:
            raise InputError(f"{name} is {_RESERVED[name]}; a family cannot use that name")
        if tree.name_key(name) in seen:
            raise InputError(f"the name {name} is used for two things")
        seen.add(tree.name_key(name))


def _degree(node: Node, indices: set[str]) -> int:
    """0 if no index occurs and 1 if the tree is linear in them; otherwise raise."""
    if isinstance(node, tree.Symbol):
        return int(node.name in indices)
    degrees = [_degree(child, indices) for child in node.children]
    match node:
        case tree.Mul():
            linear = sum(degrees) <= 1
        case tree.Div():
            linear = not degrees[1]
        case tree.Call(name) if name in _LINEAR_FUNCTIONS:
            linear = True
        case tree.Call() | tree.Pow() | tree.Fold():
            linear = not any(degrees)
        case _:
            linear = True
    if not linear:
        raise InputError(f"the condition must be linear in the indices, but has {node}")
    return max(degrees, default=0)
