"""The randomized method on stars whose levels may only sum to a cap: the truncated nets.

The stars no longer choose on their own. A split leaves some number of minimisers at each level,
and the polynomial of those numbers is the product of the stars', cut off at the cap. Splits with
equal products are merged, so for a fixed cap the time is polynomial in the stars.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import comb, prod
from typing import TypeAlias

from gmpy2 import mpq, mpz, unpack

from exactbounds.exact.binomials import binomial
from exactbounds.exact.series import Integer
from exactbounds.laws.counted.draws import Draw, DrawnLaw, Label
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.events import Events, Outcome, Polynomial, each_broken
from exactbounds.laws.counted.forms import Key, Stars
from exactbounds.laws.counted.scale import Monomial
from exactbounds.laws.counted.star_members import Pick, by_key, member_classes, outcome_of

_State: TypeAlias = tuple[int, int, int]
"""The minimisers of each level, packed; the chains broken; the levels in control."""

_States: TypeAlias = dict[_State, int]  # in how many ways


class RandomTruncatedLaw(DrawnLaw[Stars]):
    """The randomized law of `Stars` with a cap."""

    @property
    def _cap(self) -> int:
        return self.form.cap or 0

    @property
    def _width(self) -> int:
        """Enough bits for the number of members at one level."""
        chains = sum(len(star.lengths) for star in self.form.stars)
        return int(binomial(chains + self._cap, chains).bit_length())

    def list_draws(self) -> tuple[Iterable[Draw], Sequence[Label]]:
        step, width = self.form.stars[0].step, self._width
        picks = [Pick(0, max(star.lengths), star) for star in self.form.within(self.splits.k)]
        draws = (
            Draw(_event(broken, levels, step, ways), 0, 0, unpack(mpz(packed), width))
            for (packed, broken, levels), ways in self._states(picks).items()
        )
        return draws, [((), level * step) for level in range(self._cap + 1)]

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        classes = member_classes(self.form, self.form.within(self.splits.k), self.method)
        step, width = self.form.stars[0].step, self._width
        found: dict[Outcome, dict[Monomial, mpq]] = {}
        for number, picks in enumerate(classes):
            polynomial = found[outcome_of(number, picks)] = defaultdict(mpq)
            for (packed, broken, levels), ways in self._states(picks, len(classes)).items():
                minimisers = sum(unpack(mpz(packed), width))
                for monomial, weight in _event(broken, levels, step, ways).items():
                    polynomial[monomial] += mpq(weight, minimisers)
        return by_key(classes, self.shares_of(Events.of_fractions(found), eps))

    def _states(self, picks: Sequence[Pick], repeats: int = 1) -> _States:
        """The splits on which every pick lies in control.

        The copies of a pick are dealt out to its own states, one state after another.
        """
        if any(pick.level > pick.length for pick in picks):
            return {}
        width, copies = self._width, Counter(picks)
        free = (binomial(pick.length - pick.level + n, n) for pick, n in copies.items())
        self._require_effort(prod(free), repeats)  # the states of one chain in each star
        mask, states = (1 << width * (self._cap + 1)) - 1, {(1, 0, 0): 1}
        for pick, n in copies.items():
            by_rest, factors = {n: states}, _star_states(pick, width)
            for place, factor in enumerate(factors.items(), 1):
                is_last = place == len(factors)
                work = sum(len(each) * (1 if is_last else n + 1) for n, each in by_rest.items())
                self._require_effort(work // self._cap, repeats)
                by_rest = _dealt(by_rest, factor, mask, is_last)
            states = by_rest[0]
        return states

    def _require_effort(self, states: Integer, repeats: int) -> None:
        require_room("the law of the truncated net", states * self._cap)
        require_time("the law of the truncated net", 5 * states * self._cap * repeats)


def _dealt(
    by_rest: Mapping[int, _States], factor: tuple[_State, int], mask: int, is_last: bool
) -> dict[int, _States]:
    """Put some of the stars that are left, or at last all of them, into one state of a star."""
    (own, broken, levels), ways = factor
    powers = [1]
    for _ in range(max(by_rest)):
        powers.append(powers[-1] * own & mask)
    found: dict[int, _States] = defaultdict(lambda: defaultdict(int))
    for rest, before in by_rest.items():
        for n in range(rest if is_last else 0, rest + 1):
            states, power, choices = found[rest - n], powers[n], comb(rest, n) * ways**n
            for (packed, u, v), count in before.items():
                states[packed * power & mask, u + n * broken, v + n * levels] += count * choices
    return found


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


def _event(broken: int, levels: int, step: int, ways: int) -> Polynomial:
    """ways (1 - Y**step)**broken Y**(levels step)."""
    return {(u, v + levels * step): ways * n for (u, v), n in each_broken(broken, step).items()}
