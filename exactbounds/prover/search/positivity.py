"""Write a polynomial as a sum of products of things that are known to be >= 0 (Handelman)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, islice

from flint import fmpq, fmpq_mat

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import NO_ROWS, SIGNS, Condition, Domain, Rows, needed_rows
from exactbounds.prover.kernel.limits import check_time
from exactbounds.prover.kernel.polynomials import ONE, ZERO, Polynomial, polynomial
from exactbounds.prover.search.sampling import points, poly_at

_MOST_CORNERS = 40
_MOST_PRODUCTS = 500
_MOST_PIVOTS = 150
_SAMPLES = 24
_FAR = 100


def oriented(facts: Sequence[Condition]) -> list[Condition]:
    """The facts that are inequalities, each as `poly >= 0` or `poly > 0`."""
    return [
        Condition(fact.poly * s, ">=" if 0 in SIGNS[fact.relation] else ">")
        for fact in facts
        for s in (1, -1)
        if -s not in SIGNS[fact.relation]
    ]


@lru_cache(maxsize=2000)
def nonnegative_parts(
    poly: Polynomial, domain: Domain, rows: Rows = NO_ROWS
) -> list[Polynomial] | None:
    """Polynomials that add up to `poly` and are visibly >= 0 wherever `rows` hold."""
    if domain.shows(Condition(poly, ">="), rows):
        return [poly]
    names = domain.names.union(*(row.names for row in rows))
    region = replace(domain, names=names, rows=domain.rows | rows)
    if any(poly_at(poly, point) < 0 for point in points(region, _SAMPLES)):
        return None
    known = ONE
    for factor, power in poly.factors[1]:
        for candidate in (factor**power, -(factor**power), factor ** (power - power % 2)):
            if domain.shows(Condition(candidate, ">="), rows):
                known *= candidate
                break
    rest = poly.over(known) or ONE
    if not rest.degree:  # the facts give the other sign, so they are contradictory if anything
        known, rest = ONE, poly
    if parts := _factor_by_factor(rest, domain, rows):
        return [part * known for part in parts]
    generators = _generators(rest, region)
    parts = _in_a_corner(rest, generators)
    if not parts and all(poly_at(poly, point) >= 0 for point in points(region, _SAMPLES, _FAR)):
        parts = _handelman(rest, generators)
    return None if parts is None else [part * known for part in parts]


def _factor_by_factor(poly: Polynomial, domain: Domain, rows: Rows) -> list[Polynomial] | None:
    """The parts of a product each of whose factors keeps one sign."""
    constant, factors = poly.factors
    parts = [polynomial(constant)]
    for factor, power in factors if len(factors) > 1 else ():
        for s in (1, -1):
            if own := nonnegative_parts(factor * s, domain, rows):
                parts = [a * b * s * factor ** (power - 1) for a in parts for b in own]
                break
        else:
            return None
    visible = all(domain.shows(Condition(part, ">="), rows) for part in parts)
    return parts if len(factors) > 1 and visible else None


def _generators(poly: Polynomial, region: Domain) -> list[Polynomial]:
    rows = needed_rows(region.rows, replace(region, rows=NO_ROWS))
    found = [polynomial(row) for row in sorted(rows)]
    names = poly.degrees.keys() | region.names - region.rationals
    return found + [f.poly for f in oriented(region.facts) if f.poly.degrees.keys() <= names]


def _in_a_corner(poly: Polynomial, generators: list[Polynomial]) -> list[Polynomial] | None:
    """Take some linear generators as the variables, and hope for positive coefficients."""
    forms = [form for generator in generators if (form := generator.affine) is not None]
    names = sorted(poly.degrees.keys() | {name for form in forms for name in form.names})
    for corner in islice(combinations(forms, len(names)), _MOST_CORNERS) if names else ():
        matrix = fmpq_mat([[form.coefficient(name) for name in names] for form in corner])
        if not matrix.det():
            continue
        offsets = [
            polynomial(Affine.of(n) - a.constant) for n, a in zip(names, corner, strict=True)
        ]
        images = {
            name: sum((offset * c for offset, c in zip(offsets, row, strict=True)), ZERO)
            for name, row in zip(names, matrix.inv().tolist(), strict=True)
        }
        monomials = poly.substitute(images).monomials
        if all(c > 0 for _, c in monomials):
            back = dict(zip(names, corner, strict=True))
            return [Polynomial.build([part]).substitute(back) for part in monomials]
    return None


def _squares(poly: Polynomial, generators: list[Polynomial]) -> list[Polynomial]:
    """Squares of differences, of those variables and generators that occur squared."""
    squared = [name for name, degree in poly.degrees.items() if degree > 1]
    variables = [polynomial(Affine.of(name)) for name in squared]
    roots = [v + c for v in variables for c in (0, -1, 1, -2)]
    roots += [a + b * s for a, b in combinations(variables, 2) for s in (1, -1)]
    roots += [a - b for a, b in combinations(generators, 2) if (a - b).degrees.keys() <= {*squared}]
    return [root**2 for root in dict.fromkeys(roots) if root.degree]


def _handelman(poly: Polynomial, generators: list[Polynomial]) -> list[Polynomial] | None:
    for basis in (generators, generators + _squares(poly, generators)):
        products = [ONE]
        for generator in basis:
            layer = products
            while layer := [
                p * generator for p in layer if p.degree + generator.degree <= poly.degree
            ]:
                products = products + layer
                if len(products) > _MOST_PRODUCTS:
                    return None
        if (weights := _combination(products, poly)) is not None:
            return [products[j] * weight for j, weight in weights.items()]
    return None


def _combination(columns: list[Polynomial], target: Polynomial) -> dict[int, fmpq] | None:
    """Positive weights that combine some of the columns to the target, by the simplex method."""
    tables = [dict(poly.monomials) for poly in (*columns, target)]
    keys = sorted({key for table in tables for key in table})
    rows = [
        [table.get(key, fmpq(0)) * (-1 if tables[-1].get(key, 0) < 0 else 1) for table in tables]
        for key in keys
    ]
    rows.append([sum(column, fmpq(0)) for column in zip(*rows, strict=True)])
    tableau, height, last = fmpq_mat(rows), len(keys), len(columns)
    basis: dict[int, int] = {}
    for _ in range(_MOST_PIVOTS):
        check_time()
        if not tableau[height, last]:
            return {j: tableau[i, last] for i, j in basis.items() if tableau[i, last]}
        j = max(range(last), key=lambda j: tableau[height, j])
        if tableau[height, j] <= 0:
            return None
        *_order, i = min(
            (tableau[i, last] / tableau[i, j], i in basis, i)
            for i in range(height)
            if tableau[i, j] > 0
        )
        column = fmpq_mat([[tableau[r, j] - (r == i)] for r in range(height + 1)])
        tableau -= column * (fmpq_mat([[tableau[i, c] for c in range(last + 1)]]) / tableau[i, j])
        basis[i] = j
    return None
