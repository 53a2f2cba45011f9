import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy as sp

import exactbounds as eb
from exactbounds.errors import InputError, LimitError, UndefinedError
from exactbounds.symbolic.coercion import as_tree, as_trees, assumed
from exactbounds.symbolic.conversion import to_sympy
from exactbounds.symbolic.reading import from_sympy
from tests.printed_formulas import TRUE
from tests.random_trees import random_tree, values_of

n, k, i, j = sp.symbols("n k i j")


@pytest.mark.parametrize("seed", range(4))
def test_a_trip_through_sympy_keeps_the_value(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(40):
        node = random_tree(rng, 3)
        for point, value in values_of(node, rng, tries=3):
            expression = to_sympy(node)
            at = {name: sp.Rational(str(number)) for name, number in point.items()}
            assert str(expression.subs(at).doit()) == str(value), (node, point)
            assert str(eb.evaluate(expression, point)) == str(value), (node, point)
            assert str(eb.evaluate(str(expression), point)) == str(value), (node, point)
            compared += 1
    assert compared > 50


@pytest.mark.parametrize("name", TRUE)
def test_str_parses_back(name):
    expression = to_sympy(eb.parse(TRUE[name].formula))
    assert to_sympy(eb.parse(str(expression))) == expression


@pytest.mark.parametrize(
    "text",
    [
        "L - 2*d - 1",
        "m + d + 1 - eps*(L - ell)",
        "n**3 - 2*n**2 + n - 1",
        "1 - x",
        "floor((m + r - 1)/2)",
        "2*C(L - D, ell)*H(L, ell, m, z)*Iverson(m < D)/(D + 1)",
        "Sum(C(L - d, ell), (d, 0, D)) - C(L, ell)",
        "0 <= m < L",
        "a == b <= c",
    ],
)
def test_terms_come_back_in_a_papers_order(text):
    assert str(from_sympy(to_sympy(eb.parse(text)))) == text


@pytest.mark.parametrize(
    ("stock", "text"),
    [
        (sp.Eq(sp.Sum(sp.binomial(n, i), (i, 0, n)), 2**n), "Sum(C(n, i), (i, 0, n)) == 2**n"),
        (sp.Product(i + j, (j, 0, i), (i, 0, n)), "Product(Product(i + j, (j, 0, i)), (i, 0, n))"),
        (sp.gamma(n + 1) * sp.KroneckerDelta(n, k), "factorial(n)*Iverson(k == n)"),
        (0.1 * n / sp.sqrt(k) * 2**-n, "n/(10*2**n*sqrt(k))"),
        (sp.Mod(n, 2), "n - 2*floor(n/2)"),
        (sp.E, "exp(1)"),
        (sp.Symbol("ε") + sp.Symbol(r"\ell_{1}") + sp.Symbol("m'"), "ell_1 + eps + m_prime"),
        (sp.Sum(n * (dummy := sp.Dummy("n")), (dummy, 0, 1)), "Sum(n*n_prime, (n_prime, 0, 1))"),
        (sp.Implies(n > 0, k > 0), "n <= 0 or k > 0"),
    ],
)
def test_stock_sympy_is_read(stock, text):
    assert str(as_tree(stock)) == text


def test_a_piecewise_branch_needs_a_value_only_where_it_applies():
    cases = sp.Piecewise((n + 1, sp.Eq(k, 1)), ((1 - k ** (n + 1)) / (1 - k), True))
    assert [eb.evaluate(cases, n=3, k=value) for value in (1, 2)] == [4, 15]


@pytest.mark.parametrize(
    ("value", "error", "cause"),
    [
        (sp.sin(n), InputError, "sin"),
        (sp.Sum(i, (i, 0, sp.oo)), InputError, "oo"),
        (n ** sp.Rational(1, 3), InputError, "exponent"),
        (sp.Symbol("a b"), InputError, "name"),
        (sp.Piecewise((1, n > 0)), InputError, "Piecewise"),
        (sp.nan, UndefinedError, "no value"),
        (True, InputError, "sympy.Eq"),
        (None, InputError, "NoneType"),
        (float("inf"), InputError, "inf"),
    ],
)
def test_what_has_no_tree_is_refused(value, error, cause):
    with pytest.raises(error, match=cause):
        as_tree(value)


def test_deep_nesting_is_refused():
    nested = n
    for _ in range(130):
        nested = sp.floor(nested, evaluate=False)
    with pytest.raises(LimitError):
        as_tree(nested)


def test_the_callers_symbols_are_kept():
    assert to_sympy(eb.parse("n + Sum(k, (k, 0, n))"), [n, k]).free_symbols == {n}


def test_numbers_and_hypotheses():
    assert {str(as_tree(x)) for x in (0.05, Fraction(1, 20), Decimal("0.05"), "5e-2")} == {"1/20"}
    assert as_trees(n >= 0) == as_trees(["n >= 0"]) == assumed(sp.Symbol("n", nonnegative=True))


def test_numbers_and_text_never_import_sympy():
    script = (
        "import sys, exactbounds as eb\n"
        "eb.C(4, 2), eb.H(4, 2, 2, '3/2'), eb.evaluate('n/2', n=1), eb.latex('C(L, ell)')\n"
        "sys.exit('sympy' in sys.modules or 'numpy' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", script]) == 0
