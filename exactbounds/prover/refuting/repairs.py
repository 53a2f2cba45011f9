"""What would make a failed claim true: one more hypothesis, or one token changed."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from time import monotonic

from gmpy2 import mpq

from exactbounds.claims import tree
from exactbounds.claims.evaluation import Evaluator
from exactbounds.claims.operations import Budget
from exactbounds.claims.points import Point
from exactbounds.errors import ExactboundsError
from exactbounds.prover.problem import Problem
from exactbounds.prover.refuting.conditions import likely_conditions
from exactbounds.prover.refuting.edits import edits
from exactbounds.prover.refuting.refuter import GLANCE, QUICK, Refuter
from exactbounds.prover.verdict import Repair
from exactbounds.time_limit import checked_seconds, last_within

_MAX_GUESSES = 12  # conditions that may turn out false
_MAX_UNPROVED = 3  # candidates of one kind that may seem true and yet find no proof
_MOSTLY = 0.5  # a claim that holds this often lacks a hypothesis, more likely than not
_PROOF_SHARE = 0.3

_Candidate = tuple[str, Problem]


def find_repairs(problem: Problem, point: Point, seconds: float | None) -> tuple[Repair, ...]:
    """At most one proved repair of each kind for a claim that fails at `point`, likelier first."""
    if (seconds is not None and seconds <= 0) or not Evaluator(problem.claim).is_exact:
        return ()
    return last_within(seconds, _repairs, problem, point, checked_seconds(seconds)) or ()


def _repairs(problem: Problem, point: Point, seconds: float) -> Iterator[tuple[Repair, ...]]:
    deadline = monotonic() + 0.9 * seconds
    from exactbounds.prover.certificates import certify  # slow to load

    survey = Refuter(problem, seconds / 4)
    failing = [{n: mpq(v) if n in problem.rationals else v for n, v in point.items()}]
    failing += survey.survey(QUICK, failing[0])
    kinds = [_edited(problem, failing, survey.holding), _restricted(survey, failing)]
    if len(survey.holding) > _MOSTLY * (len(survey.holding) + len(failing)):
        kinds.reverse()
    found: tuple[Repair, ...] = ()
    for candidates in kinds:
        for description, repaired in islice(candidates, _MAX_UNPROVED):
            if (left := deadline - monotonic()) <= 0:
                return
            if certificate := certify(repaired, min(left, seconds * _PROOF_SHARE)).certificate:
                found += (Repair(description, repaired.claim, repaired.given, certificate),)
                yield found
                break


def _edited(problem: Problem, failing: list[Point], holding: list[Point]) -> Iterator[_Candidate]:
    points = [*failing[:1], *failing[1:60:6], *holding[:60:12]]
    for edit in edits(problem.claim):
        repaired = problem._replace(claim=edit.tree)
        if _holds_at(repaired, points) and not _is_trivial(repaired) and not _failure(repaired):
            yield edit.description, repaired


def _holds_at(problem: Problem, points: list[Point]) -> bool:
    test = Evaluator(problem.claim)
    with suppress(ExactboundsError):
        return all(test(point, Budget(10 * QUICK)) for point in points)
    return False


def _is_trivial(problem: Problem) -> bool:
    links = [link for link in tree.conjuncts(problem.claim) if isinstance(link, tree.Compare)]
    return any(link.sides[0] == link.sides[1] for link in links)


def restrictions(problem: Problem) -> Iterator[_Candidate]:
    """The claim under each further hypothesis that seems to make it true, likeliest first."""
    survey = Refuter(problem)
    return _restricted(survey, survey.survey(QUICK))


def _restricted(survey: Refuter, failing: list[Point]) -> Iterator[_Candidate]:
    """Guess a hypothesis; where the claim still fails under it, learn that point and go on."""
    problem, failing, tried = survey.problem, list(failing), set()
    for _ in range(_MAX_GUESSES if failing else 0):
        guesses = likely_conditions(problem.claim, survey.space, survey.holding, failing)
        if (extra := next((guess for guess in guesses if guess not in tried), None)) is None:
            return
        tried.add(extra)
        repaired = problem._replace(given=problem.given + extra)
        if points := _failure(repaired, QUICK):
            failing += points
        else:
            yield f"if also {tree.all_of(extra)}", repaired


def _failure(problem: Problem, steps: float = GLANCE) -> list[Point]:
    """A point at which the claim fails, if a short search finds one."""
    refuter = Refuter(problem)
    refuter.search(steps)
    return [point for point in (refuter.false, refuter.undefined) if point is not None]
