"""Two free blocks that fill the sample: the ball, the cube, and layers of them.

The choice depends only on s, the number of the first block's objects in training. With c of that
block in control, the member (t, u) makes at least max(0, t - c) + max(0, u - (k - c)) training
errors.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import TypeAlias, TypeVar

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.rationals import exact_sum
from exactbounds.exact.series import Integer
from exactbounds.exact.splits import Splits
from exactbounds.laws.counted.effort import require_fractions, require_room, require_time
from exactbounds.laws.counted.events import common_denominator
from exactbounds.laws.counted.family_law import Setting
from exactbounds.laws.counted.forms import Ball, Key, Layer
from exactbounds.laws.counted.law import CountedLaw
from exactbounds.laws.counted.marked import Marked
from exactbounds.laws.law import Counts

F = TypeVar("F", Ball, Layer)

Member: TypeAlias = tuple[int, int]  # t, u
Choice: TypeAlias = tuple[int, Mapping[Member, Integer]]
"""The training errors, and for each (t, u) that may be chosen, in how many ways."""


class FillingLaw(CountedLaw[F]):
    """The law that follows from the choice for each s."""

    def __init__(self, setting: Setting, splits: Splits) -> None:
        CountedLaw.__init__(self, setting, splits)
        self.block = Marked(splits, self.form[0])

    @cached_property
    def values(self) -> range:
        """The possible s."""
        return self.block.values()

    @abstractmethod
    def choice(self, s: int) -> Choice:
        """What is chosen, given s."""

    @abstractmethod
    def members(self) -> Iterable[Member]:
        """Every (t, u) of the family."""

    @abstractmethod
    def ties(self) -> tuple[int, int]:
        """About how many (s, t, u) a random choice is among, and the bits of their ways."""

    def _choices(self, what: str) -> Iterator[tuple[int, Choice]]:
        count, bits = self.ties() if self.method == "randomized" else (0, 0)
        require_time(what, 5 * count, bits + self.block.total.bit_length())
        require_room(what, count, bits + self.block.total.bit_length())
        return ((s, self.choice(s)) for s in self.values)

    def count(self) -> Counts:
        require_room("the joint law", len(self.values), self.block.total.bit_length())
        choices = [choice for _, choice in self._choices("the joint law")]
        totals = [sum(ways.values()) for _, ways in choices]
        denominator = common_denominator(totals, len(totals))
        shared = sum(len(ways) for _, ways in choices)
        require_time("the joint law", shared, 10 * denominator.bit_length())
        cells: dict[tuple[int, int], mpz] = defaultdict(mpz)
        masses = self.block.counts(self.values)
        for (train, ways), total, mass in zip(choices, totals, masses, strict=True):
            by_errors: dict[int, Integer] = defaultdict(int)
            for member, number in ways.items():
                by_errors[sum(member)] += number
            unit = mass * divexact(denominator, total)
            for errors, number in by_errors.items():
                cells[train, errors - train] += unit * number
        return Counts(dict(cells), self.block.total * denominator)

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        def counted(item: tuple[int, Choice]) -> tuple[dict[Member, Integer], Integer]:
            _, (train, ways) = item
            least = 0 if eps is None else self.splits.least_errors(train, eps)
            return {key: n for key, n in ways.items() if sum(key) >= least}, sum(ways.values())

        parts: dict[Key, list[mpq]] = {member: [] for member in self.members()}
        chosen = min(len(parts), len(self.values))
        require_fractions("the selection", chosen, self.block.total.bit_length())
        for (ways, total), run in groupby(self._choices("the selection"), counted):
            values = [s for s, _ in run]
            if ways:
                mass = self.block.count_between(values[0], values[-1])
                for member, number in ways.items():
                    parts[member].append(mpq(mass * number, total))
        return {member: exact_sum(each) / self.block.total for member, each in parts.items()}

    def mean(self) -> mpq:
        means = [self.scaled_mean(s) for s in self.values]
        return self.average(self.values, means) / (self.ell * self.splits.k)

    @abstractmethod
    def scaled_mean(self, s: int) -> int | mpq:
        """ell k E[delta | s]."""

    def average(self, values: range, numbers: Sequence[int | mpq]) -> mpq:
        """The sum of P[s] * number over these values of s."""
        whole = [int(x) if x.denominator == 1 else 0 for x in numbers]
        broken = {s: x for s, x in zip(values, numbers, strict=True) if x.denominator != 1}
        masses = zip(self.block.counts(broken), broken.values(), strict=True)
        total = self.block.weighted(values, whole) + exact_sum(mass * x for mass, x in masses)
        return total / self.block.total
