"""Upper counts for a fixed effort: the same on every machine, whatever its speed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbounds.deadline import Deadline
from exactbounds.errors import InputError
from exactbounds.exact.binomials import binomial_bits
from exactbounds.exact.rationals import rational
from exactbounds.laws.law import Algorithm
from exactbounds.laws.matrix import routes
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.shortlists import UNLIKELY, WIDE, Shortlist, reach, shortlists
from exactbounds.laws.matrix.spread import Spread
from exactbounds.laws.matrix.tally import Parts, Tally, in_one_part

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_COUNT_BITS = 996  # a longer count is no float, and takes a pass for every 26 bits

_WORK_PER_EFFORT = 1e10  # nanoseconds as estimated
_SMALL_TABLE = 2_000_000
_MODEST_AIM = 3e-3  # to get below it, the table may not grow past a small one


class UpperCounts:
    """Counts that are at least the true ones, and for each column a bound on what they leave out.

    They leave out the outsiders of a shortlist. A wide table that is not the exact law also goes
    without its least likely lines, which are most of it.
    """

    def __init__(self, shortlist: Shortlist, parts: Parts, are_exact: bool) -> None:
        contest, self._uncounted = shortlist.contest, dict(shortlist.outsiders)
        self.trimmed = mpq(0)
        if contest.n >= WIDE and (self._uncounted or not are_exact):
            parts = [partial(_likely_lines, contest, part) for part in parts]
            self._uncounted |= dict.fromkeys(contest.positions.tolist(), UNLIKELY)
            self.trimmed = contest.D * UNLIKELY
        self.spread, self.left_out = Spread(contest, parts), sum(self._uncounted.values(), mpq(0))

    @classmethod
    def exact(cls, shortlist: Shortlist, tally: Tally) -> UpperCounts:
        """From the true counts of the shortlist."""
        return cls(shortlist, in_one_part(tally), are_exact=True)

    @property
    def excess(self) -> mpq:
        """By how much the counts of the shortlist add up to more than all the splits."""
        return self.spread.tail(mpq(-1)) - 1

    def tail(self, eps: mpq) -> mpq:
        """At least P[delta >= eps]."""
        return self.spread.tail(eps) + self.left_out

    def shares(self, eps: mpq) -> dict[Algorithm, mpq]:
        """Each column's part of `tail`, by its position."""
        counted, rest = self.spread.shares(eps), self._uncounted
        return {a: counted.get(a, 0) + rest.get(a, 0) for a in sorted({*counted, *rest})}


def _likely_lines(contest: Contest, make: Callable[[], Tally]) -> Tally:
    """The lines that put about the usual share of a column's errors and successes in control."""
    tally, share = make(), contest.splits.k / contest.splits.L
    errors, successes = contest.errors[tally.owner], contest.n - contest.errors[tally.owner]
    likely = abs(tally.errors - share * errors) <= reach(errors)
    likely &= abs(tally.rows - tally.errors - share * successes) <= reach(successes)
    return Tally(*(field[likely] for field in tally))


def upper_counts(whole: Contest, effort: object, executor: Executor | None = None) -> UpperCounts:
    """Count for each column the splits on which it beats some of its rivals.

    With effort 0 these are the rivals that force objects into training or control, and a few that
    differ from it on disjoint sets. More effort never gives more, and infinite effort is exact.
    """
    if effort == inf:
        return UpperCounts.exact(Shortlist(whole), routes.exact_tally(whole, inf, executor))
    if (budget := float(min(rational(effort, "effort"), 10**9)) * _WORK_PER_EFFORT) < 0:
        raise InputError(f"the effort must not be negative, but it is {effort}")
    if tally := routes.quick_tally(whole, min(budget, routes.QUICK_WORK)):
        return UpperCounts.exact(Shortlist(whole), tally)
    shortlist = _affordable(whole)
    contest = shortlist.contest
    if shortlist.aim and (tally := routes.quick_tally(contest, min(budget, routes.QUICK_WORK))):
        return UpperCounts.exact(shortlist, tally)
    census = routes.start_census(contest, executor, Deadline(inf))
    census.spend(budget)
    return UpperCounts(shortlist, census.tally_in_parts(), census.is_exact)


def _affordable(whole: Contest) -> Shortlist:
    """The columns to count. The effort has no say in this, so more of it never gives more."""
    chosen = None
    for shortlist in shortlists(whole):
        is_good = chosen is not None and chosen.aim <= _MODEST_AIM
        if not _fits(shortlist.contest, _SMALL_TABLE if is_good else routes.MAX_CELLS):
            break
        chosen = shortlist
    if chosen is None:
        raise routes.TooWideError(
            "the algorithms that may well be chosen disagree on too many objects to count; "
            "`sample` gives an estimate"
        )
    return chosen


def _fits(contest: Contest, cells: int) -> bool:
    longest = binomial_bits(contest.n, min(contest.n // 2, contest.splits.k))
    return contest.table_size <= cells and longest <= MAX_COUNT_BITS
