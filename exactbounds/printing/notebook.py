"""Formulas in Jupyter."""

from exactbounds.claims.tree import Node
from exactbounds.printing.latex import formula
from exactbounds.printing.style import Style

_NOTEBOOK = Style(width=500)


def notebook_latex(node: Node, left: str = "") -> str:
    r"""What a `_repr_latex_` method returns.

    >>> from exactbounds.claims.text import parse
    >>> print(notebook_latex(parse("C(L, ell)")))
    $\displaystyle C_{L}^{\ell}$
    """
    return rf"$\displaystyle {formula(node, _NOTEBOOK, left)}$"
