"""The proof that a formula equals the derived one."""

from __future__ import annotations

from dataclasses import replace
from time import monotonic

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import LimitError, UnfinishedError
from exactbounds.laws.derived import Formulas
from exactbounds.laws.derived.certifying import against_raw_count
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Verdict
from exactbounds.referee.matching.reading import Reading
from exactbounds.referee.matching.targets import derivation
from exactbounds.time_limit import last_within


def derived_formula(reading: Reading, seconds: float) -> Node:
    """The target's own formula. Raises `UnfinishedError` if there is none within the time."""
    found = last_within(seconds, derivation, reading.target, _numbers_of_copies(reading))
    if found is None:
        raise UnfinishedError("time ran out while the family's formula was being derived")
    return found


def _numbers_of_copies(reading: Reading) -> dict[str, int]:
    copies = reading.target.copies
    numbers = {}
    for hypothesis in reading.hypotheses:
        match hypothesis:
            case tree.Compare((tree.Symbol(name), tree.Num(value)), ("==",)) if name in copies:
                numbers[name] = value
    return numbers


def proof(formula: Node, reading: Reading, seconds: float) -> Verdict:
    """The prover's verdict on formula == derived formula, in the target's symbols."""
    deadline = monotonic() + seconds
    stated = tree.substitute(formula, reading.meanings)
    try:
        derived = derived_formula(reading, seconds)
        needs = [relation for relation in derived.given if relation not in reading.domain]
        claim = tree.all_of([tree.compare(stated, "==", derived), *needs])
        integers = sorted(tree.free_symbols(claim, *reading.domain) - {"eps"})
        left = max(deadline - monotonic(), seconds / 10)
        verdict = prove(claim, reading.domain, seconds=left, integer=integers)
        if verdict.status == "proved" and not _is_certified(reading, left):
            note = "it equals the derived formula, which was not proved equal to its raw count"
            return Verdict("unknown", stated, note=note)
    except (LimitError, UnfinishedError) as error:
        return Verdict("unknown", stated, note=f"no proof was tried: {error}")
    return replace(verdict, note="")


def _is_certified(reading: Reading, seconds: float) -> bool:
    target = reading.target
    formulas = Formulas(target.family.at(**_numbers_of_copies(reading)), None, target.method)
    return against_raw_count(formulas, target.quantity, seconds).status == "proved"
