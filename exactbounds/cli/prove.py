r"""Prove a claim on its whole domain, or find where it fails and what would repair it.

Free symbols range over the integers, except eps, z, x and y. The exit code is 0 for proved,
1 for refuted or undefined, and 3 for checked or unknown.

Examples:
  exactbounds prove "Sum(C(n,i), (i,0,n)) == 2**n" --given "n >= 0"
  exactbounds prove --latex 'C_L^\ell = C_L^{L-\ell}' --explain --certificate symmetry.json
"""

from argparse import ArgumentParser, Namespace

from exactbounds.cli.claim_options import add_claim_options, add_kind_options, answer
from exactbounds.cli.outcome import Outcome
from exactbounds.prover.proving import prove


def configure(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add_claim_options(parser, "claim")
    add_kind_options(parser)


def run(args: Namespace) -> Outcome:
    """Settle the claim."""
    return answer(args, prove)
