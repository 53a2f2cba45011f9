"""A light tidying of the trees that a program has put together, so that people can read them."""

from collections.abc import Sequence

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, as_affine
from exactbounds.claims.linear import implies
from exactbounds.claims.tree import Node

_ZERO, _ONE = tree.Num(0), tree.Num(1)


def tidy(node: Node, facts: Sequence[Affine] = ()) -> Node:
    """A tree with the same value wherever this one has a value and every fact is >= 0.

    Affine parts are collected, with their symbols in the order in which they first occur. No
    term 0, factor 1 or exponent 1 is left, and no Min or Max of two forms that the facts order.

    >>> from exactbounds.claims.text import parse
    >>> tidy(parse("1*C(m + D - 1 + 1, Max(d, 0))**1 + 0*C(n, 2)"), [Affine.of("d")])
    C(m + D, d)
    """
    if isinstance(node, tree.Fold):
        inside = [fact for fact in facts if node.index not in fact.names]
        return node.rebuilt([tidy(node.body, inside), tidy(node.lo, facts), tidy(node.hi, facts)])
    node = node.rebuilt(tidy(child, facts) for child in node.children)
    if (form := as_affine(node)) is not None:
        order = [part.name for part in tree.walk(node) if isinstance(part, tree.Symbol)]
        terms = sorted(form.terms, key=lambda term: order.index(term[0]))
        return Affine(tuple(terms), form.constant).tree()
    match node:
        case tree.Add(parts):
            return tree.add(part for part in parts if part != _ZERO)
        case tree.Mul(parts):
            return _ZERO if _ZERO in parts else tree.multiply(p for p in parts if p != _ONE)
        case tree.Pow(base, tree.Num(1)):
            return base
        case tree.Call("Min" | "Max" as name, (a, b)):
            lead = as_affine(a - b if name == "Max" else b - a)
            if lead is not None and tree.RATIONAL_SYMBOLS.isdisjoint(lead.names):
                return a if implies(facts, lead) else b if implies(facts, -lead) else node
    return node
