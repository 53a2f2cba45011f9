"""A family whose condition is not closed. Its matrix is built and counted."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from gmpy2 import mpq

from exactbounds.errors import LimitError
from exactbounds.laws.counted.family_law import FamilyLaw
from exactbounds.laws.law import Algorithm, Counts, Law


class LawByMatrix(FamilyLaw):
    """The law of the family's matrix, under the family's keys."""

    @cached_property
    def _law(self) -> Law:
        from exactbounds.laws.matrix import matrix_law

        try:
            matrix = self.family.matrix()
        except LimitError as error:
            reason = "the condition is not closed, so the family is counted by its matrix"
            raise LimitError(f"{reason}, but {error}") from None
        return matrix_law(matrix, self.ell, self.method)

    def count(self) -> Counts:
        return self._law.counts

    def tail(self, eps: mpq) -> mpq:
        return self._law.tail(eps)

    def mean(self) -> mpq:
        return self._law.mean()

    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        by_column = self._law.shares(eps)
        shares: dict[tuple[int, ...], mpq] = defaultdict(mpq)
        for position, (key, _) in enumerate(self.family.members.columns(self.L)):
            shares[key] += by_column[position]
        return {key: shares[key] for key in sorted(shares)}
