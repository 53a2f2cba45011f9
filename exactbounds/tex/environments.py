"""The environments of a formula: rows, cases, and a column in brackets."""

import re
from dataclasses import replace

from exactbounds.tex.atoms import (
    BROKEN_ROW,
    ROW,
    TAB,
    Atom,
    Atoms,
    lone,
    on_one_line,
    paired,
    split,
)
from exactbounds.tex.tokens import Stream, TexError, Token

DISPLAYS = frozenset(
    name + star
    for name in (
        *("equation", "displaymath", "multline", "gather", "eqnarray", "IEEEeqnarray", "dmath"),
        *(
            "align",
            "flalign",
            "alignat",
            "xalignat",
            "xxalignat",
            "empheq",
            "numcases",
            "subnumcases",
        ),
    )
    for star in ("", "*")
)
_INNER_ROWS = {"aligned", "alignedat", "gathered", "split", "multlined", "subequations"}
_ONE_FORMULA = ("multline", "multline*", "multlined", "split")
_CASES = ("cases", "dcases", "cases*", "dcases*")
_MATRICES = ("array", "matrix", "smallmatrix", "pmatrix")
READABLE = DISPLAYS.union(_INNER_ROWS, _CASES, _MATRICES, ["subarray"]) - {
    "numcases",
    "subnumcases",
}
_WITH_ARGUMENT = (
    *("alignat", "xalignat", "xxalignat", "alignedat", "array", "subarray"),
    *("IEEEeqnarray", "empheq"),
)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}")


def environment(token: Token) -> tuple[str, str]:
    """("begin" or "end", the name) for the token of an environment, else two empty strings."""
    match = _ENVIRONMENT.fullmatch(token.text) if token.kind != "fault" else None
    return (match[1], match[2]) if match else ("", "")


def body(stream: Stream, begin: Token, name: str) -> list[Token]:
    """Read an environment to its end, and return what it holds, less its arguments."""
    if name in (*_WITH_ARGUMENT, "aligned", "gathered") and stream.sees("["):
        stream.optional(begin)
    if name.rstrip("*") in _WITH_ARGUMENT:
        stream.argument(begin)
    tokens: list[Token] = []
    level = 1
    while stream:
        side, other = environment(token := stream.pop())
        level += (other == name) * ((side == "begin") - (side == "end"))
        if level == 0:
            return with_words(tokens) if name.endswith("cases*") else tokens
        tokens.append(token)
    raise TexError(rf"\end{{{name}}} is missing", begin.place)


def arranged(atoms: list[Atom], begin: Token, name: str, before: Atom | None) -> list[Atom]:
    """What an environment makes of its atoms. `before` is the atom on its left."""
    if name in _ONE_FORMULA:
        return [replace(a, text=BROKEN_ROW) if _is_row(a) else a for a in atoms]
    if name in _CASES:
        unlabelled = [atom for atom in atoms if atom.kind != "label"]
        rows = tuple(paired(row) for row in split(unlabelled, (ROW,))[0] if on_one_line(row))
        return [Atom("built", "cases", begin.place, rows)]
    is_opened = before and before.is_sign("(", "[", "|", "|(", "‖(")
    if name not in _MATRICES or not (is_opened or name == "pmatrix"):
        return atoms
    cells = tuple(filter(None, map(on_one_line, split(atoms, (ROW,))[0])))
    if len(cells) != 2 or any(atom.text == TAB for atom in atoms):
        return [Atom("fault", "a matrix cannot be read", begin.place)]
    stack = Atom("built", "stack", begin.place, cells)
    return [Atom("group", "()", begin.place, ((stack,),)) if name == "pmatrix" else stack]


def with_words(table: list[Token]) -> list[Token]:
    r"""Put the second column in `\text`, as plain TeX's `\cases` and `cases*` do."""
    found: list[Token] = []
    closing: list[Token] = []
    for token in table:
        if token.text in (r"\\", r"\cr"):
            found, closing = found + closing, []
        found.append(token)
        if token.text == "&" and not closing:
            found += [token._replace(text=r"\text"), token._replace(text="{")]
            closing = [token._replace(text="}")]
    return found + closing


def unstacked(script: Atoms) -> Atoms:
    r"""The rows that `\atop` sets under a sum."""
    if not (lone(script, "built") and script[0].text == "stack"):
        return script
    above, below = map(unstacked, script[0].parts)
    return (*above, Atom("layout", ROW, script[0].place), *below)


def _is_row(atom: Atom) -> bool:
    return atom.kind == "layout" and atom.text == ROW
