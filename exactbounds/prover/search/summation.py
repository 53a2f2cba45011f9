"""Remove one index from a term, by Gosper's algorithm or by a lemma."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import combinations, islice, product
from typing import NamedTuple

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.polynomials import ZERO, Polynomial
from exactbounds.prover.kernel.terms import Term, index, index_name
from exactbounds.prover.search.lemmas import Match, matches
from exactbounds.prover.search.ratios import Ratio, Shift, slope
from exactbounds.prover.search.splitting import has_index, is_sliver, nonzero
from exactbounds.prover.search.steps import Move, Plan, deepest, outcome, step, weight
from exactbounds.prover.search.telescoping import Ansatz, ansatz, telescoper

_STEEPEST_ROW = 4
_MANY_SUMS = 3


def directions(names: list[str], most: int) -> Iterator[dict[str, int]]:
    """The shifts by 1 or -1 of up to `most` of the variables."""
    for size in range(1, most + 1):
        for chosen in combinations(names, size):
            for signs in product((1, -1), repeat=size):
                yield dict(zip(chosen, signs, strict=True))


def _lines(term: Term) -> list[dict[str, int]]:
    """The directions in which to sum, those that change the least first."""

    def cost(shift: Shift) -> tuple[bool, int, int]:
        steep = any(abs(slope(row, shift)) > 1 for row in term.support)
        return steep, sum(abs(slope(form, shift)) for form in term.f + term.g), len(shift)

    lines = [
        shift
        for shift in directions(term.indices, 3)
        if shift[min(shift)] == 1
        and all(abs(slope(row, shift)) <= _STEEPEST_ROW for row in term.region)
    ]
    calm = max(cost({name: 1})[1] for name in term.indices)
    return sorted((s for s in lines if len(s) == 1 or cost(s)[1] <= calm), key=cost)


def _turned(term: Term, shift: Shift) -> tuple[list[Move], Term]:
    """The move that makes a direction that of the last index, and the term after it."""
    last = index(term.depth - 1)
    others = [name for name in term.indices if name != min(shift)]
    images = {name: index(i) for i, name in enumerate(others)}
    images = {name: images.get(name, Affine()) + last * shift.get(name, 0) for name in term.indices}
    turned = term.substitute(images)
    return ([] if turned == term else [(term, list(images.values()))]), turned


def summable(goal: TermGoal) -> list[Term]:
    """The deepest sums, but for those that a split of the domain would simplify first."""
    return [term for term in deepest(goal) if term.depth and not is_sliver(term, goal.domain)]


class Telescoping(NamedTuple):
    """Splits that keep a divisor from being 0, and then moves."""

    splits: Plan
    moves: list[Move]

    @property
    def plan(self) -> Plan:
        """The steps."""
        return [*self.splits, step("move", moves=self.moves)]


def all_telescoping(goal: TermGoal) -> Iterator[Plan]:
    """Telescope many sums at once if every one allows it. Comparing them in pairs costs more."""
    sums = summable(goal)
    found = (_along_a_line(term, goal.domain) for term in sums)
    if len(sums) >= _MANY_SUMS and all(one and not one.splits for one in found):
        yield from islice(by_telescoping(goal), 1)


def by_telescoping(goal: TermGoal) -> Iterator[Plan]:
    """Subtract G(v + 1) - G(v), where that equals a summand away from its edges.

    All the sums that telescope are taken at once; failing that, one by one.
    """
    found = list(filter(None, (_along_a_line(term, goal.domain) for term in summable(goal))))
    together = Telescoping([], [move for one in found if not one.splits for move in one.moves])
    for one in [together, *found] if len(found) > 1 and together.moves else found:
        after = outcome(goal, one.plan)
        if after is not None and _load(after) < _load(goal):
            yield one.plan


@lru_cache(maxsize=5000)
def _along_a_line(term: Term, domain: Domain) -> Telescoping | None:
    for shift in _lines(term):
        turn, turned = _turned(term, shift)
        if found := _telescoped(ansatz(turned, turned.indices[-1:], {}, 0), domain):
            return Telescoping(found.splits, turn + found.moves)
    return None


def _load(goal: TermGoal) -> tuple[int, int]:
    return weight(goal).depth, len(summable(goal))


def _telescoped(block: Ansatz | None, domain: Domain) -> Telescoping | None:
    """What subtracts the right side of a solved equation, divided by a_0."""
    if block is None or (found := telescoper([block])) is None:
        return None
    divisor = found.coefficients[0]
    awkward = [p for p in Ratio.of(divisor).powers if domain.integer_form(p) is None]
    splits = nonzero(awkward, domain, block.term.support)
    return None if splits is None else Telescoping(splits, found.moves(domain, divisor))


def by_reduction(goal: TermGoal) -> Iterator[Plan]:
    """Telescope away the index from the polynomial of a single sum, which eases its recurrence."""
    for term in summable(goal):
        if term.depth == 1 and has_index(term.poly.degrees):
            block = ansatz(term, term.indices, {}, 0)
            if block is not None:
                block = replace(block, targets=[*block.targets, (block.scale**-1).expanded()])
            found = _telescoped(block, goal.domain)
            after = outcome(goal, found.plan) if found else None
            if found and after and _index_degree(after) < _index_degree(goal):
                yield found.plan


def _index_degree(goal: TermGoal) -> int:
    return sum(term.poly.degrees.get(index_name(0), 0) for term in summable(goal))


def by_common_factor(goal: TermGoal) -> Iterator[Plan]:
    """Take out of an equation a non-linear factor, which would enter every recurrence."""
    common = reduce(Polynomial.gcd, (term.poly for term in goal.terms))
    factors = [f**k for f, k in common.factors[1] if f.degree > 1 and not has_index(f.degrees)]
    if factors and goal.terms[0].depth:
        yield [step("cancel", factor=factors[0])]


def completions(goal: TermGoal) -> Iterator[Plan]:
    """Subtract the sum of a summand over all integers, and add its closed form."""
    for term in summable(goal) if goal.lemmas else ():
        for shift in _lines(term):
            turn, turned = _turned(term, shift)
            for match in matches(turned, index_name(term.depth - 1)):
                instances = list(_instances(match, turned))
                start = [step("move", moves=turn)] if turn else []
                yield [*start, step("use", lemma=match.lemma, instances=instances)]


def by_lemma(goal: TermGoal) -> Iterator[Plan]:
    """The completions that leave no sum of the same depth behind."""
    for plan in completions(goal):
        if (after := outcome(goal, plan)) is not None and weight(after).is_below(weight(goal)):
            yield plan


def _instances(match: Match, term: Term) -> Iterator[tuple[Term, dict[str, Affine]]]:
    """Write the polynomial in falling powers of v + a, each of which only lowers a."""
    name, a, poly = index_name(term.depth - 1), match.values["a"], term.poly
    while poly:
        if c := poly.substitute({name: -a}):
            factor = replace(match.rest(a), poly=-c, depth=term.depth - 1)
            yield factor, {**match.values, "a": a}
        poly, a = (poly - c).over(Affine.of(name) + a) or ZERO, a - 1
