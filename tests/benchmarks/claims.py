"""How the work on a claim grows with its size, and what the commands cost on a small one.

Run as `python -m tests.benchmarks.claims`. Each job is timed at a usual size and at ten times
that. The commands are given as a share of the time of `import sympy`.
"""

import subprocess
import sys
from time import perf_counter, process_time

import exactbounds as eb
from exactbounds.printing.tables import Table

TERM = "C(L - d - 1, ell - 1)*H(L - d - 1, ell - 1, m, ell*(m + d - eps*(L - ell))/L)"


def pascal(n):
    """C(a + n, r), written out in n + 1 terms."""
    return f"C(a + {n}, r) == " + " + ".join(f"C({n}, {i})*C(a, r - {i})" for i in range(n + 1))


def reading(n):
    return lambda: eb.parse(" + ".join([TERM] * n))


def evaluating(n):
    point = {"L": n, "ell": n // 2, "m": n // 10, "eps": "1/20"}
    return lambda: eb.evaluate(f"Sum({TERM}, (d, 0, L - ell))", **point)


def factorials(n):
    return lambda: eb.evaluate("Sum(i*factorial(i), (i, 0, n))", n=n)


def proving(n):
    return lambda: eb.prove(pascal(n), "a >= 0", seconds=None)


def replaying(n):
    certificate = eb.prove(pascal(n + 1), "a >= 0", seconds=None).certificate
    return lambda: eb.replay(certificate, seconds=None)


def simplifying(n):
    return lambda: eb.simplify(f"Sum(i**{n}*C(a, i), (i, 0, a))", "a >= 0", seconds=None)


JOBS = [
    ("parse, by terms", reading, 100),
    ("evaluate a chain's Q, by L", evaluating, 2000),
    ("evaluate a sum of factorials, by terms", factorials, 2000),
    ("prove, by terms", proving, 5),
    ("replay, by terms", replaying, 5),
    ("simplify, by degree", simplifying, 1),
]
COMMANDS = [
    ["prove", "Sum(C(n, i), (i, 0, n)) == 2**n", "--given", "n >= 0"],
    ["simplify", "Sum(C(n, i), (i, 0, n))", "--given", "n >= 0"],
]


def cpu_seconds(job):
    start = process_time()
    job()
    return process_time() - start


def python_seconds(*words):
    """The least wall time of five runs."""
    times = []
    for _ in range(5):
        start = perf_counter()
        subprocess.run([sys.executable, *words], capture_output=True, check=True)
        times.append(perf_counter() - start)
    return min(times)


def main():
    simplifying(0)()  # loads the modules
    rows = []
    for name, job, size in JOBS:
        usual, larger = cpu_seconds(job(size)), cpu_seconds(job(10 * size))
        rows.append([name, size, f"{usual:.3f}", f"{larger:.3f}", f"{larger / usual:.1f}"])
    print(Table(["job", "size", "seconds", "at ten times", "ratio"], rows))
    sympy = python_seconds("-c", "import sympy")
    shares = [[c[0], f"{python_seconds('-m', 'exactbounds', *c) / sympy:.2f}"] for c in COMMANDS]
    print(Table(["command", "share of import sympy"], shares))


if __name__ == "__main__":
    main()
