"""The options of every subcommand that reads an error matrix."""

from __future__ import annotations

import sys
import warnings
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from exactbounds.cli.arguments import split_words
from exactbounds.errors import InputError, unknown_name
from exactbounds.families.catalogue import CATALOGUE

if TYPE_CHECKING:
    from exactbounds.matrices.error_matrix import ErrorMatrix

_SETTINGS = ("ell", "k", "eps")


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


def matrix_and_settings(args: Namespace) -> tuple[ErrorMatrix, dict[str, str]]:
    """From `args.words`: the matrix, and its settings."""
    path, settings = split_words(args.words)
    if path in CATALOGUE and not Path(path).exists():
        raise InputError(f"{path} is a family, which compute and bounds take; give a matrix file")
    check_settings(settings)
    return chosen_matrix(path, args), settings


def check_settings(names: Iterable[str]) -> None:
    """Refuse a setting that has no meaning for a matrix."""
    for name in names:
        if name not in _SETTINGS:
            raise unknown_name("setting", name, _SETTINGS)


def matrix_facts(matrix: ErrorMatrix) -> dict[str, int]:
    """The size of a matrix, for --json."""
    return {"L": matrix.L, "algorithms": matrix.D, "distinct": len(matrix.positions)}
