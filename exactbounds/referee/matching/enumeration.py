"""All the readings of a formula: each family and method, with each role for each letter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import permutations, product

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, as_affine
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node, name_key
from exactbounds.errors import UnfinishedError
from exactbounds.families.catalogue import CATALOGUE, family
from exactbounds.families.model import Family
from exactbounds.referee.matching.question import SIZES, Question
from exactbounds.referee.matching.reading import Reading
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
        guess = (is_changed and not spelt_out) or _has_a_stray_size(asked, roles)
        if not (guess and asked.literal):
            for reading in _completions(asked, of, roles):
                yield replace(reading, strangeness=reading.strangeness + handicap, guess=guess)


def _has_a_stray_size(asked: Question, roles: Mapping[str, str]) -> bool:
    """Whether an unusual letter is read as the third of L, ell and k, which two would settle."""
    sizes = [(letter, role) for letter, role in roles.items() if role in SIZES]
    return len(sizes) == 3 and not all(n in asked.pinned or _is_usual(n, r) for n, r in sizes)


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
        elif (role := by_key.get(name_key(letter), "")) in literal:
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
    """Whether it says nothing, as k == L - ell does with L - ell put for k."""
    match hypothesis:
        case tree.Compare((left, right), ("==",)):
            return left == right or as_affine(left - right) == Affine()
    return False
