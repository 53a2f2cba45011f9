"""Which values of a rational symbol are worth trying: where a formula jumps, and in between."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

from gmpy2 import gcd, lcm, mpq

from exactbounds.claims import tree
from exactbounds.claims.evaluation import Evaluator, compiled
from exactbounds.claims.operations import Budget, Value
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError

_PLAIN = tuple(map(mpq, ["0", "1", "1/2", "-1", "2", "1/3", "-1/2", "3/2", "-3", "1/20", "5"]))
_MAX_JUMPS = 64  # of one threshold; beyond that, evenly spaced ones are taken
_STEPS = 2000


class _Threshold(NamedTuple):
    """An expression whose sign matters or, if it is `rounded`, whose integer part does."""

    value: Evaluator
    indices: frozenset[str]
    rounded: bool


class Thresholds:
    """The comparisons, floors and tails of some trees that depend on a rational symbol."""

    def __init__(self, nodes: Iterable[Node], rationals: Set[str]) -> None:
        found = dict.fromkeys(item for node in nodes for item in _places(node, frozenset()))
        self._thresholds = [
            _Threshold(compiled(part), bound & symbols, rounded)
            for part, bound, rounded in found
            if not ((symbols := tree.free_symbols(part)) - bound).isdisjoint(rationals)
            and not any(isinstance(inner, tree.Fold) for inner in tree.walk(part))
        ]

    def values(self, name: str, point: Mapping[str, Value], size: int) -> list[mpq]:
        """Values for `name` at a point whose integers are at most `size`, simplest first.

        They are the jumps of each threshold that is affine in `name`, a value between any two
        neighbouring jumps and beyond the last, and a few plain numbers.
        """
        jumps: set[mpq] = set()
        for threshold in self._thresholds:
            symbols = threshold.value.symbols - threshold.indices
            if symbols - point.keys() == {name}:
                with suppress(ExactboundsError, TypeError):  # no value, or an irrational one
                    jumps.update(_jumps(threshold, name, point, size))
        marked = sorted(jumps.union(_PLAIN))
        between = [(a + b) / 2 for a, b in pairwise(marked) if a in jumps and b in jumps]
        beyond = (
            {marked[0] - 1, marked[-1] + 1} if marked[0] in jumps or marked[-1] in jumps else ()
        )
        return sorted({*marked, *between, *beyond}, key=simplicity)


def simplicity(value: Value) -> tuple[int, bool, int]:
    """A sorting key: short fractions first, and a positive number before its negative."""
    return abs(value.numerator) + value.denominator, value < 0, abs(value.numerator)


def _places(node: Node, bound: frozenset[str]) -> Iterator[tuple[Node, frozenset[str], bool]]:
    match node:
        case tree.Call("H" | "floor" | "ceiling", args):
            yield args[-1], bound, True
        case tree.Call("Abs", (operand,)) | tree.Div(_, operand):
            yield operand, bound, False
        case tree.Call("Min" | "Max", sides) | tree.Compare(sides):
            yield from ((a - b, bound, False) for a, b in pairwise(sides))
    children = list(node.children)
    if isinstance(node, tree.Fold):
        yield from _places(children.pop(0), bound | {node.index})
    for child in children:
        yield from _places(child, bound)


def _jumps(threshold: _Threshold, name: str, point: Mapping[str, Value], size: int) -> list[mpq]:
    origin = {**point, **dict.fromkeys(threshold.indices, 1), name: 0}
    start = threshold.value(origin, Budget(_STEPS))

    def slope(symbol: str) -> mpq:
        moved = {**origin, symbol: origin[symbol] + 1}
        return mpq(threshold.value(moved, Budget(_STEPS)) - start)

    if not (rate := slope(name)):
        return []
    root = -start / rate
    moves = [abs(slope(index) / rate) for index in threshold.indices]
    moves = [move for move in [*moves, threshold.rounded / abs(rate)] if move]
    if not moves:
        return [root]
    step = mpq(
        reduce(gcd, (m.numerator for m in moves)), reduce(lcm, (m.denominator for m in moves))
    )
    reach = 1 + step if name == "eps" else (size + 2) * max(moves)  # a deviation is at most 1
    places = range(ceil((-reach - root) / step), floor((reach - root) / step) + 1)
    stride = (places.stop - places.start) // _MAX_JUMPS | 1
    return [root + step * j for j in places[::stride]]
