"""The law of a family as formulas in its parameters, derived from its blocks."""

from exactbounds.laws.derived.formulas import Formulas
from exactbounds.laws.derived.law import DerivedLaw

__all__ = ["DerivedLaw", "Formulas"]
