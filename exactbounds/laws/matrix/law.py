"""The exact law of an error matrix."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from exactbounds.exact.splits import Splits
from exactbounds.laws.law import Algorithm, Counts, Law
from exactbounds.laws.matrix.contest import Contest, checked_matrix_method
from exactbounds.laws.matrix.enumeration import enumerate_placements, placements
from exactbounds.laws.matrix.spread import Spread
from exactbounds.laws.matrix.tally import Tally
from exactbounds.matrices.error_matrix import ErrorMatrix, as_matrix

if TYPE_CHECKING:
    from concurrent.futures import Executor


class MatrixLaw(Law):
    """The law of a matrix. The splits are counted once, at the first question."""

    def __init__(self, matrix: ErrorMatrix, splits: Splits, method: str) -> None:
        super().__init__(splits, method)
        self.matrix = matrix

    @cached_property
    def spread(self) -> Spread:
        """The counts."""
        contest = Contest.of(self.matrix, self.splits, self.method)
        parts = (enumerate_placements(contest, part) for part in placements(contest))
        return Spread(contest, Tally.joined(parts))

    def count(self) -> Counts:
        return self.spread.counts()

    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        shares = self.spread.shares(eps)
        return {position: shares.get(position, mpq(0)) for position in range(self.matrix.D)}

    def tail(self, eps: mpq) -> mpq:
        return self.spread.tail(eps)

    def mean(self) -> mpq:
        return self.spread.mean()


def matrix_law(
    matrix: Any,
    ell: object,
    method: Any = "pessimistic",
    *,
    seconds: float = 60,
    executor: Executor | None = None,
) -> Law:
    """The exact law of `method` on a matrix."""
    matrix = as_matrix(matrix)
    return MatrixLaw(matrix, Splits.checked(matrix.L, ell), checked_matrix_method(method))
