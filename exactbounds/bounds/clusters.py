"""Clusters of algorithms within a layer, and the sets with a known Q that cover them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq, mpz

from exactbounds.bounds.sources import overlaps
from exactbounds.bounds.terms import BallTerm, IntervalTerm, Layer, LeastTerm, Term
from exactbounds.errors import InputError, of_type, unknown_name
from exactbounds.exact.rationals import integer_between
from exactbounds.exact.splits import Splits
from exactbounds.matrices.error_matrix import Bits, bit_masks
from exactbounds.matrices.graph import Graph

SHAPES = ("interval", "ball")

_NEIGHBOURS = 6


class Cluster(NamedTuple):
    """Columns of one layer. The other fields are sets of objects, as bit masks."""

    members: tuple[int, ...]
    always_wrong: int
    ever_wrong: int
    generating: int
    prohibiting: int

    def joined(self, other: Cluster) -> Cluster:
        """The cluster of both. It keeps the generating and prohibiting objects that they share."""
        return Cluster(
            self.members + other.members,
            self.always_wrong & other.always_wrong,
            self.ever_wrong | other.ever_wrong,
            self.generating & other.generating,
            self.prohibiting & other.prohibiting,
        )


class Clustering:
    """Ways to cut a matrix into clusters. Without `splitting`, u and q are left at 0."""

    def __init__(self, graph: Graph, shape: str, splitting: bool) -> None:
        if shape not in SHAPES:
            raise unknown_name("shape", shape, SHAPES)
        self.graph, self.matrix, self.shape = graph, graph.matrix, shape
        masks = self.matrix.masks
        unused = dict.fromkeys(masks, 0)
        generating, prohibiting = (
            (graph.generating, graph.prohibiting) if splitting else (unused, unused)
        )
        self.singles = {
            a: Cluster((a,), masks[a], masks[a], generating[a], prohibiting[a]) for a in masks
        }
        line = {mask: line for line, mask in enumerate(masks.values())}
        self._lines = np.array(
            [line[mask] for mask in bit_masks(self.matrix.array.T)]
        )  # of the core

    def term(self, cluster: Cluster) -> Term:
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
        vectors = self._vectors(cluster.members)
        centre = np.argsort(-vectors.sum(axis=0), kind="stable")[: vectors[0].sum()]
        return BallTerm(errors, u, q, len(centre) - int(vectors[:, centre].sum(axis=1).min()))

    def least_term(self, cluster: Cluster) -> Term:
        """The cluster's term, or the sum of its members' own wherever that is less."""
        term = self.term(cluster)
        if len(cluster.members) == 1:
            return term
        apart = sorted((self.term(self.singles[a]) for a in cluster.members), key=lambda t: t.place)
        return LeastTerm(term.errors, term.u, term.q, (term,), tuple(apart))

    def _vectors(self, columns: Sequence[int]) -> Bits:
        return self.matrix.core.take(self._lines[list(columns)], axis=0)

    def given(self, groups: Iterable[Iterable[int]]) -> list[Cluster]:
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
            firsts = dict.fromkeys(self.matrix.positions[line] for line in self._lines[columns])
            if parts := [left.pop(a) for a in firsts if a in left]:
                clusters.append(reduce(Cluster.joined, parts))
        return [*clusters, *left.values()]

    def found(self, splits: Splits, eps: mpq) -> list[Cluster]:
        """Clusters merged, nearest first, for as long as that does not raise the bound at eps."""
        layers = Layer.at(splits, eps)
        return [
            cluster
            for errors, columns in self.graph.layers.items()
            for cluster in self._merged(columns, layers(errors))
        ]

    def _merged(self, columns: Sequence[int], layer: Layer) -> list[Cluster]:
        count: Callable[[Term], mpz] = cache(lambda term: term.count(layer))
        part: Callable[[Term], mpz] = cache(lambda term: term.part(layer))
        clusters = {a: self.singles[a] for a in columns}
        terms = {a: self.term(cluster) for a, cluster in clusters.items()}
        home = {a: a for a in columns}

        def try_merging(keys: Iterable[int]) -> None:
            first, *others = keys = sorted(keys, key=lambda a: -len(clusters[a].members))
            joined = reduce(Cluster.joined, (clusters[a] for a in keys))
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
        vectors, pairs = self._vectors(columns), set()
        nearest = min(_NEIGHBOURS, len(columns) - 1)
        for a, shared in zip(columns, overlaps(vectors, vectors), strict=True):
            ranks = np.arange(len(columns)) - shared * len(columns)  # No two are equal.
            for i in np.argpartition(ranks, nearest)[: nearest + 1].tolist():
                pairs.add((-int(shared[i]), *sorted((a, columns[i]))))
        return ((a, b) for _, a, b in sorted(pairs))
