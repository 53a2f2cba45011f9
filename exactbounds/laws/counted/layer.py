"""One layer of two free blocks that fill the sample: the ball layer, and a whole layer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from gmpy2 import mpq, mpz

from exactbounds.laws.counted.choosing import best_patterns
from exactbounds.laws.counted.effort import require_room
from exactbounds.laws.counted.filling import Choice, FillingLaw, Member
from exactbounds.laws.counted.forms import Layer
from exactbounds.laws.law import Counts


class LayerLaw(FillingLaw[Layer]):
    """All members have equally many errors, so only `selection` tells the methods apart."""

    def error_counts(self) -> list[int]:
        return [self.form.errors]

    def members(self) -> Iterator[Member]:
        _, errors, low, high = self.form
        require_room("the selection", high - low + 1, self.block.total.bit_length())
        return ((t, errors - t) for t in range(low, high + 1))

    def _train(self, s: int) -> int:
        (size, errors, low, high), k = self.form, self.splits.k
        return max(0, errors - k, low - (size - s), errors - high - (k - size + s))

    def tail(self, eps: mpq) -> mpq:
        (size, errors, low, high), k = self.form, self.L - self.ell
        z = self.splits.threshold(errors, eps)
        if z < 0 or z < errors - k:
            return mpq(0)
        first, up_to_last = errors - high - k + size - z, self.block.up_to(z + size - low)
        return up_to_last - self.block.up_to(first - 1) if first > 0 else up_to_last

    def scaled_mean(self, s: int) -> int:
        return self.form.errors * self.ell - self._train(s) * self.L

    def count(self) -> Counts:
        require_room("the joint law", len(self.values), self.block.total.bit_length())
        cells: dict[tuple[int, int], mpz] = defaultdict(mpz)
        for s, mass in zip(self.values, self.block.counts(self.values), strict=True):
            train = self._train(s)
            cells[train, self.form.errors - train] += mass
        return Counts(dict(cells), self.block.total)

    def choice(self, s: int) -> Choice:
        (size, errors, low, high), k = self.form, self.splits.k
        control = size - s
        first, last = (min(max(t, low), high) for t in sorted((control, control + errors - k)))
        if self.method != "randomized" or first == last:
            return self._train(s), {(last, errors - last): 1}
        return self._train(s), {
            (t, errors - t): best_patterns(size, control, t)
            * best_patterns(self.L - size, k - control, errors - t)
            for t in range(first, last + 1)
        }

    def ties(self) -> tuple[int, int]:
        _, errors, low, high = self.form
        values = min(len(self.values), high - low + max(0, errors - self.splits.k))
        return values * (high - low) // 2, (high - low) * self.L.bit_length()
