"""The conditions of one sentence, and the part that each plays in it.

A condition that is wrongly taken for a hypothesis can make a misprint "proved", as "unlike the case
n = 1" would. So the words around each one are read for "except", "or", "for example" and the like.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from exactbounds.referee.papers import cues
from exactbounds.referee.papers.parts import COUNT_LETTERS, Display, Sentence, stem_of
from exactbounds.tex import wording
from exactbounds.tex.atoms import (
    Atom,
    Atoms,
    every_atom,
    has_relation,
    is_list_of_letters,
    letters,
    lone,
    split,
    written,
)
from exactbounds.tex.clauses import Clause, is_plain
from exactbounds.tex.definitions import symbol_name
from exactbounds.tex.vocabulary import DOTS, IN, RELATIONS

Opener = Literal["let", "for", "if", "except", "aside", ""]


@dataclass(frozen=True)
class Condition:
    """A relation in the text, with the kind of word that brought it in, or "" if none did.

    "Let" lasts beyond its sentence, "if" does not, and "for" may.
    """

    clause: Clause
    opener: Opener = ""
    is_narrow: bool = False
    """Whether it leaves a letter only a few values. Many misprints vanish at those."""
    is_clear: bool = True
    """Whether the word that brought it in starts its phrase, and is not denied."""
    is_overtaken: bool = False
    """Whether its sentence goes on to another case, with "otherwise" or "in general"."""

    @property
    def is_equation(self) -> bool:
        """Whether it has an equals sign."""
        return any(atom.is_sign("=") for atom in self.clause.atoms)

    @property
    def is_case(self) -> bool:
        """Whether it picks one case out of several, and so is not meant to last."""
        return self.opener == "if" or (self.is_narrow and self.opener != "let")


@lru_cache(maxsize=128)  # each formula of a block asks about the sentences before it
def conditions(sentence: Sentence) -> Sequence[Condition]:
    """The relations of a sentence, but for definitions, examples and contrasts."""
    defining = defining_clauses(sentence)
    found: list[Condition] = []
    for run in _runs(_with_signs(sentence.clauses)):
        found = _overtaken_by(run.clauses[0].before, found)
        relations = [each for each in run.clauses if _is_condition(each, defining)]
        if run.opener == "except" and relations:
            found.append(Condition(_excluded(relations), "let"))
        elif run.opener != "aside":
            subjects = [each.atoms[0] for each in relations if run.opener in ("for", "if")]
            found = [_before_another(each, subjects) for each in found]
            found += (
                Condition(clause, run.opener, is_narrow, run.is_clear)
                for clause, is_narrow in _with_alternatives(relations)
            )
    return _overtaken_by(sentence.clauses[-1].after, found) if found else []


def _overtaken_by(words: str, found: list[Condition]) -> list[Condition]:
    """The conditions after these words. "For n = 1 it is 2, and for" leaves n = 1 behind."""
    if cues.NEXT_CASE.search(words):
        return [replace(each, is_overtaken=each.is_case) for each in found]
    if found and cues.ANOTHER_CASE.search(words) and not _only_connects(found[-1].clause.after):
        return [replace(each, is_overtaken=each.is_case and each.is_narrow) for each in found]
    return found


def _before_another(condition: Condition, subjects: Sequence[Atom]) -> Condition:
    """In "for n = 1 and for n > 2", the first is one case among others."""
    is_one_of_several = condition.is_narrow and condition.clause.atoms[0] in subjects
    return replace(condition, is_overtaken=True) if is_one_of_several else condition


def supposed(sentence: Sentence) -> list[Condition]:
    """The conditions that come after "let", "if" or the like, with no "then" in between."""
    return [each for each in conditions(sentence) if each.opener]


def defining_clauses(step: Sentence | Display) -> set[Atoms]:
    """The clauses that are definitions or their cases, as their atoms."""
    written_out = [each for each in step.definitions if not each.may_stay]
    bodies = {id(each.body[0]) for each in written_out}
    found = {guard.atoms for each in written_out for guard in each.guards}
    return found | {c.atoms for c in step.clauses if any(id(atom) in bodies for atom in c.atoms)}


def denial(clauses: Sequence[Clause]) -> Clause:
    """The clause which says that not all of these hold."""
    return Clause(_negated(_joined("and", [clause.atoms for clause in clauses])))


class _Run(NamedTuple):
    """Clauses with nothing between them but commas, "and" and "or"."""

    opener: Opener
    clauses: list[Clause]
    is_clear: bool = False


def _runs(clauses: Iterable[Clause]) -> list[_Run]:
    runs: list[_Run] = []
    standing = _Run("", [])  # the last run whose opener may govern the next one too
    after_formula = False
    for clause in clauses:
        if after_formula and wording.IF.search(clause.before) and _only_connects(clause.before):
            runs.append(_Run("aside", [clause]))  # the cases of "C = 0 if r > n"
        elif runs and _lists(clause.before):
            runs[-1].clauses.append(clause)
        else:
            opener = _opener(clause, standing.opener)
            runs.append(_Run(opener, [clause], _is_clear(clause.before, standing)))
            standing = standing if opener in ("except", "aside") else runs[-1]
        after_formula = not is_plain(clause.atoms) and has_relation(clause.atoms)
    return runs


def _is_clear(words: str, standing: _Run) -> bool:
    words = cues.conclusion(words)
    if cues.NO_VALUE.search(words):
        return False
    if cues.SUPPOSE.search(words):
        return bool(cues.OPENS_A_PHRASE.search(words))
    return standing.is_clear


def _only_connects(words: str) -> bool:
    return wording.only_connects(wording.OR.sub("", words))


def _opener(clause: Clause, standing: Opener) -> Opener:
    """The kind of word that governs a clause, if `standing` governed the one before."""
    words = cues.conclusion(clause.before)
    if cues.ASIDE.search(words) or cues.DISMISSED.match(clause.after):
        return "aside"
    if cues.EXCEPT.search(words) or cues.FAILS.match(clause.after):
        return "except"
    if words != clause.before:
        standing = ""
    kinds: dict[Opener, bool] = {
        "if": bool(cues.IN_CASE.search(words)),
        "let": bool(cues.LET.search(words) or (wording.WHERE.search(words) and not standing)),
        "for": bool(wording.IF.search(words)) and standing != "let",
    }
    return next((kind for kind, is_said in kinds.items() if is_said), standing)


def _is_condition(clause: Clause, defining: set[Atoms]) -> bool:
    """A relation with a sum or a binomial is a claim, unless it is plainly supposed."""
    if clause.atoms in defining:
        return False
    if not has_relation(clause.atoms):
        return bool(cues.FOR_ALL.search(clause.before))
    return is_plain(clause.atoms) or bool(cues.SUPPOSE.search(clause.before))


def _with_signs(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Make "positive integers $m$ and $n$" into m > 0 and n > 0."""
    listed: list[Clause] = []
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        if not is_list_of_letters(clause.atoms):
            yield clause
            continue
        listed.append(clause)
        if not (following and is_list_of_letters(following.atoms) and _lists(following.before)):
            yield from (_with_sign(each, listed[0].before, clause.after) for each in listed)
            listed = []


def _lists(words: str) -> bool:
    return bool(cues.LISTING.fullmatch(words))


def _with_sign(clause: Clause, before: str, after: str) -> Clause:
    zero, one = ((Atom("number", digit, clause.atoms[0].place),) for digit in "01")
    if written(clause.atoms) in ("p", "q") and cues.PROBABILITY.search(before):
        return replace(clause, atoms=_joined("<=", [zero, clause.atoms, one]))
    for sign, (leading, trailing) in cues.SIGNED.items():
        if leading.search(before) or trailing.match(after):
            return replace(clause, atoms=_joined(sign, [clause.atoms, zero]))
    return clause


def _excluded(run: Sequence[Clause]) -> Clause:
    """In "except n = 0 and n = 1" each is excluded; in "unless n = 0 and m = 1", the pair."""
    is_list = len({frozenset(letters(clause.atoms)) for clause in run}) == 1
    if is_list or any(wording.OR.search(clause.before) for clause in run[1:]):
        return Clause(_negated(_joined("or", [clause.atoms for clause in run])))
    return denial(run)


def _with_alternatives(run: Sequence[Clause]) -> Iterator[tuple[Clause, bool]]:
    """The clauses that must each hold, and whether they are narrow.

    In "n > 0 and m = 0 or m = L" the choice is between the two values of m.
    So it is in "m = 0 and m = 1". With a comma before it, or between different letters,
    "or" divides the whole run.
    """
    options: list[list[list[Clause]]] = [[]]  # any of: all of: any of
    for clause in run:
        last = options[-1][-1][-1].atoms if options[-1] else ()
        is_alike, is_choice = last[:1] == clause.atoms[:1], wording.OR.search(clause.before)
        is_listed = is_alike and _is_narrow(last) and any(atom.is_sign("=") for atom in last)
        if is_listed or (is_choice and is_alike and "," not in clause.before):
            options[-1][-1].append(clause)
        elif not (last and is_choice):
            options[-1].append([clause])
        else:
            options.append([[clause]])
    if len(options) == 1:
        for choice in options[0]:
            is_narrow = all(_is_narrow(clause.atoms) for clause in choice)
            yield replace(choice[0], atoms=_either(choice), after=choice[-1].after), is_narrow
    else:
        each = [_joined("and", [_bracketed(_either(c)) for c in option]) for option in options]
        yield replace(run[0], atoms=_joined("or", each), after=run[-1].after), False


def _is_narrow(atoms: Atoms) -> bool:
    """Whether it is like n = 1, n <= 2 or n in {0, 1}."""
    sides, signs = split(atoms, RELATIONS)
    if len(sides) != 2 or letters(sides[1]) or any(a.is_sign(DOTS) for a in every_atom(sides[1])):
        return False
    if signs[0].is_sign("<", "<="):
        return COUNT_LETTERS.issuperset(map(stem_of, letters(sides[0])))
    return signs[0].is_sign("=") or (
        signs[0].is_sign(IN) and any(atom.is_group("{}") for atom in sides[1])
    )


class Comparison(NamedTuple):
    """Such as "$r$ does not exceed $n$". It has no `condition` if its other side is not clear."""

    subject: str
    words: str
    condition: Condition | None


def in_words(sentence: Sentence) -> Iterator[Comparison]:
    """The comparisons in words. Their sides are guessed, so none is a firm hypothesis."""
    clauses = sentence.clauses
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        subject = lone(split(clause.atoms, RELATIONS)[0][0], "letter")
        if subject and (found := cues.COMPARISON.match(clause.after)):
            sign = cues.sign_of(found)
            bound = _bound(found["nonzero"] or clause.after[found.end() :], clause, following)
            is_read = bound and sign in RELATIONS
            condition = Condition(Clause(_joined(sign, [(subject,), bound]))) if is_read else None
            yield Comparison(symbol_name(subject), found["comparison"], condition)


def _bound(words: str, subject: Clause, following: Clause | None) -> Atoms:
    """The number that the words begin with, or the formula to which a few of them lead."""
    for digit, name in enumerate(cues.NUMBERS):
        if name.match(words.lstrip()):
            return (Atom("number", str(digit), subject.atoms[0].place),)
    is_near = following and not has_relation(following.atoms) and cues.LEADS_ON.fullmatch(words)
    return following.atoms if following and is_near else ()


def _joined(sign: str, parts: Sequence[Atoms]) -> Atoms:
    between = Atom("sign", sign, parts[0][0].place)
    return tuple(atom for part in parts for atom in (between, *part))[1:]


def _either(choice: Sequence[Clause]) -> Atoms:
    return _joined("or", [clause.atoms for clause in choice])


def _bracketed(atoms: Atoms) -> Atoms:
    return (Atom("group", "()", atoms[0].place, (atoms,)),)


def _negated(atoms: Atoms) -> Atoms:
    return (Atom("sign", "not", atoms[0].place), *_bracketed(atoms))
