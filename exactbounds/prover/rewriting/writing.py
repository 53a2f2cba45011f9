"""A sum of terms as a tree: nested sums with plain limits, shared where terms agree on them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from fractions import Fraction
from itertools import groupby

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.printing.ordering import positive_first
from exactbounds.prover.rewriting.atoms import power
from exactbounds.prover.rewriting.emptiness import implies, vanishing
from exactbounds.prover.rewriting.layout import Layout, Range, laid_out
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Atom, Monomial, Polynomial
from exactbounds.prover.rewriting.regions import essential
from exactbounds.prover.rewriting.rows import Rows, region, relation
from exactbounds.prover.rewriting.terms import Term

LETTERS = ("i", "j")


def written(terms: Iterable[Term], context: Rows, letters: Sequence[str] = LETTERS) -> Node:
    """The tree of the sum, which has a value throughout the context. Marks are left out.

    Nested sums take the `letters` from the outside in; an addend of the last mark is called d.
    """
    terms = _gathered(terms)
    taken = {tree.name_key(name) for term in terms for name in _names_in(term.where(*context))}
    layouts = [laid_out(term, context, letters, taken) for term in terms]
    layouts.sort(key=lambda layout: (len(layout.guards), layout.guards))
    parts: list[Node] = []
    for guards, group in groupby(layouts, key=lambda layout: layout.guards):
        inner = _nested(list(group), 0, context + guards)
        parts += [_guarded(guards, inner, context)] if guards else inner
    negative, whole = _signed(parts)
    return -whole if negative else whole


def _gathered(terms: Iterable[Term]) -> list[Term]:
    """One term for all those that differ only in their coefficients and marks."""
    found: dict[Term, Term] = {}
    for term in terms:
        key = replace(term, coefficient=ONE, marks=())
        earlier = found.get(key, term.scaled(0))
        found[key] = replace(earlier, coefficient=earlier.coefficient + term.coefficient)
    return [term for term in found.values() if term.coefficient]


def _names_in(term: Term) -> Iterator[str]:
    for name in term.names:
        if isinstance(name, Atom):
            yield from (n.index for n in tree.walk(name.node) if isinstance(n, tree.Fold))
        else:
            yield name


def _signed(parts: Sequence[Node]) -> tuple[bool, Node]:
    """Whether every part is subtracted, and the sum without that sign."""
    if parts and all(isinstance(part, tree.Neg) for part in parts):
        return True, tree.add(part.children[0] for part in parts)
    return False, tree.add(positive_first(parts))


def stated(rows: Rows, context: Rows) -> Node:
    """A region as a short relation, with the equations that it implies in the context."""
    equations = list(dict.fromkeys(max(row, -row) for row in vanishing(rows, context + rows)))
    for i, equation in enumerate(equations):
        equations[i] = _reduced(equation, equations[:i] + equations[i + 1 :])
    known = region(row for equation in equations for row in (equation, -equation))
    others = (_reduced(row, equations) for row in rows)
    return relation(region([*known, *essential(others, context + known)]))


def _reduced(row: Polynomial, equations: Iterable[Polynomial]) -> Polynomial:
    """The row with fewer variables, where adding or subtracting an equation does that."""
    for equation in equations:
        row = min((row, row + equation, row - equation), key=lambda each: len(each.variables))
    return row


def _guarded(guards: Rows, parts: Sequence[Node], context: Rows) -> Node:
    bracket: Node = tree.Iverson(stated(guards, context))
    negative, body = _signed(parts)
    if body != tree.Num(1):
        bracket = tree.Mul((bracket, *(body.factors if isinstance(body, tree.Mul) else [body])))
    return -bracket if negative else bracket


def _nested(layouts: list[Layout], level: int, context: Rows) -> list[Node]:
    """The addends inside `level` sums: further sums, one for each range, then the summands."""
    groups: dict[Range, list[Layout]] = {}
    for layout in layouts:
        if len(layout.ranges) > level:
            groups.setdefault(layout.ranges[level], []).append(layout)
    parts: list[Node] = []
    for (variable, letter, low, high), group in groups.items():
        negative, body = _signed(_nested(group, level + 1, context))
        body = tree.substitute(body, {variable: tree.Symbol(letter)})
        whole = tree.Sum(body, letter, low.tree, high.tree)
        parts.append(-whole if negative else whole)
    plain = [layout.summand for layout in layouts if len(layout.ranges) == level]
    plain.sort(key=_reading_order)
    for divisors, alike in groupby(plain, key=lambda term: term.divisors):
        parts += _fraction(list(alike), divisors, context)
    return parts


def _reading_order(term: Term) -> tuple[object, ...]:
    """By divisors; then C(L - d - 1, r) before C(L - 2*d - 1, r) before C(L - 2*d - 2, r)."""
    tops = [binomial.top for binomial in term.binomials]
    return term.divisors, [(-sum(c for m, c in top.terms if m), -top.constant) for top in tops]


def _fraction(terms: list[Term], divisors: Sequence[Polynomial], context: Rows) -> list[Node]:
    """Summands with the same divisors, above one line."""
    if len(terms) == 1 or not divisors:
        return [_summand(term, context) for term in terms]
    negative, top = _signed([_summand(replace(term, divisors=()), context) for term in terms])
    sign, bottom = _oriented(divisors, context)
    quotient = top / tree.multiply(bottom)
    return [-quotient if negative != (sign < 0) else quotient]


def _summand(term: Term, context: Rows) -> Node:
    """Number, powers, polynomials, brackets, binomials, other functions; then the divisors."""
    number, factors = _signed_factors(term, context)
    below = _oriented(term.divisors, context)[1]
    binomials = sorted(term.binomials, key=lambda binomial: "L" in binomial.top.names)
    if not term.has_atom("H"):  # before H(n, r, m, z), C(n, r) keeps its form
        binomials = [min(b, b.flipped(), key=lambda b: len(b.bottom.terms)) for b in binomials]
    above = [
        *([tree.Num(abs(number.numerator))] if abs(number.numerator) != 1 else []),
        *_powers(factor for factor in factors if _place(factor) <= _Place.POLYNOMIAL),
        *([tree.Iverson(relation(term.rows))] if term.rows else []),
        *(tree.call("C", top.tree, bottom.tree) for top, bottom in binomials),
        *_powers(factor for factor in factors if _place(factor) > _Place.POLYNOMIAL),
    ]
    if number.denominator != 1:
        below.insert(0, tree.Num(number.denominator))
    node = tree.multiply(above) / tree.multiply(below) if below else tree.multiply(above)
    return node if number > 0 else -node


def _signed_factors(term: Term, context: Rows) -> tuple[Fraction, list[Polynomial]]:
    """The coefficient's factors in order, and its number, which takes the divisors' sign too.

    A minus sign goes into a difference of unknown sign, if there is one: (b - a), not -(a - b).
    """
    number, plain = term.coefficient.factored()
    sign, factors = _turned(_joined_powers(plain), context + term.rows)
    number *= sign * _turned(term.divisors, context)[0]
    unsigned = [f for f in factors if _signs_differ(f) and not implies(context + term.rows, f)]
    if number < 0 and unsigned and factors.count(unsigned[0]) == 1:
        number, factors[factors.index(unsigned[0])] = -number, -unsigned[0]
    return number, sorted(factors, key=lambda f: (_place(f), len(f.terms), not _is_symbol(f)))


class _Place(IntEnum):
    """Where a factor stands in a product."""

    SYMBOL_OR_POWER = 0
    POLYNOMIAL = 1
    FUNCTION = 2
    TAIL = 3


def _place(factor: Polynomial) -> _Place:
    kinds = {name.kind for name in factor.variables if isinstance(name, Atom)}
    if "H" in kinds:
        return _Place.TAIL
    if kinds & {"C", "count", "opaque"}:
        return _Place.FUNCTION
    return _Place.SYMBOL_OR_POWER if kinds == {"power"} or _is_symbol(factor) else _Place.POLYNOMIAL


def _is_symbol(factor: Polynomial) -> bool:
    return isinstance(factor.tree, tree.Symbol)


def _signs_differ(factor: Polynomial) -> bool:
    return len({c > 0 for _, c in factor.terms}) > 1


def _joined_powers(factors: Iterable[Polynomial]) -> list[Polynomial]:
    exponents: dict[Polynomial, Polynomial] = {}
    others = []
    for factor in factors:
        if (name := factor.lone_atom) and name.kind == "power":
            base, exponent = name.arguments
            exponents[base] = exponents.get(base, ZERO) + exponent
        else:
            others.append(factor)
    return [*(power(base, exponent) for base, exponent in exponents.items()), *others]


def _turned(factors: Iterable[Polynomial], context: Rows) -> tuple[int, list[Polynomial]]:
    """A sign, and the factors turned to be >= 0 where that is known."""
    sign, turned = 1, []
    for factor in factors:
        wrong = _signs_differ(factor) and not implies(context, factor) and implies(context, -factor)
        sign *= -1 if wrong else 1
        turned.append(-factor if wrong else factor)
    return sign, turned


def _oriented(factors: Iterable[Polynomial], context: Rows) -> tuple[int, list[Node]]:
    sign, turned = _turned(factors, context)
    return sign, _powers(sorted(turned, key=lambda factor: len(factor.terms)))


def _powers(factors: Iterable[Polynomial]) -> list[Node]:
    return [_in_tails(f) if n == 1 else _in_tails(f) ** n for f, n in Counter(factors).items()]


def _in_tails(factor: Polynomial) -> Node:
    """The tree of a polynomial, in which each H is written once."""
    tails = [name for name in factor.variables if isinstance(name, Atom) and name.kind == "H"]
    if not tails or factor.lone_atom:
        return factor.tree
    cofactors: dict[Monomial, Polynomial] = {}
    for monomial, c in factor.terms:
        own = tuple(name for name in monomial if name in tails)
        rest = Polynomial([(tuple(name for name in monomial if name not in tails), c)])
        cofactors[own] = cofactors.get(own, ZERO) + rest
    parts = (Polynomial([(own, 1)]) * cofactor for own, cofactor in sorted(cofactors.items()))
    return tree.add(positive_first(_summand(Term(coefficient=part), ()) for part in parts))
