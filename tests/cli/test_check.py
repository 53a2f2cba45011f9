import json

import pytest

from exactbounds.cli.main import main
from tests.printed_formulas import FREY_3_AS_PRINTED, TRUE

CHAIN = TRUE["Theorem 5.1, D < k"].formula
LATEX = r"Q_\varepsilon = \HH(\frac{\ell}{L}(m - \varepsilon k))"


def run(capsys, *words):
    code = main(["check", *words, "--seconds", "300", "--json"])
    return code, json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("words", "family"),
    [
        ([CHAIN], "monotone-chain"),
        ([CHAIN.replace("D", "p"), "monotone-net", "h=1", "D=p"], "monotone-net"),
        ([CHAIN, "monotone-chain", "L=20", "k=8", "eps=0.1"], "monotone-chain"),
        ([CHAIN, "--blocks", "errors(m), chain(t, D)"], "errors(m), chain(t, D)"),
        (
            [LATEX, "--latex", "--preamble", r"\def\HH{H_L^{\ell,m}}", "--given", r"m \ge 1"],
            "single",
        ),
    ],
)
def test_a_right_formula(capsys, words, family):
    code, answer = run(capsys, *words)
    assert (code, answer["status"], answer["family"]) == (0, "proved", family)
    assert answer["method"] == "pessimistic" and answer["in_range"]


def test_a_misprint(capsys):
    code, answer = run(capsys, FREY_3_AS_PRINTED, "interval-layer")
    assert (code, answer["status"], answer["values"]) == (1, "refuted", ["1/1", "1/2"])
    assert answer["counterexample"] == {"L": 2, "ell": 1, "m": 0, "r": 1, "rho": 1, "eps": "1/2"}


def test_with_no_family_a_misprint_leaves_the_question_open(capsys):
    code, answer = run(capsys, FREY_3_AS_PRINTED)
    assert (code, answer["status"], answer["family"]) == (3, "unknown", "interval-layer")


@pytest.mark.parametrize("words", [["C(L,"], [CHAIN, "chian"], [CHAIN, "single"], [CHAIN, "D="]])
def test_bad_input(capsys, words):
    code, answer = run(capsys, *words)
    assert code == 2 and answer["error"]
