"""The randomized choice from one star.

If the chains' runs in control total S levels, each of 1 + S members is chosen with probability
1/(1 + S), the integral of U**S over 0 <= U <= 1. With y = Y**step and V = U y, a chain of length
D adds the factor (1 - y) (1 + V + ... + V**(D - 1)) + V**D under that integral.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from flint import fmpq_poly, fmpz, fmpz_poly

from exactbounds.exact.binomials import binomial_row, lcm_up_to
from exactbounds.laws.counted.bands import Row
from exactbounds.laws.counted.dense import DenseProfile, as_row
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.forms import Star


class RandomStar(DenseProfile):
    """The profile of a star under the randomized method."""

    def __init__(self, star: Star) -> None:
        self._chains = Counter(filter(None, star.lengths))
        self._count, self.width = self._chains.total(), sum(star.lengths)
        self.step, self.top = star.step, max(star.lengths)
        self.prepare(range(1))
        self.denominator = lcm_up_to(self.width + 1)
        self._others = cache(self._product_without)
        self._beyond: dict[int, fmpz_poly] = {}

    def prepare(self, levels: Sequence[int]) -> None:
        entries, bits = len(levels) * self.width, 2 * self.width
        require_time("the law", entries * (2 + self._count * len(self._chains) // 2), bits)
        require_room("the law", max(entries, self._count * self.width), bits)

    def beyond(self, level: int) -> fmpz_poly:
        if level not in self._beyond:
            reach = self._over_all_chains(lambda run: max(0, run - level + 1))
            self._beyond[level] = reach.right_shift(level)
        return self._beyond[level]

    def mean(self) -> Row:
        return as_row(self._over_all_chains(lambda run: run * (run + 1) // 2), 0, self.step)

    def chosen(self, length: int, level: int) -> Row:
        """P[the member at this level of one chain of this length is chosen]."""
        if not self.top:
            return {} if level else {0: self.denominator}
        return as_row(self._mean_share(length, lambda run: int(run >= level)), 0, self.step)

    def _over_all_chains(self, weight: Callable[[int], int]) -> fmpz_poly:
        parts = (count * self._mean_share(n, weight) for n, count in self._chains.items())
        return sum(parts, fmpz_poly())

    def _mean_share(self, length: int, weight: Callable[[int], int]) -> fmpz_poly:
        """E weight(the run of one chain of this length) / (1 + S) times `denominator`, in y."""
        broken, whole = fmpz_poly([*map(weight, range(length))]), weight(length)
        others = [*self._others(length), fmpz_poly()]
        total, common = fmpz_poly(), fmpz(int(self.denominator))
        for power in reversed(range(len(others))):  # Horner's rule in 1 - y
            integrand = broken * others[power - 1] + (whole * others[power]).left_shift(length)
            integral = fmpq_poly(integrand).integral()
            total += integral.numer() * (common // integral.denom()) - total.left_shift(1)
        return total.right_shift(1)

    def _product_without(self, length: int) -> list[fmpz_poly]:
        """The factors of all chains but one of this length, multiplied, by powers of 1 - y."""
        product = [fmpz_poly(1)]
        for n, count in (self._chains - Counter([length])).items():
            before, product = product, [fmpz_poly()] * (len(product) + count)
            broken, power = fmpz_poly([1] * n), fmpz_poly(1)
            for i, ways in enumerate(binomial_row(count, count)):
                term = (int(ways) * power).left_shift(n * (count - i))
                for j, factor in enumerate(before):
                    product[i + j] += term * factor
                power *= broken
        return product
