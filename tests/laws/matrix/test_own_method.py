"""A user's function as the method."""

from fractions import Fraction

import numpy as np
import pytest

import exactbounds as eb
from exactbounds.errors import InputError, UnfinishedError
from tests.cases import oracle
from tests.laws.matrix.matrices import small_cases

POINTS, LABELS = np.array([0, 1, 10, 12]), np.array([0, 0, 1, 1])


def nearest_neighbour(training):
    nearest = abs(POINTS[:, None] - POINTS[training]).argmin(axis=1)
    return LABELS[training][nearest] != LABELS


def test_the_pessimistic_method_written_by_hand_gives_the_same_law():
    for columns, ell in small_cases(15, seed=5, most=8):
        matrix = eb.ErrorMatrix.from_columns(columns)

        def choose(training, matrix=matrix):
            return np.lexsort((-matrix.errors, matrix.array[training].sum(axis=0)))[0]

        law = eb.overfitting(matrix, ell=ell, method=choose)
        joint, selection = oracle.solve(columns, ell, "pessimistic")
        assert (law.joint(), list(law.selection().values())) == (joint, selection)
        assert law.contribution("1/4") == eb.overfitting(matrix, ell=ell).contribution("1/4")


def test_nearest_neighbours_need_no_matrix():
    law = eb.overfitting(4, ell=2, method=nearest_neighbour)
    assert law.method == "nearest_neighbour"
    assert law.joint() == {(0, 0): Fraction(2, 3), (0, 2): Fraction(1, 3)}
    assert law.selection()[0, 0, 1, 1] == Fraction(1, 6)


def test_it_can_be_sampled():
    found = eb.sample(4, ell=2, method=nearest_neighbour, splits=2000).Q(1)
    assert found.low < Fraction(1, 3) < found.high < found.low + Fraction(1, 20)


@pytest.mark.parametrize("answer", [2, -1, 0.5, None, [0, 1], [0, 1, 2], "010", True])
def test_a_wrong_answer_is_named(answer):
    with pytest.raises(InputError, match="position below 2, or its errors on all 3 objects"):
        eb.overfitting([[0, 1], [1, 0], [0, 0]], ell=1, method=lambda _: answer)


def test_too_many_splits_point_to_sample():
    with pytest.raises(UnfinishedError, match=r"C\(100, 50\).*`sample`"):
        eb.overfitting(100, ell=50, method=lambda _: [0] * 100)
    with pytest.raises(UnfinishedError, match=r"more than 0\.05 s.*`sample`"):
        eb.overfitting(30, ell=15, method=lambda _: [0] * 30, seconds=0.05)
