"""The bounds at real size: `sc` and `es` against plainer ways, and the slack of `rivals`.

Run as `python -m tests.benchmarks.bounds`. Times are CPU seconds.
"""

import time
from fractions import Fraction

import numpy as np

import exactbounds as eb
from exactbounds.bounds.bound import Bound
from exactbounds.printing.tables import Table
from tests import corpus
from tests.cases import baseline


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def printed_sc(errors, ell, eps):
    """The theorem term by term, on bit masks, with the baseline's tails."""
    L, masks = len(errors), [int("".join("01"[bit] for bit in a), 2) for a in errors.T.tolist()]
    total = 0
    for a in masks:
        u = sum(a & b == a and (a ^ b).bit_count() == 1 for b in masks)
        mended = 0
        for b in masks:
            mended |= a ^ b if a & b == b else 0
        m, q = a.bit_count(), mended.bit_count()
        total += baseline._tail(L - u - q, ell - u, m - q, ell * (m - eps * (L - ell)) // L)
    return Fraction(int(total), int(eb.C(L, ell)))


def sc_at_real_size():
    random = np.random.default_rng(0)
    X = random.normal(size=(4500, 20))
    errors = eb.data.walk(X, X[:, 0] + random.normal(size=4500) > 0).array
    eps = Fraction(1, 30)
    ours, seconds = timed(lambda: eb.bounds.sc(eb.ErrorMatrix(errors), 3600).Q(eps))
    theirs, baseline_seconds = timed(printed_sc, errors, 3600, eps)
    assert ours == theirs
    row = [*errors.shape, seconds, baseline_seconds, baseline_seconds / seconds]
    return Table(["L", "D", "sc", "printed sum", "ratio"], [row])


def es_on_a_wide_matrix():
    """The median of `es`, which floats search for, against a search by exact values."""
    random = np.random.default_rng(0)
    X, weights = random.normal(size=(4500, 20)), 0.08 * random.normal(size=(20, 512))
    errors = (X[:, :1] + X @ weights > 0) != (X[:, :1] + random.normal(size=(4500, 1)) > 0)
    bound = eb.bounds.es(errors, 3600)
    ours, seconds = timed(bound.quantile, "1/2")
    theirs, exact_seconds = timed(Bound.quantile, bound, "1/2")
    assert ours == theirs
    row = [*errors.shape, seconds, exact_seconds, exact_seconds / seconds]
    return Table(["L", "D", "median of es", "by exact values", "ratio"], [row])


def slack_row(case):
    matrix = eb.read_matrix(corpus.CASES / "real" / case["file"])
    median, seconds = timed(lambda: eb.bounds.rivals(matrix, case["ell"]).quantile("1/2"))
    truth, es = case["median_eps_mc"], Fraction(case["median_eps_bounds"]["es"])
    return [case["file"], truth, median, es, round((median - truth) / (es - truth), 2) + 0, seconds]


def main():
    print(sc_at_real_size().render(digits=3))
    print(es_on_a_wide_matrix().render(digits=3))
    rows = [
        slack_row(case) for case in corpus.lines("real/index.jsonl") if case["kind"] == "protocol"
    ]
    columns = ["matrix", "sampled median", "rivals", "ES", "share of ES's slack", "seconds"]
    print(Table(columns, rows).render(digits=3))


if __name__ == "__main__":
    main()
