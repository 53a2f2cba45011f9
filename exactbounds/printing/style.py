"""The choices that differ from paper to paper: letters, macros, language and line width."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from exactbounds.claims.text import standard_name
from exactbounds.claims.tree import FUNCTIONS, name_key
from exactbounds.errors import InputError, of_type, unknown_name
from exactbounds.printing.escaping import GREEK, escape

ARTICLE_WIDTH = 345
"""The line of LaTeX's article class, in points at a font size of 10."""

_NARROWEST = 100
_BINOMIALS = {"C": "C_{#1}^{#2}", "binom": r"\binom{#1}{#2}"}
_HYPERGEOMETRIC = {"H": "H_{#1}^{#2, #3}", "h": "h_{#1}^{#2, #3}"}
_WHERE = {"en": "where", "ru": "где"}
_COMMANDS = {
    **{
        spelling: "\\" + name for name, character in GREEK.items() for spelling in (name, character)
    },
    "ell": r"\ell",
    "eps": r"\varepsilon",
}
_NAME = re.compile(r"(?P<stem>[^\W\d_]+)_??(?P<script>|[^\W_]\w*?)(?P<primes>(?:_prime)*)")
_PLACE = re.compile(r"(?P<command>(?<=[_^\w}]))?#(?P<number>\d)")


@dataclass(frozen=True)
class Style:
    r"""How a formula is written.

    `letters` maps a name to the author's LaTeX for it. `macros` maps "C", "H" or "h" to a
    template with #1, #2, ... for the arguments, or to a bare command that takes them in order.
    `abbreviate` allows k for L - ell and a name for the threshold. `width` is in points.

    >>> Style().letter("eps"), Style().letter("m1_prime"), Style(letters={"ell": "l"}).letter("ell")
    ('\\varepsilon', "m_{1}'", 'l')
    """

    binomial: str = "C"
    letters: Mapping[str, str] = field(default_factory=dict)
    macros: Mapping[str, str] = field(default_factory=dict)
    language: str = "en"
    abbreviate: bool = True
    width: float = ARTICLE_WIDTH

    def __post_init__(self) -> None:
        if str(self.binomial) not in _BINOMIALS:
            raise unknown_name("style", self.binomial, _BINOMIALS)
        if str(self.language) not in _WHERE:
            raise unknown_name("language", self.language, _WHERE)
        if not (isinstance(self.width, int | float) and self.width >= _NARROWEST):
            raise InputError(f"width must be at least {_NARROWEST} points, not {self.width!r}")
        for option in "letters", "macros":
            of_type(getattr(self, option), Mapping, option, "a dictionary from names to LaTeX")
        letters = {name_key(standard_name(str(name))): tex for name, tex in self.letters.items()}
        for name, tex in letters.items():
            if not (isinstance(tex, str) and tex.strip()):
                raise InputError(f"the letter for {name} must be LaTeX text, not {tex!r}")
        macros = {name: _template(name, macro) for name, macro in self.macros.items()}
        object.__setattr__(self, "letters", letters)
        object.__setattr__(self, "macros", macros)

    @property
    def where(self) -> str:
        """The word that opens the line of definitions."""
        return _WHERE[self.language]

    def letter(self, name: str) -> str:
        """The LaTeX of a symbol."""
        if own := self.letters.get(name_key(name)):
            return own
        parts = _NAME.fullmatch(name)
        if parts is None:
            return rf"\text{{{escape(name)}}}"
        script = parts["script"]
        if script:
            script = f"_{{{script if script.isdecimal() else self._stem(script)}}}"
        return self._stem(parts["stem"]) + script + "'" * parts["primes"].count("_")

    def _stem(self, stem: str) -> str:
        own = self.letters.get(stem, "")
        if own and "_" not in own and "^" not in own:
            return own
        if stem in _COMMANDS:
            return _COMMANDS[stem]
        if not stem.isascii():
            return rf"\text{{{escape(stem)}}}"
        return stem if len(stem) == 1 else rf"\mathit{{{escape(stem)}}}"

    def function(self, name: str, arguments: Sequence[str]) -> str:
        """C, or the H or h that stands before the bracket, or the author's macro for all of it."""
        default = _BINOMIALS[self.binomial] if name == "C" else _HYPERGEOMETRIC[name]

        def filled(place: re.Match[str]) -> str:
            argument = arguments[int(place["number"]) - 1]
            return argument if place["command"] is None else f"{{{argument}}}"

        return _PLACE.sub(filled, self.macros.get(name, default))


def _template(name: str, macro: object) -> str:
    if name not in ("C", *_HYPERGEOMETRIC):
        raise unknown_name("macro", name, ["C", *_HYPERGEOMETRIC])
    places = [f"#{number + 1}" for number in range(FUNCTIONS[name] or 0)]
    if isinstance(macro, str) and re.fullmatch(r"\\[a-zA-Z]+", macro):
        return macro + "".join(f"{{{place}}}" for place in places)
    if not isinstance(macro, str) or sorted(set(re.findall("#.?", macro))) != places:
        raise InputError(
            f"the macro for {name} must be one command, or a template with {', '.join(places)}; "
            f"found {macro!r}"
        )
    return macro
