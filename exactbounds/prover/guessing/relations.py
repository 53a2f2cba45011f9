"""Linear relations with polynomial coefficients, found from values modulo a prime."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, islice
from math import comb, isqrt, prod
from random import Random
from typing import NamedTuple

from flint import nmod_mat
from gmpy2 import mpq

from exactbounds.claims import tree
from exactbounds.claims.evaluation import Evaluator, compiled
from exactbounds.claims.operations import Budget, Value
from exactbounds.claims.points import Point
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError
from exactbounds.prover.problem import Problem
from exactbounds.prover.rewriting.polynomials import Monomial, Polynomial

MAX_ORDER = 4
"""How far a symbol of a sample point may be raised without leaving the domain."""

_PRIME = 2**62 - 57
_DEGREES = (0, 1, 2, 3, 4, 5, 7, 10, 14)
_MAX_UNKNOWNS = 450
_MAX_UNKNOWNS_ON_A_LINE = 64  # with one symbol, each further sample is a longer sum
_SPARE_ROWS = 8
_MAX_HEIGHT = 2**48  # a longer fraction is what a residue gives by chance
_MAX_MISSES = 300
_STEPS = 8 * 10**6  # for all the values of one expression


class Relation(NamedTuple):
    """leading * target == the sum of coefficients[j] * basis[j]."""

    leading: Polynomial
    coefficients: tuple[Polynomial, ...]


class Samples:
    """Random points well inside the domain, away from where the expression is 0 throughout."""

    def __init__(self, problem: Problem) -> None:
        self.expression = problem.claim
        self.symbols = sorted(tree.free_symbols(problem.claim))
        self.integers = [name for name in self.symbols if name not in problem.rationals]
        self._space, self._rng, self._budget = problem.space(), Random(0), Budget(_STEPS)
        self._points: list[Point] = []
        self._residues: dict[Node, list[int | None]] = {}
        self._fresh = self._drawn()

    def __iter__(self) -> Iterator[Point]:
        place = 0
        while place < len(self._points) or self._extend():
            yield self._points[place]
            place += 1

    @cached_property
    def first(self) -> list[Point]:
        """Enough points to tell the usual sign of a form. Empty if the expression seems to be 0."""
        return list(islice(self, 15))

    def sign(self, node: Node) -> int:
        """1 if the tree is mostly positive on the samples, -1 if mostly negative, else 0."""
        evaluator = compiled(node)
        values = [self._value(evaluator, point) or 0 for point in self.first]
        balance = sum((value > 0) - (value < 0) for value in values)
        return (balance > 0) - (balance < 0)

    def is_live(self, node: Node) -> bool:
        """Whether the tree has a value other than 0 at a fair part of the samples."""
        values = [self._value(compiled(node), point) for point in self.first]
        return 4 * sum(map(bool, values)) > len(values)

    def rows(self, nodes: Sequence[Node], count: int) -> list[tuple[Point, list[int]]]:
        """Up to `count` points at which all the trees have values, with those modulo the prime."""
        found = []
        columns = [(compiled(node), self._residues.setdefault(node, [])) for node in nodes]
        for place, point in enumerate(islice(self, 2 * count + 20)):
            for evaluator, column in columns:
                if place == len(column):
                    value = self._value(evaluator, point)
                    column.append(None if value is None else _residue(value))
            residues = [r for _, column in columns if (r := column[place]) is not None]
            if len(residues) == len(nodes):
                found.append((point, residues))
            if len(found) == count:
                break
        return found

    def _extend(self) -> bool:
        self._points += (fresh := list(islice(self._fresh, 1)))
        return bool(fresh)

    def _value(self, evaluator: Evaluator, point: Point) -> Value | None:
        try:
            return evaluator(point, self._budget)
        except ExactboundsError:
            return None

    def _drawn(self) -> Iterator[Point]:
        seen: set[tuple[Value, ...]] = set()
        evaluator, misses = compiled(self.expression), 0
        while misses < _MAX_MISSES:
            spread = len(self._points) ** (1 / max(1, len(self.integers)))
            point = self._space.far(int(14 + 1.1 * spread + misses / 8), self._rng)
            misses += 1
            if point is None or not self._is_inside(point := self._generic(point)):
                continue
            if (key := tuple(point[name] for name in self.symbols)) not in seen:
                seen.add(key)
                beside = ({**point, name: point[name] + 1} for name in self.integers)
                if any(self._value(evaluator, near) for near in (point, *beside)):
                    misses = 0
                    yield point

    def _generic(self, point: Point) -> Point:
        """The point with its rational symbols moved off the special values, if the domain lets."""
        nudges = {name: mpq(self._rng.randint(1, 200), 1009) for name in self._space.rationals}
        moved = point | {name: point[name] + nudge for name, nudge in nudges.items()}
        return moved if moved in self._space else point

    def _is_inside(self, point: Point) -> bool:
        moves = ({**point, n: point[n] + step} for n in self.integers for step in (-2, MAX_ORDER))
        return all(moved in self._space for moved in moves)


def is_guessable(problem: Problem) -> bool:
    """False where the expression jumps with a rational symbol, which no relation can follow."""
    steps = (
        node for node in tree.walk(problem.claim) if isinstance(node, tree.Call | tree.Iverson)
    )
    return problem.rationals.isdisjoint(tree.free_symbols(*steps))


def find_relation(samples: Samples, target: Node, basis: Sequence[Node]) -> Relation | None:
    """The relation of least degree that all samples satisfy, with a few to spare."""
    for d in _DEGREES:
        unknowns = (len(basis) + 1) * comb(len(samples.symbols) + d, d)
        if unknowns > min(_MAX_UNKNOWNS, _MAX_UNKNOWNS_ON_A_LINE * len(samples.symbols) ** 2):
            break
        rows = samples.rows([*basis, target], unknowns + _SPARE_ROWS)
        if len(rows) < unknowns + _SPARE_ROWS:
            break
        monomials = [
            monomial
            for size in range(d + 1)
            for monomial in combinations_with_replacement(samples.symbols, size)
        ]
        if relation := _solved(rows, monomials):
            return relation
    return None


def _solved(rows: list[tuple[Point, list[int]]], monomials: list[Monomial]) -> Relation | None:
    """The columns are monomial * function, the target's last: find the first that is dependent."""
    table = []
    for point, residues in rows:
        at = {name: _residue(value) for name, value in point.items()}
        powers = [prod(at[name] for name in monomial) for monomial in monomials]
        table.append([residue * power % _PRIME for residue in residues for power in powers])
    reduced, rank = nmod_mat(table, _PRIME).rref()
    width, size, pivots = len(table[0]), len(monomials), list[int]()
    for column in range(width):
        if len(pivots) < rank and int(reduced[len(pivots), column]):
            pivots.append(column)
        elif column >= width - size:
            weights = {pivot: _fraction(int(reduced[i, column])) for i, pivot in enumerate(pivots)}
            if any(abs(w.numerator) * w.denominator > _MAX_HEIGHT for w in weights.values()):
                return None
            weights[column] = Fraction(-1)
            *parts, last = (
                Polynomial((m, weights.get(start + i, 0)) for i, m in enumerate(monomials))
                for start in range(0, width, size)
            )
            return Relation(-last, tuple(parts)) if any(parts) else None
    return None


def _residue(value: Value) -> int:
    return int(value.numerator % _PRIME) * pow(int(value.denominator), -1, _PRIME) % _PRIME


def _fraction(residue: int) -> Fraction:
    """The short fraction with this residue, by Euclid's algorithm stopped half way."""
    (a, b), (u, v) = (_PRIME, residue), (0, 1)
    while b > isqrt(_PRIME // 2):
        (a, b), (u, v) = (b, a % b), (v, u - a // b * v)
    return Fraction(b, v)
