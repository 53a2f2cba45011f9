"""The exceptions, and the wording that their messages share."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, TypeVar

Value = TypeVar("Value")


class ExactboundsError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(ExactboundsError, ValueError):
    """Bad input. The message names the broken condition."""


class ParseError(InputError):
    """Text that cannot be read. `position` is the offset of the fault in `text`."""

    def __init__(self, cause: str, text: str, position: int) -> None:
        super().__init__(cause, text, position)
        self.cause, self.text, self.position = cause, text, position

    def __str__(self) -> str:
        start, end = max(0, self.position - 25), self.position + 25
        before = "..." * (start > 0) + self.text[start : self.position]
        after = self.text[self.position : end] + "..." * (end < len(self.text))
        excerpt = " ".join(f"{before}<here>{after}".split())
        return f"{self.cause} at column {self.position + 1}: {excerpt}"


class UndefinedError(InputError):
    """An expression has no value at the point asked for, as with a division by zero."""


class LimitError(InputError):
    """Input past a stated limit of size or nesting."""


class UnfinishedError(ExactboundsError):
    """The input is fine, but the work could not be finished: time ran out, or no method applies."""


class MissingExtraError(ExactboundsError, ImportError):
    """An optional dependency is not installed."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest known one.

    >>> print(unknown_name("method", "pesimistic", ["pessimistic", "optimistic"]))
    unknown method 'pesimistic'; did you mean 'pessimistic'?
    """
    from difflib import get_close_matches

    choices = list(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    if name == "l" and "ell" in choices:  # nearer to L, but that is not what is meant
        by_lower_case["l"] = "ell"
    if nearest := get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0.5):
        hint = f"did you mean {by_lower_case[nearest[0]]!r}?"
    else:
        hint = f"choose from {', '.join(choices)}" if choices else "there is none to choose from"
    return InputError(f"unknown {kind} {name!r}; {hint}")


def of_type(value: Value, kind: Any, name: str, wanted: str) -> Value:
    """`value`, which must be an instance of `kind`; `wanted` says so in words.

    >>> of_type(["l"], dict, "letters", "a dictionary")
    Traceback (most recent call last):
    exactbounds.errors.InputError: letters must be a dictionary, not list
    """
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {wanted}, not {type(value).__name__}")
    return value


def import_extra(module: str, extra: str) -> Any:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {module.partition('.')[0]}; "
            f'in your clone of exactbounds, run: pip install ".[{extra}]"'
        ) from error
