"""One formula of a paper as trees: each side, under the definitions in force there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.referee.papers.annotations import Annotations
from exactbounds.referee.papers.domains import Domain, domain
from exactbounds.referee.papers.hypotheses import Assumptions
from exactbounds.referee.papers.lexicon import Lexicon
from exactbounds.referee.papers.parts import STANDARD_LETTERS, Formula
from exactbounds.tex.atoms import Atoms, is_about_sets, letters, variables_of
from exactbounds.tex.definitions import Definition
from exactbounds.tex.formulas import refuse_doubtful_indices
from exactbounds.tex.reader import Reader
from exactbounds.tex.tokens import TexError
from exactbounds.tex.values import NeedsDimensionError
from exactbounds.tex.vocabulary import ABOUT_SETS

DIMENSIONS = (1, 2, 3)

_DIMENSION_LETTERS = ("h", "p", "n", "N", "H", "q", "r", "d", "D")


@dataclass(frozen=True)
class Reading:
    """The sides of a formula, each a tree or the reason why it is none."""

    sides: tuple[Node | str, ...]
    reader: Reader
    used: tuple[Definition, ...]
    needs_dimension: bool
    letter: str = ""
    """The letter for the number of coordinates, if vectors were written out."""

    @property
    def trees(self) -> list[Node]:
        """The sides that could be read."""
        return [side for side in self.sides if isinstance(side, Node)]

    @property
    def reason(self) -> str:
        """Why a side could not be read."""
        reasons = [side for side in self.sides if isinstance(side, str)]
        return ABOUT_SETS if ABOUT_SETS in reasons else reasons[-1]

    @property
    def size(self) -> int:
        """The number of coordinates; 0 if there are no vectors."""
        return self.reader.dimension or 0

    @property
    def remarks(self) -> str:
        """What one could not guess from the claim as it was understood."""
        named = (d for d in self.used if d.foreign is not None and not d.head.is_of_vector)
        borrowed = {str(definition.head): definition.place.line for definition in named}
        return "\n".join(f"{head} is taken from line {line}" for head, line in borrowed.items())

    @property
    def unread(self) -> str:
        """What is left out, if a side could not be read."""
        return left_out(self.reason) if len(self.trees) < len(self.sides) else ""


def left_out(reason: str) -> str:
    """The note on a side that gets no verdict."""
    return f"a side of the formula is left out: {reason}"


@dataclass(frozen=True)
class Setting:
    """A formula with all that the paper and the annotations say about it."""

    formula: Formula
    annotations: Annotations
    lexicon: Lexicon
    assumptions: Assumptions

    def readings(self, sides: Sequence[Atoms]) -> list[Reading]:
        """One reading, or with vectors one for each of the `DIMENSIONS` that makes sense."""
        reader = Reader(
            self.lexicon.glossary(self.formula, self.annotations.definitions),
            variables_of(self.formula.clause.atoms),
            fixed={"l": tree.Symbol("ell")} if _mixes_ells(self.formula) else {},
            sorted_sets=self.lexicon.sorted_sets,
        )
        if not (plain := self._read(sides, reader)).needs_dimension:
            return [plain]

        def written_out(letter: str, size: int) -> Reading:
            sized = replace(reader, fixed={**reader.fixed, letter: tree.Num(size)}, dimension=size)
            return replace(self._read(sides, sized), letter=letter)

        best = written_out(_DIMENSION_LETTERS[0], DIMENSIONS[-1])
        for letter in _DIMENSION_LETTERS[1:]:
            if _flaws(best) != (0, 0):
                best = min(best, written_out(letter, DIMENSIONS[-1]), key=_flaws)
        smaller = (written_out(best.letter, size) for size in DIMENSIONS[:-1])
        return [*(each for each in smaller if _flaws(each) <= _flaws(best)), best]

    def domain(self, reading: Reading, roles: frozenset[str] = frozenset()) -> Domain:
        """The hypotheses. Those of a theorem that lends a definition are possible ones."""
        lenders = filter(None, map(self.lexicon.home, reading.used))
        related = [*self.lexicon.referred_to(self.formula.block), *lenders]
        conditions = self.assumptions.of(self.formula, related)
        return domain(conditions, self.annotations.given, reading.reader, reading.trees, roles)

    def _read(self, sides: Sequence[Atoms], reader: Reader) -> Reading:
        found: list[Node | str] = []
        used: list[Definition] = []
        needs_dimension = False
        for side in sides:
            own = reader.afresh()
            try:
                node = own.number(side, self.formula.clause.atoms[0])
                refuse_doubtful_indices(own, node)
            except InputError as error:
                needs_dimension |= isinstance(error, NeedsDimensionError)
                cause = error.cause if isinstance(error, TexError) else str(error)
                found.append(ABOUT_SETS if is_about_sets(side) else cause)
            else:
                found.append(node)
                used += own.notes.used
        return Reading(tuple(found), reader, tuple(used), needs_dimension)


def _flaws(reading: Reading) -> tuple[int, int]:
    """The sides that are not read, and the letters that have found no meaning."""
    strangers = tree.free_symbols(*reading.trees) - STANDARD_LETTERS - {"rho"}
    return len(reading.sides) - len(reading.trees), sum(not n[-1].isdigit() for n in strangers)


def _mixes_ells(formula: Formula) -> bool:
    """Whether l stands for ell: L occurs, and no inequality tells the two apart."""
    nearby = [clause for sentence in formula.statement for clause in sentence.clauses]
    for clause in (*nearby, *formula.beside):
        compares = any(atom.is_sign("<", "<=", ">", ">=") for atom in clause.atoms)
        if compares and {"l", "ell"} <= letters(clause.atoms):
            return False
    return formula.is_about_q or "L" in letters(formula.clause.atoms)
