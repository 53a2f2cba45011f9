"""Upper counts for all the columns of a contest, tightened pass by pass until they are exact."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from math import inf
from typing import Any

import numpy as np
from gmpy2 import mpq, mpz
from numpy.typing import NDArray

from exactbounds.deadline import Deadline, OutOfTimeError
from exactbounds.errors import UnfinishedError
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.counter.columns import (
    NANOSECONDS_PER_RIVAL,
    ColumnCount,
    count_columns,
    load,
    rounded_up,
)
from exactbounds.laws.matrix.counter.native import MAX_BYTES
from exactbounds.laws.matrix.tally import Exact, Parts, Tally
from exactbounds.parallel import map_parts, or_threads

_PARTS = 64
_TALLY_PARTS = 12
_FIRST_FINE_DECADE = 5
_LAST_DECADE = 16  # the pass after a tolerance of 10^-16 is exact
_GROWTH = 4  # of the work, from one pass to the next
_SATURATED = 1.5  # a search that grows less than this in a decade is nearly complete


class Census:
    """For each column, the least of the upper counts found so far, cell by cell."""

    def __init__(self, contest: Contest, executor: Executor | None) -> None:
        load()
        self.contest, self.executor = contest, executor
        self.counts: dict[int, ColumnCount] = {}
        self.work, self.lacks_memory = 0, False

    @property
    def is_complete(self) -> bool:
        """Whether every column has a count."""
        return len(self.counts) == self.contest.D

    @property
    def is_exact(self) -> bool:
        """Whether every column has its exact count."""
        return self.is_complete and not any(count.neglected for count in self.counts.values())

    def tolerances(self) -> Iterator[float]:
        """Falling tolerances, from infinity to 0; the caller makes each pass before the next."""
        yield inf
        decade, stride, before = 0, 1, 0
        while decade <= _LAST_DECADE and not self.is_exact:
            yield 10.0**-decade
            branching = sum(count.branching for count in self.counts.values())
            if decade >= _FIRST_FINE_DECADE and branching < _SATURATED * before:
                stride *= 2
            else:  # while setting up costs more than branching, small steps gain nothing
                stride = 1 + (branching < self.contest.D**2 * NANOSECONDS_PER_RIVAL)
            decade, before = decade + stride, branching
        if not self.is_exact:
            yield 0.0

    def due(self, tolerance: float) -> list[int]:
        """The columns that a pass with this tolerance would improve."""
        counts = self.counts
        return [
            a
            for a in range(self.contest.D)
            if a not in counts or 0 < counts[a].neglected >= tolerance
        ]

    def refine(
        self, tolerance: float, deadline: Deadline, wanted: Sequence[int] | None = None
    ) -> bool:
        """Count the `wanted` columns, or those that are due. Say whether all were finished."""
        due = self.due(tolerance) if wanted is None else wanted
        parts = [due[start::_PARTS] for start in range(min(len(due), _PARTS))]
        count, finished = partial(count_columns, self.contest, tolerance, deadline), 0
        label = f"Counting, tolerance {tolerance:g}" if tolerance else "Counting"
        with suppress(OutOfTimeError), or_threads(self.executor, deadline) as executor:
            results = map_parts(count, parts, executor, label, deadline)
            for part, counts in zip(parts, results, strict=True):
                self._record(counts)
                finished += len(counts)
                if len(counts) < len(part) and deadline.left:
                    self.lacks_memory = True
                    deadline.expire()
        return finished == len(due)

    def spend(self, budget: float) -> None:
        """Make the first pass, and those after it that the work budget should cover.

        A pass that lacks memory is undone, so the outcome never depends on timing.
        """
        for tolerance in self.tolerances():
            before = dict(self.counts)
            last = sum(before[a].work for a in self.due(tolerance) if a in before)
            if self.work + _GROWTH * last > budget:
                return
            if not self.refine(tolerance, Deadline(inf)):
                self.counts = before
                break
        if not self.is_complete:
            raise self._shortage()

    def exact_tally(self, deadline: Deadline, wanted: Sequence[int] | None = None) -> Tally:
        """Count the `wanted` columns, or all, exactly and in one pass."""
        if not self.refine(0.0, deadline, wanted):
            raise self._shortage()
        return self.tally()

    def tally(self) -> Tally:
        """The counts of all columns, as one table."""
        return _all_lines(sorted(self.counts.items()))

    def tally_in_parts(self) -> Parts:
        """`tally` in parts, since it takes far more room than the counts."""
        counts = sorted(self.counts.items())
        size = -(-len(counts) // _TALLY_PARTS)
        return [partial(_all_lines, counts[i : i + size]) for i in range(0, len(counts), size)]

    def pooled_tally(self) -> Tally:
        """A far shorter table of upper counts, in which one column owns its whole layer."""
        if self.is_exact:
            return self.tally()
        layers: defaultdict[int, list[int]] = defaultdict(list)
        parts = []
        for a, count in sorted(self.counts.items()):
            if count.ways.dtype == object:
                parts.append(_lines(a, count.ways))
            else:
                layers[self.contest.errors[a]].append(a)
        for layer in layers.values():
            tables = [self.counts[a].ways for a in layer]
            total = np.zeros(np.max([table.shape for table in tables], axis=0))
            for table in tables:
                total[: table.shape[0], : table.shape[1]] += table
            parts.append(_lines(layer[0], rounded_up(total, len(layer))))
        return Tally.joined(parts)

    def _shortage(self) -> UnfinishedError:
        if self.lacks_memory:
            return UnfinishedError(f"the count of one algorithm needs over {MAX_BYTES >> 30} GiB")
        return OutOfTimeError("time ran out")

    def _record(self, counts: dict[int, ColumnCount]) -> None:
        for a, new in counts.items():
            self.work += new.work
            if a in self.counts and new.neglected:
                new = new._replace(ways=_lesser(self.counts[a].ways, new.ways))
            self.counts[a] = new


def _all_lines(counts: Sequence[tuple[int, ColumnCount]]) -> Tally:
    return Tally.joined(_lines(a, count.ways) for a, count in counts)


def _lines(owner: int, ways: NDArray[Any]) -> Tally:
    errors, successes = np.nonzero(ways)
    found = _exactly(ways[errors, successes])
    return Tally(np.full_like(errors, owner), errors + successes, errors, found)


def _exactly(ways: NDArray[Any]) -> Exact:
    if ways.dtype != float:
        return ways.astype(object)
    return np.asarray(np.frompyfunc(mpq if (ways % 1).any() else mpz, 1, 1)(ways))


def _lesser(old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
    """The minimum, cell by cell; a cell past the edge is 0. An int64 here fits a float exactly."""
    errors, successes = np.minimum(old.shape, new.shape)
    old, new = old[:errors, :successes], new[:errors, :successes]
    if object in (old.dtype, new.dtype):
        old, new = _exactly(old), _exactly(new)
    return np.asarray(np.minimum(old, new))
