"""The domain of a formula: its conditions as trees, less those that do not bear on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from exactbounds.claims import linear, tree
from exactbounds.claims.affine import linear_part
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.referee.papers import cues
from exactbounds.referee.papers.conditions import Condition
from exactbounds.referee.papers.hypotheses import Mentions
from exactbounds.referee.papers.parts import COUNT_LETTERS, stem_of
from exactbounds.tex.atoms import is_about_sets, letters
from exactbounds.tex.clauses import Clause
from exactbounds.tex.reader import Reader
from exactbounds.tex.relations import is_statement, relation
from exactbounds.tex.values import negation

Conditions = tuple[Node, ...]

CONTROL_SIZE = tree.compare(tree.Symbol("k"), "==", tree.Symbol("L") - tree.Symbol("ell"))

_WEAK: dict[tree.Operator, tree.Operator] = {"<": "<=", ">": ">="}


@dataclass(frozen=True)
class Domain:
    """The conditions, read."""

    firm: Conditions
    possible: Conditions
    """Mentioned nearby, and used only if the formula fails without them."""
    special: Conditions
    """Possible ones such as n == 1. To hold there alone is no credit to a formula."""
    unread: tuple[Clause, ...]
    """Firm ones that are not formulas in numbers."""
    unrestricted: frozenset[str]
    """The letters of which the text says "for all integers"."""
    lacks_a_case: bool
    """Whether the text says "otherwise", and it is not clear what that denies."""
    is_void: bool
    """Whether a condition excludes the number of coordinates that vectors were given."""


def domain(
    mentions: Mentions,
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

    def read_if_numeric(found: Iterable[Condition]) -> list[Node]:
        return read((each for each in _clauses(found) if not is_about_sets(each.atoms)), [])

    def read_by_lists(found: Iterable[Condition]) -> list[Node]:
        lists = groupby(found, key=lambda each: id(each.listed_after or each))
        return [node for _, listed in lists for node in _as_cases(read(_clauses(listed), unread))]

    firm = read(annotated, unread) + read_by_lists(mentions.firm)
    firm += _unless_covered(read_by_lists(mentions.replaceable), firm)
    narrow = read_if_numeric(each for each in mentions.nearby if each.is_special)
    special = tuple(_bearing_on(free, narrow))
    possible = read_if_numeric(mentions.nearby)
    possible += _unless_covered(read_if_numeric(mentions.remote), firm)
    possible = [node for node in possible if node not in special]
    on_size = [node for node in firm if reader.dimension and not tree.free_symbols(node)]
    firm, possible = _relevant(firm, possible, free | roles, has_control="k" not in indices)
    return Domain(
        tuple(firm),
        tuple(possible),
        special,
        tuple(unread),
        _unrestricted(mentions),
        mentions.lacks_a_case,
        is_void=linear.is_empty(linear_part(on_size)),
    )


def indices_of(*claims: Node) -> frozenset[str]:
    """The letters that sums and products run over."""
    nodes = (node for claim in claims for node in tree.walk(claim))
    return frozenset(node.index for node in nodes if isinstance(node, tree.Fold))


def _clauses(found: Iterable[Condition]) -> Iterable[Clause]:
    """The clauses, each once."""
    return {each.clause.atoms: each.clause for each in found}.values()


def _read(condition: Node | Clause, reader: Reader, failures: list[Clause]) -> Iterator[Node]:
    if isinstance(condition, Node):
        yield from _parts(tree.substitute(condition, reader.fixed))
    elif is_statement(condition.atoms):
        try:
            yield from _parts(relation(reader.afresh(), condition.atoms, condition.atoms[0]))
        except InputError:
            failures.append(condition)


def _parts(node: Node) -> Iterator[Node]:
    """The relations that must each hold: "not (a or b)" is the opposites of a and of b."""
    match node:
        case tree.And(parts):
            yield from parts
        case tree.Not(tree.Or(parts)):
            yield from map(negation, parts)
        case tree.Not(operand):
            yield negation(operand)
        case _:
            yield node


def _as_cases(listed: list[Node]) -> list[Node]:
    """Conditions of one list that exclude each other are its cases, whatever words join them."""
    if len(listed) < 2 or consistent([], listed) == listed:
        return listed
    cases = [a for a in listed if any(a != b and not consistent([a], [b]) for b in listed)]
    return [node for node in listed if node not in cases] + [tree.any_of(cases)] * bool(cases)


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
    if control and any(tree.free_symbols(node) == {"k"} for node in firm):
        symbols |= {"k"}
    firm = consistent([], _bearing_on(symbols, [*firm, *control * ("k" in symbols)]))
    reach = symbols | tree.free_symbols(*control)
    possible = [node for node in possible if tree.free_symbols(node) <= reach]
    return firm, consistent(firm, control * ("k" in tree.free_symbols(*possible)) + possible)


def _bearing_on(symbols: frozenset[str], conditions: Sequence[Node]) -> list[Node]:
    return [node for node in conditions if not tree.free_symbols(node).isdisjoint(symbols)]


def _unrestricted(mentions: Mentions) -> frozenset[str]:
    return frozenset(
        name
        for clause in (each.clause for each in mentions.firm)
        if cues.FOR_ALL.search(clause.before) or "Z_bb" in letters(clause.atoms)
        for name in letters(clause.atoms)
    )


def _unless_covered(weaker: list[Node], stronger: list[Node]) -> list[Node]:
    """The weaker conditions on other letters. One such as n != 0 adds to a range, and is none.

    Of 1 <= j <= n, under j < n, the link 1 <= j is left.
    """
    ranges = [node for node in stronger if getattr(node, "operators", ()) != ("!=",)]
    whole = set(map(tree.free_symbols, ranges)) - {frozenset({"eps"})}
    covered = whole.union(map(tree.free_symbols, tree.conjuncts(tree.all_of(ranges))))
    found: list[Node] = []
    for node in weaker:
        rest = (link for link in tree.conjuncts(node) if tree.free_symbols(link) not in covered)
        found += rest if tree.free_symbols(node) in whole else [node]
    return found


def consistent(kept: Sequence[Node], candidates: Iterable[Node]) -> list[Node]:
    """The candidates, in turn, that are new and that contradict nothing before them."""
    added: list[Node] = []
    facts = linear_part(map(_closed, kept))
    for node in dict.fromkeys(candidates):
        more = facts + linear_part([_closed(node)])
        is_new = node not in kept and negation(node) not in (*kept, *added)
        if is_new and not linear.is_empty(more):
            added.append(node)
            facts = more
    return added


def _closed(node: Node) -> Node:
    """`0 < p < 1` as `0 <= p <= 1`: where no letter is a count, it is no contradiction."""
    stems = set(map(stem_of, tree.free_symbols(node)))
    if not (isinstance(node, tree.Compare) and stems and stems.isdisjoint(COUNT_LETTERS)):
        return node
    return replace(node, operators=tuple(_WEAK.get(each, each) for each in node.operators))
