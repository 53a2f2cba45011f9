"""From a count of splits to a probability: the event delta >= eps, and division by C(L, ell)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from math import lcm, prod
from operator import and_, or_

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.laws.derived.tallies import Sample
from exactbounds.prover.rewriting.atoms import opaque
from exactbounds.prover.rewriting.emptiness import implies
from exactbounds.prover.rewriting.normal import collected
from exactbounds.prover.rewriting.polynomials import (
    ONE,
    ZERO,
    Atom,
    Polynomial,
    constant,
    symbol,
    total,
)
from exactbounds.prover.rewriting.tails import folded
from exactbounds.prover.rewriting.terms import Binomial, Term
from exactbounds.prover.rewriting.writing import written

_EPS = tree.Symbol("eps")
_LARGEST_SHIFT = 4


def threshold(errors: Polynomial, sample: Sample) -> Node:
    """ell/L (errors - eps k): with at most this many training errors, delta >= eps."""
    margin = _EPS * (sample.L - sample.ell).tree
    excess = errors.tree - margin if errors else -margin
    ratio = sample.ell.content / sample.L.content
    if sample.L * ratio != sample.ell:
        return sample.ell.tree / sample.L.tree * excess
    return (excess if ratio.numerator == 1 else ratio.numerator * excess) / ratio.denominator


def event(train: Polynomial, errors: Polynomial, sample: Sample) -> Polynomial:
    """[delta >= eps] for an algorithm with these training errors and errors in all."""
    k = sample.L - sample.ell
    if not train and errors in (ZERO, k):
        holds = tree.compare(_EPS, "<=", int(errors == k))
    elif not train:
        holds = tree.compare(_EPS * k.tree, "<=", errors.tree)
    elif errors - train == k:
        holds = tree.compare(errors.tree, "<=", sample.L.tree - _EPS * sample.ell.tree)
    else:
        holds = tree.compare(train.tree, "<=", threshold(errors, sample))
    return opaque(tree.Iverson(holds), "count")


def overfitted(term: Term, sample: Sample) -> Term:
    """The part of a term, marked (train, errors), in which delta >= eps; with H where possible."""
    train, errors = term.marks
    limit, alternatives = threshold(errors, sample), _alternatives(train)
    for conditions in ([train], alternatives):  # Max(a, b) <= z is a <= z and b <= z
        for value in conditions:
            others = (event(other, errors, sample) for other in conditions if other != value)
            rest = term.scaled(prod(others, start=ONE))
            if (tail := folded(rest, value, limit, sample.context)) is not None:
                return tail
    conditions = [train] if term.variables else alternatives
    return term.scaled(prod((event(value, errors, sample) for value in conditions), start=ONE))


def _alternatives(value: Polynomial) -> list[Polynomial]:
    """Polynomials of which the value is the largest."""
    for name in value.variables:
        if isinstance(name, Atom) and name.kind == "Max" and value.slope(name) == 1:
            return [value - symbol(name) + argument for argument in name.arguments]
    return [value]


def share(terms: Iterable[Term], sample: Sample) -> Node:
    """The sum divided by C(L, ell), which cancels in the terms that are multiples of it."""
    whole = Binomial(sample.L, sample.ell)
    plain, rest = [], list(terms)
    for term in list(rest):
        own = [b for b in term.binomials if b in (whole, whole.flipped())][:1]
        has_company = term.guards and any(t is not term and t.guards == term.guards for t in rest)
        if own and not has_company:  # terms under one bracket stay above one line
            plain.append(term.exchanged(own))
            rest.remove(term)
    return _quotient(plain, rest, sample)


def reduced_share(terms: Iterable[Term], sample: Sample) -> Node:
    """As `share`, with C(L + a, ell + b)/C(L, ell) as a rational function for small a and b."""
    plain, rest = list[Term](), list[Term]()
    for term in terms:
        ratios = (_ratio(term, binomial, sample) for binomial in term.binomials)
        if (ratio := next(filter(None, ratios), None)) is None:
            rest.append(term)
        else:
            plain.append(ratio)
    rational = [term for term in plain if not (term.variables or term.rows or term.binomials)]
    plain = [_one_fraction(rational), *(term for term in plain if term not in rational)]
    return _quotient(collected(plain, sample.context), rest, sample)


def _ratio(term: Term, binomial: Binomial, sample: Sample) -> Term | None:
    """The term over C(L, ell), if that leaves of the binomial only a few linear factors."""
    bases = sample.L, sample.ell, sample.L - sample.ell
    shifts = [new - old for new, old in zip((binomial.top, *binomial.support), bases, strict=True)]
    if any(shift.variables or abs(int(shift.constant)) > _LARGEST_SHIFT for shift in shifts):
        return None
    if not implies(sample.context, binomial.top):
        return None
    result = term.exchanged([binomial])
    for base, shift, is_above in zip(bases, shifts, (True, False, False), strict=True):
        n = int(shift.constant)
        factors = tuple(base + i for i in range(min(n, 0) + 1, max(n, 0) + 1))
        above = Term(coefficient=prod(factors, start=ONE))
        result *= above if is_above == (n > 0) else Term(divisors=factors)
    return result


def _one_fraction(terms: Sequence[Term]) -> Term:
    common = reduce(or_, (Counter(term.divisors) for term in terms), Counter[Polynomial]())
    tops = (prod((common - Counter(t.divisors)).elements(), start=t.coefficient) for t in terms)
    return Term(coefficient=total(tops), divisors=tuple(common.elements()))


def _quotient(plain: Sequence[Term], rest: Sequence[Term], sample: Sample) -> Node:
    """plain + rest / C(L, ell), with the divisors that all the rest share below the same line."""
    head = written(plain, sample.context)
    if not rest:
        return head

    def outer_divisors(term: Term) -> Counter[Polynomial]:
        fixed = (d for d in term.divisors if d.names.isdisjoint(term.variables))
        return Counter(d for d in fixed if implies(sample.context, d - 1))

    common = reduce(and_, map(outer_divisors, rest))
    rest = [replace(t, divisors=tuple((Counter(t.divisors) - common).elements())) for t in rest]
    denominators = [term.coefficient.content.denominator for term in rest]
    if (scale := lcm(*denominators) if min(denominators) > 1 else 1) > 1:
        common[constant(scale)] += 1
    top = written((term.scaled(scale) for term in rest), sample.context)
    splits = tree.call("C", sample.L.tree, sample.ell.tree)
    bottom = tree.multiply([*(divisor.tree for divisor in sorted(common.elements())), splits])
    tail = -(top.operand / bottom) if isinstance(top, tree.Neg) else top / bottom
    return head + tail if plain else tail
