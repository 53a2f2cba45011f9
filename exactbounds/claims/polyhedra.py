"""The linear part of a domain, as convex cells that give each symbol its range in turn."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from math import inf
from typing import Any

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, linear_rows
from exactbounds.claims.linear import is_empty, tight
from exactbounds.claims.tree import Node

_MAX_CELLS = 32
_MAX_DERIVED_ROWS = 300


class Cell:
    """A convex set of integer points, with each symbol bounded in terms of the earlier ones."""

    def __init__(self, rows: Collection[Affine], order: Sequence[str]) -> None:
        self.rows = rows
        self._bounds: dict[str, list[tuple[int, Affine]]] = {}
        left = set(rows)
        for name in reversed(order):
            own = sorted(row for row in left if row.coefficient(name))
            self._bounds[name] = [(row.coefficient(name), row.substitute({name: 0})) for row in own]
            left = left.difference(own).union(shadow(own, name))

    def range(self, name: str, earlier: Mapping[str, Any]) -> tuple[float, float]:
        """The least and the greatest value left for `name`: ints, or infinite."""
        low, high = -inf, inf
        for coefficient, rest in self._bounds[name]:
            value = rest.constant
            for other, c in rest.terms:
                value += c * earlier[other]
            if coefficient > 0:
                low = max(low, -(value // coefficient))
            else:
                high = min(high, value // -coefficient)
        return low, high

    def least_radius(self, names: Sequence[str]) -> int:
        """A radius such that at every point of the cell one of the symbols reaches it."""

        def may_meet(radius: int) -> bool:
            box = [sign * Affine.of(name) + radius for name in names for sign in (1, -1)]
            return not is_empty([*self.rows, *box])

        high = 1
        while not may_meet(high) and high < 2**62:
            high *= 2
        return bisect_left(range(high), True, key=may_meet)


def shadow(rows: Iterable[Affine], name: str) -> frozenset[Affine]:
    """Consequences of the rows that are free of one variable; only some, if there are many."""
    slopes = [(row, row.coefficient(name)) for row in sorted(rows)]
    found = [row for row, c in slopes if not c]
    found += [low * -b + high * a for low, a in slopes if a > 0 for high, b in slopes if b < 0]
    tightest = {row.terms: row for row in sorted(map(tight, found), reverse=True)}
    return frozenset(list(tightest.values())[-_MAX_DERIVED_ROWS:])


def cells_of(relations: Iterable[Node], order: Sequence[str]) -> list[Cell]:
    """Cells in the integer symbols `order` that cover the domain. With no cell, it is empty.

    What is not linear in those symbols is left out, so the cells may hold more than the domain.
    """
    alternatives = _alternatives(tree.all_of(relations), True, set(order))
    return [Cell(rows, order) for rows in alternatives if not is_empty(rows)]


def _alternatives(relation: Node, holds: bool, integers: Set[str]) -> list[list[Affine]]:
    if isinstance(relation, tree.Not):
        return _alternatives(relation.operand, not holds, integers)
    if isinstance(relation, tree.Compare) and len(relation.operators) == 1:
        (left, sign, right), *_ = relation.links()
        sign = sign if holds else tree.OPPOSITE[sign]
        signs: list[tree.Operator] = ["<", ">"] if sign == "!=" else [sign]
        cases = [linear_rows(tree.compare(left, each, right), integers) for each in signs]
        return [rows for rows in cases if rows is not None] or [[]]
    is_or = isinstance(relation, tree.Or)
    parts = relation.children if is_or else tree.conjuncts(relation)
    choices = [_alternatives(part, holds, integers) for part in parts]
    if is_or == holds:
        return [rows for choice in choices for rows in choice]
    found: list[list[Affine]] = [[]]
    for choice in choices:
        if len(choice) == 1 or len(found) * len(choice) <= _MAX_CELLS:
            found = [rows + more for rows in found for more in choice]
    return found
