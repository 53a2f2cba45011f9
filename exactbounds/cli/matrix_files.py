"""The options of every subcommand that reads an error matrix."""

from __future__ import annotations

import sys
import warnings
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from exactbounds.cli.arguments import add_quantile_option, add_worker_options, split_words, take_ell
from exactbounds.errors import InputError, unknown_name

if TYPE_CHECKING:
    from exactbounds.experiments.sweeps import Answer
    from exactbounds.matrices.error_matrix import ErrorMatrix


def add_matrix_options(parser: ArgumentParser) -> None:
    """--transpose, --header, --row-names and --table."""
    group = parser.add_argument_group("reading a matrix")
    group.add_argument("--transpose", action="store_true", help="a row is an algorithm")
    for option, part in ("--header", "row"), ("--row-names", "column"):
        group.add_argument(
            option, action=BooleanOptionalAction, help=f"whether the first {part} holds names"
        )
    group.add_argument("--table", metavar="NAME", help="the sheet or MATLAB variable to read")


def chosen_matrix(path: str | None, args: Namespace) -> ErrorMatrix:
    """The matrix in a file, read as the options say."""
    from exactbounds.matrices.reading import read_matrix

    if path is None:
        raise InputError("give the file that holds the error matrix")
    with warnings.catch_warnings(record=True, action="always") as doubts:
        matrix = read_matrix(
            path,
            transpose=args.transpose,
            header=args.header,
            row_names=args.row_names,
            table=args.table,
        )
    for doubt in doubts or ():
        print(f"exactbounds: {doubt.message}", file=sys.stderr)
    return matrix


def matrix_and_settings(
    args: Namespace, known: Collection[str]
) -> tuple[ErrorMatrix, dict[str, str]]:
    """From `args.words`: the matrix, and settings that are ell, k or `known`."""
    path, settings = split_words(args.words)
    if strangers := [name for name in settings if name not in ("ell", "k", *known)]:
        raise unknown_name("setting", strangers[0], ["ell", "k", *known])
    return chosen_matrix(path, args), settings


def matrix_and_ell(
    args: Namespace, known: Collection[str]
) -> tuple[ErrorMatrix, int, dict[str, str]]:
    """From `args.words`: the matrix, the training size, and the other settings, all `known`."""
    matrix, settings = matrix_and_settings(args, known)
    return matrix, take_ell(settings, matrix.L), settings


def matrix_facts(matrix: ErrorMatrix) -> dict[str, int]:
    """The size of a matrix, for --json."""
    return {"L": matrix.L, "algorithms": matrix.D, "distinct": len(matrix.positions)}


def add_question_arguments(parser: ArgumentParser) -> None:
    """The file and its settings, --method and --quantile: what `enclose` and `sample` are asked."""
    parser.add_argument(
        "words", nargs="*", metavar="FILE ell=N eps=X", help="k= may stand for ell="
    )
    methods = "pessimistic (default), optimistic, randomized or largest-delta"
    parser.add_argument("--method", default="pessimistic", help=methods)
    add_quantile_option(parser)
    add_matrix_options(parser)
    add_worker_options(parser)


def interval_facts(eps: Sequence[Fraction], answer: Answer) -> dict[str, object]:
    """For --json: the keys of `compute`, with an interval in place of each number."""
    summary = {name: interval._asdict() for name, interval in answer.summary.items()}
    rows = [{"eps": e, "Q": Q._asdict(), **summary} for e, Q in zip(eps, answer.Q, strict=True)]
    return {"rows": rows} if len(rows) > 1 else next(iter(rows), summary)
