"""Binomials and factorials, with the zero convention and the limit on a number's size."""

from functools import cache
from math import log1p, log2

from gmpy2 import comb, divexact, fac, iroot, mpz, primorial

from exactbounds.errors import LimitError, UndefinedError
from exactbounds.exact.series import series

MAX_BITS = 2**26
"""GMP aborts the process when a number outgrows memory, so sizes are estimated first."""

_SHORT = 2048  # GMP's binomial is quadratic in r when r <= n/16; below this it does not matter


def require_bits(bits: float, what: str) -> None:
    """Refuse to build a number of about `bits` bits if that is past the limit."""
    if bits > MAX_BITS:
        raise LimitError(f"{what} would have more than {MAX_BITS * 3 // 10:,} digits, the limit")


def binomial_bits(n: int, r: int) -> float:
    """An upper estimate of log2 C(n, r), by entropy; infinite when far past the limit."""
    r = min(r, n - r)
    if r <= 0:
        return 0.0
    if r > MAX_BITS**2:
        return float("inf")
    ratio = max(int(r) / int(n - r), 1e-9)
    return float(r) * (log2(int(n)) - log2(r) + 1.4427 * log1p(ratio) / ratio)


def binomial(n: int, r: int) -> mpz:
    """C(n, r), which is 0 unless 0 <= r <= n.

    >>> binomial(5, 2), binomial(-2, 0), binomial(10**30, 10**30 - 1) == 10**30
    (mpz(10), mpz(0), True)
    """
    r = min(r, n - r)
    if r < 0:
        return mpz(0)
    if r * n.bit_length() > MAX_BITS:
        require_bits(binomial_bits(n, r), "a binomial")
    if r <= _SHORT or n < 16 * r:
        return comb(n, r)
    half = r // 2
    return divexact(binomial(n, half) * binomial(n - half, r - half), comb(r, half))


def factorial(n: int) -> mpz:
    """n!, which has no value for n < 0."""
    if n < 0:
        raise UndefinedError("the factorial of a negative number has no value")
    require_bits(n * max(n.bit_length() - 2, 0), "a factorial")
    return fac(n)


def falling(n: int, r: int) -> mpz:
    """n (n - 1) ... (n - r + 1) = r! C(n, r), which is 0 unless 0 <= r <= n.

    >>> falling(10, 3), falling(2, 3)
    (mpz(720), mpz(0))
    """
    if not 0 <= r <= n:
        return mpz(0)
    require_bits(r * max(n.bit_length() - 2, 0), "a falling factorial")
    return binomial(n, r) * fac(r)


def lcm_up_to(n: int) -> mpz:
    """The least common multiple of 1, 2, ..., n.

    >>> lcm_up_to(10)
    mpz(2520)
    """
    require_bits(n * 3 // 2, "a common denominator")
    result = mpz(1)
    for power in range(1, n.bit_length()):
        result *= primorial(iroot(n, power)[0])
    return result


def binomial_row(n: int, top: int, start: int = 0) -> list[mpz]:
    """C(n, start), ..., C(n, top), for n >= 0 and start >= 0."""
    row = [binomial(n, start)] if start <= top else []
    for r in range(start, top):
        row.append(divexact(row[-1] * (n - r), r + 1))
    return row


@cache
def pascal_row(n: int) -> list[mpz]:
    """C(n, 0), ..., C(n, n), kept for good; so n must be small."""
    return [comb(n, r) for r in range(n + 1)]


def binomial_sum(n: int, first: int, last: int) -> mpz:
    """The sum of C(n, r) over first <= r <= last, in time that grows with its shorter side.

    >>> binomial_sum(4, 1, 9), binomial_sum(4, 2, 1)
    (mpz(15), mpz(0))
    """
    first, last = max(first, 0), min(last, n)
    if first > last:
        return mpz(0)
    if 2 * (last - first) > n:
        require_bits(n, "a sum of binomials")
        return (mpz(1) << n) - binomial_sum(n, 0, first - 1) - binomial_sum(n, 0, n - last - 1)
    bits = binomial_bits(n, min(max(n // 2, first), last))
    require_bits(4 * bits, "the work on a sum of binomials")
    p, q = range(n - first, n - last - 1, -1), range(first + 1, last + 2)
    return series(binomial(n, first), p, q, bits=int(bits))
