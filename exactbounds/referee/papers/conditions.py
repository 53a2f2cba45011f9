"""The conditions of one sentence, and the part that each plays in it.

A condition that is wrongly taken for a hypothesis can make a misprint "proved", as "unlike the case
n = 1" would. So the words around each one are read for "except", "or", "for example" and the like.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from exactbounds.referee.papers import cues
from exactbounds.referee.papers.parts import COUNT_LETTERS, Display, Sentence, stem_of
from exactbounds.referee.papers.spoken import with_relations
from exactbounds.tex import wording
from exactbounds.tex.atoms import Atom, Atoms, every_atom, has_relation, joined, letters, split
from exactbounds.tex.clauses import Clause, is_plain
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
    is_disputed: bool = False
    """Whether it may belong to another assertion of its sentence."""
    listed_after: Clause | None = None
    """The first clause of the list that it is in."""

    @property
    def is_doubtful(self) -> bool:
        """Whether a formula is to be tried without it first, wherever it stands."""
        return self.is_disputed or (self.is_narrow and not self.is_clear)

    @property
    def is_equation(self) -> bool:
        """Whether it has an equals sign."""
        return any(atom.is_sign("=") for atom in self.clause.atoms)

    @property
    def is_special(self) -> bool:
        """Whether it is like n = 1 or "if a = b", where many a misprint vanishes."""
        is_a_case = self.opener == "if" or bool(cues.A_CASE.search(self.clause.before))
        return self.is_narrow or (self.is_equation and is_a_case)

    @property
    def is_case(self) -> bool:
        """Whether it picks one case out of several, and so is not meant to last."""
        return self.opener == "if" or (self.is_narrow and self.opener != "let")


@lru_cache(maxsize=128)  # each formula of a block asks about the sentences before it
def conditions(sentence: Sentence) -> Sequence[Condition]:
    """The relations of a sentence, but for definitions, examples and contrasts."""
    defining = defining_clauses(sentence)
    found: list[Condition] = []
    for run in _runs(sentence):
        first = run.clauses[0]
        found = _overtaken_by(first.before, found, sentence)
        relations = [each for each in run.clauses if _is_condition(each, defining)]
        if run.opener == "except" and relations:
            found.append(Condition(_excluded(relations), "let"))
        elif run.opener != "aside":
            subjects = [each.atoms[0] for each in relations if run.opener in ("for", "if")]
            found = [_before_another(each, subjects) for each in found]
            is_reported = not run.is_clear and bool(cues.REPORTED.search(first.before))
            shared = Condition(
                first,
                run.opener,
                is_clear=run.is_clear,
                is_disputed=is_reported,
                listed_after=first,
            )
            found += (
                replace(shared, clause=clause, is_narrow=is_narrow)
                for clause, is_narrow in _with_alternatives(relations)
            )
    return _overtaken_by(sentence.clauses[-1].after, found, sentence) if found else []


def _overtaken_by(words: str, found: list[Condition], sentence: Sentence) -> list[Condition]:
    """The conditions after these words. "For n = 1 it is 2, and for" leaves n = 1 behind."""
    if cues.NEXT_CASE.search(words):
        return [replace(each, is_overtaken=each.is_case) for each in found]
    if found and cues.ANOTHER_CASE.search(words) and not _only_connects(found[-1].clause.after):
        found = [replace(each, is_overtaken=each.is_case and each.is_narrow) for each in found]
    if cues.TURN.search(words) and not sentence.is_finished:
        found = [replace(each, is_disputed=each.opener != "let") for each in found]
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
    return Clause(_negated(joined("and", [clause.atoms for clause in clauses])))


class _Run(NamedTuple):
    """Clauses with nothing between them but commas, "and" and "or"."""

    opener: Opener
    clauses: list[Clause]
    is_clear: bool = False


def _runs(sentence: Sentence) -> list[_Run]:
    runs: list[_Run] = []
    standing = _Run("", [])  # the last run whose opener may govern the next one too
    after_formula = False
    for clause in with_relations(sentence.clauses):
        if after_formula and wording.IF.search(clause.before) and _only_connects(clause.before):
            runs.append(_Run("aside", [clause]))  # the cases of "C = 0 if r > n"
        elif runs and (cues.lists(clause.before) or _is_second_case(clause, runs[-1], sentence)):
            runs[-1].clauses.append(clause)
        else:
            opener = _opener(clause, standing.opener)
            runs.append(_Run(opener, [clause], _is_clear(clause.before, standing)))
            standing = standing if opener in ("except", "aside") else runs[-1]
        after_formula = not is_plain(clause.atoms) and has_relation(clause.atoms)
    return runs


def _is_second_case(clause: Clause, first: _Run, sentence: Sentence) -> bool:
    """Whether "for A and for B" are about one formula: nothing else is said of A or of B."""
    words = cues.SECOND_CASE.fullmatch(clause.before)
    if not words or first.opener not in ("for", "if"):
        return False
    if sentence.is_finished or not sentence.text:
        return bool(words["surely"]) or _only_connects(clause.after)
    opens = sentence.is_opening and _only_connects(first.clauses[0].before)
    return bool(words["surely"]) or opens or (first.is_clear and "," not in clause.before)


def _is_clear(words: str, standing: _Run) -> bool:
    words = cues.conclusion(words)
    if cues.NO_VALUE.search(words):
        return False
    if cues.SUPPOSE.search(words):
        return bool(cues.OPENS_A_PHRASE.search(words) or cues.SAME_SETTING.search(words))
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
        "if": bool(cues.IN_CASE.search(words) or cues.SUBSTITUTING.search(words)),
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


def _excluded(run: Sequence[Clause]) -> Clause:
    """In "except n = 0 and n = 1" each is excluded; in "unless n = 0 and m = 1", the pair."""
    is_list = len({frozenset(letters(clause.atoms)) for clause in run}) == 1
    if is_list or any(wording.OR.search(clause.before) for clause in run[1:]):
        return Clause(_negated(joined("or", [clause.atoms for clause in run])))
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
        if (
            is_listed
            or _is_alternative(clause, last)
            or (is_choice and is_alike and "," not in clause.before)
        ):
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
        each = [joined("and", [_bracketed(_either(c)) for c in option]) for option in options]
        yield replace(run[0], atoms=joined("or", each), after=run[-1].after), False


def _is_alternative(clause: Clause, last: Atoms) -> bool:
    """Whether it is like "and for n > 2" after n < 2, or "as well as for r > 0" after r > n."""
    if not (words := cues.SECOND_CASE.fullmatch(clause.before)):
        return False
    own, earlier = letters(clause.atoms), letters(last)
    return bool(own & earlier) if words["surely"] or words["stress"] else own == earlier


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


def _either(choice: Sequence[Clause]) -> Atoms:
    return joined("or", [clause.atoms for clause in choice])


def _bracketed(atoms: Atoms) -> Atoms:
    return (Atom("group", "()", atoms[0].place, (atoms,)),)


def _negated(atoms: Atoms) -> Atoms:
    return (Atom("sign", "not", atoms[0].place), *_bracketed(atoms))
