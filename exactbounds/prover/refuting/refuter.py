"""Looking for a point where a claim fails, with the exact evaluator alone.

Effort is counted in the evaluator's steps and every draw is seeded, so the outcome does not
depend on the machine or its load.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, cycle, islice, permutations, product
from math import inf
from random import Random
from time import monotonic

from gmpy2 import mpq

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.operations import Budget, UndecidedError, Value
from exactbounds.claims.points import Point
from exactbounds.claims.thresholds import simplicity
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError, LimitError, UndefinedError
from exactbounds.prover.problem import Problem, no_point
from exactbounds.prover.refuting.descent import tight_points
from exactbounds.prover.verdict import Verdict, plain_point, plain_values

GLANCE, QUICK, THOROUGH = 30_000, 150_000, 6_000_000
"""Efforts, in steps."""

_RADII = (6, 10, 16, 25, 45, 12, 70, 20, 110, 30, 300, 1100, 10**4, 10**6)
_STEPS_PER_POINT, _STEPS_PER_RATIONAL = 150, 1500  # for finding the point, not for evaluating
_SHRINKING = 2_000_000
_DENOMINATORS = (2, 3, 4, 5, 10, 20, 100, 1000)
_PAIRS = 10  # of symbols, that shrink together
_SURVEYED = 250
_DRAWS_FOR_AN_EXAMPLE = 600


class Refuter:
    """Tries points of a problem's domain, and keeps what it has seen."""

    def __init__(self, problem: Problem, seconds: float = inf) -> None:
        self.problem, self.space = problem, problem.space()
        self.false: Point | None = None
        self.undefined: Point | None = None
        self.holding: list[Point] = []
        self._claim = compiled(problem.claim)
        self._deadline = monotonic() + seconds
        self._rng = Random(0)
        self._seen: set[tuple[Value, ...]] = set()
        self._spent = 0.0
        self._undecided = 0
        self._box = -1  # every integer point up to this size has been tried
        self._is_exhausted = False

    def example(self) -> Point:
        """A small point of the domain. Raises `EmptyDomainError` if none is found."""
        with suppress(LimitError):
            for point in self.space.smallest_first():
                return point
        for drawn in islice(self._far_draws(), _DRAWS_FOR_AN_EXAMPLE):
            if drawn is not None:
                return drawn
        raise no_point(self.problem, self.space)

    def search(self, steps: float, suspects: Iterable[Mapping[str, Value]] = ()) -> None:
        """Try the smallest points, those near `suspects`, far and tight ones, until one fails."""
        self._fill_box(steps / 2, most=None if steps >= THOROUGH else 8)
        if self.false is None and not self._is_exhausted:
            self._try_all(self._around(suspects), steps / 2)
            self._try_all(self._far_draws(), steps / 2)
            if steps >= THOROUGH:
                self._try_all(tight_points(self.problem.claim, self.space, self.holding), steps)
        if self.false is not None:
            self._shrink(self.false)

    def survey(self, steps: float, centre: Point | None = None) -> list[Point]:
        """Try small points, far ones and those around `centre`, and give all that fail."""
        failing = []
        near = self._scattered(centre) if centre else ()
        for points in (self.space.smallest_first(most=6), self._far_draws(), near):
            end = self._spent + steps
            with suppress(LimitError):
                for point in islice((p for p in points if p is not None), _SURVEYED):
                    if self._is_over(end):
                        break
                    self._try(point, steps / 4)
                    failing += [p for p in (self.false, self.undefined) if p is not None]
                    self.false = self.undefined = None
        return failing

    def try_alone(self, point: Point) -> None:
        """Give one point the evaluator's whole budget. Raises `LimitError` if it needs more."""
        with suppress(UndecidedError):
            self._record(point, Budget())

    def verdict(self) -> Verdict:
        """What the points tried so far show."""
        claim, given, rationals = self.problem
        verdict = Verdict("unknown", claim, given, rationals=rationals)
        if self.false is not None:
            link = _false_link(claim, self.false)
            sides = link.sides if isinstance(link, tree.Compare) else ()
            values = plain_values(compiled(side)(self.false) for side in sides)
            verdict = replace(verdict, status="refuted", failing=link, values=values)
            return replace(verdict, counterexample=plain_point(self.false))
        if self.undefined is not None:
            part, cause = _undefined_part(claim, self.undefined)
            verdict = replace(verdict, status="undefined", failing=part, note=f"cause: {cause}")
            return replace(verdict, counterexample=plain_point(self.undefined))
        if self.holding:
            return replace(verdict, status="checked", checked=self._range())
        return verdict

    def _range(self) -> str:
        space, count = self.space, len(self.holding)
        text = f"{count:,} point{'s' * (count != 1)}"
        sizes = [space.size(point) for point in self.holding]
        names = ", ".join(sorted(space.chosen))
        if self._is_exhausted:
            text += ", the whole domain"
        elif space.chosen and min(sizes) <= self._box:
            text += f": all with {names} at most {min(self._box, max(sizes))} in size"
            text += f", and some up to {max(sizes):,}" * (max(sizes) > self._box)
        elif space.chosen:
            text += f" with {names} up to {max(sizes):,} in size"
        if space.sampled:
            text += f", at chosen values of {', '.join(space.sampled)}"
        if self._undecided:
            text += f"; at {self._undecided:,} of them the sides are too close to tell apart"
        return text

    def _is_over(self, end: float) -> bool:
        return self.false is not None or self._spent > end or monotonic() > self._deadline

    def _fill_box(self, steps: float, most: int | None) -> None:
        end = self._spent + steps
        with suppress(LimitError):
            for point in self.space.smallest_first(most):
                self._box = max(self._box, self.space.size(point) - 1)
                if self._is_over(end) or not self._try(point, steps):
                    return
            self._is_exhausted = not self.space.sampled
            self._box = max((self.space.size(point) for point in self.holding), default=-1)

    def _try_all(self, points: Iterable[Point | None], steps: float) -> None:
        end = self._spent + steps
        for point in points:
            if self._is_over(end):
                return
            self._spent += _STEPS_PER_POINT + _STEPS_PER_RATIONAL * len(self.space.rationals)
            if point is not None:
                self._try(point, steps / 2)

    def _try(self, point: Point, steps: float) -> bool:
        """Evaluate the claim at the point, unless that takes more than `steps` or is in doubt."""
        if (key := tuple(point.values())) in self._seen:
            return True
        budget = Budget(steps)
        try:
            self._record(point, budget)
        except (LimitError, UndecidedError):
            return False
        finally:
            self._spent += steps - budget.left + _STEPS_PER_POINT * (1 + len(self.space.rationals))
        self._seen.add(key)
        return True

    def _record(self, point: Point, budget: Budget) -> None:
        try:
            holds = self._claim(point, budget)
        except UndefinedError:
            self.undefined = point if self.undefined is None else self.undefined
            return
        except UndecidedError:
            truths = {link: _truth(link, point) for link in tree.conjuncts(self.problem.claim)}
            holds = False not in truths.values()
            if holds and not all(truth or _allows_equality(link) for link, truth in truths.items()):
                raise
            self._undecided += holds
        if holds:
            self.holding.append(point)
        elif point in self.space:
            self.false = point

    def _around(self, suspects: Iterable[Mapping[str, Value]]) -> Iterator[Point]:
        """The points nearest to each suspect, then those with one symbol moved a little."""
        chosen = self.space.chosen
        centres = [{name: int(p[name]) for name in chosen if name in p} for p in suspects]
        moves = [("", 0), *((name, step) for step in (1, -1, 2, 3) for name in chosen)]
        for (moved, step), centre in product(moves, centres):
            yield from self._nearest({n: v + step * (n == moved) for n, v in centre.items()})

    def _scattered(self, centre: Point) -> Iterator[Point | None]:
        for _ in range(_SURVEYED // 2):
            wanted = {name: centre[name] + self._rng.randint(-2, 2) for name in self.space.chosen}
            yield self.space.far(3, self._rng, wanted)

    def _nearest(self, wanted: Mapping[str, int]) -> Iterator[Point]:
        if (point := self.space.far(3, self._rng, wanted)) is not None:
            yield from self.space.completions(point, most=32)

    def _far_draws(self) -> Iterator[Point | None]:
        """Random points; in every other one, a symbol is near a constant of the claim."""
        hints = cycle(product(_hints(self.problem), self.space.chosen))
        for radius in islice(cycle(_RADII), 5000):
            yield self.space.far(radius, self._rng)
            for value, name in islice(hints, 1):
                spread = self._rng.choice([3, 3, abs(value)])
                yield self.space.far(spread, self._rng, {name: value})

    def _shrink(self, best: Point) -> None:
        """Move the counterexample towards 0 for as long as the claim stays false."""
        end = self._spent + _SHRINKING
        while self.false is not None:
            best, self.false = self.false, None
            smaller = (p for p in self._closer(best) if self._weight(p) < self._weight(best))
            self._try_all(smaller, end - self._spent)
        self.false = best

    def _closer(self, point: Point) -> Iterator[Point]:
        """Simpler rationals; then smaller integers, with the same rationals or else with any."""
        yield from self.space.completions(point)
        rounded = (
            point | {name: mpq(round(point[name] * bottom), bottom)}
            for bottom in _DENOMINATORS
            for name in self.space.rationals
        )
        yield from filter(None, map(self.space.nearest, chain(rounded, self._lowered(point))))
        for wanted in self._lowered(point) if self.space.rationals else ():
            yield from self._nearest(wanted)

    def _lowered(self, point: Point) -> Iterator[Point]:
        chosen = self.space.chosen
        groups = [chosen, *combinations(chosen, 1), *islice(combinations(chosen, 2), _PAIRS)]
        steps = [2**power for power in reversed(range(self.space.size(point).bit_length() + 1))]
        for step in steps:
            yield point | {name: point[name] // step for name in chosen}
        for step, group in product(steps, groups):
            yield point | {n: point[n] - max(-step, min(step, point[n])) for n in group}
        for (first, second), step in product(permutations(chosen, 2), (2, 3, 4)):  # along a line
            yield point | {first: point[first] - 1, second: point[second] - step}

    def _weight(self, point: Point) -> tuple[object, ...]:
        rest = [simplicity(point[name]) for name in self.space.rationals]
        return self.space.size(point), sum(abs(point[name]) for name in self.space.chosen), rest


def _hints(problem: Problem) -> list[int]:
    """Values around the larger constants of a claim, where its behaviour is likely to change."""
    constants = set()
    for part in (part for node in (problem.claim, *problem.given) for part in tree.walk(node)):
        if isinstance(part, tree.Num | tree.Pow) and not tree.free_symbols(part):
            with suppress(ExactboundsError):
                value = compiled(tree.call("floor", part))({}, Budget(1000))
                constants.add(abs(value))
    large = sorted((int(c) for c in constants if 5 <= c < 2**64), reverse=True)[:8]
    forms = [(1, 1), (1, 0), (1, 2), (2, 2), (2, 1), (1, -1), (-1, -1), (-1, 0), (2, 0), (4, 5)]
    return [factor * c + shift for factor, shift in forms for c in large]


def _truth(relation: Node, point: Point) -> bool | None:
    try:
        return bool(compiled(relation)(point))
    except (UndecidedError, UndefinedError):
        return None


def _allows_equality(link: Node) -> bool:
    return isinstance(link, tree.Compare) and link.operators[0] in ("==", "<=", ">=")


def _false_link(claim: Node, point: Point) -> Node:
    return next(link for link in tree.conjuncts(claim) if _truth(link, point) is False)


def _undefined_part(node: Node, point: Point, cause: str = "") -> tuple[Node, str]:
    """The smallest part outside every sum that has no value at the point, and why."""
    for child in node.children[isinstance(node, tree.Fold) :]:
        try:
            compiled(child)(point)
        except UndefinedError as error:
            return _undefined_part(child, point, str(error))
        except UndecidedError:
            continue
    return node, cause
