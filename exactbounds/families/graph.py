"""The index vectors that satisfy a condition, as the paths of a graph.

Give the indices values one at a time. What remains of the condition is a *state*, and prefixes
that leave the same state have the same completions. The states form a layered graph whose paths
are the index vectors of the family. Runs of values with the same next state are one edge.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from exactbounds.errors import InputError, LimitError
from exactbounds.families.blocks import NumericBlock
from exactbounds.families.conditions import (
    Bounds,
    Condition,
    bounds_of,
    constraints,
    decided,
    extremes,
    flag,
    mapped,
)

MAX_EDGES = 1_000_000


class Edge(NamedTuple):
    """The values lo <= index <= hi, which all lead to the state `target` of the next level."""

    lo: int
    hi: int
    target: int


Level = list[list[Edge]]  # the edges of each state, by rising values


def graph_of(condition: Condition, blocks: Sequence[NumericBlock]) -> list[Level]:
    """A level for each block. The first has the one state 0, every edge lies on a path to the end,
    and different states have different completions.
    """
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


def is_closed(levels: Sequence[Level], blocks: Sequence[NumericBlock]) -> bool:
    """Whether lowering the index of a chain always gives another path."""
    pairs: set[tuple[int, int]] = set()  # the completions of the first must be the second's too
    for block, level in zip(blocks, levels, strict=True):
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
