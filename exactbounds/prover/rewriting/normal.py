"""A normal form for terms, so that like terms can be found and added."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from math import prod

from exactbounds.prover.rewriting.emptiness import implies, is_empty, vanishing
from exactbounds.prover.rewriting.polynomials import ONE, Atom, Polynomial, symbol
from exactbounds.prover.rewriting.regions import TooManyCasesError, cases, decided, essential, union
from exactbounds.prover.rewriting.rows import Rows, region
from exactbounds.prover.rewriting.terms import Term

_MOST_SPLIT_ATOMS = 2
_KEPT_LONGEST = ("L", "ell", "m", "D")  # an equation between parameters removes any other first


@lru_cache(maxsize=4096)
def normalised(term: Term, context: Rows) -> Term | None:
    """The term in normal form, or None if it is 0 throughout the context."""
    term = replace(term, rows=region(term.rows))
    if not term.coefficient or is_empty(context + term.rows + term.support):
        return None
    for step in (
        _solve_for_variable,
        _decide_atom,
        _drop_binomial,
        _solve_for_parameter,
        _fix_parameter,
    ):
        if (changed := step(term, context)) is not None:
            return normalised(changed, context)
    term = _cancelled(replace(term, rows=_needed_rows(term, context)), context)
    term = term.renamed(sorted(term.variables, key=lambda v: _signature(term, v), reverse=True))
    return replace(
        term,
        rows=region(term.rows),
        binomials=tuple(sorted(term.binomials)),
        divisors=tuple(sorted(term.divisors)),
    )


def _solve_for_variable(term: Term, context: Rows) -> Term | None:
    """A sum whose rows leave a variable only one value is no sum over it."""
    rows = term.rows + term.support
    present = frozenset(rows)
    solutions = {
        row: (v, value)
        for row in sorted(rows, key=lambda row: -row not in present)
        for v in term.variables  # the last one that can be solved for stays in the table
        if (value := row.solved(v)) is not None
    }
    equation = next(vanishing(list(solutions), context + rows), None)
    return None if equation is None else term.at(*solutions[equation])


def _decide_atom(term: Term, context: Rows) -> Term | None:
    """Shorten a bracket, a Max or a Min by what the rows say of it."""
    for name in term.piecewise:
        rows = term.rows if term.divisors else term.rows + term.support
        value = decided(name, context + tuple(row for row in rows if name not in row.names))
        if value != symbol(name):
            return term.substitute({name: value})
    return None


def _drop_binomial(term: Term, context: Rows) -> Term | None:
    """C(n, 0), C(n, n), C(n, 1) and C(n, n - 1) need no binomial."""
    sides = [side for binomial in term.binomials for side in binomial.support]
    zeros = set(vanishing(sides, context + term.rows + term.support))
    for binomial in term.binomials:
        if not zeros.isdisjoint(binomial.support):
            return term.exchanged([binomial]).where(*binomial.support)
        if ONE in binomial.support:
            return term.exchanged([binomial]).where(binomial.top).scaled(binomial.top)
    return None


def _solve_for_parameter(term: Term, context: Rows) -> Term | None:
    """Where the guards imply an equation, use it to remove one parameter from all the rest."""
    guards = term.guards
    for row in vanishing(guards, context + guards):
        if implies(context, row):
            continue
        names = [n for n in row.variables if not isinstance(n, Atom) and row.solved(n) is not None]
        name = min(names, key=_removal_order, default=None)
        if name is None or (value := row.solved(name)) is None:
            continue
        rest = replace(term, rows=tuple(r for r in term.rows if r not in {row, -row}))
        if name in rest.names:
            return rest.substitute({name: value}).where(row, -row)
    return None


def _fix_parameter(term: Term, context: Rows) -> Term | None:
    """Where the guards hold a parameter at its bound, as D <= 0 does with t <= D, put that in."""
    guards = term.guards
    body = replace(term, rows=tuple(row for row in term.rows if row not in guards))
    for row in (row for row in context if guards and len(row.names) == 1):
        (name,) = row.names
        value = row.solved(name) if name in body.names else None
        if value is not None and implies(context + guards, -row):
            return body.substitute({name: value}).where(*guards)
    return None


def _removal_order(name: str) -> tuple[int, bool, str]:
    rank = -_KEPT_LONGEST.index(name) if name in _KEPT_LONGEST else -len(_KEPT_LONGEST)
    return rank, name[0] in "mD", name


def _needed_rows(term: Term, context: Rows) -> Rows:
    """Drop implied rows. A bound on one variable stays unless rows as simple imply it."""
    by_count: list[list[Polynomial]] = [[], [], []]  # guards, plain limits, and all others
    for row in (row for row in term.rows if not _holds_by_cases(row, term, context)):
        own = row.names.intersection(term.variables)
        by_count[min(2, sum(1 if row.slope(v) else 2 for v in own))].append(row)
    kept: Rows = ()
    for rows in by_count:
        kept += essential(rows, context + kept)
    return kept


def _holds_by_cases(row: Polynomial, term: Term, context: Rows) -> bool:
    """Whether a row with brackets follows from the plain ones, as t + [t < D] <= D from t <= D."""
    failing = Term(rows=(row.complement,))
    if not 0 < len(failing.piecewise) <= _MOST_SPLIT_ATOMS:
        return False
    plain = tuple(other for other in term.rows if not Term(rows=(other,)).piecewise)
    return next(_cases(failing, context + plain), None) is None


def _cancelled(term: Term, context: Rows) -> Term:
    """Factor the divisors, and cancel what they share with the coefficient."""
    if not term.divisors:
        return term
    scale, factors = term.coefficient.factored()
    above, below = Counter(factors), Counter[Polynomial]()
    for divisor in term.divisors:
        number, factors = divisor.factored()
        scale /= number
        below.update(factors)
    divisors = list((below - above).elements())
    for i, divisor in enumerate(divisors):
        if implies(context, -divisor):
            divisors[i], scale = -divisor, -scale
    coefficient = prod((above - below).elements(), start=ONE) * scale
    return replace(term, coefficient=coefficient, divisors=tuple(divisors))


def _signature(term: Term, variable: str) -> tuple[object, ...]:
    """How the variable is used, told without the names of the variables."""

    def blind(name: str) -> str:
        if isinstance(name, Atom):
            return name.kind + "!" * (variable in name.names)
        return "!" if name == variable else "#" if name in term.variables else name

    def use(part: Polynomial) -> list[object]:
        if variable not in part.names:
            return []
        return [*sorted((sorted(map(blind, monomial)), c) for monomial, c in part.terms)]

    def uses(parts: Iterable[Polynomial]) -> list[list[object]]:
        return sorted(filter(None, map(use, parts)))

    binomials = sorted([use(b.top), use(b.bottom)] for b in term.binomials if b.has(variable))
    marks = [use(mark) for mark in term.marks]
    return marks, uses(term.divisors), binomials, uses(term.rows), use(term.coefficient)


def collected(terms: Iterable[Term], context: Rows) -> list[Term]:
    """The terms in normal form, with like ones added and those on adjacent regions joined."""
    alike: dict[tuple[object, ...], list[Term]] = {}
    waiting = list(terms)[::-1]
    while waiting:
        if (term := normalised(waiting.pop(), context)) is None:
            continue
        group = alike.setdefault(term.shape, [])
        for other in group:
            if (joined := _joined(other, term, context)) is not None:
                group.remove(other)
                waiting.append(joined)
                break
        else:
            group.append(term)
    return [term for group in alike.values() for term in group]


def same_region(first: Term, second: Term, context: Rows) -> bool:
    """Whether the rows of two terms of one shape leave the same nonzero summands."""
    context += first.support
    return implies(context + first.rows, *second.rows) and implies(
        context + second.rows, *first.rows
    )


def _joined(first: Term, second: Term, context: Rows) -> Term | None:
    """One term for two of one shape: on one region, or with one coefficient on adjacent ones."""
    if same_region(first, second, context):
        return replace(first, coefficient=first.coefficient + second.coefficient)
    if first.coefficient == second.coefficient and is_empty(context + first.rows + second.rows):
        rows = union(first.rows, second.rows, context)
        return None if rows is None else replace(first, rows=rows)
    return None


def by_cases(terms: Iterable[Term], context: Rows, most: int) -> list[Term]:
    """The sum with no Iverson bracket, Max or Min, in at most `most` terms."""
    found: list[Term] = []
    for term in terms:
        for case in _cases(term, context):
            found.append(case)
            if len(found) > most:
                raise TooManyCasesError
    return found


def _cases(term: Term, context: Rows) -> Iterator[Term]:
    if not term.coefficient or is_empty(context + term.rows + term.support):
        return
    if not (atoms := term.piecewise):
        yield term
        return
    for rows, value in cases(atoms[0]):
        yield from _cases(term.substitute({atoms[0]: value}).where(*rows), context)
