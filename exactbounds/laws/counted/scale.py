"""Probabilities of events on a few objects, as integers over one denominator.

The *monomial* (u, v) is the event that u given objects are in training and v others in control.
It is written X**u Y**v, and X + Y = 1. It holds on C(L - u - v, ell - u) splits, but C(L, ell) is
out of reach when L = 10**9, so a shorter denominator is taken where there is one.

A *point* (s, u, v) adds that exactly s of a block of m further objects are in training.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from math import perm
from operator import mul, neg, sub
from typing import TypeAlias

from gmpy2 import comb, divexact, mpz

from exactbounds.exact.binomials import binomial, binomial_bits, falling, lcm_up_to
from exactbounds.exact.series import Integer, series
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import PLAIN, SplitCounter

Monomial: TypeAlias = tuple[int, int]
Point: TypeAlias = tuple[int, int, int]

_SMALL_SAMPLE = 250
_LARGE_SAMPLE = 1000
_WORTH_IT = 0.8  # a short denominator costs more to set up


class Scale(SplitCounter):
    """Counts of splits, out of `total`. Here that is C(L, ell)."""

    def __init__(self, splits: Splits, total: mpz) -> None:
        self.L, self.ell, self.total = splits.L, splits.ell, total

    def bits(self, L: int, ell: int) -> int:
        return int(self.total.bit_length())

    def _possible(self, m: int, points: Sequence[Point]) -> list[bool]:
        """Whether some split lies at each point."""
        ell, room = self.ell, self.L - self.ell - m
        return [0 <= s <= m and s + u <= ell and v - s <= room for s, u, v in points]

    def counts(self, m: int, points: Sequence[Point], factor: Integer = 1) -> Iterator[mpz]:
        """The count at each point, times `factor`. Neighbouring points cost least."""
        possible, zero = self._possible(m, points), mpz(0)
        if not any(possible):
            yield from [zero] * len(points)
            return
        first, p, q = self._path(m, list(compress(points, possible)))
        count, ratios = first * factor, zip(p, q, strict=True)
        for is_possible in possible:
            yield count if is_possible else zero
            if is_possible:
                top, bottom = next(ratios)
                count = divexact(count * top, bottom)

    def weighted(self, m: int, points: Sequence[Point], weights: Sequence[Integer]) -> mpz:
        """The sum of weight * count over the points, by binary splitting."""
        kept = list(map(mul, self._possible(m, points), map(bool, weights)))
        if not any(kept):
            return mpz(0)
        first, p, q = self._path(m, list(compress(points, kept)))
        return series(first, p, q, list(compress(weights, kept)), self.total.bit_length())

    def _path(self, m: int, points: Sequence[Point]) -> tuple[mpz, list[Integer], list[Integer]]:
        """The count at the first point, and the ratios p/q from each point to the next."""
        L, ell = self.L, self.ell
        s, u, v = points[0]
        first = self.term(L - u - v, ell - u, m, s)
        # The count is m! (L - m - u - v)! over the factorials of four cells.
        cells = [(L - m - u - v, s, m - s, ell - s - u, L - ell - m + s - v) for s, u, v in points]
        above, *below = zip(*cells, strict=True)
        p: list[Iterator[Integer]] = []
        q: list[Iterator[Integer]] = []
        _add_factorial_ratios(above, p, q)
        for column in below:
            _add_factorial_ratios(column, q, p)
        return first, _products(p, len(points)), _products(q, len(points))


class _SmallScale(Scale):
    """With few objects, fresh binomials are quicker than ratios."""

    def tail(self, L: int, ell: int, m: int, z: int) -> mpz:
        return PLAIN.tail(L, ell, m, z)

    def counts(self, m: int, points: Sequence[Point], factor: Integer = 1) -> Iterator[mpz]:
        N, ell, k, zero = self.L - m, self.ell, self.L - self.ell, mpz(0)
        return (
            comb(m, s) * comb(N - u - v, ell - s - u) * factor
            if s >= 0 and s + u <= ell and m - s + v <= k
            else zero
            for s, u, v in points
        )

    def weighted(self, m: int, points: Sequence[Point], weights: Sequence[Integer]) -> mpz:
        return sum(map(mul, self.counts(m, points), weights), mpz(0))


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
    if L <= _SMALL_SAMPLE:
        return _SmallScale(splits, comb(L, ell))
    if L >= _LARGE_SAMPLE:
        short = binomial_bits(L, m) + binomial_bits(L - m, n) + n * 3 // 2
        if short < _WORTH_IT * binomial_bits(L, ell):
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
        up = steps if least >= 0 else [max(step, 0) for step in steps]
        rises.append(iter(column[1:]) if least == most == 1 else map(product, column[1:], up))
    if least < 0:
        down = map(neg, steps) if most <= 0 else [max(-step, 0) for step in steps]
        falls.append(iter(column[:-1]) if least == most == -1 else map(product, column, down))


def _products(factors: list[Iterator[Integer]], length: int) -> list[Integer]:
    """The termwise products, and a 1 for the last point."""
    if not factors:
        return [1] * length
    result = factors[0]
    for factor in factors[1:]:
        result = map(mul, result, factor)
    return [*result, 1]
