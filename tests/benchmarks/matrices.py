"""Real matrices: the exact law beside the plain ways to get it, enclosures, sampling and files.

Run as `python -m tests.benchmarks.matrices`. Times are wall seconds on all cores, after compiling.
"""

import random
import time
from fractions import Fraction
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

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


def fitted_errors(L):
    """The errors of 100 scikit-learn models of three kinds on L further objects."""
    X, y = make_classification(L + 400, n_informative=6, flip_y=0.1, random_state=0)
    models = [KNeighborsClassifier(n) for n in range(1, 41)]
    models += [RidgeClassifier(alpha=1.5**n) for n in range(30)]
    models += [DecisionTreeClassifier(min_samples_leaf=n, random_state=0) for n in range(1, 31)]
    return eb.data.from_classifiers([m.fit(X[:400], y[:400]) for m in models], X[400:], y[400:])


def models_row(L):
    matrix, ell = fitted_errors(L), L // 2
    found, sampling = timed(eb.sample, matrix, ell)
    plain = 50 * timed(plain_sampling, matrix.array, ell, 2000)[1]
    eps = found.law.quantile("0.9")
    (low, high), counting = timed(lambda: eb.bounds.rivals(matrix, ell).bracket().Q(eps))
    return [L, len(matrix.disputed), sampling, plain / sampling, float(high - low), counting]


def reading_row(suffix):
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(3000, 100))).add_prefix("a")
    write, read = (
        (frame.to_csv, pd.read_csv) if suffix == "csv" else (frame.to_excel, pd.read_excel)
    )
    with TemporaryDirectory() as folder:
        write(path := Path(folder, f"errors.{suffix}"), index=False)
        ours, theirs = timed(eb.read_matrix, path)[1], timed(read, path)[1]
    return [suffix, ours, theirs, theirs / ours]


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
        (
            ["100 models, L", "disputed", "sample", "ratio to the loop", "width", "rivals"],
            models_row,
            [300, 3000],
        ),
        (["3,000 x 100", "seconds", "pandas", "ratio"], reading_row, ["csv", "xlsx"]),
    ]
    for columns, row, names in tables:
        print(Table(columns, list(map(row, names))).render(digits=3), flush=True)


if __name__ == "__main__":
    main()
