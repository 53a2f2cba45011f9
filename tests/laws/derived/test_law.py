"""The public face of a derived law: SymPy answers, domains, refusals and limits."""

import pickle
import random
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

import exactbounds as eb
from exactbounds.errors import InputError, LimitError, UnfinishedError
from exactbounds.laws.derived import DerivedLaw, Formulas
from exactbounds.symbols import D, L, ell, eps, m
from tests.laws.derived.agreement import METHODS, check_random_points, in_domain

POINT = {"L": 9, "m": 2, "D": 3}


def both(name, method, **more):
    numeric = eb.overfitting(eb.family(name, **POINT, **more), ell=4, method=method)
    return eb.overfitting(eb.family(name, **more), method=method), numeric


def test_stock_sympy_keeps_the_value_where_its_own_binomial_fails():
    Q = eb.overfitting(eb.family("unimodal-chain")).Q()
    at = {L: 4, ell: 2, m: 0, D: 2, eps: sympy.Rational(1, 10)}
    assert Q.free_symbols == set(at)
    assert pickle.loads(pickle.dumps(Q)).subs(at).doit() == sympy.Rational(5, 6)


@pytest.mark.parametrize("given", [["L"], ["m", "D"], ["L", "m", "D"]])
@pytest.mark.parametrize("size", [None, 4])
def test_any_subset_of_the_parameters_may_be_numbers(given, size):
    family = eb.family("unimodal-chain", **{name: POINT[name] for name in given})
    expected = both("unimodal-chain", "randomized")[1].Q("1/5")
    Q = eb.overfitting(family, size, "randomized").Q()
    assert eb.evaluate(Q, **POINT, ell=4, eps="1/5") == expected


def test_an_answer_is_a_fraction_when_nothing_is_a_symbol():
    law = DerivedLaw(eb.family("monotone-chain", L=4, m=1, D=1), 2)
    assert (law.Q("1/2"), law.eof()) == (Fraction(1, 2), Fraction(1, 4))
    assert type(law.Q(0.5)) is Fraction


def test_a_numeric_law_gives_a_formula_in_eps():
    numeric = both("unimodal-chain", "pessimistic")[1]
    assert numeric.Q().free_symbols == {eps}
    assert numeric.Q(eps).subs(eps, sympy.Rational(1, 5)).doit() == numeric.Q("1/5")


def test_parameters_may_be_expressions_and_any_letters():
    family = eb.family("monotone-chain", L="2*i", m="d", D="x")
    Q = eb.overfitting(family, ell="i", method="randomized").Q("j")
    numeric = eb.overfitting(eb.family("monotone-chain", L=8, m=2, D=3), 4, "randomized")
    assert eb.evaluate(Q, i=4, d=2, x=3, j="1/4") == numeric.Q("1/4")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "expression", ["control/k", "delta**2", "train == 0", "Abs(control - 2)", "1/(control + 1)"]
)
def test_expect(expression, method):
    law, numeric = both("monotone-chain", method)
    exact = numeric.expect(f"Iverson({expression})" if "==" in expression else expression)
    assert eb.evaluate(law.expect(expression), **POINT, ell=4) == exact


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["unimodal-chain", "unit-neighborhood"])
def test_contribution(name, method):
    law, numeric = both(name, method)
    formula = law.trees.contribution("1/10")
    for indices, share in numeric.contribution("1/10").items():
        named = dict(zip("tu", indices, strict=False))
        assert eb.evaluate(formula, **POINT, **named, ell=4) == share


def test_the_domain_is_a_hypothesis_for_the_prover():
    law = eb.overfitting(eb.family("monotone-chain"))
    claim = sympy.Eq(law.eof(), 1 / (ell + 1))
    assert eb.prove(claim, [*law.domain, "D >= L - ell"], seconds=None).status == "proved"
    assert eb.prove(claim, law.domain, seconds=None).status == "refuted"


def test_the_domain_says_when_the_family_has_a_member():
    own = eb.Family("errors(m), free(t, r)", where="t == rho")
    assert str(Formulas(own).domain[-1]) == "0 <= rho <= r"


@pytest.mark.parametrize(
    ("family", "ell", "inside", "outside"),
    [
        (eb.family("single", m=0), "L/2", {"L": 6}, {"L": 7}),
        (eb.family("monotone-chain", L=9, m=0, D="n/2"), 3, {"n": 4}, {"n": 5}),
        (eb.Family("chain(t, 1, copies=h)", "t[3] <= 1").at(L=9), 3, {"h": 3}, {"h": 2}),
        (eb.Family("chain(t, 1, copies=2)", "t[j] <= n - j").at(L=9), 3, {"n": 2}, {"n": 1}),
    ],
)
def test_the_domain_ends_where_the_family_does(family, ell, inside, outside):
    law = Formulas(family, ell, "optimistic")
    assert in_domain(law, inside) and not in_domain(law, outside)


@pytest.mark.parametrize("value", ["0", "1", "-1/3", "1/7", "d", "eps/2"])
@pytest.mark.parametrize("name", ["monotone-chain", "unit-neighborhood"])
def test_Q_at_a_value_is_an_instance_of_Q(name, value):
    law, at = Formulas(eb.family(name, L=9, m=2, D=4), 5), {"d": "1/4", "eps": "1/3"}
    expected = eb.overfitting(law.family, 5).Q(eb.evaluate(value, **at))
    assert eb.evaluate(law.Q(value), **at) == expected


def test_halves_have_the_threshold_of_the_papers():
    halves = Formulas(eb.family("single", L="2*ell"))
    assert str(halves.Q()) == "H(2*ell, ell, m, (m - eps*ell)/2)"


def test_eps_cannot_be_named_like_an_index():
    with pytest.raises(InputError, match="t has a meaning"):
        eb.overfitting(eb.family("monotone-chain")).contribution("t")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("blocks", "where"),
    [
        ("chain(t, D), chain(u, D)", "2*t + 3*u <= n"),
        ("free(t, D), free(u, r)", "2*t + 3*u == n"),
        ("errors(m), chain(t, D, copies=3)", "t[j] <= 1 and nonzero(t) <= 2"),
        ("errors(m), chain(t, D, copies=2), chain(u, 1, copies=2)", "sum(t) + sum(u) < n"),
        ("errors(m), chain(t, D)", "D >= 2 and t < D"),
        ("free(t, 2, copies=2), errors(1, copies=h)", "t[j] >= 1"),
    ],
)
def test_awkward_conditions(blocks, where, method):
    law = Formulas(eb.Family(blocks, where), None, method)
    assert check_random_points(law, random.Random(where), 3) == 3


@pytest.mark.parametrize(
    ("family", "options", "error", "message"),
    [
        (eb.Family("chain(t, D), chain(u, D)", "t + u == D"), {}, UnfinishedError, "not closed"),
        (eb.Family("chain(t, D, copies=h)", "sum(t) >= 1"), {}, UnfinishedError, "not closed"),
        (eb.Family("free(t, D)", "t > D"), {}, InputError, "empty"),
        (eb.family("monotone-net"), {"method": "randomized"}, UnfinishedError, "a number for h"),
        (eb.family("unimodal-net", h=40), {"method": "randomized"}, LimitError, "nested sums"),
        (eb.family("single"), {"ell": 0}, InputError, "1 <= ell <= L - 1, but ell = 0"),
        (eb.family("single", L=5), {"ell": 5}, InputError, "1 <= ell <= L - 1"),
        (eb.family("monotone-chain"), {"ell": "t"}, InputError, "another letter"),
    ],
)
def test_refusals_name_what_stands_in_the_way(family, options, error, message):
    with pytest.raises(error, match=message):
        eb.overfitting(family, **options).Q()


def test_a_description_of_ones_own_collapses_like_the_catalogue():
    own = eb.Family("errors(m), chain(t, D, copies=h)", where="sum(t) <= D")
    assert Formulas(own).Q() == Formulas(eb.family("monotone-net", layers="D")).Q()


def test_trees_need_no_sympy():
    program = (
        "import sys, exactbounds as eb; eb.overfitting(eb.family('monotone-chain')).trees.Q();"
        "sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_the_pessimistic_chain_tends_to_a_geometric_law_cut_off_at_D():
    limit = eb.overfitting(eb.family("monotone-chain")).limit()
    p = Fraction(3, 5)
    expected = [p, p * (1 - p), p * (1 - p) ** 2, (1 - p) ** 3, 0]
    assert [eb.evaluate(limit.extra_errors(), p=p, D=3, d=d) for d in range(5)] == expected


@pytest.mark.parametrize(
    ("name", "method", "parameters"),
    [
        ("monotone-chain", "randomized", {"m": 2, "D": 3}),
        ("unimodal-chain", "pessimistic", {"m": 2, "D": 3}),
        ("unit-neighborhood", "randomized", {"m": 1, "D": 4}),
        ("monotone-net", "pessimistic", {"m": 1, "D": 2, "h": 2}),
        ("pair", "pessimistic", {"m0": 1, "m1": 2, "m2": 3}),
        ("ball", "pessimistic", {"m": 3, "r": 1}),
    ],
)
def test_exact_values_converge_to_the_limit(name, method, parameters):
    law = Formulas(
        eb.family(name, h=parameters.get("h")) if "h" in parameters else eb.family(name),
        None,
        method,
    )
    limit = DerivedLaw(law.family, None, method).limit("2/5").trees
    first = {each.name: 0 for each in law.index_ranges}
    first |= {law.index_ranges[0].name: 2}
    for exact, ideal, at in (
        (law.extra_errors(), limit.extra_errors(), {"d": 1}),
        (law.P(), limit.P(), first),
    ):
        target = eb.evaluate(ideal, **parameters, **at)
        values = [eb.evaluate(exact, **parameters, **at, L=5 * n, ell=2 * n) for n in (10, 10_000)]
        far, near = (abs(each - target) for each in values)
        assert near <= far / 100
        assert near < Fraction(1, 10_000)


@pytest.mark.parametrize(
    ("family", "ratio", "error", "message"),
    [
        (eb.family("monotone-chain", L=10), None, InputError, "left as symbols"),
        (eb.family("monotone-chain"), 1, InputError, "0 < ell/L < 1"),
        (eb.family("monotone-chain"), "sqrt(2)", InputError, "0 < ell/L < 1"),
        (eb.family("monotone-chain"), "d", InputError, "d is taken"),
        (eb.family("ball"), None, UnfinishedError, "grows with L"),
    ],
)
def test_limits_that_are_refused(family, ratio, error, message):
    with pytest.raises(error, match=message):
        eb.overfitting(family, method="randomized").limit(ratio).extra_errors()


def test_the_ratio_of_a_limit_is_no_integer():
    limit = eb.overfitting(eb.family("monotone-chain", D=3)).limit()
    second = limit.P().subs("t", 1)
    assert sympy.solve(second.diff(limit.ratio), limit.ratio) == [sympy.Rational(1, 2)]
    assert eb.prove(second <= sympy.Rational(1, 4))
    assert eb.prove(second <= 0).status == "refuted"
