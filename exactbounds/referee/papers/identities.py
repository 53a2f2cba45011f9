"""An identity or inequality of a paper, made ready for the prover."""

from __future__ import annotations

from itertools import chain

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.referee.papers import doubts, natural
from exactbounds.referee.papers.deciding import Decide, Identity, in_part, together
from exactbounds.referee.papers.domains import Domain
from exactbounds.referee.papers.hints import named_families
from exactbounds.referee.papers.readings import Reading, Setting, left_out
from exactbounds.referee.papers.reals import reals_of
from exactbounds.referee.statement import Unjudged
from exactbounds.tex.atoms import Atom, Atoms, is_about_sets
from exactbounds.tex.relations import operator_of
from exactbounds.tex.vocabulary import ABOUT_SETS, COMPARISONS, DEFINING

_LOOSE = (r"\approx", r"\sim", r"\simeq", r"\ll", r"\gg")
"""A chain breaks at these, and what stands on either side is still asserted."""


def identity(setting: Setting, sides: list[Atoms], signs: list[Atom]) -> Decide:
    """The decision on a chain of comparisons, or the reason to skip it."""
    loose = next((f"{s.text} cannot be checked" for s in signs if s.text in _LOOSE), "")
    exact = [sign for sign in signs if sign.text not in _LOOSE]
    if reason := why_no_claim(setting.formula.clause.atoms, exact or signs):
        return Unjudged("skipped", reason)
    readings = setting.readings(sides)
    instances: dict[int, Decide] = {}
    for reading in readings:
        if (claim := _readable_part(reading, signs)) is None:
            return Unjudged("skipped", reading.reason if reading.unread else loose)
        if not (stated := setting.domain(reading)).is_void:
            instances[reading.size] = _instance(setting, claim, reading, stated)
    unread = readings[0].unread or (loose and left_out(loose))
    return in_part(together(readings[0].letter, instances), unread)


def why_no_claim(atoms: Atoms, signs: list[Atom]) -> str:
    """Why atoms with these relations between their sides are no claim about numbers, or ""."""
    odd = [sign.text for sign in signs if sign.text not in COMPARISONS | DEFINING]
    if signs and not odd:
        return ""
    if is_about_sets(atoms) or r"\in" in odd:
        return ABOUT_SETS
    if odd:
        return f"{odd[0]} cannot be checked"
    return next((atom.text for atom in atoms if atom.kind == "fault"), "it states no relation")


def _instance(setting: Setting, claim: Node, reading: Reading, stated: Domain) -> Identity:
    reasons = doubts.of_identity(setting.formula, claim, stated)
    doubt = next(chain(reasons, doubts.of_borrowing(setting, reading)), "")
    said = stated.firm + stated.possible
    families = [name for each in setting.formula.statement for name in named_families(each.text)]
    room = natural.room_for_a_ball(claim, families) or natural.room_for_any_family(claim, said)
    room = room if families and {"L", "ell"} <= tree.free_symbols(claim) else ()
    reals = reals_of(setting.formula, claim, stated.firm)
    no_counts = stated.unrestricted | reals.certain
    tiers = (
        stated.possible,
        natural.natural_range(claim, stated.firm, no_counts, stated.possible),
        natural.positive_range(claim, said, no_counts) + room,
    )
    is_condition = doubt and doubts.is_elementary(claim)
    further = () if is_condition else tiers
    return Identity(claim, stated.firm, further, doubt, reading.remarks, reals, stated.special)


def _readable_part(reading: Reading, signs: list[Atom]) -> Node | None:
    """The chain without the sides that cannot be read; it breaks where two inequalities meet."""
    runs: list[tuple[list[Node], list[tree.Operator]]] = []
    between: list[Atom] = []
    for side, sign in zip(reading.sides, [None, *signs], strict=True):
        between += [sign] if sign else []
        if not isinstance(side, Node):
            continue
        unequal = [each for each in between if not each.equates]
        if not runs or len(unequal) > 1 or any(each.text in _LOOSE for each in unequal):
            runs.append(([side], []))
        else:
            runs[-1][0].append(side)
            runs[-1][1].append(operator_of(unequal[0]) if unequal else "==")
        between = []
    chains = [tree.Compare((*sides,), (*operators,)) for sides, operators in runs if operators]
    return tree.all_of(chains) if chains else None
