"""A name that runs between two limits."""

from collections.abc import Iterable
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node


class IndexRange(NamedTuple):
    """low <= name <= high."""

    name: str
    low: Node
    high: Node

    @property
    def relation(self) -> Node:
        """The range as a hypothesis."""
        return tree.ascending(self.low, tree.Symbol(self.name), self.high)


def summed_over(body: Node, ranges: Iterable[IndexRange]) -> Node:
    """The sum of a tree over some ranges, the first one outermost."""
    for name, low, high in reversed(list(ranges)):
        body = tree.Sum(body, name, low, high)
    return body
