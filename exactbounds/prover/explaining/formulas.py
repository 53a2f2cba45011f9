"""The kernel's terms and goals as trees that a reader knows: binomials, and sums with limits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, count, product
from typing import TypeAlias, get_args

from flint import fmpq

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine
from exactbounds.claims.polyhedra import shadow
from exactbounds.claims.tree import Node
from exactbounds.prover.kernel.domain import (
    RELATIONS,
    SIGNS,
    Condition,
    Domain,
    Rows,
    is_fresh,
    needed_rows,
    times,
)
from exactbounds.prover.kernel.goals import Goal, TermGoal
from exactbounds.prover.kernel.limits import MAX_FACTORED_DEGREE, MAX_INDICES
from exactbounds.prover.kernel.polynomials import Monomial, Polynomial, polynomial
from exactbounds.prover.kernel.terms import Term, index_name
from exactbounds.prover.kernel.tidying import cancelled

_Binomial: TypeAlias = tuple[Affine, Affine, int]
"""(n, r, side) stands for C(n, r)**side."""

_CLOSE = 3
_INDEX_LETTERS = "ijstuvw"
_PARAMETER_LETTERS = "qpabcr"
_INFINITY = tree.Symbol("infinity")
_OPERATORS: dict[str, tree.Operator] = {name: name for name in get_args(tree.Operator)}


class Wording:
    """Writes the objects of one domain, with ordinary letters for the kernel's own variables."""

    def __init__(self, domain: Domain, later: frozenset[str] = frozenset()) -> None:
        """`later` holds the parameters that the next step adds."""
        self.domain = domain
        added, indices = _in_order(domain.names | later), map(index_name, range(MAX_INDICES))
        self._letters = {
            **dict(zip(added, _unused(_PARAMETER_LETTERS, domain.names), strict=False)),
            **dict(zip(indices, _unused(_INDEX_LETTERS, domain.names), strict=False)),
        }

    def added(self, names: Iterable[str]) -> list[Node]:
        """The parameters that the kernel made up, in the order in which it did."""
        return list(map(self.symbol, _in_order(names)))

    def symbol(self, name: str) -> Node:
        """A variable."""
        return tree.Symbol(self._letters.get(name, name))

    def expanded(self, value: Polynomial | Affine) -> Node:
        """A polynomial multiplied out: by degree, and what is added before what is subtracted."""
        poly = polynomial(value)

        def order(part: tuple[Monomial, fmpq]) -> tuple[int, bool]:
            degree = sum(power for _, power in part[0])
            return -degree * (poly.degree > 1), part[1] < 0

        monomials = sorted(poly.monomials, key=order)
        parts = []
        for monomial, c in monomials:
            factors = [_power(self.symbol(name), e) for name, e in monomial]
            parts.append(_fraction(c, factors, []))
        return tree.add(parts)

    def factored(self, poly: Polynomial) -> Node:
        """A polynomial as a product."""
        return self.summand(Term(poly))

    def condition(self, condition: Condition) -> Node:
        """A comparison with nothing subtracted on either side."""
        poly, relation = condition
        left = Polynomial.build(part for part in poly.monomials if part[1] > 0)
        right = left - poly
        if not left.degree and right.degree:
            left, right, relation = right, left, RELATIONS[times(SIGNS[relation], {-1})]
        return tree.compare(self.expanded(left), _OPERATORS[relation], self.expanded(right))

    def rows(self, rows: Rows) -> list[Node]:
        """Comparisons for rows. Two opposite rows are one equation."""
        return [
            self.condition(Condition(polynomial(row), "==" if -row in rows else ">="))
            for row in sorted(rows)
            if -row not in rows or -row < row
        ]

    def hypotheses(self) -> list[Node]:
        """The relations that describe the domain."""
        solved = [
            tree.compare(self.symbol(name), "==", self.expanded(value))
            for name, value in self.domain.solved.items()
        ]
        return [*self.rows(self.domain.rows), *map(self.condition, self.domain.facts), *solved]

    def summand(self, term: Term, brackets: Sequence[Node] = ()) -> Node:
        """The summand of a term, without its region."""
        binomials, rest = _in_binomials(term, self.domain)
        constant, powers = self._factors(rest.poly, term.support)
        for base, exponent in term.powers:
            side = -1 if all(c < 0 for _, c in exponent.terms) and exponent.constant <= 0 else 1
            size, node = self.expanded(exponent * side), self.expanded(base)
            powers[node if size == tree.Num(1) else node**size] += side
        for n, r, side in binomials:
            powers[tree.call("C", self.expanded(n), self.expanded(r))] += side
        powers.update(self._factorials(rest))
        top, bottom = (
            [_power(node, power * side) for node, power in powers.items() if power * side > 0]
            for side in (1, -1)
        )
        top += [tree.Iverson(b) for b in (*brackets, *map(self.condition, term.guards))]
        return _fraction(constant, top, bottom)

    def _factors(self, poly: Polynomial, rows: Rows) -> tuple[fmpq, Counter[Node]]:
        """A constant, and factors that are written so as not to be visibly negative."""
        if poly.degree > MAX_FACTORED_DEGREE:
            return fmpq(1), Counter([self.expanded(poly)])
        constant, factors = poly.factors
        powers = Counter[Node]()
        for factor, power in factors:
            side = -1 if self.domain.signs(factor, rows) - {0} == SIGNS["<"] else 1
            constant *= side**power
            powers[self.expanded(factor * side)] += power
        return constant, powers

    def _factorials(self, term: Term) -> Counter[Node]:
        """1/q for f(q - 1) g(q) and the like, and factorials for the rest."""
        powers, g = Counter[Node](), list(term.g)
        for a in term.f:
            if b := _close_above(a, g):
                g.remove(b)
                powers.subtract(self.expanded(a + j + 1) for j in range(b.constant - a.constant))
            else:
                powers[tree.call("factorial", self.expanded(a))] += 1
        powers.subtract(tree.call("factorial", self.expanded(b)) for b in g)
        return powers

    def term(self, term: Term) -> Node:
        """A term as nested sums. The limits keep every factorial's argument at least 0."""
        rows, limits = term.support, []
        for name in term.indices:
            rows = needed_rows(rows, self.domain)
            limits.append((name, self._limit(rows, name, 1), self._limit(rows, name, -1)))
            rows = shadow(rows, name)
        edges = frozenset(r for r in term.region.union(term.f) if self.domain.names >= {*r.names})
        node = self.summand(term, self.rows(needed_rows(edges, self.domain, frozenset(term.g))))
        total = node.operand if isinstance(node, tree.Neg) else node
        for name, lo, hi in limits:
            total = tree.Sum(total, self._letters[name], lo, hi)
        return -total if isinstance(node, tree.Neg) else total

    def _limit(self, rows: Rows, name: str, side: int) -> Node:
        """The lower limit of an index for side 1, and the upper for -1."""
        bounds = []
        for row in sorted(rows):
            if (c := row.coefficient(name) * side) > 0:
                bound = self.expanded(row.substitute({name: 0}) * -side)
                rounding = "ceiling" if side == 1 else "floor"
                bounds.append(bound if c == 1 else tree.call(rounding, bound / c))
        if not bounds:
            return -_INFINITY if side == 1 else _INFINITY
        return bounds[0] if len(bounds) == 1 else tree.call("Max" if side == 1 else "Min", *bounds)

    def claim(self, goal: Goal) -> Node:
        """What a goal says, with the subtracted terms on the right."""
        if not isinstance(goal, TermGoal):
            return goal.claim
        nodes = [self.term(term) for term in goal.terms]
        left = tree.add(node for node in nodes if not isinstance(node, tree.Neg))
        right = tree.add(node.operand for node in nodes if isinstance(node, tree.Neg))
        if goal.relation == "==" and left == tree.Num(0):
            left, right = right, left
        return tree.compare(left, _OPERATORS[goal.relation], right)


def goal_text(goal: Goal) -> str:
    """A goal with its domain, as claim text."""
    wording = Wording(goal.domain)
    given = ", ".join(map(str, wording.hypotheses()))
    return f"{wording.claim(goal)}{' given ' if given else ''}{given}"


def _in_order(names: Iterable[str]) -> list[str]:
    return sorted((name for name in names if is_fresh(name)), key=lambda name: int(name[1:]))


def _unused(letters: str, taken: Iterable[str]) -> Iterator[str]:
    names = chain(letters, (f"{letters[0]}{number}" for number in count(1)))
    return (name for name in names if name not in taken)


def _close_above(a: Affine, forms: Iterable[Affine]) -> Affine | None:
    near = (b for b in forms if b.terms == a.terms and 0 < b.constant - a.constant <= _CLOSE)
    return min(near, default=None)


def _in_binomials(term: Term, domain: Domain) -> tuple[list[_Binomial], Term]:
    """Binomials, and a rest with as few bare factorials as a greedy search can leave."""
    best = _exact_binomials([], cancelled(term))
    while True:
        options = (_exact_binomials(*option) for option in _borrowed(*best, domain, term.support))
        better = min(options, key=_clumsiness, default=best)
        if _bare(better[1]) >= _bare(best[1]):
            return best
        best = better


def _clumsiness(option: tuple[list[_Binomial], Term]) -> tuple[int, int]:
    found, rest = option
    return _bare(rest), sum(abs(c) for n, r, _ in found for _, c in n.terms + r.terms)


def _bare(term: Term) -> int:
    return len(term.f + term.g) - 2 * sum(bool(_close_above(a, term.g)) for a in term.f)


def _exact_binomials(found: list[_Binomial], term: Term) -> tuple[list[_Binomial], Term]:
    """Take out each f(n) g(r) g(n - r), and each reciprocal of one."""
    for side, whole, parts in ((1, term.f, term.g), (-1, term.g, term.f)):
        for a, b in combinations(parts, 2):
            if a + b in whole:
                return _exact_binomials(*_taken_out(found, term, a + b, a, side))
    return found, term


def _borrowed(
    found: list[_Binomial], term: Term, domain: Domain, rows: Rows
) -> Iterator[tuple[list[_Binomial], Term]]:
    """The ways to make a binomial of f(n) g(r) alone, at the price of one more factorial."""
    for side, whole, parts in ((1, term.f, term.g), (-1, term.g, term.f)):
        for n, r in product(whole, parts):
            if (n - r).terms and domain.implies(n - r, rows):
                padded = replace(term, f=(*term.f, n - r), g=(*term.g, n - r))
                more, rest = _taken_out(found, padded, n, r, side)
                yield more, cancelled(rest)


def _taken_out(
    found: list[_Binomial], term: Term, n: Affine, r: Affine, side: int
) -> tuple[list[_Binomial], Term]:
    f, g = list(term.f), list(term.g)
    whole, parts = (f, g)[::side]
    whole.remove(n)
    parts.remove(r)
    parts.remove(n - r)
    simpler = min(r, n - r, key=lambda form: len(form.terms))
    return [*found, (n, simpler, side)], replace(term, f=tuple(f), g=tuple(g))


def _power(node: Node, exponent: int) -> Node:
    return node if exponent == 1 else node**exponent


def _fraction(constant: fmpq, top: list[Node], bottom: list[Node]) -> Node:
    size, divisor = abs(int(constant.p)), int(constant.q)
    node = tree.multiply([tree.Num(size)] * (size != 1) + top)
    if bottom or divisor != 1:
        node /= tree.multiply([tree.Num(divisor)] * (divisor != 1) + bottom)
    return -node if constant < 0 else node
