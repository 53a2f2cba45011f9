"""A document as blocks of sentences and displays, and each display as the formulas it states."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

from exactbounds.referee.papers import cues
from exactbounds.tex import wording
from exactbounds.tex.atoms import Atom, Atoms, every_atom, has_relation, letters, split, written
from exactbounds.tex.clauses import Clause, clauses, is_side_condition, lines, with_parity
from exactbounds.tex.definitions import (
    Definition,
    Name,
    as_definitions,
    definitions_and_rest,
    symbol_name,
)
from exactbounds.tex.document import Math, Passage
from exactbounds.tex.folds import index_letters
from exactbounds.tex.formulas import clauses_of, names_q
from exactbounds.tex.tokens import Place, TexError
from exactbounds.tex.typesetting import typeset
from exactbounds.tex.vocabulary import PROBABILITIES, RELATIONS

STANDARD_LETTERS = frozenset({"L", "ell", "l", "k", "m", "n", "eps", "D", "h", "r", "p"})
"""The letters that are parameters of the subject. An equation for one is a hypothesis."""

_MOST_SENTENCES = 20


@dataclass(eq=False)
class Sentence:
    """A sentence, or the part of one that lies before or after a display."""

    text: str = ""
    clauses: list[Clause] = field(default_factory=list)
    is_finished: bool = False
    definitions: list[Definition] = field(default_factory=list)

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
    def indices(self) -> frozenset[str]:
        """The letters that the sums in its displays run over."""
        atoms = (a for formula in self.formulas for a in every_atom(formula.clause.atoms))
        return frozenset(symbol_name(x) for a in atoms if a.is_fold for x in index_letters(a))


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
            runs_on = not (
                found or steps[self.position].is_finished or step.text.lstrip()[:1].isupper()
            )
            ends = step.is_finished or position + 1 == len(steps) or _only_closes(steps, position)
            if not step.opens_with_where and not (runs_on and ends):
                break
            found.append(step)
        return found

    @property
    def statement(self) -> list[Sentence]:
        """Its own sentence, and the words of its theorem."""
        theorem = self.block.theorem
        return [self.lead, *self.trail, *(theorem.opening if theorem else ())]

    @cached_property
    def is_about_q(self) -> bool:
        """Whether one of its sides is Q."""
        return _is_about_q(self.clause)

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
    opens_with_if = wording.IF.match(words.text.lstrip(" ,"))
    return bool(opens_with_if and ending) and wording.only_connects(ending)


def stands_for_q(side: Atoms) -> bool:
    """Whether a side is Q, or the probability that delta is at least eps."""
    if len(side) != 2 or side[0].text not in PROBABILITIES or side[1].kind != "group":
        return names_q(side)
    event, signs = split(side[1].parts[0], RELATIONS)
    is_delta = (name := Name.of(event[0])) is not None and name.key == "delta"
    return is_delta and [sign.text for sign in signs] == [">="] and written(event[1]) == "eps"


def _is_about_q(clause: Clause) -> bool:
    return any(map(stands_for_q, split(clause.atoms, RELATIONS)[0]))


def outline(passages: Sequence[Passage]) -> list[Block]:
    """Read every passage."""
    blocks: list[Block] = []
    labelled: dict[str, Block] = {}
    theorem = unproved = None
    for number, passage in enumerate(passages):
        block = Block(passage, number, theorem if passage.role == "corollary" else None)
        if passage.role == "proof":
            block.parent, unproved = _proved_by(passage, unproved, labelled), None
        elif block.is_theorem:
            labelled |= dict.fromkeys(passage.labels, block)
            theorem, unproved = block if passage.role == "theorem" else theorem, block
        _fill(block)
        blocks.append(block)
    return blocks


def _proved_by(proof: Passage, last: Block | None, labelled: dict[str, Block]) -> Block | None:
    """The theorem that a proof names in its heading, or else the one just before it."""
    words = next((piece for piece in proof.pieces if isinstance(piece, str)), "")
    if proof.references and cues.PROOF_OF.match(words):
        return labelled.get(proof.references[0])
    return last if last and last.passage.section == proof.section else None


def _fill(block: Block) -> None:
    pieces: list[str | Math] = []
    for piece in (*block.passage.pieces, None):
        if isinstance(piece, str) or (piece and not piece.is_display):
            pieces.append(piece)
            continue
        block.steps += _sentences(pieces)
        pieces = []
        if piece:
            block.steps.append(display := Display(piece))
            _read_display(display, block)
    in_definition = block.passage.role == "definition"
    for sentence in block.sentences:
        announced = in_definition or bool(
            cues.DEFINE.search(sentence.text) and block.passage.role == "text"
        )
        sentence.definitions = _definitions(sentence.clauses, announced)


def _definitions(found: list[Clause], announced: bool) -> list[Definition]:
    conditional = {id(c.atoms[0]) for c in found if wording.IF.search(c.before[-12:])}
    definitions = []
    for each in definitions_and_rest([c for c in found if not _is_about_q(c)])[0]:
        head = each.head
        is_symbol = not (each.parameters or head.args or head.bars)
        is_value = head.is_bare and (head.letter.text in STANDARD_LETTERS or not letters(each.body))
        stays = is_symbol and (is_value or id(head.letter) in conditional)
        definitions.append(replace(each, may_stay=stays, is_marked=each.is_marked or announced))
    return definitions


def _sentences(pieces: list[str | Math]) -> Iterator[Sentence]:
    sentence, words = Sentence(), ""
    for piece in pieces:
        if isinstance(piece, Math):
            found = _inline(piece)
            if found:
                found[0] = replace(found[0], before=words + found[0].before)
                sentence.clauses += found
                sentence.text, words = sentence.text + "$", ""
            continue
        first, *others = cues.END_OF_SENTENCE.split(piece)
        sentence.text, words = sentence.text + first, words + first
        if sentence.clauses:
            sentence.clauses[-1] = replace(sentence.clauses[-1], after=words)
        for words in others:
            if sentence.text.strip():
                yield Sentence(sentence.text, with_parity(sentence.clauses), is_finished=True)
            sentence = Sentence(words)
    if sentence.text.strip():
        yield Sentence(sentence.text, with_parity(sentence.clauses))


def _inline(math: Math) -> list[Clause]:
    try:
        return clauses_of(math.tokens)
    except TexError as error:
        return [_unreadable(error)]


def _unreadable(error: TexError) -> Clause:
    return Clause((Atom("fault", error.cause, error.place),))


def _read_display(display: Display, block: Block) -> None:
    position, math = len(block.steps) - 1, display.math
    try:
        rows = [
            (clauses(line.atoms), line.labels)
            for line in lines(typeset(math.tokens), at_labels=True)
        ]
    except TexError as error:
        rows = [([_unreadable(error)], math.labels)]
    display.clauses = [clause for found, _ in rows for clause in found]
    shared: list[Clause] = []
    for found, labels in rows:
        mains, conditions = _sorted_row(found, bool(labels) or not display.formulas)
        for clause in mains:
            place = clause.atoms[0].place if display.formulas else math.place
            whole = _continued(clause, block)
            display.formulas.append(Formula(whole, place, block, position, [*labels], conditions))
            labels = ()
        shared += conditions * (not mains)
        if display.formulas:
            display.formulas[-1].labels += labels
    if len(display.formulas) == 1:
        display.formulas[0].labels = list(math.labels)
    for formula in display.formulas:
        others = [c for f in display.formulas if f.beside is not formula.beside for c in f.beside]
        formula.beside, formula.elsewhere = formula.beside + shared, others
    lead = display.formulas[0].lead.text if display.formulas else ""
    formal = block.passage.role == "definition"
    announced = formal or bool(
        cues.DEFINE.search(cues.conclusion(lead).rpartition("$")[2] or lead[-30:])
    )
    display.definitions = _definitions(display.clauses, announced)


def _sorted_row(found: list[Clause], must_report: bool) -> tuple[list[Clause], list[Clause]]:
    """The formulas of a row, and its conditions. A definition beside a formula only serves it."""
    mains: list[Clause] = []
    conditions: list[Clause] = []
    for position, clause in enumerate(found):
        is_led = bool(wording.IF.search(clause.before)) and not _is_about_q(clause)
        is_aside = position > 0 or is_led or wording.WHERE.search(clause.before)
        opens = must_report and not mains and not (is_led and found[position + 1 :])
        if opens or (_is_about_q(clause) and has_relation(clause.atoms)):
            mains.append(clause)
        elif is_side_condition(clause) and (is_aside or not as_definitions(clause)):
            conditions.append(clause)
        elif has_relation(clause.atoms) and not (is_aside and as_definitions(clause)):
            mains.append(clause)
    return mains, conditions


def _continued(clause: Clause, block: Block) -> Clause:
    """A display that opens with a relation goes on from the one before; one may also break off."""
    atoms = (
        clause.atoms[:-1]
        if len(clause.atoms) > 1 and clause.atoms[-1].is_relation
        else clause.atoms
    )
    earlier = (
        f for s in reversed(block.steps) if isinstance(s, Display) for f in reversed(s.formulas)
    )
    if atoms[0].is_relation and (previous := next(earlier, None)):
        sides, signs = split(previous.clause.atoms, RELATIONS)
        from_q = names_q(sides[0]) and all(sign.text == "=" for sign in signs)
        atoms = (sides[0] if from_q else sides[-1]) + atoms
    return replace(clause, atoms=atoms)
