"""Whatever a user gives as a formula, as a tree. SymPy is imported only for a SymPy object."""

import sys
from collections.abc import Iterable
from typing import Any

from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node, free_symbols, is_relation, number
from exactbounds.errors import InputError, LimitError
from exactbounds.exact.rationals import rational


def is_sympy(value: object) -> bool:
    """Whether `value` is a SymPy object; none can exist before SymPy is imported."""
    return "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Basic)


def as_tree(value: object) -> Node:
    """The tree of claim text, a tree, a number, or a SymPy expression or relation.

    >>> as_tree("n^2 ≥ 0"), as_tree(0.05)
    (n**2 >= 0, 1/20)
    """
    if isinstance(value, Node):
        return value
    if isinstance(value, str):
        return parse(value)
    if is_sympy(value):
        from exactbounds.symbolic.reading import from_sympy

        return from_sympy(value)
    if isinstance(formula := getattr(value, "formula", None), Node):  # what `simplify` returns
        return formula
    if isinstance(value, bool):
        raise InputError(
            f"expected a formula, found {value}: Python has already compared the two sides; "
            "write the claim as text or with sympy.Eq"
        )
    try:
        return number(rational(value))
    except LimitError:
        raise
    except InputError:
        found = repr(value) if isinstance(value, float) else type(value).__name__
        raise InputError(
            f"expected claim text, a tree, a number or a SymPy expression, not {found}"
        ) from None


def as_quantity(value: object, name: str) -> Node:
    """The tree of a number or an expression that is given for the parameter `name`.

    >>> as_quantity("1/n", "eps")
    1/n
    """
    node = as_tree(value)
    if is_relation(node):
        raise InputError(f"{name} must be a number or an expression, not a relation: {node}")
    if not free_symbols(node):
        compiled(node)({})  # refuses one with no value, such as 1/0
    return node


def as_trees(given: object) -> tuple[Node, ...]:
    """The trees of no hypothesis (None), of one, or of several.

    >>> as_trees("n >= 0"), as_trees(["n >= 0", "k <= n"]), as_trees(None)
    ((n >= 0,), (n >= 0, k <= n), ())
    """
    if given is None:
        return ()
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return tuple(map(as_tree, given))
    return (as_tree(given),)


def own_symbols(*values: Any) -> list[Any]:
    """The caller's SymPy symbols among the values, which an answer should use in place of ours."""
    return [symbol for value in values if is_sympy(value) for symbol in value.free_symbols]


def assumed(value: object) -> tuple[Node, ...]:
    """The signs that the symbols of a SymPy expression were declared to have, as hypotheses.

    >>> import sympy
    >>> assumed(sympy.Symbol("n", positive=True) + 1), assumed("n + 1")
    ((n > 0,), ())
    """
    if not is_sympy(value):
        return ()
    from exactbounds.symbolic.reading import declared_signs

    return declared_signs(value)
