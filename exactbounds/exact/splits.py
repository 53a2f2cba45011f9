"""The splits of L objects into ell for training and k for control, and the values of delta."""

from collections.abc import Callable, Sequence
from math import gcd, isfinite, isqrt
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactbounds.errors import InputError
from exactbounds.exact.rationals import integer, rational
from exactbounds.exact.searching import normal_score

_FEW_COUNTS = 2000


class Splits(NamedTuple):
    """All C(L, ell) splits, equally likely."""

    L: int
    ell: int

    @classmethod
    def checked(cls, L: object, ell: object) -> "Splits":
        """From a user's numbers, which must leave neither part empty."""
        if not (type(L) is int and type(ell) is int):
            L, ell = integer(L, "L"), integer(ell, "ell")
        if not 1 <= ell < L:
            raise InputError(f"need 1 <= ell <= L - 1, but L = {mpz(L)} and ell = {mpz(ell)}")
        return cls(L, ell)

    @staticmethod
    def training_size(L: int, ell: object, k: object) -> int:
        """ell, from a user's ell or k, one of which may be None."""
        sizes = [] if ell is None else [integer(ell, "ell")]
        sizes += [] if k is None else [L - integer(k, "k")]
        if not sizes:
            raise InputError(
                "give the size of the training set as ell=, or of the control set as k="
            )
        if sizes[0] != sizes[-1]:
            raise InputError(f"need ell + k == L, but ell = {ell}, k = {k} and L = {L}")
        return sizes[0]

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
        (L, ell), b = self, eps.denominator
        return int(ell * (errors * b - (L - ell) * eps.numerator) // (L * b))

    def least_errors(self, train: int, eps: mpq) -> int:
        """The fewest errors in all that leave delta >= eps when `train` are in training.

        >>> Splits(100, 50).least_errors(1, mpq(14, 100))
        9
        """
        a, b = eps.numerator, eps.denominator
        return int(-((-a * self.k * self.ell - train * self.L * b) // (self.ell * b)))

    def quantile(
        self, Q: Callable[[mpq], mpq], p: object, errors: Sequence[int] | None = None
    ) -> mpq:
        """The largest eps with Q(eps) >= 1 - p, for a falling Q that steps at values of delta.

        If every algorithm's number of errors lies in `errors`, saying so saves calls of Q.
        """
        level = 1 - checked_level(p)
        unit, aim = self.ell * self.k, normal_score(level)
        low, high = -unit, unit  # in units of 1/(ell k); the answer is one of low..high
        spread = isqrt((errors[0] if errors else self.L // 4) * unit) + self.ell  # of unit delta
        tried: list[tuple[int, float]] = []
        while low < high:
            x = min(max(_next_try(tried, (low + high + 1) // 2, spread), low + 1), high)
            value = Q(mpq(x, unit))
            if value >= level:
                low = min(high, x + self._gap(x, 1, errors))
            else:
                high = max(low, x - 1 - self._gap(x - 1, -1, errors))
            tried.append((x, normal_score(mpq(value)) - aim))
        return mpq(low, unit)

    def _gap(self, x: int, direction: int, errors: Sequence[int] | None) -> int:
        """How far it is from x, up or down, to a value of ell k delta = errors ell - train L."""
        if errors is None or errors[_FEW_COUNTS:]:
            return -direction * x % gcd(self.ell, self.L)
        return min(direction * (n * self.ell - x) % self.L for n in errors)


def checked_level(p: object) -> mpq:
    """The p of a quantile."""
    level = rational(p, "p")
    if not 0 < level < 1:
        raise InputError(f"need 0 < p < 1, but p = {level}")
    return level


def _next_try(tried: list[tuple[int, float]], middle: int, spread: int) -> int:
    """Where the secant points while it converges; else the middle, approached from 0 in strides.

    Each try comes with how far Q was from the level, as a normal score, which is nearly linear.
    """
    if len(tried) >= 2:
        (x0, miss0), (x1, miss1) = tried[-2:]
        if isfinite(miss0) and abs(miss1) < min(abs(miss) for _, miss in tried[:-1]) / 2:
            return x1 + int((x1 - x0) * mpq(miss1 / (miss0 - miss1)))
    reach = max((spread + 3 * abs(x) for x, _ in tried), default=0)
    return min(max(middle, -reach), reach)
