"""What every command does with a slip, an odd terminal or an awkward path."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from exactbounds.cli.main import COMMANDS

SINGLE = "compute single L=4 m=1 ell=2 eps=0"
LONG = "a" * 300


@pytest.fixture(autouse=True)
def files(cli):
    Path("e.csv").write_text("дерево,лес,пень\n0,1,1\n1,0,0\n0,0,1\n0,0,0\n", encoding="utf-8")
    Path("exits.py").write_text("raise SystemExit(0)\n")


def process(line, **options):
    command = [sys.executable, "-m", "exactbounds", *line.split()]
    return subprocess.run(command, stderr=subprocess.PIPE, timeout=300, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_failure_is_one_line_and_one_json_document(cli, command):
    done = cli(f"--json {command} --no-such-option")
    assert (done.code, done.err) == (2, f"exactbounds: {done.json['error']}\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compute single L=1e5000 m=1 ell=2 eps=0", "limit of 1,000 digits"),
        ("compute cube L=1e5000 ell=L/2 eps=0", "limit of 1,000 digits"),
        ("derive single m=1e5000", "limit of 1,000 digits"),
        ("derive single eps=1/0", "division by zero"),
        ("derive single ell=1e5000", "limit of 1,000 digits"),
        (r"prove '\binom n0 = 1'", "LaTeX needs --latex"),
        ("describe e.csv ell=1e5000", "ell <= L - 1"),
        ("compute single L=4 m=1 l=2 eps=0", "did you mean 'ell'"),
        ("compute e.csv ell=0.5 eps=0", "ell must be an integer, not 1/2"),
        ("sample e.csv ell=1,2", "one size"),
        ("enclose e.csv ell=2 eps=0,1/2 --width 0.1", "one eps="),
        (f"verify {LONG}.tex", LONG),
        (f"{SINGLE} -o {LONG}.csv", "cannot write"),
        (f"{SINGLE} -o a.tex --plot ./a.tex", "twice"),
        ("describe e.csv --dot a.tex --plot a.tex", "twice"),
        ("verify exits.py", "exits.py:1: SystemExit"),
    ],
)
def test_a_slip_is_named(cli, line, message):
    done = cli(line)
    assert done.code == 2
    assert message in done.err


@pytest.mark.parametrize("command", ["sample", "enclose"])
def test_a_question_for_compute_suits_the_commands_that_stand_in_for_it(cli, command):
    question = "e.csv ell=L/2 eps=1/2,1 --quantile 0.25 --quantile 0.9 --json"
    exact, found = (cli(f"{name} {question}").json["rows"] for name in ("compute", command))
    assert [row["eps"] for row in found] == [row["eps"] for row in exact] == ["1/2", "1/1"]
    for key in "quantile 0.25", "quantile 0.9":
        assert found[0][key]["low"] == found[0][key]["high"] == exact[0][key]


def test_options_are_spelt_alike(cli):
    assert cli("sample e.csv k=2 --mean --splits 10 --json").json["eof"]["low"] == "-1/1"
    assert cli("bounds e.csv k=L/2 --quantile 0.9 --only sc --json").json["p"] == ["9/10"]
    assert cli(f"{SINGLE} --latex").out == cli(f"{SINGLE} --format latex").out != cli(SINGLE).out


def test_help_may_come_before_the_command():
    assert b"usage: exactbounds families" in process("help families", stdout=subprocess.PIPE).stdout


def test_an_ascii_terminal_gets_escapes():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = process("describe e.csv", stdout=subprocess.PIPE, env=ascii_only)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "лес".encode("ascii", "backslashreplace") in done.stdout


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("line", [SINGLE, "verify --paper vorontsov --number 2.1 --jobs 1"])
def test_a_full_disk_is_not_taken_for_a_refutation(line):
    with open("/dev/full", "w") as full:
        done = process(line, stdout=full)
    assert done.returncode == 2
    assert done.stderr.count(b"\n") == 1
    assert b"No space" in done.stderr


def test_lack_of_memory_is_unfinished_work(cli, monkeypatch):
    def run(args):
        raise MemoryError

    monkeypatch.setattr("exactbounds.cli.families.run", run)
    assert cli("families") == (3, "", "exactbounds: memory ran out\n")


def test_bounds_leaves_out_what_a_wide_matrix_would_take_minutes_for(cli):
    np.save("wide.npy", np.random.default_rng(0).random((1500, 30)) < 0.2)
    done = cli("bounds wide.npy ell=L/2 --json")
    assert (done.code, set(done.json["bounds"]) >= {"es", "sc"}) == (0, True)
    assert "truth and rivals are left out" in done.err
    assert cli("bounds wide.npy ell=L/2 --only rivals").code == 3


@pytest.mark.parametrize("command", ["sample", "enclose", "describe"])
def test_a_command_for_matrices_says_that_it_was_given_a_family(cli, command):
    assert "single is a family" in cli(f"{command} single L=4 m=1 ell=2 eps=0").err


@pytest.mark.parametrize("command", ["compute", "bounds"])
def test_a_missing_subject_may_be_a_file(cli, command):
    assert "file of an error matrix" in cli(f"{command} ell=2 eps=0").err
