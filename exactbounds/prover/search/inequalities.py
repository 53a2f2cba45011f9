"""Prove that a sum of terms is at least 0: by signs, term by term, or by a ratio."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, product

from flint import fmpq

from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain, sign
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.polynomials import ONE, Polynomial
from exactbounds.prover.kernel.rules import HYPOTHESIS
from exactbounds.prover.kernel.terms import Term, index
from exactbounds.prover.search.positivity import nonnegative_parts
from exactbounds.prover.search.ratios import Ratio, Shift, images, shift_ratio
from exactbounds.prover.search.recurrences import falling_rows, induction
from exactbounds.prover.search.sampling import (
    NoValueError,
    Point,
    contains,
    failure,
    form_at,
    points,
    poly_at,
    total,
)
from exactbounds.prover.search.splitting import has_index
from exactbounds.prover.search.steps import Plan, outcome, parameters, split, step
from exactbounds.prover.search.summation import completions, directions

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


def by_dropping(goal: TermGoal) -> Iterator[Plan]:
    """Drop the terms that are at least 0 and that the samples show to be needless."""
    kept, dropped = list(goal.terms), []
    for term in goal.terms:
        rest = replace(goal, terms=tuple(other for other in kept if other is not term))
        if failure(rest, SAMPLES) is None and (pieces := _nonnegative_pieces(term, goal.domain)):
            kept, dropped = list(rest.terms), dropped + pieces
    if dropped:
        yield [step("drop", terms=dropped)]


def by_completing(goal: TermGoal) -> Iterator[Plan]:
    """Write a part of a sum as the whole minus the rest, if that leaves nothing below 0."""
    for plan in completions(goal):
        after = outcome(goal, plan)
        if after and all(_nonnegative_pieces(t, goal.domain) for t in after.terms if t.depth):
            yield plan


def term_by_term(goal: TermGoal) -> Iterator[Plan]:
    """Compare the sums for each value of one index of each."""
    terms = [term for term in goal.terms if term.depth]
    choices = [[index(i) for i in reversed(range(term.depth))] for term in terms]
    for forms in islice(product(*choices), _MOST_PAIRINGS) if terms else ():
        one = step("fibres", parts=[(t, [form]) for t, form in zip(terms, forms, strict=True)])
        if all(isinstance(g, TermGoal) and failure(g, SAMPLES) is None for g in one.applied(goal)):
            yield [one]


def by_ratio(goal: TermGoal) -> Iterator[Plan]:
    """Induction: the goal is at least a positive multiple of itself one step earlier.

    The multiple is chosen to cancel one term, so for two terms this says that their ratio is
    monotone.
    """
    domain = goal.domain
    names = [n for n in parameters(domain) if any(n in term.names for term in goal.terms)]
    samples = points(domain, SAMPLES)

    @cache
    def value(point: tuple[tuple[str, int | fmpq], ...]) -> fmpq:
        return total(goal.terms, dict(point))

    later = []
    for shift in directions(names, 3):
        for ratio in _multipliers(goal, shift) if falling_rows(domain, shift) else ():
            try:
                trial = _trial(domain, shift, ratio, samples, lambda p: value(tuple(p.items())))
            except NoValueError:
                continue
            if trial is not None and trial[0] == 0:
                yield _ratio_plan(domain, shift, ratio, *trial)
            elif trial is not None:
                later.append(_ratio_plan(domain, shift, ratio, *trial))
    yield from later


def _multipliers(goal: TermGoal, shift: Shift) -> Iterator[Ratio]:
    """For each term, its value over its value one step earlier, leaving out what has an index."""
    seen = []
    for term in goal.terms:
        ratio = shift_ratio(term, shift)
        if ratio is None:
            continue
        poly = Ratio.of(term.poly)
        ratio = (ratio * poly.shifted(shift) / poly) ** -1
        if term.depth and any(has_index(factor.degrees) for factor in ratio.powers):
            ratio = Ratio()
        if ratio not in seen:
            seen.append(ratio)
            yield ratio


def _trial(
    domain: Domain,
    shift: Shift,
    ratio: Ratio,
    samples: list[Point],
    value: Callable[[Point], fmpq],
) -> tuple[int, dict[Polynomial, int]] | None:
    """From which measure on the step holds at the samples, and the signs of the ratio's factors."""
    measure, start, good = falling_rows(domain, shift)[0], 0, []
    for point in samples:
        earlier = {name: number + shift.get(name, 0) for name, number in point.items()}
        factors = {factor: poly_at(factor, point) for factor in ratio.powers}
        if not contains(replace(domain, facts=()), earlier) or not all(factors.values()):
            continue
        multiple = ratio.constant
        for factor, number in factors.items():
            multiple *= number ** ratio.powers[factor]
        if multiple > 0 and value(point) >= multiple * value(earlier):
            good.append((form_at(measure, point), {f: sign(v) for f, v in factors.items()}))
        elif (start := max(start, form_at(measure, point) + 1)) > _LONGEST_START:
            return None
    signs = [found for height, found in good if height >= start]
    if len(signs) < min(3, len(samples) // 3) or not signs:
        return None
    return start, max(signs, key=signs.count)


def _ratio_plan(
    domain: Domain, shift: Shift, ratio: Ratio, start: int, signs: dict[Polynomial, int]
) -> Plan:
    bottom_sign = 1
    for factor, power in ratio.bottom.powers.items():
        bottom_sign *= signs[factor] ** power
    top, bottom = (part.expanded() * bottom_sign for part in (ratio, ratio.bottom))
    wanted = [Condition(f * s, ">=" if ratio.powers[f] > 0 else ">") for f, s in signs.items()]
    return [
        *induction(domain, shift, 1),
        *([split(falling_rows(domain, shift)[0] - start)] if start else []),
        *(split(*condition) for condition in wanted if not domain.shows(condition)),
        step("scale", factor=bottom),
        step("use", lemma=HYPOTHESIS, instances=[(Term(-top), images(shift))]),
    ]


def by_factor_signs(goal: TermGoal) -> Iterator[Plan]:
    """Split where a factor of a polynomial, or the base of a power, changes its sign."""
    for term in goal.terms:
        factors = [f for f, power in term.poly.factors[1] if power % 2 and f.degree == 1]
        for factor in (*factors, *(base for base, _ in term.powers)):
            if not has_index(factor.degrees) and goal.domain.signs(factor) >= SIGNS["!="]:
                yield [split(factor)]


def by_first_values(goal: TermGoal) -> Iterator[Plan]:
    """Take the first values of each row by themselves: a polynomial may dip between them."""
    for row in sorted(goal.domain.rows):
        for start in (1, 2, 4, _LONGEST_START):
            plan = [split(row - start)]
            if (after := outcome(goal, plan)) and not after.is_closed and any(by_signs(after)):
                yield plan
                break
