"""The rules that carry out one summation in closed form."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

from exactbounds.prover.rewriting.atoms import power
from exactbounds.prover.rewriting.emptiness import implies, is_empty
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, constant, symbol
from exactbounds.prover.rewriting.regions import bounds, cases, contenders, winners
from exactbounds.prover.rewriting.rows import Rows, equal
from exactbounds.prover.rewriting.terms import Binomial, Term

_MOST_SLICES = 3
"""A range of at most this many values is written out."""


def summed_once(term: Term, context: Rows) -> list[Term] | None:
    """Terms with one variable fewer that add up to this one, if some rule applies."""
    for attempts in (_direct, _after_shear, _written_out):
        if found := [terms for terms in attempts(term, context) if terms is not None]:
            return min(found, key=len)
    return None


def _direct(term: Term, context: Rows) -> Iterator[list[Term] | None]:
    return (_summed(term, variable, context) for variable in reversed(term.variables))


def _after_shear(term: Term, context: Rows) -> Iterator[list[Term] | None]:
    """Where the summand depends on v + u, make that a variable and sum over u."""
    parts = [*term.marks, *term.divisors, *(side for b in term.binomials for side in b)]
    for v, u in permutations(term.variables, 2):
        slopes = next(((p.slope(v), p.slope(u)) for p in parts if u in p.names), (0, 0))
        if slopes[0] and slopes[1] and abs(slopes[0]) == abs(slopes[1]):
            sign = 1 if slopes[0] == slopes[1] else -1
            yield _summed(term.substitute({v: symbol(v) - symbol(u) * sign}), u, context)


def _written_out(term: Term, context: Rows) -> Iterator[list[Term] | None]:
    """Write out a short sum, unless a first mark needs it to fold into H."""
    rows = context + term.rows + term.support
    kept = term.marks[0].names if len(term.marks) > 1 else ()
    for row in term.rows:
        if (
            any(row.slope(v) in (1, -1) for v in term.variables if v not in kept)
            and (values := _few_values(row, rows)) is not None
        ):
            yield [term.where(*equal(row, value)) for value in values]


def _few_values(row: Polynomial, rows: Rows) -> list[Polynomial] | None:
    """The values 0, 1, ... that a row takes where it is >= 0, if they are few."""
    if not is_empty((*rows, row - _MOST_SLICES)):
        return None
    return [constant(i) for i in range(_MOST_SLICES) if not is_empty((*rows, row - i))]


def _summed(term: Term, v: str, context: Rows) -> list[Term] | None:
    """The sum over v, by the rule that fits the way in which the binomials depend on it."""
    if any(v in mark.names for mark in term.marks):
        return None
    if any(part.hides(v) for part in term.parts):
        return _summed_by_cases(term, v, context)
    moving = term.moving(v)
    if moving and not any(v in binomial.top.names for binomial in moving):
        return _convolved(term.with_shadow(v, context), v, context)
    if len(moving) > 1 or any(v in divisor.names for divisor in term.divisors):
        return None
    if moving and not implies(context + term.rows, moving[0].top):
        term = term.where(moving[0].top)  # Pascal's rule may fail where the summand is 0 anyway
    primitive = _by_parts(term, v, context) if moving else [_polynomial_sum(term, v)]
    return None if primitive is None else _between_limits(term, primitive, v, context)


def _summed_by_cases(term: Term, v: str, context: Rows) -> list[Term] | None:
    """Split on an Iverson bracket, if only the coefficient has the variable in an atom."""
    name = next((name for name in term.piecewise if v in name.names), None)
    if name is None or any(part.hides(v) for part in replace(term, coefficient=ONE).parts):
        return None
    parts = [term.substitute({name: value}).where(*rows) for rows, value in cases(name)]
    return each_of(parts, partial(_summed, v=v, context=context))


def _polynomial_sum(term: Term, v: str) -> Term:
    """F with F(v + 1) - F(v) = term, by Newton's series of the coefficient."""
    primitive, basis, rest, order = ZERO, ONE, term.coefficient, 0
    while rest:
        basis = basis * (symbol(v) - order) / (order + 1)
        primitive += basis * rest.substitute({v: ZERO})
        rest, order = rest.substitute({v: symbol(v) + 1}) - rest, order + 1
    return replace(term, coefficient=primitive)


def _by_parts(term: Term, v: str, context: Rows) -> list[Term] | None:
    """F with F(v + 1) - F(v) = term, for a polynomial times one binomial: the hockey stick."""
    if not term.coefficient:
        return []
    (binomial,) = term.moving(v)
    flip = v in binomial.bottom.names
    column = binomial.flipped() if flip else binomial
    slope = column.top.slope(v)
    if slope not in (1, -1) or v in column.bottom.names or not pascal_holds(column, term, context):
        return None
    above = column.shifted(int(slope < 0), 1)
    first = term.exchanged([binomial], above.flipped() if flip else above).scaled(slope)
    moved = replace(first.substitute({v: symbol(v) + 1}), rows=term.rows)
    rest = _by_parts(replace(moved, coefficient=first.coefficient - moved.coefficient), v, context)
    return None if rest is None else [first, *rest]


def pascal_holds(binomial: Binomial, term: Term, context: Rows) -> bool:
    """Whether C(n, r) = C(n + 1, r + 1) - C(n, r + 1), which fails only at n = r = -1."""
    return is_empty(context + term.rows + equal(binomial.top, -ONE) + equal(binomial.bottom, -ONE))


def _between_limits(term: Term, primitive: list[Term], v: str, context: Rows) -> list[Term] | None:
    """F(high + 1) - F(low), in each case of which bounds on v are the tightest."""
    lows, highs = bounds(term.rows, v)
    if not (lows and highs) or len(lows + highs) != sum(v in row.names for row in term.rows):
        return None
    if any(bound.hides(u) for bound in lows + highs for u in term.variables):
        return None
    outer = term.unbounded(v).rows
    found = []
    for low_rows, low in winners(contenders(lows, 1, context + term.rows), 1):
        for high_rows, high in winners(contenders(highs, -1, context + term.rows), -1):
            tightest = (*(low - other for other in lows), *(other - high for other in highs))
            rows = outer + low_rows + high_rows + tightest
            if is_empty((*context, *rows, high - low)):
                continue
            rows = _widest(replace(term.without(v), rows=rows), high - low, context)
            for part in (replace(part, rows=rows) for part in primitive):
                found += [part.at(v, high + 1), part.at(v, low).scaled(-1)]
    return found


def _widest(term: Term, gap: Polynomial, context: Rows) -> Rows:
    """The rows for high - low = gap. An empty range has the sum 0 either way, so let it in."""
    strict = (*term.rows, gap)
    natural = [symbol(u) for u in term.variables if implies(context + strict, symbol(u))]
    wide = term.where(gap + 1, *natural)
    return wide.rows if wide.is_defined(context) else strict


def _convolved(term: Term, v: str, context: Rows) -> list[Term] | None:
    """Sum one binomial, or two by Vandermonde's identity, over all v, less a few slices."""
    again = partial(_convolved, v=v, context=context)
    if (divisor := next((d for d in term.divisors if v in d.names), None)) is not None:
        return each_of(_without_divisor(term, divisor, v, context), again)
    if v in term.coefficient.names:
        return each_of(without_polynomial(term, v), again)
    if (whole := whole_range(term, v)) is None:
        return None
    found = [whole]
    for row in (row for row in term.rows if v in row.names):
        term = replace(term, rows=tuple(other for other in term.rows if other != row))
        values = _few_values(row.complement, context + term.rows + term.support)
        if values is None or (values and row.solved(v) is None):
            return None
        roots = ((row.complement - value).solved(v) for value in values)
        found += (term.at(v, root).scaled(-1) for root in roots if root is not None)
    return found


def each_of(
    terms: list[Term] | None, rule: Callable[[Term], list[Term] | None]
) -> list[Term] | None:
    """The rule applied to each of the terms; None if it fails on one."""
    found: list[Term] = []
    for term in terms or ():
        if (more := rule(term) if term.coefficient else []) is None:
            return None
        found += more
    return None if terms is None else found


def whole_range(term: Term, v: str) -> Term | None:
    """The sum over all integers v, if v stands only in the bottoms of one or two binomials."""
    moving = term.moving(v)
    slopes = [binomial.bottom.slope(v) for binomial in moving]
    if len(moving) > 2 or any(slope not in (1, -1) for slope in slopes):
        return None
    rows = (*term.unbounded(v).rows, *(b.top for b in moving))
    rest = replace(term.without(v), rows=rows)
    if len(moving) == 1:
        return rest.exchanged(moving).scaled(power(constant(2), moving[0].top))
    first, second = sorted(moving, key=lambda binomial: len(binomial.bottom.terms))
    first = first.flipped() if slopes[0] == slopes[1] else first
    return rest.exchanged(moving, Binomial(first.top + second.top, first.bottom + second.bottom))


def without_polynomial(term: Term, v: str) -> list[Term] | None:
    """Lower the coefficient's degree in v by r C(n, r) = n C(n - 1, r - 1)."""
    binomial = min(term.moving(v), key=lambda b: len(b.bottom.terms))
    options = []
    for side, step in ((binomial.bottom, -1), (binomial.top - binomial.bottom, 0)):
        if (root := side.solved(v)) is not None:
            quotient, remainder = term.coefficient.divided(root, v)
            lowered = term.exchanged([binomial], binomial.shifted(-1, step))
            factor = quotient * binomial.top * (side.slope(v) or 0)
            options.append(
                [replace(term, coefficient=remainder), replace(lowered, coefficient=factor)]
            )
    return min(options, key=lambda terms: len(terms[0].coefficient.terms), default=None)


def _without_divisor(term: Term, divisor: Polynomial, v: str, context: Rows) -> list[Term] | None:
    """Remove a divisor by C(n, r)/(r + 1) = C(n + 1, r + 1)/(n + 1), for n >= 0."""
    if (root := divisor.solved(v)) is None:
        return None
    others = list(term.divisors)
    others.remove(divisor)
    quotient, remainder = term.coefficient.divided(root, v)
    exact = replace(term, coefficient=quotient * (divisor.slope(v) or 0), divisors=tuple(others))
    outer = context + term.unbounded(v).rows
    for binomial in (b for b in term.moving(v) if implies(outer, b.top)):
        for side, step in zip(binomial.support, (1, 0), strict=True):
            if side + 1 in (divisor, -divisor):
                raised = replace(
                    term.exchanged([binomial], binomial.shifted(1, step)),
                    coefficient=remainder if side + 1 == divisor else -remainder,
                    divisors=(*others, binomial.top + 1),
                )
                return [exact, raised]
    return None
