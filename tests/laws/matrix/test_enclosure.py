"""Enclosures and upper counts: always on the right side of the truth, and closing in."""

import random
from fractions import Fraction
from itertools import pairwise
from math import inf

import pytest

import exactbounds as eb
from exactbounds.errors import InputError
from exactbounds.laws.matrix import enclosure
from exactbounds.laws.matrix.census import Census
from tests.laws.matrix.matrices import METHODS, random_columns, real, small_cases

GRID = [Fraction(step, 6) for step in range(-7, 8)]


@pytest.mark.parametrize("method", METHODS)
def test_every_pass_encloses_the_truth_more_closely(method, monkeypatch):
    monkeypatch.setattr(enclosure, "easy_tally", lambda *_: None)
    rng, inexact = random.Random(6), 0
    for _ in range(4):
        columns = [column + "1100" for column in random_columns(rng, 11, 20)]
        matrix, ell, passes = eb.ErrorMatrix.from_columns(columns), rng.randint(3, 12), []
        law = eb.overfitting(matrix, ell=ell, method=method)
        last = eb.bracket(matrix, ell, method=method, seconds=None, until=passes.append)
        inexact += sum(not found.is_exact for found in passes)
        for found in passes:
            assert all(found.Q(eps).low <= law.Q(eps) <= found.Q(eps).high for eps in GRID)
            assert found.quantile("0.7").low <= law.quantile("0.7") <= found.quantile("0.7").high
        assert last.is_exact
        assert all(last.Q(eps) == (law.Q(eps), law.Q(eps)) for eps in GRID)
    assert inexact > 5


@pytest.mark.parametrize(
    ("name", "width"), [("stumps-pima-50", "0.0005"), ("walk-australian-552-2048", "0.005")]
)
def test_real_matrices_meet_their_listed_enclosures(name, width):
    matrix, case = real(name)
    low, high = eb.enclose(matrix, ell=case["ell"], eps=case["eps"], width=width, seconds=None)
    assert 0 <= high - low <= Fraction(width)
    assert low <= Fraction(case["q_hi"])
    assert Fraction(case["q_lo"]) <= high


def test_counts_too_long_for_a_float_still_enclose_the_truth():
    matrix, case = real("threshold-pima-200")
    low, high = eb.enclose(matrix, ell=case["ell"], eps=case["eps"], width="1e-4", seconds=None)
    assert low < Fraction(case["q"]) < high <= low + Fraction("1e-4")


def test_with_no_time_the_best_column_alone_gives_a_bound():
    matrix, case = real("walk-liver-276-2048")
    best = eb.overfitting(matrix.array[:, [matrix.errors.argmin()]], ell=case["ell"])
    assert eb.enclose(matrix, ell=case["ell"], eps="0.1", seconds="1e-6") == (best.Q("0.1"), 1)


@pytest.mark.parametrize("method", METHODS)
def test_a_matrix_too_wide_to_count_is_still_enclosed(method, monkeypatch):
    monkeypatch.setattr(enclosure, "easy_tally", lambda *_: None)
    monkeypatch.setattr("exactbounds.laws.matrix.routes.MAX_CELLS", -1)
    for columns, ell in small_cases(30, seed=12):
        matrix = eb.ErrorMatrix.from_columns(columns)
        law, found = eb.overfitting(matrix, ell, method), eb.bracket(matrix, ell, method=method)
        assert all(found.Q(eps).low <= law.Q(eps) <= found.Q(eps).high for eps in GRID)
        assert (found.Q(-1), found.Q(2), found.is_exact) == ((1, 1), (0, 0), False)


def test_an_interrupted_run_returns_what_it_has(monkeypatch):
    refine = Census.refine

    def interrupted(census, tolerance, deadline):
        if tolerance < 1e-3:
            raise KeyboardInterrupt
        return refine(census, tolerance, deadline)

    monkeypatch.setattr(Census, "refine", interrupted)
    matrix, case = real("walk-liver-276-256")
    low, high = eb.enclose(matrix, ell=case["ell"], eps=case["eps"], seconds=None)
    assert 0 < low < Fraction(case["q"]) < high < 1


def test_more_effort_never_gives_more_and_ends_exact():
    matrix, case = real("walk-liver-276-256")
    bounds = [eb.bounds.rivals(matrix, case["ell"], effort=e) for e in (0, 0.02, 0.04, 1, inf)]
    shares = [bound.contribution(case["eps"]) for bound in bounds]
    assert all(more[a] <= less[a] for less, more in pairwise(shares) for a in less)
    assert bounds[0].Q(case["eps"]) > bounds[2].Q(case["eps"])
    assert bounds[-1].Q(case["eps"]) == sum(shares[-1].values()) == Fraction(case["q"])
    assert [bounds[0].bracket().is_exact, bounds[-1].bracket().is_exact] == [False, True]


def test_bad_requests():
    with pytest.raises(InputError, match="width must not be negative"):
        eb.enclose([[0], [1]], ell=1, eps=0, width=-1)
    with pytest.raises(InputError, match="effort must not be negative"):
        eb.bounds.rivals([[0], [1]], 1, effort=-1)
