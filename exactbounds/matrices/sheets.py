"""A delimited text file or a spreadsheet, split into cells of text."""

from __future__ import annotations

import csv
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from exactbounds.errors import InputError, LimitError, unknown_name
from exactbounds.output_files import AnyPath, as_path

MAX_FILE_BYTES = 1 << 28
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "?", "-"})
"""How a missing value is written, in lower case."""

HEADER_OPTION = "--header or --no-header (header=True or False in Python)"

_DELIMITERS = ("\t", ";", ",", "|")  # a comma beside tabs or semicolons is a decimal comma
_LINES_SAMPLED = 25
_COMMENT = re.compile(r"#( |$)")

Table = TypeVar("Table")


class Row(NamedTuple):
    """The cells of one line, with no space around them and no empty ones at the end."""

    line: int
    cells: list[str]


class Sheet(NamedTuple):
    """The rows that are not empty. `margin` empty columns on the left have been cut off."""

    path: str
    rows: list[Row]
    delimiter: str  # "" for a spreadsheet
    margin: int
    is_padded: bool  # whether empty cells followed the last one, as they do in any spreadsheet

    def place(self, row: Row, cell: int) -> str:
        """Where a cell is, counting from 1 as an editor does."""
        return f"{self.path}, line {row.line}, column {self.margin + cell + 1}"


def usual_width(rows: Iterable[Row]) -> int:
    """The most common number of cells; if several, the largest."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width))


def read_sheet(path: AnyPath, table: str | None = None) -> Sheet:
    """The cells of an .xlsx file, or of UTF-8 text that may be gzipped.

    Text is split at tabs, semicolons, commas, bars or spaces. `table` names one of several sheets.
    """
    content = read_bytes(path)
    if content.startswith(b"PK\x03\x04"):
        delimiter, rows = "", choose_table(path, _workbook(path, content), table)
    elif table is not None:
        raise InputError(f"{path} is plain text, so it has no table {table!r}")
    else:
        delimiter, rows = _delimited(path, content)
    if not rows:
        raise InputError(f"{path} is empty")
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    if margin:
        rows = [Row(line, cells[margin:]) for line, cells in rows]
    is_padded = content.rstrip(b"\r\n ").endswith(delimiter.encode())
    return Sheet(str(path), rows, delimiter, margin, is_padded)


def read_bytes(path: AnyPath) -> bytes:
    """The content of a file, unpacked if its name ends in .gz."""
    try:
        with (gzip.open if as_path(path).suffix.lower() == ".gz" else open)(path, "rb") as file:
            content: bytes = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}") from error
    check_size(path, len(content))
    return content


def check_size(path: AnyPath, unpacked: int) -> None:
    """Refuse a file that is too large once it is unpacked."""
    if unpacked > MAX_FILE_BYTES:
        raise LimitError(f"{path} is past the limit of {MAX_FILE_BYTES >> 20} MiB, unpacked")


def choose_table(path: AnyPath, tables: Mapping[str, Table], name: str | None) -> Table:
    """The named table of a file, or its only one."""
    if name is not None:
        if name not in tables:
            raise unknown_name("table", name, tables)
        return tables[name]
    if not tables:
        raise InputError(f"{path} holds no table")
    if len(tables) > 1:
        raise InputError(
            f"{path} holds several tables ({', '.join(map(repr, tables))}); "
            "name one with --table (table= in Python)"
        )
    return next(iter(tables.values()))


def _delimited(path: AnyPath, content: bytes) -> tuple[str, list[Row]]:
    if b"\0" in content:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV (UTF-8) or as .xlsx")
    text = io.StringIO(content.decode("utf-8-sig", "backslashreplace"), newline=None)
    lines = ["" if _COMMENT.match(line) else line for line in text]
    try:
        delimiter = _delimiter([line for line in lines if line.strip()][-_LINES_SAMPLED:])
        if delimiter == " ":
            lines = [" ".join(line.split()) for line in lines]
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return delimiter, list(_filled((reader.line_num, cells) for cells in reader))
    except csv.Error as error:
        raise InputError(f"cannot read {path}: {error}; is a quotation mark left open?") from error


def _delimiter(lines: list[str]) -> str:
    """The first delimiter that splits most of these lines, or at least the last."""
    for delimiter in _DELIMITERS:
        split = [len(next(csv.reader([line.strip()], delimiter=delimiter))) > 1 for line in lines]
        if split and 2 * sum(split) + split[-1] > len(split):
            return delimiter
    return " "


def _workbook(path: AnyPath, content: bytes) -> dict[str, list[Row]]:
    """The sheets that are not empty."""
    from openpyxl import load_workbook

    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).filelist
        check_size(path, sum(part.file_size for part in parts))
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs record them wrongly
                texts = (["" if v is None else str(v) for v in row] for row in sheet.values)
                sheets[sheet.title] = list(_filled(enumerate(texts, 1)))
    except LimitError:
        raise
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise InputError(f"cannot read {path} as an .xlsx workbook: {error}") from error
    return {title: rows for title, rows in sheets.items() if rows}


def _filled(lines: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, raw in lines:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)
