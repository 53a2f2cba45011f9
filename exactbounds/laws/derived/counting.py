"""The counting step: the tally of one axis, from what a method chooses for given statistics.

Under a closed condition a minimiser has no training error on a chain, so its index is at most the
run. On a free block its *hits*, the errors that fall in training, are those that the block's
control objects cannot hold. So the choice solves a small integer programme.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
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
from exactbounds.laws.derived.tallies import Marks, Sample, marked, statistic, weight
from exactbounds.prover.rewriting.atoms import indicator, maximum, opaque
from exactbounds.prover.rewriting.cells import MOST_CELLS, split
from exactbounds.prover.rewriting.normal import collected
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, symbol, total
from exactbounds.prover.rewriting.regions import TooManyCasesError
from exactbounds.prover.rewriting.rows import Rows, all_equal, between, equal, region, relation
from exactbounds.prover.rewriting.simplifying import fully_summed, length, simplified
from exactbounds.prover.rewriting.terms import Term, choose, summed
from exactbounds.prover.rewriting.tidying import stacked
from exactbounds.prover.rewriting.writing import written

MAX_TIED_BLOCKS = 12
_FEW_TERMS = 3
_INNER_LETTERS = ("a", "b", "c")


@lru_cache(maxsize=512)
def tally(axis: Axis, sample: Sample, method: str) -> tuple[Term, ...]:
    """The law of the errors on the axis."""
    count = _Count(axis, sample, method)
    terms = [count.weight * choice for choice in count.choices(named=False)]
    return tuple(stacked(collected(terms, sample.context), sample.context))


@lru_cache(maxsize=512)
def named_tally(axis: Axis, sample: Sample, method: str) -> tuple[Term, ...]:
    """The part of the law in which the chosen member has given indices, which stay free."""
    count = _Count(axis, sample, method)
    zeros = [-part.level for part in axis.parts if part not in count.axis.parts]
    return tuple((count.weight * choice).where(*zeros) for choice in count.choices(named=True))


class _Share(NamedTuple):
    """A part of the randomized law. It `is_sure` if all the minimisers there are marked alike."""

    terms: list[Term]
    is_sure: bool


class _Count:
    """What a method chooses on an axis, for given statistics."""

    def __init__(self, axis: Axis, sample: Sample, method: str) -> None:
        if method == "optimistic":  # it never takes a step along a chain
            axis = axis.without_chains()
        if len(axis.parts) > MAX_TIED_BLOCKS:
            raise LimitError(
                f"the condition ties {len(axis.parts)} blocks together; "
                f"this formula can take at most {MAX_TIED_BLOCKS}"
            )
        self.axis, self.method = axis, method
        self.free = [part for part in axis.parts if not part.is_chain]
        self.weight = reduce(mul, map(weight, axis.parts), marked())
        self.statistics = {part: statistic(part) for part in axis.parts}
        if len(self.free) == len(axis.parts) > 0 and axis.objects == sample.L:
            *others, last = self.free  # the blocks hold all L objects, so one count is determined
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
        """Convex regions of the indices and hits that a minimiser may have."""
        return [rows + self._reach for rows in self.axis.pieces(self.context)]

    def _extreme(self, named: bool) -> list[Term]:
        """The pessimistic or the optimistic choice. Ties go to the larger earlier index."""
        sign, unit = -1 if self.method == "optimistic" else 1, ONE
        errors, levels = self.axis.errors, [part.level for part in self.axis.parts]
        if len(steps := {part.step for part in self.axis.parts}) == 1:
            errors, unit = total(levels), steps.pop()
        shown = levels if named else []
        forms = [-self.train, errors * sign, *shown]
        found = optimum(self._pieces, self.unknowns, forms, self.context)
        trains = [(rows, -values[0]) for rows, values in found]
        totals = [(rows, values[1] * sign) for rows, values in found]
        if not named:
            train, whole = as_one(trains, self.context), as_one(totals, self.context)
            if train is not None and whole is not None:
                return [marked(train, whole * unit)]
        return [
            marked(-fewest, most * sign * unit).where(*rows, *all_equal(point, shown))
            for rows, (fewest, most, *point) in found
        ]

    def _uniform(self, named: bool) -> list[Term]:
        """The randomized choice: every minimiser, divided by their number."""
        cases = optimum(self._pieces, self.unknowns, [-self.train], self.context)
        shares = [each for rows, (best,) in cases for each in self._shares(rows, -best, named)]
        if all(is_sure for _, is_sure in shares):
            return self._extreme(named)
        terms = [term for each, _ in shares for term in each]
        if len(terms) > _FEW_TERMS and any(d.lone_atom for term in terms for d in term.divisors):
            plain = [self._by_definition(named)]
            if 2 * length(plain, self.context) < length(terms, self.context):
                return plain
        return terms

    def _shares(self, rows: Rows, fewest: Polynomial, named: bool) -> Iterator[_Share]:
        """The randomized choice where the rows hold, cut where the number of minimisers changes."""
        levels = [part.level for part in self.axis.parts if named]
        members = [self._members(piece, fewest) for piece in self._pieces]
        shown = [self._summed(term.marked(*term.marks, *levels)) for term in members]
        if named and self.axis.only_chains and len(members) > 1:
            members = [self._allowed * marked(errors=self.axis.errors)]  # one term for them all
        for cell, count in _counts([term.marked() for term in shown], self.context + rows):
            live = collected(shown, self.context + rows + cell)
            if (sure := _only_marks(live)) is None:
                terms = [term * Term(divisors=(count,)) for term in (members if named else live)]
            else:
                marks, indices = sure[: len(Marks._fields)], sure[len(Marks._fields) :]
                terms = [Term(marks=marks).where(*all_equal(indices, levels))]
            yield _Share([term.where(*rows, *cell) for term in terms], sure is not None)

    def _members(self, piece: Rows, fewest: Polynomial) -> Term:
        """The number of members of a piece with given indices and this many training errors."""
        term = marked(fewest, self.axis.errors).where(*piece, *equal(self.train, fewest))
        for part, hits in self.hits.items():
            trained = self.statistics[part]
            term *= summed(hits.variables[0], ZERO, part.level) * choose(trained, hits)
            term *= choose(part.size - trained, part.level - hits)
        return term

    def _summed(self, term: Term) -> Term:
        """The term summed over the indices too."""
        return replace(term, variables=(*term.variables, *self.axis.names))

    def _by_definition(self, named: bool) -> Term:
        """For any closed condition: a member is chosen if a sum over its rivals is 0."""
        member, train = self._allowed, total(map(self._forced, self.free))
        rival = {name: symbol(f"rival:{name}") for name in self.axis.names}
        rivals = replace(member.substitute(rival), variables=tuple(map(str, rival.values())))
        lead = train - train.substitute(rival)
        term = member * marked(train, self.axis.errors)
        if self.method == "randomized":
            ways = reduce(mul, map(self._ways, self.free), Term())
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
        """The ways to place a given number of errors on a free block with the fewest hits."""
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
    """A sum that counts something, as one atom."""
    return opaque(written(terms, context, _INNER_LETTERS), "count")
