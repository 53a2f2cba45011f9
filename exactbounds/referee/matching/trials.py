"""One reading of a formula against the true values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Rational
from typing import NamedTuple

from exactbounds.claims.evaluation import compiled
from exactbounds.claims.operations import Budget, Value
from exactbounds.claims.points import Point
from exactbounds.claims.tree import Node
from exactbounds.errors import LimitError, UndefinedError, UnfinishedError
from exactbounds.exact.rationals import integer, rational
from exactbounds.referee.matching.cases import Cases
from exactbounds.referee.matching.reading import Reading

QUICK, THOROUGH = 10**6, 10**7
"""How far a sweep goes, in the evaluator's steps, so that no verdict depends on the clock."""

_STEPS_FOR_ONE_VALUE = 2 * 10**7
_STEPS_FOR_A_TRUE_VALUE = 300
_STEPS_FOR_A_LAW = 3000
_MOST_UNDEFINED = 3


class Formula:
    """A formula that remembers its values, and counts the steps that they took."""

    def __init__(self, node: Node) -> None:
        self.node, self.steps = node, 0
        self._evaluator = compiled(node)
        self._letters = sorted(self._evaluator.symbols)
        self._values: dict[tuple[Value, ...], tuple[Value | None, int]] = {}

    def __call__(self, point: Point) -> Value | None:
        """The value, or None if there is none. Raises `LimitError` if it takes too long."""
        key = tuple(point[letter] for letter in self._letters)
        if key not in self._values:
            budget = Budget(_STEPS_FOR_ONE_VALUE)
            try:
                value = self._evaluator(point, budget)
            except UndefinedError:
                value = None
            except LimitError:
                self.steps += _STEPS_FOR_ONE_VALUE
                raise
            self._values[key] = value, _STEPS_FOR_ONE_VALUE - int(budget.left)
        value, steps = self._values[key]
        self.steps += steps
        return value


class Outcome(NamedTuple):
    """The formula's value in one case, None if it has none, beside the true one."""

    case: Point
    value: Value | None
    truth: Value

    @property
    def agrees(self) -> bool:
        """Whether the two are equal; an irrational value never is."""
        return isinstance(self.value, Rational) and self.value == self.truth

    @property
    def differs(self) -> bool:
        """Whether the formula has a value, and another one."""
        return self.value is not None and not self.agrees


@dataclass
class Sweep:
    """What a pass over the small cases found. It has seen `count` of them, all up to `size`."""

    failure: Outcome | None = None
    undefined: Outcome | None = None
    count: int = 0
    size: int = 0
    exhaustive: bool = True


class Trial:
    """Compares one formula with its target, under one reading."""

    def __init__(self, formula: Formula, reading: Reading, cases: Cases | None = None) -> None:
        self.formula, self.reading = formula, reading
        self.cases = cases or Cases(reading.domain, reading.target.family.L)
        self.skipped, self.has_differed = 0, False

    def outcomes(self, chosen: Iterable[Point], steps: int = THOROUGH) -> Iterator[Outcome]:
        """The outcome of each case that can be computed, for about this many steps."""
        stop = self.formula.steps + steps
        for case in chosen:
            try:
                value = self.formula(self.reading.point(case))
                outcome = Outcome(case, value, self.reading.target.value(case))
            except (LimitError, UnfinishedError):
                self.skipped += 1
            else:
                self.has_differed |= outcome.differs
                yield outcome
            self.formula.steps += _STEPS_FOR_A_TRUE_VALUE
            if self.formula.steps > stop:
                return

    def small_cases(self) -> Iterator[Point]:
        """All cases, smallest first."""
        for point in self.cases.smallest_first:
            self.formula.steps += _STEPS_FOR_A_LAW
            yield from self.cases.at(point)

    def is_plausible(self) -> bool:
        """Whether the formula differs in no typical case, has a value in most, and is not all 0."""
        balance, is_telling = 0, False
        for outcome in self.outcomes(self.cases.typical):
            balance += 1 if outcome.agrees else -1
            is_telling |= outcome.agrees and outcome.truth != 0
            if outcome.differs or balance < -_MOST_UNDEFINED:
                return False
        return is_telling and balance > 0

    def closeness(self) -> float:
        """From -1 to 1: how often the two agree in typical cases, less how far apart they are."""
        outcomes = list(self.outcomes(self.cases.typical, QUICK))
        telling = [o for o in outcomes if not (o.agrees and o.truth == 0)]  # any two agree on 0
        return sum(map(_score, telling)) / max(len(telling), 1) if outcomes else -1.0

    def sweep(self, steps: int) -> Sweep:
        """Go through the small cases until one fails or the steps run out."""
        found, count, size = Sweep(), 0, 0
        stop, skipped = self.formula.steps + steps, self.skipped
        for outcome in self.outcomes(self.small_cases(), steps):
            if outcome.differs:
                found.failure = outcome
                return found
            if outcome.value is None and found.undefined is None:
                found.undefined = outcome
            if (reached := self.cases.space.size(outcome.case)) > size:
                found.count, found.size, size = count, size, reached
            found.exhaustive &= self.cases.has_every_jump(outcome.case)
            count += 1
        if self.formula.steps <= stop or not found.count:
            found.exhaustive &= self.formula.steps <= stop
            found.count, found.size = count, size
        found.exhaustive &= self.skipped == skipped
        return found

    def first_failure(self, chosen: Iterable[Point], steps: int = THOROUGH) -> Outcome | None:
        """The first of these cases in which the formula has a wrong value."""
        return next((outcome for outcome in self.outcomes(chosen, steps) if outcome.differs), None)

    def outcome_at(self, point: Mapping[str, object]) -> Outcome | None:
        """The outcome at a point that the prover gave, if it can be computed."""
        case = {n: rational(v) if n == "eps" else integer(v) for n, v in point.items()}
        return next(self.outcomes([case]), None)


def as_rational(value: Value) -> Value:
    """The value, or one end of the interval around an irrational one."""
    return value if isinstance(value, Rational) else value.bounds()[0]


def _score(outcome: Outcome) -> float:
    if outcome.value is None:
        return -1.0
    value = as_rational(outcome.value)
    if outcome.agrees or value == outcome.truth:
        return 1.0
    return -float(abs(value - outcome.truth) / (abs(value) + abs(outcome.truth)))
