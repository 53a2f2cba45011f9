"""The law of a family with numbers for all parameters, counted from its description."""

from exactbounds.laws.counted.routes import counted_law

__all__ = ["counted_law"]
