"""Finding the 0/1 cells of a sheet among titles, a header and a column of object names."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbounds.errors import InputError
from exactbounds.matrices.error_matrix import Bits
from exactbounds.matrices.sheets import HEADER_OPTION, MISSING, Row, Sheet, usual_width

_NOT_A_BIT = 2
_WORDS = {"true": 1, "false": 0, "истина": 1, "ложь": 0, "wahr": 1, "falsch": 0}

_BIT = re.compile(r"\+?([01])(?:[.,]0*)?(?:e[-+]?0+)?|-(0)(?:[.,]0*)?(?:e[-+]?0+)?")
_WHOLE = re.compile(r"[-+]?\d+(?:[.,]0*)?")
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")

_NAMES_OPTION = "--row-names or --no-row-names (row_names=True or False in Python)"


class Layout(NamedTuple):
    """The cells that are data, and the names of their columns and rows where the file has any."""

    bits: Bits
    column_names: list[str] | None
    row_names: list[str] | None


def find_layout(sheet: Sheet, header: bool | None, row_names: bool | None) -> Layout:
    """Split a sheet into names and data. None means: tell from the cells, or refuse."""
    sheet = _without_remarks(sheet)
    ending_in_a_bit = [row for row in sheet.rows if _bit(row.cells[-1]) != _NOT_A_BIT]
    width = usual_width(ending_in_a_bit or sheet.rows)
    lines = [row for row in sheet.rows[1:] if len(row.cells) == width] or sheet.rows
    named = _has_names(lines, width) if row_names is None else row_names
    heading, body = _split_heading(sheet, width, named, header)
    if row_names is None:
        named = _settle_names(sheet, heading, body, width)
    if named and width == 1:
        raise InputError(f"{sheet.path} has only the column of names")
    if heading is not None and _is_wider(sheet, heading, width):
        raise _ragged(sheet, body[0], len(heading.cells), "the header has")
    top = body[0] if heading is None or len(heading.cells) < width - named else None
    bits = np.array([_row_bits(sheet, row, width, named, row is top) for row in body])
    return Layout(
        bits.astype(bool),
        _column_names(heading, width - named),
        [row.cells[0] for row in body] if named else None,
    )


@lru_cache(maxsize=1024)
def _bit(cell: str) -> int:
    """0 or 1, however it is spelt, or `_NOT_A_BIT`."""
    if match := _BIT.fullmatch(cell.lower()):
        return int(match[1] or match[2])
    return _WORDS.get(cell.lower(), _NOT_A_BIT)


def _is_word(cell: str) -> bool:
    """Whether a cell is text that cannot be a mistyped or missing entry."""
    return _bit(cell) == _NOT_A_BIT and cell.lower() not in MISSING and not _NUMBER.fullmatch(cell)


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., as programs number rows and columns."""
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))


def _are_names(cells: Sequence[str]) -> bool:
    """Whether the cells cannot be data, even data with a slip in it."""
    if 2 * sum(map(_is_word, cells)) > len(cells):
        return True
    others = sum(_bit(cell) == _NOT_A_BIT and cell.lower() not in MISSING for cell in cells)
    if len(set(cells)) < len(cells) or not others:
        return False
    return _counts_up(cells) or (others > 1 and 2 * others >= len(cells))


def _without_remarks(sheet: Sheet) -> Sheet:
    """The sheet without its last column, if that holds nothing but words."""
    width = len(sheet.rows[-1].cells)
    full = [row.cells for row in sheet.rows if len(row.cells) == width]
    is_table = width > 1 and len(full) > max(1, len(sheet.rows) / 2)
    if not is_table or not all(_is_word(cells[-1]) for cells in full):
        return sheet
    cut = [Row(line, cells[:-1] if len(cells) == width else cells) for line, cells in sheet.rows]
    return sheet._replace(rows=cut)


def _has_names(rows: list[Row], width: int) -> bool:
    """Whether the first cells are names or whole numbers, not a column of scores."""
    cells = [row.cells[0] for row in rows]
    scores = any(_NUMBER.fullmatch(cell) and not _WHOLE.fullmatch(cell) for cell in cells)
    return width > 1 and _are_names(cells) and not scores


def _is_heading(row: Row, width: int, named: bool) -> bool:
    """Whether a row above the data is a title or a header."""
    first, *rest = row.cells
    if len(row.cells) == width:
        return _are_names(rest if named or not first else row.cells)
    if named and len(row.cells) == width - 1 and _are_names(row.cells):
        return True
    if named and rest:
        return any(map(_is_word, rest)) or _are_names(rest)
    return any(map(_is_word, row.cells))


def _split_heading(
    sheet: Sheet, width: int, named: bool, header: bool | None
) -> tuple[Row | None, list[Row]]:
    """The last row above the data, if any, and the rows of data."""
    rows, start = sheet.rows, 0
    while start < len(rows) and _is_heading(rows[start], width, named):
        cells = rows[start].cells
        if header is False and len(cells) == width:
            break
        start += 1
        if len(cells) == width and not any(map(_is_word, cells[named:])):
            break  # a second row of numbers is no heading
    has_header = start > 0 and len(rows[start - 1].cells) >= width - named
    if start < len(rows) and not has_header and header is not False:
        start += header or _is_numbered_header(sheet, rows[start:], width, named)
    if start == len(rows):
        raise InputError(f"{sheet.path} has no rows of 0 and 1 (1 is an error)")
    return (rows[start - 1] if start else None), rows[start:]


def _is_numbered_header(sheet: Sheet, rows: list[Row], width: int, named: bool) -> bool:
    """Whether the first row is the header `0,1` or `0`, which looks like data."""
    first, *body = rows
    cornered = not first.cells[0] and _counts_up([row.cells[0] for row in body])
    cells = first.cells[named or cornered :]
    if not body or len(first.cells) != width or cells not in (["0"], ["0", "1"]):
        return False
    if not first.cells[0]:
        return True
    if all(cell not in ("0", "1") for row in body for cell in row.cells[named:]):
        return True  # the data are spelt in another way
    if named and all(map(_NUMBER.fullmatch, (row.cells[0] for row in rows))):
        return False  # the row has a number like the others
    doubt = (
        f"{sheet.path}, line {first.line}: {', '.join(cells)} may be a header or the first object"
    )
    if len(cells) > 1:
        raise InputError(f"{doubt}; say which with {HEADER_OPTION}")
    warnings.warn(f"{doubt}; read as an object. Say which with {HEADER_OPTION}", stacklevel=5)
    return False


def _settle_names(sheet: Sheet, heading: Row | None, body: list[Row], width: int) -> bool:
    """Whether the first column holds the objects' names, now that the header is known."""
    first = [row.cells[0] for row in body]
    cornered = heading is not None and len(heading.cells) == width and not heading.cells[0]
    if width > 1 and first == ["0", "1"] and not cornered:
        raise InputError(
            f"{sheet.path}: the first column, 0 and 1, may be the objects' numbers or an "
            f"algorithm; say which with {_NAMES_OPTION}"
        )
    return _has_names(body, width) or (cornered and _counts_up(first))


def _is_wider(sheet: Sheet, heading: Row, width: int) -> bool:
    """Whether a header names more columns than the rows fill. A title may have more words."""
    is_prose = sheet.delimiter == " " or any(" " in cell for cell in heading.cells)
    return len(heading.cells) > width and (sheet.is_padded or not is_prose)


def _column_names(heading: Row | None, columns: int) -> list[str] | None:
    if heading is None or len(heading.cells) not in (columns, columns + 1):
        return None
    return heading.cells[-columns:]


def _row_bits(sheet: Sheet, row: Row, width: int, named: bool, is_top: bool) -> NDArray[np.uint8]:
    bits = bytes(map(_bit, row.cells[named:]))
    if (at := bits.find(_NOT_A_BIT)) >= 0 and at + named < width:
        cell = row.cells[at + named]
        hint = ""
        if cell and is_top:
            hint += "; if this line is a header, say --header (header=True in Python)"
        if cell and at + named == 0:
            hint += "; if this column holds names, say --row-names (row_names=True in Python)"
        found = f"{cell[:30]!r}" if cell else "an empty cell"
        raise InputError(f"{sheet.place(row, at + named)}: expected 0 or 1, found {found}{hint}")
    if len(row.cells) != width:
        raise _ragged(sheet, row, width, "the other rows have")
    return np.frombuffer(bits, np.uint8)


def _ragged(sheet: Sheet, row: Row, width: int, others: str) -> InputError:
    length = len(row.cells)
    fault = "an empty or missing cell" if length < width else "a cell too many"
    return InputError(
        f"{sheet.place(row, min(length, width))}: {fault}; this row has {length}, {others} {width}"
    )
