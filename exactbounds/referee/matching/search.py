"""From a question to its verdict: find the reading that fits, or else the nearest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from time import monotonic, process_time
from typing import Any

from exactbounds.prover.problem import EmptyDomainError
from exactbounds.referee.matching.cases import Cases
from exactbounds.referee.matching.enumeration import readings
from exactbounds.referee.matching.examination import Finding, examine
from exactbounds.referee.matching.match import Match
from exactbounds.referee.matching.question import Question, question
from exactbounds.referee.matching.repairs import first_mendable
from exactbounds.referee.matching.trials import Formula, Trial
from exactbounds.referee.matching.verdicts import unexplained, verdict_on
from exactbounds.time_limit import checked_seconds

_PLAINEST = 12  # so many readings are followed even into a domain with no typical case
_WEIGHED = 120  # the nearest is looked for among so many of the plainest readings
_WEIGHT_OF_STRANGENESS = 0.1  # against closeness, which runs from -1 to 1
_CLOSE = 0.5
_FINALISTS = 30  # unless one is close, the one that a single edit mends is the nearest


def identify(
    formula: object,
    families: object = None,
    methods: object = None,
    *,
    quantity: str | None = None,
    given: object = None,
    letters: Mapping[Any, Any] | None = None,
    prefer: Iterable[str] = (),
    seconds: float | None = 10,
) -> Match:
    """`check` for a formula taken from a paper, whose letters may mean anything.

    It takes several families and several methods, all of them by default. With families named,
    "refuted" means that the formula fails for each of them, for each method and for each way to
    read its letters. `prefer` names the families to try first when none is settled.

    >>> found = identify("H(N, n, M, n/N*(M - eps*(N - n)))")
    >>> found.family, found.letters
    (family('single'), {'L': 'N', 'ell': 'n', 'm': 'M', 'eps': 'eps'})
    """
    asked = question(
        formula, families, methods, quantity=quantity, given=given, letters=letters, prefer=prefer
    )
    return answer(asked, seconds)


def answer(asked: Question, seconds: float | None) -> Match:
    """The verdict on a question."""
    return _Search(asked, checked_seconds(seconds)).run()


class _Search:
    """Tries the readings, plainest first.

    Its limit is on this process's own time, so that a busy machine changes no verdict.
    """

    def __init__(self, asked: Question, seconds: float) -> None:
        self.asked, self.seconds = asked, seconds
        self.started, self.deadline = monotonic(), process_time() + seconds
        self.has_readings, self.finished = False, True

    def run(self) -> Match:
        tried: list[Trial] = []
        near_misses: list[Finding] = []
        for trial in self._trials():
            tried.append(trial)
            if trial.is_plausible() or self._must_be_settled(trial):
                finding = self._examine(trial)
                if finding.holds:
                    return verdict_on(finding, self.asked)
                near_misses.append(finding)
        if tried:
            return self._without_a_match(tried, near_misses)
        if self.has_readings and self.finished:
            hypotheses = ", ".join(map(str, self.asked.given))
            raise EmptyDomainError(f"the domain is empty: no family's case satisfies {hypotheses}")
        return unexplained(self.asked)

    def _trials(self) -> Iterator[Trial]:
        """A trial for each reading whose domain has a point."""
        formula, cases = Formula(self.asked.formula), cache(Cases)
        for quantity in self.asked.quantities:
            for number, reading in enumerate(readings(self.asked, quantity)):
                if number and process_time() > self.deadline:
                    self.finished = False
                    return
                self.has_readings = True
                trial = Trial(formula, reading, cases(reading.domain, reading.target.family.L))
                is_plain = self.asked.settled or number < _PLAINEST
                if trial.cases.typical or (is_plain and trial.cases.smallest_first):
                    yield trial

    def _must_be_settled(self, trial: Trial) -> bool:
        """Whether the typical cases left open a reading that a refutation must rule out."""
        is_open = not (trial.has_differed or trial.skipped)
        return is_open and (self.asked.settled or not trial.cases.typical)

    def _examine(self, trial: Trial) -> Finding:
        return examine(trial, max(self.seconds - (monotonic() - self.started), self.seconds / 2))

    def _without_a_match(self, tried: list[Trial], near_misses: list[Finding]) -> Match:
        candidates = [trial for trial in tried if not (self.asked.settled and trial.reading.guess)]
        if not candidates:
            return unexplained(self.asked)
        nearest = self._nearest(candidates)
        finding = next((f for f in near_misses if f.trial is nearest), None)
        match = verdict_on(finding or self._examine(nearest), self.asked)
        is_sure = self.finished and all(t.has_differed or not t.skipped for t in tried)
        if is_sure or match.holds:
            return match
        note = "some readings of the formula could not be tried in time"
        return replace(match, status="unknown" if self.asked.settled else match.status, note=note)

    def _nearest(self, tried: list[Trial]) -> Trial:
        scores: dict[Trial, float] = {}
        for trial in sorted(tried, key=lambda t: t.reading.strangeness)[:_WEIGHED]:
            handicap = _WEIGHT_OF_STRANGENESS * trial.reading.strangeness
            if scores and (process_time() > self.deadline or max(scores.values()) >= 1 - handicap):
                break
            scores[trial] = trial.closeness() - handicap
        leaders: dict[object, Trial] = {}  # the best roles for each target and domain
        for trial in sorted(scores, key=scores.__getitem__, reverse=True):
            leaders.setdefault((trial.reading.target, trial.reading.domain), trial)
        best = [*leaders.values()][:_FINALISTS]
        if len(best) == 1 or best[0].closeness() > _CLOSE or process_time() > self.deadline:
            return best[0]
        return first_mendable(best) or best[0]
