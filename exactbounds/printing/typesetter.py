"""The tree as a box of LaTeX, with one method for each kind of node."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.printing.abbreviations import NamedThreshold, factors_of
from exactbounds.printing.boxes import (
    INDENT,
    Box,
    Break,
    Height,
    enclosed,
    joined,
    operator,
    text_box,
)
from exactbounds.printing.decimals import number_text
from exactbounds.printing.style import Style

_RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">"}
_DELIMITERS = {
    "floor": (r"\lfloor", r"\rfloor"),
    "ceiling": (r"\lceil", r"\rceil"),
    "Abs": (r"\lvert", r"\rvert"),
}
_OPERATOR_NAMES = {"Min": r"\min", "Max": r"\max", "exp": r"\exp", "log": r"\ln"}
_SCRIPT_SCALE = 0.8
_DIGIT_WIDTH = 5.0
_SUM_SIGN_WIDTH = 14.5
_MARGIN = 5 * INDENT  # the indentation and the sign that start a continued row

_SPACE = Break(" ", r"\times ", 0.0)
_COMMA = Break(", ", "", 4.5, ends=",")
_AFTER_A_SUM_SIGN = Break(" ", "", 0.0, last_resort=True)
_DIGITS_GO_ON = Break("", "", 0.0)
_LOOKS_LIKE_A_FUNCTION = re.compile(r"[CHh]_|.*['^]")


@dataclass(frozen=True)
class Typesetter:
    """Writes trees in one style. `small` is set inside a subscript or a superscript."""

    style: Style
    small: bool = False

    def box(self, node: Node) -> Box:
        """The LaTeX of any tree, with no brackets around it."""
        match node:
            case tree.Num(value):
                return self._integer(value)
            case tree.Symbol(name):
                return text_box(self.style.letter(name))
            case tree.Add(terms):
                return self._sum(terms)
            case tree.Neg(operand):
                return joined(text_box("-"), self._term(operand))
            case tree.Mul() | tree.Div():
                return self._product(self._factors(node))
            case tree.Pow(base, exponent):
                return self._scripted(self._base(base), "^", exponent)
            case tree.Call(name, arguments):
                return self._call(name, arguments)
            case tree.Iverson(relation):
                box = enclosed(self.box(relation), "[", "]", self.small)
                return replace(box, height=max(box.height, Height.SCRIPTS))
            case tree.Fold():
                return self._fold(node)
            case NamedThreshold(name, subscript):
                head = self.box(tree.Symbol(name))
                head = self._scripted(head, "_", subscript) if subscript else head
                return joined(head, self._bracketed(tree.Symbol("eps")))
        return self._relation(node)

    def _bracketed(self, node: Node) -> Box:
        return enclosed(self.box(node), small=self.small)

    def _script(self, node: Node) -> Box:
        box = replace(self, small=True).box(node)
        return Box(box.tex, box.width * (1 if self.small else _SCRIPT_SCALE) + 0.5, box.height)

    def _scripted(self, base: Box, sign: str, node: Node) -> Box:
        script = self._script(node)
        height = Height.SCRIPTS if sign == "^" else Height.LINE
        return joined(base, Box(f"{sign}{{{script.tex}}}", script.width, height))

    def _integer(self, value: int) -> Box:
        """A number, in pieces if it is longer than a row."""
        digits = number_text(value)
        step = int(min((self.style.width - _MARGIN) / _DIGIT_WIDTH, len(digits)))
        pieces = (digits[start : start + step] for start in range(0, len(digits), step))
        return _separated([Box(p, len(p) * _DIGIT_WIDTH) for p in pieces], _DIGITS_GO_ON)

    def _term(self, node: Node) -> Box:
        return self._enclosed_term(node, self.box(node))

    def _enclosed_term(self, node: Node, box: Box) -> Box:
        return enclosed(box, small=self.small) if isinstance(node, tree.Add | tree.Neg) else box

    def _sum(self, terms: Sequence[Node]) -> Box:
        parts: list[Box | Break] = [self.box(terms[0])]
        for term in terms[1:]:
            sign = "+"
            while isinstance(term, tree.Neg):
                sign, term = "+" if sign == "-" else "-", term.operand
            parts += [operator(sign, self.small), self._term(term)]
        return joined(*parts)

    def _factors(self, node: Node) -> list[tuple[Node, Box]]:
        """The factors as they will stand in the line, a fraction being one of them."""
        if isinstance(node, tree.Mul):
            return [pair for factor in node.factors for pair in self._factors(factor)]
        if isinstance(node, tree.Div):
            return self._quotient(node)
        return [(node, self._term(node))]

    def _quotient(self, node: tree.Div) -> list[tuple[Node, Box]]:
        """A fraction, followed by those factors that a paper would not put above the line."""
        above, below = factors_of(node)
        bottom = self.box(tree.multiply(below))
        if self._is_too_wide(bottom):
            inverse = joined(enclosed(bottom), Box("^{-1}", 11, Height.SCRIPTS))
            return [*self._each(above), (node, inverse)]
        is_ratio = any(map(_follows_a_fraction, below))  # of two sums, say, which stays whole
        after = self._each(f for f in above if not is_ratio and _follows_a_fraction(f))
        kept = [f for f in above if is_ratio or not _follows_a_fraction(f)] or [tree.Num(1)]
        boxes = list(map(self.box, kept))
        factors = [(f, self._enclosed_term(f, box)) for f, box in zip(kept, boxes, strict=True)]
        top = boxes[0] if len(boxes) == 1 else self._product(factors)
        if self._is_too_wide(top):
            top, after = text_box("1"), factors + after
        is_tall = max(top.height, bottom.height) > Height.SCRIPTS
        tex, width = rf"\frac{{{top.tex}}}{{{bottom.tex}}}", max(top.width, bottom.width) + 2.4
        return [(node, Box(tex, width, Height.TALLER if is_tall else Height.FRACTION)), *after]

    def _each(self, factors: Iterable[Node]) -> list[tuple[Node, Box]]:
        return [(factor, self._term(factor)) for factor in factors]

    def _is_too_wide(self, box: Box) -> bool:
        return not self.small and box.width > self.style.width - _MARGIN

    def _product(self, factors: Sequence[tuple[Node, Box]]) -> Box:
        parts: list[Box | Break] = []
        for position, (node, box) in enumerate(factors):
            if isinstance(node, tree.Fold) and position < len(factors) - 1:
                box = enclosed(box, small=self.small)  # or its body would take in the next factor
            if position:
                needs_dot = _needs_dot(*factors[position - 1], box)
                parts.append(Break(r" \cdot ", r"\times ", 7.2) if needs_dot else _SPACE)
            parts.append(box)
        return joined(*parts)

    def _base(self, node: Node) -> Box:
        """What an exponent or a factorial sign is attached to."""
        box = self.box(node)
        match node:
            case tree.Num() | tree.Iverson():
                return box
            case tree.Symbol() if not _LOOKS_LIKE_A_FUNCTION.match(box.tex):
                return box
            case tree.Call(name) if name in _DELIMITERS or box.tex.startswith(r"\binom"):
                return box
        return enclosed(box, small=self.small)

    def _call(self, name: str, arguments: Sequence[Node]) -> Box:
        if name in ("C", "H", "h"):
            return self._counting_function(name, arguments)
        if name in _DELIMITERS:
            return enclosed(self.box(arguments[0]), *_DELIMITERS[name], self.small)
        if name == "factorial":
            return joined(self._base(arguments[0]), text_box("!"))
        if name == "sqrt":
            inner = self.box(arguments[0])
            return Box(
                rf"\sqrt{{{inner.tex}}}", inner.width + 10, max(inner.height, Height.SCRIPTS)
            )
        if name == "at":  # one entry of a vector, in the condition of a family
            return self._scripted(self.box(arguments[0]), "_", arguments[1])
        head = text_box(_OPERATOR_NAMES.get(name, rf"\operatorname{{{name}}}"))
        return joined(
            head, enclosed(_separated(map(self.box, arguments), _COMMA), small=self.small)
        )

    def _counting_function(self, name: str, arguments: Sequence[Node]) -> Box:
        if name == "C" and self.style.binomial == "binom":
            top, bottom = map(self.box, arguments)
            tex = self.style.function(name, [top.tex, bottom.tex])
            return Box(tex, max(top.width, bottom.width) + 15, Height.FRACTION)
        scripts = [self._script(argument) for argument in arguments[:3]]
        width = 8.5 + max(scripts[0].width, sum(script.width + 2 for script in scripts[1:]))
        texts = [script.tex for script in scripts]
        if name == "C":
            return Box(self.style.function(name, texts), width, Height.SCRIPTS)
        last = self._bracketed(arguments[3])
        if name not in self.style.macros:
            return joined(Box(self.style.function(name, texts), width, Height.SCRIPTS), last)
        tex = self.style.function(name, [*texts, self.box(arguments[3]).tex])
        return Box(tex, width + last.width, max(last.height, Height.SCRIPTS))

    def _fold(self, node: tree.Fold) -> Box:
        lower = self._script(tree.Symbol(node.index)), self._script(node.lo)
        upper = self._script(node.hi)
        sign = r"\sum" if isinstance(node, tree.Sum) else r"\prod"
        width = max(lower[0].width + 6.3 + lower[1].width, upper.width, _SUM_SIGN_WIDTH) + 3.4
        head = Box(f"{sign}_{{{lower[0].tex}={lower[1].tex}}}^{{{upper.tex}}}", width, Height.SUM)
        return joined(head, _AFTER_A_SUM_SIGN, self._term(node.body))

    def _relation(self, node: Node) -> Box:
        if isinstance(node, tree.Compare):
            parts: list[Box | Break] = [self.box(node.sides[0])]
            for _, sign, side in node.links():
                parts += [operator(_RELATIONS[sign], self.small), self.box(side)]
            return joined(*parts)
        if isinstance(node, tree.Not):
            return joined(text_box(r"\lnot "), self._bracketed(node.operand))
        operands = (
            self._bracketed(part) if isinstance(part, tree.And | tree.Or) else self.box(part)
            for part in node.children
        )
        sign_between = r"\land" if isinstance(node, tree.And) else r"\lor"
        return _separated(operands, operator(sign_between, self.small))


def _separated(boxes: Iterable[Box], between: Break) -> Box:
    first, *rest = boxes
    return joined(first, *(part for box in rest for part in (between, box))) if rest else first


def _follows_a_fraction(factor: Node) -> bool:
    """Whether the factor is an Iverson bracket, or holds a sum, a product, H or h."""
    return isinstance(factor, tree.Iverson) or any(
        isinstance(part, tree.Fold) or (isinstance(part, tree.Call) and part.name in ("H", "h"))
        for part in tree.walk(factor)
    )


def _needs_dot(node: Node, left: Box, right: Box) -> bool:
    """Whether two factors side by side would read as one number, or as h applied to a bracket."""
    if right.tex[0].isdigit():
        return True
    if right.tex.startswith(r"\frac"):
        return left.tex[-1].isdigit()
    letter = isinstance(node.base if isinstance(node, tree.Pow) else node, tree.Symbol)
    return letter and left.tex[0] in "Hh" and bool(re.match(r"\(|\\([bB]ig+l|left)\(", right.tex))
