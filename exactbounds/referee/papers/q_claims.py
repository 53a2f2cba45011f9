"""The formulas for Q in a paper, each with its family and the expression that came before it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from exactbounds.claims import linear
from exactbounds.claims.affine import linear_part
from exactbounds.families.catalogue import family
from exactbounds.laws.law import METHODS
from exactbounds.referee.papers import doubts
from exactbounds.referee.papers.deciding import Chain, Decide, in_part, together
from exactbounds.referee.papers.domains import Domain
from exactbounds.referee.papers.hints import Hints, hints, methods_after
from exactbounds.referee.papers.identities import identity, why_no_claim
from exactbounds.referee.papers.parts import Block, Formula, stands_for_q
from exactbounds.referee.papers.q_deciding import Expression, QClaim
from exactbounds.referee.papers.readings import Reading, Setting, left_out
from exactbounds.referee.statement import Unjudged
from exactbounds.tex.atoms import Atom, Atoms, is_about_sets, split, written
from exactbounds.tex.definitions import Name
from exactbounds.tex.formulas import names_q
from exactbounds.tex.vocabulary import ABOUT_SETS, RELATIONS

_PARAMETERS = frozenset({"L", "ell", "k", "eps", "m", "D", "h", "r"})
_WITH_VECTORS = ("monotone-net", "unimodal-net", "chain-bundle")
_ACCENT = re.compile(r"_(?:d?dot|tilde|bar|hat)")
_SAYS_NOTHING = ("eps", "mu", "A", "A_bb", "X_bb")  # as arguments of Q


class QClaims:
    """Remembers the method last spoken of, and each theorem's expressions. Feed it in order."""

    def __init__(self) -> None:
        self._methods: Sequence[str] = METHODS
        self._earlier: dict[tuple[Block, str, int], list[Expression]] = defaultdict(list)

    def note(self, block: Block) -> None:
        """Take in the words of the next block."""
        self._methods = methods_after(block, self._methods)

    def claim(self, setting: Setting, sides: list[Atoms], signs: list[Atom]) -> Decide:
        """The decision on a formula with Q as one side, or the reason to skip it."""
        atoms = setting.formula.clause.atoms
        start, end = _equal_to_q(sides, signs)
        others = [side for side in sides[start:end] if not stands_for_q(side)]
        if not others:
            return Unjudged("skipped", why_no_claim(atoms, signs) or _why_no_formula(atoms, signs))
        readings = setting.readings(others)
        if not readings[0].trees:
            return Unjudged("skipped", readings[0].reason)
        words, letters = self.hints(setting), setting.annotations.letters
        instances: dict[int, Decide] = {}
        for reading in readings:
            stated = setting.domain(reading, _parameters(words).difference(reading.reader.fixed))
            if not stated.is_void:
                expressions = tuple(_expressions(setting, reading, stated, words))
                before = self._before(setting.formula, reading.size, expressions)
                sized = _with_size(words, reading.size)
                instances[reading.size] = QClaim(
                    expressions, before, sized, letters, reading.remarks
                )
        decide = in_part(together(readings[0].letter, instances), readings[0].unread)
        if sum(map(names_q, sides[start:end])) > 1:
            decide = in_part(decide, left_out("it relates one Q to another"))
        if start or end < len(sides):
            decide = Chain(decide, _inequality(setting, sides, signs, start, end))
        return decide

    def hints(self, setting: Setting) -> Hints:
        """The family and the method of a formula, by the words and the annotations."""
        formula, said = setting.formula, setting.annotations
        subjects = [_subject(each) for each in _stated_qs(formula)]
        without_accents = (_ACCENT.sub("", subject) for subject in subjects)
        is_own = not subjects or _subject(formula) in ("", *subjects, *without_accents)
        referred = setting.lexicon.referred_to(formula.block) if is_own else []
        slots = _slots(formula) or _slots((_stated_qs(formula) or [formula])[0])
        referred += setting.lexicon.naming(slots[0][0], formula.block) if len(slots) == 1 else []
        words = hints(formula, referred, self._methods, is_own)
        families = (said.family,) if said.family else words.families
        return replace(
            words, families=families, methods=(said.method,) if said.method else words.methods
        )

    def _before(
        self, formula: Formula, size: int, own: tuple[Expression, ...]
    ) -> Expression | None:
        """The last expression for the same Q in the theorem or its proof, for the same case."""
        if not (theorem := formula.block.theorem) or len(_stated_qs(formula)) > 1:
            return None
        earlier = self._earlier[theorem, _subject(formula), size]
        before = next((each for each in reversed(earlier) if _overlap(each, own[0])), None)
        earlier += own
        return before


def _parameters(words: Hints) -> frozenset[str]:
    """The letters whose conditions matter even if the formula lacks them."""
    own = {name for each in words.families for name in (*each.parameters, *each.values)}
    return _PARAMETERS - ({"h", "r"} - own if words.families else set())


def _expressions(
    setting: Setting, reading: Reading, stated: Domain, words: Hints
) -> Iterator[Expression]:
    formula = setting.formula
    for node in reading.trees:
        reasons = chain(doubts.of_q(formula, node, stated), doubts.of_borrowing(setting, reading))
        unsettled = doubts.UNSETTLED * bool(reading.size and not words.families)
        doubt = next(reasons, unsettled)
        yield Expression(
            node, formula.place.line, stated.firm, stated.possible, stated.special, doubt
        )


def _overlap(one: Expression, other: Expression) -> bool:
    conditions = (*one.given, *one.possible, *other.given, *other.possible)
    return not linear.is_empty(linear_part(conditions))


def _stated_qs(formula: Formula) -> list[Formula]:
    """The formulas for Q in the statement of its theorem."""
    theorem = formula.block.theorem
    return [each for each in theorem.formulas if each.is_about_q] if theorem else []


def _subject(formula: Formula) -> str:
    """The scripts and arguments of Q that say whose Q it is."""
    primes = name.letter.primes if (name := _name_of_q(formula)) else 0
    return "'" * primes + ", ".join(map(written, _slots(formula)))


def _name_of_q(formula: Formula) -> Name | None:
    return Name.of(next(filter(stands_for_q, split(formula.clause.atoms, RELATIONS)[0]), ()))


def _slots(formula: Formula) -> list[Atoms]:
    slots = name.slots if (name := _name_of_q(formula)) else ()
    return [slot for slot in slots if slot and written(slot) not in _SAYS_NOTHING]


def _equal_to_q(sides: list[Atoms], signs: list[Atom]) -> tuple[int, int]:
    """The slice of the sides that are joined to the first Q by equals signs."""
    place = next(i for i, side in enumerate(sides) if stands_for_q(side))
    cuts = [i + 1 for i, sign in enumerate(signs) if not sign.equates]
    start = max((cut for cut in cuts if cut <= place), default=0)
    return start, min((cut for cut in cuts if cut > place), default=len(sides))


def _inequality(
    setting: Setting, sides: list[Atoms], signs: list[Atom], start: int, end: int
) -> Decide:
    """The decision on the chain, with its last formula for Q in place of `sides[start:end]`."""
    value = next(side for side in reversed(sides[start:end]) if not stands_for_q(side))
    return identity(
        setting, [*sides[:start], value, *sides[end:]], signs[:start] + signs[end - 1 :]
    )


def _why_no_formula(atoms: Atoms, signs: list[Atom]) -> str:
    if not all(sign.equates for sign in signs):
        return "a bound on Q is not checked"
    return ABOUT_SETS if is_about_sets(atoms) else "it relates one Q to another"


def _with_size(words: Hints, size: int) -> Hints:
    """The hints for vectors with this many coordinates, if there are vectors."""
    if not size:
        return words
    families = words.families or map(
        family, sorted(_WITH_VECTORS, key=lambda name: name not in words.prefer)
    )
    sized = (one.at(h=size) if "h" in one.parameters else one for one in families)
    return replace(words, families=tuple(sized))
