"""Values of goals at a few points. They steer the search away from what is false."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import factorial
from random import Random
from typing import TypeAlias

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain, Rows, sign
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.limits import check_time
from exactbounds.prover.kernel.polynomials import Polynomial
from exactbounds.prover.kernel.terms import Term
from exactbounds.prover.search.steps import parameters
from exactbounds.prover.shadows import shadow

Point: TypeAlias = Mapping[str, int | fmpq]

_MOST_SUMMANDS = 3000
_LARGEST_ARGUMENT = 3000
_TRIES_PER_POINT = 5
_SPREADS = (1, 2, 3, 4, 6, 3, 5, 8, 2, 4, 7, 12)
_PLAIN_RATIONALS = (fmpq(1, 3), fmpq(2), fmpq(-3, 2), fmpq(5, 7), fmpq(7, 2), fmpq(-1, 5))


class NoValueError(ArithmeticError):
    """A sum is too long, or a number too large, to be worth evaluating."""


@lru_cache(maxsize=5000)
def _layers(rows: Rows, names: tuple[str, ...]) -> list[list[tuple[Affine, int]]]:
    """For each variable, the rows that bound it once the earlier ones have values."""
    layers = []
    for name in reversed(names):
        slopes = [(row, row.coefficient(name)) for row in rows]
        layers.append([(row.substitute({name: 0}), c) for row, c in slopes if c])
        rows = shadow(rows, name)
    return layers[::-1]


def form_at(form: Affine, point: Point) -> int:
    """The value of an integer form."""
    return int(form.constant + sum(c * point[name] for name, c in form.terms))


def poly_at(poly: Polynomial, point: Point) -> fmpq:
    """The value of a polynomial."""
    if not poly.degrees:
        return poly.leading
    return poly.raw(*(fmpq(point.get(name, 0)) for name in poly.ring))


def _holds(condition: Condition, point: Point) -> bool:
    return sign(poly_at(condition.poly, point)) in SIGNS[condition.relation]


def contains(domain: Domain, point: Point) -> bool:
    """Whether the point lies in the domain."""
    in_rows = all(form_at(row, point) >= 0 for row in domain.rows)
    return in_rows and all(_holds(fact, point) for fact in domain.facts)


def _bounds(layer: Sequence[tuple[Affine, int]], point: Point) -> tuple[int | None, int | None]:
    lows = [-(form_at(rest, point) // c) for rest, c in layer if c > 0]
    highs = [form_at(rest, point) // -c for rest, c in layer if c < 0]
    return max(lows, default=None), min(highs, default=None)


@lru_cache(maxsize=2000)
def points(domain: Domain, count: int) -> list[Point]:
    """Up to `count` small points of the domain, always the same ones."""
    names = tuple(sorted(parameters(domain), key=lambda name: name[0] in "$#"))
    layers, random = _layers(domain.rows, names), Random(0)
    found: list[Point] = []
    for attempt in range(_TRIES_PER_POINT * count):
        point: dict[str, int | fmpq] = {}
        for name, layer in zip(names, layers, strict=True):
            point[name] = _draw(*_bounds(layer, point), _SPREADS[attempt % len(_SPREADS)], random)
        for name in sorted(domain.rationals - domain.solved.keys()):
            point[name] = _draw_rational(name, domain.facts, point, random)
        if point not in found and contains(domain, point):
            found.append(point)
            if len(found) == count:
                break
    return found


def _draw(low: int | None, high: int | None, spread: int, random: Random) -> int:
    if low is None:
        return random.randint(-2, spread) if high is None else high - random.randint(0, spread)
    return random.randint(low, max(low, low + spread if high is None else min(high, low + spread)))


def _draw_rational(name: str, facts: Sequence[Condition], point: Point, random: Random) -> fmpq:
    """A value at or between the roots of the facts that it completes."""
    due = [fact for fact in facts if fact.poly.degrees.keys() - point.keys() == {name}]
    ends = [[poly_at(fact.poly, {**point, name: t}) for t in (0, 1)] for fact in due]
    roots = sorted(a / (a - b) for a, b in ends if a != b)
    values = [*_PLAIN_RATIONALS, *roots, *((a + b) / 2 for a, b in pairwise(roots))]
    values += [root + s for root in roots for s in (-1, 1)]
    random.shuffle(values)
    return next((t for t in values if all(_holds(f, {**point, name: t}) for f in due)), values[0])


def _index_values(term: Term, point: Point) -> Iterator[Point]:
    layers = _layers(term.support, tuple(term.indices))
    found = [point]
    for name, layer in zip(term.indices, layers, strict=True):
        longer: list[Point] = []
        for partial in found:
            low, high = _bounds(layer, partial)
            if low is None or high is None or len(longer) + high - low > _MOST_SUMMANDS:
                raise NoValueError
            longer += [{**partial, name: value} for value in range(low, high + 1)]
        found = longer
    return iter(found)


def _summand(term: Term, point: Point) -> fmpq:
    if any(form_at(row, point) < 0 for row in term.support):
        return fmpq(0)
    if not all(_holds(guard, point) for guard in term.guards):
        return fmpq(0)
    value = poly_at(term.poly, point)
    for a in term.f:
        value *= factorial(_modest(form_at(a, point)))
    for b in term.g:
        value /= factorial(_modest(form_at(b, point)))
    for base, exponent in term.powers:
        number = poly_at(base, point)
        value *= number ** _modest(form_at(exponent, point)) if number else 0
    return value


def _modest(number: int) -> int:
    if abs(number) > _LARGEST_ARGUMENT:
        raise NoValueError
    return number


def total(terms: Iterable[Term], point: Point) -> fmpq:
    """The sum of the terms at a point. Raises `NoValueError` if that is too much work."""
    check_time()
    return sum((_summand(t, inner) for t in terms for inner in _index_values(t, point)), fmpq(0))


def failure(goal: TermGoal, count: int) -> Point | None:
    """One of `count` sample points at which the goal is false, if there is one."""
    for point in points(goal.domain, count):
        try:
            if sign(total(goal.terms, point)) not in SIGNS[goal.relation]:
                return point
        except NoValueError:
            continue
    return None
