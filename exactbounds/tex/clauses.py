"""A display cut into lines and clauses: the claim, its conditions, the "where" definitions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from exactbounds.tex import wording
from exactbounds.tex.atoms import (
    BROKEN_ROW,
    GAP,
    ROW,
    TAB,
    Atom,
    Atoms,
    every_atom,
    has_relation,
    lone,
    paired,
    split,
)
from exactbounds.tex.vocabulary import DOTS, IN

_PUNCTUATION = (",", ";", ".", ":")


@dataclass(frozen=True)
class Clause:
    """One relation or expression, with the words and punctuation on each side of it."""

    atoms: Atoms
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Line:
    """A row of a display, together with the rows that continue it."""

    atoms: Atoms
    labels: tuple[str, ...]


def lines(atoms: Sequence[Atom]) -> list[Line]:
    """The rows of a display, joined where a formula runs on. A sign at a break counts once."""
    rows, breaks = split(atoms, (ROW, BROKEN_ROW))
    found: list[tuple[list[Atom], list[str]]] = []
    for row, mark in zip(rows, [None, *breaks], strict=True):
        labels = [atom.text for atom in row if atom.kind == "label"]
        cells = [atom for atom in row if atom.kind != "label"]
        content = _trimmed(cells)
        if not found or (mark and content and not _continues(found[-1][0], cells, mark)):
            found.append((content, labels))
            continue
        line = found[-1][0]
        repeated = bool(line and content) and line[-1].joins and line[-1] == content[0]
        line += content[repeated:]
        found[-1][1].extend(labels)
    return [Line(paired(line), tuple(labels)) for line, labels in found if line]


def _trimmed(atoms: Sequence[Atom]) -> list[Atom]:
    inner = [i for i, atom in enumerate(atoms) if atom.kind != "layout"]
    return list(atoms[inner[0] : inner[-1] + 1]) if inner else []


def _continues(line: list[Atom], row: list[Atom], mark: Atom) -> bool:
    first = _trimmed(row)[0]
    if not line or line[-1].joins or (first.joins and first.text != "-"):
        return True
    if line[-1].is_sign(*_PUNCTUATION) or first.kind == "words":
        return False
    so_far = paired(line)
    if mark.text == BROKEN_ROW or any(atom.is_sign("(", "[", r"\{") for atom in so_far):
        return True
    if not has_relation(so_far) or not has_relation(paired(row)):
        return True
    if first.text == "-" and not any(atom.text == TAB for atom in row):
        raise first.error("this row may continue the formula above it or start a new one")
    return first.text == "-" and row[0].text == TAB


def clauses(atoms: Iterable[Atom]) -> list[Clause]:
    """Cut one line at its words, and at the punctuation and gaps between two relations."""
    found: list[Clause] = []
    words = ""
    for part in _parts(tuple(atoms)):
        if isinstance(part, str):
            words += f"{part} "
            if found:
                found[-1] = replace(found[-1], after=words)
        else:
            found.append(Clause(part, words))
            words = ""
    return with_parity(found)


def _parts(atoms: Atoms) -> Iterator[Atoms | str]:
    run: list[Atom] = []
    for position, atom in enumerate(atoms):
        ends = atom.kind == "words" or atom.is_sign(";", ".", r"\forall")
        if ends or (
            (atom.is_sign(",", ":") or atom.kind == "layout") and _cuts(run, atoms, position)
        ):
            yield from _unwrapped(run)
            run = []
            if atom.kind != "layout":
                yield "for all" if atom.is_sign(r"\forall") else atom.text
        elif atom.kind != "layout":
            run.append(atom)
    yield from _unwrapped(run)


def _cuts(run: list[Atom], atoms: Atoms, position: int) -> bool:
    """Whether a comma, colon or gap ends the clause so far."""
    mark, rest = atoms[position], atoms[position + 1 :]
    following = _trimmed(split(rest, (",", ";", GAP) if mark.kind == "sign" else (",", ";"))[0][0])
    if not run or not _trimmed(rest) or _trimmed(rest)[0].kind == "words":
        return True
    if mark.kind == "layout":
        if run[-1].joins or run[-1].is_fold or run[-1].is_sign(",") or not following:
            return False
        numbered = following[0].is_group("()") and lone(following[0].parts[0], "number")
        starts = not following[0].joins and (has_relation(following) or bool(numbered))
        return has_relation(run) and starts
    if run[-1].is_sign(DOTS) or _trimmed(rest)[0].is_sign(DOTS):
        return False
    if not has_relation(run):
        return not lone(run[-1:], "letter") or (len(run) > 1 and not run[-2].is_sign(","))
    if following and not has_relation(following):
        return bool(lone(following, "letter")) or _is_remark(following[0])
    return not _lists_letters(run, following)


def _lists_letters(run: list[Atom], following: list[Atom]) -> bool:
    """Whether the comma is that of `0 <= i, j <= n`."""
    if len(run) != 3 or len(following) < 3 or run[0].kind != "number":
        return False
    rising = run[1].is_sign("<", "<=") and following[1].is_sign("<", "<=")
    return rising and run[2].kind == following[0].kind == "letter"


def _is_remark(atom: Atom) -> bool:
    inside = atom.parts[0] if atom.is_group("()") else ()
    return has_relation(inside) or any(inner.kind == "words" for inner in inside)


def _unwrapped(run: list[Atom]) -> Iterator[Atoms | str]:
    """The clause, with a final remark such as `(n >= 0)` as a clause of its own."""
    if run and _is_remark(run[-1]) and (len(run) == 1 or not run[-2].joins):
        yield from [tuple(run[:-1])] * (len(run) > 1)
        yield "for"
        yield from _parts(run[-1].parts[0])
    elif run and not (len(run) == 1 and run[0].is_group("()") and lone(run[0].parts[0], "number")):
        yield tuple(run)


def with_parity(found: Iterable[Clause]) -> list[Clause]:
    """Make "$n$ is even" and "for odd $n$" into relations: n belongs to the evens or the odds."""
    return [_with_parity(clause) if lone(clause.atoms, "letter") else clause for clause in found]


def _with_parity(clause: Clause) -> Clause:
    place = clause.atoms[0].place
    for parity, word in wording.PARITY.items():
        before = re.sub(rf"\b(?:{word})(?: \w+)?\W*$", "", clause.before)
        after = re.sub(rf"^[\s-]*(?:(?:is|be) (?:an )?)?(?:{word})\b", "", clause.after)
        if (before, after) != (clause.before, clause.after):
            atoms = (*clause.atoms, Atom("sign", IN, place), Atom("built", parity, place))
            return Clause(atoms, before, after)
    return clause


def is_plain(atoms: Atoms) -> bool:
    """Whether a clause has no sum, binomial or the like, as a mere condition has none."""
    return not any(
        atom.is_fold or atom.is_sign("!") or atom.text == "binomial" or (atom.sub and atom.sup)
        for atom in every_atom(atoms)
    )


def is_side_condition(clause: Clause) -> bool:
    """Whether a clause that comes with a claim restricts it, as opposed to claiming more."""
    if wording.IF.search(clause.before) or wording.WHERE.search(clause.before):
        return True
    if any(atom.is_sign("=") for atom in clause.atoms):
        return all(atom.kind in ("letter", "number", "sign") for atom in clause.atoms) and (
            is_plain(clause.atoms) and not any(atom.sup for atom in clause.atoms)
        )
    return is_plain(clause.atoms)
