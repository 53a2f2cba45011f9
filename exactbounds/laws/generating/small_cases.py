"""A symbolic system of rules against the method itself, split by split, on small families."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from gmpy2 import mpq

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node, Symbol, call
from exactbounds.errors import LimitError, UndefinedError
from exactbounds.families.model import Family
from exactbounds.laws.generating.rules import Rule, is_event
from exactbounds.prover.verdict import Status

MAX_INSTANCES = 10_000
_SPLIT, _OBJECT = "the split", "an object"  # no claim text can spell these names


class Failure(NamedTuple):
    """A split on which the rules are wrong, and how."""

    status: Status
    story: str


class SplitTester:
    """The rules, compiled once. A set of objects is a bit mask, the first object lowest."""

    def __init__(self, family: Family, rules: Sequence[Rule], method: str | None) -> None:
        """With no method, only identity (4.2) is tested."""
        self.family, self.method = family, method
        self.blocks = family.flat().blocks
        self.rules = [(rule, compiled(self._on_bits(rule.when))) for rule in rules]

    def _offset(self, name: str) -> Node:
        position = [block.index for block in self.blocks].index(name)
        return tree.add(block.objects for block in self.blocks[:position])

    def _size(self, name: str) -> Node:
        return next(block.objects for block in self.blocks if block.index == name)

    def _on_bits(self, node: Node) -> Node:
        """The indicator as arithmetic on the mask of the split; a missing object has no value."""
        if not (isinstance(node, tree.Call) and is_event(node)):
            return node.rebuilt(map(self._on_bits, node.children))
        name, i = str(node.args[0]), Symbol(_OBJECT)
        shifted = Symbol(_SPLIT) / tree.Num(2) ** (self._offset(name) + i - 1)
        bit = call("floor", shifted) - 2 * call("floor", shifted / 2)
        if node.name == "exactly":
            trained = tree.Sum(bit, _OBJECT, tree.Num(1), self._size(name))
            return tree.Iverson(tree.compare(trained, "==", node.args[1]))
        exists = tree.Iverson(tree.ascending(tree.Num(1), i, self._size(name)))
        placed = bit if node.name == "train" else 1 - bit
        return tree.Product(placed / exists, _OBJECT, *node.args[1:])

    def failure(self, point: Mapping[str, int]) -> Failure | None:
        """The first split at these parameters on which the rules are wrong, if there is one."""
        family = self.family.at(**{name: point[name] for name in self.family.parameters})
        L = family.require_numbers("a small case")["L"]
        members = [int(column[::-1], 2) for _, column in family.members.columns(L)]
        for objects in combinations(range(L), point["ell"]):
            split = sum(1 << i for i in objects)
            start = f"with training set {self._names(split, point)}"
            try:
                said = self._weights({**point, _SPLIT: split})
            except UndefinedError:
                return Failure("undefined", f"{start}, a rule has no value or names no object")
            if story := self._story(said, self._chosen(members, split), point):
                return Failure("refuted", f"{start}, {story}")
        return None

    def _chosen(self, members: list[int], split: int) -> int:
        sign = -1 if self.method == "pessimistic" else 1
        return min(members, key=lambda a: ((a & split).bit_count(), sign * a.bit_count()))

    def _story(self, said: Mapping[int, mpq], chosen: int, point: Mapping[str, int]) -> str:
        if self.method is None:
            total = sum(said.values())
            return "" if total == 1 else f"the indicators add up to {total}"
        for errors in sorted({chosen, *said}):
            if (weight := said.get(errors, 0)) != (errors == chosen):
                other = f"the one that errs on {self._names(errors, point)}"
                return (
                    f"the {self.method} method chooses the algorithm that errs on "
                    f"{self._names(chosen, point)}, but the rules give {weight} to "
                    f"{'it' if errors == chosen else other}"
                )
        return ""

    def _weights(self, point: Mapping[str, int]) -> dict[int, mpq]:
        """The value of the rules for each error vector that they mention."""
        weights: dict[int, mpq] = {}
        fixed = sum(mask for block, mask in self._masks(point) if block is None)
        for rule, indicator in self.rules:
            for values in _assignments(rule, point):
                errors = fixed
                for name, lo, hi in rule.errors.values():
                    first, last, start = (_whole(n, values) for n in (lo, hi, self._offset(name)))
                    if first <= last and not 1 <= first <= last <= _whole(self._size(name), values):
                        raise UndefinedError(f"{name} has no objects {first}..{last}")
                    errors |= sum(1 << start + i - 1 for i in range(first, last + 1))
                weights[errors] = weights.get(errors, 0) + indicator(values)
        return weights

    def _masks(self, point: Mapping[str, int]) -> Iterator[tuple[str | None, int]]:
        start = 0
        for block in self.blocks:
            size = _whole(block.objects, point)
            yield block.index, (1 << size) - 1 << start
            start += size

    def _names(self, objects: int, point: Mapping[str, int]) -> str:
        """A set of objects in words: `t[2]` in block t, `common[1]`, or `other[1]`."""
        names: list[str] = []
        for index, mask in self._masks(point):
            label = index or "common"
            seen = sum(name.startswith(f"{label}[") for name in names)
            names += [f"{label}[{seen + i + 1}]" for i in range(mask.bit_count())]
        names += [f"other[{i + 1}]" for i in range(objects.bit_length() - len(names))]
        return "{" + ", ".join(name for i, name in enumerate(names) if objects >> i & 1) + "}"


def _whole(node: Node, point: Mapping[str, int]) -> int:
    value = compiled(node)(point)
    if value != int(value):
        raise UndefinedError(f"{node} is no integer")
    return int(value)


def _assignments(rule: Rule, point: Mapping[str, int]) -> list[Mapping[str, int]]:
    """The point with each choice of values for the rule's indices."""
    points = [point]
    for name, lo, hi in rule.indices:
        every = ({**p, name: v} for p in points for v in range(_whole(lo, p), _whole(hi, p) + 1))
        if len(points := list(islice(every, MAX_INSTANCES + 1))) > MAX_INSTANCES:
            raise LimitError(f"a rule has more than {MAX_INSTANCES:,} instances on a small family")
    return points
