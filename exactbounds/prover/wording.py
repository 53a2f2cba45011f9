"""The kernel's terms and goals as trees that a reader knows: binomials, and sums with limits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, count
from typing import get_args

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine
from exactbounds.claims.tree import Node
from exactbounds.prover.kernel.domain import (
    RELATIONS,
    SIGNS,
    Condition,
    Domain,
    Rows,
    needed_rows,
    times,
)
from exactbounds.prover.kernel.goals import Goal, TermGoal
from exactbounds.prover.kernel.limits import MAX_INDICES
from exactbounds.prover.kernel.polynomials import Polynomial, polynomial
from exactbounds.prover.kernel.terms import Term, index_name
from exactbounds.prover.shadows import shadow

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
        """A polynomial multiplied out, with what is added before what is subtracted."""
        monomials = sorted(polynomial(value).monomials, key=lambda part: (part[1] < 0, not part[0]))
        parts = []
        for monomial, c in monomials:
            factors = [_power(self.symbol(name), e) for name, e in monomial]
            parts.append(_fraction(Fraction(int(c.p), int(c.q)), factors, []))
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
        constant, factors = term.poly.factors
        sign, powers = 1, Counter[Node]()
        for factor, power in factors:
            flip = self.domain.shows(Condition(factor, "<="), term.support)
            sign *= (-1) ** (power * flip)
            powers[self.expanded(-factor if flip else factor)] += power
        for base, exponent in term.powers:
            below = all(c < 0 for _, c in exponent.terms) and exponent.constant <= 0
            size = self.expanded(-exponent if below else exponent)
            powers[self.expanded(base) if size == tree.Num(1) else self.expanded(base) ** size] += (
                -1 if below else 1
            )
        powers.update(self._factorials(Counter(term.f), Counter(term.g)))
        top, bottom = (
            [_power(node, power * side) for node, power in powers.items() if power * side > 0]
            for side in (1, -1)
        )
        top += [tree.Iverson(b) for b in (*brackets, *map(self.condition, term.guards))]
        return _fraction(Fraction(int(constant.p), int(constant.q)) * sign, top, bottom)

    def _factorials(self, f: Counter[Affine], g: Counter[Affine]) -> Counter[Node]:
        """Binomials where three arguments fit, 1/q for f(q - 1) g(q), and factorials."""
        powers = Counter[Node]()
        for whole, parts, side in ((f, g, 1), (g, f, -1)):
            while found := _binomial_in(whole, parts):
                powers[tree.call("C", *map(self.expanded, found))] += side
        for a in sorted(f.elements()):
            gaps = [b.constant - a.constant for b in g.elements() if b.terms == a.terms]
            if 0 < (gap := min(gaps, default=0)) <= 3:
                g[a + gap] -= 1
                powers.subtract(self.expanded(a + step) for step in range(1, gap + 1))
            else:
                powers[tree.call("factorial", self.expanded(a))] += 1
        powers.subtract(tree.call("factorial", self.expanded(b)) for b in sorted(g.elements()))
        return powers

    def term(self, term: Term) -> Node:
        """A term as nested sums. The limits keep every factorial's argument at least 0."""
        rows, limits = term.support, []
        for name in term.indices:
            rows = needed_rows(rows, self.domain)
            limits.append((name, *(self._limit(rows, name, side) for side in (1, -1))))
            rows = shadow(rows, name)
        outer = frozenset(row for row in term.support if self.domain.names.issuperset(row.names))
        node = self.summand(term, self.rows(needed_rows(outer, self.domain)))
        negative = isinstance(node, tree.Neg)
        node = node.operand if isinstance(node, tree.Neg) else node
        for name, lo, hi in limits:
            node = tree.Sum(node, self._letters[name], lo, hi)
        return -node if negative else node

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
    return sorted((name for name in names if name[0] == "$"), key=lambda name: int(name[1:]))


def _unused(letters: str, taken: Iterable[str]) -> Iterator[str]:
    names = chain(letters, (f"{letters[0]}{number}" for number in count(1)))
    return (name for name in names if name not in taken)


def _binomial_in(whole: Counter[Affine], parts: Counter[Affine]) -> tuple[Affine, Affine] | None:
    """Take out n from `whole`, and r and n - r from `parts`; the simpler of those is r."""
    for a, b in combinations(sorted(parts.elements()), 2):
        if whole[a + b] > 0:
            whole[a + b] -= 1
            parts.subtract([a, b])
            return a + b, min(a, b, key=lambda form: len(form.terms))
    return None


def _power(node: Node, exponent: int) -> Node:
    return node if exponent == 1 else node**exponent


def _fraction(constant: Fraction, top: list[Node], bottom: list[Node]) -> Node:
    size, divisor = abs(constant.numerator), constant.denominator
    node = tree.multiply([tree.Num(size)] * (size != 1) + top)
    if bottom or divisor != 1:
        node /= tree.multiply([tree.Num(divisor)] * (divisor != 1) + bottom)
    return -node if constant < 0 else node
