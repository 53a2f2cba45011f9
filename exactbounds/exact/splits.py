"""The splits of L objects into ell for training and k for control, and the values of delta."""

from collections.abc import Callable
from math import gcd
from typing import NamedTuple

from gmpy2 import mpq

from exactbounds.errors import InputError
from exactbounds.exact.rationals import integer, rational


class Splits(NamedTuple):
    """All C(L, ell) splits, equally likely."""

    L: int
    ell: int

    @classmethod
    def checked(cls, L: object, ell: object) -> "Splits":
        """From a user's numbers, which must leave neither part empty."""
        splits = cls(integer(L, "L"), integer(ell, "ell"))
        if not 1 <= splits.ell < splits.L:
            raise InputError(f"need 1 <= ell <= L - 1, but L = {splits.L} and ell = {splits.ell}")
        return splits

    @property
    def k(self) -> int:
        """The size of the control set."""
        return self.L - self.ell

    def delta(self, train: int, control: int) -> mpq:
        """The overfitting of an algorithm with these error counts: control/k - train/ell."""
        return mpq(control * self.ell - train * self.k, self.ell * self.k)

    def threshold(self, errors: int, eps: mpq) -> int:
        """floor(ell/L (errors - eps k)): the most training errors that leave delta >= eps.

        >>> Splits(100, 50).threshold(9, mpq(14, 100))
        1
        """
        a, b = eps.numerator, eps.denominator
        return int(self.ell * (errors * b - a * self.k) // (self.L * b))

    def quantile(self, Q: Callable[[mpq], mpq], p: object) -> mpq:
        """The largest eps with Q(eps) >= 1 - p, for a falling Q that steps at values of delta."""
        level = 1 - rational(p, "p")
        if not 0 < level < 1:
            raise InputError(f"need 0 < p < 1, but p = {1 - level}")
        steps = self.ell * self.k // gcd(self.ell, self.k)  # delta is a multiple of 1/steps
        low, high = -steps, steps + 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if Q(mpq(middle, steps)) >= level else (low, middle)
        return mpq(low, steps)
