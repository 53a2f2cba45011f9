"""The `exactbounds` command: pick a subcommand, run it, print its outcome, set the exit code.

A subcommand is a module of this package with a docstring (its help, ending in an example),
`configure(parser)` and `run(args) -> Outcome`. Only the one that is asked for is imported.
"""

import os
import re
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from exactbounds.cli.outcome import ExitCode, Outcome, json_text
from exactbounds.errors import ExactboundsError, InputError, UnfinishedError, unknown_name

COMMANDS = {
    "compute": "exact probabilities for a family or an error matrix",
    "derive": "the formulas of a family, as a theorem",
    "families": "list the catalogue of families",
    "prove": "prove or refute a claim",
    "simplify": "evaluate or shorten a sum, with a proof",
    "check": "is this formula that family's Q?",
    "verify": "run the bundled proofs, or your .tex, .py or certificate files",
    "describe": "the graph and the symmetry of an error matrix",
    "enclose": "two rationals that certainly contain Q, for a hard matrix",
    "sample": "a Monte Carlo estimate of Q, with its interval",
    "bounds": "upper bounds on Q, beside the exact value",
    "matrix": "make an error matrix from a data file",
    "experiment": "repeat an experiment of the two papers",
}

_OVERVIEW = """\
usage: exactbounds COMMAND ...

Exact probabilities, formulas and proofs for the combinatorial theory of overfitting.

{commands}

Example:
  exactbounds compute monotone-chain L=100 ell=60 m=20 D=40 eps=0.05

`exactbounds COMMAND --help` says more. Every command takes --json.
Exit codes: 0 done, 1 something is refuted, 2 bad input, 3 the work could not be finished."""

_HELP = ("-h", "--help", "help")
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # 128 + the signal, as shells report them


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit code."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
    try:
        return _answer(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:  # from writing the answer
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit flushes again
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        return _failure(f"cannot write the output: {error.strerror}", False, ExitCode.BAD_INPUT)


def _answer(words: list[str]) -> int:
    try:
        outcome, as_json = _run(words)
    except BrokenPipeError:
        raise
    except (UnfinishedError, MemoryError) as error:
        cause = "memory ran out" if isinstance(error, MemoryError) else error
        return _failure(cause, "--json" in words, ExitCode.UNFINISHED)
    except (ExactboundsError, OSError) as error:
        return _failure(error, "--json" in words, ExitCode.BAD_INPUT)
    print(json_text(outcome.data) if as_json else outcome.text, flush=True)
    return outcome.code


def _failure(cause: object, as_json: bool, code: ExitCode) -> int:
    print(f"exactbounds: {cause}", file=sys.stderr)
    if as_json:
        print(json_text({"error": str(cause)}), flush=True)
    return code


def _run(words: list[str]) -> tuple[Outcome, bool]:
    if len(words) > 1 and words[0] in (*_HELP, "--json"):  # either may come before the command
        words = [*words[1:], "--help" if words[0] in _HELP else words[0]]
    if not words or words[0] in _HELP:
        commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
        return Outcome(_OVERVIEW.format(commands=commands), {}), False
    if words[0] == "--version":
        from importlib.metadata import version

        return Outcome(f"exactbounds {version('exactbounds')}", {}), False
    if words[0] not in COMMANDS:
        raise unknown_name("command", words[0], COMMANDS)
    command = import_module(f"exactbounds.cli.{words[0]}")
    parser = _Parser(
        prog=f"exactbounds {words[0]}",
        description=command.__doc__,
        formatter_class=RawDescriptionHelpFormatter,
    )
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    args = parser.parse_intermixed_args(list(map(_protected, words[1:])))
    return command.run(args), args.json


def _protected(word: str) -> str:
    """A formula such as `-n<=0` gets a space in front, or argparse would take it for an option.

    The method may be given like a parameter, as it is in Python.
    """
    if re.fullmatch(r"method=[A-Za-z,]+", word):
        return f"--{word}"
    return f" {word}" if re.match(r"-(?!-|[hov]$|o[\w/.-]+\.\w+$).", word) else word
