"""Text as inert LaTeX, and the document around what we typeset."""

from __future__ import annotations

import re
import unicodedata

_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))
"""The names of LaTeX's Greek letters, with the characters."""

_RUSSIAN_LETTER = re.compile("[\u0410-\u044f\u0401\u0451]")

_REPLACEMENTS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{character: "{" + character + "}" for character in "[]*`"},  # \\[, \\* and ?` mean more
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",  # babel makes the character itself active
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{HORIZONTAL ELLIPSIS}": r"\dots{}",
    "\N{LEFT DOUBLE QUOTATION MARK}": "``",
    "\N{RIGHT DOUBLE QUOTATION MARK}": "''",
    "\N{LEFT SINGLE QUOTATION MARK}": "{`}",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{LEFT-POINTING DOUBLE ANGLE QUOTATION MARK}": r"$\ll$",
    "\N{RIGHT-POINTING DOUBLE ANGLE QUOTATION MARK}": r"$\gg$",
    "\N{SECTION SIGN}": r"\S{}",
    "\N{MINUS SIGN}": "$-$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{LESS-THAN OR EQUAL TO}": r"$\le$",
    "\N{GREATER-THAN OR EQUAL TO}": r"$\ge$",
    "\N{NOT EQUAL TO}": r"$\ne$",
    "\N{RIGHTWARDS ARROW}": r"$\to$",
    "\N{INFINITY}": r"$\infty$",
    "\N{SCRIPT SMALL L}": r"$\ell$",
    **{character: f"$\\{name}$" for name, character in GREEK.items()},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str) -> str:
    r"""Turn any text into LaTeX that prints it and does nothing else.

    A character that pdflatex has no glyph for is shown by its code.

    >>> print(escape(r"\input{50%_ε}"))
    \textbackslash{}input\{50\%\_$\varepsilon$\}
    """
    composed = unicodedata.normalize("NFC", text)
    return "-{}-".join("".join(map(_escape_character, part)) for part in composed.split("--"))


def _escape_character(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if character.isspace():
        return " "
    if " " < character <= "~" or _RUSSIAN_LETTER.match(character):
        return character
    parts = unicodedata.normalize("NFD", character)
    base, accent = parts[0], parts[1:]
    if base.isascii() and base.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{base}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def document(body: str, language: str = "en", preamble: str = "") -> str:
    """Wrap `body` in a document for pdflatex, to be saved as UTF-8.

    The preamble has what our formulas, theorems and tables need.
    """
    russian = language == "ru"
    cyrillic = russian or _RUSSIAN_LETTER.search(body)
    lines = [
        r"\documentclass{article}",
        *([r"\usepackage[T2A]{fontenc}"] if cyrillic else []),
        r"\usepackage[utf8]{inputenc}",
        *([r"\usepackage[russian]{babel}"] if russian else []),
        r"\usepackage{amsmath,amssymb,amsthm,booktabs,longtable}",
        r"\newtheorem{theorem}{" + ("Теорема" if russian else "Theorem") + "}",
        r"\allowdisplaybreaks",
        *preamble.splitlines(),
        r"\begin{document}",
        body,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
