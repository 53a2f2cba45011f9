"""The value of each operation of claim text, and the budget that its work is charged to.

Operands are ints, gmpy2 numbers or intervals. The conventions for "no value" live here.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil, floor, prod
from typing import Any, TypeAlias

from gmpy2 import divexact, mpq, qdiv

from exactbounds.errors import LimitError, UndefinedError, UnfinishedError
from exactbounds.exact import binomials, tails
from exactbounds.exact.walker import TailWalker

MAX_STEPS = 10**9

Value: TypeAlias = Any
"""An int, `mpz`, `mpq` or `Interval`; a bool for a relation."""

_Quotient: TypeAlias = tuple[int, int, int]
"""(n, a, b) stands for n!/(a! b!)."""

_FORECAST_SLACK = 4  # the rest of a sum may be this much cheaper than the term in hand
_SMALL = 1024
_NEAR = 16


class UndecidedError(UnfinishedError):
    """Intervals at the highest precision cannot settle a comparison, a floor or a sign."""


@dataclass(slots=True)
class Budget:
    """How much work is `left`, in steps of about one operation on small numbers.

    `repeats` is how often the enclosing sums will repeat the work in hand, so that a sum that
    cannot be finished is refused near its start. `recent` and `walkers` keep the last
    large values paid for, from which the next term of a sum is a short way off.
    """

    left: float = MAX_STEPS
    repeats: int = field(default=1, init=False)
    recent: tuple[tuple[_Quotient, Value], ...] = field(default=(), init=False, repr=False)
    walkers: dict[int, tuple[TailWalker, list[int]]] = field(
        default_factory=dict, init=False, repr=False
    )

    def spend(self, steps: float) -> None:
        """Take the steps, or refuse the work."""
        if steps > self.left or steps * self.repeats > _FORECAST_SLACK * self.left:
            raise LimitError(f"evaluation would take more than {MAX_STEPS:,} steps, the limit")
        self.left -= steps

    def spend_bits(self, bits: float, what: str) -> None:
        """Pay for building a number of this length, at roughly the cost of GMP's products."""
        binomials.require_bits(bits, what)
        self.spend(bits**1.25 / 300)


def measured(budget: Budget, value: Value) -> Value:
    """The same value, after paying for its length."""
    if (bits := _bits(value)) > _SMALL:
        budget.spend_bits(bits, "a number")
    return value


def _bits(value: Value) -> int:
    top, bottom = getattr(value, "numerator", 0), getattr(value, "denominator", 1)
    return int(top.bit_length() + bottom.bit_length())


def whole(value: Value, role: str) -> int:
    """The value as an int, in a place where nothing else has a meaning."""
    if type(value) is int:
        return value
    if (below := floor(value)) != value:
        raise UndefinedError(f"{role} is not an integer")
    return int(below)


def divide(top: Value, bottom: Value) -> Value:
    """The exact quotient."""
    if bottom == 0:
        raise UndefinedError("division by zero")
    try:
        return qdiv(top, bottom)
    except TypeError:  # one of them is an interval
        return top / bottom


def power(budget: Budget, base: Value, exponent: Value) -> Value:
    """base**exponent for an integer exponent, with 0**0 = 1."""
    n = whole(exponent, "an exponent")
    if n < 0:
        return divide(1, power(budget, base, -n))
    if not hasattr(base, "denominator"):
        return base**n
    if base in (0, 1, -1):
        return base ** min(n, 2 + n % 2)
    if (bits := n * (_bits(base) - 2)) > _SMALL:
        budget.spend_bits(bits, "a power")
    return qdiv(base) ** n


_small_binomial = lru_cache(maxsize=1 << 15)(binomials.binomial)


def binomial(budget: Budget, n: Value, r: Value) -> Value:
    """C(n, r)."""
    if type(n) is not int or type(r) is not int:
        n, r = whole(n, "an argument of C"), whole(r, "an argument of C")
    if n <= _SMALL or not 0 <= r <= n:
        return _small_binomial(n, r)
    if (value := _from_recent(budget, (n, r, n - r))) is None:
        budget.spend_bits(binomials.binomial_bits(n, r), "a binomial")
        value = binomials.binomial(n, r)
    return _remembered(budget, (n, r, n - r), value)


def factorial(budget: Budget, argument: Value) -> Value:
    """n!"""
    n = whole(argument, "the argument of factorial")
    if n <= _SMALL or (value := _from_recent(budget, (n, 0, 0))) is None:
        budget.spend_bits(n * (n.bit_length() - 2) if n > 4 else 0, "a factorial")
        value = binomials.factorial(n)
    return value if n <= _SMALL else _remembered(budget, (n, 0, 0), value)


def _from_recent(budget: Budget, quotient: _Quotient) -> Value | None:
    """In a sum, a large binomial or factorial is a short ratio away from one of the last term."""
    n, a, b = quotient
    for (old_n, old_a, old_b), old in budget.recent:
        if abs(n - old_n) + abs(a - old_a) + abs(b - old_b) <= 2 * _NEAR:
            moves = [(old_n, n), (a, old_a), (b, old_b)]
            up = prod(prod(range(start + 1, end + 1)) for start, end in moves)
            down = prod(prod(range(end + 1, start + 1)) for start, end in moves)
            return divexact(old * up, down)
    return None


def _remembered(budget: Budget, quotient: _Quotient, value: Value) -> Value:
    budget.spend(50)
    budget.recent = ((quotient, value), *budget.recent[:7])
    return value


def _law(budget: Budget, arguments: tuple[Value, ...], name: str) -> tuple[int, int, int]:
    """L, ell and m as ints, after paying for the binomials of their hypergeometric law."""
    L, ell, m = (whole(value, f"an argument of {name}") for value in arguments)
    budget.spend(30)
    if L > _SMALL:
        shortest = min(ell, L - ell, m, L - m)
        budget.spend_bits(3 * binomials.binomial_bits(L, shortest), "a binomial")
    return L, ell, m


def mass(budget: Budget, L: Value, ell: Value, m: Value, s: Value) -> mpq:
    """h(L, ell, m, s)."""
    return tails.mass(*_law(budget, (L, ell, m), "h"), whole(s, "an argument of h"))


def tail(budget: Budget, L: Value, ell: Value, m: Value, z: Value) -> mpq:
    """H(L, ell, m, z), for any real z."""
    law, last = _law(budget, (L, ell, m), "H"), whole(floor(z), "z")
    budget.spend(_tail_steps(*law, last))
    return tails.tail(*law, last)


def _tail_steps(L: int, ell: int, m: int, z: int) -> int:
    low, high = tails.support(L, ell, m)
    return 20 + 5 * max(0, min(z - low, high - z))


def tail_count(budget: Budget, place: int, L: Value, ell: Value, m: Value, z: Value) -> Value:
    """C(L, ell) H(L, ell, m, z). In a sum, it is walked to from the last one at this `place`."""
    here = [whole(value, "an argument of H") for value in (L, ell, m, floor(z))]
    walker, there = budget.walkers.get(place) or (TailWalker(), ())
    budget.walkers[place] = walker, here
    if not there or sum(abs(a - b) for a, b in zip(here, there, strict=True)) > _NEAR:
        budget.spend_bits(binomials.binomial_bits(*here[:2]), "a binomial")
        budget.spend(_tail_steps(*here))
    budget.spend(60)
    return walker.at(*here)


FUNCTIONS: dict[str, Any] = {
    "C": binomial,
    "factorial": factorial,
    "h": mass,
    "H": tail,
    "floor": lambda _, value: floor(value),
    "ceiling": lambda _, value: ceil(value),
    "Abs": lambda _, value: abs(value),
    "Min": lambda _, *values: min(values),
    "Max": lambda _, *values: max(values),
}
"""The functions with exact values. Each takes the budget, then its arguments."""
