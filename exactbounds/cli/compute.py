"""Exact probabilities of overfitting, for a family or for an error matrix in a file.

A setting is a number, a list (D=1,2,5), a range (D=0..100, eps=0..0.25:0.01) or a formula in
the others (ell=L/2). k= may stand for ell=.

Examples:
  exactbounds compute monotone-chain L=100 ell=60 m=20 D=40 eps=0.05 --mean
  exactbounds compute unimodal-chain L=100 ell=60 m=20 D=0..40:10 eps=0.05 --method all
  exactbounds compute --blocks "errors(m), free(t, r)" --where "t <= 2" L=50 m=5 r=9 k=20 eps=0.1
  exactbounds compute errors.csv ell=20 eps=0.1 --method randomized
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exactbounds.cli.arguments import (
    add_family_options,
    add_format_options,
    add_quantile_option,
    add_worker_options,
    chosen_family,
    split_words,
    take_questions,
    workers,
)
from exactbounds.cli.matrix_files import add_matrix_options, chosen_matrix, matrix_facts
from exactbounds.cli.outcome import Outcome
from exactbounds.errors import InputError
from exactbounds.experiments.sweeps import Plan, Questions, Sweep, table_of
from exactbounds.families.model import Family
from exactbounds.laws.law import Law
from exactbounds.output_files import check_outputs, write_whole
from exactbounds.printing.decimals import decimal_and_fraction

if TYPE_CHECKING:
    from exactbounds.printing.tables import Table

_SUFFIX_FORMATS = {".csv": "csv", ".json": "json", ".tex": "latex"}
_METHODS = "pessimistic (default), optimistic, randomized, or all; for a matrix, also largest-delta"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="FAMILY|FILE NAME=VALUE", help="what to compute, and settings")
    add("--method", action="append", help=_METHODS)
    add("--mean", "--eof", action="store_true", help="the mean overfitting too")
    add_quantile_option(parser)
    add("--expect", action="append", metavar="TEXT", help='a mean, such as "control/k"')
    add("--joint", action="store_true", help="the joint law of training and control errors")
    add("--selection", action="store_true", help="each algorithm's chance and its share of Q")
    add("--exact", action="store_true", help="whole fractions, however long")
    add("--digits", type=int, default=6, metavar="N", help="significant digits (default 6)")
    add_format_options(parser, "write a table (default: by the suffix of --output)")
    add("-o", "--output", metavar="FILE", help="write the table to a file")
    add("--plot", metavar="FILE", help="draw a figure: .pdf, .png, .svg or .tex")
    add("--seconds", help="the time allowed for counting a matrix (default 60)")
    add_family_options(parser)
    add_matrix_options(parser)
    add_worker_options(parser)


def run(args: Namespace) -> Outcome:
    subject, settings = split_words(args.words)
    algorithms = chosen_algorithms(subject, args)
    inputs = [] if isinstance(algorithms, Family) else [str(subject)]
    check_outputs([args.output, args.plot], inputs)
    if args.plot:
        from exactbounds.plots import check_path

        check_path(args.plot)
    questions = take_questions(settings, args)
    method = ",".join(args.method or ["pessimistic"])
    with workers(args) as executor:
        plan = Plan.of(algorithms, settings, method, **_options(algorithms, args, executor))
        _check_request(plan, questions, args)
        if len(plan.laws) == 1:
            sweep = Sweep(*plan[:2], questions.eps, [questions.answer(plan.laws[0])])
        else:
            sweep = plan.run(questions, executor if isinstance(algorithms, Family) else None)
        details = _details(plan.laws[0], questions, args)
        if args.plot:
            from exactbounds.cli.compute_plots import plot

            plot(plan, sweep, args, inputs)
    text = _rendered(algorithms, sweep, details, args) if args.output or not args.json else ""
    if args.output:
        write_whole(args.output, text + "\n", inputs)
    data = _data(algorithms, plan.laws[0], sweep, details) if args.json else {}
    return Outcome(f"wrote {args.output}" if args.output else text, data)


def chosen_algorithms(subject: str | None, args: Namespace) -> Any:
    """The family that the arguments name or describe, or the matrix in the file that they name."""
    if subject is None and args.blocks is None:
        raise InputError("give the file of an error matrix, or a family's name or --blocks")
    if subject and args.blocks is None and (Path(subject).suffix or Path(subject).parent.name):
        return chosen_matrix(subject, args)
    try:
        return chosen_family(subject, args, {})
    except InputError:
        if subject and args.blocks is None and Path(subject).is_file():
            return chosen_matrix(subject, args)
        raise


def _options(algorithms: Any, args: Namespace, executor: object) -> dict[str, object]:
    if isinstance(algorithms, Family):
        return {}
    return {"executor": executor} | ({} if args.seconds is None else {"seconds": args.seconds})


def _check_request(plan: Plan, questions: Questions, args: Namespace) -> None:
    if not (any(questions) or args.joint or args.selection or args.plot):
        raise InputError("give eps=, or ask for --mean, --quantile, --joint or --selection")
    if (args.joint or args.selection) and (len(plan.laws) > 1 or len(questions.eps) > 1):
        raise InputError("--joint and --selection take one value of each setting, and one method")
    if args.joint and args.selection and (args.format or args.output):
        raise InputError("one table at a time: choose --joint or --selection")


def _details(law: Law, questions: Questions, args: Namespace) -> dict[str, Table]:
    tables = {}
    if args.joint:
        rows = [(train, control, p) for (train, control), p in law.joint().items()]
        tables["joint"] = table_of(["train", "control", "probability"], rows)
    if args.selection:
        columns = [law.selection(), *map(law.contribution, questions.eps)]
        chances = [(_algorithm_name(key), *(c[key] for c in columns)) for key in columns[0]]
        headings = ["algorithm", "probability", *["contribution"] * len(questions.eps)]
        tables["selection"] = table_of(headings, chances)
    return tables


def _algorithm_name(key: int | tuple[int, ...]) -> int | str:
    return key if isinstance(key, int) else f"({', '.join(map(str, key))})"


def _family_name(family: Family) -> str:
    return family.name or str(family)


def _data(algorithms: Any, law: Law, sweep: Sweep, details: dict[str, Table]) -> dict[str, object]:
    rows = sweep.rows()
    is_family = isinstance(algorithms, Family)
    return {
        **({"family": _family_name(algorithms)} if is_family else matrix_facts(algorithms)),
        **({"ell": law.ell, **rows[0]} if len(rows) == 1 else {"rows": rows}),
        **{name: table.records() for name, table in details.items()},
    }


def _rendered(algorithms: Any, sweep: Sweep, details: dict[str, Table], args: Namespace) -> str:
    format = args.format or _SUFFIX_FORMATS.get(Path(args.output or "").suffix.lower(), "text")
    if format == "text":
        name = _family_name(algorithms) if isinstance(algorithms, Family) else algorithms
        varied = sweep.varied
        fixed = ", ".join(f"{n} = {v}" for n, v in sweep.points[0].items() if n not in varied)
        lines = _text(f"{name}: {fixed}".rstrip(": "), sweep, args)
        lines += ["\n" + t.render("text", args.digits, args.exact) for t in details.values()]
        return "\n".join(lines).rstrip("\n")
    if details:
        (table,) = details.values()
    elif format == "latex":
        table = sweep.table()
    else:
        rows = sweep.rows()
        table = table_of(list(rows[0]), [list(row.values()) for row in rows])
    return table.render(format, args.digits, args.exact).rstrip("\n")


def _text(title: str, sweep: Sweep, args: Namespace) -> list[str]:
    if not (sweep.eps or sweep.answers[0].summary):
        return [f"{title}; {', '.join(sweep.methods)} method"]
    if len(sweep.answers) > 1 or len(sweep.eps) > 1:
        return [title, sweep.table().render("text", args.digits, args.exact)]
    (answer,) = sweep.answers
    return [
        f"{title}; {sweep.methods[0]} method",
        *(
            f"{name} = {decimal_and_fraction(value, args.digits, args.exact)}"
            for name, value in answer.named(sweep.eps).items()
        ),
    ]
