"""The tokens of a formula into atoms, by TeX's rules for arguments, scripts and braces."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from exactbounds.tex import vocabulary as known
from exactbounds.tex.atoms import (
    BROKEN_ROW,
    GAP,
    MAX_NESTING,
    ROW,
    SMALL_GAP,
    TAB,
    Atom,
    Atoms,
    lone,
    paired,
    split,
    written,
)
from exactbounds.tex.tokens import SPACE, Stream, TexError, Token, spelled

DISPLAYS = frozenset(
    name + star
    for name in (
        *("equation", "displaymath", "multline", "gather", "eqnarray", "dmath"),
        *("align", "flalign", "alignat"),
    )
    for star in ("", "*")
)
_ROWS = DISPLAYS | {"aligned", "alignedat", "gathered", "split", "multlined"}
_ONE_FORMULA = ("multline", "multline*", "multlined", "split")
_TABLES = ("cases", "dcases", "array", "subarray")
_WITH_COLUMNS = ("alignat", "alignat*", "alignedat", "array", "subarray")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}")
_TOO_DEEP = f"the formula is nested deeper than the limit of {MAX_NESTING}"
_DIGITS = tuple("0123456789")
_PAIRS = {(":", "="): ":=", ("=", ":"): "=:", (r"\not", "="): "!=", (r"\not", r"\in"): r"\notin"}


def typeset(tokens: Iterable[Token]) -> list[Atom]:
    """The atoms of a formula, with marks for its rows and gaps. Brackets are not yet paired."""
    return _Typesetter(tokens, 0).run()


def environment(token: Token) -> tuple[str, str]:
    """("begin" or "end", the name) for the token of an environment, else two empty strings."""
    match = _ENVIRONMENT.fullmatch(token.text) if token.kind != "fault" else None
    return (match[1], match[2]) if match else ("", "")


class _Typesetter:
    """Reads one list of tokens. What braces hold is read by a new typesetter."""

    def __init__(self, tokens: Iterable[Token], depth: int) -> None:
        self.stream, self.depth = Stream(tokens), depth
        self.atoms: list[Atom] = []

    def run(self) -> list[Atom]:
        while self.stream:
            token = self.stream.pop()
            if self.depth > MAX_NESTING:
                raise TexError(_TOO_DEEP, token.place)
            if token.kind == "fault":
                raise TexError(token.text, token.place)
            if token.text in ("_", "^", "'", "′"):
                self._script(token)
            elif token.text in known.INFIX:
                parts = (_plain(self.atoms), _plain(self._inner(self._rest())))
                self.atoms = [Atom("built", known.INFIX[token.text], token.place, parts)]
            else:
                self.atoms += self._read(token)
        return self.atoms

    def _rest(self) -> list[Token]:
        rest = []
        while self.stream:
            rest.append(self.stream.pop())
        return rest

    def _inner(self, tokens: Iterable[Token]) -> list[Atom]:
        return _Typesetter(tokens, self.depth + 1).run()

    def _argument(self, of: Token) -> Atoms:
        """An argument. As in TeX, `x^\\frac12` and `x_\\mathrm{a}` need no braces."""
        while self.stream.sees(SPACE):
            self.stream.pop()
        if self.stream.sees(*known.PARTS, *known.DECORATIONS, *known.UPRIGHT, *known.WORDS):
            self.depth += 1
            if self.depth > MAX_NESTING:
                raise TexError(_TOO_DEEP, of.place)
            atoms = self._read(self.stream.pop())
            self.depth -= 1
            return paired(atoms)
        return paired(self._inner(self.stream.argument(of)))

    def _read(self, token: Token) -> list[Atom]:
        text, place = token.text, token.place
        if text in known.LETTERS or (text.isascii() and text.isalpha()):
            return [Atom("letter", known.LETTERS.get(text, text), place)]
        if text in _DIGITS:
            return [self._number(token)]
        if text == "{":
            return self._braces(self.stream.until(("}",), token, long=True), token)
        if text in known.PARTS:
            parts = (_plain(self._argument(token)), _plain(self._argument(token)))
            return [Atom("built", known.PARTS[text], place, parts)]
        if text in known.DECORATIONS:
            return _decorated(self._argument(token), token)
        if text in known.UPRIGHT or text in known.UPRIGHT_SWITCHES:
            self.stream.accept("*")
            name = self.stream.argument(token) if text in known.UPRIGHT else self._rest()
            return _upright(self._inner(name))
        if text in known.WORDS:
            return list(self._words(self.stream.argument(token), token))
        if text[1:] in known.FUNCTIONS:
            return [Atom("function", text[1:], place)]
        if environment(token)[0] == "begin":
            return self._environment(token, environment(token)[1])
        return layout if (layout := self._layout(token)) is not None else self._other(token)

    def _layout(self, token: Token) -> list[Atom] | None:
        """What a command of spacing or numbering leaves; None if the token is no such command."""
        text, stream = token.text, self.stream
        if text in known.IGNORED:
            if text not in known.WIDE_SPACES or stream.sees("'", "^", "_"):
                return []
            return [
                Atom("layout", GAP if stream.sees(*known.WIDE_SPACES) else SMALL_GAP, token.place)
            ]
        if text in known.IGNORED_WITH_ARGUMENT or text == r"\hspace":
            stream.accept("*")
            size = spelled(stream.argument(token))
            return [Atom("layout", GAP, token.place)] * (text == r"\hspace" and "-" not in size)
        if text in (r"\quad", r"\qquad", "&"):
            return [Atom("layout", TAB if text == "&" else GAP, token.place)]
        if text in (r"\\", r"\cr", r"\atop"):
            stream.accept("*")
            if stream.sees("["):
                stream.optional(token)
            return [Atom("layout", ROW, token.place)]
        if text == r"\label":
            return [Atom("label", spelled(stream.argument(token)), token.place)]
        if text in (r"\eqno", r"\leqno"):
            return [atom for atom in self._inner(self._rest()) if atom.kind == "label"]
        return None

    def _other(self, token: Token) -> list[Atom]:
        text, stream = token.text, self.stream
        if text in (r"\left", r"\right"):
            bracket = spelled(stream.argument(token))
            sign = known.SIGNS.get(bracket, bracket)
            side = "()"[text == r"\right"] * (sign in ("|", "‖"))
            return [Atom("sign", sign + side, token.place)] * (sign not in (".", ""))
        if text == r"\sqrt":
            if stream.optional(token):
                return [Atom("fault", "only square roots can be read", token.place)]
            return [Atom("built", "root", token.place, (_plain(self._argument(token)),))]
        if text in (r"\stackrel", r"\overset", r"\underset"):
            note, under = written(self._argument(token)), self._argument(token)
            defines = re.search("def|df|Delta|triangle|опр", note) and written(under) == "="
            return [Atom("sign", ":=", token.place)] if defines else _if_relation(under, token)
        if text in (r"\underbrace", r"\overbrace"):
            inside = self._inner(stream.argument(token))
            if stream.accept("_") or stream.accept("^"):
                self._argument(token)
            return inside
        if text == r"\underline":
            return [Atom("built", "underline", token.place, (_plain(self._argument(token)),))]
        if text == r"\textcolor":
            stream.argument(token)
        if text in known.TRANSPARENT or text in (r"\substack", r"\textcolor"):
            return self._braces(stream.argument(token), token)
        return [self._sign(token)]

    def _sign(self, token: Token) -> Atom:
        text = known.SIGNS.get(token.text, token.text)
        for (first, second), both in _PAIRS.items():
            if text == first and self.stream.accept(second):
                return Atom("sign", both, token.place)
        while text in (".", known.DOTS) and self.stream.sees("."):
            self.stream.pop()
            text = known.DOTS
        return Atom("sign", text, token.place)

    def _number(self, first: Token) -> Atom:
        """Digits, with a decimal point or `{,}`, and with thin spaces between the thousands."""
        text = first.text + self._digits()
        while self._goes_on(r"\\,\d{3}(?!\d)", 1):
            text += self._digits()
        if self._goes_on(r"\.\d", 1) or self._goes_on(r"\{,\}\d", 3):
            text += "." + self._digits()
        return Atom("number", text, first.place)

    def _digits(self) -> str:
        digits = []
        while self.stream.sees(*_DIGITS):
            digits.append(self.stream.pop().text)
        return "".join(digits)

    def _goes_on(self, pattern: str, separator: int) -> bool:
        """If the next tokens match, drop this many of them."""
        ahead = [self.stream.pop() for _ in range(5) if self.stream]
        found = re.match(pattern, "".join(token.text for token in ahead))
        self.stream.push(ahead[separator:] if found else ahead)
        return bool(found)

    def _braces(self, tokens: list[Token], opening: Token) -> list[Atom]:
        """Braces are invisible in print, so they group only under a script or after a slash."""
        atoms = self._inner(tokens)
        while self.stream.sees(SPACE, r"\limits", r"\nolimits"):
            self.stream.pop()
        whole = Atom("group", "()", opening.place, (_plain(atoms),))
        inside = whole.parts[0]
        if not self.stream.sees("_", "^"):
            divides = self.atoms and self.atoms[-1].is_sign("/") and len(inside) > 1
            return [whole] if divides and not any(atom.joins for atom in inside) else atoms
        if len(inside) > 1 and all(atom.is_fold for atom in inside) and self.stream.accept("_"):
            return [*inside, Atom("group", "[]", opening.place, (_plain(self._argument(opening)),))]
        if len(inside) != 1:
            cause = "a script on a group without brackets is ambiguous"
            return [Atom("fault", cause, opening.place)]
        return [whole] if inside[0].sup and self.stream.sees("^") else [inside[0]]

    def _script(self, mark: Token) -> None:
        if not self.atoms or self.atoms[-1].kind in ("layout", "label"):
            self.atoms.append(Atom("fault", f"{mark.text} follows nothing", mark.place))
        atom = self.atoms[-1]
        script = self._argument(mark) if mark.text in ("_", "^") else ()
        script = script if atom.is_fold else _plain(script)
        if mark.text in ("'", "′") or (script and all(a.is_sign(r"\prime") for a in script)):
            atom = replace(atom, primes=atom.primes + max(len(script), 1))
        elif atom.kind == "letter" and lone(script, "sign") and written(script) in ("*", r"\star"):
            atom = replace(atom, text=atom.text + "_star") if mark.text == "^" else atom
        elif atom.sub if mark.text == "_" else atom.sup:
            atom = Atom("fault", f"a second {mark.text} on one symbol", mark.place)
        else:
            atom = replace(atom, sub=script) if mark.text == "_" else replace(atom, sup=script)
        self.atoms[-1] = atom

    def _words(self, tokens: list[Token], command: Token) -> Iterator[Atom]:
        """Text inside a formula, which may hold formulas of its own."""
        if "intertext" in command.text:
            yield Atom("layout", ROW, command.place)
        runs: list[list[Token]] = [[]]
        for token in tokens:
            if token.text in ("$", r"\(", r"\)"):
                runs.append([])
            else:
                runs[-1].append(token)
        for position, run in enumerate(runs):
            words = prose(run)
            if position % 2:
                yield from self._inner(run)
            elif words in ("C", "H", "h", "e") or words in known.FUNCTIONS:
                yield from _upright(self._inner(run))
            elif words.strip():
                yield Atom("words", words.strip(), command.place)

    def _environment(self, begin: Token, name: str) -> list[Atom]:
        if name in (*_WITH_COLUMNS, "aligned", "gathered") and self.stream.sees("["):
            self.stream.optional(begin)
        if name in _WITH_COLUMNS:
            self.stream.argument(begin)
        tokens, level = [], 1
        while self.stream:
            token = self.stream.pop()
            side, other = environment(token)
            level += (other == name) * ((side == "begin") - (side == "end"))
            if level == 0:
                break
            tokens.append(token)
        else:
            raise TexError(rf"\end{{{name}}} is missing", begin.place)
        if name not in _ROWS and name not in _TABLES:
            return [Atom("fault", f"the environment {name} is not a formula", begin.place)]
        return self._rows(self._inner(tokens), begin, name)

    def _rows(self, atoms: list[Atom], begin: Token, name: str) -> list[Atom]:
        if name in _ONE_FORMULA:
            return [replace(a, text=BROKEN_ROW) if _is_row(a) else a for a in atoms]
        braced = bool(self.atoms) and self.atoms[-1].is_sign(r"\{")
        if name in ("cases", "dcases") or (braced and not self.stream.sees(r"\}")):
            if braced and "cases" not in name:
                self.atoms.pop()
            unlabelled = [atom for atom in atoms if atom.kind != "label"]
            rows = tuple(paired(row) for row in split(unlabelled, (ROW,))[0] if _plain(row))
            return [Atom("built", "cases", begin.place, rows)]
        if name == "array" and self.atoms and self.atoms[-1].is_sign("(", "[", "|", "|("):
            return [Atom("fault", "a matrix cannot be read", begin.place)]
        return atoms


def prose(tokens: Iterable[Token]) -> str:
    """The words among tokens of text, with commands and braces left out."""
    spaces = known.WIDE_SPACES | {r"\,", r"\\", r"\quad", r"\qquad", r"\item"}
    return "".join(
        SPACE if token.text in spaces else token.text
        for token in tokens
        if token.text in spaces or token.text[0] not in '\\{}"'
    )


def _is_row(atom: Atom) -> bool:
    return atom.kind == "layout" and atom.text == ROW


def _plain(atoms: Iterable[Atom]) -> Atoms:
    return paired(atom for atom in atoms if atom.kind not in ("layout", "label"))


def _if_relation(atoms: Atoms, command: Token) -> list[Atom]:
    if len(atoms) == 1 and atoms[0].is_relation:
        return list(atoms)
    return [Atom("fault", f"{command.text} can be read only on a relation", command.place)]


def _decorated(atoms: Atoms, command: Token) -> list[Atom]:
    decoration = known.DECORATIONS[command.text]
    if letter := lone(atoms, "letter"):
        return [replace(letter, text=f"{letter.text}_{decoration}")]
    if lone(atoms, "number") and decoration in ("vec", "bb"):
        return [] if atoms[0].text == "1" else list(atoms)  # an indicator before its bracket
    if decoration == "bar" and len(ends := split(atoms, (",",))[0]) == 2:  # from 1 to n
        return [*ends[0], Atom("sign", known.DOTS, command.place), *ends[1]]
    return [Atom("fault", f"{command.text} can be read only on one letter", command.place)]


def _upright(atoms: list[Atom]) -> list[Atom]:
    """Upright letters make one name."""
    if not atoms or any(atom.kind not in ("letter", "number") for atom in atoms):
        return atoms
    if any(atom.sub or atom.sup or atom.primes for atom in atoms[:-1]):
        return atoms
    name = "".join(atom.text for atom in atoms)
    if atoms[0].kind == "number":
        return atoms
    return [replace(atoms[-1], kind="function" if name in known.FUNCTIONS else "letter", text=name)]
