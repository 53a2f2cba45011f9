"""The exact law of a matrix through the public door."""

import random
import subprocess
import sys
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from gmpy2 import mpq

import exactbounds as eb
from exactbounds.errors import InputError, UnfinishedError
from exactbounds.laws.law import Law
from exactbounds.laws.matrix import census, routes
from tests import corpus
from tests.cases import oracle
from tests.laws.matrix.matrices import METHODS, REAL, random_columns, real, small_cases, solve

PAIR = [[0, 1], [1, 0], [0, 0], [0, 0]]


def test_the_listed_laws():
    for case in corpus.lines("matrices.jsonl"):
        matrix = eb.ErrorMatrix.from_columns(case["columns"])
        law = eb.overfitting(matrix, ell=case["ell"], method=case["method"])
        assert law.joint() == {(train, control): Fraction(p) for train, control, p in case["joint"]}
        assert law.selection() == dict(enumerate(map(Fraction, case["selection"])))


@pytest.mark.parametrize("name", [name for name, case in REAL.items() if "q" in case])
def test_real_classifiers(name):
    matrix, case = real(name)
    law = eb.overfitting(matrix, ell=case["ell"], seconds=None)
    assert (matrix.L, matrix.D, len(matrix.disputed)) == (case["L"], case["D"], case["disputed"])
    assert law.Q(case["eps"]) == Fraction(case["q"])
    assert law.eof() == Fraction(case["eof"])
    assert law.quantile("1/2") == Fraction(case["median_eps"])


@pytest.mark.parametrize("method", METHODS)
def test_the_fast_answers_equal_their_definitions(method):
    for columns, ell in small_cases(25, seed=4):
        law = eb.overfitting(eb.ErrorMatrix.from_columns(columns), ell=ell, method=method)
        assert law.mean() == Law.mean(law)
        for eps in [mpq(step, 7) for step in range(-8, 9)] + [mpq(10**40), mpq(-(10**40))]:
            assert law.tail(eps) == Law.tail(law, eps) == sum(law.shares(eps).values())


def test_the_methods_are_ordered_at_real_size():
    matrix, case = real("walk-liver-276-128")
    order = ["optimistic", "randomized", "pessimistic", "largest-delta"]
    laws = [eb.overfitting(matrix, ell=case["ell"], method=m, seconds=None) for m in order]
    Qs = [law.Q(case["eps"]) for law in laws]
    assert Qs == sorted(set(Qs))
    assert all(sum(law.joint().values()) == sum(law.selection().values()) == 1 for law in laws)


@pytest.mark.parametrize("method", oracle.METHODS)
def test_a_wide_matrix_equals_its_family(method):
    family = eb.family("unimodal-chain", L=200, m=15, D=45)
    law = eb.overfitting(family.matrix(), ell=170, method=method, seconds=None)
    assert law.joint() == eb.overfitting(family, ell=170, method=method).joint()


def test_one_algorithm_on_many_objects_is_hypergeometric():
    matrix = eb.ErrorMatrix((np.arange(50_000) < 4000)[:, None])
    assert eb.overfitting(matrix, ell=25_000).Q("1/250") == eb.H(50_000, 25_000, 4000, 1950)


def test_the_largest_delta_gives_the_probability_that_any_algorithm_overfits():
    columns, L, ell, eps = ["110000", "011100", "000111"], 6, 3, Fraction(1, 3)
    overfit = [
        any(
            oracle.delta(s := sum(a[x] == "1" for x in rows), a.count("1") - s, L, ell) >= eps
            for a in columns
        )
        for rows in combinations(range(L), ell)
    ]
    law = eb.overfitting(eb.ErrorMatrix.from_columns(columns), ell=ell, method="largest delta")
    assert law.Q(eps) == Fraction(sum(overfit), len(overfit))


def test_enumeration_takes_over_when_the_counter_cannot(monkeypatch):
    monkeypatch.setattr(routes, "QUICK_WORK", 0)
    monkeypatch.setattr(routes, "MAX_CELLS", 0)
    columns = random_columns(random.Random(1), 9, 8)
    law = eb.overfitting(eb.ErrorMatrix.from_columns(columns), ell=4)
    assert law.joint() == solve(columns, 4, "pessimistic")[0]


def test_counts_that_do_not_add_up_are_never_returned(monkeypatch):
    def lossy(*arguments):
        tally = routes.exact_tally(*arguments)
        return tally._replace(ways=tally.ways // 2)

    monkeypatch.setattr("exactbounds.laws.matrix.law.exact_tally", lossy)
    with pytest.raises(UnfinishedError, match="do not add up"):
        eb.overfitting(PAIR, ell=2).Q(0)


def test_a_hard_matrix_stops_and_points_to_enclose():
    matrix, case = real("walk-liver-276-2048")
    with pytest.raises(UnfinishedError, match=r"more than 0\.3 s.*`enclose`"):
        eb.overfitting(matrix, ell=case["ell"], seconds=0.3).Q("0.1")


def test_a_matrix_past_the_limit_is_refused_before_any_counting():
    matrix = np.random.default_rng(0).random((4000, 30)) < 0.3
    with pytest.raises(UnfinishedError, match=r"past the limit.*`sample`"):
        eb.overfitting(matrix, ell=2000).Q("0.1")


def test_a_small_matrix_never_loads_the_compiler():
    script = (
        "import sys; from tests.laws.matrix.matrices import eb, real\n"
        "A, _ = real('stumps-liver-20')\n"
        "eb.overfitting(A, ell=10).Q(0.5), eb.enclose(A, ell=10, eps=0.5)\n"
        "assert not {'numba', 'sympy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=corpus.CASES.parents[1])


def test_a_second_start_uses_the_compiled_code_silently():
    census.load()
    script = "from exactbounds.laws.matrix.census import load; load()"
    done = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert done.stderr == b""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ell": 4}, "ell <= L - 1"),
        ({"ell": 2, "method": "pesimistic"}, "did you mean 'pessimistic'"),
        ({"ell": 2, "seconds": 0}, "need seconds > 0"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(InputError, match=message):
        eb.overfitting(PAIR, **options)
