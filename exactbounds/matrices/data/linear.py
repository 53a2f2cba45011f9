"""Linear classifiers, found in exact arithmetic: all of them in the plane, and those on a ray.

A float stands for the decimal that it prints as, so points that look collinear are collinear.
"""

from collections.abc import Iterator, Sequence
from math import inf

import numpy as np
from gmpy2 import mpq
from numpy.typing import ArrayLike, NDArray

from exactbounds.errors import InputError
from exactbounds.exact.rationals import at_least, rational
from exactbounds.matrices.data.fitted import logistic_regression
from exactbounds.matrices.data.points import (
    check_size,
    distinct_errors,
    finite_numbers,
    labelled_points,
    with_intercept,
)
from exactbounds.matrices.error_matrix import Bits, ErrorMatrix, Floats


def half_planes(X: ArrayLike, y: ArrayLike) -> ErrorMatrix:
    """The error matrix of all linear classifiers of points in the plane (Frey 2013).

    L points, no three of them on a line, give L (L - 1) + 2 columns.

    >>> half_planes([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 1, 1, 0]).D
    14
    """
    points, positive = labelled_points(X, y)
    L, width = points.shape
    if width != 2:
        raise InputError(f"half-planes need exactly two features, not {width}")
    check_size(L, L * (L - 1) + 2, "take fewer objects, or sample the classifiers by a walk")
    exact = _exact(points).tolist()
    constant = np.array([[False] * L, [True] * L])
    return distinct_errors(
        (part for pivot in exact for part in (constant, _around(pivot, exact))), positive
    )


def _around(pivot: Sequence[mpq], points: Sequence[Sequence[mpq]]) -> Bits:
    """For each other point q: what lies left of the line from the pivot to q, or behind on it.

    A separating line can be turned until it touches both classes, so these are all there are.
    """
    offsets = [(x - pivot[0], y - pivot[1]) for x, y in points]
    sides = np.array([(offset > (0, 0)) - (offset < (0, 0)) for offset in offsets], np.int32)
    slopes = _ranks([dy / dx if dx else inf for dx, dy in offsets])
    same_side = np.outer(sides[sides != 0], sides)
    turn = same_side * (slopes - slopes[sides != 0, np.newaxis])
    return np.asarray((turn > 0) | ((turn == 0) & (same_side <= 0)))


def ray(
    X: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | None = None,
    direction: ArrayLike | None = None,
    *,
    both_ways: bool = False,
    seed: int = 0,
) -> ErrorMatrix:
    """The error matrix of the rules "positive if <w + t v, x> > 0" for t >= 0, or for all t.

    The first column is w's, and each stretch between two changes of sign gives one more. If w
    makes no error and no two objects change sign at once, the ray is a monotone chain and the
    line a unimodal one (Vorontsov 2009, Examples 5.1 and 6.1). A spare last weight is an intercept.
    By default w is logistic regression, and v is drawn at random from a cube.

    >>> ray([[1, 1], [2, 1], [-1, 2]], [1, 1, 0], [1, 0], [0, -1]).errors.tolist()
    [0, 1, 2]
    """
    points, positive = labelled_points(X, y)
    if weights is None:
        weights = logistic_regression(points, positive)
    points, start = with_intercept(points, weights)
    if direction is None:
        direction = np.random.default_rng(at_least(0, seed, "seed")).uniform(-1, 1, len(start))
    step = finite_numbers(direction, "direction").ravel()
    if len(step) != len(start):
        raise InputError(f"the direction has {len(step)} entries, but the weights {len(start)}")
    check_size(len(points), len(points) + 1, "take fewer objects")
    scores, speeds = (_exact(points) @ _exact(np.column_stack([start, step]))).T
    signs = (1, -1) if both_ways else (1,)
    stretches = (part for sign in signs for part in _along(scores, sign * speeds))
    return distinct_errors(stretches, positive)


def _along(scores: NDArray[np.object_], speeds: NDArray[np.object_]) -> Iterator[Bits]:
    """The answers at t = 0, and then just after t = 0 and after each later change of sign."""
    yield np.array([scores > 0])
    times = [
        -score / speed if speed else mpq(0) for score, speed in zip(scores, speeds, strict=True)
    ]
    ranks = _ranks([*times, mpq(0)])
    passed = ranks[:-1] <= np.arange(ranks[-1], ranks.max() + 1)[:, np.newaxis]
    yield np.where(speeds == 0, scores > 0, passed == (speeds > 0))


def _exact(numbers: Floats) -> NDArray[np.object_]:
    return np.array([[rational(number) for number in row] for row in numbers.tolist()], object)


def _ranks(values: Sequence[mpq | float]) -> NDArray[np.int32]:
    """For each value, how many distinct values are smaller."""
    rank = {value: position for position, value in enumerate(sorted(set(values)))}
    return np.array([rank[value] for value in values], np.int32)
