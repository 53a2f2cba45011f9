"""Work in independent parts, here or on any `concurrent.futures.Executor`."""

from __future__ import annotations

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from exactbounds.deadline import Deadline, OutOfTimeError
from exactbounds.errors import InputError, UnfinishedError, import_extra
from exactbounds.progress import progress

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Part = TypeVar("Part")
Result = TypeVar("Result")

MAX_JOBS = 1024
CONNECT_SECONDS = 10

_MOST_THREADS = 16
_GRACE_SECONDS = 1.0  # for a part that has stopped at the deadline to hand in what it has
_working = threading.Event()


def map_parts(
    function: Callable[[Part], Result],
    parts: Sequence[Part],
    executor: Executor | None,
    label: str,
    deadline: Deadline | None = None,
) -> Iterator[Result]:
    """`function` of each part, in the order of the parts, under a progress bar.

    The parts must keep the deadline themselves; it only ends the wait for a silent worker.
    """
    results = (
        map(function, parts) if executor is None else _sent(function, parts, executor, deadline)
    )
    with progress(label, len(parts)) as advance:
        for result in results:
            advance()
            yield result


@contextmanager
def open_executor(jobs: int | None, scheduler: str | None) -> Iterator[Executor | None]:
    """A Dask cluster's executor, a pool of `jobs` processes, or None to work in this process."""
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    if scheduler is not None:
        with _connected(scheduler) as client:
            yield client.get_executor(pure=False)
    elif jobs is None or jobs == 1:
        yield None
    else:
        with _process_pool(jobs) as pool:
            yield pool


@contextmanager
def or_threads(executor: Executor | None, deadline: Deadline) -> Iterator[Executor]:
    """`executor`, or else a thread on each core. Any exception ends the deadline at once."""
    from concurrent.futures import ThreadPoolExecutor

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(min(cores or 1, _MOST_THREADS)) as threads:
        try:
            yield threads if executor is None else executor
        except BaseException:
            deadline.expire()
            raise


def _sent(
    function: Callable[[Part], Result],
    parts: Sequence[Part],
    executor: Executor,
    deadline: Deadline | None,
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, wait

    if hasattr(executor, "get_executor"):  # a Dask client stands for its executor
        executor = executor.get_executor(pure=False)
    if not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    futures: deque[Future[Result]] = deque()
    try:
        futures.extend(executor.submit(partial(_work, function), part) for part in parts)
        while futures:
            patience = None if deadline is None else deadline.left + _GRACE_SECONDS
            if not wait([futures[0]], patience).done:
                raise OutOfTimeError("time ran out while waiting for a worker")
            yield futures.popleft().result()
    except BrokenExecutor as error:
        raise UnfinishedError("a worker died, perhaps for lack of memory") from error
    finally:
        for future in futures:
            future.cancel()


def _work(function: Callable[[Part], Result], part: Part) -> Result:
    _working.set()
    try:
        return function(part)
    finally:
        _working.clear()


def _connected(scheduler: str) -> Any:
    client = import_extra("distributed", "cluster").Client
    try:
        return client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler!r}: {error}") from error


@contextmanager
def _process_pool(jobs: int) -> Iterator[Executor]:
    """A pool whose processes end with the block, even in the middle of a part."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (lifeline,))
    with lifeline, our_end:
        try:
            yield pool
        finally:
            our_end.close()
            pool.shutdown(cancel_futures=True)


def _start_worker(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and exit as soon as it closes the pipe or dies."""

    def follow_parent() -> None:
        try:
            lifeline.poll(None)
        finally:
            _working.wait(_GRACE_SECONDS)  # to die while sending a result would hang the parent
            os._exit(1)

    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=follow_parent, daemon=True).start()
