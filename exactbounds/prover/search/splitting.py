"""Cut the domain, or a sum, into simpler parts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from math import gcd

from exactbounds.claims.affine import Affine
from exactbounds.claims.linear import tight
from exactbounds.claims.polyhedra import shadow
from exactbounds.prover.kernel.domain import NO_ROWS, SIGNS, Condition, Domain, Rows, is_fresh
from exactbounds.prover.kernel.goals import Goal, TermGoal
from exactbounds.prover.kernel.polynomials import ONE, Polynomial, polynomial
from exactbounds.prover.kernel.terms import MINUS_ONE, Term, index, is_index
from exactbounds.prover.kernel.tidying import THIN
from exactbounds.prover.search.steps import Plan, deepest, move, parameters, split, step

NARROW = 12
"""A row that can only be 0..NARROW is taken value by value before any harder method is tried."""

WIDE = 2000
"""A row that can only be 0..WIDE is taken value by value when nothing else works."""


def has_index(names: Iterable[str]) -> bool:
    """Whether an index is among the names."""
    return any(map(is_index, names))


def width(row: Affine, domain: Domain, most: int, rows: Rows = NO_ROWS) -> int | None:
    """The greatest value of a row, if that is at most `most`."""
    if not domain.implies(most - row, rows):
        return None
    low = 0
    while low < most:
        middle = (low + most) // 2
        low, most = (low, middle) if domain.implies(middle - row, rows) else (middle + 1, most)
    return most


def undecided(rows: Iterable[Affine], domain: Domain) -> Iterator[Affine]:
    """The rows in the parameters alone that hold on a part of the domain only."""
    for row in sorted(rows):
        if has_index(row.names) or domain.implies(row) or domain.excludes([row]):
            continue
        if not domain.facts or domain.reduced(Condition(polynomial(row), ">="))[0] == [tight(row)]:
            yield row


@lru_cache(maxsize=5000)
def _thin_rows(term: Term, domain: Domain, most: int) -> list[Affine]:
    rows = sorted(set(map(tight, term.support)))
    if not domain.excludes(term.support.union(row - most - 1 for row in rows)):
        return []
    return [row for row in rows if domain.implies(most - row, term.support)]


def has_thin_index(term: Term, domain: Domain) -> bool:
    """Whether a row with an index is thin, though the normal form could not solve it for one."""
    return any(has_index(row.names) for row in _thin_rows(term, domain, THIN))


def is_sliver(term: Term, domain: Domain) -> bool:
    """Whether the term lives on a thin slice that the normal form could not use."""
    return not all(map(domain.implies, _thin_rows(term, domain, THIN)))


def nonzero(factors: Iterable[Polynomial], domain: Domain, rows: Rows = NO_ROWS) -> Plan | None:
    """Splits that leave the zeros of the factors on the side; None if that cannot help."""
    plan = []
    for factor in factors:
        signs = domain.signs(factor, rows)
        if 0 in signs and (signs == SIGNS["=="] or has_index(factor.degrees)):
            return None
        if 0 in signs:
            plan.append(split(factor, {1: ">", -1: "<", 0: "!="}[sum(signs)]))
    return plan


def by_residue(name: str, modulus: int) -> Plan:
    """Name the quotient of a parameter by a number. The remainder is then a narrow row."""
    return [step("floor", top=Affine.of(name), bottom=polynomial(modulus))]


def narrow_sums(goal: TermGoal, most: int = NARROW) -> Iterator[Plan]:
    """Write out a short sum. If its thin row determines no index, make it do so first."""
    for term in deepest(goal):
        for row in _thin_rows(term, goal.domain, most):
            slopes = sorted((abs(c), name) for name, c in row.terms if is_index(name))
            if not slopes:
                continue
            if slopes[0][0] == 1:
                yield [step("unroll", width=width(row, goal.domain, NARROW, term.support))]
            elif (modulus := gcd(*(c for c, _ in slopes))) == 1:
                yield [move(term, _euclid_step(row, [name for _, name in slopes], term.depth))]
            elif width(row, goal.domain, modulus - 1, term.support) is not None or not term.f:
                yield from _residues(row, modulus, goal.domain)


def uneven_sums(goal: TermGoal) -> Iterator[Plan]:
    """`narrow_sums` at once, where a row such as 2*i - n is thin and so hides a lower depth."""
    if any(has_thin_index(term, goal.domain) for term in deepest(goal)):
        yield from narrow_domain(goal)
        yield from narrow_sums(goal, THIN)


def _residues(row: Affine, modulus: int, domain: Domain) -> Iterator[Plan]:
    if modulus <= NARROW + 1 and not any(narrow_domain_rows(domain)):
        rest = Affine.build({name: c % modulus for name, c in row.terms})
        unit = next((c for _, c in rest.terms if gcd(c, modulus) == 1), None)
        if unit is None:
            yield by_residue(rest.names[0], modulus)
        else:
            top = Affine.build({n: c * pow(unit, -1, modulus) % modulus for n, c in rest.terms})
            yield [step("floor", top=top, bottom=polynomial(modulus))]


def _euclid_step(row: Affine, names: list[str], depth: int) -> list[Affine]:
    """The change of indices that reduces the row's coefficients modulo the least of them."""
    least, *others = names
    quotients = {name: row.coefficient(name) // row.coefficient(least) for name in others}
    image = Affine.of(least) - Affine.build(quotients)
    return [image if index(i) == Affine.of(least) else index(i) for i in range(depth)]


def narrow_domain_rows(domain: Domain) -> Iterator[tuple[Affine, int]]:
    """The rows of the domain that take few values, with their widths."""
    crowded = domain.excludes(row - NARROW - 1 for row in domain.rows)
    for row in sorted(domain.rows) if crowded else ():
        if (greatest := width(row, domain, NARROW)) is not None:
            yield row, greatest


def narrow_domain(goal: Goal) -> Iterator[Plan]:
    """Halve a narrow row of the domain. One that is 0 and solves no parameter gets a quotient."""
    for row, greatest in sorted(narrow_domain_rows(goal.domain), key=lambda pair: not pair[1]):
        if greatest:
            yield [split(row - (greatest + 1) // 2)]
        else:
            (modulus, _), *others = sorted((abs(c), name) for name, c in row.terms)
            yield by_residue(next(name for c, name in others if c % modulus), modulus)


def slivers(goal: TermGoal) -> Iterator[Plan]:
    """Split off the thin slice of the domain on which a term lives."""
    for term in deepest(goal):
        for row in undecided(_thin_rows(term, goal.domain, THIN), goal.domain):
            yield from ([split(r)] for r in undecided([THIN - row, row], goal.domain))


def edges(goal: TermGoal) -> Iterator[Plan]:
    """Split where one of the deepest terms begins or ends."""
    terms = deepest(goal)
    for rows in (*(t.region.union(t.f) for t in terms), *(t.g for t in terms)):
        yield from ([split(row)] for row in undecided(rows, goal.domain))


def shadows(goal: TermGoal) -> Iterator[Plan]:
    """Split where the range of any sum becomes empty."""
    for term in goal.terms:
        rows = term.support
        for name in term.indices:
            rows = shadow(rows, name)
        yield from ([split(row)] for row in undecided(rows, goal.domain))


def zero_bases(goal: TermGoal) -> Iterator[Plan]:
    """Split where the base of a power is 0."""
    for base in (base for term in goal.terms for base, _ in term.powers):
        if plan := nonzero([base], goal.domain):
            yield plan


def parities(goal: TermGoal) -> Iterator[Plan]:
    """Split by the parity of a parameter on which a sign depends."""
    for term in goal.terms:
        exponent = dict(term.powers).get(MINUS_ONE, Affine())
        if replace(term, poly=ONE).signs(goal.domain) >= SIGNS["!="]:
            yield from (by_residue(name, 2) for name in exponent.names if not is_index(name))


def long_strides(goal: TermGoal) -> Iterator[Plan]:
    """Split by the remainder of a parameter against which an index moves in steps of 2 or more."""
    for row in (row for term in deepest(goal) for row in sorted(term.support)):
        stride = gcd(*(c for name, c in row.terms if is_index(name)))
        if stride > 1 and not any(map(is_fresh, goal.domain.names)):
            yield from (by_residue(name, stride) for name, c in row.terms if c % stride)


def long_sums(goal: TermGoal) -> Iterator[Plan]:
    """Write out a sum whose range has a bounded length."""
    for term in deepest(goal):
        for row in _thin_rows(term, goal.domain, WIDE):
            if any(is_index(name) and abs(c) == 1 for name, c in row.terms):
                yield [step("unroll", width=width(row, goal.domain, WIDE, term.support))]


def one_bounded_parameter(goal: TermGoal) -> Iterator[Plan]:
    """With numbers for all symbols but one, whose range is finite, take each case by itself."""
    own = [name for name in parameters(goal.domain) if not is_fresh(name)]
    if len(own) <= 1 and goal.domain.rationals <= goal.domain.solved.keys():
        yield from bounded_domain(goal)
        yield from long_sums(goal)


def bounded_domain(goal: Goal) -> Iterator[Plan]:
    """Halve the range of a row or a parameter that is bounded."""
    domain = goal.domain
    for row in (
        *sorted(domain.rows),
        *(Affine.of(name) + WIDE // 2 for name in parameters(domain)),
    ):
        greatest = width(row, domain, WIDE) if domain.implies(row) else None
        if greatest is not None and (room := width(greatest - row, domain, greatest)):
            yield [split(row - greatest + room // 2)]
