"""Sums whose terms have small ratios, by binary splitting.

A run of terms with t[i+1] = t[i] p[i] / q[i] is summed up by three integers: P and Q, the
products of p and q, and T, with sum of w[i] t[i] = t[0] T / Q. Two runs merge in four
multiplications, so numbers of equal length meet and the cost is nearly linear.
"""

from collections.abc import Sequence
from math import prod
from typing import TypeAlias

from gmpy2 import divexact, mpz

Integer: TypeAlias = int | mpz

_LEAF = 24  # runs this short are summed by Horner's rule


def series(
    first: mpz,
    p: Sequence[Integer],
    q: Sequence[Integer],
    weights: Sequence[Integer] | None = None,
    bits: int = 0,
) -> mpz:
    """The sum of weights[i] t[i], where t[0] = first and t[i+1] = t[i] p[i] / q[i] are integers.

    There are len(q) terms, and the last ratio only needs q != 0. `bits` is the length of the
    longest term, if known: Q is not allowed to grow much longer than that.

    >>> series(mpz(1), [4, 3, 2], [1, 2, 3])  # C(4, 0) + C(4, 1) + C(4, 2)
    mpz(11)
    """
    count = len(q)
    if count == 0:
        return mpz(0)
    run = max(4 * _LEAF, max(bits, first.bit_length()) // q[count // 2].bit_length())
    run = -(-count // max(1, count // run))
    total = mpz(0)
    for start in range(0, count, run):
        end = min(start + run, count)
        P, Q, T = _split(p, q, weights, start, end, end < count)
        total += divexact(first * T, Q)
        if end < count:
            first = divexact(first * P, Q)
    return total


def relative_series(
    p: Sequence[Integer], q: Sequence[Integer], weights: Sequence[Integer]
) -> tuple[mpz, mpz]:
    """The same sum for t[0] = 1, as a numerator and the denominator prod(q), not reduced."""
    _, Q, T = _split(p, q, weights, 0, len(q), False)
    return T, Q


def _split(
    p: Sequence[Integer],
    q: Sequence[Integer],
    weights: Sequence[Integer] | None,
    start: int,
    end: int,
    continued: bool,
) -> tuple[mpz, mpz, mpz]:
    """(P, Q, T) of a run. P is left as 0 unless the run is `continued`."""
    if end - start > _LEAF:
        middle = (start + end) // 2
        P1, Q1, T1 = _split(p, q, weights, start, middle, True)
        P2, Q2, T2 = _split(p, q, weights, middle, end, continued)
        return P1 * P2, Q1 * Q2, T1 * Q2 + P1 * T2
    Q, T = mpz(1), mpz(0)
    if weights is None:
        for i in range(end - 1, start - 1, -1):
            Q *= q[i]
            T = T * p[i] + Q
    else:
        for i in range(end - 1, start - 1, -1):
            Q *= q[i]
            T = T * p[i] + Q * weights[i]
    return prod(p[start:end], start=mpz(1)) if continued else mpz(0), Q, T
