"""A sum of terms as a tree: nested sums with plain limits, shared where terms agree on them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, groupby
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.rewriting.atoms import (
    Rows,
    indicator,
    maximum,
    minimum,
    power,
    region,
    relation,
)
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Atom, Monomial, Polynomial
from exactbounds.prover.rewriting.regions import (
    TooManyCasesError,
    bounds,
    essential,
    implies,
    is_nonzero,
    shadow,
)
from exactbounds.prover.rewriting.terms import Term

LETTERS = ("i", "j")
MARKED_LETTER = "d"


class _Range(NamedTuple):
    variable: str
    letter: str
    low: Polynomial
    high: Polynomial


class _Layout(NamedTuple):
    """A term as guards, then ranges from the outside in, then a summand with rows of its own."""

    guards: Rows
    ranges: tuple[_Range, ...]
    summand: Term


def written(terms: Iterable[Term], context: Rows, letters: Sequence[str] = LETTERS) -> Node:
    """The tree of the sum, which has a value throughout the context. Marks are left out.

    Nested sums take the `letters` from the outside in; an addend of the last mark is called d.
    """
    terms = _gathered(terms)
    taken = {tree.name_key(name) for term in terms for name in _names_in(term.where(*context))}
    layouts = [_layout(term, context, letters, taken) for term in terms]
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


def _lettering(term: Term, letters: Sequence[str], taken: set[str]) -> dict[str, str]:
    marked = [v for v in term.variables if term.marks and term.marks[-1].slope(v) == 1]
    others = [v for v in term.variables if v not in marked]
    names: dict[str, str] = {}
    for variables, wanted in ((marked, [MARKED_LETTER]), (others, letters)):
        free = [letter for letter in wanted if tree.name_key(letter) not in taken]
        stem = wanted[0].rstrip("_0123456789")
        numbered = (name for i in count(1) if (name := f"{stem}{i}") not in taken)
        names.update(
            zip(variables, free if len(free) >= len(variables) else numbered, strict=False)
        )
    return names


def _added(parts: Sequence[Node]) -> Node:
    """The sum, begun with a positive part if there is one."""
    leader = next((part for part in parts if not isinstance(part, tree.Neg)), None)
    return tree.add(sorted(parts, key=lambda part: part is not leader))


def _signed(parts: Sequence[Node]) -> tuple[bool, Node]:
    """Whether every part is subtracted, and the sum without that sign."""
    if parts and all(isinstance(part, tree.Neg) for part in parts):
        return True, tree.add(part.children[0] for part in parts)
    return False, _added(parts)


def stated(rows: Rows, context: Rows) -> Node:
    """A region as a short relation, with the equations that it implies in the context."""
    equations = list({max(row, -row): None for row in rows if implies(context + rows, -row)})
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


def _nested(layouts: list[_Layout], level: int, context: Rows) -> list[Node]:
    groups: dict[_Range, list[_Layout]] = {}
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
    if len(terms) == 1 or not divisors:
        return [_summand(term, context) for term in terms]
    negative, top = _signed([_summand(replace(term, divisors=()), context) for term in terms])
    sign, bottom = _oriented(divisors, context)
    quotient = top / tree.multiply(bottom)
    return [-quotient if negative != (sign < 0) else quotient]


def _summand(term: Term, context: Rows) -> Node:
    """Number, powers, polynomials, brackets, binomials, other functions; then the divisors."""
    number, factors = term.coefficient.factored()
    below_sign, below = _oriented(term.divisors, context)
    sign, factors = _turned(_joined_powers(factors), context + term.rows)
    number *= sign * below_sign
    unsigned = [f for f in factors if _signs_differ(f) and not implies(context + term.rows, f)]
    if number < 0 and unsigned and factors.count(unsigned[0]) == 1:
        number, factors[factors.index(unsigned[0])] = -number, -unsigned[0]
    binomials = sorted(term.binomials, key=lambda binomial: "L" in binomial.top.names)
    if not any(isinstance(name, Atom) and name.kind == "H" for name in term.names):
        binomials = [min(b, b.flipped(), key=lambda b: len(b.bottom.terms)) for b in binomials]
    factors.sort(key=lambda factor: (_place(factor), len(factor.terms), not _is_symbol(factor)))
    above = [
        *([tree.Num(abs(number.numerator))] if abs(number.numerator) != 1 else []),
        *_powers(factor for factor in factors if _place(factor) <= 1),
        *([tree.Iverson(relation(term.rows))] if term.rows else []),
        *(tree.call("C", top.tree, bottom.tree) for top, bottom in binomials),
        *_powers(factor for factor in factors if _place(factor) > 1),
    ]
    below = [tree.Num(number.denominator)] * (number.denominator != 1) + below
    node = tree.multiply(above) / tree.multiply(below) if below else tree.multiply(above)
    return node if number > 0 else -node


def _place(factor: Polynomial) -> int:
    kinds = {name.kind for name in factor.variables if isinstance(name, Atom)}
    return (
        3
        if "H" in kinds
        else 2
        if kinds & {"C", "count", "opaque"}
        else int(kinds != {"power"} and not _is_symbol(factor))
    )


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
    return _added([_summand(Term(coefficient=part), ()) for part in parts])


def _layout(term: Term, context: Rows, letters: Sequence[str], taken: set[str]) -> _Layout:
    term = replace(term, rows=region(term.rows))
    order, rows = _ordered(term)
    term = replace(term, rows=_pruned(term, order, rows, context)).renamed(order)
    names, guards = _lettering(term, letters, taken), region(term.guards)
    ranges, left, brackets = [], list(term.rows), list[Polynomial]()
    for variable in reversed(term.variables):
        lows, highs = bounds(left, variable)
        ranges.append(_Range(variable, names[variable], maximum(*lows), minimum(*highs)))
        brackets += (row for row in left if row.slope(variable) is None)
        left = [row for row in left if variable not in row.names]
    if guards or brackets:  # these become factors, and a zero factor excuses no zero divisor
        limits = context + tuple(row for row in term.rows if row not in (*left, *brackets))
        term = replace(term, divisors=tuple(_protected(d, limits, term) for d in term.divisors))
    return _Layout(guards, tuple(reversed(ranges)), replace(term, rows=region(brackets)))


def _protected(divisor: Polynomial, limits: Rows, term: Term) -> Polynomial:
    if is_nonzero(divisor, limits):
        return divisor
    if implies(limits + term.rows, divisor):
        return maximum(ONE, divisor)
    return divisor + indicator(divisor, -divisor)


def has_limits(term: Term) -> bool:
    """Whether the rows give each variable a lower and an upper limit, as `written` needs."""
    try:
        _ordered(term)
    except TooManyCasesError:
        return False
    return True


def _ordered(term: Term) -> tuple[list[str], Rows]:
    """The variables from the outside in, and rows that bound each by those outside it."""
    order: list[str] = []
    rows = left = term.rows
    waiting = list(reversed(term.variables))
    while waiting:
        awkwardness = partial(_awkwardness, waiting=waiting, rows=left)
        easy = (v for v in waiting if not any(awkwardness(v)))
        variable = next(easy, None) or min(waiting, key=awkwardness)
        waiting.remove(variable)
        order.insert(0, variable)
        if _unbounded([variable], left):
            raise TooManyCasesError
        implied, left = shadow(left, variable), tuple(r for r in left if variable not in r.names)
        if unbounded := _unbounded(waiting, left):
            implied = tuple(row for row in implied if not row.names.isdisjoint(unbounded))
            rows, left = region(rows + implied), region(left + implied)
    return order, rows


def _unbounded(variables: Iterable[str], rows: Rows) -> list[str]:
    def sides(v: str) -> set[bool]:
        return {slope > 0 for row in rows if (slope := row.slope(v))}

    return [v for v in variables if len(sides(v)) < 2]


def _awkwardness(variable: str, waiting: Sequence[str], rows: Rows) -> tuple[int, ...]:
    """What it costs to make this variable the innermost of those waiting."""
    slopes = [row.slope(variable) for row in rows if variable in row.names]
    rest = tuple(row for row in rows if variable not in row.names)
    return (
        len(_unbounded([variable], rows)),
        sum(slope is None for slope in slopes),
        len(_unbounded((v for v in waiting if v != variable), rest)),
        sum(slope not in (1, -1) for slope in slopes),
    )


def _pruned(term: Term, order: Sequence[str], rows: Rows, context: Rows) -> Rows:
    """Drop the guards and second limits that other rows, or vanishing binomials, make needless."""

    def side(row: Polynomial) -> tuple[str, bool] | None:
        variable = next((v for v in reversed(order) if v in row.names), None)
        slope = row.slope(variable) if variable else None
        return (variable, slope > 0) if variable and slope else None

    kept, sides = list(rows), Counter(map(side, rows))
    for row in sorted(rows, key=lambda row: (row not in term.guards, -len(row.variables))):
        if side(row) is not None and sides[side(row)] == 1:
            continue
        others = tuple(other for other in kept if other is not row)
        safe = replace(term, rows=others).is_defined(context)
        if implies(context + others + (term.support if safe else ()), row):
            kept.remove(row)
            sides[side(row)] -= 1
    return tuple(kept)
