"""The fast routes, at sizes that enumeration cannot reach, against slower twins."""

import pickle
import random
import subprocess
import sys
from fractions import Fraction

import pytest
from gmpy2 import mpq

import exactbounds as eb
from exactbounds.errors import LimitError
from exactbounds.laws.counted import random_chains, scale
from exactbounds.laws.counted.general import GeneralLaw, whole_law
from exactbounds.laws.law import METHODS, Law
from tests import corpus
from tests.cases import baseline
from tests.laws.counted.judge import assert_matches_enumeration

MEDIUM = [
    ("single", {"m": 30}),
    ("pair", {"m0": 20, "m1": 11, "m2": 14}),
    ("pair", {"m0": 3, "m1": 40, "m2": 7}),
    ("pair", {"m0": 45, "m1": 30, "m2": 30}),
    ("monotone-chain", {"m": 25, "D": 40}),
    ("unimodal-chain", {"m": 25, "D": 14, "D2": 9}),
    ("unit-neighborhood", {"m": 25, "D": 30}),
    ("chain-bundle", {"m": 15, "D": 4, "h": 4}),
    ("monotone-net", {"m": 15, "D": 4, "h": 3, "step": 2}),
    ("monotone-net", {"m": 15, "D": 4, "h": 4, "layers": 5}),
    ("unimodal-net", {"m": 15, "D": 3, "h": 2}),
    ("unimodal-net", {"m": 15, "D": 2, "h": 2, "step": 3, "layers": 10}),
    ("interval-layer", {"m": 20, "r": 25, "rho": 12}),
    ("ball", {"m": 12, "r": 7}),
    ("ball", {"m": 12, "r": 9, "layers": 8}),
    ("ball-layer", {"m": 14, "r": 10}),
]


def answers(law, thresholds):
    return (
        [law.Q(eps) for eps in thresholds],
        law.eof(),
        law.quantile("0.9"),
        law.joint(),
        law.expect("control**2"),
        law.selection(),
        law.contribution(thresholds[2]),
    )


def thresholds_for(L):
    return [Fraction(n, L) for n in (-9, 0, 7, 16, 41, 120)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "sizes"), MEDIUM)
def test_each_fast_route_equals_the_general_one(name, sizes, method):
    for L, ell in [(110, 50), (110, 97), (110, 6)]:
        law = eb.overfitting(eb.family(name, L=L, **sizes), ell, method)
        assert not isinstance(law, GeneralLaw)
        if law.shape.members.indexed:
            twin = whole_law(law.setting, law.splits)
            assert answers(law, thresholds_for(L)) == answers(twin, thresholds_for(L))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "sizes"), MEDIUM)
def test_short_denominators_change_nothing(name, sizes, method, monkeypatch):
    L, ell = 2500, 1100
    family = eb.family(name, L=L, **sizes)
    short = answers(eb.overfitting(family, ell, method), thresholds_for(L))
    monkeypatch.setattr(scale, "_LARGE_SAMPLE", L + 1)
    assert answers(eb.overfitting(family, ell, method), thresholds_for(L)) == short


def test_harmonic_sums_on_every_small_star(monkeypatch):
    monkeypatch.setattr(random_chains, "_MANY_LEVELS", 0)
    rng = random.Random(3)
    star = "t + u == 0 or t + v == 0 or u + v == 0"
    for _ in range(30):
        a, b, c, m, rest = (rng.randint(low, low + 2) for low in (1, 1, 0, 0, 0))
        L = a + b + c + m + rest // 2
        family = eb.Family(f"errors({m}), chain(t, {a}), chain(u, {b}), chain(v, {c})", star)
        assert_matches_enumeration(family.at(L=L), rng.randint(1, L - 1), "randomized")


@pytest.mark.parametrize(
    ("name", "sizes", "method"),
    [
        ("pair", {"m0": 150, "m1": 60, "m2": 90}, "pessimistic"),
        ("unimodal-chain", {"m": 150, "D": 200, "D2": 130}, "pessimistic"),
        ("interval-layer", {"m": 150, "r": 100, "rho": 20}, "pessimistic"),
        ("monotone-chain", {"m": 100, "D": 200}, "randomized"),
        ("chain-bundle", {"m": 100, "D": 90, "h": 2}, "randomized"),
        ("chain-bundle", {"m": 100, "D": 8, "h": 9}, "randomized"),
        ("unimodal-net", {"m": 60, "D": 5, "h": 3}, "randomized"),
    ],
)
def test_a_sweep_equals_the_printed_formulas(name, sizes, method):
    sizes, ell = {"L": 700, **sizes}, 310
    law = eb.overfitting(eb.family(name, **sizes), ell, method)
    for eps in (Fraction(-1, 20), Fraction(1, 30), Fraction(0), Fraction(1, 5)):
        assert law.Q(eps) == baseline.q(name, sizes, ell, method, eps)


@pytest.mark.parametrize("case", corpus.lines("large.jsonl"), ids=lambda case: case["family"])
def test_the_large_cases(case):
    law = eb.overfitting(eb.family(case["family"], **case["params"]), case["ell"], case["method"])
    Q, prime = law.Q(case["eps"]), 2**61 - 1
    assert Q.numerator * pow(Q.denominator, -1, prime) % prime == int(case["q_mod"])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "sizes"), MEDIUM)
def test_a_billion_objects(name, sizes, method):
    law = eb.overfitting(eb.family(name, L=10**9, **sizes), 4 * 10**8, method)
    eps, joint = Fraction(7, 10**9), law.joint()
    overfitting = (p for cell, p in joint.items() if law.splits.delta(*cell) >= eps)
    assert law.Q(eps) == sum(overfitting) == sum(law.contribution(eps).values())
    assert sum(joint.values()) == sum(law.selection().values()) == 1
    assert law.eof() == law.expect("delta")


@pytest.mark.parametrize(
    ("blocks", "where", "name", "sizes"),
    [
        (
            "chain(a, 9), errors(5), chain(b, 9)",
            "not (a > 0 and b >= 1)",
            "unimodal-chain",
            {"D": 9},
        ),
        ("errors(5), chain(a, 9, copies=2)", "Min(a[1], a[2]) < 1", "unimodal-chain", {"D": 9}),
        ("free(e, 5), chain(a, 20)", "e >= 5 and 2*a < 19", "monotone-chain", {"D": 9}),
        ("errors(2), errors(3), free(a, 9)", "a == 0 or a == 1", "unit-neighborhood", {"D": 9}),
        ("errors(5), free(a, 9)", "3 < a < 5", "interval-layer", {"r": 9, "rho": 4}),
        ("free(b, L - 5), free(a, 5)", "not b > a - 2", "ball", {"r": 3}),
        (
            "errors(5), chain(a, 9, copies=6)",
            "sum(a) < 4",
            "monotone-net",
            {"D": 9, "h": 6, "layers": 3},
        ),
    ],
)
def test_another_spelling_takes_the_same_route(blocks, where, name, sizes):
    for method in METHODS:
        own = eb.overfitting(eb.Family(blocks, where).at(L=100), 40, method)
        listed = eb.overfitting(eb.family(name, L=100, m=5, **sizes), 40, method)
        assert type(own) is type(listed)
        assert own.joint() == listed.joint()


def test_many_copies_of_a_part_that_is_no_star():
    blocks = "errors(4), free(t, 1, copies=12), chain(u, 1, copies=12)"
    own = eb.Family(blocks, "t[j] + u[j] <= 1").at(L=60)
    net = eb.family("unimodal-net", L=60, m=4, D=1, h=12)
    for method in METHODS:
        assert eb.overfitting(own, 25, method).joint() == eb.overfitting(net, 25, method).joint()


def test_the_figure_of_frey():
    chain = eb.family("monotone-chain", L=100, m=20, D=40)
    values = [round(float(eb.overfitting(chain, 60, method).Q("0.05")), 6) for method in METHODS]
    assert values == [0.325598, 0.220980, 0.274692]


def test_the_threshold_is_exact_where_floats_fail():
    assert round(float(eb.overfitting(eb.family("single", L=100, m=9), 50).Q(0.14)), 5) == 0.01543


@pytest.mark.parametrize(
    ("family", "method", "question"),
    [
        (eb.family("single", L=10**10, m=10**9), "pessimistic", "Q"),
        (eb.family("pair", L=10**7, m0=10**6, m1=10**6, m2=10**6), "pessimistic", "Q"),
        (eb.family("monotone-chain", L=10**9, m=10, D=10**8), "randomized", "Q"),
        (eb.family("monotone-chain", L=10**6, m=10**5, D=10**4), "pessimistic", "joint"),
        (eb.family("monotone-net", L=1000, m=50, D=10, h=20), "pessimistic", "selection"),
        (eb.family("monotone-net", L=1000, m=50, D=10, h=40, layers=10), "randomized", "Q"),
        (eb.family("unimodal-net", L=10**6, m=10**5, D=1000, h=100), "randomized", "Q"),
        (eb.family("ball", L=10**6, m=10**5, r=10**5), "randomized", "Q"),
        (eb.Family("chain(t, 9, copies=40)", "nonzero(t) <= 2").at(L=999), "pessimistic", "Q"),
        (eb.Family("chain(t, 50), chain(u, 50)", "t + u == 50").at(L=10**8), "pessimistic", "Q"),
    ],
    ids=str,
)
def test_work_too_large_is_refused(family, method, question):
    law = eb.overfitting(family, family.values["L"] // 2, method)
    with pytest.raises(LimitError, match=r"limit|more than"):
        getattr(law, question)(*[0] * (question == "Q"))


def test_a_numeric_law_loads_neither_sympy_nor_numpy():
    program = (
        "import sys, exactbounds as eb\n"
        "law = eb.overfitting(eb.family('unimodal-net', L=40, m=4, D=3, h=2), 20, 'randomized')\n"
        "law.Q('0.1'), law.eof(), law.joint(), law.selection(), law.expect('control/k')\n"
        "sys.exit(bool({'sympy', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_a_law_that_has_been_used_still_pickles():
    law = eb.overfitting(eb.family("unimodal-net", L=20, m=2, D=2, h=2), 10, "randomized")
    assert law.Q("0.1") == pickle.loads(pickle.dumps(law)).Q("0.1")


def test_eps_may_stay_a_symbol():
    from exactbounds.symbols import eps

    law = eb.overfitting(eb.family("unimodal-chain", L=12, m=2, D=3), 5, "randomized")
    assert law.Q() == law.Q(eps) == law.Q("eps")
    assert eb.evaluate(law.Q(), eps="1/5") == law.Q("1/5")
    assert eb.evaluate(law.P(), t=2, u=0) == law.selection()[2, 0]
    assert eb.evaluate(law.contribution(), t=0, u=1, eps="1/5") == law.contribution("1/5")[0, 1]
    assert "randomized" in repr(law)


POLYNOMIALS = ["3", "control/k", "delta**2 - train*control/7", "-(train - ell/3)**3*delta"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "sizes"), MEDIUM)
def test_moments_equal_the_sum_over_the_joint_law(name, sizes, method):
    for L, ell in [(110, 50), (110, 97), (110, 6), (10**9, 10**8)]:
        law = eb.overfitting(eb.family(name, L=L, **sizes), ell, method)
        for text in POLYNOMIALS:
            assert law.expect(text) == law.expect(f"Max({text}, {text})")


def test_a_moment_needs_no_joint_law():
    law = eb.overfitting(eb.family("monotone-chain", L=10**5, m=10**4, D=1000), 60_000)
    assert law.expect("delta") == law.eof()
    assert law.expect("train") == 6000  # a chain adds no training error


@pytest.mark.parametrize("method", METHODS)
def test_a_band_of_many_rows_equals_the_sum_over_the_joint_law(method):
    for name, sizes in [("monotone-net", {"D": 12, "step": 2}), ("chain-bundle", {"D": 70})]:
        law = eb.overfitting(eb.family(name, L=400, m=90, h=4, **sizes), 290, method)
        for eps in (mpq(-1, 10), mpq(1, 50), mpq(1, 3)):
            assert law.tail(eps) == Law.tail(law, eps)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("blocks", "where"),
    [
        ("errors(2), chain(t, 2), free(u, 3), free(v, 2)", "2 <= u + v and t + u + 2*v <= 5"),
        ("errors(1), free(u, 4), chain(t, 2, step=2)", "u != 2 and t + u <= 4"),
        ("errors(2), chain(t, 3), free(u, 4)", "u >= 1"),
    ],
)
def test_chains_and_free_blocks_together(blocks, where, method):
    for ell in (2, 5, 8):
        assert_matches_enumeration(eb.Family(blocks, where).at(L=10), ell, method)


def test_dividing_last_changes_nothing():
    family = eb.Family("errors(30), chain(t, 14), free(u, 16)", "t + u <= 18").at(L=120)
    law = eb.overfitting(family, 50, "randomized")
    assert type(law) is not GeneralLaw
    assert answers(law, thresholds_for(120)) == answers(
        GeneralLaw(law.setting, law.splits), thresholds_for(120)
    )


@pytest.mark.parametrize("name", ["monotone-chain", "unimodal-chain", "unit-neighborhood"])
def test_the_points_of_a_sweep_share_work_and_stay_exact(name):
    swept = eb.sweep(
        eb.family(name, L=1200), m=[200, 201, 900], ell=[500, 502], D=[0, 3, 40], eps=[0, "0.03"]
    )
    for row in swept.rows():
        sizes = {"L": 1200, "m": row["m"], "D": row["D"]}
        assert row["Q"] == baseline.q(name, sizes, row["ell"], "pessimistic", row["eps"])


@pytest.mark.parametrize("lengths", [(50, 45), (44, 3, 0), (42, 42, 17, 1)])
def test_harmonic_sums_equal_dense_polynomials(lengths, monkeypatch):
    names = "tuvw"[: len(lengths)]
    chains = ", ".join(f"chain({t}, {D})" for t, D in zip(names, lengths, strict=True))
    star = " + ".join(f"Iverson({t} >= 1)" for t in names) + " <= 1"
    for L, ell in [(160, 60), (160, 117), (1500, 700)]:
        family = eb.Family(f"errors(30), {chains}", star).at(L=L)
        found = []
        for many in (0, L):
            monkeypatch.setattr(random_chains, "_MANY_LEVELS", many)
            found.append(answers(eb.overfitting(family, ell, "randomized"), thresholds_for(L)))
        assert found[0] == found[1]


def test_the_moments_of_a_pair_need_no_joint_law():
    law = eb.overfitting(eb.family("pair", L=10**4, m0=1500, m1=500, m2=520), 6000, "randomized")
    assert law.expect("delta") == law.eof()
    assert "counts" not in vars(law)
