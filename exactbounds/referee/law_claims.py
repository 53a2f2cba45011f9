"""Claims about a family's law, in which Q, P, EOF and joint stand for its derived formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.families.catalogue import stated_values
from exactbounds.laws.derived.certifying import against_raw_count, raw_count
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Status, Verdict
from exactbounds.referee.notation import Notation

_QUANTITIES = frozenset({"Q", "EOF", "P", "joint"})
_COUNTED = ("Q", "EOF")  # those whose raw count can stand in a claim


def derived_names(law: Any) -> dict[str, Callable[..., Node]]:
    """The names that a claim may use for the formulas of a symbolic law."""
    if not hasattr(law, "trees"):
        raise InputError("law= takes the law of a family with at least one symbol left")
    return {
        "Q": law.trees.Q,
        "EOF": law.trees.eof,
        "P": lambda *args: _at(law.trees.P(), law.indices, args),
        "joint": lambda *args: _at(law.trees.joint(), ["train", "control"], args),
    }


def subject_of(law: Any) -> str:
    """Such as "the monotone net (h = 2), by the pessimistic method"."""
    family = law.family
    if family.name is None:
        return f"the family {family}, by the {law.method} method"
    values = ", ".join(f"${name} == {value}$" for name, value in stated_values(family).items())
    name = "one algorithm" if family.name == "single" else f"the {family.name.replace('-', ' ')}"
    return name + f" ({values})" * bool(values) + f", by the {law.method} method"


def prove_about(
    law: Any,
    claim: Node,
    given: Sequence[Node],
    notation: Notation,
    seconds: float,
    *,
    from_count: bool,
) -> Verdict:
    """The verdict on a claim, on the law's domain.

    The simplifier is not trusted, so each derived formula in a proof is also proved equal to its
    raw count. With `from_count`, one proof that starts from the counts is tried first.
    """
    domain = list(dict.fromkeys([*law.domain, *map(notation.expanded, given)]))
    used = _quantities(notation.expanded(each, _QUANTITIES) for each in (claim, *given))
    if from_count and used.issubset(_COUNTED) and not _quantities(given):
        counts = notation.extended(**{name: partial(_count, law, name) for name in _COUNTED})
        if verdict := prove(counts.expanded(claim), domain, seconds=seconds):
            return verdict
    verdict = prove(notation.expanded(claim), domain, seconds=seconds)
    for quantity in sorted(used) if verdict else ():
        if not (step := against_raw_count(law.trees, quantity, seconds)):
            note = f"it holds for the derived {quantity}, not proved equal to its raw count"
            status: Status = "checked" if step.status == "checked" else "unknown"
            return Verdict(status, verdict.claim, verdict.given, checked=step.checked, note=note)
    return verdict


def _at(formula: Node, names: Sequence[str], args: Sequence[Node]) -> Node:
    if len(names) != len(args):
        raise InputError(f"expected values for {', '.join(names)}, found {len(args)}")
    return tree.substitute(formula, dict(zip(names, args, strict=True)))


def _quantities(claims: Iterable[Node]) -> frozenset[str]:
    parts = (part for claim in claims for part in tree.walk(claim))
    return _QUANTITIES & {part.name for part in parts if isinstance(part, tree.Symbol | tree.Call)}


def _count(law: Any, quantity: str, eps: Node | None = None) -> Node:
    return tree.substitute(raw_count(law.trees, quantity), {"eps": eps} if eps else {})
