"""Real matrices: the exact law beside the plain ways to get it, then enclosures and sampling.

Run as `python -m tests.benchmarks.matrices`. Times are wall seconds on all cores, after compiling.
"""

import random
import time
from fractions import Fraction
from math import comb

import numpy as np

import exactbounds as eb
from exactbounds.laws.matrix.census import load
from exactbounds.printing.tables import Table
from tests.cases import oracle
from tests.laws.matrix.matrices import REAL, real

ENUMERABLE = 200_000  # splits
WIDTH = "0.005"


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def exact_row(name):
    matrix, case = real(name)
    Q, seconds = timed(lambda: eb.overfitting(matrix, ell=case["ell"]).Q(case["eps"]))
    assert Fraction(case["q"]) == Q
    row = [name, len(matrix.disputed), seconds, None, None]
    if comb(matrix.L, case["ell"]) <= ENUMERABLE:
        _, plain = timed(oracle.solve, matrix.columns(), case["ell"], "pessimistic")
        row[3:] = plain, plain / seconds
    return row


def enclosure_row(name):
    matrix, case = real(name)
    (low, high), seconds = timed(
        eb.enclose, matrix, case["ell"], case["eps"], width=WIDTH, seconds=60
    )
    return [name, len(matrix.disputed), float(low), float(high - low), seconds]


def plain_sampling(errors, ell, splits):
    """One split at a time in NumPy, for the pessimistic method."""
    errors = errors[:, np.argsort(-errors.sum(axis=0), kind="stable")]
    rows = range(len(errors))
    return [errors[random.sample(rows, ell)].sum(axis=0).argmin() for _ in range(splits)]


def sampling_row(name):
    matrix, case = real(name)
    _, seconds = timed(lambda: eb.sample(matrix, case["ell"]).Q(case["eps"]))
    plain = 50 * timed(plain_sampling, matrix.array, case["ell"], 2000)[1]
    return [name, seconds, plain, plain / seconds]


def main():
    load()
    solved = [name for name, case in REAL.items() if "q" in case]
    protocol = [name for name, case in REAL.items() if case["kind"] == "protocol"]
    tables = [
        (["exact law", "disputed", "seconds", "all splits in Python", "ratio"], exact_row, solved),
        (
            [f"enclosure to {WIDTH}", "disputed", "low", "width", "seconds"],
            enclosure_row,
            [name for name in REAL if name not in solved],
        ),
        (["100,000 splits", "seconds", "NumPy loop, scaled", "ratio"], sampling_row, protocol),
    ]
    for columns, row, names in tables:
        print(Table(columns, list(map(row, names))).render(digits=3), flush=True)


if __name__ == "__main__":
    main()
