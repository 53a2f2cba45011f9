"""A document as its reader sees it: theorems, proofs and paragraphs, made of words and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from exactbounds.tex.environments import DISPLAYS, environment
from exactbounds.tex.expansion import Expander
from exactbounds.tex.sources import Sources
from exactbounds.tex.tokens import PARAGRAPH, Place, Stream, TexError, Token, fault, spelled
from exactbounds.tex.typesetting import prose

Role = Literal["text", "theorem", "corollary", "proof", "definition", "assumption", "remark"]

_ROLES: dict[Role, str] = {
    "proof": r"proof|^pf$|доказательство",
    "definition": r"defin|^defn?$|^dfn$|notation|определение|обозначени",
    "corollary": r"coroll|^corr?$|следствие",
    "theorem": r"theorem|lemma|propos|claim|identity|observation|^(thm?|lem|prop|fact|state)$"
    r"|теор|лемм|утвержд|предлож|тождеств",
    "assumption": r"assum|hypoth|conjec|axiom|гипотез|аксиом|допущени|предположени",
    "remark": r"remark|example|problem|exercise|замечани|пример|задач|упражнени",
}
_RUN_IN_HEADING = re.compile(
    r"\W*(Proof\b|Доказательство\b|(?:Theorem|Lemma|Proposition|Corollary|Definition"
    r"|Теорема|Лемма|Утверждение|Следствие|Определение)\s*[\d.]*\s*(?:\([^()]*\))?\.)"
)
_HEADINGS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_ASIDES = re.compile("figure|table|tabular|picture|bibliography|algorithm", re.IGNORECASE)
_REFERENCES = (r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref")
_WITH_UNREAD_ARGUMENT = (r"\cite", r"\citep", r"\citet", r"\index", r"\vspace", r"\hspace")
_ENDS_OF_PROOF = (r"\blacksquare", r"\qed", r"\qedhere")
_CLOSING = {r"\[": (r"\]",), r"\(": (r"\)",), "$": ("$",), r"\begin{math}": (r"\end{math}",)}


@dataclass(frozen=True)
class Math:
    """The tokens of a formula in the text, or of a display, and how it was typed."""

    tokens: tuple[Token, ...]
    place: Place
    last_line: int
    is_display: bool
    source: str = ""

    @property
    def labels(self) -> tuple[str, ...]:
        """Its labels, even if the rest cannot be read."""
        return tuple(re.findall(r"\\label\s*\{([^{}]*)\}", spelled(self.tokens)))

    def followed_by(self, other: Math) -> Math:
        """The display with another as its next row."""
        tokens = (*self.tokens, Token(r"\\", other.place), *other.tokens)
        return Math(tokens, self.place, other.last_line, True, f"{self.source} {other.source}")


@dataclass(eq=False)
class Passage:
    """A theorem, a proof, a definition, or one paragraph of running text."""

    role: Role
    place: Place
    headings: tuple[str, ...]
    section: int
    pieces: list[str | Math] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    last_line: int = 0


@dataclass(frozen=True)
class Document:
    """The passages in reading order, with the comments, the files and what went wrong."""

    passages: list[Passage]
    faults: list[Token]
    gaps: set[Place]
    """The faults of the body that may hide formulas. A preamble may input TeX's own files."""
    has_preamble: bool
    comments: list[Token]
    files: list[str]
    expander: Expander
    """Holds the macros as they stand at the end."""


def read_document(path: Path, encoding: str | None = None) -> Document:
    r"""Read a root file and all that it inputs. A file with no `\begin{document}` is all body."""
    sources = Sources(path, encoding)
    expander = Expander(sources)
    tokens = expander.expand(sources.read(path), str(path))
    start = next((i + 1 for i, t in enumerate(tokens) if t.text == r"\begin{document}"), 0)
    builder = _Builder(tokens[start:], expander.titles, sources.texts)
    passages = builder.run()
    faults = [token for token in tokens[:start] if token.kind == "fault"] + builder.faults
    gaps = expander.gaps & {token.place for token in builder.faults}
    comments, files = list(expander.comments), list(sources.texts)
    return Document(passages, faults, gaps, start > 0, comments, files, expander)


def _role(*names: str) -> Role | None:
    for name in names:
        for role, pattern in _ROLES.items():
            if re.search(pattern, name.rstrip("*"), re.IGNORECASE):
                return role
    return None


class _Builder:
    """One pass over the expanded tokens of a document's body."""

    def __init__(self, tokens: list[Token], titles: dict[str, str], texts: dict[str, str]) -> None:
        self.faults: list[Token] = []
        self._stream, self._titles, self._texts = Stream(tokens), titles, texts
        self._passages: list[Passage] = []
        self._is_open = False
        self._roles: list[tuple[str, Role]] = []  # the open environments that have a role
        self._headings: dict[int, str] = {}
        self._section = self._asides = self._subfiles = 0
        self._words: list[Token] = []

    def run(self) -> list[Passage]:
        while self._stream and self._subfiles >= 0:
            token = self._stream.pop()
            try:
                self._read(token)
            except TexError as error:
                self.faults.append(fault(error, len(self.faults)))
        self._close()
        return self._passages

    def _read(self, token: Token) -> None:
        text, stream = token.text, self._stream
        if token.kind == "fault":
            self.faults.append(token)
        elif text[0] not in "\\$":
            self._words += [token] * (not self._asides)
        elif text in _CLOSING or (
            environment(token)[0] == "begin" and environment(token)[1] in DISPLAYS
        ):
            self._formula(token)
        elif environment(token)[0]:
            self._boundary(token)
        elif text == r"\ensuremath":
            self._add(Math(tuple(stream.argument(token)), token.place, token.place.line, False))
        elif text == r"\footnote":
            self._footnote(token)
        elif text in _HEADINGS:
            self._heading(token)
        elif text in (r"\label", *_REFERENCES, *_WITH_UNREAD_ARGUMENT):
            self._cross_reference(token)
        elif text == PARAGRAPH:
            self._paragraph(token)
        elif text in _ENDS_OF_PROOF:
            self._end_of_proof()
        else:
            self._words += [token] * (not self._asides)

    # Passages

    def _passage(self, place: Place) -> Passage:
        """The open passage, or a new one."""
        if not self._is_open:
            headings = tuple(title for _, title in sorted(self._headings.items()))
            role = self._roles[-1][1] if self._roles else "text"
            self._passages.append(Passage(role, place, headings, self._section))
            self._is_open = True
        passage = self._passages[-1]
        if place.file == passage.place.file:
            passage.last_line = max(passage.last_line, place.line)
        return passage

    def _flush(self) -> None:
        """Add the words read so far. They may open a theorem or a proof that has no environment."""
        tokens, self._words = self._words, []
        if not (words := prose(tokens)).strip():
            return
        first = next(token for token in tokens if prose([token]).strip())
        pieces = self._passages[-1].pieces if self._is_open else []
        at_start = (
            all(isinstance(p, Math) and len(p.tokens) == 1 for p in pieces)
            or tokens[0].text == PARAGRAPH
        )
        heading = _RUN_IN_HEADING.match(words) if at_start else None
        if heading and not any(name for name, _ in self._roles):
            self._is_open = False
            self._roles = [("", _role(heading[1]) or "text")]
        self._passage(first.place).pieces.append(words)
        self._passage(tokens[-1].place)

    def _close(self) -> None:
        self._flush()
        self._is_open = False
        self._roles = [(name, role) for name, role in self._roles if name]

    def _paragraph(self, token: Token) -> None:
        """A blank line ends running text, unless the sentence goes on."""
        self._flush()
        is_inside = self._roles and (self._roles[-1][0] or self._roles[-1][1] == "proof")
        following = self._stream.next or token
        goes_on = (
            following.text[0].islower()
            or following.text in (r"\[", "$")
            or environment(following)[1] in DISPLAYS
        )
        if not is_inside and not goes_on:
            self._close()
        self._words.append(token)

    def _end_of_proof(self) -> None:
        self._flush()
        if self._roles == [("", "proof")]:
            self._close()

    def _boundary(self, token: Token) -> None:
        side, name = environment(token)
        step = 1 if side == "begin" else -1
        if name == "document":
            self._subfiles += step
        elif _ASIDES.search(name):
            self._asides = max(0, self._asides + step)
        elif role := _role(self._titles.get(name, ""), name):
            self._close()
            if side == "begin":
                self._roles.append((name, role))
                self._passage(token.place)
            elif self._roles:
                self._passages[-1].last_line = token.place.line
                self._roles.pop()

    def _heading(self, token: Token) -> None:
        self._close()
        self._stream.accept("*")
        self._stream.optional(token)
        level = _HEADINGS.index(token.text)
        self._headings = {above: title for above, title in self._headings.items() if above < level}
        self._headings[level] = " ".join(
            prose(self._stream.argument(token)).replace("$", "").split()
        )
        self._section += 1

    def _footnote(self, token: Token) -> None:
        """Its words are no part of the sentence around it."""
        self._stream.optional(token)
        tokens = self._stream.argument(token)
        self._asides += 1
        try:
            self._running_text([each for each in tokens if each.text != PARAGRAPH])
        finally:
            self._asides = max(0, self._asides - 1)

    def _cross_reference(self, token: Token) -> None:
        self._stream.accept("*")
        self._stream.optional(token)
        name = spelled(self._stream.argument(token))
        if token.text == r"\label" and not self._asides:
            self._flush()
            self._passage(token.place).labels.append(name)
        elif token.text in _REFERENCES and not self._asides:
            self._flush()
            self._passage(token.place).references += name.split(",")

    # Formulas

    def _add(self, math: Math) -> None:
        if math.is_display or not self._asides:
            self._flush()
            self._passage(math.place).pieces.append(math)
            self._passage(math.place._replace(line=math.last_line))
        if any(token.text in _ENDS_OF_PROOF for token in math.tokens):
            self._end_of_proof()

    def _formula(self, opening: Token) -> None:
        name = environment(opening)[1] if opening.text not in _CLOSING else ""
        end: tuple[str, ...] = (rf"\end{{{name}}}",) if name else _CLOSING[opening.text]
        if opening.text == "$" and self._stream.sees("$"):
            end = ("$", self._stream.pop().text)
        is_display = bool(name) or end in (("$", "$"), (r"\]",))
        tokens = self._stream.until(end, opening)
        if not is_display:
            self._add(Math(tuple(tokens), opening.place, opening.place.line, False))
            return
        frame = ([opening], [opening._replace(text=end[0])]) if name else ([], [])
        start = opening.place
        for body, between in _cut_at_intertext(tokens):
            last = max((t.place for t in body if t.place.file == start.file), default=start)
            whole = (*frame[0], *body, *frame[1])
            self._add(Math(whole, start, last.line, True, self._source(body, start.file)))
            self._running_text(between)
            start = between[-1].place if between else start

    def _running_text(self, tokens: list[Token]) -> None:
        outer, self._stream = self._stream, Stream(tokens)
        try:
            while self._stream:
                self._read(self._stream.pop())
        finally:
            self._stream = outer

    def _source(self, tokens: list[Token], file: str) -> str:
        """The lines on which the tokens were typed, from the first token on."""
        offsets = [t.place.offset for t in tokens if t.place.file == file and t.text.strip()]
        if not offsets:
            return ""
        text = self._texts[file]
        end = text.find("\n", max(offsets))
        typed = text[min(offsets) : end if end >= 0 else len(text)]
        typed = re.split(r"(?<!\\)\\\]|\$\$|\\end\{(?:equation|align|gather|multline)\*?\}", typed)[
            0
        ]
        return " ".join(re.sub(r"(?<!\\)%.*", "", typed).split())


def _cut_at_intertext(tokens: list[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    r"""Each part of a display, with the `\intertext` that follows it."""
    stream = Stream(tokens)
    part: list[Token] = []
    while stream:
        token = stream.pop()
        if token.text in (r"\intertext", r"\shortintertext"):
            yield part, stream.argument(token)
            part = []
        else:
            part.append(token)
    yield part, []
