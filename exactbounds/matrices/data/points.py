"""Labelled points, and the step from the answers of classifiers to their error matrix."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from exactbounds.errors import InputError, LimitError
from exactbounds.matrices.error_matrix import Bits, ErrorMatrix, Floats

MAX_CELLS = 130_000_000  # As CSV, a matrix of this size can just be read back.


class Dataset(NamedTuple):
    """Features `X`, one row an object; `y`, true for the positive class; the columns' names."""

    X: Floats
    y: Bits
    features: tuple[str, ...]
    label: str


def labelled_points(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Bits]:
    """Finite features and two classes. The positive class is the label that sorts last."""
    points, labels = finite_numbers(X, "X"), np.asarray(y)
    if points.ndim == 1:
        points = points[:, np.newaxis]
    if points.ndim != 2 or not points.size:
        raise InputError(f"X must have rows of features, but its shape is {points.shape}")
    if labels.shape not in [(len(points),), (len(points), 1)]:
        raise InputError(f"X has {len(points)} rows, but the shape of y is {labels.shape}")
    labels = labels.ravel()
    try:
        classes = np.unique(labels)
    except TypeError as error:
        raise InputError("y has a missing label, or labels of different types") from error
    if (labels != labels).any():
        raise InputError(f"y[{np.argmax(labels != labels)}] is missing")
    if len(classes) != 2:
        raise InputError(f"y must have two classes, not {len(classes)}; pass y == one of them")
    return points, labels == classes[1]


def finite_numbers(values: ArrayLike, name: str) -> Floats:
    """The values as an array of floats, none of them missing or infinite."""
    try:
        numbers = np.atleast_1d(np.asarray(values, dtype=np.float64))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only: {error}") from error
    if not np.isfinite(numbers).all():
        place = np.argwhere(~np.isfinite(numbers))[0].tolist()
        raise InputError(f"{name}{place} is missing or infinite")
    return numbers


def with_intercept(points: Floats, weights: ArrayLike) -> tuple[Floats, Floats]:
    """The points and a weight for each of their columns: a spare weight gets a constant 1."""
    vector, width = finite_numbers(weights, "weights").ravel(), points.shape[1]
    if len(vector) not in (width, width + 1):
        raise InputError(
            f"need {width} weights, or {width + 1} with an intercept last, not {len(vector)}"
        )
    return np.column_stack([points, np.ones(len(points))])[:, : len(vector)], vector


def scaled(points: Floats) -> Floats:
    """Each feature stretched over [0, 1]; a constant one becomes 0."""
    spans = np.ptp(points, axis=0)
    return np.asarray((points - points.min(axis=0)) / np.where(spans > 0, spans, 1))


def check_size(objects: int, classifiers: int, advice: str) -> None:
    """Refuse a matrix that would not fit in memory."""
    if objects * classifiers > MAX_CELLS:
        raise LimitError(
            f"{classifiers:,} classifiers on {objects:,} objects are past the limit "
            f"of {MAX_CELLS:,} cells; {advice}"
        )


def distinct_errors(answers: Iterable[Bits], positive: Bits) -> ErrorMatrix:
    """The matrix of the distinct error vectors, in order. Each array has a classifier a row."""
    packed = (np.packbits(block != positive, axis=1) for block in answers)
    vectors = dict.fromkeys(row.tobytes() for block in packed for row in block)
    rows = np.frombuffer(b"".join(vectors), np.uint8).reshape(len(vectors), -1)
    return ErrorMatrix(np.unpackbits(rows, axis=1, count=len(positive)).view(np.bool_).T)
