"""The choice among the members of a closed family, one block at a time.

A chain matters only through how far it lies in control, and a free block only through how many
of its objects are there. Start from a table of the index vectors. Each value of the first block's
statistic leaves a shorter table, of the training minimisers for each value of the other indices.
Values that leave equal tables are merged. The time is polynomial in the block sizes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, compress
from math import inf, prod
from operator import add, mul
from typing import Any, TypeAlias

from gmpy2 import mpz, unpack

from exactbounds.exact.binomials import binomial, binomial_row
from exactbounds.exact.series import Integer
from exactbounds.exact.splits import Splits
from exactbounds.families.blocks import NumericBlock
from exactbounds.families.members import Members
from exactbounds.laws.counted.draws import Draw
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.events import Polynomial, at_least_in_control, run_event
from exactbounds.laws.counted.forms import Key

_Table: TypeAlias = tuple[Integer, ...]
"""For each value of the indices that are left, the minimisers, coded as one integer."""

_Line: TypeAlias = Mapping[int, Integer]
"""The entries of a table that differ only in the next index, by that index."""


class Choice:
    """The choice among the members of one part. `labels` has (key, errors) by rank."""

    def __init__(self, part: Members, splits: Splits, method: str, keyed: bool) -> None:
        self._blocks, self._splits = part.indexed, splits
        self._randomized = method == "randomized"
        self._top = self._last_statistics(part)
        require_room("the list of index vectors", part.index_vectors, 64 * len(self._blocks))
        steps = [block.step for block in self._blocks]
        self._members = {key: (key if keyed else (), sum(map(mul, key, steps))) for key in part}
        # Rank 0 is preferred. Between equal errors, the greater key has its errors earlier.
        sign = 1 if method == "pessimistic" else -1
        labels = set(self._members.values())
        self.labels = sorted(labels, key=lambda label: (sign * label[1], label[0]), reverse=True)
        self._code = _Counted(part, len(labels)) if self._randomized else _Ranked(len(labels))

    def _last_statistics(self, part: Members) -> dict[NumericBlock, int]:
        """For each block, the value of its statistic from which on the choice stays the same."""
        last = _greatest_indices(part)
        if self._randomized:
            last |= {block: block.size for block in last if block.kind == "free"}
        chains = [top for block, top in last.items() if block.kind == "chain"]
        within_control = binomial(min(self._splits.k, sum(chains)) + len(chains), len(chains))
        require_room("the table", min(prod(top + 1 for top in chains), within_control))
        return last

    def draws(self) -> Iterator[Draw]:
        """The events, which are disjoint and cover all splits, with the minimisers on each."""
        require_room("the table", len(self._members), self._code.bits)
        alone = {label: self._code.alone(rank) for rank, label in enumerate(self.labels)}
        order = sorted(range(len(self._blocks)), key=lambda i: self._blocks[i].kind)
        keys = [tuple(map(key.__getitem__, order)) for key in self._members]
        tables: dict[_Table, Polynomial] = {
            tuple(map(alone.__getitem__, self._members.values())): {(0, 0): 1}
        }
        for axis in order:
            lines: dict[Key, dict[int, int]] = defaultdict(dict)
            for position, key in enumerate(keys):
                lines[key[1:]][key[0]] = position
            tables, keys = self._shorter(tables, [*lines.values()], self._blocks[axis]), [*lines]
        return (Draw(event, *self._code.read(best)) for (best,), event in tables.items())

    def _shorter(
        self, tables: dict[_Table, Polynomial], lines: list[dict[int, int]], block: NumericBlock
    ) -> dict[_Table, Polynomial]:
        """The tables that the block's statistic leaves, each with the event that it is left."""
        code, events, k, ell = self._code, self._events(block), self._splits.k, self._splits.ell
        values, longest = [*events], max(map(max, lines)) + 1
        each = longest if self._randomized and block.kind == "free" else 1
        work = len(tables) * len(lines) * (len(values) * each + longest)
        terms = sum(map(len, tables.values())) * sum(map(len, events.values()))
        require_time("the choice", work + terms, code.bits)
        along = code.along_chain if block.kind == "chain" else code.along_free
        found: dict[_Table, Polynomial] = defaultdict(lambda: defaultdict(int))
        for table, before in tables.items():
            require_room("the table", (len(found) + len(values)) * len(lines), code.bits)
            bests = (along({t: table[i] for t, i in at.items()}, values, block) for at in lines)
            for shorter, event in zip(zip(*bests, strict=True), events.values(), strict=True):
                possible = [
                    ((u + u0, v + v0), weight * weight0)
                    for (u, v), weight in event.items()
                    for (u0, v0), weight0 in before.items()
                    if u + u0 <= ell and v + v0 <= k
                ]
                polynomial = found[shorter] if possible else {}
                for monomial, weight in possible:
                    polynomial[monomial] += weight
        require_room("the law", sum(map(len, found.values())))
        return found

    def _events(self, block: NumericBlock) -> dict[int, Polynomial]:
        """The event of each value of the statistic for which training and control have room."""
        (kind, _, size, step), top = block, self._top[block]
        last = min(top, self._splits.k // step)
        if kind == "chain":
            return {level: run_event(level, top, step) for level in range(last + 1)}
        require_room("the table", top, min(size, top * size.bit_length()))
        first = max(0, size - self._splits.ell)
        rows = enumerate(binomial_row(size, min(last, top - 1), first), first)
        exact: dict[int, Polynomial] = {v: {(size - v, v): ways} for v, ways in rows}
        return exact | ({top: at_least_in_control(size, top)} if last == top else {})


class _Ranked:
    """The preferred minimiser, as training errors * ranks + its rank. The least one wins."""

    bits = 0

    def __init__(self, ranks: int) -> None:
        self._ranks = ranks

    def alone(self, rank: int) -> Integer:
        return rank

    def read(self, best: Integer) -> tuple[int, int, Sequence[Integer]]:
        return int(best // self._ranks), int(best % self._ranks), [1]

    def along_chain(self, line: _Line, levels: Sequence[int], _: NumericBlock) -> list[Integer]:
        return _running(accumulate(map(line.__getitem__, range(len(line))), min), len(levels))

    def along_free(self, line: _Line, values: Sequence[int], _: NumericBlock) -> list[Integer]:
        """With c objects in control, the index t adds max(0, t - c) training errors."""
        unit, indices = self._ranks, range(max(*line, values[-1]) + 1)
        bests: list[Any] = [line.get(t, inf) for t in indices]
        below = [*accumulate(bests, min)]
        above = [*accumulate((bests[t] + t * unit for t in reversed(indices)), min)][::-1]
        return [min(below[c], above[c] - c * unit) for c in values]


class _Counted:
    """All minimisers, as digits: the training errors, and then how many have each rank."""

    def __init__(self, part: Members, ranks: int) -> None:
        self._width = max(part.size, sum(block.size for block in part.indexed)).bit_length()
        self.bits = self._width * (ranks + 1)
        self._last, self._placings = _greatest_indices(part), cache(_placings)

    def alone(self, rank: int) -> Integer:
        return mpz(1) << self._width * (rank + 1)

    def read(self, best: Integer) -> tuple[int, int, Sequence[Integer]]:
        train, *counts = unpack(best, self._width)
        return int(train), 0, counts

    def along_chain(self, line: _Line, levels: Sequence[int], _: NumericBlock) -> list[Integer]:
        return _running(accumulate(map(line.__getitem__, range(len(line)))), len(levels))

    def along_free(self, line: _Line, values: Sequence[int], block: NumericBlock) -> list[Integer]:
        mask, indices = (1 << self._width) - 1, tuple(line)
        trains = [int(best & mask) for best in line.values()]
        counts = [best - train for best, train in zip(line.values(), trains, strict=True)]
        bests = []
        require_room("the table", len(values) * self._last[block], self._width)
        for control in values:
            extra, patterns = self._placings(block.size, control, self._last[block])
            errors = [*map(add, trains, map(extra.__getitem__, indices))]
            least = [*map(min(errors).__eq__, errors)]
            ways = map(patterns.__getitem__, compress(indices, least))
            bests.append(sum(map(mul, compress(counts, least), ways), min(errors)))
        return bests


def _greatest_indices(part: Members) -> dict[NumericBlock, int]:
    levels = zip(part.ordered, part.levels, strict=True)
    return {block: max(edges[-1].hi for edges in level) for block, level in levels}


def _running(bests: Iterable[Integer], levels: int) -> list[Integer]:
    """The best for each level of a chain. The family is closed and chains are taken first, so no
    minimiser has a training error yet.
    """
    found = [*bests][:levels]
    return found + found[-1:] * (levels - len(found))


def _placings(size: int, control: int, last: int) -> tuple[list[int], list[mpz]]:
    """For each number of errors in a free block: the fewest in training, and the ways to that."""
    extra = [max(0, errors - control) for errors in range(last + 1)]
    return extra, [best_patterns(size, control, errors) for errors in range(last + 1)]


def best_patterns(size: int, control: int, errors: int) -> mpz:
    """The ways to place errors in a free block with as few as possible in training."""
    if errors <= control:
        return binomial(control, errors)
    return binomial(size - control, errors - control)
