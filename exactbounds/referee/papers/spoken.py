"""Conditions that are said in words, as in "positive $n$" and "$r$ does not exceed $n$"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from exactbounds.referee.papers import cues
from exactbounds.tex.atoms import (
    Atom,
    Atoms,
    has_relation,
    is_list_of_letters,
    joined,
    lone,
    split,
    written,
)
from exactbounds.tex.clauses import Clause
from exactbounds.tex.definitions import symbol_name
from exactbounds.tex.vocabulary import RELATIONS


class Comparison(NamedTuple):
    """Such as "$r$ does not exceed $n$". It has no `clause` if its other side is not clear."""

    subject: str
    words: str
    clause: Clause | None
    is_exact: bool
    """Whether no other word stands between its sides, or goes on after them."""


def with_relations(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Make "positive integers $m$ and $n$" into m > 0 and n > 0, and add the exact comparisons."""
    listed: list[Clause] = []
    for position, clause in enumerate(clauses):
        following = clauses[position + 1 : position + 3]
        if not is_list_of_letters(clause.atoms):
            yield _from_then_on(clause)
            continue
        listed.append(clause)
        if following and is_list_of_letters(following[0].atoms) and cues.lists(following[0].before):
            continue
        for each in listed:
            yield _with_sign(each, listed[0].before, clause.after)
            yield from _exact_relation(replace(each, after=clause.after), following)
        listed = []


def comparisons(clauses: Sequence[Clause]) -> Iterator[Comparison]:
    """Every comparison in words. The sides of one that is not exact are guessed."""
    for position, clause in enumerate(clauses):
        yield from _comparison(clause, clauses[position + 1 : position + 2])


def _from_then_on(clause: Clause) -> Clause:
    """Make "starting with $n = 5$" into "for n >= 5"."""
    sides, signs = split(clause.atoms, RELATIONS)
    if len(signs) == 1 and signs[0].is_sign("=") and cues.STARTING.search(clause.before):
        return Clause(joined(">=", sides), cues.STARTING.sub(" for ", clause.before), clause.after)
    return clause


def _with_sign(clause: Clause, before: str, after: str) -> Clause:
    zero, one = _number(0, clause), _number(1, clause)
    if written(clause.atoms) in ("p", "q") and cues.PROBABILITY.search(before):
        return replace(clause, atoms=joined("<=", [zero, clause.atoms, one]))
    for sign, (leading, trailing) in cues.SIGNED.items():
        if leading.search(before) or trailing.match(after):
            return replace(clause, atoms=joined(sign, [clause.atoms, zero]))
    return clause


def _exact_relation(clause: Clause, following: Sequence[Clause]) -> Iterator[Clause]:
    """The relation in "$n$ is at least $4$" or in "$d$ from $0$ to $L$"."""
    if len(following) == 2 and cues.RANGE.fullmatch(f"{clause.after}${following[0].after}"):
        low, high = following
        yield Clause(joined("<=", [low.atoms, clause.atoms, high.atoms]), ",", high.after)
    for each in _comparison(clause, following):
        if each.clause and each.is_exact:
            yield each.clause


def _comparison(clause: Clause, following: Sequence[Clause]) -> Iterator[Comparison]:
    subject = lone(split(clause.atoms, RELATIONS)[0][0], "letter")
    if not (subject and (found := cues.COMPARISON.match(clause.after))):
        return
    sign = cues.sign_of(found)
    words = (found["nonzero"] or "") + clause.after[found.end() :]
    bound, rest, is_exact = _bound(words, clause, following)
    is_exact &= bool(cues.ONLY_A_KIND.fullmatch(found["between"]) and cues.PHRASE_ENDS.match(rest))
    is_exact &= clause.atoms == (subject,)
    is_read = bound and sign in RELATIONS
    relation = Clause(joined(sign, [(subject,), bound]), ",", rest) if is_read else None
    yield Comparison(symbol_name(subject), found["comparison"], relation, is_exact)


def _bound(words: str, subject: Clause, following: Sequence[Clause]) -> tuple[Atoms, str, bool]:
    """The number that the words begin with, or the formula to which a few of them lead.

    With it come the words after it, and whether there are none before it.
    """
    words = words.lstrip()
    for value, name in enumerate(cues.NUMBERS):
        if found := name.match(words):
            return _number(value, subject), words[found.end() :], True
    if following and not has_relation(following[0].atoms) and cues.LEADS_ON.fullmatch(words):
        return following[0].atoms, following[0].after, not words
    return (), "", False


def _number(value: int, near: Clause) -> Atoms:
    return (Atom("number", str(value), near.atoms[0].place),)
