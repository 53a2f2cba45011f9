"""A time limit that the work keeps itself, so that it can stop with what it has."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from exactbounds.errors import UnfinishedError


class OutOfTimeError(UnfinishedError):
    """A deadline has passed."""


class Deadline:
    """A moment on the wall clock, so that other processes and machines can keep it too.

    Compiled code cannot read a clock. It reads `flag`, which is set on time inside `watched`.
    """

    def __init__(self, seconds: float) -> None:
        self.moment = time.time() + seconds
        self.flag = bytearray(1)

    @property
    def left(self) -> float:
        """The seconds that remain, or 0."""
        return 0.0 if self.flag[0] else min(max(self.moment - time.time(), 0.0), 1e6)

    def expire(self) -> None:
        """Stop the parts that run in this process now."""
        self.flag[0] = 1

    def check(self) -> None:
        """Raise `OutOfTimeError` if no time is left."""
        if not self.left:
            raise OutOfTimeError("time ran out")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Put the moment off by the time that this block takes."""
        start = time.time()
        try:
            yield
        finally:
            self.moment += time.time() - start

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Set `flag` when the moment comes, while this block runs."""
        timer = threading.Timer(self.left, self.expire)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
