"""Counting by trying every placement of the disputed rows."""

from __future__ import annotations

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.tally import Tally, grouped, shared
from exactbounds.matrices.error_matrix import Bits

_CELLS_AT_ONCE = 1 << 19


class Subsets(NamedTuple):
    """Some of the subsets of n things that have `size` members, by their colexicographic ranks."""

    n: int
    size: int
    ranks: range

    def cut(self, length: int) -> Iterator[Subsets]:
        """The same subsets, at most `length` at a time."""
        for start in range(0, len(self.ranks), length):
            yield self._replace(ranks=self.ranks[start : start + length])

    def members(self) -> Bits:
        """One line for each subset.

        >>> Subsets(3, 2, range(3)).members().astype(int).tolist()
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


def placements(contest: Contest) -> list[Subsets]:
    """Every set of disputed rows that a control set can hold."""
    return [Subsets(contest.n, c, range(comb(contest.n, c))) for c in contest.control_sizes]


def enumerate_placements(contest: Contest, subsets: Subsets) -> Tally:
    """The winners on these placements."""
    step = max(256, _CELLS_AT_ONCE // (contest.D + contest.n))
    found = []
    for block in subsets.cut(step):
        splits, columns, errors = contest.winners(block.members())
        keys, ways = grouped((columns, errors, np.bincount(splits)[splits]), np.ones_like(splits))
        found.append((*keys, ways))
    *lines, ways = map(np.concatenate, zip(*found, strict=True))
    (columns, errors, winners), ways = grouped(tuple(lines), ways)
    return Tally(columns, np.full_like(columns, subsets.size), errors, shared(ways, winners))
