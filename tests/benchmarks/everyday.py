"""The start-up of commands, H and its inverses against SciPy, and peak memory.

Run as `python -m tests.benchmarks.everyday`, on Linux or macOS. Times are CPU times. Each process
finds its bytecode compiled, as it does after an install.
"""

import os
import subprocess
import sys
import tempfile
from bisect import bisect_left
from fractions import Fraction
from functools import partial

from scipy.stats import hypergeom

import exactbounds as eb
from exactbounds.printing.tables import Table
from tests import corpus
from tests.benchmarks.families import sizes_text, timed

COMMANDS = [
    "--help",
    "compute monotone-chain L=100 ell=60 m=20 D=40 eps=0.05",
    "compute pair L=100 ell=60 m0=10 m1=8 m2=9 eps=0.05 --mean --json",
    "compute unimodal-net L=100 ell=60 m=20 D=4 h=2 eps=0.05 --method all",
    "derive unit-neighborhood",
]
ETA = Fraction(1, 100)
ROUNDS = 7

# A child's peak memory starts from its parent's, so a small process stands between.
_METER = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10))
"""


def used_by(arguments, environment):
    """The CPU seconds and the peak megabytes of Python with these arguments."""
    command = [sys.executable, "-S", "-c", _METER, *arguments]
    return tuple(map(float, subprocess.check_output(command, env=environment).split()))


def start_up_table(environment):
    runs = {f"import {name}": ["-c", f"import {name}"] for name in ("sympy", "gmpy2")}
    runs |= {command: ["-m", "exactbounds", *command.split()] for command in COMMANDS}
    rounds = [[used_by(run, environment)[0] for run in runs.values()] for _ in range(ROUNDS)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    rows = [[name, round(1000 * t), t / times[0]] for name, t in zip(runs, times, strict=True)]
    return Table(["process", "ms", "share of import sympy"], rows)


def scipy_inverse_in_m(L, ell, z, eta):
    """SciPy has none, so bisect on its tail."""
    return bisect_left(range(L + 1), True, key=lambda m: hypergeom.cdf(z, L, m, ell) <= eta) - 1


def tail_rows(L):
    ell, m = 3 * L // 5, L // 7
    z = eb.invert_H_in_z(L, ell, m, ETA)
    pairs = {
        "H": (partial(eb.H, L, ell, m, z), partial(hypergeom.cdf, z, L, m, ell)),
        "inverse in z": (
            partial(eb.invert_H_in_z, L, ell, m, ETA),
            partial(hypergeom.ppf, float(ETA), L, m, ell),
        ),
        "inverse in m": (
            partial(eb.invert_H_in_m, L, ell, z, ETA),
            partial(scipy_inverse_in_m, L, ell, z, float(ETA)),
        ),
    }
    for name, calls in pairs.items():
        (exact, ours), (rounded, theirs) = (timed(call, 0.1) for call in calls)
        error = float(abs(Fraction(float(rounded)) / Fraction(exact) - 1))
        winner = "exactbounds" if ours < theirs else "SciPy"
        yield [name, L, 1000 * ours, 1000 * theirs, theirs / ours, winner, f"{error:.0e}"]


def tail_table():
    rows = [row for L in (100, 1000, 10**4, 10**5, 10**6) for row in tail_rows(L)]
    return Table(["", "L", "ms", "SciPy ms", "ratio", "faster", "SciPy's relative error"], rows)


def memory_table(environment):
    rows = []
    for case in corpus.lines("large.jsonl"):
        sizes = sizes_text(case["params"])
        words = f"{case['family']} {sizes} ell={case['ell']} eps={case['eps']}".split()
        arguments = ["-m", "exactbounds", "compute", *words, "--method", case["method"]]
        _, megabytes = used_by(arguments, environment)
        rows.append([case["family"], sizes, case["method"], round(megabytes)])
    return Table(["family", "sizes", "method", "peak MB"], sorted(rows, key=lambda row: -row[-1]))


def main():
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        print(start_up_table(environment).render(digits=2))
        print(tail_table().render(digits=3))
        print(memory_table(environment).render())


if __name__ == "__main__":
    main()
