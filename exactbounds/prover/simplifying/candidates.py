"""Which simpler formulas are tried, in what order, and the proof of each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from time import monotonic

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import UndefinedError
from exactbounds.prover.certificates import certify
from exactbounds.prover.guessing.closed_forms import closed_form, size
from exactbounds.prover.guessing.recurrences import recurrences
from exactbounds.prover.problem import Problem
from exactbounds.prover.refuting.refuter import GLANCE, QUICK, Refuter
from exactbounds.prover.refuting.repairs import restrictions
from exactbounds.prover.rewriting.shortening import shorten
from exactbounds.prover.simplifying.result import Simplification
from exactbounds.prover.verdict import Verdict

_PROOF_SHARE = 0.6  # of the time that is left, for one proof
_SLACK = 1.25  # a guessed closed form is polished, so it reads better even if a little longer


def improvements(problem: Problem, seconds: float) -> Iterator[Simplification]:
    """Ever better results; each stands if time runs out before the next."""
    deadline, original = monotonic() + seconds, problem.claim
    _require_values(problem)
    best = Simplification("unchanged", original, original)
    tried: set[Node] = set()
    for rank, form in enumerate(_candidates(problem)):
        if form is not None and form not in tried and _improves(form, best):
            tried.add(form)
            yield (best := _with_candidate(best, form, problem, deadline))
        if best.kind == "closed form" and rank:  # the first, rewritten one may yet be beaten
            return
    if best.verdict is None and size(original)[0] and compiled(original).is_exact:
        for shown, verdict in _proved_recurrences(_in_chosen_symbols(problem), deadline):
            yield replace(best, kind="recurrence", verdict=verdict, recurrence=shown)
            return


def _with_candidate(
    best: Simplification, form: Node, problem: Problem, deadline: float
) -> Simplification:
    """The result with this formula if it is proved; if it is only checked, as the conjecture."""
    equality = tree.compare(problem.claim, "==", form)
    verdict = _settled(Problem(equality, problem.given + form.given, problem.rationals), deadline)
    if verdict.status == "proved" and size(problem.claim)[0] and not size(form)[0]:
        return Simplification("closed form", problem.claim, form, verdict)
    if verdict.status == "proved":
        return replace(best, kind="shorter", formula=form, verdict=verdict)
    if verdict.status == "checked" and best.conjecture is None and best.kind != "closed form":
        return replace(best, conjecture=verdict)
    return best


def _require_values(problem: Problem) -> None:
    refuter = Refuter(problem._replace(claim=tree.compare(problem.claim, "==", problem.claim)))
    example = refuter.example()
    refuter.search(GLANCE)
    if not refuter.holding and refuter.undefined is None:
        refuter.try_alone(example)
    if (verdict := refuter.verdict()).status == "undefined":
        raise UndefinedError(f"{verdict.details()[0]}; leave such points out with a hypothesis")


def _candidates(problem: Problem) -> Iterator[Node | None]:
    if not compiled(problem.claim).is_exact:
        return
    shorter = shorten(problem.claim, problem.given)
    yield shorter  # first, since a guess takes longer
    if not size(shorter)[0]:
        problem = problem._replace(claim=shorter)  # the same values, at less cost
    yield closed_form(_in_chosen_symbols(problem))
    if size(shorter)[0] > isinstance(shorter, tree.Fold):
        yield _with_closed_parts(_in_chosen_symbols(problem._replace(claim=shorter)))


def _improves(form: Node, best: Simplification) -> bool:
    if best.kind != "closed form":
        return _is_simpler(form, best.formula)
    return not form.given and size(form) <= (0, _SLACK * size(best.formula)[1])


def _is_simpler(form: Node, other: Node) -> bool:
    """Fewer sums, or as many and shorter; or plain harmonic numbers for a sum of binomials."""

    def weight(node: Node) -> tuple[int, int]:
        folds = (part for part in tree.walk(node) if isinstance(part, tree.Fold))
        return sum(size(fold)[1] for fold in folds), size(node)[1]

    return weight(form) < weight(other)


def _in_chosen_symbols(problem: Problem) -> Problem:
    return problem.substituted(problem.space().definitions)


def _with_closed_parts(problem: Problem) -> Node:
    """The expression with a closed form for each inner sum or product that has one."""
    node, parts = problem.claim, []
    for place, child in enumerate(node.children):
        part = problem._replace(claim=child)
        if isinstance(node, tree.Fold) and place == 0:
            outer = [link for link in problem.given if node.index not in tree.free_symbols(link)]
            limits = tree.Compare((node.lo, tree.Symbol(node.index), node.hi), ("<=", "<="))
            part = Problem(child, (*outer, limits), problem.rationals - {node.index})
        form = closed_form(part) if isinstance(child, tree.Fold) else None
        is_better = form is not None and not form.given and _is_simpler(form, child)
        parts.append(form if form is not None and is_better else _with_closed_parts(part))
    return node.rebuilt(parts)


def _proved_recurrences(problem: Problem, deadline: float) -> Iterator[tuple[Node, Verdict]]:
    for recurrence in recurrences(problem):
        verdict = _settled(recurrence.problem, deadline)
        if verdict.counterexample is not None:
            for _, restricted in islice(restrictions(recurrence.problem), 1):
                verdict = _settled(restricted, deadline)
        if verdict.status == "proved":
            yield recurrence.shown, verdict


def _settled(problem: Problem, deadline: float) -> Verdict:
    refuter = Refuter(problem)
    refuter.search(QUICK)
    if (verdict := refuter.verdict()).status != "checked":
        return verdict
    return certify(problem, (deadline - monotonic()) * _PROOF_SHARE).applied_to(verdict, refuter)
