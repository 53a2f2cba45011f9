"""Rows, which are inequalities `polynomial >= 0` between integers, and how they are written."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from operator import attrgetter
from typing import TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.printing.ordering import chained
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial

Rows: TypeAlias = tuple[Polynomial, ...]
"""A region: the integer points at which every polynomial is >= 0."""


@lru_cache(maxsize=20_000)
def tightened(row: Polynomial) -> Polynomial:
    """The same row in lowest terms: 2*t - 3 becomes t - 2."""
    slopes = [c for monomial, c in row.terms if monomial]
    if not slopes:
        return ZERO if row.constant >= 0 else -ONE
    scale = Fraction(lcm(*(c.denominator for c in slopes)), gcd(*(c.numerator for c in slopes)))
    return (row - row.constant) * scale + row.constant * scale // 1


def region(rows: Iterable[Polynomial]) -> Rows:
    """The rows in lowest terms and in order, with only the tightest one in each direction."""
    tightest: dict[object, Polynomial] = {}
    for row in map(tightened, rows):
        rival = tightest.get(row.direction)
        if row.terms and (rival is None or row.constant < rival.constant):
            tightest[row.direction] = row
    return tuple(sorted(tightest.values(), key=attrgetter("terms")))


def equal(left: Polynomial, right: Polynomial) -> Rows:
    """The rows of left == right."""
    return left - right, right - left


def all_equal(lefts: Iterable[Polynomial], rights: Iterable[Polynomial]) -> Rows:
    """The rows that make two lists equal."""
    return tuple(row for pair in zip(lefts, rights, strict=True) for row in equal(*pair))


def between(low: Polynomial, value: Polynomial, high: Polynomial) -> Rows:
    """The rows of low <= value <= high."""
    return value - low, high - value


def relation(rows: Rows) -> Node:
    """The rows as a mathematician writes them: equations first, and 1 <= t < D as one chain."""
    equations = [_equation(row) for row in rows if -row in rows and row < -row]
    links = chained(_inequality(row) for row in rows if -row not in rows)
    return tree.all_of([*sorted(equations, key=str), *map(_variable_first, links)])


def _sides(row: Polynomial) -> tuple[Polynomial, Polynomial]:
    """(a, b) such that the row says a <= b. The constant goes with b, unless a has no variable."""
    added = Polynomial((m, c) for m, c in row.direction if c > 0)
    larger = added if added.terms == row.direction else added + row.constant
    return larger - row, larger


def _equation(row: Polynomial) -> Node:
    right, left = sorted(_sides(row), key=lambda side: max(side.variables, default=""))
    return tree.compare(left.tree, "==", right.tree)


def _inequality(row: Polynomial) -> Node:
    """As t < D, not t <= D - 1."""
    is_strict = row.constant == -1 and all(side.variables for side in _sides(row))
    smaller, larger = _sides(row + 1 if is_strict else row)
    return tree.compare(smaller.tree, "<" if is_strict else "<=", larger.tree)


def _variable_first(link: Node) -> Node:
    """As t >= 1, not 1 <= t."""
    match link:
        case tree.Compare((number, variable), ("<=",)) if not tree.free_symbols(number):
            return tree.compare(variable, ">=", number)
    return link
