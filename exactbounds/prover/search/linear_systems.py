"""Linear dependence among columns whose entries are polynomials in the parameters."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeAlias

from flint import fmpq_mpoly, nmod_mat

from exactbounds.prover.kernel.limits import check_time
from exactbounds.prover.kernel.polynomials import ONE, ZERO, Polynomial

PRIME = 2**61 - 1

_Row: TypeAlias = dict[int, fmpq_mpoly]


def dependence(columns: Sequence[Mapping[Hashable, int]]) -> list[int] | None:
    """Independent columns that combine to the last one modulo `PRIME`; early ones are preferred."""
    check_time()
    keys = {key: i for i, key in enumerate(dict.fromkeys(k for column in columns for k in column))}
    matrix = nmod_mat(len(keys), len(columns), PRIME)
    for j, column in enumerate(columns):
        for key, entry in column.items():
            matrix[keys[key], j] = entry
    reduced, rank = matrix.rref()
    last, pivot, used = len(columns) - 1, 0, []
    for i in range(rank):
        while not reduced[i, pivot]:
            pivot += 1
        if pivot == last:
            return None
        if reduced[i, last]:
            used.append(pivot)
    return used


def null_vector(columns: Sequence[Mapping[Hashable, Polynomial]]) -> list[Polynomial]:
    """Coprime polynomials that combine the columns to 0.

    All columns but the last must be independent, and the last must depend on them.
    """
    ring = tuple(sorted({name for c in columns for entry in c.values() for name in entry.ring}))
    rows: dict[Hashable, _Row] = {}
    for j, column in enumerate(columns):
        for key, entry in column.items():
            rows.setdefault(key, {})[j] = entry.inside(ring)
    last = len(columns) - 1
    solution = {last: ONE.inside(ring)}
    for j, row in reversed(_triangular(list(rows.values()), last)):
        rest = sum((entry * solution[i] for i, entry in row.items() if i != j), ZERO.inside(ring))
        common = rest.gcd(row[j])
        solution = {i: entry * (row[j] / common) for i, entry in solution.items()}
        solution[j] = -rest / common
    return [Polynomial(ring, solution[j]) for j in range(len(columns))]


def _triangular(rows: list[_Row], last: int) -> list[tuple[int, _Row]]:
    """Pivots with their rows, by elimination without fractions, the simplest pivot first."""
    pivots = []
    for _ in range(last):
        counts = Counter(j for row in rows for j in row)
        *_cost, i, j = min(
            ((len(row) - 1) * (counts[j] - 1) * len(entry) ** 2, len(entry), i, j)
            for i, row in enumerate(rows)
            for j, entry in row.items()
            if j != last
        )
        pivot = rows.pop(i)
        pivots.append((j, pivot))
        rows = [_eliminated(row, pivot, j) if j in row else row for row in rows]
    return pivots


def _eliminated(row: _Row, pivot: _Row, j: int) -> _Row:
    check_time()
    common = row[j].gcd(pivot[j])
    ours, theirs = pivot[j] / common, row[j] / common
    result = {i: entry * ours for i, entry in row.items()}
    for i, entry in pivot.items():
        result[i] = result.get(i, 0) - entry * theirs
    result = {i: entry for i, entry in result.items() if not entry.is_zero()}
    content = common * 0
    for entry in sorted(result.values(), key=len):
        if (content := content.gcd(entry)).is_one():
            break
    first = next(iter(result.values()), common)
    return {i: entry / (content * first.leading_coefficient()) for i, entry in result.items()}
