"""describe, enclose and sample."""

import json
import sys
from fractions import Fraction

import pytest

from exactbounds.cli.main import main
from tests import corpus
from tests.laws.matrix.matrices import REAL

CYCLE = "1,1,1,0,0\n0,1,1,1,0\n0,0,1,1,1\n1,0,0,1,1\n1,1,0,0,1\n"
CHAIN = "a,b,c\n0,1,1\n0,0,1\n0,0,0\n0,0,0\n"


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, text, *words):
        (tmp_path / "errors.csv").write_text(text)
        code = main([command, str(tmp_path / "errors.csv"), *words])
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in words else out + err

    return run


def test_describe_gives_the_graph_and_the_group(run):
    code, facts = run("describe", CYCLE, "k=3", "eps=1/2", "--json")
    assert (code, facts["L"], facts["algorithms"], facts["edges"]) == (0, 5, 5, 0)
    assert (facts["order"], facts["orbits"], facts["split_orbits"]) == (10, [[0, 1, 2, 3, 4]], 2)
    assert facts["Q_by_algorithm_orbits"] == facts["Q_by_split_orbits"] == "1/2"


def test_describe_transposes_and_writes_dot(run, tmp_path):
    code, text = run("describe", CHAIN, "--dot", str(tmp_path / "graph.dot"))
    assert (code, text.splitlines()[0]) == (0, "L = 4 objects, 3 algorithms; 2 disputed objects")
    assert "1 -> 2 [label=1];" in (tmp_path / "graph.dot").read_text()
    assert "L = 3 objects, 4 algorithms (3 distinct)" in run("describe", CHAIN, "--transpose")[1]


def test_describe_never_replaces_its_input(run, tmp_path):
    code, text = run("describe", CHAIN, "--dot", str(tmp_path / "errors.csv"))
    assert (code, (tmp_path / "errors.csv").read_text()) == (2, CHAIN)
    assert "it is an input" in text


def test_describe_without_the_extra_gives_the_rest(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "igraph", None)
    code, text = run("describe", CYCLE)
    assert code == 0
    assert "Graph: edges 0" in text
    assert 'pip install ".[graphs]"' in text


def test_enclose_a_small_matrix_exactly(run):
    code, facts = run("enclose", CYCLE, "ell=2", "eps=1/2", "--quantile", "0.25", "--json")
    assert (code, facts["Q"], facts["exact"]) == (0, {"low": "1/2", "high": "1/2"}, True)
    assert facts["quantile 0.25"] == {"low": "1/6", "high": "1/6"}


def test_enclose_says_when_the_width_was_not_reached(capsys):
    case = REAL["walk-liver-276-512"]
    words = ["enclose", str(corpus.CASES / "real" / case["file"]), "ell=221", f"eps={case['eps']}"]
    assert main([*words, "--width", "0.1", "--seconds", "1e4", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)["Q"]
    assert Fraction(facts["low"]) < Fraction(case["q"]) < Fraction(facts["high"])
    assert main([*words, "--width", "0.1", "--seconds", "1e-6"]) == 3
    assert "<= 1 (certain; width 0." in capsys.readouterr().out


def test_sample_says_that_it_is_sampled(run):
    code, text = run("sample", CYCLE, "ell=2", "eps=1/2", "--splits", "1e3")
    assert (code, text.count("(sampled; interval")) == (0, 2)
    facts = run("sample", CYCLE, "ell=2", "eps=1/2", "--confidence", "0.9999", "--json")[1]["Q"]
    assert Fraction(facts["low"]) < Fraction(1, 2) < Fraction(facts["high"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["enclose", "ell=2"], "give eps="),
        (["enclose", "eps=0.1"], "ell="),
        (["enclose", "ell=2", "eps=0.1", "--seconds", "soon"], "seconds must be a number"),
        (["sample", "ell=2", "esp=0.1"], "did you mean 'eps'"),
        (["sample", "ell=2", "--quantile", "50"], "0 < p < 1"),
        (["sample", "ell=2", "--jobs", "0"], "number of jobs"),
        (["describe", "ell=5"], "ell <= L - 1"),
    ],
)
def test_bad_requests(run, words, message):
    code, text = run(words[0], CYCLE, *words[1:])
    assert code == 2
    assert message in text
