"""Branching on rows until the constraints fall apart, compiled. The result is a plan for counting.

A node is a connected system. It is a leaf if it has one constraint, and otherwise a sum of terms,
one for each way to place its branching rows. A term is a product of smaller nodes. Equal systems
share a node, and larger nodes are expanded first, so each has heard from all its parents.

A node's mass is roughly the probability of the placements that are counted through it. A constraint
is neglected where mass times risk is below the tolerance. That can only raise a count. Floats steer
these choices and never enter a count.
"""

from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbounds.laws.matrix.counter.native import MAX_BYTES, Flag, compiled, helper
from exactbounds.laws.matrix.counter.systems import (
    CAP,
    TIES,
    Rows,
    System,
    branching_rows,
    chosen,
    digest,
    disjoint,
    essential,
    force_zeros,
    overlap,
    placed,
    risk,
    rivalries,
    same,
    size,
    split_off,
    union,
)

_TINY = 1e-300
_BYTES_PER_RECORD = 200
_NANOSECONDS_PER_CONSTRAINT = 250


class _Search(NamedTuple):
    errors: Rows  # of the column
    training: float  # ell/L
    tolerance: float
    systems: list[System]  # by node, as are the next three
    chances: list[float]  # roughly the probability that the system holds
    masses: list[float]
    later: list[int]  # the next node of the same size, or -1
    first: NDArray[np.int64]  # by size: a node of that size, or -1; a leaf counts as size 0
    known: dict[int, int]  # hash of a system: its node
    terms: list[tuple[int, int, int, int, int, int, int, int, int, int]]
    factors: list[int]


@compiled
def write_plan(
    columns: System,
    a: int,
    margins: NDArray[np.int64],
    ties: int,
    n: int,
    training: float,
    tolerance: float,
    stop: Flag,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64], float, int]:
    """The plan for column a: its leaves, terms and factors, as `polynomials` reads them.

    Also gives the largest mass times risk that was neglected (0 if the plan is exact, -1 if the
    search was stopped or ran out of memory), and the work done, in nanoseconds as estimated.
    """
    root, errors = rivalries(columns, a, margins, ties), columns[a]
    search = _Search(
        errors,
        training,
        tolerance,
        [root],
        [1.0],
        [1.0],
        [-1],
        np.full(n + 1, -1),
        {0: 0},
        [(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)],  # a first entry tells Numba the type of a list
        [0],
    )
    if root[:, CAP].min() >= 0:
        _add_term(search, 0, root, 1.0, size(errors), n - size(errors), 0, 0, 0, 0)
    neglected, work, stored, counted = 0.0, 0, 0, 1
    for level in range(n, 0, -1):
        node = search.first[level]
        while node >= 0:
            work += (len(search.systems[node]) + 8) * _NANOSECONDS_PER_CONSTRAINT
            neglected = max(neglected, _expand(search, node))
            for new in range(counted, len(search.systems)):
                stored += search.systems[new].nbytes
            stored, counted = stored - search.systems[node].nbytes, len(search.systems)
            if stop[0] or stored + (counted + len(search.terms)) * _BYTES_PER_RECORD > MAX_BYTES:
                return root[:0], root[:0], margins[:0], -1.0, work
            search.systems[node] = root[:0]
            node = search.later[node]
    return _leaves(search), np.array(search.terms)[1:], np.array(search.factors), neglected, work


@helper
def _expand(search: _Search, node: int) -> float:
    """Write a node's terms. Give the largest mass times risk that it neglects, or 0."""
    system, errors = search.systems[node], search.errors
    rows = union(system)
    wrong, right = overlap(rows, errors), size(rows) - overlap(rows, errors)
    weight = search.masses[node] / search.chances[node]
    kept, neglected = _worth_keeping(search, node)
    if len(kept) < 2:
        weaker = disjoint(system, errors, search.training)[0]
        _add_term(search, node, weaker, weight, wrong, right, 0, 0, 0, 0)
        return neglected
    group = branching_rows(kept, errors)
    members, are_errors = size(group), overlap(group, errors) > 0
    wrong, right = wrong - members * are_errors, right - members * (not are_errors)
    for ones in range(members + 1):
        rest, possible = placed(kept, group, ones)
        if not possible:
            break
        control = members - ones if are_errors else ones
        reach = weight * _binomial_chance(members, control, 1 - search.training)
        e = control * are_errors
        _add_term(search, node, rest, reach, wrong, right, members, control, e, control - e)
    return neglected


@helper
def _worth_keeping(search: _Search, node: int) -> tuple[System, float]:
    """A node's constraints that matter, and the largest mass times risk among the others."""
    system = search.systems[node]
    if search.tolerance == 0:
        return system, 0.0
    lines, count, neglected = np.empty(len(system), np.int64), 0, 0.0
    for i in range(len(system)):
        stake = search.masses[node] * risk(system, i, search.errors, search.training)
        if stake >= search.tolerance:
            lines[count] = i
            count += 1
        else:
            neglected = max(neglected, stake + _TINY)
    return chosen(system, lines, count), neglected


@helper
def _add_term(
    search: _Search,
    node: int,
    system: System,
    weight: float,
    wrong: int,
    right: int,
    members: int,
    control: int,
    e: int,
    f: int,
) -> None:
    """Add C(members, control) u^e v^f times the count of `system` on wrong + right rows."""
    forced, ties = force_zeros(system)
    forced_wrong = overlap(forced, search.errors)
    forced_right = size(forced) - forced_wrong
    weight *= exp(forced_wrong * log(1 - search.training) + forced_right * log(search.training))
    system, start = essential(system), len(search.factors)
    bound = union(system)
    free_wrong = wrong - forced_wrong - overlap(bound, search.errors)
    free_right = right - forced_right - (size(bound) - overlap(bound, search.errors))
    while len(system):
        part, system = split_off(system)
        search.factors.append(_node_of(search, part))
        weight *= search.chances[search.factors[-1]]
    end = len(search.factors)
    for i in range(start, end):
        search.masses[search.factors[i]] += weight
    e += forced_wrong
    search.terms.append((node, members, control, ties, e, f, free_wrong, free_right, start, end))


@helper
def _node_of(search: _Search, system: System) -> int:
    key = digest(system)
    while key in search.known:
        if search.known[key] and same(search.systems[search.known[key]], system):
            return search.known[key]
        key += 1
    node = search.known[key] = len(search.systems)
    level = size(union(system)) if len(system) > 1 else 0
    chance = disjoint(system, search.errors, search.training)[1] if search.tolerance else 1.0
    search.systems.append(system)
    search.chances.append(chance + _TINY)
    search.masses.append(0.0)
    search.later.append(search.first[level])
    search.first[level] = node
    return node


@helper
def _leaves(search: _Search) -> NDArray[np.int64]:
    leaves, node = [(0, 0, 0, 0, 0)], search.first[0]
    while node >= 0:
        line = search.systems[node][0]
        wrong = overlap(line, search.errors)
        leaves.append((node, wrong, size(line) - wrong, line[CAP], line[TIES]))
        node = search.later[node]
    return np.array(leaves)[1:]


@helper
def _binomial_chance(n: int, r: int, p: float) -> float:
    ways = lgamma(n + 1) - lgamma(r + 1) - lgamma(n - r + 1)
    return exp(ways + r * log(p) + (n - r) * log(1 - p))
