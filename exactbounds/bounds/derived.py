"""The VC, union and splitting-connectivity bounds of a family as formulas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Any

from exactbounds.bounds.axes import Stretch, flat_layout, layout
from exactbounds.bounds.neighbours import Neighbourhood
from exactbounds.claims import tree
from exactbounds.claims.text import parse
from exactbounds.claims.tidying import tidy
from exactbounds.claims.tree import Node, Num, Symbol
from exactbounds.errors import InputError
from exactbounds.families.model import Family
from exactbounds.laws.derived.membership import may_hold
from exactbounds.printing.latex import formula, inline
from exactbounds.printing.style import Style
from exactbounds.prover.rewriting.shortening import shorten
from exactbounds.symbolic.coercion import as_tree

_EPS = Symbol("eps")


class DerivedBound:
    """A bound with symbols in it, valid on the whole of `domain`.

    >>> import exactbounds as eb
    >>> eb.bounds.union(eb.family("monotone-chain")).tree()
    Sum(H(L, ell, m + t, ell/L*((m + t) - eps*(L - ell))), (t, 0, D))
    """

    def __init__(self, name: str, family: Family, ell: int | Node) -> None:
        self.name, self.family = name, family
        self._ell = as_tree(ell)
        self._given = (*family.domain, _on(family, "1 <= ell <= L - 1"))
        relations = (tree.substitute(relation, {"ell": self._ell}) for relation in self._given)
        self.domain = tuple(relations)
        if not may_hold(tree.all_of(self.domain), ()):
            raise InputError(f"the domain has no points: {', '.join(map(str, self.domain))}")

    def Q(self, eps: object = None) -> Any:
        """The bound as a SymPy expression, in the symbol eps unless a value is given."""
        return _sympy(self.tree(eps))

    def contribution(self, eps: object = None) -> Any:
        """The share of the algorithms with given indices, in those, each from 0 to its size."""
        near = Neighbourhood(self.family, flat_layout(self.family), self._given)
        ((_, term),) = self._terms(near)
        return _sympy(self._at(self._finished(term), eps))

    def quantile(self, p: object) -> Any:
        """Refuse: a quantile is found by search, which needs numbers."""
        missing = [*self.family.parameters, *tree.free_symbols(self._ell)]
        raise InputError(f"a quantile needs a number for {', '.join(dict.fromkeys(missing))}")

    def tree(self, eps: object = None) -> Node:
        """`Q` as a tree, which needs no SymPy."""
        return self._at(self._finished(self._sum), eps)

    def latex(self, eps: object = None, *, style: str = "C") -> str:
        r"""The inequality as LaTeX. Unlike `Q`, it can write the VC bound's maximum as \max."""
        Q = self._index("Q")
        left = rf"Q_{{{inline(_EPS if eps is None else as_tree(eps))}}}"
        chosen = Style(style, letters={Q.name: left})
        if self.name != "vc":
            return formula(tree.compare(Q, "<=", self.tree(eps)), chosen)
        n = self._index("n")
        size, tail = (inline(self._at(each, eps), chosen) for each in (self._sum, self._tail(n)))
        size = rf"\left({size}\right)" if isinstance(self._sum, tree.Add | tree.Fold) else size
        over = inline(tree.Compare((Num(0), n, self.family.L), ("<=", "<=")), chosen)
        return rf"{left} \le {size} \max_{{{over}}} {tail}"

    def __repr__(self) -> str:
        return f"<{self.name} bound of {self.family}>"

    def _at(self, node: Node, eps: object) -> Node:
        level = _EPS if eps is None else self.family.resolve(as_tree(eps), self._ell)
        return tree.substitute(node, {"ell": self._ell, "eps": level})

    def _finished(self, terms: Node) -> Node:
        """The terms with the factor that they all share."""
        if self.name == "sc":
            return terms / _on(self.family, "C(L, ell)")
        return terms * self._worst() if self.name == "vc" else terms

    @cached_property
    def _sum(self) -> Node:
        """The sum of the terms over the family; for the VC bound, its size."""
        near = Neighbourhood(self.family, layout(self.family, self.name == "sc"), self._given)
        if self.name == "vc" and not (near.layout.where or self.family.layers):
            return tidy(tree.multiply(axis.patterns for axis in near.layout.axes))
        sums = []
        for stretches, term in self._terms(near):
            for index, low, high in reversed([r for each in stretches for r in each.ranges]):
                term = tree.Sum(term, index, low, high)
            sums.append(term)
        return shorten(tree.add(sums), self._given)

    def _terms(self, near: Neighbourhood) -> Iterator[tuple[Sequence[Stretch], Node]]:
        for stretches in product(*(axis.stretches for axis in near.layout.axes)):
            factors = [factor for stretch in stretches for factor in stretch.weight]
            factors.append(near.membership(stretches))
            errors = near.errors(stretches)
            if self.name == "union":
                factors.append(self._tail(errors))
            elif self.name == "sc":
                factors.append(self._guarded_tail(errors, near.u(stretches), near.q(stretches)))
            yield stretches, tidy(tree.multiply(factors))

    def _tail(self, errors: Node) -> Node:
        return _on(self.family, "H(L, ell, m, ell/L*(m - eps*(L - ell)))", m=errors)

    def _guarded_tail(self, errors: Node, u: Node, q: Node) -> Node:
        text = "C(L-u-q, ell-u) * H(L-u-q, ell-u, m-q, ell/L*(m - eps*(L - ell)))"
        return _on(self.family, text, m=errors, u=u, q=q)

    def _worst(self) -> Node:
        """The maximum over n of the tail, as the sum of the tails that no other one beats."""
        n, j = self._index("n"), self._index("j")
        own, other = self._tail(n), self._tail(j)
        tie = tree.all_of([tree.compare(other, "==", own), tree.compare(j, ">=", n)])
        unbeaten = tree.Iverson(tree.any_of([tree.compare(other, "<", own), tie]))
        first_best = tree.Product(unbeaten, j.name, Num(0), self.family.L)
        return tree.Sum(own * first_best, n.name, Num(0), self.family.L)

    def _index(self, wanted: str) -> Symbol:
        return Symbol(
            tree.fresh_name(wanted, {*self.family.parameters, *tree.free_symbols(self._ell)})
        )


def _on(family: Family, text: str, **values: Node) -> Node:
    return tree.substitute(parse(text), {"L": family.L, **values})


def _sympy(node: Node) -> Any:
    from exactbounds.symbolic.conversion import to_sympy

    return to_sympy(node)
