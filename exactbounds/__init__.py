"""Exact probabilities, formulas and proofs for the combinatorial theory of overfitting.

Each name loads its module on first use, so a numeric call never waits for SymPy or NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactbounds.claims.text import parse as parse
    from exactbounds.errors import ExactboundsError as ExactboundsError
    from exactbounds.families.catalogue import family as family
    from exactbounds.families.model import Family as Family
    from exactbounds.laws.dispatch import overfitting as overfitting

_HOMES = {
    "ExactboundsError": "errors",
    "Family": "families.model",
    "family": "families.catalogue",
    "overfitting": "laws.dispatch",
    "parse": "claims.text",
}
_MODULES = ("bounds", "errors", "experiments", "plots", "symbols")

__all__ = [*_HOMES]


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_MODULES])
