"""A sum as a table: one plain formula for each of a few cells of the parameters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations
from typing import NamedTuple

from exactbounds.prover.rewriting.emptiness import implies, is_empty
from exactbounds.prover.rewriting.normal import collected
from exactbounds.prover.rewriting.regions import essential, union
from exactbounds.prover.rewriting.rows import Rows
from exactbounds.prover.rewriting.terms import Term
from exactbounds.prover.rewriting.tidying import tidied

MOST_CELLS = 6


class Cell(NamedTuple):
    """Where the rows hold, the sum is that of the terms."""

    rows: Rows
    terms: list[Term]

    @property
    def guarded(self) -> list[Term]:
        """The terms, made 0 outside the cell."""
        return [term.where(*self.rows) for term in self.terms]


def split(terms: Sequence[Term], context: Rows, rows: Rows = ()) -> Iterator[Cell]:
    """Disjoint cells that decide every guard, leaving out those in which no term is left."""
    known = context + rows
    live = [term for term in terms if not is_empty(known + term.rows + term.support)]
    guards = (guard for term in live for guard in term.guards if not implies(known, guard))
    if (guard := next(guards, None)) is not None:
        for side in (guard, guard.complement):
            yield from split(live, context, (*rows, side))
    elif live:
        yield Cell(rows, live)


def table(terms: Sequence[Term], context: Rows) -> list[Cell] | None:
    """The sum on a few disjoint cells, outside which it is 0; None if it takes too many."""
    found = list(islice(split(terms, context), 3 * MOST_CELLS + 1))
    if len(found) > 3 * MOST_CELLS:
        return None
    cells = [cell for each in found if (cell := _plain(each, context)).terms]
    while (joined := _join_two(cells, context)) is not None:
        cells = joined
    cells = [Cell(essential(rows, context), terms) for rows, terms in cells]
    return sorted(cells, key=lambda cell: cell.rows) if len(cells) <= MOST_CELLS else None


def _plain(cell: Cell, context: Rows) -> Cell:
    terms = tidied(collected(cell.guarded, context), context)
    known = context + cell.rows
    unguarded = (replace(t, rows=tuple(r for r in t.rows if not implies(known, r))) for t in terms)
    return Cell(cell.rows, list(unguarded))


def _join_two(cells: list[Cell], context: Rows) -> list[Cell] | None:
    """The table with one cell fewer, if the formula of one holds on a neighbour too."""
    for kept, other in permutations(cells, 2):
        if (rows := union(kept.rows, other.rows, context)) is None:
            continue
        extended = Cell(other.rows, kept.terms).guarded
        if all(term.is_defined(context) for term in extended):
            surplus = [*extended, *(term.scaled(-1) for term in other.guarded)]
            if not tidied(collected(surplus, context), context):
                return [Cell(rows, kept.terms), *(c for c in cells if c not in (kept, other))]
    return None
