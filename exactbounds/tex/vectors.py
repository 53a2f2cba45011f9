"""Vectors of indices, written out for a given number of coordinates."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from math import factorial
from typing import TYPE_CHECKING

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.tex.atoms import Atom, Atoms, every_atom, items, lone
from exactbounds.tex.clauses import Clause
from exactbounds.tex.values import NeedsDimensionError, Vector, extreme
from exactbounds.tex.vocabulary import DOTS, IN

if TYPE_CHECKING:
    from exactbounds.tex.reader import Reader


def _dimension(reader: Reader, near: Atom) -> int:
    if reader.dimension is None:
        raise NeedsDimensionError(
            "a vector of any length cannot be read as one formula", near.place
        )
    return reader.dimension


def is_dimension(reader: Reader, atoms: Atoms) -> bool:
    """Whether the atoms are the letter for the number of coordinates."""
    letter = lone(atoms, "letter")
    value = letter and reader.bound.get(letter.stem, reader.fixed.get(letter.stem))
    return reader.dimension is not None and value == tree.Num(reader.dimension)


def coordinate_names(reader: Reader, letter: Atom, rows: list[Clause]) -> list[str]:
    """The names of an index's coordinates; none if it is a number."""
    in_sorted = any(row.atoms[0] == letter and _sorted_set(reader, row.atoms) for row in rows)
    if not in_sorted and not letter.text.endswith("_vec"):
        return []
    stem, primes = letter.text.removesuffix("_vec"), "_prime" * letter.primes
    return [f"{stem}_{j}{primes}" for j in range(1, _dimension(reader, letter) + 1)]


def _sorted_set(reader: Reader, atoms: Atoms) -> Atom | None:
    if len(atoms) == 3 and atoms[1].is_sign(IN) and atoms[2].stem in reader.sorted_sets:
        return atoms[2]
    return None


def in_sorted_set(reader: Reader, atoms: Atoms) -> Node | None:
    """The meaning of `d in Y_h^D`, where the text says that Y holds non-increasing sequences."""
    if not (name := _sorted_set(reader, atoms)):
        return None
    scripts = [item for item in items(name.sub) + items(name.sup) if lone(item, "letter")]
    heights = [item for item in scripts if not is_dimension(reader, item)]
    vector = reader.value(atoms[:1], name)
    if len(scripts) != 2 or len(heights) != 1 or not isinstance(vector, tuple):
        raise name.error(f"the length and the height of the sequences in {name} are not clear")
    chain = [reader.number(heights[0], name), *vector, tree.Num(0)]
    return tree.all_of(tree.compare(left, ">=", right) for left, right in pairwise(chain))


def norm(vector: Vector, bars: str) -> Node:
    """The sum of the coordinates' sizes for single bars, the largest size for double ones."""
    sizes = [tree.call("Abs", coordinate) for coordinate in vector]
    return tree.add(sizes) if bars == "||" else extreme("Max", sizes)


def counted(reader: Reader, group: Atom) -> Node | None:
    """`|d > 0|`, the number of positive coordinates, or `|S_h d|`, the number of rearrangements."""
    (inside,) = group.parts
    if reader.dimension is None or group.text != "||" or len(inside) < 2:
        return None
    is_orbit = len(inside) == 2 and inside[0].stem == "S" and is_dimension(reader, inside[0].sub)
    if not is_orbit and not inside[1].is_sign(">"):
        return None
    vector = reader.value(inside[1:] if is_orbit else inside[:1], group)
    if not isinstance(vector, tuple):
        return None
    if not is_orbit:
        bound = reader.number(inside[2:], group)
        return tree.add(tree.Iverson(tree.compare(x, ">", bound)) for x in vector)
    repeats = (
        tree.add([tree.Num(1), *(tree.Iverson(tree.compare(y, "==", x)) for y in vector[:j])])
        for j, x in enumerate(vector)
    )
    return factorial(len(vector)) / tree.multiply(repeats)


def written_out(reader: Reader, atoms: Atoms) -> Atoms:
    """Replace `t_1 + ... + t_h`, or such a run of factors or of sums, by its h members."""
    for position, atom in enumerate(atoms):
        if atom.is_sign(DOTS) and (whole := _run_written_out(reader, atoms, position)):
            return written_out(reader.deeper(len(whole)), whole)
    return atoms


def _run_written_out(reader: Reader, atoms: Atoms, dots: int) -> Atoms | None:
    before, after = atoms[:dots], atoms[dots + 1 :]
    joiner = before[-1:] if before and before[-1].joins and after[:1] == before[-1:] else ()
    before, after = before[: dots - len(joiner)], after[len(joiner) :]
    for width in range(1, min(len(before), len(after), 20) + 1):
        model = after[:width]
        for letter in _subscripts(model):
            shown = [j for j in (1, 2, 3) if _numbered(model, letter, j) == before[-width:]]
            if not shown or (joiner and after[width:] and not after[width].joins):
                continue
            size, first = _dimension(reader, atoms[dots]), shown[0]
            if not is_dimension(reader, (letter,)):
                raise atoms[dots].error(f"{letter} is not the number of coordinates")
            before = before[:-width]
            while (
                first > 1
                and before[-width - len(joiner) :] == _numbered(model, letter, first - 1) + joiner
            ):
                before, first = before[: -width - len(joiner)], first - 1
            members = [joiner + _numbered(model, letter, j) for j in range(first, size + 1)]
            run = tuple(atom for member in members for atom in member)[len(joiner) :]
            return (before if run else before[: len(before) - len(joiner)]) + run + after[width:]
    return None


def _subscripts(atoms: Atoms) -> list[Atom]:
    """The letters that are the whole subscript of a letter other than a binomial's."""
    found = (a.sub[0] for a in every_atom(atoms) if _is_coordinate(a) and lone(a.sub, "letter"))
    return list(dict.fromkeys(found))


def _is_coordinate(atom: Atom) -> bool:
    return atom.kind == "letter" and not (atom.text == "C" and atom.sup)


def _numbered(atoms: Atoms, letter: Atom, number: int) -> Atoms:
    """The atoms with a number wherever the letter is a subscript."""
    digit = (Atom("number", str(number), letter.place),)
    return tuple(
        replace(
            atom,
            parts=tuple(_numbered(part, letter, number) for part in atom.parts),
            sub=digit
            if atom.sub == (letter,) and _is_coordinate(atom)
            else _numbered(atom.sub, letter, number),
            sup=_numbered(atom.sup, letter, number),
        )
        for atom in atoms
    )
