"""Remove the guards: conditions such as s <= ell/L*(m + d - eps*k) that are not linear."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import gcd, lcm

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.polynomials import ONE, ZERO, Polynomial, polynomial
from exactbounds.prover.kernel.terms import Term, is_index
from exactbounds.prover.search.facts import implied_rows, rational_part
from exactbounds.prover.search.splitting import has_index
from exactbounds.prover.search.steps import Plan, split, step
from exactbounds.prover.search.telescoping import coefficients

_MOST_PARAMETERS_ADDED = 12


def _guards(goal: TermGoal) -> dict[Condition, int]:
    """Each guard, with the least depth at which it occurs."""
    return {guard: term.depth for term in reversed(goal.terms) for guard in term.guards}


def by_known_floor(goal: TermGoal) -> Iterator[Plan]:
    """Replace a guard by a row, where the facts about a floor make them the same."""
    domain = goal.domain
    for guard in _guards(goal) if domain.facts else ():
        inside, outside = (
            set(implied_rows(replace(domain, facts=(*domain.facts, case))))
            for case in (guard, guard.negated())
        )
        depth = max((int(name[1:]) + 1 for name in guard.poly.degrees if is_index(name)), default=0)
        for row in sorted(inside):
            if row.terms and row.complement() in outside:
                yield [step("linearise", depth=depth, guard=guard, row=row)]


def by_cases(goal: TermGoal) -> Iterator[Plan]:
    """Split on a guard that has no index."""
    return ([split(*guard)] for guard in _guards(goal) if not has_index(guard.poly.degrees))


def by_new_floor(goal: TermGoal) -> Iterator[Plan]:
    """Name floor(P/Q) for a guard P + Q*a >= 0 in which only the integer form a has indices."""
    if sum(name.startswith("$") for name in goal.domain.names) > _MOST_PARAMETERS_ADDED:
        return
    for poly, relation in _guards(goal):
        indices = list(filter(is_index, poly.degrees))
        parts = coefficients(poly if relation in (">=", "<") else -poly, indices)
        top = parts.pop((0,) * len(indices), ZERO)
        if parts and all(sum(powers) == 1 for powers in parts):
            bottom = _common_step(list(parts.values()), goal.domain)
            if bottom is not None:
                yield [step("floor", top=top, bottom=bottom)]


def _common_step(slopes: list[Polynomial], domain: Domain) -> Polynomial | None:
    """The greatest positive polynomial of which all the slopes are integer multiples."""
    ratios = [slope.over(slopes[0]) for slope in slopes]
    numbers = [ratio.leading for ratio in ratios if ratio is not None and not ratio.degree]
    if len(numbers) < len(slopes):
        return None
    unit = slopes[0] * fmpq(gcd(*(int(c.p) for c in numbers)), lcm(*(int(c.q) for c in numbers)))
    return next((p for p in (unit, -unit) if domain.signs(p) == SIGNS[">"]), None)


def by_joint_law(goal: TermGoal) -> Iterator[Plan]:
    """Compare the terms with one guard for each pair (training errors, all errors) by itself.

    A guard of this field reads ell*T - L*S >= eps*ell*k, for two forms S and T of its term.
    """
    terms = [term for term in goal.terms if len(term.guards) == 1]
    if not any(has_index(term.guards[0].poly.degrees) for term in terms):
        return
    parts = [rational_part(term.guards[0].poly, goal.domain) for term in terms]
    if not all(parts):
        return
    common = ONE
    for part in parts:
        common = (common * part).over(common.gcd(part)) or ONE
    sizes = sorted(common.degrees.keys() - goal.domain.rationals)
    wholes = [
        (term.guards[0].poly - part) * (common.over(part) or ONE)
        for term, part in zip(terms, parts, strict=True)
    ]
    divisor = lcm(*(int(c.q) for whole in wholes for _, c in whole.monomials))
    keys = [
        _statistics(whole * divisor, sizes, term, goal.domain)
        for whole, term in zip(wholes, terms, strict=True)
    ]
    if None not in keys:
        columns = [c for c in zip(*filter(None, keys), strict=True) if _varies(c)]
        if columns:
            yield [step("fibres", parts=list(zip(terms, zip(*columns, strict=True), strict=True)))]


def _varies(forms: Sequence[Affine]) -> bool:
    return len(set(forms)) > 1 or has_index(forms[0].names)


def _statistics(
    poly: Polynomial, sizes: list[str], term: Term, domain: Domain
) -> list[Affine] | None:
    """Forms a_j and b with poly = sum of size_j * a_j, plus b."""
    polys = []
    for name in sizes:
        rest = poly.substitute({name: 0})
        polys.append((poly - rest).over(Affine.of(name)) or ZERO)
        poly = rest
    forms = [form for part in (*polys, poly) if (form := domain.integer_form(part)) is not None]
    if len(forms) <= len(sizes):
        return None
    if len(sizes) != 2:
        return forms
    # The product of the two sizes can go into either form. Counts lie between 0 and the sizes.
    u, v = map(Affine.of, sizes)
    a, b, rest_form = forms
    shared = a.coefficient(sizes[1])
    options = [[a - v * c, b + u * c, rest_form] for c in (shared, 0, shared + 1, shared - 1)]

    def plausibility(option: list[Affine]) -> int:
        a, b, _ = option
        return max(
            sum(domain.implies(row, term.support) for row in (a * s, v - a * s, b * -s, u + b * s))
            for s in (1, -1)
        )

    return max(options, key=plausibility)
