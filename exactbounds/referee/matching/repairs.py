"""Small changes that make a wrong formula right: a method, an edit, or a hypothesis."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, takewhile
from time import process_time
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.points import Point, Space
from exactbounds.claims.tree import Node
from exactbounds.errors import LimitError, UnfinishedError
from exactbounds.laws.law import METHODS
from exactbounds.prover.conditions import likely_conditions
from exactbounds.prover.edits import Edit, edits
from exactbounds.prover.verdict import Repair
from exactbounds.referee.matching.proofs import derived_formula, proof
from exactbounds.referee.matching.reading import Reading
from exactbounds.referee.matching.trials import QUICK, Formula, Trial

_SEARCH_SECONDS = 4
_PROOF_SECONDS = 3
_GUESSES = 8
_LONGEST_QUOTED = 400
_WEIGHT_OF_TYPICAL = 40  # a hypothesis should keep these, more than the many tiny cases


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
    """The hypotheses that shut out every failing case that was tried, and keep many others."""
    trial = Trial(Formula(formula), reading)
    typical = [*trial.outcomes(trial.cases.typical), *trial.outcomes(trial.cases.large, QUICK)]
    outcomes = [*trial.outcomes(trial.small_cases(), QUICK), *typical * _WEIGHT_OF_TYPICAL]
    holding, failing = [], []
    for outcome in outcomes:
        case = {**outcome.case, "k": trial.cases.objects(outcome.case) - outcome.case["ell"]}
        if not outcome.agrees:
            failing.append(case)
        elif outcome.truth not in (0, 1):  # nearly any two formulas agree on those
            holding.append(case)
    k = reading.target.roles["k"]
    space = Space([*reading.domain, tree.compare(tree.Symbol("k"), "==", k)], rationals={"eps"})
    stated = tree.substitute(formula, reading.meanings)
    for guess in likely_conditions(stated, space, holding, failing)[:_GUESSES] if failing else ():
        extra = tree.all_of(guess)
        shown = reading.authors_tree(
            tree.substitute(extra, {} if reading.roles.get("k") == "k" else {"k": k})
        )
        narrower = reading.with_hypotheses(tree.substitute(part, {"k": k}) for part in guess)
        yield Change(f"if also {shown}", formula, narrower)


def _replacement(reading: Reading) -> Iterator[Change]:
    with suppress(LimitError, UnfinishedError):
        derived = derived_formula(reading, _PROOF_SECONDS)
        written = reading.authors_tree(derived)
        shown = f": {written}" if len(str(written)) <= _LONGEST_QUOTED else ""
        description = f"with the derived formula in its place{shown}"
        yield Change(description, written, reading.with_every_letter())
