"""The hypergeometric law: how many of m given objects fall among ell drawn from L.

Every function here is total on the integers, with C(n, r) = 0 unless 0 <= r <= n.
"""

from operator import mul

from gmpy2 import comb, mpq, mpz

from exactbounds.errors import LimitError
from exactbounds.exact.binomials import binomial, binomial_bits, pascal_row
from exactbounds.exact.series import series

MAX_TERMS = 5_000_000

FEW_OBJECTS = 300
"""Up to here, Pascal's triangle is quicker than ratios of terms."""

_ZERO = mpz(0)


def support(L: int, ell: int, m: int) -> tuple[int, int]:
    """The least and greatest s with h(L, ell, m, s) > 0; the least is greater if there is none."""
    low = m - L + ell
    return low if low > 0 else 0, m if m < ell else ell


class SplitCounter:
    """Counts of splits. A subclass may multiply all of them by one constant."""

    def splits(self, L: int, ell: int) -> mpz:
        """C(L, ell)."""
        return binomial(L, ell)

    def term(self, L: int, ell: int, m: int, s: int) -> mpz:
        """C(m, s) C(L - m, ell - s), for s in the support."""
        return binomial(m, s) * binomial(L - m, ell - s)

    def bits(self, L: int, ell: int) -> int:
        """About how long these counts are."""
        return int(binomial_bits(L, ell))

    def tail(self, L: int, ell: int, m: int, z: int) -> mpz:
        """The sum of the terms with s <= z, from whichever end is nearer."""
        low, high = support(L, ell, m)
        if low > high or z < low:
            return mpz(0)
        if z - low < high - z:
            return self.between(L, ell, m, low, z)
        return self.splits(L, ell) - self.between(L, ell, m, z + 1, high)

    def between(self, L: int, ell: int, m: int, first: int, last: int) -> mpz:
        """The sum of the terms with first <= s <= last."""
        low, high = support(L, ell, m)
        first, end = max(first, low), min(last, high) + 1
        if first >= end:
            return mpz(0)
        if end - first > MAX_TERMS:
            raise LimitError(f"a tail would need more than {MAX_TERMS:,} terms, the limit")
        spare = L - m - ell
        p = map(mul, range(m - first, m - end, -1), range(ell - first, ell - end, -1))
        q = map(mul, range(first + 1, end + 1), range(spare + first + 1, spare + end + 1))
        return series(self.term(L, ell, m, first), list(p), list(q), bits=self.bits(L, ell))


class _PlainCounter(SplitCounter):
    def tail(self, L: int, ell: int, m: int, z: int) -> mpz:
        return _small_tail(L, ell, m, z) if L <= FEW_OBJECTS else super().tail(L, ell, m, z)


def _small_tail(L: int, ell: int, m: int, z: int) -> mpz:
    spare = L - m - ell  # C(L - m, ell - s) = C(L - m, spare + s)
    low = 0 if spare > 0 else -spare
    if z < low or not 0 <= m <= L:
        return _ZERO
    correct = pascal_row(L - m)[spare + low : spare + z + 1]
    return sum(map(mul, pascal_row(m)[low:] if low else pascal_row(m), correct), _ZERO)


PLAIN = _PlainCounter()


def tail_count(L: int, ell: int, m: int, z: int) -> mpz:
    """C(L, ell) H(L, ell, m, z): the splits with at most z of the m objects in training.

    >>> tail_count(6, 3, 2, 1), tail_count(6, 3, 2, -1), tail_count(6, 7, 2, 1)
    (mpz(16), mpz(0), mpz(0))
    """
    return PLAIN.tail(L, ell, m, z)


def mass(L: int, ell: int, m: int, s: int) -> mpq:
    """h(L, ell, m, s) = C(m, s) C(L - m, ell - s) / C(L, ell), and 0 when C(L, ell) = 0.

    >>> mass(6, 3, 2, 1)
    mpq(3,5)
    """
    low, high = support(L, ell, m)
    if not low <= s <= high:
        return mpq(0)
    ell, m = shorter_first(L, ell, m)
    return mpq(PLAIN.term(L, ell, m, s), binomial(L, ell))


def tail(L: int, ell: int, m: int, z: int) -> mpq:
    """H(L, ell, m, z), the sum of h(L, ell, m, s) over s <= z.

    >>> tail(6, 3, 2, 1), tail(10**9, 5 * 10**8, 1, 0)
    (mpq(4,5), mpq(1,2))
    """
    if 0 <= ell <= L <= FEW_OBJECTS:
        return mpq(_small_tail(L, ell, m, z), comb(L, ell))
    low, high = support(L, ell, m)
    if low > high or z < low:
        return mpq(0)
    if z >= high:
        return mpq(1)
    ell, m = shorter_first(L, ell, m)
    total = binomial(L, ell)
    if z - low < high - z:
        return mpq(PLAIN.between(L, ell, m, low, z), total)
    return 1 - mpq(PLAIN.between(L, ell, m, z + 1, high), total)


def shorter_first(L: int, ell: int, m: int) -> tuple[int, int]:
    """The law is symmetric in ell and m, so the one with the shorter C(L, .) can play ell."""
    return (ell, m) if min(ell, L - ell) <= min(m, L - m) else (m, ell)
