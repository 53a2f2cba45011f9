"""Sym(A) against trying every permutation."""

from itertools import combinations, permutations
from math import comb, factorial

import pytest

import exactbounds as eb
from exactbounds.errors import LimitError
from tests.cases import oracle
from tests.laws.matrix.matrices import real, small_cases


def symmetry_of(columns):
    return eb.Symmetry(eb.ErrorMatrix.from_columns(columns))


def generated(generators, L):
    group = [tuple(range(L))]
    for element in group:
        group += {tuple(move[x] for x in element) for move in generators}.difference(group)
    return set(group)


def orbits(sets, group):
    return {frozenset(frozenset(move[x] for x in each) for move in group) for each in sets}


def doubled(columns):
    """With each column's mirror image, so that there is some symmetry to find."""
    return columns + [column[::-1] for column in columns]


def test_small_matrices_against_all_permutations():
    for number, (columns, ell) in enumerate(small_cases(120, seed=10, most=6)):
        columns = doubled(columns[:3]) if number % 2 else columns
        L, symmetry = len(columns[0]), symmetry_of(columns)
        errors = [frozenset(x for x in range(L) if column[x] == "1") for column in columns]
        group = {
            move
            for move in permutations(range(L))
            if {frozenset(move[x] for x in each) for each in errors} == set(errors)
        }
        assert symmetry.order == len(group)
        assert generated(symmetry.generators, L) == group
        found = {frozenset(errors[a] for a in orbit) for orbit in symmetry.algorithm_orbits}
        assert found == orbits(errors, group)
        splits = symmetry.split_orbits(ell)
        assert len(splits) == len(orbits(combinations(range(L), ell), group))
        assert all(len(*orbits([training], group)) == size for training, size in splits)
        assert sum(size for _, size in splits) == comb(L, ell)


def test_the_cube_the_ball_and_the_cycle_of_the_slides():
    assert symmetry_of(oracle.build("cube", L=8)).order == factorial(8)
    assert symmetry_of(oracle.build("ball", L=9, m=4, r=2)).order == factorial(4) * factorial(5)
    assert symmetry_of(["10011", "11001", "11100", "01110", "00111"]).order == 10


def test_the_fano_plane():
    lines = ["".join("01"[(x - shift) % 7 in (0, 1, 3)] for x in range(7)) for shift in range(7)]
    assert symmetry_of(lines).order == 168


def test_an_order_too_large_for_a_float_is_exact():
    bundle = oracle.build("chain-bundle", L=70, m=3, D=2, h=30)
    assert symmetry_of(bundle).order == factorial(30) * factorial(3) * factorial(7)


def test_too_many_orbits_of_splits_are_refused():
    with pytest.raises(LimitError, match="limit for listing"):
        eb.Symmetry(real("walk-liver-276-512")[0]).split_orbits(221)
