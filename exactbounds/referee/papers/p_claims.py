"""A theorem's formula for P_d, the probability that the method chooses the algorithm a_d."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.families.model import Family
from exactbounds.referee.matching.match import Match
from exactbounds.referee.matching.question import SIZES
from exactbounds.referee.matching.search import identify
from exactbounds.referee.papers import cues
from exactbounds.referee.papers.deciding import Decide, Outcome, in_part, with_tiers
from exactbounds.referee.papers.domains import Conditions
from exactbounds.referee.papers.hints import Hints
from exactbounds.referee.papers.parts import Block
from exactbounds.referee.papers.readings import Setting, left_out
from exactbounds.referee.statement import Unjudged
from exactbounds.tex.atoms import Atom, Atoms, letters, lone, split
from exactbounds.tex.vocabulary import PROBABILITIES, RELATIONS

_INDICES = {"monotone-chain": ("t",), "unimodal-chain": ("t", "u"), "unit-neighborhood": ("d",)}
"""The families whose algorithms have one number, with the catalogue's index for each branch."""
_PARAMETERS = SIZES | {"m", "D"}


@dataclass(frozen=True)
class PClaim:
    """`node` is P at `index`. If it is not, the outcome is `otherwise`, or else a refutation."""

    node: Node
    index: str
    given: Conditions
    possible: Conditions
    family: Family
    methods: tuple[str, ...]
    note: str
    otherwise: Unjudged | None

    def __call__(self, seconds: float) -> Outcome:
        index = tree.Symbol(self.index)
        inner = (tree.compare(index, ">=", 1), tree.compare(index, "<", tree.Symbol("D")))
        is_general = self.index in tree.free_symbols(self.node)
        tiers = (self.possible, inner * is_general, ())
        matches = []
        for role in _INDICES[str(self.family.name)]:
            matches.append(with_tiers(partial(self._matched, role), self.given, tiers, seconds))
            if matches[-1].holds:
                return matches[-1].noted(self.note)
        return self.otherwise or matches[0].noted(self.note)

    def _matched(self, role: str, given: Conditions, seconds: float) -> Match:
        usual = {name: name for name in tree.free_symbols(self.node) & _PARAMETERS}
        match = identify(
            self.node,
            self.family,
            self.methods,
            quantity="P",
            given=given,
            letters={**usual, role: self.index},
            seconds=seconds,
        )
        return replace(match, claim=tree.compare(tree.Symbol("P"), "==", self.node))


def p_claim(
    setting: Setting, hints: Callable[[Setting], Hints], otherwise: Unjudged
) -> Decide | None:
    """The decision on `P_d = formula` in a theorem on a chain or a neighbourhood, or None.

    It is refuted only if the text says what P_d is, and no way to break ties could explain it.
    """
    formula = setting.formula
    sides, signs = split(formula.clause.atoms, RELATIONS)
    number = _chosen(sides[0]) or _subscript_of_p(sides[0])
    if not number or {sign.text for sign in signs} != {"="} or not formula.block.theorem:
        return None
    words = hints(setting)
    if len(words.families) != 1 or words.families[0].name not in _INDICES:
        return None
    reading = setting.readings(sides[-1:])[0]
    if not reading.trees or reading.size:
        return None
    (node,), (family,) = reading.trees, words.families
    is_index = number.text.islower() and number.text not in _PARAMETERS
    index = number.text if is_index else "d"
    if not tree.free_symbols(node) <= (known := _PARAMETERS | {number.text}):
        return None
    stated = setting.domain(reading, known)
    firm, possible = (
        tuple(each for each in conditions if tree.free_symbols(each) <= known)
        for conditions in (stated.firm, stated.possible)
    )
    if is_index:
        place = tree.compare(tree.Symbol(index), ">=", 0)
    else:
        place = tree.compare(tree.Symbol(index), "==", reading.reader.number((number,), number))
    is_sure = _is_said(formula.block.theorem, family) or bool(_chosen(sides[0]))
    has_ties = family.name == "unit-neighborhood" and number.text != "0"
    is_sure &= not has_ties and not (is_index and index not in tree.free_symbols(node))
    is_sure &= number.text in {index, *_PARAMETERS} or number.kind == "number"
    claim = PClaim(
        node,
        index,
        (*firm, place),
        possible,
        family,
        words.methods,
        reading.remarks,
        None if is_sure else otherwise,
    )
    is_whole = all(_chosen(side) or _subscript_of_p(side) for side in sides[:-1])
    return in_part(claim, "" if is_whole else left_out("only the last is compared with P"))


def _number_of(letter: Atom) -> Atom | None:
    """The subscript, if it is one digit or one bare letter."""
    number = lone(letter.sub, "letter") or lone(letter.sub, "number")
    return number if number and str(number) == number.text and not letter.sup else None


def _subscript_of_p(side: Atoms) -> Atom | None:
    return _number_of(side[0]) if lone(side, "letter") and side[0].text == "P" else None


def _chosen(side: Atoms) -> Atom | None:
    """The d of P[μX = a_d]."""
    if len(side) != 2 or side[0].text not in PROBABILITIES or side[1].kind != "group":
        return None
    event, signs = split(side[1].parts[0], RELATIONS)
    is_choice = [sign.text for sign in signs] == ["="] and "mu" in letters(event[0])
    return _number_of(event[1][0]) if is_choice and lone(event[1], "letter") else None


def _is_said(theorem: Block, family: Family) -> bool:
    """Whether the theorem says whose probability it gives. In words it might be a whole layer's."""
    clauses = (clause for step in theorem.steps for clause in step.clauses)
    if any(_chosen(side) for clause in clauses for side in split(clause.atoms, RELATIONS)[0]):
        return True
    says = any(cues.CHOICE.search(sentence.text) for sentence in theorem.sentences)
    return says and family.name == "monotone-chain"
