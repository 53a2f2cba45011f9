"""Every way of placing the objects that matter, each standing for the splits that agree with it."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbounds.errors import LimitError
from exactbounds.exact.binomials import binomial
from exactbounds.exact.splits import Splits
from exactbounds.matrices.error_matrix import ErrorMatrix

MAX_ROWS = 63
MAX_CELLS = 200_000_000

_ANY_SIZE = -(2**62)
_FEW_PAIRS = 50_000


class Pattern(NamedTuple):
    """The placements that equal `inside` on the bits `fixed`, and have `size` ones if given."""

    fixed: int
    inside: int
    size: int


def objects_of(mask: int) -> tuple[int, ...]:
    """The positions of the ones."""
    return tuple(i for i, digit in enumerate(reversed(f"{mask:b}")) if digit == "1")


class Placements:
    """The training parts, as bit masks over `rows`: the disputed rows and those `named`."""

    def __init__(self, matrix: ErrorMatrix, splits: Splits, named: Collection[int] = ()) -> None:
        self.matrix, self.splits = matrix, splits
        self.rows = sorted({*map(int, matrix.disputed), *named})
        n = len(self.rows)
        sizes = range(max(0, n - splits.k), min(n, splits.ell) + 1)
        if n > MAX_ROWS or sum(binomial(n, j) for j in sizes) * (len(matrix.masks) + 8) > MAX_CELLS:
            raise LimitError(
                f"{n} rows matter here: too many to go through every way of placing them"
            )
        masks = np.zeros(1, dtype=np.int64)
        for i in range(n):
            masks = np.concatenate([masks, masks | 1 << i])
            count = np.bitwise_count(masks).astype(np.int64)
            masks = masks[(count < sizes.stop) & (count + (n - 1 - i) >= sizes.start)]
        self.masks = masks
        self._bits = {row: 1 << i for i, row in enumerate(self.rows)}
        self.others = [row for row in range(splits.L) if row not in self._bits]

    def __len__(self) -> int:
        return len(self.masks)

    def pattern(self, train: Collection[int], control: Collection[int]) -> Pattern:
        """The placements with these rows in training and those in control.

        A set may hold all of `others`, or none of them.
        """
        inside, outside = (sum(self._bits.get(row, 0) for row in part) for part in (train, control))
        size = _ANY_SIZE
        if self.others and self.others[0] in train:
            size = self.splits.ell - len(self.others)
        elif self.others and self.others[0] in control:
            size = self.splits.ell
        return Pattern(inside | outside, inside, size)

    def total(self, patterns: Sequence[Pattern], weights: NDArray[Any]) -> NDArray[Any]:
        """For each placement, the sum of the weights of the patterns that it fits."""
        return _total(self.masks, np.array(patterns, dtype=np.int64).reshape(-1, 3), weights)

    def rows_of(self, mask: int) -> tuple[int, ...]:
        """The rows of a mask over `rows`."""
        return tuple(self.rows[i] for i in objects_of(mask))

    def split(self, position: int) -> int:
        """One whole training set with this placement, as a mask over all the rows."""
        placed = self.rows_of(int(self.masks[position]))
        return sum(1 << row for row in (*placed, *self.others[: self.splits.ell - len(placed)]))

    def choices(self, method: str) -> dict[tuple[int, ...], NDArray[np.intp]]:
        """For each column that gets chosen (randomized: each set of minimisers), on which ones."""
        vectors = self.matrix.masks
        sign = -1 if method == "pessimistic" else 1
        columns = sorted(vectors, key=lambda column: sign * vectors[column].bit_count())
        reduced = (
            sum(b for row, b in self._bits.items() if vectors[c] >> row & 1) for c in columns
        )
        errors = np.stack([np.bitwise_count(self.masks & mask) for mask in reduced], axis=1)
        if method == "randomized":
            tied = errors == errors.min(axis=1, keepdims=True)
            packed = np.ascontiguousarray(np.packbits(tied, axis=1))
            labels = packed.view(f"V{packed.shape[1]}").ravel()
        else:
            labels = errors.argmin(axis=1)
        order = np.argsort(labels, kind="stable")
        found = {}
        for same in np.split(order, np.flatnonzero(labels[order[1:]] != labels[order[:-1]]) + 1):
            chosen = np.flatnonzero(tied[same[0]]) if method == "randomized" else [labels[same[0]]]
            found[tuple(sorted(columns[i] for i in chosen))] = same
        return dict(sorted(found.items()))


def ones_at(masks: NDArray[np.int64], width: int) -> NDArray[np.int64]:
    """How many of the masks have each of their first `width` bits set."""
    octets = masks.astype("<i8").view(np.uint8).reshape(-1, 8)
    counts: NDArray[np.int64] = np.unpackbits(octets, 1, width, "little").sum(0, dtype=np.int64)
    return counts


def _total(
    masks: NDArray[np.int64], patterns: NDArray[np.int64], weights: NDArray[Any]
) -> NDArray[Any]:
    """Narrow the placements down until few pairs of a placement and a pattern are left to try.

    The rows on which all patterns agree do that at once; else the row that most of them fix.
    """
    fixed, inside, size = patterns.T
    always, ever = np.bitwise_and.reduce(masks), np.bitwise_or.reduce(masks)
    undecided = fixed & ever & ~always
    if len(masks) * len(patterns) <= _FEW_PAIRS or not undecided.any():
        ones = np.bitwise_count(masks)[:, None]
        fits = (masks[:, None] & fixed == inside) & ((size == _ANY_SIZE) | (size == ones))
        return np.asarray(fits @ weights)
    total = np.zeros(len(masks), dtype=weights.dtype)
    agreed = np.bitwise_and.reduce(undecided) & ~np.bitwise_or.reduce(inside ^ inside[0])
    bits = agreed or 1 << int(ones_at(undecided, MAX_ROWS).argmax())
    for side in [inside[0] & agreed] if agreed else [0, bits]:
        here, live = np.flatnonzero(masks & bits == side), (inside ^ side) & fixed & bits == 0
        total[here] = _total(masks[here], patterns[live], weights[live])
    return total
