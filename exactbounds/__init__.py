"""Exact probabilities, formulas and proofs for the combinatorial theory of overfitting.

`__init__.pyi` lists the public names. Each loads its module on first use, so a numeric call never
waits for SymPy or NumPy.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, _names = attach_stub(__name__, __file__)

_MODULES = {"bounds", "data", "errors", "experiments", "plots", "symbols"}
__all__ = [name for name in _names if name not in _MODULES]  # `symbols` would hide SymPy's
