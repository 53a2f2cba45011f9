"""Replay a certificate from its first step to its last."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.text import parse, standard_name
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.encoding import Reader, record, typed
from exactbounds.prover.kernel.goals import Goal, TermGoal, TreeGoal
from exactbounds.prover.kernel.limits import CertificateError, require, time_limit
from exactbounds.prover.kernel.rules import apply_rule
from exactbounds.prover.kernel.translation import domains

__all__ = ["CertificateError", "Theorem", "replay"]

FORMAT = "exactbounds certificate"
VERSION = 1
MAX_NESTING = 100
REPLAY_SECONDS = 60

Place: TypeAlias = tuple[str | int, ...]
"""A lemma or a case of the hypotheses, then in turn a step and one of its side goals."""

_FIELDS = {"format", "version", "claim", "given", "rationals", "lemmas", "proofs"}


@dataclass(frozen=True)
class Theorem:
    """`claim` has a value and is true wherever `given` is.

    The symbols in `rationals` range over the rationals, and the others over the integers.
    """

    claim: Node
    given: tuple[Node, ...]
    rationals: frozenset[str]

    def goals(self, lemmas: Mapping[str, TermGoal]) -> list[TreeGoal]:
        """The claim in each case of the hypotheses."""
        names = tree.free_symbols(self.claim, *self.given)
        cases = domains(names, self.rationals & names, self.given)
        return [TreeGoal(domain, self.claim, lemmas) for domain in cases]


class Event(NamedTuple):
    """One replayed step, with the goals that it left."""

    place: Place
    goal: Goal
    step: dict[str, Any]
    left: Sequence[Goal]


def replay(certificate: object, seconds: float = REPLAY_SECONDS) -> Theorem:
    """Check a certificate, and return the claim and the domain that it proves.

    Raises `CertificateError` if it proves nothing, and `UnfinishedError` after `seconds`.

    >>> replay({
    ...     "format": "exactbounds certificate", "version": 1,
    ...     "claim": "C(n, r) == C(n, n - r)", "given": ["n >= 0"], "rationals": [],
    ...     "lemmas": [], "proofs": [[{"rule": "translate"}]],
    ... })
    Theorem(claim=C(n, r) == C(n, n - r), given=(n >= 0,), rationals=frozenset())
    """
    with time_limit(seconds):
        for _ in events(certificate):
            pass
    return statement(certificate)


def statement(certificate: object) -> Theorem:
    """What a certificate says that it proves."""
    data = typed(certificate, dict, "a certificate")
    require(data.get("format") == FORMAT, "this is not an exactbounds certificate")
    version = typed(data.get("version"), int, "the version of a certificate")
    require(version == VERSION, f"this release reads only certificates of version {VERSION}")
    record(data, _FIELDS, "a certificate")
    claim, *given = map(_relation, [data["claim"], *typed(data["given"], list, "given")])
    rationals = _names(data["rationals"])
    spellings = tree.twice_spelt([claim, *given, *map(tree.Symbol, sorted(rationals))])
    require(not spellings, f"one symbol is spelt both as {' and as '.join(spellings)}")
    return Theorem(claim, tuple(given), rationals)


def events(certificate: Any) -> Iterator[Event]:
    """Replay the steps one by one. The certificate is valid only if this ends without an error."""
    theorem = statement(certificate)
    lemmas: dict[str, TermGoal] = {}
    for data in typed(certificate["lemmas"], list, "lemmas"):
        lemma = record(data, {"name", "parameters", "terms", "proof"}, "a lemma")
        name = typed(lemma["name"], str, "the name of a lemma")
        goal = lemma_goal(lemma["parameters"], lemma["terms"], dict(lemmas))
        yield from _proof(goal.about(goal.terms), lemma["proof"], (name[:40],))
        lemmas[name] = goal
    goals, proofs = theorem.goals(lemmas), typed(certificate["proofs"], list, "proofs")
    require(len(goals) == len(proofs), "each case of the hypotheses needs one proof")
    for number, (case, proof) in enumerate(zip(goals, proofs, strict=True), 1):
        yield from _proof(case, proof, (number,))


def lemma_goal(parameters: object, terms: object, lemmas: Mapping[str, TermGoal]) -> TermGoal:
    """The goal that the terms add up to 0 for all integer values of the parameters."""
    domain = Domain(_names(parameters))
    read = tuple(map(Reader(domain).finite_term, typed(terms, list, "terms")))
    return TermGoal(domain, read, "==", lemmas)


def _proof(goal: Goal, steps: object, place: Place) -> Iterator[Event]:
    """A step proves all but the last of the goals that it leaves in its own "proofs"."""
    require(len(place) <= 2 * MAX_NESTING, f"proofs are nested more than {MAX_NESTING} deep")
    current: Goal | None = goal
    for number, step in enumerate(typed(steps, list, "a proof"), 1):
        here = (*place, number)
        if current is None:
            raise CertificateError(f"step {_label(here)} comes after the end of its proof")
        try:
            left, proofs = _step(current, step)
        except InputError as error:
            raise CertificateError(f"step {_label(here)} is refused: {error}") from None
        except RecursionError:
            raise CertificateError(f"step {_label(here)} has too many cases") from None
        yield Event(here, current, step, left)
        for branch, (side, proof) in enumerate(zip(left, proofs, strict=False), 1):
            yield from _proof(side, proof, (*here, branch))
        current = left[-1] if left else None
    require(current is None or current.is_closed, f"proof {_label(place)} ends before its goal")


def _step(goal: Goal, step: object) -> tuple[Sequence[Goal], list[Any]]:
    arguments = dict(typed(step, dict, "a step"))
    rule = typed(arguments.pop("rule", None), str, "the rule of a step")
    proofs = typed(arguments.pop("proofs", []), list, "proofs")
    left = apply_rule(goal, rule, arguments)
    require(len(proofs) == len(left[:-1]), "each goal on the side needs one proof")
    return left, proofs


def _label(place: Place) -> str:
    return ".".join(map(str, place))


def _relation(text: object) -> Node:
    try:
        node = parse(typed(text, str, "a claim"))
    except InputError as error:
        raise CertificateError(f"a claim of the certificate cannot be read: {error}") from None
    require(tree.is_relation(node), "a claim of the certificate is not a relation")
    return node


def _names(data: object) -> frozenset[str]:
    names = frozenset(typed(name, str, "a name") for name in typed(data, list, "a list of names"))
    standard = all(name.isidentifier() and name == standard_name(name) for name in names)
    require(standard, "a name is not spelt like a symbol")
    return names
