"""The cases on which a formula is tried: a few typical ones, or all of the small ones."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import tee
from math import isqrt, lcm
from random import Random

from gmpy2 import mpq

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.points import Point, Space
from exactbounds.claims.tree import Node
from exactbounds.errors import LimitError, UndefinedError

_TYPICAL_SIZES = (7, 8, 9, 9, 10, 11, 12, 13)
_LARGE_SIZES = (15, 17, 19, 22, 25, 28, 32, 36)
_DRAWS = 12  # attempts at one typical point
_EPS_AT_A_POINT = 3
_FINEST_GRID = 120  # a finer grid of eps is sampled


class _Kept:
    """The points of an iterator, made when first needed and kept for the next reader."""

    def __init__(self, source: Iterator[Point]) -> None:
        self._start = source

    def __iter__(self) -> Iterator[Point]:
        self._start, reader = tee(self._start)
        return reader

    def __bool__(self) -> bool:
        return any(True for _ in self)


class Cases:
    """The points of one domain, where there are `L` objects."""

    def __init__(self, domain: tuple[Node, ...], L: Node) -> None:
        self.space = Space(domain, rationals={"eps"})
        self._L = compiled(L)
        self._size_names = tree.free_symbols(L)
        on_eps = [relation for relation in domain if "eps" in tree.free_symbols(relation)]
        self._allows = compiled(tree.all_of(on_eps)) if on_eps else None
        self.smallest_first = _Kept(self._small_points())
        """Each value of the integer symbols."""
        self.typical = _Kept(self._drawn(_TYPICAL_SIZES))
        """Some cases away from the edges, where two different formulas seldom agree."""
        self.large = _Kept(self._drawn(_LARGE_SIZES))
        """Some cases beyond the reach of a sweep."""

    def _small_points(self) -> Iterator[Point]:
        with suppress(LimitError):  # no further point could be found
            yield from self.space.integer_points()

    def at(self, point: Point) -> list[Point]:
        """The point with each eps at which Q can jump, and one in each gap; simplest first."""
        if self._allows is None:
            return [point]
        found = self._allowed(point, _grid(self._steps(point)))
        return found or self._allowed(point, tuple(self.space.rational_values("eps", point)))

    def objects(self, point: Point) -> int:
        """L at a point."""
        return int(self._L(point))

    def has_every_jump(self, point: Point) -> bool:
        """Whether `at` leaves out no jump."""
        return self._allows is None or self._steps(point) <= _FINEST_GRID

    def _steps(self, point: Point) -> int:
        """delta is a multiple of 1/lcm(ell, k); this many steps go from 0 to 1 at half of that."""
        return 2 * lcm(point["ell"], self.objects(point) - point["ell"])

    def _allowed(self, point: Point, values: tuple[mpq, ...]) -> list[Point]:
        found = []
        for case in ({**point, "eps": eps} for eps in values):
            with suppress(UndefinedError):
                found += [case] if self._allows and self._allows(case) else []
        return found

    def _drawn(self, sizes: tuple[int, ...]) -> Iterator[Point]:
        seen = []
        for seed, size in enumerate(sizes):
            point = self._telling_point(size, 1 + seed % 2, Random(seed))
            if point and point not in seen:
                seen.append(point)
                yield from self._with_telling_eps(point, Random(seed))

    def _telling_point(self, size: int, least: int, rng: Random) -> Point | None:
        """A random point that the domain allows as drawn, or else the one with fewest 0s and 1s.

        Each further draw has more objects, to make room for a large family.
        """
        moved = []
        for draw in range(_DRAWS):
            likely = {name: rng.randint(least, 1 + size // 4) for name in sorted(self.space.chosen)}
            L = size + max(0, draw - _DRAWS // 2) * size // 3
            margin = L // 3 if draw < _DRAWS // 4 else 2
            likely["ell"] = rng.randint(margin, L - margin)
            likely |= dict.fromkeys(self._size_names, L)
            if point := self.space.far(size, rng, likely):
                if likely.items() <= point.items():
                    return point
                moved.append(point)
        return max(moved, key=lambda p: sum(min(p[n], 2) for n in self.space.chosen), default=None)

    def _with_telling_eps(self, point: Point, rng: Random) -> list[Point]:
        """Values of eps near the spread of delta, where Q is seldom 0 or 1."""
        if self._allows is None:
            return [point]
        steps = self._steps(point)
        reach = 2 * steps // isqrt(self.objects(point) + 2) // _EPS_AT_A_POINT + 1
        values = (rng.randint(n * reach + 1, (n + 1) * reach) for n in range(_EPS_AT_A_POINT))
        return self._allowed(point, tuple(mpq(value, steps) for value in values)) or [point]


@lru_cache(maxsize=256)
def _grid(steps: int) -> tuple[mpq, ...]:
    """The multiples of 1/steps from just below -1 to just above 1."""
    multiples: range | set[int] = range(-steps - 1, steps + 2)
    if steps > _FINEST_GRID:
        rng = Random(0)
        spans = (steps >> rng.randrange(6) for _ in range(_FINEST_GRID))
        multiples = {0, steps, *(rng.randint(-span, span) for span in spans)}
    values = (mpq(multiple, steps) for multiple in multiples)
    return tuple(
        sorted(values, key=lambda eps: (not 0 <= eps < 1, eps.denominator, abs(eps), -eps))
    )
