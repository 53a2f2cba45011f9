"""The sum over s of P[s fixed errors in training, and the event of that s's polynomial in Y]."""

from collections.abc import Sequence
from itertools import repeat
from typing import TypeAlias

from gmpy2 import mpq, mpz

from exactbounds.exact.binomials import falling
from exactbounds.exact.series import Integer, relative_series
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.marked import Marked
from exactbounds.laws.counted.scale import Point, scale_for

Row: TypeAlias = dict[int, Integer]
"""A polynomial in Y: {power: coefficient}, by rising powers."""


def band_sum(fixed: Marked, values: range, rows: Sequence[Row], denominator: Integer) -> mpq:
    """P[s is below these values] + the sum over them of P[s and its row / denominator]."""
    width = max(map(len, rows))
    degree = min(max([next(reversed(row), 0) for row in rows]), _room(fixed, values[-1]))
    if width <= 2 or (4 * width < degree and width < len(rows)):
        return _across_rows(fixed, values, rows, denominator, degree)
    return _along_rows(fixed, values, rows, denominator, degree)


def _room(fixed: Marked, s: int) -> int:
    """The places in control that the fixed errors leave."""
    return fixed.splits.k - fixed.m + s


def _across_rows(
    fixed: Marked, values: range, rows: Sequence[Row], denominator: Integer, degree: int
) -> mpq:
    """For sparse rows: the i-th terms of all the rows lie near one another, and make one series."""
    strands: list[tuple[list[Point], list[Integer]]] = [([], []) for _ in max(rows, key=len)]
    require_time("the tail", 2000 * len(strands), degree * fixed.splits.L.bit_length())
    scale = scale_for(fixed.splits, fixed.m, degree)
    for s, row in zip(values, rows, strict=True):
        for (points, weights), power in zip(strands, row, strict=False):
            points.append((s, 0, power))
            weights.append(row[power])
    total = fixed.count_up_to(values[0] - 1, scale) * denominator
    for points, weights in strands:
        total += scale.weighted(fixed.m, points, weights)
    return mpq(total, scale.total * denominator)


def require_dense_rows(rows: int, degree: int, denominator: Integer, N: int) -> None:
    """Refuse to sum this many dense rows, on N objects, if that is too much."""
    per_term = 10 * denominator.bit_length() + 100 * degree.bit_length() ** 2  # as measured
    require_time("the tail", rows * degree, per_term)
    require_room("the tail", rows, degree * N.bit_length())


def _along_rows(
    fixed: Marked, values: range, rows: Sequence[Row], denominator: Integer, degree: int
) -> mpq:
    """For dense rows: given s, Y**q has probability ff(room, q) / ff(N, q), with ff falling."""
    N = fixed.splits.L - fixed.m
    require_dense_rows(len(rows), degree, denominator, N)
    q = [*range(N, N - degree, -1), 1]
    weights: list[mpz] = []
    for s, row in zip(values, rows, strict=True):
        room = _room(fixed, s)
        coefficients = list(map(row.get, range(degree + 1), repeat(0)))
        weights.append(relative_series(range(room, room - degree - 1, -1), q, coefficients)[0])
    common = falling(N, degree) * denominator
    total = fixed.count_up_to(values[0] - 1) * common + fixed.weighted(values, weights)
    return mpq(total, fixed.total * common)
