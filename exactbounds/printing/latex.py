"""Formulas as LaTeX, as a paper would write them."""

from __future__ import annotations

from collections.abc import Sequence

from exactbounds.claims.tree import Node, is_relation
from exactbounds.printing.abbreviations import abbreviated
from exactbounds.printing.boxes import INDENT, Box, Break, joined, rows, text_box
from exactbounds.printing.style import Style
from exactbounds.printing.typesetter import Typesetter

_PLAIN = Style()
_NEXT_CLAUSE = Break(r", \quad ", "", 4.5 + INDENT, ends=",")


def inline(node: Node, style: Style = _PLAIN) -> str:
    r"""One line of mathematics, without abbreviations.

    >>> from exactbounds.claims.text import parse
    >>> print(inline(parse("C(L - d - 1, ell - 1)/C(L, ell) <= 1")))
    \frac{C_{L - d - 1}^{\ell - 1}}{C_{L}^{\ell}} \le 1
    """
    return Typesetter(style).box(node).tex


def formula(node: Node, style: Style = _PLAIN, left: str = "") -> str:
    r"""What goes between `\[` and `\]`: `left = node` with its "where", `aligned` if it is long.

    >>> from exactbounds.claims.text import parse
    >>> print(formula(parse("C(L, L - ell)"), left="N"))
    N = C_{L}^{k}, \quad \text{where } k = L - \ell
    """
    (equation,), where = _boxes([(left, node)], style)
    line = joined(equation, _NEXT_CLAUSE, where) if where else equation
    if line.width <= style.width:
        return line.tex
    return _environment("aligned", [equation], where, style)


def display(equations: Sequence[tuple[str, Node]], style: Style = _PLAIN) -> str:
    r"""A whole `align*` of several `left = node`, with one "where" line for them all.

    Unlike `aligned`, it can go on to the next page, under `\allowdisplaybreaks`.
    """
    return _environment("align*", *_boxes(equations, style), style)


def _boxes(equations: Sequence[tuple[str, Node]], style: Style) -> tuple[list[Box], Box | None]:
    """Each equation, and the "where" line with the definitions and the trees' hypotheses."""
    nodes = [node for _, node in equations]
    hypotheses = list(dict.fromkeys(hypothesis for node in nodes for hypothesis in node.given))
    short, definitions = abbreviated([*nodes, *hypotheses], style)
    boxes = [Typesetter(style).box(node) for node in (*short, *definitions)]
    written = [
        _labelled(left, node, box) for (left, node), box in zip(equations, boxes, strict=False)
    ]
    clauses = [part for box in boxes[len(nodes) :] for part in (_NEXT_CLAUSE, box)][1:]
    where = Box(rf"\text{{{style.where} }} ", 30)
    return written, joined(where, *clauses) if clauses else None


def _labelled(left: str, node: Node, box: Box) -> Box:
    if not left:
        return box
    sign = r" \iff " if is_relation(node) else " = "
    return joined(Box(left + sign, text_box(left).width + 13.4), box)


def _environment(name: str, equations: list[Box], where: Box | None, style: Style) -> str:
    blocks = [*equations, where] if where else equations
    separator = " \\\\\n"
    written = (
        separator.join(f"  & {row.rstrip()}" for row in rows(block, style.width - INDENT))
        for block in blocks
    )
    return f"\\begin{{{name}}}\n{f',{separator}'.join(written)}\n\\end{{{name}}}"
