"""A value of the wrong type is bad input like any other, and a script needs no main guard."""

import subprocess
import sys

import pytest

import exactbounds as eb
from exactbounds.errors import InputError

ROWS = [[0, 1], [1, 0], [0, 0], [0, 0]]
CHAIN = eb.family("monotone-chain", L=10, m=2, D=4)

SLIPS = {
    "the point must be": lambda: eb.evaluate("n + 1", 3),
    "letters must be a dictionary from": lambda: eb.latex("n", letters=["l"]),
    "macros must be": lambda: eb.latex("n", macros=r"\CC"),
    "left must be": lambda: eb.latex("n", left=1),
    "unknown style": lambda: eb.latex("n", ["binom"]),
    "letters must be a dictionary such": lambda: eb.check("0", "single", letters="D=p"),
    "a file's name must be text or a path, not NoneType": lambda: eb.read_matrix(None),
    "a file's name must be text or a path, not list": lambda: eb.data.read_dataset(ROWS),
    "header must be": lambda: eb.read_matrix("errors.csv", header="infer"),
    "names must be": lambda: eb.ErrorMatrix(ROWS, 2),
    "models must be": lambda: eb.data.from_classifiers(None, [[0]], [0]),
    "clusters must be": lambda: eb.bounds.cluster(ROWS, 2, clusters=2).Q(0),
    "a bracket is a band": lambda: eb.plots.q_against_eps(eb.bracket(ROWS, 2), eps=(0, 1)),
    "executor must be": lambda: eb.sample(ROWS, 2, executor=4),
    "no option eps; call Q": lambda: eb.overfitting(ROWS, 2, eps="0.1"),
    "no option k; give ell": lambda: eb.overfitting(CHAIN, k=4),
    "json.load of its file": lambda: eb.replay("proof.json"),
    "of a sample, give its .law": lambda: eb.plots.q_against_eps(eb.sample(ROWS, 2, splits=9)),
    "not a relation": lambda: eb.C("n > 0", 2),
    "raw string.*column 1": lambda: eb.parse_latex("\frac{n}{k}"),
    "raw string.*column 3": lambda: eb.parse_latex("n \times k"),
    "family.. for a name": lambda: eb.overfitting("monotone-chain", 2),
}


@pytest.mark.parametrize("message", SLIPS)
def test_a_slip_is_named(message):
    with pytest.raises(InputError, match=message):
        SLIPS[message]()


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import exactbounds as eb\n"
        "print(eb.prove('n + 1 > n', seconds=100).status)\n"
        f"print(eb.sample({ROWS}, 2).splits)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("proved\n100000\n", "")
