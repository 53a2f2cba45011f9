"""Choosing the route to a family's law, by the shape of its description."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.exact.splits import Splits
from exactbounds.families.description import Description
from exactbounds.families.members import Members
from exactbounds.families.model import Family
from exactbounds.laws.counted.ball import BallLaw
from exactbounds.laws.counted.by_matrix import LawByMatrix
from exactbounds.laws.counted.forms import Ball, Interval, Layer, Pair, Parts, Shape, Star, Stars
from exactbounds.laws.counted.general import GeneralLaw
from exactbounds.laws.counted.interval import interval_law
from exactbounds.laws.counted.law import Setting
from exactbounds.laws.counted.layer import LayerLaw
from exactbounds.laws.counted.pair import PairLaw
from exactbounds.laws.counted.random_chains import RandomChainLaw, RandomChainsLaw
from exactbounds.laws.counted.shapes import shape_of
from exactbounds.laws.counted.stars import StarLaw
from exactbounds.laws.counted.truncated import RandomTruncatedLaw
from exactbounds.laws.law import Law


def _star_law(setting: Setting) -> Law:
    if setting.method == "randomized":
        match setting.shape.form:
            case Stars([Star([_], step=1)]):
                return RandomChainLaw(setting)
            case Stars([Star(step=1)]):
                return RandomChainsLaw(setting)
            case Stars(cap=cap) if cap:
                return RandomTruncatedLaw(setting)
    return StarLaw(setting)


_ROUTES: dict[type, Callable[[Setting], Law]] = {
    Stars: _star_law,
    Interval: interval_law,
    Pair: PairLaw,
    Ball: BallLaw,
    Layer: LayerLaw,
    Parts: GeneralLaw,
}
_KEPT_SHAPES = 256


def counted_law(family: Family, splits: Splits, method: str) -> Law:
    """The law of a family that has numbers for all its parameters."""
    values = family.require_numbers("counting the splits")
    plan = plan_for(family.description)
    fills_sample = plan.indexed_objects(values) == splits.L
    label = (fills_sample, *map(values.get, plan.shaping))
    if (shape := plan.shapes.get(label)) is None:
        whole = family.members
        shape = shape_of(Members(whole.indexed, whole.condition, whole.layers), fills_sample)
        if len(plan.shapes) >= _KEPT_SHAPES:
            plan.shapes.clear()
        plan.shapes[label] = shape
    if shape.form is None:
        return LawByMatrix(family, splits, method)
    fixed_errors = int(plan.fixed_objects(values)) + shape.errors
    return _ROUTES[type(shape.form)](Setting(family, splits, method, shape, fixed_errors))


class Plan(NamedTuple):
    """What all families of one description share. The shape depends only on `shaping`."""

    fixed_objects: Callable[[Mapping[str, int]], int]
    indexed_objects: Callable[[Mapping[str, int]], int]
    shaping: tuple[str, ...]
    shapes: dict[tuple[int | None, ...], Shape]


@lru_cache(maxsize=64)
def plan_for(description: Description) -> Plan:
    """The plan of a description, with the shapes found so far."""
    indexed = tree.add(block.objects for block in description.blocks if block.index)
    fixed = tree.add(block.objects for block in description.blocks if not block.index)
    shaping = tree.free_symbols(indexed, *filter(None, [description.where]))
    return Plan(compiled(fixed), compiled(indexed), (*shaping, "layers"), {})
