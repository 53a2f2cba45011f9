"""One law: every question about a family or a matrix, defined on the joint law of the errors."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpq, mpz

from exactbounds.claims import tree
from exactbounds.errors import InputError, unknown_name
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.exact.splits import Splits

METHODS = ("pessimistic", "optimistic", "randomized")

_RANDOM = ("train", "control", "delta")
_HIGHEST_POWER = 100

Algorithm: TypeAlias = int | tuple[int, ...]
"""A column's position, or the indices that some members of a family share."""


def checked_method(method: object) -> str:
    """The name of a method, in its standard spelling."""
    if isinstance(method, str) and method in METHODS:
        return method
    name = str(method).lower().replace("randomised", "randomized")
    if name not in METHODS:
        raise unknown_name("method", method, METHODS)
    return name


class Counts(NamedTuple):
    """The joint law in integers: P[train, control] = cells[train, control] / total."""

    cells: Mapping[tuple[int, int], mpz | int]
    total: mpz | int


class Law(ABC):
    """The law of the chosen algorithm, its training errors and its control errors.

    A subclass gives `count` and `shares`. It may override `tail`, `mean`, `expectation` and
    `threshold_at` by faster routes, which are tested against the definitions here.
    """

    def __init__(self, splits: Splits, method: str) -> None:
        self.splits, self.method = splits, method
        self.L, self.ell = splits

    def __repr__(self) -> str:
        return f"<the law of the {self.method} method, L = {self.L}, ell = {self.ell}>"

    def _repr_latex_(self) -> str:
        from exactbounds.printing.notebook import law_latex

        return law_latex(self.L, self.ell, self.method)

    @abstractmethod
    def count(self) -> Counts:
        """Compute the joint law. Use `counts`, which keeps it."""

    @abstractmethod
    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        """For each algorithm, P[it is chosen and delta >= eps]; with no eps, P[it is chosen]."""

    def resume(self, before: Law) -> None:  # noqa: B027
        """Take over what is useful of the work of a similar law, which is no longer in use."""

    @cached_property
    def counts(self) -> Counts:
        """The joint law in integers."""
        return self.count()

    def tail(self, eps: mpq) -> mpq:
        """P[delta >= eps]."""
        cells, total = self.counts
        ell, k = self.ell, self.splits.k
        least = -(-eps.numerator * ell * k // eps.denominator)
        return mpq(sum(n for (s, c), n in cells.items() if c * ell - s * k >= least), total)

    def mean(self) -> mpq:
        """E delta."""
        cells, total = self.counts
        ell, k = self.ell, self.splits.k
        return mpq(sum(n * (c * ell - s * k) for (s, c), n in cells.items()), total * ell * k)

    def expectation(self, function: Callable[[int, int], mpq], degree: float) -> mpq:
        """E function(train, control). It is a polynomial of this degree, unless that is inf."""
        cells, total = self.counts
        return sum((n * function(s, c) for (s, c), n in cells.items() if n), mpq(0)) / total

    def threshold_at(self, p: Numeric) -> mpq:
        """The largest eps with P[delta >= eps] >= 1 - p."""
        return self.splits.quantile(self.tail, p)

    def Q(self, eps: Numeric) -> Fraction:
        """The probability of overfitting, Q = P[delta >= eps], for any rational eps.

        >>> import exactbounds as eb
        >>> eb.overfitting(eb.family("monotone-chain", L=4, m=1, D=1), ell=2).Q("1/2")
        Fraction(1, 2)
        """
        return fraction(self.tail(rational(eps, "eps")))

    def eof(self) -> Fraction:
        """The mean overfitting, E delta, where delta = control/k - train/ell."""
        return fraction(self.mean())

    def quantile(self, p: Numeric) -> Fraction:
        """The largest eps with Q(eps) >= 1 - p, for 0 < p < 1."""
        return fraction(self.threshold_at(p))

    def joint(self) -> dict[tuple[int, int], Fraction]:
        """{(training errors, control errors): probability}, with no zero entries."""
        cells, total = self.counts
        return {cell: fraction(mpq(cells[cell], total)) for cell in sorted(cells) if cells[cell]}

    def selection(self) -> dict[Algorithm, Fraction]:
        """{algorithm: the probability that it is chosen}."""
        return _as_fractions(self.shares(None))

    def contribution(self, eps: Numeric) -> dict[Algorithm, Fraction]:
        """{algorithm: P[it is chosen and delta >= eps]}, with the keys of `selection`."""
        return _as_fractions(self.shares(rational(eps, "eps")))

    def expect(self, expression: Any) -> Fraction:
        """The mean of an expression in train, control and delta; it may also use L, ell and k.

        >>> import exactbounds as eb
        >>> eb.overfitting(eb.family("single", L=10, m=3), ell=4).expect("control/k")
        Fraction(3, 10)
        """
        from exactbounds.claims.evaluation import compiled
        from exactbounds.symbolic.coercion import as_tree

        node, splits = as_tree(expression), self.splits
        sizes = {"L": self.L, "ell": self.ell, "k": splits.k}
        known = [*_RANDOM, *sizes]
        if strangers := tree.free_symbols(node).difference(known):
            raise InputError(f"expect knows {', '.join(known)}, but not {min(strangers)}")
        value = compiled(node)

        def function(s: int, c: int) -> mpq:
            return value({**sizes, "train": s, "control": c, "delta": splits.delta(s, c)})

        return fraction(self.expectation(function, _degree(node)))


def _as_fractions(shares: Mapping[Algorithm, mpq]) -> dict[Algorithm, Fraction]:
    """Symmetric algorithms share one number, which is converted once."""
    items = list(shares.items())
    distinct = {id(p): p for _, p in items}
    fractions = {label: fraction(p) for label, p in distinct.items()}
    return {algorithm: fractions[id(p)] for algorithm, p in items}


def _degree(node: tree.Node) -> float:
    """At least the degree in train and control; inf unless the tree is plainly a polynomial."""
    if tree.free_symbols(node).isdisjoint(_RANDOM):
        return 0
    match node:
        case tree.Symbol():
            return 1
        case tree.Add() | tree.Neg():
            return max(map(_degree, node.children))
        case tree.Mul():
            return sum(map(_degree, node.children))
        case tree.Div(top, bottom) if not _degree(bottom):
            return _degree(top)
        case tree.Pow(base, tree.Num(power)) if 0 < power <= _HIGHEST_POWER:
            return _degree(base) * power
    return inf
