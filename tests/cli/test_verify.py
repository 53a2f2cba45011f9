import json
import subprocess
import sys
from pathlib import Path

import pytest

import exactbounds as eb
from tests.typesetting import compile_document

HEAD = 'import exactbounds as eb\n\nsection = eb.Section(given="n >= 0")\n'
TRUE = 'section.claim("Row", "Sum(C(n, i), (i, 0, n)) == 2**n")\n'
FALSE = 'section.claim("Alternating", "Sum((-1)**i*C(n, i), (i, 0, n)) == 0"{})\n'
CHECKED = 'section.claim("Exponential", "2**n <= exp(n)", expect="checked")\n'


def save(*lines):
    Path("mine.py").write_text(HEAD + "".join(lines))


@pytest.mark.parametrize(
    ("lines", "option", "code"),
    [
        ([TRUE], "--strict", 0),
        ([TRUE, FALSE.format("")], "", 1),
        ([TRUE, FALSE.format(', erratum="fails at 0"')], "--strict", 0),
        ([TRUE, CHECKED], "", 0),
        ([TRUE, CHECKED], "--strict", 3),
        (['section.definition("Only", "words")\n'], "", 3),
        ([TRUE, 'section.claim("Empty", "n == 1", given="n < 0")\n'], "", 2),
    ],
)
def test_exit_codes(cli, lines, option, code):
    save(*lines)
    assert cli(f"verify mine.py {option}").code == code


def test_results_name_their_place(cli):
    save(TRUE, FALSE.format(""))
    results = cli("verify mine.py --json --jobs 2").json["results"]
    found = [(r["label"], r["status"], r["file"], r["line"]) for r in results]
    assert found == [("Row", "proved", "mine.py", 4), ("Alternating", "refuted", "mine.py", 5)]
    assert results[1]["counterexample"] == {"n": 0}
    text = cli("verify mine.py").out
    assert "mine.py:5: Alternating: refuted" in text and "n >= 1" in text
    assert text.splitlines()[-1].startswith("2 of 2 statements got a verdict")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('section.claim("A", "C(n")\n', "mine.py:4: expected"),
        ('section.claim("A", "n == n", gvien="n > 0")\n', "did you mean 'given'"),
        ("1/0\n", "mine.py:4: ZeroDivisionError"),
        ("def\n", "mine.py:4: SyntaxError"),
        ("", "no statements"),
    ],
)
def test_a_broken_file_gets_one_line(cli, line, cause):
    save(line)
    done = cli("verify mine.py")
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert cause in done.err


def test_a_check_with_no_cases_is_no_check(cli):
    save('section.cases("Nothing", on="no case")(lambda: [])\n')
    assert cli("verify mine.py").code == 2


def test_abbreviations():
    section = eb.Section(given="n >= 0")
    section.let("term = C(n, i)", "twice(i) = 2*i", "shifted(n) = Sum(i*n, (i, 0, 1))")
    section.claim("The index is seen", "Sum(term, (i, 0, n)) == 2**n")
    section.claim("Arguments bind first", "twice(n + 1) == 2*n + 2")
    section.claim("Arguments are not captured", "shifted(i) == i")
    section.claim("An index hides a name", "Sum(term, (term, 0, 2)) == 3")
    assert [each.decide(60).status for each in section.statements] == ["proved"] * 4


def test_pytest_runs_the_same_file(cli):
    save(TRUE, FALSE.format(""), FALSE.format(', erratum="slip"'))
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "mine.py"], capture_output=True, text=True
    )
    assert "1 failed, 2 passed" in done.stdout


def test_a_saved_certificate_replays_and_a_damaged_one_does_not(cli):
    Path("proof.json").write_text(
        cli('prove "Sum(C(n,i),(i,0,n)) == 2**n" --given "n>=0" --json').out
    )
    assert cli("verify proof.json --json").json["results"][0]["status"] == "proved"
    certificate = json.dumps(json.loads(Path("proof.json").read_text())["certificate"])
    for damaged in certificate.replace("2**n", "3**n"), certificate[:-9], "[" * 10**5, "null":
        Path("damaged.json").write_text(damaged)
        done = cli("verify damaged.json")
        assert (done.code, done.err.count("\n")) == (2, 1)


def test_selection(cli):
    results = cli("verify --paper Vorontsov --section 7 --number 'Remark 7.1' --json").json[
        "results"
    ]
    assert [r["label"] for r in results] == ["Remark 7.1", "Remark 7.1, the identity used"]
    assert cli("verify --number 77.1").code == 2
    assert cli("verify --paper beyond --number 'with no sum'").code == 0


def test_the_report_compiles_and_replaces_only_a_report(cli, tmp_path):
    label = r'section.claim(r"50% \input{x} $_", "n == n + 1", words="$n**2$, $#$ and $")'
    save(TRUE, CHECKED, label + "\n")
    for _ in range(2):
        assert cli("verify mine.py --explain --report report.tex").code == 1
    assert "Overfull" not in compile_document(Path("report.tex").read_text(), tmp_path)
    Path("chapter.tex").write_text("mine")
    assert cli("verify mine.py --report chapter.tex").code == 2
    assert Path("chapter.tex").read_text() == "mine"


def test_a_fault_of_the_simplifier_cannot_give_a_proof(monkeypatch):
    wrong = eb.parse("H(L, ell, m, ell/L*(m - eps*(L - ell))) + Iverson(m == 1000)")
    monkeypatch.setattr("exactbounds.laws.derived.Formulas.Q", lambda self: wrong)
    section = eb.Section()
    section.claim("Agrees with it", f"Q == {wrong}", law=eb.overfitting(eb.family("single")))
    assert section.statements[0].decide(60).status in ("checked", "unknown")


def test_a_law_hides_an_abbreviation_of_the_same_name_in_what_is_shown_too():
    section = eb.Section()
    section.let("P(d) = 7")
    claim = "P(d) == C(L - d - 1, ell - 1)/C(L, ell)"
    section.claim("Lemma", claim, "0 <= d < D", law=eb.overfitting(eb.family("monotone-chain")))
    (statement,) = section.statements
    assert (str(statement.shown), statement.decide(60).status) == (claim, "proved")
