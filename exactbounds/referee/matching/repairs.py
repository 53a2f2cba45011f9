"""Small changes that make a wrong formula right: a method, an edit, or a hypothesis."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, takewhile
from time import process_time
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.points import Point, Space
from exactbounds.claims.tree import Node
from exactbounds.errors import LimitError, UnfinishedError
from exactbounds.laws.law import METHODS
from exactbounds.prover.refuting.conditions import likely_conditions
from exactbounds.prover.refuting.edits import Edit, edits
from exactbounds.prover.verdict import Repair
from exactbounds.referee.matching.proofs import derived_formula, proof
from exactbounds.referee.matching.reading import Reading
from exactbounds.referee.matching.trials import QUICK, Formula, Trial

_SEARCH_SECONDS = 4
_PROOF_SECONDS = 3
_GUESSES = 8
_LONGEST_QUOTED = 400
_K = tree.Symbol("k")
_SIGNS: tuple[tree.Operator, ...] = ("<=", ">=", "<", ">")


class Change(NamedTuple):
    """A formula and a reading that agree on the small cases. `description` says what changed."""

    description: str
    formula: Node
    reading: Reading


class _Slip(NamedTuple):
    description: str
    tree: Node


def repairs(formula: Node, reading: Reading, failing: Point) -> list[Repair]:
    """Another method and an edit; failing those, a hypothesis and the derived formula itself."""
    others = (method for method in METHODS if method != reading.target.method)
    methods = (Change(f"for the {m} method", formula, reading.with_method(m)) for m in others)
    found = _first_right(methods) + _first_right(_edited(formula, reading, failing))
    found = found or [*_first_right(_restricted(formula, reading)), *_replacement(reading)]
    return [
        Repair(
            change.description,
            change.formula,
            change.reading.authors_domain(),
            proof(change.formula, change.reading, _PROOF_SECONDS).certificate,
        )
        for change in found
    ]


def first_mendable(trials: Sequence[Trial]) -> Trial | None:
    """The trial, of several on one formula, whose typical cases the likeliest edit puts right."""
    for edit in _edits(trials[0].formula.node, trials[0].reading, _SEARCH_SECONDS / 2):
        edited = Formula(edit.tree)
        for trial in trials:
            if Trial(edited, trial.reading, trial.cases).is_plausible():
                return trial
    return None


def _first_right(changes: Iterator[Change]) -> list[Change]:
    return list(islice(filter(_is_right, changes), 1))


def _is_right(change: Change) -> bool:
    trial = Trial(Formula(change.formula), change.reading)
    if not trial.is_plausible():
        return False
    sweep = trial.sweep(QUICK)
    return not (sweep.failure or sweep.undefined or trial.first_failure(trial.cases.large, QUICK))


def _edited(formula: Node, reading: Reading, failing: Point) -> Iterator[Change]:
    """The edits that put the failing case right."""
    point, truth = reading.point(failing), reading.target.value(failing)
    for edit in _edits(formula, reading, _SEARCH_SECONDS):
        with suppress(LimitError, UnfinishedError):
            if Formula(edit.tree)(point) == truth:
                yield Change(edit.description, edit.tree, reading)


def _edits(formula: Node, reading: Reading, seconds: float) -> Iterator[Edit | _Slip]:
    deadline = process_time() + seconds
    found = chain[Edit | _Slip](_counting_slips(formula, reading), edits(formula))
    return takewhile(lambda _: process_time() < deadline, found)


def _counting_slips(formula: Node, reading: Reading) -> Iterator[_Slip]:
    """The slips that come of confusing a share of the splits with their number."""
    counted = _with_counted_tails(formula)
    total = reading.authors_tree(tree.call("C", reading.target.family.L, tree.Symbol("ell")))
    factor = "with each H(n, r, ...) multiplied by C(n, r)"
    if counted != formula:
        yield _Slip(factor, counted)
    if tree.free_symbols(total) <= tree.free_symbols(formula):
        yield _Slip(f"with the whole divided by {total}", formula / total)
        yield _Slip(f"with the whole multiplied by {total}", formula * total)
        yield _Slip(f"{factor}, and the whole divided by {total}", counted / total)


def _with_counted_tails(node: Node) -> Node:
    if isinstance(node, tree.Call) and node.name == "H":
        return tree.call("C", *node.args[:2]) * node
    return node.rebuilt(map(_with_counted_tails, node.children))


def _restricted(formula: Node, reading: Reading) -> Iterator[Change]:
    """The hypotheses that shut out every failing case that was tried, the usual ones first."""
    holding, failing = _sorted_cases(Trial(Formula(formula), reading))
    k = {"k": reading.target.roles["k"]}
    space = Space([*reading.domain, tree.compare(_K, "==", k["k"])], rationals={"eps"})
    stated = tree.substitute(formula, reading.meanings)
    others = likely_conditions(stated, space, holding, failing) if failing else []
    usual = _usual_conditions(reading, holding, failing)
    for guess in [*usual, *map(tree.all_of, others)][:_GUESSES]:
        extra = tree.substitute(guess, k)
        shown = reading.authors_tree(guess if reading.roles.get("k") == "k" else extra)
        yield Change(f"if also {shown}", formula, reading.with_hypotheses(tree.conjuncts(extra)))


def _sorted_cases(trial: Trial) -> tuple[list[Point], list[Point]]:
    """Some cases in which the formula holds, and some in which it fails, each with its k."""
    holding, failing = [], []
    for cases in (trial.small_cases(), trial.cases.typical, trial.cases.large):
        for outcome in trial.outcomes(cases, QUICK):
            case = {**outcome.case, "k": trial.cases.objects(outcome.case) - outcome.case["ell"]}
            if not outcome.agrees:
                failing.append(case)
            elif outcome.truth not in (0, 1):  # nearly any two formulas agree on those
                holding.append(case)
    return holding, failing


def _usual_conditions(reading: Reading, holding: list[Point], failing: list[Point]) -> list[Node]:
    """Those that theorems have, such as D >= k and m1 <= m2; the one that keeps most is first."""
    of = reading.target
    own = [*map(tree.Symbol, (*of.parameters, *(name for name, _, _ in of.index_ranges)))]
    candidates = [tree.compare(tree.Symbol("eps"), ">", 0)] if of.quantity == "Q" else []
    for place, size in enumerate(sizes := [*own, tree.Symbol("ell"), _K]):
        candidates += [tree.compare(size, ">=", least) for least in (1, 2)]
        candidates += [
            tree.compare(size, sign, other) for other in sizes[place + 1 :] for sign in _SIGNS
        ]
    enough = (c for c in candidates if not any(map(compiled(c), failing)))
    kept = {candidate: sum(map(compiled(candidate), holding)) for candidate in enough}
    return sorted(filter(kept.get, kept), key=kept.__getitem__, reverse=True)


def _replacement(reading: Reading) -> Iterator[Change]:
    with suppress(LimitError, UnfinishedError):
        derived = derived_formula(reading, _PROOF_SECONDS)
        written = reading.authors_tree(derived)
        shown = f": {written}" if len(str(written)) <= _LONGEST_QUOTED else ""
        description = f"with the derived formula in its place{shown}"
        yield Change(description, written, reading.with_every_letter())
