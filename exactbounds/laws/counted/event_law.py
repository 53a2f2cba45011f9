"""The law that a list of events gives."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from gmpy2 import mpq, mpz

from exactbounds.exact.series import Integer
from exactbounds.laws.counted.conditional import ConditionalLaw, Extent
from exactbounds.laws.counted.effort import require_fractions
from exactbounds.laws.counted.events import Events, Outcome
from exactbounds.laws.counted.forms import F, Key
from exactbounds.laws.counted.marked import counts_up_to
from exactbounds.laws.counted.scale import Point, Scale, scale_for


class EventLaw(ConditionalLaw[F]):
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
        return self.events.counts(scale)

    def extent(self) -> Extent:
        events = self.events
        return Extent(len(events.polynomials), events.operations, events.degree, events.denominator)
