"""A formula as it is seen on the page: atoms that carry their scripts, with brackets paired."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from exactbounds.tex.tokens import Place, TexError
from exactbounds.tex.vocabulary import DEFINING, OF_SETS, OPERATORS, PRODUCT, RELATIONS, SUM

MAX_NESTING = 40

Kind = Literal[
    "letter", "number", "sign", "function", "group", "built", "words", "label", "layout", "fault"
]
Atoms = tuple["Atom", ...]

SMALL_GAP, GAP, TAB, ROW, BROKEN_ROW = "small gap", "gap", "&", "row", "broken row"


@dataclass(frozen=True)
class Atom:
    """One thing on the page. Two atoms are equal when they look the same.

    The text of a group is its two brackets, and `parts[0]` is what they hold. A built atom is a
    fraction, a binomial, a root or a table. The text of a fault says why it cannot be read.
    """

    kind: Kind
    text: str
    place: Place = field(compare=False)
    parts: tuple[Atoms, ...] = ()
    sub: Atoms = ()
    sup: Atoms = ()
    primes: int = 0
    is_guessed: bool = field(default=False, compare=False)  # whether a bar opens or closes
    is_operator: bool = field(default=False, compare=False)  # as the name in \operatorname is

    def is_sign(self, *texts: str) -> bool:
        """Whether this is one of these signs."""
        return self.kind == "sign" and self.text in texts

    def is_group(self, *brackets: str) -> bool:
        """Whether this is a group in one of these pairs of brackets."""
        return self.kind == "group" and self.text in brackets

    @property
    def is_relation(self) -> bool:
        """Whether this is a sign such as = or ⊂."""
        return self.kind == "sign" and self.text in RELATIONS

    @property
    def equates(self) -> bool:
        """Whether this is =, or a sign such as := that defines."""
        return self.is_sign("=", *DEFINING)

    @property
    def joins(self) -> bool:
        """Whether this is a sign that needs something on its right."""
        return self.is_relation or self.is_sign(*OPERATORS)

    @property
    def is_fold(self) -> bool:
        """Whether this is the sign of a sum or a product."""
        return self.is_sign(SUM, PRODUCT)

    @property
    def stem(self) -> str:
        """The name of a letter with its primes, without its scripts."""
        return self.text + "_prime" * self.primes

    def error(self, cause: str) -> TexError:
        """The error to raise at this atom."""
        return TexError(cause, self.place)

    def __str__(self) -> str:
        inside = [written(part) for part in self.parts]
        if self.kind == "group":
            text = self.text[0] + inside[0] + self.text[1]
        else:
            text = self.text + f"({', '.join(inside)})" * bool(inside)
        text += "'" * self.primes
        for mark, script in (("_", written(self.sub)), ("^", written(self.sup))):
            if script:
                text += mark + (script if script.isalnum() else f"{{{script}}}")
        return text


def written(atoms: Iterable[Atom]) -> str:
    """The atoms as short plain text, for a message."""
    return "".join(str(atom) for atom in atoms if atom.kind != "layout")


def every_atom(atoms: Iterable[Atom]) -> Iterator[Atom]:
    """The atoms and all that lie within them."""
    for atom in atoms:
        yield atom
        for inner in (*atom.parts, atom.sub, atom.sup):
            yield from every_atom(inner)


def letters(atoms: Iterable[Atom]) -> set[str]:
    """The stems of all the letters."""
    return {atom.stem for atom in every_atom(atoms) if atom.kind == "letter"}


def variables_of(atoms: Atoms) -> frozenset[str]:
    """The letters that occur somewhere with no bracket after them, and not as a mere label."""
    found: set[str] = set()
    for position, atom in enumerate(atoms):
        applied = position + 1 < len(atoms) and atoms[position + 1].is_group("()")
        if atom.kind == "letter" and not applied and not atom.sub:
            found.add(atom.stem)
        has_label = atom.kind == "letter" and not atom.sup
        for inner in (*atom.parts, atom.sup, () if has_label else atom.sub):
            found |= variables_of(inner)
    return frozenset(found)


def is_about_sets(atoms: Iterable[Atom]) -> bool:
    """Whether the atoms, by their look, speak of sets or events and not only of numbers."""
    return any(
        atom.text in OF_SETS or atom.text in _LETTERS_OF_EVENTS or atom.text.endswith("_sf")
        for atom in every_atom(atoms)
    )


def has_relation(atoms: Iterable[Atom]) -> bool:
    """Whether a relation stands outside all brackets."""
    return any(atom.is_relation for atom in atoms)


def split(atoms: Sequence[Atom], at: Container[str]) -> tuple[list[Atoms], list[Atom]]:
    """The runs between the given signs or marks of layout, and those separators."""
    cuts = [i for i, atom in enumerate(atoms) if atom.text in at and atom.kind in _SEPARATING]
    ends = zip([-1, *cuts], [*cuts, len(atoms)], strict=True)
    return [tuple(atoms[start + 1 : end]) for start, end in ends], [atoms[i] for i in cuts]


def items(atoms: Atoms) -> list[Atoms]:
    """A list with commas, item by item; none if there are no atoms."""
    return split(atoms, (",", ";"))[0] if atoms else []


def lone(atoms: Sequence[Atom], kind: Kind) -> Atom | None:
    """The only atom, if it is of this kind."""
    return atoms[0] if len(atoms) == 1 and atoms[0].kind == kind else None


def is_list_of_letters(atoms: Atoms) -> bool:
    """Whether the atoms are one letter, or several with commas."""
    return all(lone(item, "letter") for item in items(atoms))


_LETTERS_OF_EVENTS = ("X", "X_bb", "X_bar", "A_bb", "P_vec", "P_bb", "E_vec", "E_bb")
_SEPARATING = ("sign", "layout")
_OPENING = {"(": "(", "[": "[", r"\{": "{", "⌊": "⌊", "⌈": "⌈", "|(": "|", "‖(": "‖"}
_CLOSING = {")": ")", "]": "]", r"\}": "}", "⌋": "⌋", "⌉": "⌉", "|)": "|", "‖)": "‖"}
_BARS = ("|", "‖")


def paired(atoms: Iterable[Atom]) -> Atoms:
    """Gather what lies between brackets into groups. A bracket with no partner stays a sign."""
    levels: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.is_sign(*_BARS):
            atom = replace(atom, text=atom.text + _side_of_bar(atom, levels), is_guessed=True)
        if atom.is_sign(*_OPENING):
            if len(levels) > MAX_NESTING:
                raise atom.error(f"brackets are nested deeper than the limit of {MAX_NESTING}")
            levels.append([atom])
        elif atom.is_sign(*_CLOSING) and len(levels) > 1:
            while len(levels) > 2 and levels[-1][0].text[0] in _BARS and atom.text[0] not in _BARS:
                levels[-2].extend(levels.pop())
            group = _group(levels.pop(), atom)
            levels[-1].append(group)
        else:
            levels[-1].append(atom)
    return tuple(atom for level in levels for atom in level)


def on_one_line(atoms: Iterable[Atom]) -> Atoms:
    """The atoms with their brackets paired, and without rows, gaps or labels."""
    return paired(atom for atom in atoms if atom.kind not in ("layout", "label"))


def _side_of_bar(bar: Atom, levels: list[list[Atom]]) -> str:
    level = levels[-1]
    is_open = len(levels) > 1 and level[0].text == bar.text + "("
    return ")" if is_open and len(level) > 1 and not level[-1].joins else "("


def _group(level: list[Atom], closing: Atom) -> Atom:
    opening, *inside = (atom for atom in level if atom.kind != "layout")
    if opening.sub or opening.sup or opening.primes:
        return Atom("fault", "an opening bracket has a script", opening.place)
    brackets = _OPENING[opening.text] + _CLOSING[closing.text]
    return replace(closing, kind="group", text=brackets, place=opening.place, parts=((*inside,),))


def joined(sign: str, parts: Sequence[Atoms]) -> Atoms:
    """The parts, with this sign between them."""
    between = Atom("sign", sign, parts[0][0].place)
    return tuple(atom for part in parts for atom in (between, *part))[1:]
