"""Deciding a paper's claim without a false alarm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.exact.rationals import rational
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Verdict, point_text
from exactbounds.referee.statement import Unjudged

Outcome = Verdict | Unjudged
Decide = Callable[[float], Outcome]

FAILED = ("refuted", "undefined")

_WORST_FIRST = ("refuted", "undefined", "skipped", "unknown", "checked", "proved")
_MOST_TO_DROP = 8


@dataclass(frozen=True)
class Identity:
    """A claim under its stated hypotheses.

    If it fails, the `tiers` of further conditions are added one after another. If it still fails
    and there is a `doubt` that it was meant as an identity, it is skipped.
    """

    claim: Node
    given: tuple[Node, ...]
    tiers: tuple[tuple[Node, ...], ...] = ()
    doubt: str = ""
    note: str = ""

    def __call__(self, seconds: float) -> Outcome:
        verdict = with_tiers(
            lambda given: prove(self.claim, given, seconds=seconds), self.given, self.tiers
        )
        if verdict.status in FAILED and self.doubt:
            place = f" at {point_text(verdict.counterexample)}" if verdict.counterexample else ""
            return Unjudged("skipped", f"{self.doubt}; read as {self.claim}, it fails{place}")
        return noted(verdict, self.note)


def noted(verdict: Verdict, note: str) -> Verdict:
    """The verdict with one more line."""
    return replace(verdict, note="\n".join(filter(None, [verdict.note, note])))


def with_tiers(
    decide: Callable[[tuple[Node, ...]], Verdict],
    given: tuple[Node, ...],
    tiers: Sequence[Sequence[Node]],
) -> Verdict:
    """The verdict under the fewest further conditions that make the claim hold, if any do."""
    verdict = shown = decide(given)
    extra: list[Node] = []
    for position, tier in enumerate(tiers):
        more = [*extra, *(condition for condition in tier if condition not in (*given, *extra))]
        if verdict.status not in FAILED:
            break
        with suppress(InputError):  # the conditions leave no point
            if not _fails_within(verdict, more):
                verdict = decide((*given, *more))
            extra = more
            shown = verdict if position < 2 else shown
    if verdict.status in FAILED or not extra:
        return shown
    for condition in extra[::-1][:_MOST_TO_DROP] if len(extra) > 1 else ():
        fewer = [other for other in extra if other is not condition]
        if fewer and (wider := decide((*given, *fewer))).status in (verdict.status, "proved"):
            verdict, extra = wider, fewer
    needed = ", ".join(map(str, extra))
    return noted(verdict, f"this needs {needed}, which the statement itself does not say")


def _fails_within(verdict: Verdict, conditions: Sequence[Node]) -> bool:
    """Whether the counterexample already meets the conditions."""
    point = {
        n: v if isinstance(v, int) else rational(v)
        for n, v in (verdict.counterexample or {}).items()
    }
    with suppress(InputError):
        return bool(compiled(tree.all_of(conditions))(point))
    return False


def worst(outcomes: Sequence[Outcome]) -> Outcome:
    """The first of the least favourable outcomes."""
    return min(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.status))


@dataclass(frozen=True)
class WrittenOut:
    """A formula with vectors, for a few numbers of coordinates. It gets at most "checked"."""

    letter: str
    instances: dict[int, Decide]

    def __call__(self, seconds: float) -> Outcome:
        outcomes = []
        for size, decide in self.instances.items():
            outcome, case = decide(seconds / len(self.instances)), f"{self.letter} = {size}"
            if isinstance(outcome, Unjudged):
                return outcome._replace(reason=f"for {case}: {outcome.reason}")
            if outcome.status not in ("proved", "checked"):
                return noted(outcome, f"the vectors are written out for {case}")
            outcomes.append(outcome)
        ranges = (
            f"{self.letter} = {size} ({each.checked or 'proved'})"
            for size, each in zip(self.instances, outcomes, strict=True)
        )
        shown = outcomes[min(1, len(outcomes) - 1)]
        note = f"shown with the vectors written out for {self.letter} = {list(self.instances)[outcomes.index(shown)]}"
        return noted(
            replace(shown, status="checked", certificate=None, checked="; ".join(ranges), left=""),
            note,
        )
