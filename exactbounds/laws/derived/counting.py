"""The counting step: the law of one axis as a short sum over the statistics of a split.

A chain matters only through its run, the number of leading steps that lie in control; a free
block only through the number of its objects in training. Under a closed condition a minimiser
has no training error on a chain, so its index is at most the run.

A *tally* is a list of terms with the four `Marks`. Each summand stands for the splits
that put `used` given objects in place, `trained` of them in training, and on which the chosen
member makes `train` training errors out of `errors`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, reduce
from itertools import islice
from operator import mul
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import LimitError
from exactbounds.laws.derived.axes import Axis, Part
from exactbounds.laws.derived.optimum import as_one, optimum
from exactbounds.prover.rewriting.atoms import (
    Rows,
    between,
    equal,
    indicator,
    maximum,
    opaque,
    power,
    region,
    relation,
)
from exactbounds.prover.rewriting.cells import MOST_CELLS, split
from exactbounds.prover.rewriting.normal import collected
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, symbol, total
from exactbounds.prover.rewriting.regions import TooManyCasesError
from exactbounds.prover.rewriting.simplifying import fully_summed, length, simplified
from exactbounds.prover.rewriting.terms import Term, choose, summed
from exactbounds.prover.rewriting.tidying import stacked
from exactbounds.prover.rewriting.writing import written

MAX_TIED_BLOCKS = 12
_FEW_TERMS = 3
_INNER_LETTERS = ("a", "b", "c")


class Sample(NamedTuple):
    """The sizes of the split, and the rows that the parameters satisfy."""

    L: Polynomial
    ell: Polynomial
    context: Rows


class Marks(NamedTuple):
    """The marks of a term in a tally."""

    used: Polynomial
    trained: Polynomial
    train: Polynomial
    errors: Polynomial


def marked(
    train: Polynomial = ZERO,
    errors: Polynomial = ZERO,
    used: Polynomial = ZERO,
    trained: Polynomial = ZERO,
) -> Term:
    """The term 1 with the marks of a tally."""
    return Term(marks=Marks(used, trained, train, errors))


def errors_of(term: Term) -> Polynomial:
    """The errors with which a term of a tally is marked."""
    return Marks(*term.marks).errors


def with_errors(term: Term, errors: Polynomial) -> Term:
    """A term of a tally, marked with other errors."""
    return term.marked(*Marks(*term.marks)._replace(errors=errors))


def multiplied(terms: Sequence[Term]) -> Term:
    """The product of summands."""
    return reduce(mul, terms, marked())


@lru_cache(maxsize=512)
def tally(axis: Axis, sample: Sample, method: str) -> tuple[Term, ...]:
    """The law of the errors on the axis."""
    count = _Count(axis.without_chains() if method == "optimistic" else axis, sample, method)
    terms = [count.weight * choice for choice in count.choices(named=False)]
    return tuple(stacked(collected(terms, sample.context), sample.context))


@lru_cache(maxsize=512)
def named_tally(axis: Axis, sample: Sample, method: str) -> tuple[Term, ...]:
    """The part of the law in which the chosen member has given indices, which stay free."""
    count = _Count(axis.without_chains() if method == "optimistic" else axis, sample, method)
    zeros = [-part.level for part in axis.parts if part not in count.axis.parts]
    return tuple((count.weight * choice).where(*zeros) for choice in count.choices(named=True))


def statistic(part: Part) -> Polynomial:
    """The run of a chain, or the number of training objects in a free block."""
    return symbol(f"statistic:{part.position}")


def weight(part: Part) -> Term:
    """The sum over the statistic of one block, marked with the objects that it puts in place."""
    value = statistic(part)
    term = summed(value.variables[0], ZERO, part.size)
    if not part.is_chain:
        return term * choose(part.size, value) * marked(used=part.size, trained=value)
    if part.step == ONE:
        stopped = indicator(part.size - value - 1)
        return term * marked(used=value + stopped, trained=stopped)
    # "The run is at least t" less "the run is at least t + 1".
    more = symbol(name := f"more:{part.position}")
    term *= summed(name, ZERO, ONE).where(part.size - value - more).scaled(power(-ONE, more))
    return term * marked(used=(value + more) * part.step)


class _Count:
    """What a method chooses on an axis, for given statistics."""

    def __init__(self, axis: Axis, sample: Sample, method: str) -> None:
        if len(axis.parts) > MAX_TIED_BLOCKS:
            raise LimitError(
                f"the condition ties {len(axis.parts)} blocks together; "
                f"this formula can take at most {MAX_TIED_BLOCKS}"
            )
        self.axis, self.method = axis, method
        self.free = [part for part in axis.parts if not part.is_chain]
        self.weight = multiplied([weight(part) for part in axis.parts])
        self.statistics = {part: statistic(part) for part in axis.parts}
        if len(self.free) == len(axis.parts) > 0 and axis.objects == sample.L:
            *others, last = self.free
            rest = sample.ell - total(map(statistic, others))
            self.weight = self.weight.at(statistic(last).variables[0], rest)
            self.statistics[last] = rest
        ranges = (between(ZERO, value, part.size) for part, value in self.statistics.items())
        self.context = sample.context + tuple(row for rows in ranges for row in rows)
        self.hits = {part: symbol(f"hits:{part.position}") for part in self.free}
        self.train = total(self.hits.values())
        self.unknowns = [*(hits.variables[0] for hits in self.hits.values()), *axis.names]

    def choices(self, named: bool) -> list[Term]:
        """The law of the choice, marked with its training errors and all its errors."""
        try:
            return self._uniform(named) if self.method == "randomized" else self._extreme(named)
        except TooManyCasesError:
            return [self._by_definition(named)]

    @cached_property
    def _reach(self) -> Rows:
        """What the split allows: an index within the run; no fewer hits than control leaves."""
        rows = [value - part.level for part, value in self.statistics.items() if part.is_chain]
        for part, hits in self.hits.items():
            rows += [hits, part.size - self.statistics[part] - part.level + hits]
        return tuple(rows)

    @cached_property
    def _pieces(self) -> list[Rows]:
        return [rows + self._reach for rows in self.axis.pieces(self.context)]

    def _extreme(self, named: bool) -> list[Term]:
        """The pessimistic or the optimistic choice. Ties go to the larger earlier index."""
        sign, unit = -1 if self.method == "optimistic" else 1, ONE
        errors, levels = self.axis.errors, [part.level for part in self.axis.parts]
        if len(steps := {part.step for part in self.axis.parts}) == 1:
            errors, unit = total(levels), steps.pop()
        forms = [-self.train, errors * sign, *(levels if named else ())]
        found = optimum(self._pieces, self.unknowns, forms, self.context)
        trains = [(rows, -values[0]) for rows, values in found]
        totals = [(rows, values[1] * sign) for rows, values in found]
        if not named:
            train, whole = as_one(trains, self.context), as_one(totals, self.context)
            if train is not None and whole is not None:
                return [marked(train, whole * unit)]
        return [
            _named(marked(-fewest, most * sign * unit).where(*rows), point, levels)
            for rows, (fewest, most, *point) in found
        ]

    def _uniform(self, named: bool) -> list[Term]:
        """Every minimiser, divided by their number."""
        terms, varies = list[Term](), False
        levels = [part.level for part in self.axis.parts if named]
        for rows, (fewest,) in optimum(self._pieces, self.unknowns, [-self.train], self.context):
            members = [self._members(piece, -fewest) for piece in self._pieces]
            shown = [self._summed(term.marked(*term.marks, *levels)) for term in members]
            if named and self.axis.only_chains and len(members) > 1:
                members = [self._allowed * marked(errors=self.axis.errors)]  # one term for them all
            for cell, count in _counts([term.marked() for term in shown], self.context + rows):
                live = collected(shown, self.context + rows + cell)
                if (sure := _only_marks(live)) is not None:
                    shares = [_named(Term(marks=sure[:4]), sure[4:], levels)]
                else:
                    varies = True
                    shares = [t * Term(divisors=(count,)) for t in (members if named else live)]
                terms += (term.where(*rows, *cell) for term in shares)
        if not varies:
            return self._extreme(named)
        if len(terms) > _FEW_TERMS and any(d.lone_atom for term in terms for d in term.divisors):
            plain = [self._by_definition(named)]
            if 2 * length(plain, self.context) < length(terms, self.context):
                return plain
        return terms

    def _members(self, piece: Rows, fewest: Polynomial) -> Term:
        """The number of members of a piece with given indices and this many training errors."""
        term = marked(fewest, self.axis.errors).where(*piece, *equal(self.train, fewest))
        for part, hits in self.hits.items():
            trained = self.statistics[part]
            term *= summed(hits.variables[0], ZERO, part.level) * choose(trained, hits)
            term *= choose(part.size - trained, part.level - hits)
        return term

    def _summed(self, term: Term) -> Term:
        return replace(term, variables=(*term.variables, *self.axis.names))

    def _by_definition(self, named: bool) -> Term:
        """For any closed condition: a member is chosen if a sum over its rivals is 0."""
        member, train = self._allowed, total(map(self._forced, self.free))
        rival = {name: symbol(f"rival:{name}") for name in self.axis.names}
        rivals = replace(member.substitute(rival), variables=tuple(map(str, rival.values())))
        lead = train - train.substitute(rival)
        term = member * marked(train, self.axis.errors)
        if self.method == "randomized":
            ways = multiplied([self._ways(part) for part in self.free]).marked()
            equals = (rivals * ways.substitute(rival)).where(*equal(lead, ZERO))
            count = _count_atom([equals], self.context)
            term *= ways * Term(divisors=(maximum(ONE, count) if lead else count,))
            better = [rivals.where(lead - 1)] if lead else []
        else:
            errors = self.axis.errors * (-1 if self.method == "optimistic" else 1)
            keys = [-train, errors, *(part.level for part in self.axis.parts)]
            order = _precedes([key.substitute(rival) - key for key in keys])
            better = [rivals.scaled(opaque(tree.Iverson(order), "count"))]
        term = term.scaled(indicator(-_count_atom(better, self.context))) if better else term
        return term if named else self._summed(term)

    @property
    def _allowed(self) -> Term:
        """1 for the indices that the condition and the runs allow."""
        runs = (value - part.level for part, value in self.statistics.items() if part.is_chain)
        holds = opaque(tree.Iverson(self.axis.condition), "count")
        return Term(rows=(*self.axis.box, *runs), coefficient=holds)

    def _forced(self, part: Part) -> Polynomial:
        """The errors on a free block that do not fit in its control objects."""
        return maximum(ZERO, part.level - part.size + self.statistics[part])

    def _ways(self, part: Part) -> Term:
        trained, hits = self.statistics[part], self._forced(part)
        return choose(trained, hits) * choose(part.size - trained, part.level - hits)


def _precedes(gains: Sequence[Polynomial]) -> Node:
    """The relation that the first gain which is not 0 is positive."""
    first, *rest = (gain for gain in gains if gain)
    ahead = relation(region([first - 1]))
    if not rest:
        return ahead
    level = relation(region(equal(first, ZERO)))
    return tree.Or((ahead, tree.And((level, _precedes(rest)))))


def _named(term: Term, values: Sequence[Polynomial], levels: Sequence[Polynomial]) -> Term:
    """The term where the indices have these values, if any are given."""
    return term.where(*(row for pair in zip(values, levels, strict=False) for row in equal(*pair)))


def _only_marks(terms: Sequence[Term]) -> tuple[Polynomial, ...] | None:
    """The marks that all the summands share, if they do."""
    shared = {term.marks for term in terms}
    varies = any(v in mark.names for term in terms for v in term.variables for mark in term.marks)
    return None if varies or len(shared) != 1 else shared.pop()


def _counts(members: list[Term], context: Rows) -> list[tuple[Rows, Polynomial]]:
    """The number of minimisers: a polynomial on each of a few cells, or else one sum."""
    try:
        terms = fully_summed(members, context)
        if not any(term.variables or term.binomials or term.divisors for term in terms):
            cells = list(islice(split(terms, context), MOST_CELLS + 1))
            counts = [(rows, total(term.coefficient for term in live)) for rows, live in cells]
            factors = (factor for _, count in counts for factor in count.factored()[1])
            if len(cells) <= MOST_CELLS and all(map(_is_affine, factors)):
                return [(rows, count) for rows, count in counts if count]
    except TooManyCasesError:
        pass
    return [((), _count_atom(simplified(members, context), context))]


def _is_affine(value: Polynomial) -> bool:
    return all(len(monomial) <= 1 for monomial, _ in value.terms)


def _count_atom(terms: Sequence[Term], context: Rows) -> Polynomial:
    return opaque(written(terms, context, _INNER_LETTERS), "count")
