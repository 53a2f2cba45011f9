"""Polynomials and terms as JSON data. Reading checks every type, size and name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from flint import fmpq, fmpz

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain
from exactbounds.prover.kernel.limits import (
    MAX_BITS,
    MAX_DEGREE,
    MAX_INDICES,
    CertificateError,
    check_size,
    check_time,
    require,
)
from exactbounds.prover.kernel.polynomials import Monomial, Polynomial, polynomial
from exactbounds.prover.kernel.terms import Term, index_name

T = TypeVar("T")

_NUMBER = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
_POWER = re.compile(r"([^*^]+)(?:\^([1-9][0-9]{0,5}))?")
_KINDS = {dict: "an object", list: "a list", str: "text", int: "an integer"}
_TERM_FIELDS = {"poly", "depth", "region", "f", "g", "powers", "guards"}


def encoded(value: object) -> Any:
    """The JSON data for a polynomial, a form, a term, or a container of them."""
    match value:
        case Affine():
            return encoded(polynomial(value))
        case Polynomial():
            return {_monomial_text(monomial): str(c) for monomial, c in value.monomials}
        case Term():
            fields = {name: getattr(value, name) for name in sorted(_TERM_FIELDS)}
            return {name: encoded(part) for name, part in fields.items() if part or name == "poly"}
        case Mapping():
            return {key: encoded(part) for key, part in value.items()}
        case frozenset():
            return encoded(sorted(value))
        case list() | tuple():
            return [encoded(part) for part in value]
    return value


def _monomial_text(monomial: Monomial) -> str:
    return "*".join(name if e == 1 else f"{name}^{e}" for name, e in monomial) or "1"


def typed(data: object, kind: type[T], what: str) -> T:
    """The data, if it has exactly this JSON type."""
    if type(data) is not kind:
        raise CertificateError(f"{what} must be {_KINDS[kind]}")
    return data


def record(data: object, fields: set[str], what: str) -> dict[str, Any]:
    """An object with exactly these fields."""
    found = typed(data, dict, what)
    require(found.keys() == fields, f"{what} must have the fields {', '.join(sorted(fields))}")
    return found


def pair(data: object, what: str) -> list[Any]:
    """A list of two."""
    found = typed(data, list, what)
    require(len(found) == 2, f"{what} must be a list of two")
    return found


def bounded(data: object, limit: int, what: str) -> int:
    """An integer from 0 to `limit`."""
    found = typed(data, int, what)
    require(0 <= found <= limit, f"{what} must lie between 0 and {limit}")
    return found


@dataclass(frozen=True)
class Reader:
    """Reads data that may name the parameters of a domain and the first `depth` indices."""

    domain: Domain
    depth: int = 0

    def under(self, depth: object) -> Self:
        """The reader for what stands under a sum with this many indices."""
        return replace(self, depth=bounded(depth, MAX_INDICES, "a depth"))

    def polynomial(self, data: object) -> Polynomial:
        """A polynomial, with the solved parameters replaced by their values."""
        table = typed(data, dict, "a polynomial")
        monomials = {self._monomial(key): _number(c) for key, c in table.items()}
        require(len(monomials) == len(table), "a polynomial has the same monomial twice")
        poly = Polynomial.build(monomials.items())
        check_size(poly.degree, MAX_DEGREE, "as the degree of a polynomial")
        return poly.substitute(self.domain.solved)

    def _monomial(self, data: object) -> Monomial:
        check_time()
        text, powers = typed(data, str, "a monomial"), {}
        for factor in text.split("*") if text != "1" else ():
            match = _POWER.fullmatch(factor)
            if not match or match[1] in powers or not self._knows(match[1]):
                raise CertificateError(f"{text[:40]!r} is not a monomial in the goal's variables")
            powers[match[1]] = int(match[2] or 1)
        return tuple(sorted(powers.items()))

    def _knows(self, name: str) -> bool:
        return name in self.domain.names or name in map(index_name, range(self.depth))

    def form(self, data: object) -> Affine:
        """An affine form with integer coefficients in integer variables."""
        form = self.domain.integer_form(self.polynomial(data))
        if form is None:
            raise CertificateError("a form must be linear, with integers only")
        return form

    def forms(self, data: object) -> tuple[Affine, ...]:
        """A list of forms."""
        return tuple(map(self.form, typed(data, list, "a list of forms")))

    def condition(self, data: object) -> Condition:
        """A polynomial and its relation to 0."""
        poly, relation = pair(data, "a condition")
        require(typed(relation, str, "a relation") in SIGNS, "unknown relation in a condition")
        return Condition(self.polynomial(poly), relation)

    def term(self, data: object) -> Term:
        """A term, whose sum need not be finite."""
        fields = typed(data, dict, "a term")
        require(fields.keys() <= _TERM_FIELDS, "a term has an unknown field")
        inner = self.under(fields.get("depth", 0))
        powers = [pair(part, "a power") for part in typed(fields.get("powers", []), list, "powers")]
        return Term(
            inner.polynomial(fields.get("poly")),
            inner.depth,
            frozenset(inner.forms(fields.get("region", []))),
            inner.forms(fields.get("f", [])),
            inner.forms(fields.get("g", [])),
            tuple((inner.polynomial(base), inner.form(exponent)) for base, exponent in powers),
            tuple(map(inner.condition, typed(fields.get("guards", []), list, "guards"))),
        )

    def finite_term(self, data: object) -> Term:
        """A term whose support bounds its indices."""
        term = self.term(data)
        require(term.is_finite(), "a sum was not shown to be finite")
        return term


def _number(data: object) -> fmpq:
    text = typed(data, str, "a coefficient")
    check_size(3 * len(text), MAX_BITS, "bits in a number")
    if not (match := _NUMBER.fullmatch(text)):
        raise CertificateError(f"{text[:40]!r} is not a fraction")
    return fmpq(fmpz(match[1]), fmpz(match[2] or 1))
