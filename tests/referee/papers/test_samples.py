"""Invented papers, in which each label starts with the verdict that its formula should get."""

from functools import cache
from pathlib import Path

import pytest

from exactbounds.referee.papers import read_paper

SAMPLES = Path(__file__).with_name("samples")
PAPERS = ("traps.tex", "choices.tex", "chains/book.tex", "nets/nets.tex")
STATUSES = {"holds": ("proved", "checked"), "false": ("refuted",)}


@cache
def labelled():
    return {s.label: s for name in PAPERS for s in read_paper(SAMPLES / name) if s.label}


@cache
def outcome(label):
    return labelled()[label].decide(6)


@pytest.mark.parametrize("label", labelled())
def test_verdict(label):
    expected = label.partition(":")[0]
    assert outcome(label).status in STATUSES.get(expected, (expected,))


def test_every_label_is_reported_and_no_other():
    sources = "".join(path.read_text(encoding="utf-8") for path in SAMPLES.rglob("*.tex"))
    assert len(labelled()) == sources.count(r"\label{") - 2  # one is a theorem's, one is cut out


@pytest.mark.parametrize(
    ("label", "condition"),
    [
        ("holds:natural", "n >= 0"),
        ("holds:positive", "n >= 1"),
        ("holds:case", "m > n >= 0"),
        ("holds:inner-choice", "d < D"),
    ],
)
def test_an_unstated_condition_is_reported(label, condition):
    assert f"this needs {condition}," in outcome(label).note


def test_a_match_names_family_method_and_letters():
    match = outcome("holds:one-branch")
    assert (match.family.name, match.method) == ("monotone-chain", "randomized")
    assert match.letters["D"] == "p"


def test_a_formula_of_no_settled_family_shows_where_it_departs_from_the_nearest():
    match = outcome("unknown:altered")
    assert match.family is not None and match.counterexample and "no refutation" in match.note


def test_a_stray_index_comes_with_its_repair():
    assert "with D in its place, this is the pessimistic" in outcome("skipped:stray-index").reason


def test_successive_expressions_are_compared():
    line = labelled()["holds:same-q"].line
    assert f"the expression for Q at line {line}" in outcome("false:other-q").note


def test_vectors_are_written_out_three_times():
    assert all(f"h = {size} (" in outcome("checked:net").checked for size in (1, 2, 3))
    assert "written out for p = 2" in outcome("false:bundle").note
