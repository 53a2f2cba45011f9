"""Numbers in and out: whatever a user gives becomes an `mpq`, and results leave as `Fraction`."""

import numbers
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, SupportsFloat, TypeAlias, cast

from gmpy2 import mpfr, mpq, mpz

from exactbounds.errors import InputError, LimitError

MAX_DECIMAL_EXPONENT = 1_000_000

Numeric: TypeAlias = SupportsFloat | str
"""An int, Fraction, Decimal, float, a gmpy2, NumPy or SymPy number, or text such as "1/20"."""

_EXACT_TYPES = frozenset({int, Fraction, mpq})
_SHORT_BITS = 400  # up to here a second gcd costs less than avoiding it
_PRINTABLE_BITS = 14_000
_DECIMAL = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]+))?")


def rational(value: object, name: str = "the value") -> mpq:
    """The exact number that `value` stands for. A float means the decimal that it prints as.

    >>> rational(0.1), rational("5e-2"), rational("1/20")
    (mpq(1,10), mpq(1,20), mpq(1,20))
    """
    if type(value) in _EXACT_TYPES:
        return mpq(value)
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return mpq(int(value.numerator), int(value.denominator))
    if isinstance(value, mpfr) and value.precision == 53:  # it prints more digits than a float
        value = float(value)
    parts = [_DECIMAL.fullmatch(part.strip()) for part in str(value).replace("−", "-").split("/")]
    if len(parts) > 2 or not all(parts):
        raise InputError(f"{name} must be a number such as 0.05 or 1/20, not {_shown(value)}")
    top, *bottom = (_decimal(part, name) for part in parts if part)
    if 0 in bottom:
        raise InputError(f"{name} has a zero denominator: {_shown(value)}")
    return top / bottom[0] if bottom else top


def integer(value: object, name: str = "the value") -> int:
    """`value` as an int; "1e6" and 20.0 are integers too."""
    if type(value) is int:
        return value
    try:
        number = rational(value, name)
    except LimitError:
        raise
    except InputError:
        number = None
    if number is None or number.denominator != 1:
        raise InputError(f"{name} must be an integer, not {_shown(value)}")
    return int(number)


def at_least(least: int, value: object, name: str) -> int:
    """`value` as an int that must not be below `least`."""
    number = integer(value, name)
    if number < least:
        raise InputError(f"need {name} >= {least}, but {name} = {mpz(number)}")
    return number


def integer_between(value: object, name: str, top: int, top_name: str) -> int:
    """`value` as an int that must lie in 0..top."""
    number = integer(value, name)
    if not 0 <= number <= top:
        facts = f"{name} = {mpz(number)} and {top_name} = {mpz(top)}"
        raise InputError(f"need 0 <= {name} <= {top_name}, but {facts}")
    return number


def exact_sum(terms: Iterable[mpq]) -> mpq:
    """The sum, taken in pairs so that unlike denominators grow slowly."""
    parts = list(terms)
    while len(parts) > 1:
        parts = [sum(parts[i : i + 2]) for i in range(0, len(parts), 2)]
    return parts[0] if parts else mpq(0)


def fraction(value: mpq | mpz | int) -> Fraction:
    """The same number as a Fraction of Python ints, without a second, slow gcd."""
    top, bottom = int(value.numerator), int(value.denominator)
    if top.bit_length() + bottom.bit_length() < _SHORT_BITS:
        return Fraction(top, bottom)
    is_long = max(top.bit_length(), bottom.bit_length()) > _PRINTABLE_BITS
    return (_LongFraction if is_long else Fraction)(
        cast(numbers.Rational, _LowestTerms(top, bottom))
    )


def fraction_text(value: object) -> str:
    """A number as "p/q", however many digits it has.

    >>> fraction_text(Fraction(2, 4)), fraction_text(1)
    ('1/2', '1/1')
    """
    number = rational(value)
    return f"{number.numerator}/{number.denominator}"


class _LongFraction(Fraction):
    """A Fraction that prints, although Python refuses to print an int of over 4300 digits."""

    __slots__ = ()

    def __str__(self) -> str:
        return fraction_text(self).removesuffix("/1")

    def __repr__(self) -> str:
        return f"Fraction({mpz(self.numerator)}, {mpz(self.denominator)})"

    def __format__(self, specification: str, /) -> str:
        return super().__format__(specification) if specification else str(self)


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    numerator: int
    denominator: int


def _decimal(match: re.Match[str], name: str) -> mpq:
    sign, whole, decimals, exponent = match.groups(default="")
    power = mpz(exponent or 0)
    if abs(power) > MAX_DECIMAL_EXPONENT:
        raise LimitError(f"the exponent of {name} is past the limit of {MAX_DECIMAL_EXPONENT:,}")
    return mpz(sign + whole + decimals, 10) * mpq(10) ** int(power - len(decimals))


def _shown(value: object) -> str:
    text = str(value) if isinstance(value, mpq) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
