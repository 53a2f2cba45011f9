"""What a piece of a formula stands for: a tree, or a vector of trees written out."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, as_affine, linear_rows
from exactbounds.claims.tree import Node
from exactbounds.tex.tokens import TexError

Vector: TypeAlias = tuple[Node, ...]
Value: TypeAlias = Node | Vector

_INTEGER_FUNCTIONS = ("floor", "ceiling", "C", "factorial")


class NeedsDimensionError(TexError):
    """The formula has vectors, and can be read only for a given number of coordinates."""


def coordinates(value: Value) -> Vector:
    """The coordinates of a vector; a number has one."""
    return value if isinstance(value, tuple) else (value,)


def each(function: Callable[..., Node], *values: Value) -> Value:
    """Apply a function coordinate by coordinate. A number stands for every coordinate."""
    sizes = [len(value) for value in values if isinstance(value, tuple)]
    if not sizes:
        return function(*values)
    columns = (value if isinstance(value, tuple) else (value,) * sizes[0] for value in values)
    return tuple(map(function, *columns))


def is_integer(node: Node) -> bool:
    """Whether the tree, by its form, is an integer wherever it has a value."""
    if isinstance(node, tree.Symbol):
        return node.name not in tree.RATIONAL_SYMBOLS
    if isinstance(node, tree.Call) and node.name not in ("Min", "Max", "Abs"):
        return node.name in _INTEGER_FUNCTIONS
    if isinstance(node, tree.Iverson | tree.Div):
        return isinstance(node, tree.Iverson)
    return all(map(is_integer, node.children))


def rounded(direction: str, node: Node) -> Node:
    """The "floor" or "ceiling" of the tree, unless it is an integer already."""
    return node if is_integer(node) else tree.call(direction, node)


def constant(node: Node) -> int | None:
    """The value of an affine tree in which no symbol is left."""
    form = as_affine(node)
    return None if form is None or form.terms else form.constant


def extreme(name: str, nodes: Iterable[Node]) -> Node:
    """The "Min" or "Max" of one or more trees."""
    distinct = tuple(dict.fromkeys(nodes))
    return tree.Call(name, distinct) if len(distinct) > 1 else distinct[0]


def constraints(relation: Node) -> list[Affine] | None:
    """The relation as forms that are >= 0, or None if it is not linear in integers."""
    integers = tree.free_symbols(relation) - tree.RATIONAL_SYMBOLS
    forms = []
    for part in tree.conjuncts(relation):
        if (rows := linear_rows(part, integers)) is None:
            return None
        forms += rows
    return forms


def only_where(condition: Node, value: Node) -> Node:
    """`value` where the condition holds and 0 elsewhere, even where `value` has none.

    A zero factor does not excuse a division by zero, but an empty sum does.
    """
    if value == tree.Num(0):
        return value
    if tree.free_symbols(condition) & tree.free_symbols(*_partial_operands(value)):
        index = tree.fresh_name("i", tree.free_symbols(value))
        return tree.Sum(value, index, tree.Num(1), tree.Iverson(condition))
    return tree.Iverson(condition) if value == tree.Num(1) else tree.Iverson(condition) * value


def _partial_operands(value: Node) -> Iterable[Node]:
    """The subtrees at whose wrong values the tree has none."""
    for node in tree.walk(value):
        if isinstance(node, tree.Div):
            yield node.denominator
        elif isinstance(node, tree.Pow) and not isinstance(node.exponent, tree.Num):
            yield from node.children
        elif isinstance(node, tree.Call) and node.name in ("factorial", "log", "sqrt"):
            yield from node.args
        elif isinstance(node, tree.Call) and node.name == "C":
            yield from (argument for argument in node.args if not is_integer(argument))


def first_that_holds(cases: Iterable[tuple[Node, Node]], otherwise: Node) -> Node:
    """The value of the first (condition, value) whose condition holds."""
    terms: list[Node] = []
    failed: list[Node] = []
    for condition, value in cases:
        terms.append(only_where(tree.all_of([*failed, condition]), value))
        failed.append(negation(condition))
    terms.append(only_where(tree.all_of(failed), otherwise) if failed else otherwise)
    return tree.add(term for term in terms if term != tree.Num(0))


_OPPOSITES: dict[str, tree.Operator] = {
    "==": "!=",
    "!=": "==",
    "<": ">=",
    ">=": "<",
    ">": "<=",
    "<=": ">",
}


def negation(relation: Node) -> Node:
    """The relation that holds where this one fails."""
    if isinstance(relation, tree.Compare) and len(relation.operators) == 1:
        return tree.Compare(relation.sides, (_OPPOSITES[relation.operators[0]],))
    return tree.Not(relation)
