"""The definitions of a paper, and which of them are in force at a formula."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError
from exactbounds.exact.rationals import rational
from exactbounds.referee.papers import cues
from exactbounds.referee.papers.hints import named_families
from exactbounds.referee.papers.parts import STANDARD_LETTERS, Block, Display, Formula, Sentence
from exactbounds.tex.atoms import (
    Atom,
    every_atom,
    has_relation,
    is_about_sets,
    letters,
    lone,
    variables_of,
)
from exactbounds.tex.clauses import is_plain
from exactbounds.tex.definitions import Definition, Glossary, Name, arranged, parameter
from exactbounds.tex.names import SHAPES
from exactbounds.tex.reader import Reader
from exactbounds.tex.tokens import Place

_EARLIER_BLOCKS, _LATER_BLOCKS, _NEAREST = 8, 3, 12
_POSITION, _NUMBER = attrgetter("position"), attrgetter("number")


class Entry(NamedTuple):
    """A definition, and the step of its block that holds it."""

    definition: Definition
    position: int


class Lexicon:
    """Every definition by key and block. Those of C, h and H that are ours are left out."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._entries: dict[str, dict[Block, list[Entry]]] = defaultdict(dict)
        self._holders: dict[str, list[Block]] = defaultdict(list)
        self._marked: dict[str, list[Block]] = defaultdict(list)
        self._local: dict[Block, set[str]] = {}
        self._labelled: dict[str, Block] = {}
        self._introduced: dict[Atom, list[Block]] = defaultdict(list)
        self._homes: dict[int, Block] = {}
        self._functions: dict[str, list[tuple[int, Definition | None]]] = defaultdict(list)
        self.restated: set[Formula] = set()
        """The formulas that give a second expression for a name which the paper has defined."""
        self.conventions: dict[Place, str] = {}
        """The definitions of C, h or H, each with what to say of it."""
        self.sorted_sets = frozenset(name for block in blocks for name in _sorted_sets(block))
        for block in blocks:
            self._add(block)

    def home(self, definition: Definition) -> Block | None:
        """The block that holds a definition."""
        return self._homes.get(id(definition.body))

    def has_rivals(self, definition: Definition) -> bool:
        """Whether its block has several displays that define the name, as for several cases."""
        home = self._homes[id(definition.body)]
        steps = {home.steps[entry.position] for entry in self._entries[definition.head.key][home]}
        return sum(isinstance(step, Display) for step in steps) > 1

    def referred_to(self, block: Block) -> list[Block]:
        r"""The blocks that hold the labels which this one, or its theorem, gives to `\ref`."""
        references = block.passage.references + (block.theorem or block).passage.references
        return list(dict.fromkeys(self._labelled[r] for r in references if r in self._labelled))

    def naming(self, symbol: Atom, before: Block) -> list[Block]:
        """The last formal definition that speaks of a symbol such as B_r^m, if there is one."""
        return [b for b in self._introduced.get(symbol, ()) if b.number < before.number][-1:]

    def glossary(self, formula: Formula, annotated: Sequence[Definition] = ()) -> Glossary:
        """The annotations, then the formula's own block and theorem, then other blocks."""

        @cache
        def sources(key: str) -> list[Sequence[Definition]]:
            found = [[each for each in annotated if each.head.key == key]]
            found += [self._own(formula, key), self._function(formula.block, key)]
            if (theorem := formula.block.theorem) and theorem is not formula.block:
                found.append(self._in(theorem, key))
            return [source for source in [*found, *self._borrowed(formula, key)] if source]

        return sources

    # Collecting

    def _add(self, block: Block) -> None:
        labels = [*block.passage.labels, *(label for f in block.formulas for label in f.labels)]
        self._labelled |= dict.fromkeys(labels, block)
        self._local[block] = set(block.indices)
        for position, step in enumerate(block.steps):
            for clause in step.clauses if block.passage.role == "definition" else ():
                if clause.atoms[0].text[:1].isupper():  # an algorithm is no family
                    self._introduced[clause.atoms[0]].append(block)
            for definition in step.definitions:
                head = definition.head
                if SHAPES.get(head.key) == head.shape:
                    self._add_function(definition, block, position)
                elif formula := self._restating(definition, block, position):
                    self.restated.add(formula)
                elif not is_recurrence(definition) and not _counts_errors(head):
                    self._add_entry(Entry(definition, position), block)

    def _add_entry(self, entry: Entry, block: Block) -> None:
        definition, key = entry.definition, entry.definition.head.key
        if block not in self._entries[key]:
            self._holders[key].append(block)
        self._entries[key].setdefault(block, []).append(entry)
        self._homes[id(definition.body)] = block
        if definition.is_marked and not is_about_sets(definition.body) and not definition.may_stay:
            self._marked[key].append(block)
        if definition.head.is_bare and definition.head.key not in STANDARD_LETTERS:
            self._local[block].add(key)

    def _restating(self, definition: Definition, block: Block, position: int) -> Formula | None:
        """The formula that this is, if it claims a second expression for a defined quantity.

        An abbreviation may be redefined at will, and so may P_d for a new family or a new Q.
        """
        head, step = definition.head, block.steps[position]
        if definition.is_marked or not isinstance(step, Display) or block.has_q:
            return None
        says_also = any(cues.ALSO.search(each.lead.text) for each in step.formulas)
        for home in dict.fromkeys(self._marked[head.key][-1:] + self._holders[head.key][-1:]):
            is_near = home.passage.section == block.passage.section and home.passage.role == "text"
            is_next = is_near and home.number == block.number - 1
            is_at_hand = block.is_theorem and (home is block or is_next)
            is_due = any(
                earlier.head.shape == head.shape
                and (
                    (earlier.is_marked or (is_near and (block.is_theorem or says_also)))
                    if isinstance(home.steps[at], Display)
                    else is_at_hand or (earlier.is_marked and home is block)
                )
                and not (is_plain(earlier.body) or is_about_sets(earlier.body))
                for earlier, at in self._entries[head.key][home][-_NEAREST:]
            )
            if is_due and _families(block) <= _families(home):
                return next((f for f in step.formulas if f.clause.atoms[0] is head.letter), None)
        return None

    def _add_function(self, definition: Definition, block: Block, position: int) -> None:
        """Take note of a paper's own C, h or H. Only a first or a formal one is a definition."""
        key, step = definition.head.key, block.steps[position]
        is_first = key != "C" and not self._functions[key] and not block.theorem
        is_aside = isinstance(step, Sentence) and step.opens_with_where
        is_general = not definition.is_special_case and not is_recurrence(definition)
        uses_all = definition.parameters <= letters(definition.body)
        if not (is_general and uses_all and (definition.is_marked or is_aside or is_first)):
            return
        around = Formula(step.clauses[0], definition.place, block, position)
        glossary = self.glossary(around)
        reader = Reader(lambda name: [] if name == key else glossary(name))
        difference = _difference(definition, reader)
        self._functions[key].append((block.number, definition if difference else None))
        if difference:
            remark = f"not the usual {key} ({difference}); the paper's own is used"
        else:
            remark = (
                "it cannot be read, and is taken for " * (difference is None) + f"the usual {key}"
            )
        self.conventions[definition.place] = remark

    # Choosing

    def _in(self, block: Block, key: str) -> list[Definition]:
        entries = self._entries[key].get(block, [])[-_NEAREST:]
        return arranged([entry.definition for entry in sorted(entries, key=lambda e: -e.position)])

    def _own(self, formula: Formula, key: str) -> list[Definition]:
        """Those of the display and its "where" clause, then the nearest before, then after."""
        here, reach = formula.position, formula.reach
        entries = self._entries[key].get(formula.block, [])
        start, end = (bisect_left(entries, p, key=_POSITION) for p in (here, reach + 1))
        close = arranged([entry.definition for entry in entries[start:end]])
        before = [entry.definition for entry in entries[max(0, start - _NEAREST) : start][::-1]]
        after = [entry.definition for entry in entries[end : end + _NEAREST]]
        others = before + [d for d in after if formula.block.is_theorem or not d.head.is_bare]
        if any(d.parameters and not is_about_sets(d.body) for d in close):
            return arranged(close + [each for each in others if not each.parameters])
        return close + arranged(others)

    def _function(self, block: Block, key: str) -> list[Definition]:
        earlier = (own for number, own in reversed(self._functions[key]) if number <= block.number)
        return [own] if (own := next(earlier, None)) else []

    def _borrowed(self, formula: Formula, key: str) -> Iterator[list[Definition]]:
        """A bare letter is lent only to Q, or through a reference or a formal definition."""
        block = formula.block
        if not self._holders.get(key) or _introduces(block.theorem or block, key):
            return
        inside_bars = self._own(formula, key[2:]) if key.startswith("||") else []
        if any(not lone(each.body, "group") for each in inside_bars):  # it is a number here
            return
        for other in self._lenders(formula, key):
            lends_letters = formula.is_about_q or other in self.referred_to(block)
            yield [
                replace(each, foreign=frozenset(self._local.get(other, ())))
                for each in self._in(other, key)
                if not each.may_stay and (each.is_marked or lends_letters or not each.head.is_bare)
            ]

    def _lenders(self, formula: Formula, key: str) -> list[Block]:
        """The blocks referred to, then those of the same section, then the others."""
        block, holders, marked = formula.block, self._holders[key], self._marked[key]
        place, formal = (bisect_left(each, block.number, key=_NUMBER) for each in (holders, marked))
        earlier = holders[max(0, place - _EARLIER_BLOCKS) : place][::-1]
        earlier.sort(key=lambda other: other.passage.role == "proof")
        later = holders[place : place + _LATER_BLOCKS] if formula.is_about_q else []
        last_marked = marked[max(0, formal - 1) : formal]
        section = block.passage.section
        near = [b for b in (*last_marked, *earlier, *later) if b.passage.section == section]
        ranked = dict.fromkeys([*self.referred_to(block), *near, *earlier, *last_marked, *later])
        return [other for other in ranked if other not in (block, block.theorem)]


def is_recurrence(definition: Definition) -> bool:
    """Whether the name occurs in its own definition, as it does in a claim about it."""
    head = definition.head
    return not head.bars and any(
        atom.kind == "letter"
        and atom.stem == head.letter.stem
        and Name(atom).shape[:2] == head.shape[:2]
        and (bool(definition.parameters) or atom.sub == head.letter.sub)
        for atom in every_atom(definition.body)
    )


def _counts_errors(head: Name) -> bool:
    """Whether it is n(a, X) for some algorithm, which says nothing of any other."""
    return head.key == "n" and any(a.text == "a" for slot in head.args[:1] for a in slot[:1])


def _families(block: Block) -> set[str]:
    words = (*block.passage.headings[-1:], *(sentence.text for sentence in block.opening))
    return {name for text in words for name in named_families(text)}


def _introduces(block: Block, key: str) -> bool:
    """Whether a block brings in a symbol of its own with this name, as "Let $N > 0$" does."""
    for clause in (clause for sentence in block.sentences for clause in sentence.clauses):
        name = Name.of(clause.atoms)
        if name and name.key == key and not name.args and not any(map(parameter, name.slots)):
            return not cues.AS_BEFORE.search(clause.after)
        is_condition = has_relation(clause.atoms) and not any(a.is_sign("=") for a in clause.atoms)
        if is_condition and key in variables_of(clause.atoms) and "_prime" not in key:
            return True
    return False


def _sorted_sets(block: Block) -> Iterator[str]:
    for sentence in block.sentences:
        for clause in sentence.clauses:
            if clause.atoms[0].sup and cues.SORTED_SEQUENCES.search(clause.after):
                yield clause.atoms[0].stem


def _difference(definition: Definition, reader: Reader) -> str | None:
    """A point at which a paper's C, h or H is not ours; "" if it is ours, None if unreadable."""
    head = definition.head
    roles = ("L", "ell") if head.key == "C" else ("L", "ell", "m", "s" if head.key == "h" else "z")
    symbols = tuple(map(tree.Symbol, roles))
    arguments: dict[str, Node] = {
        str(parameter(slot)): s for slot, s in zip(head.slots, symbols, strict=True)
    }
    if "L" in arguments and "ell" in arguments:
        arguments.setdefault("k", arguments["L"] - arguments["ell"])
    try:
        inside = replace(reader.binding(arguments), variables=variables_of(definition.body))
        theirs = compiled(inside.number(definition.body, head.letter))
    except ExactboundsError:
        return None
    if theirs.symbols != set(roles):
        return None
    ours = compiled(tree.Call(head.key, symbols))
    for L, ell, m, z in product(range(2, 7), range(1, 6), range(7), range(9)):
        point = {"L": L, "ell": ell, "m": m, "s": z, "z": rational(z) / 2}
        try:
            if ell < L and m <= L and z <= 2 * min(m, ell) and theirs(point) != ours(point):
                return "they differ at " + ", ".join(f"{role} = {point[role]}" for role in roles)
        except ExactboundsError:
            continue
    return ""
