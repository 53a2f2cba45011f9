"""exp, log and sqrt by ball arithmetic. Every answer is certain; a doubtful one is refused."""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import floor
from typing import Any

from flint import arb, ctx, fmpq, fmpz
from gmpy2 import isqrt_rem, mpq

from exactbounds.claims.operations import Budget, UndecidedError, Value
from exactbounds.errors import UndefinedError
from exactbounds.exact.binomials import require_bits

PRECISIONS = (128, 2048)
"""The working precisions in bits, in the order in which they are tried."""

_STEPS = 100  # what one function value costs, with the interval arithmetic around it


def _arithmetic(operation: Callable[[Any, Any], arb]) -> Callable[[Interval, Value], Value]:
    return lambda self, other: _value(operation(self.ball, _ball(other)))


def _comparison(test: Callable[[int, int], bool]) -> Callable[[Interval, Value], bool]:
    return lambda self, other: test(0 if other is self else _sign(self.ball - _ball(other)), 0)


class Interval:
    """A real number that is only known to lie in a narrow interval.

    It mixes with exact numbers. A comparison or floor that the interval does not settle
    raises `UndecidedError`.
    """

    def __init__(self, ball: arb) -> None:
        self.ball = ball

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__ = _arithmetic(operator.sub)
    __rsub__ = _arithmetic(lambda a, b: b - a)
    __truediv__ = _arithmetic(operator.truediv)
    __rtruediv__ = _arithmetic(lambda a, b: b / a)
    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    def __pow__(self, exponent: int) -> Value:
        return _value(self.ball ** fmpz(exponent))

    def __abs__(self) -> Value:
        return _value(abs(self.ball))

    def __floor__(self) -> int:
        below = self.ball.floor().unique_fmpz() if self.ball.rad() < 1 else None
        if below is None:
            raise _undecided()
        return int(below)

    def __ceil__(self) -> int:
        return -floor(Interval(-self.ball))

    def __repr__(self) -> str:
        return str(self.ball.str(15))

    def bounds(self) -> tuple[mpq, mpq]:
        """Two rationals with the number between them."""
        middle, radius = _exact(self.ball.mid()), _exact(self.ball.rad())
        return middle - radius, middle + radius


def _exact(point: arb) -> mpq:
    mantissa, exponent = map(int, point.man_exp())
    require_bits(abs(exponent), "a number")
    return mantissa * mpq(2) ** exponent


def _ball(value: Value) -> arb:
    if isinstance(value, Interval):
        return value.ball
    return arb(fmpq(int(value.numerator), int(value.denominator)))


def _value(ball: arb) -> Value:
    if not ball.is_finite():
        raise _undecided()
    return 0 if ball.is_zero() else Interval(ball)


def _sign(ball: arb) -> int:
    if not (ball > 0 or ball < 0 or ball.is_zero()):
        raise _undecided()
    return (ball > 0) - (ball < 0)


def _undecided() -> UndecidedError:
    return UndecidedError(f"intervals of {PRECISIONS[-1]} bits cannot tell two numbers apart")


def exp(budget: Budget, value: Value) -> Value:
    """e**value; exact at 0."""
    budget.spend(_STEPS)
    ball = _ball(value)
    return 1 if ball.is_zero() else _value(ball.exp())


def log(budget: Budget, value: Value) -> Value:
    """The natural logarithm; exact at 1."""
    budget.spend(_STEPS)
    if value <= 0:
        raise UndefinedError("log of a number that is not positive")
    return _value(_ball(value).log())


def sqrt(budget: Budget, value: Value) -> Value:
    """The square root; exact where it is rational."""
    budget.spend(_STEPS)
    if value < 0:
        raise UndefinedError("sqrt of a negative number")
    if not isinstance(value, Interval):
        root, rest = isqrt_rem(value.numerator * value.denominator)
        if not rest:
            return mpq(root, value.denominator)
    return _value(_ball(value).sqrt())


FUNCTIONS = {"exp": exp, "log": log, "sqrt": sqrt}


def with_enough_precision(compute: Callable[[], Value]) -> Value:
    """The result of `compute` at the first precision that decides everything and is narrow."""
    for bits in PRECISIONS[:-1]:
        try:
            with ctx.workprec(bits):
                value = compute()
        except UndecidedError:
            continue
        if not isinstance(value, Interval) or value.ball.rel_accuracy_bits() > bits // 2:
            return value
    with ctx.workprec(PRECISIONS[-1]):
        return compute()
