"""Deciding "Q = formula": against a family, and against the expression before it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.prover.verdict import Verdict
from exactbounds.referee.matching.match import Match
from exactbounds.referee.matching.search import identify
from exactbounds.referee.papers.hints import Hints
from exactbounds.referee.papers.hypotheses import CONTROL_SIZE, consistent
from exactbounds.referee.papers.identities import (
    FAILED,
    Identity,
    Outcome,
    noted,
    with_tiers,
    worst,
)
from exactbounds.referee.papers.natural import (
    SIZES,
    natural_range,
    positive_range,
    room_for_any_family,
)
from exactbounds.referee.statement import Unjudged

_USUAL_EPS = parse("0 < eps <= 1")
_INNER_EPS = (parse("eps > 0"), parse("eps < 1"))
_SPLIT = parse("1 <= ell <= L - 1")


class Expression(NamedTuple):
    """One expression for Q, with its stated and its possible conditions."""

    node: Node
    line: int
    given: tuple[Node, ...]
    possible: tuple[Node, ...]
    doubt: str


@dataclass(frozen=True)
class QClaim:
    """The expressions of one formula, the first of which may have one `before` it in the theorem."""

    expressions: tuple[Expression, ...]
    before: Expression | None
    hints: Hints
    letters: dict[str, str]
    note: str = ""

    def __call__(self, seconds: float) -> Outcome:
        pairs = zip((self.before, *self.expressions), self.expressions, strict=False)
        outcome = worst([self._decided(this, previous, seconds) for previous, this in pairs])
        return noted(outcome, self.note) if isinstance(outcome, Verdict) else outcome

    def _decided(self, this: Expression, previous: Expression | None, seconds: float) -> Outcome:
        match = self._matched(this, seconds)
        is_settled = bool(self.hints.families) and match.status != "unknown"
        if previous and not is_settled and match.status != "refuted":
            step = _step(previous, this, seconds / 4 if match.holds else seconds)
            if step and (step.status == "refuted" or not match.holds):
                return noted(step, match.summary)
        if match.unexplained:
            names = ", ".join(match.unexplained)
            return Unjudged(
                "skipped", f"{names}: no formula defines it, and no family has such a parameter"
            )
        if (
            match.status == "unknown"
            and match.counterexample is not None
            and not self.hints.families
        ):
            return noted(match, "this is no refutation, since the text does not settle the family")
        return match

    def _matched(self, this: Expression, seconds: float) -> Match:
        hints, symbols = self.hints, tree.free_symbols(this.node, *this.given)
        letters = {role: letter for role, letter in self.letters.items() if letter in symbols}

        def decide(given: tuple[Node, ...]) -> Match:
            return identify(
                this.node,
                hints.families or None,
                hints.methods,
                quantity="Q",
                given=given,
                letters=letters,
                prefer=hints.prefer,
                seconds=seconds,
            )

        given = _with_eps(this.given, this.node)
        possible = (
            *this.possible,
            *[parse("m == 0")] * (hints.may_have_no_errors and "m" not in symbols),
        )
        proper = (*_INNER_EPS, *positive_range(this.node, given, SIZES))
        match = with_tiers(decide, given, (possible, proper))
        assert isinstance(match, Match)
        if match.status in FAILED and this.doubt:
            return replace(match, status="unknown", note=f"this is no refutation: {this.doubt}")
        return match


def _with_eps(given: tuple[Node, ...], node: Node) -> tuple[Node, ...]:
    is_stated = any(tree.free_symbols(condition) == {"eps"} for condition in given)
    return given if is_stated or "eps" not in tree.free_symbols(node) else (*given, _USUAL_EPS)


def _step(previous: Expression, this: Expression, seconds: float) -> Verdict | None:
    """Whether two successive expressions are equal, which needs no family."""
    claim = tree.compare(previous.node, "==", this.node)
    free = tree.free_symbols(claim)
    sizes = [_SPLIT, *[CONTROL_SIZE] * ("k" in free)] if {"L", "ell"} <= free else []
    given = _with_eps(tuple(consistent([], [*sizes, *this.given, *previous.given])), claim)
    natural = (*natural_range(claim, given, frozenset()), *room_for_any_family(claim, given))
    possible = consistent(given, [*this.possible, *previous.possible])
    tiers = ((*natural,), (*possible,), (*_INNER_EPS, *positive_range(claim, given, SIZES)))
    where = "before it" if previous.line == this.line else f"at line {previous.line}"
    note = f"compared only with the expression for Q {where}"
    try:
        outcome = Identity(claim, given, tiers, this.doubt or previous.doubt, note)(seconds)
    except InputError:  # the two hold on different domains
        return None
    return (
        outcome
        if isinstance(outcome, Verdict) and outcome.status not in ("unknown", "undefined")
        else None
    )
