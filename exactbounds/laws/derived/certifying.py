"""The simplifier is not trusted, so a proof about a formula needs it proved equal to its count."""

from __future__ import annotations

from collections.abc import Iterable

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.laws.derived.formulas import Formulas
from exactbounds.laws.derived.probability import share
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Verdict

_proved: dict[tuple[Node, ...], Verdict] = {}  # many statements rest on the same formula


def equality(
    formulas: Formulas, left: Node, right: Node, given: Iterable[Node], seconds: float
) -> Verdict:
    """The verdict on left == right, on the formulas' domain. Only eps is not an integer."""
    key = claim, *domain = tree.compare(left, "==", right), *formulas.domain, *given
    if key in _proved:
        return _proved[key]
    integers = tree.free_symbols(*key) - {"eps"}
    verdict = prove(claim, domain, seconds=seconds, integer=integers)
    if verdict.status == "proved":
        _proved[key] = verdict
    return verdict


def raw_count(formulas: Formulas, quantity: str) -> Node:
    """The sum that the counting step gives for Q, P, EOF or joint, before any simplification."""
    work = formulas.derivation
    if quantity == "EOF":
        return share(work.raw_mean, work.sample)
    if quantity == "P":
        return share(work.members.raw, work.members.sample)
    return formulas.raw_Q() if quantity == "Q" else formulas.joint(raw=True)


def against_raw_count(formulas: Formulas, quantity: str, seconds: float) -> Verdict:
    """The verdict that the formula of that quantity equals its raw count."""
    short = {"Q": formulas.Q, "P": formulas.P, "EOF": formulas.eof, "joint": formulas.joint}
    given = [each.relation for each in formulas.index_ranges] if quantity == "P" else []
    return equality(formulas, short[quantity](), raw_count(formulas, quantity), given, seconds)
