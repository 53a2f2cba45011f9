"""The rules. Each turns a goal into goals that together imply it, or refuses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from flint import fmpz_mat

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.prover.kernel.domain import SIGNS, Condition, signs_of_sum
from exactbounds.prover.kernel.encoding import Reader, bounded, pair, record, typed
from exactbounds.prover.kernel.goals import Goal, Hypothesis, TermGoal, TreeGoal
from exactbounds.prover.kernel.limits import MAX_TERMS, CertificateError, check_time, require
from exactbounds.prover.kernel.normal_form import normal_form
from exactbounds.prover.kernel.pieces import Scope
from exactbounds.prover.kernel.polynomials import ZERO, polynomial
from exactbounds.prover.kernel.terms import Term, index_name
from exactbounds.prover.kernel.translation import Translator

HYPOTHESIS = "hypothesis"
"""The name by which `use` calls the hypothesis of the current induction."""


# Rules for any goal


def _split(goal: Goal, condition: object) -> Sequence[Goal]:
    """Prove the goal where the condition fails, and then where it holds."""
    holds = Reader(goal.domain).condition(condition)
    return [goal.on(goal.domain.assuming(facts=[case])) for case in (holds.negated(), holds)]


def _floor(goal: Goal, top: object, bottom: object) -> Sequence[Goal]:
    """Name floor(top/bottom). Every point of the domain has exactly one such integer."""
    a, b = map(Reader(goal.domain).polynomial, (top, bottom))
    require(goal.domain.shows(Condition(b, ">")), "the divisor was not shown to be positive")
    return [goal.on(goal.domain.with_floor(a, b)[0].assuming())]


def _absurd(goal: Goal, parts: object) -> Sequence[Goal]:
    """The domain is empty: polynomials add up to 0, yet their signs show that they cannot."""
    polys = list(map(Reader(goal.domain).polynomial, typed(parts, list, "parts")))
    require(not sum(polys, ZERO), "the parts do not add up to 0")
    require(0 not in signs_of_sum(list(map(goal.domain.signs, polys))), "no contradiction")
    return []


# Rules for a claim that is still a tree


def conjuncts(claim: Node) -> list[Node]:
    """Claims that together say the same."""
    if isinstance(claim, tree.Not) and isinstance(claim.operand, tree.Or):
        return [tree.Not(part) for part in claim.operand.parts]
    return list(tree.conjuncts(claim))


def alternatives(claim: Node) -> list[Node]:
    """Claims each of which implies this one, where it has a value."""
    match claim:
        case tree.Or(parts):
            return list(parts)
        case tree.Compare(sides, ("!=",)):
            return [tree.Compare(sides, (">",)), tree.Compare(sides, ("<",))]
        case tree.Not(tree.Not(inner)):
            return [inner]
        case tree.Not(tree.Compare(sides, (operator,))):
            return [tree.Compare(sides, (tree.OPPOSITE[operator],))]
        case tree.Not(tree.And() | tree.Compare() as inner):
            return [tree.Not(part) for part in tree.conjuncts(inner)]
    return []


def _each(goal: TreeGoal) -> Sequence[Goal]:
    """Prove each part of a conjunction or a chain."""
    return [replace(goal, claim=part) for part in conjuncts(goal.claim)]


def _pick(goal: TreeGoal, choice: object) -> Sequence[Goal]:
    """Prove one alternative. All sides of all the others must have values too."""
    options = alternatives(goal.claim)
    chosen = options[bounded(choice, len(options) - 1, "the choice")]
    for side in _sides(goal.claim):
        Translator(goal.domain, goal.ordered, only_checking=True).terms(side, Scope())
    return [replace(goal, claim=chosen)]


def _sides(node: Node) -> list[Node]:
    if not tree.is_relation(node):
        return [node]
    return [side for child in node.children for side in _sides(child)]


def _order(goal: TreeGoal, larger: object, smaller: object) -> Sequence[Goal]:
    """Prove that one expression is at least another. Min, Max and Abs may then use that."""
    a, b = (parse(typed(text, str, "an expression")) for text in (larger, smaller))
    require(tree.free_symbols(a, b) <= goal.domain.names, "an unknown symbol")
    comparison = replace(goal, claim=tree.compare(a, ">=", b))
    return [comparison, replace(goal, ordered=goal.ordered | {(a, b)})]


def _interpolate(goal: TreeGoal) -> Sequence[Goal]:
    """Rational functions that agree at all positive integers agree wherever they have values."""
    domain, (expression, relation) = goal.domain, difference(goal.claim)
    require(relation == "==", "only an equation can be interpolated")
    require(_is_rational_in(expression, domain.rationals), "the sides are not rational functions")
    Translator(domain, goal.ordered, only_checking=True).terms(expression, Scope())
    free = domain.rationals.difference(domain.solved)
    integers = replace(domain.forgetting(free), rationals=domain.rationals - free)
    grid = integers.assuming([Affine.of(name) - 1 for name in free])
    return [TreeGoal(grid, goal.claim, goal.lemmas)]


def _is_rational_in(node: Node, names: frozenset[str]) -> bool:
    """Whether the names occur only under arithmetic, in bases, and in the bodies of folds."""
    match node:
        case tree.Symbol() | tree.Add() | tree.Neg() | tree.Mul() | tree.Div():
            return all(_is_rational_in(child, names) for child in node.children)
        case tree.Pow() | tree.Fold():
            first, *others = node.children
            return _is_rational_in(first, names) and names.isdisjoint(tree.free_symbols(*others))
    return names.isdisjoint(tree.free_symbols(node))


def difference(claim: Node) -> tuple[Node, str]:
    """An expression and its relation to 0 that say the same as the claim."""
    match claim:
        case tree.Compare((left, right), ("==" | ">=" | ">" as operator,)):
            return left - right, operator
        case tree.Compare((left, right), ("<=" | "<" as operator,)):
            return right - left, operator.replace("<", ">")
    return tree.Iverson(claim) - 1, "=="


def _translate(goal: TreeGoal) -> Sequence[Goal]:
    """Write the difference of the two sides as terms."""
    expression, relation = difference(goal.claim)
    translator = Translator(goal.domain, goal.ordered)
    terms = translator.terms(expression, Scope())
    raw = TermGoal(translator.domain, tuple(terms), relation, goal.lemmas)
    return [raw.on(translator.domain.assuming())]


# Rules for terms


def _move(goal: TermGoal, moves: object) -> Sequence[Goal]:
    """Add 0: a finite sum with its indices permuted by a bijection, minus the sum itself."""
    added, reader = [], Reader(goal.domain)
    for move in typed(moves, list, "moves"):
        term_data, images_data = pair(move, "a move")
        term = reader.finite_term(term_data)
        images = reader.under(term.depth).forms(images_data)
        require(len(images) == term.depth > 0, "a move needs one image for each index")
        matrix = fmpz_mat([[image.coefficient(name) for name in term.indices] for image in images])
        require(abs(matrix.det()) == 1, "the map is not a bijection of the integer points")
        added += [term.substitute(dict(zip(term.indices, images, strict=True))), term.scaled(-1)]
    return [goal.about([*goal.terms, *added])]


def _use(goal: TermGoal, lemma: object, instances: object) -> Sequence[Goal]:
    """Add multiples of a lemma: they are 0, or, for an inequality, at most 0."""
    name, measure = typed(lemma, str, "the name of a lemma"), None
    if name == HYPOTHESIS and goal.hypothesis:
        known, measure = goal.hypothesis
    else:
        require(name in goal.lemmas, f"there is no lemma {name[:40]!r}")
        known = goal.lemmas[name]
    added = []
    for instance in typed(instances, list, "instances"):
        factor_data, values_data = pair(instance, "an instance")
        factor = Reader(goal.domain).finite_term(factor_data)
        values = _values(goal, known, Reader(goal.domain, factor.depth), values_data)
        needs = [Condition(polynomial(row), ">=") for row in known.domain.rows]
        needs = [need.substitute(values) for need in (*needs, *known.domain.facts)]
        if measure is not None:
            needs.append(Condition(polynomial(measure - measure.substitute(values)), ">"))
        for need in needs:
            shown = goal.domain.shows(need.substitute(goal.domain.solved), factor.support)
            require(shown, "the lemma is used outside its domain, or the measure does not fall")
        if known.relation != "==":
            require(goal.relation != "==", "an inequality cannot prove an equation")
            require(1 not in factor.signs(goal.domain), "the factor was not shown to be <= 0")
        added += [factor.times(term, values) for term in known.terms]
    return [goal.about([*goal.terms, *added])]


def _values(goal: TermGoal, known: TermGoal, reader: Reader, data: object) -> dict[str, Affine]:
    """Values for integer parameters of a lemma. The others are the goal's own."""
    values = {name: reader.form(form) for name, form in typed(data, dict, "values").items()}
    integers = known.domain.names - known.domain.rationals
    require(values.keys() <= integers, "a value for what is not an integer parameter of the lemma")
    own = goal.hypothesis is not None and known is goal.hypothesis.goal
    require(own or values.keys() == known.domain.names, "a parameter of the lemma has no value")
    return values


def _induct(goal: TermGoal, measure: object, forget: object) -> Sequence[Goal]:
    """Assume the goal wherever a non-negative integer measure is smaller.

    The facts about the parameters in `forget` are dropped first, which asks for more.
    """
    form = Reader(goal.domain).form(measure)
    names = {typed(name, str, "a name") for name in typed(forget, list, "forget")}
    wider = replace(goal, domain=goal.domain.forgetting(names), hypothesis=None)
    require(wider.domain.implies(form), "the measure was not shown to be >= 0")
    require(all(term.is_finite() for term in goal.terms), "a sum was not shown to be finite")
    return [replace(wider, hypothesis=Hypothesis(wider, form))]


def _scale(goal: TermGoal, factor: object) -> Sequence[Goal]:
    """Multiply by a polynomial that is never 0; for an inequality, by a positive one."""
    poly = Reader(goal.domain).polynomial(factor)
    relation = "!=" if goal.relation == "==" else ">"
    require(goal.domain.shows(Condition(poly, relation)), f"the factor is not visibly {relation} 0")
    return [goal.about(term.scaled(poly) for term in goal.terms)]


def _cancel(goal: TermGoal, factor: object) -> Sequence[Goal]:
    """Take a common factor out of an equation."""
    poly = Reader(goal.domain).polynomial(factor)
    require(poly and goal.relation == "==", "only an equation can lose a non-zero factor")
    quotients = [replace(term, poly=term.poly.over(poly) or ZERO) for term in goal.terms]
    require(all(term.poly for term in quotients), "the factor does not divide every term")
    return [goal.about(quotients)]


def _equate(goal: TermGoal) -> Sequence[Goal]:
    """What is 0 is at least 0."""
    require(goal.relation == ">=", "only >= follows from an equation")
    return [replace(goal, relation="==")]


def _unroll(goal: TermGoal, width: object) -> Sequence[Goal]:
    """Write out the sums over short ranges."""
    terms = normal_form(goal.terms, goal.domain, bounded(width, MAX_TERMS, "the width"))
    return [replace(goal, terms=terms)]


def _drop(goal: TermGoal, terms: object) -> Sequence[Goal]:
    """Subtract terms that are visibly 0 or, from an inequality, visibly at least 0."""
    dropped = [_part_of(goal, data) for data in typed(terms, list, "terms")]
    signs = [term.signs(goal.domain) for term in dropped]
    allowed = SIGNS["==" if goal.relation == "==" else ">="]
    require(all(found <= allowed for found in signs), "the sign of a term was not shown")
    if goal.relation == ">" and SIGNS[">"] in signs:
        goal = replace(goal, relation=">=")
    return [goal.about([*goal.terms, *(term.scaled(-1) for term in dropped)])]


def _part_of(goal: TermGoal, data: object) -> Term:
    """A term of the goal, or another finite one."""
    term = Reader(goal.domain).term(data)
    require(term in goal.terms or term.is_finite(), "a sum was not shown to be finite")
    return term


def _fibres(goal: TermGoal, parts: object) -> Sequence[Goal]:
    """Sort the summands of some terms by the values of forms. Prove each fibre, then the rest."""
    pairs = [pair(part, "a part") for part in typed(parts, list, "parts")]
    terms = [_part_of(goal, data) for data, _ in pairs]
    keys = [Reader(goal.domain, t.depth).forms(p[1]) for t, p in zip(terms, pairs, strict=True)]
    require(len({len(key) for key in keys}) == 1, "each term needs the same number of forms")
    domain, values = goal.domain.with_fresh(len(keys[0]))
    fibre = [
        term.within(
            (form - value) * s for form, value in zip(key, values, strict=True) for s in (1, -1)
        )
        for term, key in zip(terms, keys, strict=True)
    ]
    weak = replace(goal, domain=domain, relation="==" if goal.relation == "==" else ">=")
    return [weak.about(fibre), goal.about([*goal.terms, *(term.scaled(-1) for term in terms)])]


def _complement(goal: TermGoal, terms: object) -> Sequence[Goal]:
    """In finite sums, write the first guard [c] as 1 - [not c]."""
    added = []
    for term in map(Reader(goal.domain).finite_term, typed(terms, list, "terms")):
        require(term.guards, "a term has no guard")
        first, *others = term.guards
        opposite = replace(term, guards=(first.negated(), *others))
        added += [replace(term, guards=tuple(others)), term.scaled(-1), opposite.scaled(-1)]
    return [goal.about([*goal.terms, *added])]


def _linearise(goal: TermGoal, depth: object, guard: object, row: object) -> Sequence[Goal]:
    """Replace a guard by a row. The two goals 0 > 0 say that neither holds without the other."""
    reader = Reader(goal.domain).under(depth)
    condition, form = reader.condition(guard), reader.form(row)
    domain, values = goal.domain.with_fresh(reader.depth)
    free = {index_name(i): value for i, value in enumerate(values)}
    impossible = [
        TermGoal(domain.assuming([a.substitute(free)], [b.substitute(free)]), (), ">", goal.lemmas)
        for a, b in ((form.complement(), condition), (form, condition.negated()))
    ]
    terms = [
        replace(term.within([form]), guards=tuple(c for c in term.guards if c != condition))
        if condition in term.guards and term.depth >= reader.depth
        else term
        for term in goal.terms
    ]
    return [*impossible, goal.about(terms)]


RULES: dict[str, tuple[Callable[..., Sequence[Goal]], Any, set[str]]] = {
    "split": (_split, Goal, {"condition"}),
    "floor": (_floor, Goal, {"top", "bottom"}),
    "absurd": (_absurd, Goal, {"parts"}),
    "each": (_each, TreeGoal, set()),
    "pick": (_pick, TreeGoal, {"choice"}),
    "order": (_order, TreeGoal, {"larger", "smaller"}),
    "interpolate": (_interpolate, TreeGoal, set()),
    "translate": (_translate, TreeGoal, set()),
    "move": (_move, TermGoal, {"moves"}),
    "use": (_use, TermGoal, {"lemma", "instances"}),
    "induct": (_induct, TermGoal, {"measure", "forget"}),
    "scale": (_scale, TermGoal, {"factor"}),
    "cancel": (_cancel, TermGoal, {"factor"}),
    "equate": (_equate, TermGoal, set()),
    "unroll": (_unroll, TermGoal, {"width"}),
    "drop": (_drop, TermGoal, {"terms"}),
    "fibres": (_fibres, TermGoal, {"parts"}),
    "complement": (_complement, TermGoal, {"terms"}),
    "linearise": (_linearise, TermGoal, {"depth", "guard", "row"}),
}


def apply_rule(goal: Goal, rule: str, arguments: dict[str, Any]) -> Sequence[Goal]:
    """The goals that are left after one step."""
    check_time()
    if rule not in RULES:
        raise CertificateError(f"unknown rule {rule[:40]!r}")
    function, kind, fields = RULES[rule]
    require(isinstance(goal, kind), "the rule does not apply to this kind of goal")
    return function(goal, **record(arguments, fields, "the step"))
