import decimal as reference
import random
from fractions import Fraction

import pytest

from exactbounds.errors import InputError
from exactbounds.printing.decimals import decimal, decimal_and_fraction, number_text, short_fraction

MODES = {
    "nearest": reference.ROUND_HALF_EVEN,
    "down": reference.ROUND_FLOOR,
    "up": reference.ROUND_CEILING,
}


@pytest.mark.parametrize("rounding", MODES)
def test_rounding_agrees_with_the_decimal_module(rounding):
    rng = random.Random(1)
    for _ in range(3000):
        top = rng.choice(
            [rng.randint(-(10**9), 10**9), 10 ** rng.randint(0, 9) - rng.randint(0, 5)]
        )
        bottom = rng.choice([rng.randint(1, 10**12), 2 * 10 ** rng.randint(0, 15), 1])
        digits = rng.randint(1, 10)
        wanted = reference.Context(digits, MODES[rounding]).divide(top, bottom)
        assert reference.Decimal(decimal(Fraction(top, bottom), digits, rounding)) == wanted


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (1200, "1200"),
        (Fraction(-1, 8), "-0.125"),
        (1 - Fraction(1, 10**9), "1.00000"),
        (Fraction(1, 10**4), "0.0001"),
        (Fraction(1, 10**5), "1e-05"),
        (1234567, "1.23457e+06"),
        (Fraction(1234565, 10**7), "0.123456"),
        (Fraction(1234565, 10**7) + Fraction(1, 10**60), "0.123457"),  # a float would round twice
    ],
)
def test_layout(value, text):
    assert decimal(value) == text


def test_a_result_of_100_000_digits_prints():
    value = Fraction(2, 3 * 10**100_000 + 1)
    assert number_text(value) == "2/3" + "0" * 99_999 + "1"
    assert short_fraction(-value) == "-2/300000000000...(100001 digits)"
    assert decimal_and_fraction(value) == "6.66667e-100001 = " + short_fraction(value)
    assert decimal_and_fraction(value, whole=True).endswith(number_text(value))


@pytest.mark.parametrize("digits", [0, -1, 10**12])
def test_an_impossible_number_of_digits_is_refused(digits):
    with pytest.raises(InputError, match="digits"):
        decimal(Fraction(1, 3), digits)
