"""Compare every formula of a family with the enumeration of all splits of its matrix."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from gmpy2 import mpq

from exactbounds.claims.evaluation import compiled
from exactbounds.errors import InputError
from exactbounds.laws.derived import Formulas
from tests.cases import oracle

METHODS = oracle.METHODS


@cache
def derived(family, method, quantity):
    return getattr(Formulas(family, None, method), quantity)()


def formula_of(formulas, quantity):
    return derived(formulas.family, formulas.method, quantity)


def value(node, **point):
    point = {name: mpq(x) if isinstance(x, Fraction) else x for name, x in point.items()}
    result = compiled(node)(point)
    return Fraction(int(result.numerator), int(result.denominator))


def in_domain(formulas, point):
    return all(compiled(relation)(point) for relation in formulas.domain)


def thresholds(joint, L, ell):
    """0, a spread of the values that delta takes, and a point above each."""
    attained = sorted({oracle.delta(*cell, L, ell) for cell in joint})
    spread = attained[:: max(1, len(attained) // 3)]
    return sorted({Fraction(0), *spread, *(eps + Fraction(1, 3 * L * L) for eps in spread)})


def check_law(formulas, point, joint):
    """Q, the joint law and the mean at one point of the domain."""
    L, ell = point["L"], point["ell"]
    Q = formula_of(formulas, "Q")
    for eps in thresholds(joint, L, ell):
        expected = oracle.overfitting_probability(joint, L, ell, eps)
        assert value(Q, **point, eps=eps) == expected, (point, eps)
    assert value(formula_of(formulas, "eof"), **point) == oracle.expected_overfitting(
        joint, L, ell
    ), point


def check_cells(formulas, point, joint):
    formula, L, ell = formula_of(formulas, "joint"), point["L"], point["ell"]
    for cell in product(range(-1, ell + 2), range(-1, L - ell + 2)):
        found = value(formula, **point, train=cell[0], control=cell[1])
        assert found == joint.get(cell, 0), (point, cell)


def check_members(formulas, point, members, joint, chosen):
    """The probabilities of the indices, and the law of the extra errors."""
    by_indices, by_errors = Counter(), Counter()
    best = min(column.count("1") for _, column in members)
    for (indices, column), probability in zip(members, chosen, strict=True):
        by_indices[indices] += probability
        by_errors[column.count("1") - best] += probability
    extra = formula_of(formulas, "extra_errors")
    for d in range(point["L"] + 1):
        assert value(extra, **point, d=d) == by_errors[d], (point, d)
    if any(block.copies and str(block.copies).isidentifier() for block in formulas.family.blocks):
        return
    blocks = [block for block in formulas.family.flat().blocks if block.index]
    selection = formula_of(formulas, "selection")
    for indices in product(*(range(int(value(block.size, **point)) + 1) for block in blocks)):
        named = {block.index: index for block, index in zip(blocks, indices, strict=True)}
        assert value(selection, **point, **named) == by_indices[indices], (point, indices)


def check_against_matrix(formulas, point):
    """Everything at one point; False if the point is outside the domain."""
    family, L = formulas.family, point["L"]
    try:
        members = family.at(**{name: point[name] for name in family.parameters}).members.columns(L)
    except InputError:
        assert not in_domain(formulas, point), point
        return False
    assert in_domain(formulas, point), point
    joint, chosen = oracle.solve([column for _, column in members], point["ell"], formulas.method)
    check_law(formulas, point, joint)
    check_cells(formulas, point, joint)
    check_members(formulas, point, members, joint, chosen)
    return True


def random_point(rng, family, largest=7):
    """Small values for the parameters, drawn to the edges."""
    L = rng.randint(2, largest)
    point = {
        name: rng.choice([0, 0, 1, 1, 2, 2, 3, rng.randint(0, L)]) for name in family.parameters
    }
    return point | {"L": L, "ell": rng.randint(1, L - 1)}


def check_random_points(formulas, rng, count, largest=7):
    """Check up to `count` points of the domain, and say how many were found."""
    found = 0
    for _ in range(40 * count):
        found += check_against_matrix(formulas, random_point(rng, formulas.family, largest))
        if found == count:
            break
    return found
