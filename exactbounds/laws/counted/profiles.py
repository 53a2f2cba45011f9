"""How many extra errors the choice from stars has, as polynomials in Y."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from gmpy2 import mpq

from exactbounds.exact.binomials import binomial_row
from exactbounds.exact.series import Integer
from exactbounds.laws.counted.bands import Row, band_sum
from exactbounds.laws.counted.effort import require_room
from exactbounds.laws.counted.events import Polynomial
from exactbounds.laws.counted.forms import Star
from exactbounds.laws.counted.marked import Marked


class Profile(ABC):
    """The chosen member has `step` * level extra errors, with 0 <= level <= `top`.

    The rows are probabilities times `denominator`, and have about `width` terms.
    """

    step: int
    top: int
    width: int
    denominator: Integer = 1

    @abstractmethod
    def reach(self, level: int) -> Row:
        """P[the level is at least this], for 1 <= level <= top."""

    @abstractmethod
    def prepare(self, levels: Sequence[int]) -> None:
        """Get ready to give `reach` at these rising levels, or refuse if that is too much."""

    def band_sum(self, fixed: Marked, values: range, levels: Sequence[int]) -> mpq:
        """P[s is below the values, or is one of them and the level for it is reached]."""
        return band_sum(fixed, values, list(map(self.reach, levels)), self.denominator)

    def exact(self, last: int) -> list[Row]:
        """P[the level is d] for each d <= last."""
        last = min(last, self.top)
        require_room("the law", last)
        levels = range(1, min(last + 1, self.top) + 1)
        self.prepare(levels)
        rows = [{0: self.denominator}, *map(self.reach, levels), {}]
        return [combined([(1, rows[d]), (-1, rows[d + 1])]) for d in range(last + 1)]

    def mean(self) -> Row:
        """The mean level."""
        require_room("the law", self.top)
        levels = range(1, self.top + 1)
        self.prepare(levels)
        return combined((1, self.reach(level)) for level in levels)


class PessimisticStar(Profile):
    """The longest run wins: it reaches level d unless all c chains that long are broken by then.

    So reach(d) = 1 - (1 - Y**(d step))**c.
    """

    def __init__(self, star: Star) -> None:
        self._lengths = sorted(star.lengths)
        self.step, self.top, self.width = star.step, max(star.lengths, default=0), len(star.lengths)

    def prepare(self, levels: Sequence[int]) -> None:
        require_room("the law", len(levels) * self.width, self.width)

    def reach(self, level: int) -> Row:
        chains, run = self.width - bisect_left(self._lengths, level), level * self.step
        return {i * run: weight for i, weight in _inclusion_exclusion(chains)}


@lru_cache(maxsize=8)
def _inclusion_exclusion(count: int) -> list[tuple[int, Integer]]:
    return [(i, -((-1) ** i) * ways) for i, ways in enumerate(binomial_row(count, count, 1), 1)]


def combined(terms: Iterable[tuple[Integer, Row]]) -> Row:
    """The sum of factor * row."""
    total: Row = defaultdict(int)
    for factor, row in terms:
        for power, weight in row.items():
            total[power] += factor * weight
    return {power: total[power] for power in sorted(total) if total[power]}


def in_Y(row: Row) -> Polynomial:
    """The row as a polynomial in X and Y."""
    return {(0, power): weight for power, weight in row.items()}
