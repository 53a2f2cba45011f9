"""C, h and H for numbers or symbols, and the value and the LaTeX of any formula.

With numbers alone nothing here imports SymPy.
"""

from collections.abc import Mapping
from numbers import Rational
from typing import Any

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import standard_name
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, of_type
from exactbounds.exact.binomials import binomial
from exactbounds.exact.rationals import fraction, integer, rational
from exactbounds.exact.tails import mass, tail
from exactbounds.printing.style import ARTICLE_WIDTH, Style
from exactbounds.symbolic.coercion import as_quantity, as_tree, is_sympy, own_symbols


def C(n: Any, r: Any) -> Any:
    """The binomial coefficient, which is 0 unless 0 <= r <= n.

    Integers give a Fraction. A symbol, as SymPy or as claim text, gives a SymPy expression.

    >>> C(5, 2), C(-1, 2), C("L - d", "ell")
    (Fraction(10, 1), Fraction(0, 1), C(L - d, ell))
    """
    if (found := _expression("C", n, r)) is not None:
        return found
    return fraction(binomial(*_integers(n=n, r=r)))


def h(L: Any, ell: Any, m: Any, s: Any) -> Any:
    """The hypergeometric term C(m, s) C(L - m, ell - s) / C(L, ell), and 0 if C(L, ell) is.

    It is the probability that s of an algorithm's m errors fall in training (Vorontsov 2009, 2.1).

    >>> h(4, 2, 2, 1)
    Fraction(2, 3)
    """
    if (found := _expression("h", L, ell, m, s)) is not None:
        return found
    return fraction(mass(*_integers(L=L, ell=ell, m=m, s=s)))


def H(L: Any, ell: Any, m: Any, z: Any) -> Any:
    """The hypergeometric tail: the sum of h(L, ell, m, s) over the integers 0 <= s <= z.

    >>> H(4, 2, 2, "3/2"), H("L", "ell", "m", "z")
    (Fraction(5, 6), H(L, ell, m, z))
    """
    if (found := _expression("H", L, ell, m, z)) is not None:
        return found
    top = rational(_number(z), "z")
    return fraction(tail(*_integers(L=L, ell=ell, m=m, z=top.numerator // top.denominator)))


def _is_formula(value: object) -> bool:
    return type(value) is not int and (isinstance(value, str | Node) or is_sympy(value))


def _expression(name: str, *arguments: Any) -> Any:
    """The SymPy expression of this call, or None if no argument has a symbol."""
    if not any(_is_formula(value) and tree.free_symbols(as_tree(value)) for value in arguments):
        return None
    from exactbounds.symbolic import conversion, objects

    own, role = own_symbols(*arguments), f"an argument of {name}"
    parts = (conversion.to_sympy(as_quantity(value, role), own) for value in arguments)
    return getattr(objects, name)(*parts)


def _number(value: object) -> object:
    return evaluate(value) if _is_formula(value) else value


def _integers(**values: object) -> list[int]:
    return [integer(_number(value), name) for name, value in values.items()]


def evaluate(formula: Any, point: Mapping[Any, Any] | None = None, /, **values: Any) -> Any:
    """The exact value of claim text, a tree or a SymPy expression where its symbols are numbers.

    Symbols are matched by name; a name that the formula lacks is ignored. The result is a
    Fraction, a bool for a relation, or an exact SymPy number if exp, log or sqrt make it
    irrational. `UndefinedError` says that there is no value, as at a division by zero.

    >>> evaluate("H(L, ell, m, ell/L*(m - eps*(L - ell)))", L=50, ell=25, m=7, eps=0.28)
    Fraction(19, 3948)
    """
    node = as_tree(formula)
    point = of_type({} if point is None else point, Mapping, "the point", "a dictionary")
    given = _by_key(point) | _by_key(values)
    for name, definition in _definitions(node):
        if _key(name) not in given:
            node = tree.substitute(node, {name: definition})
    evaluator = compiled(node)
    at = {n: rational(given[_key(n)], n) for n in evaluator.symbols if _key(n) in given}
    if missing := evaluator.symbols - at.keys():
        raise InputError(f"no value is given for {', '.join(sorted(missing))}")
    value = evaluator({name: int(x) if x.denominator == 1 else x for name, x in at.items()})
    if tree.is_relation(node):
        return bool(value)
    if isinstance(value, Rational):
        return fraction(value)
    closed = tree.substitute(node, {name: tree.number(x) for name, x in at.items()})
    return closed._sympy_().doit()


def _key(name: object) -> str:
    return tree.name_key(standard_name(str(name)))


def _by_key(values: Mapping[Any, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in values.items():
        if found.setdefault(_key(name), value) != value:
            raise InputError(f"{name} is given two values, under two spellings")
    return found


def _definitions(node: Node) -> list[tuple[str, Node]]:
    """Each `name == value` among the hypotheses that were read with the tree, such as k's."""
    found = []
    for hypothesis in node.given:
        match hypothesis:
            case tree.Compare((tree.Symbol(name), value), ("==",)):
                found.append((name, value))
    return sorted(found, key=lambda definition: definition[0] == "k")  # others may bring k in


def latex(
    formula: Any,
    style: str = "C",
    *,
    left: str = "",
    letters: Mapping[Any, str] | None = None,
    macros: Mapping[str, str] | None = None,
    language: str = "en",
    abbreviate: bool = True,
    width: float = ARTICLE_WIDTH,
) -> str:
    r"""Write a formula as a paper would, to go between `\[` and `\]`. It needs amsmath.

    - `style`: "C" for C_L^\ell, or "binom".
    - `left`: LaTeX to put before an equals sign, such as `Q_\varepsilon`.
    - `letters`: your own LaTeX for a symbol, such as `{"ell": "l"}`.
    - `macros`: your own for C, H or h, such as `{"C": r"\CC_{#1}^{#2}"}`.
    - `language`: "en" or "ru".
    - `abbreviate`: write k for L - ell and name a repeated threshold, in a "where" line.
    - `width`: the line in points, at a font size of 10; a longer formula is broken into rows.

    >>> print(latex("C(L - d, L - ell)/C(L, ell)", style="binom"))
    \frac{\binom{L - d}{k}}{\binom{L}{\ell}}, \quad \text{where } k = L - \ell
    """
    from exactbounds.printing import latex as printing

    chosen = Style(style, letters or {}, macros or {}, language, abbreviate, width)
    return printing.formula(as_tree(formula), chosen, of_type(left, str, "left", "LaTeX text"))
