"""The permutations of coloured places that map a set of vectors to itself, by way of bliss."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from exactbounds.errors import LimitError, import_extra

MAX_VERTICES = 200_000


class Group(NamedTuple):
    """A permutation group: generators, each as the images of 0, 1, 2, ..., and its exact order."""

    generators: list[tuple[int, ...]]
    order: int


def automorphisms(colours: Sequence[Hashable], vectors: Sequence[Sequence[int]]) -> Group:
    """The group that keeps each place's colour and permutes the distinct `vectors`.

    >>> automorphisms("aaab", [(2, 0, 0, 1), (0, 2, 0, 1), (0, 0, 2, 1)]).order
    6
    """
    if len(set(colours)) == len(colours):
        return Group([], 1)
    edges, palette = _graph(colours, vectors)
    numbers = {colour: number for number, colour in enumerate(dict.fromkeys(palette))}
    painted = [numbers[colour] for colour in palette]
    graph = import_extra("igraph", "graphs").Graph(len(palette), edges)
    generators = [tuple(move[: len(colours)]) for move in graph.automorphism_group(color=painted)]
    return Group(generators, graph.count_automorphisms(color=painted))


def _graph(
    colours: Sequence[Hashable], vectors: Sequence[Sequence[int]]
) -> tuple[list[tuple[int, int]], list[Hashable]]:
    """A vertex for each place, each value at a place, and each vector, joined to its values.

    A place whose colour is its own cannot move, so its value only colours the vector.
    """
    times = Counter(colours)
    movable = [place for place, colour in enumerate(colours) if times[colour] > 1]
    fixed = [place for place, colour in enumerate(colours) if times[colour] == 1]
    values = sorted({(place, each[place]) for each in vectors for place in movable if each[place]})
    palette: list[Hashable] = [("place", colour) for colour in colours]
    vertex = {value: len(palette) + i for i, value in enumerate(values)}
    palette += [("value", value) for _, value in values]
    if len(palette) + len(vectors) > MAX_VERTICES:
        raise LimitError(f"the search for symmetries is limited to {MAX_VERTICES:,} vertices")
    edges = [(place, vertex[place, value]) for place, value in values]
    for each in vectors:
        edges += [(len(palette), vertex[place, each[place]]) for place in movable if each[place]]
        palette.append(("vector", *(each[place] for place in fixed)))
    return edges, palette
