"""Upper counts for a fixed effort: the same on every machine, whatever its speed."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, inf
from typing import TYPE_CHECKING, Any

from exactbounds.errors import InputError
from exactbounds.exact.rationals import rational
from exactbounds.exact.splits import Splits
from exactbounds.laws.matrix.contest import Contest, TooWideError
from exactbounds.laws.matrix.routes import QUICK_WORK, exact_tally, quick_tally, start_census
from exactbounds.laws.matrix.spread import Spread
from exactbounds.laws.matrix.tally import Tally
from exactbounds.matrices.error_matrix import as_matrix
from exactbounds.parallel import Deadline

if TYPE_CHECKING:
    from concurrent.futures import Executor

_WORK_PER_EFFORT = 1e10  # nanoseconds as estimated


class UpperCounts(Spread):
    """Counts that are at least the true ones for every column, error count and split size."""

    def __init__(
        self, contest: Contest, tally: Tally | list[Callable[[], Tally]], is_exact: bool
    ) -> None:
        super().__init__(contest, tally)
        self.is_exact = is_exact


def upper_counts(
    matrix: Any, ell: object, *, effort: object = 1, executor: Executor | None = None
) -> UpperCounts:
    """Count for each column the splits on which it beats some of its rivals (pessimistic method).

    With effort 0 these are the rivals that force objects into training or control, and a few that
    differ from it on disjoint sets. More effort never gives more, and infinite effort is exact.

    >>> from gmpy2 import mpq
    >>> upper_counts([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2).tail(mpq(1, 2))
    mpq(5,6)
    """
    matrix = as_matrix(matrix)
    contest = Contest.of(matrix, Splits.checked(matrix.L, ell), "pessimistic")
    if effort == inf:
        return UpperCounts(contest, exact_tally(contest, inf, executor), True)
    if (budget := float(min(rational(effort, "effort"), 10**9)) * _WORK_PER_EFFORT) < 0:
        raise InputError(f"the effort must not be negative, but it is {effort}")
    if tally := quick_tally(contest, min(budget, QUICK_WORK)):
        return UpperCounts(contest, tally, True)
    census = start_census(contest, executor, Deadline(inf))
    if census.least_work > max(budget, _WORK_PER_EFFORT):
        raise TooWideError(
            f"{contest.D} algorithms that disagree on {contest.n} objects need an effort of "
            f"{ceil(census.least_work / _WORK_PER_EFFORT)} or more"
        )
    census.spend(budget)
    return UpperCounts(contest, census.tally_in_parts(), census.is_exact)
