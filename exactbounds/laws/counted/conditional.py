"""The joint law and the moments, from the law of the choice given the fixed errors.

No method looks at the fixed errors. With s of them in training, the choice is that of the same
form on L - m objects, with ell - s in training.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import fraction
from exactbounds.exact.series import Integer
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import mass
from exactbounds.laws.counted.effort import require_fractions, require_room, require_time
from exactbounds.laws.counted.events import Outcome
from exactbounds.laws.counted.forms import F
from exactbounds.laws.counted.law import CountedLaw
from exactbounds.laws.counted.scale import Scale, scale_for
from exactbounds.laws.law import Counts


class Extent(NamedTuple):
    """The size of the law of a choice, and the denominator of its counts."""

    outcomes: int
    operations: int
    objects: int  # the most that one count speaks of
    denominator: Integer


class ConditionalLaw(CountedLaw[F]):
    """A law whose form can count each outcome of the choice, for any L and ell."""

    @abstractmethod
    def conditional(self, scale: Scale) -> Mapping[Outcome, mpz]:
        """The count of each outcome, out of the scale's total times the extent's denominator."""

    @abstractmethod
    def extent(self) -> Extent:
        """What `conditional` takes."""

    def expectation(self, function: Callable[[int, int], mpq], degree: float) -> mpq:
        """A polynomial in s is a sum of multiples of C(s, j), by Newton's differences, and
        C(s, j) counts the sets of j fixed errors that lie in training.
        """
        if degree >= self.fixed.high - self.fixed.low:
            return super().expectation(function, degree)
        (L, ell), m, orders = self.splits, self.m, range(int(degree) + 1)
        outcomes, operations, objects, denominator = self.extent()
        scales = [scale_for(Splits(L - j, ell - j), 0, objects) for j in orders]
        bits = scales[0].total.bit_length() + denominator.bit_length()
        require_time("the mean", len(orders) * (operations + outcomes * len(orders)), bits)
        require_room("the mean", outcomes, bits)

        @cache
        def differences(train: int, errors: int) -> list[mpq]:
            row, firsts = [function(s + train, m - s + errors - train) for s in orders], []
            while row:
                firsts.append(row[0])
                row = [after - before for before, after in pairwise(row)]
            return firsts

        total = mpq(0)
        for j, scale in enumerate(scales):
            sums: dict[Integer, mpz] = defaultdict(mpz)  # by denominator, which saves long gcds
            for (_, train, errors), count in self.conditional(scale).items():
                difference = differences(train, errors)[j]
                sums[difference.denominator] += difference.numerator * count
            given = sum(mpq(top, bottom) for bottom, top in sums.items())
            total += binomial(m, j) * mass(L, ell, j, j) * given / (scale.total * denominator)
        return total

    @cached_property
    def _conditionals(self) -> list[tuple[int, Mapping[Outcome, mpz], mpz]]:
        """For each number s of fixed errors in training: s, the counts given s, and their total."""
        values = self.fixed.values()
        outcomes, operations, degree, denominator = self.extent()

        def rest(s: int) -> Scale:
            return scale_for(Splits(self.L - self.m, self.ell - s), 0, degree)

        bits = rest(values[len(values) // 2]).total.bit_length() + denominator.bit_length()
        require_time("the joint law", len(values) * operations, bits)
        require_fractions("the joint law", len(values) * outcomes, bits)
        require_room("the joint law", len(values) * outcomes, bits + self.fixed.total.bit_length())
        scales = map(rest, values)
        return [
            (s, self.conditional(scale), scale.total * denominator)
            for s, scale in zip(values, scales, strict=True)
        ]

    def count(self) -> Counts:
        _, _, degree, denominator = self.extent()
        rows, scale = self._conditionals, scale_for(self.splits, self.m, degree)
        cells: dict[tuple[int, int], mpz] = defaultdict(mpz)
        masses = scale.counts(self.m, [(s, 0, 0) for s, _, _ in rows], denominator)
        for (s, counts, total), ways in zip(rows, masses, strict=True):
            ratio = mpq(ways, total)
            top, bottom = ratio.numerator, ratio.denominator
            for (_, train, errors), count in counts.items():
                cells[s + train, self.m - s + errors - train] += divexact(count, bottom) * top
        return Counts(dict(cells), scale.total * denominator)

    def joint(self) -> dict[tuple[int, int], Fraction]:
        rows = self._conditionals
        if any(outcome.train for outcome in rows[0][1]):
            return super().joint()
        # Each cell is one product of a long fraction and a short one, which is quick to reduce.
        joint = {}
        for (s, counts, total), chance in zip(rows, self.fixed.chances(), strict=True):
            for outcome in sorted(filter(counts.__getitem__, counts)):
                cell = s, self.m - s + outcome.errors
                joint[cell] = fraction(chance * mpq(counts[outcome], total))
        return joint
