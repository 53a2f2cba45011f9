"""Any closed family, by going through the statistics of a split.

A chain matters only through how far it lies in control, and a free block only through how many
of its objects are there. Start from a table of the index vectors, and replace one index after
another by its block's statistic, keeping for each entry only the training minimisers. The time is
polynomial in the block sizes. Independent parts are solved apart and multiplied.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from operator import mul
from typing import TypeAlias

from gmpy2 import mpq, mpz, unpack

from exactbounds.exact.binomials import binomial, binomial_row
from exactbounds.exact.series import Integer
from exactbounds.exact.splits import Splits
from exactbounds.families.members import Members
from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.events import (
    Events,
    Outcome,
    Polynomial,
    at_least_in_control,
    product,
    run_event,
)
from exactbounds.laws.counted.forms import Key, Parts
from exactbounds.laws.counted.law import EventLaw, Setting
from exactbounds.laws.counted.scale import Monomial

_Best: TypeAlias = tuple[int, Integer]
"""The fewest training errors, and who makes them: a rank, or if randomized, packed counts."""

_Table: TypeAlias = dict[Key, _Best]


class GeneralLaw(EventLaw[Parts]):
    """The law of independent parts under any closed conditions."""

    def list_events(self) -> Events:
        return self._product(keyed=False)

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        return self.shares_of(self._product(keyed=True), eps)

    def mean(self) -> mpq:
        return sum(map(self.mean_of, self._factors(keyed=False)), mpq(0))

    def _factors(self, keyed: bool) -> list[Events]:
        return [_Choice(part, self.splits, self.method, keyed).events() for part in self.form.parts]

    def _product(self, keyed: bool) -> Events:
        factors = self._factors(keyed)
        if len(factors) == 1:
            return factors[0]
        from exactbounds.laws.counted.products import independent_events

        return independent_events(factors)


def whole_law(setting: Setting) -> GeneralLaw:
    """The general route for a shape of any form."""
    members = setting.shape.members
    order = tuple(range(len(members.indexed)))
    shape = setting.shape._replace(form=Parts((members,)), order=order)
    return GeneralLaw(setting._replace(shape=shape))


class _Choice:
    """The choice among the members of one part."""

    def __init__(self, part: Members, splits: Splits, method: str, keyed: bool) -> None:
        self._blocks, self._splits, self._keyed = part.indexed, splits, keyed
        self._randomized = method == "randomized"
        self._top = self._last_statistics(part)
        require_room("the list of index vectors", part.index_vectors, 64 * len(self._blocks))
        steps = [block.step for block in self._blocks]
        self._members = {key: (key if keyed else (), sum(map(mul, key, steps))) for key in part}
        # Rank 0 is preferred. Between equal errors, the greater key has its errors earlier.
        sign = 1 if method == "pessimistic" else -1
        labels = set(self._members.values())
        self._labels = sorted(labels, key=lambda label: (sign * label[1], label[0]), reverse=True)
        self._width = part.size.bit_length() if self._randomized else 0

    def _last_statistics(self, part: Members) -> list[int]:
        """For each block, the value of its statistic from which on the choice stays the same."""
        last = {}
        for block, level in zip(part.ordered, part.levels, strict=True):
            unbounded = self._randomized and block.kind == "free"
            last[block] = block.size if unbounded else max(edges[-1].hi for edges in level)
        chains = [top for block, top in last.items() if block.kind == "chain"]
        within_control = binomial(min(self._splits.k, sum(chains)) + len(chains), len(chains))
        require_room("the table", min(prod(top + 1 for top in chains), within_control))
        return [last[block] for block in self._blocks]

    def events(self) -> Events:
        """The event of each outcome."""
        ranks = {label: rank for rank, label in enumerate(self._labels)}
        require_room("the table", len(self._members), self._width * len(ranks))
        table: _Table = {
            key: (0, mpz(1) << self._width * ranks[label] if self._randomized else ranks[label])
            for key, label in self._members.items()
        }
        done: list[int] = []
        for axis in sorted(range(len(self._blocks)), key=lambda i: self._blocks[i].kind):
            table = self._with_statistic(table, axis, done)
            done.append(axis)
        return self._gathered(table)

    def _with_statistic(self, table: _Table, axis: int, done: Sequence[int]) -> _Table:
        lines: dict[Key, dict[int, _Best]] = defaultdict(dict)
        for place, best in table.items():
            lines[(*place[:axis], 0, *place[axis + 1 :])][place[axis]] = best
        values = {place: self._possible(place, axis, done) for place in lines}
        is_chain, bits = self._blocks[axis].kind == "chain", self._width * len(self._labels)
        work = sum(len(values[p]) * (1 if is_chain else len(line)) for p, line in lines.items())
        require_time("the choice", 2 * work, bits)
        require_room("the table", sum(map(len, values.values())), bits)
        along = self._along_chain if is_chain else self._along_free
        return {
            (*place[:axis], value, *place[axis + 1 :]): best
            for place, line in lines.items()
            for value, best in zip(values[place], along(line, values[place], axis), strict=True)
        }

    def _possible(self, place: Key, axis: int, done: Sequence[int]) -> range:
        """The values of a statistic for which training and control still have room."""
        block, top = self._blocks[axis], self._top[axis]
        train, control = self._splits.ell, self._splits.k
        for i in done:
            control -= place[i] * self._blocks[i].step
            if self._blocks[i].kind == "free" and place[i] < self._top[i]:
                train -= self._blocks[i].size - place[i]
        least = 0 if block.kind == "chain" else min(max(0, block.size - train), top)
        return range(least, min(top, control // block.step) + 1)

    def _along_chain(self, line: dict[int, _Best], levels: range, axis: int) -> Iterator[_Best]:
        """The family is closed, so the minimisers have no training error in the chain."""
        best = line[0]
        for level in levels:
            if level and level in line:
                best = self._better(best, line[level])
            yield best

    def _along_free(self, line: dict[int, _Best], values: range, axis: int) -> Iterator[_Best]:
        size = self._blocks[axis].size
        for control in values:
            if not self._randomized:
                yield min((train + max(0, t - control), rank) for t, (train, rank) in line.items())
                continue
            fewest = min(train + max(0, t - control) for t, (train, _) in line.items())
            counts = (
                who * best_patterns(size, control, t)
                for t, (train, who) in line.items()
                if train + max(0, t - control) == fewest
            )
            yield fewest, sum(counts)

    def _better(self, first: _Best, second: _Best) -> _Best:
        if self._randomized and first[0] == second[0]:
            return first[0], first[1] + second[1]
        return min(first, second)

    def _gathered(self, table: _Table) -> Events:
        statistics = [self._statistic_events(axis) for axis in range(len(self._blocks))]
        found: dict[Outcome, dict[Monomial, mpq]] = defaultdict(lambda: defaultdict(mpq))
        terms = 0
        for place, (train, who) in table.items():
            event = product(map(list.__getitem__, statistics, place))
            for rank, share in self._winners(who):
                key, errors = self._labels[rank]
                polynomial = found[Outcome(key, train, errors)]
                for monomial, weight in event.items():
                    polynomial[monomial] += share * weight
                terms += len(event)
            require_room("the law", terms)
        for key, errors in self._labels if self._keyed else ():
            found.setdefault(Outcome(key, 0, errors), {})
        return Events.of_fractions(found)

    def _winners(self, who: Integer) -> list[tuple[int, mpq]]:
        if not self._randomized:
            return [(int(who), mpq(1))]
        counts = unpack(who, self._width)
        total = sum(counts)
        return [(rank, mpq(count, total)) for rank, count in enumerate(counts) if count]

    def _statistic_events(self, axis: int) -> list[Polynomial]:
        (kind, _, size, step), top = self._blocks[axis], self._top[axis]
        if kind == "chain":
            levels = range(min(top, self._splits.k // step) + 1)
            return [run_event(level, top, step) for level in levels]
        require_room("the table", top, min(size, top * size.bit_length()))
        exact = [{(size - v, v): ways} for v, ways in enumerate(binomial_row(size, top - 1))]
        return [*exact, at_least_in_control(size, top)]


def best_patterns(size: int, control: int, errors: int) -> mpz:
    """The ways to place errors in a free block with as few as possible in training."""
    if errors <= control:
        return binomial(control, errors)
    return binomial(size - control, errors - control)
