"""Writing out a defined name: choosing its definition, and joining its cases."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from exactbounds.claims import linear, tree
from exactbounds.claims.affine import scaled_affine
from exactbounds.claims.tree import Node
from exactbounds.tex import relations
from exactbounds.tex.atoms import letters, variables_of
from exactbounds.tex.definitions import Definition, Name, is_range, parameter, symbol_name
from exactbounds.tex.tokens import TexError
from exactbounds.tex.values import (
    NeedsDimensionError,
    Value,
    constraints,
    coordinates,
    first_that_holds,
    is_integer,
)

if TYPE_CHECKING:
    from exactbounds.tex.reader import Reader


class _Case(NamedTuple):
    """A value, under the conditions that the facts leave open.

    A case that `stands_alone` may be used everywhere: its guards only say where it is of interest.
    """

    conditions: list[Node]
    value: Value
    is_general: bool
    stands_alone: bool


def defined(reader: Reader, name: Name) -> Value | None:
    """The value by the best source that has a definition which can be read here."""
    for source in reader.glossary(name.key):
        fitting = [each for each in source if each.head.shape == name.shape]
        fitting.sort(key=lambda each: not (each.is_special_case and each.head == name))
        notes = reader.notes.mark()
        if (value := _by_cases(reader, name, fitting)) is not None:
            return value
        reader.notes.forget_since(notes)
    return None


def _by_cases(reader: Reader, name: Name, definitions: Sequence[Definition]) -> Value | None:
    """The first case that applies. The last one that is general also serves where none does."""
    cases: list[tuple[Node, Node]] = []
    last = None
    for definition in definitions:
        notes = reader.notes.mark()
        if not (case := _case(reader, name, definition)):
            reader.notes.forget_since(notes)
        elif not case.conditions and not cases:
            return case.value
        elif isinstance(case.value, Node):
            cases.append((tree.all_of(case.conditions), case.value))
            last = case
            if not case.conditions:
                break
    if last and (
        not last.conditions or (last.is_general and (len(cases) > 1 or last.stands_alone))
    ):
        return first_that_holds(cases[:-1], cases[-1][1])
    return None


def _case(reader: Reader, name: Name, definition: Definition) -> _Case | None:
    """None if the definition is of no use here."""
    if any(definition.body is other.body for other in reader.expanding):
        return None
    try:
        arguments, equations = _matched(reader, name, definition)
        inner = replace(
            reader.binding(arguments),
            expanding=(*reader.expanding, definition),
            variables=reader.variables | variables_of(definition.body),
        )
        guards = [relations.relation(inner, each.atoms, name.letter) for each in definition.guards]
        if (conditions := _still_open(reader, equations + guards)) is None:
            return None
        value = inner.value(definition.body, name.letter)
        value = value if conditions else _kept(reader, definition, value)
    except NeedsDimensionError:
        raise
    except TexError:
        return None
    loose = _symbols([value]) - reader.indices - _symbols(arguments.values())
    if loose & (definition.foreign or set()):
        return None
    reader.notes.used.append(definition)
    alone = bool(definition.parameters) or all(is_range(each.atoms) for each in definition.guards)
    return _Case(conditions, value, not equations, alone)


def _symbols(values: Iterable[Value]) -> frozenset[str]:
    return tree.free_symbols(*(node for value in values for node in coordinates(value)))


def _matched(
    reader: Reader, name: Name, definition: Definition
) -> tuple[dict[str, Value], list[Node]]:
    """The values of the parameters, and the equations under which a special case applies.

    A subscript that the definition never mentions is a mere label, and must be the same.
    """
    arguments: dict[str, Value] = {}
    equations: list[Node] = []
    mentioned = letters(definition.body) | definition.head.letters_of_arguments
    for slot, actual in zip(definition.head.slots, name.slots, strict=True):
        letter = parameter(slot) or ""
        matters = (
            definition.guards or {letter, slot[0].stem, letter.removesuffix("_vec")} & mentioned
        )
        if letter in definition.parameters and matters:
            arguments[letter] = reader.value(actual, name.letter)
        elif slot != actual:
            left, right = reader.number(actual, name.letter), reader.number(slot, name.letter)
            equations.append(tree.compare(left, "==", right))
    size, training = arguments.get("L"), arguments.get("ell")
    if isinstance(size, Node) and isinstance(training, Node):
        arguments.setdefault("k", size - training)
    return arguments, equations


def _still_open(reader: Reader, conditions: list[Node]) -> list[Node] | None:
    """The conditions that the facts do not decide; None if one of them is false."""
    undecided = []
    for condition in (part for whole in conditions for part in tree.conjuncts(whole)):
        forms = constraints(condition)
        if forms is not None and linear.is_empty([*reader.facts, *forms]):
            return None
        if forms is None or not all(linear.implies(reader.facts, form) for form in forms):
            undecided.append(condition)
    return undecided


def _kept(reader: Reader, definition: Definition, value: Value) -> Value:
    """The letter itself, under a hypothesis, if that is linear and means the same everywhere."""
    symbol = tree.Symbol(symbol_name(definition.head.letter))
    if not definition.may_stay or isinstance(value, tuple) or not scaled_affine(value):
        return value
    if tree.free_symbols(value) & reader.indices or (is_integer(symbol) and not is_integer(value)):
        return value
    outside = replace(reader, bound={}, expanding=(*reader.expanding, definition))
    if outside.value(definition.body, definition.head.letter) != value:
        return value
    reader.notes.given.append(tree.compare(symbol, "==", value))
    return symbol
