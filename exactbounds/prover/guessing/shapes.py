"""Shapes: products of binomials, factorials and powers, taken up to a rational factor."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import Literal, NamedTuple, TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.guessing.relations import Samples
from exactbounds.prover.rewriting.atoms import opaque, polynomial
from exactbounds.prover.rewriting.polynomials import ZERO, Polynomial

_MAX_SHAPES = 12


class Factor(NamedTuple):
    """C(a, b), factorial(a), a**b or any other atom a; `side` is -1 below the fraction bar."""

    kind: Literal["C", "factorial", "power", "other"]
    arguments: tuple[Polynomial, ...]
    side: int = 1

    def factorials(self) -> list[tuple[Polynomial, int]]:
        """The factorials that it is made of, each with its exponent."""
        if self.kind == "C":
            top, bottom = self.arguments
            return [(top, self.side), (bottom, -self.side), (top - bottom, -self.side)]
        return [(self.arguments[0], self.side)] if self.kind == "factorial" else []

    def tree(self) -> Node:
        """The factor, whichever its side."""
        parts = [argument.tree for argument in self.arguments]
        if self.kind == "power":
            return tree.Pow(*parts)
        return parts[0] if self.kind == "other" else tree.call(self.kind, *parts)


Shape: TypeAlias = tuple[Factor, ...]


def quotient(factors: Iterable[tuple[Node, int]]) -> Node:
    """The product of trees to integer powers, written with one fraction bar."""
    powers: Counter[Node] = Counter()
    for node, exponent in factors:
        powers[node] += exponent
    above, below = (
        [node if n == 1 else node**n for node, n in part.items() if node != tree.Num(1)]
        for part in (+powers, -powers)
    )
    return tree.multiply(above) / tree.multiply(below) if below else tree.multiply(above)


def shape_tree(shape: Shape) -> Node:
    """The product of the factors."""
    return quotient((factor.tree(), factor.side) for factor in shape)


def distinct(shapes: Iterable[Shape]) -> list[Shape]:
    """The shortest of each class of shapes that differ by a rational factor, shortest first."""
    found: dict[frozenset[object], Shape] = {}
    for shape in sorted(shapes, key=len):
        net: dict[object, Polynomial] = {}
        for factor in shape:
            for form, exponent in factor.factorials():
                net[form - form.constant] = net.get(form - form.constant, ZERO) + exponent
            if not factor.factorials():
                base, exponent_form = (*factor.arguments, ZERO + 1)[:2]
                if factor.kind == "power":
                    exponent_form -= exponent_form.constant
                net[base,] = net.get((base,), ZERO) + exponent_form * factor.side
        found.setdefault(frozenset(item for item in net.items() if all(item)), shape)
    return list(found.values())


def boundary_shapes(samples: Samples) -> list[Shape]:
    """The shapes of the first and last terms of each sum, of which a telescoping sum is made."""
    return distinct(
        [(), *(s for s in _shapes(samples.expression) if samples.is_live(shape_tree(s)))]
    )


def _shapes(node: Node) -> list[Shape]:
    match node:
        case tree.Sum(body, index, lo, hi):
            ends = (tree.substitute(body, {index: end}) for end in (hi, lo))
            return distinct(shape for end in ends for shape in _shapes(end))[:_MAX_SHAPES]
        case tree.Add() | tree.Neg():
            return distinct(shape for term in node.children for shape in _shapes(term))
        case tree.Mul(factors):
            return _products(map(_shapes, factors))
        case tree.Div(top, bottom):
            inverses = [tuple(f._replace(side=-f.side) for f in s) for s in _shapes(bottom)]
            return _products([_shapes(top), inverses[-1:]])
        case tree.Pow(base, tree.Num(n)):
            return _products([_shapes(base)] * min(n, _MAX_SHAPES))
        case tree.Pow(base, tree.Neg(tree.Num() as n)):
            return _shapes(1 / base**n)
    return [tuple(_atom(node))]


def _products(choices: Iterable[list[Shape]]) -> list[Shape]:
    return [sum(shapes, ()) for shapes in islice(product(*choices), _MAX_SHAPES)]


def _atom(node: Node) -> Iterator[Factor]:
    """The node as a factor, unless it is a polynomial."""
    if isinstance(node, tree.Pow):
        base, exponent = map(polynomial, node.children)
        if exponent.variables:
            yield Factor("power", (base, exponent))
    elif isinstance(node, tree.Call) and node.name in ("C", "factorial"):
        factor = Factor("C" if node.name == "C" else "factorial", tuple(map(polynomial, node.args)))
        if all(form.variables for form, _ in factor.factorials()[-2:]):
            yield factor
    elif isinstance(node, tree.Call | tree.Product) and tree.free_symbols(node):
        yield Factor("other", (opaque(node),))
