"""Pictures of a joint law, of an error matrix and of its graph."""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate
from statistics import fmean
from typing import TYPE_CHECKING, Any

from exactbounds.errors import InputError
from exactbounds.exact.rationals import at_least
from exactbounds.laws.law import Law
from exactbounds.plots.chart import GAP, Cells, Chart, Curve, Point, integer_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from exactbounds.matrices.graph import Graph

_FAINTEST = 500  # A cell this many times less likely than the likeliest would be drawn white.
_LEGIBLE_LAYER = 120


def joint_law(law: Law, *, title: str = "", ax: Axes | None = None) -> Chart:
    """P[training errors, control errors] in shades of grey, cut to the part that is not white.

    >>> import exactbounds as eb
    >>> joint_law(eb.overfitting(eb.family("single", L=4, m=1), ell=2)).cells.values.tolist()
    [[0.0, 0.5], [0.5, 0.0]]
    """
    import numpy as np
    from gmpy2 import mpfr

    if not isinstance(law, Law):
        raise InputError("a figure needs a law with numbers for all its parameters")
    counts, total = law.counts
    largest, whole = max(counts.values()), mpfr(total)
    cells = {cell: float(n / whole) for cell, n in counts.items() if n * _FAINTEST >= largest}
    trains, controls = np.array(list(cells)).T
    values = np.zeros((np.ptp(controls) + 1, np.ptp(trains) + 1))
    values[controls - controls.min(), trains - trains.min()] = list(cells.values())
    left, right, bottom, top = map(
        int, (trains.min(), trains.max(), controls.min(), controls.max())
    )
    return Chart(
        "training errors",
        "control errors",
        (left - 0.5, right + 0.5),
        (bottom - 0.5, top + 0.5),
        cells=Cells(values, float(values.max()), "probability"),
        title=title,
        x_ticks=integer_ticks(left, right),
        y_ticks=integer_ticks(bottom, top),
    ).draw(ax)


def error_matrix(
    matrix: Any, *, sort: bool = False, title: str = "", ax: Axes | None = None
) -> Chart:
    """The matrix with its errors in black. `sort` orders rows and columns by their errors.

    >>> error_matrix(["01", "11"], sort=True).cells.values.tolist()
    [[1.0, 1.0], [0.0, 1.0]]
    """
    from exactbounds.matrices.error_matrix import as_matrix

    errors = as_matrix(matrix).array
    if sort:
        errors = errors[(-errors.sum(axis=1)).argsort(kind="stable")]
        errors = errors[:, errors.sum(axis=0).argsort(kind="stable")]
    L, D = errors.shape
    return Chart(
        "algorithms, best first" if sort else "algorithm",
        "objects, hardest first" if sort else "object",
        (-0.5, D - 0.5),
        (L - 0.5, -0.5),
        cells=Cells(errors.astype("float32"), 1),
        title=title,
        x_ticks=integer_ticks(0, D - 1),
        y_ticks=integer_ticks(0, L - 1),
    ).draw(ax)


def graph(
    matrix: Any, *, layers: int | None = None, title: str = "", ax: Axes | None = None
) -> Chart:
    """The splitting-connectivity graph, with an algorithm's number of errors as its height.

    It shows the lowest `layers`: by default, up to the first one too crowded to be legible.

    >>> graph(["011", "001"]).curves[1].points
    [(0.5, 0), (0.5, 1), (0.5, 2)]
    """
    from exactbounds.matrices.graph import Graph

    whole = matrix if isinstance(matrix, Graph) else Graph(matrix)
    if layers is None:
        widest = accumulate(map(len, whole.layers.values()), max)
        layers = max(2, sum(width <= _LEGIBLE_LAYER for width in widest))
    shown = list(whole.layers)[: at_least(1, layers, "layers")]
    places = _places(whole, shown)
    ends = [(places[a], places[b], GAP) for a, b, _ in whole.edges if b in places]
    curves = [Curve([point for edge in ends for point in edge], "edges")] if ends else []
    part = f", the lowest {len(shown)} of {len(whole.layers)} layers"
    return Chart(
        "algorithms" + part * (len(shown) < len(whole.layers)),
        "errors",
        (0, 1),
        (shown[0] - 0.5, shown[-1] + 0.5),
        [*curves, Curve(list(places.values()), "nodes")],
        title=title,
        x_ticks=(),
        y_ticks=integer_ticks(shown[0], shown[-1]),
    ).draw(ax)


def _places(whole: Graph, shown: list[int]) -> dict[int, Point]:
    """Each layer spread evenly, in the order of the mean place of the neighbours below."""
    below = defaultdict(list)
    for lower, upper, _ in whole.edges:
        below[upper].append(lower)
    places: dict[int, Point] = {}
    for errors in shown:
        pulls = {a: fmean([places[b][0] for b in below[a]] or [0.5]) for a in whole.layers[errors]}
        for rank, a in enumerate(sorted(pulls, key=pulls.__getitem__)):
            places[a] = ((rank + 0.5) / len(pulls), errors)
    return places
