"""Searches in which floats only choose where to look. Every decision is an exact comparison."""

from collections.abc import Callable
from math import inf, log, sqrt

from gmpy2 import mpq


def first_true(holds: Callable[[int], bool], low: int, high: int, guess: int) -> int:
    """The least n in low..high at which `holds`, or high + 1. Once true it must stay true.

    The calls stay near `guess`, so a good guess saves time and a bad one costs nothing else.

    >>> first_true(lambda n: n * n >= 1000, 0, 10**30, guess=29)
    32
    """
    below, above, stride = low - 1, high + 1, 1
    n = min(max(guess, low), high)
    while above - below > 1:
        if holds(n):
            above, n = n, n - stride
        else:
            below, n = n, n + stride
        stride *= 2
        if not below < n < above:
            n = (below + above) // 2
    return above


def normal_score(p: mpq) -> float:
    """Roughly the x at which the standard normal law reaches p, however near p is to 0 or 1.

    The approximation is formula 26.2.22 of Abramowitz and Stegun.

    >>> round(normal_score(mpq(975, 1000)), 2), normal_score(mpq(0))
    (1.96, -inf)
    """
    sign, small = (1, 1 - p) if p > 0.5 else (-1, p)
    if small <= 0:
        return sign * inf
    t = sqrt(2 * (log(int(small.denominator)) - log(int(small.numerator))))
    return sign * (t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t))
