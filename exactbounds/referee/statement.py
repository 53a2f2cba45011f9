"""A statement of a paper, and the result of deciding it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.prover.verdict import Verdict
from exactbounds.referee.qualified import Qualified

FAILED = ("refuted", "undefined")
JUDGED = ("proved", "refuted", "undefined", "checked")
STATUSES = (*JUDGED, "unknown", "definition", "skipped")


class BadStatementError(InputError):
    """A statement of a Python file is itself bad input, as when its domain has no points."""


@dataclass(frozen=True)
class Unjudged:
    """A formula that gets no verdict, and why. As a `decide` function it returns itself."""

    status: Literal["definition", "skipped"]
    reason: str
    failed: bool = False
    """Whether the input is at fault: a `BadStatementError`, or a missing part of a paper."""

    def __call__(self, seconds: float) -> Unjudged:
        return self


@dataclass(frozen=True, kw_only=True)
class Statement:
    """Something that a paper asserts, where it does so, and how to decide it.

    `decide` takes the prover's time limit in seconds. It must pickle to run on an executor.
    """

    label: str
    file: str
    line: int
    decide: Callable[[float], Verdict | Unjudged]
    paper: str = ""
    section: str = ""
    title: str = ""
    """The heading of the section."""
    words: str = ""
    """What it says, in plain words; $...$ holds claim text."""
    source: str = ""
    """The formula as its author typed it."""
    shown: Node | None = None
    """The claim as a reader should see it, if not the verdict's: with Q in place of its formula."""
    subject: str = ""
    """The family and the method whose derived formulas the claim uses."""
    show_claim: bool = False
    """Whether even a brief listing says what was proved, because the label does not."""
    show_proof: bool = False
    """Whether a report writes out its proof without being asked."""
    erratum: str = ""
    """Why it is known to be false. Such a refutation is expected, and is no failure."""
    expected: str = "proved"


class Result(NamedTuple):
    """A statement and what became of it."""

    statement: Statement
    outcome: Verdict | Unjudged

    @property
    def status(self) -> str:
        """One of `STATUSES`."""
        return self.outcome.status

    @property
    def assumes(self) -> tuple[str, ...]:
        """What a formula that holds needs beyond the words of its paper."""
        outcome = self.outcome
        return outcome.assumes if isinstance(outcome, Qualified) and outcome.holds else ()

    @property
    def is_partial(self) -> bool:
        """Whether it holds as far as it was read, and a part was not."""
        outcome = self.outcome
        return isinstance(outcome, Qualified) and outcome.holds and bool(outcome.unread)

    @property
    def is_erratum(self) -> bool:
        """Whether it fails, as it was listed to."""
        return bool(self.statement.erratum) and self.status in FAILED

    @property
    def is_as_expected(self) -> bool:
        """Whether the verdict is the expected one, or a proof where a check was expected."""
        if self.statement.erratum:
            return self.is_erratum
        expected = self.statement.expected
        return self.status == expected or (self.status, expected) == ("proved", "checked")
