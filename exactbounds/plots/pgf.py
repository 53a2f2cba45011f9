"""Writing charts as pgfplots code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from exactbounds.plots.chart import Cells, Chart, Curve, Math, Pen, mark_size
from exactbounds.printing.escaping import escape

_MOST_CELLS_ACROSS = 150  # TeX's memory holds no finer grid
_WIDTH, _HEIGHT, _PITCH = 190, 145, 235  # of the axes, and from panel to panel, in points
_MARKS = {"circle": "*", "square": "square*", "triangle": "triangle*", "diamond": "diamond*"}
_OPENING = r"""% Compile this file by itself, or \input it in a document that loads pgfplots.
\ifdefined\pgfplotsset\def\endofchart{}\else
  \documentclass{article}FONTS\usepackage[margin=1cm]{geometry}\usepackage{pgfplots}%
  \pgfplotsset{compat=1.16}\pagestyle{empty}\begin{document}%
  \noindent\def\endofchart{\end{document}}%
\fi
\begin{tikzpicture}[font=\footnotesize]
\pgfplotsset{compat=1.16}"""
_CLOSING = "\\end{tikzpicture}%\n\\endofchart\n"


def document(charts: Sequence[Chart]) -> str:
    """The charts side by side, as a file that compiles by itself and can also be input."""
    lines: list[str] = []
    for position, chart in enumerate(charts):
        if chart.cells is not None:
            lines.extend(_rectangles(chart, chart.cells, position))
        lines.append("\\begin{axis}[\n  " + ",\n  ".join(_axis_options(chart, position)) + "]")
        for curve, pen in chart.styled():
            lines.extend(_plot(curve, pen))
        lines.append(r"\end{axis}")
    body = "\n".join(lines)
    fonts = "" if body.isascii() else r"\usepackage[T2A]{fontenc}"  # only Russian is not escaped
    return "\n".join([_OPENING.replace("FONTS", fonts), body, _CLOSING])


def _axis_options(chart: Chart, position: int) -> Iterator[str]:
    yield f"at={{({position * _PITCH}pt,0pt)}}, scale only axis"
    yield f"width={_WIDTH}pt, height={_HEIGHT}pt"
    yield "axis on top, unbounded coords=jump, scaled ticks=false"
    yield "tick align=outside, tick pos=left"
    yield "tick label style={/pgf/number format/.cd, fixed, precision=5, 1000 sep={}}"
    yield f"title={{{_text(chart.title)}}}"
    for axis, label, (first, last), ticks in (
        ("x", chart.x_label, chart.x_range, chart.x_ticks),
        ("y", chart.y_label, chart.y_range, chart.y_ticks),
    ):
        yield f"{axis}label={{{_text(label)}}}"
        yield f"{axis}min={min(first, last):.9g}, {axis}max={max(first, last):.9g}"
        if first > last:
            yield f"{axis} dir=reverse"
        if ticks is not None:
            yield f"{axis}tick=" + (f"{{{','.join(map(str, ticks))}}}" if ticks else r"\empty")
    if chart.log:
        yield "ymode=log"
    if chart.legend_columns:
        yield f"legend columns={chart.legend_columns}, legend cell align=left"
        yield "legend style={at={(0.5,-0.22)}, anchor=north, draw=none, column sep=3pt}"
    if chart.cells is not None and chart.cells.label:
        yield "colormap={shades}{gray=(1) gray=(0)}, colorbar"
        yield f"point meta min=0, point meta max={chart.cells.darkest:.6g}"
        yield "colorbar style={width=8pt, at={(1.04,1)}, ylabel={" + _text(chart.cells.label) + "}}"


def _plot(curve: Curve, pen: Pen) -> Iterator[str]:
    red, green, blue = bytes.fromhex(pen.colour)
    options = [
        f"color={{rgb,255:red,{red};green,{green};blue,{blue}}}",
        f"line width={pen.width}pt",
    ]
    if pen.dashes:
        pattern = (f"{('on', 'off')[i % 2]} {length}pt" for i, length in enumerate(pen.dashes))
        options.append("dash pattern=" + " ".join(pattern))
    if curve.kind in ("marked", "nodes"):
        options.append(f"mark={_MARKS[pen.mark]}, mark size={mark_size(curve) / 2:.2f}pt")
        options.append("mark options={solid, line width=0pt}")
    by_kind = {"steps": "const plot mark right", "area": "fill, area legend", "nodes": "only marks"}
    if curve.kind in by_kind:
        options.append(by_kind[curve.kind])
    if not curve.label:
        options.append("forget plot")
    yield f"\\addplot[{', '.join(options)}] coordinates {{"
    yield from (f"  ({x:.9g},{y:.6g})" for x, y in curve.points)
    yield "};"
    if curve.label:
        yield f"\\addlegendentry{{{_text(curve.label)}}}"


def _rectangles(chart: Chart, cells: Cells, position: int) -> Iterator[str]:
    """One rectangle for each run of equal shades, to be drawn under the axes of this panel."""
    import numpy as np

    values = cells.averaged(_MOST_CELLS_ACROSS)[:: -1 if chart.y_range[0] > chart.y_range[1] else 1]
    ys = np.linspace(0, _HEIGHT, values.shape[0] + 1)
    xs = np.linspace(0, _WIDTH, values.shape[1] + 1) + position * _PITCH
    yield r"\begin{pgfscope}\def\cell#1 #2 #3 #4 #5;{\pgfsetfillcolor{black!#1}%"
    yield r"  \pgfpathrectanglecorners{\pgfqpoint{#2pt}{#3pt}}{\pgfqpoint{#4pt}{#5pt}}%"
    yield r"  \pgfusepathqfill}"
    for i, row in enumerate(np.rint(100 * values / cells.darkest).astype(int).tolist()):
        start = 0
        for shade, run in groupby(row):
            stop = start + len(list(run))
            if shade:
                yield f"\\cell{shade} {xs[start]:.2f} {ys[i]:.2f} {xs[stop]:.2f} {ys[i + 1]:.2f};"
            start = stop
    yield r"\end{pgfscope}"


def _text(label: str) -> str:
    return label if isinstance(label, Math) else escape(label)
