"""The objects on which every algorithm errs.

No method looks at them, so they only add a hypergeometric number s to the training errors.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact import tails
from exactbounds.exact.binomials import binomial
from exactbounds.exact.series import Integer
from exactbounds.exact.splits import Splits
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.counted.effort import require_room
from exactbounds.laws.counted.scale import Point, Scale

_NEAR = 24
_MAX_WALKERS = 8


class Marked:
    """m marked objects, and the law of the number s of them in training, `low` <= s <= `high`."""

    def __init__(self, splits: Splits, m: int) -> None:
        self.splits, self.m = splits, m
        self.low, self.high = tails.support(splits.L, splits.ell, m)

    @cached_property
    def _roles(self) -> tuple[int, int]:
        """How many objects are drawn and how many marked, with the shorter denominator."""
        return tails.shorter_first(*self.splits, self.m)

    @cached_property
    def _walker(self) -> TailWalker:
        """Kept, so that a sweep sums only the terms between its points."""
        return TailWalker()

    @cached_property
    def total(self) -> mpz:
        """The denominator of the counts."""
        return binomial(self.splits.L, self._roles[0])

    def resume(self, before: "Marked") -> None:
        """Walk on from the last tail of other marked objects, which must no longer be in use."""
        self._walker = before._walker
        same = (before.splits.L, before._roles[0]) == (self.splits.L, self._roles[0])
        if same and "total" in vars(before):
            self.total = before.total

    def values(self, first: int = 0, last: int | None = None) -> range:
        """The possible s between these, unless they are too many to go through."""
        first, last = max(first, self.low), self.high if last is None else min(last, self.high)
        require_room("the law", last - first + 1)
        return range(first, last + 1)

    def count_up_to(self, z: int, scale: Scale | None = None) -> mpz:
        """P[s <= z], out of `total` or in the given scale."""
        if z >= self.high:
            return scale.total if scale else self.total
        if scale and scale.L <= tails.FEW_OBJECTS:
            return scale.tail(*self.splits, self.m, z)
        count = self._walker.at(self.splits.L, *self._roles, z)
        return divexact(count * scale.total, self.total) if scale and count else count

    def count_between(self, first: int, last: int) -> mpz:
        """P[first <= s <= last], out of `total`."""
        return -self.count_up_to(first - 1) + self.count_up_to(last)

    def up_to(self, z: int) -> mpq:
        """P[s <= z]."""
        L, ell = self.splits
        if L <= tails.FEW_OBJECTS:
            return tails.tail(L, ell, self.m, z)
        if not self.low <= z < self.high:
            return mpq(int(z >= self.high))
        return mpq(self.count_up_to(z), self.total)

    def counts(self, values: Iterable[int]) -> Iterable[mpz]:
        """P[s] out of `total`, for each of the values."""
        return self._own_scale.counts(self._roles[1], [(s, 0, 0) for s in values])

    def chances(self) -> Iterator[mpq]:
        """P[s] for each possible s. A short ratio keeps it in lowest terms without a long gcd."""
        (L, ell), m = self.splits, self.m
        chance = tails.mass(L, ell, m, self.low)
        for s in self.values():
            yield chance
            chance *= mpq((m - s) * (ell - s), (s + 1) * (L - m - ell + s + 1))

    def weighted(self, values: range, weights: Sequence[Integer]) -> mpz:
        """The sum of weight * P[s] over the values, out of `total`."""
        return self._own_scale.weighted(self._roles[1], [(s, 0, 0) for s in values], weights)

    @property
    def _own_scale(self) -> Scale:
        return Scale(Splits(self.splits.L, self._roles[0]), self.total)


def counts_up_to(
    scale: Scale, m: int, points: Iterable[Point], factor: Integer = 1
) -> dict[Point, mpz]:
    """For each (z, u, v), the count of the monomial (u, v) with s <= z, times `factor`.

    The points usually lie on a few lines, and each line gets a walker of its own.
    """
    if not m:
        ordered = sorted(points)
        counts = scale.counts(0, [(min(z, 0), u, v) for z, u, v in ordered], factor)
        return dict(zip(ordered, counts, strict=True))
    L, ell = scale.L, scale.ell
    walkers: list[TailWalker] = []
    places: list[Point] = []
    found = {}
    for point in sorted(points):
        z, u, v = point
        distances = [abs(z - z0) + abs(u - u0) + abs(v - v0) for z0, u0, v0 in places]
        if min(distances, default=_NEAR) >= _NEAR and len(places) < _MAX_WALKERS:
            walkers.append(TailWalker(scale))
            places.append(point)
            distances.append(0)
        nearest = distances.index(min(distances))
        places[nearest] = point
        found[point] = walkers[nearest].at(L - u - v, ell - u, m, z) * factor
    return found
