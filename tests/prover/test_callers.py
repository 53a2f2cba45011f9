"""The parts that write claims for the prover say "proved" only of what the user asked."""

import pytest

import exactbounds as eb
from exactbounds.claims.tree import free_symbols
from exactbounds.errors import InputError
from exactbounds.laws.derived import Formulas
from exactbounds.laws.derived.theorem import theorem

SINGLE = "H(L, ell, m, ell/L*(m - eps*(L - ell)))"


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
