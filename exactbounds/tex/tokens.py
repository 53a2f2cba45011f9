"""Source text into TeX's tokens, each of which knows where it was typed."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from exactbounds.errors import InputError, LimitError

MAX_FAULTS = 1000

SPACE = " "
PARAGRAPH = r"\par"

_TOKEN = re.compile(
    r"""(?P<comment> %[^\n]* ) (?: \n[ \t]* (?![ \t\n]) )?
      | (?P<verbatim> \\begin\s*\{(?P<name>verbatim\*?|comment|lstlisting|minted)\}
                      .*? (?:\\end\s*\{(?P=name)\}|\Z)
                    | \\verb\*?(?P<bar>[^a-zA-Z\s])[^\n]*?(?P=bar)
                    | \\url\{[^{}\n]*\} )
      | (?P<paragraph> [ \t]*\n(?:[ \t]*\n)+[ \t]* )
      | (?P<word> \\[a-zA-Z@]+ ) [ \t]* (?: \n(?![ \t]*\n)[ \t]* )?
      | (?P<space> [^\S\n]+\n?[ \t]* | \n[ \t]* )
      | (?P<other> \\. | [а-яА-ЯёЁ]+ | . )""",
    re.VERBOSE | re.DOTALL,
)


class Place(NamedTuple):
    """Where something was typed. `offset` counts characters from the start of the file."""

    file: str
    line: int
    offset: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Token(NamedTuple):
    """A command or a character.

    What a macro produces has the place of the call, and `depth` counts the calls around it.
    A primitive is not looked up again, and the text of a fault is its message.
    """

    text: str
    place: Place
    depth: int = 0
    kind: Literal["plain", "primitive", "comment", "fault"] = "plain"


class TexError(InputError):
    """LaTeX that cannot be read."""

    def __init__(self, cause: str, place: Place) -> None:
        super().__init__(cause, place)
        self.cause, self.place = cause, place

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def tokenize(text: str, file: str = "") -> Iterator[Token]:
    r"""The tokens of a text. Verbatim material is left out, and `@` counts as a letter.

    >>> [token.text for token in tokenize(r"C_L^\ell  x")]
    ['C', '_', 'L', '^', '\\ell', 'x']
    """
    line = 1
    for match in _TOKEN.finditer(text):
        place = Place(file, line, match.start())
        line += match[0].count("\n")
        match match.lastgroup:
            case "comment":
                yield Token(match["comment"], place, kind="comment")
            case "paragraph":
                yield Token(PARAGRAPH, place)
            case "space":
                yield Token(SPACE, place)
            case "word" | "other" as group:
                yield Token(match[group].replace("\n", " "), place)


def spelled(tokens: Iterable[Token]) -> str:
    """The tokens as text, for the name of a file, a label or an environment."""
    return "".join(token.text for token in tokens).strip()


def fault(error: TexError, so_far: int) -> Token:
    """The token that stands for an error, after this many others."""
    if so_far >= MAX_FAULTS:
        raise LimitError(f"{error}; that is past the limit of {MAX_FAULTS:,} errors in a document")
    return Token(error.cause, error.place, kind="fault")


class Stream:
    """Tokens waiting to be read, with TeX's rules for taking arguments."""

    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self._waiting = list(tokens)[::-1]

    def __bool__(self) -> bool:
        return bool(self._waiting)

    @property
    def next(self) -> Token | None:
        """The first token not yet read."""
        return self._waiting[-1] if self._waiting else None

    def sees(self, *texts: str) -> bool:
        """Whether the next token is one of these."""
        return bool(self._waiting) and self._waiting[-1].text in texts

    def pop(self) -> Token:
        """Read one token; the stream must not be empty."""
        return self._waiting.pop()

    def rest(self) -> list[Token]:
        """Read all the tokens that are left."""
        rest, self._waiting = self._waiting[::-1], []
        return rest

    def push(self, tokens: list[Token]) -> None:
        """Put tokens in front of the others."""
        self._waiting.extend(reversed(tokens))

    def accept(self, text: str) -> bool:
        """Read this token if only spaces come before it."""
        position = len(self._waiting) - 1
        while position >= 0 and self._waiting[position].text == SPACE:
            position -= 1
        if found := position >= 0 and self._waiting[position].text == text:
            del self._waiting[position:]
        return found

    def argument(self, of: Token) -> list[Token]:
        """One token, or what a pair of braces holds."""
        while self.sees(SPACE):
            self.pop()
        if self.accept("{"):
            return self.until(("}",), of, long=True)
        if not self or self.sees("}", PARAGRAPH, "$", "&", r"\]"):
            raise TexError(f"{of.text} lacks an argument", of.place)
        return [self.pop()]

    def optional(self, of: Token) -> list[Token] | None:
        """An argument in square brackets, if one follows."""
        return self.until(("]",), of) if self.accept("[") else None

    def until(self, end: tuple[str, ...], of: Token, *, long: bool = False) -> list[Token]:
        """The tokens before `end` outside braces. Only a `long` run may span paragraphs."""
        taken: list[Token] = []
        level = 0
        while self._waiting and level >= 0:
            taken.append(token := self._waiting.pop())
            at_end = level == 0 and token.text == end[-1]
            if at_end and tuple(last.text for last in taken[-len(end) :]) == end:
                return taken[: -len(end)]
            if token.text == PARAGRAPH and not long and level == 0:
                break
            level += (token.text == "{") - (token.text == "}")
        self.push(taken)
        raise TexError(f"{''.join(end)} is missing after {of.text}", of.place)
