"""The product of a polynomial over a range of integers, as quotients of factorials."""

from functools import reduce

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain, Rows
from exactbounds.prover.kernel.pieces import UntranslatableError
from exactbounds.prover.kernel.polynomials import Polynomial, polynomial
from exactbounds.prover.kernel.terms import MINUS_ONE, Term, multiply


def range_product(
    poly: Polynomial, j: Affine, lo: Affine, hi: Affine, domain: Domain, rows: Rows
) -> list[Term]:
    """The product of `poly` over lo <= j <= hi, for lo <= hi, where `rows` hold.

    The terms have polynomial 1, and at each point at most one of them is not 0.
    """
    (name,), length = j.names, hi - lo + 1
    constant, factors = poly.factors
    terms = [Term(powers=((polynomial(constant), length),))]
    for factor, multiplicity in factors:
        if name not in factor.degrees:
            cases = [Term(powers=((factor, length),))]
        elif (form := domain.integer_form(factor)) is not None:
            step = form.coefficient(name)
            ends = (lo, hi) if step > 0 else (hi, lo)
            least, greatest = (form.substitute({name: end}) for end in ends)
            if abs(step) != 1 and not _are_odd_of_one_sign(least, greatest, step, domain, rows):
                raise UntranslatableError(f"no factorial has the factors {factor}")
            run = _consecutive if abs(step) == 1 else _odd
            negative = run(-greatest, -least).times(Term(powers=((MINUS_ONE, length),)))
            cases = [run(least, greatest), negative]
        else:
            raise UntranslatableError(f"no factorial has the factors {factor}")
        terms = reduce(multiply, [cases] * multiplicity, terms)
    return terms


def _are_odd_of_one_sign(
    least: Affine, greatest: Affine, step: int, domain: Domain, rows: Rows
) -> bool:
    odd = abs(step) == 2 and least.constant % 2 and all(c % 2 == 0 for _, c in least.terms)
    return bool(odd) and (domain.implies(least, rows) or domain.implies(-greatest, rows))


def _consecutive(least: Affine, greatest: Affine) -> Term:
    """least (least + 1) ... greatest if least >= 1, else 0."""
    return Term(f=(greatest,), g=(least - 1,))


def _odd(least: Affine, greatest: Affine) -> Term:
    """least (least + 2) ... greatest for odd numbers if least >= 1, else 0.

    It uses 1*3*...*(2t - 1) = (2t)!/(2**t t!).
    """
    low, high = _half(least - 1), _half(greatest + 1)
    return Term(f=(2 * high, low), g=(high, 2 * low), powers=((polynomial(2), low - high),))


def _half(even: Affine) -> Affine:
    return Affine(tuple((name, c // 2) for name, c in even.terms), even.constant // 2)
