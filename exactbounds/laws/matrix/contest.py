"""A matrix and a method, reduced to what decides the choice."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbounds.exact.splits import Splits
from exactbounds.laws.law import checked_method
from exactbounds.matrices.error_matrix import Bits, ErrorMatrix, Integers, as_matrix

LARGEST_DELTA = "largest-delta"

Words: TypeAlias = NDArray[np.uint64]
"""Sets of disputed rows, one to a line, with 64 rows to a word."""

_CELLS_AT_ONCE = 1 << 18


def checked_matrix_method(method: object) -> str:
    """The standard name of one of the three methods, or of the choice of the largest delta."""
    spelling = str(method).lower().replace("_", "-").replace(" ", "-")
    return LARGEST_DELTA if spelling == LARGEST_DELTA else checked_method(method)


@dataclass(frozen=True, eq=False)
class Contest:
    """The distinct columns on the disputed rows, in the order in which they win ties.

    A column with m errors, e of them in control, scores L e - slope m, and the highest score wins.
    With slope = L that means the fewest training errors, and with slope = k the largest delta.
    """

    splits: Splits
    method: str
    columns: Bits
    positions: Integers  # of the columns in the matrix
    common_errors: int  # the number of rows on which every column errs

    @classmethod
    def of(cls, matrix: ErrorMatrix, splits: Splits, method: str) -> Contest:
        """The contest that `method` holds among the columns of `matrix`."""
        errors = matrix.core.sum(axis=1)
        lateness = {"pessimistic": -errors, "optimistic": errors}.get(method, 0 * errors)
        order = np.argsort(lateness, kind="stable")
        common = int(matrix.errors[0] - errors[0])
        return cls(splits, method, matrix.core[order], np.array(matrix.positions)[order], common)

    @classmethod
    def checked(cls, matrix: Any, ell: object, method: object) -> Contest:
        """From a user's arguments."""
        matrix = as_matrix(matrix)
        return cls.of(matrix, Splits.checked(matrix.L, ell), checked_matrix_method(method))

    def among(self, kept: Integers) -> Contest:
        """The contest of some of the columns, which are given in rising order."""
        columns = self.columns[kept]
        common = columns.all(axis=0)
        core = columns[:, columns.any(axis=0) & ~common]
        errors = self.common_errors + int(common.sum())
        return Contest(self.splits, self.method, core, self.positions[kept], errors)

    def without_hopeless(self) -> Contest:
        """The same rows, without the columns that lose even with k errors in control."""
        if self.method == LARGEST_DELTA:
            return self
        kept = self.errors <= self.errors.min() + self.splits.k
        return replace(self, columns=self.columns[kept], positions=self.positions[kept])

    @property
    def D(self) -> int:
        """The number of distinct columns."""
        return len(self.columns)

    @property
    def n(self) -> int:
        """The number of disputed rows."""
        return int(self.columns.shape[1])

    @property
    def shares_ties(self) -> bool:
        """Whether the columns with the highest score share the split equally."""
        return self.method == "randomized"

    @property
    def control_sizes(self) -> range:
        """The numbers of disputed rows that a control set can hold."""
        return range(max(0, self.n - self.splits.ell), min(self.n, self.splits.k) + 1)

    @property
    def splits_at_once(self) -> int:
        """How many splits to hand to `winners`, so that its tables stay in the cache."""
        return max(64, _CELLS_AT_ONCE // (self.D + self.n // 8))

    @cached_property
    def errors(self) -> Integers:
        """Each column's number of errors on the disputed rows."""
        return np.asarray(self.columns.sum(axis=1), np.int64)

    @cached_property
    def words(self) -> Words:
        """Each column's errors."""
        return packed(self.columns)

    @cached_property
    def handicaps(self) -> Integers:
        """slope m, for each column."""
        return self.errors * (self.splits.k if self.method == LARGEST_DELTA else self.splits.L)

    @property
    def table_size(self) -> int:
        """How many counts the constraint counter keeps, with those of Pascal's triangle."""
        return int(self.cells(self.errors).sum()) + self.n * min(self.n, self.splits.k)

    def cells(self, errors: Integers) -> Integers:
        """The size of the table of counts, for columns with so many disputed errors."""
        k = self.splits.k
        return np.asarray((np.minimum(errors, k) + 1) * (np.minimum(self.n - errors, k) + 1))

    def margins(self, a: int | Integers, b: Integers) -> Integers:
        """The least e_a - e_b with which column a does not lose to column b; both broadcast."""
        loses_ties = (b < a) & (not self.shares_ties)
        return np.asarray(-((self.handicaps[b] - self.handicaps[a] - loses_ties) // self.splits.L))

    def winners(self, control: Words) -> tuple[Integers, Integers, Integers]:
        """The winners on many splits, each given by its disputed control rows.

        Gives the split, the column and its disputed control errors, for each winner.
        """
        errors = np.zeros((len(control), self.D), np.int16 if self.n < 1 << 15 else np.int32)
        for placed, wrong in zip(control.T, self.words.T.copy(), strict=True):
            errors += np.bitwise_count(placed[:, None] & wrong)
        if self.method == LARGEST_DELTA:
            scores: NDArray[Any] = errors.astype(np.int64) * self.splits.L - self.handicaps
        else:
            scores = errors - self.errors.astype(errors.dtype)
        if self.shares_ties:
            splits, columns = np.nonzero(scores == scores.max(axis=1, keepdims=True))
        else:
            splits, columns = np.arange(len(control)), scores.argmax(axis=1)
        return splits, columns, errors[splits, columns].astype(np.int64)


def packed(lines: Bits) -> Words:
    """The sets that these lines mark."""
    words = -(-lines.shape[1] // 64)
    padded = np.zeros((len(lines), 64 * words), bool)
    padded[:, : lines.shape[1]] = lines
    return np.packbits(padded, bitorder="little").view(np.uint64).reshape(len(lines), words)
