"""The law of the choice as L grows, with ell/L = p and every other parameter fixed.

In the limit each given object falls in training with probability p, independently of the others:
C(L - a, ell - b)/C(L, ell) tends to p**b (1 - p)**(a - b).
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, UnfinishedError
from exactbounds.laws.derived.formulas import Formulas
from exactbounds.prover.rewriting.atoms import opaque, polynomial, power
from exactbounds.prover.rewriting.layout import has_limits
from exactbounds.prover.rewriting.normal import by_cases, collected
from exactbounds.prover.rewriting.polynomials import Polynomial, symbol
from exactbounds.prover.rewriting.regions import TooManyCasesError
from exactbounds.prover.rewriting.rows import Rows
from exactbounds.prover.rewriting.simplifying import MOST_TERMS, simplified
from exactbounds.prover.rewriting.terms import Term
from exactbounds.prover.rewriting.writing import written
from exactbounds.symbolic.coercion import as_quantity


class Limits:
    """The limits of `P` and `extra_errors` as trees, for 0 < p < 1.

    >>> from exactbounds import family
    >>> Limits(Formulas(family("monotone-chain"))).extra_errors()
    Iverson(0 <= d < D)*p*(1 - p)**d + Iverson(d == D)*(1 - p)**D
    """

    def __init__(self, formulas: Formulas, ratio: object = None) -> None:
        self.formulas, sizes = formulas, (formulas.family.L, formulas.ell)
        if not all(isinstance(size, tree.Symbol) for size in sizes):
            raise InputError("a limit as L grows needs L and ell left as symbols")
        self._L, self._ell = map(str, sizes)
        taken = (*formulas.parameters, *formulas.family.description.indices)
        self.ratio: Node = tree.Symbol(tree.fresh_name("p", taken))
        if ratio is not None:
            self.ratio = as_quantity(ratio, "the ratio ell/L")
        self._require_new(taken)
        is_number = not tree.free_symbols(self.ratio)
        if is_number and not compiled(self._inside)({}):
            raise InputError(f"need 0 < ell/L < 1, but the ratio is {self.ratio}")
        self._p = polynomial(self.ratio)

    def _require_new(self, letters: Iterable[str]) -> None:
        if clash := tree.free_symbols(self.ratio).intersection(letters):
            raise InputError(f"the ratio ell/L needs a new symbol, and {min(clash)} is taken")

    @property
    def _inside(self) -> Node:
        return tree.Compare((tree.Num(0), self.ratio, tree.Num(1)), ("<", "<"))

    @property
    def domain(self) -> tuple[Node, ...]:
        """What is left of the law's domain when L is large."""
        sizes = {self._L, self._ell}
        kept = (r for r in self.formulas.domain if sizes.isdisjoint(tree.free_symbols(r)))
        return (self._inside, *kept) if tree.free_symbols(self.ratio) else tuple(kept)

    def P(self) -> Node:
        """The limit of P, for fixed indices."""
        members = self.formulas.derivation.members
        self._require_new(each.name for each in members.ranges)
        has_tail = any(term.has_atom("H") for term in members.terms)
        terms = simplified(members.raw, members.context) if has_tail else members.terms
        return self._limit(terms, members.context)

    def extra_errors(self) -> Node:
        """The limit of the probability of d errors more than the best algorithm makes."""
        work, letter = self.formulas.derivation, self.formulas.extra_range.name
        self._require_new([letter])
        return self._limit(work.at_layer(letter), work.context)

    def _limit(self, terms: Iterable[Term], context: Rows) -> Node:
        try:
            plain = [case for term in terms for case in self._cases(term, context)]
            lasting = tuple(row for row in context if not self._grows(row))
            found = (limit for term in plain if (limit := self._of_term(term)) is not None)
            return written(collected(found, lasting), lasting)
        except TooManyCasesError:
            raise UnfinishedError(
                "no formula for the limit: L enters the count otherwise than through one "
                "binomial C(L - a, ell - b), as it does when the number of minimisers grows with L"
            ) from None

    def _grows(self, value: Polynomial) -> bool:
        return self._L in value.names or self._ell in value.names

    def _cases(self, term: Term, context: Rows) -> list[Term]:
        """The term, split on its brackets, Max and Min if L or ell hides in one of them."""
        is_hidden = any(self._grows(symbol(name)) for name in term.piecewise)
        return by_cases([term], context, MOST_TERMS) if is_hidden else [term]

    def _of_term(self, term: Term) -> Term | None:
        """The limit of term / C(L, ell), or None if the term is 0 for large L."""
        bounded = tuple(row for row in term.rows if not self._grows(row))
        if not has_limits(Term(term.variables, bounded)):
            raise TooManyCasesError
        large = [b for b in term.binomials if self._grows(b.top) or self._grows(b.bottom)]
        rows = (*term.rows, *(row for binomial in large for row in binomial.support))
        if not all(self._holds_in_the_end(row) for row in rows if self._grows(row)):
            return None
        rest = replace(term.exchanged(large), rows=bounded)
        if len(large) != 1 or any(map(self._grows, rest.parts)):
            raise TooManyCasesError
        L, ell = symbol(self._L), symbol(self._ell)
        for binomial in (large[0], large[0].flipped()):
            used, trained = L - binomial.top, ell - binomial.bottom
            if not (self._grows(used) or self._grows(trained)):
                q = opaque(1 - self.ratio) if self._p.variables else 1 - self._p
                return rest.scaled(power(self._p, trained) * power(q, used - trained))
        raise TooManyCasesError

    def _holds_in_the_end(self, row: Polynomial) -> bool:
        """The sign of a L + b ell for large L, which must not depend on an unknown p."""
        a, b = row.slope(self._L), row.slope(self._ell)
        if a is not None and b is not None:
            ends = (0, 1) if self._p.variables else (Fraction(self._p.constant),)
            if len(signs := {a + b * p > 0 for p in ends if a + b * p}) == 1:
                return signs.pop()
        raise TooManyCasesError
