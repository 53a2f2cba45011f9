"""Finding a system of generating and prohibiting sets for an error matrix."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from exactbounds.errors import InputError, LimitError
from exactbounds.exact.binomials import binomial
from exactbounds.laws.generating.matrix_sets import MatrixSets, Term
from exactbounds.laws.generating.placements import Placements, objects_of, ones_at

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
            sets.terms.append(Term(chosen, tuple(sorted(train)), tuple(sorted(control))))
            _check_count(len(sets.terms))


def _cases(masks: NDArray[np.int64], placements: Placements) -> Iterator[tuple[Rows, Rows]]:
    """The generating and the prohibiting set of disjoint terms that make up these placements."""
    n, (L, ell) = len(placements.rows), placements.splits
    ones = ones_at(masks, n).tolist()
    train = tuple(row for row, j in zip(placements.rows, ones, strict=True) if j == len(masks))
    control = tuple(row for row, j in zip(placements.rows, ones, strict=True) if j == 0)
    free = [i for i, j in enumerate(ones) if 0 < j < len(masks)]

    def fill(least: int, most: int) -> bool:
        """Whether the masks are all that have these two sets, and so many rows in training."""
        if len(masks) != _subsets(len(free), least - len(train), most - len(train)):
            return False
        counts = np.bitwise_count(masks)
        return least <= int(counts.min()) and int(counts.max()) <= most

    # The other rows may be forced too: into control if these fill the training set, or vice versa.
    fewest = ell - (L - n)
    if fill(fewest, ell):
        yield train, control
    elif fill(ell, ell):
        yield train, (*control, *placements.others)
    elif fill(fewest, fewest):
        yield (*train, *placements.others), control
    else:
        usual = sum(ones[i] for i in free) / len(free)
        inside = masks & 1 << max(free, key=lambda i: abs(ones[i] - usual)) != 0
        for part in (masks[inside], masks[~inside]):
            yield from _cases(part, placements)


@lru_cache(maxsize=4096)
def _subsets(n: int, least: int, most: int) -> int:
    """The number of subsets of n objects that have from `least` to `most` of them."""
    return sum(int(binomial(n, size)) for size in range(max(least, 0), min(most, n) + 1))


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
        weight = Fraction(coefficient)
        sets.terms.append(Term((column,), objects_of(train), objects_of(control), weight))


def _possible(term: tuple[int, int, int], sets: MatrixSets) -> bool:
    _, train, control = term
    return train.bit_count() <= sets.splits.ell and control.bit_count() <= sets.splits.k


def _check_count(count: int) -> None:
    if count > MAX_TERMS:
        raise LimitError(f"the system has more than the limit of {MAX_TERMS:,} terms")
