import pickle
import random
from fractions import Fraction

import pytest
import sympy as sp

import exactbounds as eb
from exactbounds.errors import InputError
from exactbounds.prover.refuting.edits import edits
from exactbounds.prover.verdict import Verdict
from exactbounds.referee.matching import examination
from exactbounds.referee.matching.search import identify
from tests.cases import oracle
from tests.printed_formulas import FREY_2_AS_PRINTED, FREY_3_AS_PRINTED, TRUE, N

PATIENT = {"seconds": 300}  # so that a busy machine still finds each proof
SINGLE = TRUE["Lemma 2.1"].formula
LONG_CHAIN = TRUE["Theorem 5.1, D >= k"].formula
CHAIN = TRUE["Theorem 5.1, D < k"].formula
TAIL = "H(L - S - F, ell - F, m, floor(ell/L*(m + h - eps*k)))".replace("F", "Iverson(S != D)")
CHAIN_WITH_A_LOST_FACTOR = f"Sum(Sum({TAIL}/(1 + S), (S, h, D)), (h, 0, D))/{N}"
NEIGHBORHOOD_WITH_A_LOST_FACTOR = (
    "Sum(Sum(p**h*C(p - h, S - h)/(1 + S)*H(L - p, ell + S - p, m, ell/L*(m + h - eps*k)),"
    f" (S, h, p)), (h, 0, 1))/{N}"
)
LAYER_UPSIDE_DOWN = f"C(L, m)/{N}*C(ell, m - k)/C(m, k)*Iverson(m <= L - eps*ell)"


@pytest.fixture
def without_proofs(monkeypatch):
    """Leave the verdict to the exact values, and look at few of them."""
    monkeypatch.setattr(examination, "proof", lambda *_: Verdict("unknown", ""))
    monkeypatch.setattr(examination, "THOROUGH", examination.QUICK)


def assert_enumeration_confirms(match, formula):
    """The two values of a refutation are the formula's, and that found by listing the splits."""
    point = match.counterexample
    values = {role: point[match.letters.get(role, role)] for role in match.family.parameters}
    joint, _ = oracle.solve(oracle.build(match.family.name, **values), point["ell"], match.method)
    truth = oracle.overfitting_probability(joint, point["L"], point["ell"], point["eps"])
    assert match.values == (eb.evaluate(formula, point), truth)
    assert match.values[0] != truth


@pytest.mark.parametrize("name", TRUE)
def test_every_printed_formula_is_identified(name, without_proofs):
    printed = TRUE[name]
    match = eb.check(printed.formula, given=printed.given, **PATIENT)
    assert (match.status, match.family.name, match.method) == ("checked", *printed[:2])
    assert match.in_range and "cases with parameters up to" in str(match)


@pytest.mark.parametrize("name", ["Theorem 5.1, D >= k", "Theorem 6.1", "Theorem 7.1", "cube"])
def test_a_proof_replays_and_states_its_domain(name):
    family, method, formula, given = TRUE[name]
    match = eb.check(formula, eb.family(family), method=method, given=given, **PATIENT)
    assert match.status == "proved"
    assert eb.replay(match.certificate).claim.sides[0] == eb.parse(formula)
    assert "eps > 0" in str(match)


@pytest.mark.parametrize(
    ("formula", "family", "method", "given", "smallest_L", "repair"),
    [
        (FREY_2_AS_PRINTED, "ball-layer", None, None, 2, "if also m <= L - ell"),
        (FREY_3_AS_PRINTED, "interval-layer", None, None, 2, "rho - r + j"),
        (LONG_CHAIN, "monotone-chain", None, None, 2, "if also D >= L - ell"),
        (LONG_CHAIN, "monotone-chain", None, ["D >= k", "eps >= 0"], 2, "if also eps > 0"),
        (TRUE["Theorem 8.1"].formula, "pair", None, None, 2, "if also m1 <= m2"),
        (CHAIN, "monotone-chain", "randomized", None, 2, "for the pessimistic method"),
        (CHAIN_WITH_A_LOST_FACTOR, "monotone-chain", "randomized", None, 2, "by C(n, r)"),
        (NEIGHBORHOOD_WITH_A_LOST_FACTOR, "unit-neighborhood", "randomized", None, 2, "by C(n, r)"),
        (LAYER_UPSIDE_DOWN, "layer", None, "m > k", 4, "without the factor"),
    ],
)
def test_a_misprint_is_refuted_and_repaired(formula, family, method, given, smallest_L, repair):
    match = eb.check(formula, family, method, given=given, **PATIENT)
    assert (match.status, match.counterexample["L"]) == ("refuted", smallest_L)
    assert_enumeration_confirms(match, formula)
    assert repair in pickle.loads(pickle.dumps(match)).repair.description


@pytest.mark.parametrize(
    ("formula", "family", "method"),
    [
        (FREY_2_AS_PRINTED, "ball-layer", "pessimistic"),
        (FREY_3_AS_PRINTED, "interval-layer", "pessimistic"),
        (CHAIN_WITH_A_LOST_FACTOR, "monotone-chain", "randomized"),
        (NEIGHBORHOOD_WITH_A_LOST_FACTOR, "unit-neighborhood", "randomized"),
    ],
)
def test_with_no_family_a_misprint_gets_the_nearest_and_no_refutation(formula, family, method):
    match = eb.check(formula, **PATIENT)
    assert (match.status, match.family.name, match.method) == ("unknown", family, method)
    assert match.in_range
    assert_enumeration_confirms(match, formula)


@pytest.mark.parametrize("name", ["Theorem 6.1, any D", "randomized chain", "Frey (3), corrected"])
def test_a_changed_token_passes_only_if_enumeration_agrees(name, without_proofs):
    family, method, formula, _ = TRUE[name]
    names = eb.family(family).parameters
    point = {"L": 9, "ell": 4, "m": 2, "D": 3, "r": 3, "rho": 2}
    joint, _ = oracle.solve(oracle.build(family, **{n: point[n] for n in names}), 4, method)
    for edit in random.Random(0).sample(list(edits(eb.parse(formula))), 10):
        match = eb.check(edit.tree, family, method, quantity="Q", **PATIENT)
        if match.status == "refuted":
            assert_enumeration_confirms(match, edit.tree)
        for eps in [Fraction(j, 20) for j in range(1, 21)] if match.holds else []:
            truth = oracle.overfitting_probability(joint, 9, 4, eps)
            assert eb.evaluate(edit.tree, point, eps=eps) == truth


def test_a_failure_beyond_the_small_cases_is_found():
    match = eb.check(f"{SINGLE} + Iverson(L == 1000)", "single", **PATIENT)
    assert (match.status, match.counterexample["L"]) == ("refuted", 1000)


def test_leaving_the_unit_interval_refutes_with_no_family():
    match = eb.check(f"2*{CHAIN}", **PATIENT)
    assert (match.status, match.in_range) == ("refuted", False)


def test_leaving_it_only_where_a_family_may_not_exist_does_not():
    match = eb.check(f"{CHAIN} + 2*Iverson(m + 2*D > L)", **PATIENT)
    assert (match.status, match.in_range) == ("unknown", False)


def test_a_formula_without_a_value_at_an_edge():
    match = eb.check(f"D/D*{CHAIN}", "monotone-chain", **PATIENT)
    assert (match.status, match.counterexample["D"]) == ("undefined", 0)
    assert match.repair is not None


def test_a_parameter_that_the_formula_lacks_is_searched_for():
    match = eb.check(LONG_CHAIN, **PATIENT)
    assert match.status == "proved" and eb.parse("D >= L - ell") in match.given


def test_the_authors_own_letters(without_proofs):
    renamed = sp.sympify(eb.parse(CHAIN)).subs(
        {"L": sp.Symbol("N"), "ell": sp.Symbol("n"), "m": sp.Symbol("D"), "D": sp.Symbol("q")},
        simultaneous=True,
    )
    match = eb.check(renamed.subs("eps", sp.Symbol("a")), **PATIENT)
    assert match.summary == "this is the pessimistic monotone chain"
    assert match.letters == {"L": "N", "ell": "n", "m": "D", "D": "q", "eps": "a"}
    assert eb.check(renamed, "monotone-chain", letters={"m": "D"}, **PATIENT).holds
    assert eb.check(renamed, "monotone-chain", **PATIENT).status == "refuted"


def test_where_clauses_and_the_left_side():
    formula = "Q == H(L, ell, m, z_0)"
    match = eb.check(formula, given=["z_0 == ell/L*(m - eps*k)", "k == L - ell"], **PATIENT)
    assert (match.status, match.family.name) == ("proved", "single")


@pytest.mark.parametrize(
    ("formula", "family", "given", "quantity"),
    [
        (f"C(L - d - 1, ell - 1)/{N}", "monotone-chain", "d < D", "P"),
        (f"C(L - D, ell)/{N}", "monotone-chain", "t == D", "P"),
        (f"C(L - d, k - 1)/{N}", "unit-neighborhood", "d >= 1", "P"),
        (
            f"(C(L - d - 1, ell - 1) - C(L - 2*d - 1, ell - 1))/{N}",
            "unimodal-chain",
            "1 <= d <= k <= D",
            "P",
        ),
        ("1/(ell + 1)", "monotone-chain", "D >= k", "EOF"),
    ],
)
def test_P_and_the_EOF(formula, family, given, quantity):
    match = eb.check(formula, family, given=given, **PATIENT)
    assert (match.status, match.quantity) == ("proved", quantity)
    assert eb.check(f"{formula}/2", family, given=given, **PATIENT).status == "refuted"


def test_a_family_of_ones_own_and_fixed_parameters():
    own = eb.Family("errors(a), chain(t, b)")
    assert eb.check(eb.overfitting(own).Q(), own, **PATIENT).status == "proved"
    assert eb.check(CHAIN, eb.family("monotone-chain", L=30, m=4), **PATIENT).holds
    assert eb.check(CHAIN, eb.family("monotone-net", h=1), **PATIENT).holds
    assert eb.check(CHAIN, eb.family("monotone-net", h=2), **PATIENT).status == "refuted"


def test_a_named_family_is_never_changed_to_fit():
    family, method, formula, given = TRUE["lowest layers of the ball"]
    with pytest.raises(InputError, match="no parameter accounts for t"):
        eb.check(formula, family, method, given=given)


def test_identify_refutes_only_if_every_method_fails():
    randomized = TRUE["randomized chain"].formula
    assert identify(randomized, "monotone-chain", **PATIENT).method == "randomized"
    assert identify(randomized, "unit-neighborhood", **PATIENT).status == "refuted"
    spare = identify(f"w*{SINGLE}", "single", **PATIENT)
    assert (spare.status, spare.unexplained, spare.in_range) == ("unknown", ("w",), False)


def test_a_reading_that_is_zero_throughout_is_not_overlooked():
    match = identify("0*eps", "cube", **PATIENT)
    assert (match.holds, match.method) == (True, "optimistic")


def test_a_formula_too_costly_to_evaluate_gets_no_verdict():
    assert eb.check("Sum(eps*i, (i, 0, 10**12))*m", "single", seconds=1).status == "unknown"


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((SINGLE, "singel"), {}, "did you mean 'single'"),
        ((SINGLE, "single", "pesimistic"), {}, "did you mean 'pessimistic'"),
        ((SINGLE, 5), {}, "family"),
        (("1 <= 2",), {}, "use prove"),
        ((SINGLE,), {"quantity": "R"}, "quantity"),
        ((SINGLE, "single"), {"given": "m > L"}, "empty"),
        ((SINGLE, "single"), {"given": "n > 0"}, "n is in a hypothesis"),
        ((SINGLE,), {"letters": {"m": "a", "D": "a"}}, "both"),
        ((SINGLE, "single"), {"letters": {"M": "m"}}, "unknown parameter"),
        ((SINGLE,), {"seconds": 0}, "seconds"),
    ],
)
def test_bad_input_is_named(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        eb.check(*arguments, **options)
