"""Sums and products: their indices, their limits, and where their bodies end."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.tex import relations, vectors, wording
from exactbounds.tex.atoms import (
    ROW,
    Atom,
    Atoms,
    every_atom,
    is_list_of_letters,
    items,
    letters,
    lone,
    split,
)
from exactbounds.tex.clauses import Clause, clauses
from exactbounds.tex.definitions import is_range, symbol_name
from exactbounds.tex.regions import Region
from exactbounds.tex.values import Value, coordinates, extreme, rounded
from exactbounds.tex.vocabulary import IN, PRODUCT, RELATIONS, SUM, TIMES

if TYPE_CHECKING:
    from exactbounds.tex.reader import Reader


def read(reader: Reader, atoms: Atoms) -> tuple[Node, Atoms]:
    """The sum, product, maximum or minimum that starts the atoms, and the atoms after it."""
    sign = atoms[0]
    if sign.primes:
        raise sign.error("a prime on a sum changes some of its terms, and does not say which")
    rows = _rows(sign)
    indices = index_letters(sign, reader)
    if not indices:
        raise sign.error("the index is missing")
    body, rest = _body(sign, atoms[1:], indices)
    if _runs_over_coordinates(reader, sign, rows, indices):
        name = symbol_name(indices[0])
        places = range(1, (reader.dimension or 0) + 1)
        parts = [reader.binding({name: tree.Num(j)}).number(body, sign) for j in places]
        if sign.is_fold:
            return tree.add(parts) if sign.text == SUM else tree.multiply(parts), rest
        return extreme(sign.text.title(), parts), rest
    if not sign.is_fold:
        raise sign.error(f"{sign.text} over an index cannot be read")
    kind = tree.Sum if sign.text == SUM else tree.Product
    inner, names = _with_indices(reader, indices, rows, body)
    if (
        len(rows) == len(names) == 1
        and sign.sup
        and (limits := _plain_limits(reader, sign, rows[0]))
    ):
        span = tree.Compare((limits[0], tree.Symbol(names[0]), limits[1]), ("<=", "<="))
        return kind(inner.assuming([span]).number(body, sign), names[0], *limits), rest
    conditions = _conditions(reader, inner, sign, rows, indices)
    value = inner.assuming(conditions).number(body, sign)
    return Region(names, conditions, sign).folded(kind, value), rest


def _rows(sign: Atom) -> list[Clause]:
    """The conditions under the sign."""
    return [clause for row in split(sign.sub, (ROW,))[0] for clause in clauses(row)]


def index_letters(sign: Atom, reader: Reader | None = None) -> list[Atom]:
    """The letters that a sign binds: those on the left of `=`, or in the middle of a chain."""
    found: dict[str, Atom] = {}
    for row in _rows(sign):
        sides, marks = split(row.atoms, RELATIONS)
        names_them = not marks or (
            marks[0].is_sign("=", IN) and not (found and _mentions(row, found))
        )
        if len(sides) > 2:
            chosen = sides[1:-1]
        elif names_them or not _mentions(row, found):
            chosen = [sides[-1] if marks and not letters(sides[0]) else sides[0]]
        else:
            continue
        for side in chosen:
            is_explicit = len(sides) <= 2 and is_list_of_letters(side)
            for letter in _outer_letters(side):
                name = symbol_name(letter)
                if (is_explicit and names_them) or not (reader and name in reader.bound):
                    found.setdefault(name, letter)
                    if reader and not is_explicit:
                        reader.notes.guessed_indices.append(letter)
    return list(found.values())


def _mentions(row: Clause, indices: dict[str, Atom]) -> bool:
    return any(
        atom.kind == "letter" and symbol_name(atom) in indices for atom in every_atom(row.atoms)
    )


def _outer_letters(atoms: Atoms) -> list[Atom]:
    """The letters outside all scripts."""
    return [
        letter
        for atom in atoms
        for letter in (
            [atom] if atom.kind == "letter" else [x for p in atom.parts for x in _outer_letters(p)]
        )
    ]


def _body(sign: Atom, atoms: Atoms, indices: list[Atom]) -> tuple[Atoms, Atoms]:
    """A sum takes the rest of the term. For a product, a factor free of the index is in doubt."""
    if sign.text != PRODUCT or not atoms or atoms[0].is_fold:
        return atoms, ()
    stems = {letter.stem for letter in indices}
    last = max((i for i, atom in enumerate(atoms) if letters([atom]) & stems), default=len(atoms))
    rest = atoms[last + 1 :]
    while rest and rest[0].is_sign("!"):
        rest = rest[1:]
    body = atoms[: len(atoms) - len(rest)]
    if (
        not rest
        or any(atom.is_fold for atom in body)
        or (rest[0].is_group("()") and body[-1].sub and len(rest) == 1)
    ):
        return atoms, ()
    if rest[0].is_fold or (rest[0].is_sign(TIMES, "/") and rest[1:] and rest[1].is_fold):
        return body, rest
    raise rest[0].error("this factor may be inside the product or after it; write brackets")


def _runs_over_coordinates(
    reader: Reader, sign: Atom, rows: list[Clause], indices: list[Atom]
) -> bool:
    """Whether the index goes from 1 to the dimension, which it does if it has no limits at all."""
    if reader.dimension is None or len(rows) != 1 or len(indices) != 1:
        return False
    sides = split(rows[0].atoms, RELATIONS)[0]
    if len(sides) == 1:
        return not sign.sup
    first, last = (
        (sides[0], sides[2]) if len(sides) == 3 else (sides[1][:1], sign.sup or sides[1][-1:])
    )
    from_one = lone(first, "number") and first[0].text == "1"
    return bool(from_one) and vectors.is_dimension(reader, last)


def _with_indices(
    reader: Reader, indices: list[Atom], rows: list[Clause], body: Atoms
) -> tuple[Reader, list[str]]:
    """The reader inside the sum, and the names of its scalar indices in the tree."""
    values: dict[str, Value] = {}
    shadowed = {symbol_name(letter) for letter in indices}
    outer = (value for name, value in reader.bound.items() if name not in shadowed)
    taken = set(tree.free_symbols(*(node for value in outer for node in coordinates(value))))
    taken |= (letters(body) | reader.variables) - shadowed
    names: list[str] = []
    for letter in indices:
        wanted = vectors.coordinate_names(reader, letter, rows)
        fresh = [
            tree.fresh_name(name, {*taken, *names}) for name in wanted or [symbol_name(letter)]
        ]
        symbols = tuple(map(tree.Symbol, fresh))
        values[symbol_name(letter)] = symbols if wanted else symbols[0]
        names += fresh
    facts = tuple(fact for fact in reader.facts if not set(fact.names) & set(names))
    return replace(reader.binding(values), indices=reader.indices | set(names), facts=facts), names


def _plain_limits(reader: Reader, sign: Atom, row: Clause) -> tuple[Node, Node] | None:
    """The limits of `i = lo` under the sign and `hi` above it."""
    sides, marks = split(row.atoms, RELATIONS)
    if (
        [mark.text for mark in marks] != ["="]
        or not lone(sides[0], "letter")
        or is_range(row.atoms)
    ):
        return None
    if (
        relations.is_infinite(sides[1])
        or relations.is_infinite(sign.sup)
        or (row.before + row.after).strip(" ,;")
    ):
        return None
    return rounded("ceiling", reader.number(sides[1], sign)), _upper_limit(
        reader, sign, sides[0][0]
    )


def _upper_limit(reader: Reader, sign: Atom, index: Atom) -> Node:
    repeats_index = sign.sup[:1] == (index,) and sign.sup[1:2] and sign.sup[1].is_sign("=")
    return rounded("floor", reader.number(sign.sup[2:] if repeats_index else sign.sup, sign))


def _conditions(
    outer: Reader, inner: Reader, sign: Atom, rows: list[Clause], indices: list[Atom]
) -> list[Node]:
    found: list[Node] = []
    for position, row in enumerate(rows):
        if not wording.only_connects(row.before + row.after):
            raise sign.error("the range of the sum is given in words")
        sides, marks = split(row.atoms, RELATIONS)
        if (ordered := vectors.in_sorted_set(inner, row.atoms)) is not None:
            found.append(ordered)
        elif position == 0 and sign.sup and [mark.text for mark in marks] == ["="]:
            if not relations.is_infinite(sides[1]):
                low = outer.number(sides[1], sign)
                found += [
                    tree.compare(inner.number(item, sign), ">=", low) for item in items(sides[0])
                ]
        elif marks:
            found.append(relations.relation(inner, row.atoms, sign))
    if sign.sup and not relations.is_infinite(sign.sup):
        high = _upper_limit(outer, sign, indices[0])
        found += [tree.compare(inner.number((letter,), sign), "<=", high) for letter in indices]
    return found
