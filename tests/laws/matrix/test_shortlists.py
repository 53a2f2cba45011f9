"""Counting only the best columns: the outsiders' chances, and the bounds that rest on them."""

import random
from fractions import Fraction

import numpy as np
import pytest
from gmpy2 import mpq

import exactbounds as eb
from exactbounds.errors import UnfinishedError
from exactbounds.exact.splits import Splits
from exactbounds.laws.matrix import enclosure, relaxation, routes
from exactbounds.laws.matrix.shortlists import UNLIKELY, Shortlist, _survival, shortlists
from exactbounds.laws.matrix.tally import in_one_part
from tests.cases import oracle
from tests.laws.matrix.matrices import METHODS, contest_of, solve

GRID = [Fraction(step, 6) for step in range(-7, 8)]


@pytest.fixture(autouse=True)
def every_matrix_is_wide(monkeypatch):
    monkeypatch.setattr("exactbounds.laws.matrix.shortlists.WIDE", 0)


def good_and_poor(count, seed, L=11):
    """(columns, ell), with error rates from low to high, so that short lists leave rows out."""
    rng = random.Random(seed)
    for _ in range(count):
        rates = [rng.choice([0.15, 0.2, 0.3, 0.6, 0.9]) for _ in range(rng.randint(3, 7))]
        columns = ["".join("01"[rng.random() < rate] for _ in range(L)) for rate in rates]
        yield columns, rng.randint(1, L - 1)


@pytest.mark.parametrize("method", METHODS)
def test_a_shortlist_and_its_outsiders_enclose_the_truth(method):
    outsiders = 0
    for columns, ell in good_and_poor(12, seed=1, L=9):
        joint, selection = solve(columns, ell, method)
        for shortlist in shortlists(contest_of(columns, ell, method)):
            listed = solve([columns[a] for a in sorted(shortlist.contest.positions)], ell, method)
            assert all(selection[a] <= chance for a, chance in shortlist.outsiders.items())
            outsiders += len(shortlist.outsiders)
            for eps in GRID:
                low, Q = (
                    oracle.overfitting_probability(j, 9, ell, eps) for j in (listed[0], joint)
                )
                assert low <= Q <= low + sum(shortlist.outsiders.values())
    assert outsiders > (0 if method == "largest-delta" else 30)


@pytest.mark.parametrize("method", METHODS)
def test_a_bracket_goes_from_short_lists_to_the_exact_law(method, monkeypatch):
    monkeypatch.setattr(enclosure, "easy_tally", lambda *_: None)
    monkeypatch.setattr(enclosure, "quick_tally", lambda *_: None)
    for columns, ell in good_and_poor(6, seed=2):
        matrix, passes = eb.ErrorMatrix.from_columns(columns), []
        law = eb.overfitting(matrix, ell, method)
        assert eb.bracket(matrix, ell, method=method, seconds=None, until=passes.append).is_exact
        for found in passes:
            assert all(found.Q(eps).low <= law.Q(eps) <= found.Q(eps).high for eps in GRID)


def test_rivals_with_outsiders_lies_between_the_truth_and_sc(monkeypatch):
    monkeypatch.setattr(relaxation, "_SMALL_TABLE", 0)
    shortened = 0
    for columns, ell in good_and_poor(30, seed=3, L=16):
        matrix = eb.ErrorMatrix.from_columns(columns)
        law, sc = eb.overfitting(matrix, ell), eb.bounds.sc(matrix, ell)
        rivals = eb.bounds.rivals(matrix, ell, effort=0)
        shortened += bool(rivals._counts.left_out)
        for eps in GRID:
            assert rivals.bracket().Q(eps).low <= law.Q(eps) <= rivals.Q(eps) <= sc.Q(eps)
            shares, true = rivals.contribution(eps), law.contribution(eps)
            assert sum(shares.values()) == rivals.Q(eps)
            assert all(true[a] <= shares[a] for a in matrix.positions)
    assert shortened > 3


@pytest.mark.parametrize("ell", [40, 150, 290])
def test_a_wide_table_without_its_unlikely_lines_still_encloses_the_truth(ell):
    rows = ["011"] * 140 + ["100"] * 139 + ["010"] * 9 + ["111", "000"] * 6
    matrix = eb.ErrorMatrix(rows)
    law, contest = eb.overfitting(matrix, ell), contest_of(matrix.columns(), ell, "pessimistic")
    counts = relaxation.UpperCounts(Shortlist(contest), in_one_part(law.spread.tally), False)
    assert (counts.excess < 0) == (ell == 150)  # the other sizes leave no line so unlikely
    for eps in GRID:
        low, high = enclosure.Bracket(contest, [counts]).Q(eps)
        assert high - Fraction("1e-8") < low <= law.Q(eps) <= high <= counts.tail(mpq(eps))
        assert sum(counts.shares(mpq(eps)).values()) == counts.tail(mpq(eps))


@pytest.mark.parametrize("ell", [100, 300, 550])
@pytest.mark.parametrize("lead", [5, 40, 200])
def test_a_long_duel_is_bounded_closely(ell, lead):
    matrix = eb.ErrorMatrix(["01"] * (120 + lead) + ["10"] * 120 + ["00"] * (360 - lead))
    chance = eb.overfitting(matrix, ell).selection()[1]
    bound = _survival(Splits(600, ell), 120 + lead, 120, margin=lead)
    assert chance < bound <= chance + UNLIKELY


def test_poor_models_do_not_stand_in_the_way():
    rng = np.random.default_rng(0)
    matrix = rng.random((3000, 40)) < [0.004] * 4 + [0.3] * 36
    assert contest_of(eb.ErrorMatrix(matrix).columns(), 1500, "pessimistic").table_size > (
        routes.MAX_CELLS
    )
    best = eb.overfitting(matrix[:, :4], 1500).Q("0.002")
    low, high = eb.enclose(matrix, 1500, "0.002", width="1e-6")
    assert low == best < high <= eb.bounds.rivals(matrix, 1500).Q("0.002") < best + Fraction("1e-6")


def test_rivals_is_refused_when_the_best_models_disagree_too_widely():
    wrong = np.random.default_rng(0).permuted(np.tile(np.arange(4000) < 1200, (30, 1)), axis=1)
    with pytest.raises(UnfinishedError, match=r"too many objects.*`sample`"):
        eb.bounds.rivals(wrong.T, 2000)
