"""Blocks of objects, and the text that describes them and their condition."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple, cast

from exactbounds.claims import tree
from exactbounds.claims.text import Parser, Token
from exactbounds.claims.tree import Node
from exactbounds.errors import unknown_name

Kind = Literal["errors", "chain", "free"]

_ARGUMENTS = {  # in the order in which they may be given without their names
    "errors": ("n", "copies"),
    "chain": ("n", "step", "copies"),
    "free": ("n", "copies"),
}
_ONE = tree.Num(1)


class Block(NamedTuple):
    """`size * step` objects. An algorithm errs on all of them (`errors`), on the first
    `index * step` (`chain`), or on any `index` of them (`free`), with 0 <= index <= size.
    """

    kind: Kind
    index: str | None  # type: ignore[assignment]  # hides tuple.index
    size: Node
    step: Node = _ONE
    copies: Node | None = None

    @property
    def measures(self) -> list[Node]:
        """The trees that say how large the block is."""
        return [self.size, self.step, *([self.copies] if self.copies else [])]

    @property
    def objects(self) -> Node:
        """The number of objects in all the copies."""
        return tree.multiply(m for m in reversed(self.measures) if m != _ONE)

    def at(self, values: Mapping[str, Node | int]) -> Block:
        """The block with values for some parameters."""
        return Block(self.kind, self.index, *(tree.substitute(m, values) for m in self.measures))

    def __str__(self) -> str:
        words = [self.index, str(self.size)]
        words += [f"step={self.step}"] * (self.step != _ONE)
        words += [f"copies={self.copies}"] * bool(self.copies)
        return f"{self.kind}({', '.join(word for word in words if word)})"


class NumericBlock(NamedTuple):
    """One copy of a block, with numbers for its size and step."""

    kind: Kind
    index: str | None  # type: ignore[assignment]  # hides tuple.index
    size: int
    step: int


def parse_blocks(text: str) -> tuple[Block, ...]:
    """Read a list such as `errors(m), chain(t, D, step=2, copies=h)`."""
    parser = Parser(text)
    return tuple(parser.whole(lambda: parser.listed(lambda: _block(parser))))


def _block(parser: Parser) -> Block:
    kind = parser.name()
    if kind.text not in _ARGUMENTS:
        raise parser.error(str(unknown_name("block", kind.text, _ARGUMENTS)), kind)
    parser.expect("(")
    index = None if kind.text == "errors" else parser.name().text
    if index and not parser.accept(","):
        raise parser.error(f"expected an index and a size, as in {kind.text}(t, n)")
    arguments: dict[str, Node] = {}
    names = _ARGUMENTS[kind.text]
    for position, (start, name, value) in enumerate(parser.listed(lambda: _argument(parser))):
        if name is None and position >= len(names):
            raise parser.error(f"too many arguments for {kind.text}", start)
        name = name or names[position]
        if name not in names:
            raise parser.error(str(unknown_name("argument", name, names)), start)
        if arguments.setdefault(name, value) is not value:
            raise parser.error(f"{name} is given twice", start)
    if "n" not in arguments:
        raise parser.error(f"{kind.text} needs a size")
    parser.expect(")")
    step, copies = arguments.get("step", _ONE), arguments.get("copies")
    return Block(cast(Kind, kind.text), index, arguments["n"], step, copies)


def _argument(parser: Parser) -> tuple[Token, str | None, Node]:
    start, value = parser.next, parser.expression()
    if isinstance(value, tree.Symbol) and parser.accept("=="):
        return start, value.name, parser.expression()
    return start, None, value


def parse_condition(text: str, vectors: frozenset[str]) -> Node:
    """Read a condition on the indices. Those in `vectors` belong to blocks with copies.

    `t[j]`, `sum(t)` and `nonzero(t)` become calls of `at`, `sum` and `nonzero`.
    """
    parser = _ConditionParser(text, vectors)
    return parser.whole(parser.relation)


class _ConditionParser(Parser):
    def __init__(self, text: str, vectors: frozenset[str]) -> None:
        super().__init__(text)
        self.vectors = vectors

    def named(self, name: Token) -> Node:
        if name.text in ("sum", "nonzero") and self.accept("("):
            node = tree.call(name.text, self._vector(self.name()))
            self.expect(")")
        elif self.accept("["):
            node = tree.call("at", self._vector(name), self.expression())
            self.expect("]")
        elif (t := name.text) in self.vectors:
            raise self.error(f"{t} has copies, so write {t}[j], sum({t}) or nonzero({t})", name)
        else:
            node = super().named(name)
        return node

    def _vector(self, name: Token) -> Node:
        if name.text not in self.vectors:
            raise self.error(f"{name.text} is not the index of a block with copies", name)
        return tree.Symbol(name.text)
