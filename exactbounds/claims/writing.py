"""The tree as claim text, with just the brackets that `parse` needs to rebuild it."""

from enum import IntEnum

from gmpy2 import mpz

from exactbounds.claims import tree
from exactbounds.claims.tree import Node


class Level(IntEnum):
    """How tightly each operator binds, loosest first."""

    OR = 1
    AND = 2
    NOT = 3
    COMPARE = 4
    ADD = 5
    NEGATE = 6  # -a*b is the negative of a*b
    MULTIPLY = 7
    POWER = 8
    ATOM = 9


def claim_text(node: Node) -> str:
    """The text that parses back to this tree."""
    return _written(node)[0]


def _operand(node: Node, least: Level) -> str:
    text, level = _written(node)
    return text if level >= least else f"({text})"


def _written(node: Node) -> tuple[str, Level]:
    match node:
        case tree.Num(value):
            return str(mpz(value)), Level.ATOM  # str(int) refuses long numbers
        case tree.Symbol(name):
            return name, Level.ATOM
        case tree.Add((first, *rest)):
            return _operand(first, Level.NEGATE) + "".join(map(_signed, rest)), Level.ADD
        case tree.Neg(operand):
            return "-" + _operand(operand, Level.MULTIPLY), Level.NEGATE
        case tree.Mul((first, *rest)):
            head = _operand(first, Level.MULTIPLY if isinstance(first, tree.Div) else Level.POWER)
            return "*".join([head, *(_operand(f, Level.POWER) for f in rest)]), Level.MULTIPLY
        case tree.Div(top, bottom):
            text = f"{_operand(top, Level.MULTIPLY)}/{_operand(bottom, Level.POWER)}"
            return text, Level.MULTIPLY
        case tree.Pow(base, exponent):
            return f"{_operand(base, Level.ATOM)}**{_operand(exponent, Level.ATOM)}", Level.POWER
        case tree.Call("at", (vector, position)):  # only in the condition of a family
            return f"{vector}[{position}]", Level.ATOM
        case tree.Call(name, args):
            return f"{name}({', '.join(map(claim_text, args))})", Level.ATOM
        case tree.Iverson(relation):
            return f"Iverson({claim_text(relation)})", Level.ATOM
        case tree.Fold(body, index, lo, hi):
            limits = f"({index}, {claim_text(lo)}, {claim_text(hi)})"
            return f"{type(node).__name__}({claim_text(body)}, {limits})", Level.ATOM
        case tree.Compare(sides):
            links = (f" {op} {claim_text(right)}" for _, op, right in node.links())
            return claim_text(sides[0]) + "".join(links), Level.COMPARE
        case tree.Not(operand):
            return "not " + _operand(operand, Level.NOT), Level.NOT
        case tree.And(parts):
            return " and ".join(_operand(part, Level.NOT) for part in parts), Level.AND
        case tree.Or(parts):
            return " or ".join(_operand(part, Level.AND) for part in parts), Level.OR
    raise TypeError(f"a {type(node).__name__} with {len(node.children)} children has no claim text")


def _signed(term: Node) -> str:
    if isinstance(term, tree.Neg):
        return " - " + _operand(term.operand, Level.MULTIPLY)
    return " + " + _operand(term, Level.MULTIPLY)
