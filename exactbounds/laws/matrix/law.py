"""The exact law of an error matrix."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from exactbounds.errors import UnfinishedError
from exactbounds.exact.splits import Splits
from exactbounds.laws.law import Algorithm, Counts, Law
from exactbounds.laws.matrix.contest import Contest, checked_matrix_method
from exactbounds.laws.matrix.outcomes import OutcomeLaw
from exactbounds.laws.matrix.own_method import OwnMethod
from exactbounds.laws.matrix.routes import EXACT_SECONDS, exact_tally
from exactbounds.laws.matrix.spread import Spread
from exactbounds.matrices.error_matrix import ErrorMatrix, as_matrix
from exactbounds.time_limit import checked_seconds

if TYPE_CHECKING:
    from concurrent.futures import Executor


def matrix_law(
    matrix: Any,
    ell: object,
    method: Any = "pessimistic",
    *,
    seconds: object = EXACT_SECONDS,
    executor: Executor | None = None,
) -> Law:
    """The exact law of `method` on a matrix, or `UnfinishedError` after `seconds`.

    Besides the three methods there is "largest-delta", whose Q is the probability that some
    algorithm overfits, and any function of the training rows (see `OwnMethod`).

    >>> matrix_law([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2).Q("1/2")
    Fraction(5, 6)
    """
    limit = checked_seconds(seconds)
    if callable(method):
        own = OwnMethod.of(matrix, ell, method)
        return OutcomeLaw(own.splits, own.name, own.on_all_splits(limit, executor), own.columns)
    matrix = as_matrix(matrix)
    law = MatrixLaw(matrix, Splits.checked(matrix.L, ell), checked_matrix_method(method), limit)
    if executor is not None:  # it may be closed by the time of the first question
        law.spread = law.counted(executor)
    return law


class MatrixLaw(Law):
    """The law of a matrix. The splits are counted once, at the first question."""

    def __init__(self, matrix: ErrorMatrix, splits: Splits, method: str, seconds: float) -> None:
        super().__init__(splits, method)
        self.matrix, self.seconds = matrix, seconds

    def counted(self, executor: Executor | None) -> Spread:
        """Count the splits. Use `spread`, which keeps the result."""
        contest = Contest.of(self.matrix, self.splits, self.method)
        spread = Spread(contest, exact_tally(contest, self.seconds, executor))
        if spread.tail(mpq(-1)) != 1:
            raise UnfinishedError("the counts do not add up to C(L, ell); please report this fault")
        return spread

    @cached_property
    def spread(self) -> Spread:
        """The counts."""
        return self.counted(None)

    def count(self) -> Counts:
        return self.spread.counts()

    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        shares = self.spread.shares(eps)
        return {position: shares.get(position, mpq(0)) for position in range(self.matrix.D)}

    def tail(self, eps: mpq) -> mpq:
        return self.spread.tail(eps)

    def mean(self) -> mpq:
        return self.spread.mean()

    def __repr__(self) -> str:
        return f"<Law of a matrix: {self.matrix}, ell = {self.ell}, {self.method} method>"
