import math
import random
from fractions import Fraction
from itertools import product

import pytest

from exactbounds.errors import LimitError, UndefinedError
from exactbounds.exact.binomials import (
    binomial,
    binomial_bits,
    binomial_row,
    binomial_sum,
    factorial,
    falling,
    lcm_up_to,
)
from exactbounds.exact.tails import mass, tail, tail_count
from exactbounds.exact.walker import TailWalker


def C(n, r):
    return math.comb(n, r) if 0 <= r <= n else 0


def slow_tail_count(L, ell, m, z):
    return sum(C(m, s) * C(L - m, ell - s) for s in range(z + 1))


def test_binomials_and_factorials_follow_the_zero_convention():
    for n, r in product(range(-3, 12), repeat=2):
        assert binomial(n, r) == C(n, r)
        assert falling(n, r) == (math.perm(n, r) if 0 <= r <= n else 0)
    assert binomial_row(4, 6) == [1, 4, 6, 4, 1, 0, 0]
    assert [factorial(n) for n in range(5)] == [1, 1, 2, 6, 24]
    with pytest.raises(UndefinedError):
        factorial(-1)


def test_long_thin_binomials():
    assert binomial(10**9, 5001) == math.comb(10**9, 5001)
    assert binomial(10**400, 3) == math.comb(10**400, 3)


@pytest.mark.parametrize(("n", "r"), [(10, 5), (1000, 3), (10**9, 2000), (10**400, 20), (999, 998)])
def test_the_estimate_of_size_is_a_close_upper_one(n, r):
    assert 0 <= binomial_bits(n, r) - math.log2(math.comb(n, r)) < 10


def test_sums_of_binomials():
    for n, first, last in [*product(range(7), range(-1, 8), range(-1, 8)), (900, 100, 430)]:
        assert binomial_sum(n, first, last) == sum(C(n, r) for r in range(first, last + 1))


def test_lcm_up_to():
    assert all(lcm_up_to(n) == math.lcm(*range(1, n + 1)) for n in range(130))


@pytest.mark.parametrize(
    "call",
    [
        lambda: binomial(10**12, 5 * 10**11),
        lambda: binomial(10**500, 10**400),
        lambda: factorial(10**10),
        lambda: factorial(10**500),
        lambda: falling(10**10, 10**9),
        lambda: tail(10**10, 5 * 10**9, 10**9, 5 * 10**8),
        lambda: tail_count(10**10, 5 * 10**9, 3, 1),
        lambda: mass(10**10, 5 * 10**9, 10**9, 5 * 10**8),
    ],
)
def test_huge_numbers_are_refused(call):
    with pytest.raises(LimitError):
        call()


def test_tails_are_total_on_the_integers():
    for L, ell, m, z in product(range(-2, 8), repeat=4):
        count, splits = slow_tail_count(L, ell, m, z), C(L, ell)
        assert tail_count(L, ell, m, z) == count
        assert tail(L, ell, m, z) == (Fraction(count, splits) if splits else 0)
        assert mass(L, ell, m, z) == tail(L, ell, m, z) - tail(L, ell, m, z - 1)


def test_long_tails_equal_the_direct_sum():
    rng = random.Random(1)
    for _ in range(20):
        L = rng.randint(300, 1200)
        ell, m = rng.randint(0, L), rng.randint(0, L)
        z = m * ell // L + rng.randint(-20, 20)
        count = slow_tail_count(L, ell, m, z)
        assert tail_count(L, ell, m, z) == count
        assert tail(L, ell, m, z) == Fraction(count, C(L, ell))


@pytest.mark.parametrize(("size", "stride"), [(3, 1), (6, 3), (200, 2), (200, 15)])
def test_the_walker_agrees_with_fresh_tails_on_and_off_the_support(size, stride):
    rng, walker = random.Random(size + stride), TailWalker()
    for _ in range(1500):
        point = [x * size + rng.randint(-stride, stride) * (1 + (size < 9)) for x in (4, 2, 2, 1)]
        assert walker.at(*point) == tail_count(*point), point
