"""What a subcommand hands back."""

from collections.abc import Mapping
from enum import IntEnum
from numbers import Rational
from typing import NamedTuple


class ExitCode(IntEnum):
    """The exit codes."""

    DONE = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNFINISHED = 3


class Outcome(NamedTuple):
    """The text for a person, the same facts for --json, and the exit code."""

    text: str
    data: Mapping[str, object]
    code: ExitCode = ExitCode.DONE


def json_text(data: Mapping[str, object]) -> str:
    """One JSON document. A fraction becomes "p/q", and a tree its claim text."""
    import json

    from exactbounds.exact.rationals import fraction_text

    def text(value: object) -> str:
        return fraction_text(value) if isinstance(value, Rational) else str(value)

    return json.dumps(data, indent=2, default=text)
