"""Check that a formula is a family's Q (or P, or EOF), or find out whose it is.

The formula may use k for L - ell. As in the papers, eps > 0 unless --given bounds it below.
A setting such as h=2 or D=L-ell fixes a parameter, and one such as D=p names your letter for it.

Examples:
  exactbounds check "H(L, ell, m, ell/L*(m - eps*k))"
  exactbounds check "Sum(C(k, i), (i, ceiling(eps*k), k))/2**k" cube --method randomized
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from exactbounds.claims.text import parse
from exactbounds.claims.tree import Symbol, compare, free_symbols
from exactbounds.cli.arguments import add_family_options, chosen_family, split_words
from exactbounds.cli.claim_options import add_claim_options, answer
from exactbounds.cli.outcome import Outcome
from exactbounds.errors import InputError
from exactbounds.referee.matching.checking import check
from exactbounds.referee.matching.match import Match
from exactbounds.referee.matching.question import SIZES
from exactbounds.symbolic.coercion import as_tree

_OF_THE_LAW = ("ell", "k", "eps")


def configure(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add_claim_options(parser, "formula")
    parser.add_argument("words", nargs="*", metavar="FAMILY name=value", help="all optional")
    add_family_options(parser)
    parser.add_argument("--method", help="by default pessimistic, or any if no family is named")
    parser.add_argument("--quantity", help="Q, P or EOF; by default Q if the formula has eps")


def run(args: Namespace) -> Outcome:
    """Give the verdict on the formula."""
    name, settings = split_words(args.words)
    if empty := [role for role, value in settings.items() if not value]:
        raise InputError(f"{empty[0]}= needs a number, or the formula's letter for it")
    values = {role: parse(value) for role, value in settings.items()}

    def settle(formula: object, given: Sequence[object], seconds: float) -> Match:
        unused = SIZES - free_symbols(as_tree(formula)) - values.keys()  # D=k then fixes D
        named = {role: value.name for role, value in values.items() if isinstance(value, Symbol)}
        letters = {role: letter for role, letter in named.items() if letter not in unused}
        fixed = {role: value for role, value in values.items() if role not in letters}
        family = None
        if name or args.blocks or args.where:
            own = {role: fixed.pop(role) for role in list(fixed) if role not in _OF_THE_LAW}
            family = chosen_family(name, args, own)
        equations = [compare(Symbol(role), "==", value) for role, value in fixed.items()]
        return check(
            formula,
            family,
            args.method,
            quantity=args.quantity,
            given=[*given, *equations],
            letters=letters,
            seconds=seconds,
        )

    return answer(args, settle, may_name_Q=True)
