"""The terms of the published bounds. Each counts splits on which its algorithms could overfit.

All of them demand that u objects, on which the algorithms are right, lie in training, and that q
objects, on which they err, lie in control.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gmpy2 import mpq, mpz

from exactbounds.exact.binomials import binomial
from exactbounds.exact.splits import Splits
from exactbounds.exact.tails import PLAIN, SplitCounter
from exactbounds.exact.walker import TailWalker


class Layer:
    """The algorithms with so many errors: they overfit with at most `threshold` in training."""

    def __init__(self, splits: Splits, errors: int, threshold: int, walker: TailWalker) -> None:
        self.splits, self.errors, self.threshold = splits, errors, threshold
        self.tail = walker.at
        self._known: dict[tuple[int, int], mpz] = {}

    @staticmethod
    def at(splits: Splits, eps: mpq, counter: SplitCounter = PLAIN) -> Callable[[int], Layer]:
        """The layers at this eps, by their number of errors. They share one walker."""
        walker = TailWalker(counter)

        def layer(errors: int) -> Layer:
            threshold = min(max(splits.threshold(errors, eps), -1), errors)
            return Layer(splits, errors, threshold, walker)

        return layer

    def overfitting(self, u: int, q: int) -> mpz:
        """The splits on which an algorithm overfits, with u objects in training, q in control."""
        if (u, q) not in self._known:
            L, ell = self.splits
            self._known[u, q] = self.tail(L - u - q, ell - u, self.errors - q, self.threshold)
        return self._known[u, q]


@dataclass(frozen=True)
class Term:
    """One algorithm, as in the splitting-connectivity bound."""

    errors: int
    u: int = 0
    q: int = 0

    @property
    def place(self) -> tuple[int, int, int]:
        """An order in which one tail is a few steps from the last."""
        return self.errors, self.u, -self.q if self.u % 2 else self.q

    def count(self, layer: Layer) -> mpz:
        """The number of splits."""
        return layer.overfitting(self.u, self.q)

    def part(self, layer: Layer) -> mpz:
        """A number that is at most `count` and takes only one tail."""
        return self.count(layer)


@dataclass(frozen=True)
class IntervalTerm(Term):
    """The algorithms that err on any rho of r objects and agree elsewhere (Frey 2013, (3))."""

    r: int = 0
    rho: int = 0

    def count(self, layer: Layer) -> mpz:
        return sum((self._with(j, layer) for j in range(self.r + 1)), mpz(0))

    def part(self, layer: Layer) -> mpz:
        return self._with(self.r * layer.splits.ell // layer.splits.L, layer)

    def _with(self, j: int, layer: Layer) -> mpz:
        """With j of the r objects in training, the best puts max(0, rho - r + j) errors there."""
        (L, ell), r, rho = layer.splits, self.r, self.rho
        others, common = L - self.u - self.q - r, self.errors - rho - self.q
        threshold = layer.threshold - max(0, rho - r + j)
        return binomial(r, j) * layer.tail(others, ell - self.u - j, common, threshold)


@dataclass(frozen=True)
class BallTerm(Term):
    """The algorithms that move at most `moves` errors of a centre elsewhere (Frey 2013, (2))."""

    moves: int = 0

    def count(self, layer: Layer) -> mpz:
        """The best moves errors out of training, as far as the control set has room for them."""
        if layer.threshold < max(0, self.errors - layer.splits.k):
            return mpz(0)
        (L, ell), u, q = layer.splits, self.u, self.q
        return layer.tail(L - u - q, ell - u, self.errors - q, layer.threshold + self.moves)


@dataclass(frozen=True)
class LeastTerm(Term):
    """A cluster taken `together` or `apart`, whichever gives the smaller count at this eps."""

    together: tuple[Term, ...] = ()
    apart: tuple[Term, ...] = ()

    def count(self, layer: Layer) -> mpz:
        return min(sum(term.count(layer) for term in way) for way in (self.together, self.apart))
