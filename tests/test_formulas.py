from fractions import Fraction
from math import comb

import pytest
import sympy as sp

import exactbounds as eb
from exactbounds.errors import InputError, UndefinedError
from exactbounds.exact.rationals import fraction_text
from exactbounds.symbols import L, ell, m
from tests.corpus import lines

REPORTS = [line for line in lines("reports.jsonl") if "expression" in line]


@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report["id"])
def test_values_that_other_systems_got_wrong(report):
    text, at = report["expression"], report["at"]
    assert fraction_text(eb.evaluate(text, **at)) == report["value"]
    expression = sp.sympify(eb.parse(text))
    assert fraction_text(eb.evaluate(expression, **at)) == report["value"]
    assert fraction_text(expression.subs(at).doit()) == report["value"]


def test_numbers_give_fractions():
    assert eb.C("50", sp.Integer(25)) == comb(50, 25)
    assert eb.H(100, 50, 20, 7.9) == sum(eb.h(100, 50, 20, s) for s in range(8))
    assert eb.H(4, 5, 1, 9) == eb.H(4, 2, 1, "-1/2") == eb.C(-1, 0) == 0
    assert {type(eb.C(4, 2)), type(eb.h(4, 2, 1, 0)), type(eb.H(4, 2, 1, 0))} == {Fraction}


def test_symbols_give_expressions():
    own = sp.Symbol("n")
    assert eb.C(own, 2).free_symbols == eb.C(own, "n - 1").free_symbols == {own}
    assert eb.H(L, ell, m, 0.5).subs({L: 4, ell: 2, m: 1}) == sp.Rational(1, 2)
    assert eb.C("L - 1", ell) == eb.C(L - 1, ell)


def test_a_fraction_where_an_integer_belongs_is_named():
    with pytest.raises(InputError, match="ell must be an integer"):
        eb.H(10, 2.5, 3, 1)


def test_evaluate_matches_names():
    assert eb.evaluate("m_1 + ell", {ell: 2}, m1=1, unused="anything") == 3
    assert eb.evaluate("1 <= n < 3", n=2) is True
    with pytest.raises(InputError, match="no value is given for L, m"):
        eb.evaluate(eb.C(L, ell) * m, ell=1)
    with pytest.raises(InputError, match="two values"):
        eb.evaluate("m1", m1=1, m_1=2)
    with pytest.raises(UndefinedError):
        eb.evaluate("0/n", n=0)


def test_evaluate_uses_the_definitions_read_with_a_formula():
    node = eb.parse("k + n").with_given([eb.parse("k == L - ell"), eb.parse("n == 2*k")])
    assert eb.evaluate(node, L=5, ell=2) == 9


def test_an_irrational_value_stays_exact():
    assert eb.evaluate("3/2*exp(-eps**2*ell)", eps="1/2", ell=2) == 3 * sp.exp(-sp.S.Half) / 2
    assert eb.evaluate("sqrt(n)", n=9) == 3
