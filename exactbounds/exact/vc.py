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
    with context(precision=_PRECISION):
        leaders: list[tuple[mpfr, int, int]] = []
        enough = mpfr(0)
        for value, m, z in _rounded_tails(splits, eps):
            if value >= enough:
                enough = max(enough, value * (1 - _MARGIN))
                leaders = [leader for leader in leaders if leader[0] >= enough] + [(value, m, z)]
    return max(tail(*splits, m, z) for _, m, z in leaders)


def worst_threshold(splits: Splits, level: mpq) -> mpq:
    """The largest eps with `worst_tail(splits, eps) >= level`, for 0 < level < 1.

    One walk follows the curve H = level, where the rounding is as small as in `worst_tail`.
    A tail within a relative 2**-50 of the level is computed exactly, if it could raise eps.
    """
    (L, ell), k, best = splits, splits.k, 0  # in units of 1/(ell k)
    with context(precision=_PRECISION):
        doubtful, certain = (level * mpfr(1 + sign * _MARGIN) for sign in (-1, 1))
        at = _RoundedTail(splits, 0)
        while True:
            delta = at.m * ell - at.z * L
            if at.value >= doubtful and (
                at.value >= certain or delta <= best or tail(L, ell, at.m, at.z) >= level
            ):
                best = max(best, delta)
                if at.m == at.z + k:  # control is full of errors, so a larger z only lowers delta
                    break
                at.raise_m()
            elif at.z < ell - 1:
                at.raise_z()
            else:
                break
    return mpq(best, ell * k)


def _rounded_tails(splits: Splits, eps: mpq) -> Iterator[tuple[mpfr, int, int]]:
    """(H, m, z) for each threshold z and the least m that has it; H falls while z stays."""
    at = _RoundedTail(splits, splits.least_errors(0, eps))
    yield at.value, at.m, 0
    for z in range(1, splits.ell):
        m = splits.least_errors(z, eps)
        if m - z > splits.k:
            return
        at.raise_z()
        while at.m < m:
            at.raise_m()
        yield at.value, m, z


class _RoundedTail:
    """H(L, ell, m, z) and its last term, in the current precision. It starts at z = 0."""

    def __init__(self, splits: Splits, m: int) -> None:
        if splits.L > MAX_OBJECTS:
            raise LimitError(f"the maximum over m is limited to L <= {MAX_OBJECTS:,}")
        (self._L, self._ell), self._k, self.m, self.z = splits, splits.k, m, 0
        log_top, log_bottom = (lgamma(n + 1)[0] - lgamma(n - m + 1)[0] for n in (self._k, self._L))
        self._term = self.value = exp(log_top - log_bottom)

    def raise_z(self) -> None:
        m, z = self.m, self.z
        self._term = self._term * ((m - z) * (self._ell - z)) / ((z + 1) * (self._k - m + z + 1))
        self.value += self._term
        self.z += 1

    def raise_m(self) -> None:
        m, z = self.m, self.z
        share = self._term / (self._L - m)
        self._term = share * ((m + 1) * (self._k - m + z)) / (m + 1 - z)
        self.value = self.value - share * (self._ell - z) if z else self._term  # no cancellation
        self.m += 1
