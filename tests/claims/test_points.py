from itertools import islice, pairwise, product, takewhile
from random import Random

import pytest
from gmpy2 import mpq

from exactbounds.claims.points import Space
from exactbounds.claims.text import parse
from exactbounds.errors import LimitError
from tests.cases import check_corpus

DOMAINS = [
    ["1 <= ell <= L - 1", "0 <= m <= L"],
    ["1 <= ell <= L - 1", "k == L - ell", "D >= k"],
    ["a + b == 3 or a - b > 4", "not (a == 1 or b < -2)"],
    ["not 0 <= a <= b", "a != b"],
    ["2*a == 3*b + 1"],
    ["N == a*b", "N >= 2"],
    ["n == m/2"],
    ["Abs(a) + Abs(b) <= 3 or a*b == 12"],
    ["1/a > 0", "b == c", "c == b"],
]


def space_of(given, *about):
    return Space([parse(text) for text in given], [parse(text) for text in about])


def is_inside(given, point):
    try:
        return check_corpus.satisfies(given, point)
    except check_corpus.Undefined:
        return False


@pytest.mark.parametrize("given", DOMAINS, ids=str)
def test_every_small_point_comes_once_and_in_order_of_size(given):
    space, names = space_of(given), check_corpus.free_symbols(*given)
    found = list(takewhile(lambda point: space.size(point) <= 4, space.smallest_first()))
    sizes = [space.size(point) for point in found]
    assert sizes == sorted(sizes)
    ranges = [range(-4, 5) if name in space.chosen else range(-16, 17) for name in names]
    box = (dict(zip(names, values, strict=True)) for values in product(*ranges))
    expected = [tuple(point.values()) for point in box if is_inside(given, point)]
    assert expected
    assert sorted(tuple(point[name] for name in names) for point in found) == expected


@pytest.mark.parametrize("given", DOMAINS, ids=str)
def test_far_points_lie_in_the_domain(given):
    space, rng = space_of(given), Random(1)
    found = [point for _ in range(200) if (point := space.far(12, rng))]
    assert found
    assert all(is_inside(given, point) for point in found)


def test_a_far_domain_is_entered_at_its_corner():
    points = space_of(["L >= 10000000", "1 <= ell < L", "m + ell >= L"]).smallest_first()
    assert next(points)["L"] == 10**7


def test_a_finite_domain_ends():
    assert len(list(space_of(["0 <= a <= b <= 3"]).smallest_first())) == 10
    assert list(space_of([]).smallest_first()) == [{}]
    assert list(space_of(["n >= 1", "2*n <= 1"]).smallest_first()) == []


def test_a_domain_without_points_is_not_searched_for_ever():
    with pytest.raises(LimitError):
        next(space_of(["n*n == 2"]).smallest_first())


def test_many_symbols():
    given = [" <= ".join(["0", *"abcdefghijkl"])]
    assert len(list(islice(space_of(given).smallest_first(), 500))) == 500


def test_eps_takes_every_deviation_and_a_value_in_every_gap():
    formula = "Sum(H(L, ell, m, ell/L*(m + d - eps*(L - ell))), (d, 0, 3))"
    values = space_of([], formula).rational_values("eps", {"L": 7, "ell": 3, "m": 2})
    deviations = sorted(
        {mpq(control, 4) - mpq(train, 3) for control in range(5) for train in range(4)}
    )
    assert set(deviations) <= set(values)
    for low, high in pairwise(deviations):
        assert any(low < value < high for value in values)


def test_a_narrow_window_and_an_equation_on_rationals():
    assert mpq(1, 1000) < next(space_of(["1/1000 < eps < 1/999"]).smallest_first())["eps"]
    points = list(space_of(["3*x + 7*y == 1"]).smallest_first())
    assert len(points) > 5
    assert all(3 * point["x"] + 7 * point["y"] == 1 for point in points)
