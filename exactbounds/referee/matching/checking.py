"""`check`: is my formula right?"""

from collections.abc import Mapping
from typing import Any

from exactbounds.claims.tree import free_symbols
from exactbounds.errors import InputError
from exactbounds.families.model import Family
from exactbounds.referee.matching.match import Match
from exactbounds.referee.matching.question import question
from exactbounds.referee.matching.search import answer


def check(
    formula: Any,
    family: Family | str | None = None,
    method: str | None = None,
    *,
    quantity: str | None = None,
    given: Any = None,
    letters: Mapping[Any, Any] | None = None,
    seconds: float | None = 10,
) -> Match:
    """Whether a formula is a family's Q, P or EOF; with no family, which family's it is.

    The verdict is "proved" if the formula is proved equal to the derived one, "checked" if it
    only agrees with the exact values in a stated range, and "refuted" at the smallest case where
    it differs. The domain is the family's, with 1 <= ell <= L - 1 and the hypotheses `given`.
    As in the papers, eps > 0 unless a hypothesis bounds eps below. k may stand for L - ell.

    - `method`: pessimistic by default if a family is named, and otherwise any.
    - `quantity`: "Q", "P" or "EOF". By default it is Q if the formula has eps, and otherwise any.
    - `letters`: the formula's letter for a parameter, such as `{"D": "p"}`; others are found.
    - `seconds`: the time for the search and the proof.

    With no family named, a formula that matches none is "unknown", with the nearest family and
    the case where it departs from that; it is "refuted" only if it leaves [0, 1].

    >>> formula = "H(L, ell, m, ell/L*(m - eps*k))"
    >>> check(formula).summary
    'this is the pessimistic single algorithm'
    >>> verdict = check(formula, "monotone-chain")
    >>> verdict.status, verdict.repair.description
    ('refuted', 'for the optimistic method')
    """
    named = family is not None
    methods = "pessimistic" if named and method is None else method
    asked = question(
        formula, family, methods, quantity=quantity, given=given, letters=letters, literal=named
    )
    match = answer(asked, seconds)
    if named and match.family is None:
        parameters = ", ".join(asked.families[0].parameters)
        raise InputError(f"{match.summary}; the parameters are {parameters}, ell, k and eps")
    strangers = free_symbols(*asked.given).difference(match.letters.values())
    if strangers and match.family is not None:
        raise InputError(
            f"{min(strangers)} is in a hypothesis, but is no parameter of {match.family}"
        )
    return match
