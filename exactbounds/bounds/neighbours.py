"""The errors, upper connectivity u and inferiority q of a family's member, as formulas.

Each has a form that is always right. A shorter one is used where linear arithmetic proves it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from exactbounds.bounds.axes import Axis, Layout, Stretch, Values
from exactbounds.claims import tree
from exactbounds.claims.tidying import tidy
from exactbounds.claims.tree import Iverson, Node, Num, Symbol, compare
from exactbounds.errors import UnfinishedError
from exactbounds.families.model import Family
from exactbounds.laws.derived.membership import may_hold
from exactbounds.laws.derived.structure import Structure
from exactbounds.prover.rewriting.regions import assumptions

_ZERO, _ONE = Num(0), Num(1)


class Neighbourhood:
    """Questions about the member at a point of one stretch of each axis."""

    def __init__(self, family: Family, layout: Layout, given: Sequence[Node]) -> None:
        self.layout, self._family, self._context = layout, family, assumptions(given)
        self._variables = [name for axis in layout.axes for name in (axis.steps, axis.used) if name]
        self._taken = {*family.parameters, *self._variables, "ell", "eps"}
        self._twins = {name: self._fresh(name) for name in self._variables}
        self._here = {name: Symbol(name) for name in self._variables}

    def errors(self, stretches: Sequence[Stretch]) -> Node:
        """The number of errors."""
        return self.layout.fixed + self._extra(_values(stretches))

    def membership(self, stretches: Sequence[Stretch]) -> Node:
        """1 if the point is a member, else 0."""
        return self._indicator(self._member(_values(stretches)), _box(stretches))

    def u(self, stretches: Sequence[Stretch]) -> Node:
        """The number of objects on which one more error gives a member."""
        values = _values(stretches)
        known, terms = [*_box(stretches), *self._member(values)], []
        for axis, stretch in zip(self.layout.axes, stretches, strict=True):
            single = self._indicator([compare(axis.block.step, "==", 1)], known)
            for ways, shift in stretch.ups:
                moved = {name: value + shift.get(name, 0) for name, value in values.items()}
                terms.append(single * ways * self._indicator(self._member(moved), known))
        return tidy(tree.add(terms))

    def q(self, stretches: Sequence[Stretch]) -> Node:
        """The number of objects on which the member errs and some member inside it does not."""
        return tree.substitute(tree.add(map(self._mendable, self.layout.axes)), _values(stretches))

    def _mendable(self, axis: Axis) -> Node:
        t = Symbol(axis.steps)
        if axis in self._closed:
            return t * axis.block.step
        if axis.block.copies:
            raise UnfinishedError(
                f"lowering {t} can leave the family, so give the number of copies"
            )
        if axis.block.kind == "free":
            return t * self._has_lower(axis, t - 1)
        v = self._fresh("v")
        return tree.Sum(self._has_lower(axis, Symbol(v)), v, _ZERO, t - 1) * axis.block.step

    def _has_lower(self, axis: Axis, most: Node) -> Node:
        """1 if some member's indices are nowhere larger, and that of `axis` is at most `most`."""
        loose = [other.steps for other in self.layout.axes if other not in self._closed]
        tops = {name: most if name == axis.steps else Symbol(name) for name in loose}
        names = self._twins
        floor = dict.fromkeys(self._variables, _ZERO)
        lower = self._where(floor | {name: Symbol(names[name]) for name in loose})
        known = [*self._inside, *self._where(self._here), compare(most, "<", Symbol(axis.steps))]
        known += [tree.ascending(_ZERO, Symbol(names[name]), tops[name]) for name in loose]
        if self._impossible([*known, *lower]):
            return _ZERO
        for guess in (tops, tops | {axis.steps: _ZERO}):
            if self._implied(witness := self._where(floor | guess), [*known, *lower]):
                return self._indicator(witness, known)
        count: Node = Iverson(tree.all_of(lower))
        for name in loose:
            count = tree.Sum(count, names[name], _ZERO, tops[name])
        return Iverson(compare(count, ">", 0))

    @cached_property
    def _closed(self) -> list[Axis]:
        """The axes along which a step back never leaves the family."""
        return [axis for axis in self.layout.axes if self._is_closed(axis)]

    def _is_closed(self, axis: Axis) -> bool:
        t, known = Symbol(axis.steps), [*self._inside, *self._where(self._here)]
        n = Symbol(axis.used) if axis.used else _ZERO
        steps: list[tuple[Node, Values]] = [(compare(t, ">", n), {axis.steps: t - 1})]
        if axis.used:
            steps.append((compare(n, ">", 0), {axis.steps: t - 1, axis.used: n - 1}))
        return all(
            self._implied(self._where({**self._here, **to}), [*known, if_]) for if_, to in steps
        )

    @cached_property
    def _inside(self) -> list[Node]:
        """What every point satisfies, whatever its stretch."""
        sizes = {axis.steps: axis.block.size for axis in self.layout.axes if not axis.block.copies}
        tops = [compare(Symbol(name), "<=", size) for name, size in sizes.items()]
        return [*tops, *(compare(Symbol(name), ">=", 0) for name in self._variables)]

    def _where(self, values: Values) -> list[Node]:
        return [tree.substitute(part, values) for part in self.layout.where]

    def _extra(self, values: Values) -> Node:
        return tree.add(values[axis.steps] * axis.block.step for axis in self.layout.axes)

    def _member(self, values: Values) -> list[Node]:
        """The condition, and that no member has over `layers` errors fewer."""
        if (layers := self._family.layers) is None:
            return self._where(values)
        return [
            *self._where(values),
            compare(self._extra(values), "<=", self._least + layers),
        ]

    @cached_property
    def _least(self) -> Node:
        """The errors of the best member, beyond those that all share."""
        if self._implied(self._where(dict.fromkeys(self._variables, _ZERO)), []):
            return _ZERO
        for axis in self.layout.axes:
            if axis.block.kind == "chain" and axis not in self._closed:
                raise UnfinishedError(
                    f"no formula with layers: the condition is not closed, since lowering "
                    f"{axis.steps} can break it; give a number for every parameter"
                )
        return Structure(self._family, Symbol("ell"), "pessimistic").least.tree

    def _fresh(self, wanted: str) -> str:
        self._taken.add(name := tree.fresh_name(wanted, self._taken))
        return name

    def _indicator(self, relations: Sequence[Node], known: Sequence[Node]) -> Node:
        """1 where all the relations hold, without the parts that `known` settles."""
        if self._impossible([*known, *relations]):
            return _ZERO
        kept = []
        for relation in relations:
            if not self._implied([relation], known):
                options = relation.parts if isinstance(relation, tree.Or) else [relation]
                kept.append(tree.any_of(o for o in options if not self._impossible([*known, o])))
        return Iverson(tree.all_of(kept)) if kept else _ONE

    def _implied(self, relations: Sequence[Node], known: Sequence[Node]) -> bool:
        return all(self._impossible([*known, tree.Not(relation)]) for relation in relations)

    def _impossible(self, relations: Sequence[Node]) -> bool:
        """True if the relations were shown to have no common point."""
        return not may_hold(tree.all_of(relations), self._context)


def _values(stretches: Sequence[Stretch]) -> Mapping[str, Node]:
    return {name: value for stretch in stretches for name, value in stretch.values.items()}


def _box(stretches: Sequence[Stretch]) -> list[Node]:
    return [
        tree.ascending(low, Symbol(name), high)
        for each in stretches
        for name, low, high in each.ranges
    ]
