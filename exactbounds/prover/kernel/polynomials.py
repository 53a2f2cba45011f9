"""Immutable polynomials with rational coefficients in named variables, on FLINT."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from math import comb, prod
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.limits import (
    MAX_BITS,
    MAX_DEGREE,
    MAX_FACTORED_DEGREE,
    MAX_POLYNOMIAL_BITS,
    check_size,
    check_time,
)

Monomial: TypeAlias = tuple[tuple[str, int], ...]
Operand: TypeAlias = "Polynomial | Affine | fmpq | int"

_WORD = 128
"""The bits that a monomial takes, apart from the digits of its coefficient."""


@cache
def _context(size: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("x", size), "lex")


class Polynomial:
    """`raw` is a FLINT polynomial whose variables stand for the sorted names in `ring`.

    >>> n = polynomial(Affine.of("n"))
    >>> (2 * n**2 - 2).factors
    (2, ((n - 1, 1), (n + 1, 1)))
    """

    def __init__(self, ring: tuple[str, ...], raw: fmpq_mpoly) -> None:
        self.ring, self.raw = ring, raw

    @staticmethod
    def build(monomials: Iterable[tuple[Monomial, fmpq | int]]) -> Polynomial:
        """The polynomial with these coefficients at these distinct monomials."""
        tables = [(dict(monomial), c) for monomial, c in monomials]
        ring = tuple(sorted({name for table, _ in tables for name in table}))
        dense = {tuple(table.get(name, 0) for name in ring): c for table, c in tables}
        return Polynomial(ring, _context(len(ring)).from_dict(dense))

    @cached_property
    def monomials(self) -> tuple[tuple[Monomial, fmpq], ...]:
        """Each monomial with its coefficient, in lexicographic order."""
        return tuple(
            (tuple((name, int(e)) for name, e in zip(self.ring, powers, strict=True) if e), c)
            for powers, c in self.raw.terms()
        )

    @cached_property
    def degrees(self) -> dict[str, int]:
        """The degree in each variable that occurs."""
        pairs = zip(self.ring, self.raw.degrees(), strict=True)
        return {name: int(degree) for name, degree in pairs if degree > 0}

    @cached_property
    def degree(self) -> int:
        """The total degree; 0 for every constant."""
        return max(0, int(self.raw.total_degree()))

    @property
    def leading(self) -> fmpq:
        """The first coefficient. For a constant, that is its value."""
        return self.raw.leading_coefficient() if self else fmpq(0)

    @cached_property
    def affine(self) -> Affine | None:
        """The same as a form with integer coefficients, if it is one."""
        if self.degree > 1 or any(c.q != 1 for _, c in self.monomials):
            return None
        table = {monomial[0][0] if monomial else "": int(c.p) for monomial, c in self.monomials}
        constant = table.pop("", 0)
        return Affine.build(table, constant)

    @property
    def factors(self) -> tuple[fmpq, tuple[tuple[Polynomial, int], ...]]:
        """A constant, and the irreducible factors with their multiplicities.

        Each factor has coprime integer coefficients, the first of them positive.
        """
        return _factors(self)

    def inside(self, ring: tuple[str, ...]) -> fmpq_mpoly:
        """The FLINT polynomial in a larger ring."""
        if ring == self.ring:
            return self.raw
        context = _context(len(ring))
        if self.raw.is_constant():
            return context.constant(self.leading)
        return self.raw.project_to_context(context, dict(enumerate(map(ring.index, self.ring))))

    def _beside(self, other: Operand) -> tuple[tuple[str, ...], fmpq_mpoly, fmpq_mpoly]:
        other = polynomial(other)
        ring = self.ring if self.ring == other.ring else tuple(sorted({*self.ring, *other.ring}))
        return ring, self.inside(ring), other.inside(ring)

    def __add__(self, other: Operand) -> Polynomial:
        ring, a, b = self._beside(other)
        return Polynomial(ring, a + b)

    def __sub__(self, other: Operand) -> Polynomial:
        ring, a, b = self._beside(other)
        return Polynomial(ring, a - b)

    def __neg__(self) -> Polynomial:
        return Polynomial(self.ring, -self.raw)

    def __mul__(self, other: Operand) -> Polynomial:
        other = polynomial(other)
        ring, a, b = self._beside(other)
        degree, bits = self.degree + other.degree, self._bits + other._bits
        _check_growth(degree, len(ring), len(a) * len(b), bits)
        return Polynomial(ring, a * b)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Polynomial:
        if self._bits == self.degree == 0 and exponent > 2:  # 0, 1 or -1
            return self ** (2 - exponent % 2)
        degree, bits = self.degree * exponent, self._bits * exponent
        check_size(bits, MAX_BITS, "bits in a number")
        _check_growth(degree, len(self.ring), self._power_size(exponent), bits)
        return Polynomial(self.ring, self.raw**exponent)

    @cached_property
    def _bits(self) -> int:
        """About the binary logarithm of the sum of the coefficients' sizes."""
        heights = [c.height_bits() for c in self.raw.coeffs()]
        return max(heights) - 1 + (len(heights) - 1).bit_length() if heights else 0

    def _power_size(self, exponent: int) -> int:
        return comb(exponent + len(self.raw) - 1, exponent) if self else 1

    def over(self, divisor: Operand) -> Polynomial | None:
        """The quotient by a non-zero polynomial, or None if it leaves a remainder."""
        ring, a, b = self._beside(divisor)
        quotient, remainder = divmod(a, b)
        return Polynomial(ring, quotient) if remainder.is_zero() else None

    def gcd(self, other: Polynomial) -> Polynomial:
        """The monic greatest common divisor."""
        ring, a, b = self._beside(other)
        return Polynomial(ring, a.gcd(b))

    def substitute(self, values: Mapping[str, Operand]) -> Polynomial:
        """Put values for some of the variables, all at once."""
        if self.degrees.keys().isdisjoint(values):
            return self
        images = {name: polynomial(values.get(name, Affine.of(name))) for name in self.degrees}
        ring = tuple(sorted({name for image in images.values() for name in image.ring}))
        spread = prod(images[name]._power_size(degree) for name, degree in self.degrees.items())
        degree = self.degree * max(image.degree for image in images.values())
        bits = self._bits + self.degree * max(image._bits for image in images.values())
        _check_growth(degree, len(ring), len(self.raw) * spread, bits)
        raws = [images.get(name, ZERO).inside(ring) for name in self.ring]
        return Polynomial(ring, self.raw.compose(*raws, ctx=_context(len(ring))))

    def __bool__(self) -> bool:
        return not self.raw.is_zero()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Polynomial) or self._hash != other._hash:
            return False
        return (
            self.raw == other.raw if self.ring == other.ring else self.monomials == other.monomials
        )

    @cached_property
    def _hash(self) -> int:
        return hash((*self.degrees.items(), *(int(c.p) for c in self.raw.coeffs())))

    def __hash__(self) -> int:
        return self._hash

    def __lt__(self, other: Polynomial) -> bool:
        return self.monomials < other.monomials

    def __repr__(self) -> str:
        text = str(self.raw)
        for i in reversed(range(len(self.ring))):
            text = text.replace(f"x{i}", f"{{{i}}}")
        return text.format(*self.ring)


def polynomial(value: Operand) -> Polynomial:
    """A number or an affine form as a polynomial."""
    if isinstance(value, Polynomial):
        return value
    if isinstance(value, Affine):
        return _of_affine(value)
    return Polynomial((), _context(0).constant(value))


ZERO, ONE = polynomial(0), polynomial(1)


def product(factors: Iterable[Operand]) -> Polynomial:
    """The product of any number of polynomials."""
    total = ONE
    for factor in factors:
        total *= factor
    return total


@lru_cache(maxsize=20_000)
def _of_affine(form: Affine) -> Polynomial:
    return Polynomial.build([((), form.constant), *((((name, 1),), c) for name, c in form.terms)])


@lru_cache(maxsize=20_000)
def _factors(poly: Polynomial) -> tuple[fmpq, tuple[tuple[Polynomial, int], ...]]:
    check_time()
    check_size(poly.degree, MAX_FACTORED_DEGREE, "as the degree of a polynomial to be factored")
    constant, factors = poly.raw.factor()
    return constant, tuple(sorted((Polynomial(poly.ring, raw), int(k)) for raw, k in factors))


def _check_growth(degree: int, variables: int, monomials: int, bits: int) -> None:
    """Refuse a result by its estimated size. FLINT would abort the process if memory ran out."""
    check_time()
    check_size(degree, MAX_DEGREE, "as the degree of a polynomial")
    check_size(bits, MAX_BITS, "bits in a number")
    if monomials * (bits + _WORD) > MAX_POLYNOMIAL_BITS:
        size = min(monomials, comb(degree + variables, variables)) * (bits + _WORD)
        check_size(size, MAX_POLYNOMIAL_BITS, "bits in a polynomial")
