"""Monte Carlo estimates, each with a confidence interval that holds for any number of splits."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import partial
from math import inf, log, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbounds.deadline import Deadline
from exactbounds.errors import InputError, LimitError
from exactbounds.exact.rationals import Numeric, fraction, integer, rational
from exactbounds.laws.matrix.contest import Contest, Words, packed
from exactbounds.laws.matrix.outcomes import Outcome, OutcomeLaw
from exactbounds.laws.matrix.own_method import OwnMethod
from exactbounds.laws.matrix.tally import frequencies
from exactbounds.matrices.error_matrix import Integers, as_matrix
from exactbounds.parallel import map_parts
from exactbounds.printing.decimals import decimal

if TYPE_CHECKING:
    from concurrent.futures import Executor

DEFAULT_SPLITS = 100_000
MAX_SPLITS = 10**9

_PARTS = 64
_SMALLEST_PART, _LARGEST_PART = 1 << 12, 1 << 18
_WORDS_AT_ONCE = 1 << 19
_COIN_BITS = 8
_GRID = 10**12  # an interval's ends are rounded outwards to multiples of 1/_GRID


class Estimate(NamedTuple):
    """A sampled value and its confidence interval."""

    value: Fraction
    low: Fraction
    high: Fraction

    def __str__(self) -> str:
        low, high = decimal(self.low, 4, "down"), decimal(self.high, 4, "up")
        return f"{decimal(self.value, 4)} (sampled; interval {low} to {high})"


class Sample:
    """The outcomes of independent random splits. `law` is their empirical law."""

    def __init__(self, law: OutcomeLaw, confidence: Fraction, eps: mpq | None) -> None:
        self.law, self.confidence, self._eps = law, confidence, eps
        self.splits = int(law.counts.total)

    def Q(self, eps: Numeric | None = None) -> Estimate:
        """P[delta >= eps], with the exact (Clopper-Pearson) interval."""
        threshold = self._eps if eps is None else rational(eps, "eps")
        if threshold is None:
            raise InputError("give eps")
        return self._tail(threshold)

    def quantile(self, p: Numeric) -> Estimate:
        """The largest eps with Q(eps) >= 1 - p, with the interval of the order statistics."""
        quantile = self.law.splits.quantile
        low = quantile(lambda eps: mpq(self._tail(eps).low), p)
        high = quantile(lambda eps: mpq(self._tail(eps).high), p)
        return Estimate(self.law.quantile(p), fraction(low), fraction(high))

    def eof(self) -> Estimate:
        """E delta, with the empirical Bernstein interval of Maurer and Pontil."""
        mean, n = self.law.eof(), self.splits
        if n == 1:
            return Estimate(mean, Fraction(-1), Fraction(1))
        squares = sum(
            times * self.law.splits.delta(*cell) ** 2
            for cell, times in self.law.counts.cells.items()
        )
        variance = float(squares - n * mpq(mean) ** 2) / (n - 1)
        surprise = log(4 / (1 - self.confidence))
        radius = sqrt(2 * variance * surprise / n) + 2 * 7 * surprise / (3 * (n - 1))
        return _outwards(mean, float(mean) - radius, float(mean) + radius, least=-1)

    def __repr__(self) -> str:
        found = "" if self._eps is None else f": Q({self._eps}) = {self.Q()}"
        return f"<Sample of {self.splits} splits, {self.law.method} method{found}>"

    def _tail(self, eps: mpq) -> Estimate:
        from scipy.special import betaincinv

        share, n, risk = self.law.tail(eps), self.splits, float(1 - self.confidence) / 2
        if not -1 < eps <= 1:
            return Estimate(*[fraction(share)] * 3)
        hits = int(share * n)
        low = betaincinv(hits, n - hits + 1, risk) if hits else 0.0
        high = 1 - betaincinv(n - hits, hits + 1, risk) if hits < n else 1.0
        return _outwards(fraction(share), low, high, least=0)


def sample(
    matrix: Any,
    ell: object,
    eps: Numeric | None = None,
    *,
    method: Any = "pessimistic",
    splits: object = DEFAULT_SPLITS,
    seed: object = 0,
    confidence: Numeric = "0.95",
    executor: Executor | None = None,
) -> Sample:
    """Estimate the law of a matrix from `splits` independent random splits.

    The same seed gives the same result on any number of workers. `method` is as for the exact
    law. `eps` is only a default for `Sample.Q`.

    >>> found = sample([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2, splits=1000).Q("1/2")
    >>> found.low < Fraction(5, 6) < found.high
    True
    """
    threshold = None if eps is None else rational(eps, "eps")
    level, parts = _checked_confidence(confidence), _parts(splits, seed)
    if callable(method):
        own = OwnMethod.of(matrix, ell, method)
        sizes, name, columns, draw = own.splits, own.name, own.columns, partial(_draw_own, own)
    else:
        contest = Contest.checked(matrix := as_matrix(matrix), ell, method)
        sizes, name, columns = contest.splits, contest.method, range(matrix.D)
        draw = partial(_draw, contest.without_hopeless())
    outcomes: Counter[Outcome] = Counter()
    for found in map_parts(draw, parts, executor, "Sampling"):
        outcomes.update(found)
    return Sample(OutcomeLaw(sizes, name, outcomes, columns), level, threshold)


class _Part(NamedTuple):
    splits: int
    seed: tuple[int, int]


def _parts(splits: object, seed: object) -> list[_Part]:
    total, start = integer(splits, "splits"), integer(seed, "seed")
    if total < 1 or start < 0:
        raise InputError(f"need splits >= 1 and seed >= 0, but they are {total} and {start}")
    if total > MAX_SPLITS:
        raise LimitError(f"the number of splits is past the limit of {MAX_SPLITS:,}")
    length = min(max(total // _PARTS + 1, _SMALLEST_PART), _LARGEST_PART)
    return [_Part(min(length, total - done), (done, start)) for done in range(0, total, length)]


def _checked_confidence(confidence: Numeric) -> Fraction:
    level = fraction(rational(confidence, "confidence"))
    if not 0 < level <= 1 - Fraction(1, _GRID):
        raise InputError(f"need 0 < confidence < 1, such as 0.95, but it is {confidence}")
    return level


def _draw(contest: Contest, part: _Part) -> Counter[Outcome]:
    """Only the disputed rows are placed one by one; of the others it is enough to know how many."""
    rng, (L, ell) = np.random.default_rng(part.seed), contest.splits
    n, n1 = contest.n, contest.common_errors
    rows, common, _ = rng.multivariate_hypergeometric([n, n1, L - n - n1], L - ell, part.splits).T
    blocks = np.array_split(rows, len(rows) * (n // 64) // _WORDS_AT_ONCE + 1)
    found = [
        _one_winner_each(rng, contest, control[start : start + contest.splits_at_once])
        for control in (random_subsets(rng, n, sizes) for sizes in blocks)
        for start in range(0, len(control), contest.splits_at_once)
    ]
    columns, errors = np.concatenate(found, axis=1)
    columns, control, times = frequencies(columns, errors + common)
    train = contest.errors[columns] + n1 - control
    lines = zip(contest.positions[columns].tolist(), train.tolist(), control.tolist(), strict=True)
    return Counter(dict(zip(lines, times.tolist(), strict=True)))


def _one_winner_each(rng: np.random.Generator, contest: Contest, control: Words) -> Integers:
    """Two lines: the column that is chosen on each split, and its disputed control errors."""
    splits, columns, errors = contest.winners(control)
    ties = np.bincount(splits)
    chosen = np.cumsum(ties) - ties + rng.integers(ties)
    return np.array([columns[chosen], errors[chosen]])


def _draw_own(own: OwnMethod, part: _Part) -> Counter[Outcome]:
    rng, (L, ell) = np.random.default_rng(part.seed), own.splits
    return own.on_splits((rng.permutation(L) < ell for _ in range(part.splits)), Deadline(inf))


def random_subsets(rng: np.random.Generator, n: int, sizes: Integers) -> Words:
    """For each size, a uniformly random subset of n things; far faster than a shuffle.

    Coins give a set of about that size. Random things are then put in, or taken out, until the
    size is right. No step favours one thing over another, so the result is uniform.
    """
    everything = packed(np.ones((1, n), bool))
    share = float(sizes.mean()) / max(n, 1)
    are_large = share > 0.5  # the coins overshoot, since a rare thing takes long to hit
    odds = np.clip(int(share * 2**_COIN_BITS) + (1 if are_large else -1), 0, 2**_COIN_BITS - 1)
    sets = np.tile(everything * are_large, (len(sizes), 1))
    for place in range(_COIN_BITS):  # each turn takes the chance p of a thing to (p + digit)/2
        coins = rng.integers(1 << 64, size=sets.shape, dtype=np.uint64) & everything
        sets = sets | coins if odds >> place & 1 else sets & coins
    missing = sizes - np.bitwise_count(sets).sum(axis=1, dtype=np.int64)
    lines = np.flatnonzero(missing)
    while len(lines):
        things = rng.integers(n, size=len(lines), dtype=np.uint64)
        word, bit = things >> 6, 1 << (things & 63)
        flips = (sets[lines, word] & bit == 0) == (missing[lines] > 0)
        sets[lines, word] ^= bit * flips
        missing[lines] -= np.sign(missing[lines]) * flips
        lines = lines[missing[lines] != 0]
    return sets


def _outwards(value: Fraction, low: float, high: float, least: int) -> Estimate:
    """Widen an interval by more than its floating-point error, within least <= value <= 1."""
    ends = Fraction(int(low * _GRID) - 2, _GRID), Fraction(int(high * _GRID) + 2, _GRID)
    return Estimate(value, max(ends[0], Fraction(least)), min(ends[1], Fraction(1)))
