"""Folding a sum of two binomials with an upper limit back into the tail H."""

from __future__ import annotations

from dataclasses import replace
from itertools import permutations

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.rewriting.atoms import maximum, minimum, opaque
from exactbounds.prover.rewriting.emptiness import implies
from exactbounds.prover.rewriting.polynomials import ZERO, Polynomial, symbol
from exactbounds.prover.rewriting.regions import bounds
from exactbounds.prover.rewriting.rows import Rows
from exactbounds.prover.rewriting.summation import each_of, whole_range, without_polynomial
from exactbounds.prover.rewriting.terms import Binomial, Term


def folded(term: Term, value: Polynomial, limit: Node, context: Rows) -> Term | None:
    """The term times [value <= limit] with one sum fewer, if that is a hypergeometric tail.

    The sum of C(a, v) C(b, c - v) over v <= z is C(a + b, c) H(a + b, c, a, z).
    """
    free = [v for v in term.variables if value.slope(v) == 1 and v not in tree.free_symbols(limit)]
    tails = [tail for v in free if (tail := _tail(term, v, value, limit, context)) is not None]
    return min(tails, key=lambda tail: len(str(tail.coefficient)), default=None)


def _tail(term: Term, v: str, value: Polynomial, limit: Node, context: Rows) -> Term | None:
    """As `folded`, over v. The upper limits that the rows put on v join z in a Min."""
    term = term.with_shadow(v, context)
    moving = term.moving(v)
    outer = term.unbounded(v).rows
    known = context + outer + term.support
    caps = [row for row in term.rows if v in row.names and not implies(known, row)]
    rest = replace(term.without(v).exchanged(moving), rows=outer)
    if len(moving) != 2 or v in rest.marked().names or any(row.slope(v) != -1 for row in caps):
        return None
    for first, second in permutations(moving):
        whole = Binomial(first.top + second.top, first.bottom + second.bottom)
        if first.bottom == symbol(v) and not whole.has(v) and v not in first.top.names:
            z = _less(limit, value - symbol(v))
            z = tree.call("Min", z, *((row + symbol(v)).tree for row in caps)) if caps else z
            tail = tree.call("H", whole.top.tree, whole.bottom.tree, first.top.tree, z)
            return rest.substitute({v: ZERO}).exchanged([], whole).scaled(opaque(tail, "H"))
    return None


def as_tails(term: Term, context: Rows) -> list[Term]:
    """The term with one sum written as a difference of tails, if it has such a sum."""
    for v in reversed(term.variables):
        moving = term.moving(v)
        fixed = (*term.marks, *term.divisors, *(binomial.top for binomial in moving))
        blocked = any(v in p.names for p in fixed) or any(p.hides(v) for p in term.parts)
        if (
            len(moving) == 2
            and not blocked
            and (found := _tails(term.with_shadow(v, context), v, context)) is not None
        ):
            return found
    return [term]


def _tails(term: Term, v: str, context: Rows) -> list[Term] | None:
    """The sum over low <= v <= high as the tail up to high less the tail up to low - 1."""
    if not term.coefficient:
        return []
    if v in term.coefficient.names:
        return each_of(without_polynomial(term, v), lambda part: _tails(part, v, context))
    bottom = min((b.bottom for b in term.moving(v)), key=lambda p: len(p.terms))
    if (root := bottom.solved(v)) is None:
        return None
    term = term.substitute({v: root + symbol(v) * (bottom.slope(v) or 0)})
    bare = term.unbounded(v)
    rows = [row for row in term.rows if not implies(context + bare.rows + term.support, row)]
    lows, highs = bounds(rows, v)
    if len(lows) + len(highs) != len(rows):
        return None
    bare = bare.where(*(high - low + 1 for low in lows for high in highs))

    def up_to(limit: Polynomial) -> Term | None:
        return folded(bare, symbol(v), limit.tree, context)

    upper = up_to(minimum(*highs)) if highs else whole_range(bare, v)
    lower = up_to(maximum(*(low - 1 for low in lows))) if lows else bare.scaled(0)
    return None if upper is None or lower is None else [upper, lower.scaled(-1)]


def _less(limit: Node, amount: Polynomial) -> Node:
    """The tree of limit - amount, in which the limit stays whole."""
    change = (-amount).tree
    terms = change.terms if isinstance(change, tree.Add) else (change,)
    return tree.Add((limit, *terms)) if amount else limit
