"""A closed form for an expression: fitted inside the domain, then mended at its edges."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product, zip_longest

from exactbounds.claims import tree
from exactbounds.claims.evaluation import Evaluator, compiled
from exactbounds.claims.operations import Budget, Value
from exactbounds.claims.points import Point
from exactbounds.claims.tidying import tidy
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError
from exactbounds.prover.guessing.hypergeometric import hypergeometric_shapes
from exactbounds.prover.guessing.polishing import writings
from exactbounds.prover.guessing.recurrences import growth_shapes
from exactbounds.prover.guessing.relations import Samples, find_relation, is_guessable
from exactbounds.prover.guessing.shapes import Factor, Shape, boundary_shapes, distinct, shape_tree
from exactbounds.prover.problem import Problem
from exactbounds.prover.refuting.conditions import likely_conditions
from exactbounds.prover.refuting.refuter import QUICK, Refuter
from exactbounds.prover.rewriting.atoms import opaque
from exactbounds.prover.rewriting.polynomials import constant, symbol

_MOST_WRITINGS = 200
_REACH = 50
_MOST_SLICES = 4
_MOST_NESTING = 3
_MOST_REMAINDERS = 4  # of all the symbols together


def size(node: Node) -> tuple[int, int]:
    """The number of sums and products in a tree, then the number of all its nodes."""
    nodes = list(tree.walk(node))
    return sum(isinstance(part, tree.Fold) for part in nodes), len(nodes)


def closed_form(problem: Problem, nesting: int = 0) -> Node | None:
    """A formula that has the expression's value at every point tried, if one is found.

    Where it has no value at some points, as (1 - x**n)/(1 - x) has none at x = 1, its `given`
    holds the hypotheses that leave them out.
    """
    if not is_guessable(problem):
        return None
    table = _Table(problem)
    if not tree.free_symbols(problem.claim) or not table.rows:
        return tree.number(table.rows[0][1] if table.rows else 0)
    lines = _corrected(table, tree.Num(0), nesting)  # for a value that is 0 off a few lines
    if lines is not None and all(table.outcomes(lines)):
        return lines
    for forms in _fits(Samples(problem), nesting):
        if (form := _mended(table, forms, nesting)) is not None:
            return form
    return None if nesting else _by_remainder(problem, 2) or _by_remainder(problem, 3)


class _Table:
    """The values of the expression at small points, edges and all, and at some larger ones."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        survey = Refuter(problem._replace(claim=tree.compare(problem.claim, "==", problem.claim)))
        survey.survey(QUICK)
        self.space, value = survey.space, compiled(problem.claim)
        least = min(map(self.space.size, survey.holding), default=0)
        near = (point for point in survey.holding if self.space.size(point) <= least + _REACH)
        self.rows: list[tuple[Point, Value]] = [(point, value(point)) for point in near]

    def outcomes(self, form: Node) -> Iterator[bool | None]:
        """Whether the form is right at each point in turn; None where it has no value."""
        evaluator = Evaluator(form)
        for point, value in self.rows:
            try:
                yield evaluator(point, Budget(QUICK)) == value
            except ExactboundsError:
                yield None

    def points(self, form: Node, *wanted: bool | None) -> list[Point]:
        outcomes = zip(self.rows, self.outcomes(form), strict=True)
        return [point for (point, _), outcome in outcomes if outcome in wanted]

    def conditions(self, form: Node, *faults: bool | None) -> list[tuple[Node, ...]]:
        """Hypotheses that leave out the points with these outcomes."""
        claim = tree.compare(self.problem.claim, "==", form)
        return likely_conditions(
            claim, self.space, self.points(form, True), self.points(form, *faults)
        )


def _fits(samples: Samples, nesting: int) -> Iterator[list[Node]]:
    """For each formula that fits the inside of the domain, the ways to write it."""
    if not samples.first:
        return
    fits = [forms for s in hypergeometric_shapes(samples) if (forms := _fitted(samples, [s]))]
    ranks = zip_longest(*sorted(fits, key=lambda forms: size(forms[0])))
    yield [form for rank in ranks for form in rank if form is not None]
    ends = boundary_shapes(samples)
    yield _fitted(samples, ends)
    if len(samples.integers) == 1:
        yield _fitted(samples, distinct([(), *growth_shapes(samples, samples.integers[0])]))
    if len(samples.integers) <= 2 and not nesting:
        yield _fitted(samples, distinct([*ends, *_common_shapes(samples.integers)]))


def _common_shapes(names: Sequence[str]) -> Iterator[Shape]:
    """What whole rows of binomials, their halves and harmonic sums add up to."""
    for name in names:
        n, index = symbol(name), tree.fresh_name("j", names)
        harmonic = tree.Sum(1 / tree.Symbol(index), index, tree.Num(1), tree.Symbol(name))
        yield from ((Factor("power", (constant(base), n)),) for base in (2, 4, -1, 3))
        yield (Factor("power", (constant(2), n), -1),)
        yield (Factor("C", (n * 2, n)),)
        yield (Factor("other", (opaque(harmonic),)),)


def _fitted(samples: Samples, shapes: Sequence[Shape]) -> list[Node]:
    """The expression as a combination of the shapes with rational coefficients."""
    relation = find_relation(samples, samples.expression, [shape_tree(s) for s in shapes])
    if relation is None:
        return []
    pairs = [(top, shape) for top, shape in zip(relation.coefficients, shapes, strict=True) if top]
    each = int(_MOST_WRITINGS ** (1 / len(pairs)))
    choices = [writings(top, relation.leading, s, samples)[:each] for top, s in reversed(pairs)]
    picks = sorted(product(*(range(len(choice)) for choice in choices)), key=sum)
    sums = ([choice[rank] for choice, rank in zip(choices, pick, strict=True)] for pick in picks)
    return [_added(terms) for terms in sums]


def _added(terms: list[Node]) -> Node:
    """The sum with a positive term first, over one denominator if all terms have the same."""
    terms = sorted(terms, key=lambda term: isinstance(term, tree.Neg))
    sizes = [term.operand if isinstance(term, tree.Neg) else term for term in terms]
    parts = [part for part in sizes if isinstance(part, tree.Div)]
    if len(parts) < max(2, len(terms)) or len({part.denominator for part in parts}) > 1:
        return tree.add(terms)
    pairs = zip(terms, parts, strict=True)
    return (
        tree.add(p.numerator if t is p else -p.numerator for t, p in pairs) / parts[0].denominator
    )


def _mended(table: _Table, forms: Sequence[Node], nesting: int) -> Node | None:
    """A form that is right throughout; else the nearest, with brackets for its exceptions."""
    for form in forms:
        if all(table.outcomes(form)):
            return form
    if not forms:
        return None
    best = min(forms[:12], key=lambda form: len(table.points(form, False, None)))
    for form in _bracketed(table, best):
        corrected = _corrected(table, form, nesting)
        if corrected is None or table.points(corrected, False):
            continue
        if all(table.outcomes(corrected)):
            return corrected
        if extra := table.conditions(corrected, None):
            return corrected.with_given(extra[0])
    return None


def _bracketed(table: _Table, form: Node) -> Iterator[Node]:
    yield form
    for condition in table.conditions(form, False)[:2]:
        yield _times(tree.Iverson(tree.all_of(condition)), form)


def _corrected(table: _Table, form: Node, nesting: int) -> Node | None:
    """The form plus one term for each of a few lines, such as n == 0, on which it is wrong."""
    wrong, names = table.points(form, False), table.space.chosen
    lines = [(name, "") for name in names] + list(combinations(names, 2))
    offsets = {(a, b): {point[a] - point.get(b, 0) for point in wrong} for a, b in lines}
    if not wrong:
        return form
    if nesting >= _MOST_NESTING or not lines:
        return None
    (name, other), found = min(offsets.items(), key=lambda item: len(item[1]))
    if len(found) > _MOST_SLICES:
        return None
    terms = list(form.terms if isinstance(form, tree.Add) else [form] * (form != tree.Num(0)))
    for offset in sorted(found):
        place = ((symbol(other) if other else constant(0)) + offset).tree
        rest = table.problem._replace(claim=table.problem.claim - form).substituted({name: place})
        if (term := closed_form(rest, nesting + 1)) is None:
            return None
        terms.append(_times(tree.Iverson(tree.compare(tree.Symbol(name), "==", place)), term))
    return tree.add(terms)


def _by_remainder(problem: Problem, modulus: int) -> Node | None:
    """One closed form for each remainder of a symbol."""
    names = sorted(tree.free_symbols(problem.claim) - problem.rationals)
    for name in names if len(names) * modulus <= _MOST_REMAINDERS else ():
        n, terms = tree.Symbol(name), []
        quotient = tree.call("floor", n / modulus)
        for remainder in range(modulus):
            value = tidy(modulus * n + remainder)
            if (form := closed_form(problem.substituted({name: value}), 1)) is None or form.given:
                break
            if form != tree.Num(0):
                case = tree.compare(n, "==", tree.substitute(value, {name: quotient}))
                terms.append(_times(tree.Iverson(case), tree.substitute(form, {name: quotient})))
        else:
            return tree.add(terms)
    return None


def _times(bracket: Node, form: Node) -> Node:
    match form:
        case tree.Neg(operand):
            return -_times(bracket, operand)
        case tree.Div(top, bottom):
            return _times(bracket, top) / bottom
        case tree.Mul(factors):
            return tree.Mul((bracket, *factors))
    return bracket if form == tree.Num(1) else bracket * form
