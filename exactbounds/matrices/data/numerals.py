"""Numbers as people write them: with a decimal point or comma, and perhaps groups of digits."""

import math
import re
from collections.abc import Collection

MARKS = (".", ",")

_WORDS = {"true": 1.0, "false": 0.0}
_PATTERNS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?[0-9])(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}\s'][0-9]{{3}})+)"
        rf"(?:[{mark}][0-9]*)?(?:e[-+]?[0-9]+)?"
    )
    for mark, other in (MARKS, MARKS[::-1])
}
_SEPARATORS = {mark: re.compile(rf"[^-+e0-9{mark}]") for mark in MARKS}


def number(cell: str, mark: str) -> float | None:
    """The finite value of a cell, given the decimal mark; None if it has none.

    >>> number("1,234", "."), number("1,234", ","), number("1,23", ".")
    (1234.0, 1.234, None)
    """
    text = cell.lower().replace("−", "-")
    if not _PATTERNS[mark].fullmatch(text):
        return _WORDS.get(text)
    value = float(_SEPARATORS[mark].sub("", text).replace(",", "."))
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either mark."""
    return any(number(cell, mark) is not None for mark in MARKS)


def proven_mark(cells: Collection[str]) -> str | None:
    """The decimal mark of the first cell that can be read with only one of the two."""
    for cell in cells:
        fitting = [mark for mark in MARKS if number(cell, mark) is not None]
        if len(fitting) == 1:
            return fitting[0]
    return None
