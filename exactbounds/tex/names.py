"""What a letter stands for: an index, a defined name, C, h or H, or a free symbol."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.tex import substitution, vectors
from exactbounds.tex.atoms import Atom, Atoms, items, letters, lone
from exactbounds.tex.definitions import Name, parameter, symbol_name
from exactbounds.tex.values import Value, constant, coordinates

if TYPE_CHECKING:
    from exactbounds.tex.reader import Reader

EULER = tree.call("exp", 1)
SHAPES = {"C": (1, 1, 0), "H": (1, 2, 1), "h": (1, 2, 1)}
"""The built-in functions as the papers write them: subscripts, superscripts, arguments."""

_FONTS_OF_SETS = ("_bb", "_cal", "_frak", "_sf")
_FONTS_OF_C = ("C_sf", "C_vec", "C_cal")
_LETTERS_OF_SETS = ("A", "B", "U", "V", "X", "Y", "Omega", "omega", "tau", "alpha")
_LETTERS_OF_FUNCTIONS = ("f", "g", "phi", "psi", "Phi", "Psi", "Gamma", "O", "o", "Theta")


def read(reader: Reader, atoms: Atoms) -> tuple[Value, Atoms, Atoms]:
    """The value of the name that starts the atoms, the power on it, and the atoms after it."""
    letter, rest = atoms[0], atoms[1:]
    if letter.text in _FONTS_OF_C and letter.sub and letter.sup:
        letter = replace(letter, text="C")
    brackets = ("()", "[]") if len(items(letter.sup)) > 1 else ("()",)
    bracket = rest[0] if rest and rest[0].is_group(*brackets) and not rest[0].sub else None
    if bracket and _may_be_applied(reader, letter, bracket):
        name = Name(letter, tuple(items(bracket.parts[0])))
        if found := _with_power(reader, name) or _plain_call(reader, name):
            if found[1] and bracket.sup:
                raise bracket.error(f"{name} has two powers")
            return found[0], found[1] or bracket.sup, rest[1:]
        is_factorial = rest[1:] and rest[1].is_sign("!") and len(name.args) == 1
        if _must_be_applied(reader, letter, bracket) and not is_factorial:
            raise letter.error(f"{name} is not defined by a formula")
    if (value := _bound(reader, letter)) is not None and Name(letter).shape != SHAPES["C"]:
        return value, letter.sup, rest
    if letter.sup and (both := _meaning(reader, Name(letter))) is not None:
        return both, (), rest
    if value is None:
        value = _meaning(reader, Name(replace(letter, sup=())))
    if value is None and letter.is_operator and rest and not rest[0].joins:
        raise letter.error(f"{letter} is not defined by a formula")
    return _symbol(reader, letter) if value is None else value, letter.sup, rest


def in_bars(reader: Reader, group: Atom) -> Value:
    """A defined size, the norm of a vector, or an absolute value."""
    (inside,) = group.parts
    name = Name.of((replace(group, sup=()),))
    if name and (defined := substitution.defined(reader, name)) is not None:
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
    if SHAPES.get(letter.stem) == Name(letter).shape:
        return False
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
    sources = reader.glossary(letter.stem)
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
    if (value := substitution.defined(reader, name)) is not None:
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
        if varying and letter.stem == "delta" and len(pair := items(letter.sub)) == 2:
            first, second = (reader.number(item, letter) for item in pair)
            return tree.Iverson(tree.compare(first, "==", second))  # Kronecker's
        if varying or not all(_is_label(atom) for atom in label):
            raise letter.error(f"{replace(letter, sup=())} is not defined by a formula")
    name = _name(reader, letter)
    if name == "pi" or len(items(letter.sup)) > 1:
        raise letter.error(f"{letter} cannot be read")
    return EULER if name == "e" else tree.Symbol(name)


def _is_label(atom: Atom) -> bool:
    simple = atom.kind in ("letter", "number", "function", "words") and not (atom.sub or atom.sup)
    return simple and atom.text.isascii() and atom.text.replace("_", "").isalnum()
