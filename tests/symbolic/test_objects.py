"""What stock SymPy must be able to do with our expressions."""

import copy
import os
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import exactbounds as eb
from exactbounds.errors import LimitError, UnfinishedError
from exactbounds.symbolic.objects import FiniteSum, Iverson
from exactbounds.symbols import D, L, d, ell, eps, i, m, n
from tests.printed_formulas import TRUE


def expression(text):
    return sp.sympify(eb.parse(text))


TAIL = "Sum(C(m, i)*C(L - m, ell - i)/C(L, ell), (i, 0, floor(z)))"
CASES = [
    (TAIL, {"L": 20, "ell": 12, "m": 7, "z": "5/2"}, "101/1938"),
    (TAIL, {"L": 128, "ell": 64, "m": 51, "z": 64}, 1),
    ("C(n, 2) + 1", {"n": -1}, 1),
    ("C(n, m) - C(n - 1, m) - C(n - 1, m - 1)", {"n": 0, "m": 0}, 1),
    ("Sum(2*i, (i, 5, n)) + Sum(i**2, (i, 5, n)) + Product(2, (i, 5, n))", {"n": 2}, 1),
    ("Sum(Sum(C(n, i)*C(i, j), (j, 0, i)), (i, 0, n))", {"n": 4}, 81),
    ("Sum(i, (i, 0, i))**2", {"i": 3}, 36),
    ("Sum(1/n + C(i, 1/n), (i, 1, m)) + 1", {"n": 0, "m": 0}, 1),
    ("Iverson(0 < n <= m or not n != 5)*h(4, 2, n, 1)", {"n": 2, "m": 2}, "2/3"),
    ("Max(1, Sum(i, (i, 1, n)))*C(100, 2)", {"n": 3}, 29700),
    (TRUE["Lemma 2.1"].formula, {"L": 50, "ell": 25, "m": 7, "eps": "7/25"}, "19/3948"),
    (TRUE["Theorem 6.1"].formula, {"L": 4, "ell": 2, "m": 0, "eps": "1/10"}, "5/6"),
]
REWRITES = [
    *(sp.simplify, sp.expand, sp.factor, sp.together, sp.cancel, sp.combsimp, sp.gammasimp),
    *(sp.expand_func, sp.factor_terms, sp.nsimplify, copy.deepcopy),
    lambda e: e.doit(),
    lambda e: e.as_dummy(),
    lambda e: e.rewrite(sp.factorial),
    lambda e: pickle.loads(pickle.dumps(e)),
    lambda e: expression(str(e)),
]


@pytest.mark.parametrize(("text", "at", "value"), CASES)
def test_the_value_survives_every_rewrite(text, at, value):
    for rewrite in REWRITES:
        rewritten = rewrite(expression(text))
        assert rewritten.subs(at).doit() == sp.Rational(value), rewrite
        assert eb.evaluate(rewritten, at) == Fraction(value), rewrite


@pytest.mark.parametrize(("text", "at", "value"), CASES)
def test_floats_are_right(text, at, value):
    formula, wanted = expression(text), pytest.approx(float(Fraction(value)))
    floats = {symbol: float(Fraction(at[symbol.name])) for symbol in formula.free_symbols}
    assert abs(formula.subs(at).n(40) - sp.Rational(value)) < 1e-35
    assert float(formula.n(subs=floats)) == wanted
    assert float(formula.subs(floats)) == wanted
    for modules in (None, "math", "numpy", "mpmath"):
        assert float(sp.lambdify(list(floats), formula, modules)(*floats.values())) == wanted


def test_lambdify_takes_arrays_and_huge_counts():
    Q = expression(TRUE["Theorem 5.1, D < k"].formula)
    curve = sp.lambdify([L, ell, m, D, eps], Q)
    exact = [float(eb.evaluate(Q, L=20, ell=10, m=3, D=5, eps=e)) for e in (0, 0.1, 0.3)]
    assert curve(20, 10, 3, 5, np.array([0, 0.1, 0.3])) == pytest.approx(exact)
    large = {"L": 2000, "ell": 1000, "m": 100, "D": 5, "eps": 0.01}
    assert float(curve(*large.values())) == pytest.approx(float(eb.evaluate(Q, large)))


@pytest.mark.parametrize("key", [n, "n", sp.Symbol("n"), sp.Symbol("n", integer=True)])
def test_subs_finds_a_symbol_by_its_name(key):
    assert expression("n + Sum(n*i, (i, 1, n))").subs(key, 3).doit() == 21


def test_an_index_is_neither_replaced_nor_captures():
    total = FiniteSum(i * n, (i, 0, 3))
    assert total.free_symbols == {n}
    assert total.subs(i, 3) == total.subs("i", 3) == total.xreplace({i: 3}) == total
    assert total.subs(n, i).doit() == total.xreplace({n: i}).doit() == 6 * i
    assert total.subs({n: i}, simultaneous=True).doit() == 6 * i
    assert eb.evaluate(str(total.subs(n, i)), i=2) == 12
    assert total.dummy_eq(FiniteSum(d * n, (d, 0, 3)))


def test_no_value_is_nan():
    assert eb.C(n, 2).subs(n, sp.S.Half) is sp.nan
    assert FiniteSum(1 / i, (i, 0, 2)).doit() is sp.nan
    assert FiniteSum(i, (i, 0, n)).subs(n, sp.S.Half) is sp.nan


def test_foreign_and_irrational_terms_are_written_out():
    assert FiniteSum(sp.sin(i), (i, 1, 2)).doit() == sp.sin(1) + sp.sin(2)
    assert str(FiniteSum(sp.sin(i), (i, 1, n))) == "FiniteSum(sin(i), (i, 1, n))"
    assert FiniteSum(sp.sqrt(i), (i, 1, 2)).doit() == 1 + sp.sqrt(2)
    assert Iverson(sp.sqrt(n) < 2).subs(n, 3) == 1


def test_derivative_of_a_sum():
    assert FiniteSum(eps**i, (i, 0, n)).diff(eps).subs({n: 2, eps: 3}).doit() == 7


def test_huge_work_is_refused():
    for text in ("2**(10**12)", "factorial(10**12)", "Sum(n*i, (i, 0, 10**9))"):
        with pytest.raises(LimitError):
            expression(text).doit()


def test_a_formula_with_large_numbers_still_prints():
    Q = expression("C(20000, 10000)*H(20000, 10000, m, 3)/C(20002, 10000)")
    assert expression(str(Q)) == Q
    assert "C_{20000}^{10000}" in sp.latex(Q)
    assert Q.subs(m, 0).doit() == sp.Rational(10002 * 10001, 20002 * 20001)


def test_stock_latex():
    assert sp.latex(eb.C(L, ell) ** 2) == r"\left(C_{L}^{\ell}\right)^{2}"
    assert sp.latex(eps * FiniteSum(i, (i, 0, n))) == r"\varepsilon \left(\sum_{i=0}^{n} i\right)"


@pytest.mark.parametrize("ground_types", ["flint", "gmpy", "python"])
def test_every_ground_type_stays_exact(ground_types):
    script = (
        "import sympy, exactbounds as eb\n"
        f"Q = sympy.sympify(eb.parse({TRUE['Theorem 6.1'].formula!r}))\n"
        "at = dict(L=4, ell=2, m=0, eps='1/10')\n"
        "print(Q.subs(at).doit(), eb.evaluate(Q, at), eb.C('n', 50).subs('n', 100))"
    )
    environment = {**os.environ, "SYMPY_GROUND_TYPES": ground_types}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.split() == ["5/6", "5/6", "100891344545564193334812497256"]


@pytest.mark.parametrize(
    "text", ["C(n, 2)/n", "C(n + 1, n)/C(n, n)", "H(n, 2, 3, 0)", "Sum(i, (i, 0, n))/n"]
)
def test_a_limit_through_our_objects_is_refused(text):
    for attempt in sp.limit, sp.series:
        with pytest.raises(UnfinishedError, match="cannot take a limit"):
            attempt(expression(text), n, sp.oo)


def test_a_limit_beside_our_objects_is_taken():
    assert sp.limit(expression("C(m, 2)*n/(n + 1)"), n, sp.oo) == eb.C(m, 2)
    assert eb.C(n, 2).subs(n, sp.oo) is sp.nan
