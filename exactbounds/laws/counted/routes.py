"""Choosing the route to a family's law, by the shape of its description."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple, cast

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.exact.splits import Splits
from exactbounds.families.description import Description
from exactbounds.families.members import Members
from exactbounds.families.model import Family
from exactbounds.laws.counted.forms import (
    Ball,
    Form,
    Interval,
    Layer,
    Pair,
    Parts,
    Shape,
    Star,
    Stars,
)
from exactbounds.laws.counted.law import Setting
from exactbounds.laws.counted.shapes import shape_of
from exactbounds.laws.law import Law

_ROUTES: dict[type, tuple[str, str]] = {
    Stars: ("stars", "StarLaw"),
    Interval: ("interval", "interval_law"),
    Pair: ("pair", "PairLaw"),
    Ball: ("ball", "BallLaw"),
    Layer: ("layer", "LayerLaw"),
    Parts: ("general", "general_law"),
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
        from exactbounds.laws.counted.by_matrix import LawByMatrix

        return LawByMatrix(family, splits, method)
    fixed_errors = int(plan.fixed_objects(values)) + shape.errors
    route = _loaded(*_route(shape.form, method == "randomized"))
    return route(Setting(family, splits, method, shape, fixed_errors))


def _route(form: Form, randomized: bool) -> tuple[str, str]:
    """The module and the name of what makes the law."""
    if isinstance(form, Stars) and randomized:
        match form:
            case Stars([Star([_], step=1)]):
                return "random_chains", "RandomChainLaw"
            case Stars([Star([first, second], step=1)]) if first and second:
                return "random_chains", "TwoRandomChainsLaw"
            case Stars([Star(step=1)]):
                return "random_chains", "RandomChainsLaw"
            case Stars(cap=cap) if cap:
                return "truncated", "RandomTruncatedLaw"
    return _ROUTES[type(form)]


@cache
def _loaded(module: str, name: str) -> Callable[[Setting], Law]:
    """A command loads only the route that it takes."""
    return cast(Callable[[Setting], Law], getattr(import_module(f"{__package__}.{module}"), name))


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
