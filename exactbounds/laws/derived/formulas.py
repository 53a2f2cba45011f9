"""The formulas of a family as claim trees. Nothing here needs SymPy."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.families.model import Family, parameter_value
from exactbounds.laws.derived.counting import marked
from exactbounds.laws.derived.naming import IndexRange, Naming
from exactbounds.laws.derived.probability import event, overfitted, reduced_share, share
from exactbounds.laws.derived.structure import Structure
from exactbounds.laws.law import checked_method
from exactbounds.prover.rewriting.atoms import Rows, equal, opaque
from exactbounds.prover.rewriting.polynomials import ZERO, Atom, Polynomial, symbol
from exactbounds.prover.rewriting.reading import terms_of
from exactbounds.prover.rewriting.simplifying import simplified
from exactbounds.prover.rewriting.terms import Term, choose, summed
from exactbounds.symbolic.coercion import as_tree


class Formulas:
    """The law of a family as trees, each of which has the right value throughout `domain`.

    >>> from exactbounds import family
    >>> Formulas(family("single")).Q()
    H(L, ell, m, ell/L*(m - eps*(L - ell)))
    >>> Formulas(family("monotone-chain")).eof()
    1/(ell + 1) - C(L - D, ell + 1)/((L - ell)*C(L, ell))
    """

    def __init__(self, family: Family, ell: object = None, method: str = "pessimistic") -> None:
        size = tree.Symbol("ell") if ell is None else parameter_value(ell, "ell")
        self.family, self.method = family, checked_method(method)
        self.ell = tree.number(size) if isinstance(size, int) else size
        if clash := tree.free_symbols(self.ell) & {*family.description.indices, "eps"}:
            raise InputError(f"{min(clash)} has a meaning of its own here; use another letter")
        self.parameters = tuple(dict.fromkeys((*family.parameters, *tree.free_symbols(self.ell))))

    @property
    def derivation(self) -> Derivation:
        """The terms behind the formulas, which all equal laws share."""
        return _derivation(self.family, self.ell, self.method)

    @property
    def domain(self) -> tuple[Node, ...]:
        """The relations between the parameters under which the formulas hold."""
        return self.derivation.domain

    def Q(self, eps: object = None) -> Node:
        """P[delta >= eps], for any rational eps."""
        work = self.derivation
        return self._overfitting(work.cells, eps, work.context)

    def raw_Q(self, eps: object = None) -> Node:
        """Q as the counting step gives it, before any sum is carried out."""
        work, level = self.derivation, self._eps(eps)
        terms = (t.scaled(event(t.marks[0], t.marks[1], level, work.sample)) for t in work.raw)
        return share(terms, work.sample)

    def joint(self) -> Node:
        """The probability of `train` training errors and `control` control errors."""
        work = self.derivation
        train, control = (symbol(self._letter(name)) for name in ("train", "control"))
        terms = (
            t.marked().where(*equal(t.marks[0], train), *equal(t.marks[1], train + control))
            for t in work.cells
        )
        return share(simplified(terms, work.context), work.sample)

    def extra_errors(self) -> Node:
        """The probability that the chosen algorithm makes d errors more than the best one."""
        work = self.derivation
        terms = simplified(work.at_layer(self.extra_range.name), work.context)
        return share(terms, work.sample)

    @property
    def extra_range(self) -> IndexRange:
        """The letter of `extra_errors`, with a range outside which that probability is 0."""
        work = self.derivation
        return IndexRange(self._letter("d"), ZERO, work.L - work.fixed)

    def P(self) -> Node:
        """The probability that the algorithm with given indices is chosen; see `index_ranges`."""
        return self._chosen(self.derivation.members)

    def selection(self) -> Node:
        """The probability that the chosen algorithm has given indices."""
        return self._chosen(self.derivation.classes)

    def contribution(self, eps: object = None) -> Node:
        """The probability that the chosen algorithm has given indices and delta >= eps."""
        work = self.derivation
        context = work.classes.context
        return self._overfitting(simplified(work.placed(work.classes.tally), context), eps, context)

    @property
    def index_ranges(self) -> tuple[IndexRange, ...]:
        """The letters of `P` with their ranges. In them, P is 0 where they name no algorithm."""
        return self.derivation.members.ranges

    def eof(self) -> Node:
        """The mean overfitting, E delta."""
        work = self.derivation
        terms = []
        for factor in work.factors:  # delta adds over the factors, and the fixed errors add 0
            placed = work.placed(factor.tally, fixed=ZERO)
            means = simplified((_times(t, work.delta(*t.marks)) for t in placed), work.context)
            terms += [term.scaled(factor.copies) for term in means]
        return reduced_share(terms, work.sample)

    def expect(self, expression: Any) -> Node:
        """The mean of an expression in train, control and delta; it may use k and the parameters."""
        node, work = as_tree(expression), self.derivation
        known = ["train", "control", "delta", "L", "ell", "k", *self.parameters]
        if strangers := tree.free_symbols(node).difference(known):
            names = ", ".join(dict.fromkeys(known))
            raise InputError(f"expect knows {names}, but not {min(strangers)}")
        if tree.is_relation(node):
            node = tree.Iverson(node)
        if node == tree.Symbol("delta"):
            return self.eof()
        terms = [each for term in work.raw for each in work.weighted(term, node)]
        return reduced_share(simplified(terms, work.context), work.sample)

    def _chosen(self, naming: Naming) -> Node:
        sample = self.derivation.sample._replace(context=naming.context)
        return share(self.derivation.chances(naming), sample)

    def _overfitting(self, terms: Iterable[Term], eps: object, context: Rows) -> Node:
        level, sample = self._eps(eps), self.derivation.sample._replace(context=context)
        return share((overfitted(term, level, sample) for term in terms), sample)

    def _eps(self, eps: object) -> Node:
        level = tree.Symbol("eps") if eps is None else as_tree(eps)
        if tree.is_relation(level):
            raise InputError(f"eps must be a number or a symbol, not {level}")
        return level

    def _letter(self, wanted: str) -> str:
        return tree.fresh_name(wanted, self.parameters)


class Derivation(Structure):
    """The counts of splits behind the formulas, as terms marked (train, errors)."""

    def placed(self, tally: Iterable[Term], fixed: Polynomial | None = None) -> list[Term]:
        """A tally with the `fixed` errors, and all remaining objects, split in every way."""
        fixed = self.fixed if fixed is None else fixed
        block = marked()
        if fixed:
            s = symbol("fixed:hits")
            block = summed(str(s), ZERO, fixed) * choose(fixed, s) * marked(s, fixed, fixed, s)
        found = []
        for term in tally:
            used, trained, train, errors = (whole := term * block).marks
            found.append(whole.marked(train, errors) * choose(self.L - used, self.ell - trained))
        return found

    @cached_property
    def raw(self) -> list[Term]:
        """The joint law as it is counted."""
        return self.placed(self.tally)

    @cached_property
    def cells(self) -> list[Term]:
        """The joint law, simplified."""
        return simplified(self.raw, self.context)

    @cached_property
    def members(self) -> Naming:
        """Algorithms named one by one, as far as a few letters can."""
        return Naming(self, by_position=True)

    @cached_property
    def classes(self) -> Naming:
        """Algorithms named by their indices."""
        return Naming(self, by_position=False)

    def raw_chances(self, naming: Naming) -> list[Term]:
        """The splits that choose the algorithm with a given name, as they are counted."""
        return [term.marked() for term in self.placed(naming.tally, fixed=ZERO)]

    def chances(self, naming: Naming) -> list[Term]:
        """The same, simplified."""
        return simplified(self.raw_chances(naming), naming.context)

    def at_layer(self, letter: str) -> list[Term]:
        """The splits whose choice makes `letter` errors more than the best algorithm."""
        placed = self.placed(self.tally, fixed=ZERO)
        return [t.marked().where(*equal(t.marks[1] - self.least, symbol(letter))) for t in placed]

    def delta(self, train: Polynomial, errors: Polynomial) -> Term:
        """(errors - train)/k - train/ell."""
        k = self.L - self.ell
        return Term(coefficient=errors * self.ell - train * self.L, divisors=(self.ell, k))

    def weighted(self, term: Term, expression: Node) -> list[Term]:
        """The term times an expression in its errors."""
        train, control = term.marks[0].tree, (term.marks[1] - term.marks[0]).tree
        L, ell, k = self.L.tree, self.ell.tree, (self.L - self.ell).tree
        values = {"train": train, "control": control, "delta": control / k - train / ell}
        node = tree.substitute(expression, {**values, "L": L, "ell": ell, "k": k})
        parts = terms_of(node)
        names = (name for part in parts for name in part.names if isinstance(name, Atom))
        everywhere = all(part.is_defined(self.context) for part in parts)
        if everywhere and not any(name.kind in ("opaque", "power") for name in names):
            return [_times(term, part) for part in parts]
        return [term.marked().scaled(opaque(node))]  # it may have no value off the range


def _times(term: Term, factor: Term) -> Term:
    return term.marked() * factor


@lru_cache(maxsize=128)
def _derivation(family: Family, ell: Node, method: str) -> Derivation:
    return Derivation(family, ell, method)
