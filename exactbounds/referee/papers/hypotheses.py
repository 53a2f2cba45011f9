"""The conditions under which a paper asserts a formula.

A firm condition is part of the statement. A possible one is mentioned nearby, and is used only if
the formula fails without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from exactbounds.claims import linear, tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.referee.papers import cues
from exactbounds.referee.papers.parts import (
    COUNT_LETTERS,
    Block,
    Display,
    Formula,
    Sentence,
    stem_of,
)
from exactbounds.tex import wording
from exactbounds.tex.atoms import Atom, Atoms, has_relation, letters, lone
from exactbounds.tex.clauses import Clause, is_plain
from exactbounds.tex.reader import Reader
from exactbounds.tex.relations import relation
from exactbounds.tex.values import known_constraints

CONTROL_SIZE = tree.compare(tree.Symbol("k"), "==", tree.Symbol("L") - tree.Symbol("ell"))

_MOST_REMEMBERED = 40
_WEAK: dict[tree.Operator, tree.Operator] = {"<": "<=", ">": ">="}


@dataclass
class Mentions:
    """Clauses of the text, most binding first. A replaceable one yields to one on its letters."""

    firm: list[Clause] = field(default_factory=list)
    replaceable: list[Clause] = field(default_factory=list)
    nearby: list[Clause] = field(default_factory=list)
    remote: list[Clause] = field(default_factory=list)


@dataclass(frozen=True)
class Domain:
    """The conditions, read. `unread` are firm ones that are not formulas in numbers."""

    firm: tuple[Node, ...]
    possible: tuple[Node, ...]
    unread: tuple[Clause, ...]
    unrestricted: frozenset[str]
    """The letters of which the text says "for all integers"."""
    is_void: bool
    """Whether a condition excludes the number of coordinates that vectors were given."""


class Assumptions:
    """What the running text has assumed so far. Feed it the blocks in order."""

    def __init__(self) -> None:
        self._standing: list[tuple[Clause, int | None]] = []  # with its section, if it ends there
        self._mentioned: list[Clause] = []

    def note(self, block: Block) -> None:
        """Remember the standing assumptions of a block, and its other suppositions."""
        if block.passage.role not in ("text", "assumption"):
            return
        for sentence in block.sentences:
            stands = cues.STANDING.search(sentence.text)
            found = _conditions(sentence)
            if stands or cues.ASSUMED.search(sentence.text):
                is_local = not stands or cues.THIS_SECTION.search(sentence.text)
                section = block.passage.section if is_local and block.passage.section > 1 else None
                self._standing += [(clause, section) for clause in found]
            found = found if block.passage.section <= 1 else _supposed(sentence)
            self._mentioned += [clause for clause in found if not _is_equation(clause)]
        del self._standing[:-_MOST_REMEMBERED], self._mentioned[:-_MOST_REMEMBERED]

    def of(self, formula: Formula, referred: Sequence[Block]) -> Mentions:
        """The conditions of a formula whose block has been noted."""
        block = formula.block
        found = Mentions(firm=[*formula.beside, *reversed(_supposed(formula.lead))])
        found.firm += [clause for sentence in formula.trail for clause in _supposed(sentence)]
        found.nearby += formula.elsewhere
        before = block.steps[max(0, formula.position - _MOST_REMEMBERED) : formula.position]
        if block.is_theorem:
            _add_statement(found, before)
            found.nearby += _all_conditions(block.steps[formula.position + 1 :])
        else:
            found.nearby += [clause for step in reversed(before) for clause in _of_a_case(step)]
            found.replaceable += _all_conditions(block.theorem.steps) if block.theorem else []
        sections = (None, block.passage.section)
        found.replaceable += [
            clause for clause, ends in reversed(self._standing) if ends in sections
        ]
        for other in filter(None, [block.parent, *referred]):
            found.remote += _all_conditions(other.steps) if other.is_theorem else []
        found.remote += reversed(self._mentioned)
        return found


def _add_statement(found: Mentions, before: Sequence[Sentence | Display]) -> None:
    """A theorem's conditions, nearest first. Those for an earlier display may be replaced."""
    target = found.firm
    for step in reversed(before):
        if isinstance(step, Display) and not any(map(is_hypothesis, step.formulas)):
            target = found.replaceable
            found.nearby += [clause for formula in step.formulas for clause in formula.beside]
        else:
            target += _all_conditions([step])


def is_hypothesis(formula: Formula) -> bool:
    """Whether a display follows "Suppose that" or the like."""
    return bool(cues.HYPOTHESIS.search(formula.lead.text))


def _all_conditions(steps: Sequence[Sentence | Display]) -> list[Clause]:
    found: list[Clause] = []
    for step in steps[:_MOST_REMEMBERED]:
        if isinstance(step, Sentence):
            found += _conditions(step)
        elif any(map(is_hypothesis, step.formulas)):
            found += [c for c in step.clauses if c.atoms not in _defining(step)]
    return found


def _of_a_case(step: Sentence | Display) -> list[Clause]:
    """The suppositions of an argument. An equation counts only if it opens a case."""
    if isinstance(step, Display):
        return _all_conditions([step])
    opens_case = cues.CASE.search(step.text)
    return [clause for clause in _supposed(step) if opens_case or not _is_equation(clause)]


def _defining(step: Sentence | Display) -> set[Atoms]:
    """The clauses that are definitions or their cases, as their atoms."""
    written_out = [each for each in step.definitions if not each.may_stay]
    bodies = {id(each.body[0]) for each in written_out}
    found = {guard.atoms for each in written_out for guard in each.guards}
    return found | {c.atoms for c in step.clauses if any(id(atom) in bodies for atom in c.atoms)}


def _conditions(sentence: Sentence) -> list[Clause]:
    """The relations of a sentence, but for definitions and for "C = 0 if r > n" with its "if"."""
    defining, found = _defining(sentence), []
    after_formula = in_its_cases = False
    for clause in map(_with_sign, sentence.clauses):
        is_joined = after_formula and wording.only_connects(wording.OR.sub("", clause.before))
        in_its_cases = is_joined and (in_its_cases or bool(wording.IF.search(clause.before)))
        if not in_its_cases and (has_relation(clause.atoms) or cues.FOR_ALL.search(clause.before)):
            after_formula = not is_plain(clause.atoms)
            is_wanted = not after_formula or cues.SUPPOSE.search(clause.before)
            if is_wanted and clause.atoms not in defining:
                found.append(clause)
    return found


def _with_sign(clause: Clause) -> Clause:
    """Make "a positive integer $n$" into n >= 1."""
    if not lone(clause.atoms, "letter"):
        return clause
    for is_strict, (before, after) in cues.SIGNED.items():
        if before.search(clause.before) or after.match(clause.after):
            place = clause.atoms[0].place
            sign = Atom("sign", ">" if is_strict else ">=", place)
            return replace(clause, atoms=(*clause.atoms, sign, Atom("number", "0", place)))
    return clause


def _supposed(sentence: Sentence) -> list[Clause]:
    """The conditions that come after "let", "if" or the like, with no "then" in between."""
    supposed, holds = set(), False
    for clause in sentence.clauses:
        after_then = cues.conclusion(clause.before)
        holds = bool(cues.SUPPOSE.search(after_then)) or (holds and after_then == clause.before)
        supposed |= {id(clause.atoms[0])} if holds else set()
    return [clause for clause in _conditions(sentence) if id(clause.atoms[0]) in supposed]


def _is_equation(clause: Clause) -> bool:
    return any(atom.is_sign("=") for atom in clause.atoms)


def domain(
    conditions: Mentions,
    annotated: Sequence[Node | Clause],
    reader: Reader,
    claims: Sequence[Node],
    roles: frozenset[str] = frozenset(),
) -> Domain:
    """Read the conditions, and keep those that bear on the claims and agree with stronger ones.

    `roles` are letters that matter even if the claims lack them.
    """
    free = tree.free_symbols(*claims)
    indices = indices_of(*claims) - free
    unread: list[Clause] = []

    def read(found: Iterable[Node | Clause], failures: list[Clause]) -> list[Node]:
        nodes = (node for each in found for node in _read(each, reader, failures))
        return [node for node in nodes if tree.free_symbols(node).isdisjoint(indices)]

    firm = read([*annotated, *conditions.firm], unread)
    firm += _unless_covered(read(conditions.replaceable, unread), firm)
    possible = read(conditions.nearby, []) + _unless_covered(read(conditions.remote, []), firm)
    on_size = [node for node in firm if reader.dimension and not tree.free_symbols(node)]
    firm, possible = _relevant(firm, possible, free | roles, has_control="k" not in indices)
    is_void = linear.is_empty(known_constraints(on_size))
    return Domain(tuple(firm), tuple(possible), tuple(unread), _unrestricted(conditions), is_void)


def indices_of(*claims: Node) -> frozenset[str]:
    """The letters that sums and products run over."""
    nodes = (node for claim in claims for node in tree.walk(claim))
    return frozenset(node.index for node in nodes if isinstance(node, tree.Fold))


def _relevant(
    firm: list[Node], possible: list[Node], symbols: frozenset[str], has_control: bool
) -> tuple[list[Node], list[Node]]:
    """The conditions that are tied to the symbols. Beside L and ell, k is L - ell."""
    is_stated = CONTROL_SIZE in firm and "k" in symbols and not symbols.isdisjoint({"L", "ell"})
    firm = [node for node in firm if node != CONTROL_SIZE]
    symbols |= {"L", "ell"} if is_stated else set()
    while not (tied := tree.free_symbols(*_bearing_on(symbols, firm))) <= symbols:
        symbols |= tied
    control = [CONTROL_SIZE] * (has_control and {"L", "ell"} <= symbols)
    firm = consistent([], _bearing_on(symbols, [*firm, *control * ("k" in symbols)]))
    reach = symbols | tree.free_symbols(*control)
    possible = [node for node in possible if tree.free_symbols(node) <= reach]
    return firm, consistent(firm, control * ("k" in tree.free_symbols(*possible)) + possible)


def _bearing_on(symbols: frozenset[str], conditions: Sequence[Node]) -> list[Node]:
    return [node for node in conditions if not tree.free_symbols(node).isdisjoint(symbols)]


def _unrestricted(conditions: Mentions) -> frozenset[str]:
    return frozenset(
        name
        for clause in conditions.firm
        if cues.FOR_ALL.search(clause.before) or "Z_bb" in letters(clause.atoms)
        for name in letters(clause.atoms)
    )


def _read(condition: Node | Clause, reader: Reader, failures: list[Clause]) -> Iterator[Node]:
    node = None
    if isinstance(condition, Node):
        node = tree.substitute(condition, reader.fixed)
    elif has_relation(condition.atoms):
        try:
            node = relation(reader.afresh(), condition.atoms, condition.atoms[0])
        except InputError:
            failures.append(condition)
    yield from node.parts if isinstance(node, tree.And) else filter(None, [node])


def _unless_covered(weaker: list[Node], stronger: list[Node]) -> list[Node]:
    covered = {tree.free_symbols(node) for node in stronger} - {frozenset({"eps"})}
    return [node for node in weaker if tree.free_symbols(node) not in covered]


def consistent(kept: Sequence[Node], candidates: Iterable[Node]) -> list[Node]:
    """The candidates, in turn, that are new and that contradict nothing before them."""
    added: list[Node] = []
    facts = known_constraints(map(_closed, kept))
    for node in dict.fromkeys(candidates):
        more = facts + known_constraints([_closed(node)])
        if node not in kept and not linear.is_empty(more):
            added.append(node)
            facts = more
    return added


def _closed(node: Node) -> Node:
    """`0 < p < 1` as `0 <= p <= 1`: where no letter is a count, it is no contradiction."""
    stems = set(map(stem_of, tree.free_symbols(node)))
    if not (isinstance(node, tree.Compare) and stems and stems.isdisjoint(COUNT_LETTERS)):
        return node
    return replace(node, operators=tuple(_WEAK.get(each, each) for each in node.operators))
