"""The law of a random subset of algorithms that all have the same number of errors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import Any

from flint import fmpz_poly
from gmpy2 import mpq, mpz

from exactbounds.errors import InputError, LimitError
from exactbounds.exact.binomials import binomial, require_bits
from exactbounds.exact.rationals import Numeric, at_least
from exactbounds.exact.splits import Splits
from exactbounds.families.model import Family
from exactbounds.laws.law import Algorithm, Counts, Law

MAX_STEPS = 50_000_000

_LONG_BITS = 100_000  # with counts this long, a few tails cost less than the joint law

_Members = Mapping[Algorithm, Sequence[int]]
"""For each key, on how many objects of each block its algorithms err: on any so many."""

_Spreads = dict[Algorithm, fmpz_poly]


def random_subset(algorithms: Any, n: Numeric, ell: Numeric, *, replace: bool = False) -> Law:
    """The law of the algorithm chosen from n drawn at random from a family within one layer.

    The law is over the draw and the split. If N members do not overfit on a split, Q is the mean
    over splits of 1 - C(N, n) / C(|A|, n), or with `replace` of 1 - (N / |A|)^n. For a whole layer
    N / |A| = 1 - H(L, ell, m, ell/L (m - eps k)) on every split. The three methods have one joint
    law here; `selection` is that of the randomized one. A small matrix may stand for the family.

    >>> import exactbounds as eb
    >>> random_subset(eb.family("layer", L=4, m=1), 2, ell=2, replace=True).Q("1/2")
    Fraction(3, 4)
    """
    is_blocks = isinstance(algorithms, Family) and all(b.kind != "chain" for b in algorithms.blocks)
    sizes, members = _family_blocks(algorithms) if is_blocks else _matrix_blocks(algorithms)
    splits = Splits.checked(sum(sizes), ell)
    return _SubsetLaw(splits, sizes, members, at_least(1, n, "n"), replace)


def _family_blocks(family: Family) -> tuple[list[int], _Members]:
    graph = family.members
    sizes = [graph.fixed_errors, *(block.size for block in graph.indexed)]
    sizes.append(family.require_numbers("a subset")["L"] - sum(sizes))
    _check_steps(_placements(sizes))
    return sizes, {indices: (graph.fixed_errors, *indices, 0) for indices in graph}


def _matrix_blocks(algorithms: Any) -> tuple[list[int], _Members]:
    """Equal rows form a block."""
    import numpy as np

    from exactbounds.matrices.error_matrix import as_matrix

    matrix = as_matrix(algorithms)
    rows, sizes = np.unique(matrix.array, axis=0, return_counts=True)
    return sizes.tolist(), {a: (rows[:, a] * sizes).tolist() for a in matrix.positions}


def _placements(sizes: Sequence[int]) -> int:
    """How many ways to fill the training set are tried: the largest block takes what is left."""
    return prod(size + 1 for size in sorted(sizes)[:-1])


def _check_steps(steps: int) -> None:
    if steps > MAX_STEPS:
        raise LimitError(f"the law of this subset takes more than {MAX_STEPS:,} steps")


class _SubsetLaw(Law):
    def __init__(
        self, splits: Splits, sizes: list[int], members: _Members, n: int, replace: bool
    ) -> None:
        super().__init__(splits, "randomized")
        self.errors, *others = sorted({sum(errors) for errors in members.values()})
        if others:
            raise InputError(
                f"need a family in one layer, but its errors run from {self.errors} to {others[-1]}"
            )
        _check_steps(_placements(sizes) * len(members) * (len(sizes) + self.errors))
        self._sizes, self._members, self._n, self._replace = sizes, members, n, replace
        self._size = sum(prod(map(binomial, sizes, errors)) for errors in members.values())
        if n > self._size and not replace:
            raise InputError(f"cannot draw {n} of {self._size} algorithms without replacement")
        require_bits(n * mpz(self._size).bit_length(), "the number of draws")
        self._total = binomial(*splits) * self._draws(self._size)

    def _draws(self, among: int) -> mpz:
        return mpz(among) ** self._n if self._replace else binomial(among, self._n)

    def threshold_at(self, p: Numeric) -> mpq:
        return self.splits.quantile(self.tail, p, [self.errors])

    def count(self) -> Counts:
        cells: dict[tuple[int, int], mpz] = defaultdict(mpz)
        for _, _, wins in self._cases():
            for train, ways in wins.items():
                cells[train, self.errors - train] += ways
        return Counts(dict(cells), self._total)

    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        most = self.errors if eps is None else self.splits.threshold(self.errors, eps)
        shares = dict.fromkeys(self._members, mpq(0))
        for each, everyone, wins in self._cases():
            for key, own in each.items():
                shares[key] += sum(
                    mpq(ways * int(own[train]), int(everyone[train]) * self._total)
                    for train, ways in wins.items()
                    if train <= most
                )
        return shares

    def tail(self, eps: mpq) -> mpq:
        if self._total.bit_length() < _LONG_BITS:
            return super().tail(eps)
        most, missed = self.splits.threshold(self.errors, eps), mpz(0)
        for splits, _, everyone in self._classes():
            overfitting = sum(map(int, everyone.coeffs()[: max(0, most + 1)]))
            missed += splits * self._draws(self._size - overfitting)
        return 1 - mpq(missed, self._total)

    def _cases(self) -> Iterator[tuple[_Spreads, fmpz_poly, dict[int, mpz]]]:
        """`_classes`, with {s: the splits and draws on which the best drawn has s errors}."""
        draws = cache(self._draws)
        for splits, each, everyone in self._classes():
            left, wins = int(self._size), {}
            for train, members in enumerate(map(int, everyone.coeffs())):
                if members:
                    wins[train] = splits * (draws(left) - draws(left - members))
                    left -= members
            yield each, everyone, wins

    def _classes(self) -> Iterator[tuple[mpz, _Spreads, fmpz_poly]]:
        """For each class of splits: its size, and how many members have s training errors, as the
        coefficient of x^s, by key and in all.
        """
        spread = cache(_spread)
        for taken in self._trainings():
            each = {
                key: prod(map(spread, self._sizes, taken, errors), start=fmpz_poly([1]))
                for key, errors in self._members.items()
            }
            yield prod(map(binomial, self._sizes, taken)), each, sum(each.values(), fmpz_poly())

    def _trainings(self) -> Iterator[list[int]]:
        """How many objects of each block are in training."""
        sizes = list(self._sizes)
        largest = sizes.pop(at := sizes.index(max(sizes)))
        for taken in product(*(range(size + 1) for size in sizes)):
            if 0 <= (rest := self.ell - sum(taken)) <= largest:
                yield [*taken[:at], rest, *taken[at:]]


def _spread(size: int, taken: int, errors: int) -> fmpz_poly:
    """The ways to place so many errors in a block, by how many fall on its `taken` objects."""
    ways = (binomial(taken, s) * binomial(size - taken, errors - s) for s in range(errors + 1))
    return fmpz_poly([int(n) for n in ways])
