"""The full examination of one reading: the small cases, then the prover, then more cases."""

from __future__ import annotations

from typing import Any, NamedTuple

from exactbounds.prover.verdict import point_text
from exactbounds.referee.matching.proofs import proof
from exactbounds.referee.matching.trials import QUICK, THOROUGH, Outcome, Sweep, Trial


class Finding(NamedTuple):
    """A case that fails, or a proof, or the range that was checked; or none of these."""

    trial: Trial
    failure: Outcome | None = None
    certificate: dict[str, Any] | None = None
    checked: str = ""
    note: str = ""

    @property
    def holds(self) -> bool:
        """Whether the formula is proved or checked."""
        return bool(self.certificate or self.checked)


def examine(trial: Trial, seconds: float) -> Finding:
    """Settle one reading, with this much time for its proof. A failing case is the smallest."""
    sweep = trial.sweep(QUICK)
    if sweep.failure:
        return Finding(trial, sweep.failure)
    known = trial.first_failure(trial.cases.typical) or trial.first_failure(
        trial.cases.large, QUICK
    )
    note = ""
    if not (known or sweep.undefined):
        verdict = proof(trial.formula.node, trial.reading, seconds)
        if verdict.status == "proved":
            return Finding(trial, certificate=verdict.certificate)
        if verdict.counterexample:
            confirmation = trial.outcome_at(verdict.counterexample)
            if confirmation is None:
                place = point_text(verdict.counterexample)
                return Finding(trial, note=f"it departs from the derived formula at {place}")
            known = None if confirmation.agrees else confirmation
        note = verdict.note
    sweep = trial.sweep(THOROUGH)
    if sweep.failure or (known and known.differs):
        return Finding(trial, sweep.failure or known)
    others = [*trial.outcomes(trial.cases.typical), *trial.outcomes(trial.cases.large)]
    wrong = (outcome for outcome in others if outcome.differs)
    undefined = (outcome for outcome in others if outcome.value is None)
    if failure := next(wrong, None) or sweep.undefined or known or next(undefined, None):
        return Finding(trial, failure)
    return Finding(trial, checked=_extent(trial, sweep, others) if sweep.count else "", note=note)


def _extent(trial: Trial, sweep: Sweep, others: list[Outcome]) -> str:
    text = f"{'all ' * sweep.exhaustive}{sweep.count:,} cases with parameters up to {sweep.size}"
    if trial.reading.target.quantity == "Q" and sweep.exhaustive:
        text += " (eps at each jump and in each gap)"
    if larger := [o.case for o in others if trial.cases.space.size(o.case) > sweep.size]:
        most = max(map(trial.cases.objects, larger))
        text += f", nor in {len(larger)} larger ones with L up to {most}"
    return text
