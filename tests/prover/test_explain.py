"""Readable proofs: every rule has its sentence, the formulas are right, and the LaTeX compiles."""

from contextlib import suppress
from functools import cache

import pytest
from flint import fmpq

from exactbounds.claims.evaluation import compiled
from exactbounds.errors import UndefinedError
from exactbounds.exact.rationals import rational
from exactbounds.prover.explaining.formulas import Wording
from exactbounds.prover.explaining.paragraphs import explain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.replaying import CertificateError, events
from exactbounds.prover.kernel.rules import RULES
from exactbounds.prover.search.sampling import points, total
from tests.corpus import lines
from tests.prover.kernel.helpers import attempt, certificate
from tests.typesetting import compile_latex

CHOSEN = (
    *("overfitting-chain-long-is-short", "overfitting-tail-step-m", "zeilberger-chu"),
    *("zeilberger-bernstein-fourth", "multisum-carlitz", "gosper-gap-three", "boundary-closed"),
    *("boundary-or-claim", "boundary-or-domain", "boundary-absolute-binomials"),
    *("inequality-tail-at-most-one", "inequality-tail-below-half", "inequality-chain-at-most-one"),
)
MARKOV = "Sum(C(n, i), (i, t, n)) <= n*2**(n - 1)/t"
TIGHT = "Sum(C(n, i)**3, (i, 0, n)) >= Sum(C(n, i)**2*C(2*i, n), (i, 0, n))"


@cache
def certificates():
    cases = [case for case in lines("classical_identities.jsonl") if case["id"] in CHOSEN]
    cases += [{"claim": claim, "given": ["1 <= t <= n"]} for claim in (MARKOV, TIGHT)]
    return [attempt(case["claim"], case["given"]).certificate for case in cases]


def test_every_rule_is_explained():
    assert {event.step["rule"] for one in certificates() for event in events(one)} == set(RULES)
    for text in map(explain, certificates()):
        assert text.startswith("Claim. ")
        assert not set("#$@") & set(text)


def test_a_recurrence_reads_like_a_proof_by_hand():
    found = attempt("Sum(C(n + i, i)/2**i, (i, 0, n)) == 2**n", ["n >= 0"])
    assert explain(found.certificate).splitlines()[3:6] == [
        "2. Use induction on n.",
        "3. Where n == 0, all terms cancel. Now let n >= 1.",
        "4. Add the induction hypothesis with n - 1 for n, times -2.",
    ]


def test_a_bound_on_a_sum_is_shown_before_it_is_used():
    text = explain(attempt(MARKOV, ["1 <= t <= n"]).certificate)
    assert "Add and subtract Sum(" in text


def test_a_printed_term_has_the_value_of_the_kernel_s_term():
    compared = 0
    goals = [event.goal for one in certificates() for event in events(one)]
    for goal in (goal for goal in goals if isinstance(goal, TermGoal)):
        wording = Wording(goal.domain)
        for term in goal.terms:
            printed = compiled(wording.term(term))
            for point in points(goal.domain, 4):
                values = {str(wording.symbol(name)): rational(str(v)) for name, v in point.items()}
                with suppress(UndefinedError):  # a negative factorial, where the term is 0
                    assert fmpq(str(printed(values))) == total([term], point), wording.term(term)
                    compared += 1
    assert compared > 500


def test_the_latex_compiles_and_fits_the_page(tmp_path):
    log = compile_latex("\n\n".join(explain(one, latex=True) for one in certificates()), tmp_path)
    assert "Overfull" not in log


def test_a_certificate_that_proves_nothing_is_not_explained():
    with pytest.raises(CertificateError):
        explain(certificate("1 == 0", [], {"rule": "translate"}))
