"""Q from one member of each orbit of the symmetry group."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.laws.matrix.contest import Contest, packed
from exactbounds.laws.matrix.routes import EXACT_SECONDS, exact_tally
from exactbounds.laws.matrix.spread import Spread
from exactbounds.matrices.symmetry import Symmetry
from exactbounds.time_limit import checked_seconds


def Q_by_algorithm_orbits(
    matrix: Any, ell: object, eps: Numeric, *, seconds: object = EXACT_SECONDS
) -> Fraction:
    """Frey's formula (1): the sum over orbits of their size times one member's contribution.

    It holds for the randomized method only, since a tie-break by position is not symmetric.
    `matrix` may also be its `Symmetry`.

    >>> Q_by_algorithm_orbits([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2, eps="1/2")
    Fraction(5, 6)
    """
    symmetry, contest = _prepared(matrix, ell, "randomized")
    threshold, sizes = rational(eps, "eps"), {o[0]: len(o) for o in symmetry.algorithm_orbits}
    wanted = np.flatnonzero(np.isin(contest.positions, list(sizes))).tolist()
    tally = exact_tally(contest, checked_seconds(seconds), None, wanted)
    shares = Spread(contest, tally).shares(threshold)
    return fraction(sum((size * shares[first] for first, size in sizes.items()), mpq(0)))


def Q_by_split_orbits(
    matrix: Any, ell: object, eps: Numeric, *, method: str = "randomized"
) -> Fraction:
    """Tolstikhin's formula: the sum over orbits of splits of size * phi / C(L, ell).

    phi is the share of the chosen algorithms that have delta >= eps on one split of the orbit.
    It holds for every method. `matrix` may also be its `Symmetry`.

    >>> Q_by_split_orbits([[0, 1], [1, 0], [0, 0], [0, 0]], ell=2, eps="1/2")
    Fraction(5, 6)
    """
    symmetry, contest = _prepared(matrix, ell, method)
    matrix, splits, threshold = symmetry.matrix, contest.splits, rational(eps, "eps")
    errors = matrix.errors[contest.positions]
    most_train = np.array(
        [min(max(splits.threshold(m, threshold), -1), m) for m in errors.tolist()]
    )
    orbits, total = symmetry.split_orbits(splits.ell), mpq(0)
    for start in range(0, len(orbits), contest.splits_at_once):
        block = orbits[start : start + contest.splits_at_once]
        control = np.ones((len(block), matrix.L), bool)
        np.put_along_axis(control, np.array([orbit.training for orbit in block]), False, axis=1)
        split, column, _ = contest.winners(packed(control[:, matrix.disputed]))
        train = (matrix.array.T[contest.positions[column]] & ~control[split]).sum(axis=1)
        overfitted = np.bincount(split[train <= most_train[column]], minlength=len(block))
        shares = map(mpq, overfitted.tolist(), np.bincount(split).tolist())
        total += sum(orbit.size * phi for orbit, phi in zip(block, shares, strict=True))
    return fraction(total / binomial(*splits))


def _prepared(matrix: Any, ell: object, method: str) -> tuple[Symmetry, Contest]:
    symmetry = matrix if isinstance(matrix, Symmetry) else Symmetry(matrix)
    return symmetry, Contest.checked(symmetry.matrix, ell, method)
