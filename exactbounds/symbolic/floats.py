"""What the code written by `sympy.lambdify` calls for C, H, a sum and the like."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import mpmath
import numpy

from exactbounds.claims.evaluation import compiled
from exactbounds.claims.intervals import Interval
from exactbounds.claims.text import parse
from exactbounds.errors import UndefinedError
from exactbounds.exact.rationals import fraction, rational


def float_value(text: str, point: Mapping[str, Any]) -> Any:
    """Evaluate claim text exactly, at numbers or over arrays, and round once.

    A value too large for a float becomes an mpmath number, so a ratio of huge counts comes out.

    >>> float_value("C(n, 2)", {"n": numpy.array([-1, 4])})
    array([0., 6.])
    """
    if not any(numpy.ndim(value) for value in point.values()):
        return _value_at(text, point)
    points = numpy.broadcast(*point.values(), 0)
    values = [_value_at(text, dict(zip(point, row, strict=False))) for row in points]
    return numpy.array(values).reshape(points.shape)


@lru_cache(maxsize=1024)
def _evaluator(text: str) -> Any:
    return compiled(parse(text))


def _value_at(text: str, point: Mapping[str, Any]) -> Any:
    try:
        value = _evaluator(text)({name: rational(number, name) for name, number in point.items()})
    except UndefinedError:
        return math.nan
    exact = fraction(value.bounds()[0] if isinstance(value, Interval) else value)
    try:
        return float(exact)
    except OverflowError:
        return mpmath.fraction(exact.numerator, exact.denominator)()
