"""From placements of the disputed rows to splits of all L objects."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from gmpy2 import lcm, mpq, mpz

from exactbounds.exact.binomials import binomial
from exactbounds.exact.walker import TailWalker
from exactbounds.laws.law import Algorithm, Counts
from exactbounds.laws.matrix.contest import Contest
from exactbounds.laws.matrix.tally import (
    Exact,
    Parts,
    Tally,
    exact_array,
    grouped,
    in_one_part,
    run_borders,
)
from exactbounds.matrices.error_matrix import Integers


class Spread:
    """A tally, spread over the rows on which all columns agree.

    With n1 common errors and n0 common successes, a placement with c disputed rows in control
    extends to C(n1, g) C(n0, k - c - g) splits that have g common errors in control.
    """

    def __init__(self, contest: Contest, tally: Tally | Parts) -> None:
        self.contest = contest
        self._parts = in_one_part(tally) if isinstance(tally, Tally) else tally
        self.total = binomial(*contest.splits)
        self._walker = TailWalker()
        self._known: dict[int, mpz] = {}

    @cached_property
    def tally(self) -> Tally:
        """All its lines."""
        return Tally.joined(part() for part in self._parts)

    @cached_property
    def layers(self) -> Tally:
        """The tally with each owner replaced by its number of disputed errors."""
        return self.tally._replace(owner=self.contest.errors[self.tally.owner]).merged()

    def tail(self, eps: mpq) -> mpq:
        """The share of the splits that have delta >= eps."""
        _, ways, overfitted = self.overfitting(eps)
        return mpq(np.dot(ways, overfitted)) / self.total

    def overfitting(self, eps: mpq) -> tuple[Integers, Exact, Exact]:
        """Groups of placements: their rows in control, their number, and how many extensions of
        one of them have delta >= eps. The first rises, and while it stays the same the last falls.
        """
        rows, scores, sums = self._running_sums
        needs = self._needs(scores, eps)
        borders = run_borders(self._codes(rows, needs))
        starts, ways = borders[:-1], np.diff(sums[borders])
        return rows[starts], ways, self._extensions(rows[starts], needs[starts])

    @cached_property
    def _running_sums(self) -> tuple[Integers, Integers, Exact]:
        """Rising (rows, score), and the placements before each. At any eps, a group is a run."""
        rows = scores = np.zeros(0, np.int64)
        sums, least = np.zeros(0, object), -self.contest.n * self.contest.splits.L
        for part in (make() for make in self._parts):
            keys = np.append(rows, part.rows), np.append(scores, self._scores(part) - least)
            (rows, scores), sums = grouped(keys, np.append(sums, part.ways))
        sums = np.append(0, sums)
        return rows, scores + least, np.add.accumulate(sums, out=sums)

    def _scores(self, tally: Tally) -> Integers:
        """For each line, what the disputed errors take away from ell k delta."""
        L, ell = self.contest.splits
        errors = self.contest.errors.astype(np.int64)[tally.owner]
        return np.asarray(errors * (L - ell) - tally.errors.astype(np.int64) * L)

    def shares(self, eps: mpq | None) -> dict[Algorithm, mpq]:
        """Each column's part of `tail`, by its position; with no eps, of all splits."""
        tally, positions = self.tally, self.contest.positions
        least = mpq(-1) if eps is None else eps
        needs = self._needs(self._scores(tally), least)
        (owners, rows, needs), ways = grouped((tally.owner, tally.rows, needs), tally.ways)
        splits = ways * self._extensions(rows, needs)
        (owners,), sums = grouped((owners,), splits)
        found = dict(zip(positions[owners].tolist(), sums, strict=True))
        return {
            position: mpq(found.get(position, 0)) / self.total
            for position in sorted(positions.tolist())
        }

    def mean(self) -> mpq:
        """E delta. A common error is in control with probability (k - c)/(L - n)."""
        contest, (m, c, e, ways) = self.contest, self.layers
        (L, ell), k, n1 = contest.splits, contest.splits.k, contest.common_errors
        splits = ways * self._extensions(c, np.zeros_like(c))
        control = np.dot(splits, e.astype(object))
        if n1:
            control += mpq(n1, L - contest.n) * np.dot(splits, (k - c).astype(object))
        train = np.dot(splits, (m + n1).astype(object)) - control
        return (mpq(control) / k - mpq(train) / ell) / self.total

    def counts(self) -> Counts:
        """The joint law of the training errors and the control errors."""
        n1, layers = self.contest.common_errors, self.layers
        scale = lcm(*{ways.denominator for ways in layers.ways})
        terms = {c: self._terms(c) for c in set(layers.rows.tolist())}
        length = self.contest.n + n1 + 1
        by_control = {m: np.zeros(length, object) for m in set(layers.owner.tolist())}
        for m, c, e, ways in zip(*(column.tolist() for column in layers), strict=True):
            by_control[m][e : e + len(terms[c])] += terms[c] * mpz(ways * scale)
        cells = {
            (m + n1 - control, control): line[control]
            for m, line in by_control.items()
            for control in np.flatnonzero(line).tolist()
        }
        return Counts(cells, self.total * scale)

    def _needs(self, scores: Integers, eps: mpq) -> Integers:
        """The common errors in control that give delta >= eps. Each adds L to ell k delta."""
        L, ell = self.contest.splits
        least = -int(-min(max(eps, mpq(-1)), mpq(2)) * ell * (L - ell) // 1)
        least += self.contest.common_errors * (L - ell)  # they all start in training
        return np.minimum(np.maximum(-((-least - scores) // L), 0), self.contest.common_errors + 1)

    def _codes(self, rows: Integers, needs: Integers) -> Integers:
        return rows * (self.contest.common_errors + 2) + needs

    def _extensions(self, rows: Integers, needs: Integers) -> Exact:
        """`_at_least` for each pair."""
        base, codes = self.contest.common_errors + 2, self._codes(rows, needs).tolist()
        known = self._known  # nearby values of eps ask for much the same
        self._known = {
            code: known[code] if code in known else self._at_least(*divmod(code, base))
            for code in sorted(set(codes))
        }
        return exact_array(map(self._known.__getitem__, codes))

    def _at_least(self, c: int, g: int) -> mpz:
        """The extensions of a placement with c rows that have g or more common control errors."""
        (L, ell), n, n1 = self.contest.splits, self.contest.n, self.contest.common_errors
        return self._walker.at(L - n, ell - (n - c), n1, n1 - g)

    def _terms(self, c: int) -> Exact:
        """Entry g counts the extensions with exactly g common errors in control."""
        most = min(self.contest.common_errors, self.contest.splits.k - c)
        return -np.diff(exact_array(self._at_least(c, g) for g in range(most + 2)))
