"""A tree as a sum of terms."""

from __future__ import annotations

from itertools import count

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.rewriting.atoms import is_integer, is_whole, opaque, polynomial
from exactbounds.prover.rewriting.polynomials import Polynomial, symbol
from exactbounds.prover.rewriting.regions import TooManyCasesError, regions_of
from exactbounds.prover.rewriting.simplifying import MOST_TERMS
from exactbounds.prover.rewriting.terms import Term, choose, summed

_SMALL_POWERS = [tree.Num(n) for n in range(4)]


def terms_of(node: Node) -> list[Term]:
    """Terms that add up to the tree wherever it has a value.

    C(n, r)*H(n, r, m, z) is written out as a sum over s, with the factor [s <= z].
    """
    return _Reader().terms(node)


class _Reader:
    def __init__(self) -> None:
        self._variables = (f"#read{i}" for i in count())

    def terms(self, node: Node) -> list[Term]:
        match node:
            case tree.Add(parts):
                return [term for part in parts for term in self.terms(part)]
            case tree.Neg(operand):
                return [term.scaled(-1) for term in self.terms(operand)]
            case tree.Mul() | tree.Div() | tree.Pow(tree.Call("C"), tree.Num(1 | 2 | 3)):
                return self._product(node)
            case tree.Sum(body, index, lo, hi) if limits := _integers(lo, hi):
                variable = next(self._variables)
                inner = self.terms(tree.substitute(body, {index: tree.Symbol(variable)}))
                return [summed(variable, *limits) * term for term in inner]
            case tree.Call("C", arguments) if sides := _integers(*arguments):
                return [choose(*sides)]
            case tree.Iverson(relation) if _is_about_integers(relation):
                return [Term(rows=rows) for rows in regions_of(relation, (), MOST_TERMS)]
        return [Term(coefficient=polynomial(node))]

    def _product(self, node: Node) -> list[Term]:
        above, below = _factors(node)
        found = [Term(divisors=tuple(map(polynomial, below)))]
        for tail in [f for f in above if isinstance(f, tree.Call) and f.name == "H"]:
            binomial = tree.Call("C", tail.args[:2])
            if binomial in above and (sizes := _integers(*tail.args[:3])):
                above.remove(binomial)
                above.remove(tail)
                found = [found[0] * self._tail(*sizes, limit=tail.args[3])]
        for factor in above:
            more = self.terms(factor)
            if all(term == Term(coefficient=term.coefficient) for term in more):
                more = [Term(coefficient=polynomial(factor))]
            if len(found := [a * b for a in found for b in more]) > MOST_TERMS:
                raise TooManyCasesError
        return found

    def _tail(self, *sizes: Polynomial, limit: Node) -> Term:
        (n, r, m), s = sizes, next(self._variables)
        bracket = opaque(tree.Iverson(tree.compare(tree.Symbol(s), "<=", limit)), "tail")
        summand = choose(m, symbol(s)) * choose(n - m, r - symbol(s))
        return summed(s, m * 0, m) * summand.scaled(bracket)


def _factors(node: Node) -> tuple[list[Node], list[Node]]:
    """The factors above and below the line."""
    if isinstance(node, tree.Div):
        (above, below), (under, over) = _factors(node.numerator), _factors(node.denominator)
        return above + over, below + under
    if isinstance(node, tree.Pow) and node.exponent in _SMALL_POWERS:
        return [node.base] * _SMALL_POWERS.index(node.exponent), []
    if not isinstance(node, tree.Mul):
        return [node], []
    parts = [_factors(factor) for factor in node.factors]
    return [f for part in parts for f in part[0]], [f for part in parts for f in part[1]]


def _integers(*nodes: Node) -> list[Polynomial] | None:
    values = [polynomial(node) for node in nodes]
    return values if all(map(is_whole, values)) else None


def _is_about_integers(relation: Node) -> bool:
    if isinstance(relation, tree.Compare):
        return all(is_integer(polynomial(side)) for side in relation.sides)
    return all(map(_is_about_integers, relation.children))
