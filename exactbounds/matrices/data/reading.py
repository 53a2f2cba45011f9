"""Reading a table of features and labels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from exactbounds.errors import InputError, unknown_name
from exactbounds.matrices.data.numerals import MARKS, is_number, number, proven_mark
from exactbounds.matrices.data.points import Dataset
from exactbounds.matrices.error_matrix import Bits, Floats
from exactbounds.matrices.sheets import HEADER_OPTION, MISSING, Row, Sheet, read_sheet, usual_width
from exactbounds.output_files import AnyPath

Column: TypeAlias = str | int
"""A name in the header, or a position: 1 is the first column and -1 the last."""

_ROW_NAMES = ("", "#", "id", "index", "unnamed: 0")


class _Table(NamedTuple):
    """The rows of data, all as wide as `names`."""

    sheet: Sheet
    names: list[str]
    rows: list[Row]

    def position(self, column: Column) -> int:
        keys = [name.casefold() for name in self.names]
        text = str(column).strip()
        for known, wanted in (self.names, text), (keys, text.casefold()):
            if isinstance(column, str) and wanted in known:
                if known.count(wanted) > 1:
                    raise InputError(f"{self.sheet.path} has several columns named {text!r}")
                return known.index(wanted)
        if not text.removeprefix("-").isdecimal():
            raise InputError(f"{self.sheet.path}: {unknown_name('column', text, self.names)}")
        if not 1 <= abs(int(text)) <= len(keys):
            raise InputError(f"{self.sheet.path} has no column {text}; they are 1 to {len(keys)}")
        return int(text) - 1 if int(text) > 0 else len(keys) + int(text)

    def has_values(self, at: int) -> bool:
        return any(row.cells[at] for row in self.rows)

    def fault(self, cell: str, columns: Sequence[int], complaint: str) -> InputError:
        """The error that names the first place of `cell` in these columns."""
        row, at = next((row, at) for row in self.rows for at in columns if row.cells[at] == cell)
        if cell.lower() in MISSING:
            complaint = (
                "a value is missing" + f" ({cell})" * bool(cell) + "; fill it in or drop the row"
            )
        return InputError(f"{self.sheet.place(row, at)} ({self.names[at]}): {complaint}")


def read_dataset(
    path: AnyPath,
    label: Column = -1,
    *,
    features: Column | Iterable[Column] | None = None,
    ignore: Column | Iterable[Column] = (),
    positive: object = None,
    header: bool | None = None,
    decimal: str | None = None,
    table: str | None = None,
) -> Dataset:
    """Numeric features and two classes from delimited text (perhaps gzipped) or an .xlsx file.

    A column is given by its name or its position, counting from 1. The features are by default all
    columns but the label, those in `ignore`, and a first one that is unnamed or called id or index.
    `positive` is the class, or list of classes, to set against the rest; of two classes it is by
    default the one that sorts last. `header` and `decimal` ("." or ",") settle what the file
    leaves open, and `table` names a sheet. A missing value is refused, with its place.
    """
    found = _table(read_sheet(path, table), str(label).strip(), header)
    label_at = found.position(label)
    left_out = {label_at, *map(found.position, _listed(ignore))}
    if features is None:
        left_out |= {0} if found.names[0].casefold() in _ROW_NAMES else set()
        columns = [at for at, name in enumerate(found.names) if name or found.has_values(at)]
    elif label_at in (columns := [found.position(column) for column in _listed(features)]):
        raise InputError(f"{found.names[label_at]!r} is the label, so it cannot be a feature")
    if not (columns := [at for at in columns if at not in left_out]):
        raise InputError(f"{path} has no column of features")
    classes = _classes(found, label_at, positive)
    names = tuple(found.names[at] for at in columns)
    return Dataset(_numbers(found, columns, decimal), classes, names, found.names[label_at])


def _listed(value: object) -> list[Column]:
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [each if isinstance(each, int) else str(each) for each in values]


def _table(sheet: Sheet, label: str, header: bool | None) -> _Table:
    width = usual_width(sheet.rows)
    start = next(i for i, row in enumerate(sheet.rows) if not _is_title(row, width, label))
    first, *rest = sheet.rows[start:]
    if header is None:
        header = (label in first.cells and not is_number(label)) or _is_header(sheet, first, rest)
    if header:
        short = len(first.cells) == width - 1  # R writes no name over the names of the rows
        names, rows = [""] * short + first.cells, rest
    else:
        names, rows = [f"column {at + 1}" for at in range(width)], [first, *rest]
    if not rows:
        raise InputError(f"{sheet.path} has a header but no data")
    if len(names) > len(first.cells) and len({row.cells[0] for row in rows}) < len(rows):
        raise InputError(f"{sheet.place(first, width - 1)}: the header lacks a name")
    for row in rows:
        if len(row.cells) > len(names):
            raise InputError(
                f"{sheet.place(row, len(names))}: a cell too many; expected {len(names)}"
            )
    padded = [Row(line, cells + [""] * (len(names) - len(cells))) for line, cells in rows]
    return _Table(sheet, names, padded)


def _is_title(row: Row, width: int, label: str) -> bool:
    """Whether a row is too short and too wordy to be the header or an object with gaps."""
    if len(row.cells) >= width or is_number(row.cells[0]):
        return False
    return len(row.cells) < width - 1 or (width <= 3 and label not in row.cells)


def _is_header(sheet: Sheet, first: Row, rest: Sequence[Row]) -> bool:
    """Whether the first row has words over columns of numbers."""
    over_numbers = [
        cell
        for cell, *below in zip(first.cells, *(row.cells for row in rest[:1]), strict=False)
        if all(is_number(each) or each.lower() in MISSING for each in below)
    ]
    words = [cell for cell in over_numbers if not is_number(cell) and cell.lower() not in MISSING]
    if words and len(words) == sum(cell.lower() not in MISSING for cell in over_numbers):
        return True
    numerals = [cell for cell in first.cells if is_number(cell)]
    counting = len(numerals) > 1 and numerals == list(map(str, range(len(numerals))))
    if words or counting or not numerals:
        raise InputError(
            f"{sheet.path}, line {first.line} may be a header or the first object; "
            f"say which with {HEADER_OPTION}"
        )
    return False


def _numbers(table: _Table, columns: Sequence[int], mark: str | None) -> Floats:
    cells = [row.cells[at] for row in table.rows for at in columns]
    distinct = dict.fromkeys(cells)
    if mark not in (None, *MARKS):
        raise InputError(f'the decimal mark is "." or ",", not {mark!r}')
    mark = mark or proven_mark(distinct) or _assumed_mark(table, columns, distinct)
    values = {cell: number(cell, mark) for cell in distinct}
    for cell, value in values.items():
        if value is None:
            hint = "leave a column out with --ignore (ignore= in Python)"
            hint = f"the decimal mark here is {mark!r}" if is_number(cell) else hint
            raise table.fault(cell, columns, f"expected a number, found {cell[:30]!r}; {hint}")
    return np.array([values[cell] for cell in cells], np.float64).reshape(-1, len(columns))


def _assumed_mark(table: _Table, columns: Sequence[int], cells: Iterable[str]) -> str:
    """A point, unless there is a comma, or a point in a file that semicolons mark as European."""
    for cell in filter(is_number, cells):
        if "," in cell or ("." in cell and table.sheet.delimiter == ";"):
            doubt = f"{cell} may have decimals or thousands; give --decimal (decimal= in Python)"
            raise table.fault(cell, columns, doubt)
    return "."


def _classes(table: _Table, at: int, positive: object) -> Bits:
    cells = [row.cells[at] for row in table.rows]
    classes = {cell: _class(cell) for cell in dict.fromkeys(cells)}
    for cell in classes:
        if cell.lower() in MISSING and not (cell == "-" and "+" in classes):
            raise table.fault(cell, [at], "")
    known = sorted(set(classes.values()), key=lambda name: (isinstance(name, str), name))
    shown = ", ".join([*classes][:8]) + ", ..." * (len(classes) > 8)
    place = f"{table.sheet.path}: the label {table.names[at]!r}"
    if positive is None and len(known) > 2:
        raise InputError(
            f"{place} has {len(known)} classes ({shown}); name the positive ones with --positive, "
            "or another column with --label (positive=, label= in Python)"
        )
    chosen = known[-1:] if positive is None else [_class(str(each)) for each in _listed(positive)]
    if not set(chosen) <= set(known):
        raise InputError(f"{place} has the classes {shown}, but not all of {positive!r}")
    if set(chosen) == set(known):
        raise InputError(f"{place} must have two classes, but every object is in one ({shown})")
    return np.array([classes[cell] in chosen for cell in cells])


def _class(cell: str) -> float | str:
    """What the spellings of one class share: 1, 1.0 and TRUE, or Yes and yes."""
    value = number({"+": "1", "-": "-1"}.get(cell, cell).replace(",", "."), ".")
    return cell.strip().casefold() if value is None else value
