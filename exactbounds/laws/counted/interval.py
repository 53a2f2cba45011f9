"""One free block with low <= t <= high: the unit neighbourhood and the interval layer.

With c of the block in control, the minimisers are the members with low <= t <= min(high, c) and
no training error in the block. If c < low they have t = low, and low - c training errors there.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import cast

from gmpy2 import divexact, mpq

from exactbounds.exact.binomials import binomial, binomial_row
from exactbounds.exact.splits import Splits
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.event_law import EventLaw
from exactbounds.laws.counted.events import Events, Outcome, Polynomial, at_least_in_control
from exactbounds.laws.counted.family_law import Setting
from exactbounds.laws.counted.forms import Interval, Key
from exactbounds.laws.counted.law import CountedLaw
from exactbounds.laws.counted.scale import scale_for
from exactbounds.laws.law import Counts, Law


def interval_law(setting: Setting, splits: Splits) -> Law:
    """The law of an `Interval`."""
    (_, low, high), method = cast(Interval, setting.shape.form), setting.method
    if low == high or method == "optimistic":
        return _LowestLaw(setting, splits)
    if method == "pessimistic":
        return _IntervalLaw(setting, splits)
    if (low, high) == (0, 1):
        return _RandomNeighbourLaw(setting, splits)
    from exactbounds.laws.counted.general import whole_law

    return whole_law(setting, splits)


class _IntervalLaw(EventLaw[Interval]):
    """The method takes the highest t that it can, up to `top`."""

    @property
    def top(self) -> int:
        return self.form.high

    def list_events(self) -> Events:
        (size, low, _), top = self.form, self.top
        require_room("the law", top, min(size, top * size.bit_length()))
        polynomials: dict[Outcome, Polynomial] = {}
        for control, ways in enumerate(binomial_row(size, top - 1)):
            t = max(low, control)
            polynomials[Outcome((t,), t - control, t)] = {(size - control, control): ways}
        polynomials[Outcome((top,), 0, top)] = at_least_in_control(size, top)
        return Events(polynomials)

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        _, low, high = self.form
        require_room("the selection", high - low + 1)
        return {(t,): mpq(0) for t in range(low, high + 1)} | self.chosen_shares(eps)

    def chosen_shares(self, eps: mpq | None) -> dict[Key, mpq]:
        """`own_shares` of those that can be chosen."""
        return self.shares_of(self.events, eps)


class _RandomNeighbourLaw(_IntervalLaw):
    """The centre is chosen with probability E 1/(1 + c) = (1 - X**(size + 1)) / ((size + 1) Y)."""

    def list_events(self) -> Events:
        choices = self.form.size + 1
        centre: Polynomial = {(0, -1): 1, (choices, -1): -1}
        other: Polynomial = {(0, 0): choices, (0, -1): -1, (choices, -1): 1}
        return Events({Outcome((0,), 0, 0): centre, Outcome((1,), 0, 1): other}, choices)


class _LowestLaw(_IntervalLaw):
    """The method always takes t = low.

    With s of the m fixed errors in training, and i of those and the block together, the training
    errors are max(s, i - spare), where spare = size - low.
    """

    @property
    def top(self) -> int:
        return self.form.low

    def chosen_shares(self, eps: mpq | None) -> dict[Key, mpq]:
        return {(self.top,): mpq(1) if eps is None else self.tail(eps)}

    def error_counts(self) -> range:
        return range(self.m + self.top, self.m + self.top + 1)

    def tail(self, eps: mpq) -> mpq:
        (size, low, _), m = self.form, self.m
        z = self.splits.threshold(m + low, eps)
        if z < self.fixed.low or not low:
            return self.fixed.up_to(z)
        # Take away the splits with s <= z and i > z + spare. The i-subsets of those objects that
        # have s <= z number f(i), and (m + size - i) f(i) = (i + 1) f(i + 1) + (m - z) edge(i),
        # where edge(i) = C(m, z) C(size, i - z).
        first, z = z + size - low + 1, min(z, m)
        values = range(z + size, first - 1, -1)
        require_room("the tail", values.start - values.stop, m + size)
        scale, patterns = scale_for(self.splits, 0, m + size), [edge := binomial(m, z)]
        for i in values[1:]:
            edge = divexact(edge * (i + 1 - z), size - i + z)
            patterns.append(divexact((i + 1) * patterns[-1] + (m - z) * edge, m + size - i))
        lost = scale.weighted(0, [(0, i, m + size - i) for i in values], patterns[: len(values)])
        return mpq(self.fixed.count_up_to(z, scale) - lost, scale.total)

    def count(self) -> Counts:
        (size, low, _), m, (L, ell) = self.form, self.m, self.splits
        scale, values = scale_for(self.splits, 0, m + size), range(min(m + low, ell) + 1)
        require_room("the joint law", len(values), scale.total.bit_length())
        require_time("the joint law", len(values) * (20 + m // 100), scale.total.bit_length())
        in_block, in_fixed = TailWalker(scale), TailWalker()
        spare, cells = size - low, {}
        pools = scale.counts(0, [(0, e + spare, m + low - e) for e in values])
        for e, ways, pool in zip(values, binomial_row(m, values[-1]), pools, strict=True):
            count = pool * in_fixed.at(m + size, e + spare, m, e - 1)  # s < e = i - spare
            if ways:
                count += ways * in_block.at(L - m, ell - e, size, spare)  # s = e >= i - spare
            cells[e, m + low - e] = count
        return Counts(cells, scale.total)

    def joint(self) -> dict[tuple[int, int], Fraction]:
        return CountedLaw.joint(self)
