"""Finding a system of generating and prohibiting sets for an error matrix."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from exactbounds.errors import InputError, LimitError
from exactbounds.exact.binomials import binomial
from exactbounds.laws.generating.matrix_sets import MatrixSets
from exactbounds.laws.generating.placements import Placements, objects_of

MAX_TERMS = 200_000

Rows = tuple[int, ...]


def add_by_cases(sets: MatrixSets) -> None:
    """Disjoint terms with coefficient 1, and for each choice only one if one is enough.

    One is enough exactly when every split that contains what the choice's training sets share,
    and avoids what its control sets share, makes that choice. Otherwise split on a row.
    """
    placements = Placements(sets.matrix, sets.splits)
    for chosen, positions in placements.choices(sets.method).items():
        for train, control in _cases(placements.masks[positions], placements):
            sets.add(chosen, train, control)
            _check_count(len(sets.terms))


def _cases(masks: NDArray[np.int64], placements: Placements) -> Iterator[tuple[Rows, Rows]]:
    n, splits = len(placements.rows), placements.splits
    inside = int(np.bitwise_and.reduce(masks))
    outside = ~int(np.bitwise_or.reduce(masks)) & (1 << n) - 1
    train, control = placements.rows_of(inside), placements.rows_of(outside)
    counts = np.bitwise_count(masks).astype(np.int64)

    def fill(least: int, most: int) -> bool:
        """Whether the masks are all that have these two sets, and so many rows in training."""
        free = n - len(train) - len(control)
        total = sum(binomial(free, j - len(train)) for j in range(max(least, 0), min(most, n) + 1))
        return bool(least <= counts.min() and counts.max() <= most and len(masks) == total)

    # The other rows may be forced too: into control if these fill the training set, or vice versa.
    if fill(n - splits.k, splits.ell):
        yield train, control
    elif fill(splits.ell, splits.ell):
        yield train, (*control, *placements.others)
    elif fill(n - splits.k, n - splits.k):
        yield (*train, *placements.others), control
    else:
        bits = [1 << i for i in range(n) if not (inside | outside) >> i & 1]
        shares = {bit: np.count_nonzero(masks & bit) / len(masks) for bit in bits}
        usual = sum(shares.values()) / len(bits)
        bit = max(bits, key=lambda each: abs(shares[each] - usual))
        for part in (masks[masks & bit != 0], masks[masks & bit == 0]):
            yield from _cases(part, placements)


def add_recurrently(sets: MatrixSets) -> None:
    """Vorontsov's recurrent method (doctoral thesis, 2010, Algorithm 4.3.1), with signed terms.

    It lists no splits, but needs the pessimistic method and a column below all the others.
    Columns join in the order of winning ties. A newcomer with the extra errors E is chosen when
    E lies in control, so each older term loses the part in which it does.
    """
    vectors = sets.matrix.masks
    common = reduce(and_, vectors.values())
    if sets.method != "pessimistic":
        raise InputError("the recurrent method is for the pessimistic method of learning")
    if common not in vectors.values():
        raise InputError("the recurrent method needs a column whose errors all the others make")
    terms: Counter[tuple[int, int, int]] = Counter()
    for column in sorted(vectors, key=lambda c: (vectors[c].bit_count(), -c)):
        extra, older, terms = vectors[column] & ~common, terms, Counter()
        for (other, train, control), coefficient in older.items():
            rest = extra & ~control
            if train & extra or rest.bit_count() > 1:
                terms[other, train, control] += coefficient
            if not train & extra and rest.bit_count() == 1:
                terms[other, train | rest, control] += coefficient
            elif not train & extra and rest:
                terms[other, train, control | extra] -= coefficient
        terms[column, 0, extra] = 1
        terms = Counter({term: c for term, c in terms.items() if c and _possible(term, sets)})
        _check_count(len(terms))
    for (column, train, control), coefficient in sorted(terms.items()):
        sets.add(column, objects_of(train), objects_of(control), coefficient)


def _possible(term: tuple[int, int, int], sets: MatrixSets) -> bool:
    _, train, control = term
    return train.bit_count() <= sets.splits.ell and control.bit_count() <= sets.splits.k


def _check_count(count: int) -> None:
    if count > MAX_TERMS:
        raise LimitError(f"the system has more than the limit of {MAX_TERMS:,} terms")
