"""The two orbit formulas against enumeration of the splits."""

from fractions import Fraction

import pytest

import exactbounds as eb
from exactbounds.laws.matrix import routes
from tests.cases import oracle
from tests.laws.matrix.matrices import METHODS, small_cases, solve

SYMMETRIC = [
    (["10011", "11001", "11100", "01110", "00111"], 2),
    (oracle.build("ball", L=7, m=3, r=2), 3),
    (oracle.build("chain-bundle", L=9, m=1, D=2, h=3), 5),
    (oracle.build("unimodal-net", L=9, m=0, D=2, h=2), 4),
]
GRID = [Fraction(step, 3) for step in range(-4, 5)]


@pytest.mark.parametrize("method", METHODS)
def test_tolstikhins_formula(method):
    for columns, ell in [*SYMMETRIC, *small_cases(10, seed=8, most=7)]:
        symmetry = eb.Symmetry(eb.ErrorMatrix.from_columns(columns))
        joint = solve(columns, ell, method)[0]
        for eps in GRID:
            Q = oracle.overfitting_probability(joint, len(columns[0]), ell, eps)
            assert eb.Q_by_split_orbits(symmetry, ell, eps, method=method) == Q


@pytest.mark.parametrize("quick_work", [0, routes.QUICK_WORK])
def test_freys_formula(quick_work, monkeypatch):
    monkeypatch.setattr(routes, "QUICK_WORK", quick_work)
    for columns, ell in [*SYMMETRIC, *small_cases(10, seed=9, most=7)]:
        matrix, joint = eb.ErrorMatrix.from_columns(columns), solve(columns, ell, "randomized")[0]
        for eps in GRID:
            Q = oracle.overfitting_probability(joint, matrix.L, ell, eps)
            assert eb.Q_by_algorithm_orbits(matrix, ell, eps) == Q


def test_symmetry_reaches_past_enumeration():
    family = eb.family("unit-neighborhood", L=100, m=10, D=60)
    Q = eb.overfitting(family, ell=50, method="randomized").Q("0.1")
    assert (
        eb.Q_by_split_orbits(family, 50, "0.1") == eb.Q_by_algorithm_orbits(family, 50, "0.1") == Q
    )
