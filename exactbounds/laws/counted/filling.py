"""Two free blocks that fill the sample: the ball, the cube, and layers of them.

The choice depends only on s, the number of the first block's objects in training. With c of that
block in control, the member (t, u) makes at least max(0, t - c) + max(0, u - (k - c)) training
errors.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import TypeAlias, TypeVar

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.binomials import binomial_bits, binomial_row, binomial_sum
from exactbounds.exact.rationals import exact_sum
from exactbounds.exact.series import Integer
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.events import common_denominator
from exactbounds.laws.counted.forms import Ball, Key, Layer
from exactbounds.laws.counted.general import best_patterns
from exactbounds.laws.counted.law import CountedLaw
from exactbounds.laws.counted.marked import Marked
from exactbounds.laws.law import Counts

F = TypeVar("F", Ball, Layer)

_Member: TypeAlias = tuple[int, int]  # t, u
_Choice: TypeAlias = tuple[int, Mapping[_Member, Integer]]
"""The training errors, and for each (t, u) that may be chosen, in how many ways."""


class _FillingLaw(CountedLaw[F]):
    @cached_property
    def block(self) -> Marked:
        """The first block."""
        return Marked(self.splits, self.form[0])

    @cached_property
    def values(self) -> range:
        """The possible s."""
        return range(self.block.low, self.block.high + 1)

    @abstractmethod
    def choice(self, s: int) -> _Choice:
        """What is chosen, given s."""

    @abstractmethod
    def members(self) -> Iterable[_Member]:
        """Every (t, u) of the family."""

    @abstractmethod
    def ties(self) -> tuple[int, int]:
        """For the randomized method: about how many (s, t, u) share a choice, and the bits of
        their ways.
        """

    def _choices(self, what: str) -> Iterator[tuple[int, _Choice]]:
        count, bits = self.ties() if self.method == "randomized" else (0, 0)
        require_time(what, 5 * len(self.values))
        require_time(what, 5 * count, bits + self.block.total.bit_length())
        require_room(what, count, bits + self.block.total.bit_length())
        return ((s, self.choice(s)) for s in self.values)

    def count(self) -> Counts:
        require_room("the joint law", len(self.values), self.block.total.bit_length())
        choices = [
            (s, train, ways, sum(ways.values()))
            for s, (train, ways) in self._choices("the joint law")
        ]
        denominator = common_denominator((total for *_, total in choices), len(choices))
        cells: dict[tuple[int, int], mpz] = defaultdict(mpz)
        shared = sum(len(ways) for _, _, ways, _ in choices)
        require_time("the joint law", shared, 10 * denominator.bit_length())
        for (_, train, ways, total), mass in zip(
            choices, self.block.counts(self.values), strict=True
        ):
            by_errors: dict[int, Integer] = defaultdict(int)
            for member, number in ways.items():
                by_errors[sum(member)] += number
            unit = mass * divexact(denominator, total)
            for errors, number in by_errors.items():
                cells[train, errors - train] += unit * number
        return Counts(dict(cells), self.block.total * denominator)

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        def counted(item: tuple[int, _Choice]) -> tuple[dict[_Member, Integer], Integer]:
            _, (train, ways) = item
            least = 0 if eps is None else self.splits.least_errors(train, eps)
            return {key: n for key, n in ways.items() if sum(key) >= least}, sum(ways.values())

        parts: dict[Key, list[mpq]] = {member: [] for member in self.members()}
        for (ways, total), run in groupby(self._choices("the selection"), counted):
            values = [s for s, _ in run]
            if ways:
                mass = self.block.count_between(values[0], values[-1])
                for member, number in ways.items():
                    parts[member].append(mpq(mass * number, total))
        return {member: exact_sum(each) / self.block.total for member, each in parts.items()}

    def mean(self) -> mpq:
        require_time("the mean", 5 * len(self.values))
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


class LayerLaw(_FillingLaw[Layer]):
    """All members have equally many errors, so only `selection` tells the methods apart."""

    def error_counts(self) -> list[int]:
        return [self.form.errors]

    def members(self) -> Iterator[_Member]:
        _, errors, low, high = self.form
        require_room("the selection", high - low + 1, self.block.total.bit_length())
        return ((t, errors - t) for t in range(low, high + 1))

    def _train(self, s: int) -> int:
        (size, errors, low, high), k = self.form, self.splits.k
        return max(0, errors - k, low - (size - s), errors - high - (k - size + s))

    def tail(self, eps: mpq) -> mpq:
        (size, errors, low, high), k = self.form, self.splits.k
        z = self.splits.threshold(errors, eps)
        if z < max(0, errors - k):
            return mpq(0)
        return self.block.up_to(z + size - low) - self.block.up_to(errors - high - k + size - z - 1)

    def scaled_mean(self, s: int) -> int:
        return self.form.errors * self.ell - self._train(s) * self.L

    def count(self) -> Counts:
        require_room("the joint law", len(self.values), self.block.total.bit_length())
        cells: dict[tuple[int, int], mpz] = defaultdict(mpz)
        for s, mass in zip(self.values, self.block.counts(self.values), strict=True):
            train = self._train(s)
            cells[train, self.form.errors - train] += mass
        return Counts(dict(cells), self.block.total)

    def choice(self, s: int) -> _Choice:
        (size, errors, low, high), k = self.form, self.splits.k
        control = size - s
        first, last = (min(max(t, low), high) for t in sorted((control, control + errors - k)))
        if self.method != "randomized" or first == last:
            return self._train(s), {(last, errors - last): 1}
        return self._train(s), {
            (t, errors - t): best_patterns(size, control, t)
            * best_patterns(self.L - size, k - control, errors - t)
            for t in range(first, last + 1)
        }

    def ties(self) -> tuple[int, int]:
        _, errors, low, high = self.form
        values = min(len(self.values), high - low + max(0, errors - self.splits.k))
        return values * (high - low) // 2, (high - low) * self.L.bit_length()


class BallLaw(_FillingLaw[Ball]):
    """If s > radius, the best member wins with s - radius training errors (Tolstikhin).

    Otherwise the minimisers have no training error: t <= c and u <= k - c. Here t belongs to the
    centre's block, also when that is the second.
    """

    @property
    def _best(self) -> int:
        return max(0, self.form.centre - self.form.radius)

    def error_counts(self) -> range:
        return range(self._best, self.form.most + 1)

    def _most_u(self, t: int, room: int) -> int:
        centre, radius, most, _ = self.form
        return min(room, radius - centre + t, most - t)

    def members(self) -> Iterator[_Member]:
        centre, _, most, _ = self.form
        values = range(self._best, min(centre, most) + 1)
        require_room("the selection", len(values))
        tops = [self._most_u(t, self.L - centre) for t in values]
        require_room("the selection", sum(tops))
        return ((t, u) for t, top in zip(values, tops, strict=True) for u in range(top + 1))

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        shares = super().own_shares(eps)
        return {key[::-1]: p for key, p in shares.items()} if self.form.flipped else shares

    def _sole_choice(self, s: int) -> _Member | None:
        """The chosen member, unless the choice is random."""
        centre, radius, most, flipped = self.form
        if s > radius or self.method == "optimistic":
            return self._best, 0
        if self.method == "randomized":
            return None
        control = centre - s
        errors = min(most, self.splits.k, control + radius - s)
        if not flipped:
            return min(control, errors), max(0, errors - control)
        u = min(self.splits.k - control, errors, (radius - centre + errors) // 2)
        return errors - u, u

    def _rows(self, s: int) -> list[tuple[int, mpz, int]]:
        """For each t with no training error: t, its patterns, and the most that u may be."""
        control = self.form.centre - s
        patterns = binomial_row(control, min(control, self.form.most), self._best)
        room = self.splits.k - control
        return [(t, ways, self._most_u(t, room)) for t, ways in enumerate(patterns, self._best)]

    def choice(self, s: int) -> _Choice:
        if member := self._sole_choice(s):
            return max(0, s - self.form.radius), {member: 1}
        rows = self._rows(s)
        second = binomial_row(self.splits.k - self.form.centre + s, max(row[2] for row in rows))
        return 0, {(t, u): ways * second[u] for t, ways, top in rows for u in range(top + 1)}

    def _extent(self) -> tuple[int, int, int, int]:
        """The numbers of s, t and u in the random choices, and the bits of their ways."""
        centre, radius, most, _ = self.form
        most_u = min(radius, most - self._best, self.splits.k)
        first = min(centre, most) - self._best + 1
        bits = binomial_bits(self.splits.k, min(most_u, self.splits.k // 2))
        return len(self._free_of_errors), first, most_u + 1, int(bits) + first

    def ties(self) -> tuple[int, int]:
        values, first, second, bits = self._extent()
        return values * first * second // 6, bits

    @property
    def _free_of_errors(self) -> range:
        """The s for which some member has no training error."""
        return range(self.block.low, min(self.form.radius, self.block.high) + 1)

    def _require_time_for_sums(self) -> None:
        values, first, second, bits = self._extent()
        require_time("the law of the ball", 5 * values)
        if self.method == "randomized" and first > 1:
            require_time("the law of the ball", values * (first + second) * (3 + bits // 200), bits)
            require_room("the law of the ball", second, bits)

    def tail(self, eps: mpq) -> mpq:
        self._require_time_for_sums()
        radius, least = self.form.radius, self.splits.least_errors(0, eps)
        z = self.splits.threshold(self._best, eps)
        far = self.block.up_to(radius + z) - self.block.up_to(radius) if z > 0 else 0
        values = self._free_of_errors
        return far + self.average(values, [self._share_with(s, least) for s in values])

    def _share_with(self, s: int, least: int) -> int | mpq:
        """P[the chosen member has at least this many errors | s], for s <= radius."""
        if least <= self._best:
            return 1
        if member := self._sole_choice(s):
            return int(sum(member) >= least)
        rows = self._rows(s)
        if all(t + top < least for t, _, top in rows):
            return 0
        between = _sums(self.splits.k - self.form.centre + s, rows)
        enough = sum(ways * between(least - t, top) for t, ways, top in rows)
        return mpq(enough, sum(ways * between(0, top) for _, ways, top in rows))

    def mean(self) -> mpq:
        self._require_time_for_sums()
        return super().mean()

    def scaled_mean(self, s: int) -> int | mpq:
        if member := self._sole_choice(s):
            return sum(member) * self.ell - max(0, s - self.form.radius) * self.L
        rows, room = self._rows(s), self.splits.k - self.form.centre + s
        between, lower = (
            _sums(room, rows),
            _sums(max(0, room - 1), rows),
        )  # u C(n, u) = n C(n-1, u-1)
        totals = [ways * between(0, top) for _, ways, top in rows]
        errors = sum(
            t * total + ways * room * lower(0, top - 1)
            for (t, ways, top), total in zip(rows, totals, strict=True)
        )
        return mpq(errors * self.ell, sum(totals))


def _sums(n: int, rows: Sequence[tuple[int, mpz, int]]) -> Callable[[int, int], mpz]:
    """(first, last) -> the sum of C(n, u) between them; from a table if many rows will ask."""
    if len(rows) == 1:
        return lambda first, last: binomial_sum(n, first, last)
    below = [mpz(0), *accumulate(binomial_row(n, max(top for _, _, top in rows)))]
    return lambda first, last: below[last + 1] - below[min(max(first, 0), last + 1)]
