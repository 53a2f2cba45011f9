"""Upper counts for all the columns of a contest, tightened pass by pass until they are exact."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from math import inf
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbounds.errors import UnfinishedError
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.counter.columns import ColumnCount, count_columns, load
from exactbounds.laws.matrix.tally import Exact, Tally
from exactbounds.parallel import Deadline, OutOfTimeError, cores, map_parts

MAX_CELLS = 20_000_000

_PARTS = 64
_MOST_THREADS = 16
_LAST_DECADE = 16  # the pass after a tolerance of 10^-16 is exact
_SATURATED = 1.5  # a search that grows less than this in a decade is nearly complete


class Census:
    """For each column, the least of the upper counts found so far, cell by cell."""

    def __init__(self, contest: Contest, executor: Executor | None) -> None:
        _check_size(contest)
        load()
        self.contest, self.executor = contest, executor
        self.counts: dict[int, ColumnCount] = {}
        self.work = 0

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
            searching = sum(count.searching for count in self.counts.values())
            stride = 2 * stride if decade >= 5 and searching < _SATURATED * before else 1
            decade, before = decade + stride, searching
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

    def refine(self, tolerance: float, deadline: Deadline) -> bool:
        """Count the columns that are due again. Say whether all of them were finished."""
        due = self.due(tolerance)
        parts = [due[start::_PARTS] for start in range(min(len(due), _PARTS))]
        count, finished = partial(count_columns, self.contest, tolerance, deadline), 0
        with ExitStack() as stack, suppress(OutOfTimeError):
            executor = self.executor or stack.enter_context(
                ThreadPoolExecutor(min(cores(), _MOST_THREADS))
            )
            stack.push(lambda kind, *_: deadline.expire() if kind else None)
            label = f"Counting, tolerance {tolerance:g}" if tolerance else "Counting"
            results = map_parts(count, parts, executor, label, deadline)
            for part, counts in zip(parts, results, strict=True):
                self._record(counts)
                finished += len(counts)
                if tolerance == 0 and len(counts) < len(part) and deadline.left:
                    raise UnfinishedError("the count of one algorithm needs too much memory")
        return finished == len(due)

    def exact_tally(self, deadline: Deadline) -> Tally:
        """Count exactly, in one pass."""
        if not self.refine(0.0, deadline):
            raise OutOfTimeError("time ran out")
        return self.tally()

    def tally(self) -> Tally:
        """The counts of all columns, as one table."""
        parts = []
        for a, count in sorted(self.counts.items()):
            errors, successes = np.nonzero(count.ways)
            ways = _exactly(count.ways[errors, successes])
            parts.append(Tally(np.full_like(errors, a), errors + successes, errors, ways))
        return Tally.joined(parts)

    def _record(self, counts: dict[int, ColumnCount]) -> None:
        for a, new in counts.items():
            self.work += new.work
            if a in self.counts and new.neglected:
                new = new._replace(ways=_lesser(self.counts[a].ways, new.ways))
            self.counts[a] = new


def _exactly(ways: NDArray[Any]) -> Exact:
    return np.frompyfunc(mpq, 1, 1)(ways) if ways.dtype == float else ways.astype(object)


def _lesser(old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
    """The minimum, cell by cell; a cell past the edge is 0. An int64 here fits a float exactly."""
    errors, successes = np.minimum(old.shape, new.shape)
    old, new = old[:errors, :successes], new[:errors, :successes]
    if object in (old.dtype, new.dtype):
        old, new = _exactly(old), _exactly(new)
    return np.asarray(np.minimum(old, new))


def _check_size(contest: Contest) -> None:
    k, errors = contest.splits.k, contest.errors
    cells = int(((np.minimum(errors, k) + 1) * (np.minimum(contest.n - errors, k) + 1)).sum())
    if cells > MAX_CELLS:
        raise UnfinishedError(
            f"{contest.D} algorithms that disagree on {contest.n} objects need a table of "
            f"{cells:,} counts, past the limit of {MAX_CELLS:,}"
        )
