"""A figure as plain data, and the one style in which both Matplotlib and pgfplots draw it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from exactbounds.output_files import AnyPath

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

GAP = (math.nan, math.nan)
"""A point that lifts the pen."""

Point = tuple[float, float]
Range = tuple[float, float]


class Math(str):
    r"""A label that is typeset as LaTeX, such as ``Math(r"$Q_\varepsilon$")``.

    Every other label is plain text, and stays text whatever characters it has.
    """

    __slots__ = ()


@dataclass(frozen=True)
class Curve:
    """Points and the way to join them.

    ``steps`` holds each height on the interval that ends at its point, as P[delta >= eps] does.
    ``area`` fills the polygon. ``edges`` are thin grey lines and ``nodes`` unjoined dots.
    """

    points: Sequence[Point] = field(repr=False)
    kind: Literal["line", "marked", "steps", "area", "edges", "nodes"]
    label: str = ""


@dataclass(frozen=True)
class Cells:
    """A grid in shades of grey, from white at 0 to black at `darkest`.

    The grid fills the chart, with y rising along i and x along j in ``values[i, j]``.
    A `label` asks for a colour bar.
    """

    values: NDArray[np.floating[Any]] = field(repr=False)
    darkest: float
    label: str = ""

    def averaged(self, most: int) -> NDArray[np.floating[Any]]:
        """The values, with neighbours averaged to leave at most so many rows and columns."""
        import numpy as np

        values = self.values
        for axis, size in enumerate(values.shape):
            cuts = np.linspace(0, size, min(size, most) + 1).round().astype(int)
            sums = np.add.reduceat(values, cuts[:-1], axis)
            values = sums / np.expand_dims(np.diff(cuts), 1 - axis)
        return values


@dataclass(frozen=True)
class Chart:
    """One panel of a figure. A range that is given from high to low turns its axis over."""

    x_label: str
    y_label: str
    x_range: Range
    y_range: Range
    curves: Sequence[Curve] = ()
    cells: Cells | None = None
    title: str = ""
    log: bool = False
    x_ticks: Sequence[int] | None = None
    y_ticks: Sequence[int] | None = None

    def draw(self, ax: Axes | None) -> Chart:
        """Draw the chart on Matplotlib axes, if there are any, and return it."""
        if ax is not None:
            from exactbounds.plots.canvas import draw

            draw(self, ax)
        return self

    def save(self, path: AnyPath) -> None:
        """Write the chart as .pdf, .png, .svg, or .tex for pgfplots."""
        from exactbounds.plots.files import save

        save(self, path)

    def _repr_svg_(self) -> str:
        from exactbounds.plots.files import render

        return render(self, "notebook.svg").decode()

    @property
    def legend_columns(self) -> int:
        """How many labels fit side by side under the panel; 0 when there is no legend."""
        labels = [curve.label for curve in self.curves if curve.label]
        if not labels:
            return 0
        fitting = max(1, min(3, 56 // (max(map(_printed_length, labels)) + 7)))
        rows = math.ceil(len(labels) / fitting)
        return math.ceil(len(labels) / rows)

    def styled(self) -> Iterator[tuple[Curve, Pen]]:
        """Each curve with its pen."""
        pens = cycle(PENS)
        for curve in self.curves:
            yield curve, FIXED_PENS.get(curve.kind) or next(pens)


class Pen(NamedTuple):
    """A colour, with dashes and a mark that tell curves apart without it."""

    colour: str
    dashes: tuple[float, ...] = ()
    mark: Literal["circle", "square", "triangle", "diamond"] = "circle"
    width: float = 1.0


# The colours are those of Okabe and Ito, which colour-blind readers can tell apart.
PENS = (
    Pen("000000"),
    Pen("0072B2", (4, 1.5), "square"),
    Pen("D55E00", (1, 1.2), "triangle"),
    Pen("009E73", (5, 1.2, 1, 1.2), "diamond"),
    Pen("CC79A7", (2, 1)),
    Pen("E69F00", (8, 2), "square"),
    Pen("56B4E9", (4, 1, 1, 1, 1, 1), "triangle"),
    Pen("777777", (1, 2.5), "diamond"),
)
FIXED_PENS = {
    "area": Pen("BBBBBB"),
    "edges": Pen("888888", width=0.35),
    "nodes": Pen("000000"),
}


def _printed_length(label: str) -> int:
    return len(
        re.sub(r"\\[a-zA-Z]*(?=[a-zA-Z])|[${}_^]", "", label) if isinstance(label, Math) else label
    )


def mark_size(curve: Curve) -> float:
    """The diameter of a curve's marks in points: smaller when there are many."""
    return min(3.5, max(1.2, 30 / math.sqrt(len(curve.points))))


def integer_ticks(low: int, high: int) -> list[int]:
    """At most eight round integers from `low` to `high`.

    >>> integer_ticks(3, 27)
    [5, 10, 15, 20, 25]
    """
    steps = (unit * 10**power for power in range(len(str(high - low)) + 1) for unit in (1, 2, 5))
    step = next(step for step in steps if high - low < 8 * step)
    return list(range(-(-low // step) * step, high + 1, step))
