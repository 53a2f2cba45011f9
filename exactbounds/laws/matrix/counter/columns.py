"""The count of one column, exact or from above, out of the compiled parts."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from math import inf, lcm
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq, prev_prime
from numpy.typing import NDArray

from exactbounds.deadline import Deadline, OutOfTimeError
from exactbounds.exact.splits import Splits
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.counter.native import announcing_compilation
from exactbounds.laws.matrix.counter.polynomials import follow_plan
from exactbounds.laws.matrix.counter.search import write_plan
from exactbounds.laws.matrix.counter.systems import WORDS
from exactbounds.laws.matrix.tally import Exact
from exactbounds.matrices.error_matrix import ErrorMatrix, Floats

NANOSECONDS_PER_RIVAL = 100

_EXACT_FLOATS = 2.0**53
_LARGE_FLOAT = 1e300  # sums of such counts do not overflow
_MODULUS_BOUND = 1 << 26
_NANOSECONDS_PER_CELL = 300  # of the result, from here to the probability


class ColumnCount(NamedTuple):
    """ways[e, f] is at least the number of placements of the disputed rows that choose the column
    and put e of its errors and f of its successes in control. A float stands for its exact value.
    """

    ways: NDArray[Any]
    neglected: float  # no tolerance above this would do better; 0 if the count is exact
    branching: int  # the work that grows as the tolerance falls, in nanoseconds as estimated
    work: int  # all the work


class _AbandonedError(Exception):
    """Time or memory ran out."""


def count_columns(
    contest: Contest, tolerance: float, deadline: Deadline, columns: Sequence[int]
) -> dict[int, ColumnCount]:
    """The counts of these columns, up to the first that runs out of time or memory."""
    counter, counts = _Counter(contest, tolerance, deadline), {}
    with deadline.watched(), suppress(_AbandonedError, OutOfTimeError):
        for a in columns:
            deadline.check()
            counts[a] = counter.count(a)
    return counts


@cache
def load() -> None:
    """Load the compiled code, or compile it, so that no deadline has to allow for that."""
    contest = Contest.of(ErrorMatrix([[0, 1], [1, 0]]), Splits(2, 1), "pessimistic")
    with announcing_compilation():
        count_columns(contest, 0.0, Deadline(inf), [0])


def rounded_up(values: Floats, roundings: int) -> Floats:
    """At least the true values of floats that are sums and products of numbers >= 0.

    N roundings lose a factor (1 - 2^-53)^N at most.
    """
    return values * (1 + (roundings + 4) * 2.0**-51)


class _Counter:
    def __init__(self, contest: Contest, tolerance: float, deadline: Deadline) -> None:
        self.contest, self.tolerance = contest, tolerance
        self.stop = np.frombuffer(deadline.flag, np.uint8)
        self.lines = np.pad(contest.words, ((0, 0), (WORDS, 0))).view(np.int64)

    def count(self, a: int) -> ColumnCount:
        contest, (L, ell) = self.contest, self.contest.splits
        ties, n, k = int(contest.shares_ties), contest.n, min(contest.n, L - ell)
        margins = contest.margins(a, np.arange(contest.D))
        leaves, terms, factors, neglected, searching = write_plan(
            self.lines, a, margins, ties, n, ell / L, self.tolerance, self.stop
        )
        if neglected < 0:
            raise _AbandonedError
        steps: list[int] = []

        def follow(modulus: int) -> Floats:
            binomials = _binomials(n, k, modulus)
            ways, work = follow_plan(leaves, terms, factors, binomials, float(modulus), self.stop)
            if work < 0:
                raise _AbandonedError
            steps.append(work)
            return ways

        ways, is_rounded = self._settled(follow(0), follow, steps[0], bool(ties and neglected))
        neglected = max(neglected, sys.float_info.min * is_rounded)
        overhead = contest.D * NANOSECONDS_PER_RIVAL + ways.size * _NANOSECONDS_PER_CELL
        branching = searching + sum(steps)
        return ColumnCount(ways, neglected, branching, branching + overhead)

    def _settled(
        self, floats: Floats, follow: Callable[[int], Floats], steps: int, prefers_floats: bool
    ) -> tuple[NDArray[Any], bool]:
        """From the count in floats: the count with ties shared, and whether it is rounded up."""
        n, largest = self.contest.n, float(floats.max())
        if largest < _EXACT_FLOATS and not prefers_floats:
            return _share_ties(floats.astype(np.int64)), False
        if self.tolerance and largest < _LARGE_FLOAT:
            shared = (floats / np.arange(1, len(floats) + 1)[:, None, None]).sum(axis=0)
            ways = rounded_up(shared, roundings=2 * steps + 4 * (n + 1) ** 2 + len(floats))
            return ways if self.contest.shares_ties else np.floor(ways), True
        bound = 2 * int(largest) if largest < inf else 2**n
        return _share_ties(_from_residues(follow, bound)), False


def _share_ties(ways: NDArray[Any]) -> NDArray[Any]:
    """The sum over t of ways[t] / (t + 1)."""
    if len(ways) == 1:
        return np.asarray(ways[0])
    winners, errors, successes = np.nonzero(ways)
    scale = lcm(*(np.unique(winners) + 1).tolist())
    total = np.zeros(ways.shape[1:], object)
    shares = scale // (winners + 1).astype(object)
    np.add.at(total, (errors, successes), shares * ways[winners, errors, successes].astype(object))
    return np.asarray(total * mpq(1, scale))


def _from_residues(follow: Callable[[int], Floats], bound: int) -> Exact:
    """Whole numbers from 0 to `bound`, from their residues modulo enough primes (Garner)."""
    primes: list[int] = []
    digits: list[NDArray[np.int64]] = []
    product = 1
    while product <= bound:
        prime = int(prev_prime(primes[-1] if primes else _MODULUS_BOUND))
        digit = follow(prime).astype(np.int64) % prime
        for earlier, known in zip(primes, digits, strict=True):
            digit = (digit - known) * pow(earlier, -1, prime) % prime
        primes.append(prime)
        digits.append(digit)
        product *= prime
    cells = np.nonzero(np.any(digits, axis=0))
    values = np.zeros(len(cells[0]), object)
    for prime, digit in zip(reversed(primes), reversed(digits), strict=True):
        values = values * prime + digit[cells].astype(object)
    ways = np.zeros(digits[0].shape, object)
    ways[cells] = values
    return ways


@lru_cache(maxsize=16)
def _binomials(n: int, k: int, modulus: int) -> Floats:
    """Pascal's triangle up to C(n, k), modulo `modulus` unless that is 0."""
    table = np.zeros((n + 1, k + 1))
    table[:, 0] = 1
    with np.errstate(over="ignore"):
        for row in range(n):
            sums = table[row, 1:] + table[row, :-1]
            table[row + 1, 1:] = sums % modulus if modulus else sums
    return table
