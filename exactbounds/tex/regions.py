"""A sum over the integer points that meet some conditions, as nested sums with limits."""

from collections.abc import Iterable, Iterator

from exactbounds.claims import linear, tree
from exactbounds.claims.affine import Affine, as_affine
from exactbounds.claims.tree import Node
from exactbounds.tex.atoms import Atom
from exactbounds.tex.values import constraints, extreme, is_integer, only_where, rounded

_MIRRORED: dict[str, tree.Operator] = {">=": "<=", ">": "<"}


class Region:
    """The conditions on some indices: linear ones give limits, and the others filter the terms.

    A part that is free of the indices and not linear, such as `rho*D`, gets a made-up name.
    """

    def __init__(self, indices: list[str], conditions: Iterable[Node], sign: Atom) -> None:
        self._indices, self._sign = indices, sign
        self._parts: dict[Node, str] = {}
        self._forms: list[Affine] = []
        self._filters: list[Node] = []
        for condition in conditions:
            for part in tree.conjuncts(condition):
                self._add(part)

    def folded(self, kind: type[tree.Fold], body: Node) -> Node:
        """The sum or product of `body`. A missing limit is taken from where the terms vanish."""
        for step in range(2) if kind is tree.Sum else ():
            if not all(map(self._is_bounded, self._indices)):
                self._add_support(body, step)
        indices = list(self._indices)
        solved: dict[str, Affine] = {}
        for index in reversed(self._indices):
            if (value := self._solved(index)) is not None:
                solved = {name: form.substitute({index: value}) for name, form in solved.items()}
                solved[index] = value
                self._forms = [form.substitute({index: value}) for form in self._forms]
                indices.remove(index)
        limits, leftover = self._limits(indices)
        filters = [*self._filters, *(tree.compare(self._tree(form), ">=", 0) for form in leftover)]
        if filters:
            holds = tree.all_of(filters)
            body = only_where(holds, body) if kind is tree.Sum else 1 + only_where(holds, body - 1)
        body = tree.substitute(body, {name: self._tree(form) for name, form in solved.items()})
        for index, low, high in limits:
            body = kind(body, index, low, high)
        return body

    def _add(self, relation: Node) -> None:
        if (forms := self._linear(relation)) is not None:
            self._forms += forms
            return
        is_exact = False
        if isinstance(relation, tree.Compare):
            (left, right), (operator,) = relation.sides, relation.operators
            if operator in _MIRRORED:
                left, operator, right = right, _MIRRORED[operator], left
            is_exact = operator != "!=" and self._add_ceiling(left, operator, right)
        if not is_exact:
            self._filters.append(relation)

    def _add_ceiling(self, left: Node, operator: tree.Operator, right: Node) -> bool:
        """Add what follows from a bound on a maximum or a sum of sizes; say if that is all."""
        weak: tree.Operator = "<=" if operator == "==" else operator
        if isinstance(left, tree.Call) and left.name in ("Max", "Abs"):
            for part in left.args if left.name == "Max" else (left.args[0], -left.args[0]):
                self._add(tree.compare(part, weak, right))
            return operator != "=="
        if isinstance(left, tree.Add) and all(_is_size(term) for term in left.terms):
            for term in left.terms:
                self._add(tree.compare(term, weak, right))
        return False

    def _linear(self, relation: Node) -> list[Affine] | None:
        if not isinstance(relation, tree.Compare):
            return None
        (left, right), (operator,) = relation.sides, relation.operators
        if operator in ("<", "<=", ">", ">="):
            down, up = ("floor", "ceiling") if operator in ("<=", ">") else ("ceiling", "floor")
            if self._is_outer(right) and is_integer(left):
                right = rounded(down, right)
            elif self._is_outer(left) and is_integer(right):
                left = rounded(up, left)
        return constraints(tree.compare(self._named(left), operator, self._named(right)))

    def _is_outer(self, node: Node) -> bool:
        return tree.free_symbols(node).isdisjoint(self._indices)

    def _named(self, node: Node) -> Node:
        if self._is_outer(node) and is_integer(node) and as_affine(node) is None:
            return tree.Symbol(self._parts.setdefault(node, f"#{len(self._parts)}"))
        if isinstance(node, tree.Add | tree.Neg):
            return node.rebuilt(map(self._named, node.children))
        return node

    def _tree(self, form: Affine) -> Node:
        return tree.substitute(form.tree(), {name: part for part, name in self._parts.items()})

    def _is_bounded(self, index: str) -> bool:
        far, symbol = 10**9, Affine.of(index)
        others = {name for form in self._forms for name in form.names} - set(self._indices)
        forms = [form.substitute(dict.fromkeys(others, 0)) - form.constant for form in self._forms]
        return all(linear.is_empty([*forms, side - far]) for side in (symbol, -symbol))

    def _add_support(self, body: Node, step: int) -> None:
        """Add the first, or the second, of the two conditions that each factor sets."""
        for condition in _support(body):
            parts = list(tree.conjuncts(condition))
            for part in parts[1:] if step else parts[:1]:
                forms = self._linear(part) or ()
                self._forms += [form for form in forms if set(form.names) & set(self._indices)]

    def _solved(self, index: str) -> Affine | None:
        """The value that an equation gives to an index."""
        for form in self._forms:
            if form.coefficient(index) == -1 and -form in self._forms:
                return form + Affine.of(index)
        return None

    def _limits(self, indices: list[str]) -> tuple[list[tuple[str, Node, Node]], list[Affine]]:
        """The limits of each index, innermost first, and the conditions that involve no index."""
        stated = list(dict.fromkeys(self._forms))
        implied: list[Affine] = []
        limits = []
        for index in reversed(indices):
            lower, upper = (
                _bounding(stated, index, side) or _bounding(implied, index, side)
                for side in (1, -1)
            )
            if not lower or not upper:
                raise self._sign.error(f"the range of {index} is not stated, or is infinite")
            low, high = self._limit(lower, index, "Max"), self._limit(upper, index, "Min")
            limits.append((index, low, high))
            stated = [form for form in stated if not form.coefficient(index)]
            implied = [form for form in implied if not form.coefficient(index)]
            implied += [
                a * -b.coefficient(index) + b * a.coefficient(index)
                for a in lower[:8]
                for b in upper[:8]
            ]
        return limits, [form for form in stated if form.terms or form.constant < 0]

    def _limit(self, forms: list[Affine], index: str, choose: str) -> Node:
        bounds = []
        forms = [linear.tight(form) for form in forms]
        for form in forms:
            if any(not (form - other).terms and form.constant > other.constant for other in forms):
                continue
            slope = form.coefficient(index)
            rest = form - Affine.of(index) * slope
            bound = self._tree(-rest if slope > 0 else rest)
            direction = "ceiling" if slope > 0 else "floor"
            bounds.append(bound if abs(slope) == 1 else rounded(direction, bound / abs(slope)))
        return extreme(choose, bounds)


def _bounding(forms: list[Affine], index: str, side: int) -> list[Affine]:
    return [form for form in forms if form.coefficient(index) * side > 0]


def _is_size(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.name == "Abs"


def _support(term: Node) -> Iterator[Node]:
    """Conditions without which the term is 0."""
    if isinstance(term, tree.Mul | tree.Neg):
        for factor in term.children:
            yield from _support(factor)
    elif isinstance(term, tree.Div):
        yield from _support(term.numerator)
    elif isinstance(term, tree.Pow) and isinstance(term.exponent, tree.Num) and term.exponent.value:
        yield from _support(term.base)
    elif isinstance(term, tree.Iverson):
        yield term.operand
    elif isinstance(term, tree.Call) and term.name in ("C", "h"):
        most, count = term.args[-2:]
        yield tree.Compare((tree.Num(0), count, most), ("<=", "<="))
