"""Which of a paper's conditions are in force at a formula."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from exactbounds.referee.papers import cues
from exactbounds.referee.papers.conditions import (
    Condition,
    conditions,
    defining_clauses,
    denial,
    supposed,
)
from exactbounds.referee.papers.parts import Block, Display, Formula, Sentence
from exactbounds.referee.papers.spoken import comparisons
from exactbounds.tex import wording
from exactbounds.tex.atoms import letters
from exactbounds.tex.clauses import Clause

_MOST_REMEMBERED = 40

Steps = Sequence[Sentence | Display]


@dataclass
class Mentions:
    """The conditions of the text around a formula, the most binding first.

    - `firm` ones are part of the statement.
    - `replaceable` ones are too, unless a firm one is about the same letters.
    - `nearby` and `remote` ones may be meant, and are used only if the formula fails without them.
      A remote one yields to a firm one on its letters.
    """

    firm: list[Condition] = field(default_factory=list)
    replaceable: list[Condition] = field(default_factory=list)
    nearby: list[Condition] = field(default_factory=list)
    remote: list[Condition] = field(default_factory=list)
    lacks_a_case: bool = False
    """Whether the text says "otherwise", and it is not clear what that denies."""


class Assumptions:
    """What the running text has assumed so far. Feed it the blocks in order."""

    def __init__(self) -> None:
        self._standing: list[tuple[Condition, int | None]] = []  # and its section, if it ends there
        self._usual: list[Condition] = []  # assumed, but not plainly enough to stand
        self._mentioned: list[Condition] = []

    def note(self, block: Block) -> None:
        """Remember the standing assumptions of a block, and its other suppositions."""
        if block.passage.role not in ("text", "assumption"):
            return
        for sentence in block.sentences:
            self._note_standing(sentence, block.passage.section)
            found = conditions(sentence) if block.passage.section <= 1 else supposed(sentence)
            lasting = (each for each in _wide(_without_remarks(found)) if each.opener != "if")
            self._mentioned += [each for each in lasting if not each.is_equation]
        for remembered in (self._standing, self._usual, self._mentioned):
            del remembered[:-_MOST_REMEMBERED]

    def _note_standing(self, sentence: Sentence, section: int) -> None:
        """An assumption ends with its section, unless that is the first or it says "throughout"."""
        text, stands = sentence.text, cues.STANDING.search(sentence.text)
        if not (stands or cues.ASSUMED.search(text)) or cues.NOT_ASSUMED.search(text):
            return
        is_local = section > 1 and (not stands or cues.THIS_SECTION.search(text))
        if stands:
            self._withdraw([letters(each.clause.atoms) for each in _wide(conditions(sentence))])
        for each in conditions(sentence):
            if _can_stand(each, sentence):
                self._standing.append((replace(each, is_clear=True), section if is_local else None))
            else:
                self._usual.append(each)

    def _withdraw(self, renewed: list[set[str]]) -> None:
        """An assumption yields to a later one on the same letters."""
        old = [each for each, _ in self._standing if letters(each.clause.atoms) in renewed]
        self._standing = [(each, ends) for each, ends in self._standing if each not in old]
        self._usual += old

    def of(self, formula: Formula, referred: Sequence[Block]) -> Mentions:
        """The conditions of a formula whose block has been noted."""
        block = formula.block
        before = block.steps[max(0, formula.position - _MOST_REMEMBERED) : formula.position]
        found = _of_its_sentence(formula, before)
        if block.is_theorem:
            _add_statement(found, formula, _without_other_items(before))
            later = _all_conditions(block.steps[formula.position + 1 :])
            found.nearby += _wide(_without_remarks(later))
        else:
            _add_argument(found, formula, before)
            found.replaceable += _still_supposed(before)
            if block.theorem:
                _add_theorem(found, block.theorem)
        if source := (block.theorem or block).source_of_setting(referred):
            _add_theorem(found, source)
        sections = (None, block.passage.section)
        found.replaceable += [each for each, ends in reversed(self._standing) if ends in sections]
        for other in filter(None, [block.parent, *referred]):
            found.remote += _wide(_all_conditions(other.steps)) if other.is_theorem else []
        found.remote += (
            each
            for each in reversed(self._mentioned)
            if each.opener != "for" or not _is_restated(each, formula)
        )
        found.nearby += reversed(self._usual)
        for sure in (found.firm, found.replaceable):
            found.nearby += [each for each in sure if each.is_doubtful]
            sure[:] = [each for each in sure if not each.is_doubtful]
        return found


def is_hypothesis(formula: Formula) -> bool:
    """Whether a display follows "Suppose that" or the like."""
    return bool(cues.HYPOTHESIS.search(formula.lead.text))


def _can_stand(condition: Condition, sentence: Sentence) -> bool:
    """A special case stands only in a sentence that opens with "Throughout" or "We assume"."""
    is_special = condition.is_equation and letters(condition.clause.atoms) != {"L", "ell", "k"}
    is_plain = any(each.match(sentence.text.lstrip()) for each in (cues.STANDING, cues.ASSUMED))
    return condition.opener != "if" and bool(is_plain or not (is_special or condition.is_narrow))


def _of_its_sentence(formula: Formula, before: Steps) -> Mentions:
    """The conditions in the display, in the words that lead to it, and in those that follow it."""
    beside = _without_remarks(conditions(Sentence(clauses=formula.beside)))
    found = Mentions(_stated(each.clause for each in beside), nearby=_stated(formula.elsewhere))
    found.firm += [each for each in reversed(supposed(formula.lead)) if not each.is_overtaken]
    for sentence in formula.trail:
        for each in _without_remarks(supposed(sentence)):
            (found.nearby if _may_be_about_another(each) else found.firm).append(each)
    if any(wording.OTHERWISE.search(each.text) for each in (formula.lead, *formula.trail[:1])):
        others = _other_cases(before, every=formula.block.is_theorem)
        found.firm += _stated(map(denial, others))
        found.lacks_a_case = not others
    spoken = (each for sentence in formula.statement for each in comparisons(sentence.clauses))
    found.nearby += [Condition(each.clause) for each in spoken if each.clause and not each.is_exact]
    return found


def _may_be_about_another(condition: Condition) -> bool:
    """Whether a condition after a display is like that of "and for n > 5 this is known"."""
    after = condition.clause.after.strip()
    goes_on = not (wording.only_connects(after) or wording.gives_reason(after))
    may_be_new = condition.is_narrow or bool(cues.AND_THEN.search(condition.clause.before))
    return (may_be_new and goes_on) or (condition.opener != "let" and not condition.is_clear)


def _without_remarks(found: Iterable[Condition]) -> Iterator[Condition]:
    """The conditions up to "with equality if" or the like, and those that "let" brings in later."""
    is_remark = False
    for each in found:
        own = each.clause.before.rpartition(",")[2] + each.clause.after.partition(",")[0]
        is_new = cues.LET.search(each.clause.before) and each.opener == "let"
        is_remark = not is_new and (is_remark or bool(cues.REMARK.search(own)))
        if not is_remark:
            yield each


def _other_cases(before: Steps, every: bool) -> list[list[Clause]]:
    """What "otherwise" denies: the last case, and in a theorem `every` one about its letters."""
    cases = [
        found
        for step in reversed(before)
        if isinstance(step, Sentence)
        and (found := [each.clause for each in conditions(step) if _may_be_denied(each, step)])
    ]
    if not (cases and every):
        return cases[:1]
    about = [letters(atom for clause in case for atom in clause.atoms) for case in cases]
    return [case for case, names in zip(cases, about, strict=True) if names & about[0]]


def _may_be_denied(condition: Condition, sentence: Sentence) -> bool:
    """It follows "if", or "for" in a sentence that has no "if"."""
    is_conditional = bool(cues.IN_CASE.search(sentence.text))
    return condition.opener == ("if" if is_conditional else "for")


def _without_other_items(before: Steps) -> Steps:
    """An earlier item with a formula is a statement of its own, and not a hypothesis."""
    starts = [i for i, step in enumerate(before) if isinstance(step, Sentence) and step.opens_item]
    if not (starts and any(isinstance(step, Display) for step in before[starts[0] : starts[-1]])):
        return before
    return [*before[: starts[0]], *before[starts[-1] :]]


def _add_statement(found: Mentions, formula: Formula, before: Steps) -> None:
    """A theorem's conditions, nearest first.

    Those for an earlier display may be replaced. A case ends with its sentence, and a "for" at
    the next one on any of its letters.
    """
    lead, target = formula.lead, found.firm
    moves_on, own = cues.NEXT_CASE.search(lead.text), set[str]().union(*_ranged(formula))
    runs_on = not (moves_on or cues.IN_CASE.search(lead.text))
    for step in reversed(before):
        runs_on &= not step.is_finished
        if isinstance(step, Display) and not any(map(is_hypothesis, step.formulas)):
            target = found.replaceable
            found.nearby += _stated(clause for each in step.formulas for clause in each.beside)
            continue
        is_closed = isinstance(step, Sentence) and _is_closed(step)
        governs = not is_closed and (runs_on or step.is_finished)
        said = _all_conditions([step])
        for each in _without_remarks(said) if is_closed else said:
            if each.is_overtaken or (step is lead and each.opener):
                continue
            has_ended = each.opener == "for" and (target is not found.firm or is_closed)
            has_ended &= bool(moves_on or own & letters(each.clause.atoms))
            if not has_ended and (not each.is_case or (each.opener and governs)):
                target.append(each)
            elif not (each.opener and (each.is_narrow or moves_on)):
                found.nearby.append(each)
        runs_on &= not (isinstance(step, Sentence) and step.is_opening)


def _is_restated(condition: Condition, formula: Formula) -> bool:
    """Whether the formula's own sentence gives the letters of an earlier condition their range."""
    own, about = _ranged(formula), letters(condition.clause.atoms)
    is_universal = any(cues.UNIVERSAL.search(each.text) for each in (formula.lead, *formula.trail))
    return about in own or (is_universal and about <= set().union(*own))


def _ranged(formula: Formula) -> list[set[str]]:
    """The letters of each condition that "for" brings into the formula's own sentence."""
    said = (each for sentence in (formula.lead, *formula.trail) for each in supposed(sentence))
    return [letters(each.clause.atoms) for each in said if each.opener == "for"]


def _is_closed(sentence: Sentence) -> bool:
    """Whether it ends with a conclusion of its own, and does not point to the displays below."""
    points_below = sentence.heads_list or cues.FOLLOWING.search(sentence.text)
    return sentence.is_finished and not points_below


def _add_argument(found: Mentions, formula: Formula, before: Steps) -> None:
    """The suppositions of a proof or a paragraph, nearest first.

    An equation counts only if it opens a case, and only until that is settled or the next one
    opens. A narrow case is certain if nothing stands between it and the formula's own sentence.
    """
    found.nearby += [each for each in conditions(formula.lead) if not each.opener]
    is_open = is_last = not cues.NEXT_CASE.search(formula.lead.text)
    for step in (each for each in reversed(before) if each is not formula.lead):
        if isinstance(step, Display):
            found.nearby += _all_conditions([step])
        elif is_open or not cues.NUMBERED_CASE.search(step.text):
            is_open &= not cues.SETTLED.search(step.text)
            for each in _without_remarks(supposed(step)):
                is_in_force = is_open and cues.CASE.search(step.text) and not each.is_overtaken
                is_left = each.opener != "let" and (not is_open or _is_restated(each, formula))
                is_bare = wording.only_connects(each.clause.after)
                if is_in_force and is_last and each.is_narrow and is_bare:
                    found.firm.append(each)
                elif is_in_force or not (each.is_narrow or each.is_equation or is_left):
                    found.nearby.append(each)
            is_open &= not any(c.search(step.text) for c in (cues.NEXT_CASE, cues.NUMBERED_CASE))
        is_last = False


def _still_supposed(before: Steps) -> Iterator[Condition]:
    """The hypotheses of "Let ... Then ... Hence", where each sentence follows from the last."""
    renewed: list[set[str]] = []
    opens = infers = False  # of the sentence after the step
    for step in reversed(before):
        text = step.text.lstrip(" ,;") if isinstance(step, Sentence) else ""
        concludes = step.is_finished and cues.THEN.search(text)
        supposes = cues.SUPPOSITION.match(text) and not concludes
        if cues.SETTLED.search(text) or ((opens or step.is_finished) and not (supposes or infers)):
            return
        said = _wide(supposed(step)) if isinstance(step, Sentence) else []
        for each in said if supposes else ():
            is_plain = each.opener == "let" and not each.is_equation
            if is_plain and letters(each.clause.atoms) not in renewed:
                yield each
        renewed += (letters(each.clause.atoms) for each in said)
        opens, infers = text[:1].isupper(), bool(cues.HENCE.match(text))
        if cues.NEXT_CASE.search(text) or cues.NUMBERED_CASE.search(text):
            return
        if infers and cues.UNIVERSAL.search(text):
            return


def _add_theorem(found: Mentions, theorem: Block) -> None:
    """A proof has the conditions of its theorem. Of several cases, it may be about any one."""
    claims = [each for each in theorem.formulas[:_MOST_REMEMBERED] if not is_hypothesis(each)]
    own = [claims[0].lead] if claims and _is_one_statement(claims) else []
    own += claims[0].trail if len({each.position for each in claims}) == 1 else []
    parts = [] if not claims or _is_one_statement(claims) else _of_single_parts(claims)
    for step in theorem.steps[:_MOST_REMEMBERED]:
        for each in _without_remarks(_all_conditions([step])):
            is_firm = not (each.is_case or each in parts) or (step in own and not each.is_overtaken)
            (found.replaceable if is_firm else found.nearby).append(each)


def _of_single_parts(claims: Sequence[Formula]) -> list[Condition]:
    """The conditions of a theorem in several parts that are not meant for all of them."""
    ranges = {each.position: set[str]().union(*_ranged(each)) for each in claims}
    ranged = Counter(name for names in ranges.values() for name in names)
    found: list[Condition] = []
    for position, step in enumerate(claims[0].block.steps[:_MOST_REMEMBERED]):
        if isinstance(step, Sentence) and not step.opens_with_where:
            opens_part = step.opens_item or (step.is_opening and position > claims[0].position)
            for each in supposed(step):
                has_rival = any(ranged[name] > 1 for name in letters(each.clause.atoms))
                found += [each] * (opens_part or (has_rival and each.opener == "for"))
    return found


def _is_one_statement(formulas: Sequence[Formula]) -> bool:
    """Whether a theorem's displays are in one sentence, with no new condition between them."""
    between = formulas[0].block.steps[formulas[0].position : formulas[-1].position]
    return not any(
        step.is_finished or (isinstance(step, Sentence) and (step.is_opening or step.clauses))
        for step in between
    )


def _all_conditions(steps: Steps) -> list[Condition]:
    found: list[Condition] = []
    for step in steps[:_MOST_REMEMBERED]:
        if isinstance(step, Sentence):
            found += conditions(step)
        elif any(map(is_hypothesis, step.formulas)):
            defining = defining_clauses(step)
            found += _stated(clause for clause in step.clauses if clause.atoms not in defining)
    return found


def _stated(clauses: Iterable[Clause]) -> list[Condition]:
    return [Condition(clause, "let") for clause in clauses]


def _wide(found: Iterable[Condition]) -> list[Condition]:
    return [each for each in found if not each.is_narrow]
