"""Check that a formula is a family's Q (or P, or EOF), or find out whose it is.

The formula may use k for L - ell. As in the papers, eps > 0 unless --given bounds it below.
A setting such as h=2 fixes a parameter, and one such as D=p names your letter for it.

Examples:
  exactbounds check "H(L, ell, m, ell/L*(m - eps*k))"
  exactbounds check "Sum(C(k, i), (i, ceiling(eps*k), k))/2**k" cube --method randomized
"""

from argparse import ArgumentParser, Namespace

from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node, Symbol, compare
from exactbounds.cli.arguments import add_family_options, chosen_family, split_words
from exactbounds.cli.outcome import ExitCode, Outcome
from exactbounds.referee.matching.checking import check

_EXIT_CODES = {"proved": ExitCode.DONE, "refuted": ExitCode.REFUTED, "undefined": ExitCode.REFUTED}
_OF_THE_LAW = ("ell", "k", "eps")


def configure(parser: ArgumentParser) -> None:
    """The arguments of `check`."""
    parser.add_argument("formula", help="claim text, or LaTeX with --latex")
    parser.add_argument("words", nargs="*", metavar="FAMILY name=value", help="all optional")
    add_family_options(parser)
    parser.add_argument("--method", help="by default pessimistic, or any if no family is named")
    parser.add_argument("--quantity", help="Q, P or EOF; by default Q if the formula has eps")
    parser.add_argument("--given", action="append", default=[], help='a hypothesis: "D >= k"')
    parser.add_argument("--latex", action="store_true", help="the formula is in LaTeX")
    parser.add_argument("--seconds", default="10", help="time for the search and the proof (10)")


def run(args: Namespace) -> Outcome:
    """Give the verdict on the formula."""
    name, settings = split_words(args.words)
    values = {role: parse(value) for role, value in settings.items()}
    letters = {role: value.name for role, value in values.items() if isinstance(value, Symbol)}
    fixed = {role: value for role, value in values.items() if role not in letters}
    family = None
    if name or args.blocks or args.where:
        own = {role: fixed.pop(role) for role in list(fixed) if role not in _OF_THE_LAW}
        family = chosen_family(name, args, own)
    match = check(
        _formula(args),
        family,
        args.method,
        quantity=args.quantity,
        given=[*args.given, *(compare(Symbol(role), "==", value) for role, value in fixed.items())],
        letters=letters,
        seconds=args.seconds,
    )
    return Outcome(str(match), match.as_json(), _EXIT_CODES.get(match.status, ExitCode.UNFINISHED))


def _formula(args: Namespace) -> Node:
    if not args.latex:
        return parse(args.formula)
    from exactbounds.tex.formulas import parse_latex_formula

    return parse_latex_formula(args.formula)
