"""The choice among enumeration, the pass over classes of rows and the constraint counter."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING

from exactbounds.deadline import Deadline, OutOfTimeError
from exactbounds.errors import UnfinishedError
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.enumeration import enumerate_all, enumeration_work
from exactbounds.laws.matrix.row_pass import pass_over_rows
from exactbounds.laws.matrix.tally import Tally
from exactbounds.parallel import or_threads

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactbounds.laws.matrix.census import Census

EXACT_SECONDS = 60
MAX_CELLS = 20_000_000
QUICK_WORK = 2e9  # nanoseconds as estimated; a matrix that needs less never loads the compiler

_INSTANT_WORK = 1e7


class TooWideError(UnfinishedError):
    """The columns disagree on too many rows for the constraint counter."""


def quick_tally(contest: Contest, budget: float) -> Tally | None:
    """The exact tally, if NumPy alone can make it within `budget` nanoseconds as estimated."""
    work = enumeration_work(contest)
    if work > _INSTANT_WORK and (tally := pass_over_rows(contest, min(budget, work))):
        return tally
    return enumerate_all(contest, None, Deadline(inf)) if work <= budget else None


def exact_tally(
    contest: Contest,
    seconds: float,
    executor: Executor | None,
    wanted: Sequence[int] | None = None,
) -> Tally:
    """The exact tally by the best route, or `UnfinishedError` after `seconds`.

    Columns that are not `wanted` may be left out.
    """
    deadline = Deadline(seconds)
    try:
        quick = quick_tally(contest, quick_budget(seconds))
        return quick or _long_tally(contest, executor, deadline, wanted)
    except OutOfTimeError:
        cause = f"it takes more than {seconds:g} s; allow more with --seconds (seconds= in Python)"
    except UnfinishedError as error:
        cause = str(error)
    raise UnfinishedError(
        f"no exact law for this matrix: {cause}. "
        "`enclose` gives certain bounds on Q, and `sample` an estimate"
    )


def easy_tally(contest: Contest, seconds: float, executor: Executor | None) -> Tally | None:
    """The exact tally, if a route whose work can be foreseen makes it within `seconds`."""
    if enumeration_work(contest) > seconds * 1e9:
        return quick_tally(contest, quick_budget(seconds))
    with suppress(UnfinishedError):
        return exact_tally(contest, seconds, executor)
    return None


def start_census(contest: Contest, executor: Executor | None, deadline: Deadline) -> Census:
    """Load the constraint counter, which is not held against the deadline."""
    if contest.table_size > MAX_CELLS:
        raise TooWideError(
            f"{contest.D} algorithms that disagree on {contest.n} objects need a table of "
            f"{contest.table_size:,} counts, past the limit of {MAX_CELLS:,}"
        )
    with deadline.paused():
        from exactbounds.laws.matrix.census import Census

        return Census(contest, executor)


def quick_budget(seconds: float) -> float:
    """The nanoseconds that `quick_tally` may take out of so many seconds."""
    return min(QUICK_WORK, max(seconds * 1e9 / 2, _INSTANT_WORK))


def _long_tally(
    contest: Contest, executor: Executor | None, deadline: Deadline, wanted: Sequence[int] | None
) -> Tally:
    """The counter's work cannot be foreseen, so it gets a short try where enumeration would do."""
    enumerating = enumeration_work(contest) / 1e9
    if enumerating >= deadline.left:
        return start_census(contest, executor, deadline).exact_tally(deadline, wanted)
    with suppress(UnfinishedError):
        census = start_census(contest, executor, deadline)
        return census.exact_tally(Deadline(enumerating / 4), wanted)
    with or_threads(executor, deadline) as workers:
        return enumerate_all(contest, workers, deadline)
