"""The order in which the methods are tried, and the bookkeeping of a search."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from exactbounds.errors import LimitError
from exactbounds.prover.kernel.goals import Goal, TermGoal, TreeGoal
from exactbounds.prover.kernel.limits import CertificateError
from exactbounds.prover.search import (
    alignment,
    claims,
    facts,
    inequalities,
    recurrences,
    splitting,
    summation,
    thresholds,
)
from exactbounds.prover.search.sampling import Point, failure
from exactbounds.prover.search.steps import Plan

Proof = list[dict[str, Any]]

_LONGEST_BRANCH = 250
_DEEPEST_INDUCTION = 10
_SAMPLES = 6


class Method(NamedTuple):
    """A source of plans. The first `tries` of them are followed.

    If one of them fails, the later methods get their turn only where the method is a `gamble`.
    """

    plans: Callable[[TermGoal], Iterator[Plan]]
    tries: int = 1
    gamble: bool = False


_SIMPLIFY = (
    Method(facts.contradictions),
    Method(facts.linear_conclusions),
    Method(inequalities.by_signs),
    Method(thresholds.by_joint_law, gamble=True),
    Method(thresholds.by_known_floor),
    Method(thresholds.by_new_floor),
    Method(thresholds.by_cases),
    Method(splitting.zero_bases),
    Method(alignment.by_cancelling),
    Method(summation.by_lemma),
    Method(summation.by_telescoping),
    Method(alignment.by_aligning),
    Method(splitting.narrow_sums),
    Method(splitting.narrow_domain),
    Method(splitting.slivers),
    Method(splitting.edges),
)
_LAST_RESORTS = (
    Method(splitting.shadows),
    Method(splitting.parities),
    Method(facts.factor_signs),
    Method(splitting.long_sums),
    Method(splitting.bounded_domain),
)
_FOR_EQUATIONS = (*_SIMPLIFY, Method(recurrences.by_recurrence, 2, gamble=True), *_LAST_RESORTS)
_FOR_INEQUALITIES = (
    *_SIMPLIFY,
    Method(splitting.shadows),
    Method(splitting.parities),
    Method(inequalities.by_completing, gamble=True),
    Method(inequalities.by_dropping, gamble=True),
    Method(inequalities.term_by_term, 2, gamble=True),
    Method(inequalities.by_first_values, gamble=True),
    Method(inequalities.by_ratio, 3, gamble=True),
    Method(inequalities.by_factor_signs),
    *_LAST_RESORTS,
)


class StuckError(Exception):
    """No method proves this goal. It is false at `point`, if one is given."""

    def __init__(self, goal: Goal, point: Point | None = None) -> None:
        super().__init__()
        self.goal, self.point = goal, point


class Path(NamedTuple):
    """How many steps and inductions lie between the claim and a goal."""

    steps: int = 0
    inductions: int = 0


def prove(goal: Goal, path: Path = Path()) -> Proof:  # noqa: B008
    """The steps of a proof. Raises `StuckError` with the first goal that could not be proved."""
    if goal.is_closed:
        return []
    if path.steps > _LONGEST_BRANCH or path.inductions > _DEEPEST_INDUCTION:
        raise StuckError(goal)
    first: StuckError | None = None
    for plan in _plans(goal, path):
        try:
            return _followed(plan, goal, path)
        except StuckError as error:
            first = first or error
    raise first or StuckError(goal)


def _plans(goal: Goal, path: Path) -> Iterator[Plan]:
    if isinstance(goal, TreeGoal):
        yield from islice(facts.contradictions(goal), 1)
        yield from claims.plans(goal)
        yield from islice(splitting.narrow_domain(goal), int(bool(claims.obstacle(goal))))
        return
    checked = False
    for method in _FOR_EQUATIONS if goal.relation == "==" else _FOR_INEQUALITIES:
        if not checked and (path.steps <= 1 or method.plans is splitting.narrow_domain):
            checked = True
            _check_samples(goal)
        tried = False
        for plan in islice(method.plans(goal), method.tries):
            tried = True
            yield plan
        if tried and not method.gamble:
            return


def _check_samples(goal: TermGoal) -> None:
    count = _SAMPLES if goal.relation == "==" else inequalities.SAMPLES
    if (point := failure(goal, count)) is not None:
        raise StuckError(goal, point)


def _followed(plan: Plan, goal: Goal, path: Path) -> Proof:
    """Take all the steps of a plan, then prove what they left."""
    inductions = sum(step.rule == "induct" for step in plan)
    path = Path(path.steps + 1, path.inductions + inductions)
    taken = []
    current: Goal | None = goal
    for step in plan:
        if current is None or current.is_closed:
            break
        try:
            left = step.applied(current)
        except (CertificateError, LimitError):
            raise StuckError(goal) from None
        taken.append((step, left[:-1]))
        current = left[-1] if left else None
    proof: Proof = []
    for step, sides in taken:
        proofs = {"proofs": [prove(side, path) for side in sides]} if sides else {}
        proof.append({"rule": step.rule, **step.arguments, **proofs})
    return proof + (prove(current, path) if current else [])
