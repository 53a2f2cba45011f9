"""Linear integer arithmetic against enumeration of a box."""

from itertools import product
from random import Random

from exactbounds.claims.affine import Affine
from exactbounds.claims.linear import implies, is_empty, tight

a, b, c = map(Affine.of, "abc")
BOX = [4 + v * side for v in (a, b, c) for side in (1, -1)]
POINTS = [dict(zip("abc", values, strict=True)) for values in product(range(-4, 5), repeat=3)]


def holds(row, point):
    return row.constant + sum(slope * point[name] for name, slope in row.terms) >= 0


def random_row(rng):
    return Affine.build({name: rng.randint(-3, 3) for name in "abc"}, rng.randint(-6, 6))


def test_empty_is_never_wrong_and_seldom_missed():
    rng, empty, missed = Random(1), 0, 0
    for _ in range(800):
        rows = [random_row(rng) for _ in range(rng.randint(2, 6))]
        rows += [-rows[0]] * (rng.random() < 0.3)
        if any(all(holds(row, point) for row in rows) for point in POINTS):
            assert not is_empty(rows), rows
            assert not is_empty(rows + BOX), rows
        else:
            empty += 1
            missed += not is_empty(rows + BOX)
    assert empty > 150
    assert missed < empty / 10


def test_rows_are_rounded_to_the_integers():
    assert implies([2 * a - 1], a - 1)
    assert is_empty([a - 2 * b, 2 * b - a, a - 2 * c - 1, 2 * c + 1 - a])
    assert tight(4 * a - 6 * b + 3) == 2 * a - 3 * b + 1
    assert tight(2 * a - 1) == a - 1


def test_constant_rows():
    assert is_empty([Affine(constant=-1)])
    assert not is_empty([Affine()])
    assert not is_empty([])
