"""A tree as a SymPy expression. `reading` goes the other way."""

from collections.abc import Iterable
from typing import Any

import sympy

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.symbolic import objects
from exactbounds.symbolic.letters import letter
from exactbounds.symbolic.reading import STOCK_FUNCTIONS, from_sympy, symbol_name

_OUR_FUNCTIONS = {"C": objects.C, "h": objects.h, "H": objects.H}
_OPERATIONS = {
    tree.Add: sympy.Add,
    tree.Mul: sympy.Mul,
    tree.Neg: lambda operand: -operand,
    tree.Div: lambda top, bottom: sympy.Mul(top, sympy.Pow(bottom, -1)),
    tree.Iverson: objects.Iverson,
    tree.And: sympy.And,
    tree.Or: sympy.Or,
    tree.Not: sympy.Not,
}
_LARGEST_WRITTEN_OUT = 12  # in a formula with symbols, C(100, 60) reads better than its digits


def to_sympy(node: Node, symbols: Iterable[Any] = ()) -> Any:
    """The SymPy expression or relation of a tree.

    `symbols` are the caller's own, to use in place of ours of the same name. SymPy cancels as
    it builds, so the result may have a value where the tree has none.

    >>> from exactbounds.claims.text import parse
    >>> total = to_sympy(parse("Sum(C(n, i), (i, 0, n))"))
    >>> total.subs("n", 10).doit(), total.subs("n", -3).doit()
    (1024, 0)
    """
    return _Builder(symbols, bool(tree.free_symbols(node))).build(node)


class _Builder:
    def __init__(self, symbols: Iterable[Any], is_formula: bool) -> None:
        self.own = {tree.name_key(symbol_name(symbol)): symbol for symbol in symbols}
        self.is_formula = is_formula

    def build(self, node: Node, bound: frozenset[str] = frozenset()) -> Any:
        """The expression of a subtree, inside sums over the indices `bound`."""
        if isinstance(node, tree.Num):
            return sympy.Integer(int(node.value))
        if isinstance(node, tree.Symbol):
            return self._symbol(node.name, bound)
        if isinstance(node, tree.Fold):
            kind = objects.FiniteSum if isinstance(node, tree.Sum) else objects.FiniteProduct
            body = self.build(node.body, bound | {node.index})
            return kind(
                body, letter(node.index), *(self.build(n, bound) for n in (node.lo, node.hi))
            )
        parts = [self.build(child, bound) for child in node.children]
        if isinstance(node, tree.Compare):
            links = zip(parts, parts[1:], node.operators, strict=False)
            return sympy.And(*(sympy.Rel(*link, evaluate=False) for link in links))
        if isinstance(node, tree.Call):
            return self._call(node, parts)
        if isinstance(node, tree.Pow):
            return _guarded(sympy.Pow, node, parts)
        return _OPERATIONS[type(node)](*parts)

    def _symbol(self, name: str, bound: frozenset[str]) -> Any:
        if name in bound:
            return letter(name)
        return self.own.setdefault(tree.name_key(name), letter(name))

    def _call(self, node: tree.Call, arguments: list[Any]) -> Any:
        if node.name in _OUR_FUNCTIONS:
            size = arguments[0]
            held = self.is_formula and size.is_Integer and size > _LARGEST_WRITTEN_OUT
            return _OUR_FUNCTIONS[node.name](*arguments, evaluate=not held)
        if node.name == "factorial":
            return _guarded(sympy.factorial, node, arguments)
        if node.name == "sqrt":
            return sympy.sqrt(*arguments)
        if node.name == "exp" and arguments == [1]:
            return sympy.exp(1, evaluate=False)  # as claim text, SymPy's E would be a symbol
        if node.name in ("Min", "Max") and any(
            part.has(sympy.nan, sympy.zoo) for part in arguments
        ):
            return sympy.nan
        return STOCK_FUNCTIONS[node.name](*arguments)


def _guarded(function: Any, node: Node, arguments: list[Any]) -> Any:
    """Leave a power or a factorial of numbers to our evaluator, which refuses a huge one."""
    if not all(argument.is_Rational for argument in arguments):
        return function(*arguments)
    return objects.exact_value(node.rebuilt(map(from_sympy, arguments)))
