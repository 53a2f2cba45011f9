"""Small random matrices, and the definitions that the bounds are tested against."""

import random
from fractions import Fraction
from itertools import combinations

import exactbounds as eb


def random_matrices(count, seed, largest=7):
    """(matrix, ell). Columns mostly lie near one another, so the graph has edges and layers."""
    rng = random.Random(seed)
    for _ in range(count):
        L = rng.randint(2, largest)
        masks = [rng.getrandbits(L)]
        for _ in range(rng.randint(0, 9)):
            mask = rng.choice(masks)
            for _ in range(rng.choice([1, 1, 1, 2, 2, 5])):
                mask ^= 1 << rng.randrange(L)
            masks.append(mask)
        yield (
            eb.ErrorMatrix.from_columns([f"{mask:0{L}b}" for mask in masks]),
            rng.randint(1, L - 1),
        )


def every_eps(matrix, ell):
    """Every value that delta can take. All the functions compared are constant in between."""
    k = matrix.L - ell
    errors = set(matrix.errors.tolist())
    return sorted({Fraction(m - s, k) - Fraction(s, ell) for m in errors for s in range(m + 1)})


def error_sets(matrix):
    """{position: the objects on which the column errs}, for the distinct columns."""
    columns = matrix.columns()
    return {
        a: frozenset(x for x, bit in enumerate(columns[a]) if bit == "1") for a in matrix.positions
    }


def trainings(L, ell):
    return [frozenset(objects) for objects in combinations(range(L), ell)]


def overfits(a, training, L, eps):
    ell = len(training)
    return Fraction(len(a - training), L - ell) - Fraction(len(a & training), ell) >= eps


def generating(a, family):
    return frozenset().union(*(b - a for b in family if a < b and len(b) == len(a) + 1))


def prohibiting(a, family):
    return frozenset().union(*(a - b for b in family if b < a))


def share(event, L, ell):
    splits = trainings(L, ell)
    return Fraction(sum(map(event, splits)), len(splits))
