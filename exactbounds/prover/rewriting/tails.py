"""Folding a sum of two binomials with an upper limit back into the tail H."""

from __future__ import annotations

from dataclasses import replace
from itertools import permutations

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.rewriting.atoms import Rows, opaque
from exactbounds.prover.rewriting.polynomials import Polynomial, symbol
from exactbounds.prover.rewriting.regions import implies
from exactbounds.prover.rewriting.terms import Binomial, Term


def folded(term: Term, value: Polynomial, limit: Node, context: Rows) -> Term | None:
    """The term times [value <= limit] with one sum fewer, if that is a hypergeometric tail.

    The sum of C(a, v) C(b, c - v) over v <= z is C(a + b, c) H(a + b, c, a, z).
    """
    free = [v for v in term.variables if value.slope(v) == 1 and v not in tree.free_symbols(limit)]
    tails = [tail for v in free if (tail := _tail(term, v, value, limit, context)) is not None]
    return min(tails, key=lambda tail: len(str(tail.coefficient)), default=None)


def _tail(term: Term, v: str, value: Polynomial, limit: Node, context: Rows) -> Term | None:
    moving = [binomial for binomial in term.binomials if binomial.has(v)]
    outer = tuple(row for row in term.rows if v not in row.names)
    known = context + outer + term.support
    bounds = [row for row in term.rows if v in row.names and not implies(known, row)]
    rest = replace(term.without(v).exchanged(moving), rows=outer)
    if len(moving) != 2 or v in rest.marked().names or any(row.slope(v) != -1 for row in bounds):
        return None
    for first, second in permutations(moving):
        whole = Binomial(first.top + second.top, first.bottom + second.bottom)
        if first.bottom == symbol(v) and not whole.has(v) and v not in first.top.names:
            z = _less(limit, value - symbol(v))
            z = tree.call("Min", z, *((row + symbol(v)).tree for row in bounds)) if bounds else z
            tail = tree.call("H", whole.top.tree, whole.bottom.tree, first.top.tree, z)
            return rest.exchanged([], whole).scaled(opaque(tail))
    return None


def _less(limit: Node, amount: Polynomial) -> Node:
    """The tree of limit - amount, in which the limit stays whole."""
    change = (-amount).tree
    terms = change.terms if isinstance(change, tree.Add) else (change,)
    return tree.Add((limit, *terms)) if amount else limit
