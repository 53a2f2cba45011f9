"""`prove`: a quick look for a counterexample, then a proof, then a thorough look."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from exactbounds.claims import tree
from exactbounds.errors import InputError
from exactbounds.prover.problem import Problem, read_problem
from exactbounds.prover.refuting.refuter import QUICK, THOROUGH, Refuter
from exactbounds.prover.refuting.repairs import find_repairs
from exactbounds.prover.verdict import Verdict
from exactbounds.time_limit import checked_seconds, last_within

_PROOF_SHARE = 0.8  # of the time; the rest is kept for the thorough look
_MARGIN = 0.9  # work stops by itself at this share of its limit, so that its worker survives
_REPAIR_SECONDS = 4.0

_Suspects = tuple[Mapping[str, Any], ...]


def prove(
    claim: object,
    given: object = None,
    *,
    seconds: float | None = 10,
    rational: Iterable[object] = (),
    integer: Iterable[object] = (),
) -> Verdict:
    """Prove a claim at every point where the hypotheses `given` hold, or find where it fails.

    The claim and each hypothesis are claim text, a tree or a SymPy relation. Free symbols range
    over the integers, except `eps`, `z`, `x` and `y`; `rational` and `integer` name the symbols
    that differ from this. A domain with no point is bad input.

    The work runs in a worker process and ends within `seconds`. With `seconds=None` it runs in
    this process, without a limit.

    >>> prove("Sum(C(L-d-1, ell-1), (d, 0, L-ell)) == C(L, ell)", "1 <= ell <= L").status
    'proved'
    >>> verdict = prove("Sum((-1)**i*C(n, i), (i, 0, n)) == 0", given=["n >= 0"])
    >>> verdict.status, verdict.counterexample, verdict.repair.description
    ('refuted', {'n': 0}, 'if also n >= 1')
    """
    limit = checked_seconds(seconds)
    problem = read_problem(claim, given, rational, integer)
    if not tree.is_relation(problem.claim):
        raise InputError("a claim needs a comparison such as == or <=; this is an expression")
    deadline = monotonic() + limit
    verdict = _settled(problem, limit, is_timed=seconds is not None)
    if verdict.counterexample is None:
        return verdict
    rest = None if seconds is None else min(_REPAIR_SECONDS, deadline - monotonic())
    return replace(
        verdict, find_repairs=partial(find_repairs, problem, verdict.counterexample, rest)
    )


def _settled(problem: Problem, seconds: float, is_timed: bool) -> Verdict:
    """Two jobs, so that a search that has to be killed still leaves time to refute."""
    deadline, share = monotonic() + seconds, seconds * _PROOF_SHARE
    first = last_within(share if is_timed else None, _try_to_prove, problem, share * _MARGIN)
    unknown = Verdict("unknown", problem.claim, problem.given, rationals=problem.rationals)
    verdict, suspects = first or (_timed_out(unknown), ())
    if verdict.status in ("proved", "refuted"):
        return verdict
    rest = max(deadline - monotonic(), (seconds - share) / 2)
    arguments = problem, rest * _MARGIN, verdict, suspects
    closer = last_within(rest if is_timed else None, _look_closely, *arguments)
    return verdict if closer is None else closer


def _timed_out(verdict: Verdict) -> Verdict:
    return replace(verdict, note="the proof search ran out of time")


def _try_to_prove(problem: Problem, seconds: float) -> Iterator[tuple[Verdict, _Suspects]]:
    """Ever better verdicts; each stands if time runs out before the next."""
    deadline = monotonic() + seconds
    refuter = Refuter(problem, seconds / 2)
    refuter.example()
    refuter.search(QUICK)
    verdict = refuter.verdict()
    if verdict.counterexample is not None:
        yield verdict, ()
        return
    yield _timed_out(verdict), ()
    from exactbounds.prover.certificates import certify  # slow to load, and often not needed

    outcome = certify(problem, deadline - monotonic())
    yield outcome.applied_to(verdict, refuter), outcome.suspects


def _look_closely(
    problem: Problem, seconds: float, earlier: Verdict, suspects: _Suspects
) -> Iterator[Verdict]:
    refuter = Refuter(problem, seconds)
    refuter.search(QUICK, suspects)
    refuter.search(THOROUGH, suspects)
    if refuter.verdict().status == "unknown" and earlier.status == "unknown":
        refuter.try_alone(refuter.example())
    verdict = refuter.verdict()
    if verdict.counterexample is not None:
        yield verdict
    elif verdict.status == "checked" and earlier.counterexample is None:
        yield replace(earlier, status="checked", checked=verdict.checked)
