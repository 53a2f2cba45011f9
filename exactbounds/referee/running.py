"""Deciding many statements."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from exactbounds.errors import ExactboundsError, InputError
from exactbounds.parallel import map_parts
from exactbounds.prover.verdict import Verdict
from exactbounds.referee.statement import BadStatementError, Result, Statement, Unjudged

if TYPE_CHECKING:
    from concurrent.futures import Executor


def decide_all(
    statements: Sequence[Statement], seconds: float = 10, executor: Executor | None = None
) -> Iterator[Result]:
    """The result of each statement, in order. One that cannot be decided never stops the rest."""
    parts = [(statement.decide, not statement.erratum) for statement in statements]
    outcomes = map_parts(partial(_outcome, seconds), parts, executor, "Verifying")
    return (Result(each, outcome) for outcome, each in zip(outcomes, statements, strict=True))


def _outcome(
    seconds: float, part: tuple[Callable[[float], Verdict | Unjudged], bool]
) -> Verdict | Unjudged:
    decide, wants_repair = part
    try:
        outcome = decide(seconds)
    except ExactboundsError as error:
        return Unjudged("skipped", str(error), failed=isinstance(error, BadStatementError))
    if isinstance(outcome, Unjudged):
        return outcome
    repairs = outcome.repairs if wants_repair else ()  # searched for here, on the worker
    return replace(outcome, find_repairs=partial(tuple, repairs))


def selected(
    statements: Sequence[Statement], paper: str | None, section: str | None, label: str | None
) -> list[Statement]:
    """Those of a paper (by part of its name or folder), a section, and a number or label."""

    def wanted(statement: Statement) -> bool:
        names = statement.paper, Path(statement.file).parent.name
        return (
            (paper is None or any(_squeezed(paper) in _squeezed(name) for name in names))
            and (section is None or _squeezed(section) == _squeezed(statement.section))
            and (label is None or _has_words(statement.label, label))
        )

    found = list(filter(wanted, statements))
    if statements and not found:
        asked = {"paper": paper, "section": section, "number": label}
        words = " and ".join(f"{name} {value!r}" for name, value in asked.items() if value)
        raise InputError(f"no statement has {words}")
    return found


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).lower()


def _has_words(label: str, words: str) -> bool:
    """Whether they occur whole: 5.1 is in "Theorem 5.1, case 2", and not in "Lemma 15.1"."""
    return bool(re.search(rf"(?<![\w.]){re.escape(words)}(?!\w|\.\d)", label, re.IGNORECASE))
