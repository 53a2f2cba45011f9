"""Affine forms with integer coefficients in named variables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from exactbounds.claims import tree
from exactbounds.claims.tree import Node


@dataclass(frozen=True, order=True, slots=True)
class Affine:
    """constant + sum of coefficient * name. As a constraint it means `form >= 0`.

    >>> 2 * Affine.of("d") - Affine.of("L") + 1
    2*d - L + 1
    """

    terms: tuple[tuple[str, int], ...] = ()  # sorted by name, with no zero coefficient
    constant: int = 0

    @staticmethod
    def of(name: str) -> Affine:
        """One variable."""
        return Affine(((name, 1),))

    @staticmethod
    def build(coefficients: Mapping[str, int], constant: int = 0) -> Affine:
        """The form with these coefficients."""
        return Affine(tuple(sorted(item for item in coefficients.items() if item[1])), constant)

    @property
    def names(self) -> tuple[str, ...]:
        """The variables that occur."""
        return tuple(name for name, _ in self.terms)

    def coefficient(self, name: str) -> int:
        """The coefficient of a variable; 0 if it does not occur."""
        return next((c for other, c in self.terms if other == name), 0)

    def __add__(self, other: Affine | int) -> Affine:
        if isinstance(other, int):
            return Affine(self.terms, self.constant + other)
        total = dict(self.terms)
        for name, c in other.terms:
            total[name] = total.get(name, 0) + c
        return Affine.build(total, self.constant + other.constant)

    def __mul__(self, factor: int) -> Affine:
        terms = tuple((name, c * factor) for name, c in self.terms) if factor else ()
        return Affine(terms, self.constant * factor)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Affine:
        return self * -1

    def __sub__(self, other: Affine | int) -> Affine:
        return self + -other

    def __rsub__(self, other: int) -> Affine:
        return -self + other

    def complement(self) -> Affine:
        """The constraint that holds at exactly the integer points where this one fails."""
        return -self - 1

    def substitute(self, values: Mapping[str, Affine | int]) -> Affine:
        """Put forms or numbers for some of the variables, all at once."""
        if not any(name in values for name, _ in self.terms):
            return self
        table, constant = {name: c for name, c in self.terms if name not in values}, self.constant
        for name, c in self.terms:
            value = values.get(name, 0)
            constant += c * (value if isinstance(value, int) else value.constant)
            for other, slope in () if isinstance(value, int) else value.terms:
                table[other] = table.get(other, 0) + c * slope
        return Affine.build(table, constant)

    def tree(self) -> Node:
        """The form as a tree: what is added, then what is subtracted, then the constant."""
        parts = [
            (c, tree.Symbol(name) if abs(c) == 1 else abs(c) * tree.Symbol(name))
            for name, c in sorted(self.terms, key=lambda term: term[1] < 0)
        ]
        if self.constant:
            leads = self.constant > 0 and all(c < 0 for c, _ in parts)
            parts.insert(0 if leads else len(parts), (self.constant, tree.Num(abs(self.constant))))
        return tree.add(part if c > 0 else -part for c, part in parts)

    def __repr__(self) -> str:
        return str(self.tree())


def scaled_affine(node: Node) -> tuple[Affine, int] | None:
    """(form, d) with node = form / d and the least d > 0, or None if the tree is not affine.

    >>> from exactbounds.claims.text import parse
    >>> scaled_affine(parse("(n - 1)/2 + m")), scaled_affine(parse("n*m"))
    ((2*m + n - 1, 2), None)
    """
    coefficients = _coefficients(node)
    if coefficients is None:
        return None
    d = lcm(*(c.denominator for c in coefficients.values()))
    whole = {name: int(c * d) for name, c in coefficients.items()}
    constant = whole.pop(_CONSTANT, 0)
    return Affine.build(whole, constant), d


def as_affine(node: Node) -> Affine | None:
    """The tree as a form with integer coefficients, or None if it is none."""
    scaled = scaled_affine(node)
    return scaled[0] if scaled and scaled[1] == 1 else None


def constraints_of(difference: Affine, operator: tree.Operator) -> list[Affine]:
    """`difference operator 0` over the integers: all of these hold, or for != one of them."""
    return {
        "==": [difference, -difference],
        "!=": [difference - 1, -difference - 1],
        ">=": [difference],
        ">": [difference - 1],
        "<=": [-difference],
        "<": [-difference - 1],
    }[operator]


def linear_rows(relation: Node, integers: Set[str]) -> list[Affine] | None:
    """The constraints that together say the same as one comparison, if there are such."""
    if not isinstance(relation, tree.Compare) or relation.operators == ("!=",):
        return None
    scaled = scaled_affine(relation.sides[0] - relation.sides[1])
    if scaled is None or not integers >= set(scaled[0].names):
        return None
    return constraints_of(scaled[0], relation.operators[0])


def linear_part(relations: Iterable[Node]) -> list[Affine]:
    """The linear constraints on integer symbols among the relations; the rest is left out."""
    links = [link for relation in relations for link in tree.conjuncts(relation)]
    integers = tree.free_symbols(*links) - tree.RATIONAL_SYMBOLS
    return [row for link in links for row in linear_rows(link, integers) or ()]


_CONSTANT = ""
_Coefficients = dict[str, int | Fraction]


def _coefficients(node: Node) -> _Coefficients | None:
    if isinstance(node, tree.Num):
        return {_CONSTANT: node.value}
    if isinstance(node, tree.Symbol):
        return {node.name: 1}
    if not isinstance(node, tree.Add | tree.Neg | tree.Mul | tree.Div):
        return None
    parts = []
    for child in node.children:
        if (part := _coefficients(child)) is None:
            return None
        parts.append(part)
    if isinstance(node, tree.Add):
        total: _Coefficients = {}
        for part in parts:
            for name, c in part.items():
                total[name] = total.get(name, 0) + c
        return total
    if isinstance(node, tree.Neg):
        parts.append({_CONSTANT: -1})
    elif isinstance(node, tree.Div):
        if parts[1].keys() != {_CONSTANT} or not parts[1][_CONSTANT]:
            return None
        parts[1] = {_CONSTANT: Fraction(1, parts[1][_CONSTANT])}
    product, *constants = sorted(parts, key=lambda part: part.keys() == {_CONSTANT})
    for factor in constants:
        if factor.keys() != {_CONSTANT}:
            return None
        product = {name: c * factor[_CONSTANT] for name, c in product.items()}
    return product
