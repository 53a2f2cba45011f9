r"""Names that a text defines, such as `L'`, `P_d`, `s(\varepsilon)` or `|\omega_h|`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from exactbounds.tex import wording
from exactbounds.tex.atoms import Atom, Atoms, has_relation, items, letters, lone, split, written
from exactbounds.tex.clauses import Clause
from exactbounds.tex.tokens import Place
from exactbounds.tex.vocabulary import DEFINING, DOTS, IN, RELATIONS

Slots = tuple[Atoms, ...]


@dataclass(frozen=True)
class Name:
    """A letter with its scripts, its arguments and the bars around it."""

    letter: Atom
    args: Slots = ()
    bars: str = ""

    @staticmethod
    def of(atoms: Atoms) -> Name | None:
        """The name that the atoms spell, if they spell nothing more."""
        if len(atoms) == 1 and atoms[0].is_group("||", "‖‖") and not (atoms[0].sup or atoms[0].sub):
            inner = Name.of(atoms[0].parts[0])
            return replace(inner, bars=atoms[0].text) if inner and not inner.bars else None
        if not atoms or atoms[0].kind != "letter":
            return None
        if len(atoms) == 2 and atoms[1].is_group("()") and not atoms[1].sup:
            return Name(atoms[0], tuple(items(atoms[1].parts[0])))
        return Name(atoms[0]) if len(atoms) == 1 else None

    @property
    def key(self) -> str:
        """What a use shares with its definition. The norm of any vector has one key."""
        return self.bars + ("vector" if self.bars and self.is_of_vector else self.letter.stem)

    @property
    def is_of_vector(self) -> bool:
        """Whether the letter is a vector, and has no scripts or arguments."""
        return self.letter.text.endswith("_vec") and not any(self.shape)

    @property
    def shape(self) -> tuple[int, int, int]:
        """The number of subscripts, superscripts and arguments."""
        return len(items(self.letter.sub)), len(items(self.letter.sup)), len(self.args)

    @property
    def slots(self) -> Slots:
        """The places that a definition may leave open."""
        if self.bars and self.is_of_vector:
            return ((self.letter,),)
        return (*items(self.letter.sub), *items(self.letter.sup), *self.args)

    @property
    def letters_of_arguments(self) -> set[str]:
        """The letters in the brackets."""
        return letters(atom for argument in self.args for atom in argument)

    @property
    def is_bare(self) -> bool:
        """Whether this is a letter and no more."""
        return not (any(self.shape) or self.bars or self.letter.primes or "_" in self.letter.text)

    def __str__(self) -> str:
        arguments = f"({', '.join(map(written, self.args))})" * bool(self.args)
        return f"{self.bars[:1]}{self.letter}{arguments}{self.bars[1:]}"


@dataclass(frozen=True)
class Definition:
    """`head = body` where the `guards` hold. The body's other letters get meaning at the use.

    A slot of the head is one of the `parameters`, or else a special case, as in `P_0`.
    A definition that `may_stay` leaves its letter as a symbol, tied by a hypothesis, unless it
    uses an index. One that is borrowed from elsewhere must leave none of its `foreign` letters.
    """

    head: Name
    body: Atoms
    parameters: frozenset[str]
    guards: tuple[Clause, ...] = ()
    is_marked: bool = False
    may_stay: bool = False
    foreign: frozenset[str] | None = None

    @property
    def place(self) -> Place:
        """Where it was typed."""
        return self.head.letter.place

    @property
    def is_of_symbol(self) -> bool:
        """Whether it defines one number, such as L' or s_0, and not a function or a size."""
        return not (self.parameters or self.head.args or self.head.bars)

    @property
    def is_special_case(self) -> bool:
        """Whether the head fixes a value for one of its slots."""
        return len(self.parameters) < len(self.head.slots)


Glossary = Callable[[str], Iterable[Sequence[Definition]]]
"""The definitions with a given key: a sequence of cases from each source, best source first."""


def parameter(slot: Atoms) -> str | None:
    """The name of the single letter that fills a slot."""
    letter = lone(slot, "letter")
    return symbol_name(letter) if letter and not letter.sup else None


def symbol_name(letter: Atom) -> str:
    """The letter as claim text spells it: `m'_1` is `m_1_prime`."""
    label = "".join(atom.stem if atom.text != "," else "_" for atom in letter.sub)
    return letter.text + f"_{label}" * bool(label) + "_prime" * letter.primes


def as_definitions(clause: Clause) -> list[Definition]:
    """One definition for each right-hand side, if the clause is `name = ... = ...`."""
    sides, signs = split(clause.atoms, RELATIONS)
    is_last_new = len(signs) > 1 and signs[-1].text in DEFINING and not Name.of(sides[-2])
    is_last_new &= any(sign.text in ("<", "<=", ">", ">=") for sign in signs)
    if signs and signs[-1].text == "=:":
        sides.reverse()
    elif is_last_new and (last := Name.of(sides[-1])) and not last.is_bare:  # s <= ... ≡ s_0
        sides, signs = sides[:-3:-1], signs[-1:]
    head = Name.of(sides[0])
    if not head or not signs or not all(sides) or is_range(clause.atoms):
        return []
    if not all(sign.equates for sign in signs):
        return []
    parameters = [name for slot in head.slots if (name := parameter(slot))]
    open_slots = (*items(head.letter.sup), *head.args)
    labels = (atom for slot in items(head.letter.sub) for atom in slot)
    is_power = head.letter.sup and not (head.letter.sub or head.args)
    if is_power or len(set(parameters)) < len(parameters) or not all(map(parameter, open_slots)):
        return []
    if any(atom.kind not in ("letter", "number", "words", "function") for atom in labels):
        return []
    marked = any(sign.text in DEFINING for sign in signs)
    return [Definition(head, body, frozenset(parameters), is_marked=marked) for body in sides[1:]]


def is_range(atoms: Atoms) -> bool:
    """Whether the atoms list values, as in `d = 0, ..., D` or `h = 1, 2, 3`."""
    sides, signs = split(atoms, RELATIONS)
    if [sign.text for sign in signs] != ["="]:
        return False
    ends = split(sides[1], (DOTS,))[0]
    dotted = len(ends) == 2 and all(ends) and not (ends[0][-1].joins or ends[1][0].joins)
    return len(items(sides[1])) > 1 or (dotted and len(ends[0]) == 1 and not ends[0][0].sub)


def definitions_and_rest(clauses: Sequence[Clause]) -> tuple[list[Definition], list[Clause]]:
    """The definitions among the clauses, each with its cases, and the clauses left over."""
    definitions: list[Definition] = []
    rest: list[Clause] = []
    waiting = list(reversed(clauses))
    while waiting:
        clause = waiting.pop()
        if not (found := as_definitions(clause)):
            rest.append(clause)
            continue
        guards: list[Clause] = []
        while waiting and _guards(waiting[-1], found[0], guards):
            guards.append(waiting.pop())
        definitions += [replace(each, guards=tuple(guards)) for each in found]
        if guards and waiting and _is_other_case(waiting[-1]):
            definitions.append(replace(found[0], body=waiting.pop().atoms))
    return arranged(definitions), rest


def _guards(clause: Clause, definition: Definition, so_far: list[Clause]) -> bool:
    """Whether the clause says when the definition before it applies."""
    if not has_relation(clause.atoms) or not wording.only_connects(clause.before):
        return False
    if definition.head.is_bare and definition.head.key in letters(clause.atoms):
        return False  # "for n = 1 and for n > 2" defines no n
    if wording.IF.search(clause.before) and not so_far:
        return True
    lists = is_range(clause.atoms) or any(atom.is_sign(IN) for atom in clause.atoms)
    restricts = lists or not as_definitions(clause)
    return (
        restricts
        and "." not in clause.before
        and bool(letters(clause.atoms) & definition.parameters)
    )


def _is_other_case(clause: Clause) -> bool:
    """Whether the clause is the end of "F = 1 if ..., and 0 otherwise"."""
    return not has_relation(clause.atoms) and bool(wording.OTHERWISE.match(clause.after.strip()))


def arranged(definitions: Sequence[Definition]) -> list[Definition]:
    """Special cases first. Beside `P_d`, the capital of `P_D` is a value and not a parameter."""
    general = {
        (each.head.key, each.head.shape)
        for each in definitions
        if each.parameters and not any(map(str.isupper, each.parameters))
    }
    found = []
    for each in definitions:
        if (each.head.key, each.head.shape) in general:
            each = replace(
                each, parameters=frozenset(n for n in each.parameters if not n.isupper())
            )
        found.append(each)
    return sorted(found, key=lambda definition: not definition.is_special_case)


def glossary_of(definitions: Sequence[Definition]) -> Glossary:
    """The glossary with one source."""
    return lambda key: [[each for each in definitions if each.head.key == key]]
