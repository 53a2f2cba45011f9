"""A Monte Carlo estimate of Q and of the mean overfitting, each with a confidence interval.

The same seed gives the same result on any number of workers.

Example:
  exactbounds sample errors.csv ell=221 eps=0.09 --splits 1e6 --seed 1
"""

from argparse import ArgumentParser, Namespace

from exactbounds.cli.arguments import take_questions, workers
from exactbounds.cli.matrix_files import (
    add_question_arguments,
    interval_facts,
    matrix_and_ell,
    matrix_facts,
)
from exactbounds.cli.outcome import Outcome
from exactbounds.laws.matrix.sampling import DEFAULT_SPLITS, sample
from exactbounds.printing.decimals import decimal


def configure(parser: ArgumentParser) -> None:
    add_question_arguments(parser)
    add = parser.add_argument
    add("--mean", "--eof", action="store_true", default=True, help="the mean (always given)")
    add("--splits", default=DEFAULT_SPLITS, metavar="N", help="how many (default %(default)s)")
    add("--seed", type=int, default=0, metavar="N", help="of the random splits (default 0)")
    add("--confidence", default="0.95", metavar="P", help="of each interval (default 0.95)")


def run(args: Namespace) -> Outcome:
    matrix, ell, settings = matrix_and_ell(args, ["eps"])
    questions = take_questions(settings, args)
    options = {name: vars(args)[name] for name in ("method", "splits", "seed", "confidence")}
    with workers(args) as executor:
        found = sample(matrix, ell, executor=executor, **options)
    lines = [
        f"{matrix}: ell = {ell}; {found.law.method} method",
        f"{found.splits:,} random splits, seed {args.seed}; "
        f"each interval has confidence {decimal(found.confidence, 12)}",
    ]
    data: dict[str, object] = {**matrix_facts(matrix), "ell": ell, "method": found.law.method}
    data |= {"splits": found.splits, "seed": args.seed, "confidence": found.confidence}
    answer = questions.answer(found)
    lines += [f"{name} ~ {estimate}" for name, estimate in answer.named(questions.eps).items()]
    return Outcome("\n".join(lines), data | interval_facts(questions.eps, answer))
