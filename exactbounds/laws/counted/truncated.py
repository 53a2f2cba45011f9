"""The randomized method on stars whose levels may only sum to a cap: the truncated nets.

The stars no longer choose on their own. A split leaves some number of minimisers at each level,
and the polynomial of those numbers is the product of the stars', cut off at the cap. Splits with
equal products are merged star by star, so for a fixed cap the time is polynomial in the stars.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import prod
from typing import TypeAlias

from gmpy2 import mpq, mpz, unpack

from exactbounds.exact.binomials import binomial
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.events import Events, Outcome, each_broken
from exactbounds.laws.counted.forms import Key, Stars
from exactbounds.laws.counted.law import EventLaw
from exactbounds.laws.counted.scale import Monomial
from exactbounds.laws.counted.star_members import Pick, by_key, member_classes, outcome_of

_States: TypeAlias = dict[tuple[int, int, int], int]
"""{(the minimisers of each level, packed; chains broken; levels in control): ways}."""

_Fractions: TypeAlias = dict[Outcome, dict[Monomial, mpq]]


class RandomTruncatedLaw(EventLaw[Stars]):
    """The randomized law of `Stars` with a cap."""

    @property
    def _cap(self) -> int:
        return self.form.cap or 0

    @property
    def _width(self) -> int:
        """Enough bits for the number of members at one level."""
        chains = sum(len(star.lengths) for star in self.form.stars)
        return int(binomial(chains + self._cap, chains).bit_length())

    def list_events(self) -> Events:
        step, found = self.form.stars[0].step, _fractions()
        picks = [Pick(0, max(star.lengths), star) for star in self.form.within(self.splits.k)]
        for (packed, broken, levels), ways in self._states(picks).items():
            counts = unpack(mpz(packed), self._width)
            total = sum(counts)
            for level, count in enumerate(counts):
                found[Outcome((), 0, level * step)][broken, levels] += mpq(ways * count, total)
        return _expanded(found, step)

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        classes = member_classes(self.form, self.form.within(self.splits.k), self.method)
        found = _fractions()
        for number, picks in enumerate(classes):
            polynomial = found[outcome_of(number, picks)]
            for (packed, broken, levels), ways in self._states(picks, len(classes)).items():
                polynomial[broken, levels] += mpq(ways, sum(unpack(mpz(packed), self._width)))
        return by_key(classes, self.shares_of(_expanded(found, self.form.stars[0].step), eps))

    def _states(self, picks: Sequence[Pick], repeats: int = 1) -> _States:
        """The splits on which every pick lies in control."""
        width = self._width
        factors = {pick: _star_states(pick, width) for pick in set(picks)}
        most = prod(binomial(len(factors[pick]) + n - 1, n) for pick, n in Counter(picks).items())
        work = most * sum(len(factors[pick]) for pick in picks) // self._cap
        require_room("the law of the truncated net", most * self._cap)
        require_time("the law of the truncated net", work * repeats)
        mask, states = (1 << width * (self._cap + 1)) - 1, {(1, 0, 0): 1}
        for pick in picks:
            before, states = states, defaultdict(int)
            for (own, broken, levels), ways in factors[pick].items():
                for (packed, u, v), ways_before in before.items():
                    states[packed * own & mask, u + broken, v + levels] += ways_before * ways
        return states


def _star_states(pick: Pick, width: int) -> _States:
    others = list(pick.star.lengths)
    others.remove(pick.length)
    states = {(1, 0, 0): 1}
    for least, length in [(pick.level, pick.length), *((0, other) for other in others)]:
        require_room("the law of the truncated net", len(states) * length, width * length)
        before, states = states, defaultdict(int)
        for run in range(least, length + 1):
            members = sum(1 << width * level for level in range(1, run + 1))
            for (packed, u, v), ways in before.items():
                states[packed + members, u + (run < length), v + run] += ways
    return states


def _fractions() -> _Fractions:
    return defaultdict(lambda: defaultdict(mpq))


def _expanded(found: _Fractions, step: int) -> Events:
    """Put (1 - Y**step)**broken Y**(levels step) for each (broken, levels)."""
    result = _fractions()
    for outcome, polynomial in found.items():
        terms = result[outcome]
        for (broken, levels), weight in polynomial.items():
            for (u, v), ways in each_broken(broken, step).items():
                terms[u, v + levels * step] += ways * weight
    return Events.of_fractions(result)
