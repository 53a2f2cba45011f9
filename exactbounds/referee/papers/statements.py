"""What each displayed formula of a paper is: a claim, a definition, or beyond our reach."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from exactbounds.claims import linear, tree
from exactbounds.claims.tree import Node
from exactbounds.families.catalogue import family
from exactbounds.referee.papers import doubts, natural
from exactbounds.referee.papers.annotations import Annotations, annotations_of, file_named
from exactbounds.referee.papers.hints import Hints, hints, named_methods
from exactbounds.referee.papers.hypotheses import Assumptions, Domain, domain
from exactbounds.referee.papers.identities import Decide, Identity, WrittenOut
from exactbounds.referee.papers.lexicon import Lexicon, is_recurrence
from exactbounds.referee.papers.outline import Block, Formula, outline
from exactbounds.referee.papers.q_claims import Expression, QClaim
from exactbounds.referee.papers.readings import Reading, readings
from exactbounds.referee.statement import Statement, Unjudged
from exactbounds.tex.atoms import Atom, Atoms, every_atom, split
from exactbounds.tex.definitions import Definition, Name, as_definitions
from exactbounds.tex.document import read_document
from exactbounds.tex.formulas import names_q
from exactbounds.tex.names import SHAPES
from exactbounds.tex.reader import ABOUT_SETS, why_unread
from exactbounds.tex.relations import operator_of
from exactbounds.tex.values import known_constraints
from exactbounds.tex.vocabulary import COMPARISONS, DEFINING, OF_SETS, RELATIONS

_PARAMETERS = frozenset({"L", "ell", "k", "eps", "m", "D", "h", "r"})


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
    in a cycle, and a macro that never ends, each give a skipped statement at their place.
    """
    document = read_document(Path(path), encoding)
    wanted = file_named(Path(only), document.files) if only else None
    blocks = outline(document.passages)
    notes = annotations_of(document, blocks, Path(annotations) if annotations else None)
    referee = _Referee(blocks, notes)
    statements = [
        Statement(label="", file=place.file, line=place.line, decide=Unjudged("skipped", cause))
        for cause, place, _, _ in document.faults
    ]
    statements += (statement for block in blocks for statement in referee.statements(block))
    return [statement for statement in statements if wanted in (None, statement.file)]


class _Referee:
    """Goes through the blocks in order, and remembers what earlier ones have set up."""

    def __init__(self, blocks: list[Block], notes: dict[Formula, Annotations]) -> None:
        self._lexicon, self._assumptions, self._notes = Lexicon(blocks), Assumptions(), notes
        self._usual_methods: list[str] = []
        self._earlier: dict[tuple[object, ...], list[Expression]] = defaultdict(list)

    def statements(self, block: Block) -> Iterator[Statement]:
        self._assumptions.note(block)
        named = named_methods(" ".join(sentence.text for sentence in block.sentences))
        self._usual_methods = named if len(named) == 1 else self._usual_methods
        for formula in block.formulas:
            note = self._notes.get(formula) or Annotations()
            yield Statement(
                label=next(iter(formula.labels), ""),
                file=formula.place.file,
                line=formula.place.line,
                decide=self._decision(formula, note),
                title=next(reversed(block.passage.headings), ""),
                source=formula.display.math.source,
                erratum=note.erratum,
            )

    def _decision(self, formula: Formula, note: Annotations) -> Decide:
        if note.skip:
            return Unjudged("skipped", note.skip)
        sides, signs = split(formula.clause.atoms, RELATIONS)
        if formula.is_about_q:
            return self._q_claim(formula, sides, signs, note)
        if not (unchecked := self._as_definition(formula)):
            return self._identity(formula, sides, signs, note)
        rest = self._identity(formula, sides[1:], signs[1:], note) if len(sides) > 2 else None
        return unchecked if rest is None or isinstance(rest, Unjudged) else rest

    def _as_definition(self, formula: Formula) -> Unjudged | None:
        """What to say of a formula that gives a name its meaning; None for any other."""
        display, lexicon = formula.display, self._lexicon
        is_formal = formula.block.passage.role == "definition" or any(
            a.is_sign(":=", "=:") for a in formula.clause.atoms
        )
        heads = as_definitions(formula.clause)
        own = next(
            (d for d in display.definitions if heads and d.head.letter is heads[0].head.letter),
            None,
        )
        if own and SHAPES.get(own.head.key) == own.head.shape and display in lexicon.conventions:
            return Unjudged("definition", lexicon.conventions[display])
        if is_formal:
            return Unjudged("definition", f"of {own.head}" if own else "")
        if not own or not _can_define(own) or display in lexicon.restated:
            return None
        if formula.block.theorem and not own.is_marked and not own.may_stay:
            return Unjudged("skipped", f"{own.head} has no other formula to compare this one with")
        return Unjudged("definition", f"of {own.head}")

    def _domain(
        self, formula: Formula, reading: Reading, note: Annotations, roles: frozenset[str]
    ) -> Domain:
        conditions = self._assumptions.of(formula, self._lexicon.referred_to(formula.block))
        return domain(conditions, note.given, reading.reader, reading.trees, roles)

    # Identities and inequalities

    def _identity(
        self, formula: Formula, sides: list[Atoms], signs: list[Atom], note: Annotations
    ) -> Decide:
        if reason := _why_no_claim(formula, signs):
            return Unjudged("skipped", reason)
        found = readings(formula, sides, self._lexicon, note.definitions)
        instances: dict[int, Decide] = {}
        for reading in found:
            if (claim := _readable_part(reading, signs)) is None:
                return Unjudged("skipped", _reason(formula, reading))
            stated = self._domain(formula, reading, note, frozenset())
            if not stated.is_void:
                instances[reading.reader.dimension or 0] = self._identity_of(
                    formula, claim, reading, stated
                )
        return _together(found[0].letter, instances)

    def _identity_of(
        self, formula: Formula, claim: Node, reading: Reading, stated: Domain
    ) -> Identity:
        given = stated.firm
        borrowed = doubts.of_borrowing(formula, reading.used, self._lexicon)
        doubt = next(chain(doubts.of_identity(formula, claim, stated), borrowed), "")
        if (
            not doubt
            and formula.display in self._lexicon.restated
            and _is_far(formula, reading, self._lexicon)
        ):
            doubt = "it may be a new definition"
        tiers = (
            tuple(natural.natural_range(claim, given, stated.unrestricted)),
            stated.possible,
            tuple(natural.positive_range(claim, given, stated.unrestricted)),
        )
        is_condition = doubt and doubts.is_elementary(claim)
        return Identity(claim, given, () if is_condition else tiers, doubt, _remarks(reading))

    # Formulas for Q

    def _q_claim(
        self, formula: Formula, sides: list[Atoms], signs: list[Atom], note: Annotations
    ) -> Decide:
        if not signs:
            return Unjudged("skipped", _why_no_claim(formula, signs))
        equal = _equal_to_q(sides, signs)
        others = [side for side in equal if not names_q(side)]
        if not others:
            is_bound = any(sign.text != "=" for sign in signs)
            return Unjudged(
                "skipped",
                "a bound on Q is not checked" if is_bound else "it relates one Q to another",
            )
        head = next(filter(None, map(Name.of, filter(names_q, equal))))
        found = readings(formula, others, self._lexicon, note.definitions)
        if not found[0].trees:
            return Unjudged("skipped", _reason(formula, found[0]))
        words = self._hints(formula, head, note)
        instances: dict[int, Decide] = {}
        for reading in found:
            stated = self._domain(formula, reading, note, _PARAMETERS - reading.reader.fixed.keys())
            if not stated.is_void:
                size = reading.reader.dimension or 0
                expressions = tuple(self._expressions(formula, reading, stated, words))
                before = self._before(formula, head, size, expressions)
                instances[size] = QClaim(
                    expressions, before, _sized(words, size), note.letters, _remarks(reading)
                )
        return _together(found[0].letter, instances)

    def _hints(self, formula: Formula, head: Name, note: Annotations) -> Hints:
        theorem = formula.block.theorem
        heads = [_subject(f) for f in theorem.formulas if f.is_about_q] if theorem else []
        is_own = not heads or _subject(formula) in heads
        words = hints(
            formula, self._lexicon.referred_to(formula.block), self._usual_methods, is_own
        )
        families = (note.family,) if note.family else words.families
        return replace(
            words, families=families, methods=(note.method,) if note.method else words.methods
        )

    def _expressions(
        self, formula: Formula, reading: Reading, stated: Domain, words: Hints
    ) -> Iterator[Expression]:
        for node in reading.trees:
            reasons = chain(
                doubts.of_q(formula, node, stated),
                doubts.of_borrowing(formula, reading.used, self._lexicon),
            )
            doubt = next(reasons, "")
            if reading.letter and not words.families:
                doubt = doubt or "the text does not settle the family"
            yield Expression(node, formula.place.line, stated.firm, stated.possible, doubt)

    def _before(
        self, formula: Formula, head: Name, size: int, expressions: tuple[Expression, ...]
    ) -> Expression | None:
        """The last expression for the same Q in the theorem or its proof, unless for another case."""
        theorem = formula.block.theorem
        if not theorem or sum(f.is_about_q for f in theorem.formulas) > 1:
            return None
        earlier = self._earlier[theorem, str(head), size]
        own = [*expressions[0].given, *expressions[0].possible]
        agreeing = (
            e
            for e in reversed(earlier)
            if not linear.is_empty(known_constraints([*own, *e.given, *e.possible]))
        )
        before = next(agreeing, None)
        earlier += expressions
        return before


def _can_define(definition: Definition) -> bool:
    head = definition.head
    return SHAPES.get(head.key) != head.shape and not is_recurrence(definition)


def _is_far(formula: Formula, reading: Reading, lexicon: Lexicon) -> bool:
    homes = (lexicon.home(definition) for definition in reading.used)
    section = formula.block.passage.section
    return not formula.block.theorem and any(
        home and home.passage.section != section for home in homes
    )


def _subject(formula: Formula) -> str:
    """The arguments of Q other than eps, which say whose Q it is."""
    names = (Name.of(side) for side in split(formula.clause.atoms, RELATIONS)[0] if names_q(side))
    head = next(filter(None, names))
    slots = (
        slot
        for slot in head.slots
        if slot and slot[0].text not in ("eps", "X_bb") and str(slot[0]) != "mu"
    )
    subject = ", ".join("".join(map(str, slot)) for slot in slots)
    return "" if subject in ("A", "A_bb") else subject


def _equal_to_q(sides: list[Atoms], signs: list[Atom]) -> list[Atoms]:
    """The sides that are joined to the first Q by equals signs."""
    runs = [[sides[0]]]
    for sign, side in zip(signs, sides[1:], strict=True):
        if sign.text != "=" and sign.text not in DEFINING:
            runs.append([])
        runs[-1].append(side)
    return next(run for run in runs if any(map(names_q, run)))


def _why_no_claim(formula: Formula, signs: list[Atom]) -> str:
    atoms = formula.clause.atoms
    if fault := next((atom for atom in atoms if atom.kind == "fault"), None) if not signs else None:
        return why_unread(fault)
    if any(sign.text in OF_SETS for sign in signs) or (not signs and _is_about_sets(atoms)):
        return ABOUT_SETS
    if odd := next((s for s in signs if s.text not in COMPARISONS | DEFINING), None):
        return ABOUT_SETS if _is_about_sets(atoms) else f"{odd.text} cannot be checked"
    return "" if signs else "it states no relation"


def _is_about_sets(atoms: Atoms) -> bool:
    return any(
        atom.text in OF_SETS - {r"\in"} or atom.text in ("X_bb", "P_vec", "E_vec", "P_sf", "E_sf")
        for atom in every_atom(atoms)
    )


def _reason(formula: Formula, reading: Reading) -> str:
    return ABOUT_SETS if _is_about_sets(formula.clause.atoms) else reading.reason


def _readable_part(reading: Reading, signs: list[Atom]) -> Node | None:
    """The chain without the sides that cannot be read; across one of those, only = carries."""
    runs: list[tuple[list[Node], list[tree.Operator]]] = []
    between: list[tree.Operator] = []
    for side, sign in zip(reading.sides, [None, *signs], strict=True):
        between += [operator_of(sign)] if sign else []
        if not isinstance(side, Node):
            continue
        strict = [operator for operator in between if operator != "=="]
        if not runs or len(strict) > 1:
            runs.append(([side], []))
        else:
            runs[-1][0].append(side)
            runs[-1][1].append(strict[0] if strict else "==")
        between = []
    chains = [
        tree.Compare(tuple(sides), tuple(operators)) for sides, operators in runs if operators
    ]
    return tree.all_of(chains) if chains else None


def _together(letter: str, instances: dict[int, Decide]) -> Decide:
    if not instances:
        return Unjudged("skipped", "its hypotheses exclude all the cases that can be written out")
    return WrittenOut(letter, instances) if letter else instances[0]


def _sized(words: Hints, size: int) -> Hints:
    """The hints for vectors of one size. Only the nets and the bundle have vectors."""
    if not size:
        return words
    open_ended = [
        family(name)
        for name in dict.fromkeys([*words.prefer, "monotone-net", "unimodal-net", "chain-bundle"])
    ]
    families = words.families or [one for one in open_ended if "h" in one.parameters]
    return replace(
        words, families=tuple(one.at(h=size) if "h" in one.parameters else one for one in families)
    )


def _remarks(reading: Reading) -> str:
    """What a reader could not guess from the claim as it was understood."""
    borrowed = {str(d.head): d.place.line for d in reading.used if d.foreign is not None}
    remarks = [f"{head} is taken from line {line}" for head, line in borrowed.items()]
    if len(reading.trees) < len(reading.sides):
        remarks.append(f"a side of the formula is left out: {reading.reason}")
    return "\n".join(remarks)
