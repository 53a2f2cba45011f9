"""The order in which a paper writes terms and factors, which SymPy forgets."""

from collections.abc import Iterable

from exactbounds.claims import tree
from exactbounds.claims.tree import Node

_LEADING_SYMBOLS = ("L", "ell", "k", "n", "m", "m0", "m1", "m2", "D", "D2", "r", "rho", "h")
_FUNCTIONS_IN_A_PRODUCT = ("factorial", "C", "h", "H")

_Key = tuple[tuple[int, int, str], ...]


def ordered_terms(terms: Iterable[Node]) -> list[Node]:
    """As in `L - d - 1`, `m + 1 - eps*k`, `n**2 - n + 1` and `1 - x`."""
    found = sorted(terms, key=_term_key)
    first = next((i for i, term in enumerate(found) if not isinstance(term, tree.Neg)), 0)
    return [found[first], *found[:first], *found[first + 1 :]]


def ordered_factors(factors: Iterable[Node]) -> list[Node]:
    """As in `2*eps*(L - ell)*C(m, s)*H(...)*Iverson(...)*Sum(...)`."""
    return sorted(factors, key=lambda factor: (_factor_rank(factor), _spelling(factor)))


def _term_key(term: Node) -> tuple[bool, bool, int, bool, bool, _Key]:
    size = term.operand if isinstance(term, tree.Neg) else term
    parts = list(tree.walk(size))
    simple = not any(isinstance(part, tree.Call | tree.Fold) for part in parts)
    return (
        simple and tree.Symbol("eps") in parts,
        not any(isinstance(part, tree.Symbol) for part in parts),
        -max(map(_degree, parts)) if simple else -1,
        not any(isinstance(part, tree.Fold) for part in parts),
        size is not term,
        _spelling(size),
    )


def _degree(node: Node) -> int:
    if isinstance(node, tree.Pow) and isinstance(node.exponent, tree.Num):
        return node.exponent.value
    return 1


def _factor_rank(factor: Node) -> tuple[int, int]:
    match factor:
        case tree.Num():
            return 0, 0
        case tree.Symbol(name):
            return 1, name != "eps"
        case tree.Pow(base):
            return _factor_rank(base)
        case tree.Call(name) if name in _FUNCTIONS_IN_A_PRODUCT:
            return 3, _FUNCTIONS_IN_A_PRODUCT.index(name)
        case tree.Iverson():
            return 4, 0
    holds_a_fold = any(isinstance(part, tree.Fold) for part in tree.walk(factor))
    return (5, isinstance(factor, tree.Fold)) if holds_a_fold else (2, 0)


def _spelling(node: Node) -> _Key:
    """The symbols from left to right, the paper's main ones first, and then the numbers."""
    symbols, numbers = [], []
    for part in tree.walk(node):
        if isinstance(part, tree.Symbol):
            name = tree.name_key(part.name)
            rank = (
                _LEADING_SYMBOLS.index(name) if name in _LEADING_SYMBOLS else len(_LEADING_SYMBOLS)
            )
            symbols.append((1, rank, name))
        elif isinstance(part, tree.Num):
            numbers.append((0, part.value, ""))
    return (*symbols, *numbers)
