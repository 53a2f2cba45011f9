"""Exact numbers as text.

Digits come from GMP, because Python refuses to print an integer of more than 4300 digits.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Literal

import gmpy2
from gmpy2 import mpz

from exactbounds.errors import InputError
from exactbounds.exact.rationals import fraction_text

Rounding = Literal["nearest", "down", "up"]

MAX_DIGITS = 1_000_000
_LONGEST_WHOLE_PART = 40  # a numerator or denominator with more digits is shortened
_KEPT_DIGITS = 12
_SMALLEST_POSITIONAL = -4  # 0.0001 is written out, and 1e-05 is not, as in Python


def decimal(value: int | Fraction, digits: int = 6, rounding: Rounding = "nearest") -> str:
    """Round an exact number, once, to `digits` significant digits.

    A tie goes to the even digit; "down" and "up" are towards minus and plus infinity.
    Trailing zeros are dropped only from a value that needed no rounding.

    >>> decimal(Fraction(2, 3)), decimal(Fraction(2, 3), rounding="down"), decimal(Fraction(1, 20))
    ('0.666667', '0.666666', '0.05')
    >>> decimal(Fraction(1, 3 * 10**400), digits=3)
    '3.33e-401'
    """
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits must be from 1 to {MAX_DIGITS}, not {digits}")
    top, bottom = mpz(value.numerator), mpz(value.denominator)
    if top == 0:
        return "0"
    exponent = _exponent(abs(top), bottom)
    top, bottom = _scaled(top, bottom, digits - 1 - exponent)
    rounded, remainder = gmpy2.f_divmod(top, bottom)
    if remainder and _rounds_up(rounding, rounded, 2 * remainder - bottom):
        rounded += 1
    figures = str(abs(rounded))
    exponent += len(figures) - digits  # 999.7 has become 1000
    figures = figures[:digits] if remainder else figures.rstrip("0")
    return ("-" if top < 0 else "") + _with_point(figures, exponent, digits)


def _scaled(top: mpz, bottom: mpz, power: int) -> tuple[mpz, mpz]:
    """Multiply top/bottom by 10**power."""
    scale = mpz(10) ** abs(power)
    return (top * scale, bottom) if power >= 0 else (top, bottom * scale)


def _exponent(top: mpz, bottom: mpz) -> int:
    """The e with 10**e <= top/bottom < 10**(e + 1)."""
    exponent = top.num_digits() - bottom.num_digits() + 1  # each count may be one too large
    top, bottom = _scaled(top, bottom, -exponent)
    while top < bottom:
        top *= 10
        exponent -= 1
    return int(exponent)


def _rounds_up(rounding: Rounding, floor: mpz, past_half: mpz) -> bool:
    if rounding == "nearest":
        return bool(past_half > 0 or (past_half == 0 and floor % 2))
    return rounding == "up"


def _with_point(figures: str, exponent: int, digits: int) -> str:
    if not _SMALLEST_POSITIONAL <= exponent < digits:
        return f"{figures[0]}.{figures[1:]}".rstrip(".") + f"e{exponent:+03d}"
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + figures
    whole, rest = figures[: exponent + 1].ljust(exponent + 1, "0"), figures[exponent + 1 :]
    return f"{whole}.{rest}" if rest else whole


def number_text(value: int | Fraction) -> str:
    """Write a number in full, an integer without a denominator.

    >>> number_text(Fraction(-2, 5)), number_text(Fraction(3))
    ('-2/5', '3')
    """
    return fraction_text(value).removesuffix("/1")


def short_fraction(value: int | Fraction) -> str:
    """Write a number, with only the first digits of a huge numerator or denominator.

    >>> short_fraction(Fraction(7, 3**100))
    '7/515377520732...(48 digits)'
    """
    _, sign, size = number_text(value).rpartition("-")
    return sign + "/".join(map(_shortened, size.split("/")))


def _shortened(figures: str) -> str:
    if len(figures) <= _LONGEST_WHOLE_PART:
        return figures
    return f"{figures[:_KEPT_DIGITS]}...({len(figures)} digits)"


def decimal_and_fraction(value: int | Fraction, digits: int = 6, whole: bool = False) -> str:
    """Write the decimal and then the exact value, which is shortened unless `whole` is set.

    >>> decimal_and_fraction(Fraction(5, 6)), decimal_and_fraction(1)
    ('0.833333 = 5/6', '1')
    """
    rounded = decimal(value, digits)
    exact = number_text(value) if whole else short_fraction(value)
    return exact if exact == rounded else f"{rounded} = {exact}"
