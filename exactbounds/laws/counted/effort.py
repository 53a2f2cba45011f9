"""Estimates of time and memory, so that work too large is refused before it starts."""

from math import isqrt

from exactbounds.errors import LimitError

MAX_STEPS = 100_000_000
"""A step is one operation on short numbers, which takes up to about a microsecond."""

MAX_ENTRIES = 3_000_000
MAX_TABLE_BITS = 2**33

_BITS_PER_STEP = 6000


def require_time(what: str, operations: int, bits: int = 0) -> None:
    """Refuse this many operations, each of a short number on one of `bits` bits, if too long."""
    if operations * (_BITS_PER_STEP + bits) > MAX_STEPS * _BITS_PER_STEP:
        raise LimitError(f"{what} would take more than {MAX_STEPS:,} steps, the limit")


def require_room(what: str, entries: int, bits: int = 0) -> None:
    """Refuse to hold this many numbers of `bits` bits each, if they are too many or too long."""
    if entries > MAX_ENTRIES:
        raise LimitError(f"{what} would have more than {MAX_ENTRIES:,} entries, the limit")
    if entries * bits > MAX_TABLE_BITS:
        raise LimitError(f"{what} would take more than {MAX_TABLE_BITS >> 33} GB, the limit")


def require_fractions(what: str, entries: int, bits: int) -> None:
    """Refuse to reduce and hold this many fractions of `bits` bits each, if that is too much."""
    require_room(what, entries, bits)
    require_time(what, entries, bits * isqrt(bits))  # as measured for a gcd
