"""How the kernel refuses: its errors, its limits of size, and its clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from exactbounds.errors import InputError, LimitError, UnfinishedError

MAX_BITS = 1 << 20
MAX_DEGREE = 2000
MAX_FACTORED_DEGREE = 200
MAX_POLYNOMIAL_BITS = 1 << 28
MAX_TERMS = 20_000
MAX_INDICES = 24

_deadline: ContextVar[float] = ContextVar("deadline", default=inf)


class CertificateError(InputError):
    """A certificate that does not prove its claim."""


def require(condition: object, complaint: str) -> None:
    """Refuse a step unless its side condition was shown."""
    if not condition:
        raise CertificateError(complaint)


def check_size(size: int, limit: int, what: str) -> None:
    """Refuse to build something that is too large."""
    if size > limit:
        raise LimitError(f"too large for the prover: more than {limit} {what}")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Make `check_time` raise once `seconds` have passed."""
    token = _deadline.set(min(_deadline.get(), monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    """Stop if the time is up."""
    if monotonic() > _deadline.get():
        raise UnfinishedError("the prover ran out of time")
