"""The bounds that serve matrices and families alike, in numbers or as formulas."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from gmpy2 import context, exp, log, mpfr, mpq, sqrt

from exactbounds.bounds.bound import Bound, SumOfTerms
from exactbounds.bounds.profiles import indexed_terms, term_counts
from exactbounds.bounds.terms import Term
from exactbounds.errors import InputError
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.exact.splits import Splits, checked_level
from exactbounds.exact.vc import worst_tail, worst_threshold
from exactbounds.families.members import Members
from exactbounds.families.model import Family
from exactbounds.laws.counted.scale import scale_for
from exactbounds.laws.law import Algorithm


def vc(algorithms: Any, ell: object = None) -> Any:
    """The VC bound: Q <= |A| max over m of H(L, ell, m, ell/L (m - eps k)) (Vorontsov 2009, 3.1).

    >>> import exactbounds as eb
    >>> vc(eb.family("monotone-chain", L=4, m=1, D=1), ell=2).Q("1/2")
    Fraction(1, 1)
    """
    return _bound("vc", algorithms, ell)


def union(algorithms: Any, ell: object = None) -> Any:
    """The union bound: Q <= sum over a of H(L, ell, m, ell/L (m - eps k)), where a has m errors.

    Frey's table calls it VC.

    >>> import exactbounds as eb
    >>> union(eb.family("monotone-chain", L=4, m=1, D=1), ell=2).Q("1/2")
    Fraction(2, 3)
    """
    return _bound("union", algorithms, ell)


def sc(algorithms: Any, ell: object = None) -> Any:
    """The splitting-connectivity bound (Frey 2013), with the order-based inferiority q.

    Q <= sum over a of C(L-u-q, ell-u) / C(L, ell) H(L-u-q, ell-u, m-q, ell/L (m - eps k)), where a
    has m errors and upper connectivity u. It is the pessimistic Q on monotone chains and nets.

    >>> import exactbounds as eb
    >>> sc(eb.family("monotone-chain", L=4, m=1, D=1), ell=2).Q("1/2")
    Fraction(1, 2)
    """
    return _bound("sc", algorithms, ell)


def exponential(algorithms: Any, ell: Numeric) -> Exponential:
    """Q <= 3/2 |A| exp(-eps^2 ell), for ell = k and eps >= 0; in floating point, rounded up.

    >>> import exactbounds as eb
    >>> round(exponential(eb.family("monotone-chain", L=200, m=10, D=9), ell=100).Q("0.2"), 4)
    0.2747
    """
    worst = _Worst(algorithms, ell)
    return Exponential(worst.splits, worst.size)


def _bound(name: str, algorithms: Any, ell: object) -> object:
    """The bound in numbers, or as a formula if a parameter is a symbol."""
    if isinstance(algorithms, Family):
        algorithms, ell = algorithms.with_ell(ell)
        if not (algorithms.is_numeric and isinstance(ell, int)):
            from exactbounds.bounds.derived import DerivedBound

            return DerivedBound(name, algorithms, ell)
    return _Worst(algorithms, ell) if name == "vc" else _summed(name, algorithms, ell)


def _summed(name: str, algorithms: Any, ell: object) -> Bound:
    neighbours = name == "sc"
    if isinstance(algorithms, Family):
        members = algorithms.members
        splits = Splits.checked(algorithms.values["L"], ell)
        counts = term_counts(members, neighbours)
        scale = scale_for(splits, 0, max(term.errors + term.u for term in counts))
        return SumOfTerms(name, splits, counts, partial(indexed_terms, members, neighbours), scale)
    from exactbounds.matrices.graph import Graph

    graph = Graph(algorithms)
    splits, errors = Splits.checked(graph.matrix.L, ell), graph.matrix.errors.tolist()
    terms = (
        (a, Term(errors[a], graph.u[a], graph.q[a]) if neighbours else Term(errors[a]))
        for a in graph.matrix.positions
    )
    return SumOfTerms.listed(name, splits, terms)


class _Worst(Bound):
    """Every algorithm is charged the largest Q that a single algorithm can have."""

    def __init__(self, algorithms: Any, ell: object) -> None:
        self._source: Members | tuple[int, ...]
        if isinstance(algorithms, Family):
            self._source = algorithms.members
            L, self.size = algorithms.values["L"], algorithms.size
        else:
            from exactbounds.matrices.error_matrix import as_matrix

            matrix = as_matrix(algorithms)
            self._source = matrix.positions
            L, self.size = matrix.L, len(matrix.positions)
        super().__init__("vc", Splits.checked(L, ell))

    def tail(self, eps: mpq) -> mpq:
        return self.size * worst_tail(self.splits, eps)

    def quantile(self, p: Numeric) -> Fraction:
        return fraction(worst_threshold(self.splits, (1 - checked_level(p)) / self.size))

    def shares(self, eps: mpq) -> Mapping[Algorithm, mpq]:
        each = worst_tail(self.splits, eps)
        if isinstance(self._source, tuple):
            return dict.fromkeys(self._source, each)
        return {key: each * times for key, _, times in indexed_terms(self._source, False)}


class Exponential:
    """The exponential bound. Its values are floats, rounded up."""

    name = "exponential"

    def __init__(self, splits: Splits, algorithms: int) -> None:
        self.splits, self._factor = splits, mpq(3, 2) * algorithms
        self.L, self.ell = self.splits
        if self.ell != self.splits.k:
            raise InputError(
                f"this bound needs ell == k, but ell = {self.ell}, k = {self.splits.k}"
            )

    def Q(self, eps: Numeric) -> float:
        """A number that P[delta >= eps] cannot exceed."""
        with context(precision=128):
            return _rounded_up(self._factor * exp(-(max(rational(eps, "eps"), 0) ** 2) * self.ell))

    def quantile(self, p: Numeric) -> float:
        """The eps at which the bound is 1 - p, for 0 < p < 1."""
        level = 1 - checked_level(p)
        with context(precision=128):
            return _rounded_up(sqrt(log(self._factor / level) / self.ell))

    def __repr__(self) -> str:
        return f"<exponential bound in floating point, L = {self.L}, ell = {self.ell}>"


def _rounded_up(value: mpfr) -> float:
    return math.nextafter(float(value), math.inf)
