import subprocess
import sys
from fractions import Fraction

import pytest

import exactbounds as eb
from tests import corpus
from tests.bounds.small_cases import every_eps

OWN = [
    ("errors(m), chain(t, D), free(u, r)", "t + u <= 3", {"m": 1, "D": 3, "r": 3}),
    ("chain(t, D), chain(u, D)", "t == u or t == 0 and u == 2", {"D": 3}),
    ("chain(t, D, step=2), free(u, r)", "t >= 1 and u != 1", {"D": 2, "r": 3}),
    ("free(t, r), chain(u, D), free(v, r)", "t + v == 2 and u <= t or u == 2", {"D": 2, "r": 2}),
    ("chain(t, D)", "t >= 2", {"D": 5}),
    ("chain(t, D)", "t != 2", {"D": 5}),
    ("chain(t, D, copies=h)", "sum(t) <= 3 and nonzero(t) <= 2", {"D": 2, "h": 3}),
    ("errors(m), free(t, r, copies=h)", "sum(t) <= 2", {"m": 1, "r": 2, "h": 3}),
]
CATALOGUE = {
    (case["family"], tuple(case["params"].items())): case["ell"]
    for case in corpus.lines("laws.jsonl")
    if case["params"]["L"] <= 9
}


def assert_same_as_the_matrix(family, ell):
    A = family.matrix()
    for name in ("vc", "union", "sc"):
        direct, listed = (getattr(eb.bounds, name)(each, ell) for each in (family, A))
        for eps in every_eps(A, ell)[::3]:
            assert direct.Q(eps) == listed.Q(eps), (family, name, ell, eps)
        assert sum(direct.contribution("1/7").values()) == listed.Q("1/7")


@pytest.mark.parametrize("layers", [None, 2])
def test_the_catalogue_has_the_bounds_of_its_matrices(layers):
    for (name, parameters), ell in CATALOGUE.items():
        assert_same_as_the_matrix(eb.family(name, **dict(parameters), layers=layers), ell)


@pytest.mark.parametrize(("blocks", "where", "parameters"), OWN)
@pytest.mark.parametrize("layers", [None, 1])
def test_so_do_families_of_ones_own_closed_or_not(blocks, where, parameters, layers):
    for ell in (2, 5):
        assert_same_as_the_matrix(
            eb.Family(blocks, where, layers=layers).at(L=8, **parameters), ell
        )


def test_sc_is_exact_on_a_net_far_too_large_to_list():
    net = eb.family("monotone-net", L=300, m=20, D=4, h=12)
    assert eb.bounds.sc(net, 200).Q("0.1") == eb.overfitting(net, 200).Q("0.1")


@pytest.mark.parametrize("ell", [3, 6 * 10**8, 10**9 - 2])
def test_a_billion_objects_with_few_errors(ell):
    chain = eb.family("monotone-chain", L=10**9, m=5, D=20)
    law, sc, eps = eb.overfitting(chain, ell), eb.bounds.sc(chain, ell), Fraction(1, 10**9)
    assert (sc.Q(eps), sc.quantile("0.9")) == (law.Q(eps), law.quantile("0.9"))
    singles = [eb.overfitting(eb.family("single", L=10**9, m=m), ell) for m in range(5, 26)]
    assert eb.bounds.union(chain, ell).Q(eps) == sum(single.Q(eps) for single in singles)


@pytest.mark.parametrize(("blocks", "where", "parameters"), OWN)
def test_the_short_denominator_of_a_large_sample_changes_nothing(blocks, where, parameters):
    family = eb.Family(blocks, where).at(L=1500, **parameters)
    direct, listed = (eb.bounds.sc(each, 700) for each in (family, family.matrix()))
    assert all(direct.Q(Fraction(i, 900)) == listed.Q(Fraction(i, 900)) for i in range(-9, 9))


def test_contributions_are_keyed_by_the_indices():
    bound = eb.bounds.sc(eb.family("monotone-chain", L=4, m=1, D=1), 2)
    assert bound.contribution(-1) == {(0,): Fraction(1, 2), (1,): Fraction(1, 2)}


def test_numbers_need_neither_sympy_nor_numpy():
    code = (
        "import sys, exactbounds as eb;"
        "eb.bounds.sc(eb.family('ball', L=30, m=5, r=3), 15).Q('0.1');"
        "assert not {'sympy', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
