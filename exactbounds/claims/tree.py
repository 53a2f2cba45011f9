"""The immutable tree of a formula or a claim. Nothing here simplifies.

`str(tree)` is claim text. Python's arithmetic operators build trees; `==` compares them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from numbers import Rational
from typing import Any, Literal, Self, TypeAlias

RATIONAL_SYMBOLS = frozenset({"eps", "z", "x", "y"})
"""The symbols that range over the rationals, unless the caller says otherwise."""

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
        return Add((*(self.terms if isinstance(self, Add) else (self,)), _node(other)))

    def __sub__(self, other: Node | int) -> Node:
        return self + Neg(_node(other))

    def __mul__(self, other: Node | int) -> Node:
        return Mul((*(self.factors if isinstance(self, Mul) else (self,)), _node(other)))

    def __truediv__(self, other: Node | int) -> Node:
        return Div(self, _node(other))

    def __pow__(self, other: Node | int) -> Node:
        return Pow(self, _node(other))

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


def _node(value: Node | int) -> Node:
    return value if isinstance(value, Node) else number(value)


def call(name: str, *args: Node | int) -> Node:
    """The tree of `name(*args)`."""
    return Call(name, tuple(map(_node, args)))


def compare(left: Node | int, operator: Operator, right: Node | int) -> Node:
    """The tree of one comparison."""
    return Compare((_node(left), _node(right)), (operator,))


def ascending(*sides: Node) -> Node:
    """The chain a <= b <= ..."""
    return Compare(sides, tuple("<=" for _ in sides[1:]))


def _joined(kind: Callable[[tuple[Node, ...]], Node], parts: Iterable[Node], none: Node) -> Node:
    found = tuple(parts)
    return kind(found) if len(found) > 1 else found[0] if found else none


def add(terms: Iterable[Node]) -> Node:
    """The sum of any number of trees."""
    return _joined(Add, terms, Num(0))


def multiply(factors: Iterable[Node]) -> Node:
    """The product of any number of trees."""
    return _joined(Mul, factors, Num(1))


def all_of(relations: Iterable[Node]) -> Node:
    """The conjunction of any number of relations."""
    return _joined(And, relations, compare(0, "==", 0))


def any_of(relations: Iterable[Node]) -> Node:
    """The disjunction of any number of relations."""
    return _joined(Or, relations, compare(0, "==", 1))


def conjuncts(relation: Node) -> Iterator[Node]:
    """The relation cut at every top-level `and` and at every link of a chain."""
    if isinstance(relation, And):
        for part in relation.parts:
            yield from conjuncts(part)
    elif isinstance(relation, Compare):
        yield from (compare(*link) for link in relation.links())
    else:
        yield relation


def walk(node: Node) -> Iterator[Node]:
    """Every subtree, parents first, from left to right."""
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting.extend(reversed(current.children))


def replaced(node: Node, changes: Mapping[Node, Node]) -> Node:
    """Put new subtrees in place of old ones, wherever they stand."""
    if node in changes:
        return changes[node]
    return node.rebuilt(replaced(child, changes) for child in node.children)


def free_symbols(*nodes: Node) -> frozenset[str]:
    """The names that occur outside every sum and product that binds them."""
    found: set[str] = set()
    for node in nodes:
        if isinstance(node, Symbol):
            found.add(node.name)
        elif isinstance(node, Fold):
            found |= (free_symbols(node.body) - {node.index}) | free_symbols(node.lo, node.hi)
        elif children := node.children:
            found |= free_symbols(*children)
    return frozenset(found)


def name_key(name: str) -> str:
    """What two spellings of one name share: `m1` and `m_1` have the same key.

    >>> name_key("m_1") == name_key("m1") != name_key("m_prime")
    True
    """
    head, _, tail = name.rpartition("_")
    return head + tail if head[-1:].isalpha() and tail.isdigit() else name


def twice_spelt(nodes: Iterable[Node]) -> list[str]:
    """The two spellings of a symbol or index that the trees spell in both ways, or else [].

    >>> twice_spelt([Sum(Symbol("m1"), "m_1", Num(0), Num(3))])
    ['m_1', 'm1']
    """
    first: dict[str, str] = {}
    for part in (part for node in nodes for part in walk(node)):
        if isinstance(part, Symbol | Fold):
            name = part.name if isinstance(part, Symbol) else part.index
            if (other := first.setdefault(name_key(name), name)) != name:
                return [other, name]
    return []


def fresh_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, with as many primes as make it new under either spelling."""
    keys = set(map(name_key, taken))
    while name_key(wanted) in keys:
        wanted += "_prime"
    return wanted


def substitute(node: Node, values: Mapping[str, Node | int]) -> Node:
    """Put values for free symbols, all at once. An index is renamed where it would capture one.

    >>> substitute(Sum(Symbol("i") * Symbol("n"), "i", Num(0), Num(3)), {"n": Symbol("i")})
    Sum(i_prime*i, (i_prime, 0, 3))
    """
    if isinstance(node, Symbol):
        return _node(values.get(node.name, node))
    if not isinstance(node, Fold):
        return node.rebuilt(substitute(child, values) for child in node.children)
    outer = free_symbols(node.body) - {node.index}
    inner = {name: _node(values[name]) for name in outer if name in values}
    staying = [name for name in outer.difference(inner) if name_key(name) != name_key(node.index)]
    index = fresh_name(node.index, free_symbols(*inner.values()).union(staying))
    body = substitute(node.body, {**inner, node.index: Symbol(index)})
    return type(node)(body, index, substitute(node.lo, values), substitute(node.hi, values))
