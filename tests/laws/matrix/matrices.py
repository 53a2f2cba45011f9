"""Matrices and slow twins that several test files share."""

import random
from fractions import Fraction
from itertools import combinations

import exactbounds as eb
from exactbounds.exact.splits import Splits
from exactbounds.laws.matrix.contest import Contest
from tests import corpus
from tests.cases import oracle

METHODS = (*oracle.METHODS, "largest-delta")
REAL = {case["file"].split(".")[0]: case for case in corpus.lines("real/index.jsonl")}


def real(name):
    """A matrix of real classifiers, and its line of the index."""
    return eb.read_matrix(corpus.CASES / "real" / REAL[name]["file"]), REAL[name]


def random_columns(rng, L, D):
    """Unrelated, clustered or chained columns, with repeats and undisputed rows."""
    flips = rng.choice([1, 2, L])
    columns = [[rng.random() < 0.3 for _ in range(L)]]
    while len(columns) < D:
        column = list(rng.choice(columns))
        for _ in range(flips):
            column[rng.randrange(L)] ^= True
        columns.append(column)
    return ["".join("01"[bit] for bit in column) for column in columns]


def small_cases(count, seed, most=10):
    """(columns, ell) for matrices that the oracle can solve."""
    rng = random.Random(seed)
    for _ in range(count):
        L = rng.randint(2, most)
        yield random_columns(rng, L, rng.randint(1, 14)), rng.randint(1, L - 1)


def contest_of(columns, ell, method):
    return Contest.of(eb.ErrorMatrix.from_columns(columns), Splits(len(columns[0]), ell), method)


def solve(columns, ell, method):
    """The oracle's joint law and selection, also for the choice of the largest delta."""
    if method != "largest-delta":
        return oracle.solve(columns, ell, method)
    L, joint, selection = len(columns[0]), {}, [0] * len(columns)
    trainings = list(combinations(range(L), ell))
    for training in trainings:
        train = [sum(column[x] == "1" for x in training) for column in columns]
        cells = [(s, column.count("1") - s) for s, column in zip(train, columns, strict=True)]
        best = max(range(len(columns)), key=lambda a: oracle.delta(*cells[a], L, ell))
        joint[cells[best]] = joint.get(cells[best], 0) + Fraction(1, len(trainings))
        selection[best] += Fraction(1, len(trainings))
    return joint, selection
