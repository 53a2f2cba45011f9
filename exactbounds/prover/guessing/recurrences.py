"""A linear recurrence for an expression, in one of its integer symbols."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from math import lcm, prod
from operator import and_
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.guessing.polishing import writings
from exactbounds.prover.guessing.relations import (
    MAX_ORDER,
    Relation,
    Samples,
    find_relation,
    is_guessable,
)
from exactbounds.prover.guessing.shapes import Factor, Shape, boundary_shapes, shape_tree
from exactbounds.prover.problem import Problem
from exactbounds.prover.rewriting.atoms import polynomial
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, constant, symbol

_RATE = "#"  # a variable that sorts before every symbol


class Recurrence(NamedTuple):
    """`shown` calls the expression S, and `problem` spells it out."""

    shown: Node
    problem: Problem


def recurrences(problem: Problem) -> Iterator[Recurrence]:
    """The recurrences that fit the inside of the domain, lowest order first."""
    if not is_guessable(problem):
        return
    samples = Samples(problem)
    ends = boundary_shapes(samples)
    names = list(samples.integers)
    for order in range(1, MAX_ORDER + 1):
        for name, shapes in [(name, shapes) for shapes in ([], ends) for name in names]:
            *lower, highest = (_shifted(problem.claim, name, j) for j in range(order + 1))
            basis = [*lower, *map(shape_tree, shapes)]
            if name in names and (relation := find_relation(samples, highest, basis)):
                names.remove(name)
                yield _recurrence(problem, samples, name, relation, shapes)


def growth_shapes(samples: Samples, name: str) -> Iterator[Shape]:
    """b**n and (b/4)**n C(2n, n), for each rate b of growth that a recurrence in n allows."""
    n = symbol(name)
    for order in range(2, MAX_ORDER + 1):
        *lower, highest = (_shifted(samples.expression, name, j) for j in range(order + 1))
        if relation := find_relation(samples, highest, lower):
            for rate in _rates([*relation.coefficients, -relation.leading], name):
                quarter = [] if rate == constant(4) else [Factor("power", (rate / 4, n))]
                yield (*quarter, Factor("C", (n * 2, n)))
                yield (Factor("power", (rate, n)),)
            return


def _rates(coefficients: list[Polynomial], name: str) -> Iterator[Polynomial]:
    """The roots, where they are polynomials, of the characteristic equation for large `name`."""
    degree = max(monomial.count(name) for c in coefficients for monomial, _ in c.terms)
    characteristic = Polynomial(
        ((_RATE,) * j + tuple(v for v in monomial if v != name), number)
        for j, c in enumerate(coefficients)
        for monomial, number in c.terms
        if monomial.count(name) == degree
    )
    for factor in dict.fromkeys(characteristic.factored()[1]):
        slope = factor.slope(_RATE)
        if slope and (root := symbol(_RATE) - factor / slope) not in (ZERO, ONE):
            yield root


def _recurrence(
    problem: Problem, samples: Samples, name: str, relation: Relation, shapes: list[Shape]
) -> Recurrence:
    order = len(relation.coefficients) - len(shapes)
    parts = [relation.leading, *relation.coefficients[:order]]
    unit = _common_factor([part for part in parts if part])
    unit *= samples.sign(relation.leading.tree / unit.tree) or 1
    leading, *factors = (writings(p, unit, (), samples)[0] if p else None for p in parts)
    pairs = zip(relation.coefficients[order:], shapes, strict=True)
    free = [writings(p, unit, shape, samples)[0] for p, shape in pairs if p]

    def equation(value: Callable[[int], Node]) -> Node:
        terms = [_scaled(c, value(j)) for j, c in enumerate(factors[:order]) if c is not None]
        left = _scaled(leading or tree.Num(1), value(order))
        return tree.compare(left, "==", tree.add([*reversed(terms), *free]))

    shown = equation(lambda j: tree.call("S", _shifted(tree.Symbol(name), name, j)))
    claim = equation(lambda j: _shifted(problem.claim, name, j))
    raised = [_shifted(link, name, order) for link in _limits_above(problem, name)]
    return Recurrence(shown, problem._replace(claim=claim, given=(*problem.given, *raised)))


def _common_factor(parts: list[Polynomial]) -> Polynomial:
    shared = reduce(and_, (Counter(part.factored()[1]) for part in parts))
    denominator = lcm(*(part.content.denominator for part in parts))
    return prod(shared.elements(), start=ONE) / denominator


def _limits_above(problem: Problem, name: str) -> Iterator[Node]:
    """The hypotheses that raising the symbol might break."""
    for link in (link for relation in problem.given for link in tree.conjuncts(relation)):
        if isinstance(link, tree.Compare) and link.operators[0] not in ("==", "!="):
            slope = polynomial(link.sides[0] - link.sides[1]).slope(name)
            if slope is not None and (slope >= 0 if ">" in link.operators[0] else slope <= 0):
                continue
        if name in tree.free_symbols(link):
            yield link


def _shifted(node: Node, name: str, amount: int) -> Node:
    return tree.substitute(node, {name: tree.Symbol(name) + amount}) if amount else node


def _scaled(factor: Node, value: Node) -> Node:
    if isinstance(factor, tree.Neg):
        return -_scaled(factor.operand, value)
    return value if factor == tree.Num(1) else factor * value
