"""What a letter stands for: an index, a defined name, C, h or H, or a free symbol."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from exactbounds.claims import linear, tree
from exactbounds.claims.tree import Node
from exactbounds.tex import relations, vectors
from exactbounds.tex.atoms import Atom, Atoms, items, letters, lone
from exactbounds.tex.definitions import Definition, Name, is_range, parameter, symbol_name
from exactbounds.tex.tokens import TexError
from exactbounds.tex.values import (
    NeedsDimensionError,
    Value,
    constant,
    constraints,
    coordinates,
    first_that_holds,
)

if TYPE_CHECKING:
    from exactbounds.tex.reader import Reader

MAX_SOURCES = 12

EULER = tree.call("exp", 1)
SHAPES = {"C": (1, 1, 0), "H": (1, 2, 1), "h": (1, 2, 1)}
"""The built-in functions as the papers write them: subscripts, superscripts, arguments."""

_FONTS_OF_SETS = ("_bb", "_cal", "_frak", "_sf")
_LETTERS_OF_SETS = ("A", "B", "U", "V", "X", "Y", "Omega", "omega", "tau", "alpha")
_LETTERS_OF_FUNCTIONS = ("f", "g", "phi", "psi", "Phi", "Psi", "Gamma")


def read(reader: Reader, atoms: Atoms) -> tuple[Value, Atoms, Atoms]:
    """The value of the name that starts the atoms, the power on it, and the atoms after it."""
    letter, rest = atoms[0], atoms[1:]
    bracket = rest[0] if rest and rest[0].is_group("()") and not rest[0].sub else None
    if bracket and _may_be_applied(reader, letter, bracket):
        name = Name(letter, tuple(items(bracket.parts[0])))
        if found := _with_power(reader, name) or _plain_call(reader, name):
            if found[1] and bracket.sup:
                raise bracket.error(f"{name} has two powers")
            return found[0], found[1] or bracket.sup, rest[1:]
        if _must_be_applied(reader, letter, bracket):
            raise letter.error(f"{name} is not defined by a formula")
    if (value := _bound(reader, letter)) is not None and Name(letter).shape != SHAPES["C"]:
        return value, letter.sup, rest
    if letter.sup and (both := _meaning(reader, Name(letter))) is not None:
        return both, (), rest
    if value is None:
        value = _meaning(reader, Name(replace(letter, sup=())))
    return _symbol(reader, letter) if value is None else value, letter.sup, rest


def in_bars(reader: Reader, group: Atom) -> Value:
    """A defined size, the norm of a vector, or an absolute value."""
    (inside,) = group.parts
    name = Name.of((replace(group, sup=()),))
    if name and (defined := _defined(reader, name)) is not None:
        return defined
    if (counted := vectors.counted(reader, group)) is not None:
        return counted
    value = reader.value(inside, group)
    if isinstance(value, tuple):
        return vectors.norm(value, group.text)
    is_free = isinstance(value, tree.Symbol) and value.name not in reader.indices
    if group.text != "||" or (is_free and inside[0].text in _LETTERS_OF_SETS):
        raise group.error(f"{group} is not defined by a formula")
    return tree.call("Abs", value)


def _may_be_applied(reader: Reader, letter: Atom, bracket: Atom) -> bool:
    is_variable = letter.stem in reader.variables or letter.stem in reader.bound
    return not is_variable or bool(letter.sub) or not _needs_brackets(bracket)


def _needs_brackets(bracket: Atom) -> bool:
    """Whether the bracket could not be left out if it were a factor."""
    inside = bracket.parts[0]
    grouped = bracket.sup or any(
        atom.is_sign("+", "-", "/", "mod") or atom.is_fold for atom in inside
    )
    return len(items(inside)) == 1 and (bool(grouped) or any(a.kind == "built" for a in inside))


def _must_be_applied(reader: Reader, letter: Atom, bracket: Atom) -> bool:
    if len(items(bracket.parts[0])) != 1 or len(items(letter.sup)) > 1:
        return True
    if letter.stem in reader.variables or letter.stem in reader.bound:
        return bool(lone(bracket.parts[0], "letter")) and not bracket.sup
    sources = islice(reader.glossary(letter.stem), MAX_SOURCES)
    has_definition = any(d.head.args for source in sources for d in source)
    return has_definition or letter.text in _LETTERS_OF_FUNCTIONS or not _needs_brackets(bracket)


def _with_power(reader: Reader, name: Name) -> tuple[Value, Atoms] | None:
    """The superscript is part of the name if a definition has one; otherwise it is a power."""
    if (value := _meaning(reader, name)) is not None:
        return value, ()
    lowered = replace(name, letter=replace(name.letter, sup=()))
    if name.letter.sup and (value := _meaning(reader, lowered)) is not None:
        return value, name.letter.sup
    return None


def _plain_call(reader: Reader, name: Name) -> tuple[Value, Atoms] | None:
    """`C(n, k)` and `H(L, ell, m, z)`, as claim text has them."""
    stem = name.letter.stem
    if stem not in SHAPES or name.shape != (0, 0, tree.FUNCTIONS[stem]):
        return None
    return _built_in(reader, name), ()


def _meaning(reader: Reader, name: Name) -> Value | None:
    if (value := _defined(reader, name)) is not None:
        return value
    return _built_in(reader, name) if SHAPES.get(name.letter.stem) == name.shape else None


def _built_in(reader: Reader, name: Name) -> Node:
    return tree.call(name.letter.stem, *(reader.number(slot, name.letter) for slot in name.slots))


def _bound(reader: Reader, letter: Atom) -> Value | None:
    """The value of an index or a parameter, or of one coordinate of it."""
    position = _position(reader, letter)
    if position is not None:
        vector = reader.bound.get(replace(letter, text=letter.text + "_vec").stem)
        if isinstance(vector := vector or reader.bound.get(letter.stem), tuple):
            if not 1 <= position <= len(vector):
                raise letter.error(f"{letter} is past the last coordinate")
            return vector[position - 1]
    name = _name(reader, letter)
    value = reader.bound.get(name, reader.fixed.get(name))
    if value is not None:
        reader.deeper(sum(1 for node in coordinates(value) for _ in tree.walk(node)))
    return value


def _position(reader: Reader, letter: Atom) -> int | None:
    """The subscript, if it is a number or a letter that now stands for one."""
    if (digits := lone(letter.sub, "number")) and digits.text.isdigit():
        return int(digits.text)
    index = parameter(letter.sub) or ""
    value = reader.bound.get(index, reader.fixed.get(index))
    return constant(value) if isinstance(value, Node) else None


def _name(reader: Reader, letter: Atom) -> str:
    if lone(letter.sub, "letter") and (position := _position(reader, letter)) is not None:
        letter = replace(letter, sub=(Atom("number", str(position), letter.place),))
    return symbol_name(letter)


def _symbol(reader: Reader, letter: Atom) -> Node:
    if letter.text.endswith((*_FONTS_OF_SETS, "_vec")) or letter.stem == "X_bar":
        raise letter.error(
            f"{letter.text.partition('_')[0]} is a set, an operator or a free vector"
        )
    if letter.sub and _position(reader, letter) is None:
        label = [atom for atom in letter.sub if not atom.is_sign(",")]
        varying = letters(label) & {*reader.variables, *reader.bound}
        if varying or not all(_is_label(atom) for atom in label):
            raise letter.error(f"{replace(letter, sup=())} is not defined by a formula")
    name = _name(reader, letter)
    if name == "pi" or len(items(letter.sup)) > 1:
        raise letter.error(f"{letter} cannot be read")
    return EULER if name == "e" else tree.Symbol(name)


def _is_label(atom: Atom) -> bool:
    simple = atom.kind in ("letter", "number", "function", "words") and not (atom.sub or atom.sup)
    return simple and atom.text.isascii() and atom.text.replace("_", "").isalnum()


# Definitions


def _defined(reader: Reader, name: Name) -> Value | None:
    """The value by the best source that has a definition which can be read here."""
    for source in islice(reader.glossary(name.key), MAX_SOURCES):
        cases = [each for each in source if each.head.shape == name.shape]
        if cases and (value := _by_cases(reader, name, cases)) is not None:
            return value
    return None


def _by_cases(reader: Reader, name: Name, definitions: Sequence[Definition]) -> Value | None:
    notes = reader.notes
    start = len(notes.given), len(notes.used)
    cases: list[tuple[Node, Node]] = []
    last = None
    for definition in definitions:
        if not (case := _case(reader, name, definition)):
            continue
        conditions, value = case
        if not conditions and not cases:
            return value
        if isinstance(value, Node) and not conditions:
            return first_that_holds(cases, value)
        if isinstance(value, Node):
            cases.append((tree.all_of(conditions), value))
            last = definition
    if last and not last.is_special_case and (len(cases) > 1 or _is_general(last)):
        return first_that_holds(cases[:-1], cases[-1][1])
    del notes.given[start[0] :], notes.used[start[1] :]
    return None


def _is_general(definition: Definition) -> bool:
    """Whether a lone case may be used everywhere: its guards only say where it is of interest."""
    return all(is_range(guard.atoms) or definition.parameters for guard in definition.guards)


def _case(reader: Reader, name: Name, definition: Definition) -> tuple[list[Node], Value] | None:
    """The conditions still open and the value, or None if the definition is of no use here."""
    if any(
        definition.head == other.head and definition.body is other.body
        for other in reader.expanding
    ):
        return None
    notes = reader.notes
    start = len(notes.given), len(notes.used)
    try:
        arguments, conditions = _matched(reader, name, definition)
        inner = replace(reader.binding(arguments), expanding=(*reader.expanding, definition))
        inner = replace(inner, variables=inner.variables | variables_of(definition.body))
        conditions += [
            relations.relation(inner, guard.atoms, name.letter) for guard in definition.guards
        ]
        open_conditions = _still_open(reader, conditions)
        if open_conditions is not None:
            value = inner.value(definition.body, name.letter)
            if _is_at_home(reader, definition, value, arguments):
                notes.used.append(definition)
                return open_conditions, value if open_conditions else _kept(
                    reader, definition, value
                )
    except NeedsDimensionError:
        raise
    except TexError:
        pass
    del notes.given[start[0] :], notes.used[start[1] :]
    return None


def _matched(
    reader: Reader, name: Name, definition: Definition
) -> tuple[dict[str, Value], list[Node]]:
    """The values of the parameters, and the equations under which a special case applies."""
    arguments: dict[str, Value] = {}
    equations: list[Node] = []
    body = letters(definition.body) | {n for g in definition.guards for n in letters(g.atoms)}
    for slot, actual in zip(definition.head.slots, name.slots, strict=True):
        letter = parameter(slot)
        is_used = letter is not None and bool(
            letters(slot) & body or letter.removesuffix("_vec") in body
        )
        if letter in definition.parameters and (
            is_used or definition.guards or definition.head.args
        ):
            arguments[str(letter)] = reader.value(actual, name.letter)
        elif slot != actual:
            left, right = reader.number(actual, name.letter), reader.number(slot, name.letter)
            equations.append(tree.compare(left, "==", right))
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


def _is_at_home(
    reader: Reader, definition: Definition, value: Value, arguments: dict[str, Value]
) -> bool:
    """Whether a borrowed definition leaves no index or abbreviation of its own theorem unbound."""
    passed = tree.free_symbols(*(node for each in arguments.values() for node in coordinates(each)))
    loose = tree.free_symbols(*coordinates(value)) - reader.indices - passed
    return not loose & (definition.foreign or frozenset())


def _kept(reader: Reader, definition: Definition, value: Value) -> Value:
    """The letter itself, under a hypothesis, if its definition means the same everywhere."""
    if (
        not definition.may_stay
        or isinstance(value, tuple)
        or tree.free_symbols(value) & reader.indices
    ):
        return value
    outside = replace(reader, bound={}, expanding=(*reader.expanding, definition))
    if outside.value(definition.body, definition.head.letter) != value:
        return value
    symbol = tree.Symbol(symbol_name(definition.head.letter))
    reader.notes.given.append(tree.compare(symbol, "==", value))
    return symbol


def variables_of(atoms: Atoms) -> frozenset[str]:
    """The letters that occur somewhere with no bracket after them, and not as a mere label."""
    found: set[str] = set()
    for position, atom in enumerate(atoms):
        applied = position + 1 < len(atoms) and atoms[position + 1].is_group("()")
        is_function = atom.kind == "letter" and bool(atom.sub and atom.sup)
        if atom.kind == "letter" and not applied and not atom.sub:
            found.add(atom.stem)
        label = atom.kind == "letter" and not is_function
        for inner in (*atom.parts, atom.sup, () if label else atom.sub):
            found |= variables_of(inner)
    return frozenset(found)
