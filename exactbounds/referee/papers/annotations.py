"""What the text does not settle, said in a comment or in a side file."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from exactbounds.claims.text import parse, standard_name
from exactbounds.claims.tree import Node, is_relation
from exactbounds.errors import InputError, unknown_name
from exactbounds.families.catalogue import family
from exactbounds.families.model import Family
from exactbounds.laws.law import checked_method
from exactbounds.output_files import is_same_file
from exactbounds.referee.papers.parts import Block, Formula
from exactbounds.tex.atoms import every_atom
from exactbounds.tex.clauses import Clause
from exactbounds.tex.definitions import Definition, definitions_and_rest
from exactbounds.tex.document import Document
from exactbounds.tex.formulas import clauses_of
from exactbounds.tex.reader import why_unread
from exactbounds.tex.sources import read_text
from exactbounds.tex.tokens import Place, TexError
from exactbounds.tex.vocabulary import IN, PRODUCT, SUM

KEYWORDS = ("given", "define", "family", "method", "letters", "skip", "erratum")

_COMMENT = re.compile(r"%+\s*exactbounds\s*:(.*)", re.IGNORECASE)
_LINE = re.compile(rf"(?:(.*?):?\s+)??({'|'.join(KEYWORDS)})(?::|\s|$)\s*(.*)", re.IGNORECASE)
_NEXT_KEYWORD = re.compile(rf";\s*(?=(?:{'|'.join(KEYWORDS)})\b)")
_SETTING = re.compile(r"([\w']+)\s*=\s*([^\s,]+)")
_HIDDEN_BY_DEFAULT = ("D2", "step", "layers")
_READABLE_SIGNS = (SUM, PRODUCT, IN, r"\infty", r"\equiv")
_LINE_NUMBER = re.compile(r"(?:(.+):)?([0-9]{1,9})")


@dataclass
class Annotations:
    """All that is said about one formula. `letters` maps a parameter to the paper's letter."""

    given: list[Node | Clause] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    family: Family | None = None
    method: str | None = None
    letters: dict[str, str] = field(default_factory=dict)
    skip: str = ""
    erratum: str = ""

    def add(self, other: Annotations) -> None:
        """Take in another annotation, which wins where the two differ."""
        self.given += other.given
        self.definitions = other.definitions + self.definitions
        self.letters |= other.letters
        self.family, self.method = other.family or self.family, other.method or self.method
        self.skip, self.erratum = other.skip or self.skip, other.erratum or self.erratum


def annotations_of(
    document: Document, blocks: Sequence[Block], side_file: Path | None
) -> dict[Formula, Annotations]:
    """The annotations of every formula: first the comments, then the side file."""
    lines = [(c.place, m[1], True) for c in document.comments if (m := _COMMENT.match(c.text))]
    if side_file:
        numbered = enumerate(read_text(side_file, "utf-8-sig").splitlines(), 1)
        lines += [
            (Place(str(side_file), number, 0), text, False)
            for number, text in numbered
            if text.strip() and not text.lstrip().startswith(("#", "%"))
        ]
    targets = _Targets(blocks, document.files)
    found: dict[Formula, Annotations] = defaultdict(Annotations)
    for place, text, is_comment in lines:
        try:
            for formulas, annotation in _read(
                text.strip(), place if is_comment else None, document, targets
            ):
                for formula in formulas:
                    found[formula].add(annotation)
        except InputError as error:
            cause = error.cause if isinstance(error, TexError) else error
            raise InputError(f"{place}: {cause}") from None
    return found


def _read(
    text: str, comment: Place | None, document: Document, targets: _Targets
) -> Iterator[tuple[list[Formula], Annotations]]:
    target = ""
    for part in _NEXT_KEYWORD.split(text):
        if not (match := _LINE.fullmatch(part)):
            words = [*part.split(), "", ""]
            raise unknown_name("annotation", words[0 if comment else 1], KEYWORDS)
        target, keyword = match[1] or target, match[2].lower()
        if target:
            formulas = targets.named(target)
        elif comment:
            formulas = targets.near(comment, one_display=keyword in ("skip", "erratum"))
        else:
            raise InputError(f"a label, a line number or * must come before {keyword!r}")
        yield formulas, _annotation(keyword, match[3].strip().rstrip(";"), document)


def _annotation(keyword: str, text: str, document: Document) -> Annotations:
    if keyword == "skip":
        return Annotations(skip=text or "by an annotation")
    if keyword == "erratum":
        return Annotations(erratum=text or "by an annotation")
    if not text:
        raise InputError(f"nothing follows {keyword!r}")
    if keyword == "method":
        return Annotations(method=checked_method(text))
    if keyword == "letters":
        return Annotations(letters=_settings(text))
    if keyword == "family":
        return _family(text)
    if keyword == "given":
        is_latex = "$" in text or "\\" in text
        return Annotations(given=[*_latex(text, document)] if is_latex else [_hypothesis(text)])
    definitions, rest = definitions_and_rest(_latex(text, document))
    if rest or not definitions:
        raise InputError("expected a definition in LaTeX, such as $s_d = m + d$")
    return Annotations(definitions=definitions)


def _latex(text: str, document: Document) -> list[Clause]:
    """LaTeX with the paper's own macros; with dollar signs, it may have words between them."""
    found = clauses_of(document.expander.expand(rf"\text{{{text}}}" if "$" in text else text))
    for atom in every_atom(atom for clause in found for atom in clause.atoms):
        if atom.kind == "fault" or (atom.text[0] == "\\" and atom.text not in _READABLE_SIGNS):
            raise InputError(why_unread(atom))
    return found


def _hypothesis(text: str) -> Node:
    if not is_relation(node := parse(re.sub(r",(?![^()]*\))", " and ", text))):
        raise InputError(f"a hypothesis must be a relation such as n >= 1, not {node}")
    return node


def _settings(text: str) -> dict[str, str]:
    if rest := _SETTING.sub("", text).strip(" ,"):
        raise InputError(f"expected settings such as D=p, not {rest!r}")
    return {standard_name(name): standard_name(value) for name, value in _SETTING.findall(text)}


def _family(text: str) -> Annotations:
    """A name of the catalogue with settings, or blocks with a condition after "where"."""
    if re.match(r"\w+\(", text):
        blocks, _, where = text.partition(" where ")
        return Annotations(family=Family(blocks, where=where or None))
    start = match.start() if (match := _SETTING.search(text)) else len(text)
    name, settings = text[:start].strip(" ,"), _settings(text[start:])
    letters = {role: value for role, value in settings.items() if value.isidentifier()}
    values = {role: value for role, value in settings.items() if role not in letters}
    values |= {role: role for role in letters if role in _HIDDEN_BY_DEFAULT}
    return Annotations(family=family(name, **values), letters=letters)


class _Targets:
    """Finds the formulas that an annotation is about. One on a theorem also covers its proof."""

    def __init__(self, blocks: Sequence[Block], files: Sequence[str]) -> None:
        self._blocks, self._files = blocks, files
        self._formulas = [formula for block in blocks for formula in block.formulas]

    def named(self, target: str) -> list[Formula]:
        if target == "*":
            return self._formulas
        if found := [formula for formula in self._formulas if target in formula.labels]:
            return found
        if labelled := [block for block in self._blocks if target in block.passage.labels]:
            return self._with_proofs(labelled)
        if match := _LINE_NUMBER.fullmatch(target):
            file = file_named(match[1], self._files) if match[1] else self._files[0]
            place = Place(file, int(match[2]), 0)
            if found := self._in_display(place) or self._with_proofs(self._around(place)):
                return found
            raise InputError(f"there is no display or theorem at {place}")
        labels = [label for formula in self._formulas for label in formula.labels]
        raise unknown_name(
            "label", target, labels + [x for b in self._blocks for x in b.passage.labels]
        )

    def near(self, comment: Place, one_display: bool) -> list[Formula]:
        """For a comment: the display that it is in or just above, or its theorem, or the next."""
        if found := self._in_display(comment):
            return found
        first = self._blocks[0].passage.place if self._blocks else comment
        later = [
            f
            for f in self._formulas
            if f.place.file == comment.file and f.place.line > comment.line
        ]
        theorems = [block for block in self._around(comment) if block.passage.role != "text"]
        if theorems and not one_display:
            return self._with_proofs(theorems)
        if not later and first.file == comment.file:
            raise InputError("no display follows this annotation")
        if (
            later
            and (block := later[0].block).is_theorem
            and block.passage.place.line > comment.line
        ):
            return self._with_proofs([block])
        return later[0].display.formulas if later else self._formulas

    def _in_display(self, place: Place) -> list[Formula]:
        """The formula on that line, or all of a display at whose start the line is."""
        found = [
            formula
            for formula in self._formulas
            if formula.place.file == place.file
            and formula.display.math.place.line <= place.line <= formula.display.math.last_line
        ]
        begun = [formula for formula in found if formula.place.line <= place.line]
        return [formula for formula in begun if formula.place.line == begun[-1].place.line]

    def _around(self, place: Place) -> list[Block]:
        passages = ((block, block.passage) for block in self._blocks)
        return [
            b
            for b, p in passages
            if p.place.file == place.file and p.place.line <= place.line <= p.last_line
        ]

    def _with_proofs(self, chosen: Iterable[Block]) -> list[Formula]:
        wanted = set(chosen)
        return [f for f in self._formulas if f.block in wanted or f.block.theorem in wanted]


def file_named(name: str | Path, files: Sequence[str]) -> str:
    """The one file of the document that has this path, or this ending, with or without .tex."""
    wanted = [Path(name), Path(f"{name}.tex")]
    found = [file for file in files if any(is_same_file(file, w) for w in wanted)]
    found = found or [
        f for f in files if any(Path(f).parts[-len(w.parts) :] == w.parts for w in wanted)
    ]
    if len(found) != 1:
        problem = "is not a file" if not found else "names several files"
        raise InputError(f"{name} {problem} of the document, which has {', '.join(files)}")
    return found[0]
