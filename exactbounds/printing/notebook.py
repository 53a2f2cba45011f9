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


def law_latex(L: int, ell: int, method: str) -> str:
    r"""What a numeric law shows: the question that it answers, which costs no computation.

    >>> print(law_latex(10, 4, "randomized"))
    $\displaystyle Q_\varepsilon = ... \text{randomized},\ L = 10,\ \ell = 4,\ k = 6$
    """
    delta = r"\frac{\text{control errors}}{k} - \frac{\text{training errors}}{\ell}"
    sizes = rf"\text{{{method}}},\ L = {L},\ \ell = {ell},\ k = {L - ell}"
    event = rf"\mathsf{{P}}\Bigl[{delta} \ge \varepsilon\Bigr]"
    return rf"$\displaystyle Q_\varepsilon = {event}, \quad {sizes}$"
