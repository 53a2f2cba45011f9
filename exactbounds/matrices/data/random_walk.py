"""Frey's random walk among the linear classifiers near a good one."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from exactbounds.exact.rationals import at_least
from exactbounds.matrices.data.fitted import logistic_regression
from exactbounds.matrices.data.points import (
    check_size,
    distinct_errors,
    labelled_points,
    scaled,
    with_intercept,
)
from exactbounds.matrices.error_matrix import Bits, ErrorMatrix, Floats

_DIRECTIONS = 1024
_LEAST_ROUNDS = 2048
_CHANCE_UPHILL = 0.8
_AT_ONCE = 1 + 1e-9  # Crossings closer than this ratio are one, as those of equal objects are.


def walk(
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    size: int = 2048,
    walkers: int = 64,
    layers: int = 14,
    seed: int = 0,
) -> ErrorMatrix:
    """The error matrix of up to `size` linear classifiers met on a random walk (Frey 2013).

    The walkers start at `weights`, which give the first column; by default that is logistic
    regression on the features scaled to [0, 1]. A step follows a random direction to midway
    between the first two points where an object changes side. It is refused if it ends with over
    `layers` errors more than the start, and one time in five if it adds an error.

    >>> walk([[0, 0], [1, 0], [0, 1], [1, 1], [2, 3]], [0, 1, 0, 0, 1], size=10).D
    10
    """
    points, positive = labelled_points(X, y)
    size, walkers = at_least(1, size, "size"), at_least(1, walkers, "walkers")
    check_size(len(points), size + walkers, "ask for fewer")
    if weights is None:
        points = scaled(points)
        weights = logistic_regression(points, positive)
    points, start = with_intercept(points, weights)
    random = np.random.default_rng(at_least(0, seed, "seed"))
    scores = np.tile(points @ start, (walkers, 1))
    rounds = _rounds(scores, points, positive, at_least(0, layers, "layers"), random)
    found: dict[bytes, Bits] = {}
    for _, answers in zip(range(max(size, _LEAST_ROUNDS)), rounds, strict=False):
        found.update((row.tobytes(), row) for row in answers)
        if len(found) >= size:
            break
    return distinct_errors([np.array(list(found.values())[:size])], positive)


def _rounds(
    scores: Floats, points: Floats, positive: Bits, layers: int, random: np.random.Generator
) -> Iterator[Bits]:
    """The answers of every walker, round after round. `scores` has <w, x> for a walker a row."""
    errors = np.count_nonzero((scores > 0) != positive, axis=1)
    most_errors = errors[0] + layers
    directions = random.uniform(-1, 1, (_DIRECTIONS, points.shape[1]))
    while True:
        yield scores > 0
        chosen = directions[random.integers(_DIRECTIONS, size=len(scores))]
        proposed = _steps(scores, chosen @ points.T)
        new_errors = np.count_nonzero((proposed > 0) != positive, axis=1)
        willing = (new_errors <= errors) | (random.random(len(scores)) < _CHANCE_UPHILL)
        moves = willing & (new_errors <= most_errors)
        scores[moves], errors[moves] = proposed[moves], new_errors[moves]


def _steps(scores: Floats, speeds: Floats) -> Floats:
    """The scores midway between the first two crossings; unchanged if there are not two."""
    with np.errstate(divide="ignore", invalid="ignore"):
        times = -scores / speeds
    first = times.min(axis=1, where=times > 0, initial=np.inf, keepdims=True)
    second = times.min(axis=1, where=times > first * _AT_ONCE, initial=np.inf, keepdims=True)
    return scores + np.where(np.isfinite(second), (first + second) / 2, 0) * speeds
