"""False claims with certificates written by hand, each aimed at one side condition."""

import json
from pathlib import Path

import pytest

import exactbounds as eb
from exactbounds.claims.tree import free_symbols
from exactbounds.errors import ExactboundsError, InputError
from exactbounds.laws.derived import Formulas
from exactbounds.laws.derived.theorem import theorem
from exactbounds.prover.kernel.replaying import CertificateError, replay

SINGLE = "H(L, ell, m, ell/L*(m - eps*(L - ell)))"
ONE, MINUS_ONE, N, INDEX = {"1": "1"}, {"1": "-1"}, {"n": "1"}, {"#0": "1"}
N_MINUS_1 = {"n": "1", "1": "-1"}
UP_TO_N = [INDEX, {"n": "1", "#0": "-1"}]
OPEN = "ends before its goal"


def step(rule, **arguments):
    return {"rule": rule, **arguments}


TRANSLATE = step("translate")


def certificate(claim, given="", steps=(TRANSLATE,), rationals=(), lemmas=()):
    return {
        "format": "exactbounds certificate",
        "version": 1,
        "claim": claim,
        "given": [given] if given else [],
        "rationals": list(rationals),
        "lemmas": list(lemmas),
        "proofs": [list(steps)],
    }


def after_translation(claim, given, *steps, **options):
    return certificate(claim, given, [TRANSLATE, *steps], **options)


def induct(measure):
    return step("induct", measure=measure, forget=[])


def use(factor, values, lemma="hypothesis"):
    return step("use", lemma=lemma, instances=[[factor, values]])


def failure(claim, given, rationals):
    names = free_symbols(eb.parse(claim))
    options = {"rational": rationals, "integer": names.difference(rationals), "seconds": None}
    return eb.prove(claim, given, **options).counterexample


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("C(L, ell)/C(L, ell) == 1", ""),
        ("0*(1/n) == 0", ""),
        ("factorial(n) - factorial(n) == 0", "n >= -1"),
        ("C(n, r/2) == C(n, r/2)", ""),
        ("(1/n)**0 == 1", ""),
        ("n**r * n**(-r) == 1", "r >= 0"),
        ("n**r == n * n**(r - 1)", "r >= 0"),
        ("0**n == 0", "n >= 0"),
        ("1/(1/C(n, 2)) == C(n, 2)", ""),
        ("Iverson(n == n or 1/n > 0) == 1", ""),
        ("Sum(0, (i, 0, n/2)) == 0", ""),
        ("Sum(1, (i, 1, n)) == Sum(1, (n, 1, 1))*n", ""),
        ("Product(i, (i, 1, n)) == factorial(n)", ""),
        ("Product(i, (i, -n, -1)) == factorial(n)", "n >= 0"),
        ("Product(i/i, (i, 0, n)) == 1", ""),
        ("n*C(n - 1, r - 1) == C(n, r)*r + Iverson(n == 99)", ""),
        ("C(n, r) == C(n - 1, r) + C(n - 1, r - 1)", ""),
        ("H(L, ell, m, ell) == 1", "0 <= m <= L"),
        ("x >= 1", "x > 0"),
        ("floor(x) == x", ""),
        ("Iverson(floor(x) > y) == Iverson(x >= y + 1)", ""),
        ("Iverson(2*x == 1) == 0", ""),
        ("Iverson(n/r > 0) == Iverson(n > 0)", "r != 0 and r < 0"),
        ("(-1)**floor(n/2) == (-1)**n", ""),
    ],
)
def test_translation_alone_proves_no_false_claim(claim, given):
    rationals = sorted(free_symbols(eb.parse(claim)) & {"x", "y"})
    assert failure(claim, given, rationals) is not None
    with pytest.raises(CertificateError, match=f"{OPEN}|was not shown"):
        replay(certificate(claim, given, rationals=rationals))


CIRCULAR = {
    "name": "one",
    "parameters": [],
    "terms": [{"poly": ONE}],
    "proof": [use({"poly": MINUS_ONE}, {}, "one")],
}
STEP_DOWN = use({"poly": MINUS_ONE}, {"n": N_MINUS_1})
HALF_LINE = {"poly": ONE, "depth": 1, "region": [INDEX]}

FORGERIES = {
    "an infinite sum is shifted": (
        after_translation("0 == 1", "", step("move", moves=[[HALF_LINE, [{"#0": "1", **ONE}]]])),
        "not shown to be finite",
    ),
    "an index is doubled": (
        after_translation(
            "Sum(1, (i, 0, n)) == Sum(Iverson(2*i <= n), (i, 0, n))",
            "n >= 0",
            step("move", moves=[[{"poly": ONE, "depth": 1, "region": UP_TO_N}, [{"#0": "2"}]]]),
        ),
        "not a bijection",
    ),
    "an index is shifted by a rational": (
        after_translation(
            "x == 0",
            "",
            step("move", moves=[[{**HALF_LINE, "region": [INDEX, {"#0": "-1"}]}, [{"x": "1"}]]]),
            rationals=["x"],
        ),
        "with integers only",
    ),
    "the hypothesis is the goal itself": (
        after_translation("0 == 1", "n >= 0", induct(N), use({"poly": MINUS_ONE}, {})),
        "measure does not fall",
    ),
    "an induction has no base": (
        after_translation("n - n == 1", "n >= 0", induct(N), STEP_DOWN),
        "outside its domain",
    ),
    "a measure falls for ever": (
        after_translation("n - n == 1", "", induct(N), STEP_DOWN),
        "measure was not shown",
    ),
    "a measure is rational": (
        after_translation("0 == 1", "x > 0", induct({"x": "1"}), rationals=["x"]),
        "with integers only",
    ),
    "an induction leaves a non-linear hypothesis": (
        after_translation(
            "n - n == 1",
            "n >= 0 and n*r >= 5",
            induct(N),
            use({"poly": MINUS_ONE, "region": [N_MINUS_1]}, {"n": N_MINUS_1}),
        ),
        "outside its domain",
    ),
    "an inequality is used with the wrong sign": (
        after_translation(
            "n <= 0",
            "n >= 0",
            induct(N),
            use({"poly": ONE, "region": [N_MINUS_1]}, {"n": N_MINUS_1}),
        ),
        "factor was not shown",
    ),
    "an inequality is used as an equation": (
        after_translation(
            "n <= 0",
            "n >= 0",
            induct(N),
            step("equate"),
            use({"poly": MINUS_ONE, "region": [N_MINUS_1]}, {"n": N_MINUS_1}),
        ),
        "cannot prove an equation",
    ),
    "a lemma proves itself": (
        after_translation("1 == 0", "", use({"poly": MINUS_ONE}, {}, "one"), lemmas=[CIRCULAR]),
        "there is no lemma",
    ),
    "a lemma's parameter is spelt like an index": (
        after_translation("1 == 0", "", lemmas=[{**CIRCULAR, "parameters": ["#0"]}]),
        "not spelt like a symbol",
    ),
    "an equation is multiplied by 0": (
        after_translation("Iverson(n == 0) == 0", "", step("scale", factor=N)),
        "not visibly != 0",
    ),
    "an inequality changes sign": (
        after_translation("0 >= 1", "", step("scale", factor=MINUS_ONE)),
        "not visibly > 0",
    ),
    "an inequality loses a negative factor": (
        after_translation("0 >= 1", "", step("cancel", factor=MINUS_ONE)),
        "only an equation",
    ),
    "a strict inequality becomes an equation": (
        after_translation("0 > 0", "", step("equate")),
        "only >= follows",
    ),
    "a binomial is taken to be positive": (
        after_translation(
            "C(n, 0) > 0", "", step("drop", terms=[{"poly": ONE, "f": [N], "g": [N]}])
        ),
        OPEN,
    ),
    "an even power is taken to be positive": (
        after_translation("n**2 > 0", "", step("drop", terms=[{"poly": {"n^2": "1"}}])),
        OPEN,
    ),
    "a power of a negative base is dropped": (
        after_translation(
            "r**n >= 0", "n >= 1", step("drop", terms=[{"poly": ONE, "powers": [[{"r": "1"}, N]]}])
        ),
        "sign of a term",
    ),
    "a guard becomes a stronger row": (
        after_translation(
            "Iverson(n*r >= 0) == Iverson(n >= 0)",
            "",
            step("linearise", depth=0, guard=[{"n*r": "1"}, ">="], row=N, proofs=[[], []]),
        ),
        OPEN,
    ),
    "a floor is taken over 0": (
        certificate("n != 0", "n >= 0", [step("floor", top=ONE, bottom=N)]),
        "divisor was not shown",
    ),
    "no parts are absurd": (
        certificate("0 == 1", "", [step("absurd", parts=[])]),
        "no contradiction",
    ),
    "an alternative has no value": (
        certificate("0 == 0 or 1/n > 0", "", [step("pick", choice=0), TRANSLATE]),
        "not shown to have a value",
    ),
    "a choice is a bool": (
        certificate("0 == 1 or 0 == 0", "", [step("pick", choice=True), TRANSLATE]),
        "must be an integer",
    ),
    "a conjunct has no proof": (
        certificate("0 == 1 and 0 == 0", "", [step("each"), TRANSLATE]),
        "needs one proof",
    ),
    "a floor is interpolated": (
        certificate("floor(x) == x", "", [step("interpolate"), TRANSLATE], ["x"]),
        "not rational functions",
    ),
    "an inequality is interpolated": (
        certificate("x >= 1", "", [step("interpolate"), TRANSLATE], ["x"]),
        "only an equation",
    ),
    "a pole is interpolated": (
        certificate("x/x == 1", "", [step("interpolate"), TRANSLATE], ["x"]),
        "not shown to have a value",
    ),
    "an order is used under a sum that binds its symbol": (
        certificate(
            "Sum(Max(C(n, 1), 0), (n, 0, 3)) == 0",
            "n == 0",
            [step("order", larger="0", smaller="C(n, 1)", proofs=[[TRANSLATE]]), TRANSLATE],
        ),
        "depends on an index",
    ),
}


@pytest.mark.parametrize(("forged", "complaint"), FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_fails_at_its_false_step(forged, complaint):
    with pytest.raises(CertificateError, match=complaint):
        replay(forged)


@pytest.mark.parametrize(
    ("claim", "rationals"),
    [
        ("Sum(m1, (m_1, 0, 3)) == 4*m1", []),
        ("floor(m1) == m1", ["m_1"]),
        ("floor(ε) == ε", ["ε"]),
    ],
)
def test_a_certificate_cannot_spell_one_name_in_two_ways(claim, rationals):
    with pytest.raises(CertificateError):
        replay(certificate(claim, rationals=rationals))


@pytest.mark.parametrize(
    "claim",
    [
        "(a + b + 1)**1000*(a - b + 2)**900 > 0",
        "(2**500*a + b + 1)**1900 > 0",
        "a**1680 > b**1680",
    ],
)
def test_a_small_certificate_for_huge_work_ends_in_an_error(claim):
    with pytest.raises(ExactboundsError):
        eb.replay(certificate(claim), seconds=0.5)


def test_replay_takes_only_json_data():
    with pytest.raises(CertificateError, match="plain JSON"):
        eb.replay({**certificate("0 == 0"), "rationals": {"x"}})


def test_verify_refuses_a_certificate_with_an_empty_domain(cli):
    vacuous = {**certificate("1 == 2", "0 < n < 1"), "proofs": []}
    Path("proof.json").write_text(json.dumps(vacuous))
    done = cli("verify proof.json")
    assert done.code == 2
    assert "the domain is empty" in done.err


def test_verify_says_what_a_certificate_proves(cli):
    saved = {"claim": "0 == 1", "certificate": certificate("floor(x) == x")}
    Path("proof.json").write_text(json.dumps(saved))
    listing = cli("verify proof.json").out
    assert "claim: floor(x) == x" in listing
    assert "for integer x" in listing


def test_check_lets_no_index_capture_a_parameter():
    formula = SINGLE.replace("m", "a") + " + Sum(Iverson(a > 5000), (m_1, 0, 0))"
    assert eb.check(formula, eb.family("single", m="m1")).status != "proved"


@pytest.mark.parametrize("most", [3, 400])
def test_check_proves_nothing_where_the_family_is_empty(most):
    match = eb.check(SINGLE, eb.Family("errors(m), chain(t, D)", where=f"t == 0 and D <= {most}"))
    assert match.status == "proved"
    assert eb.parse(f"D <= {most}") in match.given


def test_a_theorem_is_proved_for_a_rational_level_of_any_name():
    verdict = theorem(Formulas(eb.family("single")), 30, "e").verdicts["Q"]
    proved = eb.replay(verdict.certificate)
    (level,) = free_symbols(proved.claim) - {"L", "ell", "m"}
    assert proved.rationals == {level}


def chain_rules(family, last):
    sets = eb.generating_sets(family)
    sets.add("t[1..d]", when="control(t[1..d]) * train(t[d+1])", d="0..D-1")
    sets.add("t[1..D]", when=last)
    return sets


def test_a_rule_that_names_half_an_object_is_not_proved():
    sets = chain_rules(eb.family("monotone-chain"), "control(t[1..D - Iverson(D > 20)/2])")
    assert sets.identity().status == "checked"


def test_a_rule_may_name_an_object_by_a_whole_expression():
    sets = chain_rules(eb.family("monotone-chain"), "control(t[1..Max(0, D)])")
    assert sets.hypothesis().status == "proved"


def test_a_rule_cannot_bind_a_parameter_under_its_other_spelling():
    family = eb.Family("chain(t, D), errors(m1)")
    with pytest.raises(InputError, match="m1 and m_1 are one name"):
        chain_rules(family, "control(t[1..D]) * Sum(Iverson(m1 < 20), (m_1, 0, 0))")
