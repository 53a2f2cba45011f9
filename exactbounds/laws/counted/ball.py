"""The ball and the cube, whole or cut down to their lowest layers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from gmpy2 import mpq, mpz

from exactbounds.exact.binomials import MAX_BITS, binomial_bits, binomial_row, binomial_sum
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.filling import Choice, FillingLaw, Member
from exactbounds.laws.counted.forms import Ball, Key


class BallLaw(FillingLaw[Ball]):
    """If s > radius, the best member wins with s - radius training errors (Tolstikhin).

    Otherwise the minimisers have no training error: t <= c and u <= k - c. Here t belongs to the
    centre's block, also when that is the second.
    """

    @property
    def _best(self) -> int:
        return max(0, self.form.centre - self.form.radius)

    def error_counts(self) -> range:
        return range(self._best, self.form.most + 1)

    def _most_u(self, t: int, room: int) -> int:
        centre, radius, most, _ = self.form
        return min(room, radius - centre + t, most - t)

    def members(self) -> Iterator[Member]:
        centre, _, most, _ = self.form
        values = range(self._best, min(centre, most) + 1)
        require_room("the selection", values.stop - values.start)
        tops = [self._most_u(t, self.L - centre) for t in values]
        require_room("the selection", sum(tops))
        return ((t, u) for t, top in zip(values, tops, strict=True) for u in range(top + 1))

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        shares = super().own_shares(eps)
        return {key[::-1]: p for key, p in shares.items()} if self.form.flipped else shares

    def _sole_choice(self, s: int) -> Member | None:
        """The chosen member, unless the choice is random."""
        centre, radius, most, flipped = self.form
        if s > radius or self.method == "optimistic":
            return self._best, 0
        if self.method == "randomized":
            return None
        control = centre - s
        errors = min(most, self.splits.k, control + radius - s)
        if not flipped:
            return min(control, errors), max(0, errors - control)
        u = min(self.splits.k - control, errors, (radius - centre + errors) // 2)
        return errors - u, u

    def _rows(self, s: int) -> list[tuple[int, mpz, int]]:
        """For each t with no training error: t, its patterns, and the most that u may be."""
        control = self.form.centre - s
        patterns = binomial_row(control, min(control, self.form.most), self._best)
        room = self.splits.k - control
        return [(t, ways, self._most_u(t, room)) for t, ways in enumerate(patterns, self._best)]

    def choice(self, s: int) -> Choice:
        if member := self._sole_choice(s):
            return max(0, s - self.form.radius), {member: 1}
        rows = self._rows(s)
        second = binomial_row(self.splits.k - self.form.centre + s, max(row[2] for row in rows))
        return 0, {(t, u): ways * second[u] for t, ways, top in rows for u in range(top + 1)}

    def _extent(self) -> tuple[int, int, int, int]:
        """The numbers of s, t and u in the random choices, and the bits of their ways."""
        centre, radius, most, _ = self.form
        most_u = min(radius, most - self._best, self.splits.k)
        first = min(centre, most) - self._best + 1
        bits = binomial_bits(self.splits.k, min(most_u, self.splits.k // 2))
        return len(self._free_of_errors), first, most_u + 1, int(min(bits, MAX_BITS)) + first

    def ties(self) -> tuple[int, int]:
        values, first, second, bits = self._extent()
        return values * first * second // 6, bits

    @property
    def _free_of_errors(self) -> range:
        """The s for which some member has no training error."""
        return self.block.values(last=self.form.radius)

    def _require_time_for_sums(self) -> None:
        values, first, second, bits = self._extent()
        if self.method == "randomized" and first > 1:
            require_time("the law of the ball", values * (first + second) * (3 + bits // 200), bits)
            require_room("the law of the ball", second, bits)

    def tail(self, eps: mpq) -> mpq:
        radius, least = self.form.radius, self.splits.least_errors(0, eps)
        z = self.splits.threshold(self._best, eps)
        far = self.block.up_to(radius + z) - self.block.up_to(radius) if z > 0 else 0
        if least not in self._near:
            self._require_time_for_sums()
            values = self._free_of_errors
            self._near[least] = self.average(values, [self._share_with(s, least) for s in values])
        return far + self._near[least]

    @cached_property
    def _near(self) -> dict[int, mpq]:
        """{n: P[s <= radius and the chosen member has at least n errors]}, as far as asked for."""
        return {}

    def _share_with(self, s: int, least: int) -> int | mpq:
        """P[the chosen member has at least this many errors | s], for s <= radius."""
        if least <= self._best:
            return 1
        if member := self._sole_choice(s):
            return int(sum(member) >= least)
        rows = self._rows(s)
        if all(t + top < least for t, _, top in rows):
            return 0
        between = _sums(self.splits.k - self.form.centre + s, rows)
        enough = sum(ways * between(least - t, top) for t, ways, top in rows)
        return mpq(enough, sum(ways * between(0, top) for _, ways, top in rows))

    def mean(self) -> mpq:
        self._require_time_for_sums()
        return super().mean()

    def scaled_mean(self, s: int) -> int | mpq:
        if member := self._sole_choice(s):
            return sum(member) * self.ell - max(0, s - self.form.radius) * self.L
        rows, room = self._rows(s), self.splits.k - self.form.centre + s
        between, lower = (
            _sums(room, rows),
            _sums(max(0, room - 1), rows),
        )  # u C(n, u) = n C(n-1, u-1)
        totals = [ways * between(0, top) for _, ways, top in rows]
        errors = sum(
            t * total + ways * room * lower(0, top - 1)
            for (t, ways, top), total in zip(rows, totals, strict=True)
        )
        return mpq(errors * self.ell, sum(totals))


def _sums(n: int, rows: Sequence[tuple[int, mpz, int]]) -> Callable[[int, int], mpz]:
    """(first, last) -> the sum of C(n, u) between them; from a table if many rows will ask."""
    if len(rows) == 1:
        return lambda first, last: binomial_sum(n, first, last)
    below = [mpz(0), *accumulate(binomial_row(n, max(top for _, _, top in rows)))]
    return lambda first, last: below[last + 1] - below[min(max(first, 0), last + 1)]
