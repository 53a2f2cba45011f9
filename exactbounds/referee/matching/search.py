"""From a question to its verdict: find the reading that fits, or else the nearest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic, process_time
from typing import Any

from exactbounds.claims.tree import name_key
from exactbounds.errors import InputError
from exactbounds.families.model import Family
from exactbounds.prover.time_limit import checked_seconds
from exactbounds.prover.verdict import Status, plain_point, plain_values
from exactbounds.referee.matching.match import Match
from exactbounds.referee.matching.proofs import proof
from exactbounds.referee.matching.question import SIZES, Question, question
from exactbounds.referee.matching.ranges import range_of, range_text
from exactbounds.referee.matching.readings import Reading, readings
from exactbounds.referee.matching.repairs import repairs
from exactbounds.referee.matching.trials import QUICK, THOROUGH, Formula, Outcome, Sweep, Trial

_WEIGHED_READINGS = 120  # the nearest is looked for among this many of the plainest readings
_WEIGHT_OF_STRANGENESS = 0.06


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
    """Computing is limited in this process's own time, and the prover's worker by the clock."""

    def __init__(self, asked: Question, seconds: float) -> None:
        self.asked, self.seconds = asked, seconds
        self.formula = Formula(asked.formula)
        self.started, self.deadline = monotonic(), process_time() + seconds
        self.finished = True

    def run(self) -> Match:
        rejected: list[tuple[int, Trial]] = []
        near_misses: list[Match] = []
        has_readings = False
        for strangeness, trial in self._trials():
            has_readings = True
            if not trial.cases.typical:
                continue
            if trial.is_plausible():
                match = self._examined(trial)
                if match.holds:
                    return match
                near_misses.append(match)
            rejected.append((strangeness, trial))
        if rejected:
            match = near_misses[0] if near_misses else self._departure(self._nearest(rejected))
            return self._withdrawn_if_unsure(match, [trial for _, trial in rejected])
        if has_readings and self.finished:
            hypotheses = ", ".join(map(str, self.asked.given))
            raise InputError(f"the domain has no points: no case of the family has {hypotheses}")
        return self._unexplained()

    def _trials(self) -> Iterator[tuple[int, Trial]]:
        for quantity in self.asked.quantities:
            for number, (strangeness, reading) in enumerate(readings(self.asked, quantity)):
                if number and process_time() > self.deadline:
                    self.finished = False
                    return
                yield strangeness, Trial(self.formula, reading)

    def _examined(self, trial: Trial) -> Match:
        """The verdict on a reading that has passed the typical cases."""
        sweep = trial.sweep(QUICK)
        if sweep.failure:
            return self._failed(trial, sweep.failure)
        note = ""
        if not sweep.undefined:
            left = max(self.seconds - (monotonic() - self.started), self.seconds / 2)
            verdict = proof(self.asked.formula, trial.reading, left)
            if verdict.status == "proved":
                return self._held(trial, "proved", certificate=verdict.certificate)
            if verdict.counterexample and (failure := trial.failure_at(verdict.counterexample)):
                return self._failed(trial, trial.sweep(THOROUGH).failure or failure)
            note = verdict.note
        sweep = trial.sweep(THOROUGH)
        large = list(trial.outcomes(trial.cases.large, THOROUGH // 3))
        failures = [sweep.failure, *(o for o in large if o.differs), sweep.undefined]
        if failure := next(filter(None, [*failures, *(o for o in large if not o.agrees)]), None):
            return self._failed(trial, failure)
        return self._held(trial, "checked", checked=_checked_text(trial, sweep, large), note=note)

    def _nearest(self, rejected: list[tuple[int, Trial]]) -> Trial:
        named = [pair for pair in rejected if not (self.asked.settled and pair[1].reading.guess)]
        plainest = sorted(named or rejected, key=lambda pair: pair[0])[:_WEIGHED_READINGS]
        scores = {}
        for strangeness, trial in plainest:
            scores[trial] = trial.closeness - _WEIGHT_OF_STRANGENESS * strangeness
            if process_time() > self.deadline:
                break
        return max(scores, key=scores.__getitem__)

    def _departure(self, trial: Trial) -> Match:
        """The verdict on a reading that has failed the typical cases."""
        sweep = trial.sweep(THOROUGH // 3)
        failure = sweep.failure or trial.first_failure(trial.cases.typical) or sweep.undefined
        if failure:
            return self._failed(trial, failure)
        summary = f"it could not be compared with {trial.reading.target.subject} in enough cases"
        return _match("unknown", trial.reading, summary=summary, range_note=range_of(trial).note)

    def _held(self, trial: Trial, status: Status, **evidence: Any) -> Match:
        of = trial.reading.target
        return _match(
            status,
            trial.reading,
            summary=f"this is {of.subject}",
            in_range=True,
            range_note=f"it therefore stays {range_text(of.quantity)}"
            + " in those cases" * (status == "checked"),
            **evidence,
        )

    def _failed(self, trial: Trial, failure: Outcome) -> Match:
        reading, extent = trial.reading, range_of(trial)
        match = _match(
            "refuted" if failure.differs else "undefined",
            reading,
            counterexample=plain_point(reading.authors_point(failure.case)),
            values=plain_values([failure.value, failure.truth] * failure.differs),
            in_range=extent.stays,
            range_note=extent.note,
            find_repairs=partial(repairs, self.asked.formula, reading, failure.case),
        )
        if self.asked.settled and not reading.guess:
            return replace(match, summary=f"this is not {reading.target.subject}")
        summary = f"no family matches; the nearest is {reading.target.subject}"
        if extent.certain and not self.asked.settled:
            return replace(match, status="refuted", summary=summary)
        return replace(match, status="unknown", summary=summary)

    def _withdrawn_if_unsure(self, match: Match, trials: list[Trial]) -> Match:
        """A refutation stands only if every reading was tried, and was seen to fail."""
        if self.finished and not any(trial.skipped and not trial.has_differed for trial in trials):
            return match
        note = "some readings of the formula could not be tried in time"
        return replace(match, status="unknown" if self.asked.settled else match.status, note=note)

    def _unexplained(self) -> Match:
        """The verdict when no family has a parameter for each letter."""
        asked = self.asked
        known = {*SIZES, "eps", *asked.pinned}
        own = {name_key(name) for one in asked.families for name in one.parameters}
        others = [letter for letter in asked.letters if letter not in known]
        strangers = tuple(n for n in others if not (asked.settled and name_key(n) in own))
        summary = f"no parameter accounts for {', '.join(strangers or asked.letters) or 'eps'}"
        match = Match("unknown", "formula == Q", summary=summary, unexplained=strangers)
        with suppress(InputError):  # a letter that no block can be named by
            blocks = ", ".join(f"errors({letter})" for letter in others) or "errors(0)"
            anything = replace(asked, families=(Family(blocks),), settled=True, literal=True)
            for _, reading in readings(anything, asked.quantities[0])[:1]:
                extent = range_of(Trial(self.formula, reading))
                match = replace(match, in_range=extent.stays, range_note=extent.note)
        return match


def _match(status: Status, reading: Reading, **facts: Any) -> Match:
    of = reading.target
    letters = {role: letter for letter, role in reading.roles.items()}
    return Match(
        status,
        f"formula == {of.quantity} of {of.family}, {of.method}",
        reading.authors_domain(),
        rationals=frozenset({letters.get("eps", "eps")}),
        family=of.family,
        method=of.method,
        quantity=of.quantity,
        letters={role: letters[role] for role in of.roles if role in letters},
        **facts,
    )


def _checked_text(trial: Trial, sweep: Sweep, large: list[Outcome]) -> str:
    text = f"{'all ' * sweep.exhaustive}{sweep.count:,} cases with parameters up to {sweep.size}"
    if trial.reading.target.quantity == "Q" and sweep.exhaustive:
        text += " (eps at each jump and in each gap)"
    if large:
        most = max(trial.cases.objects(outcome.case) for outcome in large)
        text += f", nor in {len(large)} others with L up to {most}"
    return text
