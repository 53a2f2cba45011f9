"""A user's own method: any function from a training set to an algorithm."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from exactbounds.deadline import Deadline, OutOfTimeError
from exactbounds.errors import InputError, LimitError, UnfinishedError
from exactbounds.exact.binomials import binomial_bits
from exactbounds.exact.splits import Splits
from exactbounds.laws.law import Algorithm
from exactbounds.laws.matrix.enumeration import Subsets
from exactbounds.laws.matrix.outcomes import Outcome
from exactbounds.matrices.error_matrix import Bits, ErrorMatrix, as_matrix
from exactbounds.parallel import map_parts

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_SPLIT_BITS = 32
MAX_OBJECTS = 10**7

_PARTS = 64
_CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class OwnMethod:
    """`choose` gets the training rows as a rising list. It returns a column's position, or the
    0/1 errors on all L objects of the algorithm that it has learnt, in which case no matrix is
    needed, only L. The same training set must always give the same answer.
    """

    choose: Callable[[list[int]], Any]
    splits: Splits
    matrix: ErrorMatrix | None

    @classmethod
    def of(cls, matrix_or_L: Any, ell: object, choose: Callable[[list[int]], Any]) -> OwnMethod:
        """From a user's arguments."""
        if not isinstance(matrix_or_L, Integral):
            matrix = as_matrix(matrix_or_L)
            return cls(choose, Splits.checked(matrix.L, ell), matrix)
        if int(matrix_or_L) > MAX_OBJECTS:
            raise LimitError(f"L is past the limit of {MAX_OBJECTS:,} for a method of your own")
        return cls(choose, Splits.checked(matrix_or_L, ell), None)

    @property
    def name(self) -> str:
        """What to call the method."""
        return str(getattr(self.choose, "__name__", "own"))

    @property
    def columns(self) -> range:
        """The positions that it can choose."""
        return range(0 if self.matrix is None else self.matrix.D)

    def on_splits(self, trainings: Iterable[Bits], deadline: Deadline) -> Counter[Outcome]:
        """The outcomes of the splits whose training rows these lines mark."""
        outcomes: Counter[Outcome] = Counter()
        for training in trainings:
            deadline.check()
            algorithm, errors = self._algorithm(self.choose(training.nonzero()[0].tolist()))
            train = int(np.count_nonzero(errors & training))
            outcomes[algorithm, train, int(np.count_nonzero(errors)) - train] += 1
        return outcomes

    def on_all_splits(self, seconds: float, executor: Executor | None) -> Counter[Outcome]:
        """The outcomes of all C(L, ell) splits."""
        task = "trying your method on all C({}, {}) splits".format(*self.splits)
        if binomial_bits(*self.splits) > 2 * MAX_SPLIT_BITS or (
            (splits := Subsets.all(*self.splits)).ranks.stop >> MAX_SPLIT_BITS
        ):
            raise UnfinishedError(f"{task} is out of reach; `sample` gives an estimate")
        parts, deadline = list(splits.cut(len(splits.ranks) // _PARTS + 1)), Deadline(seconds)
        outcomes: Counter[Outcome] = Counter()
        try:
            run = partial(self._on_subsets, deadline)
            for found in map_parts(run, parts, executor, "Enumerating", deadline):
                outcomes.update(found)
        except OutOfTimeError:
            raise UnfinishedError(
                f"{task} takes more than {seconds:g} s; allow more with seconds=, or use `sample`"
            ) from None
        return outcomes

    def _on_subsets(self, deadline: Deadline, subsets: Subsets) -> Counter[Outcome]:
        blocks = subsets.cut(_CELLS_AT_ONCE // self.splits.L + 1)
        return self.on_splits((line for block in blocks for line in block.members()), deadline)

    def _algorithm(self, answer: Any) -> tuple[Algorithm, Bits]:
        vector = np.asarray(answer)
        is_position = vector.shape == () and vector.dtype.kind in "iu"
        if self.matrix is not None and is_position and int(answer) in self.columns:
            return int(answer), self.matrix.array[:, int(answer)]
        if vector.shape == (self.splits.L,) and ((vector == 0) | (vector == 1)).all():
            return tuple(vector.astype(int).tolist()), vector.astype(bool)
        position = f"a column's position below {len(self.columns)}, or " if self.columns else ""
        raise InputError(
            f"the method must return {position}its errors on all {self.splits.L} objects "
            f"as 0 and 1, not {answer!r:.60}"
        )
