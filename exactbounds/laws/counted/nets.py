"""Independent stars. Their levels add, so their generating functions in W are multiplied.

Reaching level d takes d levels in control, so y**d is taken out of the coefficient of W**d. What
is left is short, and is packed into one polynomial by W = y**stride (Kronecker's substitution).
"""

from collections.abc import Mapping, Sequence
from math import gcd, prod

from flint import fmpz_poly

from exactbounds.laws.counted.dense import DenseProfile
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.profiles import Profile


class Net(DenseProfile):
    """The profile of {a star's profile: its number of copies}; a `cap` cuts the level off."""

    def __init__(self, axes: Mapping[Profile, int], cap: int | None) -> None:
        self._axes = axes
        self.step = gcd(*(axis.step for axis in axes))
        self.top = sum(axis.top * axis.step * count for axis, count in axes.items()) // self.step
        self.top = self.top if cap is None else min(cap, self.top)
        self.denominator = prod(axis.denominator**count for axis, count in axes.items())
        self.width = sum(axis.width * count for axis, count in axes.items())
        self._reach: list[fmpz_poly] = []  # for each level d, divided by y**d

    def beyond(self, level: int) -> fmpz_poly:
        return self._reach[level]

    def prepare(self, levels: Sequence[int]) -> None:
        if not levels or levels[-1] < len(self._reach):
            return
        # A sweep asks for more and more levels, so look ahead.
        count = min(self.top, max(levels[-1], 3 * len(self._reach) // 2))
        reach = [fmpz_poly(int(self.denominator))]
        for exact in self._product(count):
            reach.append((reach[-1] - exact).right_shift(1))
        self._reach = reach

    def _product(self, count: int) -> list[fmpz_poly]:
        """For each d < count, P[the level is d] / y**d."""
        _require_effort(count * self.width, self.denominator.bit_length())
        factors = [(self._terms(axis, count), copies) for axis, copies in self._axes.items()]
        stride = 1 + _degree(factors, count)
        length, bits = count * stride, 0
        for terms, copies in factors:
            bits += copies * sum(map(abs, terms.values())).bit_length()
        _require_effort(length, bits)
        product = fmpz_poly(1)
        for terms, copies in factors:
            packed = [0] * (max(d for d, _ in terms) + 1) * stride
            for (d, power), weight in terms.items():
                packed[d * stride + power] = weight
            product = product.mul_low(fmpz_poly(packed).pow_trunc(copies, length), length)
        weights = product.coeffs()
        return [fmpz_poly(weights[start : start + stride]) for start in range(0, length, stride)]

    def _terms(self, axis: Profile, count: int) -> dict[tuple[int, int], int]:
        """{(power of W, power of y beyond that): coefficient} for one star."""
        width = axis.step // self.step
        return {
            (level * width, power // self.step - level * width): int(weight)
            for level, row in enumerate(axis.exact((count - 1) // width))
            for power, weight in row.items()
        }


def _require_effort(length: int, bits: int) -> None:
    require_room("the law of the net", length, 8 * bits)
    require_time("the law of the net", length, 200 * bits)


def _degree(factors: list[tuple[dict[tuple[int, int], int], int]], count: int) -> int:
    """A bound on the powers of y in the product, for powers of W below `count`."""
    plain = at_zero = slope = 0
    for terms, copies in factors:
        start = max(power for d, power in terms if d == 0)
        plain += copies * max(power for _, power in terms)
        at_zero += copies * start
        slope = max([slope, *(-((start - power) // d) for d, power in terms if d)])
    return min(plain, at_zero + slope * (count - 1))
