"""Cutting a document into its parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import cast

from exactbounds.referee.papers import cues
from exactbounds.referee.papers.parts import (
    STANDARD_LETTERS,
    Block,
    Display,
    Formula,
    Sentence,
    has_q_as_a_side,
)
from exactbounds.tex import wording
from exactbounds.tex.atoms import Atom, has_relation, letters, on_one_line, split
from exactbounds.tex.clauses import Clause, clauses, is_plain, is_side_condition, lines, with_parity
from exactbounds.tex.definitions import (
    Definition,
    as_definitions,
    definitions_and_rest,
)
from exactbounds.tex.document import Math, Passage
from exactbounds.tex.formulas import clauses_of, names_q
from exactbounds.tex.tokens import TexError
from exactbounds.tex.typesetting import typeset
from exactbounds.tex.vocabulary import RELATIONS

_NEAR_ROWS = 10  # of a display, whose conditions may be meant for another row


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
    for piece in (*_with_displays_joined(block.passage.pieces), None):
        if isinstance(piece, str) or (piece and not piece.is_display):
            pieces.append(piece)
            continue
        block.steps += _items(pieces) if block.is_theorem else _sentences(pieces)
        pieces = []
        if piece:
            block.steps.append(display := Display(piece))
            _read_display(display, block)
    _read_inline_definitions(block)


def _read_inline_definitions(block: Block) -> None:
    """A letter that has been in use is not defined by "taking a = b": that is a special case."""
    role, used, defined = block.passage.role, set[str](), set[str]()
    stated = block.parent.steps if block.parent else []
    for position, step in enumerate([*stated, *block.steps]):
        if isinstance(step, Sentence) and position >= len(stated):
            announced = role == "definition" or (
                role == "text" and cues.MAY_DEFINE.search(step.text)
            )
            explains = step.opens_with_where or (step.is_finished and not step.is_opening)
            variables = set() if explains or cues.DEFINE.search(step.text) else used - defined
            step.definitions = _definitions(step.clauses, bool(announced), variables)
        defined |= {each.head.key for each in step.definitions if not each.may_stay}
        used |= letters(atom for c in step.clauses if has_relation(c.atoms) for atom in c.atoms)


def _with_displays_joined(pieces: Sequence[str | Math]) -> list[str | Math]:
    """The pieces, with one display in place of two that are cut at a sign such as +."""
    found: list[str | Math] = []
    previous: str | Math = ""
    for piece in pieces:
        if isinstance(previous, Math) and isinstance(piece, Math) and _runs_on(previous, piece):
            whole = cast(Math, found.pop())
            found.append(whole.followed_by(piece))
        else:
            found.append(piece)
        previous = piece
    return found


def _runs_on(first: Math, second: Math) -> bool:
    if not (first.is_display and second.is_display):
        return False
    try:
        above, below = (on_one_line(typeset(each.tokens)) for each in (first, second))
    except TexError:
        return False
    if not (above and below) or below[0].is_relation:
        return False
    is_negative = below[0].is_sign("-") and has_relation(below)
    return above[-1].joins or (below[0].joins and not is_negative)


def _definitions(
    found: list[Clause], announced: bool, variables: Set[str] = frozenset()
) -> list[Definition]:
    openers = (wording.IF, cues.A_CASE)
    conditional = {id(c.atoms[0]) for c in found if any(o.search(c.before[-12:]) for o in openers)}
    definitions = []
    for each in definitions_and_rest([c for c in found if not has_q_as_a_side(c)])[0]:
        head = each.head
        is_value = head.is_bare and (head.letter.text in STANDARD_LETTERS or not letters(each.body))
        is_value |= head.is_bare and head.key in variables and is_plain(each.body)
        stays = each.is_of_symbol and (is_value or id(head.letter) in conditional)
        definitions.append(replace(each, may_stay=stays, is_marked=each.is_marked or announced))
    return definitions


def _items(pieces: list[str | Math]) -> list[Sentence]:
    """The sentences of a theorem, where an item of a list starts a new one."""
    items: list[list[str | Math]] = [[]]
    for piece in pieces:
        first, *others = cues.ITEM.split(piece) if isinstance(piece, str) else [piece]
        items[-1].append(first)
        items += ([words] for words in others)
    found = list(_sentences(items[0]))
    for item in items[1:]:
        if found and not found[-1].is_finished:
            found[-1].is_finished, found[-1].heads_list = True, ";" not in found[-1].text[-4:]
        opening, *rest = list(_sentences(item)) or [Sentence()]
        found += [replace(opening, opens_item=True), *rest]
    return found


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
        first, *others = cues.END_OF_SENTENCE.split(piece.replace("•", ""))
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
            display.formulas[-1].breaks_off = _breaks_off(clause)
            labels = ()
        shared += conditions * (not mains)
        if display.formulas:
            display.formulas[-1].labels += labels
    if len(display.formulas) == 1:
        display.formulas[0].labels = list(math.labels)
    own = [formula.beside for formula in display.formulas]
    for number, formula in enumerate(display.formulas):
        near = own[max(0, number - _NEAR_ROWS) : number + _NEAR_ROWS]
        formula.elsewhere = [clause for row in near if row is not own[number] for clause in row]
        formula.beside = own[number] + shared
    lead = cues.conclusion(display.formulas[0].lead.text) if display.formulas else ""
    announced = cues.DEFINE.search(lead) or cues.MAY_DEFINE.search(lead.rpartition("$")[2])
    is_formal = block.passage.role == "definition"
    display.definitions = _definitions(display.clauses, is_formal or bool(announced))


def _sorted_row(found: list[Clause], must_report: bool) -> tuple[list[Clause], list[Clause]]:
    """The formulas of a row, and its conditions. A definition beside a formula only serves it."""
    mains: list[Clause] = []
    conditions: list[Clause] = []
    for position, clause in enumerate(found):
        is_led = bool(wording.IF.search(clause.before)) and not has_q_as_a_side(clause)
        is_aside = position > 0 or is_led or wording.WHERE.search(clause.before)
        opens = must_report and not mains and not (is_led and found[position + 1 :])
        follows_claim = bool(mains) and mains[-1] is found[position - 1]
        if opens or (has_q_as_a_side(clause) and has_relation(clause.atoms)):
            mains.append(clause)
        elif is_side_condition(clause, follows_claim) and (is_aside or not as_definitions(clause)):
            conditions.append(clause)
        elif has_relation(clause.atoms) and not (is_aside and len(as_definitions(clause)) == 1):
            mains.append(clause)
    return mains, conditions


def _breaks_off(clause: Clause) -> bool:
    return len(clause.atoms) > 1 and clause.atoms[-1].is_relation


def _continued(clause: Clause, block: Block) -> Clause:
    """A display that opens with a relation goes on from the one before; one may also break off."""
    atoms = clause.atoms[:-1] if _breaks_off(clause) else clause.atoms
    earlier = (
        f for s in reversed(block.steps) if isinstance(s, Display) for f in reversed(s.formulas)
    )
    if atoms[0].is_relation and (previous := next(earlier, None)):
        previous.breaks_off = False
        sides, signs = split(previous.clause.atoms, RELATIONS)
        from_q = names_q(sides[0]) and all(sign.text == "=" for sign in signs)
        atoms = (sides[0] if from_q else sides[-1]) + atoms
    return replace(clause, atoms=atoms)
