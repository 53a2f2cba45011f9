"""Remove the guards: conditions such as s <= ell/L*(m + d - eps*k) that are not linear."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import gcd, lcm

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain, is_fresh
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.polynomials import ONE, ZERO, Polynomial
from exactbounds.prover.kernel.terms import Term, is_index
from exactbounds.prover.search.facts import implied_rows, rational_part
from exactbounds.prover.search.splitting import has_index, has_thin_index
from exactbounds.prover.search.steps import Plan, outcome, split, step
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
    if sum(map(is_fresh, goal.domain.names)) > _MOST_PARAMETERS_ADDED:
        return
    floors = [
        _floor(guard, goal.domain) for guard in _guards(goal) if has_index(guard.poly.degrees)
    ]
    if floors and all(floors):
        yield floors[0]


def _floor(guard: Condition, domain: Domain) -> Plan:
    indices = list(filter(is_index, guard.poly.degrees))
    parts = coefficients(guard.poly if guard.relation in (">=", "<") else -guard.poly, indices)
    top = parts.pop((0,) * len(indices), ZERO)
    linear = all(sum(powers) == 1 for powers in parts)
    bottom = _common_step(list(parts.values()), domain) if linear else None
    return [] if bottom is None else [step("floor", top=top, bottom=bottom)]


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

    A guard of this field reads ell*T - L*S >= eps*ell*k, for two forms S and T of its term. If
    the laws of (S, T) differ, they may still be ordered in one form for each value of the other.
    """
    if not _guards(goal) or any(has_thin_index(term, goal.domain) for term in goal.terms):
        return
    for start, current in _complemented(goal):
        terms = [term for term in current.terms if len(term.guards) == 1]
        columns = _statistics(terms, goal.domain)
        for chosen in (columns, *([column] for column in columns if len(columns) > 1)):
            if any(has_index(form.names) for column in chosen for form in column):
                parts = list(zip(terms, zip(*chosen, strict=True), strict=True))
                yield [*start, step("fibres", parts=parts)]


def _complemented(goal: TermGoal) -> Iterator[tuple[Plan, TermGoal]]:
    """The goal, and then the goal with all its guards turned one way or the other."""
    yield [], goal
    guarded = [term for term in goal.terms if len(term.guards) == 1]
    for way in (True, False):
        turned = [term for term in guarded if _rises(term.guards[0], goal.domain) == way]
        plan = [step("complement", terms=turned)]
        if turned and (after := outcome(goal, plan)) is not None:
            yield plan, after


def _rises(guard: Condition, domain: Domain) -> bool:
    return (rational_part(guard.poly, domain).leading > 0) == (1 in SIGNS[guard.relation])


def _statistics(terms: list[Term], domain: Domain) -> list[tuple[Affine, ...]]:
    """S and T, each as one form for every term. Empty if the guards have another shape."""
    parts = [rational_part(term.guards[0].poly, domain) for term in terms]
    if not parts or not all(parts):
        return []
    common = ONE
    for part in parts:
        common = (common * part).over(common.gcd(part)) or ONE
    sizes = sorted(common.degrees.keys() - domain.rationals)
    wholes = [
        (term.guards[0].poly - part) * (common.over(part) or ONE)
        for term, part in zip(terms, parts, strict=True)
    ]
    divisor = lcm(*(int(c.q) for whole in wholes for _, c in whole.monomials))
    keys = [_forms(w * divisor, sizes, t, domain) for w, t in zip(wholes, terms, strict=True)]
    if None in keys:
        return []
    columns = list(zip(*filter(None, keys), strict=True))
    columns = [c if sum(k for _, k in c[0].terms) >= 0 else tuple(-a for a in c) for c in columns]
    return list(filter(_varies, columns)) if any(map(_varies, columns[:-1])) else []


def _varies(forms: Sequence[Affine]) -> bool:
    return len(set(forms)) > 1 or has_index(forms[0].names)


def _forms(poly: Polynomial, sizes: list[str], term: Term, domain: Domain) -> list[Affine] | None:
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
