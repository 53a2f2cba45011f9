"""Generating and prohibiting sets for one error matrix."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbounds.errors import InputError
from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import Numeric, fraction, integer, rational
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import tail_count
from exactbounds.laws.generating.placements import Placements, objects_of
from exactbounds.laws.law import checked_method
from exactbounds.matrices.error_matrix import ErrorMatrix
from exactbounds.prover.verdict import Verdict


class Term(NamedTuple):
    """coefficient * [all of `train` lies in training] * [all of `control` lies in control].

    `chosen` is one column, or for the randomized method all the training minimisers.
    Objects are row positions; `train` is the generating set and `control` the prohibiting set.
    """

    chosen: tuple[int, ...]
    train: tuple[int, ...]
    control: tuple[int, ...]
    coefficient: Fraction = Fraction(1)


class MatrixSets:
    """A system of terms whose sum is meant to be the indicator of each choice.

    >>> import exactbounds as eb
    >>> sets = eb.generating_sets(eb.ErrorMatrix.from_columns(["000", "100"]), ell=1)
    >>> sets.add(0, train=[0])
    >>> sets.add(1, control=[0])
    >>> sets.hypothesis().status, sets.Q("1/2")
    ('checked', Fraction(2, 3))
    """

    def __init__(self, matrix: ErrorMatrix, ell: object, method: str = "pessimistic") -> None:
        self.matrix, self.method = matrix, checked_method(method)
        self.splits = Splits.checked(matrix.L, ell)
        self.terms: list[Term] = []

    def add(
        self,
        chosen: int | Iterable[int],
        train: int | Iterable[int] = (),
        control: int | Iterable[int] = (),
        coefficient: Numeric = 1,
    ) -> None:
        """Add a term. Rows and columns count from 0; equal columns go by the first of them."""
        columns = _positions(chosen, self.matrix.D, "column")
        if repeats := set(columns).difference(self.matrix.masks):
            raise InputError(f"column {min(repeats)} repeats an earlier one; name that one")
        if not columns or (len(columns) > 1 and self.method != "randomized"):
            raise InputError("a term is for one column, or with the randomized method for several")
        sets = [_positions(objects, self.matrix.L, "row") for objects in (train, control)]
        if both := set(sets[0]).intersection(sets[1]):
            raise InputError(f"the two sets must be disjoint, but row {min(both)} is in both")
        weight = fraction(rational(coefficient, "the coefficient"))
        self.terms.append(Term(columns, sets[0], sets[1], weight))

    @property
    def is_simple(self) -> bool:
        """Whether it has the form of Hypothesis 4.1: one term for each choice, coefficient 1."""
        choices = [term.chosen for term in self.terms if term.coefficient == 1]
        return len(set(choices)) == len(self.terms)

    def identity(self) -> Verdict:
        """The verdict on identity (4.2): on every split the terms add up to 1."""
        placements = self._placements()
        total, scale = _total(self.terms, placements)
        words = "on every split the terms add up to 1"
        for i in np.flatnonzero(total != scale)[:1]:
            return self._refuted(
                words, placements.split(i), Fraction(int(total[i]), scale), 1, "the sum"
            )
        return self._checked(words)

    def hypothesis(self) -> Verdict:
        """The verdict on the hypothesis: on every split the terms indicate the method's choice."""
        placements = self._placements()
        actual = placements.choices(self.method)
        stated = defaultdict(list)
        for term in self.terms:
            stated[term.chosen].append(term)
        words = f"on every split the terms indicate the choice of the {self.method} method"
        for chosen in sorted({*stated, *actual}):
            total, scale = _total(stated[chosen], placements)
            truth = np.zeros(len(total), dtype=total.dtype)
            truth[actual.get(chosen, [])] = scale
            for i in np.flatnonzero(total != truth)[:1]:
                what = f"the indicator of the choice {list(chosen)}"
                values = Fraction(int(total[i]), scale), int(truth[i] != 0)
                return self._refuted(words, placements.split(i), *values, what)
        return self._checked(words)

    def _placements(self) -> Placements:
        undisputed = set(range(self.matrix.L)).difference(self.matrix.disputed)
        parts = (set(part) for term in self.terms for part in (term.train, term.control))
        named = {row for part in parts if not undisputed <= part for row in part}
        return Placements(self.matrix, self.splits, named)

    def _checked(self, words: str) -> Verdict:
        return Verdict.checked_on(words, (), f"all {binomial(*self.splits)} splits")

    def _refuted(self, words: str, split: int, found: Fraction, right: int, what: str) -> Verdict:
        note = (
            f"with the rows {list(objects_of(split))} in training, {what} is {found}, not {right}"
        )
        return Verdict.refuted(words, (), self.splits._asdict(), note=note)

    def P(self) -> dict[int, Fraction]:
        """{column: the probability of choosing it} that the terms imply, by Lemma 4.4."""
        return {column: fraction(p) for column, p in self._shares(mpq(-1)).items()}

    def Q(self, eps: Numeric) -> Fraction:
        """The probability of overfitting that the terms imply, by Theorem 4.5 or Frey's form."""
        return fraction(sum(self._shares(rational(eps, "eps")).values(), mpq(0)))

    def _shares(self, eps: mpq) -> Mapping[int, mpq]:
        L, ell = self.splits
        shares = dict.fromkeys(range(self.matrix.D), mpq(0))
        for chosen, train, control, coefficient in self.terms:
            weight = rational(coefficient) / len(chosen) / binomial(L, ell)
            for column in chosen:
                errors = self.matrix.masks[column]
                trained, tested = (sum(errors >> x & 1 for x in part) for part in (train, control))
                shares[column] += weight * tail_count(
                    L - len(train) - len(control),
                    ell - len(train),
                    errors.bit_count() - trained - tested,
                    self.splits.threshold(errors.bit_count(), eps) - trained,
                )
        return shares

    def __iter__(self) -> Iterator[Term]:
        return iter(self.terms)


def _positions(given: object, count: int, kind: str) -> tuple[int, ...]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    positions = tuple(sorted({integer(item, f"a {kind}") for item in items}))
    if strangers := [position for position in positions if not 0 <= position < count]:
        raise InputError(f"there is no {kind} {strangers[0]}; they count from 0 to {count - 1}")
    return positions


def _total(terms: list[Term], placements: Placements) -> tuple[np.ndarray, int]:
    """The sum of the terms on each placement, times a scale that makes it an integer."""
    scale = lcm(*(term.coefficient.denominator for term in terms))
    weights = [t.coefficient.numerator * (scale // t.coefficient.denominator) for t in terms]
    fits = scale + sum(map(abs, weights)) < 2**62
    patterns = [placements.pattern(term.train, term.control) for term in terms]
    return placements.total(patterns, np.array(weights, dtype=np.int64 if fits else object)), scale
