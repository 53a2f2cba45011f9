"""Many hypergeometric tails at neighbouring arguments, each from the one before.

A term is a table of four counts: a errors in training, b errors in control, c correct objects in
training and d in control. Let t count the splits with this table, and T those with the same
margins and at most a errors in training. Adding one object to a cell, or moving one error across
the split, maps (T, t) to (A T + B t, G t) / D with small integers A, B, G, D.
"""

from typing import TypeAlias

from gmpy2 import divexact, mpz

from exactbounds.exact.series import Integer
from exactbounds.exact.tails import PLAIN, SplitCounter

_Step: TypeAlias = tuple[Integer, Integer, Integer, Integer]  # A, B, G, D
_Table: TypeAlias = tuple[int, int, int, int]  # a, b, c, d

_LEAF = 16


class TailWalker:
    """C(L, ell) H(L, ell, m, z) for one set of arguments after another.

    A call costs a few multiplications by small numbers when its arguments are near those of the
    last, and starts afresh when they are far.

    >>> walker = TailWalker()
    >>> [int(walker.at(20 - d, 10, 6, 2 + d)) for d in range(4)]
    [58058, 58201, 38511, 19118]
    """

    def __init__(self, counter: SplitCounter = PLAIN) -> None:
        self._counter = counter
        self._table: _Table | None = None
        self._tail = mpz(0)
        self._term: mpz | None = None  # found when the first step needs it

    def at(self, L: int, ell: int, m: int, z: int) -> mpz:
        """The splits with at most z of the m objects in training; total on the integers."""
        z = min(z, m, ell)
        table = z, m - z, ell - z, L - m - ell + z
        if z < 0 or table[3] < 0:
            return mpz(0)
        start = self._table
        if start == table:
            return self._tail
        if start is None or _is_far(start, table):
            tail, term = self._counter.tail(L, ell, m, z), None
        else:
            term = self._term or self._term_at(start)
            A, B, G, D = _composed(_steps(start, table))
            tail, term = divexact(A * self._tail + B * term, D), divexact(G * term, D)
        self._table, self._tail, self._term = table, tail, term
        return tail

    def _term_at(self, table: _Table) -> mpz:
        a, b, c, d = table
        return self._counter.term(a + b + c + d, a + c, a + b, a)


def _is_far(start: _Table, end: _Table) -> bool:
    """Whether walking costs more than a fresh tail, which has about min(end) terms."""
    a, b, c, d = end
    shift = a - start[0]
    steps = abs(shift) + abs(b + shift - start[1]) + abs(c + shift - start[2])
    steps += abs(d - shift - start[3])
    return steps > 8 and 3 * steps > min(end)


def _steps(start: _Table, end: _Table) -> list[_Step]:
    """A path on which no cell is negative: cells grow, then errors move across, then cells shrink.

    A step (A, B, G, D) is undone by (D G, -D B, D A, A G); the last three loops are that, reduced.
    """
    a, b, c, d = start
    shift = end[0] - a
    steps: list[_Step] = []
    while b < end[1] + shift:
        b += 1
        steps.append(((a + b + c + d) * b, -c * b, (a + b) * (b + d), (b + d) * b))
    while c < end[2] + shift:
        c += 1
        steps.append(((a + b + c + d) * c, -b * c, (c + d) * (a + c), (a + c) * c))
    while d < end[3] - shift:
        d += 1
        steps.append(((a + b + c + d) * d, b * c, (c + d) * (b + d), (b + d) * d))
    while a < end[0]:
        steps.append(((a + 1) * (d + 1), b * c, b * c, (a + 1) * (d + 1)))
        a, b, c, d = a + 1, b - 1, c - 1, d + 1
    while a > end[0]:
        steps.append(((b + 1) * (c + 1), -(b + 1) * (c + 1), a * d, (b + 1) * (c + 1)))
        a, b, c, d = a - 1, b + 1, c + 1, d - 1
    while b > end[1]:
        L = a + b + c + d
        steps.append(((b + d) * (a + b), b * c, L * b, L * (a + b)))
        b -= 1
    while c > end[2]:
        L = a + b + c + d
        steps.append(((a + c) * (c + d), b * c, L * c, L * (c + d)))
        c -= 1
    while d > end[3]:
        L = a + b + c + d
        steps.append(((b + d) * (c + d), -b * c, L * d, L * (c + d)))
        d -= 1
    return steps


def _composed(steps: list[_Step]) -> _Step:
    """The one step that does all of these in turn."""
    if len(steps) > _LEAF:
        middle = len(steps) // 2
        first, second = _composed(steps[:middle]), _composed(steps[middle:])
        steps = [(mpz(first[0]), mpz(first[1]), mpz(first[2]), mpz(first[3])), second]
    A, B, G, D = steps[0]
    for next_A, next_B, next_G, next_D in steps[1:]:
        A, B, G, D = next_A * A, next_A * B + next_B * G, next_G * G, next_D * D
    return A, B, G, D
