"""A user's values for the parameters of a family: integers, or trees with symbols."""

from collections.abc import Mapping

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import parse
from exactbounds.claims.tidying import tidy
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError, unknown_name
from exactbounds.exact.rationals import integer
from exactbounds.symbolic.coercion import as_tree

MAX_PARAMETER_DIGITS = 1000

_TOO_LARGE = 10**MAX_PARAMETER_DIGITS


def matched_values(
    parameters: Mapping[str, object], names: tuple[str, ...], fixed: Mapping[str, int | Node]
) -> dict[str, int | Node]:
    """A user's keyword arguments under the spelling of `names`; None means not given."""
    values = {}
    for name, value in parameters.items():
        own = name if name in names else _own_name(name, names, fixed)
        if own in values:
            raise InputError(f"{own} is given twice")
        if value is not None:
            values[own] = value if type(value) is int else parameter_value(value, name)
    return resolved(values)


def _own_name(name: str, names: tuple[str, ...], fixed: Mapping[str, int | Node]) -> str:
    if name in fixed:
        raise InputError(f"{name} is already {fixed[name]} in this family")
    for own in (*names, "layers"):
        if tree.name_key(own) == tree.name_key(name):
            return own
    if name in ("ell", "k", "eps"):
        raise InputError(f"{name} belongs to the law, not to the family; see overfitting()")
    raise unknown_name("parameter", name, (*names, "layers"))


def definitions(values: Mapping[str, int | Node]) -> dict[str, int | Node]:
    """The values that say what their name means wherever else it occurs.

    Not so a name that takes on a new meaning, as D does in D="D + 1" or in m="D", D="p".
    """

    def is_reused(name: str, value: Node) -> bool:
        is_renamed = isinstance(value, tree.Symbol) and tree.Symbol(name) in values.values()
        return is_renamed or name in tree.free_symbols(value)

    return {n: v for n, v in values.items() if isinstance(v, int) or not is_reused(n, v)}


def resolved(values: Mapping[str, int | Node]) -> dict[str, int | Node]:
    """The values with their definitions put into each other.

    >>> resolved({"m": parse("D - 1"), "D": parse("L/2"), "L": 20})
    {'m': 9, 'D': 10, 'L': 20}
    """
    formulas = [value for value in values.values() if not isinstance(value, int)]
    for name, value in definitions(values).items():
        if any(name in tree.free_symbols(formula) for formula in formulas):
            return resolved(put_in(values, {name: value}))
    return dict(values)


def put_in(
    values: Mapping[str, int | Node], known: Mapping[str, int | Node]
) -> dict[str, int | Node]:
    """The values, with the known ones in place of their symbols."""
    return {
        name: value
        if isinstance(value, int) or tree.free_symbols(value).isdisjoint(known)
        else folded(tidy(tree.substitute(value, known)), name)
        for name, value in values.items()
    }


def parameter_value(value: object, name: str) -> int | Node:
    """An integer, or a tree if the value has symbols in it."""
    if isinstance(value, str):
        try:
            value = parse(value)
        except InputError as error:
            raise InputError(f"{name} must be an integer or a symbol, not {value!r}") from error
    elif getattr(value, "free_symbols", None):
        value = as_tree(value)
    return folded(value, name) if isinstance(value, Node) else integer(value, name)


def folded(node: Node, name: str) -> int | Node:
    """The tree, or its value if it has no symbols."""
    if tree.is_relation(node):
        raise InputError(f"{name} must be an integer or a symbol, not {node}")
    if tree.free_symbols(node):
        return node
    value = compiled(node)({})
    if value != int(value):
        raise InputError(f"{name} must be an integer, not {value}")
    return within_limit(int(value))


def within_limit(number: int) -> int:
    """The number, unless it is too long for a parameter."""
    if abs(number) >= _TOO_LARGE:
        raise LimitError(f"a parameter is past the limit of {MAX_PARAMETER_DIGITS:,} digits")
    return number
