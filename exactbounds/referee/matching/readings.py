"""The ways to read a formula: a family, a method, and a role for each of its letters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import permutations, product

from exactbounds.claims import tree
from exactbounds.claims.evaluation import Evaluator, compiled
from exactbounds.claims.operations import Value
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node, name_key
from exactbounds.errors import UnfinishedError
from exactbounds.families.catalogue import CATALOGUE, family
from exactbounds.families.model import Family
from exactbounds.referee.matching.question import SIZES, Question, bounds_eps_below
from exactbounds.referee.matching.targets import Target, target

_OTHER_LETTERS = {
    "ell": {"l", "n"},
    "L": {"N", "n"},
    "step": {"rho"},
    "h": {"p"},
    "t": {"d"},
    "u": {"d"},
}

_SPECIAL_CASES = {
    "D": [parse("D >= L - ell")],
    "m": [parse("m == 0")],
    "h": [parse("h == 2"), parse("h == 3")],
}
"""Where a family's formula needs no letter for one of the parameters."""


@dataclass(frozen=True)
class Reading:
    """`roles` gives each letter a role of the target; `hypotheses` are in the target's names.

    `strangeness` counts what is far-fetched in it.
    A reading is a `guess` if it changes the family that was named in order to use up a letter.
    It can then confirm a formula, but not refute it.
    """

    target: Target
    roles: Mapping[str, str]
    hypotheses: tuple[Node, ...]
    strangeness: int = 0
    guess: bool = False

    @cached_property
    def meanings(self) -> dict[str, Node]:
        """Each letter in the target's symbols."""
        return {letter: self.target.roles[role] for letter, role in self.roles.items()}

    @cached_property
    def domain(self) -> tuple[Node, ...]:
        """All hypotheses, in the target's symbols, with eps > 0 unless they say otherwise."""
        found = [*self.target.domain, *self.hypotheses]
        if self.target.quantity == "Q" and not any(map(bounds_eps_below, self.hypotheses)):
            found.append(tree.compare(tree.Symbol("eps"), ">", 0))
        return tuple(dict.fromkeys(found))

    @cached_property
    def _evaluators(self) -> dict[str, Evaluator]:
        return {letter: compiled(meaning) for letter, meaning in self.meanings.items()}

    @cached_property
    def _names(self) -> dict[str, str]:
        """The author's name for each of the target's symbols."""
        names = {m.name: n for n, m in self.meanings.items() if isinstance(m, tree.Symbol)}
        for symbol in sorted(tree.free_symbols(*self.domain) - names.keys()):
            names[symbol] = tree.fresh_name(symbol, {*self.roles, *names.values()})
        return names

    def point(self, case: Mapping[str, Value]) -> dict[str, Value]:
        """The values of the letters in one case."""
        return {
            letter: case[meaning.name]
            if isinstance(meaning, tree.Symbol)
            else self._evaluators[letter](case)
            for letter, meaning in self.meanings.items()
        }

    def authors_point(self, case: Mapping[str, Value]) -> dict[str, Value]:
        """A case under the author's names, with the parameters that the formula lacks."""
        roles = {self._names[symbol]: symbol for symbol in case} | dict(self.roles)
        values = {self._names[symbol]: case[symbol] for symbol in case} | self.point(case)
        order = [*self.target.roles]
        return {n: values[n] for n in sorted(values, key=lambda n: order.index(roles[n]))}

    def authors_tree(self, node: Node) -> Node:
        """A tree in the target's symbols, under the author's names."""
        return tree.substitute(node, {old: tree.Symbol(new) for old, new in self._names.items()})

    def authors_domain(self) -> tuple[Node, ...]:
        """The domain under the author's names, with the meaning of k."""
        definitions = (
            tree.compare(tree.Symbol(letter), "==", self.authors_tree(meaning))
            for letter, meaning in self.meanings.items()
            if not isinstance(meaning, tree.Symbol)
        )
        return (*map(self.authors_tree, self.domain), *definitions)

    def with_every_letter(self) -> Reading:
        """The same reading, with a letter also for each symbol that the formula lacks."""
        return replace(self, roles={**self.roles, **{n: role for role, n in self._names.items()}})

    def with_method(self, method: str) -> Reading:
        """The same reading under another method."""
        return replace(self, target=target(self.target.family, method, self.target.quantity))

    def with_hypotheses(self, extra: Iterable[Node]) -> Reading:
        """The same reading on a smaller domain."""
        return replace(self, hypotheses=(*self.hypotheses, *extra))


def readings(asked: Question, quantity: str) -> list[Reading]:
    """Every reading, the plainest first."""
    found = [
        reading.with_method(method)
        for named in asked.families
        for variant in _variants(named)
        for reading in _readings_of_variant(
            asked, named, target(variant, asked.methods[0], quantity)
        )
        for method in asked.methods
    ]
    return sorted(found, key=lambda reading: reading.strangeness)


def _readings_of_variant(asked: Question, named: Family, of: Target) -> Iterator[Reading]:
    is_changed = of.family != named
    added = set(of.symbols) - set(named.parameters)
    handicap = 2 * is_changed + 2 * (named.name not in asked.preferred)
    for roles in _assignments(asked, of, is_changed):
        if not added.issubset(roles.values()):
            continue
        spelt_out = bool(added) and all(_is_usual(n, r) for n, r in roles.items() if r in added)
        guess = is_changed and not spelt_out
        if not (guess and asked.literal):
            for reading in _completions(asked, of, roles):
                yield replace(reading, strangeness=reading.strangeness + handicap, guess=guess)


@lru_cache(maxsize=128)
def _variants(named: Family) -> tuple[Family, ...]:
    """The family, then with a default set free, then cut down to its lowest layers."""
    if named.name is None:
        return (named,)
    defaults = CATALOGUE[named.name].defaults
    plain = family(named.name, **{n: v for n, v in named.values.items() if n not in defaults})
    changes = [{name: name} for name in defaults if named.values[name] == plain.values[name]]
    if named.layers is None and named.name in ("ball", "monotone-net", "unimodal-net"):
        changes += [{"layers": "layers"}, {"layers": "layers - 1"}]
        changes += [{"layers": "D"}] if "D" in named.parameters else []
    return (named, *(family(named.name, **{**named.values, **change}) for change in changes))


def _completions(asked: Question, of: Target, roles: dict[str, str]) -> Iterator[Reading]:
    """The readings with these roles. An index that has no letter is 0."""
    strangeness = sum(_strangeness(letter, role) for letter, role in roles.items())
    sizes = [letter for letter, role in roles.items() if role in SIZES]
    strangeness += 3 * max(0, 2 - len(sizes)) + 3 * (len(sizes) == 3 and "k" not in sizes)
    for whole in _with_hypothesis_letters(asked, of, roles):
        unnamed = [name for name, _, _ in of.index_ranges if name not in whole.values()]
        stated = _translated(asked.given, of, whole)
        stated += tuple(tree.compare(tree.Symbol(name), "==", 0) for name in unnamed)
        hidden = [name for name in of.parameters if name not in whole.values()]
        lacking = 2 * len(hidden if of.quantity == "Q" else unnamed)
        for special in _special_cases(of, [] if asked.settled else hidden):
            yield Reading(of, whole, (*stated, *special), strangeness + lacking + len(special))


def _special_cases(of: Target, hidden: list[str]) -> Iterator[tuple[Node, ...]]:
    """The hypotheses under which a formula can do without the parameters `hidden`."""
    if of.quantity == "Q":
        yield from product(*(_SPECIAL_CASES.get(name, ()) for name in hidden))
    else:  # P and the EOF often do not depend on a parameter at all
        yield ()
        yield from product(_SPECIAL_CASES["D"] if "D" in hidden else ())


def _is_usual(letter: str, role: str) -> bool:
    return name_key(letter) == name_key(role) or letter in _OTHER_LETTERS.get(role, ())


def _strangeness(letter: str, role: str) -> int:
    return 0 if name_key(letter) == name_key(role) else 1 if _is_usual(letter, role) else 3


def _known_roles(asked: Question, of: Target, letters: tuple[str, ...]) -> dict[str, str] | None:
    """The roles that are beyond doubt; None if the target lacks one of them."""
    by_key = {name_key(role): role for role in of.roles}
    plain = of.roles if asked.literal else {"L", "ell", "eps", *(of.fixed - {"D2", "step"})}
    control = {"k"} if {"L", "ell"} <= {*letters} else set()
    literal = {*plain, *control} - {*asked.pinned.values()}
    known = {}
    for letter in letters:
        if letter in asked.pinned:
            if name_key(asked.pinned[letter]) not in by_key:
                return None
            known[letter] = by_key[name_key(asked.pinned[letter])]
        elif (role := by_key.get(name_key(letter))) in literal:
            known[letter] = role
    return known


def _assignments(asked: Question, of: Target, is_changed: bool) -> Iterator[dict[str, str]]:
    """Each way to give the formula's letters different roles."""
    try:
        roles = of.roles
    except UnfinishedError:  # the indices of P come from the derivation, which may refuse
        if asked.settled and asked.quantities == ("P",) and not is_changed:
            raise
        return
    known = _known_roles(asked, of, asked.letters)
    if known is None or ("eps" in asked.letters and "eps" not in known):
        return
    letters = [letter for letter in asked.letters if letter not in known]
    taken = {*known.values(), *asked.pinned.values(), *(of.fixed - {"L"})}
    if asked.literal and {"L", "ell"} <= taken:
        taken.add("k")  # a stray letter is a mistake, and no third name for a size
    free = [role for role in roles if role not in taken]
    needs_eps = "eps" in free and bool(letters or not asked.settled)
    for chosen in permutations(free, len(letters)):
        letter_of = dict(zip(chosen, letters, strict=True))
        if not needs_eps or letter_of.get("eps") not in {None, *asked.integers}:
            yield known | dict(zip(letters, chosen, strict=True))


def _with_hypothesis_letters(
    asked: Question, of: Target, roles: dict[str, str]
) -> Iterator[dict[str, str]]:
    """Add the letters that only the hypotheses have, such as the D of k <= D."""
    letters = tuple(sorted(tree.free_symbols(*asked.given) - roles.keys()))
    by_key = {name_key(role): role for role in of.roles if role not in roles.values()}
    usual = {n: asked.pinned.get(n, n) for n in letters}
    roles = roles | {n: by_key[name_key(usual[n])] for n in letters if name_key(usual[n]) in by_key}
    yield roles
    strangers = [letter for letter in letters if letter not in roles]
    hidden = [name for name in of.parameters if name not in roles.values()]
    for letter, role in product(strangers, hidden):
        yield roles | {letter: role}


def _translated(given: tuple[Node, ...], of: Target, roles: Mapping[str, str]) -> tuple[Node, ...]:
    """The hypotheses in the target's symbols. One with a letter that has no role is left out."""
    meanings = {letter: of.roles[role] for letter, role in roles.items()}
    found = (tree.substitute(h, meanings) for h in given if tree.free_symbols(h) <= roles.keys())
    return tuple(hypothesis for hypothesis in found if not _is_identity(hypothesis))


def _is_identity(hypothesis: Node) -> bool:
    """Whether it has the form x == x, which is what k == L - ell becomes."""
    if not (isinstance(hypothesis, tree.Compare) and hypothesis.operators == ("==",)):
        return False
    return hypothesis.sides[0] == hypothesis.sides[1]
