"""Creative telescoping: the algorithms of Gosper and Zeilberger, and the WZ method.

For a summand F = p*U and a shift N of the parameters, all three look for polynomials a_t in the
parameters and x_i in everything with

    a_0 F + a_1 N F + ... + a_r N^r F = sum over the indices i of (G_i(i + 1) - G_i(i)),

where G_i = x_i(i) B_i(i - 1) V, V is U over a common denominator, and V(i + 1)/V(i) = A_i/B_i.
See Petkovsek, Wilf and Zeilberger, A = B, chapters 5 and 6, and Apagodu and Zeilberger,
Multi-variable Zeilberger and Almkvist-Zeilberger algorithms (2006).
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from math import lcm, prod
from random import Random
from typing import Any, NamedTuple

from flint import fmpq, nmod_mpoly, nmod_mpoly_ctx

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.limits import check_time
from exactbounds.prover.kernel.polynomials import ONE, ZERO, Polynomial, product
from exactbounds.prover.kernel.terms import Term
from exactbounds.prover.search.linear_systems import PRIME, dependence, null_vector
from exactbounds.prover.search.ratios import Ratio, Shift, images, shift_ratio, times_ratio
from exactbounds.prover.search.steps import Move

_HIGHEST_DEGREE = 40
_MOST_UNKNOWNS = 700


class Difference(NamedTuple):
    """x -> ahead * x(name + 1) - behind * x, for x up to a degree."""

    name: str
    ahead: Polynomial
    behind: Ratio
    degree: int


@dataclass(frozen=True)
class Ansatz:
    """The equation for one term, over V = U * `scale`. `targets` are F, N F, ... over V."""

    term: Term
    scale: Ratio
    targets: list[Polynomial]
    differences: list[Difference]

    @property
    def names(self) -> list[str]:
        """The indices in which the sum is to telescope."""
        return [difference.name for difference in self.differences]


class Unknown(NamedTuple):
    """One coefficient of one x_i."""

    block: int
    difference: Difference
    monomial: tuple[str, ...]


@dataclass(frozen=True)
class Telescoper:
    """The a_t, and for each term and index the x_i."""

    coefficients: list[Polynomial]
    parts: list[tuple[Ansatz, Difference, Polynomial]]

    def moves(self, domain: Domain, divisor: Polynomial = ONE) -> list[Move]:
        """The moves that subtract the right side, divided by `divisor`."""
        return [
            (part, [Affine.of(name) + int(name == difference.name) for name in part.indices])
            for ansatz, difference, x in self.parts
            for part in times_ratio(
                replace(ansatz.term, poly=-x),
                ansatz.scale * difference.behind / Ratio.of(divisor),
                domain,
            )
        ]


def ansatz(
    term: Term,
    names: Sequence[str],
    shift: Shift,
    order: int,
    poles: Ratio | None = None,
    surplus: int = 0,
) -> Ansatz | None:
    """The equation for a term. `poles` and `surplus` widen the G_i beyond Gosper's form."""
    shifted = [shift_ratio(term, {n: t * c for n, c in shift.items()}) for t in range(order + 1)]
    steps = [shift_ratio(term, {name: 1}) for name in names]
    if None in shifted or None in steps:
        return None
    scale = Ratio() / (poles or Ratio())
    for ratio in filter(None, shifted):
        scale /= (ratio / scale).bottom
    for name, ratio in zip(names, filter(None, steps), strict=True):
        if len(names) == 1:
            scale /= _gosper_part(ratio * scale.shifted({name: 1}) / scale, name)
    targets = [
        term.poly.substitute(images(shift, t)) * (ratio / scale).expanded()
        for t, ratio in enumerate(filter(None, shifted))
    ]
    degree = max(_degree(target, names) for target in targets)
    differences = []
    for name, ratio in zip(names, filter(None, steps), strict=True):
        ratio *= scale.shifted({name: 1}) / scale
        ahead, behind = ratio.expanded(), ratio.bottom.shifted({name: -1})
        bound = _degree_bound(ahead, behind.expanded(), degree, names) + surplus
        differences.append(Difference(name, ahead, behind, min(bound, _HIGHEST_DEGREE)))
    return Ansatz(term, scale, targets, differences)


def _gosper_part(ratio: Ratio, name: str) -> Ratio:
    """The polynomial c that leaves no factor of A equal to a later shift of a factor of B."""
    part = Ratio()
    while pairs := [
        (int(gap.p), b)
        for a in ratio.top.powers
        for b in ratio.bottom.powers
        if name in b.degrees and a.degree == b.degree
        for rest in [(a - b).over(b.substitute(images({name: 1})) - b) if b.degree == 1 else None]
        if rest and not rest.degree and (gap := rest.leading).q == 1 and 0 < gap <= _HIGHEST_DEGREE
    ]:
        length, b = min(pairs)
        run = Ratio(powers={b.substitute(images({name: t})): 1 for t in range(length)})
        part, ratio = part * run, ratio * run / run.shifted({name: 1})
    return part


def coefficients(poly: Polynomial, names: Sequence[str]) -> dict[tuple[int, ...], Polynomial]:
    """The polynomial as one in `names`: exponents -> coefficient."""
    ring = tuple(sorted({*poly.ring, *names}))
    raw, places = poly.inside(ring), [ring.index(name) for name in names]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = defaultdict(dict)
    for powers, c in raw.terms():
        rest = list(powers)
        for place in places:
            rest[place] = 0
        groups[tuple(int(powers[place]) for place in places)][tuple(rest)] = c
    return {key: Polynomial(ring, raw.context().from_dict(part)) for key, part in groups.items()}


def _degree(poly: Polynomial, names: Sequence[str]) -> int:
    if len(names) == 1:
        return poly.degrees.get(names[0], 0)
    return int(_residue(poly, names).total_degree())


def _degree_bound(ahead: Polynomial, behind: Polynomial, target: int, names: Sequence[str]) -> int:
    """Gosper's bound on the degree of x. For several indices it is a guess."""
    top = max(_degree(ahead, names), _degree(behind, names))
    bound = target - top + 1
    if len(names) == 1 and top and _degree(ahead - behind, names) < top:
        second = coefficients(behind - ahead, names).get((top - 1,), ZERO)
        special = second.over(coefficients(ahead, names)[top,])
        if special is not None and not special.degree and special.leading.q == 1:
            return max(bound, int(special.leading.p))
    return bound


def _residue(poly: Polynomial, names: Sequence[str]) -> nmod_mpoly:
    """The polynomial modulo `PRIME`, with a fixed random number for each other variable."""
    values = {
        i: fmpq(Random(name).getrandbits(40))
        for i, name in enumerate(poly.ring)
        if name not in names
    }
    raw = poly.raw.subs(values) if values else poly.raw  # type: ignore[arg-type]
    places = [poly.ring.index(name) if name in poly.ring else None for name in names]
    table = {
        tuple(0 if i is None else powers[i] for i in places): int(c.p) * pow(int(c.q), -1, PRIME)
        for powers, c in raw.terms()
    }
    context = nmod_mpoly_ctx.get(("x", len(names)), modulus=PRIME)
    return context.from_dict({powers: c % PRIME for powers, c in table.items()})


def _unknowns(blocks: Sequence[Ansatz]) -> Iterator[Unknown]:
    highest = max(difference.degree for block in blocks for difference in block.differences)
    for degree in range(highest + 1):
        for number, block in enumerate(blocks):
            for difference in block.differences:
                if degree <= difference.degree:
                    for monomial in combinations_with_replacement(block.names, degree):
                        yield Unknown(number, difference, monomial)


def _residue_columns(
    blocks: Sequence[Ansatz], unknowns: Sequence[Unknown]
) -> Iterator[dict[Hashable, int]]:
    sides = {
        (number, d.name): [_residue(p, block.names) for p in (d.ahead, d.behind.expanded())]
        for number, block in enumerate(blocks)
        for d in block.differences
    }
    for number, difference, monomial in unknowns:
        check_time()
        ahead, behind = sides[number, difference.name]
        variable = dict(zip(blocks[number].names, ahead.context().gens(), strict=True))
        later = prod((variable[n] + int(n == difference.name) for n in monomial), start=ahead)
        column = later - prod((variable[name] for name in monomial), start=behind)
        yield {(number, *powers): int(c) for powers, c in column.terms()}
    for t in reversed(range(len(blocks[0].targets))):
        yield {
            (number, *powers): int(c)
            for number, block in enumerate(blocks)
            for powers, c in _residue(block.targets[t], block.names).terms()
        }


def _exact_column(blocks: Sequence[Ansatz], polys: dict[int, Polynomial]) -> dict[Hashable, Any]:
    return {
        (number, *powers): c
        for number, poly in polys.items()
        for powers, c in coefficients(poly, blocks[number].names).items()
    }


def solvable(blocks: Sequence[Ansatz]) -> tuple[list[Unknown], list[int]] | None:
    """The unknowns and the shifts t > 0 that a solution needs, found modulo a prime."""
    unknowns = list(_unknowns(blocks))
    if len(unknowns) > _MOST_UNKNOWNS * len(blocks):
        return None
    columns = list(_residue_columns(blocks, unknowns))
    if (used := dependence(columns)) is None:
        return None
    shifts = [len(columns) - 1 - j for j in used if j >= len(unknowns)]
    return [unknowns[j] for j in used if j < len(unknowns)], shifts


def telescoper(blocks: Sequence[Ansatz]) -> Telescoper | None:
    """A solution with a_0 not 0 that all the terms share, if the equations have one."""
    if (needed := solvable(blocks)) is None:
        return None
    unknowns, shifts = needed[0], [*needed[1], 0]
    monomials = [product(map(Affine.of, unknown.monomial)) for unknown in unknowns]
    columns = [
        {number: d.behind.expanded() * x - d.ahead * x.substitute(images({d.name: 1}))}
        for (number, d, _), x in zip(unknowns, monomials, strict=True)
    ]
    columns += [{n: block.targets[t] for n, block in enumerate(blocks)} for t in shifts]
    solution = null_vector([_exact_column(blocks, column) for column in columns])
    unit = 1 / Ratio.of(solution[-1]).constant
    unit *= lcm(*(int(c.q) for a in solution[len(unknowns) :] for _, c in (a * unit).monomials))
    solution = [c * unit for c in solution]
    a = dict(zip(shifts, solution[len(unknowns) :], strict=True))
    x: dict[tuple[int, str], Polynomial] = defaultdict(lambda: ZERO)
    for (number, difference, _), monomial, c in zip(unknowns, monomials, solution, strict=False):
        x[number, difference.name] += monomial * c
    parts = [
        (block, difference, x[number, difference.name])
        for number, block in enumerate(blocks)
        for difference in block.differences
        if x[number, difference.name]
    ]
    return Telescoper([a.get(t, ZERO) for t in range(max(shifts) + 1)], parts)
