"""Operations on regions: their bounds, differences and unions, and conditions cut into them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.rewriting.atoms import comparison_regions, floor, indicator
from exactbounds.prover.rewriting.emptiness import implies, is_empty
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Atom, Polynomial
from exactbounds.prover.rewriting.rows import Rows, region, tightened


class TooManyCasesError(Exception):
    """A case split outgrew its allowance. The caller keeps the form that it had before."""


def essential(rows: Iterable[Polynomial], context: Rows) -> Rows:
    """The rows without those that the context and the others imply. Short rows are preferred."""
    kept = list(region(rows))
    for row in sorted(kept, key=lambda row: -len(row.variables)):
        if implies((*context, *(other for other in kept if other is not row)), row):
            kept.remove(row)
    return tuple(kept)


def bounds(rows: Iterable[Polynomial], name: str) -> tuple[list[Polynomial], list[Polynomial]]:
    """The lower and the upper bounds on a name, from the rows that are affine in it."""
    lows, highs = [], []
    for row in map(tightened, rows):
        if slope := row.slope(name):
            rest = row.substitute({name: ZERO})
            lows += [floor((slope - 1 - rest) / slope)] if slope > 0 else []
            highs += [floor(rest / -slope)] if slope < 0 else []
    return lows, highs


def shadow(rows: Rows, name: str) -> Rows:
    """Rows without the name that these imply: each lower bound against each upper bound."""
    slopes = [(row, slope) for row in rows if (slope := row.slope(name))]
    return region(low * -b + high * a for low, a in slopes for high, b in slopes if a > 0 > b)


def outside(rows: Rows, context: Rows) -> Iterator[Rows]:
    """Disjoint regions that make up the part of the context in which some row fails."""
    passed: Rows = ()
    for row in region(rows):
        if not implies(context + passed, row):
            yield (*passed, row.complement)
            passed += (row,)


def difference(regions: Iterable[Rows], removed: Rows, context: Rows) -> list[Rows]:
    """Disjoint regions without the points of another one."""
    left: list[Rows] = []
    for rows in regions:
        if is_empty(context + rows + removed):
            left.append(rows)
        else:
            needed = essential(removed, context + rows)
            left += (rows + rest for rest in outside(needed, context + rows))
    return left


def union(first: Rows, second: Rows, context: Rows) -> Rows | None:
    """The union of two regions, if some of their own rows describe it."""
    hull = [row for row in first if implies(context + second, row)]
    hull += [row for row in second if implies(context + first, row)]
    joined = region(hull)
    rests = outside(first, context + joined)
    return joined if all(implies(context + joined + rest, *second) for rest in rests) else None


def coalesced(regions: Iterable[Rows], context: Rows) -> list[Rows]:
    """The same union in fewer regions, by joining them in pairs."""
    done: list[Rows] = []
    for rows in regions:
        for other in done:
            if (joined := union(other, rows, context)) is not None:
                done = coalesced([*(each for each in done if each is not other), joined], context)
                break
        else:
            done.append(rows)
    return done


def cases(name: Atom) -> list[tuple[Rows, Polynomial]]:
    """Disjoint regions, on each of which an Iverson bracket, a Max or a Min has one value."""
    if name.kind == "Iverson":
        return [(name.arguments, ONE), *((rows, ZERO) for rows in outside(name.arguments, ()))]
    return winners(name.arguments, 1 if name.kind == "Max" else -1)


def winners(values: Sequence[Polynomial], sign: int) -> list[tuple[Rows, Polynomial]]:
    """Where each value is the first of the largest (sign 1) or of the least (sign -1)."""
    return [
        (tuple((a - b) * sign - int(j < i) for j, b in enumerate(values) if j != i), a)
        for i, a in enumerate(values)
    ]


def contenders(values: Iterable[Polynomial], sign: int, context: Rows) -> list[Polynomial]:
    """The values without those that never exceed (sign 1) or undercut (sign -1) another one."""
    kept = list(dict.fromkeys(values))
    for value in sorted(kept, key=lambda value: -len(value.variables)):
        if any(o is not value and implies(context, (o - value) * sign) for o in kept):
            kept.remove(value)
    return kept


def decided(name: Atom, context: Rows) -> Polynomial:
    """An Iverson bracket, a Max or a Min without the parts that the context settles."""
    if name.kind != "Iverson":
        return name.rebuild(*contenders(name.arguments, 1 if name.kind == "Max" else -1, context))
    if is_empty(context + name.arguments):
        return ZERO
    return indicator(*essential(name.arguments, context))


def regions_of(condition: Node, context: Rows, most: int) -> list[Rows]:
    """At most `most` disjoint regions that make up a condition on integers, within the context."""
    if isinstance(condition, tree.Not):
        found: list[Rows] = [()]
        for rows in regions_of(condition.operand, context, most):
            found = limited(difference(found, rows, context), most)
    elif isinstance(condition, tree.Or):
        found = []
        for part in condition.parts:
            new = regions_of(part, context, most)
            for rows in found:
                new = difference(new, rows, context)
            found = limited(found + new, most)
    elif len(parts := list(tree.conjuncts(condition))) > 1:
        found = [()]
        for part in parts:
            joint = [a + b for a in found for b in regions_of(part, context + a, most)]
            found = limited(joint, most)
    elif (simple := comparison_regions(condition, frozenset())) is not None:
        found = [rows for rows in simple if not is_empty(context + rows)]
    else:
        raise TooManyCasesError
    return found


def limited(regions: list[Rows], most: int) -> list[Rows]:
    """The regions, if there are not too many of them."""
    if len(regions) > most:
        raise TooManyCasesError
    return regions


def assumptions(given: Iterable[Node], rationals: frozenset[str] = tree.RATIONAL_SYMBOLS) -> Rows:
    """The rows that the hypotheses state outright."""
    links = (comparison_regions(part, rationals) for g in given for part in tree.conjuncts(g))
    return region(row for regions in links if regions and len(regions) == 1 for row in regions[0])
