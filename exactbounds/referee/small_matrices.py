"""A stated, finite range of error matrices, for checking what is claimed of all matrices."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from exactbounds.errors import LimitError

if TYPE_CHECKING:
    from exactbounds.matrices.error_matrix import ErrorMatrix

MAX_OBJECTS = 5


def small_matrices(L: int, D: int) -> Iterator[ErrorMatrix]:
    """Every set of at most D distinct columns on 2 to L objects, once up to renumbering them.

    >>> sum(1 for _ in small_matrices(3, 8))
    90
    """
    from exactbounds.matrices.error_matrix import ErrorMatrix

    if L > MAX_OBJECTS:
        raise LimitError(f"all matrices can be listed for L <= {MAX_OBJECTS}, not for L = {L}")
    for size in range(2, L + 1):
        vectors = [format(v, f"0{size}b") for v in range(2**size)]
        images = [
            [int("".join(vector[i] for i in order), 2) for vector in vectors]
            for order in permutations(range(size))
        ]
        for count in range(1, min(D, len(vectors)) + 1):
            seen: set[tuple[int, ...]] = set()
            for columns in combinations(range(len(vectors)), count):
                if columns not in seen:
                    seen.update(tuple(sorted(image[c] for c in columns)) for image in images)
                    yield ErrorMatrix.from_columns([vectors[c] for c in columns])
