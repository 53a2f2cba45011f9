"""The outcomes of the choice, each with the polynomial in X and Y of the splits that give it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from operator import mul
from typing import NamedTuple, TypeAlias

from gmpy2 import divexact, lcm, mpq, mpz

from exactbounds.exact.binomials import binomial_row
from exactbounds.exact.series import Integer
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.forms import Key
from exactbounds.laws.counted.scale import Monomial, Scale

Polynomial: TypeAlias = dict[Monomial, Integer]


class Outcome(NamedTuple):
    """The chosen algorithm, and its errors apart from the fixed ones: in training, and in all."""

    key: Key
    train: int
    errors: int


class Events:
    """P[outcome] = the probability of polynomials[outcome] / denominator."""

    def __init__(self, polynomials: Mapping[Outcome, Polynomial], denominator: Integer = 1) -> None:
        self.polynomials, self.denominator = polynomials, denominator

    @classmethod
    def of_fractions(cls, polynomials: Mapping[Outcome, Mapping[Monomial, mpq]]) -> Events:
        """The events with these rational coefficients."""
        weights = [weight for each in polynomials.values() for weight in each.values()]
        common = common_denominator((weight.denominator for weight in weights), len(weights))
        whole = {
            outcome: {x: w.numerator * divexact(common, w.denominator) for x, w in each.items()}
            for outcome, each in polynomials.items()
        }
        return cls(whole, common)

    @cached_property
    def monomials(self) -> list[Monomial]:
        """Those that occur, in order."""
        return sorted(set().union(*self.polynomials.values()))

    @cached_property
    def degree(self) -> int:
        """The most objects that one monomial speaks of."""
        return max(map(sum, self.monomials), default=0)

    @cached_property
    def operations(self) -> int:
        """About how many operations `counts` takes."""
        terms = sum(map(len, self.polynomials.values()))
        return 3 * len(self.monomials) + terms * (256 + self.denominator.bit_length()) // 512

    def require_time(self, scale: Scale) -> None:
        """Refuse events that would take too long to count in this scale."""
        require_time("the law", self.operations, scale.total.bit_length())

    def counts(self, scale: Scale) -> dict[Outcome, mpz]:
        """The count of each outcome, out of the scale's total times the denominator."""
        self.require_time(scale)
        require_room("the law", len(self.monomials), scale.total.bit_length())
        counts = scale.counts(0, [(0, u, v) for u, v in self.monomials])
        count_of = dict(zip(self.monomials, counts, strict=True)).__getitem__
        return {
            outcome: sum(map(mul, polynomial.values(), map(count_of, polynomial)), mpz(0))
            for outcome, polynomial in self.polynomials.items()
        }


def common_denominator(denominators: Iterable[Integer], uses: int) -> mpz:
    """The least common multiple, unless `uses` numbers of that length would take too much room."""
    parts = [mpz(1), *set(denominators)]
    while len(parts) > 1:
        parts = [lcm(*parts[i : i + 4]) for i in range(0, len(parts), 4)]
        require_room("the law", uses, max(part.bit_length() for part in parts))
    return parts[0]


def product(polynomials: Iterable[Polynomial]) -> Polynomial:
    """That events on disjoint objects all happen."""
    result: Polynomial = {(0, 0): 1}
    for polynomial in polynomials:
        before, result = result, defaultdict(int)
        for (u, v), weight in polynomial.items():
            for (u0, v0), weight0 in before.items():
                result[u0 + u, v0 + v] += weight0 * weight
    return dict(result)


def each_broken(runs: int, length: int) -> Polynomial:
    """(1 - Y**length)**runs: each of several runs of objects has one in training."""
    if length == 1:
        return {(runs, 0): 1}
    return {(0, i * length): (-1) ** i * ways for i, ways in enumerate(binomial_row(runs, runs))}


def run_event(level: int, length: int, step: int) -> Polynomial:
    """That a chain lies in control up to exactly this level, of at most `length`."""
    return product([{(0, level * step): 1}, each_broken(int(level < length), step)])


def at_least_in_control(size: int, least: int) -> Polynomial:
    """That `least` or more objects of a block are in control, by its shorter side."""
    if 2 * least > size:
        return {(u, size - u): ways for u, ways in enumerate(binomial_row(size, size - least))}
    fewer = enumerate(binomial_row(size, least - 1))
    return {(0, 0): 1} | {(size - v, v): -ways for v, ways in fewer}
