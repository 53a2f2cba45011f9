"""The randomized choice from a few long chains of step 1, in time linear in their length.

As in `random_star`, P[level >= d] is 1/Y times an integral over 0 <= V <= Y. Summing the geometric
series there leaves a few *pieces* X**u V**a / (1 - V)**b. Integration by parts turns each into
monomials and one *harmonic sum*, of X**u Y**n / (n + 1) over n >= a - b + 1. For each u the pieces
add up to a polynomial, so the harmonic sums cancel beyond its degree and are cut off there.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import comb, perm
from operator import add, mul
from typing import NamedTuple

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.binomials import lcm_up_to
from exactbounds.laws.counted.effort import require_time
from exactbounds.laws.counted.scale import Scale


class _Piece(NamedTuple):
    """X**u V**a / (1 - V)**b, where a = offset, plus the level if the piece `moves`."""

    u: int
    b: int
    offset: int
    moves: bool


def reach_sum(
    scale: Scale, m: int, lengths: Sequence[int], values: Sequence[int], levels: Sequence[int]
) -> mpq:
    """The sum of the counts of {s = value and the chosen level >= level}. Both lists rise."""
    last = sum(lengths)
    common, pieces = lcm_up_to(last + 1), _pieces(lengths, levels)
    require_time("the law", len(pieces) * (last + 4 * len(values)), scale.total.bit_length() + last)
    monomials, harmonic = mpq(0), mpz(0)
    for (u, b, offset, moves), weights in pieces.items():
        powers = [offset + moves * level for level in levels]
        if not b:  # every chain lies in control
            points = [(s, 0, last) for s in values]
            monomials += mpq(scale.weighted(m, points, weights), last + 1)
            continue
        for i in range(b - 1):
            parts = [weight * perm(a, i) for weight, a in zip(weights, powers, strict=True)]
            points = [(s, u - b + 1 + i, a - i - 1) for s, a in zip(values, powers, strict=True)]
            count = scale.weighted(m, points, parts)
            if powers[0] <= i:  # the boundary term at V = 0
                at_zero = [part * (a == i) for part, a in zip(parts, powers, strict=True)]
                count -= scale.weighted(m, [(s, u, -1) for s in values], at_zero)
            monomials += mpq((-1) ** i * count, perm(b - 1, i + 1))
        factors = [weight * comb(a, b - 1) for weight, a in zip(weights, powers, strict=True)]
        sums = harmonic_sums(scale, m, u, values, [a - b + 1 for a in powers], last - u, common)
        harmonic += (-1) ** (b - 1) * sum(map(mul, reversed(factors), sums))
    return monomials + mpq(harmonic, common)


def _pieces(lengths: Sequence[int], levels: Sequence[int]) -> dict[_Piece, list[int]]:
    """Each piece of the integrand, with its weight at each level."""
    chains = Counter(lengths)
    pieces: dict[_Piece, list[int]] = defaultdict(lambda: [0] * len(levels))
    for D, copies in chains.items():
        # A chain with a run of t levels holds t - d + 1 members of level d or more.
        own = {
            _Piece(1, 2, 0, True): [int(d <= D) for d in levels],
            _Piece(1, 2, D, False): [-(d <= D) for d in levels],
            _Piece(1, 1, D, False): [min(0, d - D) for d in levels],
            _Piece(0, 0, D, False): [max(0, D - d + 1) for d in levels],
        }
        for (broken, shift), ways in _others(chains - Counter([D])).items():
            for (u, b, offset, moves), weights in own.items():
                piece = _Piece(u + broken, b + broken, offset + shift, moves)
                scaled = map((copies * ways).__mul__, weights)
                pieces[piece] = list(map(add, pieces[piece], scaled))
    return pieces


def _others(chains: Counter[int]) -> Counter[tuple[int, int]]:
    """The product of X (1 - V**D)/(1 - V) + V**D, as {(power of X/(1 - V), of V): coefficient}."""
    terms = Counter({(0, 0): 1})
    for D in chains.elements():
        before, terms = terms, Counter()
        for (broken, shift), ways in before.items():
            terms[broken + 1, shift] += ways
            terms[broken + 1, shift + D] -= ways
            terms[broken, shift + D] += ways
    return terms


def harmonic_sums(
    scale: Scale,
    m: int,
    u: int,
    values: Sequence[int],
    starts: Sequence[int],
    last: int,
    common: mpz,
) -> Iterator[mpz]:
    """From the last s to the first: `common` times the count of s and X**u Y**n / (n + 1), summed
    over start <= n <= last. The values are consecutive or all equal, and the starts rise.

    With N = L - m - u and j = ell - s - u, the sum S(j) of C(N - n, j)/(n + 1) obeys
    (j + 1) S(j + 1) = (N + 1 - j) S(j) - C(N - start + 1, j + 1) + C(N - last, j + 1).
    """
    runs, above = [], last + 1  # for each s, the terms that its sum has and the one before lacks
    for s, start in zip(reversed(values), reversed(starts), strict=True):
        start = min(max(start, 0), above) if s + u <= scale.ell else above
        runs.append((s, range(above - 1, start - 1, -1)))
        above = start
    terms = scale.counts(m, [(s, u, n) for s, run in runs for n in run or [run.start]], common)
    ends = scale.counts(m, [(s, u, last) for s, _ in runs], common)
    N, total, previous = scale.L - m - u, mpz(0), None
    for (s, run), end, term in zip(runs, ends, terms, strict=False):
        if s != previous and run.start < last:
            j, edge = scale.ell - s - u - 1, (m - s) * (term - end)
            total = divexact((s + 1) * (N + 1 - j) * total - edge, (m - s) * (j + 1))
        for n in run:
            total += divexact(term if n == run.start else next(terms), n + 1)
        previous = s
        yield total
