"""describe, enclose and sample."""

import shlex
import sys
from fractions import Fraction

import pytest

from tests import corpus
from tests.laws.matrix.matrices import REAL

CYCLE = "1,1,1,0,0\n0,1,1,1,0\n0,0,1,1,1\n1,0,0,1,1\n1,1,0,0,1\n"
CHAIN = "a,b,c\n0,1,1\n0,0,1\n0,0,0\n0,0,0\n"


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "cycle.csv").write_text(CYCLE)
    (tmp_path / "chain.csv").write_text(CHAIN)


def test_describe_gives_the_graph_and_the_group(cli):
    facts = cli("describe cycle.csv k=3 eps=1/2 --json").json
    assert (facts["L"], facts["algorithms"], facts["edges"]) == (5, 5, 0)
    assert (facts["order"], facts["orbits"], facts["split_orbits"]) == (10, [[0, 1, 2, 3, 4]], 2)
    assert facts["Q_by_algorithm_orbits"] == facts["Q_by_split_orbits"] == "1/2"


def test_describe_transposes_and_writes_dot(cli, tmp_path):
    code, text, _ = cli("describe chain.csv --dot graph.dot")
    assert (code, text.splitlines()[0]) == (0, "L = 4 objects, 3 algorithms; 2 disputed objects")
    assert "1 -> 2 [label=1];" in (tmp_path / "graph.dot").read_text()
    assert "L = 3 objects, 4 algorithms (3 distinct)" in cli("describe chain.csv --transpose").out


def test_describe_never_replaces_its_input(cli, tmp_path):
    code, _, message = cli("describe chain.csv --dot chain.csv")
    assert (code, (tmp_path / "chain.csv").read_text()) == (2, CHAIN)
    assert "it is an input" in message


def test_describe_without_the_extra_gives_the_rest(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "igraph", None)
    code, text, _ = cli("describe cycle.csv")
    assert code == 0
    assert "Graph: edges 0" in text
    assert 'pip install ".[graphs]"' in text


def test_enclose_a_small_matrix_exactly(cli):
    facts = cli("enclose cycle.csv ell=2 eps=1/2 --quantile 0.25 --json").json
    assert (facts["Q"], facts["exact"]) == ({"low": "1/2", "high": "1/2"}, True)
    assert facts["quantile 0.25"] == {"low": "1/6", "high": "1/6"}


def test_enclose_says_when_the_width_was_not_reached(cli):
    case = REAL["walk-liver-276-512"]
    path = shlex.quote(str(corpus.CASES / "real" / case["file"]))
    line = f"enclose {path} ell=221 eps={case['eps']} --width 0.1"
    reached, missed = cli(f"{line} --seconds 1e4 --json"), cli(f"{line} --seconds 1e-6")
    assert (reached.code, missed.code) == (0, 3)
    low, high = map(Fraction, reached.json["Q"].values())
    assert low < Fraction(case["q"]) < high
    assert "<= 1 (certain; width 0." in missed.out
    assert "`sample` gives an estimate" in missed.out


def test_sample_says_that_it_is_sampled(cli):
    code, text, _ = cli("sample cycle.csv ell=2 eps=1/2 --splits 1e3")
    assert (code, text.count("(sampled; interval")) == (0, 2)
    facts = cli("sample cycle.csv ell=2 eps=1/2 --confidence 0.9999 --json").json["Q"]
    assert Fraction(facts["low"]) < Fraction(1, 2) < Fraction(facts["high"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("enclose cycle.csv ell=2", "give eps="),
        ("enclose cycle.csv eps=0.1", "ell="),
        ("enclose cycle.csv ell=2 eps=0.1 --seconds soon", "seconds must be a number"),
        ("sample cycle.csv ell=2 esp=0.1", "did you mean 'eps'"),
        ("sample cycle.csv ell=2 --quantile 50", "0 < p < 1"),
        ("sample cycle.csv ell=2 --jobs 0", "number of jobs"),
        ("describe cycle.csv ell=5", "ell <= L - 1"),
    ],
)
def test_bad_requests(cli, line, message):
    done = cli(line)
    assert done.code == 2
    assert message in done.err
