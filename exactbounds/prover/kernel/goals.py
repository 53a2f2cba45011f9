"""What is still to be proved."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from exactbounds.claims.affine import Affine
from exactbounds.claims.tree import Node
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.normal_form import normal_form
from exactbounds.prover.kernel.terms import Term


@dataclass(frozen=True, eq=False)
class TreeGoal:
    """The claim has a value and is true at every point of the domain.

    `ordered` holds pairs of trees (a, b) for which a >= b is proved there.
    """

    domain: Domain
    claim: Node
    lemmas: Mapping[str, TermGoal]
    ordered: frozenset[tuple[Node, Node]] = frozenset()

    @property
    def is_closed(self) -> bool:
        """Whether nothing is left to prove."""
        return self.domain.is_empty

    def on(self, domain: Domain) -> TreeGoal:
        """The same goal on a part of its domain."""
        return replace(self, domain=domain)


class Hypothesis(NamedTuple):
    """`goal` holds at each point of its domain where `measure` is less than it is here."""

    goal: TermGoal
    measure: Affine


@dataclass(frozen=True, eq=False)
class TermGoal:
    """The sum of the terms is `== 0`, `>= 0` or `> 0` at every point of the domain."""

    domain: Domain
    terms: tuple[Term, ...]
    relation: str
    lemmas: Mapping[str, TermGoal]
    hypothesis: Hypothesis | None = None

    @property
    def is_closed(self) -> bool:
        """Whether nothing is left to prove."""
        return self.domain.is_empty or (not self.terms and self.relation != ">")

    def on(self, domain: Domain) -> TermGoal:
        """The same goal on a part of its domain."""
        return replace(self, domain=domain, terms=normal_form(self.terms, domain))

    def about(self, terms: Iterable[Term]) -> TermGoal:
        """The same relation for other terms."""
        return replace(self, terms=normal_form(terms, self.domain))


Goal: TypeAlias = TreeGoal | TermGoal
