"""What a formula may stand for: Q, P or the EOF of one family under one method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.operations import Value
from exactbounds.claims.tree import Node
from exactbounds.errors import LimitError, UnfinishedError, unknown_name
from exactbounds.families.catalogue import stated_values
from exactbounds.families.model import Family
from exactbounds.laws.dispatch import overfitting
from exactbounds.laws.law import Law

if TYPE_CHECKING:
    from exactbounds.laws.derived import Formulas

QUANTITIES = ("Q", "EOF", "P")

_ELL = tree.Symbol("ell")


def checked_quantity(quantity: object) -> str:
    """One of `QUANTITIES`, in its standard spelling."""
    name = str(quantity).upper()
    if name not in QUANTITIES:
        raise unknown_name("quantity", quantity, QUANTITIES)
    return name


@dataclass(frozen=True, eq=False)
class Target:
    """One quantity of one family. `target` makes each once, so that its values are kept."""

    family: Family
    method: str
    quantity: str

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The family's symbols."""
        return self.family.parameters

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The family's symbols, other than the number of objects."""
        return tuple(name for name in self.family.parameters if tree.Symbol(name) != self.family.L)

    @cached_property
    def index_ranges(self) -> tuple[tuple[str, Node, Node], ...]:
        """For P, each index that names an algorithm, with its limits."""
        if self.quantity != "P":
            return ()
        from exactbounds.laws.derived import Formulas

        return Formulas(self.family, None, self.method).index_ranges

    @cached_property
    def roles(self) -> dict[str, Node]:
        """What a letter can mean, by its usual name: k is L - ell, and a fixed h is its value."""
        symbols = [*self.symbols, *(name for name, _, _ in self.index_ranges)]
        return {
            "L": self.family.L,
            "ell": _ELL,
            "k": self.family.L - _ELL,
            **{name: tree.substitute(tree.Symbol(name), self.family.values) for name in self.fixed},
            **{name: tree.Symbol(name) for name in symbols + ["eps"] * (self.quantity == "Q")},
        }

    @cached_property
    def fixed(self) -> frozenset[str]:
        """The parameters to which the family has given a value."""
        return frozenset(self.family.values).difference(self.family.parameters)

    @cached_property
    def copies(self) -> frozenset[str]:
        """The symbols, such as h, that say how many times a block is repeated."""
        return tree.free_symbols(*(block.copies for block in self.family.blocks if block.copies))

    @cached_property
    def domain(self) -> tuple[Node, ...]:
        """Where the quantity has a meaning, with at least one copy of each block."""
        L = self.family.L
        most = tree.Num(L.value - 1) if isinstance(L, tree.Num) else L - 1
        ranges: list[tuple[Node, ...]] = [(tree.Num(1), _ELL, most)]
        ranges += [(lo, tree.Symbol(name), hi) for name, lo, hi in self.index_ranges]
        sizes, *indices = (tree.ascending(*sides) for sides in ranges)
        stronger = {
            tree.compare(count, ">=", 0): tree.compare(count, ">=", 1)
            for count in map(tree.Symbol, self.copies)
        }
        return (
            sizes,
            *(stronger.get(relation, relation) for relation in self.family.domain),
            *self._has_a_member(),
            *indices,
        )

    def _has_a_member(self) -> tuple[Node, ...]:
        """What the derived formula needs besides: that a condition of one's own can be met."""
        if self.family.name is None and self.family.where is not None:
            from exactbounds.laws.derived import Formulas

            with suppress(LimitError, UnfinishedError):  # no formula, and so no proof
                return _further_conditions(Formulas(self.family, None, self.method))
        return ()

    @cached_property
    def _selection_formula(self) -> Node:
        return next(derivation(self, {}))

    def value(self, case: Mapping[str, Value]) -> Value:
        """The true value at one point. Q and the EOF are counted, with no formula involved."""
        if self.quantity == "P":
            return compiled(self._selection_formula)(case)
        law = _law(self, case["ell"], *(case[name] for name in self.symbols))
        return law.tail(case["eps"]) if self.quantity == "Q" else law.mean()

    @property
    def subject(self) -> str:
        """Such as "the randomized unimodal chain", which is said of Q, or "the EOF of ..."."""
        name = "single algorithm" if self.family.name == "single" else self.family.name or "family"
        prefix = {"Q": "", "P": "P of ", "EOF": "the EOF of "}[self.quantity]
        suffix = ", cut to its lowest layers" if self.family.layers else ""
        return f"{prefix}the {self.method} {name.replace('-', ' ')}{suffix}"

    @property
    def label(self) -> str:
        """The family, without the values that go without saying."""
        if self.family.name is None:
            return str(self.family)
        values = ", ".join(f"{n} = {v}" for n, v in stated_values(self.family).items())
        return self.family.name + f" ({values})" * bool(values)

    def __reduce__(self) -> tuple[object, ...]:
        return target, (self.family, self.method, self.quantity)


@lru_cache(maxsize=512)
def target(family: Family, method: str, quantity: str) -> Target:
    """The one `Target` of these."""
    return Target(family, method, quantity)


@lru_cache(maxsize=20_000)
def _law(of: Target, ell: int, *values: int) -> Law:
    family = of.family.at(**dict(zip(of.symbols, values, strict=True)))
    law: Law = overfitting(family, ell, of.method)
    return law


def derivation(of: Target, numbers: Mapping[str, int]) -> Iterator[Node]:
    """Yield the derived formula, with these numbers for some parameters; for `last_within`.

    Its `given` is what it needs beyond the family's domain.
    """
    from exactbounds.laws.derived import Formulas

    formulas = Formulas(of.family.at(**numbers), None, of.method)
    formula = {"Q": formulas.Q, "P": formulas.P, "EOF": formulas.eof}[of.quantity]()
    yield formula.with_given(_further_conditions(formulas))


def _further_conditions(formulas: Formulas) -> tuple[Node, ...]:
    _sizes, *others = formulas.domain
    return tuple(relation for relation in others if relation not in formulas.family.domain)
