"""Certain bounds on Q from both sides, where exact counting would take too long."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gmpy2 import mpq, mpz

from exactbounds.errors import InputError
from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.exact.splits import Splits
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.matrix.contest import Contest, TooWideError, checked_matrix_method
from exactbounds.laws.matrix.routes import easy_tally, start_census
from exactbounds.laws.matrix.spread import Spread
from exactbounds.matrices.error_matrix import as_matrix
from exactbounds.parallel import Deadline
from exactbounds.printing.decimals import decimal
from exactbounds.time_limit import checked_seconds

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactbounds.laws.matrix.census import Census

ENCLOSE_SECONDS = 30

_SECONDS_PER_CELL = 1e-6


class Enclosure(NamedTuple):
    """Two rationals with low <= the true value <= high."""

    low: Fraction
    high: Fraction

    def __str__(self) -> str:
        low, high = decimal(self.low, rounding="down"), decimal(self.high, rounding="up")
        return f"{low} to {high} (certain)"


class Bracket:
    """Certain bounds on Q at every eps, and on the quantiles of delta.

    The counter gives an upper count for each line of a tally. The true counts of the placements
    with c disputed rows in control add up to C(n, c). So Q is largest if these C(n, c) fill the
    lines that overfit most often, and least if they fill the lines that overfit least often.
    """

    def __init__(self, contest: Contest, spread: Spread | None) -> None:
        self.splits, self.method, self._n = contest.splits, contest.method, contest.n
        self._layers = Counter(sorted((contest.errors + contest.common_errors).tolist()))
        self._spread = spread

    @property
    def is_exact(self) -> bool:
        """Whether the upper counts are the true ones."""
        return self._spread is not None and self._spread.tail(mpq(-1)) == 1

    def Q(self, eps: Numeric) -> Enclosure:
        """Bounds on P[delta >= eps]."""
        return Enclosure(*map(fraction, self._tails(rational(eps, "eps"))))

    def quantile(self, p: Numeric) -> Enclosure:
        """Bounds on the largest eps with Q(eps) >= 1 - p."""
        tails, errors = cache(self._tails), list(self._layers)
        low = self.splits.quantile(lambda eps: tails(eps)[0], p, errors)
        high = self.splits.quantile(lambda eps: tails(eps)[1], p, errors)
        return Enclosure(fraction(low), fraction(high))

    def _tails(self, eps: mpq) -> tuple[mpq, mpq]:
        low, high = self._from_single_columns(eps)
        if self._spread is None:
            return low, high
        counted = self._from_counts(self._spread, eps)
        return max(low, counted[0]), min(high, counted[1])

    def _from_single_columns(self, eps: mpq) -> tuple[mpq, mpq]:
        """The chosen column overfits whenever the best one does, and only if some column does."""
        walker, total = TailWalker(), binomial(*self.splits)
        tails = [walker.at(*self.splits, m, self.splits.threshold(m, eps)) for m in self._layers]
        union = sum(map(mul, tails, self._layers.values()))
        return mpq(tails[0], total), mpq(min(union, total), total)

    def _from_counts(self, spread: Spread, eps: mpq) -> tuple[mpq, mpq]:
        rows, ways, overfitted = spread.overfitting(eps)
        low = high = mpq(0)
        for c in np.unique(rows).tolist():
            falling = list(zip(overfitted[rows == c], ways[rows == c], strict=True))
            low += _filled(reversed(falling), binomial(self._n, c))
            high += _filled(falling, binomial(self._n, c))
        return low / spread.total, high / spread.total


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
    is_narrow = narrow_at(eps, width)
    until = None if width == 0 else is_narrow
    found = bracket(matrix, ell, method=method, seconds=seconds, executor=executor, until=until)
    return found.Q(eps)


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

    >>> print(bracket([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2).Q("1/2"))
    0.833333 to 0.833334 (certain)
    >>> bracket([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2).quantile("1/2")
    Enclosure(low=Fraction(1, 2), high=Fraction(1, 2))
    """
    matrix, limit = as_matrix(matrix), checked_seconds(seconds)
    contest = Contest.of(matrix, Splits.checked(matrix.L, ell), checked_matrix_method(method))
    summing = _SECONDS_PER_CELL * int(contest.cells(np.unique(contest.errors)).sum())
    deadline = Deadline(limit - min(limit / 2, 0.3 + summing))  # the last sums take time too
    census = None
    with suppress(KeyboardInterrupt, TooWideError):
        if tally := easy_tally(contest, min(limit, ENCLOSE_SECONDS) / 2, executor):
            return Bracket(contest, Spread(contest, tally))
        census = start_census(contest, executor, deadline)
        census.tighten(deadline, lambda: bool(until and until(_found(contest, census))))
    return _found(contest, census)


def _found(contest: Contest, census: Census | None) -> Bracket:
    if census and census.is_complete:
        return Bracket(contest, Spread(contest, census.pooled_tally()))
    return Bracket(contest, None)


def _filled(lines: Iterable[tuple[Any, Any]], placements: mpz) -> mpq:
    """The sum of value times amount, when `placements` fill lines (value, capacity) in turn."""
    total = 0
    for value, capacity in lines:
        amount = min(capacity, placements)
        total, placements = total + value * amount, placements - amount
    return mpq(total)
