"""The VC bound for a given number of algorithms (Vorontsov 2009, formula 3.1)."""

from collections.abc import Iterator
from fractions import Fraction

from gmpy2 import context, exp, lgamma, mpfr, mpq

from exactbounds.errors import InputError, LimitError
from exactbounds.exact.rationals import Numeric, fraction, integer, rational
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import tail

MAX_OBJECTS = 10_000_000

_PRECISION = 192
_MARGIN = 2.0**-50


def vc_bound(L: Numeric, ell: Numeric, algorithms: Numeric, eps: Numeric) -> Fraction:
    """algorithms * max over m of H(L, ell, m, ell/L (m - eps k)), which is not cut off at 1.

    It bounds Q for every method on every family of that many algorithms.

    >>> round(float(vc_bound(200, 100, algorithms=1000, eps="0.25")), 4)
    0.3255
    """
    splits, count = Splits.checked(L, ell), integer(algorithms, "the number of algorithms")
    if count < 1:
        raise InputError(f"need at least one algorithm, but the number is {count}")
    return fraction(count * worst_tail(splits, rational(eps, "eps")))


def worst_tail(splits: Splits, eps: mpq) -> mpq:
    """The largest Q(eps) that a single algorithm can have, over its number of errors m.

    Rounded arithmetic rules out every m that falls short by a relative 2**-50, and the others are
    computed exactly. The rounding is far less: there are fewer than 2**25 summands, each below
    L**2 < 2**47 times the maximum and with a relative error below 2**-150.
    """
    if not 0 < eps <= 1:
        return mpq(int(eps <= 0))
    if splits.L > MAX_OBJECTS:
        raise LimitError(f"the maximum over m is limited to L <= {MAX_OBJECTS:,}")
    with context(precision=_PRECISION):
        leaders: list[tuple[mpfr, int, int]] = []
        enough = mpfr(0)
        for value, m, z in _rounded_tails(splits, eps):
            if value >= enough:
                enough = max(enough, value * (1 - _MARGIN))
                leaders = [leader for leader in leaders if leader[0] >= enough] + [(value, m, z)]
    return max(tail(*splits, m, z) for _, m, z in leaders)


def _rounded_tails(splits: Splits, eps: mpq) -> Iterator[tuple[mpfr, int, int]]:
    """(H, m, z) for each threshold z and the least m that has it; H falls while z stays."""
    (L, ell), k = splits, splits.k
    m = splits.least_errors(0, eps)
    log_top, log_bottom = (lgamma(n + 1)[0] - lgamma(n - m + 1)[0] for n in (k, L))
    term = value = exp(log_top - log_bottom)
    yield value, m, 0
    for z in range(1, ell):
        following = splits.least_errors(z, eps)
        if following - z > k:
            return
        term = term * ((m - z + 1) * (ell - z + 1)) / (z * (k - m + z))
        value += term
        while m < following:
            term /= L - m
            value -= term * (ell - z)
            term = term * ((m + 1) * (k - m + z)) / (m + 1 - z)
            m += 1
        yield value, m, z
