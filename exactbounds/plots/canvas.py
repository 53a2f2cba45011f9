"""Drawing charts with Matplotlib."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactbounds.plots.chart import Cells, Chart, Curve, Math, Pen, mark_size

_PANEL_INCHES = (3.4, 2.6)  # a column of a two-column journal
_MOST_CELLS_ACROSS = 2048  # more than the dots of a panel; Matplotlib takes 50 bytes for each cell
_MARKS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "d"}
_JOURNAL: dict[Any, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Serif"],
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.fontsize": 8,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "exactbounds",  # With no date, this makes a file repeatable.
}
_NO_DATE: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def image(charts: Sequence[Chart], file_format: str) -> bytes:
    """The charts side by side, as a PDF, PNG or SVG file."""
    width, height = _PANEL_INCHES
    output = io.BytesIO()
    with mpl.rc_context(_JOURNAL):
        figure = Figure(figsize=(width * len(charts), height))
        figure.subplots_adjust(wspace=0.25)
        for position, chart in enumerate(charts, 1):
            draw(chart, figure.add_subplot(1, len(charts), position))
        metadata = _NO_DATE.get(file_format)
        figure.savefig(output, format=file_format, dpi=300, bbox_inches="tight", metadata=metadata)
    return output.getvalue()


def draw(chart: Chart, ax: Axes) -> None:
    """Draw a chart on the axes, in the fonts that the caller has set."""
    handles = [(_draw_curve(curve, pen, ax), curve.label) for curve, pen in chart.styled()]
    if chart.cells is not None:
        _draw_cells(chart, chart.cells, ax)
    ax.set_yscale("log" if chart.log else "linear")
    if chart.x_ticks is not None:
        ax.set_xticks(chart.x_ticks)
    if chart.y_ticks is not None:
        ax.set_yticks(chart.y_ticks)
    ax.set(xlim=chart.x_range, ylim=chart.y_range, title=_text(chart.title))
    ax.set(xlabel=_text(chart.x_label), ylabel=_text(chart.y_label))
    if chart.legend_columns:
        ax.legend(
            [handle for handle, label in handles if label],
            [_text(label) for _, label in handles if label],
            ncols=chart.legend_columns,
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            borderaxespad=3.6,
            frameon=False,
            handlelength=2.6,
            handletextpad=0.5,
            columnspacing=1,
        )


def _draw_curve(curve: Curve, pen: Pen, ax: Axes) -> Any:
    xs, ys = zip(*curve.points, strict=True)
    style: dict[str, Any] = {"color": f"#{pen.colour}", "label": _text(curve.label)}
    if curve.kind == "area":
        return ax.fill(xs, ys, linewidth=pen.width, **style)[0]
    if curve.kind in ("marked", "nodes"):
        style |= {"marker": _MARKS[pen.mark], "markersize": mark_size(curve), "markeredgewidth": 0}
    if curve.kind == "steps":
        style["drawstyle"] = "steps-pre"
    style["linestyle"] = "none" if curve.kind == "nodes" else (0, pen.dashes)
    return ax.plot(xs, ys, linewidth=pen.width, **style)[0]


def _draw_cells(chart: Chart, cells: Cells, ax: Axes) -> None:
    shades = ax.imshow(
        cells.averaged(_MOST_CELLS_ACROSS),
        cmap="gray_r",
        vmin=0,
        vmax=cells.darkest,
        origin="lower",
        extent=(*chart.x_range, min(chart.y_range), max(chart.y_range)),
        aspect="auto",
        interpolation="antialiased",
    )
    if cells.label:
        ax.figure.colorbar(shades, ax=ax, label=_text(cells.label))


def _text(label: str) -> str:
    return str(label) if isinstance(label, Math) else label.replace("$", r"\$")
