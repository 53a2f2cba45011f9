"""Steps of a proof, before the kernel has seen them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from exactbounds.claims.affine import Affine
from exactbounds.errors import LimitError
from exactbounds.prover.kernel.domain import Condition, Domain
from exactbounds.prover.kernel.encoding import encoded
from exactbounds.prover.kernel.goals import Goal, TermGoal
from exactbounds.prover.kernel.limits import CertificateError
from exactbounds.prover.kernel.normal_form import class_of
from exactbounds.prover.kernel.polynomials import ONE, Operand, Polynomial, polynomial
from exactbounds.prover.kernel.rules import apply_rule
from exactbounds.prover.kernel.terms import Term


class Step(NamedTuple):
    """A rule with its arguments, as JSON data."""

    rule: str
    arguments: dict[str, Any]

    def applied(self, goal: Goal) -> Sequence[Goal]:
        """The goals that the kernel leaves."""
        return apply_rule(goal, self.rule, self.arguments)


Move: TypeAlias = tuple[Term, list[Affine]]
"""A sum, and the images of its indices."""

Plan: TypeAlias = list[Step]
"""Steps to take in a row, each on the last goal that the one before it left."""


def step(rule: str, **arguments: object) -> Step:
    """A step whose arguments may be polynomials, forms and terms."""
    return Step(rule, encoded(arguments))


def split(poly: Operand, relation: str = ">=") -> Step:
    """Go on where `poly relation 0`, and leave the other case on the side."""
    return step("split", condition=Condition(polynomial(poly), relation))


def scaling(factor: Polynomial) -> Plan:
    """Multiply the goal by a polynomial, unless that is 1."""
    return [] if factor == ONE else [step("scale", factor=factor)]


def move(term: Term, images: Sequence[Affine]) -> Step:
    """Change the indices of one term."""
    return step("move", moves=[(term, images)])


class Progress(NamedTuple):
    """A plan that the kernel accepted: each step with its side goals, and the goal at the end."""

    steps: list[tuple[Step, Sequence[Goal]]]
    last: Goal | None

    @property
    def goals(self) -> list[Goal]:
        """All that is left to prove, the last goal last."""
        sides = [goal for _, goals in self.steps for goal in goals]
        return [*sides, self.last] if self.last else sides


def followed(goal: Goal, plan: Plan) -> Progress | None:
    """Take the steps of a plan until no goal is left. None if one is refused, or all are idle."""
    steps = []
    current: Goal | None = goal
    for one in plan:
        if current is None or current.is_closed:
            break
        try:
            left = one.applied(current)
        except (CertificateError, LimitError):
            return None
        if one.rule == "split" and left[0].domain.is_empty and left[1].domain == current.domain:
            continue
        steps.append((one, left[:-1]))
        current = left[-1] if left else None
    return Progress(steps, current) if steps else None


def outcome(goal: TermGoal, plan: Plan) -> TermGoal | None:
    """The goal at the end of a plan, or None if the plan fails or changes nothing."""
    progress = followed(goal, plan)
    return progress.last if progress and isinstance(progress.last, TermGoal) else None


def deepest(goal: TermGoal) -> list[Term]:
    """The terms with the most indices."""
    return [term for term in goal.terms if term.depth == goal.terms[0].depth]


class Weight(NamedTuple):
    """How hard a goal looks: its depth, and the classes and terms of that depth."""

    depth: int
    classes: int
    terms: int

    def is_below(self, other: "Weight") -> bool:
        """Whether the depth is less, or else the terms are fewer in no more classes."""
        fewer = self.classes <= other.classes and self.terms < other.terms
        return self.depth < other.depth or (self.depth == other.depth and fewer)


def weight(goal: TermGoal) -> Weight:
    """What each simplifying step must lower."""
    terms = deepest(goal)
    classes = {class_of(term, goal.domain) for term in terms}
    return Weight(terms[0].depth if terms else 0, len(classes), len(terms))


def parameters(domain: Domain) -> list[str]:
    """The integer parameters that are not solved."""
    return sorted(domain.names - domain.rationals - domain.solved.keys())
