"""Whether a formula stays where a probability must."""

from __future__ import annotations

from itertools import chain
from math import prod
from typing import NamedTuple

from exactbounds.prover.verdict import plain_point, plain_values, point_text
from exactbounds.referee.matching.match import value_text
from exactbounds.referee.matching.trials import QUICK, Outcome, Trial, as_rational


class Range(NamedTuple):
    """Whether it `stays`. A case outside is `certain` if no family's domain could exclude it."""

    stays: bool | None
    note: str
    certain: bool = False


def range_text(quantity: str) -> str:
    """Such as "between 0 and 1"."""
    return f"between {_least(quantity)} and 1"


def range_of(trial: Trial) -> Range:
    """Look through the small cases and the typical ones for a value that is out of range."""
    quantity = trial.reading.target.quantity
    tried = chain(trial.outcomes(trial.small_cases(), QUICK), trial.outcomes(trial.cases.typical))
    valued = [outcome for outcome in tried if outcome.value is not None]
    outside = [o for o in valued if not _least(quantity) <= as_rational(o.value) <= 1]
    if not valued:
        return Range(None, "it has a value in none of the cases tried")
    if not outside:
        return Range(True, f"it stays {range_text(quantity)} in all {len(valued):,} cases tried")
    roomy = next((outcome for outcome in outside if _is_roomy(trial, outcome)), None)
    shown = roomy or outside[0]
    place = point_text(plain_point(trial.reading.authors_point(shown.case)))
    value = value_text(*plain_values([shown.value]))
    note = f"it does not stay {range_text(quantity)}: at {place}, it is {value}"
    return Range(False, note, roomy is not None)


def _least(quantity: str) -> int:
    return -1 if quantity == "EOF" else 0


def _is_roomy(trial: Trial, outcome: Outcome) -> bool:
    """Whether the case has room for any family with these letters, such as a unimodal net.

    A formula for a family that we do not know may be out of range where that family does not
    exist, and must not be refuted for it.
    """
    reading = trial.reading
    point = reading.point(outcome.case)
    values = {reading.roles[n]: v for n, v in point.items() if n not in ("ell", "k")}
    common = values.pop("m", 0) + values.pop("m0", 0)
    sizes = [value for role, value in values.items() if role not in ("L", "eps")]
    room = trial.cases.objects(outcome.case) - common
    return all(size >= 1 for size in sizes) and (not sizes or 2 * prod(sizes) <= room)
