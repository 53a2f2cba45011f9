import json

import pytest
import sympy

import exactbounds as eb
from exactbounds.errors import InputError, LimitError, UndefinedError
from exactbounds.prover.certificates import Outcome
from exactbounds.prover.problem import read_problem
from exactbounds.prover.simplifying import candidates
from tests.cases import check_corpus

SPLITS = "1 <= ell <= L - 1"


def simplify(expression, given=None):
    return eb.simplify(expression, given, seconds=None)


@pytest.mark.parametrize(
    ("expression", "given", "expected"),
    [
        ("Sum(i, (i, 1, 100))", [], "5050"),
        ("Sum(i**3, (i, 1, n))", ["n >= 0"], "n**2*(n + 1)**2/4"),
        ("Sum(i, (i, 1, n))", [], "Iverson(n >= 0)*n*(n + 1)/2"),
        ("Sum(C(n, i)/(i + 1), (i, 0, n))", ["n >= 0"], "(2**(n + 1) - 1)/(n + 1)"),
        ("Sum(C(a, i)*C(b, n - i), (i, 0, n))", ["a >= 0", "b >= 0"], "C(a + b, n)"),
        (
            "Sum((-1)**i*C(2*n, i)**3, (i, 0, 2*n))",
            ["n >= 0"],
            "(-1)**n*factorial(3*n)/factorial(n)**3",
        ),
        ("Sum(C(n, i)*x**i*y**(n - i), (i, 0, n))", ["n >= 0"], "(x + y)**n"),
        ("Sum(C(2*n, i), (i, 0, n))", ["n >= 0"], "(4**n + C(2*n, n))/2"),
        ("Sum(C(n, 2*i), (i, 0, n))", ["n >= 0"], "2**(n - 1) + Iverson(n == 0)/2"),
        ("Sum((-1)**i*C(n, i)*C(i, m), (i, 0, n))", ["n >= 0"], "Iverson(m == n)*(-1)**n"),
        ("Sum(C(L-d-1, ell-1), (d, 0, D-1))", [SPLITS, "D >= 0"], "C(L, ell) - C(L - D, ell)"),
        (
            "Sum(d*C(L-d-1, ell-1), (d, 0, k))/C(L, ell)",
            [SPLITS, "k == L - ell"],
            "(L - ell)/(ell + 1)",
        ),
        ("Sum(C(3*n, 3*i), (i, 0, n))", ["n >= 0"], "(8**n + 2*(-1)**n)/3"),
        ("Product((2*i - 1)/(2*i), (i, 1, n))", ["n >= 0"], "C(2*n, n)/4**n"),
        (
            "Sum((-1)**i*C(n, i)**2, (i, 0, n))",
            ["n >= 0"],
            "Iverson(n == 2*floor(n/2))*(-1)**floor(n/2)*C(2*floor(n/2), floor(n/2))",
        ),
    ],
)
def test_closed_forms_are_right_proved_and_about_as_short_as_in_a_book(expression, given, expected):
    result = simplify(expression, given)
    assert (result.kind, result.status, result.formula.given) == ("closed form", "proved", ())
    assert len(str(result.formula)) <= len(expected) + 8
    claim = f"{expression} == {result.formula} == {expected}"
    assert all(check_corpus.holds_at(claim, p) for p in check_corpus.grid(claim, given, radius=4))
    assert eb.replay(result.certificate).claim.sides == (eb.parse(expression), result.formula)


def test_a_formula_that_lacks_a_value_somewhere_says_where():
    result = simplify("Sum(x**i, (i, 0, n))", "n >= 0")
    assert str(result.formula) == "(1 - x**(n + 1))/(1 - x)"
    assert "only if x != 1" in str(result)


def test_a_value_with_period_three_is_given_by_cases():
    result = simplify("Sum((-1)**i*C(n - i, i), (i, 0, n))", "n >= 0")
    assert result.kind == "closed form"
    assert [eb.evaluate(result, n=n) for n in range(7)] == [1, 1, 0, -1, -1, 0, 1]


def test_a_rewritten_closed_form_does_not_wait_for_a_guess(monkeypatch):
    problem = read_problem("Sum(C(a, i)*C(b, n - i), (i, 0, n))", "a >= 0, b >= 0", (), ())
    monkeypatch.delattr(candidates, "closed_form")
    first = next(candidates.improvements(problem, 600))
    assert (first.kind, str(first.formula)) == ("closed form", "C(a + b, n)")


def test_an_inner_sum_is_closed():
    result = simplify("Sum(Sum(C(i, j), (j, 0, i))/i, (i, 1, n))", "n >= 0")
    assert (result.kind, str(result.formula)) == ("shorter", "Sum(2**i/i, (i, 1, n))")


@pytest.mark.parametrize(
    ("expression", "given", "expected"),
    [
        (
            "Sum(C(n, i)**3, (i, 0, n))",
            "n >= 0",
            "(n + 2)**2*S(n + 2) == (7*n**2 + 21*n + 16)*S(n + 1) + 8*(n + 1)**2*S(n)",
        ),
        ("Sum(1/factorial(i), (i, 0, n))", "n >= 0", "S(n + 1) == S(n) + 1/factorial(n + 1)"),
    ],
)
def test_without_a_closed_form_there_is_a_recurrence(expression, given, expected):
    result = simplify(expression, given)
    assert (result.kind, str(result.recurrence)) == ("recurrence", expected)
    assert result.formula == result.original
    assert check_corpus.holds_at(str(eb.replay(result.certificate).claim), {"n": 7})
    assert json.loads(json.dumps(result.as_json()))["recurrence"] == expected
    assert "{S}(n" in result._repr_markdown_()


def test_a_guess_that_is_not_proved_is_not_the_formula(monkeypatch):
    monkeypatch.setattr("exactbounds.prover.simplifying.candidates.certify", lambda *_: Outcome())
    result = simplify("Sum(C(n, i), (i, 0, n))", "n >= 0")
    assert (result.kind, result.status, result.formula) == ("unchanged", "checked", result.original)
    assert "checked, not proved: Sum(C(n, i), (i, 0, n)) == 2**n" in str(result)


def test_a_pattern_that_breaks_late_is_not_a_closed_form():
    result = simplify("Sum(C(n, i), (i, 0, Min(n, 900)))", "n >= 0")
    assert eb.evaluate(result.formula, n=901) == 2**901 - 1


def test_the_result_converts_to_sympy():
    result = eb.simplify("Sum(2*i + 1, (i, 0, n - 1))", "n >= 0", seconds=300)
    assert str(sympy.sympify(result)) == "n**2"


@pytest.mark.parametrize(
    ("expression", "error"),
    [("n == n", InputError), ("Sum(1/i, (i, 0, n))", UndefinedError), ("9**9**9", LimitError)],
)
def test_bad_input(expression, error):
    with pytest.raises(error):
        simplify(expression)
