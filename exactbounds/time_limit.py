"""A time limit that holds inside any step, on any system and from any thread.

Nothing can interrupt a call into GMP or FLINT, so the work runs in a worker process. The worker
ends itself at the limit through `faulthandler`, whose watchdog does not need the interpreter.
A worker that finishes in time is kept, so only the first call pays for starting one.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from exactbounds.errors import InputError, UnfinishedError
from exactbounds.exact.rationals import rational

Result = TypeVar("Result")

_LONGEST = 10**6  # seconds; a watchdog cannot be set for ever


def checked_seconds(seconds: object) -> float:
    """A time limit as the user gave it, as a positive float; None and infinity mean none."""
    is_endless = seconds is None or str(seconds).lower() in ("inf", "infinity")
    limit = _LONGEST if is_endless else rational(seconds, "seconds")
    if limit <= 0:
        raise InputError(f"need seconds > 0, but seconds = {seconds}")
    return float(min(limit, _LONGEST))


def last_within(
    seconds: float | None, produce: Callable[..., Iterator[Result]], *args: object
) -> Result | None:
    """The last value that `produce(*args)` yields within the time, or None if it yields none.

    The function, its arguments and its values must pickle. An exception in it is raised here.
    With `seconds` None it runs in this process, to its end.
    """
    last = None
    for value in produce(*args) if seconds is None else _from_worker(seconds, produce, args):
        last = value
    return last


class _Worker:
    """A process that runs `_serve`; not from multiprocessing, which a pool's workers cannot use."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as module; module._serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        self.jobs = cast(IO[bytes], self.process.stdin)
        self.answers = cast(IO[bytes], self.process.stdout)

    def messages(self, job: object) -> Iterator[tuple[str, Any]]:
        """What the worker says about the job, for as long as it lives."""
        with suppress(EOFError, pickle.UnpicklingError, OSError):
            _send(self.jobs, job)
            while True:
                yield pickle.load(self.answers)

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes and waits
            pass


_idle: list[_Worker] = []


def _take_worker() -> _Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    try:
        return _Worker()
    except OSError as error:
        raise _not_started() from error


def _not_started() -> UnfinishedError:
    return UnfinishedError(
        f"cannot start a worker process with {sys.executable}; seconds=None works without one"
    )


def _from_worker(seconds: float, produce: object, args: tuple[object, ...]) -> Iterator[Any]:
    worker, kind, content = _take_worker(), "", None
    try:
        for kind, content in worker.messages((max(seconds, 1e-3), produce, args)):
            if kind == "done":
                break
            if kind == "value":
                yield content
    finally:
        if kind == "done":
            _idle.append(worker)
        else:
            worker.stop()
    if not kind:
        raise _not_started()
    if kind == "done" and content is not None:
        raise content


@atexit.register
def _stop_idle_workers() -> None:
    """In a forked child this only lets go of them: they are not its children, so none is killed."""
    while _idle:
        _idle.pop().stop()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_stop_idle_workers)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    """Do jobs until the parent closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    jobs, answers = sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever is printed stays out of the pipe
    while True:
        seconds, produce, args = pickle.load(jobs)
        _send(answers, ("started", None))
        faulthandler.dump_traceback_later(seconds, exit=True)
        failure = None
        try:
            for value in produce(*args):
                _send(answers, ("value", value))
        except Exception as error:
            error.add_note(f"In the worker process:\n{traceback.format_exc()}")
            failure = error
        faulthandler.cancel_dump_traceback_later()
        _send(answers, ("done", failure))
