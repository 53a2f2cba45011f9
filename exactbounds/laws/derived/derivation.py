"""The counts of splits behind the formulas, as terms."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.families.model import Family
from exactbounds.laws.derived.naming import Naming
from exactbounds.laws.derived.structure import Structure
from exactbounds.prover.rewriting.atoms import opaque
from exactbounds.prover.rewriting.normal import collected
from exactbounds.prover.rewriting.polynomials import Polynomial, symbol
from exactbounds.prover.rewriting.reading import terms_of
from exactbounds.prover.rewriting.regions import TooManyCasesError
from exactbounds.prover.rewriting.rows import all_equal
from exactbounds.prover.rewriting.simplifying import MOST_VARIABLES, depth, simplified
from exactbounds.prover.rewriting.terms import Term


class Derivation(Structure):
    """A family with its splits counted. Marks, where there are any, are (train, errors)."""

    @cached_property
    def raw(self) -> list[Term]:
        """The joint law as it is counted."""
        return self.placed(self.tally, with_fixed_errors=True)

    @cached_property
    def cells(self) -> list[Term]:
        """The joint law, simplified."""
        return simplified(self.raw, self.context, hidden_sums=bool(self.fixed))

    @cached_property
    def members(self) -> Naming:
        """Algorithms named one by one, as far as a few letters can."""
        return Naming(self, by_position=True)

    @cached_property
    def classes(self) -> Naming:
        """Algorithms named by their indices."""
        return Naming(self, by_position=False)

    def at_cell(self, train: str, control: str, raw: bool = False) -> list[Term]:
        """The splits whose choice makes these numbers of training and control errors."""
        return self._pinned(
            self.raw if raw else self.cells, symbol(train), symbol(train) + symbol(control)
        )

    def at_layer(self, letter: str, raw: bool = False) -> list[Term]:
        """The splits whose choice makes `letter` errors more than the best algorithm."""
        return self._pinned(self._raw_layers if raw else self._layers, symbol(letter))

    @cached_property
    def _raw_layers(self) -> list[Term]:
        return [term.marked(term.marks[1] - self.least) for term in self.placed(self.tally)]

    @cached_property
    def _layers(self) -> list[Term]:
        return simplified(self._raw_layers, self.context)

    def _pinned(self, terms: Iterable[Term], *values: Polynomial) -> list[Term]:
        """The part of the sum in which the marks have these values."""
        pinned = [term.marked().where(*all_equal(term.marks, values)) for term in terms]
        return collected(pinned, self.context) if depth(pinned) <= MOST_VARIABLES else pinned

    @cached_property
    def raw_mean(self) -> list[Term]:
        """The sum of delta over the splits. It adds over the factors; fixed errors add 0."""
        return [term.scaled(copies) for copies, terms in self._means for term in terms]

    @cached_property
    def mean(self) -> list[Term]:
        """The same, simplified."""
        return [
            term.scaled(copies)
            for copies, terms in self._means
            for term in simplified(terms, self.context, with_tails=True)
        ]

    @cached_property
    def _means(self) -> list[tuple[Polynomial, list[Term]]]:
        return [(f.copies, [*map(self._times_delta, self.placed(f.tally))]) for f in self.factors]

    def _times_delta(self, term: Term) -> Term:
        """The term times (errors - train)/k - train/ell."""
        train, errors = term.marks
        gap = errors * self.ell - train * self.L
        return term.marked() * Term(coefficient=gap, divisors=(self.ell, self.L - self.ell))

    def times(self, term: Term, expression: Node) -> list[Term]:
        """The term times an expression in train, control, delta, L, ell and k."""
        train, control = term.marks[0].tree, (term.marks[1] - term.marks[0]).tree
        L, ell, k = self.L.tree, self.ell.tree, (self.L - self.ell).tree
        values = {"train": train, "control": control, "delta": control / k - train / ell}
        node = tree.substitute(expression, {**values, "L": L, "ell": ell, "k": k})
        with suppress(TooManyCasesError):
            parts = terms_of(node)
            if all(p.is_defined(self.context) and not p.has_atom("opaque", "power") for p in parts):
                return [term.marked() * part for part in parts]
        # The expression may have no value off the range, so it must stay where it is.
        return [term.marked().scaled(opaque(node)).where(*term.support)]


@lru_cache(maxsize=128)
def derivation(family: Family, ell: Node, method: str) -> Derivation:
    """The one derivation that all equal laws share."""
    return Derivation(family, ell, method)
