"""The bounds that cut each layer into clusters, and cover those by sets with a known Q."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq, mpz

from exactbounds.bounds.bound import Bound, SumOfTerms
from exactbounds.bounds.terms import BallTerm, IntervalTerm, Layer, LeastTerm, Term
from exactbounds.errors import InputError, of_type, unknown_name
from exactbounds.exact.rationals import Numeric, integer_between, rational
from exactbounds.exact.splits import Splits
from exactbounds.matrices.error_matrix import overlaps
from exactbounds.matrices.graph import Graph

SHAPES = ("interval", "ball")

_NEIGHBOURS = 6

_Groups = Iterable[Iterable[int]]


def cover(
    algorithms: Any,
    ell: Numeric,
    *,
    clusters: _Groups | None = None,
    shape: str = "interval",
    tuned_at: Numeric | None = None,
) -> Bound:
    """The bound by covers (Frey and Tolstikhin): Q <= sum of Q(B_i).

    Each cluster lies in one layer, and B_i is the interval layer or the ball layer (`shape`) around
    it. `clusters` are lists of columns; a column that is left out stands alone. By default clusters
    are merged while that lowers the bound at eps = `tuned_at`, or else at the median of `union`;
    such a cluster falls apart again at any eps where that gives less.

    >>> bound = cover(["100", "010", "001", "000"], ell=2)
    >>> bound.contribution("1/2")
    {(0, 1, 2): Fraction(1, 1)}
    """
    return _Clustering("cover", Graph(algorithms), ell, shape).bound(clusters, tuned_at)


def cluster(
    algorithms: Any,
    ell: Numeric,
    *,
    clusters: _Groups | None = None,
    shape: str = "interval",
    tuned_at: Numeric | None = None,
) -> Bound:
    """Frey's cluster bound, as proved: Q <= sum of P_i Q(B_i), a cover that sees splitting.

    A cluster's term counts the splits with the generating objects that all its members share in
    training, their shared prohibiting objects in control, and a member of B_i that overfits. The
    options are those of `cover`. Automatic clusters are tuned at the median of `sc` by default,
    and never give more than `sc`.

    >>> cluster(["100", "010", "000"], ell=2, clusters=[[0, 1]]).contribution("1/2")
    {(0, 1): Fraction(2, 3), (2,): Fraction(0, 1)}
    """
    return _Clustering("cluster", Graph(algorithms), ell, shape).bound(clusters, tuned_at)


class _Cluster(NamedTuple):
    """Columns of one layer. The other fields are sets of objects, as bit masks."""

    members: tuple[int, ...]
    always_wrong: int
    ever_wrong: int
    generating: int = 0
    prohibiting: int = 0

    def joined(self, other: _Cluster) -> _Cluster:
        """The cluster of both. It keeps the generating and prohibiting objects that they share."""
        return _Cluster(
            self.members + other.members,
            self.always_wrong & other.always_wrong,
            self.ever_wrong | other.ever_wrong,
            self.generating & other.generating,
            self.prohibiting & other.prohibiting,
        )


class _Clustering:
    """Ways to cut a matrix into clusters. The bound named "cover" leaves u and q at 0."""

    def __init__(self, name: str, graph: Graph, ell: Numeric, shape: str) -> None:
        if shape not in SHAPES:
            raise unknown_name("shape", shape, SHAPES)
        self.name, self.graph, self.matrix, self.shape = name, graph, graph.matrix, shape
        self.splits, masks = Splits.checked(self.matrix.L, ell), self.matrix.masks
        self.singles = {
            a: _Cluster((a,), mask, mask)
            if name == "cover"
            else _Cluster((a,), mask, mask, graph.generating[a], graph.prohibiting[a])
            for a, mask in masks.items()
        }

    def bound(self, groups: _Groups | None, tuned_at: Numeric | None) -> Bound:
        """The bound on the user's clusters, or else on those that are found."""
        if groups is not None:
            return self._summed(self.term, self.given(groups))
        if tuned_at is None:
            tuned_at = self._summed(self.term, self.singles.values()).quantile("1/2")
        return self._summed(self.least_term, self.found(rational(tuned_at, "tuned_at")))

    def _summed(self, term: Callable[[_Cluster], Term], clusters: Iterable[_Cluster]) -> Bound:
        terms = {tuple(sorted(each.members)): term(each) for each in clusters}
        return SumOfTerms.listed(self.name, self.splits, sorted(terms.items()))

    def term(self, cluster: _Cluster) -> Term:
        """The term of the smallest interval layer around the cluster, or of a ball layer."""
        errors = self.matrix.masks[cluster.members[0]].bit_count()
        u, q = cluster.generating.bit_count(), cluster.prohibiting.bit_count()
        if len(cluster.members) == 1:
            return Term(errors, u, q)
        rho = errors - cluster.always_wrong.bit_count()
        if self.shape == "interval":
            return IntervalTerm(
                errors, u, q, (cluster.ever_wrong ^ cluster.always_wrong).bit_count(), rho
            )
        vectors = self.matrix.cores(cluster.members)
        centre = np.argsort(-vectors.sum(axis=0), kind="stable")[: vectors[0].sum()]
        return BallTerm(errors, u, q, len(centre) - int(vectors[:, centre].sum(axis=1).min()))

    def least_term(self, cluster: _Cluster) -> Term:
        """The cluster's term, or the sum of its members' own wherever that is less."""
        term = self.term(cluster)
        if len(cluster.members) == 1:
            return term
        apart = sorted((self.term(self.singles[a]) for a in cluster.members), key=lambda t: t.place)
        return LeastTerm(term.errors, term.u, term.q, (term,), tuple(apart))

    def given(self, groups: _Groups) -> list[_Cluster]:
        """The user's clusters, and a cluster of its own for each column that they leave out."""
        left, listed, clusters = dict(self.singles), set[int](), []
        for group in of_type(groups, Iterable, "clusters", "a list of lists of columns"):
            if isinstance(group, str) or not isinstance(group, Iterable):
                raise InputError(f"a cluster is a list of columns' positions, not {group!r}")
            columns = [integer_between(a, "a column", self.matrix.D - 1, "D - 1") for a in group]
            if repeated := listed.intersection(columns):
                raise InputError(f"column {min(repeated)} is in two clusters")
            listed.update(columns)
            if len(counts := sorted(set(self.matrix.errors[columns].tolist()))) > 1:
                raise InputError(
                    f"a cluster must lie in one layer, but that of column {columns[0]} has "
                    f"columns with {counts[0]} and with {counts[-1]} errors"
                )
            firsts = dict.fromkeys(self.matrix.firsts[a] for a in columns)
            if parts := [left.pop(a) for a in firsts if a in left]:
                clusters.append(reduce(_Cluster.joined, parts))
        return [*clusters, *left.values()]

    def found(self, eps: mpq) -> list[_Cluster]:
        """Clusters merged, nearest first, for as long as that does not raise the bound at eps."""
        layers = Layer.at(self.splits, eps)
        return [
            cluster
            for errors, columns in self.graph.layers.items()
            for cluster in self._merged(columns, layers(errors))
        ]

    def _merged(self, columns: Sequence[int], layer: Layer) -> list[_Cluster]:
        count: Callable[[Term], mpz] = cache(lambda term: term.count(layer))
        part: Callable[[Term], mpz] = cache(lambda term: term.part(layer))
        clusters = {a: self.singles[a] for a in columns}
        terms = {a: self.term(cluster) for a, cluster in clusters.items()}
        home = {a: a for a in columns}

        def try_merging(keys: Iterable[int]) -> None:
            first, *others = keys = sorted(keys, key=lambda a: -len(clusters[a].members))
            joined = reduce(_Cluster.joined, (clusters[a] for a in keys))
            term, apart = self.term(joined), sum(count(terms[a]) for a in keys)
            if part(term) <= apart and count(term) <= apart:
                clusters[first], terms[first] = joined, term
                for other in others:
                    home.update(dict.fromkeys(clusters.pop(other).members, first))

        for a, b in self._near_pairs(columns):
            if home[a] != home[b]:
                try_merging([home[a], home[b]])
        try_merging(clusters)
        return list(clusters.values())

    def _near_pairs(self, columns: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Each column with its nearest neighbours in the layer; the closest pairs come first."""
        vectors, pairs = self.matrix.cores(columns), set()
        nearest = min(_NEIGHBOURS, len(columns) - 1)
        for a, shared in zip(columns, overlaps(vectors, vectors), strict=True):
            ranks = np.arange(len(columns)) - shared * len(columns)  # No two are equal.
            for i in np.argpartition(ranks, nearest)[: nearest + 1].tolist():
                pairs.add((-int(shared[i]), *sorted((a, columns[i]))))
        return ((a, b) for _, a, b in sorted(pairs))
