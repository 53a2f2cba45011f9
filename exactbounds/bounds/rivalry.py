"""The rivals bound, from the upper counts of the constraint counter."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from exactbounds.bounds.bound import Bound
from exactbounds.bounds.classical import sc
from exactbounds.exact.rationals import Numeric
from exactbounds.laws.law import Algorithm
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.enclosure import Bracket
from exactbounds.laws.matrix.relaxation import UpperCounts, upper_counts
from exactbounds.matrices.error_matrix import ErrorMatrix, as_matrix

if TYPE_CHECKING:
    from concurrent.futures import Executor


def rivals(
    algorithms: Any, ell: Numeric, *, effort: float = 1, executor: Executor | None = None
) -> Rivals:
    """The rivals bound: count the splits on which an algorithm overfits and beats some rivals.

    It is at most `sc`. `effort` scales a fixed amount of work, so the result does not depend on the
    machine. More effort never gives a larger bound, and `math.inf` gives the pessimistic Q itself.

    >>> rivals(["100", "010", "001", "000"], ell=2).Q("1/2")
    Fraction(1, 1)
    """
    return Rivals(as_matrix(algorithms), ell, effort, executor)


class Rivals(Bound):
    """The rivals bound. Its counts also enclose the truth from below."""

    def __init__(
        self, matrix: ErrorMatrix, ell: Numeric, effort: float, executor: Executor | None
    ) -> None:
        self._contest = Contest.checked(matrix, ell, "pessimistic")
        errors = range(int(matrix.errors.min()), int(matrix.errors.max()) + 1)
        super().__init__("rivals", self._contest.splits, errors)
        self._counts = upper_counts(self._contest, effort, executor)
        self._choices: list[UpperCounts | Bound] = [self._counts]
        if self._counts.left_out:  # which does not fall as eps grows
            self._choices.append(sc(matrix, ell))

    def tail(self, eps: mpq) -> mpq:
        return min(choice.tail(eps) for choice in self._choices)

    def shares(self, eps: mpq) -> Mapping[Algorithm, mpq]:
        return min(self._choices, key=lambda choice: choice.tail(eps)).shares(eps)

    def bracket(self) -> Bracket:
        """Certain bounds on the pessimistic Q and its quantiles from both sides."""
        return Bracket(self._contest, [self._counts])
