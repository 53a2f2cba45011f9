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

import gzip
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

import numpy as np

from exactbounds import plots
from exactbounds.cli.matrix_files import matrix_facts
from exactbounds.cli.outcome import Outcome
from exactbounds.errors import InputError
from exactbounds.matrices import data
from exactbounds.matrices.error_matrix import ErrorMatrix
from exactbounds.output_files import check_output, write_whole

_OPTIONS = {
    "thresholds": ("cuts", "both_signs"),
    "conjunctions": ("cuts",),
    "half-planes": (),
    "ray": ("weights", "direction", "both_ways", "seed"),
    "walk": ("weights", "size", "walkers", "layers", "seed"),
}
_SUFFIXES = (".csv", ".csv.gz")
_MOST_NAMED = 8


def configure(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument
    add("file", help="delimited text, perhaps gzipped, or .xlsx")
    add("--kind", choices=_OPTIONS, default="thresholds", help="which classifiers")
    add("-o", "--output", metavar="FILE", help=".csv or .csv.gz; default: print it")
    add("--plot", metavar="FILE", help="draw the matrix: .pdf, .png, .svg or .tex")
    reading = "reading the data (a column is a name, or a position from 1)"
    add = parser.add_argument_group(reading).add_argument
    add("--label", default=-1, metavar="COLUMN", help="the classes; default the last")
    add("--features", type=_words, metavar="A,B", help="default: all other columns")
    add("--ignore", type=_words, default=(), metavar="A,B", help="columns to leave out")
    add("--positive", type=_words, metavar="A,B", help="classes to set against the rest")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names")
    add("--decimal", metavar="MARK", help="the decimal mark, a point or a comma")
    add("--table", metavar="NAME", help="the sheet to read")
    add = parser.add_argument_group("the classifiers").add_argument
    add("--cuts", type=int, metavar="N", help="try only N quantiles of each feature")
    add("--both-signs", action=BooleanOptionalAction, help='thresholds: "x <= c" too')
    add("--weights", type=_words, metavar="W,W", help="default: logistic regression")
    add("--direction", type=_words, metavar="V,V", help="ray: default a random one")
    add("--both-ways", action="store_true", default=None, help="ray: t < 0 too")
    add("--size", type=int, metavar="N", help="walk: classifiers; default 2048")
    add("--walkers", type=int, metavar="N", help="walk: default 64")
    add("--layers", type=int, metavar="N", help="walk: most extra errors; default 14")
    add("--seed", type=int, help="default 0")


def run(args: Namespace) -> Outcome:
    """Write the matrix, one line an object, and say what it was made from."""
    options = _options(args)
    reading = ("features", "ignore", "positive", "header", "decimal", "table")
    dataset = data.read_dataset(
        args.file, args.label, **{name: getattr(args, name) for name in reading}
    )
    matrix = getattr(data, args.kind.replace("-", "_"))(dataset.X, dataset.y, **options)
    count = len(dataset.features)
    features = ", ".join(dataset.features) if count <= _MOST_NAMED else f"{count} features"
    summary = (
        f"{matrix}: {args.kind} on {features}; label {dataset.label}, {dataset.y.sum()} positive"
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


def _csv(matrix: ErrorMatrix) -> bytes:
    """Only one or two columns get a header: without it, a first row 0,1 would look like one."""
    text = np.full((matrix.L, 2 * matrix.D), ord(","), np.uint8)
    text[:, ::2], text[:, -1] = matrix.array + np.uint8(ord("0")), ord("\n")
    header = ",".join(f"a{position}" for position in range(matrix.D)) + "\n"
    return header.encode() * (matrix.D <= 2) + text.tobytes()
