"""Two algorithms (Vorontsov 2009, section 8), in time linear in their numbers of errors.

Say one has j of its own errors in training, and the other b. The first wins if b >= j + gap,
where the gap is 0 if it takes the ties and 1 if not, and overfits if s + j <= z. Here s counts
the fixed errors in training. For each j that is a quadrant in (s, b), and its count follows from
that of the quadrant for j + 1 and its two sides.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul

from gmpy2 import divexact, f_mod_2exp, mpq, mpz, unpack

from exactbounds.exact.binomials import binomial_row
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.counted.conditional import ConditionalLaw, Extent
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.events import Outcome
from exactbounds.laws.counted.forms import Key, Pair
from exactbounds.laws.counted.law import CountedLaw
from exactbounds.laws.counted.scale import Scale, scale_for
from exactbounds.laws.law import Counts

_FEW_ERRORS = 200


class PairLaw(ConditionalLaw[Pair]):
    """The law of a `Pair`. The randomized law is the mean over both ways to break ties."""

    @cached_property
    def _contests(self) -> list[tuple[int, int, tuple[int, ...]]]:
        """For each algorithm: its own errors, the other's, and the gaps to average over."""
        first, second = self.form.errors
        if self.method == "randomized":
            return [(first, second, (0, 1)), (second, first, (0, 1))]
        takes_ties = first >= second if self.method == "pessimistic" else first <= second
        return [(first, second, (int(not takes_ties),)), (second, first, (int(takes_ties),))]

    def error_counts(self) -> list[int]:
        return [self.m + errors for errors in self.form.errors]

    def tail(self, eps: mpq) -> mpq:
        counts, total = self._overfitting(eps)
        return mpq(sum(counts), total)

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        counts, total = self._overfitting(eps)
        return {key: mpq(count, total) for key, count in zip(self.form.keys, counts, strict=True)}

    def _overfitting(self, eps: mpq | None) -> tuple[list[mpz], mpz]:
        m = 0 if eps is None else self.m
        scale, counts = self._scale(m), []
        for own, other, gaps in self._contests:
            z = own if eps is None else self.splits.threshold(m + own, eps)
            if m + own + other <= _FEW_ERRORS:
                counts.append(_all_wins(scale, m, own, other, gaps, z))
            else:
                counts.append(sum((n for _, n in _wins(scale, m, own, other, gaps, z)), mpz(0)))
        return counts, scale.total * self.extent().denominator

    def conditional(self, scale: Scale) -> Mapping[Outcome, mpz]:
        return {
            Outcome(key, j, own): count
            for key, (own, other, gaps) in zip(self.form.keys, self._contests, strict=True)
            for j, count in _wins(scale, 0, own, other, gaps, own)
        }

    def extent(self) -> Extent:
        errors = sum(self.form.errors)
        return Extent(errors + 2, errors * (30 + errors // 100), errors, len(self._contests[0][2]))

    def mean(self) -> mpq:
        scale = self._scale(0)
        counts = self.conditional(scale).items()
        total = sum(count * (own * self.ell - j * self.L) for (_, j, own), count in counts)
        return mpq(total, scale.total * self.extent().denominator * self.ell * self.splits.k)

    def joint(self) -> dict[tuple[int, int], Fraction]:
        return CountedLaw.joint(self)

    def count(self) -> Counts:
        m, (first, second), scale = self.m, self.form.errors, self._scale(self.m)
        marked, bits = m + first + second, scale.total.bit_length()
        require_room("the joint law", 2 * marked, bits)
        require_time("the joint law", marked * (first + second) * (1 + marked // 1000), bits)
        pools = list(scale.counts(0, [(0, i, marked - i) for i in range(marked + 1)]))
        cells: dict[tuple[int, int], mpz] = defaultdict(mpz)
        for own, other, gaps in self._contests:
            fixed, mine, theirs = (binomial_row(n, n) for n in (m, own, other))
            for train in range(min(m + own, self.ell) + 1):
                least = max(0, train - m)
                ways = map(mul, mine[least:], fixed[train - least :: -1])
                up_to = [mpz(0)] * least + [*accumulate(ways)]  # by the most that j may be
                up_to += up_to[-1:] * (other + 1 - len(up_to))
                for gap in gaps:
                    patterns = map(mul, up_to, theirs[gap:])
                    cells[train, m + own - train] += sum(map(mul, patterns, pools[train + gap :]))
        return Counts(dict(cells), scale.total * self.extent().denominator)

    def _scale(self, m: int) -> Scale:
        _, operations, errors, _ = self.extent()
        scale = scale_for(self.splits, 0, m + errors)
        require_time("the law of the pair", operations, scale.total.bit_length())
        require_room("the law of the pair", errors, errors)
        return scale


def _all_wins(scale: Scale, m: int, own: int, other: int, gaps: tuple[int, ...], z: int) -> mpz:
    """The sum of `_wins`, for few errors: a polynomial in x marks the errors in training.

    With x a power of two, it is one integer, and cutting it off is a mask or a shift.
    """
    marked = m + own + other
    width = marked + 2
    fixed, theirs = (mpz(1 + (1 << width)) ** n for n in (m, other))
    patterns, z = mpz(0), min(z, m + own)
    for j, ways in enumerate(binomial_row(own, min(own, other, z))):
        overfitting = ways * f_mod_2exp(fixed, width * (z - j + 1))
        for gap in gaps:
            patterns += overfitting * (theirs >> width * (j + gap)) << width * (2 * j + gap)
    weights = unpack(patterns, width)
    return scale.weighted(0, [(0, i, marked - i) for i in range(len(weights))], weights)


def _wins(
    scale: Scale, m: int, own: int, other: int, gaps: tuple[int, ...], z: int
) -> Iterator[tuple[int, mpz]]:
    """For each j, the splits with s <= z - j and b >= j + gap, summed over the gaps."""
    L, ell, gap, z = scale.L, scale.ell, gaps[0], min(z, m + own)
    top = min(own, z, other - gap, ell)
    if top < 0:
        return
    mine, theirs = binomial_row(own, top), binomial_row(other, other)
    fixed = binomial_row(m, z, z - top)[::-1]  # by j
    walker, rest, values = TailWalker(scale), L - own - other, range(other, gap - 1, -1)
    pools = scale.counts(0, [(0, z + b, m + own + other - z - b) for b in values])
    # For one pattern of the j errors, `quadrant` has s <= z - j and b >= j + gap. Its `column` has
    # s = z - j, and its `row` has the other s and b = j + gap. The first passes only add rows.
    quadrant = column = corners = mpz(0)
    for b, pool in zip(values, pools, strict=True):
        j = min(b - gap, top)
        drawn, s = ell - j, z - j - 1
        if j < top:  # one of the j errors leaves training, and another object takes its place
            entering = (b + 1) * theirs[b + 1] * walker.at(rest, drawn - b - 1, m, s)
            staying = (L - own - drawn + 1) * quadrant - (m - s) * column
            quadrant = divexact(staying + entering, drawn)
        row, corner = theirs[b] * walker.at(rest, drawn - b, m, s), theirs[b] * pool
        quadrant += row
        corners += corner
        if j == b - gap:
            column = fixed[j] * corners
            quadrant += column
            tied = row + fixed[j] * corner if len(gaps) > 1 else 0
            yield j, mine[j] * (len(gaps) * quadrant - tied)
