"""Rewrites of one term that keep its value at every point of the domain."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from flint import fmpq, fmpz

from exactbounds.claims.affine import Affine
from exactbounds.claims.linear import tight
from exactbounds.prover.kernel.domain import Condition, Domain, needed_rows
from exactbounds.prover.kernel.polynomials import ZERO, Polynomial, polynomial, product
from exactbounds.prover.kernel.terms import MINUS_ONE, Term, is_index

THIN = 3
"""A row that can only be 0..THIN is summed value by value."""

_LARGEST_FACTORIAL = 20_000
_LONGEST_QUOTIENT = 8
_FACTORED_BITS = 64


@lru_cache(maxsize=20_000)
def tidied(term: Term, domain: Domain, width: int) -> tuple[Term, ...]:
    """Simpler terms with the same sum. None is visibly 0, and none has a thin index."""
    term = term.substitute(domain.solved)
    if not term.poly or domain.excludes(term.support):
        return ()
    term = cancelled(_with_plain_powers(_with_plain_guards(term, domain), domain))
    if not term.poly or domain.excludes(term.support):
        return ()
    if slices := list(_slices(term, domain, width)):
        return tuple(part for one in slices for part in tidied(one, domain, width))
    region = needed_rows(frozenset(map(tight, term.region)), domain, frozenset(term.f + term.g))
    return (replace(term, region=region),)


def rising(start: Affine, count: int) -> Polynomial:
    """(start + 1)(start + 2)...(start + count)."""
    return product(start + step for step in range(1, count + 1))


def cancelled(term: Term) -> Term:
    """Evaluate constant factorials, and cancel factorials with each other and the polynomial."""
    while (simpler := _evaluate_one(term) or _cancel_one(term) or _absorb_one(term)) is not None:
        term = simpler
    return replace(term, f=tuple(sorted(term.f)), g=tuple(sorted(term.g)))


def without(forms: tuple[Affine, ...], form: Affine) -> tuple[Affine, ...]:
    """The forms with one copy of `form` taken out."""
    position = forms.index(form)
    return forms[:position] + forms[position + 1 :]


def _evaluate_one(term: Term) -> Term | None:
    for a in term.f + term.g:
        if not a.terms and a.constant <= _LARGEST_FACTORIAL:
            if a.constant < 0:
                return Term(ZERO)
            value = fmpq(fmpz.fac_ui(a.constant))  # type: ignore[arg-type]  # it is static
            if a in term.f:
                return replace(term, poly=term.poly * value, f=without(term.f, a))
            return replace(term, poly=term.poly * (1 / value), g=without(term.g, a))
    return None


def _cancel_one(term: Term) -> Term | None:
    """f(a) g(a - j) = [a >= 0] a(a - 1)...(a - j + 1)."""
    pairs = [
        (a.constant - b.constant, a, b)
        for a in term.f
        for b in term.g
        if a.terms == b.terms and 0 <= a.constant - b.constant <= _LONGEST_QUOTIENT
    ]
    if not pairs:
        return None
    gap, a, b = min(pairs)
    rest = replace(term, f=without(term.f, a), g=without(term.g, b))
    return rest.scaled(rising(b, gap)).within([a])


def _absorb_one(term: Term) -> Term | None:
    """b g(b) = g(b - 1), and (a + 1) f(a) = [a >= 0] f(a + 1)."""
    if not term.poly.degree:
        return None
    for b in sorted(term.g):
        if (poly := _quotient(term.poly, b)) is not None:
            return replace(term, poly=poly, g=(*without(term.g, b), b - 1))
    for a in sorted(term.f):
        if (poly := _quotient(term.poly, a + 1)) is not None:
            return replace(term, poly=poly, f=(*without(term.f, a), a + 1)).within([a])
    return None


def _quotient(poly: Polynomial, form: Affine) -> Polynomial | None:
    return poly.over(form) if form.terms and poly.degrees.keys() >= set(form.names) else None


def _with_plain_guards(term: Term, domain: Domain) -> Term:
    """Drop the guards that hold, and turn the linear ones into rows."""
    rows: list[Affine] = []
    guards: set[Condition] = set()
    for guard in term.guards:
        new_rows, new_guards = domain.reduced(guard, term.support)
        rows += new_rows
        guards.update(new_guards)
    return replace(term.within(rows), guards=tuple(sorted(guards))) if term.guards else term


def _with_plain_powers(term: Term, domain: Domain) -> Term:
    """One power for each irreducible base. What is a polynomial goes into the polynomial."""
    exponents: dict[Polynomial, Affine] = defaultdict(Affine)
    for base, exponent in term.powers:
        if not base:
            return Term(ZERO)
        for factor, multiplicity in _irreducibles(base):
            exponents[factor] += exponent * multiplicity
    poly, powers = term.poly, []
    for base, exponent in sorted(exponents.items()):
        if base == MINUS_ONE:
            exponent = Affine.build({n: c % 2 for n, c in exponent.terms}, exponent.constant % 2)
        if not base.degree:
            number = base if exponent.constant > 0 else polynomial(1 / base.leading)
            poly, exponent = poly * number ** abs(exponent.constant), Affine(exponent.terms)
        while poly and not exponent.terms and exponent.constant < 0 and (rest := poly.over(base)):
            poly, exponent = rest, exponent + 1
        if not exponent.terms and exponent.constant > 0:
            poly *= base**exponent.constant
        elif exponent != Affine() or 0 in domain.signs(base, term.support):
            powers.append((base, exponent))
    return replace(term, poly=poly, powers=tuple(powers)) if term.powers else term


def _irreducibles(base: Polynomial) -> Iterator[tuple[Polynomial, int]]:
    constant, factors = base.factors
    yield from factors
    if constant < 0:
        yield MINUS_ONE, 1
    for whole, side in ((abs(constant.p), 1), (constant.q, -1)):
        primes = whole.factor() if whole.bit_length() <= _FACTORED_BITS else [(whole, 1)]
        yield from ((polynomial(int(prime)), side * int(power)) for prime, power in primes)


def _slices(term: Term, domain: Domain, width: int) -> Iterator[Term]:
    """The sum cut at each value of a row that can only be 0..width and determines an index."""
    rows = sorted({tight(row) for row in term.support if any(map(is_index, row.names))})
    if not rows or not domain.excludes(term.support.union(row - width - 1 for row in rows)):
        return
    for row in rows:
        units = [name for name, c in row.terms if is_index(name) and abs(c) == 1]
        if units and domain.implies(width - row, term.support):
            name = units[-1]
            for value in range(width + 1):
                yield term.at(name, Affine.of(name) - (row - value) * row.coefficient(name))
                if domain.implies(value - row, term.support):
                    break
            return
