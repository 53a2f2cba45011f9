"""Linear integer arithmetic by Fourier-Motzkin elimination. The kernel trusts this file.

Every step replaces constraints by consequences that hold at all their integer points, so
"empty" is always right. "Not shown empty" may be wrong, which can only cost a proof.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import gcd

from exactbounds.claims.affine import Affine

MAX_ROWS = 2000

Row = tuple[int, ...]
"""(c, a_1, ..., a_n) stands for c + a_1 x_1 + ... + a_n x_n >= 0."""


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


@lru_cache(maxsize=100_000)
def _forms_are_empty(forms: frozenset[Affine]) -> bool:
    names = sorted({name for form in forms for name, _ in form.terms})
    tables = [(form.constant, dict(form.terms)) for form in sorted(forms)]
    return rows_are_empty([(c, *(table.get(name, 0) for name in names)) for c, table in tables])


def rows_are_empty(rows: list[Row]) -> bool:
    """`is_empty` for rows of equal length."""
    while len(rows) <= MAX_ROWS:
        tightest: dict[Row, int] = {}
        for constant, *slope in rows:
            if divisor := gcd(*slope):
                direction, constant = tuple(a // divisor for a in slope), constant // divisor
                tightest[direction] = min(constant, tightest.get(direction, constant))
            elif constant < 0:
                return True
        if not tightest:
            return False
        equality = None
        for direction, constant in tightest.items():
            opposite = tightest.get(tuple(-a for a in direction))
            if opposite is not None and constant + opposite < 0:
                return True
            if opposite == -constant and 1 in direction:
                equality = (constant, *direction)
        rows = [(constant, *direction) for direction, constant in tightest.items()]
        rows = _substituted(rows, equality) if equality else _eliminated(rows)
    return False


def _substituted(rows: list[Row], equality: Row) -> list[Row]:
    """Remove a variable whose coefficient is 1 in `equality == 0`."""
    i = equality.index(1, 1)
    return [tuple(a - row[i] * b for a, b in zip(row, equality, strict=True)) for row in rows]


def _eliminated(rows: list[Row]) -> list[Row]:
    """Remove the cheapest variable by pairing each of its lower bounds with each upper bound."""

    def cost(i: int) -> tuple[bool, int]:
        lower = [row[i] for row in rows if row[i] > 0]
        upper = [-row[i] for row in rows if row[i] < 0]
        inexact = max(lower, default=1) > 1 and max(upper, default=1) > 1
        return inexact, len(lower) * len(upper) - len(lower) - len(upper)

    i = min((i for i in range(1, len(rows[0])) if any(row[i] for row in rows)), key=cost)
    lower, upper = [row for row in rows if row[i] > 0], [row for row in rows if row[i] < 0]
    if len(lower) * len(upper) > MAX_ROWS:
        return []
    return [row for row in rows if not row[i]] + [
        tuple(a * -high[i] + b * low[i] for a, b in zip(low, high, strict=True))
        for low in lower
        for high in upper
    ]
