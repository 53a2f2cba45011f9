"""Tallies of h equal axes, and of h chains from one start, in which h may stay a symbol."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from exactbounds.laws.derived.axes import Part
from exactbounds.laws.derived.tallies import marked, statistic, weight
from exactbounds.prover.rewriting.atoms import binomial, indicator, power
from exactbounds.prover.rewriting.emptiness import implies
from exactbounds.prover.rewriting.normal import by_cases
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, atom, symbol
from exactbounds.prover.rewriting.regions import TooManyCasesError
from exactbounds.prover.rewriting.rows import Rows
from exactbounds.prover.rewriting.simplifying import MOST_TERMS, fully_summed
from exactbounds.prover.rewriting.terms import Term, choose, product, summed
from exactbounds.prover.rewriting.writing import written

_POOL, _PLACES = symbol("pool:size"), symbol("pool:places")
_Shape: TypeAlias = tuple[tuple[Polynomial, ...], Polynomial]  # the stride and the length


class _Series(NamedTuple):
    """`length` summands with one coefficient, whose marks go from `start` in equal strides."""

    coefficient: Polynomial
    start: tuple[Polynomial, ...]
    stride: tuple[Polynomial, ...]
    length: Polynomial


def repeated(
    terms: Sequence[Term],
    objects: Polynomial,
    h: Polynomial,
    context: Rows,
    below: Polynomial | None = None,
) -> Term:
    """The tally of h copies of an axis, by the multinomial theorem.

    Its own tally must be a sum of geometric series; otherwise TooManyCasesError is raised. With
    `below`, the result is right only where it has fewer errors than that, and may be shorter.
    """
    series = [_as_series(term) for term in _expanded(terms, objects, context)]

    def is_beyond(errors: Polynomial) -> bool:
        return below is not None and implies(context, errors - below)

    series = [each for each in series if not is_beyond(each.start[-1])] or series
    result, shares = _shared_out(sorted(series, key=lambda each: not each.stride), h)
    for i, ((stride, length), copies) in enumerate(shares.items()):
        steps = symbol(name := f"steps:{i}")
        if is_beyond(stride[-1] * length):  # no copy can reach the end of its series
            free = binomial(steps + copies - 1, steps)
            ways = summed(name, ZERO, length - 1).scaled(free + indicator(-copies, -steps))
        else:
            ways = summed(name, ZERO, copies * (length - 1))
            ways = ways.scaled(compositions(steps, copies, length) + indicator(-copies))
        result *= ways.marked(*(mark * steps for mark in stride))
    return result


def _shared_out(series: Sequence[_Series], h: Polynomial) -> tuple[Term, dict[_Shape, Polynomial]]:
    """The sum over how many copies take each series, and how many take each shape of series."""
    result, left, shares = marked(), h, dict[_Shape, Polynomial]()
    for i, (coefficient, start, stride, length) in enumerate(series, 1):
        share = left if i == len(series) else symbol(f"share:{i}")
        if i < len(series):
            result *= summed(f"share:{i}", ZERO, left) * choose(left, share)
        result *= Term(coefficient=power(coefficient, share), marks=tuple(m * share for m in start))
        left -= share
        if stride:
            shares[stride, length] = shares.get((stride, length), ZERO) + share
    return result, shares


def _expanded(terms: Sequence[Term], objects: Polynomial, context: Rows) -> list[Term]:
    """The tally with every sum done that a binomial for the other objects lets us do."""
    context += (_POOL - objects,)  # C(pool - used, places - trained) stands for the other objects
    pooled = []
    for term in terms:
        used, trained, train, errors = term.marks
        pooled.append(term.marked(train, errors) * choose(_POOL - used, _PLACES - trained))
    found = []
    for term in fully_summed(by_cases(pooled, context, MOST_TERMS), context):
        (pool,) = term.moving(str(_POOL))
        marks = _POOL - pool.top, _PLACES - pool.bottom, *term.marks
        found.append(term.exchanged([pool]).marked(*marks))
    return found


def _as_series(term: Term) -> _Series:
    """A number, or its sum over one range on which the marks are affine."""
    plain = not (term.guards or term.binomials or term.divisors or term.coefficient.variables)
    if plain and not term.variables:
        return _Series(term.coefficient, term.marks, (), ONE)
    if plain and len(term.variables) == 1 and len(term.rows) == 2:
        (v,) = term.variables
        low, high = (row.solved(v) for row in sorted(term.rows, key=lambda row: row.slope(v) != 1))
        stride = tuple(mark.substitute({v: symbol(v) + 1}) - mark for mark in term.marks)
        if low is not None and high is not None and not any(v in s.names for s in stride):
            return _Series(term.coefficient, term.at(v, low).marks, stride, high - low + 1)
    raise TooManyCasesError


def compositions(whole: Polynomial, parts: Polynomial, bound: Polynomial) -> Polynomial:
    """The number of ways to write `whole` as an ordered sum of `parts` numbers in 0..bound - 1.

    The formula holds for parts >= 1. With no parts it gives 0, although 0 is an empty sum.

    >>> compositions(symbol("s"), symbol("h"), symbol("D"))
    Sum((-1)**a*C(h, a)*C(h + s - a*D - 1, h - 1), (a, 0, h))
    """
    if not parts:
        return ZERO
    large = symbol("parts:large")  # inclusion and exclusion over the parts that reach the bound
    term = summed("parts:large", ZERO, parts) * choose(parts, large).scaled(power(-ONE, large))
    term *= choose(whole - large * bound + parts - 1, parts - 1)
    return atom("count", written([term], (), ["a"]), [whole, parts, bound], compositions)


def star(chain: Part, h: Polynomial, method: str, context: Rows) -> list[Term]:
    """The tally of h chains of which at most one has a nonzero index."""
    depth = symbol("star:depth")
    if method == "pessimistic":
        # Some run is at least `depth`: inclusion and exclusion over the chains that have one.
        i = symbol("star:chains")
        deep = summed("star:depth", ONE, chain.size) * summed("star:chains", ONE, h) * choose(h, i)
        deep = deep.scaled(power(-ONE, i)) * marked(used=i * depth * chain.step)
        moved = deep * marked(errors=(depth - 1) * chain.step)  # from depth - 1 on to depth
        return [marked(), moved, (deep * marked(errors=depth * chain.step)).scaled(-1)]
    # Randomized: the minimisers are the start and every step within a run, one more than all runs.
    runs = [weight(chain) * marked(errors=statistic(chain))]

    def others(count: Polynomial) -> Term:
        return repeated(runs, chain.size * chain.step, count, context)

    run = statistic(chain)
    own = weight(chain) * summed("star:depth", ONE, run) * marked(train=depth, errors=run)
    found = []
    for term in (others(h), *product([own.scaled(h)], [others(h - 1)])):
        used, trained, chosen, reached = term.marks  # the third mark carries the chosen index
        shared = term.marked(used, trained, ZERO, chosen * chain.step)
        found.append(shared * Term(divisors=(reached + 1,)))
    return found
