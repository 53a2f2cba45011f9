from pathlib import Path

import pytest

ROW = "'Sum(C(n,i), (i,0,n)) = 2^n' --seconds 300"


@pytest.mark.parametrize(
    ("line", "status", "code"),
    [
        (f"{ROW} --given 'n >= 0'", "proved", 0),
        (ROW, "refuted", 1),
        ("'n/n = 1' --given '0 <= n <= 3'", "undefined", 1),
        ("'exp(n) > n' --given '0 <= n <= 3'", "checked", 3),
        ("'floor(t) = t' --rational t", "refuted", 1),
        (r"--latex 'C_n^k \ge 1' --given '0 \le k' --given 'k <= n'", "proved", 0),
        (r"'\bn{n}{0} = 1, \quad n \ge 0' --preamble '\def\bn#1#2{\binom{#1}{#2}}'", "proved", 0),
    ],
)
def test_status_and_exit_code(cli, line, status, code):
    finished = cli(f"prove {line} --seconds 300 --json")
    assert (finished.json["status"], finished.code, finished.err) == (status, code, "")


def test_a_refutation_gives_the_point_and_both_values(cli):
    data = cli(f"prove {ROW} --json").json
    assert (data["counterexample"], data["values"]) == ({"n": -1}, ["0/1", "1/2"])


def test_a_saved_certificate_is_replayed_by_verify(cli):
    assert cli(f"prove {ROW} --given 'n >= 0' --certificate row.json").code == 0
    assert cli("verify row.json --json").json["results"][0]["status"] == "proved"


def test_without_a_proof_no_file_is_touched(cli):
    Path("row.json").write_text("kept")
    assert "was not written" in cli(f"prove {ROW} --certificate row.json").out
    assert Path("row.json").read_text() == "kept"


def test_explanations(cli):
    short = cli(f"prove {ROW} --given 'n >= 0'").out
    long = cli(f"prove {ROW} --given 'n >= 0' --explain").out
    assert long.startswith(short)
    assert len(long) > 2 * len(short)
    assert r"\sum" in cli(f"prove {ROW} --given 'n >= 0' --explain-latex").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("prove 'C(n, 2 == 1'", "column"),
        ("prove 'n == n' --given 'n > 0, n < 0'", "the domain is empty"),
        ("prove 'n == n' --seconds 0", "seconds > 0"),
        ("prove 'n == n' --certificate nowhere/a.json", "no folder"),
        ("prove '9**9**9 > 0' --seconds 300", "digits"),
        ("simplify 'n == n'", "takes an expression"),
    ],
)
def test_bad_input_gets_one_line(cli, line, message):
    finished = cli(line)
    assert (finished.code, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert message in finished.err


def test_simplify(cli):
    finished = cli("simplify 'Sum(C(n,i)^2, (i,0,n))' --given 'n >= 0' --seconds 300 --json")
    assert (finished.code, finished.json["formula"]) == (0, "C(2*n, n)")
    assert cli("simplify 'exp(n)'").code == 3
