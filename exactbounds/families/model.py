"""A family: a description, and values for some of its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, cast

from exactbounds.claims import tree
from exactbounds.claims.affine import linear_part
from exactbounds.claims.linear import is_empty
from exactbounds.claims.tidying import tidy
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError
from exactbounds.exact.rationals import integer
from exactbounds.families.blocks import Block
from exactbounds.families.copies import Flat, written_out
from exactbounds.families.description import Description, described
from exactbounds.families.layout import members_of
from exactbounds.families.members import Members
from exactbounds.families.parameters import (
    definitions,
    matched_values,
    parameter_value,
    put_in,
    resolved,
    within_limit,
)
from exactbounds.symbolic.coercion import as_tree

if TYPE_CHECKING:
    from exactbounds.matrices.error_matrix import ErrorMatrix

MAX_MATRIX_CELLS = 50_000_000


class Family:
    """A set of algorithms on L objects, described by blocks and a condition on their indices.

    `errors(n)` is n objects on which every algorithm errs. On `chain(t, n, step=1)` an algorithm
    errs on the first t * step objects, and on `free(t, n)` on any t of them, for t = 0..n. With
    `copies=h` the index is a vector, and `where` may use `t[j]`, `sum(t)` and `nonzero(t)`.
    `layers=n` keeps the algorithms with at most n errors more than the best.

    >>> own = Family("errors(m), chain(t, D), free(u, r)", where="t + u <= 3")
    >>> own.parameters
    ('L', 'm', 'D', 'r')
    >>> own.at(L=12, m=2, D=4, r=3).size
    20
    """

    name: str | None = None
    """The family's name in the catalogue, if it has one."""

    def __init__(self, blocks: str, where: str | None = None, *, layers: object = None) -> None:
        if not (isinstance(blocks, str) and isinstance(where, str | None)):
            raise InputError('blocks and where are text, such as "chain(t, D)" and "t <= 3"')
        self.description = described(blocks, where if where and where.strip() else None, ())
        self.values: dict[str, int | Node] = {}
        if layers is not None:
            self.values["layers"] = parameter_value(layers, "layers")
        self._check()

    @classmethod
    def of(
        cls, description: Description, values: dict[str, int | Node], name: str | None
    ) -> Family:
        """The family with these values, which are checked against its domain."""
        family = cls.__new__(cls)
        family.description, family.values, family.name = description, values, name
        family._check()
        return family

    def at(self, /, **parameters: object) -> Family:
        """The family with numbers, or other symbols, for some of its parameters."""
        given = matched_values(parameters, self.parameters, self.values)
        if not all(isinstance(value, int) for value in given.values()):
            given = resolved(put_in(given, self._known(given)))
        values = put_in(self.values, given)
        own = (*self.description.parameters, "layers")
        values |= {name: given[name] for name in own if name in given and name not in values}
        return Family.of(self.description, values, self.name)

    def _known(self, later: Mapping[str, int | Node]) -> dict[str, int | Node]:
        """What the former parameters stand for, in values that are given later."""
        former = self.values.keys() - set(self.parameters)
        return {n: v for n, v in definitions({**self.values, **later}).items() if n in former}

    def with_ell(self, ell: object) -> tuple[Family, int | Node]:
        """The family and the size of the training set, each with what the other says put in.

        >>> Family("chain(t, D)").at(L=20, D="k").with_ell("L/4")
        (Family('chain(t, D)').at(L=20, D=15), 5)
        """
        if self.is_numeric and type(ell) is int:
            return self, ell
        given = {"ell": parameter_value("ell" if ell is None else ell, "ell")}
        size = put_in(given, self._known(given))["ell"]
        is_replaced = "ell" in self.parameters and "ell" not in tree.free_symbols(as_tree(size))
        family = self.at(ell=size) if is_replaced else self
        control = family._control_size(as_tree(size))
        return family.at(**control) if control and "k" in family.parameters else family, size

    def resolve(self, formula: Node, ell: Node) -> Node:
        """A formula, such as the threshold 1/L, with the values and this training size put in."""
        size = {} if "ell" in tree.free_symbols(ell) else {"ell": ell}
        return tree.substitute(formula, self._known(size) | size | self._control_size(ell))

    def _control_size(self, ell: Node) -> dict[str, Node]:
        """k stands for L - ell, unless those are given in terms of it."""
        size = self.L - ell
        return {} if "k" in tree.free_symbols(size) else {"k": tidy(size)}

    def _check(self) -> None:
        values, description = self.values, self.description
        numbers = {name: value for name, value in values.items() if isinstance(value, int)}
        self._hash = hash((self.name, frozenset(numbers.items())))
        self.is_numeric = numbers.keys() >= {*values, *description.parameters}
        within_limit(max(map(abs, numbers.values()), default=0))
        if numbers.get("layers", 0) < 0:
            raise InputError(f"need layers >= 0, but layers = {numbers['layers']}")
        if numbers.get("L", 1) < 1:
            raise InputError(f"need L >= 1, but L = {numbers['L']}")
        for measure, value in description.fractional:
            if value.symbols <= numbers.keys():
                integer(value(numbers), f"the block's {measure}")
        for relation, holds in description.tests:
            if (self.is_numeric or holds.symbols <= numbers.keys()) and not holds(numbers):
                names = [name for name in description.parameters if name in holds.symbols]
                facts = ", ".join(f"{name} = {numbers[name]}" for name in names)
                raise InputError(f"need {relation}" + f", but {facts}" * bool(facts))
        if not self.is_numeric:
            self._check_symbols()

    def _check_symbols(self) -> None:
        if clash := {*self.description.indices, "eps"}.intersection(self.parameters):
            raise InputError(f"{min(clash)} has a meaning of its own here; use another letter")
        if is_empty(linear_part(self.domain)):
            raise InputError(f"the domain has no points: {', '.join(map(str, self.domain))}")

    @property
    def parameters(self) -> tuple[str, ...]:
        """The symbols that have no number yet."""
        names: list[str] = []
        for name in (*self.description.parameters, *self.values):
            value = self.values.get(name, tree.Symbol(name))
            names += [] if isinstance(value, int) else sorted(tree.free_symbols(value))
        return tuple(dict.fromkeys(names))

    @property
    def L(self) -> Node:
        """The number of objects."""
        return tree.substitute(tree.Symbol("L"), self.values)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """The blocks, with the values put in."""
        return tuple(block.at(self.values) for block in self.description.blocks)

    @cached_property
    def where(self) -> Node | None:
        """The condition, with the values put in. It does not include `layers`."""
        where = self.description.where
        return where and tree.substitute(where, self.values)

    @property
    def layers(self) -> Node | None:
        """How many errors more than the best an algorithm may have, if that is limited."""
        layers = self.values.get("layers")
        return tree.number(layers) if isinstance(layers, int) else layers

    @cached_property
    def domain(self) -> tuple[Node, ...]:
        """The relations that the remaining parameters must satisfy."""
        relations = [tidy(tree.substitute(r, self.values)) for r in self.description.conditions]
        relations += [tree.compare(self.layers, ">=", 0)] if self.layers else []
        return tuple(dict.fromkeys(r for r in relations if tree.free_symbols(r)))

    def flat(self) -> Flat:
        """The blocks and the condition with all copies written out."""
        return written_out(self.blocks, self.where)

    def require_numbers(self, purpose: str) -> Mapping[str, int]:
        """The values of the parameters, which must all be numbers."""
        if not self.is_numeric:
            raise InputError(f"{purpose} needs a number for {', '.join(self.parameters)}")
        return cast(Mapping[str, int], self.values)

    @cached_property
    def members(self) -> Members:
        """The graph of the index vectors."""
        return members_of(self.description, self.require_numbers("counting the members"))

    @property
    def size(self) -> int:
        """The number of algorithms, found without listing them."""
        return self.members.size

    def matrix(self) -> ErrorMatrix:
        """The error matrix: the blocks' objects in order, then the rest; the best column first.

        Among equally good columns, errors in an earlier block, or earlier in it, come first.
        """
        L = self.require_numbers("the matrix")["L"]
        if self.size * L > MAX_MATRIX_CELLS:
            raise LimitError(f"the matrix would have more than {MAX_MATRIX_CELLS:,} cells")
        # Matrices stand above families and need NumPy, so they are loaded on demand.
        matrices = import_module("exactbounds.matrices.error_matrix")
        columns = [column for _, column in self.members.columns(L)]
        return cast("ErrorMatrix", matrices.ErrorMatrix.from_columns(columns))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Family) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return self._hash

    def _identity(self) -> tuple[object, ...]:
        return self.name, self.description.blocks, self.description.where, self.values

    def __reduce__(self) -> tuple[object, ...]:
        return Family.of, (self.description, self.values, self.name)

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self._ordered_values())
        blocks, where = self._text()
        title = self.name or blocks + f" where {where}" * bool(where)
        return title + f" ({values})" * bool(values)

    def __repr__(self) -> str:
        values = ", ".join(
            f"{name}={value if isinstance(value, int) else str(value)!r}"
            for name, value in self._ordered_values()
        )
        if self.name:
            return f"family({self.name!r}{f', {values}' * bool(values)})"
        blocks, where = self._text()
        call = f"Family({blocks!r}{f', where={where!r}' * bool(where)})"
        return call + f".at({values})" * bool(values)

    def _text(self) -> tuple[str, str]:
        return ", ".join(map(str, self.description.blocks)), str(self.description.where or "")

    def _ordered_values(self) -> list[tuple[str, int | Node]]:
        names = (*self.description.parameters, "layers")
        return [(name, self.values[name]) for name in names if name in self.values]
