"""Change the indices of one sum so that it can be added to another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, islice, product
from operator import itemgetter
from typing import TypeAlias

from flint import fmpq, fmpq_mat, fmpz_mat

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.normal_form import class_of, normal_form
from exactbounds.prover.kernel.polynomials import ONE
from exactbounds.prover.kernel.terms import Term, index
from exactbounds.prover.kernel.tidying import THIN, tidied
from exactbounds.prover.search.splitting import has_index
from exactbounds.prover.search.steps import Plan, deepest, move, outcome, weight

_Anchor: TypeAlias = tuple[int | str, Affine]

_MOST_BASES = 4
_MOST_CHOICES = 1000
_MOST_TRIALS = 3


def by_cancelling(goal: TermGoal) -> Iterator[Plan]:
    """The moves that make one sum of two, and leave fewer sums of the greatest depth."""
    for term, target in _pairs(goal):
        for images in _joining_maps(term, target, goal.domain):
            plan = [move(term, images)]
            if (after := outcome(goal, plan)) and weight(after).is_below(weight(goal)):
                yield plan


def by_aligning(goal: TermGoal) -> Iterator[Plan]:
    """The moves that leave fewer classes of sums of the greatest depth, or else fewer sums."""
    for term, target in _pairs(goal):
        for images in _maps(term, target, goal.domain):
            plan = [move(term, images)]
            if (after := outcome(goal, plan)) and weight(after) < weight(goal):
                yield plan


def reflections(goal: TermGoal) -> Iterator[Plan]:
    """The moves of one half of a sum by a symmetry of its summand."""
    for term in (term for term in deepest(goal) if term.depth):
        for images in _maps(term, term, goal.domain):
            yield [move(term.scaled(fmpq(1, 2)), images)]


def _pairs(goal: TermGoal) -> Iterator[tuple[Term, Term]]:
    sums = [term for term in deepest(goal) if term.depth]
    return ((term, target) for target, term in combinations(sums, 2))


@lru_cache(maxsize=5000)
def _joining_maps(term: Term, target: Term, domain: Domain) -> list[list[Affine]]:
    def joins(images: list[Affine]) -> bool:
        moved = term.substitute(dict(zip(term.indices, images, strict=True)))
        return sum(t.depth == term.depth for t in normal_form([moved, target], domain)) < 2

    return list(filter(joins, _maps(term, target, domain)))


def _anchors(term: Term) -> list[_Anchor]:
    """The forms that a change of indices should carry over, each with its role, the surest first.

    The role of a factorial's argument is its net count, which no change can alter.
    """
    net = Counter(a.terms for a in term.f)
    net.subtract(b.terms for b in term.g)
    anchors: list[_Anchor] = [(net[a.terms], a) for a in sorted({*term.f, *term.g}) if net[a.terms]]
    anchors += [("base", b.affine) for b, e in term.powers if e.terms and b.affine is not None]
    anchors += [("pole", a) for a in sorted(set(term.f)) if not net[a.terms]]
    anchors += [("edge", row) for row in sorted(term.region)]
    return [anchor for anchor in anchors if has_index(anchor[1].names)]


def _bases(anchors: list[_Anchor], term: Term) -> list[tuple[_Anchor, ...]]:
    """Sets of anchors that determine the indices, with as few edges and poles as can be."""
    bases = [
        (sum(isinstance(role, str) + (role == "edge") for role, _ in basis), basis)
        for basis in islice(combinations(anchors, term.depth), _MOST_CHOICES)
    ]
    usable = (pair for pair in sorted(bases, key=itemgetter(0)) if _is_basis(pair[1], term))
    first = list(islice(usable, _MOST_BASES))
    return [basis for doubt, basis in first if doubt == first[0][0]]


def _is_basis(anchors: Sequence[_Anchor], term: Term) -> bool:
    return bool(_matrix([form for _, form in anchors], term).det())


def _matrix(forms: Sequence[Affine], term: Term) -> fmpz_mat:
    return fmpz_mat([[form.coefficient(name) for name in term.indices] for form in forms])


@lru_cache(maxsize=5000)
def _maps(term: Term, target: Term, domain: Domain) -> list[list[Affine]]:
    """Changes of the indices that bring a term into the class of the target, the closest first."""
    ours, theirs = _anchors(term), _anchors(target)
    if _profile(ours) != _profile(theirs):
        return []
    skeleton, wanted = replace(term, poly=ONE), class_of(target, domain)
    found: dict[tuple[Affine, ...], int] = {}
    for basis in _bases(theirs, target):
        choices = [[form for kind, form in ours if kind == role] for role, _ in basis]
        for chosen in islice(product(*choices), _MOST_CHOICES):
            images = _solved(chosen, [form for _, form in basis], term)
            if images is None or images in found:
                continue
            moved = skeleton.substitute(dict(zip(term.indices, images, strict=True)))
            if _factorial_class(moved) == _factorial_class(target) and any(
                class_of(part, domain) == wanted for part in tidied(moved, domain, THIN)
            ):
                found[images] = _distance(moved, target)
    found.pop(tuple(map(index, range(term.depth))), None)
    return [list(images) for images in sorted(found, key=found.__getitem__)[:_MOST_TRIALS]]


def _profile(anchors: list[_Anchor]) -> list[int]:
    return sorted({form.terms: role for role, form in anchors if isinstance(role, int)}.values())


def _factorial_class(term: Term) -> object:
    return class_of(Term(f=term.f, g=term.g), Domain(frozenset()))


def _distance(moved: Term, target: Term) -> int:
    """The number of arguments and edges that two terms do not share."""
    edges = {row.terms for row in moved.region} ^ {row.terms for row in target.region}
    return len(moved.support ^ target.support) + len(edges)


def _solved(
    ours: Sequence[Affine], theirs: Sequence[Affine], term: Term
) -> tuple[Affine, ...] | None:
    """The bijection of the indices that turns our forms into theirs, if there is one."""
    matrix = _matrix(ours, term)
    if abs(matrix.det()) != abs(_matrix(theirs, term).det()):
        return None
    whole, divisor = fmpq_mat(matrix).inv().numer_denom()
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
