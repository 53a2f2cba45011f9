"""The two PAC-Bayes bounds of Frey's table, in floating point."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, rel_entr

from exactbounds.errors import InputError
from exactbounds.exact.rationals import Numeric, rational
from exactbounds.matrices.data.points import labelled_points, with_intercept
from exactbounds.matrices.error_matrix import Floats

_SCALES = np.exp(np.arange(-700, 1501) / 100)


class PacBayes(NamedTuple):
    """Floating-point bounds on the error rate on new objects; they do not bound delta."""

    DI: float
    """The dimension-independent bound."""

    DD: float
    """The dimension-dependent bound."""


def pac_bayes(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike, *, confidence: Numeric = "0.9"
) -> PacBayes:
    """Margin bounds on the error rate of "positive if <w, x> > 0", for an i.i.d. sample of size n.

    With margins g = y <w, x> / (|w| |x|) and e the mean of 1 - Phi(mu g), each bound is twice the
    largest p with kl(e, p) <= (K + log((n + 1) / (1 - confidence))) / n, at the best mu. K is
    mu^2 / 2 for DI and d/2 log(1 + mu^2 / d) for DD. A spare last weight is an intercept.

    >>> bounds = pac_bayes([[-1], [1]] * 500, [0, 1] * 500, [1])
    >>> round(bounds.DI, 3), round(bounds.DD, 3)
    (0.033, 0.021)
    """
    points, positive = labelled_points(X, y)
    points, w = with_intercept(points, weights)
    risk = float(1 - rational(confidence, "confidence"))
    if not 0 < risk < 1:
        raise InputError(f"need 0 < confidence < 1, but confidence = {confidence}")
    n, d = points.shape
    lengths = np.linalg.norm(points, axis=1) * np.linalg.norm(w)
    margins = np.where(positive, 1, -1) * (points @ w) / np.where(lengths > 0, lengths, 1)
    errors = np.array([ndtr(-mu * margins).mean() for mu in _SCALES])

    def bound(divergence: Floats) -> float:
        room = (divergence + np.log((n + 1) / risk)) / n
        low, high = errors, np.ones_like(errors)
        for _ in range(60):
            middle = (low + high) / 2
            inside = rel_entr(errors, middle) + rel_entr(1 - errors, 1 - middle) <= room
            low, high = np.where(inside, middle, low), np.where(inside, high, middle)
        return 2 * float(high.min())

    return PacBayes(bound(_SCALES**2 / 2), bound(d / 2 * np.log1p(_SCALES**2 / d)))
