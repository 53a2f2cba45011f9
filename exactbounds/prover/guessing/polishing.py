"""Short ways to write a rational function times a shape, by moving factors into the shape."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import log2
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.guessing.relations import Samples
from exactbounds.prover.guessing.shapes import Factor, Shape, quotient
from exactbounds.prover.rewriting.polynomials import ONE, Polynomial

_SHIFTS = (0, 1, -1, 2, -2)
_BEAM = 24


class _Term(NamedTuple):
    """number * (the irreducible polynomials to their powers) * shape."""

    number: Fraction
    powers: Counter[Polynomial]
    shape: Shape = ()

    def times(self, value: Polynomial, exponent: int) -> "_Term":
        number, factors = value.factored()
        powers = self.powers.copy()
        for factor in factors:
            powers[factor] += exponent
        return self._replace(number=self.number * number**exponent, powers=powers)

    def length(self) -> float:
        """Roughly what it costs to read. A divisor costs more, since it may vanish."""
        factors = sum(3 * n if n > 0 else -4 * n for n in self.powers.values())
        constants = sum(0.5 for factor in self.shape for a in factor.arguments if a.constant)
        return (
            factors + constants + min(2, log2(abs(self.number.numerator) * self.number.denominator))
        )


def writings(top: Polynomial, bottom: Polynomial, shape: Shape, samples: Samples) -> list[Node]:
    """Trees for top/bottom * shape, shortest first. They may differ at the edges of the domain."""
    terms = [_Term(Fraction(1), Counter()).times(top, 1).times(bottom, -1)]
    for factor in sorted(shape, key=lambda factor: factor.kind == "power"):
        longer = (new for term in terms for new in _with_factor(term, factor))
        terms = sorted(longer, key=_Term.length)[:_BEAM]
    return list(dict.fromkeys(_written(term, samples) for term in terms))


def _with_factor(term: _Term, factor: Factor) -> Iterator[_Term]:
    """The term times the factor, with each small shift of the factor's arguments made up for."""
    if factor.kind == "other":
        yield term._replace(shape=(*term.shape, factor))
    elif factor.kind == "power":
        base, exponent = factor.arguments
        for shift in (*_SHIFTS, 3, -3, 4, -4) if base else (0,):
            new = term.times(base, -shift * factor.side) if shift else term
            yield new._replace(
                shape=(factor._replace(arguments=(base, exponent + shift)), *new.shape)
            )
    else:
        for shifts in product(_SHIFTS, repeat=len(factor.arguments)):
            arguments = tuple(a + shift for a, shift in zip(factor.arguments, shifts, strict=True))
            moved, new = factor._replace(arguments=arguments), term
            for (old, side), (form, _) in zip(factor.factorials(), moved.factorials(), strict=True):
                gap = int((form - old).constant)
                for j in range(min(gap, 0) + 1, max(gap, 0) + 1):
                    new = new.times(old + j or ONE, -side if gap > 0 else side)
            yield new._replace(shape=(*new.shape, moved))


def _by_falling_degree(value: Polynomial) -> Node:
    if all(len(monomial) <= 1 for monomial, _ in value.terms):
        return value.tree
    terms = sorted(value.terms, key=lambda term: -len(term[0]))
    if terms[0][1] < 0:
        terms.sort(key=lambda term: term[1] < 0)
    return tree.add(Polynomial([term]).tree for term in terms)


def _written(term: _Term, samples: Samples) -> Node:
    number, factors = term.number, []
    for factor, n in sorted(
        term.powers.items(), key=lambda item: (len(item[0].terms), str(item[0]))
    ):
        is_integer = set(factor.variables) <= set(samples.integers)
        flips = samples.sign(factor.tree) < 0 if is_integer else factor.constant < 0
        number *= -1 if flips and n % 2 else 1
        factors.append((_by_falling_degree(-factor if flips else factor), n))
    numbers = [(tree.Num(abs(number.numerator)), 1), (tree.Num(number.denominator), -1)]
    size = quotient([*numbers, *factors, *((f.tree(), f.side) for f in term.shape)])
    return size if number > 0 else -size
