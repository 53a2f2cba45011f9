"""One formula of a paper as trees: each side, under the definitions in force there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.referee.papers.lexicon import Lexicon
from exactbounds.referee.papers.outline import Formula
from exactbounds.tex.atoms import Atoms, has_relation, letters, variables_of
from exactbounds.tex.definitions import Definition
from exactbounds.tex.formulas import refuse_doubtful_indices
from exactbounds.tex.reader import Reader
from exactbounds.tex.tokens import TexError
from exactbounds.tex.values import NeedsDimensionError

DIMENSIONS = (1, 2, 3)

_DIMENSION_LETTERS = ("h", "p", "n", "N", "H", "q", "r", "d", "D")


@dataclass(frozen=True)
class Reading:
    """The sides of a formula, each a tree or the reason why it is none."""

    sides: tuple[Node | InputError, ...]
    reader: Reader
    used: tuple[Definition, ...]
    letter: str = ""
    """The letter for the number of coordinates, if vectors were written out."""

    @property
    def trees(self) -> list[Node]:
        """The sides that could be read."""
        return [side for side in self.sides if isinstance(side, Node)]

    @property
    def reason(self) -> str:
        """Why the last side that could not be read was refused."""
        error = [side for side in self.sides if isinstance(side, InputError)][-1]
        return error.cause if isinstance(error, TexError) else str(error)


def readings(
    formula: Formula, sides: Sequence[Atoms], lexicon: Lexicon, annotated: Sequence[Definition]
) -> list[Reading]:
    """One reading, or with vectors one for each of the `DIMENSIONS` that makes sense."""
    reader = Reader(
        lexicon.glossary(formula, annotated),
        variables_of(formula.clause.atoms),
        fixed={"l": tree.Symbol("ell")} if _mixes_ells(formula) else {},
        sorted_sets=lexicon.sorted_sets,
    )
    plain = _read(formula, sides, reader)
    if not any(isinstance(side, NeedsDimensionError) for side in plain.sides):
        return [plain]

    def written_out(letter: str, size: int) -> Reading:
        sized = replace(reader, fixed={**reader.fixed, letter: tree.Num(size)}, dimension=size)
        return replace(_read(formula, sides, sized), letter=letter)

    best = written_out(_DIMENSION_LETTERS[0], DIMENSIONS[-1])
    for letter in _DIMENSION_LETTERS[1:]:
        if len(best.trees) < len(sides) and len(
            (other := written_out(letter, DIMENSIONS[-1])).trees
        ) > len(best.trees):
            best = other
    smaller = (written_out(best.letter, size) for size in DIMENSIONS[:-1])
    return [*(each for each in smaller if len(each.trees) == len(best.trees)), best]


def _read(formula: Formula, sides: Sequence[Atoms], reader: Reader) -> Reading:
    found: list[Node | InputError] = []
    used: list[Definition] = []
    for side in sides:
        own = reader.afresh()
        try:
            node = own.number(side, formula.clause.atoms[0])
            refuse_doubtful_indices(own, node)
        except InputError as error:
            found.append(error)
        else:
            found.append(node)
            used += own.notes.used
    return Reading(tuple(found), reader, tuple(used))


def _mixes_ells(formula: Formula) -> bool:
    """Whether l stands for ell: L occurs, and no condition tells the two apart."""
    block = formula.block.theorem or formula.block
    conditions = (
        c for sentence in block.sentences[:20] for c in sentence.clauses if has_relation(c.atoms)
    )
    differ = any(
        {"l", "ell"} <= letters(c.atoms) and not any(a.is_sign("=") for a in c.atoms)
        for c in (*conditions, *formula.beside)
    )
    return not differ and (formula.is_about_q or "L" in letters(formula.clause.atoms))
