"""What the laws of all closed numeric families share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Generic

from gmpy2 import mpq

from exactbounds.exact.rationals import Numeric
from exactbounds.exact.splits import Splits
from exactbounds.laws.counted.effort import require_fractions
from exactbounds.laws.counted.family_law import FamilyLaw, Setting
from exactbounds.laws.counted.forms import F, Key
from exactbounds.laws.counted.marked import Marked
from exactbounds.laws.law import Algorithm, Law


class CountedLaw(FamilyLaw, Generic[F]):
    """The law of a family of one form."""

    def __init__(self, setting: Setting, splits: Splits) -> None:
        FamilyLaw.__init__(self, setting, splits)
        self.form: F = setting.shape.form  # type: ignore[assignment]  # the route saw to that
        self.fixed = Marked(splits, setting.m)

    def resume(self, before: Law) -> None:
        if isinstance(before, CountedLaw):
            self.fixed.resume(before.fixed)

    @abstractmethod
    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        """`shares` under the form's own keys. Every key is there, even if its share is 0."""

    @abstractmethod
    def error_counts(self) -> Sequence[int]:
        """Every number of errors, the m included, that the chosen algorithm may have."""

    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        shares = self.own_shares(eps)
        if self.shape.order != tuple(range(len(self.shape.template))):
            shares = {self.shape.key(own): share for own, share in shares.items()}
        return {key: shares[key] for key in sorted(shares)}

    def joint(self) -> dict[tuple[int, int], Fraction]:
        cells, total = self.counts
        require_fractions("the joint law", len(cells), total.bit_length())
        return super().joint()

    def threshold_at(self, p: Numeric) -> mpq:
        return self.splits.quantile(self.tail, p, self.error_counts())
