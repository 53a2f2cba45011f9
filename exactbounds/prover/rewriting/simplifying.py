"""The strategy: sum what can be summed, with and without splitting into cases; keep the best."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from exactbounds.prover.rewriting.atoms import Rows
from exactbounds.prover.rewriting.normal import by_cases, collected
from exactbounds.prover.rewriting.regions import TooManyCasesError
from exactbounds.prover.rewriting.summation import summed_once
from exactbounds.prover.rewriting.terms import Term
from exactbounds.prover.rewriting.tidying import tidied

MOST_VARIABLES = 6
"""Deeper sums are left as they are."""

MOST_TERMS = 40
"""An attempt is given up when it has this many terms, which nobody would read."""


def cost(terms: Sequence[Term]) -> int:
    """A measure of length, in which one more nested sum counts as much as twice the terms."""
    depth = max((len(term.variables) for term in terms), default=0)
    atoms = {name for term in terms for name in term.piecewise}
    guards = {term.guards for term in terms if term.guards}
    return (len(terms) + len(atoms) + len(guards)) << depth


def simplified(terms: Iterable[Term], context: Rows) -> list[Term]:
    """The shortest form of the sum that the rules find."""
    terms = list(terms)
    if len(terms) > MOST_TERMS or any(len(term.variables) > MOST_VARIABLES for term in terms):
        return terms
    terms = collected(terms, context)
    forms = []
    if any(term.piecewise for term in terms):
        with suppress(TooManyCasesError):
            forms.append(fully_summed(by_cases(terms, context, MOST_TERMS), context))
    with suppress(TooManyCasesError):
        forms.append(fully_summed(terms, context))
    forms.append(terms)
    least = min(map(cost, forms))
    return min((tidied(form, context) for form in forms if cost(form) <= 3 * least), key=cost)


def fully_summed(terms: Iterable[Term], context: Rows) -> list[Term]:
    """The sum after every summation that some rule can do, the deepest ones first."""
    terms, stuck = collected(terms, context), set[Term]()
    while waiting := [term for term in terms if term.variables and term not in stuck]:
        depth = max(len(term.variables) for term in waiting)
        following = []
        for term in terms:
            done = None
            if len(term.variables) == depth and term not in stuck:
                done = summed_once(term, context)
                stuck.update([term] if done is None else [])
            following += [term] if done is None else done
        if (
            len(following) > 4 * MOST_TERMS
            or len(terms := collected(following, context)) > MOST_TERMS
        ):
            raise TooManyCasesError
    return terms
