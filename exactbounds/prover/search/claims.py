"""Take a claim apart until each part can be translated."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.kernel.domain import Condition
from exactbounds.prover.kernel.goals import TermGoal, TreeGoal
from exactbounds.prover.kernel.pieces import PieceReader, Scope, UntranslatableError
from exactbounds.prover.kernel.rules import alternatives, conjuncts, difference
from exactbounds.prover.kernel.translation import Translator, candidates, order_for
from exactbounds.prover.search.facts import contradictions, hidden_contradictions
from exactbounds.prover.search.inequalities import by_factor_signs
from exactbounds.prover.search.splitting import narrow_domain, nonzero, undecided
from exactbounds.prover.search.steps import Plan, split, step


def obstacle(goal: TreeGoal) -> UntranslatableError | None:
    """Why the claim cannot be translated as it stands, if it cannot."""
    try:
        Translator(goal.domain, goal.ordered).terms(difference(goal.claim)[0], Scope())
    except UntranslatableError as error:
        return error
    return None


def plans(goal: TreeGoal) -> Iterator[Plan]:
    """The ways to go on, the most promising first."""
    yield from islice(contradictions(goal), 1)
    if len(conjuncts(goal.claim)) > 1:
        yield [step("each")]
        return
    yield [step("translate")]
    if (error := obstacle(goal)) is not None:
        yield from islice(hidden_contradictions(goal), 1)
        yield from _detours(goal, error)
        yield from islice(narrow_domain(goal), 1)


def _detours(goal: TreeGoal, error: UntranslatableError) -> Iterator[Plan]:
    if options := alternatives(goal.claim):
        if cut := next(_cuts(goal, options), None):
            yield cut
        else:
            yield from ([step("pick", choice=i)] for i in range(len(options)))
    elif isinstance(error.doubt, Condition):
        yield from _sign_cuts(goal, error.doubt)
    elif isinstance(error.doubt, tree.Call):
        yield from _orders(goal, error.doubt)
    elif goal.domain.rationals.difference(goal.domain.solved):
        yield [step("interpolate")]


def _cuts(goal: TreeGoal, options: list[Node]) -> Iterator[Plan]:
    """Split where a simple alternative begins or ends to hold."""
    for option in options:
        reader = PieceReader(goal.domain)
        try:
            cells = reader.cells(option, Scope())
        except UntranslatableError:
            continue
        for cell in cells if reader.domain is goal.domain else ():
            yield from ([split(row)] for row in undecided(cell.rows, goal.domain))
            yield from ([split(*guard)] for guard in cell.guards)


def _sign_cuts(goal: TreeGoal, doubt: Condition) -> Iterator[Plan]:
    """Split on a condition that the claim needs. Where it fails, the domain must be empty."""
    domain = goal.domain
    if not domain.names.issuperset(doubt.poly.degrees) or domain.shows(doubt.negated()):
        return
    if doubt.relation != "!=":
        yield [split(*doubt)]
    elif plan := nonzero((factor for factor, _ in doubt.poly.factors[1]), domain):
        yield plan


def _orders(goal: TreeGoal, node: tree.Call) -> Iterator[Plan]:
    """Prove that one argument of Min, Max or Abs is its value, or split until one is."""
    for chosen in candidates(node):
        yield [step("order", larger=str(a), smaller=str(b)) for a, b in order_for(node, chosen)]
    yield from list(_turning_points(goal, node))[:2]


def _turning_points(goal: TreeGoal, node: tree.Call) -> Iterator[Plan]:
    """Splits where the difference of two arguments has a linear factor, or a sum becomes empty."""
    first, second, *_ = candidates(node)
    folds = [part for part in tree.walk(goal.claim) if isinstance(part, tree.Fold)]
    for a, b in [(first, second), *((fold.hi + 1, fold.lo) for fold in folds)]:
        comparison = replace(goal, claim=tree.compare(a, ">=", b))
        if tree.free_symbols(a, b) <= goal.domain.names and obstacle(comparison) is None:
            (gap,) = step("translate").applied(comparison)
            if isinstance(gap, TermGoal) and gap.domain.names == goal.domain.names:
                yield from by_factor_signs(gap)
