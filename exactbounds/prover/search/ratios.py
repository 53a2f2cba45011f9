"""Factored rational functions: the quotient of a summand by a shift of itself."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.polynomials import Operand, Polynomial, polynomial, product
from exactbounds.prover.kernel.terms import Term, inverse

Shift: TypeAlias = Mapping[str, int]

_LONGEST_SHIFT = 24


def slope(form: Affine, shift: Shift) -> int:
    """How much a form grows under a shift."""
    return sum(c * shift.get(name, 0) for name, c in form.terms)


def images(shift: Shift, times: int = 1) -> dict[str, Affine]:
    """The substitution that shifts the variables `times` times."""
    return {name: Affine.of(name) + times * amount for name, amount in shift.items()}


@dataclass(frozen=True)
class Ratio:
    """constant * the product of irreducible polynomials to non-zero integer powers."""

    constant: fmpq = field(default_factory=lambda: fmpq(1))
    powers: Mapping[Polynomial, int] = field(default_factory=dict)

    @staticmethod
    def of(value: Operand) -> Ratio:
        """A non-zero polynomial, factored."""
        constant, factors = polynomial(value).factors
        return Ratio(constant, dict(factors))

    def __mul__(self, other: Ratio) -> Ratio:
        powers = Counter(self.powers)
        powers.update(other.powers)
        return Ratio(self.constant * other.constant, {p: k for p, k in powers.items() if k})

    def __pow__(self, exponent: int) -> Ratio:
        powers = {p: k * exponent for p, k in self.powers.items() if exponent}
        return Ratio(self.constant**exponent, powers)

    def __truediv__(self, other: Ratio) -> Ratio:
        return self * other**-1

    def shifted(self, shift: Shift, times: int = 1) -> Ratio:
        """The same function of shifted variables."""
        values = images(shift, times)
        return Ratio(self.constant, {p.substitute(values): k for p, k in self.powers.items()})

    @property
    def top(self) -> Ratio:
        """The numerator, with the constant."""
        return Ratio(self.constant, {p: k for p, k in self.powers.items() if k > 0})

    @property
    def bottom(self) -> Ratio:
        """The denominator."""
        return Ratio(powers={p: -k for p, k in self.powers.items() if k < 0})

    def expanded(self) -> Polynomial:
        """The numerator, multiplied out."""
        return product(p**k for p, k in self.powers.items() if k > 0) * self.constant


def shift_ratio(term: Term, shift: Shift) -> Ratio | None:
    """U(shifted)/U for the summand U without its polynomial, if that is a rational function."""
    if any(not guard.poly.degrees.keys().isdisjoint(shift) for guard in term.guards):
        return None
    ratio = Ratio()
    for forms, side in ((term.f, 1), (term.g, -1)):
        for form in forms:
            if abs(rise := slope(form, shift)) > _LONGEST_SHIFT:
                return None
            for offset in range(min(rise, 0) + 1, max(rise, 0) + 1):
                ratio *= Ratio.of(form + offset) ** (side if rise > 0 else -side)
    for base, exponent in term.powers:
        if base.degrees.keys().isdisjoint(shift):
            ratio *= Ratio.of(base) ** slope(exponent, shift)
        elif exponent.terms:
            return None
        else:
            ratio *= (Ratio.of(base).shifted(shift) / Ratio.of(base)) ** exponent.constant
    return ratio


def times_ratio(term: Term, ratio: Ratio, domain: Domain) -> list[Term]:
    """Terms for the summand times the ratio, away from the zeros of its denominator."""
    term, bottom = term.scaled(ratio.expanded()), ratio.bottom
    while found := _divided_once(term, bottom):
        term, divisor = found
        bottom /= divisor
    rest = inverse(bottom.expanded(), domain, term.support)
    return [term.times(part) for part in rest]


def _divided_once(term: Term, bottom: Ratio) -> tuple[Term, Ratio] | None:
    """Divide by one factor of `bottom` that the polynomial or a factorial can take."""
    for factor in bottom.powers:
        if (poly := term.poly.over(factor)) is not None:
            return replace(term, poly=poly), Ratio.of(factor)
    for i, b in enumerate(term.g):
        if b.terms and (divisor := Ratio.of(b + 1)).powers.keys() <= bottom.powers.keys():
            return replace(term, g=(*term.g[:i], b + 1, *term.g[i + 1 :])), divisor
    for i, a in enumerate(term.f):
        if a.terms and (divisor := Ratio.of(a)).powers.keys() <= bottom.powers.keys():
            return replace(term, f=(*term.f[:i], a - 1, *term.f[i + 1 :])), divisor
    return None
