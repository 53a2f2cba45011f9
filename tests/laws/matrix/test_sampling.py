"""Monte Carlo estimates against the exact law."""

from collections import Counter
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from scipy.stats import chisquare

import exactbounds as eb
from exactbounds.errors import InputError
from exactbounds.laws.matrix.sampling import random_subsets
from tests.laws.matrix.matrices import METHODS, real, small_cases

SURE = "0.999999"
PAIR = [[0, 1], [1, 0], [0, 0], [0, 0]]


@pytest.mark.parametrize("method", METHODS)
def test_the_intervals_hold_the_truth(method):
    for columns, ell in small_cases(8, seed=7):
        matrix = eb.ErrorMatrix.from_columns(columns)
        law = eb.overfitting(matrix, ell=ell, method=method)
        found = eb.sample(matrix, ell=ell, method=method, splits=20_000, confidence=SURE)
        for question, *arguments in [("Q", 0), ("Q", "1/4"), ("quantile", "0.6"), ("eof",)]:
            estimate = getattr(found, question)(*arguments)
            assert estimate.low <= getattr(law, question)(*arguments) <= estimate.high
        assert set(found.law.joint()) <= set(law.joint())
        assert all(abs(p - law.selection()[a]) < 0.02 for a, p in found.law.selection().items())


@pytest.mark.parametrize(("n", "size"), [(7, 3), (64, 1), (65, 64), (66, 2), (66, 64)])
def test_random_subsets_are_uniform_whatever_the_sizes_drawn_beside_them(n, size):
    sizes = np.tile([size] * 8 + [n // 2], 5000)
    sets = random_subsets(np.random.default_rng(n), n, sizes)
    assert (np.bitwise_count(sets).sum(axis=1) == sizes).all()
    times = list(Counter(map(bytes, sets[sizes == size])).values())
    assert len(times) == comb(n, size)
    assert chisquare(times).pvalue > 1e-4


def test_a_protocol_matrix():
    matrix, case = real("walk-glass-171-2048")
    found = eb.sample(matrix, ell=case["ell"], eps=case["eps"], confidence=SURE)
    assert found.splits == 100_000
    assert found.Q().low < Fraction(case["q"]) < found.Q().high < found.Q().low + Fraction(1, 50)


def test_the_interval_is_clopper_and_pearsons():
    value, low, high = eb.sample(PAIR, ell=2, splits=40).Q("1/2")
    hits = int(value * 40)

    def chance(p, counts):
        return sum(comb(40, i) * p**i * (1 - p) ** (40 - i) for i in counts)

    assert 0.025 - 1e-9 < chance(low, range(hits, 41)) <= Fraction(1, 40)
    assert 0.025 - 1e-9 < chance(high, range(hits + 1)) <= Fraction(1, 40)


def test_an_event_that_never_came_still_has_an_interval():
    value, low, high = eb.sample(PAIR, ell=2, splits=100).Q(1)
    assert (value, low) == (0, 0)
    assert float(high) == pytest.approx(1 - 0.025 ** (1 / 100))


def test_the_seed_decides():
    first, again, other = (eb.sample(PAIR, ell=2, splits=9000, seed=s) for s in (1, 1, 2))
    assert first.law.joint() == again.law.joint() != other.law.joint()


@pytest.mark.parametrize(
    "options", [{"splits": 0}, {"splits": 10**10}, {"seed": -1}, {"confidence": 95}]
)
def test_bad_requests(options):
    with pytest.raises(InputError, match=next(iter(options))):
        eb.sample(PAIR, ell=2, **options)


@pytest.mark.parametrize("method", METHODS)
def test_only_a_column_that_cannot_win_is_left_out(method):
    """With k = 1, the second column ties on a third of the splits, and the third on none."""
    matrix = eb.ErrorMatrix.from_columns(["000", "100", "011"])
    law = eb.overfitting(matrix, ell=2, method=method)
    drawn = eb.sample(matrix, ell=2, method=method, splits=1000).law
    assert drawn.joint().keys() == law.joint().keys()
