"""`shorten`: the simplifier, from tree to tree."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.rewriting.atoms import binomial, polynomial
from exactbounds.prover.rewriting.emptiness import implies
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Atom
from exactbounds.prover.rewriting.reading import terms_of
from exactbounds.prover.rewriting.regions import TooManyCasesError, assumptions
from exactbounds.prover.rewriting.rows import Rows
from exactbounds.prover.rewriting.simplifying import simplified
from exactbounds.prover.rewriting.tails import folded
from exactbounds.prover.rewriting.terms import Binomial, Term
from exactbounds.prover.rewriting.writing import LETTERS, written


def shorten(node: Node, given: Iterable[Node] = ()) -> Node:
    """A shorter tree that is equal to this one wherever it has a value and `given` holds.

    The tree itself comes back if none is found. Nothing here is trusted: prove the equality.

    >>> from exactbounds.claims.text import parse
    >>> shorten(parse("Sum(C(L - d - 1, ell - 1), (d, 0, D - 1))"), [parse("0 <= D <= L")])
    C(L, ell) - C(L - D, ell)
    """
    return _shortest(node, assumptions(given))


def _shortest(node: Node, context: Rows) -> Node:
    forms = [node]
    match node:
        case tree.Sum(tree.Call("h", (*sizes, tree.Symbol(s))), index, tree.Num(0), high) if (
            s == index and s not in tree.free_symbols(*sizes)
        ):
            is_floor = isinstance(high, tree.Call) and high.name == "floor"
            forms.append(tree.call("H", *sizes, high.children[0] if is_floor else high))
        case tree.Fold():
            pass
        case tree.Div(top, bottom):
            forms.append(_shortest(top, context) / _shortest(bottom, context))
        case _ if tree.is_relation(node) or any(isinstance(n, tree.Sum) for n in tree.walk(node)):
            forms.append(node.rebuilt(_shortest(child, context) for child in node.children))
    if not tree.is_relation(node):
        with suppress(TooManyCasesError, ZeroDivisionError):
            forms.append(_rewritten(_without_h(forms[-1], context), context))
    return min(forms, key=_length)


def _without_h(node: Node, context: Rows) -> Node:
    """Each h as its three binomials, where the one below the line is not 0."""
    if not (isinstance(node, tree.Call) and node.name == "h"):
        return node.rebuilt(_without_h(child, context) for child in node.children)
    L, ell, m, s = node.args
    if not implies(context, *Binomial(polynomial(L), polynomial(ell)).support):
        return node
    return tree.call("C", m, s) * tree.call("C", L - m, ell - s) / tree.call("C", L, ell)


def _length(node: Node) -> int:
    """The number of subtrees, each counted three times for every sum that it stands in."""
    inside = 3 if isinstance(node, tree.Fold) else 1
    return inside * (1 + sum(map(_length, node.children)))


def _rewritten(node: Node, context: Rows) -> Node:
    terms = simplified(terms_of(node), context, with_tails=True)
    indices = [part.index for part in tree.walk(node) if isinstance(part, tree.Sum)]
    letters = [*dict.fromkeys([*indices, *LETTERS])]
    return written((_cancelled(_refolded(term, context)) for term in terms), context, letters)


def _refolded(term: Term, context: Rows) -> Term:
    """Turn each [s <= z] that came from an H back into one."""
    for name in term.coefficient.variables:
        if (
            isinstance(name, Atom)
            and name.kind == "tail"
            and not term.substitute({name: ZERO}).coefficient
        ):
            value, limit = name.node.children[0].children
            tail = folded(term.substitute({name: ONE}), polynomial(value), limit, context)
            if tail is not None:
                return _refolded(tail, context)
    return term


def _cancelled(term: Term) -> Term:
    """Cancel a binomial against the same one below the line."""
    for factor in term.binomials:
        if (below := binomial(*factor)) in term.divisors:
            divisors = list(term.divisors)
            divisors.remove(below)
            return _cancelled(replace(term.exchanged([factor]), divisors=tuple(divisors)))
    return term
