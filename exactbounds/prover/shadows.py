"""Projections of linear constraints, for the parts of the prover that are not trusted."""

from collections.abc import Iterable

from exactbounds.claims.affine import Affine
from exactbounds.claims.linear import tight
from exactbounds.prover.kernel.domain import Rows

_MOST_ROWS = 300


def shadow(rows: Iterable[Affine], name: str) -> Rows:
    """Consequences of the rows that are free of one variable."""
    slopes = [(row, row.coefficient(name)) for row in sorted(rows)]
    found = [row for row, c in slopes if not c]
    found += [low * -b + high * a for low, a in slopes if a > 0 for high, b in slopes if b < 0]
    tightest = {row.terms: row for row in sorted(map(tight, found), reverse=True)}
    return frozenset(list(tightest.values())[-_MOST_ROWS:])
