"""The splitting-connectivity graph, and the objects that generate or prohibit each algorithm."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from exactbounds.errors import import_extra, unknown_name
from exactbounds.matrices.error_matrix import as_matrix, overlaps

INFERIORITIES = ("order", "edge")


class Edge(NamedTuple):
    """Column `upper` is column `lower` with one more error, on row `label`."""

    lower: int
    upper: int
    label: int


class Graph:
    """The splitting-connectivity graph of a matrix (Frey 2013). A vertex is a distinct column.

    An edge leads from a to b when b is a with one more error. u(a) counts the edges that leave a
    and p(a) those that enter. The inferiority q(a) counts the objects on which a errs and some
    b <= a does not; with `inferiority="edge"` it counts the labels of the edges that enter some
    b <= a, as on the slides, which is never more.

    >>> from exactbounds import ErrorMatrix
    >>> A = ErrorMatrix.from_columns(["000", "001", "111"])
    >>> graph = Graph(A)
    >>> graph.edges, graph.layers
    ([Edge(lower=0, upper=1, label=2)], {0: [0], 1: [1], 3: [2]})
    >>> graph.u, graph.q, Graph(A, inferiority="edge").q
    ({0: 1, 1: 0, 2: 0}, {0: 0, 1: 1, 2: 3}, {0: 0, 1: 1, 2: 1})
    """

    def __init__(self, matrix: Any, inferiority: str = "order") -> None:
        if inferiority not in INFERIORITIES:
            raise unknown_name("inferiority", inferiority, INFERIORITIES)
        self.matrix, self.inferiority = as_matrix(matrix), inferiority

    @cached_property
    def layers(self) -> dict[int, list[int]]:
        """{number of errors: the columns that have it}, rising."""
        layers = defaultdict(list)
        for position, mask in self.matrix.masks.items():
            layers[mask.bit_count()].append(position)
        return dict(sorted(layers.items()))

    @cached_property
    def edges(self) -> list[Edge]:
        """All edges, by their lower and then their upper end."""
        masks = self.matrix.masks
        return sorted(
            Edge(a, b, (masks[a] ^ masks[b]).bit_length() - 1)
            for errors, layer in self.layers.items()
            for b, lowers in self._inside(layer, self.layers.get(errors - 1, []))
            for a in lowers
        )

    @cached_property
    def generating(self) -> dict[int, int]:
        """{column: the labels of the edges that leave it, as a bit mask}.

        The pessimistic method chooses a column only if these objects are in training.
        """
        return self._labels("lower")

    @cached_property
    def prohibiting(self) -> dict[int, int]:
        """{column: the objects that its inferiority counts, as a bit mask}.

        A column has the fewest training errors only if these objects are in control.
        """
        masks = self.matrix.masks
        if self.inferiority == "order":  # whatever some b <= a mends, a source inside b mends too
            mended = {b: ~masks[b] for b in self.sources}
        else:
            mended = self._labels("upper")
        return {
            a: masks[a] & reduce(or_, map(mended.__getitem__, lowers))
            for a, lowers in self._inside(list(masks), list(mended))
        }

    @cached_property
    def sources(self) -> list[int]:
        """The columns with no other column inside them."""
        unreached = [a for a, entering in self.p.items() if not entering]
        return [a for a, lowers in self._inside(unreached, unreached) if lowers == [a]]

    @cached_property
    def u(self) -> dict[int, int]:
        """{column: its upper connectivity}."""
        return _sizes(self.generating)

    @cached_property
    def p(self) -> dict[int, int]:
        """{column: its lower connectivity}."""
        return _sizes(self._labels("upper"))

    @cached_property
    def q(self) -> dict[int, int]:
        """{column: its inferiority}."""
        return _sizes(self.prohibiting)

    def to_networkx(self) -> Any:
        """A `networkx.DiGraph`. A vertex has name, errors, u, p and q; an edge has label."""
        graph = import_extra("networkx", "graphs").DiGraph()
        for errors, layer in self.layers.items():
            for a in layer:
                name = self.matrix.names[a]
                graph.add_node(a, name=name, errors=errors, u=self.u[a], p=self.p[a], q=self.q[a])
        graph.add_edges_from((a, b, {"label": label}) for a, b, label in self.edges)
        return graph

    def to_dot(self) -> str:
        """The graph in Graphviz's DOT language, one rank a layer, the best at the bottom."""
        lines = ["digraph connectivity {", "  rankdir=BT;"]
        for layer in self.layers.values():
            vertices = " ".join(f"{a} [label={_quoted(self.matrix.names[a])}];" for a in layer)
            lines.append(f"  {{ rank=same; {vertices} }}")
        lines += [f"  {a} -> {b} [label={label}];" for a, b, label in self.edges]
        return "\n".join([*lines, "}", ""])

    def __repr__(self) -> str:
        vertices, edges, layers = len(self.matrix.positions), len(self.edges), len(self.layers)
        return f"<Graph: {vertices} vertices, {edges} edges, {layers} layers>"

    def _inside(self, uppers: list[int], lowers: list[int]) -> Iterator[tuple[int, list[int]]]:
        """Each of the columns `uppers`, with those b of `lowers` that have b <= it."""
        if not lowers:
            return
        above, below = self.matrix.cores(uppers), self.matrix.cores(lowers)
        sizes, positions = below.sum(axis=1), np.array(lowers)
        for a, shared in zip(uppers, overlaps(above, below), strict=True):
            yield a, positions[shared == sizes].tolist()

    def _labels(self, end: str) -> dict[int, int]:
        masks = dict.fromkeys(self.matrix.positions, 0)
        for edge in self.edges:
            masks[getattr(edge, end)] |= 1 << edge.label
        return masks


def _sizes(masks: dict[int, int]) -> dict[int, int]:
    return {position: mask.bit_count() for position, mask in masks.items()}


def _quoted(text: str) -> str:
    escaped = " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'
