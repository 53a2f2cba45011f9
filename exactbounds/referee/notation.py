"""A paper's own abbreviations, such as `s(d) = ell/L*(m + d - eps*k)`, in claim text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.text import Parser, Token
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.symbolic.coercion import as_tree

Meaning = Callable[..., Node]
"""The tree that a name stands for, given its arguments."""


class Notation(NamedTuple):
    """Names with a meaning. A meaning is only computed when a claim that uses it is decided."""

    meanings: Mapping[str, Meaning] = {}

    @property
    def formula_names(self) -> frozenset[str]:
        """The names that were given by keyword, and so have no text to show."""
        return frozenset(name for name, each in self.meanings.items() if isinstance(each, partial))

    def extended(self, *definitions: str, **formulas: Any) -> Notation:
        """With these definitions too. A keyword names a formula, or a function that gives one."""
        notation = self
        for definition in definitions:
            name, meaning = notation._definition(definition)
            notation = Notation({**notation.meanings, name: meaning})
        named = {name: partial(_formula, name, value) for name, value in formulas.items()}
        return Notation({**notation.meanings, **named})

    def read(self, claim: Any) -> Node:
        """The tree of a claim, with the abbreviations still in it."""
        if not isinstance(claim, str):
            return as_tree(claim)
        parser = _NotationParser(claim, self)
        return parser.whole(parser.formula)

    def expanded(self, node: Node, hidden: frozenset[str] = frozenset()) -> Node:
        """The tree with every abbreviation written out, but for the `hidden` ones.

        As in a paper, an abbreviation inside a sum may use the index of that sum.
        """
        if isinstance(node, tree.Fold):
            body = self.expanded(node.body, hidden | {node.index})
            return node.rebuilt([body, *(self.expanded(n, hidden) for n in (node.lo, node.hi))])
        children = [self.expanded(child, hidden) for child in node.children]
        if isinstance(node, tree.Symbol | tree.Call) and node.name in self.meanings.keys() - hidden:
            return self.meanings[node.name](*children)
        return node.rebuilt(children)

    def _definition(self, text: str) -> tuple[str, Meaning]:
        parser = _NotationParser(text, self)
        name, parameters = parser.name().text, []
        if name in tree.FUNCTIONS:
            raise InputError(f"{name} is a function already; choose another name")
        if parser.accept("("):
            parameters = parser.listed(lambda: parser.name().text)
            parser.expect(")")
        parser.expect("==")
        body = parser.whole(parser.expression)

        def meaning(*args: Node) -> Node:
            if len(args) != len(parameters):
                raise InputError(f"{name} takes {len(parameters)} arguments, not {len(args)}")
            values = dict(zip(parameters, args, strict=True))
            return _flattened(tree.substitute(self.expanded(body, frozenset(parameters)), values))

        return name, meaning


def _flattened(node: Node) -> Node:
    """The tree as one would write it with its arguments in: `L - (t + u) - 0` is `L - t - u`."""
    node = node.rebuilt(map(_flattened, node.children))
    if not isinstance(node, tree.Add):
        return node
    terms: list[tuple[int, Node]] = []
    for sign, term in _signed_terms(node, 1):
        if isinstance(term, tree.Symbol) and (-sign, term) in terms:
            terms.remove((-sign, term))
        else:
            terms.append((sign, term))
    constant = sum(sign * term.value for sign, term in terms if isinstance(term, tree.Num))
    if sum(isinstance(term, tree.Num) for _, term in terms) > 1 or not constant:
        terms = [(sign, term) for sign, term in terms if not isinstance(term, tree.Num)]
        terms += [(constant, tree.Num(abs(constant)))] * bool(constant)
    return tree.add(term if sign > 0 else -term for sign, term in terms)


def _signed_terms(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    if isinstance(node, tree.Add | tree.Neg):
        for child in node.children:
            yield from _signed_terms(child, -sign if isinstance(node, tree.Neg) else sign)
    else:
        yield sign, node


def _formula(name: str, value: Any, *args: Node) -> Node:
    if callable(value) and not hasattr(value, "free_symbols"):
        return as_tree(value(*args))
    if args:
        raise InputError(f"{name} takes no arguments")
    return as_tree(value)


class _NotationParser(Parser):
    def __init__(self, text: str, notation: Notation) -> None:
        super().__init__(text)
        self.notation = notation

    def named(self, name: Token) -> Node:
        if name.text not in self.notation.meanings or not self.accept("("):
            return super().named(name)
        args = self.listed(self.expression)
        self.expect(")")
        return tree.Call(name.text, tuple(args))
