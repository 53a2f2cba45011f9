"""Choosing the route to a family's law, by the shape of its description."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from importlib import import_module
from types import NoneType
from typing import Any, NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.exact.splits import Splits
from exactbounds.families.description import Description
from exactbounds.families.members import Members
from exactbounds.families.model import Family
from exactbounds.laws.counted.family_law import Setting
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
from exactbounds.laws.counted.shapes import shape_of
from exactbounds.laws.law import Law

_ROUTES: dict[type, tuple[str, str]] = {
    Stars: ("stars", "StarLaw"),
    Interval: ("interval", "interval_law"),
    Pair: ("pair", "PairLaw"),
    Ball: ("ball", "BallLaw"),
    Layer: ("layer", "LayerLaw"),
    Parts: ("general", "general_law"),
    NoneType: ("by_matrix", "LawByMatrix"),
}
_KEPT_ROUTES, _KEPT_SHAPES = 32, 256


@lru_cache(maxsize=_KEPT_ROUTES)
def route_of(family: Family, method: str) -> Callable[[Splits], Law]:
    """What makes the law of a family with numbers for all its parameters, given the splits."""
    values = family.require_numbers("counting the splits")
    plan = plan_for(family.description)
    fills_sample = plan.indexed_objects(values) == values["L"]
    label = (fills_sample, *map(values.get, plan.shaping))
    if (shape := plan.shapes.get(label)) is None:
        whole = family.members
        shape = shape_of(Members(whole.indexed, whole.condition, whole.layers), fills_sample)
        if len(plan.shapes) >= _KEPT_SHAPES:
            plan.shapes.clear()
        plan.shapes[label] = shape
    fixed_errors = int(plan.fixed_objects(values)) + shape.errors
    make = _loaded(*_route(shape.form, method == "randomized"))
    return partial(make, Setting(family, method, shape, fixed_errors))


def _route(form: Form | None, randomized: bool) -> tuple[str, str]:
    """The module and the name of what makes the law."""
    if isinstance(form, Stars) and randomized:
        match form:
            case Stars([Star(step=1)]):
                return "random_chains", "RandomChainsLaw"
            case Stars(cap=cap) if cap:
                return "truncated", "RandomTruncatedLaw"
    return _ROUTES[type(form)]


@cache
def _loaded(module: str, name: str) -> Any:
    """A command loads only the route that it takes."""
    return getattr(import_module(f"{__package__}.{module}"), name)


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
