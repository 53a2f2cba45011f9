"""Values of goals at a few points. They steer the search away from what is false."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import factorial
from random import Random
from typing import Any, TypeAlias

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.claims.polyhedra import shadow
from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain, Rows, sign
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.limits import check_time
from exactbounds.prover.kernel.polynomials import Polynomial
from exactbounds.prover.kernel.terms import Term
from exactbounds.prover.search.steps import parameters

Point: TypeAlias = Mapping[str, int | fmpq]
_Layer: TypeAlias = list[tuple[Affine, int]]

_MOST_SUMMANDS = 3000
_LARGEST_ARGUMENT = 3000
_TRIES = 30
_TRIES_PER_POINT = 3
_SPREADS = (1, 2, 4, 7, 3, 9, 5, 2, 12, 6, 10)
_PLAIN_RATIONALS = (fmpq(1, 3), fmpq(2), fmpq(-3, 2), fmpq(5, 7), fmpq(7, 2), fmpq(-1, 5))


class NoValueError(ArithmeticError):
    """A sum is too long, or a number too large, to be worth evaluating."""


@lru_cache(maxsize=5000)
def _layers(rows: Rows, names: tuple[str, ...]) -> list[_Layer]:
    """For each variable, the rows that bound it once the earlier ones have values."""
    layers = []
    for name in reversed(names):
        slopes = [(row, row.coefficient(name)) for row in rows]
        layers.append([(row.substitute({name: 0}), c) for row, c in slopes if c])
        rows = shadow(rows, name)
    return layers[::-1]


def form_at(form: Affine, point: Point) -> int:
    """The value of an integer form."""
    value: Any = form.constant
    for name, c in form.terms:
        value += c * point[name]
    return int(value)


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


def _bounds(layer: _Layer, point: Point) -> tuple[int | None, int | None]:
    lows = [-(form_at(rest, point) // c) for rest, c in layer if c > 0]
    highs = [form_at(rest, point) // -c for rest, c in layer if c < 0]
    return max(lows, default=None), min(highs, default=None)


@lru_cache(maxsize=2000)
def points(domain: Domain, count: int, stretch: int = 1) -> list[Point]:
    """Up to `count` small points of the domain, always the same ones; `stretch` times as far out.

    The rational symbols are drawn in turn after and before the floors that depend on them.
    """
    integers = sorted(parameters(domain), key=lambda name: name[0] in "$#")
    layers = dict(zip(integers, _layers(domain.rows, tuple(integers)), strict=True))
    rationals = sorted(domain.rationals - domain.solved.keys())
    own = sum(name[0] not in "$#" for name in integers)
    orders = (integers + rationals, integers[:own] + rationals + integers[own:])
    random = Random(0)
    found: list[Point] = []
    for attempt in range(_TRIES + _TRIES_PER_POINT * count):
        point: dict[str, int | fmpq] = {}
        for name in orders[attempt % 2]:
            spread = _SPREADS[attempt % len(_SPREADS)]
            spread *= random.choice([1, stretch, stretch]) if stretch > 1 else 1
            point[name] = _draw(name, layers.get(name), domain.facts, point, spread, random)
        if point not in found and contains(domain, point):
            found.append(point)
            if len(found) == count:
                break
    return found


def _draw(
    name: str,
    layer: _Layer | None,
    facts: Sequence[Condition],
    point: Point,
    spread: int,
    random: Random,
) -> int | fmpq:
    """A value that fits the facts which it completes. An integer has a `layer` of bounds."""
    due = [fact for fact in facts if fact.poly.degrees.keys() - point.keys() == {name}]
    ends = [[poly_at(fact.poly, {**point, name: t}) for t in (0, 1)] for fact in due]
    roots = sorted(a / (a - b) for a, b in ends if a != b)
    values: list[int | fmpq]
    if layer is None:
        values = [*_PLAIN_RATIONALS, *roots, *((a + b) / 2 for a, b in pairwise(roots))]
        values += [root + s for root in roots for s in (-1, 1)]
        random.shuffle(values)
    else:
        values = [_small_integer(*_bounds(layer, point), spread, random)]
        values += [int(root.floor()) + s for root in roots for s in (0, 1, -1)]
    return next((t for t in values if all(_holds(f, {**point, name: t}) for f in due)), values[0])


def _small_integer(low: int | None, high: int | None, spread: int, random: Random) -> int:
    if low is None:
        return random.randint(-2, spread) if high is None else high - random.randint(0, spread)
    return random.randint(low, max(low, low + spread if high is None else min(high, low + spread)))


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
