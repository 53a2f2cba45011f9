"""The law of a family with symbols among its parameters, as SymPy expressions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NoReturn

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, UnfinishedError
from exactbounds.exact.rationals import fraction
from exactbounds.families.model import Family
from exactbounds.laws.derived.formulas import Formulas
from exactbounds.laws.derived.limits import Limits
from exactbounds.laws.derived.theorem import DEFAULT_SECONDS, Theorem, theorem
from exactbounds.printing.notebook import notebook_latex
from exactbounds.symbolic.coercion import own_symbols


class DerivedLaw:
    """The law of a family in which any of the parameters, ell and eps may be symbols.

    Every formula is derived from the family's blocks and holds on the whole of `domain`.
    `trees` gives the same formulas as claim trees, without SymPy.

    >>> import exactbounds as eb
    >>> law = eb.overfitting(eb.family("monotone-chain"))
    >>> law.domain
    (1 <= ell <= L - 1, m >= 0, D >= 0, m + D <= L)
    >>> eb.evaluate(law.Q(), L=4, ell=2, m=1, D=1, eps="1/2")
    Fraction(1, 2)
    """

    def __init__(self, family: Family, ell: object = None, method: str = "pessimistic") -> None:
        self.trees = Formulas(family, ell, method)
        self.family, self.ell, self.method = self.trees.family, self.trees.ell, self.trees.method

    @property
    def domain(self) -> tuple[Node, ...]:
        """The relations under which the formulas hold; `prove` takes them as `given`."""
        return self.trees.domain

    @property
    def indices(self) -> tuple[str, ...]:
        """The letters by which `P` names an algorithm."""
        return tuple(each.name for each in self.trees.index_ranges)

    def Q(self, eps: object = None) -> Any:
        """The probability of overfitting, P[delta >= eps], for any rational eps."""
        return self._shown(self.trees.Q(eps), eps)

    def P(self) -> Any:
        """The probability that one algorithm is chosen, in `indices`."""
        return self._shown(self.trees.P())

    def joint(self) -> Any:
        """The probability of `train` training errors and `control` control errors."""
        return self._shown(self.trees.joint())

    def extra_errors(self) -> Any:
        """The probability that the chosen algorithm makes `d` errors more than the best one."""
        return self._shown(self.trees.extra_errors())

    def selection(self) -> Any:
        """The probability that the chosen algorithm has given values of the family's indices."""
        return self._shown(self.trees.selection())

    def contribution(self, eps: object = None) -> Any:
        """The share of Q that falls to the algorithms with given values of the indices."""
        return self._shown(self.trees.contribution(eps), eps)

    def eof(self) -> Any:
        """The mean overfitting, E delta, in closed form where the sums collapse."""
        return self._shown(self.trees.eof())

    def expect(self, expression: Any) -> Any:
        """The mean of an expression in train, control and delta; also in k and any parameter."""
        return self._shown(self.trees.expect(expression), expression)

    def quantile(self, p: object) -> NoReturn:
        """A quantile has no formula; this says which numbers it needs."""
        missing = ", ".join(self.trees.parameters) or "ell"
        raise InputError(f"the quantile at {p} needs a number for {missing}")

    def limit(self, ratio: object = None) -> LimitLaw:
        """The law as L grows with ell/L = `ratio`, which is the symbol p if left out.

        >>> import exactbounds as eb
        >>> limit = eb.overfitting(eb.family("monotone-chain")).limit("1/2")
        >>> [str(eb.evaluate(limit.P(), D=3, t=t)) for t in range(4)]
        ['1/2', '1/4', '1/8', '1/8']
        """
        return LimitLaw(Limits(self.trees, ratio), own_symbols(ratio))

    def theorem(self, seconds: float = DEFAULT_SECONDS) -> Theorem:
        """The hypotheses, P, Q and the mean, with the prover's verdicts; `seconds` for each."""
        return theorem(self.trees, seconds)

    def __repr__(self) -> str:
        return f"overfitting({self.family!r}, ell={str(self.ell)!r}, method={self.method!r})"

    def _repr_latex_(self) -> str | None:
        try:
            return notebook_latex(self.trees.Q(), left=rf"Q_\varepsilon^{{\text{{{self.method}}}}}")
        except UnfinishedError:
            return None

    def _shown(self, node: Node, *given: object) -> Any:
        if not (self.trees.parameters or tree.free_symbols(node)):
            return fraction(compiled(node)({}))
        return _as_sympy(node, own_symbols(*given))


class LimitLaw:
    """The probabilities of a law as L grows; `trees` gives them as claim trees."""

    def __init__(self, trees: Limits, own: Iterable[Any]) -> None:
        self.trees, self._own = trees, list(own)

    @property
    def ratio(self) -> Any:
        """The limit of ell/L. Its symbols are real, unless they are the caller's own."""
        return self._shown(self.trees.ratio)

    def P(self) -> Any:
        """The limit of the law's `P`, for fixed indices."""
        return self._shown(self.trees.P())

    def extra_errors(self) -> Any:
        """The limit of the law's `extra_errors`, for a fixed d."""
        return self._shown(self.trees.extra_errors())

    def _shown(self, node: Node) -> Any:
        from exactbounds.symbolic.letters import Letter

        reals = [Letter(name, real=True) for name in tree.free_symbols(self.trees.ratio)]
        return _as_sympy(node, [*reals, *self._own])


def _as_sympy(node: Node, own: Iterable[Any]) -> Any:
    from exactbounds.symbolic.conversion import to_sympy

    return to_sympy(node, own)
