"""Reading the shape of a family off its condition.

Only the meaning of the condition is used: its linear constraints in lowest terms, and the graph
of the index vectors, which is the same however the condition is spelt.
"""

from collections.abc import Sequence
from math import gcd

from exactbounds.claims.affine import Affine
from exactbounds.families.blocks import NumericBlock
from exactbounds.families.conditions import Condition, conjuncts, indices_in, joined
from exactbounds.families.graph import Edge
from exactbounds.families.members import Members
from exactbounds.laws.counted.forms import (
    Ball,
    Form,
    Interval,
    Key,
    Layer,
    Pair,
    Parts,
    Shape,
    Star,
    Stars,
)


def shape_of(members: Members, fills_sample: bool) -> Shape:
    """The shape of these members, whose blocks all have an index."""
    count = len(members.indexed)
    if fills_sample and (form := _filling_form(members)):
        return Shape(form, members, 0, (None,) * count, tuple(range(2 - count, 2)))
    if shape := _stars_shape(members):
        return shape
    groups = _Groups(members, members.layered_condition)
    return groups.shape(_other_form(groups.varying))


class _Groups:
    """The groups of blocks that no part of the condition ties together, in the blocks' order."""

    def __init__(self, members: Members, condition: Condition) -> None:
        self.blocks = members.indexed
        self.varying: list[Members] = []
        self.constants: dict[str | None, int] = {}
        for part in _independent(members, condition):
            indices = _only_member(part)
            if indices is None:
                self.varying.append(part)
            else:
                self.constants |= indices
        self.errors = sum(self.constants.get(b.index, 0) * b.step for b in members.indexed)

    def shape(self, form: Form | None, layers: int | None = None) -> Shape:
        """The shape with this form, whose keys are those of the varying groups, joined."""
        own = {b: i for i, b in enumerate(b for part in self.varying for b in part.indexed)}
        blocks = [block for block in self.blocks if block in own]
        members = Members(blocks, joined(True, (part.condition for part in self.varying)), layers)
        template = tuple(self.constants.get(block.index) for block in self.blocks)
        return Shape(form, members, self.errors, template, tuple(map(own.__getitem__, blocks)))


def _independent(members: Members, condition: Condition) -> list[Members]:
    if len(members.indexed) < 2 or condition is False:
        return [Members(members.indexed, condition)]
    ties = [(indices_in(each), each) for each in conjuncts(condition) if each is not True]
    group = {str(block.index): {str(block.index)} for block in members.indexed}
    for names, _ in ties:
        merged = set().union(*(group[name] for name in names))
        group |= dict.fromkeys(merged, merged)
    blocks: dict[int, list[NumericBlock]] = {id(names): [] for names in group.values()}
    conditions: dict[int, list[Condition]] = {label: [] for label in blocks}
    for block in members.indexed:
        blocks[id(group[str(block.index)])].append(block)
    for names, each in ties:
        conditions[id(group[names[0]])].append(each)
    return [Members(blocks[label], joined(True, conditions[label])) for label in blocks]


def _only_member(part: Members) -> dict[str | None, int] | None:
    """The indices of the part's one algorithm, or None if it has more."""
    indices = {}
    for block, level in zip(part.ordered, part.levels, strict=True):
        (low, high, _), *others = level[0]
        if others or low != high or (block.kind == "free" and 0 < low < block.size):
            return None
        indices[block.index] = low
    return indices


def _stars_shape(members: Members) -> Shape | None:
    if not any(block.kind == "chain" for block in members.indexed):
        return None
    most, condition = _without_cap(members)
    groups = _Groups(members, condition)
    stars = tuple(star for star in map(_star, groups.varying) if star)
    if len(stars) < len(groups.varying):
        return None
    caps = [members.layers, None if most is None else most - groups.errors]
    cap = min((cap for cap in caps if cap is not None), default=None)
    if cap is None or cap >= sum(max(star.lengths) * star.step for star in stars):
        return groups.shape(Stars(stars, None))
    if cap < 0 or len({star.step for star in stars}) > 1:
        return None
    level = cap // stars[0].step
    stars = tuple(Star(tuple(min(n, level) for n in star.lengths), star.step) for star in stars)
    return groups.shape(Stars(stars, level if len(stars) > 1 else None), cap)


def _without_cap(members: Members) -> tuple[int | None, Condition]:
    """The bound that the condition puts on the number of errors, if any, and the rest of it."""
    unit = gcd(*(block.step for block in members.indexed))
    total = Affine.build({str(block.index): -block.step // unit for block in members.indexed})
    caps, rest = [], []
    for each in conjuncts(members.condition):
        if isinstance(each, Affine) and each.terms == total.terms:
            caps.append(each.constant * unit)
        else:
            rest.append(each)
    return min(caps, default=None), joined(True, rest)


def _star(part: Members) -> Star | None:
    steps = {block.step for block in part.indexed}
    if len(steps) > 1 or any(block.kind != "chain" for block in part.indexed):
        return None
    zeros = [0]  # at each level, the state that only zeros complete, or -1
    for level in reversed(part.levels):
        edges = [Edge(0, 0, zeros[-1])]
        zeros.append(level.index(edges) if edges in level else -1)
    state, lengths = 0, {}
    for block, level, zero in zip(part.ordered, part.levels, zeros[-2::-1], strict=True):
        edges = level[state]
        state, length = edges[0].target, edges[-1].hi
        arm = [Edge(1, length, zero)] if length else []
        if edges not in ([Edge(0, 0, state), *arm], [Edge(0, length, zero)]):
            return None
        lengths[block] = length
    return Star(tuple(lengths[block] for block in part.indexed), steps.pop())


def _other_form(parts: Sequence[Members]) -> Form | None:
    if not parts:
        return Stars((), None)
    if len(parts) == 1 and (form := _interval(parts[0]) or _pair(parts[0])):
        return form
    return Parts(tuple(parts)) if all(part.is_closed for part in parts) else None


def _interval(part: Members) -> Interval | None:
    match part.indexed, part.levels:
        case [block], [[[edge]]] if block.kind == "free":
            return Interval(block.size, edge.lo, edge.hi)
    return None


def _pair(part: Members) -> Pair | None:
    if part.index_vectors != 2:
        return None
    second, first = part
    errors = [0, 0]
    for block, t, u in zip(part.indexed, first, second, strict=True):
        if (t and u) or (block.kind == "free" and t + u not in (0, block.size)):
            return None
        errors = [errors[0] + t * block.step, errors[1] + u * block.step]
    return Pair((first, second), (errors[0], errors[1]))


def _filling_form(members: Members) -> Ball | Layer | None:
    """The form of one or two free blocks that fill the sample; one has an empty block before it."""
    if any(block.kind != "free" for block in members.indexed):
        return None
    if len(members.indexed) == 2:
        return _ball_or_layer(members)
    interval = _interval(members) if len(members.indexed) == 1 else None
    if interval and interval.low == interval.high:
        return Layer(0, interval.low, 0, 0)
    return Ball(0, interval.high, interval.high, False) if interval and not interval.low else None


def _ball_or_layer(members: Members) -> Ball | Layer | None:
    names = [str(block.index) for block in members.indexed]
    first, second = (block.size for block in members.indexed)
    sides: dict[Key, int] = {(1, 1): 0, (-1, -1): first + second}  # a t + b u + constant >= 0
    for form in conjuncts(members.condition):
        if isinstance(form, Affine) and set(form.names) <= set(names):
            slope = tuple(map(form.coefficient, names))
            sides[slope] = min(form.constant, sides.get(slope, form.constant))
        elif form is not True:
            return None
    least, most = -sides.pop((1, 1)), sides.pop((-1, -1))
    if least == most:
        low, high = max(0, most - second), min(first, most)
        for (a, b), constant in sides.items():
            slope_in_t, at_zero = a - b, constant + b * most
            if slope_in_t > 0:
                low = max(low, -(at_zero // slope_in_t))
            else:
                high = min(high, at_zero // -slope_in_t)
        return Layer(first, most, low, high) if low <= high else None
    flipped = (-1, 1) in sides
    centre = second if flipped else first
    radius = centre + sides.pop((-1, 1) if flipped else (1, -1), first + second - centre)
    best = max(0, centre - radius)
    if sides or not least <= best <= most:
        return None
    if members.layers is not None:
        most = min(most, best + members.layers)
    return Ball(centre, radius, most, flipped)
