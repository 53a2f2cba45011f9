"""The two papers of `tests/cases`, against the verdict that is listed for each label."""

import pytest

from exactbounds.referee.papers import read_paper
from tests.corpus import CASES, lines

EXPECTED = lines("papers/expected.jsonl")
STATUSES = {"holds": "proved", "false": "refuted", "not-checkable": "skipped"}


@pytest.mark.parametrize("file", sorted({case["file"] for case in EXPECTED}))
def test_each_label_gets_its_verdict(file):
    outcomes = {s.label: s.decide(30) for s in read_paper(CASES / "papers" / file) if s.label}
    assert {label: outcome.status for label, outcome in outcomes.items()} == {
        case["label"]: STATUSES.get(case["expected"], case["expected"])
        for case in EXPECTED
        if case["file"] == file
    }
    assert not any(each.assumes for each in outcomes.values() if each.status == "proved")
