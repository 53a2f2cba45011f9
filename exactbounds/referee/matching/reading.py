"""One way to read a formula: a target, and a role for each of its letters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, linear_part
from exactbounds.claims.evaluation import Evaluator, compiled
from exactbounds.claims.operations import Value
from exactbounds.claims.tree import Node
from exactbounds.referee.matching.question import bounds_eps_below
from exactbounds.referee.matching.targets import Target, target


@dataclass(frozen=True)
class Reading:
    """`roles` gives each letter a role of the target; `hypotheses` are in the target's names.

    `strangeness` counts what is far-fetched in it.
    A reading is a `guess` if it changes the family that was named, or strains to use up a letter.
    It can then confirm a formula, but not refute it.
    """

    target: Target
    roles: Mapping[str, str]
    hypotheses: tuple[Node, ...]
    strangeness: int = 0
    guess: bool = False

    @cached_property
    def meanings(self) -> dict[str, Node]:
        """Each letter in the target's symbols."""
        return {letter: self.target.roles[role] for letter, role in self.roles.items()}

    @cached_property
    def domain(self) -> tuple[Node, ...]:
        """All hypotheses, in the target's symbols, with eps > 0 unless they say otherwise."""
        facts = linear_part(self.target.domain)
        found = [*self.target.domain, *(h for h in self.hypotheses if not _follows(h, facts))]
        if self.target.quantity == "Q" and not any(map(bounds_eps_below, self.hypotheses)):
            found.append(tree.compare(tree.Symbol("eps"), ">", 0))
        return tuple(dict.fromkeys(found))

    @cached_property
    def _evaluators(self) -> dict[str, Evaluator]:
        return {letter: compiled(meaning) for letter, meaning in self.meanings.items()}

    @cached_property
    def _names(self) -> dict[str, str]:
        """The author's name for each of the target's symbols."""
        names = {m.name: n for n, m in self.meanings.items() if isinstance(m, tree.Symbol)}
        for symbol in sorted(tree.free_symbols(*self.domain) - names.keys()):
            names[symbol] = tree.fresh_name(symbol, {*self.roles, *names.values()})
        return names

    def point(self, case: Mapping[str, Value]) -> dict[str, Value]:
        """The values of the letters in one case."""
        return {
            letter: case[meaning.name]
            if isinstance(meaning, tree.Symbol)
            else self._evaluators[letter](case)
            for letter, meaning in self.meanings.items()
        }

    def authors_point(self, case: Mapping[str, Value]) -> dict[str, Value]:
        """A case under the author's names, with the parameters that the formula lacks."""
        return {self._names[symbol]: case[symbol] for symbol in case} | self.point(case)

    def authors_tree(self, node: Node) -> Node:
        """A tree in the target's symbols, under the author's names."""
        return tree.substitute(node, {old: tree.Symbol(new) for old, new in self._names.items()})

    def authors_domain(self) -> tuple[Node, ...]:
        """The domain under the author's names, with the meaning of k."""
        definitions = (
            tree.compare(tree.Symbol(letter), "==", self.authors_tree(meaning))
            for letter, meaning in self.meanings.items()
            if not isinstance(meaning, tree.Symbol)
        )
        return (*map(self.authors_tree, self.domain), *definitions)

    def with_every_letter(self) -> Reading:
        """The same reading, with a letter also for each symbol that the formula lacks."""
        return replace(self, roles={**self.roles, **{n: role for role, n in self._names.items()}})

    def with_method(self, method: str) -> Reading:
        """The same reading under another method."""
        return replace(self, target=target(self.target.family, method, self.target.quantity))

    def with_hypotheses(self, extra: Iterable[Node]) -> Reading:
        """The same reading on a smaller domain."""
        return replace(self, hypotheses=(*self.hypotheses, *extra))


def _follows(hypothesis: Node, facts: list[Affine]) -> bool:
    """Whether it is one linear inequality that the facts have already, perhaps in other words."""
    is_single = isinstance(hypothesis, tree.Compare) and hypothesis.operators in (("<=",), (">=",))
    forms = linear_part([hypothesis]) if is_single else []
    return len(forms) == 1 and forms[0] in facts
