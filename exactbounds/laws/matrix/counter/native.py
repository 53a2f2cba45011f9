"""What the compiled modules need of Numba."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numba import njit, types
from numba.core import event
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

MAX_BYTES = 1 << 30  # for the count of one column

Flag: TypeAlias = NDArray[np.uint8]
"""One byte, which another thread sets to stop the work."""

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL, and is kept on disk."""
    dispatcher = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder can be written, so each start compiles anew
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Let compiled functions call this one."""
    return register_jitable(error_model="numpy")(function)


def announcing_compilation() -> AbstractContextManager[object]:
    """Say so on standard error if anything has to be compiled inside this block."""
    return cast(AbstractContextManager[object], event.install_listener("numba:compile", _Herald()))


class _Herald(event.Listener):
    has_spoken = False

    def on_start(self, _: object) -> None:
        if not self.has_spoken:
            self.has_spoken = True
            message = "compiling the counter for large matrices; this happens once, in about 15 s"
            print(f"exactbounds: {message}", file=sys.stderr, flush=True)

    def on_end(self, _: object) -> None:
        pass


def _count_ones(_context: Any, _word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, words: builder.ctpop(words[0])


popcount = cast(Callable[[int], int], intrinsic(_count_ones))
