"""What was found, as a verdict in the author's letters."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

from exactbounds.claims.tree import name_key
from exactbounds.errors import InputError
from exactbounds.families.model import Family
from exactbounds.prover.verdict import plain_point, plain_values
from exactbounds.referee.matching.enumeration import readings
from exactbounds.referee.matching.examination import Finding
from exactbounds.referee.matching.match import Match
from exactbounds.referee.matching.question import SIZES, Question
from exactbounds.referee.matching.ranges import range_of, range_text
from exactbounds.referee.matching.reading import Reading
from exactbounds.referee.matching.repairs import repairs
from exactbounds.referee.matching.trials import Formula, Outcome, Trial


def verdict_on(finding: Finding, asked: Question) -> Match:
    """The verdict that rests on one reading: the one that fits, or else the nearest."""
    of = finding.trial.reading.target
    match = _unknown(finding.trial.reading)
    if finding.failure:
        return _failed(match, finding.trial, finding.failure, asked)
    if not finding.holds:
        summary = f"its values are too costly to compare with {of.subject}"
        return replace(match, summary=summary, note=finding.note)
    return replace(
        match,
        status="proved" if finding.certificate else "checked",
        summary=f"this is {of.subject}",
        certificate=finding.certificate,
        checked=finding.checked,
        note=finding.note,
        in_range=True,
        range_note=f"so it stays {range_text(of.quantity)}" + " there" * bool(finding.checked),
    )


def unexplained(asked: Question) -> Match:
    """The verdict when no family has a parameter for each letter."""
    own = {name_key(name) for one in asked.families for name in one.parameters}
    others = [letter for letter in asked.letters if letter not in {*SIZES, "eps"}]
    strangers = tuple(n for n in others if not (asked.settled and name_key(n) in own))
    summary = f"no family has parameters for all of {', '.join(asked.letters)}"
    if asked.settled and strangers:
        summary = f"no parameter accounts for {', '.join(strangers)}"
    claim = f"formula == {asked.quantities[0]}"
    match = Match("unknown", claim, summary=summary, unexplained=strangers)
    with suppress(InputError):  # a letter that cannot be the size of a block
        blocks = Family(", ".join(f"errors({letter})" for letter in others) or "errors(0)")
        anything = replace(asked, families=(blocks,), settled=True, pinned={}, literal=True)
        for reading in readings(anything, asked.quantities[0])[:1]:
            extent = range_of(Trial(Formula(asked.formula), reading))
            match = replace(match, in_range=extent.stays, range_note=extent.note)
    return match


def _unknown(reading: Reading) -> Match:
    of = reading.target
    letters = {role: letter for letter, role in reading.roles.items()}
    return Match(
        "unknown",
        f"formula == {of.quantity} of {of.label}, {of.method}",
        reading.authors_domain(),
        rationals=frozenset({letters.get("eps", "eps")}),
        family=of.family,
        method=of.method,
        quantity=of.quantity,
        letters={role: letters[role] for role in of.roles if role in letters},
    )


def _failed(match: Match, trial: Trial, failure: Outcome, asked: Question) -> Match:
    reading, extent = trial.reading, range_of(trial)
    match = replace(
        match,
        counterexample=plain_point(reading.authors_point(failure.case)),
        values=plain_values([failure.value, failure.truth] * failure.differs),
        in_range=extent.stays,
        range_note=extent.note,
        find_repairs=partial(repairs, asked.formula, reading, failure.case),
    )
    subject = reading.target.subject
    if asked.settled:
        if failure.differs:
            return replace(match, status="refuted", summary=f"this is not {subject}")
        return replace(match, status="undefined", summary=f"it does not always give {subject}")
    summary = f"no family matches; the nearest is {subject}"
    return replace(match, status="refuted" if extent.certain else "unknown", summary=summary)
