"""The randomized method on one star of step 1, by harmonic sums where its chains are long."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import zip_longest

from gmpy2 import mpq, mpz

from exactbounds.exact.binomials import lcm_up_to
from exactbounds.laws.counted.conditional import Extent
from exactbounds.laws.counted.effort import require_fractions, require_room, require_time
from exactbounds.laws.counted.events import Outcome
from exactbounds.laws.counted.forms import Key
from exactbounds.laws.counted.harmonic import chosen_counts, reach_sum
from exactbounds.laws.counted.scale import Scale, scale_for
from exactbounds.laws.counted.stars import StarLaw

_MANY_LEVELS = 40  # from here on, harmonic sums beat dense polynomials on equal chains


class RandomChainsLaw(StarLaw):
    """The randomized law of one star of step 1."""

    @cached_property
    def lengths(self) -> list[int]:
        """Those of the chains that have a level to choose."""
        return [length for length in self.stars()[0].lengths if length]

    @property
    def _longest(self) -> int:
        return max(self.lengths, default=0)

    @cached_property
    def _common(self) -> mpz:
        return lcm_up_to(sum(self.lengths) + 1)

    def scale(self, m: int) -> Scale:
        """A scale for the chains and m fixed errors."""
        levels = sum(self.lengths)
        require_time("the law", 10 * levels, levels)
        scale = scale_for(self.splits, m, levels)
        require_time("the law", 5 * levels, scale.total.bit_length())
        return scale

    def _are_many(self, levels: int) -> bool:
        """Whether harmonic sums are quicker. Each further length of chain multiplies the sums."""
        chains, kinds = len(self.lengths), len(set(self.lengths))
        return chains == 1 or (chains > 1 and levels > _MANY_LEVELS << kinds - 1)

    def error_counts(self) -> Sequence[int]:
        return range(self.m, self.m + self._longest + 1)

    def tail(self, eps: mpq) -> mpq:
        values, levels = self.band(eps, self._longest, 1)
        if not values:
            return self.fixed.up_to(values.start - 1)
        if not self._are_many(len(levels)):
            return super().tail(eps)
        scale = self.scale(self.m)
        below = self.fixed.count_up_to(values.start - 1, scale)
        return (below + reach_sum(scale, self.m, self.lengths, values, levels)) / scale.total

    def mean(self) -> mpq:
        longest = self._longest
        if len(self.form.stars[0].lengths) == 1 or not self._are_many(longest):
            return super().mean()
        scale = self.scale(0)
        count = reach_sum(scale, 0, self.lengths, [0] * longest, range(1, longest + 1))
        return count / (scale.total * self.splits.k)

    def _chosen(self, scale: Scale, m: int, limits: Sequence[int]) -> dict[int, list[mpz]]:
        """For each length of chain, `chosen_counts` of its levels."""
        counts = {}
        for length in set(self.lengths):
            lengths = sorted(self.lengths, key=length.__ne__)
            counts[length] = chosen_counts(scale, m, lengths, limits[: length + 1])
        return counts

    def extent(self) -> Extent:
        longest, levels = self._longest, sum(self.lengths)
        if not self._are_many(longest):
            return super().extent()
        require_room("the law", levels, levels)
        return Extent(longest + 1, 6 * levels * len(self.lengths) ** 2, levels, self._common)

    def conditional(self, scale: Scale) -> Mapping[Outcome, mpz]:
        longest = self._longest
        if not self._are_many(longest):
            return super().conditional(scale)
        chosen = self._chosen(scale, 0, [0] * (longest + 1))
        by_level = zip_longest(*map(chosen.__getitem__, self.lengths), fillvalue=0)
        return {Outcome((), 0, d): sum(ns) if d else ns[0] for d, ns in enumerate(by_level)}

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        longest, whole = self._longest, self.form.stars[0].lengths
        if not self._are_many(longest):
            return super().own_shares(eps)
        m, limits = 0 if eps is None else self.m, [0] * (longest + 1)
        if eps is not None:
            limits = [min(self.splits.threshold(m + d, eps), m) for d in range(longest + 1)]
        scale = self.scale(m)
        total = scale.total * self._common
        require_room("the selection", sum(whole) + 1, 16 * len(whole))
        require_fractions("the selection", sum(set(self.lengths)), total.bit_length())
        chosen = {
            length: dict(enumerate(mpq(count, total) for count in counts))
            for length, counts in self._chosen(scale, m, limits).items()
        }
        zeros, never = (0,) * len(whole), mpq(0)
        return {zeros: chosen[longest][0]} | {
            (*zeros[:i], d, *zeros[i + 1 :]): chosen[length].get(d, never)
            for i, length in enumerate(self.stars()[0].lengths)
            for d in range(1, whole[i] + 1)
        }
