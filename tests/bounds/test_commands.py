import json
from fractions import Fraction

import pytest

import exactbounds as eb
from exactbounds.cli.main import main
from tests import corpus

LIVER = str(corpus.CASES / "real" / "walk-liver-40-64.csv")
DATA = "x1,x2,y\n0,0,no\n1,0.5,yes\n0.5,2,no\n3,1,yes\n2,2,no\n1.5,-1,yes\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(DATA)

    def run(*words, code=0):
        assert main(words) == code
        out, err = capsys.readouterr()
        return err if code else json.loads(out) if "--json" in words else out

    return run


def test_bounds_stand_beside_the_exact_value(run, tmp_path):
    found = run("bounds", LIVER, "k=8", "eps=9/32", "--json", "--plot", "bounds.tex")
    assert found["truth"]["Q"] == [dict.fromkeys(["low", "high"], "7292834/25634895")]
    medians = {name: values["quantile"] for name, values in found["bounds"].items()}
    assert list(medians) == ["rivals", "es", "cluster", "sc", "cover", "union", "vc"]
    assert [medians[name] for name in ("rivals", "sc", "union")] == [["5/32"], ["9/32"], ["13/32"]]
    assert "{rivals}" in (tmp_path / "bounds.tex").read_text()


def test_an_enclosure_is_rounded_outwards(run):
    lines = run("bounds", LIVER, "ell=32", "eps=9/32", "--effort", "0", "--only", "truth,sc")
    low, high, sc = (Fraction(line.split()[-2]) for line in lines.splitlines()[2:])
    assert low < Fraction(7292834, 25634895) < high <= sc
    assert sc >= eb.bounds.sc(eb.read_matrix(LIVER), 32).Q("9/32")


def test_a_family_in_numbers_and_as_a_formula(run):
    numbers = run("bounds", "monotone-chain", "L=20", "m=3", "D=5", "ell=12", "eps=0.1", "--json")
    formula = run("bounds", "monotone-chain", "--only", "sc", "--json")["bounds"]["sc"]
    value = eb.evaluate(formula, L=20, m=3, D=5, ell=12, eps="0.1")
    assert (
        value
        == Fraction(numbers["bounds"]["sc"]["Q"][0])
        == Fraction(numbers["truth"]["Q"][0]["low"])
    )


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("thresholds", {}),
        ("conjunctions", {"cuts": 2}),
        ("half-planes", {}),
        ("ray", {"seed": 3}),
        ("walk", {"size": 2}),
    ],
)
def test_a_written_matrix_reads_back(run, kind, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    words = ["matrix", "data.csv", "--label", "y", "--kind", kind, *flags]
    assert "x1, x2; label y, 3 positive" in run(*words, "-o", "errors.csv.gz")
    data = eb.data.read_dataset("data.csv")
    expected = getattr(eb.data, kind.replace("-", "_"))(data.X, data.y, **options)
    assert eb.read_matrix("errors.csv.gz") == expected
    assert run(*words, "--json")["rows"] == expected.tolist()


def test_an_experiment_on_two_processes(run, tmp_path):
    found = run("experiment", "balls", "--jobs", "2", "--json", "--plot", "balls.svg")
    assert [row["median of B"] for row in found["rows"]] == ["2/25", "4/25", "6/25", "8/25"]
    assert (tmp_path / "balls.svg").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["bounds", LIVER], "ell="),
        (["bounds", LIVER, "ell=30", "epsilon2=1"], "unknown setting"),
        (["bounds", LIVER, "ell=30", "--only", "rival"], "did you mean 'rivals'"),
        (["bounds", "monotone-chain", "--quantile", "0.5"], "give L, m, D, ell"),
        (["matrix", "data.csv", "-o", "data.csv"], "it is an input"),
        (["matrix", "data.csv", "-o", "errors.xlsx"], ".csv"),
        (["matrix", "data.csv", "--size", "5"], "--size does not go with"),
        (["matrix", "data.csv", "--kind", "ray", "--weights", "a,b"], "numbers only"),
        (["matrix", "absent.csv"], "cannot read"),
        (["experiment", "uci"], "give the folder"),
        (["experiment", "balls", "--size", "3"], "takes no size"),
        (["experiment", "sequence"], "did you mean"),
    ],
)
def test_bad_input_is_named(run, tmp_path, words, message):
    assert message in run(*words, code=2)
    assert (tmp_path / "data.csv").read_text() == DATA
