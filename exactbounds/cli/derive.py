"""Derive the theorem of a family: its hypotheses, P, Q and the mean overfitting, with proofs.

A parameter that is left out stays a symbol; so do ell and eps. The prover is asked whether the
probabilities P add up to 1, and whether each formula equals the raw count behind it.

Examples:
  exactbounds derive unimodal-chain --latex
  exactbounds derive monotone-net h=2 --method randomized
  exactbounds derive --blocks "errors(m), free(t, D)" --where "t <= 2"
"""

from argparse import ArgumentParser, Namespace

from exactbounds.cli.arguments import add_family_options, chosen_family, split_words, training_size
from exactbounds.cli.outcome import ExitCode, Outcome
from exactbounds.laws.derived.formulas import Formulas
from exactbounds.laws.derived.theorem import DEFAULT_SECONDS, theorem
from exactbounds.printing.escaping import document


def configure(parser: ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("words", nargs="*", metavar="FAMILY | NAME=VALUE")
    add_family_options(parser)
    parser.add_argument(
        "--method",
        default="pessimistic",
        help="pessimistic (the default), optimistic or randomized",
    )
    parser.add_argument("--latex", action="store_true", help="print a LaTeX theorem environment")
    parser.add_argument("--document", action="store_true", help="print a whole LaTeX document")
    parser.add_argument(
        "--style", default="C", choices=["C", "binom"], help="how LaTeX writes a binomial"
    )
    parser.add_argument(
        "--seconds",
        default=DEFAULT_SECONDS,
        help="the time limit of each proof (default: %(default)s)",
    )


def run(args: Namespace) -> Outcome:
    """Derive the theorem and prove what can be proved."""
    name, settings = split_words(args.words)
    ell, k, eps = (settings.pop(key, None) for key in ("ell", "k", "eps"))
    family = chosen_family(name, args, settings)
    formulas = Formulas(family, training_size(family, ell, k), args.method)
    result = theorem(formulas, args.seconds, eps)
    text, data = str(result), result.as_json()
    if args.latex or args.document:
        text = result.latex(args.style)
        data["latex"] = text = document(text).rstrip() if args.document else text
    failed = any(v.status in ("refuted", "undefined") for v in result.verdicts.values())
    return Outcome(text, data, ExitCode.REFUTED if failed else ExitCode.DONE)
