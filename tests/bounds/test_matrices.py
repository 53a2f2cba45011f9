import math
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import exactbounds as eb
from exactbounds.errors import InputError, LimitError
from tests import corpus
from tests.bounds.small_cases import (
    error_sets,
    every_eps,
    generating,
    overfits,
    prohibiting,
    random_matrices,
    share,
)
from tests.cases import oracle

REAL = corpus.lines("real/index.jsonl")


def real_matrix(case):
    return eb.read_matrix(corpus.CASES / "real" / case["file"])


@pytest.mark.parametrize("seed", range(4))
def test_no_bound_is_below_the_truth_and_the_chain_is_in_order(seed):
    for number, (A, ell) in enumerate(random_matrices(500, seed)):
        joint, _ = oracle.solve(A.columns(), ell, "pessimistic")
        chain = [eb.bounds.rivals(A, ell, effort=number % 2), eb.bounds.sc(A, ell)]
        chain += [eb.bounds.union(A, ell), eb.bounds.vc(A, ell)]
        shape = ("interval", "ball")[number // 2 % 2]
        others = [bound(A, ell, shape=shape) for bound in (eb.bounds.cover, eb.bounds.cluster)]
        others.append(eb.bounds.es(A, ell))
        for eps in every_eps(A, ell):
            truth = oracle.overfitting_probability(joint, A.L, ell, eps)
            values = [truth, *(bound.Q(eps) for bound in chain)]
            assert values == sorted(values), (A.columns(), ell, eps)
            assert all(truth <= bound.Q(eps) for bound in others), (A.columns(), ell, eps)


def test_union_sc_and_es_count_their_events():
    for A, ell in random_matrices(60, seed=5):
        sets, L = error_sets(A), A.L
        family = list(sets.values())
        sources = [b for b in family if not prohibiting(b, family)]
        for eps in every_eps(A, ell)[::2]:
            expected = {"union": {}, "sc": {}, "es": {}}
            for key, a in sets.items():
                G, P = generating(a, family), prohibiting(a, family)
                expected["union"][key] = event(L, ell, eps, [a])
                expected["sc"][key] = event(L, ell, eps, [a], G, P)
                expected["es"][key] = min(
                    event(L, ell, eps, [a], G, a - b, allowed=len(b - a)) for b in sources
                )
            for name, shares in expected.items():
                assert getattr(eb.bounds, name)(A, ell).contribution(eps) == shares


def event(L, ell, eps, members, inside=frozenset(), outside=frozenset(), allowed=0):
    """P[a member overfits, `inside` is in training, and at most `allowed` of `outside` are]."""
    return share(
        lambda X: (
            inside <= X
            and len(outside & X) <= allowed
            and any(overfits(a, X, L, eps) for a in members)
        ),
        L,
        ell,
    )


def test_a_cluster_counts_the_splits_on_which_its_interval_layer_overfits():
    rng = random.Random(0)
    for A, ell in random_matrices(80, seed=6):
        sets = error_sets(A)
        group = rng.choice(list(eb.Graph(A).layers.values()))
        members = [sets[a] for a in group]
        common, anywhere = frozenset.intersection(*members), frozenset.union(*members)
        extras = combinations(anywhere - common, len(members[0] - common))
        interval = [common.union(extra) for extra in extras]
        G = frozenset.intersection(*(generating(a, sets.values()) for a in members))
        P = frozenset.intersection(*(prohibiting(a, sets.values()) for a in members))
        cover, cluster = (f(A, ell, clusters=[group]) for f in (eb.bounds.cover, eb.bounds.cluster))
        for eps in every_eps(A, ell)[::2]:
            assert cover.contribution(eps)[tuple(group)] == event(A.L, ell, eps, interval)
            assert cluster.contribution(eps)[tuple(group)] == event(A.L, ell, eps, interval, G, P)


def test_whole_layers_under_balls_are_still_bounds():
    for A, ell in random_matrices(200, seed=7):
        joint, _ = oracle.solve(A.columns(), ell, "pessimistic")
        bound = eb.bounds.cluster(A, ell, clusters=eb.Graph(A).layers.values(), shape="ball")
        for eps in every_eps(A, ell):
            assert bound.Q(eps) >= oracle.overfitting_probability(joint, A.L, ell, eps)


@pytest.mark.parametrize(
    ("name", "shape", "parameters"),
    [
        ("ball-layer", "ball", {"m": 4, "r": 4}),
        ("interval-layer", "interval", {"m": 2, "r": 5, "rho": 2}),
    ],
)
@pytest.mark.parametrize("ell", [3, 5, 8])
def test_a_cover_is_exact_on_its_own_shape(name, shape, parameters, ell):
    A = eb.family(name, L=10, **parameters).matrix()
    joint, _ = oracle.solve(A.columns(), ell, "pessimistic")
    found, given = (eb.bounds.cover(A, ell, shape=shape, clusters=c) for c in (None, [A.positions]))
    for eps in every_eps(A, ell):
        assert found.Q(eps) == given.Q(eps) == oracle.overfitting_probability(joint, 10, ell, eps)


def test_automatic_clusters_never_lose_and_gain_on_a_real_matrix():
    for A, ell in random_matrices(150, seed=8):
        cluster, sc = eb.bounds.cluster(A, ell, tuned_at="1/4"), eb.bounds.sc(A, ell)
        cover, union = eb.bounds.cover(A, ell), eb.bounds.union(A, ell)
        for eps in every_eps(A, ell):
            assert cluster.Q(eps) <= sc.Q(eps) and cover.Q(eps) <= union.Q(eps)
    A = real_matrix({"file": "walk-liver-276-512.csv.gz"})
    assert eb.bounds.cluster(A, 221).Q("0.16") < eb.bounds.sc(A, 221).Q("0.16")
    assert eb.bounds.cover(A, 221).Q("0.22") < eb.bounds.union(A, 221).Q("0.22")


@pytest.mark.parametrize("name", ["vc", "union", "sc", "cover", "cluster", "es", "rivals"])
def test_one_interface(name):
    for A, ell in random_matrices(25, seed=9):
        bound = getattr(eb.bounds, name)(A, ell=ell)
        assert sum(bound.contribution("1/5").values()) == bound.Q(0.2)
        for p in (Fraction(1, 10), Fraction(1, 2), Fraction(19, 20)):
            eps = bound.quantile(p)
            assert bound.Q(eps) >= 1 - p > bound.Q(eps + Fraction(1, 1000))
        doubled = eb.ErrorMatrix.from_columns(A.columns() * 2)
        assert getattr(eb.bounds, name)(doubled, ell).Q("1/5") == bound.Q("1/5")


def test_the_floats_of_es_are_close_and_leave_a_tie_to_exact_numbers():
    rng = np.random.default_rng(0)
    wide = rng.random((900, 12)) < np.linspace(0.2, 0.3, 12)
    for A, ell in [*random_matrices(40, seed=11), (eb.ErrorMatrix(wide), 600)]:
        bound = eb.bounds.es(A, ell)
        for eps in (Fraction(step, 20) for step in range(-6, 14)):
            Q = bound.Q(eps)
            assert bound.estimate(eps) == pytest.approx(float(Q), rel=1e-13 * A.L, abs=1e-300)
            if 0 < Q < 1:
                assert bound.Q(bound.quantile(1 - Q)) == Q
                assert bound.quantile(1 - Q - Q / 10**30) < eps


def test_past_its_limit_es_still_has_quantiles(monkeypatch):
    A = real_matrix({"file": "conj-pima-100.csv"})
    median = eb.bounds.es(A, 80).quantile("1/2")
    monkeypatch.setattr("exactbounds.bounds.sources.MAX_WORK", 100)
    assert eb.bounds.es(A, 80).quantile("1/2") == median
    with pytest.raises(LimitError, match="past the limit"):
        eb.bounds.es(A, 80).Q(median)


def test_the_published_heuristic_failed_here():
    A = eb.ErrorMatrix.from_columns(["00100000", "00100010", "01100000"])
    assert eb.bounds.cluster(A, 4, clusters=[[1, 2]]).Q("1/5") >= Fraction(35, 70)


def test_more_effort_tightens_rivals_down_to_the_truth():
    case = next(case for case in REAL if case["file"] == "walk-liver-276-128.csv.gz")
    A, efforts = real_matrix(case), (0, 0.001, 0.1, math.inf)
    values = [eb.bounds.rivals(A, case["ell"], effort=effort).Q(case["eps"]) for effort in efforts]
    assert values == sorted(values, reverse=True)
    assert values[0] > values[-1] == Fraction(case["q"])


def test_rivals_has_at_most_a_quarter_of_the_slack_of_es():
    case = next(case for case in REAL if case["file"] == "walk-liver-276-2048.csv.gz")
    bound = eb.bounds.rivals(real_matrix(case), case["ell"])
    least, es = bound.bracket().quantile("1/2").low, Fraction(case["median_eps_bounds"]["es"])
    assert least <= bound.quantile("1/2") <= least + (es - least) / 4


@pytest.mark.parametrize("case", REAL, ids=lambda case: case["file"])
def test_medians_on_real_matrices(case):
    A = real_matrix(case)
    for name, median in case["median_eps_bounds"].items():
        assert getattr(eb.bounds, name)(A, case["ell"]).quantile("1/2") == Fraction(median)


def test_the_exponential_bound_is_above_vc_and_never_rounds_to_zero():
    for A, _ in random_matrices(100, seed=10, largest=12):
        if A.L % 2 == 0:
            bound, vc = eb.bounds.exponential(A, A.L // 2), eb.bounds.vc(A, A.L // 2)
            assert all(bound.Q(eps) >= vc.Q(eps) for eps in every_eps(A, A.L // 2))
            assert bound.Q(bound.quantile("0.9")) == pytest.approx(0.1)
    assert eb.bounds.exponential(eb.family("single", L=10**5, m=10**4), 50_000).Q("0.19") > 0
    assert eb.bounds.exponential(eb.family("cube", L=2000), 1000).Q("0.1") == math.inf


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda A: eb.bounds.sc(A, 3), "1 <= ell <= L - 1"),
        (lambda A: eb.bounds.sc(A), "ell"),
        (lambda A: eb.bounds.exponential(A, 1), "ell == k"),
        (lambda A: eb.bounds.cover(A, 1, shape="bal"), "did you mean 'ball'"),
        (lambda A: eb.bounds.cluster(A, 1, clusters=[[0, 2]]), "one layer"),
        (lambda A: eb.bounds.cluster(A, 1, clusters=[[0, 1], [1]]), "column 1 is in two"),
        (lambda A: eb.bounds.cluster(A, 1, clusters=[[3]]), "D - 1"),
        (lambda A: eb.bounds.cluster(A, 1, clusters=[0, 0, 1]), "list of columns"),
        (lambda A: eb.bounds.rivals(A, 1, effort=-1), "effort"),
        (lambda A: eb.bounds.es(A, 1).quantile(1), "0 < p < 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call(eb.ErrorMatrix.from_columns(["100", "010", "110"]))
