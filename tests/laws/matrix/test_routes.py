"""Each way of counting against enumeration of the splits, and against the others."""

import random
from collections import Counter
from math import comb, inf

import pytest
from gmpy2 import mpq

from exactbounds.deadline import Deadline
from exactbounds.laws.matrix.census import Census
from exactbounds.laws.matrix.enumeration import Subsets, enumerate_all
from exactbounds.laws.matrix.row_pass import pass_over_rows
from exactbounds.laws.matrix.spread import Spread
from tests.laws.matrix.matrices import METHODS, contest_of, random_columns, small_cases, solve

ROUTES = {
    "enumeration": lambda contest: enumerate_all(contest, None, Deadline(inf)),
    "row pass": lambda contest: pass_over_rows(contest, inf),
    "counter": lambda contest: Census(contest, None).exact_tally(Deadline(inf)),
}


def cells(contest, tally):
    """{(column, rows, errors): ways}, for the placements that some split has."""
    lines = zip(*(part.tolist() for part in tally.merged()), strict=True)
    return Counter({(a, c, e): n for a, c, e, n in lines if c in contest.control_sizes})


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("route", ROUTES)
def test_a_route_equals_the_oracle(route, method):
    for columns, ell in small_cases(60, seed=1, most=9):
        contest = contest_of(columns, ell, method)
        spread = Spread(contest, ROUTES[route](contest))
        joint, selection = solve(columns, ell, method)
        counts, shares = spread.counts(), spread.shares(None)
        assert {cell: mpq(n, counts.total) for cell, n in counts.cells.items()} == joint
        assert [shares.get(a, 0) for a in range(len(columns))] == selection


@pytest.mark.parametrize("method", METHODS)
def test_a_tail_from_parts_equals_the_sum_over_the_joint_law(method):
    for columns, ell in small_cases(30, seed=4, most=9):
        contest = contest_of(columns, ell, method)
        census, delta = Census(contest, None), contest.splits.delta
        census.exact_tally(Deadline(inf))
        spread, (joint, _) = Spread(contest, census.tally_in_parts()), solve(columns, ell, method)
        for eps in [mpq(-3), *(delta(*cell) + mpq(i, 999) for cell in joint for i in (0, 1))]:
            assert spread.tail(eps) == sum(p for cell, p in joint.items() if delta(*cell) >= eps)


@pytest.mark.parametrize("method", METHODS)
def test_the_counter_on_systems_deep_enough_to_share_nodes(method):
    rng = random.Random(2)
    for _ in range(6):
        contest = contest_of(random_columns(rng, 16, 60), rng.randint(4, 12), method)
        enumerated = cells(contest, ROUTES["enumeration"](contest))
        assert cells(contest, ROUTES["counter"](contest)) == enumerated


@pytest.mark.parametrize("n", [63, 64, 65, 128, 130])
def test_the_counter_at_the_edges_of_a_word(n):
    chain = ["1" * t + "0" * (n - t) for t in (0, 1, n - 1, n)]
    columns = chain + random_columns(random.Random(n), n, 2)
    for method in ("pessimistic", "randomized"):
        contest = contest_of(columns, n - 2, method)
        enumerated = cells(contest, ROUTES["enumeration"](contest))
        assert contest.n == n
        assert cells(contest, ROUTES["counter"](contest)) == enumerated


@pytest.mark.parametrize("method", METHODS)
def test_counts_too_large_for_a_float_are_exact(method):
    rows = ["011"] * 40 + ["100"] * 37 + ["010"] * 9
    contest = contest_of(["".join(column) for column in zip(*rows, strict=True)], 40, method)
    counted = cells(contest, ROUTES["counter"](contest))
    assert max(counted.values()) > 2**70
    assert counted == cells(contest, ROUTES["row pass"](contest))


def test_counts_past_the_range_of_a_float_are_exact():
    n = 1060
    contest = contest_of(["0" * n, "1" * n, "0" * (n - 1) + "1"], n // 2, "optimistic")
    assert cells(contest, ROUTES["counter"](contest)) == {(0, n // 2, 0): comb(n, n // 2)}


@pytest.mark.parametrize("method", METHODS)
def test_every_pass_is_above_the_truth_and_below_the_last(method):
    rng, relaxed = random.Random(3), 0
    for _ in range(8):
        contest = contest_of(random_columns(rng, 13, 25), rng.randint(3, 10), method)
        truth, census, last = (
            cells(contest, ROUTES["enumeration"](contest)),
            Census(contest, None),
            None,
        )
        for tolerance in census.tolerances():
            assert census.refine(tolerance, Deadline(inf))
            upper = cells(contest, census.tally())
            assert truth <= upper <= (last or upper)
            relaxed, last = relaxed + (upper != truth), upper
        assert census.is_exact
        assert last == truth
    assert relaxed > 10


def test_rounded_floats_stay_above_the_truth():
    rows = ["0110"] * 30 + ["1000"] * 31 + ["0100"] * 9 + ["0011"] * 4
    contest = contest_of(["".join(column) for column in zip(*rows, strict=True)], 37, "randomized")
    census = Census(contest, None)
    census.refine(1e-200, Deadline(inf))
    truth, upper = cells(contest, ROUTES["row pass"](contest)), cells(contest, census.tally())
    assert not census.is_exact
    assert all(truth[cell] <= upper[cell] <= truth[cell] * mpq("1.00001") for cell in truth | upper)


def test_the_row_pass_gives_up_within_its_budget():
    contest = contest_of(random_columns(random.Random(0), 200, 40), 100, "pessimistic")
    assert pass_over_rows(contest, 1e7) is None


@pytest.mark.parametrize("size", range(8))
def test_subsets_come_once_each(size):
    parts = Subsets.all(7, size).cut(4)
    lines = [tuple(line) for part in parts for line in part.members()]
    assert len(set(lines)) == len(lines) == comb(7, size)
    assert {sum(line) for line in lines} == {size}
