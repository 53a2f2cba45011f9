from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest

import exactbounds as eb
from exactbounds.errors import InputError, LimitError
from exactbounds.laws import subsets
from tests.cases import oracle
from tests.laws.counted.judge import assert_has_joint_law

FAMILIES = [
    eb.family("layer", L=4, m=2),
    eb.family("ball-layer", L=5, m=2, r=2),
    eb.family("interval-layer", L=6, m=1, r=4, rho=2),
    eb.family("pair", L=6, m0=1, m1=2, m2=2),
    eb.family("single", L=5, m=2),
]


def mean_law(columns, draws, ell):
    draws, joint = list(draws), Counter()
    for draw in draws:
        for cell, p in oracle.solve([columns[a] for a in draw], ell, "randomized")[0].items():
            joint[cell] += p / len(draws)
    return joint


@pytest.mark.parametrize("family", FAMILIES, ids=str)
@pytest.mark.parametrize("ell", [1, 3])
def test_the_law_is_the_mean_over_every_draw(family, ell):
    A, n = family.matrix(), min(2, family.size)
    for replace, draws in (
        (False, combinations(range(A.D), n)),
        (True, product(range(A.D), repeat=n)),
    ):
        expected = mean_law(A.columns(), draws, ell)
        assert eb.random_subset(family, n, ell, replace=replace).joint() == expected
        assert eb.random_subset(A, n, ell, replace=replace).joint() == expected


def test_selection_is_the_mean_of_the_randomized_one():
    columns = ["11000", "10100", "00011", "01100"]
    expected = Counter()
    for draw in combinations(range(4), 3):
        for a, p in zip(
            draw, oracle.solve([columns[a] for a in draw], 2, "randomized")[1], strict=True
        ):
            expected[a] += p / 4
    law = eb.random_subset(eb.ErrorMatrix.from_columns(columns), 3, 2)
    assert law.selection() == expected
    assert sum(law.contribution("1/3").values()) == law.Q("1/3")


def test_the_case_that_the_printed_tail_gets_wrong():
    assert eb.random_subset(eb.family("layer", L=2, m=1), 1, 1).Q(1) == Fraction(1, 2)


def test_a_whole_layer_has_the_closed_form():
    p = eb.H(500, 250, 50, 20)
    law = eb.random_subset(eb.family("layer", L=500, m=50), 30, 250, replace=True)
    assert law.Q("0.04") == 1 - (1 - p) ** 30


def test_refusals():
    with pytest.raises(InputError, match="one layer"):
        eb.random_subset(eb.family("monotone-chain", L=6, m=1, D=2), 2, 3)
    with pytest.raises(InputError, match="cannot draw 7 of 6"):
        eb.random_subset(FAMILIES[0], 7, 2)
    with pytest.raises(LimitError):
        eb.random_subset(FAMILIES[0], 10**15, 2, replace=True)


@pytest.mark.parametrize("family", FAMILIES, ids=str)
@pytest.mark.parametrize("replace", [False, True])
def test_tails_of_long_counts_equal_the_sum_over_the_joint_law(family, replace, monkeypatch):
    monkeypatch.setattr(subsets, "_LONG_BITS", 0)
    for ell in (1, 2, 3):
        law = eb.random_subset(family, min(2, family.size), ell, replace=replace)
        assert_has_joint_law(law, law.joint())
