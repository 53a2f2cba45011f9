"""The formulas of a family as claim trees. Nothing here needs SymPy."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.ranges import IndexRange
from exactbounds.claims.tidying import tidy
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.families.model import Family
from exactbounds.laws.derived.derivation import Derivation, derivation
from exactbounds.laws.derived.probability import overfitted, reduced_share, share
from exactbounds.laws.derived.tallies import Sample
from exactbounds.laws.law import checked_method
from exactbounds.prover.rewriting.simplifying import simplified
from exactbounds.prover.rewriting.terms import Term
from exactbounds.symbolic.coercion import as_quantity, as_tree


class Formulas:
    """The law of a family as trees, each of which has the right value throughout `domain`.

    >>> from exactbounds import family
    >>> Formulas(family("single")).Q()
    H(L, ell, m, ell/L*(m - eps*(L - ell)))
    >>> Formulas(family("monotone-chain")).eof()
    1/(ell + 1) - C(L - D, ell + 1)/((L - ell)*C(L, ell))
    """

    def __init__(self, family: Family, ell: object = None, method: str = "pessimistic") -> None:
        family, size = family.with_ell(ell)
        self.family, self.method = family, checked_method(method)
        self.ell = tree.number(size) if isinstance(size, int) else size
        if clash := tree.free_symbols(self.ell) & {*family.description.indices, "eps"}:
            raise InputError(f"{min(clash)} has a meaning of its own here; use another letter")
        self.parameters = tuple(
            dict.fromkeys((*family.parameters, *sorted(tree.free_symbols(self.ell))))
        )
        derivation(family, self.ell, self.method)  # refuses a domain with no points

    @property
    def derivation(self) -> Derivation:
        """The terms behind the formulas."""
        return derivation(self.family, self.ell, self.method)

    @property
    def domain(self) -> tuple[Node, ...]:
        """The relations between the parameters under which the formulas hold."""
        return self.derivation.domain

    def Q(self, eps: object = None) -> Node:
        """P[delta >= eps], for any rational eps."""
        return _overfitting(self.derivation.cells, self.derivation.sample, self._level(eps))

    def joint(self) -> Node:
        """The probability of `train` training errors and `control` control errors."""
        return share(self.derivation.at_cell(*self.cell_letters), self.derivation.sample)

    @property
    def cell_letters(self) -> tuple[str, str]:
        """The letters of `joint`."""
        return self._letter("train"), self._letter("control")

    def extra_errors(self) -> Node:
        """The probability that the chosen algorithm makes d errors more than the best one."""
        return share(self.derivation.at_layer(self.extra_range.name), self.derivation.sample)

    @property
    def extra_range(self) -> IndexRange:
        """The letter of `extra_errors`, with a range outside which that probability is 0."""
        work = self.derivation
        return IndexRange(self._letter("d"), tree.Num(0), (work.L - work.fixed).tree)

    def P(self) -> Node:
        """The probability that one algorithm is chosen, in the letters of `index_ranges`."""
        return share(self.derivation.members.terms, self.derivation.members.sample)

    @property
    def index_ranges(self) -> tuple[IndexRange, ...]:
        """The letters of `P` with their ranges. In them, P is 0 where they name no algorithm."""
        return self.derivation.members.ranges

    def selection(self) -> Node:
        """The probability that the chosen algorithm has given indices."""
        return share(self.derivation.classes.terms, self.derivation.classes.sample)

    def contribution(self, eps: object = None) -> Node:
        """The probability that the chosen algorithm has given indices and delta >= eps."""
        classes, level = self.derivation.classes, self._level(eps)
        if clash := tree.free_symbols(level) & {each.name for each in classes.ranges}:
            raise InputError(f"{min(clash)} has a meaning of its own here; use another letter")
        terms = self.derivation.placed(classes.tally, with_fixed_errors=True)
        terms = simplified(terms, classes.context, hidden_sums=bool(self.derivation.fixed))
        return _overfitting(terms, classes.sample, level)

    def eof(self) -> Node:
        """The mean overfitting, E delta."""
        return reduced_share(self.derivation.mean, self.derivation.sample)

    def expect(self, expression: Any) -> Node:
        """The mean of an expression in train, control and delta; also in k and any parameter."""
        node, work = as_tree(expression), self.derivation
        known = dict.fromkeys(["train", "control", "delta", "L", "ell", "k", *self.parameters])
        if strangers := tree.free_symbols(node).difference(known):
            raise InputError(f"expect knows {', '.join(known)}, but not {min(strangers)}")
        if node == tree.Symbol("delta"):
            return self.eof()
        node = tree.Iverson(node) if tree.is_relation(node) else node
        terms = [each for term in work.raw for each in work.times(term, node)]
        return reduced_share(simplified(terms, work.context, with_tails=True), work.sample)

    def _level(self, eps: object) -> Node:
        level = tree.Symbol("eps") if eps is None else as_quantity(eps, "eps")
        return self.family.resolve(level, self.ell)

    def _letter(self, wanted: str) -> str:
        return tree.fresh_name(wanted, self.parameters)


def _overfitting(terms: Iterable[Term], sample: Sample, eps: Node) -> Node:
    """The formula is derived in the symbol eps, so that what is proved of it holds at any value."""
    general = share((overfitted(term, sample) for term in terms), sample)
    if tree.free_symbols(eps) or not compiled(eps).is_exact:
        return tree.substitute(general, {"eps": eps})
    numbers = {
        part: tree.number(compiled(tree.substitute(part, {"eps": eps}))({}))
        for part in tree.walk(general)
        if _is_plain(part) and tree.free_symbols(part) == {"eps"}
    }
    return tidy(tree.replaced(general, numbers))


def _is_plain(node: Node) -> bool:
    """Whether a tree is a number that takes only arithmetic and comparisons."""
    has_function = any(isinstance(part, tree.Call | tree.Fold) for part in tree.walk(node))
    return not (has_function or tree.is_relation(node))
