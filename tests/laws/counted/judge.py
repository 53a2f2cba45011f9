"""Comparing a family's law with the enumeration of all splits of its matrix."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import exactbounds as eb
from tests.cases import oracle


def contributions(columns, ell, method, eps):
    """For each column, the probability that it is chosen and overfits."""
    L, masks = len(columns[0]), [int(column, 2) for column in columns]
    shares = [Fraction(0)] * len(masks)
    for objects in combinations(range(L), ell):
        train = sum(1 << i for i in objects)
        errors = [(mask & train).bit_count() for mask in masks]
        least = min(errors)
        chosen = [i for i, count in enumerate(errors) if count == least]
        if method != "randomized":
            best = max if method == "pessimistic" else min
            chosen = [best(chosen, key=lambda i: masks[i].bit_count())]
        for i in chosen:
            if oracle.delta(least, masks[i].bit_count() - least, L, ell) >= eps:
                shares[i] += Fraction(1, len(chosen) * comb(L, ell))
    return shares


def by_key(keys, shares):
    totals = Counter()
    for key, share in zip(keys, shares, strict=True):
        totals[key] += share
    return dict(totals)


def assert_has_joint_law(law, joint):
    """The joint law, and Q at, between and beyond the values of delta, the mean and quantiles."""
    L, ell = law.L, law.ell
    deltas = sorted({oracle.delta(*cell, L, ell) for cell in joint})
    for eps in [-2, *deltas, *(delta + Fraction(1, 10**6) for delta in deltas), 2]:
        assert law.Q(eps) == oracle.overfitting_probability(joint, L, ell, eps), eps
    assert law.eof() == law.expect("delta") == oracle.expected_overfitting(joint, L, ell)
    assert law.joint() == joint
    for p in (Fraction(1, 10), Fraction(1, 2), Fraction(19, 20)):
        likely = [d for d in deltas if oracle.overfitting_probability(joint, L, ell, d) >= 1 - p]
        assert law.quantile(p) == max(likely)
    return deltas


def assert_matches_enumeration(family, ell, method):
    law = eb.overfitting(family, ell, method)
    keys, columns = zip(*family.members.columns(law.L), strict=True)
    joint, selection = oracle.solve(columns, ell, method)
    deltas = assert_has_joint_law(law, joint)
    assert law.selection() == by_key(keys, selection)
    eps = deltas[len(deltas) // 2]
    assert law.contribution(eps) == by_key(keys, contributions(columns, ell, method, eps))
