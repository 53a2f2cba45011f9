"""The order in which the methods are tried, and the bookkeeping of a search."""

from collections.abc import Callable, Hashable, Iterator
from itertools import islice, tee
from typing import Any, NamedTuple

from exactbounds.errors import LimitError
from exactbounds.prover.kernel.goals import Goal, TermGoal, TreeGoal
from exactbounds.prover.search import (
    alignment,
    claims,
    facts,
    inequalities,
    monotonicity,
    recurrences,
    splitting,
    summation,
    thresholds,
    weights,
)
from exactbounds.prover.search.sampling import Point, failure
from exactbounds.prover.search.steps import Plan, Progress, followed

Proof = list[dict[str, Any]]

_LONGEST_BRANCH = 150
_MOST_PLANS = 4000
_SAMPLES = 6
_ROUNDS_FOR_EQUATIONS = (10,)
_ROUNDS_FOR_INEQUALITIES = (0, 1, 3)
"""How many bold gambles may follow each other, in each round of a search."""


class Method(NamedTuple):
    """A source of plans. A plan that is not a gamble loses nothing, so it is followed for good.

    Of a gamble, the first `gambles` plans that the samples do not refute are tried, and then
    the later methods. A gamble is `bold` if what it leaves need not be smaller.
    """

    plans: Callable[[TermGoal], Iterator[Plan]]
    gambles: int = 0
    bold: bool = False


class StuckError(Exception):
    """No method proves this goal. It is false at `point`, if one is given."""

    def __init__(self, goal: Goal, point: Point | None = None) -> None:
        super().__init__()
        self.goal, self.point = goal, point


def _false_at(goal: Goal) -> Point | None:
    if not isinstance(goal, TermGoal) or goal.is_closed:
        return None
    return failure(goal, _SAMPLES if goal.relation == "==" else inequalities.SAMPLES)


def _give_up_if_false(goal: TermGoal) -> Iterator[Plan]:
    if (point := _false_at(goal)) is not None:
        raise StuckError(goal, point)
    return iter(())


_SIMPLIFY = (
    Method(facts.contradictions),
    Method(facts.linear_conclusions),
    Method(facts.hidden_contradictions),
    Method(inequalities.by_signs),
    Method(thresholds.by_known_floor),
    Method(thresholds.by_joint_law, gambles=2),
    Method(splitting.uneven_sums),
    Method(inequalities.before_naming_floors, gambles=1),
    Method(weights.by_threshold, gambles=1),
    Method(weights.by_common_threshold, gambles=1),
    Method(thresholds.by_new_floor),
    Method(thresholds.by_cases),
    Method(splitting.zero_bases),
    Method(summation.all_telescoping),
    Method(alignment.by_cancelling),
    Method(inequalities.before_summing, gambles=1),
    Method(summation.by_lemma),
    Method(summation.by_telescoping),
    Method(alignment.by_aligning),
    Method(inequalities.by_completing, gambles=1),
    Method(splitting.narrow_sums),
    Method(splitting.narrow_domain),
    Method(splitting.slivers),
    Method(splitting.edges),
)
_LAST_RESORTS = (
    Method(facts.factor_signs),
    Method(facts.hidden_equalities),
    Method(splitting.long_sums),
    Method(splitting.bounded_domain),
)
_FOR_EQUATIONS = (
    *_SIMPLIFY,
    Method(_give_up_if_false),
    Method(summation.by_reduction),
    Method(summation.by_common_factor),
    Method(recurrences.by_recurrence, gambles=2, bold=True),
    Method(splitting.shadows),
    Method(splitting.parities),
    *_LAST_RESORTS,
    Method(facts.floor_values),
)
_FOR_INEQUALITIES = (
    *_SIMPLIFY,
    Method(splitting.one_bounded_parameter),
    Method(splitting.shadows),
    Method(splitting.parities),
    Method(_give_up_if_false),
    Method(inequalities.by_equality, gambles=1),
    Method(inequalities.by_symmetry, gambles=1),
    Method(inequalities.by_dropping, gambles=1),
    Method(inequalities.by_one_summand, gambles=1),
    Method(inequalities.term_by_term, gambles=2),
    Method(inequalities.by_first_values, gambles=1),
    Method(monotonicity.by_clean_ratio, gambles=2),
    Method(monotonicity.by_two_ratios, gambles=2),
    Method(weights.by_widening, gambles=1),
    Method(weights.by_weights, gambles=2, bold=True),
    Method(monotonicity.by_turning_point, gambles=1, bold=True),
    Method(monotonicity.by_ratio, gambles=3, bold=True),
    Method(inequalities.by_remainder, gambles=3, bold=True),
    Method(splitting.long_strides, gambles=1),
    Method(inequalities.by_factor_signs),
    *_LAST_RESORTS,
)


class Option(NamedTuple):
    """One way to go on from a goal."""

    progress: Progress
    method: Method | None = None


class Path(NamedTuple):
    """The goals that lie between the claim and this one, and the bold gambles still allowed."""

    above: frozenset[Hashable]
    allowance: int
    for_equation: bool

    def after(self, bold: bool) -> "Path":
        """The path of the goals that an option leaves."""
        return self._replace(allowance=self.allowance - bold)


class Search:
    """One search. It remembers the options at each goal, and how they ended."""

    def __init__(self) -> None:
        self._options: dict[Hashable, Iterator[Option]] = {}
        self._proved: dict[Hashable, Proof] = {}
        self._stuck: dict[Hashable, tuple[int, StuckError]] = {}
        self._plans_left = _MOST_PLANS
        self._cut_short = False

    def prove(self, goal: Goal, path: Path | None = None) -> Proof:
        """The steps of a proof. Raises `StuckError` with a goal that could not be proved."""
        if goal.is_closed:
            return []
        if isinstance(goal, TreeGoal):
            options = map(Option, self._accepted(claims.plans(goal), goal))
            return self._first_that_works(goal, options, None)
        if path is None or (_is_equation(goal) and not path.for_equation):
            return self._in_rounds(goal)
        key = (goal.domain, frozenset(goal.terms), goal.relation)
        if key not in self._proved:
            self._proved[key] = self._proof(goal, key, path)
        return self._proved[key]

    def _in_rounds(self, goal: TermGoal) -> Proof:
        """Look for a proof with few gambles before one with many."""
        _give_up_if_false(goal)
        *early, last = _ROUNDS_FOR_EQUATIONS if _is_equation(goal) else _ROUNDS_FOR_INEQUALITIES
        for allowance in early:
            self._cut_short = False
            try:
                return self.prove(goal, Path(frozenset(), allowance, _is_equation(goal)))
            except StuckError:
                if not self._cut_short:
                    raise
        return self.prove(goal, Path(frozenset(), last, _is_equation(goal)))

    def _proof(self, goal: TermGoal, key: Hashable, path: Path) -> Proof:
        self._cut_short |= key in self._stuck
        if key in self._stuck and self._stuck[key][0] >= path.allowance:
            raise self._stuck[key][1]
        if key in path.above or len(path.above) > _LONGEST_BRANCH:
            raise StuckError(goal)
        asked = key, path.allowance > 0
        self._options[asked], options = tee(self._options.get(asked) or self._found(goal, asked[1]))
        try:
            return self._first_that_works(goal, options, path._replace(above=path.above | {key}))
        except StuckError as error:
            self._stuck[key] = path.allowance, error
            raise

    def _first_that_works(self, goal: Goal, options: Iterator[Option], path: Path | None) -> Proof:
        first: StuckError | None = None
        for progress, method in options:
            is_bold, is_gamble = bool(method and method.bold), bool(method and method.gambles)
            try:
                return self._finished(progress, path and path.after(is_bold))
            except StuckError as error:
                first = first or (None if is_gamble and not _is_equation(goal) else error)
        raise first or StuckError(goal)

    def _finished(self, progress: Progress, path: Path | None) -> Proof:
        rest = self.prove(progress.last, path) if progress.last else []
        proof: Proof = []
        for step, sides in progress.steps:
            proofs = {"proofs": [self.prove(side, path) for side in sides]} if sides else {}
            proof.append({"rule": step.rule, **step.arguments, **proofs})
        return proof + rest

    def _found(self, goal: TermGoal, may_be_bold: bool) -> Iterator[Option]:
        for method in _FOR_EQUATIONS if _is_equation(goal) else _FOR_INEQUALITIES:
            accepted = self._accepted(method.plans(goal), goal)
            if not method.gambles:
                if progress := next(accepted, None):
                    yield Option(progress)
                    return
            elif may_be_bold or not method.bold:
                plausible = islice(filter(_is_plausible, accepted), method.gambles)
                yield from (Option(progress, method) for progress in plausible)
            else:
                self._cut_short = True

    def _accepted(self, plans: Iterator[Plan], goal: Goal) -> Iterator[Progress]:
        try:
            for plan in plans:
                self._plans_left -= 1
                if self._plans_left < 0:
                    raise StuckError(goal)
                if progress := followed(goal, plan):
                    yield progress
        except LimitError:
            if isinstance(goal, TreeGoal):  # the claim itself is too large, not just one method
                raise


def _is_equation(goal: Goal) -> bool:
    return isinstance(goal, TermGoal) and goal.relation == "=="


def _is_plausible(progress: Progress) -> bool:
    return all(_false_at(goal) is None for goal in progress.goals)
