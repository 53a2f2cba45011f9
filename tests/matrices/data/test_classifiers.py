import random
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import exactbounds as eb
from exactbounds.errors import InputError, LimitError


def errors_of(answers, y):
    return "".join(
        "01"[bool(answer) != bool(label)] for answer, label in zip(answers, y, strict=True)
    )


def is_separable(X, answers):
    signs = np.where(answers, 1, -1)[:, np.newaxis]
    rows = signs * np.column_stack([X, np.ones(len(X))])
    return linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(X)), bounds=(None, None)).success


def grid_points(seed, count, width=2):
    """Points of a coarse grid: many coincide or lie on a line."""
    rng = random.Random(seed)
    X = [[rng.randrange(4) / 10 for _ in range(width)] for _ in range(count)]
    return X, [0, 1, *(rng.randrange(2) for _ in range(count - 2))]


@pytest.mark.parametrize("seed", range(6))
def test_half_planes_are_the_separable_labellings(seed):
    X, y = grid_points(seed, 6)
    expected = {errors_of(a, y) for a in product([0, 1], repeat=6) if is_separable(X, a)}
    assert sorted(eb.data.half_planes(X, y).columns()) == sorted(expected)


def test_half_planes_in_general_position_and_on_one_line():
    X = np.random.default_rng(0).normal(size=(40, 2))
    assert eb.data.half_planes(X, X[:, 0] > 0).D == 40 * 39 + 2
    assert eb.data.half_planes([[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], [0, 1, 0]).D == 6
    assert eb.data.half_planes([[1, 1], [1, 1]], [0, 1]).columns() == ["01", "10"]


@pytest.mark.parametrize("seed", range(4))
def test_thresholds_and_conjunctions_try_every_cut(seed):
    X, y = grid_points(seed, 9, width=3)
    cuts = [-1, 0.05, 0.15, 0.25, 1]
    above = [[x[j] > c for x in X] for j in range(3) for c in cuts]
    one_sign = {errors_of(answers, y) for answers in above}
    other_sign = {errors_of([not answer for answer in answers], y) for answers in above}
    assert sorted(eb.data.thresholds(X, y, both_signs=False).columns()) == sorted(one_sign)
    assert sorted(eb.data.thresholds(X, y).columns()) == sorted(one_sign | other_sign)
    boxes = {errors_of((np.array(X) > c).all(axis=1), y) for c in product(cuts, repeat=3)}
    assert sorted(eb.data.conjunctions(X, y).columns()) == sorted(boxes)


def test_cuts_are_quantiles():
    A = eb.data.conjunctions(range(8), [0] * 7 + [1], cuts=3)
    assert A.columns() == ["11111110", "00111110", "00001110", "00000010"]


def test_examples_5_1_and_6_1_a_ray_is_a_chain():
    rng = np.random.default_rng(1)
    X, w, v = rng.normal(size=(12, 3)), rng.normal(size=3), rng.normal(size=3)
    half, line = (eb.data.ray(X, X @ w > 0, w, v, both_ways=both) for both in (False, True))
    D = half.D - 1
    chains = (
        eb.family("monotone-chain", L=12, m=0, D=D),
        eb.family("unimodal-chain", L=12, m=0, D=D, D2=12 - D),
    )
    assert half.errors.tolist() == list(range(D + 1))
    for A, chain in zip((half, line), chains, strict=True):
        assert eb.overfitting(A, 6).joint() == eb.overfitting(chain.matrix(), 6).joint()


@pytest.mark.parametrize("seed", range(10))
def test_a_ray_through_ties_and_zeros(seed):
    X, y = grid_points(seed, 8)
    w, v = (Fraction(1), Fraction(-1), 0), (-1, 2, Fraction(-1, 10))
    exact = [(Fraction(str(a)), Fraction(str(b)), 1) for a, b in X]
    times = [0, *(Fraction(2 * i + 1, 2 * 120) for i in range(-600, 600, 1))]
    weights = (np.array(w) + t * np.array(v) for t in times)
    expected = {errors_of(np.array(exact) @ each > 0, y) for each in weights}
    assert set(eb.data.ray(X, y, w, v, both_ways=True).columns()) == expected


def test_the_walk_stays_among_good_linear_classifiers():
    X, classes = load_iris(return_X_y=True)
    X, y = X[50:, :2], classes[50:] == 2
    A = eb.data.walk(X, y, size=60, layers=4, seed=3)
    assert A.D == len(A.positions) == 60
    assert A.errors.max() <= A.errors[0] + 4
    assert all(is_separable(X, column != y) for column in A.array.T)
    assert len(eb.Graph(A).edges) > 30
    assert eb.data.walk(X, y, size=60, layers=4, seed=3) == A != eb.data.walk(X, y, size=60, seed=4)


def test_logistic_regression_solves_the_likelihood_equations():
    X, classes = load_wine(return_X_y=True)
    X, y = np.column_stack([X[:, [0, 12]], np.full(len(X), 7)]), classes == 1
    points = np.column_stack([X, np.ones(len(X))])
    residuals = y - 1 / (1 + np.exp(-points @ eb.data.logistic_regression(X, y)))
    assert np.abs(residuals @ (points / points.max(axis=0))).max() < 0.05


def test_fitted_classifiers_of_three_classes_keep_their_names():
    X, y = load_iris(return_X_y=True, as_frame=True)
    y = y.map({0: "setosa", 1: "versicolor", 2: "virginica"})
    models = {f"depth {d}": DecisionTreeClassifier(max_depth=d).fit(X[::2], y[::2]) for d in (1, 2)}
    A = eb.data.from_classifiers(models, X[1::2], y[1::2])
    assert A.names == ("depth 1", "depth 2")
    assert A.errors.tolist() == [
        round(75 * (1 - m.score(X[1::2], y[1::2]))) for m in models.values()
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eb.data.thresholds([[1, 2], [3, np.nan]], [0, 1]), r"X\[1, 1\] is missing"),
        (lambda: eb.data.thresholds(pd.DataFrame({"a": [1, None]}), [0, 1]), "missing"),
        (lambda: eb.data.thresholds([["a"], ["b"]], [0, 1]), "numbers only"),
        (lambda: eb.data.thresholds([1, 2, 3], [0, 1, np.nan]), r"y\[2\] is missing"),
        (lambda: eb.data.thresholds([1, 2, 3], ["a", None, "b"]), "missing"),
        (lambda: eb.data.thresholds([1, 2, 3], [0, 1, 2]), "two classes, not 3"),
        (lambda: eb.data.thresholds([1, 2, 3], [0, 1]), "3 rows"),
        (lambda: eb.data.half_planes([1, 2], [0, 1]), "exactly two features"),
        (lambda: eb.data.ray([1, 2], [0, 1], [1, 2, 3]), "need 1 weights"),
        (lambda: eb.data.walk([1, 2], [0, 1], size=0), "size >= 1"),
        (lambda: eb.data.from_classifiers([], [[1]], [0]), "empty"),
        (
            lambda: eb.data.from_classifiers([LogisticRegression()], [[1]], [0]),
            "model 0.*not fitted",
        ),
        (lambda: eb.data.from_classifiers([LinearRegression()], [[1]], [0]), "regressor"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_too_many_conjunctions_are_refused_at_once():
    X = np.random.default_rng(0).random((100, 8))
    with pytest.raises(LimitError, match="fewer"):
        eb.data.conjunctions(X, X[:, 0] > 0.5)
