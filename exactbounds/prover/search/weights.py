"""Bound a sum by one with a changed weight or range, as in the proof of Markov's inequality.

On the range s >= t, the weight t is at most s, 1 is at most s/t, and 1/(s + 1) is at most
1/(t + 1). Each time a factor is taken where the edge s - t is 0. A wider range, or another
threshold, gives a bound too. The bound is compared with the sum term by term, and then stands in
its place. The samples decide which bounds are tried.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, islice, permutations
from typing import NamedTuple

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.polynomials import ONE, ZERO, Polynomial, polynomial, product
from exactbounds.prover.kernel.terms import Term, index, inverse, is_index
from exactbounds.prover.kernel.tidying import without
from exactbounds.prover.search.ratios import Ratio, times_ratio
from exactbounds.prover.search.splitting import has_index
from exactbounds.prover.search.steps import Plan, deepest, outcome, step, weight
from exactbounds.prover.search.summation import completions
from exactbounds.prover.search.telescoping import coefficients

_MOST_BOUNDS = 30


class Edge(NamedTuple):
    """A row or a guard of a sum is 0 where `name` is top/bottom."""

    name: str
    top: Polynomial
    bottom: Polynomial

    @property
    def form(self) -> Affine | None:
        """That value, if it is an integer form."""
        value = self.top.over(self.bottom)
        return None if value is None else value.affine


def by_threshold(goal: TermGoal) -> Iterator[Plan]:
    """Put the summand's own value for a parameter that only says where a guard cuts the sum."""
    for term in deepest(goal) if goal.relation != "==" else ():
        taken = {name for row in term.support for name in row.names}
        for edge in _edges(guard.poly for guard in term.guards):
            if edge.name not in taken:
                yield from (_in_place_of(term, b) for b in _with_index(term, edge, goal))


def by_common_threshold(goal: TermGoal) -> Iterator[Plan]:
    """Of two sums with different guards, give one the guard of the other."""
    sums = deepest(goal)
    if goal.relation != "==" and len(sums) == 2 and sums[0].guards != sums[1].guards:
        for term, other in permutations(sums):
            if term.guards and other.guards and term.is_finite():
                yield _in_place_of(term, [replace(term, guards=other.guards)])


def by_widening(goal: TermGoal) -> Iterator[Plan]:
    """Let a sum run past one of its limits, to where its summand ends by itself."""
    for term in deepest(goal):
        for row in sorted(row for row in term.region if has_index(row.names)):
            if (wider := replace(term, region=term.region - {row})).is_finite():
                yield _term_by_term([term, wider.scaled(-1)])


def by_weights(goal: TermGoal) -> Iterator[Plan]:
    """Put a bound in place of one sum, or of the rest that it leaves of a whole sum."""
    yield from islice(_replacements(goal), _MOST_BOUNDS)
    for plan in islice(completions(goal), 1):
        if (after := outcome(goal, plan)) and weight(after).classes == 1:
            yield from ([*plan, *rest] for rest in islice(_replacements(after), _MOST_BOUNDS))


def _replacements(goal: TermGoal) -> Iterator[Plan]:
    for term in deepest(goal):
        for edge in _edges(map(polynomial, sorted(term.region))):
            if not is_index(edge.name):
                yield from (_in_place_of(term, b) for b in _with_index(term, edge, goal))
    for term in deepest(goal):
        edges = _edges(map(polynomial, sorted(term.support)))
        ends = [(edge.name, form) for edge in edges if is_index(edge.name) and (form := edge.form)]
        for factor, rest in _factors(term):
            bounds = (rest.times(factor.substitute({n: a})) for n, a in ends if n in factor.names)
            yield from (_in_place_of(term, [bound]) for bound in dict.fromkeys(bounds))


def _in_place_of(term: Term, bound: list[Term]) -> Plan:
    return _term_by_term([term, *(part.scaled(-1).within(term.support) for part in bound)])


def _term_by_term(parts: list[Term]) -> Plan:
    indices = [index(i) for i in range(parts[0].depth)]
    return [step("fibres", parts=[(part, indices) for part in parts])]


def _edges(limits: Iterable[Polynomial]) -> Iterator[Edge]:
    """Each limit that has an index, solved for each variable in which it is linear."""
    for limit in limits:
        for name, degree in limit.degrees.items() if has_index(limit.degrees) else ():
            if degree == 1:
                parts = coefficients(limit, [name])
                yield Edge(name, -parts.get((0,), ZERO), parts[1,])


def _with_index(term: Term, edge: Edge, goal: TermGoal) -> Iterator[list[Term]]:
    """The sum with a parameter at its edge: in its weight, or in what divides a closed term."""
    name, form, domain = edge.name, edge.form, goal.domain
    if name in term.poly.degrees:
        yield _times_value(replace(term, poly=ONE), term.poly, edge, domain)
    if form and name in Term(powers=term.powers).names:
        powers = Term(powers=term.powers).substitute({name: form}).powers
        yield [replace(term, powers=powers)]
    for closed in (other for other in goal.terms if not other.depth):
        if (divisor := _divisor(closed, name)).degree:
            for reciprocal in inverse(divisor, domain, term.support):
                yield _times_value(term.times(reciprocal), divisor, edge, domain)
        for base, exponent in closed.powers:
            if form and name in exponent.names:
                gap = exponent - exponent.substitute({name: form})
                yield [term.times(Term(powers=((base, gap),)))]


def _divisor(term: Term, name: str) -> Polynomial:
    """The part of a term's denominator that has this variable."""
    factors = [polynomial(a + 1) for a in term.f if a + 1 in term.g]
    factors += [base**-e.constant for base, e in term.powers if not e.terms and e.constant < 0]
    return product(factor for factor in factors if name in factor.degrees)


def _times_value(term: Term, poly: Polynomial, edge: Edge, domain: Domain) -> list[Term]:
    """The summand times the value of a polynomial at the edge."""
    degree, parts = poly.degrees[edge.name], coefficients(poly, [edge.name]).items()
    top = sum((c * edge.top**j * edge.bottom ** (degree - j) for (j,), c in parts), ZERO)
    return times_ratio(term.scaled(top), Ratio.of(edge.bottom) ** -degree, domain)


def _factors(term: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write a summand as a weight times the rest, the lightest weight first."""
    yield Term(term.poly), replace(term, poly=ONE)
    yield Term(powers=term.powers), replace(term, powers=())
    for a in (a for a in term.f if a + 1 in term.g):
        rest = replace(term, f=without(term.f, a), g=without(term.g, a + 1))
        yield Term(f=(a,), g=(a + 1,)), rest
    yield replace(term, depth=0, region=frozenset()), Term(depth=term.depth)
    for a, b in dict.fromkeys(combinations(term.g, 2)):
        if not has_index((a + b).names):  # a binomial
            yield Term(g=(a, b)), replace(term, g=without(without(term.g, a), b))
    for b in dict.fromkeys(term.g):
        yield Term(g=(b,)), replace(term, g=without(term.g, b))
