"""From a description and numbers to its members, with the work on trees done once.

Most parameters only shift linear constraints, so the condition is read with them left in. The
others are *rigid*: they count copies, or stand in a product or a function.
"""

from collections.abc import Mapping
from functools import lru_cache

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.families.blocks import NumericBlock
from exactbounds.families.conditions import as_condition, bounds_of, decided, mapped
from exactbounds.families.copies import written_out
from exactbounds.families.description import Description
from exactbounds.families.members import Members


def members_of(description: Description, values: Mapping[str, int]) -> Members:
    """The members of the family with these values, which must lie in its domain."""
    layout = _layout(description, *map(values.__getitem__, _rigid_parameters(description)))
    blocks = [
        NumericBlock(kind, index, int(size(values)), int(step(values)))
        for kind, index, size, step in layout.blocks
    ]
    bounds = bounds_of(blocks)
    condition = mapped(layout.condition, lambda form: decided(form, bounds, values))
    return Members(blocks, condition, values.get("layers"))


class _Layout:
    """The blocks and the condition, with numbers for the rigid parameters and no copies."""

    def __init__(self, description: Description, *numbers: int) -> None:
        values = dict(zip(_rigid_parameters(description), numbers, strict=True))
        where = description.where and tree.substitute(description.where, values)
        blocks, where = written_out([block.at(values) for block in description.blocks], where)
        self.blocks = [(b.kind, b.index, compiled(b.size), compiled(b.step)) for b in blocks]
        self.condition = True if where is None else as_condition(where)


_layout = lru_cache(maxsize=32)(_Layout)


@lru_cache(maxsize=256)
def _rigid_parameters(description: Description) -> tuple[str, ...]:
    names = tree.free_symbols(*(block.copies for block in description.blocks if block.copies))
    names |= _rigid_symbols(description.where) if description.where else frozenset()
    return tuple(name for name in description.parameters if name in names)


def _rigid_symbols(node: Node) -> frozenset[str]:
    if isinstance(node, tree.Symbol):
        return frozenset()
    if isinstance(node, tree.Add | tree.Neg | tree.Compare | tree.And | tree.Or | tree.Not):
        return frozenset().union(*map(_rigid_symbols, node.children))
    return tree.free_symbols(node)
