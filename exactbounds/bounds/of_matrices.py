"""The bounds that need the error matrix itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from exactbounds.bounds.bound import Bound, SumOfTerms
from exactbounds.bounds.classical import sc
from exactbounds.bounds.clusters import Cluster, Clustering
from exactbounds.bounds.sources import source_terms
from exactbounds.exact.rationals import Numeric, rational
from exactbounds.exact.splits import Splits
from exactbounds.laws.law import Algorithm
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.enclosure import Bracket
from exactbounds.laws.matrix.relaxation import UpperCounts, upper_counts
from exactbounds.matrices.error_matrix import ErrorMatrix, as_matrix
from exactbounds.matrices.graph import Graph

if TYPE_CHECKING:
    from concurrent.futures import Executor

Clusters = Iterable[Iterable[int]]


def cover(
    algorithms: Any,
    ell: Numeric,
    *,
    clusters: Clusters | None = None,
    shape: str = "interval",
    tuned_at: Numeric | None = None,
) -> Bound:
    """The bound by covers (Frey and Tolstikhin): Q <= sum of Q(B_i).

    Each cluster lies in one layer, and B_i is the interval layer or the ball layer (`shape`) around
    it. `clusters` are lists of columns; a column that is left out stands alone. By default clusters
    are merged while that lowers the bound at eps = `tuned_at`, or else at the median of `union`;
    such a cluster falls apart again at any eps where that gives less.

    >>> bound = cover(["100", "010", "001", "000"], ell=2)
    >>> bound.contribution("1/2")
    {(0, 1, 2): Fraction(1, 1)}
    """
    clustering = Clustering(Graph(algorithms), shape, splitting=False)
    return _clustered("cover", clustering, ell, clusters, tuned_at)


def cluster(
    algorithms: Any,
    ell: Numeric,
    *,
    clusters: Clusters | None = None,
    shape: str = "interval",
    tuned_at: Numeric | None = None,
) -> Bound:
    """Frey's cluster bound, as proved: Q <= sum of P_i Q(B_i), a cover that sees splitting.

    A cluster's term counts the splits with the generating objects that all its members share in
    training, their shared prohibiting objects in control, and a member of B_i that overfits. The
    options are those of `cover`. Automatic clusters are tuned at the median of `sc` by default,
    and never give more than `sc`.

    >>> cluster(["100", "010", "000"], ell=2, clusters=[[0, 1]]).contribution("1/2")
    {(0, 1): Fraction(2, 3), (2,): Fraction(0, 1)}
    """
    clustering = Clustering(Graph(algorithms), shape, splitting=True)
    return _clustered("cluster", clustering, ell, clusters, tuned_at)


def _clustered(
    name: str, clustering: Clustering, ell: Numeric, groups: Clusters | None, eps: Numeric | None
) -> Bound:
    splits = Splits.checked(clustering.matrix.L, ell)

    def bound(clusters: Iterable[Cluster]) -> Bound:
        term = clustering.least_term if groups is None else clustering.term
        terms = {tuple(sorted(each.members)): term(each) for each in clusters}
        return SumOfTerms.listed(name, splits, sorted(terms.items()))

    if groups is not None:
        return bound(clustering.given(groups))
    if eps is None:
        eps = bound(clustering.singles.values()).quantile("1/2")
    return bound(clustering.found(splits, rational(eps, "tuned_at")))


def es(algorithms: Any, ell: Numeric) -> Bound:
    """Sokolov's bound: each algorithm a must also not lose to the best-placed source b.

    Q <= sum over a of the least, over b, of the share of splits on which a overfits, has its
    generating objects in training, and has at most |b - a| of the objects of a - b there.

    >>> es(["01", "01", "00", "10"], ell=2).Q("1/2")
    Fraction(2, 3)
    """
    graph = Graph(algorithms)
    return SumOfTerms.listed("es", Splits.checked(graph.matrix.L, ell), source_terms(graph).items())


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
        if self._counts.outsiders:  # their terms do not fall as eps grows
            self._choices.append(sc(matrix, ell))

    def tail(self, eps: mpq) -> mpq:
        return min(choice.tail(eps) for choice in self._choices)

    def shares(self, eps: mpq) -> Mapping[Algorithm, mpq]:
        return min(self._choices, key=lambda choice: choice.tail(eps)).shares(eps)

    def bracket(self) -> Bracket:
        """Certain bounds on the pessimistic Q and its quantiles from both sides."""
        return Bracket(self._contest, [self._counts])
