"""Sokolov's bound, which sets each algorithm against the sources of the graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lgamma
from typing import Any

import numpy as np
from gmpy2 import divexact, mpq, mpz

from exactbounds.bounds.bound import Bound, SumOfTerms
from exactbounds.bounds.terms import Layer, Term
from exactbounds.errors import LimitError
from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.exact.splits import Splits, checked_level
from exactbounds.matrices.error_matrix import Floats, Integers, overlaps
from exactbounds.matrices.graph import Graph

MAX_WORK = 10**11

_ROUNDING_PER_OBJECT = 1e-11
_UNDERFLOW = 1e-280


def es(algorithms: Any, ell: Numeric) -> Bound:
    """Sokolov's bound: each algorithm a must also not lose to the best-placed source b.

    Q <= sum over a of the least, over b, of the share of splits on which a overfits, has its
    generating objects in training, and has at most |b - a| of the objects of a - b there.

    >>> es(["01", "01", "00", "10"], ell=2).Q("1/2")
    Fraction(2, 3)
    """
    graph = Graph(algorithms)
    return _Sokolov.listed("es", Splits.checked(graph.matrix.L, ell), _terms(graph))


@dataclass(frozen=True)
class _SourceTerm(Term):
    """One algorithm a that must not lose to a source b, whichever b gives the least count.

    A duel (p, lead) says that a errs on p objects where b does not, and has `lead` errors more
    than b. So at least `lead` of the p objects must lie in control.
    """

    duels: tuple[tuple[int, int], ...] = ()

    def count(self, layer: Layer) -> mpz:
        counts = (self._at_least(lead, p, layer) for p, lead in self.duels)
        return min(counts, default=layer.overfitting(self.u, 0))

    def _at_least(self, lead: int, p: int, layer: Layer) -> mpz:
        """Inclusion-exclusion, with the weights (-1)^(q - lead) C(q - 1, lead - 1) C(p, q)."""
        total, weight = mpz(0), binomial(p, lead)
        for q in range(lead, min(p, layer.splits.k) + 1):
            total += weight * layer.overfitting(self.u, q)
            weight = divexact(weight * (q * (q - p)), (q + 1) * (q + 1 - lead))
        return total

    def rough_shares(self, splits: Splits, logs: _LogBinomials) -> Floats:
        """`count` / C(L, ell) in floats, at the thresholds 0, ..., errors.

        Put the errors in a random order, and let the first s be in training. A duel is survived
        if the (p - lead + 1)-th of its p objects comes later, at some place x > s.
        """
        (L, ell), m, u = splits, self.errors, self.u
        s = np.arange(m + 1)
        chances = np.exp(logs(m, s) + logs(L - u - m, ell - u - s) - logs(L, ell))
        if not self.duels:
            return np.cumsum(chances)
        p, lead = np.array(self.duels).T[:, :, None]
        just_after = np.exp(logs(s, p - lead) + logs(m - s - 1, lead - 1) - logs(m, p))
        later = np.cumsum(just_after[:, ::-1], axis=1)[:, ::-1]
        return np.asarray(np.cumsum(chances * later, axis=1).min(axis=0))


class _Sokolov(SumOfTerms[_SourceTerm]):
    """One exact value takes a term for every object of every duel, so floats search for quantiles.

    They add positive numbers only. Each is the exponential of 18 logarithms below L log L, so its
    relative error is far below 1e-11 L. Where that leaves a doubt, the exact value decides.
    """

    def layers_at(self, eps: mpq) -> Iterable[Layer]:
        duels = (duel for terms in self.layers.values() for term in terms for duel in term.duels)
        if (terms := sum(p - lead + 1 for p, lead in duels)) * self.L > MAX_WORK:
            raise LimitError(
                f"an exact value of es would take {terms:,} terms, past the limit at this L; "
                "its quantiles need none"
            )
        return super().layers_at(eps)

    def estimate(self, eps: Numeric) -> float:
        return self._rough_tail(rational(eps, "eps"))

    def quantile(self, p: Numeric) -> Fraction:
        level = 1 - checked_level(p)
        doubt = level * _ROUNDING_PER_OBJECT * self.L + _UNDERFLOW

        def on_the_right_side(eps: mpq) -> mpq:
            rough = mpq(self._rough_tail(eps))
            return rough if abs(rough - level) > doubt else self.tail(eps)

        return fraction(self.splits.quantile(on_the_right_side, p, self.errors))

    def _rough_tail(self, eps: mpq) -> float:
        reached = ((self.splits.threshold(m, eps), m) for m in self.layers)
        return float(sum(self._rough_layers[m][min(s, m)] for s, m in reached if s >= 0))

    @cached_property
    def _rough_layers(self) -> dict[int, Any]:
        logs = _LogBinomials(self.L)
        return {
            m: sum(times * term.rough_shares(self.splits, logs) for term, times in terms.items())
            for m, terms in self.layers.items()
        }


class _LogBinomials:
    """log C(n, r) for arrays with n <= L, which is -inf unless 0 <= r <= n."""

    def __init__(self, L: int) -> None:
        self._factorials = np.array([lgamma(n + 1) for n in range(L + 1)])

    def __call__(self, n: int | Integers, r: int | Integers) -> Floats:
        top, one, other = (self._factorials.take(x, mode="clip") for x in (n, r, n - r))
        return np.where((r >= 0) & (r <= n), top - one - other, -np.inf)


def _terms(graph: Graph) -> Iterator[tuple[int, _SourceTerm]]:
    """Each column and its term, with only those duels that can give the least count.

    A duel is harder to survive the greater the source's lead, and the fewer objects there are
    on which the source alone errs. So a smaller lead matters only with fewer such objects.
    """
    matrix = graph.matrix
    sources = matrix.cores(graph.sources)
    sources = sources[np.argsort(sources.sum(axis=1), kind="stable")]
    sizes, starts = np.unique(sources.sum(axis=1), return_index=True)
    columns = zip(matrix.positions, matrix.core.sum(axis=1).tolist(), strict=True)
    for (a, size), shared in zip(columns, overlaps(matrix.core, sources), strict=True):
        duels, fewest = [], matrix.L
        closest = np.maximum.reduceat(shared, starts).tolist()
        for source_size, common in zip(sizes.tolist(), closest, strict=True):
            if source_size < size and source_size - common < fewest:
                fewest = source_size - common
                duels.append((size - common, size - source_size))
        yield a, _SourceTerm(int(matrix.errors[a]), graph.u[a], 0, tuple(duels))
