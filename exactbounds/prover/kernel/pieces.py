"""Trees as piecewise rational functions: arguments, limits, exponents and conditions.

Every method also shows that its tree has a value wherever the scope's rows hold, or raises.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from math import lcm
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, scaled_affine
from exactbounds.claims.tree import Node
from exactbounds.prover.kernel.domain import ANY_SIGN, NO_ROWS, SIGNS, Condition, Domain, Rows
from exactbounds.prover.kernel.limits import MAX_TERMS, CertificateError, check_size
from exactbounds.prover.kernel.polynomials import ONE, ZERO, Polynomial, polynomial


class UntranslatableError(CertificateError):
    """A tree outside the kernel's language, or one that was not shown to have a value.

    `doubt` is a condition, or a tree, whose sign would settle the matter.
    """

    def __init__(self, complaint: str, doubt: Condition | Node | None = None) -> None:
        super().__init__(complaint)
        self.doubt = doubt


@dataclass(frozen=True)
class Cell:
    """A conjunction. Its rows determine each of its `floors`, which are local integers."""

    rows: Rows = NO_ROWS
    guards: tuple[Condition, ...] = ()
    floors: frozenset[str] = frozenset()

    def __and__(self, other: Cell) -> Cell:
        return Cell(self.rows | other.rows, self.guards + other.guards, self.floors | other.floors)


class Piece(NamedTuple):
    """The value top/bottom on a cell. The cells of one tree never overlap, and cover the scope."""

    cell: Cell
    top: Polynomial
    bottom: Polynomial = ONE


@dataclass(frozen=True)
class Scope:
    """The variables for the indices of the enclosing sums, and rows that hold for them."""

    indices: Mapping[str, Affine] = field(default_factory=dict)
    rows: Rows = NO_ROWS

    def within(self, rows: Rows) -> Scope:
        """The part of the scope where these rows hold too."""
        return replace(self, rows=self.rows | rows)


class PieceReader:
    """Reads trees on a domain, to which it adds a parameter for each floor of parameters."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self._floors: dict[tuple[Polynomial, Polynomial], Affine] = {}
        self._counter = count()

    def local(self) -> Affine:
        """A new integer variable, spelt like no parameter and no index."""
        return Affine.of(f"@{next(self._counter)}")

    def require(self, condition: Condition, rows: Rows, node: Node) -> None:
        """Show a condition that `node` needs in order to have a value."""
        if not self.domain.shows(condition, rows):
            raise UntranslatableError(f"{node} was not shown to have a value", condition)

    def values(self, node: Node, scope: Scope) -> list[Piece]:
        """The pieces of an expression."""
        match node:
            case tree.Num(value):
                return [Piece(Cell(), polynomial(value))]
            case tree.Symbol(name) if name in scope.indices:
                return [Piece(Cell(), polynomial(scope.indices[name]))]
            case tree.Symbol(name):
                return [Piece(Cell(), self.domain.solved.get(name, polynomial(Affine.of(name))))]
            case tree.Neg(operand):
                return [piece._replace(top=-piece.top) for piece in self.values(operand, scope)]
            case tree.Add() | tree.Mul() | tree.Div() | tree.Pow() | tree.Call("Min" | "Max"):
                pieces, *others = [self.values(child, scope) for child in node.children]
                for other in others:
                    pairs = self.joint([pieces, other], scope)
                    pieces = [p for cell, ab in pairs for p in self._apply(node, cell, ab, scope)]
                return pieces
            case tree.Call("Abs", (argument,)):
                return self.values(tree.call("Max", argument, -argument), scope)
            case tree.Call("floor", (argument,)):
                return [self._floor(piece, scope, node) for piece in self.values(argument, scope)]
            case tree.Call("ceiling", (argument,)):
                return self.values(-tree.call("floor", -argument), scope)
            case tree.Iverson(relation):
                return [
                    Piece(cell, value)
                    for truth, value in ((True, ONE), (False, ZERO))
                    for cell in self.cells(relation, scope, truth)
                ]
        raise UntranslatableError(f"{node} stands where only a rational function can be read")

    def joint(
        self, choices: Sequence[list[Piece]], scope: Scope
    ) -> list[tuple[Cell, tuple[Piece, ...]]]:
        """Each way to take one piece from every list, with the cell that they share."""
        found: list[tuple[Cell, tuple[Piece, ...]]] = [(Cell(), ())]
        for pieces in choices:
            check_size(len(found) * len(pieces), MAX_TERMS, "cases")
            found = [(cell & p.cell, (*chosen, p)) for cell, chosen in found for p in pieces]
            if len(found) > 1:
                found = [way for way in found if not self.domain.excludes(scope.rows | way[0].rows)]
        return found

    def integers(self, nodes: Sequence[Node], scope: Scope) -> list[tuple[Cell, list[Affine]]]:
        """Cells on each of which all the expressions are integer affine forms."""
        return [
            (cell, [self.integer(p, node) for p, node in zip(pieces, nodes, strict=True)])
            for cell, pieces in self.joint([self.values(node, scope) for node in nodes], scope)
        ]

    def integer(self, piece: Piece, node: Node) -> Affine:
        """The value of a piece as an integer affine form."""
        poly = piece.top.over(piece.bottom)
        if poly is not None and (form := self.domain.integer_form(poly)) is not None:
            return form
        if poly is not None and self._is_whole(poly) and self.domain.names.issuperset(poly.degrees):
            return self._floor_of_parameters(poly, ONE)
        raise UntranslatableError(f"{node} was not shown to be an integer that is linear")

    def _is_whole(self, poly: Polynomial) -> bool:
        whole_coefficients = all(c.q == 1 for _, c in poly.monomials)
        return whole_coefficients and self.domain.rationals.isdisjoint(poly.degrees)

    def _apply(self, node: Node, cell: Cell, pair: Sequence[Piece], scope: Scope) -> list[Piece]:
        (_, a, b), (_, c, d) = pair
        match node:
            case tree.Add():
                return [_fraction(cell, a * d + c * b, b * d)]
            case tree.Mul():
                return [_fraction(cell, a * c, b * d)]
            case tree.Div():
                self.require(Condition(c, "!="), scope.rows | cell.rows, node)
                return [_fraction(cell, a * d, b * c)] if c else []
            case tree.Pow():
                exponent = self.integer(pair[1], node.exponent)
                if exponent.terms:
                    raise UntranslatableError(f"{node} is not a rational function")
                if exponent.constant < 0:
                    self.require(Condition(a, "!="), scope.rows | cell.rows, node)
                    a, b = b, a
                size = abs(exponent.constant)
                return [_fraction(cell, a**size, b**size)] if b else []
        excess = _fraction(cell, a * d - c * b, b * d)
        larger, smaller = pair if isinstance(node, tree.Call) and node.name == "Max" else pair[::-1]
        return [
            chosen._replace(cell=part)
            for chosen, relation in ((larger, ">="), (smaller, "<"))
            for part in self._signed(excess, relation, scope)
        ]

    def _floor(self, piece: Piece, scope: Scope, node: Node) -> Piece:
        cell, top, bottom = piece
        if not top.degree and not bottom.degree:
            return Piece(cell, polynomial(int((top.leading / bottom.leading).floor())))
        if bottom == ONE and self._is_whole(top):
            return piece
        if self.domain.names.issuperset([*top.degrees, *bottom.degrees]):
            if self.domain.shows(Condition(bottom, "<")):
                top, bottom = -top, -bottom
            self.require(Condition(bottom, ">"), NO_ROWS, node)
            return Piece(cell, polynomial(self._floor_of_parameters(top, bottom)))
        if bottom.degree or top.degree > 1 or not self.domain.rationals.isdisjoint(top.degrees):
            raise UntranslatableError(f"{node} depends on an index in a way that is not linear")
        value, divisor = self.local(), lcm(*(int(c.q) for _, c in top.monomials))
        remainder = self.integer(Piece(cell, (top - value) * divisor), node)
        bounds = Cell(frozenset({remainder, divisor - 1 - remainder}), (), frozenset(value.names))
        return Piece(cell & bounds, polynomial(value))

    def _floor_of_parameters(self, top: Polynomial, bottom: Polynomial) -> Affine:
        if (top, bottom) not in self._floors:
            self.domain, self._floors[top, bottom] = self.domain.with_floor(top, bottom)
        return self._floors[top, bottom]

    def cells(self, relation: Node, scope: Scope, truth: bool = True) -> list[Cell]:
        """Disjoint cells whose union is where the relation has this truth value."""
        match relation:
            case tree.Not(operand):
                return self.cells(operand, scope, not truth)
            case tree.Compare((left, right), (operator,)):
                wanted = SIGNS[operator] if truth else ANY_SIGN - SIGNS[operator]
                return self._compared(left, right, wanted, scope)
            case tree.Compare():
                return self.cells(tree.And(tuple(tree.conjuncts(relation))), scope, truth)
            case tree.And(parts) | tree.Or(parts):
                neutral = isinstance(relation, tree.And)
                undecided, decided = [Cell()], []
                for part in parts:
                    if truth != neutral:
                        decided += self._meet(undecided, self.cells(part, scope, truth), scope)
                    undecided = self._meet(undecided, self.cells(part, scope, neutral), scope)
                return undecided if truth == neutral else decided
        raise UntranslatableError(f"{relation} is not a relation")

    def _meet(self, first: list[Cell], second: list[Cell], scope: Scope) -> list[Cell]:
        choices = [[Piece(cell, ONE) for cell in cells] for cells in (first, second)]
        return [cell for cell, _ in self.joint(choices, scope)]

    def _compared(
        self, left: Node, right: Node, wanted: frozenset[int], scope: Scope
    ) -> list[Cell]:
        sides = [
            self._positive(list(_summands(difference)), 0 not in wanted, scope)
            for s, difference in ((1, left - right), (-1, right - left))
            if s in wanted or wanted == SIGNS["=="]
        ]
        if wanted == SIGNS["=="]:
            return self._meet(sides[0], sides[1], scope)
        return [cell for side in sides for cell in side]

    def _positive(self, summands: list[tuple[int, Node]], strict: bool, scope: Scope) -> list[Cell]:
        """Where the signed sum is > 0 if `strict`, else >= 0."""
        summands = sorted(summands, key=lambda summand: self._is_linear(summand[1]))
        for i, (s, node) in enumerate(summands):
            rest = summands[:i] + summands[i + 1 :]
            if not isinstance(node, tree.Call):
                continue
            if (s, node.name) in ((1, "Min"), (-1, "Max")):
                cells = [Cell()]
                for argument in node.args:
                    part = self._positive([*rest, *_summands(argument, s)], strict, scope)
                    cells = self._meet(cells, part, scope)
                return cells
            if node.name in ("floor", "ceiling") and all(self.is_whole(n, scope) for _, n in rest):
                # For an integer r: floor(X) + r >= 0 iff X + r >= 0; ceiling(X) + r > 0 likewise.
                upward = (s == 1) == (node.name == "ceiling")
                shift = (upward - strict, tree.Num(1))
                return self._positive([*rest, *_summands(node.args[0], s), shift], upward, scope)
        total = tree.add(node if s > 0 else -node for s, node in summands if s)
        relation = ">" if strict else ">="
        return [c for p in self.values(total, scope) for c in self._signed(p, relation, scope)]

    def _is_linear(self, node: Node) -> bool:
        """Whether a summand would be read as linear in integers. The others are undone first."""
        inner = node.args if isinstance(node, tree.Call) else (node,)
        integers = self.domain.rationals.isdisjoint(tree.free_symbols(node))
        return integers and all(scaled_affine(part) for part in inner)

    def is_whole(self, node: Node, scope: Scope) -> bool:
        """Whether the shape of an expression makes it an integer wherever it has a value."""
        match node:
            case tree.Num() | tree.Iverson() | tree.Call("floor" | "ceiling"):
                return True
            case tree.Symbol(name):
                return name in scope.indices or name not in self.domain.rationals
            case tree.Add() | tree.Neg() | tree.Mul() | tree.Call("Min" | "Max" | "Abs"):
                return all(self.is_whole(child, scope) for child in node.children)
        return False

    def _signed(self, piece: Piece, relation: str, scope: Scope) -> Iterator[Cell]:
        """The parts of a piece's cell where its value stands in this relation to 0."""
        cell, top, bottom = piece
        for s in (1, -1):
            for part in self._where(Condition(bottom * s, ">"), cell, scope):
                yield from self._where(Condition(top * s, relation), part, scope)

    def _where(self, condition: Condition, cell: Cell, scope: Scope) -> Iterator[Cell]:
        """The parts of a cell where a condition holds, by rows if its factors are linear."""
        rows, guards = self.domain.reduced(condition, scope.rows | cell.rows)
        if self.domain.excludes(scope.rows.union(cell.rows, rows)):
            return
        forms = [self.domain.integer_form(f) for poly, _ in guards for f, _ in poly.factors[1]]
        if forms and None not in forms and (form := forms[0]) is not None:
            for case in ({form - 1}, {-form - 1}, {form, -form}):
                yield from self._where(condition, cell & Cell(frozenset(case)), scope)
        else:
            yield cell & Cell(frozenset(rows), tuple(guards))


def _fraction(cell: Cell, top: Polynomial, bottom: Polynomial) -> Piece:
    """top/bottom in lowest terms, with a monic denominator."""
    if bottom == ONE:
        return Piece(cell, top)
    common = top.gcd(bottom) * bottom.leading
    return Piece(cell, top.over(common) or ZERO, bottom.over(common) or ONE)


def _summands(node: Node, s: int = 1) -> Iterator[tuple[int, Node]]:
    if isinstance(node, tree.Add):
        for term in node.terms:
            yield from _summands(term, s)
    elif isinstance(node, tree.Neg):
        yield from _summands(node.operand, -s)
    else:
        yield s, node
