import shlex
from fractions import Fraction
from pathlib import Path

import pytest

import exactbounds as eb
from tests import corpus

LIVER = shlex.quote(str(corpus.CASES / "real" / "walk-liver-40-64.csv"))
DATA = "x1,x2,y\n0,0,no\n1,0.5,yes\n0.5,2,no\n3,1,yes\n2,2,no\n1.5,-1,yes\n"


@pytest.fixture
def data(tmp_path):
    (path := tmp_path / "data.csv").write_text(DATA)
    return path


def test_bounds_stand_beside_the_exact_value(cli, tmp_path):
    found = cli(f"bounds {LIVER} k=8 eps=9/32 --json --plot bounds.tex").json
    assert found["truth"]["Q"] == [dict.fromkeys(["low", "high"], "7292834/25634895")]
    medians = {name: values["quantile"] for name, values in found["bounds"].items()}
    assert list(medians) == ["rivals", "es", "cluster", "sc", "cover", "union", "vc"]
    assert [medians[name] for name in ("rivals", "sc", "union")] == [["5/32"], ["9/32"], ["13/32"]]
    assert "{rivals}" in (tmp_path / "bounds.tex").read_text()


def test_an_enclosure_is_rounded_outwards(cli):
    line = f"bounds {LIVER} ell=32 eps=9/32 --effort 0 --only truth,sc"
    low, high, sc = (Fraction(row.split()[-2]) for row in cli(line).out.splitlines()[2:])
    assert low < Fraction(7292834, 25634895) < high <= sc
    assert sc >= Fraction(cli(f"{line} --json").json["bounds"]["sc"]["Q"][0])


def test_a_family_in_numbers_and_as_a_formula(cli):
    numbers = cli("bounds monotone-chain L=20 m=3 D=5 ell=12 eps=0.1 --json").json
    formula = cli("bounds monotone-chain --only sc --json").json["bounds"]["sc"]
    value = eb.evaluate(formula, L=20, m=3, D=5, ell=12, eps="0.1")
    assert value == Fraction(numbers["bounds"]["sc"]["Q"][0])
    assert value == Fraction(numbers["truth"]["Q"][0]["low"])


def test_a_bound_out_of_reach_is_left_out_unless_it_was_asked_for(cli):
    line = "bounds monotone-chain L=1e9 m=3 D=5 ell=L/2 eps=1e-9 --json"
    done = cli(line)
    assert (done.code, list(done.json["bounds"])) == (0, ["sc", "union"])
    assert "vc is left out: the maximum over m is limited" in done.err
    assert cli(f"{line} --only sc,vc").code == 2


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
def test_a_written_matrix_reads_back(cli, data, kind, options):
    flags = " ".join(f"--{name} {value}" for name, value in options.items())
    line = f"matrix data.csv --label y --kind {kind} {flags}"
    assert "x1, x2; label y, 3 positive" in cli(f"{line} -o errors.csv.gz").out
    X, y, *_ = eb.data.read_dataset(data)
    expected = getattr(eb.data, kind.replace("-", "_"))(X, y, **options)
    assert eb.read_matrix("errors.csv.gz") == expected
    assert cli(f"{line} --json").json["rows"] == expected.tolist()


def test_an_experiment_on_two_processes(cli, tmp_path):
    found = cli("experiment balls --jobs 2 --json --plot balls.svg").json
    assert [row["median of B"] for row in found["rows"]] == ["2/25", "4/25", "6/25", "8/25"]
    assert (tmp_path / "balls.svg").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bounds {LIVER}", "ell="),
        ("bounds {LIVER} ell=30 epsilon2=1", "unknown setting"),
        ("bounds {LIVER} ell=30 --only rival", "did you mean 'rivals'"),
        ("bounds {LIVER} ell=30 --only truth --plot truth.tex", "name one in --only"),
        ("bounds monotone-chain --quantile 0.5", "give L, m, D, ell"),
        ("matrix data.csv -o data.csv", "it is an input"),
        ("matrix data.csv -o errors.xlsx", ".csv"),
        ("matrix data.csv --size 5", "--size does not go with"),
        ("matrix data.csv --kind ray --weights a,b", "numbers only"),
        ("matrix absent.csv", "cannot read"),
        ("experiment uci", "give the folder"),
        ("experiment balls --size 3", "takes no size"),
        ("experiment sequence", "did you mean"),
    ],
)
def test_bad_input_is_named(cli, data, line, message):
    done = cli(line.format(LIVER=LIVER))
    assert (done.code, data.read_text()) == (2, DATA)
    assert message in done.err


def test_many_features_are_counted_and_not_named(cli):
    Path("wide.csv").write_text("a,b,c,d,e,f,g,h,i,y\n" + "1," * 9 + "no\n" + "2," * 9 + "yes\n")
    assert "thresholds on 9 features;" in cli("matrix wide.csv -o errors.csv").out
