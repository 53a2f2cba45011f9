"""From the untrusted search to a certificate that the kernel has replayed."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from exactbounds.claims.evaluation import compiled
from exactbounds.errors import LimitError
from exactbounds.prover.kernel.replaying import replay
from exactbounds.prover.problem import Problem
from exactbounds.prover.refutation import Refuter
from exactbounds.prover.search import find_proof
from exactbounds.prover.verdict import Verdict, plain_point


class Outcome(NamedTuple):
    """A replayed certificate, or else what stood in the way and where to look for a failure."""

    certificate: dict[str, Any] | None = None
    suspects: tuple[Mapping[str, Any], ...] = ()
    left: str = ""
    note: str = ""

    def applied_to(self, verdict: Verdict, refuter: Refuter) -> Verdict:
        """The verdict of the refuter, which found no failure, with what the search adds to it."""
        if self.certificate is None:
            return replace(verdict, left=self.left, note=self.note)
        proved = replace(verdict, status="proved", checked="", certificate=self.certificate)
        return replace(proved, example=plain_point(refuter.example()))


def certify(problem: Problem, seconds: float) -> Outcome:
    """Search for a proof, and accept it only if it replays as exactly this claim and domain."""
    if not compiled(problem.claim).is_exact:
        return Outcome(note="with exp, log or sqrt, the sides are only compared point by point")
    try:
        attempt = find_proof(*problem, seconds)
        if attempt.certificate is None:
            note = "the proof search ran out of time" if attempt.timed_out else ""
            return Outcome(None, tuple(attempt.stuck_points), "\n".join(attempt.left), note)
        certificate = json.loads(json.dumps(attempt.certificate))
        theorem = replay(certificate)
    except LimitError as error:
        return Outcome(note=f"no proof was possible: {error}")
    except Exception as error:  # a fault in the search must not cost the user a counterexample
        return Outcome(note=f"the proof search failed: {error!r}")
    if Problem(theorem.claim, theorem.given, theorem.rationals) != problem:
        return Outcome(note="the proof search failed: its certificate is for another claim")
    return Outcome(certificate)
