"""Threshold classifiers and their conjunctions."""

from collections.abc import Iterator
from itertools import product
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from exactbounds.exact.rationals import at_least
from exactbounds.matrices.data.points import check_size, distinct_errors, labelled_points
from exactbounds.matrices.error_matrix import Bits, ErrorMatrix, Floats

_ADVICE = "take fewer features or fewer cuts"


def thresholds(
    X: ArrayLike, y: ArrayLike, *, cuts: int | None = None, both_signs: bool = True
) -> ErrorMatrix:
    """The error matrix of the rules "positive if x_j > c", for every feature j and every c.

    With `both_signs` it also has the rules "positive if x_j <= c". With `cuts=n`, c runs over
    n evenly spaced quantiles of the feature and one value below them all.

    >>> thresholds([1, 2, 3], [0, 1, 1], both_signs=False).columns()
    ['100', '000', '010', '011']
    """
    points, positive = labelled_points(X, y)
    levels = [_levels(feature, cuts) for feature in points.T]
    check_size(len(points), sum(map(len, levels)) * (2 if both_signs else 1), _ADVICE)

    def answers() -> Iterator[Bits]:
        for above in map(_above, points.T, levels):
            yield from (above, ~above) if both_signs else (above,)

    return distinct_errors(answers(), positive)


def conjunctions(X: ArrayLike, y: ArrayLike, *, cuts: int | None = None) -> ErrorMatrix:
    """The error matrix of the rules "positive if x_j > c_j for every feature j", for all c.

    With `cuts=n`, each c_j runs over n evenly spaced quantiles of its feature and one value
    below them all. Negate a feature to turn its inequality round.

    >>> conjunctions([[1, 2], [2, 1], [3, 3]], [0, 0, 1]).D
    5
    """
    points, positive = labelled_points(X, y)
    levels = [_levels(feature, cuts) for feature in points.T]
    check_size(len(points), prod(map(len, levels)), _ADVICE)
    *others, last = map(_above, points.T, levels)
    answers = (last & np.logical_and.reduce(choice) for choice in product(*others))
    return distinct_errors(answers, positive)


def _levels(feature: Floats, cuts: int | None) -> Floats:
    if cuts is not None and (count := at_least(1, cuts, "cuts")) < len(feature):
        feature = np.quantile(feature, np.arange(1, count + 1) / (count + 1), method="lower")
    return np.append(-np.inf, np.unique(feature))


def _above(feature: Floats, levels: Floats) -> Bits:
    return feature > levels[:, np.newaxis]
