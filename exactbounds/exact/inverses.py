"""H inverted in z and in m, and the confidence bound that follows (Vorontsov 2009, Remark 2.3)."""

from functools import lru_cache
from math import isqrt

from gmpy2 import mpq, sign

from exactbounds.errors import InputError
from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import Numeric, integer_between, rational
from exactbounds.exact.searching import first_true, normal_score
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import shorter_first, support
from exactbounds.exact.walker import TailWalker


def invert_H_in_z(L: Numeric, ell: Numeric, m: Numeric, p: Numeric) -> int:
    """The least z with H(L, ell, m, z) >= p, for 0 < p <= 1.

    An algorithm with m errors makes at most z of them in training with probability at least p.

    >>> invert_H_in_z(100, 50, 20, "0.95")
    13
    """
    splits, level = Splits.checked(L, ell), rational(p, "p")
    errors = integer_between(m, "m", splits.L, "L")
    if not 0 < level <= 1:
        raise InputError(f"need 0 < p <= 1, but p = {level}")
    low, high = support(*splits, errors)
    if level == 1:
        return high
    comparison = _Comparison(splits, level)
    guess = errors * splits.ell // splits.L + comparison.deviation(errors)
    return first_true(lambda z: comparison.sign(errors, z) >= 0, low, high, guess)


def invert_H_in_m(L: Numeric, ell: Numeric, z: Numeric, eta: Numeric) -> int:
    """The largest m with H(L, ell, m, z) > eta, for 0 <= z <= ell and 0 <= eta < 1.

    >>> invert_H_in_m(100, 50, 7, "0.05")
    21
    """
    splits = Splits.checked(L, ell)
    return _most_errors(splits, integer_between(z, "z", splits.ell, "ell"), eta)


def control_errors_bound(L: Numeric, ell: Numeric, s: Numeric, eta: Numeric) -> int:
    """A bound on the control errors of a fixed algorithm that makes s errors in training.

    It is `invert_H_in_m(L, ell, s, eta) - s`. Whatever the algorithm, the share of the splits on
    which its control errors exceed the bound is at most eta (Vorontsov 2009, Remark 2.3).

    >>> control_errors_bound(100, 50, 7, "0.05")
    14
    """
    splits = Splits.checked(L, ell)
    train = integer_between(s, "s", splits.ell, "ell")
    return _most_errors(splits, train, eta) - train


def _most_errors(splits: Splits, z: int, eta: Numeric) -> int:
    level = rational(eta, "eta")
    if not 0 <= level < 1:
        raise InputError(f"need 0 <= eta < 1, but eta = {level}")
    if level == 0 or z == splits.ell:
        return z + splits.k
    comparison, guess = _Comparison(splits, level), z
    for _ in range(8):  # solve z + 1/2 = mean + deviation for m
        guess = (2 * (z - comparison.deviation(guess)) + 1) * splits.L // (2 * splits.ell)
        guess = min(max(guess, z), z + splits.k)
    return first_true(lambda m: comparison.sign(m, z) <= 0, z, z + splits.k, guess) - 1


class _Comparison:
    """Tails against one level strictly between 0 and 1, with no fraction reduced."""

    def __init__(self, splits: Splits, level: mpq) -> None:
        self._splits, self._level, self._score = splits, level, mpq(normal_score(level))
        self._walker, self._total = TailWalker(), lru_cache(maxsize=1)(binomial)

    def sign(self, m: int, z: int) -> int:
        """The sign of H(L, ell, m, z) - level."""
        L, level = self._splits.L, self._level
        drawn, marked = shorter_first(*self._splits, m)
        total, count = self._total(L, drawn), self._walker.at(L, drawn, marked, z)
        return int(sign(count * level.denominator - total * level.numerator))

    def deviation(self, m: int) -> int:
        """About how far above its mean the training count is when H reaches the level."""
        L, ell = self._splits
        return int(self._score * isqrt(m * (L - m) * ell * (L - ell) // (L - 1)) / L)
