"""Deciding a paper's claim without a false alarm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.exact.rationals import rational
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Verdict, point_text
from exactbounds.referee.papers.reals import Reals
from exactbounds.referee.statement import Unjudged

Outcome = Verdict | Unjudged
Decide = Callable[[float], Outcome]
Conditions = tuple[Node, ...]
Judged = TypeVar("Judged", bound=Verdict)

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
    given: Conditions
    tiers: tuple[Conditions, ...] = ()
    doubt: str = ""
    note: str = ""
    reals: Reals = field(default_factory=Reals)

    def __call__(self, seconds: float) -> Outcome:
        verdict = with_tiers(self._proved, self.given, self.tiers, seconds)
        if verdict.status in FAILED and self.doubt:
            place = f" at {point_text(verdict.counterexample)}" if verdict.counterexample else ""
            return Unjudged("skipped", f"{self.doubt}; read as {self.claim}, it fails{place}")
        if verdict.status == "proved" and self.reals.possible:
            verdict = self._between_the_integers(verdict, seconds)
        return noted(verdict, self.note)

    def _proved(self, given: Conditions, seconds: float) -> Verdict:
        return prove(self.claim, given, seconds=seconds, rational=self.reals.certain)

    def _between_the_integers(self, verdict: Verdict, seconds: float) -> Verdict:
        """A proof for integers is no proof, if a letter may be meant to take other values too."""
        rational = self.reals.certain | self.reals.possible
        wider = prove(self.claim, verdict.given, seconds=seconds, rational=rational)
        if wider.status == "proved":
            return noted(wider, verdict.note)
        cases = f"the integer values of {', '.join(sorted(self.reals.possible))}"
        verdict = replace(verdict, status="checked", certificate=None, example=None, checked=cases)
        if wider.status != "refuted" or not wider.counterexample:
            return verdict
        return noted(
            verdict, f"if fractions are meant, it fails at {point_text(wider.counterexample)}"
        )


def noted(verdict: Judged, note: str) -> Judged:
    """The verdict with one more line."""
    return replace(verdict, note="\n".join(filter(None, [verdict.note, note])))


def with_tiers(
    decide: Callable[[Conditions, float], Judged],
    given: Conditions,
    tiers: Sequence[Conditions],
    seconds: float,
) -> Judged:
    """The verdict under the fewest further conditions that make the claim hold.

    If none do, it is the failure under all tiers but the last, which is the most far-fetched.
    """
    verdict = shown = decide(given, seconds)
    extra: list[Node] = []
    for tier in tiers:
        if not _has_failed(verdict):
            break
        shown = verdict
        more = [*extra, *(condition for condition in tier if condition not in (*given, *extra))]
        with suppress(InputError):  # the conditions leave no point
            if not _fails_within(verdict, more):
                verdict = decide((*given, *more), seconds)
            extra = more
    if _has_failed(verdict) or not extra:
        return shown
    for condition in extra[::-1][:_MOST_TO_DROP]:
        if fewer := [other for other in extra if other is not condition]:
            wider = decide((*given, *fewer), seconds / _MOST_TO_DROP)
            if wider.status in (verdict.status, "proved"):
                verdict, extra = wider, fewer
    return noted(verdict, f"this needs {', '.join(map(str, extra))}, which is not stated with it")


def _has_failed(verdict: Verdict) -> bool:
    """A formula that only departs from the nearest family has failed too."""
    return verdict.status in FAILED or bool(verdict.status == "unknown" and verdict.counterexample)


def _fails_within(verdict: Verdict, conditions: Sequence[Node]) -> bool:
    """Whether the counterexample already meets the conditions."""
    found = verdict.counterexample or {}
    point = {name: v if isinstance(v, int) else rational(v) for name, v in found.items()}
    with suppress(InputError):
        return bool(compiled(tree.all_of(conditions))(point))
    return False


def worst(outcomes: Sequence[Outcome]) -> Outcome:
    """The first of the least favourable outcomes."""
    return min(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.status))


def together(letter: str, instances: dict[int, Decide]) -> Decide:
    """The decision on a formula, from those on its instances; with no vectors there is one."""
    if not instances:
        return Unjudged("skipped", "its hypotheses exclude every case that is written out")
    return _WrittenOut(letter, instances) if letter else instances[0]


@dataclass(frozen=True)
class _WrittenOut:
    """A formula with vectors, for a few numbers of coordinates. It gets at most "checked"."""

    letter: str
    instances: dict[int, Decide]

    def __call__(self, seconds: float) -> Outcome:
        verdicts: dict[str, Verdict] = {}
        for size, decide in self.instances.items():
            outcome, case = decide(seconds / len(self.instances)), f"{self.letter} = {size}"
            if isinstance(outcome, Unjudged):
                return Unjudged("skipped", f"for {case}: {outcome.reason}")
            verdicts[case] = noted(outcome, f"shown with the vectors written out for {case}")
            if outcome.status not in ("proved", "checked"):
                return verdicts[case]
        ranges = (f"{case} ({each.checked or 'proved'})" for case, each in verdicts.items())
        shown = list(verdicts.values())[:2][-1]
        return replace(
            shown, status="checked", certificate=None, checked="; ".join(ranges), left=""
        )
