"""The randomized method on one chain of step 1, in time linear in its length D.

Level d or more is chosen with probability d V(d), and level d itself with Y**d/(d + 1) - V(d + 1),
where V(d) is the sum of Y**q / (q (q + 1)) over d <= q <= D.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.binomials import lcm_up_to
from exactbounds.exact.series import Integer
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.events import Outcome
from exactbounds.laws.counted.forms import Key
from exactbounds.laws.counted.scale import Scale, scale_for
from exactbounds.laws.counted.stars import StarLaw


class RandomChainLaw(StarLaw):
    """The randomized law of one chain. All counts are multiplied by `_common`."""

    @property
    def _length(self) -> int:
        return min(self.form.stars[0].lengths[0], self.splits.k)

    @cached_property
    def _common(self) -> mpz:
        return lcm_up_to(self._length + 1)

    def _scale(self, m: int) -> Scale:
        require_time("the law of the chain", 10 * self._length, self._length)
        scale = scale_for(self.splits, m, self._length)
        require_time("the law of the chain", 5 * self._length, scale.total.bit_length())
        return scale

    def error_counts(self) -> Sequence[int]:
        return range(self.m, self.m + self._length + 1)

    def tail(self, eps: mpq) -> mpq:
        values, levels = self.band(eps, self._length, 1)
        if not values:
            return self.fixed.up_to(values.start - 1)
        scale = self._scale(self.m)
        total = self.fixed.count_up_to(values.start - 1, scale) * self._common
        total += sum(level * V for level, V in self._band_sums(scale, values, levels))
        return mpq(total, scale.total * self._common)

    def _band_sums(
        self, scale: Scale, values: range, levels: list[int]
    ) -> Iterator[tuple[int, mpz]]:
        """(d, the count of s and V(d)) for each s and its level d, from the top of the band down.

        V = V_0 - V_1, where V_c(j) is the sum of C(N - q, j)/(q + c), N = L - m and j = ell - s.
        Then (j + 1) V_c(j + 1) = (N - j + c) V_c(j) - C(N - d + 1, j + 1) + C(N - D, j + 1).
        """
        m, D, N = self.m, self._length, self.L - self.m
        runs = list(zip(values, levels, [*levels[1:], D + 1], strict=False))[::-1]
        points = [(s, 0, q) for s, level, above in runs for q in range(above - 1, level - 1, -1)]
        terms = scale.counts(m, points, self._common)
        ends = scale.counts(m, [(s, 0, D) for s, _, _ in runs], self._common)
        V_0 = V_1 = mpz(0)
        for (s, level, above), end in zip(runs, ends, strict=True):
            for q, term in zip(range(above - 1, level - 1, -1), terms, strict=False):
                if q == above - 1 and q < D:
                    j, edge = self.ell - s - 1, (m - s) * (term - end)
                    V_0 = divexact((s + 1) * (N - j) * V_0 - edge, (m - s) * (j + 1))
                    V_1 = divexact((s + 1) * (N - j + 1) * V_1 - edge, (m - s) * (j + 1))
                V_0 += divexact(term, q)
                V_1 += divexact(term, q + 1)
            yield level, V_0 - V_1

    def mean(self) -> mpq:
        """Half of the pessimistic method's: the level is uniform up to the run."""
        return StarLaw(self.splits, "pessimistic", self.shape, self.m).mean() / 2

    def extent(self) -> tuple[int, int, int, Integer]:
        self._scale(0)
        return self._length + 1, 6 * self._length, self._length, self._common

    def conditional(self, scale: Scale) -> Mapping[Outcome, mpz]:
        levels = range(self._length, -1, -1)
        counts, V = {}, mpz(0)
        terms = scale.counts(0, [(0, 0, d) for d in levels], self._common)
        for d, term in zip(levels, terms, strict=True):
            share = divexact(term, d + 1)
            counts[Outcome((), 0, d)] = share - V
            V += divexact(share, d or 1)
        return counts

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        length, scale = self.form.stars[0].lengths[0], self._scale(0 if eps is None else self.m)
        require_room("the selection", length + 1)
        total = scale.total * self._common
        require_room("the selection", self._length, total.bit_length())
        if eps is None:
            counts = {each.errors: count for each, count in self.conditional(scale).items()}
        else:
            counts = dict(self._contributions(scale, eps))
        return {(d,): mpq(counts.get(d, 0), total) for d in range(length + 1)}

    def _contributions(self, scale: Scale, eps: mpq) -> Iterator[tuple[int, mpz]]:
        sums = dict(self._band_sums(scale, *self.band(eps, self._length, 1)))
        walker, V = TailWalker(scale), mpz(0)  # V(d + 1), over the s for which level d overfits
        for d in range(self._length, -1, -1):
            count = walker.at(self.L - d, self.ell, self.m, self.splits.threshold(self.m + d, eps))
            share = count * divexact(self._common, d + 1)
            yield d, share - V
            V += divexact(share, d or 1) - sums.get(d, 0)
