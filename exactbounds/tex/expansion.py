r"""Carrying out definitions, macros, conditionals and `\input`, which leaves only typesetting."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import mode
from typing import NoReturn

from exactbounds.errors import LimitError
from exactbounds.tex.macros import DEFINERS, Macro
from exactbounds.tex.sources import OPTIONAL, SUFFIXES, WITH_FOLDER, Sources
from exactbounds.tex.tokens import (
    PARAGRAPH,
    SPACE,
    Place,
    Stream,
    TexError,
    Token,
    fault,
    spelled,
    tokenize,
)

MAX_MACRO_DEPTH = 100
MAX_TOKENS_OF_A_CALL = 200_000
MAX_TOKENS = 10_000_000

# A style file restyles these with TeX programming that we do not follow; their meaning stays.
_KEPT = frozenset(
    r"""\begin \end \label \ref \eqref \cite \item \emph \caption \footnote \par \\ \[ \] \( \)
    \part \chapter \section \subsection \subsubsection \paragraph \maketitle \includegraphics
    \tableofcontents \begin{document} \end{document} \begin{equation} \end{equation}
    \begin{proof} \end{proof} \newtheorem \input \include \usepackage \documentclass""".split()  # noqa: SIM905
)
_NOT_CONDITIONALS = (r"\iff", r"\ifthenelse", r"\iflanguage", r"\iftoggle", r"\ifbool", r"\ifdef")
_TRUE = (r"\iftrue", r"\ifmmode")


class Expander:
    r"""One document's macros and files. `\begin{name}` and `\end{name}` come out as one token.

    >>> source = r"\def\CC_#1^#2{\binom{#1}{#2}}\CC_L^{k-1}"
    >>> print(spelled(Expander().expand(source)))
    \binom{L}{k-1}
    """

    def __init__(self, sources: Sources | None = None) -> None:
        self.comments: list[Token] = []
        self.titles: dict[str, str] = {}  # of theorem-like environments, by name
        self.gaps: set[Place] = set()  # the faults at which a file, or the rest of one, is not read
        self._sources = sources
        self._stream = Stream()
        self._macros: dict[str, Macro] = {}
        self._saved: list[dict[str, Macro | None]] = []  # what to restore as each group ends
        self._calls: list[str] = []  # the macros being expanded, outermost first
        self._endless: set[str] = set()
        self._packages: set[str] = set()
        self._callers: dict[str, tuple[Path, ...]] = {}
        self._open_conditionals = 0
        self._tokens_of_call = self._tokens_in_all = 0

    def expand(self, text: str, file: str = "") -> list[Token]:
        """The tokens that would be typeset. What goes wrong leaves a fault token in its place."""
        self._callers[file] = (Path(file).resolve(),)
        self._open(text, file)
        return [token for token in self._run() if token.place.file not in self._packages]

    def _run(self) -> Iterator[Token]:
        faults = count()
        while self._stream:
            token = self._stream.pop()
            if token.depth == 0:
                self._tokens_of_call = 0
            try:
                if token.text[0] == "\\" and token.kind != "fault":
                    yield from self._command(token)
                else:
                    self._track_groups(token)
                    yield token
            except TexError as error:
                yield fault(error, next(faults))

    def _command(self, token: Token) -> Iterator[Token]:
        name, stream = token.text, self._stream
        if name in self._macros and token.kind == "plain":
            self._call(token)
        elif name in DEFINERS:
            self._define(token, everywhere=name in (r"\gdef", r"\xdef"))
        elif name == r"\global" and stream.sees(*DEFINERS):
            self._define(stream.pop(), everywhere=True)
        elif name in (r"\begin", r"\end"):
            yield from self._environment(token)
        elif name[1:] in SUFFIXES and self._sources:
            self._load(token, self._sources)
        elif _is_conditional(name) or name in (r"\else", r"\fi"):
            yield from self._conditional(token)
        elif name in (r"\newtheorem", r"\spnewtheorem"):
            stream.accept("*")
            environment, _ = spelled(stream.argument(token)), stream.optional(token)
            self.titles[environment] = spelled(stream.argument(token))
        elif name == r"\AtBeginDocument":
            stream.push(stream.argument(token))
        elif name == r"\discretionary":
            stream.push([stream.argument(token) for _ in range(3)][-1])
        elif name == r"\endinput":
            while stream.next and stream.next.place.file == token.place.file:
                stream.pop()
        else:
            self._track_groups(token)
            yield token

    def _push(self, tokens: list[Token]) -> None:
        self._tokens_in_all += len(tokens) + 1
        if self._tokens_in_all > MAX_TOKENS:
            raise LimitError(f"the document expands past the limit of {MAX_TOKENS:,} tokens")
        self._stream.push(tokens)

    # Macros

    def _call(self, token: Token) -> None:
        self._calls[token.depth :] = [token.text]
        if token.depth > MAX_MACRO_DEPTH or self._tokens_of_call > MAX_TOKENS_OF_A_CALL:
            self._give_up(mode(self._calls), token)
        if token.text in self._endless:
            self._give_up(token.text, token)
        body = self._macros[token.text].expand(token, self._stream)
        self._tokens_of_call += (len(body) + 1) * (token.depth > 0)
        self._push(body)

    def _give_up(self, macro: str, at: Token) -> NoReturn:
        """Drop what is left of a runaway expansion, and never start that macro again."""
        self._endless.add(macro)
        self._tokens_of_call = 0
        while self._stream.next and self._stream.next.depth > 1:
            self._stream.pop()
        raise TexError(f"the macro {macro} expands without end", at.place)

    def _define(self, command: Token, *, everywhere: bool) -> None:
        for name, macro in DEFINERS[command.text](command, self._stream, self._macros.get).items():
            if name in _KEPT or any(token.text == r"\mathchar" for token in macro.body):
                continue
            if self._saved and not everywhere:
                self._saved[-1].setdefault(name, self._macros.get(name))
            self._macros[name] = macro
            self._endless.discard(name)
            if name.startswith(r"\begin{"):
                self.titles[name[7:-1]] = spelled(macro.body)

    def _track_groups(self, token: Token) -> None:
        """Make definitions local. In a package, braces mostly hold code to be run later."""
        if token.place.file in self._packages:
            return
        if token.text.startswith(("{", r"\begingroup", r"\begin{")):
            self._saved.append({})
        elif token.text.startswith(("}", r"\endgroup", r"\end{")) and self._saved:
            for name, macro in self._saved.pop().items():
                if macro:
                    self._macros[name] = macro
                else:
                    del self._macros[name]

    def _environment(self, command: Token) -> Iterator[Token]:
        """One token for the boundary, outside whatever code the author gave the environment."""
        name = spelled(self._stream.argument(command))
        marker = command._replace(text=f"{command.text}{{{name}}}", kind="primitive")
        if command.text == r"\begin":
            self._track_groups(marker)
            yield marker
        else:
            self._push([marker])
        if marker.text in self._macros:
            self._call(marker)

    # Conditionals

    def _conditional(self, token: Token) -> Iterator[Token]:
        """Take the first branch of a test that we cannot make, and leave the test in place."""
        if token.text == r"\iffalse":
            self._open_conditionals += self._skip_branch() == r"\else"
        elif _is_conditional(token.text):
            self._open_conditionals += 1
            if token.text not in _TRUE:
                yield token
        elif self._open_conditionals:
            self._open_conditionals -= 1
            if token.text == r"\else":
                self._skip_branch()

    def _skip_branch(self) -> str:
        r"""Drop the tokens up to the `\else` or `\fi` of this level, and say which it was."""
        first, level = self._stream.next, 0
        while first and self._stream.next and self._stream.next.place.file == first.place.file:
            text = self._stream.pop().text
            if level == 0 and text in (r"\else", r"\fi"):
                return text
            level += _is_conditional(text) - (text == r"\fi")
        if first:
            self._leave_gap(r"\fi is missing; the rest of the file is not read", first)
        return ""

    # Files

    def _open(self, text: str, file: str) -> None:
        tokens = list(tokenize(text, file))
        self.comments += [token for token in tokens if token.kind == "comment"]
        self._push([token for token in tokens if token.kind != "comment"])

    def _load(self, command: Token, sources: Sources) -> None:
        suffix, caller = SUFFIXES[command.text[1:]], command.place.file
        self._stream.optional(command)
        self._stream.accept("*")
        names = self._file_name(command)
        if command.text[1:] in WITH_FOLDER:
            names = str(Path(names, self._file_name(command)))
        if suffix != ".tex":
            for name in reversed(names.split(",")):
                path = sources.find(name.strip(), suffix, Path(caller))
                if path and str(path) not in self._packages:
                    self._packages.add(str(path))
                    self._open(sources.read(path), str(path))
            return
        path = sources.find(names, suffix, Path(caller))
        if command.text[1:] == OPTIONAL:
            found, missing = self._stream.argument(command), self._stream.argument(command)
            self._stream.push(found if path else missing)
        elif not path:
            self._leave_gap(f"{command.text}{{{names}}}: there is no such file", command)
        if path:
            self._input(path, command, sources)

    def _input(self, path: Path, command: Token, sources: Sources) -> None:
        caller = command.place.file
        callers = self._callers.get(caller, ())
        if path.resolve() in callers:
            cycle = " -> ".join(file.name for file in (*callers, path))
            self._leave_gap(f"{command.text} goes round in a cycle: {cycle}", command)
        self._callers[str(path)] = (*callers, path.resolve())
        if caller in self._packages:
            self._packages.add(str(path))
        self._open(sources.read(path), str(path))

    def _leave_gap(self, cause: str, at: Token) -> NoReturn:
        self.gaps.add(at.place)
        raise TexError(cause, at.place)

    def _file_name(self, command: Token) -> str:
        tokens = []
        if self._stream.accept("{"):
            tokens = self._stream.until(("}",), command)
        else:
            while self._stream.next and self._stream.next.text[0] not in (SPACE, PARAGRAPH[0]):
                tokens.append(self._stream.pop())
        macros = self._macros
        parts = (macros[t.text].body if t.text in macros else (t,) for t in tokens)
        return spelled(token for part in parts for token in part).strip('"')


def _is_conditional(name: str) -> bool:
    return name.startswith(r"\if") and name not in _NOT_CONDITIONALS
