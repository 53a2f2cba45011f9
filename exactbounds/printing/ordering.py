"""The order in which a paper writes terms, factors and inequalities."""

from collections import Counter
from collections.abc import Iterable
from itertools import permutations

from exactbounds.claims import tree
from exactbounds.claims.tree import Node

_LEADING_SYMBOLS = ("L", "ell", "k", "m", "m0", "m1", "m2", "D", "D2", "r", "rho", "h", "n")
_FUNCTIONS_IN_A_PRODUCT = ("factorial", "C", "h", "H")
_MIRRORED: dict[str, tree.Operator] = {">": "<", ">=": "<="}

_Key = tuple[tuple[int, int, str], ...]


def positive_first(terms: Iterable[Node]) -> list[Node]:
    """The terms with the first positive one moved to the front: m - k, not -k + m."""
    found = list(terms)
    first = next((i for i, term in enumerate(found) if not isinstance(term, tree.Neg)), 0)
    return [*found[first : first + 1], *found[:first], *found[first + 1 :]]


def ordered_terms(terms: Iterable[Node]) -> list[Node]:
    """As in `L - d - 1`, `m + 1 - eps*k`, `n**2 - n + 1` and `1 - x`."""
    return positive_first(sorted(terms, key=_term_key))


def ordered_factors(factors: Iterable[Node]) -> list[Node]:
    """As in `2*eps*(L - ell)*C(m, s)*H(...)*Iverson(...)*Sum(...)`."""
    found = list(factors)
    ranks = [_factor_rank(factor) for factor in found]
    alike = Counter(ranks)

    def key(place: int) -> tuple[tuple[int, int], int, _Key]:
        spelling = _spelling(tree.walk(found[place])) if alike[ranks[place]] > 1 else ()
        return ranks[place], len(spelling), spelling

    return [found[place] for place in sorted(range(len(found)), key=key)]


def chained(relations: Iterable[Node]) -> list[Node]:
    """The same relations, with `b <= c` and `a < b` joined into `a < b <= c`."""
    found = list(relations)
    for first, second in permutations(range(len(found)), 2):
        left, right = _ascending(found[first]), _ascending(found[second])
        if left and right and _meet_at_a_symbol(left, right):
            sides, operators = left.sides + right.sides[1:], left.operators + right.operators
            found[first] = tree.Compare(sides, operators)
            del found[second]
            return chained(found)
    return found


def _meet_at_a_symbol(left: tree.Compare, right: tree.Compare) -> bool:
    return isinstance(left.sides[-1], tree.Symbol) and left.sides[-1] == right.sides[0]


def _ascending(relation: Node) -> tree.Compare | None:
    """A comparison written from its smallest side to its largest, if it can be."""
    if not isinstance(relation, tree.Compare) or "!=" in relation.operators:
        return None
    if relation.operators[0] not in _MIRRORED:
        return relation
    return tree.Compare(relation.sides[::-1], (_MIRRORED[relation.operators[0]],))


def _term_key(term: Node) -> tuple[int, int, bool, bool, _Key]:
    """Plain terms, then those with functions, then the constant, and last what is taken for eps."""
    size = term.operand if isinstance(term, tree.Neg) else term
    parts = list(tree.walk(size))
    negative = size is not term
    if any(isinstance(part, tree.Call | tree.Fold | tree.Iverson) for part in parts):
        is_single = not any(isinstance(part, tree.Fold) for part in parts)
        return 1, 0, is_single, negative, _spelling(parts)
    if not any(isinstance(part, tree.Symbol) for part in parts):
        return 2, 0, False, False, _spelling(parts)
    place = 3 if negative and tree.Symbol("eps") in parts else 0
    return place, -max(map(_degree, parts)), False, False, _spelling(parts)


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
        case tree.Fold():
            return 6, 0
    return (5, 0) if any(map(_counts, tree.walk(factor))) else (2, 0)


def _counts(node: Node) -> bool:
    if isinstance(node, tree.Call):
        return node.name in _FUNCTIONS_IN_A_PRODUCT
    return isinstance(node, tree.Fold | tree.Iverson)


def _spelling(parts: Iterable[Node]) -> _Key:
    """The symbols from left to right, the paper's main ones first, and then the numbers."""
    symbols, numbers = [], []
    for part in parts:
        if isinstance(part, tree.Symbol):
            name = tree.name_key(part.name)
            rank = (
                _LEADING_SYMBOLS.index(name) if name in _LEADING_SYMBOLS else len(_LEADING_SYMBOLS)
            )
            symbols.append((1, rank, name))
        elif isinstance(part, tree.Num):
            numbers.append((0, part.value, ""))
    return (*symbols, *numbers)
