"""Probabilities of events on a few objects, as integers over one denominator.

The *monomial* (u, v) is the event that u given objects are in training and v others in control.
It is written X**u Y**v, and X + Y = 1. It holds on C(L - u - v, ell - u) splits, but C(L, ell) is
out of reach when L = 10**9, so a shorter denominator is taken where there is one.

A *point* (s, u, v) adds that exactly s of a block of m further objects are in training.
"""

from collections.abc import Iterator, Sequence
from math import perm
from operator import mul, sub
from typing import TypeAlias

from gmpy2 import divexact, mpz

from exactbounds.exact.binomials import binomial, binomial_bits, falling, lcm_up_to
from exactbounds.exact.series import Integer, series
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import SplitCounter

Monomial: TypeAlias = tuple[int, int]
Point: TypeAlias = tuple[int, int, int]

_SMALL_SAMPLE = 1000


class Scale(SplitCounter):
    """Counts of splits, out of `total`. Here that is C(L, ell)."""

    def __init__(self, splits: Splits, total: mpz) -> None:
        self.L, self.ell, self.total = splits.L, splits.ell, total

    def bits(self, L: int, ell: int) -> int:
        return int(self.total.bit_length())

    def is_possible(self, m: int, point: Point) -> bool:
        """Whether some split lies at the point."""
        s, u, v = point
        return 0 <= s <= m and s + u <= self.ell and m - s + v <= self.L - self.ell

    def counts(self, m: int, points: Sequence[Point], factor: Integer = 1) -> Iterator[mpz]:
        """The count at each point, times `factor`. Neighbouring points cost least."""
        possible = [point for point in points if self.is_possible(m, point)]
        first, p, q = self._path(m, possible) if possible else (mpz(0), [], [])
        count, position, zero = first * factor, 0, mpz(0)
        for point in points:
            if position < len(possible) and point is possible[position]:
                yield count
                count = divexact(count * p[position], q[position])
                position += 1
            else:
                yield zero

    def weighted(self, m: int, points: Sequence[Point], weights: Sequence[Integer]) -> mpz:
        """The sum of weight * count over the points, by binary splitting."""
        kept = [i for i, point in enumerate(points) if weights[i] and self.is_possible(m, point)]
        if not kept:
            return mpz(0)
        first, p, q = self._path(m, [points[i] for i in kept])
        return series(first, p, q, [weights[i] for i in kept], self.total.bit_length())

    def _path(self, m: int, points: Sequence[Point]) -> tuple[mpz, list[Integer], list[Integer]]:
        """The count at the first point, and the ratios p/q from each point to the next."""
        L, ell = self.L, self.ell
        s, u, v = points[0]
        first = self.term(L - u - v, ell - u, m, s)
        # The count is m! (L - m - u - v)! over the factorials of four cells.
        cells = [(L - m - u - v, s, m - s, ell - s - u, L - ell - m + s - v) for s, u, v in points]
        (above, *below), p, q = zip(*cells, strict=True), [], []
        _add_factorial_ratios(above, p, q)
        for column in below:
            _add_factorial_ratios(column, q, p)
        return first, _products(p, len(points)), _products(q, len(points))


class _ShortScale(Scale):
    """Counts out of a `total` that is shorter than C(L, ell)."""

    def splits(self, L: int, ell: int) -> mpz:
        return self.term(L, ell, 0, 0)

    def term(self, L: int, ell: int, m: int, s: int) -> mpz:
        # One object more, held in control, lets v be -1.
        k, train, marked = self.L - self.ell, self.ell - ell + s, self.L - L + m + 1
        top = binomial(m, s) * binomial(self.ell, train) * binomial(k + 1, marked - train)
        bottom = binomial(self.L + 1, marked) * binomial(marked, train)
        return divexact(self.total * (top * (self.L + 1)), bottom * (k + 1))


def scale_for(splits: Splits, m: int, n: int) -> Scale:
    """A scale in which every point with u + v <= n and v >= -1 has a whole count."""
    L, ell = splits
    if L > _SMALL_SAMPLE:
        short = binomial_bits(L, m) + binomial_bits(L - m, n) + n * 3 // 2
        if short < 0.8 * binomial_bits(L, ell):
            patterns = lcm_up_to(n + 1)  # a multiple of every C(n, u)
            total = binomial(L, m) * binomial(L - m, n) * patterns * (splits.k + 1)
            return _ShortScale(splits, total)
    return Scale(splits, binomial(L, ell))


def _add_factorial_ratios(
    column: Sequence[int], rises: list[Iterator[Integer]], falls: list[Iterator[Integer]]
) -> None:
    """Add the numerators and the denominators of column[i + 1]! / column[i]!."""
    steps = list(map(sub, column[1:], column))
    least, most = min(steps, default=0), max(steps, default=0)
    product = perm if most - least < 100 and abs(most) < 100 else falling
    if most > 0:
        rises.append(map(product, column[1:], [step if step > 0 else 0 for step in steps]))
    if least < 0:
        falls.append(map(product, column, [-step if step < 0 else 0 for step in steps]))


def _products(factors: list[Iterator[Integer]], length: int) -> list[Integer]:
    """The termwise products, and a 1 for the last point."""
    if not factors:
        return [1] * length
    result = factors[0]
    for factor in factors[1:]:
        result = map(mul, result, factor)
    return [*result, 1]
