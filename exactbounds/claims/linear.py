"""Linear integer arithmetic by Fourier-Motzkin elimination. The kernel trusts this file.

Every step replaces constraints by consequences that hold at all their integer points, so
"empty" is always right. "Not shown empty" may be wrong, which can only cost a proof.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache
from math import gcd
from typing import TypeAlias

from exactbounds.claims.affine import Affine

MAX_ROWS = 2000

Direction: TypeAlias = tuple[int, ...]
Bounds: TypeAlias = dict[Direction, int]
"""(a_1, ..., a_n) -> c stands for c + a_1 x_1 + ... + a_n x_n >= 0, with coprime a_i."""


def is_empty(constraints: Iterable[Affine]) -> bool:
    """True if no integer point has every form >= 0; False if that was not shown.

    >>> n = Affine.of("n")
    >>> is_empty([2 * n - 1, 1 - 2 * n]), is_empty([n, 1 - n])
    (True, False)
    """
    return _forms_are_empty(frozenset(constraints))


def implies(constraints: Iterable[Affine], conclusion: Affine) -> bool:
    """True if `conclusion >= 0` at every integer point of the constraints; False if not shown."""
    return is_empty([*constraints, conclusion.complement()])


def tight(row: Affine) -> Affine:
    """The constraint with coprime coefficients that has the same integer points."""
    divisor = gcd(*(c for _, c in row.terms))
    if divisor <= 1:
        return row
    return Affine(tuple((name, c // divisor) for name, c in row.terms), row.constant // divisor)


@lru_cache(maxsize=100_000)
def _forms_are_empty(forms: frozenset[Affine]) -> bool:
    names = tuple(sorted({name for form in forms for name, _ in form.terms}))
    bounds: Bounds = {}
    equalities: list[Direction] = []
    new = [(_dense(form.terms, names), form.constant) for form in forms]
    while len(bounds) + len(new) <= MAX_ROWS:
        for (direction, opposite, divisor), constant in new:
            if not divisor:
                if constant < 0:
                    return True
                continue
            constant //= divisor  # the rest of the row is an integer
            if constant < bounds.get(direction, constant + 1):
                bounds[direction] = constant
                if opposite in bounds and (room := constant + bounds[opposite]) <= 0:
                    if room < 0:
                        return True
                    equalities += direction, opposite
        if len(bounds) < 2:
            break
        equalities = [direction for direction in equalities if direction in bounds]
        new = _eliminate(bounds, min((e for e in equalities if 1 in e), default=None))
    return False


_Slope: TypeAlias = tuple[Direction, Direction, int]


def _primitive(slope: Direction) -> _Slope:
    """The slope over the gcd of its entries, the negative of that, and the gcd."""
    divisor = gcd(*slope)
    direction = tuple(a // divisor for a in slope) if divisor > 1 else slope
    return direction, tuple(-a for a in direction), divisor


@lru_cache(maxsize=100_000)
def _dense(terms: tuple[tuple[str, int], ...], names: tuple[str, ...]) -> _Slope:
    table = dict(terms)
    return _primitive(tuple(table.get(name, 0) for name in names))


@lru_cache(maxsize=100_000)
def _without(i: int, low: Direction, high: Direction) -> _Slope:
    return _primitive(tuple(a * -high[i] + b * low[i] for a, b in zip(low, high, strict=True)))


def _eliminate(bounds: Bounds, equality: Direction | None) -> list[tuple[_Slope, int]]:
    """Take out the rows with one variable, and return positive combinations that lack it.

    Each lower bound is paired with each upper bound, or else only with the equality.
    """
    i = equality.index(1) if equality else _cheapest(bounds)
    rows = [(direction, bounds.pop(direction)) for direction in [d for d in bounds if d[i]]]
    lower, upper = [row for row in rows if row[0][i] > 0], [row for row in rows if row[0][i] < 0]
    if equality:
        opposite = tuple(-a for a in equality)
        pairs = [(a, b) for a in lower for b in upper if a[0] == equality or b[0] == opposite]
    else:
        pairs = (
            [(a, b) for a in lower for b in upper] if len(lower) * len(upper) <= MAX_ROWS else []
        )
    return [(_without(i, low, high), c * -high[i] + d * low[i]) for (low, c), (high, d) in pairs]


def _cheapest(bounds: Bounds) -> int:
    """A variable that can be removed exactly if there is one, and that makes the fewest rows."""
    costs = []
    for i, column in enumerate(map(sorted, zip(*bounds, strict=True))):
        upper, lower = bisect_left(column, 0), len(column) - bisect_right(column, 0)
        if bool(upper) != bool(lower):
            return i
        if upper:
            costs.append((column[0] < -1 and column[-1] > 1, upper * lower - upper - lower, i))
    return min(costs)[-1]
