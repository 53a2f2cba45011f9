"""Laws given by disjoint events, with the training minimisers on each."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import mul
from typing import NamedTuple, TypeAlias

from gmpy2 import mpq

from exactbounds.exact.rationals import exact_sum
from exactbounds.exact.series import Integer
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.event_law import EventLaw
from exactbounds.laws.counted.events import Events, Outcome, Polynomial
from exactbounds.laws.counted.forms import F, Key
from exactbounds.laws.counted.marked import counts_up_to
from exactbounds.laws.counted.scale import Monomial, scale_for

Label: TypeAlias = tuple[Key, int]
"""A member's key, if that is asked for, and its errors apart from the fixed ones."""


class Draw(NamedTuple):
    """On this event the minimisers make `train` errors, and one of them is drawn uniformly.

    `counts[i]` of them have the label with the number `first + i`.
    """

    event: Polynomial
    train: int
    first: int
    counts: Sequence[Integer]


def drawn_events(draws: Iterable[Draw], labels: Sequence[Label]) -> Events:
    """The event of each outcome. A key that is never chosen is there too."""
    found: dict[Outcome, dict[Monomial, mpq]] = defaultdict(lambda: defaultdict(mpq))
    for event, train, first, counts in _within_limit(draws):
        total = sum(counts)
        for (key, errors), count in zip(labels[first : first + len(counts)], counts, strict=True):
            if count:
                polynomial, share = found[Outcome(key, train, errors)], mpq(count, total)
                for monomial, weight in event.items():
                    polynomial[monomial] += share * weight
    for key, errors in labels:
        if key:
            found.setdefault(Outcome(key, 0, errors), {})
    return Events.of_fractions(found)


def _within_limit(draws: Iterable[Draw]) -> Iterator[Draw]:
    terms = 0
    for draw in draws:
        terms += len(draw.event) * (len(draw.counts) - draw.counts.count(0))
        require_room("the law", terms)
        yield draw


class DrawnLaw(EventLaw[F]):
    """A randomized law. The numbers of minimisers have a huge common multiple, so Q and the mean
    divide by each of them last, and never form the events.
    """

    @abstractmethod
    def list_draws(self) -> tuple[Iterable[Draw], Sequence[Label]]:
        """The draws, and their labels."""

    @cached_property
    def _drawn(self) -> tuple[list[Draw], Sequence[Label]]:
        draws, labels = self.list_draws()
        return list(_within_limit(draws)), labels

    def list_events(self) -> Events:
        return drawn_events(*self._drawn)

    def error_counts(self) -> Sequence[int]:
        return [self.m + errors for _, errors in self._drawn[1]]

    def tail(self, eps: mpq) -> mpq:
        limits = [self.splits.threshold(errors, eps) for errors in self.error_counts()]

        def by_limit(draw: Draw) -> dict[int, Integer]:
            weights: dict[int, Integer] = {}
            for limit, count in zip(limits[draw.first :], draw.counts, strict=False):
                if count and (z := min(limit - draw.train, self.m)) >= 0:
                    weights[z] = weights.get(z, 0) + count
            return weights

        return self._average(self.m, list(map(by_limit, self._drawn[0])))

    def mean(self) -> mpq:
        draws, labels = self._drawn
        errors = [errors * self.ell for _, errors in labels]
        weights = [
            {0: sum(map(mul, counts, errors[first:])) - sum(counts) * train * self.L}
            for _, train, first, counts in draws
        ]
        return self._average(0, weights) / (self.ell * self.splits.k)

    def _average(self, m: int, weights: Sequence[Mapping[int, Integer]]) -> mpq:
        """The sum, over the draws and each z, of weight P[the event and s <= z] / minimisers."""
        pairs = list(zip(self._drawn[0], weights, strict=True))
        points = {(z, u, v) for draw, by_limit in pairs for z in by_limit for u, v in draw.event}
        scale = scale_for(self.splits, m, max((u + v for _, u, v in points), default=0))
        require_time("the law", 20 * len(points), scale.total.bit_length())
        require_room("the law", len(points), scale.total.bit_length())
        splits = counts_up_to(scale, m, points)
        sums: dict[Integer, Integer] = defaultdict(int)
        for draw, by_limit in pairs:
            total = sum(draw.counts)
            for (u, v), ways in draw.event.items():
                sums[total] += ways * sum([n * splits[z, u, v] for z, n in by_limit.items()])
        return exact_sum(mpq(count, total) for total, count in sums.items()) / scale.total
