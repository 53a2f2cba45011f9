"""Pieces of LaTeX that know their size, and their arrangement into rows of a given width.

Widths are estimates, in points, for Computer Modern at a size of 10.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

INDENT = 10.0  # one \quad

_TOKEN = re.compile(r"\\[a-zA-Z]+|\S")
_WIDTHS = {
    **dict.fromkeys(["{", "}", "^", r"\mathit", r"\text", r"\operatorname"], 0.0),
    **dict.fromkeys(["'", "!", "[", "]", "_", r"\lvert", r"\rvert"], 2.8),
    **dict.fromkeys(["i", "l", "t"], 3.6),
    **dict.fromkeys(["(", ")", ",", "j", "s", "r", r"\ell", r"\varepsilon"], 4.5),
    **dict.fromkeys([r"\lfloor", r"\rfloor", r"\lceil", r"\rceil"], 4.5),
    **dict.fromkeys(["+", "-", "m", "D", "H", r"\times"], 8.6),
    **dict.fromkeys([r"\min", r"\max", r"\exp"], 18.7),
    "L": 6.9,
    "M": 10.8,
    "W": 10.8,
    "w": 7.5,
    r"\cdot": 2.8,
    r"\ln": 8.4,
    r"\quad": INDENT,
    **dict.fromkeys("0123456789", 5.0),
}
_OPERATOR_SPACE = 4.4


class Height(IntEnum):
    """How tall a box is, which decides the size of the brackets around it."""

    LINE = 0
    SCRIPTS = 1
    FRACTION = 2
    SUM = 3
    TALLER = 4


_BRACKET_SIZES = ("", r"\big", r"\bigg", r"\Bigg", r"\Bigg")
_BRACKET_GROWTH = (0.0, 0.8, 3.5, 4.2, 4.5)


class Break(NamedTuple):
    """A place where a row may end, with `ends` and then `starts`; if not, `inside` is there."""

    inside: str
    starts: str
    width: float
    ends: str = ""
    last_resort: bool = False


@dataclass(frozen=True, slots=True)
class Box:
    """LaTeX for one line. A box with `parts` may instead be laid out as those, over several."""

    tex: str
    width: float
    height: int = Height.LINE
    parts: tuple[Box | Break, ...] = ()


@lru_cache(maxsize=1024)
def text_box(tex: str) -> Box:
    """A symbol, a number or a sign."""
    tokens = _TOKEN.findall(tex)
    return Box(tex, sum(_WIDTHS.get(t, 5.6 if t.islower() else 7.9) for t in tokens))


def operator(sign: str, small: bool) -> Break:
    """A binary operator or a relation. In a script TeX puts no space around it."""
    return Break(f" {sign} ", f"{sign} ", text_box(sign).width + (0 if small else _OPERATOR_SPACE))


def joined(*parts: Box | Break) -> Box:
    """The parts side by side."""
    return Box(
        "".join(part.tex if isinstance(part, Box) else part.inside for part in parts),
        sum(part.width for part in parts),
        max(part.height for part in parts if isinstance(part, Box)),
        parts,
    )


def enclosed(box: Box, opening: str = "(", closing: str = ")", small: bool = False) -> Box:
    r"""Put brackets of a fixed size around a box; unlike \left and \right, they can span rows."""
    size = "" if small else _BRACKET_SIZES[box.height]
    width = text_box(opening).width + _BRACKET_GROWTH[box.height]
    space = " " if size or opening.startswith("\\") else ""
    left, right = (f"{size}l{opening}", f"{size}r{closing}") if size else (opening, closing)
    whole = joined(Box(left + space, width), box, Box(space + right, width))
    if box.height >= (Height.FRACTION if small else Height.TALLER):
        return Box(
            rf"\left{opening} {box.tex} \right{closing}", whole.width, box.height, whole.parts
        )
    return whole


def rows(box: Box, width: float) -> list[str]:
    """Break a box into rows no wider than `width`, at the outermost places that will do.

    Each row but the first starts with its indentation.
    """
    page = _Page(width)
    page.place(box, depth=0, following=0)
    return ["".join(row) for row in page.rows]


class _Page:
    def __init__(self, width: float) -> None:
        self.width = width
        self.rows: list[list[str]] = [[]]
        self.used = 0.0

    def place(self, box: Box, depth: int, following: float) -> None:
        """Add a box, leaving room for `following` points that cannot be parted from its end."""
        if not box.parts or self.used + box.width + following <= self.width:
            self.rows[-1].append(box.tex)
            self.used += box.width
            return
        runs = list(_runs(box.parts))
        inner = depth + any(isinstance(part, Break) and part.inside.strip() for part in box.parts)
        start = len(self.rows)
        for number, (before, run) in enumerate(runs, start=1):
            tail = following if number == len(runs) else 0
            if before:
                after_broken = len(self.rows) > start and bool(before.inside.strip())
                self._pass(before, run, tail, max(inner, 1), after_broken)
                start = len(self.rows)
            for position, part in enumerate(run, start=1):
                self.place(part, inner, tail + sum(rest.width for rest in run[position:]))

    def _pass(self, place: Break, run: list[Box], tail: float, depth: int, forced: bool) -> None:
        """Go past a place for a break, and break there unless what follows belongs on this row."""
        indent = min(depth, 3)
        needed = place.width + sum(part.width for part in run) + tail
        is_factor = not place.inside.strip()
        if place.last_resort or self.used < self.width / 4:
            needed = place.width + _shortest_start(run) + tail
        elif is_factor and indent * INDENT + needed > self.width:  # it must be broken in any case
            needed = place.width + _shortest_start(run) + self.width / 3
        if not forced and self.used + needed <= self.width:
            self.rows[-1].append(place.inside)
            self.used += place.width
        else:
            self.rows[-1].append(place.ends)
            self.rows.append([r"\quad " * indent + place.starts])
            self.used = indent * INDENT + max(place.width, operator(r"\times", False).width)


def _runs(parts: tuple[Box | Break, ...]) -> Iterator[tuple[Break | None, list[Box]]]:
    """The stretches between breaks, each with the break before it."""
    before, run = None, list[Box]()
    for part in parts:
        if isinstance(part, Break):
            yield before, run
            before, run = part, []
        else:
            run.append(part)
    yield before, run


def _shortest_start(run: list[Box]) -> float:
    """The width up to the first place where the run can be broken."""
    width, waiting = 0.0, list[Box | Break](reversed(run))
    while waiting and isinstance(part := waiting.pop(), Box):
        if part.parts:
            waiting.extend(reversed(part.parts))
        else:
            width += part.width
    return width
