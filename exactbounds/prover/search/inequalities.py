"""Prove that a sum of terms is at least 0: by signs, or term by term."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.polynomials import ONE
from exactbounds.prover.kernel.terms import Term, index, index_name
from exactbounds.prover.search.alignment import reflections
from exactbounds.prover.search.positivity import nonnegative_parts
from exactbounds.prover.search.sampling import failure
from exactbounds.prover.search.splitting import has_index
from exactbounds.prover.search.steps import Plan, deepest, outcome, split, step, weight
from exactbounds.prover.search.summation import completions

SAMPLES = 36
_MOST_PAIRINGS = 30
_LONGEST_START = 8


def _nonnegative_pieces(term: Term, domain: Domain) -> list[Term] | None:
    """The term as a sum of terms that are visibly at least 0."""
    signs = replace(term, poly=ONE).signs(domain) - {0}
    if len(signs) > 1:
        return None
    s = min(signs, default=1)
    parts = nonnegative_parts(term.poly * s, domain, term.support)
    return None if parts is None else [replace(term, poly=part * s) for part in parts]


def by_signs(goal: TermGoal) -> Iterator[Plan]:
    """Drop every term, if each is at least 0; from an equation, those that are 0."""
    if goal.relation == "==":
        if goal.domain.facts and (zeros := [t for t in goal.terms if _is_zero(t, goal.domain)]):
            yield [step("drop", terms=zeros)]
        return
    dropped: list[Term] = []
    for term in goal.terms:
        if (pieces := _nonnegative_pieces(term, goal.domain)) is None:
            return
        dropped += pieces
    if goal.relation == ">=" or any(t.signs(goal.domain) == SIGNS[">"] for t in dropped):
        yield [step("drop", terms=dropped)]


def _is_zero(term: Term, domain: Domain) -> bool:
    return not term.depth and domain.shows(Condition(term.poly, "=="), term.support)


def by_equality(goal: TermGoal) -> Iterator[Plan]:
    """Prove the equation, where the samples show no room between the sides."""
    if goal.relation == ">=" and failure(replace(goal, relation="=="), SAMPLES) is None:
        yield [step("equate")]


def by_dropping(goal: TermGoal) -> Iterator[Plan]:
    """Drop the terms that are at least 0 and that the samples show to be needless."""
    kept = list(goal.terms)
    dropped: list[Term] = []
    for term in goal.terms:
        rest = replace(goal, terms=tuple(other for other in kept if other is not term))
        if failure(rest, SAMPLES) is None and (pieces := _nonnegative_pieces(term, goal.domain)):
            kept, dropped = list(rest.terms), dropped + pieces
    if dropped:
        yield [step("drop", terms=dropped)]


def by_completing(goal: TermGoal) -> Iterator[Plan]:
    """Bound a part of a sum by the whole: write it as the whole minus the rest, and drop that."""
    for plan in completions(goal) if goal.relation != "==" else ():
        after = outcome(goal, plan)
        if after is not None and weight(after).depth < weight(goal).depth:
            yield plan
        elif after is not None and weight(after).classes == 1:
            pieces = [_nonnegative_pieces(term, goal.domain) for term in deepest(after)]
            if all(pieces):
                yield [*plan, step("drop", terms=[t for part in pieces for t in part or ()])]


def by_symmetry(goal: TermGoal) -> Iterator[Plan]:
    """`by_completing`, after half of a symmetric sum has gone to the other side of its centre."""
    for start in reflections(goal):
        if (after := outcome(goal, start)) is not None:
            yield from ([*start, *plan] for plan in by_completing(after))


def term_by_term(goal: TermGoal) -> Iterator[Plan]:
    """Compare the sums for each value of one index of each."""
    terms = [term for term in goal.terms if term.depth]
    choices = [[index(i) for i in reversed(range(term.depth))] for term in terms]
    for forms in islice(product(*choices), _MOST_PAIRINGS) if terms else ():
        yield [step("fibres", parts=[(t, [form]) for t, form in zip(terms, forms, strict=True)])]


def before_summing(goal: TermGoal) -> Iterator[Plan]:
    """Compare unlike sums term by term, as long as none of them has been put in closed form."""
    if goal.relation != "==" and weight(goal).classes > 1 and all(t.depth for t in goal.terms):
        yield from term_by_term(goal)


def before_naming_floors(goal: TermGoal) -> Iterator[Plan]:
    """`before_summing`, while each threshold is still a guard that can be split on."""
    if any(term.guards for term in goal.terms):
        yield from before_summing(goal)


def by_one_summand(goal: TermGoal) -> Iterator[Plan]:
    """For a strict inequality, keep of a sum that is at least 0 only its first summand."""
    for term in deepest(goal) if goal.relation == ">" else ():
        pieces = _nonnegative_pieces(term, goal.domain) if term.depth else None
        later = [row - 1 for row in term.support if row.coefficient(index_name(0)) > 0]
        if pieces:
            yield [step("drop", terms=[piece.within(later) for piece in pieces])]


def by_remainder(goal: TermGoal) -> Iterator[Plan]:
    """Ask for more, so that an induction can work: bound the rest of a series by its last term."""
    for term in (term for term in goal.terms if term.depth == 1 and len(goal.terms) == 2):
        name = index_name(0)
        for row in sorted(row for row in term.region if row.coefficient(name) == -1):
            end = row + index(0)
            last = term.at(name, end).scaled(-1)
            for factor in (1, 2, end, end + 1):
                yield [step("drop", terms=[last.scaled(factor)])]


def by_factor_signs(goal: TermGoal) -> Iterator[Plan]:
    """Split where a factor of a polynomial, or the base of a power, changes its sign."""
    for term in goal.terms:
        factors = [f for f, power in term.poly.factors[1] if power % 2 and f.degree == 1]
        for factor in (*factors, *(base for base, _ in term.powers)):
            if not has_index(factor.degrees) and goal.domain.signs(factor) >= SIGNS["!="]:
                yield [split(factor)]


def by_first_values(goal: TermGoal) -> Iterator[Plan]:
    """Take the first values of each row by themselves: a polynomial may dip between them."""
    for row in sorted(goal.domain.rows) if len(goal.terms) == 1 else ():
        for start in (1, 2, 4, _LONGEST_START):
            plan = [split(row - start)]
            if (after := outcome(goal, plan)) and not after.is_closed and any(by_signs(after)):
                yield plan
                break
