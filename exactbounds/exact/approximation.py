"""The binomial approximation of the hypergeometric law (Vorontsov 2009, Remark 2.4).

With p = m/L, it puts C(ell, s) p**s (1 - p)**(ell - s) for h(L, ell, m, s). That is close when
ell/L is small; it is not enough for L, ell and m to be large.
"""

from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactbounds.exact.binomials import binomial, require_bits
from exactbounds.exact.rationals import Numeric, fraction, integer, integer_between
from exactbounds.exact.searching import first_true
from exactbounds.exact.series import series
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import PLAIN, mass, shorter_first, support, tail


class Approximation(NamedTuple):
    """An approximate probability, and its exact error: `value` minus the true probability."""

    value: Fraction
    error: Fraction


def binomial_approximation(
    L: Numeric, ell: Numeric, m: Numeric, s: Numeric, *, cumulative: bool = False
) -> Approximation:
    """C(ell, s) p**s (1 - p)**(ell - s) with p = m/L, and how far that is from h(L, ell, m, s).

    With `cumulative`, the sum of those terms up to s, and how far that is from H(L, ell, m, s).

    >>> binomial_approximation(10, 2, 5, 1)
    Approximation(value=Fraction(1, 2), error=Fraction(-1, 18))
    >>> binomial_approximation(10, 2, 5, 1, cumulative=True)
    Approximation(value=Fraction(3, 4), error=Fraction(-1, 36))
    """
    splits, train = Splits.checked(L, ell), integer(s, "s")
    errors = integer_between(m, "m", splits.L, "L")
    law = _Binomial(splits.ell, mpq(errors, splits.L))
    value = law.between(0 if cumulative else train, train)
    exact = (tail if cumulative else mass)(*splits, errors, train)
    return Approximation(fraction(value), fraction(value - exact))


def binomial_distance(L: Numeric, ell: Numeric, m: Numeric) -> Fraction:
    """The largest error of the binomial approximation over all events: the total variation.

    >>> round(float(binomial_distance(2000, 1000, 500)), 3)
    0.166
    >>> round(float(binomial_distance(2000, 20, 500)), 4)
    0.0024
    """
    splits = Splits.checked(L, ell)
    errors = integer_between(m, "m", splits.L, "L")
    law = _Binomial(splits.ell, mpq(errors, splits.L))
    drawn, marked = shorter_first(*splits, errors)
    total = binomial(splits.L, drawn)

    def too_small(s: int) -> bool:
        return bool(law.term(s) * total < PLAIN.term(splits.L, drawn, marked, s) * law.total)

    # h divided by the binomial term rises up to `peak` and then falls, so the approximation is
    # too small on one interval of s.
    low, high = support(*splits, errors)
    peak = min(max(errors * (splits.ell - 1) // splits.L + 1, low), high)
    width = isqrt(errors * (splits.L - errors) * splits.ell) // splits.L
    first = first_true(too_small, low, peak, peak - width)
    last = first_true(lambda s: not too_small(s), peak, high, peak + width) - 1
    exact = mpq(PLAIN.between(splits.L, drawn, marked, first, last), total)
    return fraction(exact - law.between(first, last))


class _Binomial:
    """The number of successes in n trials, as integer terms over `total`."""

    def __init__(self, n: int, p: mpq) -> None:
        require_bits(n * (p.denominator.bit_length() - 1), "the binomial approximation")
        self._n, self._yes, self._no = n, p.numerator, p.denominator - p.numerator
        self.total = p.denominator**n

    def term(self, s: int) -> mpz:
        return binomial(self._n, s) * self._yes**s * self._no ** (self._n - s)

    def between(self, first: int, last: int) -> mpq:
        n, first, last = self._n, max(first, 0), min(last, self._n)
        if first > last or self.total == 1:  # p is 0 or 1
            return mpq(int(first <= n * self._yes <= last))
        p = [(n - s) * self._yes for s in range(first, last + 1)]
        q = [(s + 1) * self._no for s in range(first, last + 1)]
        return mpq(series(self.term(first), p, q), self.total)
