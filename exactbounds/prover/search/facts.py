"""Draw linear conclusions, or a contradiction, from the non-linear facts of a domain."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from exactbounds.claims.affine import Affine
from exactbounds.claims.linear import tight
from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain, is_fresh, signs_of_sum
from exactbounds.prover.kernel.goals import Goal, TermGoal
from exactbounds.prover.kernel.polynomials import ONE, Polynomial
from exactbounds.prover.search.positivity import nonnegative_parts, oriented
from exactbounds.prover.search.sampling import form_at, points
from exactbounds.prover.search.splitting import NARROW, by_residue, undecided
from exactbounds.prover.search.steps import Plan, split, step

_MOST_CONCLUSIONS = 60
_MOST_RESIDUES = 2
_SAMPLES = 12


class Conclusion(NamedTuple):
    """A condition `>= 0` or `> 0`, and multiples of facts that add up to its polynomial."""

    condition: Condition
    parts: tuple[Polynomial, ...]


def rational_part(poly: Polynomial, domain: Domain) -> Polynomial:
    """The monomials that have a rational variable."""
    return poly - poly.substitute(dict.fromkeys(domain.rationals, 0))


def _weights(a: Polynomial, b: Polynomial, domain: Domain) -> Iterator[tuple[Polynomial, ...]]:
    """Positive multipliers with which a rational variable, or else a shared monomial, cancels."""
    shared = sorted(domain.rationals.intersection(a.degrees, b.degrees))
    pairs = []
    if _is_whole(a, domain) and _is_whole(b, domain):
        theirs = dict(b.monomials)
        shared_keys = [key for key, _ in a.monomials if key and key in theirs]
        first = sorted(shared_keys, key=_is_product, reverse=True)[:1]
        pairs = [(ONE * dict(a.monomials)[key], ONE * theirs[key]) for key in first]
        shared = [name for name in a.degrees if name in b.degrees and is_fresh(name)]
    pairs += [(a - a.substitute({name: 0}), b - b.substitute({name: 0})) for name in shared]
    for ours, others in pairs:
        divisor = ours.gcd(others)
        for s in (1, -1):
            weights = (others.over(divisor * -s) or ONE, ours.over(divisor * s) or ONE)
            if all(domain.signs(weight) == SIGNS[">"] for weight in weights):
                yield weights


def _is_whole(poly: Polynomial, domain: Domain) -> bool:
    return domain.rationals.isdisjoint(poly.degrees)


def _is_product(monomial: tuple[tuple[str, int], ...]) -> bool:
    return sum(power for _, power in monomial) > 1


@lru_cache(maxsize=2000)
def conclusions(domain: Domain) -> list[Conclusion]:
    """The facts, and their positive combinations in which the non-linear parts cancel."""
    seeds = oriented(domain.facts)
    seeds += [
        Condition(p - 1, ">=") for p, relation in seeds if relation == ">" and _is_whole(p, domain)
    ]
    found = {seed: Conclusion(seed, (seed.poly,)) for seed in seeds}
    old = 0
    for _ in range(max(2, len(domain.rationals) + 1)):
        known = list(found.values())[:_MOST_CONCLUSIONS]
        for i, j in combinations(range(len(known)), 2):
            for conclusion in _combined(known[i], known[j], domain) if j >= old else ():
                found.setdefault(conclusion.condition, conclusion)
        old = len(known)
    return list(found.values())


def _combined(first: Conclusion, second: Conclusion, domain: Domain) -> Iterator[Conclusion]:
    (a, a_relation), (b, b_relation) = first.condition, second.condition
    for u, v in _weights(a, b, domain):
        parts = (*(p * u for p in first.parts), *(p * v for p in second.parts))
        yield Conclusion(Condition(a * u + b * v, min(a_relation, b_relation)), parts)


def implied_rows(domain: Domain) -> list[Affine]:
    """The conclusions that are linear."""
    return [
        tight(row) for found in conclusions(domain) for row in domain.reduced(found.condition)[0]
    ]


def contradictions(goal: Goal) -> Iterator[Plan]:
    """Show that the domain has no point, by a conclusion that is visibly false."""
    domain = goal.domain
    for (poly, _), parts in conclusions(domain):
        if _are_absurd([*parts, -poly], domain):
            yield [step("absurd", parts=[*parts, -poly])]


def hidden_contradictions(goal: Goal) -> Iterator[Plan]:
    """Show that the domain has no point, by a conclusion that contradicts products of rows."""
    domain = goal.domain
    if not domain.facts or points(domain, 1):
        return
    found = conclusions(domain)
    integral = [c for c in found if _is_whole(c.condition.poly, domain)]
    for (poly, relation), parts in (*integral, *found[: len(domain.facts)]):
        for margin in (0,) if relation == ">" else (1, 0):
            rest = nonnegative_parts(-poly - margin, domain)
            if rest is not None and _are_absurd(
                everything := [*parts, *rest, ONE * margin], domain
            ):
                yield [step("absurd", parts=everything)]


def _are_absurd(parts: list[Polynomial], domain: Domain) -> bool:
    return 0 not in signs_of_sum([domain.signs(part) for part in parts])


def linear_conclusions(goal: Goal) -> Iterator[Plan]:
    """Add to the domain a row that follows from its facts."""
    return ([split(row)] for row in undecided(implied_rows(goal.domain), goal.domain))


def factor_signs(goal: Goal) -> Iterator[Plan]:
    """Split by the sign of a factor of a fact."""
    for fact in goal.domain.facts:
        factors = fact.poly.factors[1]
        for factor, _ in factors if sum(power for _, power in factors) > 1 else ():
            if len(signs := goal.domain.signs(factor)) > 1:
                yield [split(factor, ">" if 1 in signs else "<")]


def floor_values(goal: TermGoal) -> Iterator[Plan]:
    """Where only non-linear facts can make a term 0, split by its sign, or by remainders."""
    domain = goal.domain
    for term in goal.terms if domain.facts and not goal.terms[0].depth else ():
        for factor, _ in term.poly.factors[1]:
            if (form := domain.integer_form(factor)) is not None:
                yield from ([split(row)] for row in undecided([form - 1, -form - 1], domain))
    for poly, _ in domain.facts if len(domain.solved) < _MOST_RESIDUES else ():
        squared = [name for name, degree in poly.degrees.items() if degree > 1]
        steps = [abs(int(c.p)) for key, c in poly.monomials if key and key[0][0] not in squared]
        if _is_whole(poly, domain) and squared and 1 < max(steps, default=1) <= NARROW:
            yield by_residue(squared[0], max(steps))


def hidden_equalities(goal: TermGoal) -> Iterator[Plan]:
    """Split off the rest of a row that is 0 at every sample: the facts may leave it empty."""
    domain = goal.domain
    samples = points(domain, _SAMPLES) if domain.facts else []
    for row in sorted(domain.rows) if len(samples) == _SAMPLES else ():
        if not any(form_at(row, point) for point in samples):
            yield from ([split(rest)] for rest in undecided([-row], domain))
