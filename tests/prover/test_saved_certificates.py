"""What users saved must replay in every later release. Never regenerate these certificates."""

import pytest

import exactbounds as eb
from tests.corpus import lines


@pytest.mark.parametrize("certificate", lines("certificates_v1.jsonl"))
def test_a_certificate_of_version_1_replays(certificate):
    assert eb.replay(certificate).claim == eb.parse(certificate["claim"])
