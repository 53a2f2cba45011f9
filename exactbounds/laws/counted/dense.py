"""Profiles whose rows are dense, and are held as FLINT polynomials in y = Y**step."""

from abc import abstractmethod
from collections.abc import Sequence

from flint import fmpz_poly
from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.binomials import falling
from exactbounds.exact.series import relative_series
from exactbounds.laws.counted.bands import Row, require_dense_rows
from exactbounds.laws.counted.marked import Marked
from exactbounds.laws.counted.profiles import Profile

_ROWS_AT_ONCE = 24


class DenseProfile(Profile):
    """A profile that sums a band without leaving FLINT."""

    @abstractmethod
    def beyond(self, level: int) -> fmpz_poly:
        """`reach(level)` divided by y**level."""

    def reach(self, level: int) -> Row:
        return as_row(self.beyond(level), level, self.step)

    def band_sum(self, fixed: Marked, values: range, levels: Sequence[int]) -> mpq:
        """One more fixed error in training trades a Y for an X = 1 - Y, and multiplies by
        (m - s)/(s + 1). So Horner's rule folds a run of rows into one, at the run's first s.
        """
        m, N = fixed.m, fixed.splits.L - fixed.m
        degree = max(self.step * (level + self.beyond(level).degree()) for level in levels)
        require_dense_rows(len(levels), degree, self.denominator, N)
        starts, total = values[::_ROWS_AT_ONCE], mpz(0)
        q = [*range(N, N - degree, -1), 1]
        for first, mass in zip(starts, fixed.counts(starts), strict=True):
            folded, divisor = fmpz_poly(), 1
            for s in reversed(range(first, min(first + _ROWS_AT_ONCE, values.stop))):
                level, divisor = levels[s - values.start], divisor * (s + 1)
                row = self.beyond(level).inflate(self.step) * divisor
                folded = (folded - folded.left_shift(1)) * (m - s)
                folded += row.left_shift(level * self.step - (s - first))
            weights = [*map(int, folded.coeffs()), *[0] * (degree - folded.degree())]
            room = fixed.splits.k - m + first
            weight, _ = relative_series(range(room, room - degree - 1, -1), q, weights)
            total += divexact(mass * weight, divisor)
        common = falling(N, degree) * self.denominator
        return mpq(fixed.count_up_to(values[0] - 1) * common + total, fixed.total * common)


def as_row(polynomial: fmpz_poly, shift: int, step: int) -> Row:
    """Y**(shift step) polynomial(Y**step)."""
    weights = enumerate(map(int, polynomial.coeffs()), shift)
    return {power * step: weight for power, weight in weights if weight}
