"""The law of a family as formulas in its parameters, derived from its blocks.

axes, shapes, membership    the independent parts of a family, and their members
tallies, counting, optimum  the splits of one part, by what a method chooses on them
copies, structure           equal parts, and the whole family
naming, derivation          the counts of splits behind each formula
probability, formulas       those counts as probabilities
limits, law                 L going to infinity; the answers as SymPy expressions
certifying, theorem         the proofs about the formulas, and their statement
"""

from exactbounds.laws.derived.formulas import Formulas
from exactbounds.laws.derived.law import DerivedLaw

__all__ = ["DerivedLaw", "Formulas"]
