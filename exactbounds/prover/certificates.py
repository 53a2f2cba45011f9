"""Certificates through the kernel: one that the search has just found, or one that was saved."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from exactbounds.claims.evaluation import compiled
from exactbounds.errors import LimitError, UnfinishedError
from exactbounds.prover.kernel import replaying as kernel
from exactbounds.prover.problem import Problem
from exactbounds.prover.refuting.refuter import Refuter
from exactbounds.prover.verdict import Verdict, plain_point
from exactbounds.time_limit import checked_seconds, last_within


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
    from exactbounds.prover.search import find_proof  # a saved certificate needs none of it

    try:
        attempt = find_proof(*problem, seconds)
        if attempt.certificate is None:
            note = "the proof search ran out of time" if attempt.timed_out else ""
            return Outcome(None, tuple(attempt.stuck_points), "\n".join(attempt.left), note)
        certificate = json.loads(json.dumps(attempt.certificate))
        theorem = kernel.replay(certificate)
    except LimitError as error:
        return Outcome(note=f"no proof was possible: {error}")
    except Exception as error:  # a fault in the search must not cost the user a counterexample
        return Outcome(note=f"the proof search failed: {error!r}")
    if Problem(theorem.claim, theorem.given, theorem.rationals) != problem:
        return Outcome(note="the proof search failed: its certificate is for another claim")
    return Outcome(certificate)


def replay(certificate: object, seconds: float | None = kernel.REPLAY_SECONDS) -> kernel.Theorem:
    """Check a certificate, and return the claim and the domain that it proves.

    Raises `CertificateError` if it proves nothing, and `UnfinishedError` after `seconds`. As in
    `prove`, the work runs in a worker process, unless `seconds` is None.

    >>> from exactbounds import prove
    >>> replay(prove("C(n, r) == C(n, n - r)", "n >= 0").certificate)
    Theorem(claim=C(n, r) == C(n, n - r), given=(n >= 0,), rationals=frozenset())
    """
    limit = checked_seconds(seconds)
    if not isinstance(certificate, dict):
        raise kernel.CertificateError(
            "a certificate must be an object: a verdict's `certificate`, or json.load of its file"
        )
    try:
        text = json.dumps(certificate)
    except (TypeError, ValueError, RecursionError) as error:
        raise kernel.CertificateError(f"a certificate must be plain JSON data: {error}") from None
    theorem = last_within(None if seconds is None else limit, _replayed, text, limit)
    if theorem is None:
        raise UnfinishedError("the certificate could not be replayed in the time and memory given")
    return theorem


def _replayed(text: str, seconds: float) -> Iterator[kernel.Theorem]:
    yield kernel.replay(json.loads(text), seconds)
