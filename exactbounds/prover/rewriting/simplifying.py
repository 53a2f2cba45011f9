"""The strategy: sum what can be summed, with and without splitting into cases; keep the best."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from exactbounds.prover.rewriting.layout import has_limits
from exactbounds.prover.rewriting.normal import by_cases, collected
from exactbounds.prover.rewriting.regions import TooManyCasesError
from exactbounds.prover.rewriting.rows import Rows
from exactbounds.prover.rewriting.summation import summed_once
from exactbounds.prover.rewriting.tails import as_tails
from exactbounds.prover.rewriting.terms import Term
from exactbounds.prover.rewriting.tidying import tidied
from exactbounds.prover.rewriting.writing import written

MOST_VARIABLES = 6
"""Deeper sums are left as they are."""

MOST_TERMS = 24
"""An attempt is given up when it has more terms than this, which nobody would read."""

_READABLE_TERMS = 8
_TAIL_ALLOWANCE = 1.5


def _cost(terms: Sequence[Term], hidden_sums: int) -> float:
    """A measure of how hard a sum is to read. Each nested sum doubles it, the first one twice."""
    atoms = {name for term in terms for name in term.piecewise}
    guards = {term.guards for term in terms if term.guards}
    factors = (factor for term in terms for factor in term.coefficient.factored()[1])
    products = sum(len(monomial) > 1 for factor in factors for monomial, _ in factor.terms)
    atoms_below = sum(bool(divisor.lone_atom) for term in terms for divisor in term.divisors)
    size = 2 * (len(terms) + len(guards)) + products + 4 * atoms_below
    size += sum(2 if name.kind == "Iverson" else 1 for name in atoms)
    visible = depth(terms) - hidden_sums
    return size * max(1, len(terms) / _READABLE_TERMS) * (2 << visible if visible > 0 else 1)


def simplified(
    terms: Iterable[Term], context: Rows, *, with_tails: bool = False, hidden_sums: int = 0
) -> list[Term]:
    """The shortest form of the sum that the rules find.

    `with_tails` lets them bring in H. `hidden_sums` is how many the caller will fold into H.
    """
    cost = partial(_cost, hidden_sums=hidden_sums)
    terms = original = list(terms)
    if len(terms) > MOST_TERMS or depth(terms) > MOST_VARIABLES:
        return terms
    terms = collected(terms, context)
    forms = []
    if any(term.piecewise for term in terms):
        with suppress(TooManyCasesError):
            forms.append(fully_summed(by_cases(terms, context, MOST_TERMS // 2), context))
    with suppress(TooManyCasesError):
        forms.append(fully_summed(terms, context))
    forms.append(terms)
    forms = [form for form in forms if all(map(has_limits, form))] or [original]
    least = min(map(cost, forms))
    close = {tuple(form): form for form in forms if cost(form) <= 2 * least}
    best = min((tidied(form, context) for form in close.values()), key=cost)
    return _in_tails(best, forms[0], context) if with_tails else best


def _in_tails(best: list[Term], by_case: list[Term], context: Rows) -> list[Term]:
    """The sum with fewer nested sums by the help of H, unless that is much longer to write."""
    for form in (best, by_case):
        parts = [part for term in form for part in as_tails(term, context)]
        if depth(parts) < depth(best) and all(map(has_limits, parts)):
            tails = tidied(collected(parts, context), context)
            if length(tails, context) <= _TAIL_ALLOWANCE * length(best, context):
                return tails
    return best


def depth(terms: Iterable[Term]) -> int:
    """The largest number of nested sums."""
    return max((len(term.variables) for term in terms), default=0)


def length(terms: Iterable[Term], context: Rows) -> int:
    """The length of the sum as claim text."""
    return len(str(written(terms, context)))


def fully_summed(terms: Iterable[Term], context: Rows) -> list[Term]:
    """The sum after every summation that some rule can do, the deepest ones first."""
    terms, stuck = collected(terms, context), set[Term]()
    while waiting := [term for term in terms if term.variables and term not in stuck]:
        deepest, following = depth(waiting), list[Term]()
        for term in terms:
            done = None
            if len(term.variables) == deepest and term not in stuck:
                done = summed_once(term, context)
                stuck.update([term] if done is None else [])
            following += [term] if done is None else done
            if len(following) > 2 * MOST_TERMS:
                raise TooManyCasesError
        if len(terms := collected(following, context)) > MOST_TERMS:
            raise TooManyCasesError
    return terms
