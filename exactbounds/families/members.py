"""The members of a family with numbers for all parameters, without listing them.

Give the indices values one at a time. What remains of the condition is a *state*, and prefixes
that leave the same state have the same completions. The states form a layered graph whose paths
are the index vectors of the family. Runs of values with the same next state are one edge.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, pairwise, product
from typing import NamedTuple

from gmpy2 import divexact, mpz

from exactbounds.claims.affine import Affine
from exactbounds.errors import InputError, LimitError
from exactbounds.exact.binomials import binomial, require_bits
from exactbounds.families.blocks import NumericBlock
from exactbounds.families.conditions import (
    Bounds,
    Condition,
    bounds_of,
    conjuncts,
    constraints,
    decided,
    extremes,
    flag,
    indices_in,
    joined,
    mapped,
)

MAX_EDGES = 1_000_000
_MAX_TABLE_BITS = 40_000_000_000


class Edge(NamedTuple):
    """The values lo <= index <= hi, which all lead to the state `target` of the next level."""

    lo: int
    hi: int
    target: int


Level = list[list[Edge]]  # the edges of each state, by rising values


class Members:
    """The members of the blocks under a condition, and within `layers` errors of the best.

    `levels[i]` of the graph belongs to the block `ordered[i]`. The first level has the one state
    0, and every edge lies on a path to the end. Different states have different completions.
    """

    def __init__(
        self, blocks: Sequence[NumericBlock], condition: Condition, layers: int | None = None
    ) -> None:
        self.blocks, self.condition, self.layers = blocks, condition, layers
        self.indexed = [block for block in blocks if block.index]
        self.fixed_errors = sum(block.size for block in blocks if not block.index)

    @cached_property
    def ordered(self) -> list[NumericBlock]:
        """The blocks with an index. Those that a narrow condition ties together are adjacent,
        which keeps the states few.
        """
        if len(self.indexed) < 3:
            return self.indexed
        groups = {str(block.index): [block] for block in self.indexed}
        for names in sorted(map(indices_in, conjuncts(self.condition)), key=lambda n: (len(n), n)):
            tied = {id(groups[name]): groups[name] for name in names}
            group = [block for each in tied.values() for block in each]
            groups |= {str(block.index): group for block in group}
        return [block for group in {id(g): g for g in groups.values()}.values() for block in group]

    @cached_property
    def _unlayered(self) -> list[Level]:
        return _graph(self.condition, self.ordered)

    @cached_property
    def layered_condition(self) -> Condition:
        """The condition, with the limit that `layers` puts on the errors."""
        if self.layers is None:
            return self.condition
        steps = {str(block.index): -block.step for block in self.indexed}
        room = Affine.build(steps, self.least_errors - self.fixed_errors + self.layers)
        return joined(True, [self.condition, decided(room, bounds_of(self.indexed), {})])

    @cached_property
    def levels(self) -> list[Level]:
        """The graph."""
        if self.layers is None:
            return self._unlayered
        return _graph(self.layered_condition, self.ordered)

    @cached_property
    def index_vectors(self) -> int:
        """How many there are."""
        counts = [1]
        for level in reversed(self.levels):
            counts = [sum((e.hi - e.lo + 1) * counts[e.target] for e in edges) for edges in level]
        return counts[0]

    @cached_property
    def least_errors(self) -> int:
        """The number of errors of the best algorithm."""
        least = [0]
        for block, level in zip(reversed(self.ordered), reversed(self._unlayered), strict=True):
            least = [min(e.lo * block.step + least[e.target] for e in edges) for edges in level]
        return self.fixed_errors + least[0]

    @cached_property
    def size(self) -> int:
        """The number of algorithms."""
        counts = [mpz(1)]
        for block, level in zip(reversed(self.ordered), reversed(self.levels), strict=True):
            ways = _Ways(block)
            counts = [
                sum((ways.between(e.lo, e.hi) * counts[e.target] for e in edges), mpz(0))
                for edges in level
            ]
        return int(counts[0])

    @cached_property
    def is_closed(self) -> bool:
        """Whether lowering the index of a chain never leaves the family."""
        pairs: set[tuple[int, int]] = set()  # the completions of the first must be the second's too
        for block, level in zip(self.ordered, self.levels, strict=True):
            following = set()
            for inner, outer in pairs:
                if (targets := _covering(level[inner], level[outer])) is None:
                    return False
                following |= targets
            if block.kind == "chain":
                for edges in level:
                    if edges[0].lo or any(b.lo != a.hi + 1 for a, b in pairwise(edges)):
                        return False
                    following |= {(b.target, a.target) for a, b in pairwise(edges)}
            pairs = {(inner, outer) for inner, outer in following if inner != outer}
        return True

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        """The index vectors, in the order of the blocks, lexicographically."""
        paths: list[tuple[tuple[int, ...], int]] = [((), 0)]
        for level in self.levels:
            paths = [
                ((*prefix, value), edge.target)
                for prefix, state in paths
                for edge in level[state]
                for value in range(edge.lo, edge.hi + 1)
            ]
        positions = [self.ordered.index(block) for block in self.indexed]
        return iter(sorted(tuple(path[i] for i in positions) for path, _ in paths))

    def columns(self, L: int) -> list[tuple[tuple[int, ...], str]]:
        """(indices, error vector as 0/1 text) for each algorithm, the best first.

        Among equally good ones, errors in an earlier block, or earlier in it, come first.
        """
        found = []
        for indices in self:
            values = iter(indices)
            parts = [_patterns(b, next(values) if b.index else b.size) for b in self.blocks]
            found += [(indices, "".join(choice).ljust(L, "0")) for choice in product(*parts)]
        return sorted(found, key=lambda member: (-member[1].count("1"), member[1]), reverse=True)


def _patterns(block: NumericBlock, value: int) -> list[str]:
    if block.kind != "free":
        return [("1" * value * block.step).ljust(block.size * block.step, "0")]
    choices = map(set, combinations(range(block.size), value))
    return ["".join("01"[i in ones] for i in range(block.size)) for ones in choices]


class _Ways:
    """How many error patterns of a block have their index in a range."""

    def __init__(self, block: NumericBlock) -> None:
        self.block, self._below = block, [mpz(0), mpz(1)]  # sums of C(n, i) over i < position

    def between(self, lo: int, hi: int) -> mpz:
        n = self.block.size
        if self.block.kind == "chain":
            return mpz(hi - lo + 1)
        if lo == hi:
            return binomial(n, lo)
        if lo > n - hi:
            lo, hi = n - hi, n - lo
        if 2 * hi > n:
            require_bits(n, "the number of algorithms")
            return (mpz(1) << n) - self._sum_below(lo) - self._sum_below(n - hi)
        return self._sum_below(hi + 1) - self._sum_below(lo)

    def _sum_below(self, end: int) -> mpz:
        below, n = self._below, self.block.size
        if end * end * n.bit_length() > _MAX_TABLE_BITS:
            raise LimitError(f"counting the subsets of up to {end:,} objects is too much work")
        for i in range(len(below) - 1, end):
            below.append(below[i] + divexact((below[i] - below[i - 1]) * (n - i + 1), i))
        return below[end]


def _covering(inner: list[Edge], outer: list[Edge]) -> set[tuple[int, int]] | None:
    """The pairs of targets on equal values, or None if `inner` has a value that `outer` lacks."""
    pairs, waiting = set(), chain(outer, [None])
    current = next(waiting)
    for value, hi, target in inner:
        while value <= hi:
            while current and current.hi < value:
                current = next(waiting)
            if not current or current.lo > value:
                return None
            pairs.add((target, current.target))
            value = current.hi + 1
    return pairs


def _graph(condition: Condition, blocks: Sequence[NumericBlock]) -> list[Level]:
    levels: list[Level] = []
    states, room, bounds = {condition: 0}, MAX_EDGES, bounds_of(blocks)
    for name in (str(block.index) for block in blocks):
        following: dict[Condition, int] = {}
        levels.append([])
        for state in states:
            levels[-1].append(edges := [])
            for lo, hi, rest in _branches(state, name, bounds, room):
                edges.append(Edge(lo, hi, following.setdefault(rest, len(following))))
            if (room := room - len(edges)) < 0:
                raise _too_many_edges()
        states = following
    if True not in states:
        raise InputError("the family is empty: no indices satisfy its condition")
    return _reduced(levels, {states[True]: 0})


def _too_many_edges() -> LimitError:
    return LimitError(f"the condition takes more than {MAX_EDGES:,} steps to go through")


def _reduced(levels: list[Level], alive: dict[int, int]) -> list[Level]:
    """Drop the states that lead nowhere, and merge those with the same completions."""
    for position in reversed(range(len(levels))):
        numbers: dict[tuple[Edge, ...], int] = {}
        renamed = {}
        for state, edges in enumerate(levels[position]):
            runs: list[Edge] = []
            for lo, hi, target in edges:
                if target in alive:
                    joins = runs and runs[-1][1:] == (lo - 1, alive[target])
                    runs.append(Edge(runs.pop().lo if joins else lo, hi, alive[target]))
            if runs:
                renamed[state] = numbers.setdefault(tuple(runs), len(numbers))
        levels[position], alive = [list(runs) for runs in numbers], renamed
    return levels


def _branches(
    state: Condition, name: str, bounds: Bounds, room: int
) -> Iterator[tuple[int, int, Condition]]:
    """(lo, hi, what remains of the condition) for runs of values of the index `name`."""
    size, marker = bounds[name], flag(name)
    slopes = {
        form: terms.get(name, 0)
        for form in constraints(state)
        if name in (terms := dict(form.terms)) or marker in terms
    }
    if not slopes:
        yield 0, size, state
        return
    cuts = {0, 1, size + 1}
    for form, c in slopes.items():
        if c:  # where c * value + an extreme of the rest changes sign
            for rest in extremes(form, bounds, {name: 0, marker: 1}):
                cuts.add(min(max(-(rest // c) if c > 0 else rest // -c + 1, 0), size + 1))

    def remainder(value: int) -> tuple[Condition, Sequence[Condition]]:
        """What remains, and the open forms that move with the value."""
        values = {name: value, marker: min(1, value)}
        changed = {form: decided(form, bounds, values) for form in slopes}
        moving = [new for old, new in changed.items() if slopes[old] and not isinstance(new, bool)]
        return mapped(state, lambda form: changed.get(form, form)), moving

    for lo, end in pairwise(sorted(cuts)):
        # Inside a run each form is decided throughout, or moves steadily with the value.
        first, moving = remainder(lo)
        if end - lo == 1 or not moving or set(moving).isdisjoint(constraints(first)):
            if first is not False:
                yield lo, end - 1, first
            continue
        if (room := room - (end - lo)) < 0:
            raise _too_many_edges()
        yield from ((value, value, remainder(value)[0]) for value in range(lo, end))
