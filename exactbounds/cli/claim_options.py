"""What `prove`, `simplify` and `check` share: a formula in, a verdict and its proof out."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, Protocol

from exactbounds.cli.outcome import ExitCode, Outcome
from exactbounds.output_files import check_output, write_whole

_KINDS = ("rational", "integer")
_CODES = {"proved": ExitCode.DONE, "refuted": ExitCode.REFUTED, "undefined": ExitCode.REFUTED}


class _Answer(Protocol):
    @property
    def status(self) -> str: ...

    @property
    def certificate(self) -> dict[str, Any] | None: ...

    def explain(self, latex: bool = False) -> str: ...

    def as_json(self) -> dict[str, object]: ...


def add_claim_options(parser: ArgumentParser, subject: str) -> None:
    """The formula, called `subject` in the help, and the options about its domain and proof."""
    add = parser.add_argument
    add("formula", metavar=subject, help="claim text, or LaTeX with --latex")
    add("--given", action="append", default=[], metavar="TEXT", help="a hypothesis (repeatable)")
    add("--latex", action="store_true", help=f"read the {subject} as LaTeX")
    add("--preamble", default="", metavar="TEXT", help="definitions of the LaTeX macros it uses")
    add("--seconds", default=10, metavar="N", help="the time limit (default: 10)")
    add("--explain", action="store_true", help="also give the steps of the proof")
    add("--explain-latex", action="store_true", help="give only those steps, as LaTeX")
    add("--certificate", metavar="FILE", help="save the proof, for `exactbounds verify FILE`")


def add_kind_options(parser: ArgumentParser) -> None:
    """--rational and --integer."""
    for kind in _KINDS:
        meaning = f"symbols that range over the {kind}s"
        parser.add_argument(f"--{kind}", action="append", default=[], metavar="NAMES", help=meaning)


def answer(args: Namespace, settle: Callable[..., _Answer], *, may_name_Q: bool = False) -> Outcome:
    """Call `settle(formula, given, seconds=...)`, save the certificate, and say what came of it.

    With `may_name_Q`, LaTeX may be a whole display, `Q = ...`, which stands for its right side.
    """
    if args.certificate:
        check_output(args.certificate)
    kinds = {kind: getattr(args, kind) for kind in _KINDS if kind in args}
    result = settle(*_formula_and_given(args, may_name_Q), seconds=args.seconds, **kinds)
    text, data = str(result), result.as_json()
    if args.certificate and result.certificate is not None:
        write_whole(args.certificate, json.dumps(result.certificate) + "\n")
    elif args.certificate:
        text += f"\n  nothing is proved, so {args.certificate} was not written"
    if args.explain_latex:
        text = data["explanation"] = result.explain(latex=True)
    elif args.explain and result.certificate is not None:
        data["explanation"] = result.explain()
        text += f"\n\n{data['explanation']}"
    return Outcome(text, data, _CODES.get(result.status, ExitCode.UNFINISHED))


def _formula_and_given(args: Namespace, may_name_Q: bool) -> tuple[object, list[object]]:
    """With --latex, a hypothesis that has a backslash or a brace is LaTeX too."""
    if not (args.latex or args.preamble):
        return args.formula, args.given
    from exactbounds.tex.formulas import parse_latex, parse_latex_formula

    read = parse_latex_formula if may_name_Q else parse_latex
    given = [
        parse_latex(text, args.preamble) if {"\\", "{"} & set(text) else text for text in args.given
    ]
    return read(args.formula, args.preamble), given
