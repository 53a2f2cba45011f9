"""A Monte Carlo estimate of Q and of the mean overfitting, each with a confidence interval.

The same seed gives the same result on any number of workers.

Example:
  exactbounds sample errors.csv ell=221 eps=0.09 --splits 1e6 --seed 1
"""

from argparse import ArgumentParser, Namespace

from exactbounds.cli.arguments import workers
from exactbounds.cli.intervals import Request, add_request_arguments
from exactbounds.cli.outcome import Outcome
from exactbounds.laws.matrix.sampling import DEFAULT_SPLITS, sample
from exactbounds.printing.decimals import decimal


def configure(parser: ArgumentParser) -> None:
    add_request_arguments(parser)
    add = parser.add_argument
    add("--mean", "--eof", action="store_true", default=True, help="the mean (always given)")
    add("--splits", default=DEFAULT_SPLITS, metavar="N", help="how many (default %(default)s)")
    add("--seed", type=int, default=0, metavar="N", help="of the random splits (default 0)")
    add("--confidence", default="0.95", metavar="P", help="of each interval (default 0.95)")


def run(args: Namespace) -> Outcome:
    request = Request.read(args)
    options = {name: vars(args)[name] for name in ("method", "splits", "seed", "confidence")}
    with workers(args) as executor:
        found = sample(request.matrix, request.ell, executor=executor, **options)
    estimates, data = request.answers(found)
    lines = [
        request.title,
        f"{found.splits:,} random splits, seed {args.seed}; "
        f"each interval has confidence {decimal(found.confidence, 12)}",
        *(f"{name} ~ {estimate}" for name, estimate in estimates.items()),
    ]
    data |= {"splits": found.splits, "seed": args.seed, "confidence": found.confidence}
    return Outcome("\n".join(lines), data)
