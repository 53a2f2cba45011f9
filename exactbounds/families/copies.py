"""Writing out the copies of a block, in the list of blocks and in the condition."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError
from exactbounds.exact.rationals import integer
from exactbounds.families.blocks import Block

MAX_WRITTEN_OUT = 100_000


class Flat(NamedTuple):
    """A description with no copies and no vectors. The copies of `t` are `t_1`, `t_2`, ..."""

    blocks: tuple[Block, ...]
    where: Node | None


def _whole_number(node: Node, what: str) -> int:
    """The value of a tree that must have no symbols left."""
    if isinstance(node, tree.Num):
        return node.value
    if names := tree.free_symbols(node):
        raise InputError(f"{what} must be a number here; give {', '.join(sorted(names))}")
    return integer(compiled(node)({}), f"{what}, {node},")


def running_names(where: Node) -> frozenset[str]:
    """The symbols inside square brackets."""
    return tree.free_symbols(*(entry.args[1] for entry in _entries(where)))


def written_out(blocks: Sequence[Block], where: Node | None) -> Flat:
    """Each copy as a block of its own, and each part of the condition for every j."""
    counts = [_whole_number(b.copies, "the number of copies") if b.copies else 1 for b in blocks]
    _check_count(sum(counts))
    taken = {block.index for block in blocks if block.index}
    taken |= tree.free_symbols(*(m for b in blocks for m in b.measures), *filter(None, [where]))
    keys = set(map(tree.name_key, taken))
    flat: list[Block] = []
    vectors: dict[str, list[str]] = {}
    for block, count in zip(blocks, counts, strict=True):
        names: Sequence[str | None] = [block.index] * count
        if block.index and block.copies:
            names = vectors[block.index] = _copy_names(block.index, count, keys)
        flat += (block._replace(index=name, copies=None) for name in names)
    if where is not None and vectors:
        where = tree.all_of(
            instance for part in tree.conjuncts(where) for instance in _instances(part, vectors)
        )
    return Flat(tuple(flat), where)


def _check_count(count: int) -> None:
    if count > MAX_WRITTEN_OUT:
        raise LimitError(f"writing out {count:,} copies is past the limit of {MAX_WRITTEN_OUT:,}")


def _copy_names(index: str, count: int, keys: set[str]) -> list[str]:
    names = [f"{index}_{j}" for j in range(1, count + 1)]
    if not keys.isdisjoint(map(tree.name_key, names)):
        return _copy_names(f"{index}_prime", count, keys)
    keys.update(map(tree.name_key, names))
    return names


def _entries(node: Node) -> list[tree.Call]:
    return [n for n in tree.walk(node) if isinstance(n, tree.Call) and n.name == "at"]


def _instances(part: Node, vectors: Mapping[str, list[str]]) -> Iterator[Node]:
    """The relation for every value of its running names that keeps each entry in its vector."""
    entries = [(str(entry.args[0]), entry.args[1]) for entry in _entries(part)]
    for name, position in entries:
        count = len(vectors[name])
        if not tree.free_symbols(position) and not 1 <= _whole_number(position, "a copy") <= count:
            raise InputError(
                f"there is no {name}[{position}]: the copies are numbered 1 to {count}"
            )
    running = sorted(running_names(part))
    longest = max((len(vectors[name]) for name, _ in entries), default=0)
    _check_count(longest ** len(running))
    positions = [(len(vectors[name]), compiled(position)) for name, position in entries]
    for choice in product(range(1, longest + 1), repeat=len(running)):
        values = dict(zip(running, choice, strict=True))
        if all(1 <= position(values) <= count for count, position in positions):
            yield _without_vectors(tree.substitute(part, values), vectors)


def _without_vectors(node: Node, vectors: Mapping[str, list[str]]) -> Node:
    match node:
        case tree.Call("at", (tree.Symbol(name), position)):
            return tree.Symbol(vectors[name][_whole_number(position, "a copy") - 1])
        case tree.Call("sum", (tree.Symbol(name),)):
            return tree.add(map(tree.Symbol, vectors[name]))
        case tree.Call("nonzero", (tree.Symbol(name),)):
            entries = map(tree.Symbol, vectors[name])
            return tree.add(tree.Iverson(tree.compare(entry, ">=", 1)) for entry in entries)
    return node.rebuilt(_without_vectors(child, vectors) for child in node.children)
