"""Trees as terms, and hypotheses as domains."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine
from exactbounds.claims.tree import Node
from exactbounds.prover.kernel.domain import Condition, Domain
from exactbounds.prover.kernel.limits import MAX_DEGREE, MAX_TERMS, check_size
from exactbounds.prover.kernel.pieces import Cell, PieceReader, Scope, UntranslatableError
from exactbounds.prover.kernel.polynomials import polynomial
from exactbounds.prover.kernel.products import range_product
from exactbounds.prover.kernel.terms import (
    Term,
    binomial,
    collected,
    inverse,
    inverse_binomial,
    multiply,
)

MAX_CASES = 256
_TAIL_INDEX = "#s"  # no claim can spell it


def domains(
    names: frozenset[str], rationals: frozenset[str], given: Sequence[Node]
) -> list[Domain]:
    """Domains that cover every point where `given` holds.

    A hypothesis that cannot be read, even after the others, is left out: that only adds points.
    """
    cases = [Domain(names, rationals)]
    waiting = [part for relation in given for part in tree.conjuncts(relation)]
    for _ in range(2):
        relations, waiting = waiting, []
        for relation in relations:
            try:
                cases = [part for case in cases for part in _restricted(case, relation)]
            except UntranslatableError:
                waiting.append(relation)
            check_size(len(cases), MAX_CASES, "cases in the hypotheses")
    return cases


def _restricted(domain: Domain, relation: Node) -> list[Domain]:
    reader = PieceReader(domain)
    cells = reader.cells(relation, Scope())
    parts = [reader.domain.assuming(cell.rows, cell.guards) for cell in cells]
    return [part for part in parts if not part.is_empty]


class Translator(PieceReader):
    """Reads trees as terms. `ordered` holds pairs of trees (a, b) for which a >= b is proved.

    With `only_checking`, it shows that a tree has a value, and its terms mean nothing.
    """

    def __init__(
        self, domain: Domain, ordered: frozenset[tuple[Node, Node]], only_checking: bool = False
    ) -> None:
        super().__init__(domain)
        self._ordered, self._only_checking = ordered, only_checking

    def terms(self, node: Node, scope: Scope) -> list[Term]:
        """Terms that add up to the expression, which has a value wherever the scope's rows hold."""
        match node:
            case tree.Iverson(relation):
                return [t for cell in self.cells(relation, scope) for t in _on(cell, [Term()])]
            case tree.Call("Min" | "Max" | "Abs") if not _is_piecewise(node):
                return self._extreme(node, scope)
            case _ if _is_rational(node):
                return self._rational(node, scope)
            case tree.Neg(operand):
                return [term.scaled(-1) for term in self.terms(operand, scope)]
            case tree.Add(parts):
                terms = [term for part in parts for term in self.terms(part, scope)]
                check_size(len(terms), MAX_TERMS, "terms")
                return terms
            case tree.Mul(factors):
                return self._product_of((self.terms(factor, scope) for factor in factors), scope)
            case tree.Div(top, bottom):
                return self._product_of(
                    [self.terms(top, scope), self._reciprocal(bottom, scope)], scope
                )
            case tree.Pow():
                return self._power(node, scope)
            case tree.Fold():
                return self._fold(node, scope)
            case tree.Call("C", arguments):
                return self._call(arguments, scope, binomial)
            case tree.Call("factorial", arguments):
                return self._call(arguments, scope, lambda n: Term(f=(n,)), defining=node)
            case tree.Call("h", arguments):
                return self._call(arguments, scope, _mass)
            case tree.Call("H", (*sizes, z)):
                self.integers(sizes, scope)
                mass = tree.call("h", *sizes, tree.Symbol(_TAIL_INDEX))
                tail = tree.Sum(mass, _TAIL_INDEX, tree.Num(0), tree.call("floor", z))
                return self._sum(tail, scope)
        return self._rational(node, scope)

    def _product_of(self, factors: Iterable[list[Term]], scope: Scope) -> list[Term]:
        """Multiply out. Terms that are 0 are left out, and those that are alike are added."""
        terms = [Term()]
        for factor in factors:
            crowded = len(terms) > 1 and len(factor) > 1
            terms = multiply(terms, factor)
            if crowded:
                terms = [
                    t for t in collected(terms) if not self.domain.excludes(scope.rows | t.region)
                ]
        return terms

    def _rational(self, node: Node, scope: Scope) -> list[Term]:
        terms = []
        for cell, top, bottom in self.values(node, scope):
            divisors = inverse(bottom, self.domain, scope.rows | cell.rows)
            terms += _on(cell, [term.scaled(top) for term in divisors])
        return terms

    def _call(
        self,
        arguments: Sequence[Node],
        scope: Scope,
        build: Callable[..., Term],
        defining: Node | None = None,
    ) -> list[Term]:
        """A function of integers. With `defining`, it has a value only on its support."""
        terms = []
        for cell, forms in self.integers(arguments, scope):
            term = build(*forms)
            if defining is not None:
                for row in sorted(term.support):
                    self.require(Condition(polynomial(row), ">="), scope.rows | cell.rows, defining)
            terms += _on(cell, [term])
        return terms

    def _reciprocal(self, node: Node, scope: Scope) -> list[Term]:
        """Terms for 1/node. That shows too that `node` has a value, and that it is not 0."""
        whole = 1 / node
        match node:
            case _ if _is_rational(node):
                pass
            case tree.Neg(operand):
                return [term.scaled(-1) for term in self._reciprocal(operand, scope)]
            case tree.Mul(factors):
                return self._product_of((self._reciprocal(f, scope) for f in factors), scope)
            case tree.Div(top, bottom):
                self._reciprocal(bottom, scope)
                return self.terms(bottom / top, scope)
            case tree.Pow(base, exponent):
                self._reciprocal(base, scope)
                return self.terms(base**-exponent, scope)
            case tree.Product():
                return self._fold(replace(node, body=1 / node.body), scope)
            case tree.Call("C", arguments):
                return self._call(arguments, scope, inverse_binomial, defining=whole)
            case tree.Call("factorial", arguments):
                return self._call(arguments, scope, lambda n: Term(g=(n,)), defining=whole)
            case tree.Call("h", arguments):
                return self._call(arguments, scope, lambda *a: _flipped(_mass(*a)), defining=whole)
        return self._rational(whole, scope)

    def _power(self, node: tree.Pow, scope: Scope) -> list[Term]:
        terms = []
        for cell, (exponent,) in self.integers([node.exponent], scope):
            inner = scope.within(cell.rows)
            if exponent.terms:
                terms += _on(cell, self._symbolic_power(node, exponent, inner))
                continue
            read = self.terms if exponent.constant >= 0 else self._reciprocal
            base = read(node.base, inner)
            check_size(abs(exponent.constant), MAX_DEGREE, "as an exponent")
            terms += _on(cell, self._product_of([base] * abs(exponent.constant), inner))
        return terms

    def _symbolic_power(self, node: tree.Pow, exponent: Affine, scope: Scope) -> list[Term]:
        """b**e = power(b, e) + [b = 0][e = 0], and it has no value where b = 0 and e < 0."""
        terms = []
        for cell, top, bottom in self.values(node.base, scope):
            rows = scope.rows | cell.rows | {exponent.complement()}
            if not self.domain.excludes(rows):
                self.require(Condition(top, "!="), rows, node)
            usual = Term(powers=((top, exponent), (bottom, -exponent)))
            zero_to_zero = Term(guards=(Condition(top, "=="),)).within([exponent, -exponent])
            terms += _on(cell, [usual, zero_to_zero])
        return terms

    def _extreme(self, node: tree.Call, scope: Scope) -> list[Term]:
        """The argument of Min, Max or Abs that was proved to be its value."""
        arguments = candidates(node)
        if scope.indices.keys() & tree.free_symbols(node):
            raise UntranslatableError(f"{node} depends on an index and is not piecewise rational")
        for chosen in arguments:
            if self._ordered.issuperset(order_for(node, chosen)):
                return self.terms(chosen, scope)
        raise UntranslatableError(f"the order of the arguments of {node} is not known", node)

    def _fold(self, node: tree.Fold, scope: Scope) -> list[Term]:
        """A sum or a product. If that fails and its limits are numbers, it is written out."""
        is_sum = isinstance(node, tree.Sum)
        try:
            return self._sum(node, scope) if is_sum else self._product(node, scope)
        except UntranslatableError:
            cases = self.integers([node.lo, node.hi], scope)
            if len(cases) != 1 or cases[0][0] != Cell() or any(a.terms for a in cases[0][1]):
                raise
        lo, hi = (limit.constant for limit in cases[0][1])
        check_size(hi - lo, MAX_TERMS, "terms")
        terms = [] if is_sum else [Term()]
        for value in range(lo, hi + 1):
            indices = {**scope.indices, node.index: Affine(constant=value)}
            body = self.terms(node.body, replace(scope, indices=indices))
            terms = terms + body if is_sum else self._product_of([terms, body], scope)
            check_size(len(terms), MAX_TERMS, "terms")
        return terms

    def _sum(self, node: tree.Fold, scope: Scope) -> list[Term]:
        for limit in (node.lo, node.hi):
            if not self.is_whole(limit, scope):
                self.integers([limit], scope)
        variable = self.local()
        (name,) = variable.names
        beside = replace(scope, indices={**scope.indices, name: variable})
        limits = tree.Compare((node.lo, tree.Symbol(name), node.hi), ("<=", "<="))
        terms = []
        for cell in self.cells(limits, beside):
            inner = Scope({**scope.indices, node.index: variable}, scope.rows | cell.rows)
            terms += [term.summed([name]) for term in _on(cell, self.terms(node.body, inner))]
        return terms

    def _product(self, node: tree.Fold, scope: Scope) -> list[Term]:
        terms = []
        for cell, (lo, hi) in self.integers([node.lo, node.hi], scope):
            variable = self.local()
            rows = scope.rows | cell.rows | {variable - lo, hi - variable}
            pieces = self.values(node.body, Scope({**scope.indices, node.index: variable}, rows))
            if self._only_checking:
                continue
            if len(pieces) != 1 or pieces[0].cell != Cell():
                raise UntranslatableError(f"the factors of {node} are not one rational function")
            try:
                top, bottom = (
                    range_product(poly, variable, lo, hi, self.domain, rows)
                    for poly in (pieces[0].top, pieces[0].bottom)
                )
            except UntranslatableError:
                raise UntranslatableError(f"{node} is not a quotient of factorials") from None
            whole = multiply(top, [_flipped(term) for term in bottom])
            empty = Term().within([lo - hi - 1])
            terms += _on(cell, [empty, *(term.within([hi - lo]) for term in whole)])
        return terms


def candidates(node: tree.Call) -> tuple[Node, ...]:
    """The expressions among which Min, Max or Abs chooses."""
    return (node.args[0], -node.args[0]) if node.name == "Abs" else node.args


def order_for(node: tree.Call, chosen: Node) -> list[tuple[Node, Node]]:
    """The pairs (a, b) for which a >= b makes `chosen` the value of Min, Max or Abs."""
    others = [other for other in candidates(node) if other != chosen]
    return [(other, chosen) if node.name == "Min" else (chosen, other) for other in others]


def _on(cell: Cell, terms: list[Term]) -> list[Term]:
    """The terms times the indicator of the cell."""
    if cell == Cell():
        return terms
    indicator = Term(region=cell.rows, guards=cell.guards)
    return [term.times(indicator).summed(sorted(cell.floors)) for term in terms]


def _mass(L: Affine, ell: Affine, m: Affine, s: Affine) -> Term:
    return binomial(m, s).times(binomial(L - m, ell - s)).times(inverse_binomial(L, ell))


def _flipped(term: Term) -> Term:
    """The reciprocal of a term with polynomial 1 and no index, and 0 where the term is 0."""
    return replace(term, f=term.g, g=term.f, powers=tuple((b, -e) for b, e in term.powers))


def _is_rational(node: Node) -> bool:
    """Whether a tree is built by arithmetic and constant powers alone."""
    if isinstance(node, tree.Pow):
        return not tree.free_symbols(node.exponent) and all(map(_is_rational, node.children))
    arithmetic = tree.Num | tree.Symbol | tree.Add | tree.Neg | tree.Mul | tree.Div
    return isinstance(node, arithmetic) and all(map(_is_rational, node.children))


def _is_piecewise(node: Node) -> bool:
    """Whether a tree has no sum, product, factorial, binomial or symbolic power."""
    return not any(
        isinstance(part, tree.Fold)
        or (isinstance(part, tree.Call) and part.name in ("C", "h", "H", "factorial"))
        or (isinstance(part, tree.Pow) and tree.free_symbols(part.exponent))
        for part in tree.walk(node)
    )
