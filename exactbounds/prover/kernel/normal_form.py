"""Add up the terms whose quotients are rational functions. The value never changes."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from exactbounds.claims.affine import Affine
from exactbounds.claims.linear import tight
from exactbounds.prover.kernel.domain import NO_ROWS, Domain, Rows
from exactbounds.prover.kernel.limits import MAX_TERMS, check_size
from exactbounds.prover.kernel.polynomials import ZERO
from exactbounds.prover.kernel.terms import Term, collected
from exactbounds.prover.kernel.tidying import THIN, cancelled, rising, tidied

_WIDEST_GAP = 64
"""Factorials whose arguments differ by more than this are not brought together."""


def normal_form(terms: Iterable[Term], domain: Domain, width: int = THIN) -> tuple[Term, ...]:
    """Terms with the same sum at every point of the domain, the deepest first."""
    waiting = [part for term in terms for part in tidied(term, domain, width)]
    done: list[Term] = []
    while waiting:
        check_size(len(waiting) + len(done), MAX_TERMS, "terms")
        depth = max(term.depth for term in waiting)
        classes: dict[Hashable, list[Term]] = defaultdict(list)
        for term in waiting:
            if term.depth == depth:
                classes[class_of(term, domain)].append(term)
        waiting = [term for term in waiting if term.depth < depth]
        for members in classes.values():
            for term in _added(tuple(members), domain, width):
                (done if term.depth == depth else waiting).append(term)
    return tuple(done)


def class_of(term: Term, domain: Domain) -> Hashable:
    """What two tidy terms share when one summand is a rational function times the other."""
    net = Counter(a.terms for a in term.f)
    net.subtract(b.terms for b in term.g)
    powers = [(b, e.terms) for b, e in term.powers if e.terms or 0 in domain.signs(b, term.support)]
    return term.depth, frozenset(item for item in net.items() if item[1]), *powers, term.guards


@lru_cache(maxsize=5000)
def _added(terms: tuple[Term, ...], domain: Domain, width: int) -> tuple[Term, ...]:
    if len(terms) == 1:
        return terms
    cells = _by_cells(collected(terms), domain, NO_ROWS)
    return tuple(part for term in cells for part in tidied(term, domain, width))


def _by_cells(terms: list[Term], domain: Domain, cell: Rows) -> list[Term]:
    """Terms with the same sum inside the cell, which is cut until no edge is in doubt."""
    terms = [term for term in terms if not domain.excludes(cell | term.support)]
    if len(terms) <= 1:
        return [replace(term, region=term.region - cell) for term in terms]
    rows = Counter(row for term in terms for row in sorted(map(tight, _edges(term, domain))))
    row = next((row for row, _ in rows.most_common() if not domain.implies(row, cell)), None)
    if row is None:
        return _merged(terms)
    inside = _by_cells(terms, domain, cell | {row})
    outside = _by_cells(terms, domain, cell | {row.complement()})
    both = Counter(inside) & Counter(outside)
    return list(both.elements()) + [
        term if domain.implies(side, cell | term.support) else term.within([side])
        for side, part in ((row, inside), (row.complement(), outside))
        for term in (Counter(part) - both).elements()
    ]


def _edges(term: Term, domain: Domain) -> Rows:
    """The rows that must hold before a term is rewritten. The arguments of g need not hold."""
    risky = any(not e.terms and 0 in domain.signs(base) for base, e in term.powers)
    return term.support if risky else term.region.union(term.f)


def _merged(terms: list[Term]) -> list[Term]:
    """The sum of terms of one class, where all their edges hold."""
    padded = _padded(terms)
    f = [min(column) for column in zip(*(term.f for term in padded), strict=True)]
    g = [max(column) for column in zip(*(term.g for term in padded), strict=True)]
    exponents = [dict(term.powers) for term in padded]
    bases = sorted({base for table in exponents for base in table})
    least = {base: min(table.get(base, Affine()) for table in exponents) for base in bases}
    total = ZERO
    for term, table in zip(padded, exponents, strict=True):
        poly = term.poly
        for low, high in (*zip(f, term.f, strict=True), *zip(term.g, g, strict=True)):
            if (gap := high.constant - low.constant) > _WIDEST_GAP:
                return terms
            if gap:
                poly *= rising(low, gap)
        for base, exponent in least.items():
            poly *= base ** (table.get(base, Affine()) - exponent).constant
        total += poly
    if not total:
        return []
    merged = replace(terms[0], poly=total, f=tuple(f), g=tuple(g), powers=tuple(least.items()))
    return [replace(cancelled(merged), region=NO_ROWS)]


def _padded(terms: Sequence[Term]) -> list[Term]:
    """Multiply by f(a) g(a) = 1, for arguments a of f, until all have the same linear parts."""
    most: Counter[Hashable] = Counter()
    example: dict[Hashable, Affine] = {}
    for term in terms:
        most |= Counter(a.terms for a in term.f)
        example.update((a.terms, a) for a in term.f)
    padded = []
    for term in terms:
        missing = most - Counter(a.terms for a in term.f)
        extra = tuple(example[part] for part in missing.elements())
        f, g = sorted(term.f + extra), sorted(term.g + extra)
        padded.append(replace(term, f=tuple(f), g=tuple(g)))
    return padded
