"""Walk towards where an inequality is tightest. A wrong constant in a bound often shows there."""

from collections.abc import Iterator, Sequence
from math import inf
from random import Random

from gmpy2 import mpq

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.operations import Budget
from exactbounds.claims.points import Point, Space
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError

_WALKS = 6
_RIVALS = 30  # a walk starts from the tightest of this many points
_MOVES = 200
_STEPS_PER_WALK = 400_000
_STEPS_PER_POINT = 40_000


def tight_points(claim: Node, space: Space, holding: Sequence[Point]) -> Iterator[Point | None]:
    """The ends of a few seeded walks from points that hold, and None after each move."""
    rng = Random(0)
    links = [link for link in tree.conjuncts(claim) if isinstance(link, tree.Compare)]
    links = [link for link in links if link.operators[0] not in ("==", "!=")]
    for number in range(_WALKS if links and holding else 0):
        room = _Room(links[number % len(links)])
        best = min(rng.choices(holding, k=_RIVALS), key=room.at)
        least, before = room.at(best), None
        for _ in range(_MOVES):
            if least < 0 or room.spent > _STEPS_PER_WALK:
                break
            point = _moved(best, space, rng) if before is None else _beyond(before, best, space)
            if point is not None and (here := room.at(point)) < least:
                before, best, least = best, point, here
            else:
                before = None
            yield None
        yield best


class _Room:
    """By what share of their sizes the sides of one inequality differ; negative where it fails."""

    def __init__(self, link: tree.Compare) -> None:
        self._sides = [compiled(side) for side in link.sides]
        self._sign = 1 if ">" in link.operators[0] else -1
        self.spent = 0.0

    def at(self, point: Point) -> mpq | float:
        """Infinite where the sides are equal, since that leads nowhere, or are not known."""
        budget = Budget(_STEPS_PER_POINT)
        try:
            values = [side(point, budget) for side in self._sides]
            a, b = (value.bounds()[0] if hasattr(value, "bounds") else value for value in values)
        except ExactboundsError:
            return inf
        finally:
            self.spent += _STEPS_PER_POINT - budget.left
        return inf if a == b else mpq(self._sign * (a - b)) / (abs(a) + abs(b))


def _beyond(before: Point, after: Point, space: Space) -> Point | None:
    """Twice the last move again, in the integers."""
    wanted = {name: 3 * after[name] - 2 * before[name] for name in space.chosen}
    return space.nearest(after | wanted)


def _moved(point: Point, space: Space, rng: Random) -> Point | None:
    """A point of the domain with all integers scaled up, or some of them shifted alike."""
    shift = rng.choice((1, -1)) * 2 ** rng.randrange(space.size(point).bit_length() + 1)
    if rng.random() < 0.15:
        wanted = {name: point[name] * 3 // 2 for name in space.chosen}
    else:
        wanted = {name: point[name] + shift * rng.randrange(2) for name in space.chosen}
    if rng.random() < 0.2:
        return space.far(3, rng, wanted)  # with the rational symbols drawn afresh
    for name in space.rationals:
        scale = rng.choice([1, point[name], 1 - point[name]])  # it may be near 0 or 1
        wanted[name] = point[name] + scale * mpq(rng.randint(-1, 1), 2 ** rng.randint(1, 6))
    return space.nearest(wanted)
