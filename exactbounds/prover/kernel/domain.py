"""The set of parameter values on which a goal is to hold, and what is visibly true on it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import gcd, lcm
from typing import NamedTuple, TypeAlias

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.claims.linear import is_empty, tight
from exactbounds.prover.kernel.limits import check_time
from exactbounds.prover.kernel.polynomials import ONE, Monomial, Polynomial, polynomial

Signs: TypeAlias = frozenset[int]
Rows: TypeAlias = frozenset[Affine]
"""Affine forms in integer variables, each of which is >= 0."""

SIGNS: dict[str, Signs] = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
RELATIONS = {signs: relation for relation, signs in SIGNS.items()}
ANY_SIGN: Signs = frozenset({-1, 0, 1})
NO_ROWS: Rows = frozenset()
_FALSE = Affine(constant=-1)


class Condition(NamedTuple):
    """`poly relation 0`."""

    poly: Polynomial
    relation: str

    def negated(self) -> Condition:
        """The condition that holds exactly where this one fails."""
        return Condition(self.poly, RELATIONS[ANY_SIGN - SIGNS[self.relation]])

    def substitute(self, values: Mapping[str, Polynomial | Affine]) -> Condition:
        """Put values for some of the variables."""
        return Condition(self.poly.substitute(values), self.relation)


@dataclass(frozen=True)
class Domain:
    """The points at which all `rows` and `facts` hold.

    Every variable outside `rationals` is an integer. A parameter in `solved` is a function of
    the others, and occurs in no row and no fact.
    """

    names: frozenset[str]
    rationals: frozenset[str] = frozenset()
    rows: Rows = NO_ROWS
    facts: tuple[Condition, ...] = ()
    solved: Mapping[str, Polynomial] = field(default_factory=dict)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.names, self.rows, self.facts))

    @property
    def is_empty(self) -> bool:
        """Whether the domain was shown to have no point."""
        return _FALSE in self.rows

    def excludes(self, rows: Iterable[Affine]) -> bool:
        """Whether no point satisfies these rows too. False means "not shown"."""
        check_time()
        return is_empty(self.rows.union(rows))

    def implies(self, row: Affine, rows: Rows = NO_ROWS) -> bool:
        """Whether `row >= 0` wherever `rows` hold. False means "not shown"."""
        return row in rows or row in self.rows or self.excludes(rows | {row.complement()})

    def integer_form(self, poly: Polynomial) -> Affine | None:
        """The polynomial as an integer affine form in integer variables, if it is one."""
        return poly.affine if self.rationals.isdisjoint(poly.degrees) else None

    @lru_cache(maxsize=50_000)  # noqa: B019 (domains are values)
    def signs(self, poly: Polynomial, rows: Rows = NO_ROWS) -> Signs:
        """A set that holds every sign that the polynomial takes where `rows` hold."""
        constant, factors = poly.factors
        found = frozenset({sign(constant)})
        for factor, power in factors:
            found = times(found, {s**power for s in self._factor_signs(factor, rows)})
        return found & self._signs_by_facts(poly) if factors else found

    def shows(self, condition: Condition, rows: Rows = NO_ROWS) -> bool:
        """Whether the condition visibly holds wherever `rows` do."""
        return self.signs(condition.poly, rows) <= SIGNS[condition.relation]

    @lru_cache(maxsize=50_000)  # noqa: B019 (domains are values)
    def _factor_signs(self, factor: Polynomial, rows: Rows) -> Signs:
        found = self._signs_by_facts(factor)
        if (form := self.integer_form(factor)) is not None:
            for s in (1, -1):
                if self.implies(form * s - 1, rows):
                    return found & {s}
            cases = {-1: [-form - 1], 0: [form, -form], 1: [form - 1]}
            return frozenset(s for s in found if not self.excludes(rows.union(cases[s])))
        if len(factor.degrees) == 1 and factor.degree > 1:
            found -= {0}  # an irreducible polynomial in one variable has no rational root
        linear = Polynomial.build(part for part in factor.monomials if self._is_linear(part[0]))
        parts = [linear, *(Polynomial.build([part]) for part in (factor - linear).monomials)]
        if factor not in parts:
            found &= signs_of_sum([self.signs(part, rows) for part in parts])
        return found

    def _is_linear(self, monomial: Monomial) -> bool:
        return sum(power + (name in self.rationals) for name, power in monomial) <= 1

    def _signs_by_facts(self, poly: Polynomial) -> Signs:
        """Use the facts about polynomials that are a*poly + b for some numbers a and b."""
        known = [fact for fact in self.facts if fact.poly.degrees == poly.degrees]
        if not known:
            return ANY_SIGN
        core, slope, root = _centred(poly)
        bounds = [
            (a, t, SIGNS[fact.relation])
            for fact in known
            for other, a, t in [_centred(fact.poly)]
            if other == core
        ]
        whole = self.rationals.isdisjoint(core.degrees)
        return frozenset(
            slope * sign(value - root)
            for value in _representatives([root, *(t for _, t, _ in bounds)], whole)
            if all(a * sign(value - t) in allowed for a, t, allowed in bounds)
        )

    def reduced(
        self, condition: Condition, rows: Rows = NO_ROWS
    ) -> tuple[list[Affine], list[Condition]]:
        """Rows and conditions that say the same as `condition` wherever `rows` hold."""
        wanted, possible = SIGNS[condition.relation], self.signs(condition.poly, rows)
        if possible <= wanted:
            return [], []
        if not possible & wanted:
            return [_FALSE], []
        constant, factors = condition.poly.factors
        wanted, rest = times(wanted, {sign(constant)}), ONE
        for factor, power in factors:
            if (known := self._factor_signs(factor, rows)) in (SIGNS["<"], SIGNS[">"]):
                wanted = times(wanted, {s**power for s in known})
            else:
                rest *= factor**power
        if wanted == SIGNS["!="]:
            wanted = wanted & self.signs(rest, rows) or wanted
        form = self.integer_form(rest)
        if form is None or wanted == SIGNS["!="]:
            return [], [Condition(rest, RELATIONS[wanted])]
        return [form * s - int(0 not in wanted) for s in (1, -1) if -s not in wanted], []

    def with_fresh(self, count: int) -> tuple[Domain, list[Affine]]:
        """The domain with more integer parameters, on which nothing is assumed."""
        fresh = [f"${len(self.names) + i}" for i in range(count)]
        return replace(self, names=self.names.union(fresh)), list(map(Affine.of, fresh))

    def forgetting(self, names: Set[str]) -> Domain:
        """The larger domain that lacks the facts about these variables."""
        return replace(self, facts=tuple(f for f in self.facts if names.isdisjoint(f.poly.degrees)))

    def with_floor(self, top: Polynomial, bottom: Polynomial) -> tuple[Domain, Affine]:
        """The domain with a parameter for floor(top/bottom). `bottom` must be positive."""
        domain, (name,) = self.with_fresh(1)
        remainder = top - bottom * name
        bounds = [Condition(remainder, ">="), Condition(bottom - remainder, ">")]
        return domain._including(bounds), name

    def assuming(self, rows: Collection[Affine] = (), facts: Iterable[Condition] = ()) -> Domain:
        """The part where these hold too, with its equalities solved and no needless row."""
        conditions = [Condition(polynomial(row), ">=") for row in rows if self._is_stale(row)]
        domain = replace(self, rows=self.rows | {tight(r) for r in rows if not self._is_stale(r)})
        domain = replace(domain, facts=())._including([*self.facts, *conditions, *facts])
        if domain.excludes(()) or not all(domain.signs(fact.poly) for fact in domain.facts):
            return replace(domain, rows=frozenset({_FALSE}), facts=())
        if solution := domain._equality():
            return domain._solving(*solution)
        return replace(domain, rows=needed_rows(domain.rows, replace(domain, rows=NO_ROWS)))

    def _is_stale(self, row: Affine) -> bool:
        return not self.solved.keys().isdisjoint(row.names)

    def _including(self, conditions: Iterable[Condition]) -> Domain:
        domain = self
        for condition in conditions:
            rows, facts = domain.reduced(condition.substitute(self.solved))
            all_rows = domain.rows.union(map(tight, rows))
            domain = replace(domain, rows=all_rows, facts=(*domain.facts, *facts))
        return domain

    def _equality(self) -> tuple[str, Polynomial] | None:
        """A parameter that the others determine, and its value."""
        for row in sorted(self.rows) if self.excludes(r - 1 for r in self.rows) else ():
            units = [name for name, c in row.terms if abs(c) == 1]
            if units and self.implies(-row):
                name = units[-1]
                return name, polynomial(Affine.of(name) - row * row.coefficient(name))
        for poly in (fact.poly for fact in self.facts if self.signs(fact.poly) == SIGNS["=="]):
            for name in sorted(self.rationals.intersection(poly.degrees), reverse=True):
                rest = poly.substitute({name: 0})
                slope = (poly - rest).over(Affine.of(name))
                if slope and not slope.degree:
                    return name, rest * (-1 / slope.leading)
        return None

    def _solving(self, name: str, value: Polynomial) -> Domain:
        solved = {other: poly.substitute({name: value}) for other, poly in self.solved.items()}
        blank = Domain(self.names, self.rationals, solved={**solved, name: value})
        return blank.assuming(sorted(self.rows), self.facts)


def is_fresh(name: str) -> bool:
    """Whether a parameter was added by `with_fresh`. No symbol of a claim is spelt like one."""
    return name.startswith("$")


def sign(number: fmpq) -> int:
    """-1, 0 or 1."""
    return (number > 0) - (number < 0)


def times(first: Iterable[int], second: Signs | set[int]) -> Signs:
    """The signs that a product can have."""
    return frozenset(a * b for a in first for b in second)


def signs_of_sum(parts: list[Signs]) -> Signs:
    """The signs that a sum can have."""
    found = frozenset[int]().union(*parts) - {0}
    return found | {0} if len(found) == 2 or all(0 in part for part in parts) else found


def needed_rows(rows: Rows, domain: Domain, others: Rows = NO_ROWS) -> Rows:
    """`rows` without those that follow from the rest, the domain and `others`."""
    for row in sorted(rows):
        rest = rows - {row} | others
        ways = {(name, c > 0) for other in rest | domain.rows for name, c in other.terms}
        if all((name, c > 0) in ways for name, c in row.terms) and domain.implies(row, rest):
            rows -= {row}
    return rows


@lru_cache(maxsize=5000)
def _centred(poly: Polynomial) -> tuple[Polynomial, int, fmpq]:
    """(core, s, t) such that poly has the sign of s*(core - t).

    The core has no constant term and coprime integer coefficients, the first of them positive.
    """
    constant = dict(poly.monomials).get((), fmpq(0))
    slopes = [c for monomial, c in poly.monomials if monomial]
    scale = fmpq(lcm(*(int(c.q) for c in slopes)), gcd(*(int(c.p) for c in slopes)))
    scale *= sign(slopes[0])
    return (poly - constant) * scale, sign(scale), -constant * scale


def _representatives(points: list[fmpq], whole: bool) -> list[fmpq]:
    """The points and a number in each gap that they leave; only integers if `whole`."""
    if whole:
        return [fmpq(t.floor() + step) for t in points for step in (-1, 0, 1)]
    points = sorted(points)
    return [points[0] - 1, *points, points[-1] + 1, *((a + b) / 2 for a, b in pairwise(points))]
