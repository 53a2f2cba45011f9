"""Counting by trying every placement of the disputed rows."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import comb, inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from exactbounds.deadline import Deadline
from exactbounds.laws.matrix.contest import Contest, packed
from exactbounds.laws.matrix.tally import Tally, frequencies, shared, summed
from exactbounds.matrices.error_matrix import Bits
from exactbounds.parallel import map_parts

if TYPE_CHECKING:
    from concurrent.futures import Executor

_HOPELESS = 24  # C(n, r) is over 10^13 once r and n - r are both larger
_PARTS = 64
_SMALLEST_PART = 1 << 14


class Subsets(NamedTuple):
    """Some of the subsets of n things that have `size` members, by their colexicographic ranks."""

    n: int
    size: int
    ranks: range

    @classmethod
    def all(cls, n: int, size: int) -> Subsets:
        """All C(n, size) of them."""
        return cls(n, size, range(comb(n, size)))

    def cut(self, length: int) -> Iterator[Subsets]:
        """The same subsets, at most `length` at a time."""
        for start in range(0, len(self.ranks), length):
            yield self._replace(ranks=self.ranks[start : start + length])

    def members(self) -> Bits:
        """One line for each subset.

        >>> Subsets.all(3, 2).members().astype(int).tolist()
        [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
        """
        smaller = min(self.size, self.n - self.size)  # a large subset is ranked by its complement
        ranks = np.arange(self.ranks.start, self.ranks.stop)
        lines, marked = np.arange(len(ranks)), np.zeros((len(ranks), self.n), bool)
        for left in range(smaller, 0, -1):
            skipped = np.array([comb(x, left) for x in range(self.n)])
            largest = np.searchsorted(skipped, ranks, side="right") - 1
            marked[lines, largest] = True
            ranks = ranks - skipped[largest]
        return marked if smaller == self.size else ~marked


def enumeration_work(contest: Contest) -> float:
    """What `enumerate_all` would take, in nanoseconds as estimated."""
    n, each = contest.n, 100 + 8 * contest.n + contest.D * (40 + contest.n) // 25
    each *= 3 if contest.shares_ties else 1
    sizes = contest.control_sizes
    likeliest = min(max(n // 2, sizes[0]), sizes[-1])
    if min(likeliest, n - likeliest) > _HOPELESS:
        return inf
    return float(each * sum(comb(n, c) for c in sizes))


def enumerate_all(contest: Contest, executor: Executor | None, deadline: Deadline) -> Tally:
    """The winners on every set of disputed rows that a control set can hold."""
    everything = [Subsets.all(contest.n, c) for c in contest.control_sizes]
    length = max(sum(len(subsets.ranks) for subsets in everything) // _PARTS, _SMALLEST_PART)
    parts = [part for subsets in everything for part in subsets.cut(length)]
    count = partial(_enumerate, contest, deadline)
    return Tally.joined(map_parts(count, parts, executor, "Enumerating", deadline)).merged()


def _enumerate(contest: Contest, deadline: Deadline, subsets: Subsets) -> Tally:
    found = []
    for block in subsets.cut(contest.splits_at_once):
        deadline.check()
        splits, columns, errors = contest.winners(packed(block.members()))
        found.append(frequencies(columns, errors, np.bincount(splits)[splits]))
    columns, errors, winners, ways = summed(found)
    return Tally(columns, np.full_like(columns, subsets.size), errors, shared(ways, winners))
