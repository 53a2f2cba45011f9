"""The splitting-connectivity graph, and the objects that generate or prohibit each algorithm."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from exactbounds.errors import import_extra, unknown_name
from exactbounds.matrices.error_matrix import Bits, Integers, as_matrix, bit_masks

INFERIORITIES = ("order", "edge")

_PAIRS_AT_ONCE = 1 << 22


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
        masks, positions = self.matrix.masks, np.array(self.matrix.positions)
        errors, edges = self.matrix.errors[positions], []
        for uppers, inside in self._order():
            rows, lowers = np.nonzero(inside & (errors[uppers, None] == errors + 1))
            ends = zip(positions[lowers].tolist(), positions[uppers[rows]].tolist(), strict=True)
            edges += [Edge(a, b, (masks[a] ^ masks[b]).bit_length() - 1) for a, b in ends]
        return sorted(edges)

    @cached_property
    def generating(self) -> dict[int, int]:
        """{column: the labels of the edges that leave it, as a bit mask}.

        The pessimistic method chooses a column only if these objects are in training.
        """
        return self._labels_at(0)

    @cached_property
    def prohibiting(self) -> dict[int, int]:
        """{column: the objects that its inferiority counts, as a bit mask}.

        A column has the fewest training errors only if these objects are in control.
        """
        matrix = self.matrix
        passed_up = ~matrix.core if self.inferiority == "order" else self._entering()
        weights, masks = passed_up.astype(np.float32), []
        for uppers, inside in self._order():
            objects = np.zeros((len(uppers), matrix.L), bool)
            objects[:, matrix.disputed] = (inside @ weights > 0) & matrix.core[uppers]
            masks += bit_masks(objects)
        return dict(zip(matrix.positions, masks, strict=True))

    @cached_property
    def sources(self) -> list[int]:
        """The columns with no other column inside them."""
        alone = np.concatenate([inside.sum(axis=1) == 1 for _, inside in self._order()])
        return [self.matrix.positions[a] for a in np.flatnonzero(alone)]

    @cached_property
    def u(self) -> dict[int, int]:
        """{column: its upper connectivity}."""
        return _sizes(self.generating)

    @cached_property
    def p(self) -> dict[int, int]:
        """{column: its lower connectivity}."""
        return _sizes(self._labels_at(1))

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

    def _order(self) -> Iterator[tuple[Integers, Bits]]:
        """Blocks of distinct columns a, each with the table of b <= a over all distinct b."""
        core = self.matrix.core
        errs, step = core.astype(np.float32), max(1, _PAIRS_AT_ONCE // len(core))
        for start in range(0, len(core), step):
            block = np.arange(start, min(start + step, len(core)))
            yield block, (1 - errs[block]) @ errs.T == 0

    def _labels_at(self, end: int) -> dict[int, int]:
        masks = dict.fromkeys(self.matrix.positions, 0)
        for edge in self.edges:
            masks[edge[end]] |= 1 << edge.label
        return masks

    def _entering(self) -> Bits:
        """For each distinct column, which disputed rows label an edge that enters it."""
        matrix, entering = self.matrix, np.zeros_like(self.matrix.core)
        uppers = np.searchsorted(matrix.positions, [edge.upper for edge in self.edges])
        entering[uppers, np.searchsorted(matrix.disputed, [edge.label for edge in self.edges])] = (
            True
        )
        return entering


def _sizes(masks: dict[int, int]) -> dict[int, int]:
    return {position: mask.bit_count() for position, mask in masks.items()}


def _quoted(text: str) -> str:
    escaped = " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'
