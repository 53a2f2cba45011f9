"""Frey's two experiments on model families, which need no sampling here."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactbounds.exact.searching import first_true
from exactbounds.experiments.result import Experiment
from exactbounds.families.catalogue import family
from exactbounds.laws.dispatch import overfitting
from exactbounds.laws.subsets import random_subset
from exactbounds.parallel import map_parts
from exactbounds.plots import q_against, q_against_eps
from exactbounds.printing.tables import Cell, Table

if TYPE_CHECKING:
    from concurrent.futures import Executor

_METHODS = ("pessimistic", "randomized", "optimistic")
_TABULATED = [Fraction(i, 20) for i in range(6)]
_PRINTED_SIZES = {2: 2, 4: 7, 6: 39, 8: 378}  # Frey's number of random algorithms for each radius


def three_methods(*, executor: Executor | None = None) -> Experiment:
    """Q against eps for the three methods on a monotone chain (Frey 2013, Figure 1), exactly.

    >>> [round(float(Q), 6) for Q in three_methods().table.rows[1]]
    [0.05, 0.325598, 0.274692, 0.22098]
    """
    columns = list(map_parts(_chain_values, _METHODS, executor, "methods"))
    rows = list(zip(_TABULATED, *columns, strict=True))
    chart = q_against_eps({method: _chain_law(method) for method in _METHODS}, eps=(0, "0.25"))
    caption = (
        "Frey 2013, Figure 1: exact Q of the monotone chain; L = 100, ell = 60, m = 20, D = 40."
    )
    return Experiment(caption, Table(["eps", *_METHODS], rows), [chart])


def _chain_law(method: str) -> Any:
    return overfitting(family("monotone-chain", L=100, m=20, D=40), 60, method)


def _chain_values(method: str) -> list[Fraction]:
    return list(map(_chain_law(method).Q, _TABULATED))


def ball_layers(*, executor: Executor | None = None) -> Experiment:
    """Layers of a ball against sets of unrelated algorithms (Frey 2013), exactly.

    >>> ball_layers().table.rows[1][:2]
    [4, 35501]
    """
    rows = list(map_parts(_ball_row, list(_PRINTED_SIZES), executor, "radii"))
    columns = ["r", "size of B", "mean of B", "median of B", "n", "mean of R", "median of R"]
    means = {"ball layer": [row[2] for row in rows], "random set": [row[5] for row in rows]}
    caption = (
        "Frey 2013: the exact mean and median of delta; L = 50, ell = 25, m = 10; any method.\n"
        "B is the central layer of a ball of radius r. R is n random vectors with m errors.\n"
        'The printed "EOF" is the median, and the printed "eps: Q = 0.5" the 0.99 quantile.'
    )
    table = Table([*columns, "n with the median of B"], rows)
    return Experiment(caption, table, [q_against("r", _PRINTED_SIZES, means, quantity="eof")])


def _ball_row(r: int) -> list[Any]:
    n, ball = _PRINTED_SIZES[r], family("ball-layer", L=50, m=10, r=r)
    similar = overfitting(ball, 25)
    unrelated = random_subset(family("layer", L=50, m=10), n, 25, replace=True)
    figures: list[Cell] = [r, ball.size, similar.eof(), median := similar.quantile("1/2")]
    figures += [n, unrelated.eof(), unrelated.quantile("1/2")]
    sizes = _sizes_with_median(50, 10, 25, median)
    return [*figures, f"{sizes[0]}..{sizes[-1]}"]


def _sizes_with_median(L: int, m: int, ell: int, median: Fraction) -> range:
    """The n for which n random vectors with m errors have this median of delta."""
    layer = family("layer", L=L, m=m)

    def median_of(n: int) -> Fraction:
        return random_subset(layer, n, ell, replace=True).quantile("1/2")

    first = first_true(lambda n: median_of(n) >= median, 1, layer.size, guess=1)
    return range(first, first_true(lambda n: median_of(n) > median, 1, layer.size, guess=first))
