"""The symbols of our SymPy expressions."""

from typing import Any

import sympy

from exactbounds.claims.text import standard_name
from exactbounds.claims.tree import RATIONAL_SYMBOLS, name_key
from exactbounds.printing.style import Style
from exactbounds.symbolic.reading import exact_number


class Letter(sympy.Symbol):  # type: ignore[misc]
    """A symbol that `subs` finds by its name.

    To SymPy, `Symbol("L")` and `Symbol("L", integer=True)` differ, and `subs` with the wrong
    one silently does nothing. A letter answers to either, and to the text "L". A float put in
    its place means the decimal that it prints as, because Q jumps at exactly such values.

    >>> (3 * letter("eps")).subs("eps", 0.1)
    3/10
    """

    __slots__ = ()

    def _subs(self, old: Any, new: Any, **hints: Any) -> Any:
        return exact_number(new) if same_symbol(self, old) else self

    def _latex(self, printer: Any) -> str:
        return str(printer._settings["symbol_names"].get(self) or Style().letter(self.name))


def letter(name: str) -> Any:
    """Our symbol of this name: an integer, unless it is eps, z, x or y."""
    return Letter(name, rational=True) if name in RATIONAL_SYMBOLS else Letter(name, integer=True)


def same_symbol(one: Any, other: Any) -> bool:
    """Whether two SymPy objects are symbols that claim text would not tell apart."""
    if not all(isinstance(s, sympy.Symbol) and not s.is_Dummy for s in (one, other)):
        return bool(one == other)
    return name_key(standard_name(one.name)) == name_key(standard_name(other.name))
