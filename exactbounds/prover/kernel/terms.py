"""Terms: finite sums of products of functions that have a value at every integer point.

    f(n) = n! and g(n) = 1/n!, both 0 for n < 0;    power(b, e) = b**e, but 0 whenever b = 0.

Nothing is ever divided, so there are no poles and no boundary formulas.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import NO_ROWS, Condition, Domain, Rows, Signs, times
from exactbounds.prover.kernel.limits import MAX_INDICES, MAX_TERMS, check_size, check_time
from exactbounds.prover.kernel.polynomials import ONE, ZERO, Operand, Polynomial, polynomial

MINUS_ONE = polynomial(-1)


def index_name(i: int) -> str:
    """The name of the i-th index of summation. No parameter is spelt like it."""
    return f"#{i}"


def index(i: int) -> Affine:
    """The i-th index of summation."""
    return Affine.of(index_name(i))


def is_index(name: str) -> bool:
    """Whether a name is that of an index."""
    return name.startswith("#")


@dataclass(frozen=True)
class Term:
    """The sum, over all integer values of `depth` indices, of

        [region] * [guards] * poly * f(a).. * g(b).. * power(base, exponent)..

    At each point of its domain, a term has finitely many non-zero summands.
    """

    poly: Polynomial = ONE
    depth: int = 0
    region: Rows = NO_ROWS
    f: tuple[Affine, ...] = ()
    g: tuple[Affine, ...] = ()
    powers: tuple[tuple[Polynomial, Affine], ...] = ()
    guards: tuple[Condition, ...] = ()

    @property
    def indices(self) -> list[str]:
        """The names of the indices."""
        return [index_name(i) for i in range(self.depth)]

    @cached_property
    def support(self) -> Rows:
        """Rows that hold wherever the summand is not 0."""
        return self.region.union(self.f, self.g)

    @cached_property
    def names(self) -> frozenset[str]:
        """The indices and parameters that occur."""
        forms = [*self.support, *(exponent for _, exponent in self.powers)]
        polys = [self.poly, *(base for base, _ in self.powers), *(c.poly for c in self.guards)]
        return frozenset[str]().union(*(a.names for a in forms), *(p.degrees for p in polys))

    def scaled(self, factor: Operand) -> Term:
        """The summand times a polynomial."""
        return replace(self, poly=self.poly * factor)

    def within(self, rows: Iterable[Affine]) -> Term:
        """The summand, made 0 where one of the rows fails."""
        return replace(self, region=self.region.union(rows))

    def substitute(self, values: Mapping[str, Polynomial | Affine]) -> Term:
        """Put values for variables in the summand. An integer's value is an integer form."""
        values = {name: value for name, value in values.items() if name in self.names}
        if not values:
            return self
        forms = {n: a for n, v in values.items() if (a := polynomial(v).affine) is not None}
        return Term(
            self.poly.substitute(values),
            self.depth,
            frozenset(row.substitute(forms) for row in self.region),
            tuple(a.substitute(forms) for a in self.f),
            tuple(b.substitute(forms) for b in self.g),
            tuple((base.substitute(values), e.substitute(forms)) for base, e in self.powers),
            tuple(guard.substitute(values) for guard in self.guards),
        )

    def times(self, other: Term, values: Mapping[str, Affine] | None = None) -> Term:
        """The product. Parameters of `other` may be given `values` in the indices of this term."""
        check_time()
        check_size(self.depth + other.depth, MAX_INDICES, "indices of summation in one product")
        apart = {index_name(i): index(self.depth + i) for i in range(other.depth) if self.depth}
        other = other.substitute({**(values or {}), **apart})
        return Term(
            self.poly * other.poly,
            self.depth + other.depth,
            self.region | other.region,
            self.f + other.f,
            self.g + other.g,
            self.powers + other.powers,
            self.guards + other.guards,
        )

    def summed(self, names: Iterable[str]) -> Term:
        """The sum of the term over all integer values of these parameters."""
        indices = {name: index(self.depth + i) for i, name in enumerate(names)}
        return replace(self.substitute(indices), depth=self.depth + len(indices))

    def at(self, name: str, value: Affine) -> Term:
        """The part of the sum in which an index has this value."""
        others = [other for other in self.indices if other != name]
        renumbered = {other: index(i) for i, other in enumerate(others)}
        term = self.substitute({**renumbered, name: value.substitute(renumbered)})
        return replace(term, depth=self.depth - 1)

    def is_finite(self) -> bool:
        """Whether the support bounds the indices, whatever the parameters are."""
        cone = frozenset(
            Affine(tuple(item for item in row.terms if is_index(item[0]))) for row in self.support
        )
        space = Domain(frozenset(), rows=cone)
        return all(space.excludes([index(i) * s - 1]) for i in range(self.depth) for s in (1, -1))

    def signs(self, domain: Domain) -> Signs:
        """A set that holds every sign that the term takes on the domain."""
        found = domain.signs(self.poly, self.support)
        flips = Affine()
        for base, exponent in self.powers:
            base_signs = domain.signs(base, self.support)
            if 1 not in base_signs:
                flips += exponent
            elif -1 in base_signs:
                found = times(found, _signs_of_power(exponent) | {1})
            found |= base_signs & {0}
        found = times(found, _signs_of_power(flips))
        always_there = not (self.depth or self.guards) and all(map(domain.implies, self.support))
        return found if always_there else found | {0}


def _signs_of_power(exponent: Affine) -> set[int]:
    """The values that (-1)**exponent can have."""
    return {1, -1} if any(c % 2 for _, c in exponent.terms) else {1 - exponent.constant % 2 * 2}


def multiply(first: Sequence[Term], second: Sequence[Term]) -> list[Term]:
    """The product of two sums of terms, multiplied out."""
    check_size(len(first) * len(second), MAX_TERMS, "terms")
    return [a.times(b) for a in first for b in second]


def collected(terms: Iterable[Term]) -> list[Term]:
    """Add up the terms that differ only in their polynomials and the order of their factors."""
    alike: dict[Term, Polynomial] = defaultdict(lambda: ZERO)
    for term in terms:
        f, g, powers = tuple(sorted(term.f)), tuple(sorted(term.g)), tuple(sorted(term.powers))
        alike[replace(term, poly=ZERO, f=f, g=g, powers=powers)] += term.poly
    return [replace(term, poly=poly) for term, poly in alike.items() if poly]


def binomial(n: Affine, r: Affine) -> Term:
    """C(n, r) = f(n) g(r) g(n - r), for all integers."""
    return Term(f=(n,), g=(r, n - r))


def inverse_binomial(n: Affine, r: Affine) -> Term:
    """1/C(n, r) where 0 <= r <= n, and 0 elsewhere."""
    return Term(f=(r, n - r), g=(n,))


def inverse(poly: Polynomial, domain: Domain, rows: Rows) -> list[Term]:
    """Terms that add up to 1/poly wherever `rows` hold and poly is not 0."""
    constant, factors = poly.factors
    terms = [Term(polynomial(1 / constant))]
    for factor, power in factors:
        if (form := domain.integer_form(factor)) is None:
            cases = [Term(powers=((factor, Affine(constant=-power)),))]
        else:  # 1/q = f(q - 1) g(q) for q > 0, and that product is 0 elsewhere
            cases = [
                Term(polynomial(s**power), f=(form * s - 1,) * power, g=(form * s,) * power)
                for s in sorted(domain.signs(factor, rows) - {0})
            ]
        terms = multiply(terms, cases)
    return terms
