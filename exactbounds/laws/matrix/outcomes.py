"""The law of a list of outcomes, one for each split that was tried."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from gmpy2 import lcm, mpq, mpz

from exactbounds.exact.splits import Splits
from exactbounds.laws.law import Algorithm, Counts, Law

Outcome: TypeAlias = tuple[Algorithm, int, int]
"""The chosen algorithm, its training errors and its control errors."""


class OutcomeLaw(Law):
    """Each outcome has a probability proportional to its weight.

    `algorithms` are listed by `selection` even if they are never chosen.
    """

    def __init__(
        self,
        splits: Splits,
        method: str,
        outcomes: Mapping[Outcome, int] | Mapping[Outcome, mpq],
        algorithms: Iterable[Algorithm] = (),
    ) -> None:
        super().__init__(splits, method)
        self.outcomes, self.algorithms = outcomes, list(algorithms)

    def count(self) -> Counts:
        scale = lcm(*{weight.denominator for weight in self.outcomes.values()})
        cells: Counter[tuple[int, int]] = Counter()
        for (_, train, control), weight in self.outcomes.items():
            cells[train, control] += int(weight * scale)
        return Counts(cells, mpz(cells.total()))

    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        shares, total = dict.fromkeys(self.algorithms, mpq(0)), sum(self.outcomes.values())
        for (algorithm, train, control), weight in self.outcomes.items():
            counts = eps is None or self.splits.delta(train, control) >= eps
            shares[algorithm] = shares.get(algorithm, 0) + mpq(weight * counts) / total
        return shares
