import random
from fractions import Fraction
from math import comb

import pytest
from gmpy2 import mpq

import exactbounds as eb
from exactbounds.errors import InputError, LimitError
from exactbounds.exact.searching import first_true
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import mass, tail
from exactbounds.exact.vc import worst_tail, worst_threshold

SMALL = [(L, ell) for L in range(2, 11) for ell in range(1, L)]


@pytest.mark.parametrize("guess", [-100, 0, 3, 7, 100])
def test_the_guess_does_not_change_the_answer(guess):
    for answer in range(10):
        assert first_true(lambda n, answer=answer: n >= answer, 0, 8, guess) == answer


def test_the_inverses_at_and_between_the_values_of_H():
    for L, ell in SMALL:
        for m in range(L + 1):
            for z in range(ell + 1):
                value = tail(L, ell, m, z)
                for level in (value, value + mpq(1, 10**6), value - mpq(1, 10**6)):
                    if 0 < level <= 1:
                        least = min(s for s in range(L) if tail(L, ell, m, s) >= level)
                        assert eb.invert_H_in_z(L, ell, m, level) == least
                    if 0 <= level < 1:
                        most = max(n for n in range(L + 1) if tail(L, ell, n, z) > level)
                        assert eb.invert_H_in_m(L, ell, z, level) == most


@pytest.mark.parametrize(
    ("L", "ell", "count", "level"),
    [
        (20_000, 8000, 3000, "0.05"),
        (20_000, 8000, 3000, "1e-400"),
        (10**9, 3 * 10**8, 200, "0.01"),
        (10**9, 500, 40, "0.999"),
    ],
)
def test_large_inverses_sit_where_H_crosses_the_level(L, ell, count, level):
    z, m = eb.invert_H_in_z(L, ell, count, level), eb.invert_H_in_m(L, ell, count, level)
    assert tail(L, ell, count, z - 1) < Fraction(level) <= tail(L, ell, count, z)
    assert tail(L, ell, m + 1, count) <= Fraction(level) < tail(L, ell, m, count)


def test_remark_2_3_the_bound_fails_on_at_most_eta_of_the_splits():
    for L, ell in SMALL:
        for eta in (Fraction(0), Fraction(1, 10), Fraction(1, 2)):
            bounds = [eb.control_errors_bound(L, ell, s, eta) for s in range(ell + 1)]
            assert max(bounds) == L - ell
            for m in range(L + 1):
                assert sum(mass(L, ell, m, s) for s, b in enumerate(bounds) if m - s > b) <= eta


def test_remark_2_4_the_approximation_its_error_and_its_distance():
    for L, ell in [*SMALL, (60, 30), (90, 7), (50, 49)]:
        for m in range(L + 1):
            p = Fraction(m, L)
            terms = [comb(ell, s) * p**s * (1 - p) ** (ell - s) for s in range(ell + 1)]
            errors = [term - mass(L, ell, m, s) for s, term in enumerate(terms)]
            assert eb.binomial_distance(L, ell, m) == sum(map(abs, errors)) / 2
            for s in {0, ell // 2, ell}:
                assert eb.binomial_approximation(L, ell, m, s) == (terms[s], errors[s])
                sums = sum(terms[: s + 1]), sum(errors[: s + 1])
                assert eb.binomial_approximation(L, ell, m, s, cumulative=True) == sums
    assert (
        eb.binomial_approximation(10, 5, 3, -1) == eb.binomial_approximation(10, 5, 3, 6) == (0, 0)
    )


def test_formula_3_1_is_the_maximum_over_every_m():
    cases = [(L, ell, mpq(n, 12)) for L, ell in SMALL for n in range(-1, 14)]
    cases += [(300, ell, mpq(n, 1000)) for ell in (1, 150, 211, 299) for n in (1, 50, 400, 999)]
    for L, ell, eps in cases:
        worst = max(tail(L, ell, m, Splits(L, ell).threshold(m, eps)) for m in range(L + 1))
        assert eb.vc_bound(L, ell, 7, eps) == 7 * worst


def test_the_quantile_search_finds_the_step_with_and_without_the_error_counts():
    rng = random.Random(2)
    for _ in range(400):
        L = rng.choice([2, 5, 12, 60, 1001])
        splits, least = Splits(L, rng.randint(1, L - 1)), rng.randint(0, L)
        errors = range(least, min(L, least + rng.choice([0, 2, 30])) + 1)
        deltas = []
        for n in rng.choices(errors, k=10):
            train = rng.randint(max(0, n - splits.k), min(n, splits.ell))
            deltas.append(splits.delta(train, n - train))

        def Q(eps, deltas=deltas):
            return mpq(sum(delta >= eps for delta in deltas), 10)

        p = mpq(rng.randint(1, 19), 20)
        expected = max(delta for delta in deltas if Q(delta) >= 1 - p)
        assert splits.quantile(Q, p) == splits.quantile(Q, p, errors) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eb.invert_H_in_z(10, 5, 11, 0.5), "0 <= m <= L"),
        (lambda: eb.invert_H_in_z(10, 5, 3, 0), "0 < p <= 1"),
        (lambda: eb.invert_H_in_m(10, 0, 0, 0.5), "1 <= ell <= L - 1"),
        (lambda: eb.invert_H_in_m(10, 5, 2, 1), "0 <= eta < 1"),
        (lambda: eb.control_errors_bound(10, 5, 6, 0.05), "0 <= s <= ell"),
        (lambda: eb.binomial_approximation(10, 5, 3, "1/2"), "s must be an integer"),
        (lambda: eb.vc_bound(10, 5, 0, 0.1), "at least one algorithm"),
    ],
)
def test_bad_input_names_the_condition(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_work_past_the_limits_is_refused():
    with pytest.raises(LimitError):
        eb.vc_bound(10**9, 10**8, 1, "0.1")
    with pytest.raises(LimitError):
        eb.binomial_distance(10**9, 10**8, 3)


def test_the_vc_threshold_inverts_the_vc_maximum():
    rng = random.Random(5)
    for L, ell in [*SMALL, (60, 30), (61, 7), (200, 190), (400, 200)]:
        splits, m = Splits(L, ell), rng.randint(1, L - 1)
        attained = tail(L, ell, m, rng.randint(0, m) // 2)
        levels = [mpq(1, 2), mpq(1, 20), mpq(1, 10**80), 1 - mpq(1, 10**30)]
        levels += [attained + tiny for tiny in (0, mpq(1, 10**200)) if 0 < attained < 1]
        for level in levels:
            eps = worst_threshold(splits, level)
            assert worst_tail(splits, eps) >= level > worst_tail(splits, eps + mpq(1, L**3))
