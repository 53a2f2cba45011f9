"""Induction on a recurrence that the deepest sums satisfy."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.normal_form import class_of
from exactbounds.prover.kernel.polynomials import ZERO, Polynomial
from exactbounds.prover.kernel.rules import HYPOTHESIS
from exactbounds.prover.kernel.terms import Term
from exactbounds.prover.search.positivity import nonnegative_parts
from exactbounds.prover.search.ratios import Ratio, Shift, images, slope
from exactbounds.prover.search.sampling import failure
from exactbounds.prover.search.splitting import has_index, nonzero
from exactbounds.prover.search.steps import Plan, deepest, parameters, scaling, split, step
from exactbounds.prover.search.summation import directions
from exactbounds.prover.search.telescoping import Ansatz, Telescoper, ansatz, solvable, telescoper

_SAMPLES = 24
_HIGHEST_ORDER = 5
_MOST_DIRECTIONS = 8
_MOST_DIRECTIONS_IN_DEPTH = 3


def falling_rows(domain: Domain, shift: Shift) -> list[Affine]:
    """The rows of the domain that a shift lowers. Any of them is a measure for an induction."""
    return [row for row in sorted(domain.rows) if slope(row, shift) < 0]


def induction(domain: Domain, measure: Affine, shifts: Sequence[Shift]) -> Plan:
    """Start an induction, and leave on the side the points from which a shift goes outside."""
    falls = {row: min(slope(row, shift) for shift in shifts) for row in sorted(domain.rows)}
    splits = [split(row + fall) for row, fall in falls.items() if fall < 0]
    names = sorted({name for shift in shifts for name in shift})
    return [step("induct", measure=measure, forget=names), *splits]


def shifts_for(goal: TermGoal, falling: bool = True) -> list[dict[str, int]]:
    """The small shifts of the goal's parameters; if `falling`, those that have a measure."""
    names = [n for n in parameters(goal.domain) if any(n in term.names for term in goal.terms)]
    return [
        shift
        for shift in directions(names, 3)
        if (not falling or falling_rows(goal.domain, shift)) and _may_move(goal, frozenset(shift))
    ]


@lru_cache(maxsize=2000)
def _may_move(goal: TermGoal, names: frozenset[str]) -> bool:
    """Whether the goal seems to hold without the facts on these names, as an induction needs."""
    wider = goal.domain.forgetting(names)
    return wider == goal.domain or failure(replace(goal, domain=wider), _SAMPLES) is None


def _shifts(goal: TermGoal, terms: Sequence[Term]) -> list[dict[str, int]]:
    """The directions for a recurrence, those that change the least first."""
    forms = [form for term in terms for form in term.f + term.g if has_index(form.names)]

    def cost(shift: Shift) -> int:
        bases = sum(-slope(row, shift) for row in falling_rows(goal.domain, shift))
        return sum(abs(slope(form, shift)) for form in forms) + len(terms) * (bases + len(shift))

    return sorted(shifts_for(goal), key=cost)


def by_recurrence(goal: TermGoal) -> Iterator[Plan]:
    """Apply to the goal a recurrence of all its deepest sums, or else of one class of them."""
    terms = deepest(goal)
    if not terms[0].depth:
        return
    groups = [list(group) for _, group in groupby(terms, lambda t: class_of(t, goal.domain))]
    if terms[0].depth > 1:
        for group in groups:
            yield from _plans(goal, group, {}, 0)
    most = _MOST_DIRECTIONS if terms[0].depth == 1 else _MOST_DIRECTIONS_IN_DEPTH
    choices = [terms, *groups] if len(groups) > 1 else groups
    done: list[Shift] = []
    for order in range(1, _HIGHEST_ORDER + 2 - 2 * min(terms[0].depth - 1, 1)):
        for chosen in choices:
            for shift in _shifts(goal, chosen)[:most]:
                for plan in _plans(goal, chosen, shift, order) if shift not in done else ():
                    done.append(shift)
                    yield plan


def _plans(goal: TermGoal, terms: Sequence[Term], shift: Shift, order: int) -> Iterator[Plan]:
    found = _solution(terms, shift, order)
    if found is None:
        return
    lead, *others = found.coefficients
    factors = Ratio.of(lead).powers
    splits = nonzero(factors, goal.domain)
    if splits is None or not all(_has_plain_zeros(factor, goal.domain) for factor in factors):
        return
    moves = [step("move", moves=found.moves(goal.domain))] if found.parts else []
    if not others:
        yield [*splits, *scaling(lead), *moves]
        return
    farthest = {name: amount * len(others) for name, amount in shift.items()}
    instances = [(Term(a), images(shift, t)) for t, a in enumerate(others, 1) if a != ZERO]
    yield [
        *induction(goal.domain, falling_rows(goal.domain, shift)[0], [farthest]),
        *splits,
        *scaling(lead),
        step("use", lemma=HYPOTHESIS, instances=instances),
        *moves,
    ]


def _has_plain_zeros(factor: Polynomial, domain: Domain) -> bool:
    """Whether the case factor == 0 has one parameter fewer, or can be shown to be empty."""
    if factor.degree == 1 or 0 not in domain.signs(factor):
        return True
    return any(nonnegative_parts(factor * s - 1, domain) for s in (1, -1))


def _solution(terms: Sequence[Term], shift: Shift, order: int) -> Telescoper | None:
    """A telescoper with as few poles and as low a degree as the equations allow."""

    def equations(poles: Sequence[Ratio], surplus: int) -> list[Ansatz] | None:
        blocks = [
            ansatz(term, term.indices, shift, order, _product(poles), surplus) for term in terms
        ]
        complete = [block for block in blocks if block is not None]
        return complete if len(complete) == len(terms) and solvable(complete) else None

    if blocks := equations([], 0):
        return telescoper(blocks)
    if terms[0].depth == 1:
        return None
    poles = _poles(terms[0])
    for surplus in (1, 2):
        if blocks := equations([], surplus):
            return telescoper(blocks)
    if not (blocks := equations(poles, 1)):
        return None
    for pole in list(poles):
        fewer = list(poles)
        fewer.remove(pole)
        if smaller := equations(fewer, 1):
            poles, blocks = fewer, smaller
    return telescoper(blocks)


def _poles(term: Term) -> list[Ratio]:
    """The factors by which the factorials with an index change when taken one step further."""
    forms = [*term.f, *(b + 1 for b in term.g)]
    return [Ratio.of(form) for form in forms if has_index(form.names)]


def _product(ratios: Sequence[Ratio]) -> Ratio:
    total = Ratio()
    for ratio in ratios:
        total *= ratio
    return total
