"""Values of goals at a few points. They steer the search away from what is false."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import factorial, inf
from random import Random
from typing import Any, TypeAlias

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.claims.polyhedra import Cell
from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain, is_fresh, sign
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.limits import check_time
from exactbounds.prover.kernel.polynomials import Polynomial
from exactbounds.prover.kernel.terms import Term, is_index
from exactbounds.prover.search.steps import parameters

Point: TypeAlias = Mapping[str, int | fmpq]

_MOST_SUMMANDS = 3000
_LARGEST_ARGUMENT = 3000
_ROOMY = 4
_TRIES = 30
_TRIES_PER_POINT = 3
_SPREADS = (1, 2, 4, 7, 3, 9, 5, 2, 12, 6, 10)
_PLAIN_RATIONALS = (fmpq(1, 3), fmpq(2), fmpq(-3, 2), fmpq(5, 7), fmpq(7, 2), fmpq(-1, 5))


class NoValueError(ArithmeticError):
    """A sum is too long, or a number too large, to be worth evaluating."""


_cell = lru_cache(maxsize=5000)(Cell)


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


@lru_cache(maxsize=2000)
def points(domain: Domain, count: int, stretch: int = 1) -> list[Point]:
    """Up to `count` small points of the domain, always the same ones; `stretch` times as far out.

    The rational symbols are drawn in turn after and before the floors that depend on them.
    """
    made = [name for name in parameters(domain) if is_fresh(name) or is_index(name)]
    own = [name for name in parameters(domain) if name not in made]
    rationals = sorted(domain.rationals - domain.solved.keys())
    cell = _cell(domain.rows, (*own, *made))
    orders = (own + made + rationals, own + rationals + made)
    random = Random(0)
    found: list[Point] = []
    for attempt in range(_TRIES + _TRIES_PER_POINT * count):
        point: dict[str, int | fmpq] = {}
        for name in orders[attempt % 2]:
            spread = _SPREADS[attempt % len(_SPREADS)]
            spread *= random.choice([1, stretch, stretch]) if stretch > 1 else 1
            guess = None if name in rationals else _draw(*cell.range(name, point), spread, random)
            point[name] = _fitting(name, guess, domain.facts, point, random)
        if point not in found and contains(domain, point):
            found.append(point)
            if len(found) == count:
                break
    if stretch == 1 and domain.facts and 0 < len(found) <= count // 2:  # little room near 0
        found += [point for point in points(domain, count, _ROOMY) if point not in found]
    return found[:count]


def _fitting(
    name: str, guess: int | None, facts: Sequence[Condition], point: Point, random: Random
) -> int | fmpq:
    """A value that fits the facts which it completes. For an integer there is a first `guess`."""
    due = [fact for fact in facts if fact.poly.degrees.keys() - point.keys() == {name}]
    ends = [[poly_at(fact.poly, {**point, name: t}) for t in (0, 1)] for fact in due]
    roots = sorted(a / (a - b) for a, b in ends if a != b)
    values: list[int | fmpq]
    if guess is None:
        values = [*_PLAIN_RATIONALS, *roots, *((a + b) / 2 for a, b in pairwise(roots))]
        values += [root + s for root in roots for s in (-1, 1)]
        random.shuffle(values)
    else:
        values = [guess, *(int(root.floor()) + s for root in roots for s in (0, 1, -1))]
    return next((t for t in values if all(_holds(f, {**point, name: t}) for f in due)), values[0])


def _draw(low: float, high: float, spread: int, random: Random) -> int:
    if low == -inf:
        return random.randint(-2, spread) if high == inf else int(high) - random.randint(0, spread)
    return random.randint(int(low), int(max(low, min(high, low + spread))))


def _index_values(term: Term, point: Point) -> list[Point]:
    cell, found = _cell(term.support, tuple(term.indices)), [point]
    for name in term.indices:
        longer: list[Point] = []
        for partial in found:
            low, high = cell.range(name, partial)
            if low == -inf or high == inf or len(longer) + high - low > _MOST_SUMMANDS:
                raise NoValueError
            longer += [{**partial, name: value} for value in range(int(low), int(high) + 1)]
        found = longer
    return found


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
