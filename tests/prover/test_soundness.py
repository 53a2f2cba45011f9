"""A seeded slice of the long run in fuzzing.py."""

from collections import Counter

from exactbounds.prover.certificates import Outcome
from tests.prover import fuzzing


def outcomes(trial, seeds):
    results = [list(trial(seed))[-1] for seed in seeds]
    assert [fault for _, fault in results if fault] == []
    return Counter(outcome for outcome, _ in results)


def test_no_random_claim_gets_a_false_proof():
    counts = outcomes(fuzzing.try_claim, range(160))
    assert counts["proved and true"] > 30
    assert counts["false and not proved"] > 30


def test_no_forged_certificate_proves_anything_false():
    assert outcomes(fuzzing.try_forgery, range(40))["forgery rejected"] > 20


def test_the_run_would_notice_a_false_proof(monkeypatch):
    monkeypatch.setattr(fuzzing, "certify", lambda *_: Outcome(certificate={}))
    assert any(list(fuzzing.try_claim(seed))[-1][0] == "FALSE PROOF" for seed in range(10))
