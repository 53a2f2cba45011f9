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
from exactbounds.prover.verdict import point_text
from exactbounds.referee.papers.domains import Conditions
from exactbounds.referee.papers.reals import Reals
from exactbounds.referee.qualified import Qualified
from exactbounds.referee.statement import FAILED, Unjudged

Outcome = Qualified | Unjudged
Decide = Callable[[float], Outcome]
Judged = TypeVar("Judged", bound=Qualified)

_WORST_FIRST = ("refuted", "undefined", "skipped", "unknown", "checked", "proved")
_MOST_TO_DROP = 8


@dataclass(frozen=True)
class Identity:
    """A claim under its stated hypotheses.

    If it fails, the `tiers` of further conditions are added one after another. If it still fails,
    it is skipped where there is a `doubt` that it was meant as an identity, or where it holds in
    one of the `special` cases.
    """

    claim: Node
    given: Conditions
    tiers: tuple[Conditions, ...] = ()
    doubt: str = ""
    note: str = ""
    reals: Reals = field(default_factory=Reals)
    special: Conditions = ()

    def __call__(self, seconds: float) -> Outcome:
        verdict = with_tiers(self._proved, self.given, self.tiers, seconds)
        if verdict.status in FAILED and (doubt := self.doubt or self._special(verdict, seconds)):
            return Unjudged("skipped", f"{doubt}; read as {self.claim}, it fails{_place(verdict)}")
        if verdict.status == "proved" and self.reals.possible:
            verdict = self._between_the_integers(verdict, seconds)
        return verdict.noted(self.note)

    def _special(self, failure: Qualified, seconds: float) -> str:
        """A case may contradict the conditions of the tiers, so it is also tried without them."""
        domains = dict.fromkeys([failure.given, self.given])
        found = (special_case(self._proved, each, self.special, seconds) for each in domains)
        return next(filter(None, found), "")

    def _proved(self, given: Conditions, seconds: float) -> Qualified:
        return Qualified.of(prove(self.claim, given, seconds=seconds, rational=self.reals.certain))

    def _between_the_integers(self, verdict: Qualified, seconds: float) -> Qualified:
        """A proof for integers is no proof, if a letter may be meant to take other values too."""
        rational = self.reals.certain | self.reals.possible
        wider = Qualified.of(prove(self.claim, verdict.given, seconds=seconds, rational=rational))
        if wider.status == "proved":
            return wider.noted(verdict.note).assuming(*verdict.assumes)
        names = ", ".join(sorted(self.reals.possible))
        verdict = verdict.only_checked(f"the integer values of {names}")
        if wider.status == "refuted":
            return verdict.noted(f"if fractions are meant, it fails{_place(wider)}")
        return verdict


def _place(failure: Qualified) -> str:
    return f" at {point_text(failure.counterexample)}" if failure.counterexample else ""


def special_case(
    decide: Callable[[Conditions, float], Qualified],
    given: Conditions,
    cases: Conditions,
    seconds: float,
) -> str:
    """The doubt about a failed formula that holds in a case which the text mentions, or ""."""
    for case in cases:
        with suppress(InputError):  # the conditions leave no point
            if decide((*given, case), seconds / _MOST_TO_DROP).holds:
                return f"it may be meant only for {case}, where it holds"
    return ""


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
    note = f"this needs {', '.join(map(str, extra))}, which is not stated with it"
    return verdict.noted(note).assuming(*map(str, extra))


def _has_failed(verdict: Qualified) -> bool:
    """A formula that only departs from the nearest family has failed too."""
    return verdict.status in FAILED or bool(verdict.status == "unknown" and verdict.counterexample)


def _fails_within(verdict: Qualified, conditions: Sequence[Node]) -> bool:
    """Whether the counterexample already meets the conditions."""
    found = verdict.counterexample or {}
    point = {name: v if isinstance(v, int) else rational(v) for name, v in found.items()}
    with suppress(InputError):
        return bool(compiled(tree.all_of(conditions))(point))
    return False


def worst(outcomes: Sequence[Outcome]) -> Outcome:
    """The first of the least favourable outcomes. If all hold, it has the reservations of all."""
    found = min(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.status))
    if isinstance(found, Qualified) and found.holds:
        for other in (each for each in outcomes if isinstance(each, Qualified)):
            found = found.assuming(*other.assumes).in_part("" if found.unread else other.unread)
    return found


def in_part(decide: Decide, unread: str) -> Decide:
    """The decision on a formula of which something may be `unread`."""
    return _InPart(decide, unread) if unread and not isinstance(decide, Unjudged) else decide


@dataclass(frozen=True)
class _InPart:
    decide: Decide
    unread: str

    def __call__(self, seconds: float) -> Outcome:
        outcome = self.decide(seconds)
        return outcome if isinstance(outcome, Unjudged) else outcome.in_part(self.unread)


@dataclass(frozen=True)
class Chain:
    """A formula for Q that goes on with an inequality, as in Q = A <= B."""

    head: Decide
    rest: Decide

    def __call__(self, seconds: float) -> Outcome:
        head = self.head(seconds)
        if isinstance(head, Unjudged) or head.status in FAILED:
            return head
        rest = self.rest(seconds)
        if isinstance(rest, Unjudged):
            return head.in_part(f"its inequality is left out: {rest.reason}")
        return worst([head.noted(f"{rest.claim} is {rest.status}"), rest])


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
        verdicts: dict[str, Qualified] = {}
        for size, decide in self.instances.items():
            outcome, case = decide(seconds / len(self.instances)), f"{self.letter} = {size}"
            if isinstance(outcome, Unjudged):
                return Unjudged("skipped", f"for {case}: {outcome.reason}")
            verdicts[case] = outcome.noted(f"shown with the vectors written out for {case}")
            if not outcome.holds:
                return verdicts[case]
        ranges = (f"{case} ({each.checked or 'proved'})" for case, each in verdicts.items())
        shown = list(verdicts.values())[:2][-1]
        return replace(shown.only_checked("; ".join(ranges)), left="")
