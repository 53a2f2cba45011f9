"""Decide the statements of the bundled papers, or of your own files.

A .tex file is refereed formula by formula, and TeX is never run on it. A .py file is code: it is
run, and its sections are decided. A .json file is a saved certificate, which is replayed.

Examples:
  exactbounds verify
  exactbounds verify --paper vorontsov --number 5.1 --explain
  exactbounds verify paper.tex --report report.tex
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from exactbounds.cli.arguments import add_worker_options, workers
from exactbounds.cli.outcome import ExitCode, Outcome
from exactbounds.errors import InputError
from exactbounds.output_files import check_output, write_whole
from exactbounds.referee.listing import result_json, result_text, summary
from exactbounds.referee.running import decide_all, selected
from exactbounds.referee.sources import bundled_statements, read_statements
from exactbounds.referee.statement import JUDGED, Result, Statement, Unjudged
from exactbounds.time_limit import checked_seconds

_STATEMENTS_PER_PROCESS = 12  # fewer do not repay the start of a process
_MOST_PROCESSES = 8


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="default: the bundled proofs")
    add("--paper", metavar="NAME", help="only this paper: vorontsov, frey or beyond")
    add("--section", metavar="N", help="only this section")
    add("--number", "--label", metavar="N", help="only statements with this number or label")
    add("--explain", action="store_true", help="show each proof")
    add("-v", "--verbose", action="store_true", help="show each claim and its domain")
    add("--strict", action="store_true", help="fail unless all but errata are proved as stated")
    add("--report", metavar="FILE", help="write the report as a LaTeX document")
    add("--seconds", default=10, metavar="N", help="the prover's limit for a claim (default 10)")
    paper = parser.add_argument_group("reading a .tex file").add_argument
    paper("--only", metavar="FILE", help="report on one file that the root file includes")
    paper("--encoding", help="if the document declares none, or a wrong one")
    paper("--annotations", metavar="FILE", help="a side file of annotations")
    add_worker_options(parser)


def run(args: Namespace) -> Outcome:
    seconds = checked_seconds(args.seconds)
    statements = _statements(args)
    if args.report:
        _check_report(args, statements)
    statements = selected(statements, args.paper, args.section, args.number)
    if args.jobs is None and args.scheduler is None:
        wanted = min(len(statements) // _STATEMENTS_PER_PROCESS, _MOST_PROCESSES)
        args.jobs = max(1, min(wanted, os.cpu_count() or 1))
    results = []
    with workers(args) as executor:
        for result in decide_all(statements, seconds, executor):
            results.append(result)
            if not args.json:
                verbose = args.verbose or not result.statement.paper
                print(result_text(result, verbose, args.explain), flush=True)
    if args.report:
        from exactbounds.referee.report import report

        write_whole(args.report, report(results, args.explain))
    data = {"results": list(map(result_json, results)), "summary": summary(results)}
    return Outcome(summary(results), data, _exit_code(results, args.strict))


def _statements(args: Namespace) -> list[Statement]:
    options = {name: getattr(args, name) for name in ("only", "encoding", "annotations")}
    if not any(path.suffix.lower() in (".tex", ".ltx") for path in args.files):
        for name in filter(options.get, options):
            raise InputError(f"--{name} goes with a .tex file")
    if not args.files:
        return bundled_statements()
    return [statement for path in args.files for statement in read_statements(path, **options)]


def _check_report(args: Namespace, statements: Sequence[Statement]) -> None:
    """A report may replace an earlier report, and no other .tex file: that may be the paper's."""
    from exactbounds.referee.report import FIRST_LINE

    inputs = [*args.files, *filter(None, [args.annotations]), *{s.file for s in statements}]
    check_output(args.report, inputs)
    path = Path(args.report)
    if path.is_file() and (old := path.read_bytes()) and not old.startswith(FIRST_LINE.encode()):
        raise InputError(f"cannot write {path}: it exists and is no report; choose another name")


def _exit_code(results: Sequence[Result], strict: bool) -> ExitCode:
    open_results = [r for r in results if not r.is_erratum]
    if any(r.status == "refuted" for r in open_results):
        return ExitCode.REFUTED
    if any(isinstance(r.outcome, Unjudged) and r.outcome.failed for r in results):
        return ExitCode.BAD_INPUT
    if not any(r.status in JUDGED for r in results):
        return ExitCode.UNFINISHED
    if strict and any(r.status not in ("proved", "definition") or r.assumes for r in open_results):
        return ExitCode.UNFINISHED
    return ExitCode.DONE
