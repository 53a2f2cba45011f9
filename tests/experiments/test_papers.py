import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from gmpy2 import mpq
from sklearn.datasets import load_iris, load_wine

import exactbounds as eb
from exactbounds.errors import InputError
from exactbounds.experiments.keeping import kept_results
from exactbounds.experiments.sequences import overfitted_prefixes
from tests.bounds.small_cases import random_matrices, trainings
from tests.cases import oracle

# Means of 60 repeats, from an independent program; one repeat has a deviation of up to 0.06.
SEQUENCES = {
    (10, "+C+S"): [0.05, 0.15, 0.15, 0.15, 0.15],
    (10, "-C+S"): [0.05, 0.51, 0.55, 0.55, 0.55],
    (10, "+C-S"): [0.05, 0.20, 0.47, 0.68, 0.99],
    (10, "-C-S"): [0.05, 0.56, 0.98, 1.00, 1.00],
    (50, "+C+S"): [0.21, 0.31, 0.36, 0.36, 0.36],
    (50, "-C+S"): [0.21, 0.91, 0.98, 0.98, 0.98],
    (50, "+C-S"): [0.21, 0.34, 0.52, 0.66, 0.97],
    (50, "-C-S"): [0.21, 0.93, 1.00, 1.00, 1.00],
}


def test_vorontsovs_figure_1():
    rows = eb.experiments.four_sequences(repeats=20).table.rows
    assert [(m, kind) for m, kind, *_ in rows] == list(SEQUENCES)
    for m, kind, *values, margin in rows:
        assert values == pytest.approx(SEQUENCES[m, kind], abs=2 * margin + 0.005)
        assert margin < 0.04


def test_on_all_splits_the_prefix_counts_are_exact():
    for A, ell in random_matrices(30, seed=1):
        splits = np.array([[x in X for x in range(A.L)] for X in trainings(A.L, ell)])
        for D, count in enumerate(overfitted_prefixes(A.array.T, splits, mpq(1, 6)), 1):
            joint, _ = oracle.solve(A.columns()[:D], ell, "pessimistic")
            expected = oracle.overfitting_probability(joint, A.L, ell, Fraction(1, 6))
            assert Fraction(count, len(splits)) == expected


def test_a_seed_gives_one_result_on_any_executor_and_after_resuming(tmp_path):
    first = eb.experiments.four_sequences(repeats=3, seed=5).table
    eb.experiments.four_sequences(repeats=2, seed=5, keep=tmp_path)
    with ThreadPoolExecutor(2) as pool:
        assert (
            eb.experiments.four_sequences(repeats=3, seed=5, keep=tmp_path, executor=pool).table
            == first
        )
    assert eb.experiments.four_sequences(repeats=3, seed=6, keep=tmp_path).table != first


def test_only_missing_or_damaged_parts_are_computed_again(tmp_path):
    done, stop = [], {2}

    def work(part):
        if part[0] in stop:
            raise KeyboardInterrupt
        done.append(part[0])
        return int(part[1].sum())

    parts = [(i, np.arange(i + 2)) for i in range(4)]
    with pytest.raises(KeyboardInterrupt):
        kept_results(work, parts, None, "", tmp_path)
    stop.clear()
    next(path for path in tmp_path.iterdir() if json.loads(path.read_text()) == 3).write_text("{")
    assert kept_results(work, parts, None, "", tmp_path) == [1, 3, 6, 10]
    assert done == [0, 1, 1, 2, 3]
    assert kept_results(work, [(0, np.ones(2, int))], None, "", tmp_path) == [2]


def test_freys_figure_1():
    result = eb.experiments.three_methods()
    assert [[round(float(value), 6) for value in row] for row in result.table.rows[::5]] == [
        [0, 0.631223, 0.610437, 0.596598],
        [0.25, 0.004365, 0.003197, 0.002641],
    ]
    assert [curve.kind for curve in result.charts[0].curves] == ["steps"] * 3


def test_ball_layers_against_random_sets():
    rows = eb.experiments.ball_layers().table.rows
    assert [[round(float(cell), 6) for cell in row[:-1]] + row[-1:] for row in rows] == [
        [2, 401, 0.079975, 0.08, 2, 0.063335, 0.08, "2..4"],
        [4, 35_501, 0.159551, 0.16, 7, 0.151282, 0.16, "5..18"],
        [6, 1_221_101, 0.236601, 0.24, 39, 0.237276, 0.24, "19..130"],
        [8, 20_413_001, 0.305040, 0.32, 378, 0.318295, 0.32, "131..2177"],
    ]


def test_the_table_of_bounds_on_data_that_scikit_learn_ships(tmp_path):
    for name, load in ("iris", load_iris), ("wine", load_wine):
        X, y = load(return_X_y=True, as_frame=True)
        X.iloc[:, :3].assign(y=y == 1).to_csv(tmp_path / f"{name}.csv", index=False)
    result = eb.experiments.uci_table(tmp_path, size=24, keep=tmp_path / "parts")
    rows = result.table.records()
    assert [(row["data"], row["L"]) for row in rows] == [("iris", 120), ("wine", 142)]
    for row in rows:
        assert row["low"] <= row["truth"] <= row["high"]
        assert row["low"] <= row["rivals"] <= row["SC"] <= row["union"]
        assert row["rivals"] <= min(row["ES"], row["cluster"])
        assert min(row["DI"], row["DD"]) > row["EOF"] > 0
    assert len(list((tmp_path / "parts").iterdir())) == 10


def test_a_folder_that_will_not_do(tmp_path):
    with pytest.raises(InputError, match="CSV files"):
        eb.experiments.uci_table(tmp_path)
    (tmp_path / "few.csv").write_text("a,y\n1,0\n2,1\n")
    with pytest.raises(InputError, match="few needs at least 5"):
        eb.experiments.uci_table(tmp_path)
