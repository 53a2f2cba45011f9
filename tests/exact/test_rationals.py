import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from gmpy2 import mpfr, mpq, mpz

from exactbounds.errors import InputError, LimitError
from exactbounds.exact.rationals import at_least, exact_sum, fraction, integer, rational

TENTHS = [0.1, "0.1", ".1", "1e-1", " 1/10 ", "0.5/5", Fraction(1, 10), Decimal("0.10"), mpq(1, 10)]
TENTHS += [np.float64(0.1), np.float32(0.1), sympy.Rational(1, 10), sympy.Float(0.1), mpfr("0.1")]


@pytest.mark.parametrize("value", TENTHS, ids=repr)
def test_every_kind_of_number_means_what_it_prints_as(value):
    assert rational(value) == mpq(1, 10)


@pytest.mark.parametrize(
    "value", ["", "0,1", "1/0", "1/2/3", float("nan"), float("inf"), True, None]
)
def test_what_is_no_number_is_refused_by_name(value):
    with pytest.raises(InputError, match="eps"):
        rational(value, "eps")


def test_integers():
    assert (
        integer("1e6") == integer(1e6) == integer(np.int64(10**6)) == integer(mpz(10**6)) == 10**6
    )
    with pytest.raises(InputError, match="m must be an integer"):
        integer("1/2", "m")
    with pytest.raises(InputError, match="need seed >= 0"):
        at_least(0, -1, "seed")
    with pytest.raises(LimitError):
        integer("1e99999999999")


def test_a_fraction_of_100_000_digits_prints_and_pickles():
    value, digits = fraction(mpq(3, 10**100_000)), "1" + "0" * 100_000
    assert str(value) == f"{value}" == f"3/{digits}"
    assert repr(value) == f"Fraction(3, {digits})"
    assert pickle.loads(pickle.dumps(value)) == value == Fraction(3, 10**100_000)
    assert type(fraction(mpq(1, 3))) is Fraction


def test_exact_sum():
    for count in range(9):
        terms = [mpq(1, n + 1) for n in range(count)]
        assert exact_sum(terms) == sum(terms)
