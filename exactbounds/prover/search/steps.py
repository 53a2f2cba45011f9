"""Steps of a proof, before the kernel has seen them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Condition, Domain
from exactbounds.prover.kernel.encoding import encoded
from exactbounds.prover.kernel.goals import Goal, TermGoal
from exactbounds.prover.kernel.limits import CertificateError
from exactbounds.prover.kernel.normal_form import class_of
from exactbounds.prover.kernel.polynomials import Operand, polynomial
from exactbounds.prover.kernel.rules import apply_rule
from exactbounds.prover.kernel.terms import Term


class Step(NamedTuple):
    """A rule with its arguments, as JSON data."""

    rule: str
    arguments: dict[str, Any]

    def applied(self, goal: Goal) -> Sequence[Goal]:
        """The goals that the kernel leaves."""
        return apply_rule(goal, self.rule, self.arguments)


Plan: TypeAlias = list[Step]
"""Steps to take in a row, each on the last goal that the one before it left."""


def step(rule: str, **arguments: object) -> Step:
    """A step whose arguments may be polynomials, forms and terms."""
    return Step(rule, encoded(arguments))


def split(poly: Operand, relation: str = ">=") -> Step:
    """Go on where `poly relation 0`, and leave the other case on the side."""
    return step("split", condition=Condition(polynomial(poly), relation))


def move(term: Term, images: Sequence[Affine]) -> Step:
    """Change the indices of one term."""
    return step("move", moves=[(term, images)])


def outcome(goal: TermGoal, plan: Plan) -> TermGoal | None:
    """The goal at the end of a plan, or None if the kernel refuses a step."""
    try:
        for one in plan:
            *_, last = one.applied(goal)
            assert isinstance(last, TermGoal)
            goal = last
    except CertificateError:
        return None
    return goal


def deepest(goal: TermGoal) -> list[Term]:
    """The terms with the most indices."""
    return [term for term in goal.terms if term.depth == goal.terms[0].depth]


class Weight(NamedTuple):
    """How hard a goal looks: its depth, and the classes and terms of that depth."""

    depth: int
    classes: int
    terms: int


def weight(goal: TermGoal) -> Weight:
    """What each simplifying step must lower."""
    terms = deepest(goal)
    classes = {class_of(term, goal.domain) for term in terms}
    return Weight(terms[0].depth if terms else 0, len(classes), len(terms))


def parameters(domain: Domain) -> list[str]:
    """The integer parameters that are not solved."""
    return sorted(domain.names - domain.rationals - domain.solved.keys())
