"""Counting in one pass over the classes of equal rows (Vorontsov 2010, Theorem 4.8).

After some classes are placed, all that matters is which columns can still win and how their control
errors differ. That is a state. It suits few columns, however many rows they disagree on.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from exactbounds.exact.binomials import binomial_row
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.tally import Tally, shared
from exactbounds.matrices.error_matrix import Bits, Integers

_BEATEN = -(1 << 40)
_FEW_STATES = 30
_GROWTH = 3  # how much more than the present class each later one is expected to take
_NANOSECONDS_PER_LINE = 200  # and more as the counts grow long
_NANOSECONDS_PER_PAIR = 2


class _Progress(NamedTuple):
    """A line of `tally` is owned by a state, and its errors are those of the state's reference."""

    states: Integers  # control errors less those of the reference, the first column not beaten
    tally: Tally


def pass_over_rows(contest: Contest, budget: float) -> Tally | None:
    """The winners of all placements, or None if that looks like more than `budget` nanoseconds."""
    D = contest.D
    most_classes = min(contest.n, 1 << min(D, 32))
    if (_FEW_STATES * contest.n * D + most_classes**2) * D * _NANOSECONDS_PER_PAIR > budget:
        return None
    classes, sizes = _ordered_classes(contest.columns.T)
    errs = contest.columns.astype(np.int64)
    # A column that cannot lead another by this much in control errors is beaten.
    needs = contest.margins(np.arange(D)[:, None], np.arange(D)) - errs @ (1 - errs).T
    zero = np.zeros(1, np.int64)
    progress = _Progress(np.zeros((1, D), np.int64), Tally(zero, zero, zero, np.ones(1, object)))
    placed = 0
    for done, (row, size) in enumerate(zip(classes, sizes.tolist(), strict=True)):
        work = (size + 1) * (
            len(progress.tally.ways) * (_NANOSECONDS_PER_LINE + (placed + size) // 4)
            + len(progress.states) * D * (D + 20) * _NANOSECONDS_PER_PAIR
        )
        if work * (1 + _GROWTH * (len(classes) - done - 1)) > budget:
            return None
        budget, placed = budget - work, placed + size
        needs += size * np.outer(row, ~row)
        possible = range(placed - contest.splits.ell, contest.splits.k + 1)
        progress = _place(progress, row, size, needs, possible)
    return _winners(progress)


def _ordered_classes(rows: Bits) -> tuple[Bits, Integers]:
    """The distinct rows and their numbers, each followed by the row that splits most like it."""
    classes, sizes = np.unique(rows, axis=0, return_counts=True)
    D, left, order = rows.shape[1], list(range(len(classes))), []
    last = np.zeros(D, bool)
    while left:
        distances = (classes[left] != last).sum(axis=1)
        order.append(left.pop(int(np.minimum(distances, D - distances).argmin())))
        last = classes[order[-1]]
    return classes[order], sizes[order]


def _place(
    progress: _Progress, row: Bits, size: int, needs: Integers, possible: range
) -> _Progress:
    """Put t = 0, ..., size rows of one class in control; `possible` bounds the rows there."""
    taken = np.arange(size + 1)
    states = (progress.states[:, None, :] + taken[:, None] * row).reshape(-1, len(row))
    alive = np.ones(states.shape, bool)
    for rival in range(len(row)):
        alive &= states >= states[:, rival, None] + needs[:, rival]
    shifts = states[np.arange(len(states)), alive.argmax(axis=1)]
    states, successors = _distinct(np.where(alive, states - shifts[:, None], _BEATEN))

    owner, rows, errors, ways = progress.tally
    reached = rows[:, None] + taken
    lines, t = np.nonzero((possible.start <= reached) & (reached < possible.stop))
    moves = owner[lines] * (size + 1) + t
    ways = ways[lines] * np.array(list(map(int, binomial_row(size, size))), object)[t]
    used, owner = np.unique(successors[moves], return_inverse=True)
    tally = Tally(owner, reached[lines, t], errors[lines] + shifts[moves], ways)
    return _Progress(states[used], tally.merged())


def _distinct(states: Integers) -> tuple[Integers, Integers]:
    """The distinct lines, and which of them each line is; far faster than unique(axis=0)."""
    whole_lines = states.view(f"V{states[0].nbytes}").ravel()
    _, first, which = np.unique(whole_lines, return_index=True, return_inverse=True)
    return states[first], which


def _winners(progress: _Progress) -> Tally:
    """Once all rows are placed, the columns that are not beaten have won."""
    states, (owner, rows, errors, ways) = progress
    alive = states != _BEATEN
    lines, columns = np.nonzero(alive[owner])
    errors = errors[lines] + states[owner[lines], columns]
    ways = shared(ways[lines], alive.sum(axis=1)[owner[lines]])
    return Tally(columns, rows[lines], errors, ways).merged()
