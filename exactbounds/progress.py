"""A progress bar on standard error, shown only on a terminal and only for long work."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.7
_screen = threading.Lock()  # held by the one bar that may draw; nested work stays silent


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Give a function to call after each of `total` steps. With no total, show a pulse."""
    if not (sys.stderr and sys.stderr.isatty() and _screen.acquire(blocking=False)):
        yield lambda: None
        return
    done, finished = 0, threading.Event()

    def advance() -> None:
        nonlocal done
        done += 1

    def draw() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(
            console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
        ) as bar:
            task = bar.add_task(escape(label), total=total)
            while not finished.wait(0.1):
                bar.update(task, completed=done)

    painter = threading.Thread(target=draw, daemon=True)
    painter.start()
    try:
        yield advance
    finally:
        finished.set()
        painter.join()
        _screen.release()
