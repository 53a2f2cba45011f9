"""Random descriptions: the formula, the number and the enumerated matrix must agree."""

import random
from fractions import Fraction

import pytest

import exactbounds as eb
from exactbounds.errors import InputError, UnfinishedError
from exactbounds.laws.derived import Formulas
from tests.laws.derived.agreement import METHODS, check_against_matrix, random_point, value

SIZES = ("D", "D", "r", "1", "2")
BOUNDS = ("n", "n", "1", "2", "3", "D")


def random_block(rng, index):
    size = rng.choice(SIZES)
    kinds = [f"chain({index}, {size})", f"free({index}, {size})", f"chain({index}, {size}, step=2)"]
    return rng.choices(kinds, weights=[5, 4, 1])[0]


def random_condition(rng, indices, depth=1):
    if depth and rng.random() < 0.4:
        parts = [random_condition(rng, indices, depth - 1) for _ in range(2)]
        return f"({parts[0]}) {rng.choice(['and', 'or'])} ({parts[1]})"
    chosen = rng.sample(indices, rng.randint(1, len(indices)))
    form = " + ".join(rng.choice(["", "", "", "", "2*", "3*", "-"]) + name for name in chosen)
    bound = rng.choice(BOUNDS)
    shapes = [f"{form} <= {bound}", f"not {form} > {bound}", f"{chosen[0]} == 0"]
    shapes += [f"{form} == {bound}", f"{form} >= {bound}"]
    return rng.choices(shapes, weights=[6, 1, 2, 1, 1])[0]


def random_family(rng, most_blocks=2):
    indices = ["t", "u", "v"][: rng.randint(1, most_blocks)]
    blocks = [random_block(rng, index) for index in indices]
    if rng.random() < 0.25:
        blocks[0] = f"{blocks[0][:-1]}, copies={rng.choice([1, 2, 2, 4])})"
        indices[0] = rng.choice(["t[j]", "t[j]", "sum(t)", "nonzero(t)"])
    where = random_condition(rng, indices) if rng.random() < 0.9 else None
    blocks = ["errors(m)"] * (rng.random() < 0.7) + blocks
    return eb.Family(", ".join(blocks), where, layers="n" if rng.random() < 0.1 else None)


def check_description(family, method, rng, points=4):
    """The number of points checked; 0 if the description is refused."""
    formulas = Formulas(family, None, method)
    try:
        Q = formulas.Q()
    except UnfinishedError as error:
        assert "not closed" in str(error)
        return 0
    except InputError as error:
        assert "empty" in str(error)
        return 0
    checked = 0
    for _ in range(20 * points):
        point = random_point(rng, family)
        if checked < points and check_against_matrix(formulas, point):
            numeric = family.at(**{name: point[name] for name in family.parameters})
            law, eps = (
                eb.overfitting(numeric, point["ell"], method),
                Fraction(rng.randint(-2, 6), 6),
            )
            assert value(Q, **point, eps=eps) == law.Q(eps)
            checked += 1
    return checked


@pytest.mark.parametrize("method", METHODS)
def test_formula_number_and_matrix_agree(method):
    rng = random.Random(method)
    counts = [check_description(random_family(rng), method, rng) for _ in range(7)]
    assert sum(map(bool, counts)) >= 4
