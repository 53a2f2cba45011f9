"""What every bound on Q offers, and the bounds that are sums of counts of splits."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Generic, Self, SupportsFloat, TypeVar

from gmpy2 import mpq, mpz

from exactbounds.bounds.terms import Layer, Term
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import PLAIN, SplitCounter
from exactbounds.laws.law import Algorithm

Kind = TypeVar("Kind", bound=Term)


class Bound(ABC):
    """An upper bound on Q = P[delta >= eps], for all three methods. It is not cut off at 1."""

    def __init__(self, name: str, splits: Splits, errors: range | None = None) -> None:
        """`errors` holds the algorithms' numbers of errors, if the bound steps only at theirs."""
        self.name, self.splits, self.errors = name, splits, errors
        self.L, self.ell = splits

    @abstractmethod
    def tail(self, eps: mpq) -> mpq:
        """The bound at eps."""

    @abstractmethod
    def shares(self, eps: mpq) -> Mapping[Algorithm, mpq]:
        """The parts of which the bound at eps is the sum."""

    def Q(self, eps: Numeric) -> Fraction:
        """A number that P[delta >= eps] cannot exceed."""
        return fraction(self.tail(rational(eps, "eps")))

    def estimate(self, eps: Numeric) -> SupportsFloat:
        """Q(eps) closely enough for a figure, where that is quicker."""
        return self.Q(eps)

    def quantile(self, p: Numeric) -> Fraction:
        """The largest eps with Q(eps) >= 1 - p. Then P[delta <= eps] > p."""
        return fraction(self.splits.quantile(self.tail, p, self.errors))

    def contribution(self, eps: Numeric) -> dict[Algorithm, Fraction]:
        """Each one's share of Q(eps), keyed by column, by a family's indices, or by cluster."""
        return {key: fraction(share) for key, share in self.shares(rational(eps, "eps")).items()}

    def __repr__(self) -> str:
        return f"<{self.name} bound, L = {self.L}, ell = {self.ell}>"


class SumOfTerms(Bound, Generic[Kind]):
    """A bound that adds up counts of splits, in the units of `counter`.

    `counts` says how often each term occurs. `parts` lists each key of a contribution with its
    term and its number of algorithms; nothing else needs it, so a family may be too large to list.
    """

    def __init__(
        self,
        name: str,
        splits: Splits,
        counts: Mapping[Kind, mpz | int],
        parts: Callable[[], Iterable[tuple[Algorithm, Kind, mpz | int]]],
        counter: SplitCounter = PLAIN,
    ) -> None:
        errors = [term.errors for term in counts]
        super().__init__(name, splits, range(min(errors), max(errors) + 1))
        self.layers: dict[int, dict[Kind, mpz | int]] = defaultdict(dict)
        for term in sorted(counts, key=lambda term: term.place):
            self.layers[term.errors][term] = counts[term]
        self._parts, self._counter, self._total = parts, counter, counter.splits(*splits)
        self._sums: dict[tuple[int, int], mpz] = {}

    @classmethod
    def listed(cls, name: str, splits: Splits, terms: Iterable[tuple[Algorithm, Kind]]) -> Self:
        """The bound with one term for each algorithm or cluster."""
        parts = [(key, term, 1) for key, term in terms]
        return cls(name, splits, Counter(term for _, term, _ in parts), lambda: parts)

    def tail(self, eps: mpq) -> mpq:
        return mpq(sum(map(self._sum, self.layers_at(eps))), self._total)

    def shares(self, eps: mpq) -> Mapping[Algorithm, mpq]:
        values = {
            term: mpq(term.count(layer), self._total)
            for layer in self.layers_at(eps)
            for term in self.layers[layer.errors]
        }
        return {key: values[term] * times for key, term, times in self._parts()}

    def layers_at(self, eps: mpq) -> Iterable[Layer]:
        """Each layer with its threshold; every exact value starts here."""
        return map(Layer.at(self.splits, eps, self._counter), self.layers)

    def _sum(self, layer: Layer) -> mpz:
        """Nearby values of eps give most layers the same threshold, so the sums are kept."""
        key = (layer.errors, layer.threshold)
        if key not in self._sums:
            terms = self.layers[layer.errors].items()
            self._sums[key] = sum((term.count(layer) * times for term, times in terms), mpz(0))
        return self._sums[key]
