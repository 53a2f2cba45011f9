"""Counting along a plan, compiled.

The count of a node is a polynomial: its coefficient [t, e, f] counts the placements of its rows
that make t ties and put e errors and f successes of the column in control. Node 0 is the answer.

- A line of `leaves` is (node, errors, successes, cap, ties): one constraint on so many rows.
- A line of `terms` is (node, n, r, t, e, f, g, h, start, end). It adds to the node
  C(n, r) w^t u^e v^f (1 + u)^g (1 + v)^h times the nodes factors[start:end]. The terms of a node
  are adjacent, and come before those of its factors.

Coefficients are whole numbers held in floats. With a modulus below 2^26 no operation rounds.
With modulus 0, nothing is subtracted, so nothing rounds unless a result reaches 2^53.
"""

import numpy as np
from numpy.typing import NDArray

from exactbounds.laws.matrix.counter.native import MAX_BYTES, Flag, compiled, helper
from exactbounds.matrices.error_matrix import Floats


@compiled
def follow_plan(
    leaves: NDArray[np.int64],
    terms: NDArray[np.int64],
    factors: NDArray[np.int64],
    binomials: Floats,
    modulus: float,
    stop: Flag,
) -> tuple[Floats, int]:
    """The polynomial of node 0, and the number of multiplications, or -1 if it was cut short.

    binomials[n, r] is C(n, r), reduced like the result. Its width, k + 1, bounds e + f.
    """
    limit, nothing = binomials.shape[1], np.zeros((1, 1, 1))
    uses = np.zeros(len(leaves) + len(terms) + 1, np.int64)
    for node in factors:
        uses[node] += 1
    counts, work, stored = [nothing for _ in uses], 0, 0
    for leaf in leaves:
        counts[leaf[0]] = _one_constraint(leaf, binomials, modulus)
        stored += counts[leaf[0]].nbytes
        if stop[0] or stored > MAX_BYTES:
            return nothing, -1
    for i in range(len(terms) - 1, -1, -1):
        node, start, end = terms[i, 0], terms[i, 8], terms[i, 9]
        if i + 1 == len(terms) or terms[i + 1, 0] != node:
            counts[node] = _room_for(terms, i, factors, counts, limit)
            stored += counts[node].nbytes
        work += _add_term(counts[node], terms[i], factors, counts, binomials, modulus, stop)
        for factor in factors[start:end]:
            uses[factor] -= 1
            if uses[factor] == 0:
                stored -= counts[factor].nbytes
                counts[factor] = nothing
        if stop[0] or stored > MAX_BYTES:
            return nothing, -1
    return counts[0], work


@helper
def _one_constraint(leaf: NDArray[np.int64], binomials: Floats, modulus: float) -> Floats:
    wrong, right, cap, ties, limit = leaf[1], leaf[2], leaf[3], leaf[4], binomials.shape[1]
    count = np.zeros((ties + 1, min(wrong + 1, limit), min(min(right, cap) + 1, limit)))
    for e in range(count.shape[1]):
        for f in range(min(min(right, cap - wrong + e) + 1, limit - e)):
            ways = _reduced(binomials[wrong, e] * binomials[right, f], modulus)
            count[ties * (wrong - e + f == cap), e, f] = ways
    return count


@helper
def _room_for(
    terms: NDArray[np.int64],
    last: int,
    factors: NDArray[np.int64],
    counts: list[Floats],
    limit: int,
) -> Floats:
    """Zeros enough for the sum of the terms of one node."""
    most_t = most_e = most_f = 0
    for i in range(last, -1, -1):
        if terms[i, 0] != terms[last, 0]:
            break
        t, e, f = terms[i, 3], terms[i, 4] + terms[i, 6], terms[i, 5] + terms[i, 7]
        for j in range(terms[i, 8], terms[i, 9]):
            shape = counts[factors[j]].shape
            t, e, f = t + shape[0] - 1, e + shape[1] - 1, f + shape[2] - 1
        most_t, most_e, most_f = max(most_t, t), max(most_e, e), max(most_f, f)
    return np.zeros((most_t + 1, min(most_e + 1, limit), min(most_f + 1, limit)))


@helper
def _add_term(
    total: Floats,
    term: NDArray[np.int64],
    factors: NDArray[np.int64],
    counts: list[Floats],
    binomials: Floats,
    modulus: float,
    stop: Flag,
) -> int:
    limit, work = binomials.shape[1], 0
    n, r, t, e, f, g, h = term[1], term[2], term[3], term[4], term[5], term[6], term[7]
    if e + f >= limit:
        return 0
    product = counts[factors[term[8]]] if term[8] < term[9] else np.ones((1, 1, 1))
    for j in range(min(term[8] + 1, term[9]), term[9] + (g > 0)):
        if j < term[9]:
            factor = counts[factors[j]]
        else:
            factor = binomials[g, : g + 1].copy().reshape((1, min(g + 1, limit), 1))
        (t1, e1, f1), (t2, e2, f2) = product.shape, factor.shape
        larger = np.zeros((t1 + t2 - 1, min(e1 + e2 - 1, limit), min(f1 + f2 - 1, limit)))
        work += _add_product(larger, 0, 0, 0, factor, product, limit, modulus, stop)
        product = larger
    factor = np.empty((1, 1, min(h + 1, limit)))
    for j in range(factor.shape[2]):
        factor[0, 0, j] = _reduced(binomials[h, j] * binomials[n, r], modulus)
    return work + _add_product(total, t, e, f, factor, product, limit, modulus, stop)


@helper
def _add_product(
    total: Floats,
    t: int,
    e: int,
    f: int,
    short: Floats,
    long: Floats,
    limit: int,
    modulus: float,
    stop: Flag,
) -> int:
    """Add w^t u^e v^f short long to `total`, but for the powers with e + f >= limit."""
    if short.size > long.size:
        short, long = long, short
    work, into, source = 0, total.reshape(total.size), long.reshape(long.size)
    for t1, e1, f1 in np.ndindex(short.shape):
        scale = short[t1, e1, f1]
        if scale == 0 or stop[0]:
            continue
        room = limit - (e + e1) - (f + f1)
        for t2 in range(long.shape[0]):
            for e2 in range(min(long.shape[1], room)):
                start = ((t + t1 + t2) * total.shape[1] + e + e1 + e2) * total.shape[2] + f + f1
                at, of = np.uint64(start), np.uint64((t2 * long.shape[1] + e2) * long.shape[2])
                length = min(long.shape[2], room - e2)
                work += length + 4
                for j in range(length):  # unsigned indices spare the test for a negative one
                    step = np.uint64(j)
                    into[at + step] = _reduced(into[at + step] + scale * source[of + step], modulus)
    return work


@helper
def _reduced(value: float, modulus: float) -> float:
    """A number congruent to `value`, about half the modulus at most in size."""
    return float(value - modulus * np.rint(value * (1 / modulus))) if modulus else value
