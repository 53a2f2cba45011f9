"""One rule of a symbolic system: an algorithm, and the indicator that it is chosen.

In the tree, `Call("train", (t, lo, hi))` is 1 when the objects lo..hi of block t all lie in
training, `Call("control", ...)` likewise, and `Call("exactly", (t, s))` when s of them train.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from itertools import product
from math import prod
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.ranges import IndexRange
from exactbounds.claims.text import Parser, Token
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError, unknown_name

MAX_TERMS = 1000
EVENTS = ("train", "control", "exactly")


class Objects(NamedTuple):
    """The objects lo..hi of a block, counted from 1; none if hi < lo."""

    block: str
    lo: Node
    hi: Node

    @property
    def size(self) -> Node:
        """How many they are."""
        return tree.call("Max", 0, self.hi - self.lo + 1)


class Term(NamedTuple):
    """The sum over `indices` of a coefficient times the indicator of several events."""

    indices: tuple[IndexRange, ...] = ()
    factors: tuple[Node, ...] = ()
    events: tuple[tree.Call, ...] = ()

    def placed(self, where: str) -> list[Objects]:
        """The objects that must lie in `train` or in `control`."""
        return [Objects(str(e.args[0]), *e.args[1:]) for e in self.events if e.name == where]

    @property
    def counted(self) -> list[tuple[str, Node]]:
        """(block, its number of training objects) for each `exactly`."""
        return [(str(e.args[0]), e.args[1]) for e in self.events if e.name == "exactly"]


class Rule(NamedTuple):
    """For each value of `indices`, the algorithm that errs on `errors` is chosen `when`."""

    errors: Mapping[str, Objects]
    when: Node
    indices: tuple[IndexRange, ...]

    def terms(self, taken: Collection[str] = ()) -> list[Term]:
        """`when`, multiplied out. Its sums get indices of their own, none of them in `taken`."""
        names = {*taken, *(index.name for index in self.indices), *tree.free_symbols(self.when)}
        return _terms(self.when, names)


def read_rule(
    errors: str, when: str, each: Mapping[str, str], sizes: Mapping[str, Node], known: Set[str]
) -> Rule:
    """A rule from its text. `sizes` has the objects of each block, and `known` the parameters."""
    if clash := each.keys() & {*known, *sizes, "eps"}:
        raise InputError(f"{min(clash)} already has a meaning; use another letter for the index")
    indices: list[IndexRange] = []
    for name, text in each.items():
        parser = _RuleParser(str(text), sizes)
        indices.append(IndexRange(name, *parser.whole(parser.limits)))
        require_known(indices[-1][1:], known)
        known = {*known, name}
    parser = _RuleParser(errors, sizes)
    listed = parser.whole(lambda: parser.listed(parser.objects)) if errors.strip() else []
    if len(by_block := {objects.block: objects for objects in listed}) < len(listed):
        raise InputError(f"an algorithm errs on one range of each block, not on {errors}")
    parser = _RuleParser(when, sizes)
    rule = Rule(by_block, parser.whole(parser.expression), tuple(indices))
    _check_names(rule, known, sizes.keys())
    return rule


def require_known(nodes: Sequence[Node], known: Set[str]) -> None:
    """Refuse an event, or a symbol that is not known, in trees that stand for plain numbers."""
    if events := [part for node in nodes for part in tree.walk(node) if is_event(part)]:
        raise InputError(f"an event cannot stand in a position, a count or a limit: {events[0]}")
    if strangers := tree.free_symbols(*nodes) - known:
        raise InputError(f"{min(strangers)} is neither a parameter of the family nor an index")


def _check_names(rule: Rule, known: Set[str], blocks: Set[str]) -> None:
    ends = [end for objects in rule.errors.values() for end in objects[1:]]
    require_known(ends, known)
    for fold in (part for part in tree.walk(rule.when) if isinstance(part, tree.Fold)):
        if fold.index in blocks:
            raise InputError(f"{fold.index} names a block; use another letter for the index")
    for term in rule.terms(known):
        limits = [end for index in term.indices for end in index[1:]]
        places = [argument for event in term.events for argument in event.args[1:]]
        require_known([*term.factors, *limits, *places], known | {i.name for i in term.indices})
    if spellings := tree.twice_spelt([*map(tree.Symbol, sorted(known)), rule.when, *ends]):
        raise InputError(f"{' and '.join(spellings)} are one name; use another letter")


class _RuleParser(Parser):
    def __init__(self, text: str, sizes: Mapping[str, Node]) -> None:
        super().__init__(text)
        self.sizes = sizes

    def named(self, name: Token) -> Node:
        if name.text not in EVENTS:
            return super().named(name)
        self.expect("(")
        if name.text == "exactly":
            block = tree.Symbol(self.block())
            self.expect(",")
            events = [tree.call("exactly", block, self.expression())]
        else:
            ranges = self.listed(self.objects)
            events = [tree.call(name.text, tree.Symbol(b), lo, hi) for b, lo, hi in ranges]
        self.expect(")")
        return tree.multiply(events)

    def block(self) -> str:
        name = self.name()
        if name.text not in self.sizes:
            raise self.error(str(unknown_name("block", name.text, self.sizes)), name)
        return name.text

    def objects(self) -> Objects:
        block = self.block()
        if not self.accept("["):
            return Objects(block, tree.Num(1), self.sizes[block])
        objects = Objects(block, *self.limits())
        self.expect("]")
        return objects

    def limits(self) -> tuple[Node, Node]:
        lo = self.expression()
        return lo, self.expression() if self.accept("..") else lo


def is_event(node: Node) -> bool:
    """Whether the node is one of `EVENTS`."""
    return isinstance(node, tree.Call) and node.name in EVENTS


def _terms(node: Node, taken: set[str]) -> list[Term]:
    if not any(map(is_event, tree.walk(node))):
        return [Term(factors=(node,) if node != tree.Num(1) else ())]
    match node:
        case tree.Call() if is_event(node):
            return [Term(events=(node,))]
        case tree.Add(parts):
            return [term for part in parts for term in _terms(part, taken)]
        case tree.Neg(operand):
            return _terms(tree.Mul((tree.number(-1), operand)), taken)
        case tree.Div(top, bottom) if not any(map(is_event, tree.walk(bottom))):
            return _terms(tree.Mul((top, 1 / bottom)), taken)
        case tree.Mul(factors):
            return list(_products([_terms(factor, taken) for factor in factors]))
        case tree.Sum(body, index, lo, hi):
            name = tree.fresh_name(index, taken)
            taken.add(name)
            inner = _terms(tree.substitute(body, {index: tree.Symbol(name)}), taken)
            return [
                term._replace(indices=(IndexRange(name, lo, hi), *term.indices)) for term in inner
            ]
    raise InputError(f"events may be added, multiplied and summed, but not used as in {node}")


def _products(factors: list[list[Term]]) -> Iterator[Term]:
    if prod(map(len, factors)) > MAX_TERMS:
        raise LimitError(f"the rule multiplies out to more than {MAX_TERMS:,} terms")
    for choice in product(*factors):
        yield Term(
            tuple(index for term in choice for index in term.indices),
            tuple(factor for term in choice for factor in term.factors),
            tuple(event for term in choice for event in term.events),
        )
