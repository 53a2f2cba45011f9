"""Saved certificates, through `replay` and `verify`."""

import json
from pathlib import Path

import pytest

import exactbounds as eb
from exactbounds.errors import ExactboundsError
from exactbounds.prover.kernel.limits import CertificateError
from tests.corpus import lines
from tests.prover.kernel.helpers import certificate

TRANSLATE = {"rule": "translate"}


@pytest.mark.parametrize("saved", lines("certificates_v1.jsonl"))
def test_a_certificate_of_version_1_replays(saved):
    """What users saved must replay in every later release. Never regenerate these."""
    assert eb.replay(saved).claim == eb.parse(saved["claim"])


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
        eb.replay(certificate(claim, [], TRANSLATE), seconds=0.5)


def test_replay_takes_only_json_data():
    with pytest.raises(CertificateError, match="plain JSON"):
        eb.replay(certificate("0 == 0", [], TRANSLATE) | {"rationals": {"x"}})


def test_verify_refuses_a_certificate_with_an_empty_domain(cli):
    vacuous = certificate("1 == 2", ["0 < n < 1"]) | {"proofs": []}
    Path("proof.json").write_text(json.dumps(vacuous))
    done = cli("verify proof.json")
    assert done.code == 2
    assert "the domain is empty" in done.err


def test_verify_says_what_a_certificate_proves(cli):
    whole = certificate("floor(x) == x", [], TRANSLATE) | {"rationals": []}
    saved = {"claim": "0 == 1", "certificate": whole}
    Path("proof.json").write_text(json.dumps(saved))
    listing = cli("verify proof.json").out
    assert "claim: floor(x) == x" in listing
    assert "for integer x" in listing
