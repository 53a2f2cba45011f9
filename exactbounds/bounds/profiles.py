"""The errors, upper connectivity and inferiority of a family's members, without listing them.

The index vectors are the paths of the family's graph. Whether a neighbour of a member is in the
family is known only when its own path ends, so a reader follows the member's path together
with those of the neighbours that are still in doubt. Prefixes that leave equal readers merge.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from gmpy2 import mpz

from exactbounds.bounds.terms import Term
from exactbounds.errors import LimitError
from exactbounds.exact.binomials import binomial
from exactbounds.families.blocks import NumericBlock
from exactbounds.families.graph import Level
from exactbounds.families.members import Members

MAX_STEPS = 20_000_000

States = frozenset[int]
Profile = tuple[int, int, int]
"""Errors, upper connectivity u and inferiority q."""


class _Reader(NamedTuple):
    """Where a prefix of the indices leads, and what it leaves in doubt.

    `lower` is where the prefixes that are nowhere larger lead. Each (state, n) of `ups` adds n to u
    if the remaining indices lead from there to the end. Each (states, n) of `downs` adds n to q if
    indices that are nowhere larger than the remaining ones do.
    """

    state: int = 0
    lower: States = frozenset({0})
    ups: frozenset[tuple[int, int]] = frozenset()
    downs: frozenset[tuple[States, int]] = frozenset()


def term_counts(members: Members, neighbours: bool) -> Mapping[Term, mpz]:
    """How many algorithms have each term. Without `neighbours`, u and q are left at 0."""
    reached = {_Reader(): {(members.fixed_errors, 0, 0): mpz(1)}}
    steps = 0
    for stage in _stages(members, neighbours):
        following: dict[_Reader, dict[Profile, mpz]] = defaultdict(dict)
        for reader, counts in reached.items():
            if (steps := steps + len(counts) * stage.choices(reader)) > MAX_STEPS:
                raise LimitError(f"going through this family takes more than {MAX_STEPS:,} steps")
            for value in stage.values(reader):
                after, (errors, u, q) = stage.read(reader, value)
                sums, ways = following[after], stage.ways(value)
                for (old_errors, old_u, old_q), count in counts.items():
                    key = (old_errors + errors, old_u + u, old_q + q)
                    sums[key] = sums.get(key, 0) + count * ways
        reached = following
    (counts,) = reached.values()
    return {Term(*key): count for key, count in counts.items()}


def indexed_terms(
    members: Members, neighbours: bool
) -> Iterator[tuple[tuple[int, ...], Term, mpz]]:
    """Each index vector, with the term and the number of its algorithms."""
    stages = _stages(members, neighbours)
    for indices in members:
        values = dict(zip(members.indexed, indices, strict=True))
        reader, gains, count = _Reader(), [(members.fixed_errors, 0, 0)], mpz(1)
        for stage in stages:
            reader, gain = stage.read(reader, value := values[stage.block])
            gains.append(gain)
            count *= stage.ways(value)
        yield indices, Term(*map(sum, zip(*gains, strict=True))), count


def _stages(members: Members, neighbours: bool) -> Sequence["_Stage"]:
    pairs = zip(members.ordered, members.levels, strict=True)
    return [_Stage(block, level, neighbours) for block, level in pairs]


class _Stage:
    """The reading of one index."""

    def __init__(self, block: NumericBlock, level: Level, neighbours: bool) -> None:
        self.block, self.level, self.neighbours = block, level, neighbours
        self.least_values = cache(self._least_values)

    def values(self, reader: _Reader) -> Iterator[int]:
        return (value for lo, hi, _ in self.level[reader.state] for value in range(lo, hi + 1))

    def choices(self, reader: _Reader) -> int:
        return sum(hi - lo + 1 for lo, hi, _ in self.level[reader.state])

    def ways(self, value: int) -> mpz:
        return binomial(self.block.size, value) if self.block.kind == "free" else mpz(1)

    def read(self, reader: _Reader, value: int) -> tuple[_Reader, Profile]:
        """The next reader, and what is now certain to be added to the profile."""
        state, errors = self._target(reader.state, value), value * self.block.step
        assert state is not None
        if not self.neighbours:
            return _Reader(state), (errors, 0, 0)
        ups, downs = Counter[int](), Counter[States]()
        for target, weight in self._ups(reader, value):
            if target is not None and weight:
                ups[target] += weight
        for targets, weight in self._downs(reader, value):
            if targets and weight:
                downs[targets] += weight
        u = ups.pop(state, 0)
        q = sum(downs.pop(targets) for targets in list(downs) if state in targets)
        lower = self._targets(reader.lower, value)
        after = _Reader(state, lower, frozenset(ups.items()), frozenset(downs.items()))
        return after, (errors, u, q)

    def _ups(self, reader: _Reader, value: int) -> Iterator[tuple[int | None, int]]:
        yield from ((self._target(state, value), weight) for state, weight in reader.ups)
        objects = (
            self.block.size - value if self.block.kind == "free" else int(self.block.step == 1)
        )
        yield self._target(reader.state, value + 1), objects

    def _downs(self, reader: _Reader, value: int) -> Iterator[tuple[States, int]]:
        yield from ((self._targets(states, value), weight) for states, weight in reader.downs)
        if self.block.kind == "free":  # If one error can be mended, then by symmetry any can.
            yield self._targets(reader.lower, value - 1), value
            return
        cuts = sorted(
            {least for least in self.least_values(reader.lower).values() if least < value}
        )
        for start, end in pairwise([*cuts, value]):
            yield self._targets(reader.lower, start), (end - start) * self.block.step

    def _target(self, state: int, value: int) -> int | None:
        return next((target for lo, hi, target in self.level[state] if lo <= value <= hi), None)

    def _targets(self, states: States, most: int) -> States:
        """Where the values up to `most` lead from these states."""
        return frozenset(end for end, least in self.least_values(states).items() if least <= most)

    def _least_values(self, states: States) -> dict[int, int]:
        edges = sorted((edge for state in states for edge in self.level[state]), reverse=True)
        return {edge.target: edge.lo for edge in edges}
