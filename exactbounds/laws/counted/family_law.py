"""What the law of a numeric family has beyond that of a matrix: its family, and formulas in eps."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from exactbounds.claims.tree import Node
from exactbounds.exact.splits import Splits
from exactbounds.families.model import Family
from exactbounds.laws.counted.forms import Shape
from exactbounds.laws.law import Law

if TYPE_CHECKING:
    from exactbounds.laws.derived import DerivedLaw


class Setting(NamedTuple):
    """A family and a method. Beyond the shape's form, all algorithms have m errors in common."""

    family: Family
    method: str
    shape: Shape
    m: int


class FamilyLaw(Law):
    """The law of a family with numbers for all parameters and for ell."""

    def __init__(self, setting: Setting, splits: Splits) -> None:
        self.family, method, self.shape, self.m = self.setting = setting
        Law.__init__(self, splits, method)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.setting, self.splits)  # not all that is computed can be pickled

    @cached_property
    def derived(self) -> DerivedLaw:
        """The same law, as formulas."""
        from exactbounds.laws.derived import DerivedLaw

        return DerivedLaw(self.family, self.ell, self.method)

    @property
    def domain(self) -> tuple[Node, ...]:
        """No relations, since no parameter is left to satisfy any."""
        return ()

    def Q(self, eps: Any = None) -> Any:
        """The probability of overfitting, Q = P[delta >= eps], for any rational eps.

        It is a `Fraction`, or a SymPy expression if eps is left out or is a symbol.

        >>> import exactbounds as eb
        >>> law = eb.overfitting(eb.family("monotone-chain", L=4, m=1, D=1), ell=2)
        >>> law.Q("1/2"), eb.evaluate(law.Q(), eps="1/2")
        (Fraction(1, 2), Fraction(1, 2))
        """
        return self.derived.Q(eps) if _is_symbolic(eps) else Law.Q(self, eps)

    def contribution(self, eps: Any = None) -> Any:
        """{indices: P[they are chosen and delta >= eps]}; a formula if eps is not a number."""
        return self.derived.contribution(eps) if _is_symbolic(eps) else super().contribution(eps)

    def P(self) -> Any:
        """The probability that one algorithm is chosen, as a formula in the family's indices."""
        return self.derived.P()

    def __repr__(self) -> str:
        return f"overfitting({self.family!r}, ell={self.ell}, method={self.method!r})"


def _is_symbolic(eps: object) -> bool:
    if isinstance(eps, str):
        return eps == "eps"
    return eps is None or isinstance(eps, Node) or bool(getattr(eps, "free_symbols", None))
