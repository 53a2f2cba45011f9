"""The tokens of a formula into atoms, by TeX's rules for arguments, scripts and braces."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from exactbounds.tex import environments
from exactbounds.tex import vocabulary as known
from exactbounds.tex.atoms import (
    GAP,
    MAX_NESTING,
    ROW,
    SMALL_GAP,
    TAB,
    Atom,
    Atoms,
    lone,
    on_one_line,
    paired,
    split,
    written,
)
from exactbounds.tex.tokens import SPACE, Stream, TexError, Token, spelled

_TOO_DEEP = f"the formula is nested deeper than the limit of {MAX_NESTING}"
_DIGITS = tuple("0123456789")
_PAIRS = {(":", "="): ":=", ("=", ":"): "=:"}
_BARE_FUNCTION = re.compile(r"(?:min|max|exp|log)(?=\(|\\left|\\big|\\\{)")  # with no backslash
_LENGTH = re.compile(r"\s*[-+]?[\d.]+\s*[a-z]{2}")


def typeset(tokens: Iterable[Token]) -> list[Atom]:
    """The atoms of a formula, with marks for its rows and gaps. Brackets are not yet paired."""
    return _Typesetter(tokens, 0).run()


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
                parts = (on_one_line(self.atoms), on_one_line(self._inner(self.stream.rest())))
                self.atoms = [Atom("built", known.INFIX[token.text], token.place, parts)]
            else:
                self.atoms += self._read(token)
        return self.atoms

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
        if text in "mel" and (bare := _BARE_FUNCTION.match(text + self._ahead(3))):
            self._drop(2)
            return [Atom("function", bare[0], place)]
        if text in known.LETTERS or (text.isascii() and text.isalpha()):
            return [Atom("letter", known.LETTERS.get(text, text), place)]
        if text in _DIGITS:
            return [self._number(token)]
        if text == "{":
            return self._braces(self.stream.until(("}",), token, long=True), token)
        if text in known.PARTS:
            parts = (on_one_line(self._argument(token)), on_one_line(self._argument(token)))
            return [Atom("built", known.PARTS[text], place, parts)]
        if text in known.DECORATIONS:
            return _decorated(self._argument(token), token)
        if text in known.UPRIGHT or text in known.UPRIGHT_SWITCHES:
            self.stream.accept("*")
            name = self.stream.argument(token) if text in known.UPRIGHT else self.stream.rest()
            is_operator = text == r"\operatorname"
            return [replace(atom, is_operator=is_operator) for atom in _upright(self._inner(name))]
        if text in known.WORDS:
            return list(self._words(self.stream.argument(token), token))
        if text[1:] in known.FUNCTIONS:
            return [Atom("function", text[1:], place)]
        if environments.environment(token)[0] == "begin":
            return self._environment(token, environments.environment(token)[1])
        return layout if (layout := self._layout(token)) is not None else self._other(token)

    def _layout(self, token: Token) -> list[Atom] | None:
        """What a command of spacing or numbering leaves; None if the token is no such command."""
        text, stream = token.text, self.stream
        if text in known.SIZES:
            stream.accept(".")
            return []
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
        if text in known.SKIPS and (length := _LENGTH.match(self._ahead(12))):
            self._drop(length.end())
            return []
        if text == r"\rule":
            stream.optional(token), stream.argument(token), stream.argument(token)
            return []
        if text in (r"\quad", r"\qquad", "&"):
            return [Atom("layout", TAB if text == "&" else GAP, token.place)]
        if text in (r"\\", r"\cr"):
            stream.accept("*")
            if stream.sees("["):
                stream.optional(token)
            return [Atom("layout", ROW, token.place)]
        if text == r"\label":
            return [Atom("label", spelled(stream.argument(token)), token.place)]
        if text in (r"\eqno", r"\leqno"):
            return [atom for atom in self._inner(self.stream.rest()) if atom.kind == "label"]
        return None

    def _other(self, token: Token) -> list[Atom]:
        text, stream = token.text, self.stream
        if text in (r"\left", r"\right", r"\mleft", r"\mright"):
            bracket = spelled(stream.argument(token))
            sign = known.SIGNS.get(bracket, bracket)
            side = "()"[text.endswith("right")] * (sign in ("|", "‖"))
            return [Atom("sign", sign + side, token.place)] * (sign not in (".", ""))
        if text == r"\genfrac":
            left, right, rule, _ = (spelled(stream.argument(token)) for _ in range(4))
            is_binomial = (left, right) == ("(", ")") and re.fullmatch("0[a-z]*", rule)
            if is_binomial or not left + right + rule:
                return self._read(token._replace(text=r"\binom" if left else r"\frac"))
        if text == r"\cases":
            return environments.arranged(
                self._inner(environments.with_words(stream.argument(token))), token, "cases", None
            )
        if text == r"\sqrt":
            if stream.optional(token):
                return [Atom("fault", "only square roots can be read", token.place)]
            return [Atom("built", "root", token.place, (on_one_line(self._argument(token)),))]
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
            return [Atom("built", "underline", token.place, (on_one_line(self._argument(token)),))]
        if text == r"\mathchoice":
            in_display, *_ = (stream.argument(token) for _ in range(4))
            return self._braces(in_display, token)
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
        after = self._ahead(1) if text == r"\not" else ""
        if negated := known.NEGATED.get(known.SIGNS.get(after, after)):
            return Atom("sign", negated, self.stream.pop().place)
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
        found = re.match(pattern, self._ahead(5))
        self._drop(separator if found else 0)
        return bool(found)

    def _ahead(self, count: int) -> str:
        ahead = [self.stream.pop() for _ in range(count) if self.stream]
        self.stream.push(ahead)
        return "".join(token.text for token in ahead)

    def _drop(self, count: int) -> None:
        for _ in range(count):
            self.stream.pop()

    def _braces(self, tokens: list[Token], opening: Token) -> list[Atom]:
        """Braces are invisible in print, so they group only under a script or after a slash."""
        atoms = self._inner(tokens)
        while self.stream.sees(SPACE, r"\limits", r"\nolimits"):
            self.stream.pop()
        whole = Atom("group", "()", opening.place, (on_one_line(atoms),))
        inside = whole.parts[0]
        if not tokens and [str(atom) for atom in self.atoms[-1:]] in (["C"], ["H"], ["h"]):
            return []  # `C{}_n^k` has its scripts on the C
        if not self.stream.sees("_", "^"):
            divides = self.atoms and self.atoms[-1].is_sign("/") and len(inside) > 1
            return [whole] if divides and not any(atom.joins for atom in inside) else atoms
        if len(inside) > 1 and all(atom.is_fold for atom in inside) and self.stream.accept("_"):
            return [
                *inside,
                Atom("group", "[]", opening.place, (on_one_line(self._argument(opening)),)),
            ]
        if len(inside) != 1:
            cause = "a script on a group without brackets is ambiguous"
            return [Atom("fault", cause, opening.place)]
        return [whole] if inside[0].sup and self.stream.sees("^") else [inside[0]]

    def _script(self, mark: Token) -> None:
        if not self.atoms or self.atoms[-1].kind in ("layout", "label"):
            self.atoms.append(Atom("fault", f"{mark.text} follows nothing", mark.place))
        atom = self.atoms[-1]
        script = self._argument(mark) if mark.text in ("_", "^") else ()
        script = environments.unstacked(script) if atom.is_fold else on_one_line(script)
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
        tokens = environments.body(self.stream, begin, name)
        if name not in environments.READABLE:
            return [
                Atom("fault", f"the environment {name} cannot be read as a formula", begin.place)
            ]
        atoms, before = self._inner(tokens), self.atoms[-1] if self.atoms else None
        if before and before.is_sign(r"\{") and not self.stream.sees(r"\}") and "cases" not in name:
            self.atoms.pop()  # a brace on the left alone makes cases of any rows
            name = "cases"
        return environments.arranged(atoms, begin, name, before)


def prose(tokens: Iterable[Token]) -> str:
    """The words among tokens of text, with commands and braces left out."""
    spaces = known.WIDE_SPACES | {r"\,", r"\\", r"\quad", r"\qquad"}
    printed = dict.fromkeys(spaces, SPACE) | {r"\item": " • "}
    return "".join(
        printed.get(token.text, token.text)
        for token in tokens
        if token.text in printed or token.text[0] not in '\\{}"'
    )


def _if_relation(atoms: Atoms, command: Token) -> list[Atom]:
    if len(atoms) == 1 and atoms[0].is_relation:
        return list(atoms)
    return [Atom("fault", f"{command.text} can be read only on a relation", command.place)]


def _decorated(atoms: Atoms, command: Token) -> list[Atom]:
    decoration = known.DECORATIONS[command.text]
    if letter := lone(atoms, "letter"):
        return [replace(letter, text=f"{letter.text}_{decoration}")]
    if lone(atoms, "number") and decoration in ("vec", "bb"):
        return [Atom("letter", "I_bb", command.place)] if atoms[0].text == "1" else list(atoms)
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
