"""A stated, finite range of error matrices, for checking what is claimed of all matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, permutations
from typing import TYPE_CHECKING, NamedTuple

from exactbounds.errors import LimitError
from exactbounds.laws.dispatch import overfitting
from exactbounds.laws.generating.systems import find_generating_sets
from exactbounds.matrices.error_matrix import ErrorMatrix

if TYPE_CHECKING:
    from exactbounds.laws.generating.matrix_sets import MatrixSets
    from exactbounds.laws.law import Law

MAX_OBJECTS = 5

_KEPT = 2**13  # laws: enough for all cases with L <= 4 and four columns, under each method


class SmallCase(NamedTuple):
    """A matrix and a training size, with the definitions spelt out for going through splits."""

    A: ErrorMatrix
    ell: int

    @classmethod
    def of(cls, columns: str, ell: int) -> SmallCase:
        """The case with these columns, such as "110 000"."""
        return cls(ErrorMatrix.from_columns(columns.split()), ell)

    @property
    def splits(self) -> list[tuple[int, ...]]:
        """Every training set."""
        return list(combinations(range(self.A.L), self.ell))

    @property
    def thresholds(self) -> tuple[Fraction, ...]:
        """Every value that delta can take. Between two of them Q does not change."""
        return _thresholds(self.ell, self.A.L - self.ell)

    def law(self, method: str = "pessimistic") -> Law:
        """Its exact law, which is kept for the next statement."""
        return _law(self, method)

    def sets(self, method: str = "pessimistic") -> MatrixSets:
        """A system of generating and prohibiting sets for it, which is kept too."""
        return _sets(self, method)

    def n(self, a: int, objects: Iterable[int] | None = None) -> int:
        """The errors of column `a` on these objects, by default on all."""
        rows = range(self.A.L) if objects is None else objects
        return sum(self.A.masks[a] >> x & 1 for x in rows)

    def delta(self, a: int, X: Iterable[int]) -> Fraction:
        """The overfitting of column `a` with the training set X."""
        trained = self.n(a, X)
        return Fraction(self.n(a) - trained, self.A.L - self.ell) - Fraction(trained, self.ell)

    def minimisers(self, X: Iterable[int]) -> list[int]:
        """A(X): the columns with the fewest errors on X."""
        errors = {a: self.n(a, X) for a in self.A.masks}
        return [a for a in errors if errors[a] == min(errors.values())]

    def at(self, **more: object) -> dict[str, object]:
        """The case as a counterexample shows it."""
        return {"columns": " ".join(self.A.columns()), "ell": self.ell, **more}


@cache
def _thresholds(ell: int, k: int) -> tuple[Fraction, ...]:
    cells = ((s, c) for s in range(ell + 1) for c in range(k + 1))
    return tuple(sorted({Fraction(c, k) - Fraction(s, ell) for s, c in cells}))


@lru_cache(_KEPT)
def _law(case: SmallCase, method: str) -> Law:
    law: Law = overfitting(case.A, case.ell, method)
    return law


@lru_cache(_KEPT)
def _sets(case: SmallCase, method: str) -> MatrixSets:
    return find_generating_sets(case.A, case.ell, method)


@cache
def small_cases(L: int, D: int) -> tuple[SmallCase, ...]:
    """Every set of at most D distinct columns on 2 to L objects, with every training size.

    Sets that differ only in the numbering of the objects appear once.

    >>> [case.at() for case in small_cases(2, 1)]
    [{'columns': '00', 'ell': 1}, {'columns': '01', 'ell': 1}, {'columns': '11', 'ell': 1}]
    """
    if L > MAX_OBJECTS or (L == MAX_OBJECTS and D > MAX_OBJECTS):
        raise LimitError(f"there are too many matrices with L = {L} and D = {D} to list them")
    matrices = (A for size in range(2, L + 1) for A in _matrices(size, D))
    return tuple(SmallCase(A, ell) for A in matrices for ell in range(1, A.L))


def _matrices(L: int, D: int) -> Iterator[ErrorMatrix]:
    vectors = [format(v, f"0{L}b") for v in range(2**L)]
    images = [
        [int("".join(vector[i] for i in order), 2) for vector in vectors]
        for order in permutations(range(L))
    ]
    for count in range(1, min(D, len(vectors)) + 1):
        seen: set[tuple[int, ...]] = set()
        for columns in combinations(range(len(vectors)), count):
            if columns not in seen:
                seen.update(tuple(sorted(image[c] for c in columns)) for image in images)
                yield ErrorMatrix.from_columns([vectors[c] for c in columns])
