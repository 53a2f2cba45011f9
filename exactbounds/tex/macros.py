r"""An author's macros: the commands that define them, and one step of expansion."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from exactbounds.tex.tokens import SPACE, Stream, TexError, Token, spelled, tokenize


@dataclass(frozen=True)
class Macro:
    r"""A body, and the tokens that end each argument; () stands for an undelimited one.

    `prefix` must follow the name, as `_` does in `\def\CC_#1^#2`. With a `default`, the first
    argument is optional.
    """

    body: tuple[Token, ...]
    delimiters: tuple[tuple[str, ...], ...] = ()
    prefix: tuple[str, ...] = ()
    default: tuple[Token, ...] | None = None
    takes_star: bool = False

    def expand(self, call: Token, stream: Stream) -> list[Token]:
        """Read the arguments of a call, and return the body with them in place."""
        arguments = list(self._arguments(call, stream))
        depth = call.depth + 1
        result: list[Token] = []
        body = iter(self.body)
        for token in body:
            if token.text == "#" and (token := next(body, token)).text in _DIGITS[: len(arguments)]:
                argument = arguments[int(token.text) - 1]
                result.extend(Token(text, place, depth, kind) for text, place, _, kind in argument)
            else:
                result.append(Token(token.text, call.place, depth, token.kind))
        return result

    def _arguments(self, call: Token, stream: Stream) -> Iterator[list[Token]]:
        if self.takes_star:
            stream.accept("*")
        if not all(stream.accept(text) for text in self.prefix if text != SPACE):
            raise TexError(f"the use of {call.text} does not match its definition", call.place)
        if self.default is not None:
            given = stream.optional(call)
            yield list(self.default) if given is None else given
        for end in self.delimiters[self.default is not None :]:
            yield _unbraced(stream.until(end, call), call) if end else stream.argument(call)


_DIGITS = tuple("123456789")

Lookup = Callable[[str], Macro | None]
Defined = dict[str, Macro]


def _unbraced(tokens: list[Token], call: Token) -> list[Token]:
    stream = Stream(tokens)
    if not stream.sees("{"):
        return tokens
    inside = stream.argument(call)
    return tokens if stream else inside


def _typed(text: str) -> tuple[Token, ...]:
    return tuple(tokenize(text))


def _name(command: Token, stream: Stream) -> str:
    stream.accept("*")
    return spelled(stream.argument(command))


def _latex_macro(command: Token, stream: Stream) -> Macro:
    count = spelled(stream.optional(command) or ()) or "0"
    if count not in ("0", *_DIGITS):
        raise TexError(f"{command.text} needs a number of arguments from 0 to 9", command.place)
    default = stream.optional(command)
    body = tuple(stream.argument(command))
    return Macro(body, ((),) * int(count), default=None if default is None else tuple(default))


def _newcommand(command: Token, stream: Stream, known: Lookup) -> Defined:
    name, macro = _name(command, stream), _latex_macro(command, stream)
    return {} if command.text == r"\providecommand" and known(name) else {name: macro}


def _newenvironment(command: Token, stream: Stream, known: Lookup) -> Defined:
    name, opening = _name(command, stream), _latex_macro(command, stream)
    closing = Macro(tuple(stream.argument(command)))
    return {rf"\begin{{{name}}}": opening, rf"\end{{{name}}}": closing}


def _document_command(command: Token, stream: Stream, known: Lookup) -> Defined:
    name, kinds = _name(command, stream), Stream(stream.argument(command))
    default = tuple(kinds.argument(command)) if kinds.accept("O") else None
    count = int(default is not None)
    while kinds.accept("m"):
        count += 1
    macro = Macro(tuple(stream.argument(command)), ((),) * count, default=default)
    return {} if spelled(kinds.rest()) else {name: macro}


def _def(command: Token, stream: Stream, known: Lookup) -> Defined:
    name = spelled(stream.argument(command))
    runs: list[list[str]] = [[]]
    pattern = iter(stream.until(("{",), command))
    for token in pattern:
        if token.text == "#":
            next(pattern, None)
            runs.append([])
        else:
            runs[-1].append(token.text)
    prefix, *delimiters = map(tuple, runs)
    return {name: Macro(tuple(stream.until(("}",), command, long=True)), (*delimiters,), prefix)}


def _let(command: Token, stream: Stream, known: Lookup) -> Defined:
    name = spelled(stream.argument(command))
    stream.accept("=")
    while stream.sees(SPACE):
        stream.pop()
    if not stream:
        raise TexError(r"\let lacks an argument", command.place)
    meaning = stream.pop()
    return {name: known(meaning.text) or Macro((meaning._replace(kind="primitive"),))}


def _newif(command: Token, stream: Stream, known: Lookup) -> Defined:
    name = spelled(stream.argument(command))
    switches = {
        rf"\{name[3:]}{value}": Macro(_typed(rf"\let{name}\if{value}"))
        for value in ("true", "false")
    }
    return {name: Macro(_typed(r"\iffalse")), **switches}


def _operator(command: Token, stream: Stream, known: Lookup) -> Defined:
    name = _name(command, stream)
    return {name: Macro((*_typed(r"\operatorname{"), *stream.argument(command), *_typed("}")))}


def _paired_delimiter(command: Token, stream: Stream, known: Lookup) -> Defined:
    name, left, right = _name(command, stream), stream.argument(command), stream.argument(command)
    body = (*_typed(r"\left"), *left, *_typed(r"#2\right"), *right)
    return {name: Macro(body, ((), ()), default=(), takes_star=True)}


DEFINERS: dict[str, Callable[[Token, Stream, Lookup], Defined]] = {
    **dict.fromkeys([r"\newcommand", r"\renewcommand", r"\providecommand"], _newcommand),
    r"\DeclareRobustCommand": _newcommand,
    **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], _newenvironment),
    **dict.fromkeys([r"\NewDocumentCommand", r"\RenewDocumentCommand"], _document_command),
    **dict.fromkeys([r"\def", r"\gdef", r"\edef", r"\xdef"], _def),
    r"\let": _let,
    r"\newif": _newif,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
}
"""For each defining command: read the rest of the definition, and return the macros by name."""
