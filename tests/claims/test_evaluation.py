from fractions import Fraction
from random import Random

import mpmath
import pytest
from gmpy2 import mpq

from exactbounds.claims.evaluation import compiled
from exactbounds.claims.operations import Budget, UndecidedError
from exactbounds.claims.text import parse
from exactbounds.errors import InputError, LimitError, UndefinedError
from tests.cases import check_corpus
from tests.prover.random_claims import expression


def value(text, **point):
    return compiled(parse(text))(point)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C(-1, 0) + C(-1, -1) + C(3, 4) + C(-2000, 1) + C(2000, -1)", 0),
        ("Sum(1/0, (i, 1, 0))", 0),
        ("Product(1/0, (i, 5, 2))", 1),
        ("0**0", 1),
        ("(2/3)**-2", mpq(9, 4)),
        ("(-1)**(10**100 + 1)", -1),
        ("H(3, 4, 1, 1) + h(3, 4, 1, 1)", 0),
        ("H(6, 3, 2, 19/10)", mpq(4, 5)),
        ("H(10**9, 5*10**8, 1, 0)", mpq(1, 2)),
        ("Iverson(1 < 2 <= 2) + Iverson(not 1 < 2) + Iverson(1 > 2 or 1 != 2)", 2),
        ("Sum(Sum(i, (i, 0, i)), (i, 0, 3))", 10),
        ("Product(2, (i, 1, 100))", 2**100),
        ("Sum(i, (i, 1, 10**4))", 50005000),
    ],
)
def test_conventions(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *["0*(1/0)", "0**-1", "factorial(-1)", "C(1/2, 0)", "4**(1/2)", "1/(1/0)", "(1/0)**0"],
        *["Sum(1, (i, 0, 1/2))", "Sum(0/0, (i, 0, 0))", "1 < 2 or 1/0 > 0", "2 < 1 < 1/0"],
        *["log(0)", "sqrt(-1)", "sqrt(1 - exp(1))", "C(sqrt(2), 1)", "exp(1)/0"],
    ],
)
def test_no_value(text):
    with pytest.raises(UndefinedError):
        value(text)


def test_a_missing_symbol_is_named():
    with pytest.raises(InputError, match="no value is given for m, r"):
        value("n + m + r", n=1)


def test_random_expressions_agree_with_the_independent_evaluator():
    rng, defined = Random(0), 0
    for _ in range(600):
        text = expression(rng, ["n", "m"], 3)
        for _ in range(3):
            point = {name: rng.randint(-2, 5) for name in ("n", "m", "L", "ell")}
            point |= {name: mpq(rng.randint(-3, 7), 3) for name in ("eps", "x", "z")}
            try:
                expected = check_corpus.value_at(text, point)
            except check_corpus.Undefined:
                with pytest.raises(UndefinedError):
                    value(text, **point)
            else:
                assert value(text, **point) == expected, (text, point)
                defined += 1
    assert defined > 1000


@pytest.mark.parametrize(
    "text",
    [
        "Sum(C(1500, s)*C(2500, 2000 - s), (s, -3, 1510))",
        "Sum(C(1100 - 3*d, 1000 + d) - C(1020 + d, 2*d - 5), (d, 0, 70))",
        "Sum(factorial(1000 + i)*C(1030 + i, 2)/factorial(1100 - 2*i), (i, 0, 70))",
        "Sum(Sum(Sum(C(a,b)*H(a,b,m,m-3/2)*H(a,b,2,1), (m, -2, 7)), (b, -2, 6)), (a, -2, 8))",
        "Sum(C(3000 - d, 1400)*H(3000 - d, 1400, 60, d/2), (d, 0, 70))",
    ],
)
def test_binomials_factorials_and_tails_that_step_from_term_to_term(text):
    assert value(text) == check_corpus.value_at(text, {})


@pytest.mark.parametrize(
    "text",
    [
        *["9**9**9", "2**10**400", "factorial(10**10)", "C(10**400, 10**399)"],
        *["Sum(i, (i, 0, 10**12))", "Sum(Sum(i*j, (j, 0, 10**8)), (i, 0, 10**8))"],
        *["Sum(C(10**7, i), (i, 0, 10**7))", "Product(9**9**6, (i, 0, 10**4))"],
        "*".join(["2**(10**6)"] * 100),
    ],
    ids=lambda text: text[:40],
)
def test_too_much_work_is_refused_before_it_is_done(text):
    budget = Budget()
    with pytest.raises(LimitError):
        compiled(parse(text))({}, budget)
    assert budget.left > Budget().left / 2


def test_one_budget_caps_many_calls():
    row, budget = compiled(parse("Sum(C(n, i), (i, 0, n))")), Budget(1000)
    assert row({"n": 200}, budget) == 2**200
    with pytest.raises(LimitError):
        row({"n": 200}, budget)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exp(0) + log(1) + sqrt(4/9) + 0*exp(1)", mpq(5, 3)),
        ("floor(exp(10)) + ceiling(-sqrt(2))", 22025),
        ("Max(exp(1), 3)", 3),
        ("1/sqrt(2) < 3/4 < Abs(log(1/3))", True),
        ("exp(1/10**100) > 1 + 1/10**100", True),
        ("exp(10**50) <= 10**100", False),
    ],
)
def test_intervals_decide(text, expected):
    assert value(text) == expected


def test_an_interval_holds_the_value():
    low, high = value("(3 - exp(1/3))**-3*log(7/2)/sqrt(5)").bounds()
    with mpmath.workdps(80):
        truth = (3 - mpmath.cbrt(mpmath.e)) ** -3 * mpmath.log(3.5) / mpmath.sqrt(5)
        assert low < mpq(Fraction(str(truth))) < high < low + mpq(1, 10**30)


@pytest.mark.parametrize("text", ["sqrt(2)**2 == 2", "floor(log(8)/log(2))", "1/(sqrt(2)**2 - 2)"])
def test_intervals_never_guess(text):
    with pytest.raises(UndecidedError):
        value(text)
