"""The two doors to generating and prohibiting sets: state a system, or have one found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from exactbounds.errors import InputError
from exactbounds.families.model import Family

if TYPE_CHECKING:
    from exactbounds.laws.generating.matrix_sets import MatrixSets


def generating_sets(
    algorithms: Any, ell: object = None, method: str = "pessimistic", given: Any = None
) -> Any:
    """An empty system of generating and prohibiting sets, to be filled by `add`.

    For a family with no `ell`, the rules have symbolic indices, and `hypothesis()` proves them for
    all parameters that satisfy `given`. For a matrix and `ell`, it tries them on every split.
    `identity()` decides only (4.2), and `P()` and `Q()` apply Theorems 4.3 and 4.5.

    >>> import exactbounds as eb
    >>> sets = generating_sets(eb.family("unit-neighborhood"))
    >>> sets.add("", when="train(t[1..D])")
    >>> sets.add("t[d]", when="train(t[1..d-1]) * control(t[d])", d="1..D")
    >>> sets.hypothesis().status
    'proved'
    """
    if isinstance(algorithms, Family) and ell is None:
        from exactbounds.laws.generating.family_sets import FamilySets

        return FamilySets(algorithms, method, given)
    if given is not None:
        raise InputError("given= is for symbolic rules; leave out ell, and put it in given")
    return _for_matrix(algorithms, ell, method)


def find_generating_sets(
    matrix: Any, ell: object, method: str = "pessimistic", *, recurrent: bool = False
) -> MatrixSets:
    """A right system for a matrix. Its `is_simple` says whether Hypothesis 4.1 holds.

    For the randomized method the terms are for sets of minimisers, as in Frey's theorem. With
    `recurrent`, it is the signed system of Vorontsov's recurrent method, which lists no splits
    and need not be the shortest.

    >>> import exactbounds as eb
    >>> find_generating_sets(eb.ErrorMatrix.from_columns(["0000", "0011"]), ell=2).is_simple
    False
    """
    from exactbounds.laws.generating.finding import add_by_cases, add_recurrently

    sets = _for_matrix(matrix, ell, method)
    (add_recurrently if recurrent else add_by_cases)(sets)
    return sets


def _for_matrix(matrix: Any, ell: object, method: str) -> MatrixSets:
    from exactbounds.laws.generating.matrix_sets import MatrixSets
    from exactbounds.matrices.error_matrix import as_matrix

    return MatrixSets(as_matrix(matrix), ell, method)
