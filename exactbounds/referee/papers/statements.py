"""What each displayed formula of a paper is: a claim, a definition, or beyond our reach."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from exactbounds.referee.papers import cues
from exactbounds.referee.papers.annotations import Annotations, annotations_of, file_named
from exactbounds.referee.papers.deciding import Decide, in_part
from exactbounds.referee.papers.hypotheses import Assumptions
from exactbounds.referee.papers.identities import identity
from exactbounds.referee.papers.lexicon import Lexicon, is_recurrence
from exactbounds.referee.papers.outline import outline
from exactbounds.referee.papers.p_claims import p_claim
from exactbounds.referee.papers.parts import Block, Formula, stands_for_q
from exactbounds.referee.papers.q_claims import QClaims
from exactbounds.referee.papers.readings import Setting, left_out
from exactbounds.referee.statement import Statement, Unjudged
from exactbounds.tex import wording
from exactbounds.tex.atoms import split, written
from exactbounds.tex.clauses import is_plain
from exactbounds.tex.document import Document, read_document
from exactbounds.tex.names import SHAPES
from exactbounds.tex.reader import UNDEFINED
from exactbounds.tex.relations import without_iff
from exactbounds.tex.vocabulary import RELATIONS


def read_paper(
    path: str | os.PathLike[str],
    *,
    only: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
    annotations: str | os.PathLike[str] | None = None,
) -> list[Statement]:
    r"""One statement for each displayed formula of a LaTeX document, in reading order.

    `only` keeps those of one file that the root file includes. `encoding` overrides the one that
    the document declares. `annotations` is a side file. An `\input` that is missing or goes round
    in a cycle, and a macro that never ends, each give a skipped statement, ahead of the others. One
    that leaves a part of the body unread has `failed`.
    """
    document = read_document(Path(path), encoding)
    wanted = file_named(Path(only), document.files) if only else None
    blocks = outline(document.passages)
    said = annotations_of(document, blocks, Path(annotations) if annotations else None)
    found = [*_faults(document), *_statements(blocks, said)]
    found = found if document.has_preamble else list(map(_with_advice, found))
    return [each for each in found if wanted in (None, each.file)]


def _faults(document: Document) -> Iterator[Statement]:
    for cause, place, _, _ in dict.fromkeys(document.faults):
        outcome = Unjudged("skipped", cause, failed=place in document.gaps)
        yield Statement(label="", file=place.file, line=place.line, decide=outcome)


def _with_advice(statement: Statement) -> Statement:
    """A chapter that is read alone lacks the macros of its root file."""
    outcome = statement.decide
    if not isinstance(outcome, Unjudged) or not outcome.reason.endswith(UNDEFINED):
        return statement
    advice = f"; verify the root file with --only {Path(statement.file).name}"
    return replace(statement, decide=replace(outcome, reason=outcome.reason + advice))


def _statements(
    blocks: Sequence[Block], said: Mapping[Formula, Annotations]
) -> Iterator[Statement]:
    lexicon, assumptions, q_claims = Lexicon(blocks), Assumptions(), QClaims()
    for block in blocks:
        assumptions.note(block)
        q_claims.note(block)
        for formula in block.formulas:
            setting = Setting(formula, said.get(formula) or Annotations(), lexicon, assumptions)
            yield Statement(
                label=next(iter(formula.labels), ""),
                file=formula.place.file,
                line=formula.place.line,
                decide=in_part(_decision(setting, q_claims), _unread(formula)),
                title=next(reversed(block.passage.headings), ""),
                source=formula.display.math.source,
                erratum=setting.annotations.erratum,
            )


def _decision(setting: Setting, q_claims: QClaims) -> Decide:
    if setting.annotations.skip:
        return Unjudged("skipped", setting.annotations.skip)
    sides, signs = split(without_iff(setting.formula.clause.atoms), RELATIONS)
    if any(map(stands_for_q, sides)):
        return q_claims.claim(setting, sides, signs)
    definition = _as_definition(setting.formula, setting.lexicon)
    start = 1 if definition else 0
    claim = identity(setting, sides[start:], signs[start:])
    if not isinstance(claim, Unjudged):
        unread = (
            left_out(definition.reason) if definition and definition.status == "skipped" else ""
        )
        return in_part(claim, unread)
    return p_claim(setting, q_claims.hints, definition or claim) or definition or claim


def _unread(formula: Formula) -> str:
    """What a display asserts besides the relations between its sides, or ""."""
    if formula.breaks_off:
        return left_out("it goes on in the text")
    if strays := formula.display.strays:
        return f"{strays[0]} is left out"
    for clause in formula.beside:
        is_bare = not any(character.isalpha() for character in clause.before)
        if is_bare and any(atom.sup and not atom.text.endswith("_bb") for atom in clause.atoms):
            return f"{written(clause.atoms)} is taken for a condition, and may be a claim"
    last = formula.display.clauses[-1]
    if last.atoms[-1] is formula.clause.atoms[-1] and (words := wording.unread(last.after)):
        return f'the words "{words}" are left out'
    lead = cues.TURN.split(formula.lead.text)[-1]
    said = [*formula.display.words, lead, *(each.text for each in formula.trail[:1])]
    if any(cues.CONVERSE.search(text) and not cues.REMARK.search(text) for text in said):
        return "that it holds in no other case is left out"
    return ""


def _as_definition(formula: Formula, lexicon: Lexicon) -> Unjudged | None:
    """What to say of a formula that gives a name its meaning; None for any other."""
    own = formula.definition
    if own and own.place in lexicon.conventions:
        return Unjudged("definition", lexicon.conventions[own.place])
    is_marked = any(atom.is_sign(":=", "=:") for atom in formula.clause.atoms)
    if is_marked or formula.block.passage.role == "definition":
        return Unjudged("definition", f"of {own.head}" if own else "")
    if not own or formula in lexicon.restated or is_recurrence(own):
        return None
    if SHAPES.get(own.head.key) == own.head.shape:
        return None
    abbreviates = formula.block.passage.role == "proof" and is_plain(own.body)
    if formula.block.theorem and not (
        own.is_marked or own.may_stay or formula.block.has_q or abbreviates
    ):
        return Unjudged("skipped", f"{own.head} is defined only in words")
    return Unjudged("definition", f"of {own.head}")
