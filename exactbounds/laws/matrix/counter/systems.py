"""Systems of constraints "the sum of y over a set of rows is at most a cap", compiled.

A system is an int64 array with one line for each constraint: its cap, the number of rivals that
tie with the column when the sum equals the cap (0 unless ties are shared), and its set as 64-bit
words. A lone set of rows is laid out as such a line too.
"""

from math import erfc, sqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbounds.laws.matrix.counter.native import helper, popcount

System: TypeAlias = NDArray[np.int64]
Rows: TypeAlias = NDArray[np.int64]

CAP, TIES, WORDS = 0, 1, 2

_SCRAMBLE = 0x2545F4914F6CDD1D


@helper
def size(rows: Rows) -> int:
    """The number of rows in a set."""
    total = 0
    for w in range(WORDS, len(rows)):
        total += popcount(rows[w])
    return total


@helper
def overlap(rows: Rows, others: Rows) -> int:
    """The number of rows in both sets."""
    total = 0
    for w in range(WORDS, len(rows)):
        total += popcount(rows[w] & others[w])
    return total


@helper
def union(system: System) -> Rows:
    """The rows that some constraint names."""
    rows = np.zeros(system.shape[1], np.int64)
    for w in range(WORDS, len(rows)):
        for i in range(len(system)):
            rows[w] |= system[i, w]
    return rows


@helper
def chosen(system: System, lines: NDArray[np.int64], count: int) -> System:
    """A new system of the first `count` of these lines."""
    result = np.empty((count, system.shape[1]), np.int64)
    for i in range(count):
        for w in range(system.shape[1]):
            result[i, w] = system[lines[i], w]
    return result


@helper
def digest(system: System) -> int:
    """A hash of a system."""
    value = 0
    for word in system.ravel():
        value = (value ^ int(word) ^ (value >> 29)) * _SCRAMBLE
    return value


@helper
def same(system: System, other: System) -> bool:
    """Whether two systems are equal, line by line."""
    if len(system) != len(other):
        return False
    for i in range(len(system)):
        for w in range(system.shape[1]):
            if system[i, w] != other[i, w]:
                return False
    return True


@helper
def rivalries(columns: System, a: int, margins: NDArray[np.int64], ties: int) -> System:
    """The constraints under which column a beats every other; `ties` is 1 if ties are shared.

    Its lead over b in control errors is |a - b| less the sum of y over the rows where they differ.
    """
    system = np.zeros(columns.shape, np.int64)
    for b in range(len(columns)):
        system[b, CAP], system[b, TIES] = -margins[b], ties * (b != a)
        for w in range(WORDS, columns.shape[1]):
            system[b, w] = columns[a, w] ^ columns[b, w]
            system[b, CAP] += popcount(columns[a, w] & ~columns[b, w])
    return system


@helper
def force_zeros(system: System) -> tuple[Rows, int]:
    """Take the rows under a cap of 0 out of all sets. Give those rows, and the ties made."""
    forced, ties = np.zeros(system.shape[1], np.int64), 0
    for i in range(len(system)):
        if system[i, CAP] == 0:
            ties += system[i, TIES]
            system[i, TIES] = 0
            for w in range(WORDS, len(forced)):
                forced[w] |= system[i, w]
    for w in range(WORDS, len(forced)):
        for i in range(len(system)):
            system[i, w] &= ~forced[w]
    return forced, ties


@helper
def essential(system: System) -> System:
    """The constraints that can fail or tie while the others hold, in a standard order.

    (S, c) follows from (S', c') when |S - S'| + c' <= c, and cannot tie when that is strict.
    """
    lines, kept = _strongest_first(system), 0
    for i in lines:
        room = system[i, CAP] - (system[i, TIES] > 0)
        for place in range(kept):
            j = lines[place]
            spare = room - system[j, CAP]
            for w in range(WORDS, system.shape[1]):
                spare -= popcount(system[i, w] & ~system[j, w])
                if spare < 0:
                    break
            if spare >= 0:
                break
        else:
            if kept and system[i, TIES] and _are_twins(system, i, lines[kept - 1]):
                system[lines[kept - 1], TIES] += system[i, TIES]
            else:
                lines[kept] = i
                kept += 1
    return chosen(system, lines, kept)


@helper
def _strongest_first(system: System) -> NDArray[np.int64]:
    """The lines whose cap can be passed or tied, by rising cap and then falling size."""
    keys, count = np.empty(len(system), np.int64), 0
    lines = np.empty(len(system), np.int64)
    for i in range(len(system)):
        members = mixed = 0
        for w in range(WORDS, system.shape[1]):
            members += popcount(system[i, w])
            mixed = (mixed ^ system[i, w] ^ (system[i, w] >> 32)) * _SCRAMBLE
        if members + (system[i, TIES] > 0) > system[i, CAP]:
            keys[count] = (system[i, CAP] << 44) - (members << 24) + (mixed >> 41)
            lines[count] = i
            count += 1
    gap = count // 3 + 1
    while True:  # Shell's sort: most systems are short and nearly in order
        for i in range(gap, count):
            key, line, j = keys[i], lines[i], i
            while j >= gap and keys[j - gap] > key:
                keys[j], lines[j] = keys[j - gap], lines[j - gap]
                j -= gap
            keys[j], lines[j] = key, line
        if gap == 1:
            return lines[:count]
        gap = gap // 3 + 1 if gap > 12 else 1


@helper
def _are_twins(system: System, i: int, j: int) -> bool:
    differences = system[i, CAP] ^ system[j, CAP]
    for w in range(WORDS, system.shape[1]):
        differences |= system[i, w] ^ system[j, w]
    return bool(differences == 0)


@helper
def split_off(system: System) -> tuple[System, System]:
    """The constraints joined to the first by shared rows, and the rest."""
    reach, joined = system[0].copy(), np.zeros(len(system), np.int64)
    count, before = 0, -1
    while before < count < len(system):
        before = count
        for i in range(len(system)):
            common = 0
            for w in range(WORDS, len(reach)):
                common |= reach[w] & system[i, w]
            if common and not joined[i]:
                joined[i] = 1
                count += 1
                for w in range(WORDS, len(reach)):
                    reach[w] |= system[i, w]
    if count == len(system):
        return system, system[:0]
    lines, inside, outside = np.empty(len(system), np.int64), 0, count
    for i in range(len(system)):
        lines[inside if joined[i] else outside] = i
        inside, outside = inside + joined[i], outside + 1 - joined[i]
    return chosen(system, lines, count), chosen(system, lines[count:], len(system) - count)


@helper
def risk(system: System, i: int, errors: Rows, training: float) -> float:
    """Roughly the chance that constraint i fails or ties, if rows train independently."""
    members = wrong = 0
    for w in range(WORDS, len(errors)):
        members += popcount(system[i, w])
        wrong += popcount(system[i, w] & errors[w])
    room = system[i, CAP] - (system[i, TIES] > 0)
    if members <= room:
        return 0.0
    mean = wrong * training + (members - wrong) * (1 - training)
    return 0.5 * erfc((room + 0.5 - mean) / sqrt(2 * members * training * (1 - training)))


@helper
def disjoint(system: System, errors: Rows, training: float) -> tuple[System, float]:
    """A weaker system whose sets do not meet, and roughly the chance that it holds.

    It keeps the riskiest constraint, takes its rows out of the others, and repeats.
    """
    system, risks = system.copy(), np.empty(len(system))
    for i in range(len(system)):
        risks[i] = risk(system, i, errors, training)
    lines, kept, chance = np.empty(len(system), np.int64), 0, 1.0
    while True:
        best = 0
        for i in range(len(system)):
            if risks[i] > risks[best]:
                best = i
        if risks[best] == 0:
            return chosen(system, lines, kept), chance
        lines[kept], chance, risks[best] = best, chance * max(1 - risks[best], 1e-12), 0.0
        kept += 1
        for i in range(len(system)):
            if risks[i] > 0:
                for w in range(WORDS, len(errors)):
                    system[i, w] &= ~system[best, w]
                risks[i] = risk(system, i, errors, training)


@helper
def branching_rows(system: System, errors: Rows) -> Rows:
    """The row with the largest sum of 1/cap^2, with all rows that play exactly the same part."""
    scores, best = np.zeros(64 * len(errors)), 0
    for i in range(len(system)):
        urgency = 1 / system[i, CAP] ** 2
        for w in range(WORDS, len(errors)):
            word = system[i, w]
            while word:
                scores[64 * w + popcount(~word & (word - 1))] += urgency
                word &= word - 1
    for row in range(64 * WORDS, len(scores)):
        if scores[row] > scores[best]:
            best = row
    word, bit = best // 64, best % 64
    group = np.zeros(len(errors), np.int64)
    for w in range(WORDS, len(errors)):
        group[w] = errors[w] ^ (((errors[word] >> bit) & 1) - 1)
        for i in range(len(system)):
            group[w] &= system[i, w] ^ (((system[i, word] >> bit) & 1) - 1)
    return group


@helper
def placed(system: System, group: Rows, ones: int) -> tuple[System, bool]:
    """The system once `ones` rows of the group have y = 1, and whether no cap is passed."""
    system, possible = system.copy(), True
    for i in range(len(system)):
        common = 0
        for w in range(WORDS, len(group)):
            common |= system[i, w] & group[w]
            system[i, w] &= ~group[w]
        if common:
            system[i, CAP] -= ones
            possible &= system[i, CAP] >= 0
    return system, possible
