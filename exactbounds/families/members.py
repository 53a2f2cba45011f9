"""The members of a family with numbers for all parameters, without listing them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, product

from gmpy2 import divexact, mpz

from exactbounds.claims.affine import Affine
from exactbounds.errors import LimitError
from exactbounds.exact.binomials import binomial, require_bits
from exactbounds.families.blocks import NumericBlock
from exactbounds.families.conditions import (
    Condition,
    bounds_of,
    conjuncts,
    decided,
    indices_in,
    joined,
)
from exactbounds.families.graph import Level, graph_of, is_closed

_MAX_TABLE_BITS = 40_000_000_000


class Members:
    """The members of the blocks under a condition, and within `layers` errors of the best.

    `levels[i]` of the graph belongs to the block `ordered[i]`.
    """

    def __init__(
        self, blocks: Sequence[NumericBlock], condition: Condition, layers: int | None = None
    ) -> None:
        self.blocks, self.condition, self.layers = blocks, condition, layers
        self.indexed = [block for block in blocks if block.index]
        self.fixed_errors = sum(block.size for block in blocks if not block.index)

    @cached_property
    def ordered(self) -> list[NumericBlock]:
        """The blocks with an index. Those that a narrow condition ties together are adjacent,
        which keeps the states few.
        """
        if len(self.indexed) < 3:
            return self.indexed
        groups = {str(block.index): [block] for block in self.indexed}
        for names in sorted(map(indices_in, conjuncts(self.condition)), key=lambda n: (len(n), n)):
            tied = {id(groups[name]): groups[name] for name in names}
            group = [block for each in tied.values() for block in each]
            groups |= {str(block.index): group for block in group}
        return [block for group in {id(g): g for g in groups.values()}.values() for block in group]

    @cached_property
    def _unlayered(self) -> list[Level]:
        return graph_of(self.condition, self.ordered)

    @cached_property
    def layered_condition(self) -> Condition:
        """The condition, with the limit that `layers` puts on the errors."""
        if self.layers is None:
            return self.condition
        steps = {str(block.index): -block.step for block in self.indexed}
        room = Affine.build(steps, self.least_errors - self.fixed_errors + self.layers)
        return joined(True, [self.condition, decided(room, bounds_of(self.indexed), {})])

    @cached_property
    def levels(self) -> list[Level]:
        """The graph."""
        if self.layers is None:
            return self._unlayered
        return graph_of(self.layered_condition, self.ordered)

    @cached_property
    def index_vectors(self) -> int:
        """How many there are."""
        counts = [1]
        for level in reversed(self.levels):
            counts = [sum((e.hi - e.lo + 1) * counts[e.target] for e in edges) for edges in level]
        return counts[0]

    @cached_property
    def least_errors(self) -> int:
        """The number of errors of the best algorithm."""
        least = [0]
        for block, level in zip(reversed(self.ordered), reversed(self._unlayered), strict=True):
            least = [min(e.lo * block.step + least[e.target] for e in edges) for edges in level]
        return self.fixed_errors + least[0]

    @cached_property
    def size(self) -> int:
        """The number of algorithms."""
        counts = [mpz(1)]
        for block, level in zip(reversed(self.ordered), reversed(self.levels), strict=True):
            ways = _Ways(block)
            counts = [
                sum((ways.between(e.lo, e.hi) * counts[e.target] for e in edges), mpz(0))
                for edges in level
            ]
        return int(counts[0])

    @cached_property
    def is_closed(self) -> bool:
        """Whether lowering the index of a chain never leaves the family."""
        return is_closed(self.levels, self.ordered)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        """The index vectors, in the order of the blocks, lexicographically."""
        paths: list[tuple[tuple[int, ...], int]] = [((), 0)]
        for level in self.levels:
            paths = [
                ((*prefix, value), edge.target)
                for prefix, state in paths
                for edge in level[state]
                for value in range(edge.lo, edge.hi + 1)
            ]
        positions = [self.ordered.index(block) for block in self.indexed]
        return iter(sorted(tuple(path[i] for i in positions) for path, _ in paths))

    def columns(self, L: int) -> list[tuple[tuple[int, ...], str]]:
        """(indices, error vector as 0/1 text) for each algorithm, the best first.

        Among equally good ones, errors in an earlier block, or earlier in it, come first.
        """
        found = []
        for indices in self:
            values = iter(indices)
            parts = [_patterns(b, next(values) if b.index else b.size) for b in self.blocks]
            found += [(indices, "".join(choice).ljust(L, "0")) for choice in product(*parts)]
        return sorted(found, key=lambda member: (-member[1].count("1"), member[1]), reverse=True)


def _patterns(block: NumericBlock, value: int) -> list[str]:
    if block.kind != "free":
        return [("1" * value * block.step).ljust(block.size * block.step, "0")]
    choices = map(set, combinations(range(block.size), value))
    return ["".join("01"[i in ones] for i in range(block.size)) for ones in choices]


class _Ways:
    """How many error patterns of a block have their index in a range."""

    def __init__(self, block: NumericBlock) -> None:
        self.block, self._below = block, [mpz(0), mpz(1)]  # sums of C(n, i) over i < position

    def between(self, lo: int, hi: int) -> mpz:
        n = self.block.size
        if self.block.kind == "chain":
            return mpz(hi - lo + 1)
        if lo == hi:
            return binomial(n, lo)
        if lo > n - hi:
            lo, hi = n - hi, n - lo
        if 2 * hi > n:
            require_bits(n, "the number of algorithms")
            return (mpz(1) << n) - self._sum_below(lo) - self._sum_below(n - hi)
        return self._sum_below(hi + 1) - self._sum_below(lo)

    def _sum_below(self, end: int) -> mpz:
        below, n = self._below, self.block.size
        if end * end * n.bit_length() > _MAX_TABLE_BITS:
            raise LimitError(f"counting the subsets of up to {end:,} objects is too much work")
        for i in range(len(below) - 1, end):
            below.append(below[i] + divexact((below[i] - below[i - 1]) * (n - i + 1), i))
        return below[end]
