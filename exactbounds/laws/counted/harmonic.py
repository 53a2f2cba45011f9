"""The randomized choice from a few long chains of step 1, in time linear in their length.

As in `random_star`, P[level >= d] is 1/Y times an integral over 0 <= V <= Y. Summing the geometric
series there leaves a few *pieces* X**u V**a / (1 - V)**b. Integration by parts turns each into
monomials and one *harmonic sum*, of X**u Y**n / (n + 1) over n >= a - b + 1. For each u the pieces
add up to a polynomial, so the harmonic sums cancel beyond its degree and are cut off there.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, pairwise, repeat
from math import comb, factorial, perm
from operator import add, mul
from typing import NamedTuple, TypeAlias

from gmpy2 import divexact, mpq, mpz

from exactbounds.exact.binomials import lcm_up_to
from exactbounds.laws.counted.effort import require_time
from exactbounds.laws.counted.marked import counts_up_to
from exactbounds.laws.counted.scale import Scale


class _Piece(NamedTuple):
    """X**u V**a / (1 - V)**b, where a = offset, plus the level if the piece `moves`."""

    u: int
    b: int
    offset: int
    moves: bool


_Pieces: TypeAlias = dict[_Piece, list[int]]
"""Each piece of an integrand, with its weight at each level."""


def reach_sum(
    scale: Scale, m: int, lengths: Sequence[int], values: Sequence[int], levels: Sequence[int]
) -> mpq:
    """The sum of the counts of {s = value and the chosen level >= level}. Both lists rise."""
    if len(lengths) == 1:
        return _reach_sum_of_one(scale, m, lengths[0], values, levels)
    last, chains = sum(lengths), Counter(lengths)
    integrands = []
    for D, copies in chains.items():
        # A chain with a run of t levels holds t - d + 1 members of level d or more.
        own = {
            _Piece(1, 2, 0, True): [copies * (d <= D) for d in levels],
            _Piece(1, 2, D, False): [-copies * (d <= D) for d in levels],
            _Piece(1, 1, D, False): [copies * min(0, d - D) for d in levels],
            _Piece(0, 0, D, False): [copies * max(0, D - d + 1) for d in levels],
        }
        integrands.append((own, chains - Counter([D])))
    common, pieces = lcm_up_to(last + 1), _with_other_chains(integrands)
    require_time("the law", len(pieces) * (last + 4 * len(values)), scale.total.bit_length() + last)
    unit, monomials, harmonic = _unit(lengths), mpz(0), mpz(0)
    for (u, _, offset, moves), weights in _monomials(pieces, levels, last, unit).items():
        points = [(s, u, offset + moves * d) for s, d in zip(values, levels, strict=True)]
        monomials += scale.weighted(m, points, weights)
    for u, starts, factors in _harmonic_parts(pieces, levels):
        sums = _harmonic_sums(scale, m, u, values, starts, last - u, common)
        harmonic += sum(map(mul, reversed(factors), sums))
    return mpq(monomials, unit) + mpq(harmonic, common)


def _reach_sum_of_one(
    scale: Scale, m: int, D: int, values: Sequence[int], levels: Sequence[int]
) -> mpq:
    """`reach_sum` for one chain, in half the time: P[level >= d] = Y**d - d P[level = d], and
    P[level = d] is Y**D/(D + 1) plus the sum of X Y**t/(t + 1) over d <= t < D.
    """
    common, runs = lcm_up_to(D + 1), [(s, 0, d) for s, d in zip(values, levels, strict=True)]
    whole = scale.weighted(m, [(s, 0, D) for s in values], levels)
    broken = _harmonic_sums(scale, m, 1, values, levels, D - 1, common)
    chosen = whole * divexact(common, D + 1) + sum(map(mul, reversed(levels), broken))
    return scale.weighted(m, runs, [1] * len(runs)) - mpq(chosen, common)


def chosen_counts(scale: Scale, m: int, lengths: Sequence[int], limits: Sequence[int]) -> list[mpz]:
    """For each level d of the first chain, the count of {that member is chosen and s <= limits[d]},
    times lcm(1, ..., 1 + the sum of the lengths). The limits rise by 0 or 1, up to m.
    """
    last, D = sum(lengths), lengths[0]
    levels, ones = range(D + 1), [1] * (D + 1)
    own = {
        _Piece(1, 1, 0, True): ones,
        _Piece(1, 1, D, False): [-1] * (D + 1),
        _Piece(0, 0, D, False): ones,
    }
    common, pieces = lcm_up_to(last + 1), _with_other_chains([(own, Counter(lengths[1:]))])
    require_time("the law", len(pieces) * (last + 8 * D), scale.total.bit_length() + last)
    unit, monomials, harmonic = _unit(lengths), [mpz(0)] * (D + 1), [mpz(0)] * (D + 1)
    for (u, _, offset, moves), weights in _monomials(pieces, levels, last, unit).items():
        points = [(z, u, offset + moves * d) for d, z in enumerate(limits)]
        counts = counts_up_to(scale, m, set(compress(points, weights)))
        for d in compress(levels, weights):
            monomials[d] += weights[d] * counts[points[d]]
    for u, starts, factors in _harmonic_parts(pieces, levels):
        sums = _harmonic_tails(scale, m, u, limits, starts, last - u, common)
        harmonic = list(map(add, harmonic, map(mul, factors, sums)))
    return [divexact(a * common, unit) + b for a, b in zip(monomials, harmonic, strict=True)]


def _unit(lengths: Sequence[int]) -> int:
    """A denominator for the monomials of all pieces."""
    return factorial(len(lengths)) * (sum(lengths) + 1)


def _monomials(pieces: _Pieces, levels: Sequence[int], last: int, unit: int) -> _Pieces:
    """The monomials of the integral, times `unit`, as pieces with b = 0 and Y for V."""
    found: _Pieces = {}
    for (u, b, offset, moves), weights in pieces.items():
        if not b:  # every chain lies in control
            _add(found, _Piece(0, 0, last, False), unit // (last + 1), weights)
        powers, parts = [offset + moves * level for level in levels], weights
        for i in range(b - 1):
            factor = (-1) ** i * unit // perm(b - 1, i + 1)
            _add(found, _Piece(u - b + 1 + i, 0, offset - i - 1, moves), factor, parts)
            if powers[0] <= i:  # the boundary term at V = 0
                at_zero = [part * (a == i) for part, a in zip(parts, powers, strict=True)]
                _add(found, _Piece(u, 0, -1, False), -factor, at_zero)
            parts = [part * (a - i) for part, a in zip(parts, powers, strict=True)]
    return found


def _harmonic_parts(
    pieces: _Pieces, levels: Sequence[int]
) -> Iterator[tuple[int, list[int], list[int]]]:
    """The harmonic sums of the integral: u, and at each level the start and the coefficient."""
    for (u, b, offset, moves), weights in pieces.items():
        if b:
            powers, sign = [offset + moves * level for level in levels], (-1) ** (b - 1)
            factors = [sign * w * comb(a, b - 1) for w, a in zip(weights, powers, strict=True)]
            yield u, [a - b + 1 for a in powers], factors


def _with_other_chains(integrands: Iterable[tuple[_Pieces, Counter[int]]]) -> _Pieces:
    """The sum of the products of one chain's own pieces with the factors of the other chains."""
    pieces: _Pieces = {}
    for own, others in integrands:
        for (broken, shift), ways in _others(others).items():
            for (u, b, offset, moves), weights in own.items():
                _add(pieces, _Piece(u + broken, b + broken, offset + shift, moves), ways, weights)
    return pieces


def _add(pieces: _Pieces, piece: _Piece, factor: int, weights: Iterable[int]) -> None:
    pieces[piece] = list(map(add, pieces.get(piece, repeat(0)), map(factor.__mul__, weights)))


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


def _harmonic_sums(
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


def _harmonic_tails(
    scale: Scale,
    m: int,
    u: int,
    limits: Sequence[int],
    starts: Sequence[int],
    last: int,
    common: mpz,
) -> list[mpz]:
    """`_harmonic_sums` for s <= limit, in the order given. Each follows from the next one, which
    may have one s more and lack some terms.
    """
    starts = [min(max(start, 0), last + 1) for start in starts]
    runs = [range(start, end) for start, end in pairwise([*starts, last + 1])]
    points = [(z, u, n) for z, run in zip(limits, runs, strict=True) for n in run]
    terms = counts_up_to(scale, m, points, common)
    rises = [d for d in range(1, len(limits)) if limits[d] > limits[d - 1] >= -1]
    values, firsts = [limits[d] for d in rises], [starts[d] for d in rises]
    sums = _harmonic_sums(scale, m, u, values, firsts, last, common)
    leaving = dict(zip(reversed(rises), sums, strict=True))
    total, tails = mpz(0), []
    for d in reversed(range(len(limits))):
        for n in runs[d]:
            total += divexact(terms[limits[d], u, n], n + 1)
        tails.append(total)
        total -= leaving.get(d, 0)
    return tails[::-1]
