"""Work in independent parts, here or on any `concurrent.futures.Executor`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from exactbounds.errors import InputError, import_extra
from exactbounds.progress import progress

if TYPE_CHECKING:
    from concurrent.futures import Executor

Part = TypeVar("Part")
Result = TypeVar("Result")


def map_parts(
    function: Callable[[Part], Result],
    parts: Sequence[Part],
    executor: Executor | None,
    label: str,
) -> Iterator[Result]:
    """`function` of each part, in the order of the parts, under a progress bar."""
    with progress(label, len(parts)) as advance:
        for result in map(function, parts) if executor is None else executor.map(function, parts):
            advance()
            yield result


@contextmanager
def open_executor(jobs: int | None, scheduler: str | None) -> Iterator[Executor | None]:
    """A Dask cluster's executor, a pool of `jobs` processes, or None to work in this process."""
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    if scheduler is not None:
        with import_extra("distributed", "cluster").Client(scheduler) as client:
            yield client.get_executor()
    elif jobs is None or jobs == 1:
        yield None
    else:
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(jobs) as pool:
            yield pool
