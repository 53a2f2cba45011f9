"""Relations, ranges and cases."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise, product
from typing import TYPE_CHECKING, cast

from exactbounds.claims import linear, tree
from exactbounds.claims.tree import Node
from exactbounds.tex import wording
from exactbounds.tex.atoms import TAB, Atom, Atoms, has_relation, items, lone, split
from exactbounds.tex.clauses import clauses
from exactbounds.tex.definitions import is_range
from exactbounds.tex.values import (
    Value,
    constant,
    constraints,
    coordinates,
    each,
    first_that_holds,
    negation,
)
from exactbounds.tex.vocabulary import (
    ABOUT_SETS,
    COMPARISONS,
    DOTS,
    IFF,
    IN,
    INDICATORS,
    OF_SETS,
    RELATIONS,
)

if TYPE_CHECKING:
    from exactbounds.tex.reader import Reader

_LEAST = {"N_bb": 1, "Z_bb_+": 0, "N_bb_0": 0, "Z_bb_>=_0": 0, "Z_bb_>_0": 1}


def is_statement(atoms: Atoms) -> bool:
    """Whether the atoms say something that is true or false."""
    logical = any(atom.is_sign("and", "or", "not") or atom.kind == "words" for atom in atoms)
    bracketed = len(atoms) == 1 and atoms[0].is_group("()") and is_statement(atoms[0].parts[0])
    return logical or bracketed or has_relation(atoms)


def indicator(reader: Reader, atoms: Atoms) -> tuple[Node, Atoms] | None:
    r"""The value of an `I[...]` or `\mathbb{1}_{...}` that starts the atoms, and the atoms left."""
    sign = atoms[0]
    if sign.kind != "letter" or sign.text not in INDICATORS or sign.sup:
        return None
    event, rest = (sign.sub, atoms[1:]) if sign.sub else (atoms[1:2], atoms[2:])
    if (bracket := lone(event, "group")) and not (bracket.sub or bracket.sup):
        event = bracket.parts[0]
    return (tree.Iverson(condition(reader, event, sign)), rest) if is_statement(event) else None


def condition(reader: Reader, atoms: Atoms, near: Atom) -> Node:
    """Relations joined by commas or by words."""
    found = clauses(atoms)
    if not found:
        raise near.error("a condition is missing")
    either = [bool(wording.OR.fullmatch(clause.before.strip(" ,"))) for clause in found[1:]]
    is_choice = bool(either) and all(either)
    for words in (
        found[0].before,
        found[-1].after,
        *(c.before for c in found[1:] if not is_choice),
    ):
        if not wording.only_connects(words):
            raise near.error(f'the condition "{words.strip()}" is in words')
    parts = [relation(reader, clause.atoms, near) for clause in found]
    return tree.any_of(parts) if is_choice else tree.all_of(parts)


def relation(reader: Reader, atoms: Atoms, near: Atom) -> Node:
    """A chain of comparisons, a range, a membership, or a logical combination of them."""
    reader = reader.deeper(len(atoms))
    for word, join in (("or", tree.any_of), ("and", tree.all_of)):
        if len(parts := split(atoms, (word,))[0]) > 1:
            return join(relation(reader, part, near) for part in parts)
    if atoms and atoms[0].is_sign("not"):
        return tree.Not(relation(reader, atoms[1:], atoms[0]))
    if len(atoms) == 1 and atoms[0].is_group("()") and is_statement(atoms[0].parts[0]):
        return condition(reader, atoms[0].parts[0], atoms[0])
    sides, signs = split(without_iff(atoms), RELATIONS)
    if not signs:
        raise (atoms[0] if atoms else near).error("a relation is expected here")
    if is_range(atoms) or [sign.text for sign in signs] == [IN]:
        members = [x for item in items(sides[0]) for x in coordinates(reader.value(item, signs[0]))]
        belongs = _in_set if signs[0].text == IN else _in_list
        if not members or not sides[1]:
            raise signs[0].error(f"an expression is missing next to {signs[0].text}")
        return tree.all_of(belongs(reader, member, sides[1]) for member in members)
    operators = tuple(map(operator_of, signs))
    values = [[reader.value(item, signs[0]) for item in items(side) or [side]] for side in sides]
    return _chain(values, operators, signs[0])


def without_iff(atoms: Atoms) -> Atoms:
    """Rewrite "A if and only if B" as [A] = [B]."""
    parts, signs = split(atoms, IFF)
    if not signs or not all(map(has_relation, parts)):
        return atoms
    equals = replace(signs[0], text="=")
    brackets = [Atom("group", "[]", part[0].place, (part,)) for part in parts]
    return tuple(atom for bracket in brackets for atom in (equals, bracket))[1:]


def operator_of(sign: Atom) -> tree.Operator:
    """The comparison that a sign stands for."""
    if sign.equates:
        return "=="
    if sign.text in COMPARISONS:
        return cast(tree.Operator, sign.text)
    cause = ABOUT_SETS if sign.text in OF_SETS else f"{sign.text} cannot be checked"
    raise sign.error(cause)


def _chain(sides: list[list[Value]], operators: tuple[tree.Operator, ...], near: Atom) -> Node:
    """A side may be a list, as in `0 <= i, j <= n`, or a vector."""
    numbers = tuple(side[0] for side in sides if len(side) == 1 and isinstance(side[0], Node))
    if len(numbers) == len(sides):
        return tree.Compare(numbers, operators)
    links: list[Node] = []
    for (lefts, rights), operator in zip(pairwise(sides), operators, strict=True):
        for left, right in product(lefts, rights):
            pairs = each(lambda a, b, operator=operator: tree.compare(a, operator, b), left, right)
            if isinstance(pairs, tuple) and operator in ("<", ">", "!="):
                raise near.error(f"{operator} between vectors has more than one meaning")
            links += coordinates(pairs)
    return tree.all_of(links)


def _in_list(reader: Reader, member: Node, atoms: Atoms) -> Node:
    """`0, 1, 2`, or `0, 1, ..., D` with or without its commas."""
    runs, marks = split(atoms, (DOTS,))
    values = [[reader.number(item, atoms[0]) for item in items(run) if item] for run in runs]
    if not marks:
        return tree.any_of(tree.compare(member, "==", value) for value in values[0])
    steps = [constant(b - a) for run in values for a, b in pairwise(run)]
    if len(values) != 2 or not values[0] or any(step != 1 for step in steps):
        raise marks[0].error("only a range of consecutive integers can be read")
    if not values[1]:
        return tree.compare(member, ">=", values[0][0])
    return tree.Compare((values[0][0], member, values[1][-1]), ("<=", "<="))


def _in_set(reader: Reader, member: Node, atoms: Atoms) -> Node:
    if number_set := lone(atoms, "letter"):
        return _in_numbers(member, number_set)
    if lone(atoms, "built") and atoms[0].text in wording.PARITY:
        twice = 2 * tree.call("floor", member / 2)
        return tree.compare(member, "==" if atoms[0].text == "even" else "!=", twice)
    group = lone(atoms, "group")
    if not group or not group.parts[0] or has_relation(group.parts[0]):
        raise atoms[0].error(ABOUT_SETS)
    (inside,) = group.parts
    if group.text == "{}" or any(atom.is_sign(DOTS) for atom in inside):
        return _in_list(reader, member, inside)
    if len(ends := items(inside)) != 2 or not set(group.text) <= set("([])"):
        raise group.error(ABOUT_SETS)
    low, high = (None if is_infinite(end) else reader.number(end, group) for end in ends)
    above = [tree.compare(low, "<" if group.text[0] == "(" else "<=", member)] if low else []
    below = [tree.compare(member, "<" if group.text[1] == ")" else "<=", high)] if high else []
    return tree.all_of(above + below)


def _in_numbers(member: Node, letter: Atom) -> Node:
    name = letter.text + "".join(f"_{atom.text}" for atom in letter.sub + letter.sup)
    if name in _LEAST:
        return tree.compare(member, ">=", _LEAST[name])
    if name not in ("Z_bb", "Q_bb", "R_bb"):
        raise letter.error(ABOUT_SETS)
    if name != "Z_bb" or not tree.free_symbols(member) & tree.RATIONAL_SYMBOLS:
        return tree.all_of(())
    return tree.compare(member, "==", tree.call("floor", member))


def is_infinite(atoms: Atoms) -> bool:
    """Whether the atoms are the sign of infinity, with or without + or -."""
    return bool(atoms) and atoms[-1].is_sign(r"\infty") and all(a.joins for a in atoms[:-1])


def cases(reader: Reader, table: Atom) -> Node:
    """A brace with rows. Where no row applies, it has no value."""
    found: list[tuple[Node, Node]] = []
    for row in table.parts:
        value, guard = _cells(row, table)
        words = " ".join(atom.text for atom in guard if atom.kind == "words")
        if wording.OTHERWISE.search(words) and not has_relation(guard):
            return first_that_holds(found, reader.number(value, table))
        holds = condition(reader, guard, table)
        found.append((holds, reader.assuming([holds]).number(value, table)))
    if not found:
        raise table.error("the cases are empty")
    conditions = [holds for holds, _ in found]
    value_of_all = first_that_holds(found[:-1], found[-1][1])
    return (
        value_of_all
        if _cover(reader, conditions)
        else value_of_all / tree.Iverson(tree.any_of(conditions))
    )


def _cells(row: Atoms, table: Atom) -> tuple[Atoms, Atoms]:
    while row and row[0].kind == "layout":
        row = row[1:]
    for position, atom in enumerate(row):
        if (
            atom.kind == "words"
            or atom.is_sign(",", ";")
            or (atom.kind, atom.text) == ("layout", TAB)
        ):
            return tuple(a for a in row[:position] if a.kind != "layout"), row[position:]
    raise table.error("a row of the cases has no condition")


def _cover(reader: Reader, conditions: list[Node]) -> bool:
    """Whether one of the conditions is sure to hold."""
    if any(negation(condition) in conditions for condition in conditions):
        return True
    options = [constraints(condition) for condition in conditions[:5]]
    failures = product(*([form.complement() for form in forms] for forms in options if forms))
    return all(linear.is_empty([*reader.facts, *failure]) for failure in failures)
