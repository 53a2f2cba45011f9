"""Make an error matrix from a table of features and labels.

  thresholds    "x > c" and "x <= c", for every feature and every c (the default)
  conjunctions  "x > c for each feature", for all c
  half-planes   every linear classifier of two features
  ray           the linear classifiers w + t v, for t >= 0 or for all t
  walk          Frey's random walk around a logistic regression

Results on the matrix concern the classifiers in it, not all of their kind.

Example:
  exactbounds matrix data.csv --label y --kind walk -o errors.csv
"""

from __future__ import annotations

import gzip
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from exactbounds import plots
from exactbounds.cli.matrix_files import matrix_facts
from exactbounds.cli.outcome import Outcome
from exactbounds.errors import InputError
from exactbounds.output_files import check_output, write_whole

if TYPE_CHECKING:
    from exactbounds.matrices.data import Dataset
    from exactbounds.matrices.error_matrix import ErrorMatrix

_OPTIONS = {
    "thresholds": ("cuts", "both_signs"),
    "conjunctions": ("cuts",),
    "half-planes": (),
    "ray": ("weights", "direction", "both_ways", "seed"),
    "walk": ("weights", "size", "walkers", "layers", "seed"),
}
_SUFFIXES = (".csv", ".csv.gz")


def configure(parser: ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("file", help="delimited text, perhaps gzipped, or .xlsx")
    parser.add_argument("--kind", choices=_OPTIONS, default="thresholds", help="which classifiers")
    parser.add_argument("-o", "--output", metavar="FILE", help=".csv or .csv.gz; default: print it")
    parser.add_argument("--plot", metavar="FILE", help="draw the matrix: .pdf, .png, .svg or .tex")
    table = parser.add_argument_group("reading the data (a column is a name, or a position from 1)")
    table.add_argument(
        "--label", default=-1, metavar="COLUMN", help="the classes; default the last"
    )
    table.add_argument("--features", type=_words, metavar="A,B", help="default: all other columns")
    table.add_argument(
        "--ignore", type=_words, default=(), metavar="A,B", help="columns to leave out"
    )
    table.add_argument(
        "--positive", type=_words, metavar="A,B", help="classes to set against the rest"
    )
    table.add_argument(
        "--header", action=BooleanOptionalAction, help="whether the first row holds names"
    )
    table.add_argument("--decimal", metavar="MARK", help="the decimal mark, a point or a comma")
    table.add_argument("--table", metavar="NAME", help="the sheet to read")
    kinds = parser.add_argument_group("the classifiers")
    kinds.add_argument("--cuts", type=int, metavar="N", help="try only N quantiles of each feature")
    kinds.add_argument(
        "--both-signs", action=BooleanOptionalAction, help='thresholds: "x <= c" too'
    )
    kinds.add_argument("--weights", type=_words, metavar="W,W", help="default: logistic regression")
    kinds.add_argument("--direction", type=_words, metavar="V,V", help="ray: default a random one")
    kinds.add_argument("--both-ways", action="store_true", default=None, help="ray: t < 0 too")
    kinds.add_argument("--size", type=int, metavar="N", help="walk: classifiers; default 2048")
    kinds.add_argument("--walkers", type=int, metavar="N", help="walk: default 64")
    kinds.add_argument(
        "--layers", type=int, metavar="N", help="walk: most extra errors; default 14"
    )
    kinds.add_argument("--seed", type=int, help="default 0")


def run(args: Namespace) -> Outcome:
    """Write the matrix, one line an object, and say what it was made from."""
    from exactbounds.matrices.data import read_dataset

    options = _options(args)
    reading = ("features", "ignore", "positive", "header", "decimal", "table")
    dataset = read_dataset(args.file, args.label, **{name: getattr(args, name) for name in reading})
    matrix = _matrix(args.kind, dataset, options)
    summary = (
        f"{matrix}: {args.kind} on {', '.join(dataset.features)}; "
        f"label {dataset.label}, {dataset.y.sum()} positive"
    )
    facts = {**matrix_facts(matrix), "kind": args.kind, "label": dataset.label}
    facts |= {"features": dataset.features, "positive": int(dataset.y.sum()), "output": args.output}
    if args.plot:
        plots.save(plots.error_matrix(matrix, sort=True), args.plot)
    if args.output:
        content = _csv(matrix)
        packed = args.output.lower().endswith(".gz")
        write_whole(args.output, gzip.compress(content, 6, mtime=0) if packed else content)
        return Outcome(summary, facts)
    if args.json:
        return Outcome(summary, {**facts, "rows": matrix.tolist()})
    print(summary, file=sys.stderr)
    return Outcome(_csv(matrix).decode().rstrip(), facts)


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def _options(args: Namespace) -> dict[str, Any]:
    """The options of the chosen kind, once the others and the output paths are checked."""
    if args.output:
        if not args.output.lower().endswith(_SUFFIXES):
            raise InputError(f"cannot write {args.output}: the name must end in .csv or .csv.gz")
        check_output(args.output, [args.file])
    if args.plot:
        plots.check_path(args.plot, [args.file])
    every = {name for names in _OPTIONS.values() for name in names}
    given = {name: value for name in every if (value := getattr(args, name)) is not None}
    if strangers := given.keys() - _OPTIONS[args.kind]:
        raise InputError(
            f"--{min(strangers).replace('_', '-')} does not go with --kind {args.kind}"
        )
    return given


def _matrix(kind: str, dataset: Dataset, options: dict[str, Any]) -> ErrorMatrix:
    from exactbounds.matrices import data

    build: Callable[..., ErrorMatrix] = getattr(data, kind.replace("-", "_"))
    return build(dataset.X, dataset.y, **options)


def _csv(matrix: ErrorMatrix) -> bytes:
    """Only one or two columns get a header: without it, a first row 0,1 would look like one."""
    import numpy as np

    text = np.full((matrix.L, 2 * matrix.D), ord(","), np.uint8)
    text[:, ::2], text[:, -1] = matrix.array + np.uint8(ord("0")), ord("\n")
    header = ",".join(f"a{position}" for position in range(matrix.D)) + "\n"
    return header.encode() * (matrix.D <= 2) + text.tobytes()
