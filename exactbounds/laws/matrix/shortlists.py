"""The columns with the fewest errors, which nearly always decide the choice.

Poor models make most of the disputed rows, and are hardly ever chosen. Let Q' be the Q of a
shortlist of the best columns, and call the others outsiders. For every method

    Q' <= Q <= Q' + P[an outsider is chosen].

An outsider that takes the place of a listed column overfits no less: it has no more training errors
and no fewer errors in all, or else it was chosen for the largest delta. And it is chosen only if it
does not lose to one given rival.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from math import erfc
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactbounds.exact.binomials import binomial, binomial_row
from exactbounds.exact.splits import Splits
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.law import Algorithm
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.routes import MAX_CELLS
from exactbounds.matrices.error_matrix import Floats, Integers

WIDE = 256  # disputed rows
UNLIKELY = mpq(1, 2**32)

_AIMS = (0.3, 0.03, 3e-3, 3e-4, 1e-5, 1e-7)
_RIVALS = 16  # an outsider's rival is one of so many best columns
_WORTH_IT = 0.8  # the share of the disputed rows that a shortlist may keep


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The contest among the best columns, and roughly the chance that an outsider is chosen."""

    contest: Contest
    aim: float = 0.0
    bound_outsiders: Callable[[], dict[Algorithm, mpq]] = dict

    @cached_property
    def outsiders(self) -> dict[Algorithm, mpq]:
        """{position: at least the probability that it is chosen}."""
        return self.bound_outsiders()


def reach(objects: Any) -> Any:
    """How far from its mean the number of so many objects that are in control is likely to be.

    It is further with probability at most 2 exp(-24), by Hoeffding's inequality. So the chance
    that one of two such numbers is further is below `UNLIKELY`, with room for rounding.
    """
    return np.sqrt(12 * objects)


def shortlists(whole: Contest) -> Iterator[Shortlist]:
    """Ever longer shortlists, of which the last has every column. Only a wide contest has more."""
    if whole.n >= WIDE or whole.table_size > MAX_CELLS:
        yield from _proper_shortlists(whole)
    yield Shortlist(whole)


def _proper_shortlists(whole: Contest) -> Iterator[Shortlist]:
    """For each aim, the shortest list that seems to meet it. Floats only choose the lengths."""
    ranking = np.argsort(whole.errors, kind="stable")
    duels, rough = _hardest_duels(whole, ranking[:_RIVALS])
    left_out = np.cumsum(rough[ranking][::-1])[::-1]
    lengths = {max(1, int((left_out > aim).sum())): aim for aim in _AIMS}
    survival = cache(partial(_survival, whole.splits))

    def bound(columns: Integers) -> dict[Algorithm, mpq]:
        return {int(whole.positions[a]): survival(*duels[a].tolist()) for a in columns}

    for length, aim in lengths.items():
        contest = whole.among(np.sort(ranking[:length]))
        if contest.n < _WORTH_IT * whole.n:
            yield Shortlist(contest, aim, partial(bound, ranking[length:]))


def _hardest_duels(contest: Contest, rivals: Integers) -> tuple[Integers, Floats]:
    """For each column, the duel with a rival that it is least likely to survive.

    Gives the arguments of `_survival`, and its value by the normal approximation.
    """
    L, control = contest.splits.L, contest.splits.k / contest.splits.L
    both = (contest.words & contest.words[b] for b in rivals)
    shared = np.array([np.bitwise_count(words).sum(axis=1) for words in both], np.int64)
    p, r = contest.errors - shared, contest.errors[rivals, None] - shared
    margins = contest.margins(np.arange(contest.D), rivals[:, None])
    variance = (p + r - (p - r) ** 2 / L) * control * (1 - control)
    scores = (margins - 0.5 - (p - r) * control) / np.sqrt(2 * variance + 1e-9)
    scores[np.arange(len(rivals)), rivals] = -np.inf  # no column is its own rival
    hardest = scores.argmax(axis=0), np.arange(contest.D)
    duels = np.column_stack([p[hardest], r[hardest], margins[hardest]])
    return duels, np.array([erfc(score) / 2 for score in scores[hardest]])


def _survival(splits: Splits, p: int, r: int, margin: int) -> mpq:
    """At least P[of p objects, at least `margin` more are in control than of r others].

    >>> _survival(Splits(4, 2), 1, 1, 1)
    mpq(1,3)
    """
    (L, ell), share, walker = splits, splits.k / splits.L, TailWalker()
    if margin - (p - r) * share > reach(p) + reach(r):
        return UNLIKELY
    first, last = max(0, int(r * share - reach(r))), min(r, int(r * share + reach(r)) + 1)
    ways = sum(
        choices * walker.at(L - r, ell - (r - j), p, p - j - margin)
        for j, choices in enumerate(binomial_row(r, last, first), first)
    )
    return mpq(ways, binomial(L, ell)) + UNLIKELY * (last - first < r)
