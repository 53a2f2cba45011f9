import csv
import io
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import exactbounds as eb
from exactbounds.cli.main import COMMANDS
from tests.cases import oracle
from tests.typesetting import compile_latex

CHAIN = "compute monotone-chain L=8 m=1"


def truth(L, ell, eps, method="pessimistic", **parameters):
    joint, _ = oracle.solve(oracle.build("monotone-chain", L=L, **parameters), ell, method)
    return oracle.overfitting_probability(joint, L, ell, Fraction(eps))


def test_one_value(cli):
    done = cli(f"{CHAIN} D=3 ell=4 eps=0.25 --method randomized --mean --quantile 0.5 --json")
    assert Fraction(done.json["Q"]) == truth(8, 4, "1/4", "randomized", m=1, D=3)
    assert done.json["method"] == "randomized"
    assert {"eof", "quantile 0.5"} <= done.json.keys()


def test_k_and_greek_letters(cli):
    assert cli(f"{CHAIN} D=3 k=3 ε=1/5 --json").json["Q"] == str(truth(8, 5, "1/5", m=1, D=3))


def test_the_decimal_comes_first_and_a_huge_fraction_is_shortened(cli):
    line = "compute single L=100000 ell=50000 m=30000 eps=0.002"
    short, whole = cli(line).out, cli(f"{line} --exact").out
    assert "pessimistic" in short and "Q(1/500) = 0.2" in short and len(short) < 300
    assert len(whole) > 10_000


def test_a_sweep_has_every_point_and_method(cli):
    rows = cli(f"{CHAIN} D=0..3 ell=L/2 eps=0..0.5:0.25 --method all --json").json["rows"]
    assert len(rows) == 4 * 3 * 3
    for row in rows:
        assert Fraction(row["Q"]) == truth(8, 4, row["eps"], row["method"], m=1, D=row["D"])


def test_a_sweep_on_two_processes_is_the_same(cli):
    line = f"{CHAIN} D=0..3 ell=2,5 eps=0.1 --mean"
    assert cli(f"{line} --jobs 2") == cli(line)


def test_a_sweep_in_python():
    family = eb.family("monotone-chain", m=1, D=2)
    rows = eb.sweep(family, L=range(4, 9, 2), k="L/2", eps=[0.5]).rows()
    assert [row["Q"] for row in rows] == [truth(L, L // 2, "1/2", m=1, D=2) for L in (4, 6, 8)]


def test_tables(cli, tmp_path):
    line = f"{CHAIN} D=0..3 ell=4 eps=1/4 --method pessimistic,optimistic"
    rows = list(csv.DictReader(io.StringIO(cli(f"{line} --format csv --digits 3").out)))
    assert Fraction(rows[-2]["Q"]) == round(truth(8, 4, "1/4", m=1, D=3), 3)
    assert cli(f"{line} -o table.tex").code == 0
    assert r"\toprule" in Path("table.tex").read_text()
    compile_latex(Path("table.tex").read_text(), tmp_path)


def test_a_family_of_ones_own(cli):
    done = cli(
        'compute --blocks "errors(m), chain(t, D)" --where "t <= 2" L=8 m=1 D=5 ell=4 eps=0 --json'
    )
    assert Fraction(done.json["Q"]) == truth(8, 4, 0, m=1, D=2)


def test_a_matrix_with_its_joint_law_and_selection(cli):
    Path("errors.csv").write_text("1,1\n0,1\n0,0\n0,0\n")
    done = cli("compute errors.csv ell=2 eps=1/2 --joint --selection --json").json
    assert (done["L"], done["algorithms"], done["Q"]) == (4, 2, "1/2")
    assert sum(Fraction(cell["probability"]) for cell in done["joint"]) == 1
    assert sum(Fraction(each["contribution"]) for each in done["selection"]) == Fraction(1, 2)
    assert "it is an input" in cli("compute errors.csv ell=2 eps=0 -o errors.csv").err
    assert Path("errors.csv").read_text().startswith("1,1")


@pytest.mark.parametrize(
    "asked", ["D=3", "D=0..3 eps=0.1 --method all", "D=3 --joint", "D=1,2 --mean"]
)
def test_plots(cli, asked):
    assert cli(f"{CHAIN} ell=4 {asked} --plot figure.tex").code == 0
    assert r"\begin{axis}" in Path("figure.tex").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{CHAIN} D=8 ell=4 eps=0.1", "m + D <= L"),
        (f"{CHAIN} D=0..9 ell=4 eps=0.1", "D = 8"),
        (f"{CHAIN} D=2 ell=0 eps=0.1", "1 <= ell <= L - 1"),
        (f"{CHAIN} D=2 ell=3 k=3 eps=0.1", "ell + k == L"),
        (f"{CHAIN} D=2 eps=0.1", "ell="),
        (f"{CHAIN} ell=2 eps=0.1", "a number for D"),
        (f"{CHAIN} D=2 ell=2", "give eps="),
        (f"{CHAIN} D=2 ell=2 esp=0.1", "did you mean 'eps'"),
        (f"{CHAIN} D=2 el=2 eps=0.1", "did you mean 'ell'"),
        (f"{CHAIN} d=2 ell=2 eps=0.1", "did you mean 'D'"),
        (f"{CHAIN} D=2 D=3 ell=2 eps=0.1", "given twice"),
        (f"{CHAIN} D=2 ell=L/3 eps=0.1", "must be an integer"),
        (f"{CHAIN} D=2 ell=2 eps=0..1", "needs a step"),
        (f"{CHAIN} D=2 ell=2 eps=0,05", "decimal point"),
        (f"{CHAIN} D=2 ell=2 eps=0..1:1e-9", "limit"),
        (f"{CHAIN} D=2 ell=2 eps=much", "eps must be a number"),
        (f"{CHAIN} D=2 ell=2 eps=0.1 --method random", "did you mean 'randomized'"),
        (f"{CHAIN} D=2 ell=2 eps=0.1 --digits 0", "digits"),
        (f"{CHAIN} D=2 ell=2 eps=0.1 --plot figure.doc", ".pdf"),
        ("compute monotone_chian L=8", "did you mean 'monotone-chain'"),
        ("compute missing.csv ell=2 eps=0", "missing.csv"),
        ("compute", "name or --blocks"),
        ("compote", "did you mean 'compute'"),
        ("compute --colour", "unrecognized"),
    ],
)
def test_bad_input_gets_one_line(cli, line, cause):
    done = cli(line)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


def test_the_catalogue(cli):
    assert len(cli("families --json").json["families"]) == 13
    assert "m + D + D2 <= L" in cli("families unimodal-chain").out
    assert cli("families monotone-net L=99 m=0 D=9 h=5").out.split()[-1] == "100000"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example(cli, capsys, command):
    with pytest.raises(SystemExit):
        cli(f"{command} --help")
    assert f"  exactbounds {command} " in capsys.readouterr().out


def test_a_numeric_command_loads_no_heavy_library():
    script = (
        "import sys; from exactbounds.cli.main import main;"
        f"main('{CHAIN} D=3 ell=4 eps=0.1 --mean --quantile 0.5 --joint --expect control'.split());"
        "print({'sympy', 'numpy', 'numba', 'rich'} & sys.modules.keys())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[-1] == "set()"


def test_a_closed_pipe_ends_quietly():
    line = f"{CHAIN} D=3 ell=4 eps=0..1:0.0001".split()
    with subprocess.Popen(
        [sys.executable, "-m", "exactbounds", *line], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_formula_may_start_with_a_minus(cli):
    assert cli('prove "-n<=1" --given "-1<=n" --json').json["status"] == "proved"


def test_settings_as_one_would_write_them_in_python(cli):
    typed = cli("compute monotone-chain L=20, m=2, D=5, ell=10, eps=0.1, method=randomized")
    assert typed == cli("compute monotone-chain L=20 m=2 D=5 ell=10 eps=0.1 --method randomized")
    assert typed.code == 0


@pytest.mark.parametrize("m", ["1,000", "1,000,000", "2,050"])
def test_a_thousands_separator_is_not_read_as_a_list(cli, m):
    code, _, err = cli(f"compute single L=5000000 m={m} ell=10 eps=0.1")
    assert code == 2
    assert "write a number with no comma" in err
