"""A display cut into lines and clauses: the claim, its conditions, the "where" definitions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from exactbounds.tex import wording
from exactbounds.tex.atoms import (
    BROKEN_ROW,
    GAP,
    ROW,
    SMALL_GAP,
    TAB,
    Atom,
    Atoms,
    every_atom,
    has_relation,
    lone,
    paired,
    split,
)
from exactbounds.tex.vocabulary import DOTS, IN, INDICATORS

_PUNCTUATION = (",", ";", ".", ":")
_LOOKAHEAD = 200
_DIGITS_IN_A_ROW = 10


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


def lines(atoms: Sequence[Atom], *, at_labels: bool = False) -> list[Line]:
    """The rows of a display, joined where a formula runs on. A sign at a break counts once.

    With `at_labels`, a step of a chain that has a label of its own starts a new line.
    """
    rows, breaks = split(atoms, (ROW, BROKEN_ROW))
    found: list[tuple[list[Atom], list[str]]] = []
    for row, mark in zip(rows, [None, *breaks], strict=True):
        labels = [atom.text for atom in row if atom.kind == "label"]
        cells = _without_reason([atom for atom in row if atom.kind != "label"])
        content = _trimmed(cells)
        is_step = (
            at_labels and labels and found and found[-1][1] and content and content[0].is_relation
        )
        if not mark or is_step or (content and not _continues(found[-1][0], cells, mark)):
            found.append((content, labels))
        else:
            _join(found[-1][0], content)
            found[-1][1].extend(labels)
    return [Line(paired(line), tuple(labels)) for line, labels in found if line]


def _without_reason(row: list[Atom]) -> list[Atom]:
    """The row, less a remark in the margin such as "by Pascal's rule"."""
    for position, atom in enumerate(row[1:], 1):
        is_apart = row[position - 1].kind == "layout" and _trimmed(row[:position])
        if atom.kind == "words" and is_apart and wording.gives_reason(atom.text):
            return row[:position]
    return row


def _join(line: list[Atom], row: list[Atom]) -> None:
    if line and row and line[-1].joins and line[-1] == row[0]:
        line.pop()
    elif line and row and _is_one_number(line[-1], row[0]):
        row = [replace(row[0], text=line.pop().text + row[0].text), *row[1:]]
    line += row


def _is_one_number(end: Atom, start: Atom) -> bool:
    """Whether a number that is too long for its row goes on in the next."""
    return end.kind == start.kind == "number" and len(end.text) >= _DIGITS_IN_A_ROW and not end.sup


def _trimmed(atoms: Sequence[Atom]) -> list[Atom]:
    inner = [i for i, atom in enumerate(atoms) if atom.kind != "layout"]
    return list(atoms[inner[0] : inner[-1] + 1]) if inner else []


def _continues(line: list[Atom], row: list[Atom], mark: Atom) -> bool:
    first = _trimmed(row)[0]
    if not line or line[-1].joins or line[-1].is_fold or (first.joins and first.text != "-"):
        return True
    may_end = line[-1].is_sign(*_PUNCTUATION) or first.kind == "words"
    if not may_end and (mark.text == BROKEN_ROW or not has_relation(paired(row))):
        return True
    so_far = paired(line)
    if any(atom.is_sign("(", "[", r"\{", "⌊", "⌈", "|(") for atom in so_far):
        return True
    if may_end or not has_relation(so_far):
        return not may_end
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
        if atom.kind == "layout":
            ends = _gap_cuts(run, atom, _next_run(atoms, position, (",", ";")))
        elif atom.is_sign(","):
            ends = _comma_cuts(run, _next_run(atoms, position, (",", ";", GAP)))
        else:
            ends = atom.kind == "words" or atom.is_sign(";", ".", ":", r"\forall")
        if ends:
            yield from _unwrapped(run)
            run = []
        if atom.kind != "layout" and ends:
            yield "for all" if atom.is_sign(r"\forall") else atom.text
        elif atom.kind != "layout":
            run.append(atom)
    yield from _unwrapped(run)


def _next_run(atoms: Atoms, position: int, ends: tuple[str, ...]) -> list[Atom]:
    """What follows a position, up to the next words or separator."""
    run: list[Atom] = []
    for atom in atoms[position + 1 : position + _LOOKAHEAD]:
        is_mark = atom.kind in ("sign", "layout") and atom.text in ends
        if atom.kind == "words" or (is_mark and (run or atom.kind == "sign")):
            break
        run += [atom] * (atom.kind != "layout")
    return run


def _gap_cuts(run: list[Atom], gap: Atom, following: list[Atom]) -> bool:
    if not run or not following or following[0].joins or not has_relation(run):
        return False
    if run[-1].joins or run[-1].is_fold or run[-1].is_sign(",", DOTS):
        return False
    if gap.text != SMALL_GAP:
        return has_relation(following) or _is_tag(following[:1])
    first = following[0]
    if following[1:] and following[1].is_relation and not (first.parts or first.sub or first.sup):
        raise first.error(f"{first} may be a factor or start a condition; write a comma before it")
    return False


def _comma_cuts(run: list[Atom], following: list[Atom]) -> bool:
    """Whether a comma ends the clause, as opposed to being part of a list or a range."""
    if not run or not following:
        return True
    if run[-1].is_sign(DOTS) or following[0].is_sign(DOTS):
        return False
    if run[-1].kind == following[0].kind == "number" and _is_decimal(run, following):
        raise following[0].error("the comma before this may be a decimal one; write {,} or a point")
    if not has_relation(run):
        return not lone(run[-1:], "letter") or (len(run) > 1 and not run[-2].is_sign(","))
    if not has_relation(following):
        return bool(lone(following, "letter")) or _is_remark(following[0])
    return not _lists_letters(run, following)


def _is_decimal(run: list[Atom], following: list[Atom]) -> bool:
    """Whether a comma between digits is like that of 0,05 or of 1,5 n = 3, and so in no list."""
    digits = following[0].text
    return (digits[0] == "0" and len(digits) > 1) or (len(run) == 1 and has_relation(following))


def _is_tag(run: Sequence[Atom]) -> bool:
    """Whether the atoms are an equation's number, typed by hand."""
    return len(run) == 1 and run[0].is_group("()") and bool(lone(run[0].parts[0], "number"))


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
    is_needed = len(run) > 1 and (run[-2].joins or run[-2].text in INDICATORS)
    if run and _is_remark(run[-1]) and not is_needed:
        yield from [tuple(run[:-1])] * (len(run) > 1)
        yield "for"
        yield from _parts(run[-1].parts[0])
    elif run and not _is_tag(run):
        yield tuple(run)


def with_parity(found: Iterable[Clause]) -> list[Clause]:
    """Make "$n$ is even" and "for odd $n$" into relations: n belongs to the evens or the odds."""
    result = list(found)
    for position, clause in enumerate(result):
        if lone(clause.atoms, "letter") and (changed := _with_parity(clause)) is not clause:
            result[position] = changed
            if position:
                result[position - 1] = replace(result[position - 1], after=changed.before)
            if position + 1 < len(result):
                result[position + 1] = replace(result[position + 1], before=changed.after)
    return result


def _with_parity(clause: Clause) -> Clause:
    place = clause.atoms[0].place
    if wording.EITHER_PARITY.search(clause.before) or wording.EITHER_PARITY.search(clause.after):
        return clause
    for parity, word in wording.PARITY.items():
        before = re.sub(rf"\b(?:{word})(?: \w+)?\s*$", "", clause.before)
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


def is_side_condition(clause: Clause, follows_claim: bool) -> bool:
    """Whether a clause that comes with a claim restricts it, as opposed to claiming more.

    If it `follows_claim` directly, "and" makes it a claim too.
    """
    if follows_claim and wording.AND.fullmatch(clause.before.strip(" ,;")):
        return False
    if wording.IF.search(clause.before) or wording.WHERE.search(clause.before):
        return True
    if any(atom.is_sign("=") for atom in clause.atoms):
        return all(atom.kind in ("letter", "number", "sign") for atom in clause.atoms) and (
            is_plain(clause.atoms) and not any(atom.sup for atom in clause.atoms)
        )
    return is_plain(clause.atoms)
