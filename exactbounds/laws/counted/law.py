"""What the laws of all numeric families share, and the law that a list of events gives."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from typing import Generic, TypeVar

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import Numeric, fraction
from exactbounds.exact.series import Integer
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import mass
from exactbounds.laws.counted.effort import require_fractions, require_room, require_time
from exactbounds.laws.counted.events import Events, Outcome
from exactbounds.laws.counted.family_law import FamilyLaw, Setting
from exactbounds.laws.counted.forms import Form, Key
from exactbounds.laws.counted.marked import Marked, counts_up_to
from exactbounds.laws.counted.scale import Point, Scale, scale_for
from exactbounds.laws.law import Algorithm, Counts, Law

F = TypeVar("F", bound=Form)


class CountedLaw(FamilyLaw, Generic[F]):
    """The law of a family of one form."""

    def __init__(self, setting: Setting, splits: Splits) -> None:
        FamilyLaw.__init__(self, setting, splits)
        self.form: F = setting.shape.form  # type: ignore[assignment]  # the route saw to that
        self.fixed = Marked(splits, setting.m)

    def resume(self, before: Law) -> None:
        if isinstance(before, CountedLaw):
            self.fixed.resume(before.fixed)

    @abstractmethod
    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        """`shares` under the form's own keys. Every key is there, even if its share is 0."""

    @abstractmethod
    def error_counts(self) -> Sequence[int]:
        """Every number of errors, the m included, that the chosen algorithm may have."""

    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        shares = {self.shape.key(own): share for own, share in self.own_shares(eps).items()}
        return {key: shares[key] for key in sorted(shares)}

    def joint(self) -> dict[tuple[int, int], Fraction]:
        cells, total = self.counts
        require_fractions("the joint law", len(cells), total.bit_length())
        return super().joint()

    def threshold_at(self, p: Numeric) -> mpq:
        return self.splits.quantile(self.tail, p, self.error_counts())


class EventLaw(CountedLaw[F]):
    """A law that follows from one polynomial in X and Y for each outcome of the choice."""

    @abstractmethod
    def list_events(self) -> Events:
        """The events of the outcomes. Their keys may be left out."""

    @cached_property
    def events(self) -> Events:
        """The events, kept."""
        return self.list_events()

    def error_counts(self) -> Sequence[int]:
        return sorted({self.m + outcome.errors for outcome in self.events.polynomials})

    def tail(self, eps: mpq) -> mpq:
        weights: dict[Point, Integer] = defaultdict(int)
        for outcome, z in self._thresholds(self.events, eps):
            for (u, v), weight in self.events.polynomials[outcome].items():
                weights[z, u, v] += weight
        scale = scale_for(self.splits, self.m, self.events.degree)
        counts = counts_up_to(scale, self.m, [point for point in weights if weights[point]])
        total = sum(weights[point] * count for point, count in counts.items())
        return mpq(total, scale.total * self.events.denominator)

    def mean(self) -> mpq:
        return self.mean_of(self.events)

    def mean_of(self, events: Events) -> mpq:
        """E delta under these events. The fixed errors add nothing to it."""
        weights: dict[Point, Integer] = defaultdict(int)
        for (_, train, errors), polynomial in events.polynomials.items():
            for (u, v), weight in polynomial.items():
                weights[0, u, v] += weight * (errors * self.ell - train * self.L)
        scale, points = scale_for(self.splits, 0, events.degree), sorted(weights)
        total = scale.weighted(0, points, [weights[point] for point in points])
        return mpq(total, scale.total * events.denominator * self.ell * self.splits.k)

    def shares_of(self, events: Events, eps: mpq | None) -> dict[Key, mpq]:
        """`shares` for the keys of these events."""
        scale = scale_for(self.splits, 0 if eps is None else self.m, events.degree)
        bits = scale.total.bit_length() + events.denominator.bit_length()
        require_fractions("the shares", sum(map(bool, events.polynomials.values())), bits)
        counts = events.counts(scale) if eps is None else self._overfitting(events, scale, eps)
        totals = dict.fromkeys((outcome.key for outcome in events.polynomials), mpz(0))
        for outcome, count in counts.items():
            totals[outcome.key] += count
        denominator = scale.total * events.denominator
        return {key: mpq(total, denominator) for key, total in totals.items()}

    def _overfitting(self, events: Events, scale: Scale, eps: mpq) -> dict[Outcome, mpz]:
        thresholds, polynomials = dict(self._thresholds(events, eps)), events.polynomials
        events.require_time(scale)
        points = {(z, u, v) for each, z in thresholds.items() for u, v in polynomials[each]}
        counts = counts_up_to(scale, self.m, points)
        return {
            each: sum((w * counts[z, u, v] for (u, v), w in polynomials[each].items()), mpz(0))
            for each, z in thresholds.items()
        }

    def _thresholds(self, events: Events, eps: mpq) -> Iterator[tuple[Outcome, int]]:
        """For each outcome that can overfit, the most fixed errors in training that let it."""
        for outcome in events.polynomials:
            z = self.splits.threshold(self.m + outcome.errors, eps) - outcome.train
            if z >= 0:
                yield outcome, min(z, self.m)

    def conditional(self, scale: Scale) -> Mapping[Outcome, mpz]:
        """The count of each outcome, out of the scale's total times the `denominator`."""
        return self.events.counts(scale)

    def extent(self) -> tuple[int, int, int, Integer]:
        """For `conditional`: the outcomes, the operations, the degree and the denominator."""
        events = self.events
        return len(events.polynomials), events.operations, events.degree, events.denominator

    def expectation(self, function: Callable[[int, int], mpq], degree: float) -> mpq:
        """A polynomial in s is a sum of multiples of C(s, j), by Newton's differences, and
        C(s, j) counts the sets of j fixed errors that lie in training.
        """
        if degree >= self.fixed.high - self.fixed.low:
            return super().expectation(function, degree)
        (L, ell), m, orders = self.splits, self.m, range(int(degree) + 1)
        outcomes, operations, objects, denominator = self.extent()
        scales = [scale_for(Splits(L - j, ell - j), 0, objects) for j in orders]
        bits = scales[0].total.bit_length() + denominator.bit_length()
        require_time("the mean", len(orders) * (operations + outcomes * len(orders)), bits)
        require_room("the mean", outcomes, bits)

        @cache
        def differences(train: int, errors: int) -> list[mpq]:
            row, firsts = [function(s + train, m - s + errors - train) for s in orders], []
            while row:
                firsts.append(row[0])
                row = [after - before for before, after in pairwise(row)]
            return firsts

        total = mpq(0)
        for j, scale in enumerate(scales):
            sums: dict[Integer, mpz] = defaultdict(mpz)  # by denominator, which saves long gcds
            for (_, train, errors), count in self.conditional(scale).items():
                difference = differences(train, errors)[j]
                sums[difference.denominator] += difference.numerator * count
            given = sum(mpq(top, bottom) for bottom, top in sums.items())
            total += binomial(m, j) * mass(L, ell, j, j) * given / (scale.total * denominator)
        return total

    @cached_property
    def _conditionals(self) -> list[tuple[int, Mapping[Outcome, mpz], mpz]]:
        """For each number s of fixed errors in training: s, the counts given s, and their total."""
        values = self.fixed.values()
        outcomes, operations, degree, denominator = self.extent()

        def rest(s: int) -> Scale:
            return scale_for(Splits(self.L - self.m, self.ell - s), 0, degree)

        bits = rest(values[len(values) // 2]).total.bit_length() + denominator.bit_length()
        require_time("the joint law", len(values) * operations, bits)
        require_fractions("the joint law", len(values) * outcomes, bits)
        require_room("the joint law", len(values) * outcomes, bits + self.fixed.total.bit_length())
        scales = map(rest, values)
        return [
            (s, self.conditional(scale), scale.total * denominator)
            for s, scale in zip(values, scales, strict=True)
        ]

    def count(self) -> Counts:
        _, _, degree, denominator = self.extent()
        rows, scale = self._conditionals, scale_for(self.splits, self.m, degree)
        cells: dict[tuple[int, int], mpz] = defaultdict(mpz)
        masses = scale.counts(self.m, [(s, 0, 0) for s, _, _ in rows], denominator)
        for (s, counts, total), ways in zip(rows, masses, strict=True):
            ratio = mpq(ways, total)
            top, bottom = ratio.numerator, ratio.denominator
            for (_, train, errors), count in counts.items():
                cells[s + train, self.m - s + errors - train] += divexact(count, bottom) * top
        return Counts(dict(cells), scale.total * denominator)

    def joint(self) -> dict[tuple[int, int], Fraction]:
        rows = self._conditionals
        if any(outcome.train for outcome in rows[0][1]):
            return super().joint()
        # Each cell is one product of a long fraction and a short one, which is quick to reduce.
        joint = {}
        masses = self.fixed.counts(self.fixed.values())
        for (s, counts, total), count in zip(rows, masses, strict=True):
            chance = mpq(count, self.fixed.total)
            for outcome in sorted(filter(counts.__getitem__, counts)):
                cell = s, self.m - s + outcome.errors
                joint[cell] = fraction(chance * mpq(counts[outcome], total))
        return joint
