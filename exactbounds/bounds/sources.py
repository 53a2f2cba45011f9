"""The contests of each algorithm with the sources of the graph, for Sokolov's bound."""

from collections.abc import Iterator

import numpy as np

from exactbounds.bounds.terms import SourceTerm, Term
from exactbounds.matrices.error_matrix import Bits, Integers
from exactbounds.matrices.graph import Graph

_PAIRS_AT_ONCE = 1 << 22


def source_terms(graph: Graph) -> dict[int, Term]:
    """{column: its term}, with only those contests that can give the least count.

    A contest is harder to survive the greater the source's lead, and the fewer objects there are
    on which the source alone errs. So a smaller lead matters only with fewer such objects.
    """
    matrix = graph.matrix
    sources = matrix.core[np.searchsorted(matrix.positions, graph.sources)]
    sources = sources[np.argsort(sources.sum(axis=1), kind="stable")]
    sizes, starts = np.unique(sources.sum(axis=1), return_index=True)
    terms: dict[int, Term] = {}
    columns = zip(matrix.positions, matrix.core.sum(axis=1).tolist(), strict=True)
    for (a, size), shared in zip(columns, overlaps(matrix.core, sources), strict=True):
        contests, fewest = [], matrix.L
        closest = np.maximum.reduceat(shared, starts).tolist()
        for source_size, common in zip(sizes.tolist(), closest, strict=True):
            if source_size < size and source_size - common < fewest:
                fewest = source_size - common
                contests.append((size - common, size - source_size))
        terms[a] = SourceTerm(int(matrix.errors[a]), graph.u[a], 0, tuple(contests))
    return terms


def overlaps(vectors: Bits, others: Bits) -> Iterator[Integers]:
    """For each vector, how many errors it shares with each of the others."""
    weights, step = others.T.astype(np.float32), max(1, _PAIRS_AT_ONCE // len(others))
    for start in range(0, len(vectors), step):
        yield from (vectors[start : start + step] @ weights).astype(np.int64)
