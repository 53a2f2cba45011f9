"""Change the indices of one sum so that it can be added to another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, islice, permutations

from flint import fmpz_mat

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.normal_form import class_of
from exactbounds.prover.kernel.polynomials import ONE
from exactbounds.prover.kernel.terms import Term, index
from exactbounds.prover.kernel.tidying import THIN, tidied
from exactbounds.prover.search.splitting import has_index
from exactbounds.prover.search.steps import Plan, deepest, move, outcome, weight

_MOST_BASES = 2000
_MOST_TRIALS = 3


def by_cancelling(goal: TermGoal) -> Iterator[Plan]:
    """The moves that leave fewer sums of the greatest depth."""
    before = weight(goal)
    for plan, after in _trials(goal):
        if (weight(after).depth, weight(after).terms) < (before.depth, before.terms) and (
            weight(after) < before
        ):
            yield plan


def by_aligning(goal: TermGoal) -> Iterator[Plan]:
    """The moves that leave fewer classes of sums of the greatest depth."""
    return (plan for plan, after in _trials(goal) if weight(after) < weight(goal))


def _trials(goal: TermGoal) -> Iterator[tuple[Plan, TermGoal]]:
    terms = [term for term in deepest(goal) if term.depth]
    for target, term in combinations(terms, 2):
        for images in _maps(term, target, goal.domain):
            plan = [move(term, images)]
            if (after := outcome(goal, plan)) is not None:
                yield plan, after


def _anchors(term: Term) -> list[tuple[int, Affine]]:
    """The arguments that any change of indices must carry over, each with its net count."""
    net = Counter(a.terms for a in term.f)
    net.subtract(b.terms for b in term.g)
    forms = sorted({form for form in term.f + term.g if has_index(form.names)})
    bases = [b.affine for b, e in term.powers if e.terms and has_index(b.degrees)]
    anchors = [(net[form.terms], form) for form in forms if net[form.terms]]
    return anchors + [(0, base) for base in bases if base is not None]


def _matrix(forms: Sequence[Affine], term: Term) -> fmpz_mat:
    return fmpz_mat([[form.coefficient(name) for name in term.indices] for form in forms])


@lru_cache(maxsize=5000)
def _maps(term: Term, target: Term, domain: Domain) -> list[list[Affine]]:
    """Changes of the indices that bring a term into the class of the target, the closest first."""
    ours, theirs = _anchors(term), _anchors(target)
    if _profile(ours) != _profile(theirs):
        return []
    bases = [
        basis
        for basis in combinations(theirs, term.depth)
        if _matrix([form for _, form in basis], target).det()
    ]
    skeleton, wanted = replace(term, poly=ONE), class_of(target, domain)
    found: dict[tuple[Affine, ...], int] = {}
    for basis in bases[:4]:
        for chosen in islice(permutations(ours, term.depth), _MOST_BASES):
            if [net for net, _ in chosen] != [net for net, _ in basis]:
                continue
            images = _solved([a for _, a in chosen], [b for _, b in basis], term)
            if images is None or images in found:
                continue
            moved = skeleton.substitute(dict(zip(term.indices, images, strict=True)))
            if _factorial_class(moved) == _factorial_class(target) and any(
                class_of(part, domain) == wanted for part in tidied(moved, domain, THIN)
            ):
                found[images] = _distance(moved, target)
    found.pop(tuple(map(index, range(term.depth))), None)
    return [list(images) for images in sorted(found, key=found.__getitem__)[:_MOST_TRIALS]]


def _profile(anchors: list[tuple[int, Affine]]) -> list[int]:
    return sorted({form.terms: net for net, form in anchors}.values())


def _factorial_class(term: Term) -> object:
    return class_of(Term(f=term.f, g=term.g), Domain(frozenset()))


def _distance(moved: Term, target: Term) -> int:
    """The number of arguments and edges that two terms do not share."""
    edges = {row.terms for row in moved.region} ^ {row.terms for row in target.region}
    return len(moved.support ^ target.support) + len(edges)


def _solved(ours: list[Affine], theirs: list[Affine], term: Term) -> tuple[Affine, ...] | None:
    """The bijection of the indices that turns our forms into theirs, if there is one."""
    matrix = _matrix(ours, term)
    if abs(matrix.det()) != abs(_matrix(theirs, term).det()):
        return None
    whole, divisor = matrix.inv().numer_denom()
    origin = dict.fromkeys(term.indices, 0)
    sides = [b - a.substitute(origin) for a, b in zip(ours, theirs, strict=True)]
    images = []
    for i in range(term.depth):
        image = sum((side * int(whole[i, j]) for j, side in enumerate(sides)), Affine())
        if any(c % divisor for _, c in image.terms):
            return None
        terms = tuple((name, c // int(divisor)) for name, c in image.terms)
        images.append(Affine(terms, image.constant // int(divisor)))
    return tuple(images)
