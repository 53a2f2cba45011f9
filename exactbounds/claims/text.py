"""Claim text into the tree. The text is never evaluated as code."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError, ParseError, unknown_name
from exactbounds.exact.rationals import rational

MAX_LENGTH = 1_000_000
MAX_DEPTH = 50

_TOKEN = re.compile(
    r"""\s*(?: (?P<number> (?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+) (?:[eE][-+]?[0-9]+)? )
             | (?P<name> (?:[A-Za-z_ℓΑ-ϵЁ-ё][A-Za-z_ℓΑ-ϵЁ-ё0-9]*) ['′]* )
             | (?P<sign> \*\*|[=!<>]=|\.\.|\S ) )""",
    re.VERBOSE,
)
_SPELLINGS = (
    {"^": "**", "=": "==", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="}
    | {"−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*"}
    | {"ℓ": "ell", "ε": "eps", "ϵ": "eps", "ρ": "rho", "δ": "delta", "η": "eta"}
    | {"epsilon": "eps", "varepsilon": "eps"}
    | {"&": "and", "|": "or", "~": "not"}  # as SymPy prints them
)
_FUNCTION_SPELLINGS = {"binomial": "C", "ceil": "ceiling", "ln": "log"} | {
    name.lower(): name for name in ("Min", "Max", "Abs", "Sum", "Product")
}
_SYMPY_RELATIONS: dict[str, tree.Operator] = {"Eq": "==", "Ne": "!="}
_FOLDS = {"Sum": tree.Sum, "Product": tree.Product}
_COMPARISONS = ("==", "!=", "<=", "<", ">=", ">")
_WORDS = ("and", "or", "not")
_OPERATOR_OR_END = "an operator or the end"
_HINTS = {
    "\\": "LaTeX needs --latex, or parse_latex",
    "|": "for |a|, write Abs(a)",
    "[": "for [a > b], write Iverson(a > b)",
    "/": "for a // b, write floor(a/b)",
    "%": "for a % b, write a - b*floor(a/b)",
}
_TIGHT_UNEQUAL = re.compile(r"[\w)]!=")

Item = TypeVar("Item")


class Token(NamedTuple):
    """A number, a name, a sign, or the end of the text."""

    kind: str
    text: str
    position: int


def parse(text: str) -> Node:
    """Read claim text: an expression, or a relation between expressions.

    >>> parse("Sum(binomial(n, i), (i, 0, n)) = 2^n")
    Sum(C(n, i), (i, 0, n)) == 2**n
    >>> parse("1 ≤ ℓ < L")
    1 <= ell < L
    """
    parser = Parser(text)
    return parser.whole(parser.formula)


def standard_name(name: str) -> str:
    """A name as the tree spells it: `ℓ` is `ell`, and `m'` is `m_prime`."""
    stem = name.rstrip("'′")
    head, bar, tail = stem.partition("_")
    return _SPELLINGS.get(head, head) + bar + tail + "_prime" * (len(name) - len(stem))


def check_height(node: Node) -> None:
    """Refuse a tree so deep that walking it could exhaust the stack."""
    level, height = [node], 0
    while level := [child for parent in level for child in parent.children]:
        _check_depth(height := height + 1)


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise LimitError(f"the formula is nested deeper than the limit of {MAX_DEPTH}")


def _tokens(text: str) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(text.rstrip()):
        kind = str(match.lastgroup)
        word = standard_name(match[kind]) if kind == "name" else match[kind]
        found.append(
            Token("sign" if word in _WORDS else kind, _SPELLINGS.get(word, word), match.start(kind))
        )
    if (doubt := _TIGHT_UNEQUAL.search(text)) and any(token.text == "!" for token in found):
        raise ParseError("beside a factorial, write either '! =' or ' != '", text, doubt.end() - 2)
    return [*found, Token("end", "", len(text))]


class Parser:
    """Recursive descent, one method for each level of precedence.

    Block descriptions extend the notation by overriding `named`.
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f"expected text, not {type(text).__name__}")
        if len(text) > MAX_LENGTH:
            raise LimitError(f"the text is longer than the limit of {MAX_LENGTH:,} characters")
        self.text = text
        self._waiting = _tokens(text)[::-1]
        self._depth = 0

    @property
    def next(self) -> Token:
        """The first token not yet read."""
        return self._waiting[-1]

    def error(self, cause: str, token: Token | None = None) -> ParseError:
        """The error to raise at `token`, by default the next one."""
        return ParseError(cause, self.text, (token or self.next).position)

    def accept(self, *signs: str) -> str | None:
        """Read the next token if it is one of these signs."""
        return self._waiting.pop().text if self.next.text in signs else None

    def expect(self, sign: str) -> None:
        """Read this sign, or fail."""
        if not self.accept(sign):
            raise self._unexpected(repr(sign))

    def name(self) -> Token:
        """Read a name, or fail."""
        if self.next.kind != "name":
            raise self._unexpected("a name")
        return self._waiting.pop()

    def whole(self, read: Callable[[], Item]) -> Item:
        """Read something that must take up all of the text."""
        item = read()
        if self.next.kind != "end":
            raise self._unexpected(_OPERATOR_OR_END)
        return item

    def listed(self, read: Callable[[], Item]) -> list[Item]:
        """Read one or more items with commas between them."""
        items = [read()]
        while self.accept(","):
            items.append(read())
        return items

    def formula(self) -> Node:
        """Read an expression or a relation."""
        node = self._junction("or", tree.Or, lambda: self._junction("and", tree.And, self._not))
        return self._shallow(node)

    def relation(self) -> Node:
        """Read something that is true or false."""
        return self._as_relation(self.next, self.formula())

    def expression(self) -> Node:
        """Read something that has a number as its value."""
        return self._shallow(self._as_number(self.next, self._sum()))

    def named(self, name: Token) -> Node:
        """Read what follows a name: nothing for a symbol, or a function's arguments."""
        if not self.accept("("):
            return tree.Symbol(name.text)
        function = _FUNCTION_SPELLINGS.get(name.text, name.text)
        if function in _FOLDS:
            node = self._fold(function)
        elif function == "Iverson":
            node = tree.Iverson(self.relation())
        elif function in _SYMPY_RELATIONS:
            left = self.expression()
            self.expect(",")
            node = tree.compare(left, _SYMPY_RELATIONS[function], self.expression())
        elif function in tree.FUNCTIONS:
            node = tree.Call(function, tuple(self.listed(self.expression)))
            wanted, found = tree.FUNCTIONS[function], len(node.children)
            if wanted not in (None, found) and self.next.text == ")":
                plural = "s" * (wanted != 1)
                raise self.error(f"{name.text} takes {wanted} argument{plural}, not {found}", name)
        elif len(name.text) == 1 or name.text == "ell":
            raise self.error(f"{name.text} is no function; for a product, put * before '('", name)
        else:
            known = [*tree.FUNCTIONS, *_FOLDS, "Iverson"]
            raise self.error(str(unknown_name("function", name.text, known)), name)
        self.expect(")")
        return node

    def _unexpected(self, wanted: str) -> ParseError:
        kind, word, position = self.next
        if kind == "end":
            return self.error(f"expected {wanted}, found the end")
        typed = "|" if self.text[position] == "|" else word
        hint = f" ({_HINTS[typed]})" if typed in _HINTS else ""
        if wanted in (_OPERATOR_OR_END, "')'") and (kind != "sign" or word == "("):
            hint = " (a product needs *)"
        return self.error(f"expected {wanted}, found {typed[:20]!r}{hint}")

    def _as_relation(self, start: Token, node: Node) -> Node:
        if not tree.is_relation(node):
            raise self.error("expected a relation such as n >= 0", start)
        return node

    def _as_number(self, start: Token, node: Node) -> Node:
        if tree.is_relation(node):
            raise self.error("a relation is not a number; write Iverson(...) for 0 or 1", start)
        return node

    def _deeper(self, read: Callable[[], Node]) -> Node:
        self._depth += 1
        _check_depth(self._depth)
        node = read()
        self._depth -= 1
        return node

    def _shallow(self, node: Node) -> Node:
        """Check a finished tree, which repeated quotients make deeper than its brackets."""
        if self._depth == 0:
            check_height(node)
        return node

    def _junction(
        self, word: str, kind: Callable[[tuple[Node, ...]], Node], read: Callable[[], Node]
    ) -> Node:
        parts = [(self.next, read())]
        while self.accept(word):
            parts.append((self.next, read()))
        return kind(tuple(self._as_relation(*part) for part in parts)) if parts[1:] else parts[0][1]

    def _not(self) -> Node:
        if self.accept("not"):
            return tree.Not(self._as_relation(self.next, self._deeper(self._not)))
        start, first = self.next, self._sum()
        sides, operators = [first], []
        while operator := self.accept(*_COMPARISONS):
            operators.append(cast(tree.Operator, operator))
            sides.append(self.expression())
        if not operators:
            return first
        self._as_number(start, first)
        return tree.Compare(tuple(sides), tuple(operators))

    def _sum(self) -> Node:
        start, terms = self.next, [self._signed(self._product)]
        while sign := self.accept("+", "-"):
            self._as_number(start, terms[0])
            term = self._as_number(self.next, self._signed(self._product))
            terms.append(tree.Neg(term) if sign == "-" else term)
        return tree.add(terms)

    def _signed(self, read: Callable[[], Node]) -> Node:
        if not (sign := self.accept("+", "-")):
            return read()
        operand = self._as_number(self.next, self._deeper(lambda: self._signed(read)))
        return tree.Neg(operand) if sign == "-" else operand

    def _product(self) -> Node:
        start, factors = self.next, [self._power()]
        while sign := self.accept("*", "/"):
            self._as_number(start, factors[0])
            factor = self._as_number(self.next, self._signed(self._power))
            if sign == "*":
                factors.append(factor)
            else:
                factors = [tree.Div(tree.multiply(factors), factor)]
        return tree.multiply(factors)

    def _power(self) -> Node:
        start, base = self.next, self._deeper(self._atom)
        if self.accept("!"):
            base = tree.call("factorial", self._as_number(start, base))
        if not self.accept("**"):
            return base
        exponent = self._as_number(self.next, self._deeper(lambda: self._signed(self._power)))
        return tree.Pow(self._as_number(start, base), exponent)

    def _atom(self) -> Node:
        if self.next.kind == "number":
            return tree.number(rational(self._waiting.pop().text, "a number"))
        if self.next.kind == "name":
            return self.named(self.name())
        if not self.accept("("):
            raise self._unexpected("a number, a name or '('")
        inner = self.formula()
        self.expect(")")
        return inner

    def _fold(self, function: str) -> Node:
        """Read `body, (i, lo, hi)`. Further limits go outwards, as in SymPy."""
        node, count = self.expression(), 0
        while count == 0 or self.next.text == ",":
            if not (self.accept(",") and self.accept("(")):
                raise self._unexpected(f"the limits, as in {function}(term, (i, lo, hi))")
            index = self.name().text
            self.expect(",")
            lo = self.expression()
            self.expect(",")
            node, count = _FOLDS[function](node, index, lo, self.expression()), count + 1
            self.expect(")")
        return node
