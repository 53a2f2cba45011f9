"""Search for a certificate of one claim."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.claims.tree import Node, free_symbols
from exactbounds.errors import UnfinishedError
from exactbounds.prover.explaining.formulas import goal_text
from exactbounds.prover.kernel.encoding import encoded
from exactbounds.prover.kernel.goals import TreeGoal
from exactbounds.prover.kernel.limits import time_limit
from exactbounds.prover.kernel.polynomials import polynomial
from exactbounds.prover.kernel.replaying import FORMAT, VERSION, statement
from exactbounds.prover.kernel.rules import HYPOTHESIS
from exactbounds.prover.search import claims, lemmas
from exactbounds.prover.search.sampling import points, poly_at
from exactbounds.prover.search.strategy import Proof, Search, StuckError

_STUCK_POINTS = 6


@dataclass(frozen=True)
class Attempt:
    """What a search found.

    Without a `certificate`, `left` says what was not proved, and `stuck_points` are points of
    that part of the domain: good places to look for a counterexample.
    """

    certificate: dict[str, Any] | None = None
    stuck_points: tuple[dict[str, int | Fraction], ...] = ()
    left: tuple[str, ...] = ()
    timed_out: bool = False


def find_proof(
    claim: Node, given: Sequence[Node], rationals: frozenset[str], seconds: float
) -> Attempt:
    """Look for a certificate that `claim` holds wherever `given` does. The caller replays it.

    The result depends on the clock only when `seconds` run out.

    >>> from exactbounds.claims.text import parse
    >>> claim = parse("Sum(C(n, i), (i, 0, n)) == 2**n")
    >>> find_proof(claim, [parse("n >= 0")], frozenset(), 60).certificate["claim"]
    'Sum(C(n, i), (i, 0, n)) == 2**n'
    """
    header = {
        "format": FORMAT,
        "version": VERSION,
        "claim": str(claim),
        "given": [str(relation) for relation in given],
        "rationals": sorted(rationals),
    }
    theorem = statement({**header, "lemmas": [], "proofs": []})
    try:
        with time_limit(seconds):
            proofs = [Search().prove(goal) for goal in theorem.goals(lemmas.statements())]
            used = sorted({name for proof in proofs for name in _lemmas_used(proof)})
            return Attempt(
                {**header, "lemmas": deepcopy(list(map(_lemma, used))), "proofs": proofs}
            )
    except StuckError as error:
        found = tuple(_points(error, free_symbols(claim, *given)))
        return Attempt(stuck_points=found, left=(_description(error),))
    except RecursionError:
        return Attempt(left=("the claim has too many cases",))
    except UnfinishedError:
        return Attempt(left=("the search ran out of time",), timed_out=True)


def _lemmas_used(proof: Proof) -> Iterator[str]:
    for step in proof:
        if step.get("lemma", HYPOTHESIS) != HYPOTHESIS:
            yield step["lemma"]
        for side in step.get("proofs", ()):
            yield from _lemmas_used(side)


@cache
def _lemma(name: str) -> dict[str, Any]:
    goal = lemmas.statements()[name]
    return {
        "name": name,
        "parameters": sorted(goal.domain.names),
        "terms": encoded(goal.terms),
        "proof": Search().prove(goal.about(goal.terms)),
    }


def _description(error: StuckError) -> str:
    obstacle = claims.obstacle(error.goal) if isinstance(error.goal, TreeGoal) else None
    return str(obstacle or goal_text(error.goal))


def _points(error: StuckError, symbols: frozenset[str]) -> Iterator[dict[str, int | Fraction]]:
    domain = error.goal.domain
    values = {
        name: domain.solved.get(name, polynomial(Affine.of(name))) for name in sorted(symbols)
    }
    for point in (*([error.point] if error.point else []), *points(domain, _STUCK_POINTS)):
        yield {name: _plain(poly_at(poly, point)) for name, poly in values.items()}


def _plain(number: fmpq) -> int | Fraction:
    return int(number.p) if number.q == 1 else Fraction(int(number.p), int(number.q))
