"""Putting trees together, and taking them apart."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from exactbounds.claims.tree.nodes import (
    Add,
    And,
    Call,
    Compare,
    Mul,
    Node,
    Num,
    Operator,
    Or,
    as_node,
)


def call(name: str, *args: Node | int) -> Node:
    """The tree of `name(*args)`."""
    return Call(name, tuple(map(as_node, args)))


def compare(left: Node | int, operator: Operator, right: Node | int) -> Node:
    """The tree of one comparison."""
    return Compare((as_node(left), as_node(right)), (operator,))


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
