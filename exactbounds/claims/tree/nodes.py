"""The kinds of node. Python's arithmetic operators build trees, and `==` compares them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from numbers import Rational
from typing import Any, Literal, Self, TypeAlias

FUNCTIONS: dict[str, int | None] = {
    "C": 2,
    "H": 4,
    "h": 4,
    "Min": None,
    "Max": None,
    **dict.fromkeys(["factorial", "floor", "ceiling", "Abs", "exp", "log", "sqrt"], 1),
}
"""The names that a `Call` may have, with the number of arguments (None: any but zero)."""

Operator: TypeAlias = Literal["==", "!=", "<=", "<", ">=", ">"]

OPPOSITE: dict[Operator, Operator] = {
    "==": "!=",
    "!=": "==",
    "<=": ">",
    "<": ">=",
    ">=": "<",
    ">": "<=",
}
"""The comparison that holds exactly where one fails."""


@dataclass(frozen=True, repr=False)
class Node:
    """An expression or a relation.

    `given` holds hypotheses that were read from the same display. It is no part of the
    tree's identity or text.
    """

    given: tuple[Node, ...] = field(default=(), kw_only=True, compare=False)

    @property
    def children(self) -> tuple[Node, ...]:
        """The direct subtrees."""
        return ()

    def rebuilt(self, children: Iterable[Node]) -> Node:
        """The same kind of node on other children."""
        return self

    def with_given(self, given: Iterable[Node]) -> Self:
        """The same tree, carrying these hypotheses."""
        return replace(self, given=tuple(given))

    def __add__(self, other: Node | int) -> Node:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), as_node(other)))

    def __sub__(self, other: Node | int) -> Node:
        return self + Neg(as_node(other))

    def __mul__(self, other: Node | int) -> Node:
        return Mul((*(self.factors if isinstance(self, Mul) else (self,)), as_node(other)))

    def __truediv__(self, other: Node | int) -> Node:
        return Div(self, as_node(other))

    def __pow__(self, other: Node | int) -> Node:
        return Pow(self, as_node(other))

    def __neg__(self) -> Node:
        return Neg(self)

    def __radd__(self, other: int) -> Node:
        return number(other) + self

    def __rsub__(self, other: int) -> Node:
        return number(other) - self

    def __rmul__(self, other: int) -> Node:
        return number(other) * self

    def __rtruediv__(self, other: int) -> Node:
        return number(other) / self

    def __repr__(self) -> str:
        from exactbounds.claims.writing import claim_text

        return claim_text(self)

    # Hooks that SymPy and Jupyter look for by name. They load the layers above on demand.

    def _sympy_(self) -> Any:
        return import_module("exactbounds.symbolic.conversion").to_sympy(self)

    def _repr_latex_(self) -> Any:
        return import_module("exactbounds.printing.notebook").notebook_latex(self)


@dataclass(frozen=True, repr=False)
class Num(Node):
    """A non-negative integer. `number` builds any other rational."""

    value: int


@dataclass(frozen=True, repr=False)
class Symbol(Node):
    """A free symbol or an index."""

    name: str


@dataclass(frozen=True, repr=False)
class Add(Node):
    """Two or more terms. `a - b` is `Add((a, Neg(b)))`."""

    terms: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.terms

    def rebuilt(self, children: Iterable[Node]) -> Node:
        return Add(tuple(children))


@dataclass(frozen=True, repr=False)
class Mul(Node):
    """Two or more factors."""

    factors: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.factors

    def rebuilt(self, children: Iterable[Node]) -> Node:
        return Mul(tuple(children))


@dataclass(frozen=True, repr=False)
class _Unary(Node):
    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)

    def rebuilt(self, children: Iterable[Node]) -> Node:
        return type(self)(*children)


class Neg(_Unary):
    """The negative of `operand`."""


class Iverson(_Unary):
    """1 where the relation `operand` holds, else 0."""


class Not(_Unary):
    """The negation of the relation `operand`."""


@dataclass(frozen=True, repr=False)
class Div(Node):
    """An exact quotient."""

    numerator: Node
    denominator: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.numerator, self.denominator

    def rebuilt(self, children: Iterable[Node]) -> Node:
        return Div(*children)


@dataclass(frozen=True, repr=False)
class Pow(Node):
    """A power with an integer exponent."""

    base: Node
    exponent: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.base, self.exponent

    def rebuilt(self, children: Iterable[Node]) -> Node:
        return Pow(*children)


@dataclass(frozen=True, repr=False)
class Call(Node):
    """One of `FUNCTIONS`, applied."""

    name: str
    args: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.args

    def rebuilt(self, children: Iterable[Node]) -> Node:
        return Call(self.name, tuple(children))


@dataclass(frozen=True, repr=False)
class Fold(Node):
    """A `Sum` or a `Product` of `body` over lo <= index <= hi. Only `body` sees the index."""

    body: Node
    index: str
    lo: Node
    hi: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.body, self.lo, self.hi

    def rebuilt(self, children: Iterable[Node]) -> Node:
        body, lo, hi = children
        return type(self)(body, self.index, lo, hi)


class Sum(Fold):
    """0 when hi < lo."""


class Product(Fold):
    """1 when hi < lo."""


@dataclass(frozen=True, repr=False)
class Compare(Node):
    """A chain such as `a == b <= c`, with one operator between each two sides."""

    sides: tuple[Node, ...]
    operators: tuple[Operator, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.sides

    def rebuilt(self, children: Iterable[Node]) -> Node:
        return Compare(tuple(children), self.operators)

    def links(self) -> Iterator[tuple[Node, Operator, Node]]:
        """Each (left, operator, right) of the chain."""
        return zip(self.sides, self.operators, self.sides[1:], strict=False)


@dataclass(frozen=True, repr=False)
class _Junction(Node):
    parts: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.parts

    def rebuilt(self, children: Iterable[Node]) -> Node:
        return type(self)(tuple(children))


class And(_Junction):
    """Two or more relations, all of which hold."""


class Or(_Junction):
    """Two or more relations, one of which holds."""


def is_relation(node: Node) -> bool:
    """Whether the tree is true or false, as opposed to a number."""
    return isinstance(node, Compare | And | Or | Not)


def number(value: int | Rational) -> Node:
    """The tree of any integer, Fraction or gmpy2 rational."""
    top, bottom = int(value.numerator), int(value.denominator)
    size = Num(abs(top)) if bottom == 1 else Div(Num(abs(top)), Num(bottom))
    return Neg(size) if top < 0 else size


def as_node(value: Node | int) -> Node:
    """The tree itself, or that of an integer."""
    return value if isinstance(value, Node) else number(value)
