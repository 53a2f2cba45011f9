"""The simplifier is not trusted, so a proof about a formula needs it proved equal to its count."""

from __future__ import annotations

from collections.abc import Iterable

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.laws.derived.formulas import Formulas
from exactbounds.laws.derived.probability import event, share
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
    """The sum that the counting step gives for one of the formulas, before any simplification."""
    work = formulas.derivation
    match quantity:
        case "P":
            return share(work.members.raw, work.members.sample)
        case "Q":
            terms = [t.scaled(event(t.marks[0], t.marks[1], work.sample)) for t in work.raw]
        case "joint":
            terms = work.at_cell(*formulas.cell_letters, raw=True)
        case "extra_errors":
            terms = work.at_layer(formulas.extra_range.name, raw=True)
        case _:
            terms = work.raw_mean
    return share(terms, work.sample)


def against_raw_count(formulas: Formulas, quantity: str, seconds: float) -> Verdict:
    """The verdict that Q, P, EOF, joint or extra_errors equals its raw count."""
    short = getattr(formulas, "eof" if quantity == "EOF" else quantity)()
    ranges = formulas.index_ranges if quantity == "P" else ()
    if quantity == "extra_errors":
        ranges = (formulas.extra_range,)
    given = [each.relation for each in ranges]
    return equality(formulas, short, raw_count(formulas, quantity), given, seconds)
