"""Two rationals that certainly contain Q, for a matrix that is too hard to count exactly.

They close in until --seconds have passed or --width is reached. Ctrl-C prints what is known.

Example:
  exactbounds enclose errors.csv ell=221 eps=0.09 --width 0.005
"""

from argparse import ArgumentParser, Namespace

from exactbounds.cli.arguments import workers
from exactbounds.cli.intervals import Request, add_request_arguments
from exactbounds.cli.outcome import ExitCode, Outcome
from exactbounds.errors import InputError
from exactbounds.laws.matrix.enclosure import ENCLOSE_SECONDS, Enclosure, bracket, narrow_at
from exactbounds.printing.decimals import decimal, decimal_and_fraction


def configure(parser: ArgumentParser) -> None:
    add_request_arguments(parser)
    add = parser.add_argument
    add("--seconds", default=ENCLOSE_SECONDS, help="the time allowed (default %(default)s)")
    add("--width", help="stop once the bounds on Q are this close; exit with 3 if they are not")


def run(args: Namespace) -> Outcome:
    matrix, ell, method, questions = request = Request.read(args)
    if not any(questions):
        raise InputError("give eps=, or ask for --quantile")
    if args.width is not None and len(questions.eps) != 1:
        raise InputError("give one eps= with --width")
    until = None if args.width is None else narrow_at(questions.eps[0], args.width)
    with workers(args) as executor:
        found = bracket(
            matrix, ell, method=method, seconds=args.seconds, executor=executor, until=until
        )
    enclosures, data = request.answers(found)
    lines = [request.title, *(_statement(*figure) for figure in enclosures.items())]
    if not found.is_counted:
        lines.append("No count fitted the limits of time and size; `sample` gives an estimate.")
    code = ExitCode.DONE if until is None or until(found) else ExitCode.UNFINISHED
    return Outcome("\n".join(lines), data | {"exact": found.is_exact}, code)


def _statement(name: str, enclosure: Enclosure) -> str:
    low, high = enclosure
    if low == high:
        return f"{name} = {decimal_and_fraction(low)} (exact)"
    ends = f"{decimal(low, rounding='down')} <= {name} <= {decimal(high, rounding='up')}"
    return f"{ends} (certain; width {decimal(high - low, 2, 'up')})"
