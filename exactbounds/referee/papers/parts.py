"""The parts of a paper: blocks of sentences and displays, and the formulas in the displays."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from exactbounds.referee.papers import cues
from exactbounds.tex import wording
from exactbounds.tex.atoms import (
    Atoms,
    every_atom,
    has_relation,
    is_list_of_letters,
    letters,
    split,
    written,
)
from exactbounds.tex.clauses import Clause
from exactbounds.tex.definitions import (
    Definition,
    Name,
    as_definitions,
    symbol_name,
)
from exactbounds.tex.document import Math, Passage
from exactbounds.tex.folds import index_letters
from exactbounds.tex.formulas import names_q
from exactbounds.tex.tokens import Place, TexError
from exactbounds.tex.vocabulary import PROBABILITIES, RELATIONS

STANDARD_LETTERS = frozenset({"L", "ell", "l", "k", "m", "n", "eps", "D", "h", "r", "p"})
"""The letters that are parameters of the subject. An equation for one is a hypothesis."""

COUNT_LETTERS = frozenset({"ell", "rho", *"dhijklmnrsDKLMN"})
"""The letters that are integers unless the text says otherwise."""

_MOST_SENTENCES = 20


def stem_of(name: str) -> str:
    """A symbol's letter, without its subscript or primes."""
    return name.partition("_")[0]


@dataclass(eq=False)
class Sentence:
    """A sentence, or the part of one that lies before or after a display."""

    text: str = ""
    clauses: list[Clause] = field(default_factory=list)
    is_finished: bool = False
    definitions: list[Definition] = field(default_factory=list)
    opens_item: bool = False
    """Whether it begins an item of a list in a theorem."""
    heads_list: bool = False
    """Whether it runs on into the first item, as "If n > 0, then" does."""

    @property
    def is_opening(self) -> bool:
        """Whether it begins an item, or with a capital, and so does not go on from a display."""
        return self.opens_item or self.text.lstrip()[:1].isupper()

    @property
    def opens_with_where(self) -> bool:
        """Whether its first word is "where" or the like."""
        return bool(wording.WHERE.match(self.text.lstrip(" ,;")))


@dataclass(eq=False)
class Display:
    """A displayed formula, or several that are set together."""

    math: Math
    formulas: list[Formula] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)

    @cached_property
    def words(self) -> list[str]:
        """Its words, other than those that only connect its clauses, and its `strays`."""
        said = (words for clause in self.clauses for words in (clause.before, clause.after))
        return list(filter(None, map(wording.unread, dict.fromkeys(said)))) + self.strays

    @cached_property
    def strays(self) -> list[str]:
        """The expressions after its first clause that are in no relation, as the 2 of A = n : 2."""
        loose = (clause.atoms for clause in self.clauses[1:] if not has_relation(clause.atoms))
        return [written(atoms) for atoms in loose if not is_list_of_letters(atoms)]

    @property
    def is_finished(self) -> bool:
        """Whether it ends its sentence, or a part of it that a semicolon closes."""
        return bool(self.clauses) and self.clauses[-1].after.rstrip().endswith((".", ";"))


@dataclass(eq=False)
class Block:
    """A passage, read. The `parent` of a proof or a corollary is its theorem."""

    passage: Passage
    number: int
    parent: Block | None
    steps: list[Sentence | Display] = field(default_factory=list)

    @property
    def is_theorem(self) -> bool:
        """Whether it is a theorem, a lemma or a corollary."""
        return self.passage.role in ("theorem", "corollary")

    @property
    def theorem(self) -> Block | None:
        """Itself, or the theorem that it proves."""
        return self if self.is_theorem else self.parent if self.passage.role == "proof" else None

    def source_of_setting(self, referred: Sequence[Block]) -> Block | None:
        """The theorem that is meant if this one opens with "Under the conditions of"."""
        if not (
            self.is_theorem and any(cues.SAME_SETTING.search(s.text) for s in self.opening[:1])
        ):
            return None
        return next((other for other in referred if other.is_theorem), self.parent)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Its steps other than the displays."""
        return [step for step in self.steps if isinstance(step, Sentence)]

    @property
    def opening(self) -> list[Sentence]:
        """Its first sentences, which are all that a theorem has."""
        return self.sentences[:_MOST_SENTENCES]

    @cached_property
    def formulas(self) -> list[Formula]:
        """The formulas of all its displays."""
        return [f for step in self.steps if isinstance(step, Display) for f in step.formulas]

    @cached_property
    def has_q(self) -> bool:
        """Whether one of its formulas is about Q."""
        return any(formula.is_about_q for formula in self.formulas)

    @cached_property
    def indices(self) -> frozenset[str]:
        """The letters that the sums in its displays run over."""
        found: set[str] = set()
        for atom in every_atom(atom for formula in self.formulas for atom in formula.clause.atoms):
            with suppress(TexError):  # that formula is skipped when its turn comes
                found.update(map(symbol_name, index_letters(atom)) if atom.is_fold else ())
        return frozenset(found)


@dataclass(eq=False)
class Formula:
    """What gets one line in the report. `beside` are the conditions set on its own row."""

    clause: Clause
    place: Place
    block: Block
    position: int
    labels: list[str] = field(default_factory=list)
    beside: list[Clause] = field(default_factory=list)
    elsewhere: list[Clause] = field(default_factory=list)
    breaks_off: bool = False
    """Whether it ends with a relation that no later display takes up."""

    @property
    def display(self) -> Display:
        """The display that it is part of."""
        return cast(Display, self.block.steps[self.position])

    @property
    def lead(self) -> Sentence:
        """The words that introduce it, unless they close the display before."""
        steps, position = self.block.steps, self.position
        step = steps[position - 1] if position else None
        if not isinstance(step, Sentence) or step.is_finished or _only_closes(steps, position - 1):
            return Sentence()
        return step

    @property
    def trail(self) -> list[Sentence]:
        """The rest of its sentence, and a next one that begins with "Here"."""
        steps = self.block.steps
        found: list[Sentence] = []
        for position, step in enumerate(steps[self.position + 1 :][:2], self.position + 1):
            if not isinstance(step, Sentence):
                break
            runs_on = not (found or steps[self.position].is_finished or step.is_opening)
            ends = step.is_finished or position + 1 == len(steps) or _only_closes(steps, position)
            if not step.opens_with_where and not (runs_on and ends):
                break
            found.append(step)
        return found

    @property
    def reach(self) -> int:
        """The position of the last step of its "where" clause, which may itself be displayed."""
        trail = self.trail
        is_open = bool(trail) and trail[-1].opens_with_where and not trail[-1].is_finished
        return self.position + len(trail) + (is_open and not trail[-1].clauses)

    @property
    def statement(self) -> list[Sentence]:
        """Its own sentence, and the words of its theorem."""
        theorem = self.block.theorem
        return [self.lead, *self.trail, *(theorem.opening if theorem else ())]

    @cached_property
    def is_about_q(self) -> bool:
        """Whether one of its sides is Q."""
        return has_q_as_a_side(self.clause)

    @property
    def is_about_one_algorithm(self) -> bool:
        """Whether it gives the probability that a fixed algorithm overfits, and not Q by name."""
        sides = list(filter(stands_for_q, split(self.clause.atoms, RELATIONS)[0]))
        return not any(names_q(side) or "mu" in letters(side) for side in sides)

    @property
    def definition(self) -> Definition | None:
        """The definition that it has the form of."""
        heads = [each.head.letter for each in as_definitions(self.clause)]
        return next(
            (d for d in self.display.definitions if heads and d.head.letter is heads[0]), None
        )


def _only_closes(steps: Sequence[Sentence | Display], position: int) -> bool:
    """Whether the words are like those between the displays of "A if x, and B if y"."""
    before, words = steps[position - 1] if position else None, steps[position]
    if not isinstance(before, Display) or before.is_finished or not isinstance(words, Sentence):
        return False
    ending = words.text.rpartition("$")[2].strip()
    opens_with_if = not words.is_opening and wording.IF.match(words.text.lstrip(" ,"))
    return bool(opens_with_if and ending) and wording.only_connects(ending)


def stands_for_q(side: Atoms) -> bool:
    """Whether a side is Q, or the probability that delta is at least eps."""
    if len(side) != 2 or side[0].text not in PROBABILITIES or side[1].kind != "group":
        return names_q(side)
    event, signs = split(side[1].parts[0], RELATIONS)
    is_delta = (name := Name.of(event[0])) is not None and name.key == "delta"
    return is_delta and [sign.text for sign in signs] == [">="] and written(event[1]) == "eps"


def has_q_as_a_side(clause: Clause) -> bool:
    """Whether a side of the clause stands for Q."""
    return any(map(stands_for_q, split(clause.atoms, RELATIONS)[0]))
