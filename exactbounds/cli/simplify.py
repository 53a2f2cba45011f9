"""Evaluate a sum in closed form, or shorten it, with a proof; failing that, prove a recurrence.

The exit code is 0 if any of these was proved, and 3 if the expression is unchanged.

Example:
  exactbounds simplify "Sum(C(L-d-1, ell-1), (d, 0, D-1))" --given "1 <= ell <= L, D >= 0"
"""

from argparse import ArgumentParser, Namespace

from exactbounds.cli.claim_options import add_claim_options, add_kind_options, answer
from exactbounds.cli.outcome import Outcome
from exactbounds.prover.simplifying import simplify


def configure(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add_claim_options(parser, "expression")
    add_kind_options(parser)


def run(args: Namespace) -> Outcome:
    """Simplify the expression."""
    return answer(args, simplify)
