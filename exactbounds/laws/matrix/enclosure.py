"""Certain bounds on Q from both sides, where exact counting would take too long."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbounds.errors import InputError
from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.exact.splits import Splits
from exactbounds.laws.matrix.contest import Contest, checked_matrix_method
from exactbounds.laws.matrix.routes import checked_seconds, quick_budget, quick_tally, start_census
from exactbounds.laws.matrix.spread import Spread
from exactbounds.laws.matrix.tally import Tally
from exactbounds.matrices.error_matrix import as_matrix
from exactbounds.parallel import Deadline

if TYPE_CHECKING:
    from concurrent.futures import Executor

ENCLOSE_SECONDS = 30


class Enclosure(NamedTuple):
    """Two rationals with low <= the true value <= high."""

    low: Fraction
    high: Fraction


class Bracket:
    """Certain bounds on Q at every eps, and on the quantiles of delta.

    The counter gives an upper count for each line of a tally. The true counts of the placements
    with c disputed rows in control add up to C(n, c). So Q is largest if these C(n, c) fill the
    lines that overfit most often, and least if they fill the lines that overfit least often.
    """

    def __init__(self, contest: Contest, tally: Tally | None) -> None:
        self.splits, self.method, self._n = contest.splits, contest.method, contest.n
        self._spread = None if tally is None else Spread(contest, tally)

    @property
    def is_exact(self) -> bool:
        """Whether the upper counts are the true ones."""
        return self._spread is not None and self._spread.tail(mpq(-1)) == 1

    def Q(self, eps: Numeric) -> Enclosure:
        """Bounds on P[delta >= eps]."""
        return Enclosure(*map(fraction, self._tails(rational(eps, "eps"))))

    def quantile(self, p: Numeric) -> Enclosure:
        """Bounds on the largest eps with Q(eps) >= 1 - p."""
        low = self.splits.quantile(lambda eps: self._tails(eps)[0], p)
        high = self.splits.quantile(lambda eps: self._tails(eps)[1], p)
        return Enclosure(fraction(low), fraction(high))

    def _tails(self, eps: mpq) -> tuple[mpq, mpq]:
        if self._spread is None:
            return mpq(int(eps <= -1)), mpq(int(eps <= 1))
        layers, overfitted = self._spread.layers, self._spread.overfitted(eps)
        low = high = mpq(0)
        for c in np.unique(layers.rows).tolist():
            lines = np.flatnonzero(layers.rows == c)
            rising = sorted(zip(overfitted[lines], layers.ways[lines], strict=True))
            low += _filled(rising, mpq(binomial(self._n, c)))
            high += _filled(reversed(rising), mpq(binomial(self._n, c)))
        return low / self._spread.total, high / self._spread.total


def enclose(
    matrix: Any,
    ell: object,
    eps: Numeric,
    *,
    method: str = "pessimistic",
    seconds: object = ENCLOSE_SECONDS,
    width: Numeric = 0,
    executor: Executor | None = None,
) -> Enclosure:
    """Two rationals that certainly contain Q = P[delta >= eps], for any matrix.

    They close in until they are at most `width` apart or `seconds` have passed. Ctrl-C ends the
    work early and returns what is known.

    >>> enclose([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2, eps="1/2")
    Enclosure(low=Fraction(5, 6), high=Fraction(5, 6))
    """
    until = narrow_at(eps, width)
    return bracket(matrix, ell, method=method, seconds=seconds, executor=executor, until=until).Q(
        eps
    )


def narrow_at(eps: Numeric, width: Numeric) -> Callable[[Bracket], bool]:
    """The test that a bracket's bounds on Q(eps) are at most `width` apart."""
    threshold, goal = rational(eps, "eps"), fraction(rational(width, "width"))
    if goal < 0:
        raise InputError(f"the width must not be negative, but it is {width}")

    def is_narrow(found: Bracket) -> bool:
        low, high = found.Q(threshold)
        return high - low <= goal

    return is_narrow


def bracket(
    matrix: Any,
    ell: object,
    *,
    method: str = "pessimistic",
    seconds: object = ENCLOSE_SECONDS,
    executor: Executor | None = None,
    until: Callable[[Bracket], bool] | None = None,
) -> Bracket:
    """What `enclose` finds, for every eps at once. The work ends early when `until` is true.

    >>> bracket([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2).quantile("1/2")
    Enclosure(low=Fraction(1, 2), high=Fraction(1, 2))
    """
    matrix, limit = as_matrix(matrix), checked_seconds(seconds)
    contest = Contest.of(matrix, Splits.checked(matrix.L, ell), checked_matrix_method(method))
    deadline = Deadline(limit - min(limit / 20, 1))  # the last sums take a moment
    census = None
    with suppress(KeyboardInterrupt):
        if tally := quick_tally(contest, quick_budget(limit)):
            return Bracket(contest, tally)
        census = start_census(contest, executor, deadline)
        census.tighten(deadline, lambda tally: bool(until and until(Bracket(contest, tally))))
    return Bracket(contest, census.pooled_tally() if census and census.is_complete else None)


def _filled(lines: Iterable[tuple[Any, Any]], placements: mpq) -> mpq:
    """The sum of value times amount, when `placements` fill lines (value, capacity) in turn."""
    total = mpq(0)
    for value, capacity in lines:
        amount = min(capacity, placements)
        total, placements = total + value * amount, placements - amount
    return total
