"""Inequalities by induction: the goal is at least a positive multiple of itself one step earlier.

The multiple is chosen to cancel one term. For two terms this says that their ratio is monotone.
Where no single step works, two may, as in Pascal's rule. Samples decide which steps are tried.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, islice
from math import prod
from typing import NamedTuple

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Condition, Domain, sign
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.polynomials import Polynomial
from exactbounds.prover.kernel.rules import HYPOTHESIS
from exactbounds.prover.kernel.terms import Term
from exactbounds.prover.search.facts import implied_rows
from exactbounds.prover.search.inequalities import SAMPLES, by_signs
from exactbounds.prover.search.ratios import Ratio, Shift, images, shift_ratio, slope
from exactbounds.prover.search.recurrences import falling_rows, induction, shifts_for
from exactbounds.prover.search.sampling import (
    NoValueError,
    Point,
    form_at,
    points,
    poly_at,
    total,
)
from exactbounds.prover.search.splitting import has_index, narrow_domain_rows, undecided
from exactbounds.prover.search.steps import Plan, Progress, followed, scaling, split, step, weight
from exactbounds.prover.search.summation import by_telescoping

_LONGEST_START = 8
_MOST_CANDIDATES = 12
_MOST_RIVALS = 5
_FEWEST_WITNESSES = 3


class Predecessor(NamedTuple):
    """An earlier point, and the multiple of the goal there that is to be subtracted."""

    shift: Shift
    multiple: Ratio


class Evidence(NamedTuple):
    """From which measure on a step held at the samples, and the signs of the factors there."""

    start: int
    signs: dict[Polynomial, int]


def by_clean_ratio(goal: TermGoal) -> Iterator[Plan]:
    """Inductions with a step that is plainly true or sums, and base cases of lower dimension."""
    waiting = []
    for plan, taken in _tried_steps(goal):
        *sides, last = (left for left in taken.goals if isinstance(left, TermGoal))
        if not (_is_plain(last) or weight(last).depth < weight(goal).depth or _sums(last)):
            continue
        hard = [side for side in sides if not _is_plain(side)]
        if all(_is_smaller(side, goal) for side in hard):
            if all(weight(side).classes <= 1 for side in hard):
                yield plan
            else:
                waiting.append(plan)
        if len(waiting) >= _MOST_RIVALS:
            break
    yield from sorted(waiting, key=len)


def by_ratio(goal: TermGoal) -> Iterator[Plan]:
    """Inductions with one predecessor that may need more inductions, the simplest first."""
    weighed = [
        (weight(taken.last), len(plan), number, plan)
        for number, (plan, taken) in enumerate(_tried_steps(goal))
        if isinstance(taken.last, TermGoal)
    ]
    before = weight(goal)
    return (plan for w, *_, plan in sorted(weighed) if not w.depth or w[:2] < before[:2])


def _is_plain(goal: TermGoal) -> bool:
    return goal.is_closed or any(by_signs(goal))


def _sums(goal: TermGoal) -> bool:
    return weight(goal).classes == 1 and any(by_telescoping(goal))


def _is_smaller(side: TermGoal, goal: TermGoal) -> bool:
    fewer = len(side.domain.solved) > len(goal.domain.solved) or len(side.terms) < len(goal.terms)
    return fewer or any(narrow_domain_rows(side.domain))


def _tried_steps(goal: TermGoal) -> Iterator[tuple[Plan, Progress]]:
    for plan in islice(_single_steps(goal), _MOST_CANDIDATES):
        if (taken := followed(goal, plan)) is not None:
            yield plan, taken


def _single_steps(goal: TermGoal) -> Iterator[Plan]:
    forms = [form for term in goal.terms for form in term.f + term.g]

    def cost(shift: Shift) -> tuple[int, int]:
        return len(falling_rows(goal.domain, shift)), sum(abs(slope(a, shift)) for a in forms)

    for shift in sorted(shifts_for(goal), key=cost):
        for multiple in _multiples(goal, shift):
            earlier = [Predecessor(shift, multiple)]
            if (evidence := _evidence(goal, earlier)) is not None:
                yield _plan(goal.domain, earlier, evidence)


def _growth(term: Term, shift: Shift) -> Ratio | None:
    """The summand at the shifted point over the summand here."""
    ratio, poly = shift_ratio(term, shift), Ratio.of(term.poly)
    return None if ratio is None else ratio * poly.shifted(shift) / poly


def _multiples(goal: TermGoal, shift: Shift) -> Iterator[Ratio]:
    """The multiples that cancel a term, and 1."""
    growths = filter(None, (_growth(term, shift) for term in goal.terms))
    found = [
        growth**-1 for growth in growths if not any(has_index(f.degrees) for f in growth.powers)
    ]
    found.append(Ratio())
    return (multiple for i, multiple in enumerate(found) if multiple not in found[:i])


def _drifts(goal: TermGoal) -> Iterator[tuple[Shift, Ratio, Ratio, Ratio]]:
    """For two terms with no index: each shift, their growths, and the difference of those."""
    if len(goal.terms) != 2 or goal.terms[0].depth:
        return
    for shift in shifts_for(goal, falling=False):
        a, b = (_growth(term, shift) for term in goal.terms)
        if a is not None and b is not None and a != b:
            gap = a / b
            yield shift, a, b, b * Ratio.of(gap.expanded() - gap.bottom.expanded()) / gap.bottom


def by_two_ratios(goal: TermGoal) -> Iterator[Plan]:
    """Inductions with two predecessors, whose multiples cancel both of two terms."""
    drifts = [drift for drift in _drifts(goal) if falling_rows(goal.domain, drift[0])]
    turns = [{f for f in gap.top.powers if len(goal.domain.signs(f)) == 3} for *_, gap in drifts]
    for i, j in combinations(range(len(drifts)), 2):
        (first, a, _, gap), (second, other_a, _, other_gap) = drifts[i], drifts[j]
        if not turns[i] & turns[j] or not _measures(goal.domain, [first, second]):
            continue
        # u*gap + v*other_gap = 0 makes both terms grow alike, and u*a + v*other_a = 1 cancels them.
        v_by_u = Ratio(fmpq(-1)) * gap / other_gap
        share = v_by_u * other_a / a
        if whole := share.expanded() + share.bottom.expanded():
            u = share.bottom / (a * Ratio.of(whole))
            both = [Predecessor(first, u), Predecessor(second, u * v_by_u)]
            if (evidence := _evidence(goal, both)) is not None:
                yield _plan(goal.domain, both, evidence)


def by_turning_point(goal: TermGoal) -> Iterator[Plan]:
    """Split where the ratio of two terms stops rising in one parameter and starts to fall."""
    for shift, *_, gap in _drifts(goal):
        for factor in gap.top.powers if len(shift) == 1 else ():
            rows = [row for row in _rows_from(factor, goal.domain) if slope(row, shift)]
            yield from ([split(row)] for row in undecided(rows, goal.domain))


def _rows_from(factor: Polynomial, domain: Domain) -> list[Affine]:
    """The factor as a row; failing that, the rows that follow where it is positive."""
    if (form := domain.integer_form(factor)) is not None:
        return [form]
    return implied_rows(replace(domain, facts=(*domain.facts, Condition(factor, ">"))))


def _measures(domain: Domain, shifts: Sequence[Shift]) -> list[Affine]:
    rows = sorted(domain.rows)
    rows += [a + b for a, b in combinations(rows, 2)]
    return [row for row in rows if all(slope(row, shift) < 0 for shift in shifts)]


@lru_cache(maxsize=20_000)
def _cached_value(goal: TermGoal, point: tuple[tuple[str, int | fmpq], ...]) -> fmpq:
    return total(goal.terms, dict(point))


def _value(goal: TermGoal, point: Point) -> fmpq:
    return _cached_value(goal, tuple(sorted(point.items())))


def _holds_at(goal: TermGoal, earlier: Sequence[Predecessor], point: Point) -> bool | None:
    """Whether the step holds at a sample; None where it does not apply."""
    rest = fmpq(0)
    for shift, ratio in earlier:
        there = {name: value + shift.get(name, 0) for name, value in point.items()}
        if any(form_at(row, there) < 0 for row in goal.domain.rows):
            return None
        factors = [(poly_at(factor, point), power) for factor, power in ratio.powers.items()]
        if not all(value for value, _ in factors):
            return None
        multiple = prod((value**power for value, power in factors), start=ratio.constant)
        if multiple < 0:
            return False
        rest += multiple * _value(goal, there)
    return _value(goal, point) >= rest


def _evidence(goal: TermGoal, earlier: Sequence[Predecessor]) -> Evidence | None:
    measure = _measures(goal.domain, [shift for shift, _ in earlier])[0]
    samples, start, witnesses = points(goal.domain, SAMPLES), 0, []
    for point in reversed(samples):
        try:
            holds = _holds_at(goal, earlier, point)
        except NoValueError:
            continue
        if holds:
            witnesses.append(point)
        elif holds is False:
            start = max(start, form_at(measure, point) + 1)
            if start > (_LONGEST_START if len(goal.domain.rows) <= 2 else 1):
                return None
    factors = [factor for _, ratio in earlier for factor in ratio.powers]
    signs = [
        {factor: sign(poly_at(factor, point)) for factor in factors}
        for point in witnesses
        if form_at(measure, point) >= start
    ]
    if not signs or len(signs) < min(_FEWEST_WITNESSES, len(samples) // 3):
        return None
    return Evidence(start, max(signs, key=signs.count))


def _plan(domain: Domain, earlier: Sequence[Predecessor], evidence: Evidence) -> Plan:
    shifts = [shift for shift, _ in earlier]
    measure = _measures(domain, shifts)[0]
    scale = Ratio()
    for _, multiple in earlier:
        scale *= (multiple * scale).bottom
    scale *= Ratio(fmpq(prod(evidence.signs[f] ** power for f, power in scale.powers.items())))
    wanted = [
        Condition(f * s, ">" if f in scale.powers else ">=") for f, s in evidence.signs.items()
    ]
    instances = [(Term(-(ratio * scale).expanded()), images(shift)) for shift, ratio in earlier]
    return [
        *induction(domain, measure, shifts),
        *([split(measure - evidence.start)] if evidence.start else []),
        *(split(*condition) for condition in wanted if not domain.shows(condition)),
        *scaling(scale.expanded()),
        step("use", lemma=HYPOTHESIS, instances=instances),
    ]
