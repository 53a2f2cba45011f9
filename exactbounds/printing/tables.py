"""One table, written as text, CSV, JSON, booktabs LaTeX or HTML."""

from __future__ import annotations

import csv
import html
import io
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactbounds.errors import InputError
from exactbounds.exact.rationals import fraction_text
from exactbounds.printing.decimals import decimal, number_text
from exactbounds.printing.escaping import escape
from exactbounds.printing.style import Style

Cell = str | int | Fraction | float | bool | None

_SPREADSHEET_FORMULA_STARTS = ("=", "+", "-", "@")
_LARGEST_JSON_INTEGER_BITS = 14_000  # Python's own reader stops at 4300 digits
_ROWS_ON_A_PAGE = 40


@dataclass(frozen=True)
class Table:
    """Rows of exact numbers and text under named columns.

    A fraction is rounded once, from its exact value, when the table is written.

    >>> table = Table(["eps", "Q"], [[Fraction(1, 10), Fraction(5, 6)]])
    >>> print(table)
    eps         Q
    0.1  0.833333
    >>> table.render("csv", exact=True).split()
    ['eps,Q', '1/10,5/6']
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def render(self, format: str = "text", digits: int = 6, exact: bool = False) -> str:
        """Write the table as text, csv, json or latex, fractions as decimals unless `exact` is set.

        JSON is always exact.
        """
        if format == "json":
            return json.dumps(self.records(), indent=2) + "\n"
        writers = {"text": self._text, "csv": self._csv, "latex": self._latex}
        if format not in writers:
            raise InputError(f"unknown table format {format!r}; choose from text, csv, json, latex")
        return writers[format](self._written_rows(digits, exact))

    def records(self) -> list[dict[str, Cell]]:
        """One dictionary a row, ready for JSON, with fractions as "p/q"."""
        return [dict(zip(self.columns, map(_json_cell, row), strict=True)) for row in self.rows]

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        head = _html_row("th", self.columns)
        body = "".join(_html_row("td", row) for row in self._written_rows())
        # The classes keep MathJax from reading a dollar sign in a cell as the start of a formula.
        opening = '<table class="tex2jax_ignore mathjax_ignore">'
        return f"{opening}<thead>{head}</thead><tbody>{body}</tbody></table>"

    def _written_rows(self, digits: int = 6, exact: bool = False) -> list[list[str]]:
        return [[_written(cell, digits, exact) for cell in row] for row in self.rows]

    def _numeric_columns(self) -> list[bool]:
        return [
            any(_is_number(row[column]) for row in self.rows) for column in range(len(self.columns))
        ]

    def _text(self, written: list[list[str]]) -> str:
        lines = [[_printable(text) for text in row] for row in (self.columns, *written)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        pads = [str.rjust if numeric else str.ljust for numeric in self._numeric_columns()]
        padded = (
            [pad(text, width) for pad, text, width in zip(pads, line, widths, strict=True)]
            for line in lines
        )
        return "".join("  ".join(line).rstrip() + "\n" for line in padded)

    def _csv(self, written: list[list[str]]) -> str:
        output = io.StringIO()
        writer = csv.writer(output, lineterminator="\n")
        writer.writerow(map(_inert, self.columns))
        for row, texts in zip(self.rows, written, strict=True):
            cells = zip(row, texts, strict=True)
            writer.writerow(text if _is_number(cell) else _inert(text) for cell, text in cells)
        return output.getvalue()

    def _latex(self, written: list[list[str]]) -> str:
        alignment = "".join("r" if numeric else "l" for numeric in self._numeric_columns())
        long = len(written) > _ROWS_ON_A_PAGE
        environment = "longtable" if long else "tabular"
        body = (map(_latex_cell, *pair) for pair in zip(self.rows, written, strict=True))
        lines = [
            rf"\begin{{{environment}}}{{{alignment}}}",
            r"\toprule",
            " & ".join(map(_latex_heading, self.columns)) + r" \\",
            r"\midrule \endhead" if long else r"\midrule",
            *(" & ".join(row) + r" \\" for row in body),
            r"\bottomrule",
            rf"\end{{{environment}}}",
        ]
        return "\n".join(lines) + "\n"


def _is_number(cell: Cell) -> bool:
    return not (cell is None or isinstance(cell, str | bool))


def _written(cell: Cell, digits: int, exact: bool) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return decimal(Fraction(str(cell)), digits) if math.isfinite(cell) else str(cell)
    return number_text(cell) if exact or isinstance(cell, int) else decimal(cell, digits)


def _json_cell(cell: Cell) -> Cell:
    if isinstance(cell, int):
        return cell if cell.bit_length() <= _LARGEST_JSON_INTEGER_BITS else number_text(cell)
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    return cell if cell is None or isinstance(cell, str) else fraction_text(cell)


def _printable(text: str) -> str:
    """Blank out line breaks and the control characters that would drive a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _inert(text: str) -> str:
    """Keep a spreadsheet from running a cell of text as a formula."""
    text = _printable(text)
    return "'" + text if text.lstrip().startswith(_SPREADSHEET_FORMULA_STARTS) else text


def _html_row(tag: str, texts: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"


def _latex_heading(name: str) -> str:
    letter = Style().letter(name) if name.isidentifier() else None
    return escape(name) if letter is None or r"\mathit" in letter else f"${letter}$"


def _latex_cell(cell: Cell, text: str) -> str:
    if not _is_number(cell):
        return escape(text)
    mantissa, _, exponent = text.partition("e")
    return rf"${mantissa} \cdot 10^{{{int(exponent)}}}$" if exponent else f"${text}$"
