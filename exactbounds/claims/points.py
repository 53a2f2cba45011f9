"""The points of a domain: all of them in turn, smallest first, or a random far one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from heapq import merge
from itertools import count, groupby
from random import Random
from typing import TypeAlias

from gmpy2 import mpq

from exactbounds.claims import tree
from exactbounds.claims.affine import linear_rows, scaled_affine
from exactbounds.claims.evaluation import Evaluator, compiled
from exactbounds.claims.operations import Budget, Value, whole
from exactbounds.claims.polyhedra import Cell, cells_of
from exactbounds.claims.thresholds import Thresholds
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError, LimitError

MAX_MISSES = 20_000

Point: TypeAlias = dict[str, Value]
"""A value for each symbol: an int for an integer symbol, an `mpq` for a rational one."""

_HYPOTHESIS_STEPS = 10**6
_RATIONAL_MISS = 25  # trying every value of a rational symbol costs about this many misses


class Space:
    """The points at which the hypotheses `given` hold; where one has no value, it does not.

    The symbols are those of `given` and of the trees `about`, whose thresholds decide which
    values a rational symbol takes. An integer symbol that an equation defines, as `k == L - ell`
    does, is computed. The others are `chosen`, and the largest of them is a point's size.
    The `sampled` symbols are the rational ones of which only some values are taken.

    >>> from exactbounds.claims.text import parse
    >>> points = Space([parse("1 <= ell < L"), parse("k == L - ell")]).smallest_first()
    >>> next(points), next(points)
    ({'L': 2, 'ell': 1, 'k': 1}, {'L': 3, 'ell': 1, 'k': 2})
    """

    def __init__(
        self,
        given: Sequence[Node],
        about: Sequence[Node] = (),
        rationals: Set[str] = tree.RATIONAL_SYMBOLS,
    ) -> None:
        symbols = tree.free_symbols(*given, *about)
        relations = [link for relation in given for link in tree.conjuncts(relation)]
        self.definitions = _definitions(relations, symbols - rationals)
        self._computed = {name: compiled(value) for name, value in self.definitions.items()}
        uses = Counter(name for relation in given for name in tree.free_symbols(relation))
        free = symbols - rationals - self._computed.keys()
        self.chosen = sorted(free, key=lambda name: (-uses[name], name))
        self.integers = [*self.chosen, *self._computed]
        self.rationals = sorted(symbols & rationals)
        self.sampled = [name for name in self.rationals if not _is_constant(name, relations)]
        self.cells = cells_of(relations, self.integers)
        self._thresholds = Thresholds([*given, *about], rationals)
        self._given = [compiled(relation) for relation in relations]
        on_integers = (link for link in relations if tree.free_symbols(link).isdisjoint(rationals))
        self._on_integers = compiled(tree.all_of(on_integers))
        self._filters = self._filters_by_last_symbol(relations)

    def _filters_by_last_symbol(self, relations: list[Node]) -> dict[str, list[Evaluator]]:
        """The hypotheses that the cells do not enforce, each under the symbol that settles it."""
        order = [*self.integers, *self.rationals]
        filters: dict[str, list[Evaluator]] = {name: [] for name in order}
        for relation, test in zip(relations, self._given, strict=True):
            if test.symbols and linear_rows(relation, set(self.integers)) is None:
                filters[max(test.symbols, key=order.index)].append(test)
        return filters

    def __contains__(self, point: Mapping[str, Value]) -> bool:
        return _hold(self._given, point)

    def size(self, point: Mapping[str, Value]) -> int:
        """The largest absolute value of a chosen symbol."""
        return max((abs(point[name]) for name in self.chosen), default=0)

    def smallest_first(self, most: int | None = None) -> Iterator[Point]:
        """Every integer point in order of size, each with its values of the rational symbols.

        `most` keeps only a seeded sample of that many values of each rational symbol. Raises
        `LimitError` when a long run of candidates holds no point.
        """
        walk, rng = _Walk(), Random(0)
        for point in self._shells(walk):
            walk.miss(_RATIONAL_MISS)
            for whole_point in self._with_rationals(point, self.rationals, most, rng):
                walk.misses = 0
                yield whole_point

    def integer_points(self) -> Iterator[Point]:
        """`smallest_first` without the rational symbols and the hypotheses about them."""
        walk = _Walk()
        for point in self._shells(walk):
            walk.misses = 0
            yield point

    def rational_values(self, name: str, point: Mapping[str, Value]) -> list[mpq]:
        """The values to try for a rational symbol once those before it have theirs."""
        values = self._thresholds.values(name, point, self.size(point))
        return list(self._allowed(name, point, values))

    def _allowed(self, name: str, point: Mapping[str, Value], values: list[mpq]) -> Iterator[mpq]:
        return (value for value in values if _hold(self._filters[name], {**point, name: value}))

    def completions(self, partial: Mapping[str, Value], most: int | None = None) -> Iterator[Point]:
        """The points of the domain, if any, that have these values of the chosen symbols."""
        start = {name: partial[name] for name in self.chosen}
        for point in self._with_computed(start):
            yield from self._with_rationals(point, self.rationals, most, Random(0))

    def far(
        self, radius: int, rng: Random, likely: Mapping[str, int] | None = None
    ) -> Point | None:
        """A random point about `radius` away, often on an edge; None if this draw found none.

        A symbol in `likely` takes the allowed value that is nearest to the one given there.
        """
        if not self.cells:
            return None

        def choose(name: str, low: float, high: float) -> int:
            return likely[name] if likely and name in likely else _draw(low, high, radius, rng)

        if (point := self._in_cell(rng.choice(self.cells), choose)) is None:
            return None
        for name in self.rationals:
            if (value := self._drawn_rational(name, point, radius, rng)) is None:
                return None
            point[name] = value
        return point

    def nearest(self, wanted: Mapping[str, Value]) -> Point | None:
        """A point with these values of the rational symbols, and of the others if it can."""
        rationals = {name: wanted[name] for name in self.rationals}
        found = (self._in_cell(cell, lambda name, *_: wanted[name]) for cell in self.cells)
        points = (point | rationals for point in found if point is not None)
        return next((point for point in points if point in self), None)

    def _in_cell(self, cell: Cell, choose: Callable[[str, float, float], int]) -> Point | None:
        """The integers of a point, each as near to what is chosen from its range as it can be."""
        point = Point()
        for name in self.chosen:
            low, high = cell.range(name, point)
            point[name] = int(max(low, min(high, choose(name, low, high))))
        return next(self._with_computed(point), None)

    def _drawn_rational(self, name: str, point: Point, radius: int, rng: Random) -> mpq | None:
        """Any fraction; or, more often, a value at a threshold or just beside one."""
        anywhere = mpq(rng.randint(-radius, radius), rng.randint(1, radius))
        if rng.random() < 0.4 and _hold(self._filters[name], {**point, name: anywhere}):
            return anywhere
        values = self._thresholds.values(name, point, self.size(point))
        rng.shuffle(values)
        offset = mpq(rng.choice((1, -1)), rng.randint(1, radius))
        beside = [value + offset for value in values] if rng.random() < 0.25 else []
        return next(self._allowed(name, point, beside + values), None)

    def _shells(self, walk: _Walk) -> Iterator[Point]:
        if not self.cells:
            return
        for radius in count(min(cell.least_radius(self.chosen) for cell in self.cells)):
            walk.radius, walk.is_cut = radius, False
            for point in self._shell(walk, {}, self.cells, not self.chosen):
                yield from self._with_computed(point)
            if not walk.is_cut:
                return
            walk.miss()

    def _shell(
        self, walk: _Walk, point: Point, cells: list[Cell], reached: bool
    ) -> Iterator[Point]:
        """The ways to go on from `point` so that some symbol reaches the radius and none passes."""
        if len(point) == len(self.chosen):
            yield point
            return
        name, radius = self.chosen[len(point)], walk.radius
        ranges = [(cell, *cell.range(name, point)) for cell in cells]
        ranges = [(cell, low, high) for cell, low, high in ranges if low <= high]
        walk.is_cut |= any(low < -radius or high > radius for _, low, high in ranges)
        least = radius if name == self.chosen[-1] and not reached else 0
        for value in _outwards([(low, high) for _, low, high in ranges], least, radius):
            walk.miss()
            longer = {**point, name: value}
            if _hold(self._filters[name], longer):
                inside = [cell for cell, low, high in ranges if low <= value <= high]
                yield from self._shell(walk, longer, inside, reached or abs(value) == radius)

    def _with_computed(self, point: Point) -> Iterator[Point]:
        """The point with its computed symbols, if it meets the hypotheses on the integers."""
        try:
            for name, value in self._computed.items():
                point[name] = whole(value(point, Budget(_HYPOTHESIS_STEPS)), name)
        except ExactboundsError:
            return
        if _hold([self._on_integers], point):
            yield point

    def _with_rationals(
        self, point: Point, names: Sequence[str], most: int | None, rng: Random
    ) -> Iterator[Point]:
        if not names:
            yield point
            return
        values = self.rational_values(names[0], point)
        if most is not None and most < len(values):
            values = [values[i] for i in sorted(rng.sample(range(len(values)), most))]
        for value in values:
            yield from self._with_rationals({**point, names[0]: value}, names[1:], most, rng)


@dataclass
class _Walk:
    """The state of one pass over the domain."""

    radius: int = 0
    is_cut: bool = False  # whether the domain was seen to go on past the radius
    misses: int = 0

    def miss(self, weight: int = 1) -> None:
        self.misses += weight
        if self.misses > MAX_MISSES:
            raise LimitError(f"no point of the domain is among {MAX_MISSES:,} candidates in a row")


def _hold(tests: Iterable[Evaluator], point: Mapping[str, Value]) -> bool:
    try:
        return all(test(point, Budget(_HYPOTHESIS_STEPS)) for test in tests)
    except ExactboundsError:
        return False


def _definitions(relations: Iterable[Node], integers: Set[str]) -> dict[str, Node]:
    """The integer symbols that equations define, each in terms of symbols that none defines."""
    found: dict[str, Node] = {}
    for relation in relations:
        if not isinstance(relation, tree.Compare) or relation.operators != ("==",):
            continue
        for side, other in (relation.sides, relation.sides[::-1]):
            if isinstance(side, tree.Symbol) and side.name in integers - found.keys():
                value = tree.substitute(other, found)
                if tree.free_symbols(value) <= integers - {side.name}:
                    found = {n: tree.substitute(v, {side.name: value}) for n, v in found.items()}
                    found[side.name] = value
                    break
    return found


def _is_constant(name: str, relations: Iterable[Node]) -> bool:
    """Whether a hypothesis gives the symbol one rational value, as `eps == 1/20` does."""
    equations = (
        r.sides for r in relations if isinstance(r, tree.Compare) and r.operators == ("==",)
    )
    forms = (scaled_affine(left - right) for left, right in equations)
    return any(form and form[0].names == (name,) for form in forms)


def _outwards(ranges: Iterable[tuple[float, float]], least: int, most: int) -> Iterator[int]:
    """The integers of the ranges with least <= |n| <= most, in the order 0, 1, -1, 2, ..."""
    runs = []
    for low, high in ranges:
        runs.append(range(int(max(low, least)), int(min(high, most)) + 1))
        runs.append(range(int(min(high, -least, -1)), int(max(low, -most)) - 1, -1))
    return (n for n, _ in groupby(merge(*runs, key=lambda n: (abs(n), n < 0))))


def _draw(low: float, high: float, radius: int, rng: Random) -> int:
    centre = int(max(low, min(high, 0)))
    below = radius if centre == high or rng.random() < 0.25 else 0
    first, last = int(max(low, centre - below)), int(min(high, centre + radius))
    if rng.random() < 0.6:
        return rng.randint(first, max(first, last))
    return rng.choice(
        [first + rng.randrange(3), last - rng.randrange(3), last, (first + last) // 2]
    )
