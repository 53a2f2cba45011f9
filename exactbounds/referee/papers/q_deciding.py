"""Deciding "Q = formula": against a family, and against the expression before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.referee.matching.match import Match
from exactbounds.referee.matching.search import identify
from exactbounds.referee.papers import natural
from exactbounds.referee.papers.deciding import Identity, Outcome, special_case, with_tiers, worst
from exactbounds.referee.papers.domains import CONTROL_SIZE, Conditions, consistent, indices_of
from exactbounds.referee.papers.doubts import UNSETTLED
from exactbounds.referee.papers.hints import Hints
from exactbounds.referee.papers.parts import STANDARD_LETTERS
from exactbounds.referee.papers.reals import Reals, loose_symbols
from exactbounds.referee.qualified import Qualified
from exactbounds.referee.statement import FAILED, Unjudged

_BRANCHES = {"monotone-chain": 1, "unimodal-chain": 2}


class Expression(NamedTuple):
    """One expression for Q, with its stated, possible and special conditions."""

    node: Node
    line: int
    given: Conditions
    possible: Conditions
    special: Conditions
    doubt: str


@dataclass(frozen=True)
class QClaim:
    """The expressions of one formula, and the one that came `before` them in the theorem."""

    expressions: tuple[Expression, ...]
    before: Expression | None
    hints: Hints
    letters: dict[str, str]
    note: str = ""

    def __call__(self, seconds: float) -> Outcome:
        pairs = zip((self.before, *self.expressions), self.expressions, strict=False)
        outcome = worst([self._decided(this, previous, seconds) for previous, this in pairs])
        return outcome if isinstance(outcome, Unjudged) else outcome.noted(self.note)

    def _decided(self, this: Expression, previous: Expression | None, seconds: float) -> Outcome:
        match = self._matched(this, seconds)
        is_settled = bool(self.hints.families) and match.status != "unknown"
        if previous and not is_settled and match.status != "refuted":
            step = _step(previous, this, seconds / 4 if match.holds else seconds)
            if step is not None and (step.status == "refuted" or not match.holds):
                return step.noted(match.summary)
        if match.unexplained:
            return self._with_stray_letters(this, match.unexplained, seconds)
        if match.status == "unknown" and "_" in (threshold := match.letters.get("eps", "")):
            return Unjudged("skipped", f"{threshold} is not defined by a formula")
        if match.holds and match.family not in self.hints.families:
            return match.assuming(f"that {match.summary}")
        if match.holds and match.method != self.hints.methods[0]:
            return match.assuming(f"the {match.method} method")
        if match.status == "unknown" and match.counterexample and not self.hints.families:
            return match.noted(f"this is no refutation: {UNSETTLED}")
        return match

    def _with_stray_letters(
        self, this: Expression, names: Sequence[str], seconds: float
    ) -> Outcome:
        """A chain may take the h of a bundle's theorem, and `s_d` may be a slip for `s_D`."""
        reason = this.doubt or f"{', '.join(names)} may be defined only in words"
        branches = _BRANCHES.get(str(self.hints.families[0].name)) if self.hints.families else None
        is_count = names[0] in ("h", "p")
        if len(names) == 1 and branches and (is_count or names[0] in indices_of(this.node)):
            value = tree.Num(branches) if is_count else tree.Symbol("D")
            mended = this._replace(node=tree.substitute(this.node, {names[0]: value}))
            if (match := self._matched(mended, seconds)).holds and is_count:
                return match.assuming(f"{names[0]} == {value}, the number of branches")
            reason += f"; with {value} in its place, {match.summary}" * match.holds
        return Unjudged("skipped", reason)

    def _doubt(self, this: Expression, match: Match) -> str:
        """A parameter with no letter may have a value that is given in words: "of radius one".

        The length of a chain is an exception, since the formula for a long chain has no D.
        """
        parameters = match.family.parameters if match.family and self.hints.families else ()
        lacking = sorted(set(parameters) - {"L", "D", *match.letters})
        return this.doubt or "".join(f"it may be for one value of {name}" for name in lacking[:1])

    def _matched(self, this: Expression, seconds: float) -> Match:
        given = natural.with_usual_eps(this.node, this.given)
        possible = this.possible
        if self.hints.may_have_no_errors and "m" not in tree.free_symbols(this.node):
            possible += (parse("m == 0"),)
        proper = natural.proper_family(this.node, given, self.hints.prefer)
        decide = partial(self._identified, this.node, self.hints.methods)
        match = with_tiers(decide, given, (possible, proper, ()), seconds)
        orders = natural.orders_of_a_pair(this.node, given) if match.status in FAILED else ()
        for method, order in product(self.hints.methods, orders):
            by_method = partial(self._identified, this.node, (method,))
            if (ordered := with_tiers(by_method, given, (order,), seconds)).holds:
                return ordered
        if match.status in FAILED and (
            doubt := self._doubt(this, match) or special_case(decide, given, this.special, seconds)
        ):
            return replace(match, status="unknown").noted(f"this is no refutation: {doubt}")
        if match.status == "refuted" and self.hints.families and len(self.hints.methods) > 1:
            likeliest = self._identified(this.node, self.hints.methods[:1], match.given, seconds)
            match = likeliest if likeliest.status == "refuted" else match
            return match.noted(f"it fails for each of the methods {', '.join(self.hints.methods)}")
        return match

    def _identified(
        self, node: Node, methods: tuple[str, ...], given: Conditions, seconds: float
    ) -> Match:
        symbols = tree.free_symbols(node, *given)
        letters = self._usual_letters(tree.free_symbols(node)) | self.letters
        match = identify(
            node,
            self.hints.families or None,
            methods,
            quantity="Q",
            given=given,
            letters={role: letter for role, letter in letters.items() if letter in symbols},
            prefer=self.hints.prefer,
            seconds=seconds,
        )
        return replace(match, claim=tree.compare(tree.Symbol("Q"), "==", node))

    def _usual_letters(self, symbols: frozenset[str]) -> dict[str, str]:
        """Beside L and ell, or with no unusual letter, k and m have their usual meanings."""
        has_m = "m_1" not in symbols and all("m" in one.parameters for one in self.hints.families)
        is_usual = {"L", "ell"} <= symbols or symbols <= STANDARD_LETTERS - {"n"}
        usual = ["k", *["m"] * has_m] if is_usual else []
        return {name: name for name in usual if name not in self.letters.values()}


def _step(previous: Expression, this: Expression, seconds: float) -> Qualified | None:
    """Whether two successive expressions are equal, which needs no family."""
    claim = tree.compare(previous.node, "==", this.node)
    free = tree.free_symbols(claim)
    sizes = [natural.SPLIT, *[CONTROL_SIZE] * ("k" in free)] if {"L", "ell"} <= free else []
    stated = consistent([], [*sizes, *this.given, *previous.given])
    given = natural.with_usual_eps(claim, tuple(stated))
    tiers = (
        natural.natural_range(claim, given, frozenset())
        + natural.room_for_any_family(claim, given),
        tuple(consistent(given, [*this.possible, *previous.possible])),
        natural.proper_family(claim, given, ()),
    )
    where = "before it" if previous.line == this.line else f"at line {previous.line}"
    reals = Reals(possible=loose_symbols(claim, given))
    doubt = this.doubt or previous.doubt
    try:
        outcome = Identity(claim, given, tiers, doubt, reals=reals, special=this.special)(seconds)
    except InputError:  # the two are asserted on different domains
        return None
    if isinstance(outcome, Unjudged) or outcome.status in ("unknown", "undefined"):
        return None
    return outcome.in_part(f"compared only with the expression for Q {where}")
