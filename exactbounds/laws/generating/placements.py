"""Every way of placing the objects that matter, each standing for the splits that agree with it."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from exactbounds.errors import LimitError
from exactbounds.exact.binomials import binomial
from exactbounds.exact.splits import Splits
from exactbounds.matrices.error_matrix import ErrorMatrix

MAX_ROWS = 63
MAX_CELLS = 200_000_000


def objects_of(mask: int) -> tuple[int, ...]:
    """The positions of the ones."""
    return tuple(i for i in range(mask.bit_length()) if mask >> i & 1)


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

    def having(self, train: Collection[int], control: Collection[int]) -> NDArray[np.bool_]:
        """Which placements put these rows in training and those in control.

        A set may hold all of `others`, or none of them.
        """
        inside, outside = (sum(self._bits.get(row, 0) for row in part) for part in (train, control))
        found: NDArray[np.bool_] = np.equal(self.masks & (inside | outside), inside)
        for part, count in (train, len(self.rows) - self.splits.k), (control, self.splits.ell):
            if self.others and self.others[0] in part:
                found &= np.bitwise_count(self.masks).astype(np.int64) == count
        return found

    def rows_of(self, mask: int) -> tuple[int, ...]:
        """The rows of a mask over `rows`."""
        return tuple(self.rows[i] for i in objects_of(mask))

    def split(self, position: int) -> int:
        """One whole training set with this placement, as a mask over all the rows."""
        placed = self.rows_of(int(self.masks[position]))
        return sum(1 << row for row in (*placed, *self.others[: self.splits.ell - len(placed)]))

    def choices(self, method: str) -> dict[tuple[int, ...], list[int]]:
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
            kinds, labels = np.unique(tied, axis=0, return_inverse=True)
            names = [tuple(sorted(columns[i] for i in np.flatnonzero(kind))) for kind in kinds]
        else:
            labels, names = errors.argmin(axis=1), [(column,) for column in columns]
        found = defaultdict(list)
        for position, label in enumerate(labels.ravel().tolist()):
            found[names[label]].append(position)
        return dict(sorted(found.items()))
