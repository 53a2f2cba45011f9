"""The randomized method on one star of step 1, by harmonic sums where its chains are long."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, zip_longest
from operator import mul

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.binomials import lcm_up_to
from exactbounds.exact.series import Integer
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.counted.effort import require_fractions, require_room, require_time
from exactbounds.laws.counted.events import Outcome
from exactbounds.laws.counted.forms import Key
from exactbounds.laws.counted.harmonic import harmonic_sums, reach_sum
from exactbounds.laws.counted.scale import Scale, scale_for
from exactbounds.laws.counted.stars import StarLaw

_LEVELS_PER_CHAIN = 15  # from here on, harmonic sums beat dense polynomials


class RandomChainsLaw(StarLaw):
    """The randomized law of one star of step 1."""

    @cached_property
    def lengths(self) -> list[int]:
        """Those of the chains that have a level to choose."""
        return [length for length in self.stars()[0].lengths if length]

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
        chains = len(self.lengths)
        return chains == 1 or (chains > 1 and levels > _LEVELS_PER_CHAIN * chains)

    def error_counts(self) -> Sequence[int]:
        return range(self.m, self.m + max(self.lengths, default=0) + 1)

    def tail(self, eps: mpq) -> mpq:
        values, levels = self.band(eps, max(self.lengths, default=0), 1)
        if not values:
            return self.fixed.up_to(values.start - 1)
        if not self._are_many(len(levels)):
            return super().tail(eps)
        scale = self.scale(self.m)
        below = self.fixed.count_up_to(values.start - 1, scale)
        return (below + self.band_count(scale, values, levels)) / scale.total

    def band_count(self, scale: Scale, values: range, levels: Sequence[int]) -> mpq:
        """The splits with s among the values on which the level of that s is reached."""
        return reach_sum(scale, self.m, self.lengths, values, levels)

    def mean(self) -> mpq:
        longest = max(self.lengths, default=0)
        if len(self.form.stars[0].lengths) == 1 or not self._are_many(longest):
            return super().mean()
        scale = self.scale(0)
        count = reach_sum(scale, 0, self.lengths, [0] * longest, range(1, longest + 1))
        return count / (scale.total * self.splits.k)


class TwoRandomChainsLaw(RandomChainsLaw):
    """Two chains. Runs of t and u levels leave 1 + t + u minimisers, so the sum over u is a
    difference of running sums over t + u. Counts here are multiplied by `_common`.
    """

    def extent(self) -> tuple[int, int, int, Integer]:
        levels = sum(self.lengths)
        require_room("the law", levels, levels)
        return max(self.lengths) + 1, 12 * levels, levels, self._common

    def _chosen(self, scale: Scale) -> list[list[mpz]]:
        """For each chain and each level from 0, the splits on which that member is chosen."""

        def shares(broken: int, totals: range) -> Iterator[mpz]:
            counts = scale.counts(0, [(0, broken, total) for total in totals], self._common)
            return (divexact(n, total + 1) for n, total in zip(counts, totals, strict=True))

        last, chosen = sum(self.lengths), []
        both = [mpz(0), *accumulate(shares(2, range(last - 1)))]
        one, (neither,) = [*shares(1, range(last))], shares(0, range(last, last + 1))
        for own, other in self.lengths, self.lengths[::-1]:
            runs = [both[t + other] - both[t] + one[t + other] for t in range(own)]
            chosen.append([*accumulate(reversed(runs), initial=sum(one[own:], neither))][::-1])
        return chosen

    def conditional(self, scale: Scale) -> Mapping[Outcome, mpz]:
        levels = enumerate(zip_longest(*self._chosen(scale), fillvalue=mpz(0)))
        return {Outcome((), 0, d): first + second if d else first for d, (first, second) in levels}

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        if eps is not None:
            return super().own_shares(eps)
        (D, D2), scale = self.form.stars[0].lengths, self.scale(0)
        total = scale.total * self._common
        require_room("the selection", D + D2 + 1)
        require_fractions("the selection", sum(self.lengths), total.bit_length())
        first, second = self._chosen(scale)
        counts = {(t, 0): n for t, n in enumerate(first)} | {
            (0, u): n for u, n in enumerate(second)
        }
        keys = [*((t, 0) for t in range(D + 1)), *((0, u) for u in range(1, D2 + 1))]
        return {key: mpq(counts.get(key, 0), total) for key in keys}


class RandomChainLaw(RandomChainsLaw):
    """One chain, of length D. Counts here are multiplied by `_common`.

    Level d is chosen with probability Y**D/(D + 1) + the sum of X Y**t/(t + 1) over d <= t < D.
    """

    def band_count(self, scale: Scale, values: range, levels: Sequence[int]) -> mpq:
        """Level d is reached with probability Y**d - d P[level d is chosen]."""
        m, D = self.m, sum(self.lengths)
        runs = [(s, 0, d) for s, d in zip(values, levels, strict=True)]
        whole = scale.weighted(m, [(s, 0, D) for s in values], levels)
        broken = harmonic_sums(scale, m, 1, values, levels, D - 1, self._common)
        chosen = whole * divexact(self._common, D + 1) + sum(map(mul, reversed(levels), broken))
        return scale.weighted(m, runs, [1] * len(runs)) - mpq(chosen, self._common)

    def extent(self) -> tuple[int, int, int, Integer]:
        D = sum(self.lengths)
        require_room("the law", D, D)
        return D + 1, 6 * D, D, self._common

    def conditional(self, scale: Scale) -> Mapping[Outcome, mpz]:
        D, counts, total = sum(self.lengths), {}, mpz(0)
        runs = [(0, int(t < D), t) for t in range(D, -1, -1)]
        for (_, _, t), count in zip(runs, scale.counts(0, runs, self._common), strict=True):
            total += divexact(count, t + 1)
            counts[Outcome((), 0, t)] = total
        return counts

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        length, scale = self.form.stars[0].lengths[0], self.scale(0 if eps is None else self.m)
        total = scale.total * self._common
        require_room("the selection", length + 1)
        require_fractions("the selection", sum(self.lengths), total.bit_length())
        if eps is None:
            counts = {each.errors: count for each, count in self.conditional(scale).items()}
        else:
            counts = dict(self._contributions(scale, eps))
        return {(d,): mpq(counts.get(d, 0), total) for d in range(length + 1)}

    def _contributions(self, scale: Scale, eps: mpq) -> Iterator[tuple[int, mpz]]:
        (L, ell), m, D, common = self.splits, self.m, sum(self.lengths), self._common
        values, levels = self.band(eps, D, 1)
        sums = harmonic_sums(scale, m, 1, values, levels, D - 1, common)
        needing = dict(zip(reversed(levels), sums, strict=True))  # for the s that need this level
        broken, whole = TailWalker(scale), TailWalker(scale)
        total = mpz(0)  # the sum over d <= t < D, and over the s for which level d overfits
        for d in range(D, -1, -1):
            z = self.splits.threshold(m + d, eps)
            if d < D:
                total += broken.at(L - d - 1, ell - 1, m, z) * divexact(common, d + 1)
            yield d, total + whole.at(L - D, ell, m, z) * divexact(common, D + 1)
            total -= needing.get(d, 0)
