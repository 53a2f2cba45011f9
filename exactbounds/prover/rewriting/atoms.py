"""The functions that may stand in a polynomial, and reading a tree as a polynomial."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import prod

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.rewriting.polynomials import (
    ONE,
    ZERO,
    Atom,
    Kind,
    Polynomial,
    atom,
    constant,
    symbol,
    total,
)
from exactbounds.prover.rewriting.rows import Rows, between, region, relation

PIECEWISE = ("Iverson", "Max", "Min")
_INTEGER_KINDS = (*PIECEWISE, "floor", "C", "count", "integer")
_LARGEST_EXPANDED_POWER = 8
_MOST_EXPANDED_TERMS = 200


def indicator(*rows: Polynomial) -> Polynomial:
    """1 where all the rows hold, else 0."""
    kept = region(rows)
    if not kept or -ONE in kept:
        return ZERO if kept else ONE
    return atom("Iverson", tree.Iverson(relation(kept)), kept, indicator)


def maximum(*values: Polynomial) -> Polynomial:
    """The largest of the values."""
    return _extreme("Max", *values)


def minimum(*values: Polynomial) -> Polynomial:
    """The least of the values."""
    return _extreme("Min", *values)


def _extreme(kind: Kind, *values: Polynomial) -> Polynomial:
    """Max or Min, unnested, with only the best of the values that differ by a number."""
    best: dict[Polynomial, Polynomial] = {}
    for value in values:
        inner = value.lone_atom
        for each in inner.arguments if inner and inner.kind == kind else [value]:
            rival = best.setdefault(key := each - each.constant, each)
            best[key] = (max if kind == "Max" else min)(each, rival, key=lambda p: p.constant)
    kept = sorted(best.values(), key=lambda value: (len(value.names), len(value.terms), value))
    if len(kept) == 1:
        return kept[0]
    return atom(kind, tree.Call(kind, tuple(v.tree for v in kept)), kept, partial(_extreme, kind))


def floor(value: Polynomial) -> Polynomial:
    """The floor of a polynomial whose variables are integers."""
    whole = Polynomial((m, c) for m, c in value.terms if c.denominator == 1)
    rest = value - whole
    if not rest.variables:
        return whole + rest.constant // 1
    denominator = rest.content.denominator
    node = tree.call("floor", (rest * denominator).tree / denominator)
    return whole + atom("floor", node, [rest], floor)


def power(base: Polynomial, exponent: Polynomial) -> Polynomial:
    """base ** exponent, multiplied out if that is short. 2**(n + 1) becomes 2 * 2**n."""
    n = exponent.constant
    if base == ONE:
        return ONE
    if isinstance(n, int) and abs(n) <= _LARGEST_EXPANDED_POWER:
        if not exponent.variables and n >= 0 and len(base.terms) ** n <= _MOST_EXPANDED_TERMS:
            return prod([base] * n, start=ONE)
        if n and base and not base.variables:
            return power(base, exponent - n) * Fraction(base.constant) ** n
    return atom("power", base.tree**exponent.tree, [base, exponent], power)


def binomial(top: Polynomial, bottom: Polynomial) -> Polynomial:
    """C(top, bottom) where no rule is to touch it, as below the line."""
    return atom("C", tree.call("C", top.tree, bottom.tree), [top, bottom], binomial)


def opaque(node: Node, kind: Kind = "opaque") -> Polynomial:
    """A tree that is only ever substituted into."""
    names = sorted(tree.free_symbols(node))

    def rebuild(*values: Polynomial) -> Polynomial:
        changed = tree.substitute(node, {n: v.tree for n, v in zip(names, values, strict=True)})
        return opaque(_collected(changed), kind)

    return atom(kind, node, [symbol(name) for name in names], rebuild)


def _collected(node: Node) -> Node:
    """The tree with its sums of integers written in the standard way, where that is no longer."""
    if isinstance(node, tree.Add | tree.Neg | tree.Mul) and all(map(_is_plain, tree.walk(node))):
        value = polynomial(node)
        if is_whole(value) and len(str(value)) <= len(str(node)):
            return value.tree
    return node.rebuilt(map(_collected, node.children))


def _is_plain(node: Node) -> bool:
    if isinstance(node, tree.Call):
        return node.name in (*PIECEWISE, "floor")
    return not isinstance(node, tree.Fold | tree.Or | tree.Not)


def is_integer(value: Polynomial, rationals: frozenset[str] = tree.RATIONAL_SYMBOLS) -> bool:
    """Whether all the variables are known to take integer values."""
    return all(
        name.kind in _INTEGER_KINDS if isinstance(name, Atom) else name not in rationals
        for name in value.variables
    )


def is_whole(value: Polynomial, rationals: frozenset[str] = tree.RATIONAL_SYMBOLS) -> bool:
    """Whether the polynomial is known to take integer values."""
    return is_integer(value, rationals) and value.content.denominator == 1


def polynomial(node: Node, rationals: frozenset[str] = tree.RATIONAL_SYMBOLS) -> Polynomial:
    """The tree multiplied out. Whatever is not understood becomes an opaque atom.

    >>> from exactbounds.claims.text import parse
    >>> polynomial(parse("(n + 1)**2 - n*n + Max(2, m, 3) + floor((2*n + 1)/2)"))
    3*n + Max(3, m) + 1
    """
    if isinstance(node, tree.Num | tree.Symbol):
        return constant(node.value) if isinstance(node, tree.Num) else symbol(node.name)
    if isinstance(node, tree.Iverson):
        return _bracket(node, rationals)
    if isinstance(node, tree.Fold):
        return opaque(node)
    parts = [polynomial(child, rationals) for child in node.children]
    value = _combined(node, parts, rationals)
    return opaque(node) if value is None else value


def _bracket(node: tree.Iverson, rationals: frozenset[str]) -> Polynomial:
    """One indicator for a conjunction of rows; `a != b` is [a < b] + [a > b]."""
    links: list[list[Rows]] = []
    for part in tree.conjuncts(node.operand):
        if (regions := comparison_regions(part, rationals)) is None:
            return opaque(node, "count")
        links.append(regions)
    if all(len(regions) == 1 for regions in links):
        return indicator(*(row for (rows,) in links for row in rows))
    return prod((total(indicator(*rows) for rows in regions) for regions in links), start=ONE)


def _combined(node: Node, parts: list[Polynomial], rationals: frozenset[str]) -> Polynomial | None:
    """The node's operation on the polynomials of its children; None if it must stay opaque."""
    match node:
        case tree.Add():
            return total(parts)
        case tree.Neg():
            return -parts[0]
        case tree.Mul() if prod(len(part.terms) for part in parts) <= _MOST_EXPANDED_TERMS:
            return prod(parts, start=ONE)
        case tree.Div() if parts[1] and not parts[1].variables:
            return parts[0] / parts[1].constant
        case tree.Pow():
            return power(*parts)
        case tree.Call("floor" | "ceiling" as name) if is_integer(parts[0], rationals):
            return floor(parts[0]) if name == "floor" else -floor(-parts[0])
        case tree.Call("Max" | "Min" | "Abs" as name) if all(is_whole(p, rationals) for p in parts):
            values = [parts[0], -parts[0]] if name == "Abs" else parts
            return minimum(*values) if name == "Min" else maximum(*values)
        case tree.Call("C") if all(is_whole(part, rationals) for part in parts):
            return binomial(*parts)
        case tree.Call("floor" | "ceiling"):
            return opaque(node, "integer")
    return None


def comparison_regions(node: Node, rationals: frozenset[str]) -> list[Rows] | None:
    """Disjoint regions that make up one comparison of integers; None for any other relation."""
    if not isinstance(node, tree.Compare):
        return None
    ((left, operator, right),) = node.links()
    gap = polynomial(left - right, rationals)
    if not is_integer(gap, rationals):
        return None
    gap /= gap.content
    regions: dict[str, list[Rows]] = {
        ">=": [(gap,)],
        ">": [(gap - 1,)],
        "<=": [(-gap,)],
        "<": [(-gap - 1,)],
        "==": [(gap, -gap)],
        "!=": [(gap - 1,), (-gap - 1,)],
    }
    return regions[operator]


def facts(name: Atom) -> Iterator[Polynomial]:
    """Rows that an atom satisfies everywhere."""
    value = symbol(name)
    if name.kind == "Iverson":
        yield from between(ZERO, value, ONE)
    elif name.kind in ("C", "count"):
        yield value
    elif name.kind == "floor":
        (argument,) = name.arguments
        yield from between(value, argument, value + 1 - Fraction(1, argument.content.denominator))
    elif name.kind in ("Max", "Min"):
        yield from ((value - a) * (1 if name.kind == "Max" else -1) for a in name.arguments)
