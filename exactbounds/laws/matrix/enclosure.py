"""Certain bounds on Q from both sides, where exact counting would take too long."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import groupby
from operator import itemgetter, mul
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gmpy2 import mpq, mpz

from exactbounds.deadline import Deadline, OutOfTimeError
from exactbounds.errors import InputError
from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.relaxation import UpperCounts
from exactbounds.laws.matrix.routes import (
    TooWideError,
    easy_tally,
    quick_budget,
    quick_tally,
    start_census,
)
from exactbounds.laws.matrix.shortlists import Shortlist, shortlists
from exactbounds.laws.matrix.spread import Spread
from exactbounds.laws.matrix.tally import in_one_part
from exactbounds.printing.decimals import decimal
from exactbounds.time_limit import checked_seconds

if TYPE_CHECKING:
    from concurrent.futures import Executor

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
    """Certain bounds on Q at every eps, and on the quantiles of delta."""

    def __init__(self, contest: Contest, counts: Iterable[UpperCounts]) -> None:
        self.splits, self.method, self._counts = contest.splits, contest.method, list(counts)
        self._layers = Counter(sorted((contest.errors + contest.common_errors).tolist()))

    @property
    def is_exact(self) -> bool:
        """Whether the upper counts are the true ones."""
        return any(counts.tail(mpq(-1)) == 1 for counts in self._counts)

    @property
    def is_counted(self) -> bool:
        """Whether any count was finished. If not, the bounds come from single columns alone."""
        return bool(self._counts)

    def Q(self, eps: Numeric) -> Enclosure:
        """Bounds on P[delta >= eps]."""
        return Enclosure(*map(fraction, self._tails(rational(eps, "eps"))))

    def quantile(self, p: Numeric) -> Enclosure:
        """Bounds on the largest eps with Q(eps) >= 1 - p."""
        tails, errors = cache(self._tails), list(self._layers)
        low = self.splits.quantile(lambda eps: tails(eps)[0], p, errors)
        high = self.splits.quantile(lambda eps: tails(eps)[1], p, errors)
        return Enclosure(fraction(low), fraction(high))

    def __repr__(self) -> str:
        L, ell = self.splits
        return f"<Bracket of the {self.method} method, L = {L}, ell = {ell}>"

    def _tails(self, eps: mpq) -> tuple[mpq, mpq]:
        low, high = self._from_single_columns(eps)
        for counts in self._counts:
            least, most = _extremes(counts.spread, eps)
            low, high = max(low, least - counts.trimmed), min(high, most + counts.left_out)
        return low, high

    def _from_single_columns(self, eps: mpq) -> tuple[mpq, mpq]:
        """The chosen column overfits whenever the best one does, and only if some column does."""
        walker, total = TailWalker(), binomial(*self.splits)
        tails = [walker.at(*self.splits, m, self.splits.threshold(m, eps)) for m in self._layers]
        union = sum(map(mul, tails, self._layers.values()))
        return mpq(tails[0], total), mpq(min(union, total), total)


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
    whole, deadline = Contest.checked(matrix, ell, method), Deadline(checked_seconds(seconds))
    latest: dict[Shortlist, UpperCounts] = {}
    with suppress(KeyboardInterrupt, OutOfTimeError, TooWideError):
        for shortlist, counts in _narrowing(whole, executor, deadline):
            latest[shortlist] = counts
            if until and until(Bracket(whole, latest.values())):
                break
    return Bracket(whole, latest.values())


def _narrowing(
    whole: Contest, executor: Executor | None, deadline: Deadline
) -> Iterator[tuple[Shortlist, UpperCounts]]:
    """Ever closer counts. A shortlist is lengthened once its outsiders are the larger doubt."""
    if tally := easy_tally(whole, min(deadline.left, ENCLOSE_SECONDS) / 2, executor):
        yield Shortlist(whole), UpperCounts.exact(Shortlist(whole), tally)
        return
    for shortlist in shortlists(whole):
        deadline.check()
        for counts in _passes(shortlist, executor, deadline):
            yield shortlist, counts
            if shortlist.aim and counts.excess < counts.left_out:
                break
        else:
            return


def _passes(
    shortlist: Shortlist, executor: Executor | None, deadline: Deadline
) -> Iterator[UpperCounts]:
    """The counts after each pass of the counter, also after one that was cut short."""
    contest = shortlist.contest
    if shortlist.aim and (tally := quick_tally(contest, quick_budget(deadline.left / 8))):
        yield UpperCounts.exact(shortlist, tally)
        return
    census = start_census(contest, executor, deadline)
    summing = 0.3 + _SECONDS_PER_CELL * int(contest.cells(np.unique(contest.errors)).sum())
    counting = Deadline(max(deadline.left / 2, deadline.left - summing))
    for tolerance in census.tolerances():
        finished = False
        with suppress(KeyboardInterrupt):
            finished = census.refine(tolerance, counting)
        if not finished:
            deadline.expire()
        if census.is_complete:
            yield UpperCounts(shortlist, in_one_part(census.pooled_tally()), census.is_exact)
        deadline.check()


def _extremes(spread: Spread, eps: mpq) -> tuple[mpq, mpq]:
    """The least and the largest Q that upper counts allow.

    The true counts of the placements with c disputed rows in control add up to C(n, c). So Q is
    largest if these fill the lines that overfit most often, and least if they fill the others.
    """
    rows, ways, overfitted = spread.overfitting(eps)
    low = high = mpq(0)
    for c, lines in groupby(zip(rows.tolist(), overfitted, ways, strict=True), itemgetter(0)):
        falling = [line[1:] for line in lines]
        low += _filled(reversed(falling), binomial(spread.contest.n, c))
        high += _filled(falling, binomial(spread.contest.n, c))
    return low / spread.total, high / spread.total


def _filled(lines: Iterable[tuple[Any, Any]], placements: mpz) -> mpq:
    """The sum of value times amount, when `placements` fill lines (value, capacity) in turn."""
    total = 0
    for value, capacity in lines:
        if capacity >= placements:
            return mpq(total + value * placements)
        total, placements = total + value * capacity, placements - capacity
    return mpq(total)
