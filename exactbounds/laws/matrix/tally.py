"""The one table that every way of counting fills in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbounds.matrices.error_matrix import Integers

Exact: TypeAlias = NDArray[Any]
"""An array of Python ints and gmpy2 numbers."""


class Tally(NamedTuple):
    """Line i says that `owner[i]` wins in `ways[i]` placements of the disputed rows which put
    `rows[i]` of them in control, `errors[i]` of those being its errors.

    An owner is a column of a contest, or a whole layer. Where t columns share a placement, each
    gets 1/t of it.
    """

    owner: Integers
    rows: Integers
    errors: Integers
    ways: Exact

    @classmethod
    def joined(cls, parts: Iterable[Tally]) -> Tally:
        """The lines of all the parts."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def merged(self) -> Tally:
        """The same tally, sorted, with one line for each owner, rows and errors."""
        keys, ways = grouped((self.owner, self.rows, self.errors), self.ways)
        return Tally(keys[0], keys[1], keys[2], ways)


Parts: TypeAlias = Sequence[Callable[[], Tally]]
"""Functions that make the parts of a tally, so that it need never be held whole."""


def in_one_part(tally: Tally) -> Parts:
    """A tally that is at hand."""
    return [partial(Tally, *tally)]


def exact_array(numbers: Iterable[Any]) -> Exact:
    """The numbers as an array. `np.array` is far slower: it probes an mpz as a sequence of bits."""
    return np.fromiter(numbers, object)


def grouped(keys: tuple[Integers, ...], values: Exact) -> tuple[list[Integers], Exact]:
    """The distinct combinations of the keys, rising, and the sum of the values at each.

    >>> grouped((np.array([2, 0, 2]),), np.array([1, 10, 100]))
    ([array([0, 2])], array([ 10, 101]))
    """
    if not len(values):
        return list(keys), values
    codes = np.ravel_multi_index(keys, [int(key.max()) + 1 for key in keys])
    order = np.argsort(codes, kind="stable")
    starts = run_borders(codes[order])[:-1]
    return [key[order[starts]] for key in keys], np.add.reduceat(values[order], starts)


def run_borders(codes: Integers) -> Integers:
    """Where each run of equal codes starts, and last where the last one ends.

    >>> run_borders(np.array([5, 5, 2, 5])).tolist()
    [0, 2, 3, 4]
    """
    return np.flatnonzero(np.concatenate(([True], codes[1:] != codes[:-1], [True])))


def frequencies(*keys: Integers) -> list[Integers]:
    """The distinct combinations of the keys, and last how often each occurs."""
    distinct, times = grouped(keys, np.ones_like(keys[0]))
    return [*distinct, times]


def summed(tables: Iterable[list[Integers]]) -> list[Integers]:
    """Several results of `frequencies`, as one."""
    *keys, times = map(np.concatenate, zip(*tables, strict=True))
    distinct, times = grouped(tuple(keys), times)
    return [*distinct, times]


def shared(ways: NDArray[Any], winners: Integers) -> Exact:
    """ways / winners, exactly."""
    whole = ways.astype(object)
    return (
        whole if (winners == 1).all() else np.frompyfunc(mpq, 2, 1)(whole, winners.astype(object))
    )
