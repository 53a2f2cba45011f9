"""A SymPy expression as a tree.

Stock `binomial`, `Sum` and `Product` are read as the C, Sum and Product of claim text, and so
take our conventions: C(n, r) is 0 unless 0 <= r <= n, and reversed limits give an empty sum.
"""

from functools import lru_cache
from math import lcm
from typing import Any

import sympy

from exactbounds.claims import tree
from exactbounds.claims.text import MAX_DEPTH, standard_name
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError, UndefinedError
from exactbounds.exact.rationals import rational
from exactbounds.printing.ordering import chained, ordered_factors, ordered_terms

STOCK_FUNCTIONS = {
    name: getattr(sympy, name)
    for name in ("Min", "Max", "factorial", "floor", "ceiling", "Abs", "exp", "log")
}
"""The functions of claim text that mean the same in SymPy."""

_CALLS = {sympy.binomial: "C"} | {function: name for name, function in STOCK_FUNCTIONS.items()}
_SIGNS: dict[str, tree.Operator] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_DOUBLE_BITS = 53
_MAX_LEVELS = 2 * MAX_DEPTH  # one pair of brackets in claim text holds a sum of products


@lru_cache(maxsize=256, typed=True)
def from_sympy(expression: Any) -> Node:
    """The tree of a SymPy expression or relation, with its terms in a paper's order.

    >>> from exactbounds.symbols import L, d, ell
    >>> from_sympy(sympy.binomial(L - d - 1, ell) / (1 + d))
    C(L - d - 1, ell)/(d + 1)
    """
    _check_depth(expression)
    return _tree(_without_dummies(expression))


def symbol_name(symbol: Any) -> str:
    r"""The name in claim text of a SymPy symbol, which may be spelt as `ℓ`, `m'` or `\ell_{1}`."""
    name = standard_name("".join(c for c in symbol.name if c not in "\\{}"))
    if not name.isidentifier():
        raise InputError(f"the symbol {symbol.name!r} needs a name such as n, m_1 or m'")
    return name


def exact_number(value: Any) -> Any:
    """A Float as the decimal that it prints as; anything else unchanged."""
    if not value.is_Float:
        return value
    widened = value._prec > _DOUBLE_BITS and (value - float(value)).is_zero  # as `n(subs=...)` does
    number = rational(float(value) if widened else str(value))
    return sympy.Rational(int(number.numerator), int(number.denominator))


def declared_signs(expression: Any) -> tuple[Node, ...]:
    """One hypothesis for each free symbol that was created with a sign."""
    found = []
    for symbol in sorted(_without_dummies(expression).free_symbols, key=str):
        signs = (sign for word, sign in _SIGNS.items() if symbol.assumptions0.get(word))
        if sign := next(signs, None):
            found.append(tree.compare(_tree(symbol), sign, 0))
    return tuple(found)


def _check_depth(expression: Any) -> None:
    level = {expression}
    for _ in range(_MAX_LEVELS):
        level = {argument for part in level for argument in part.args}
        if not level:
            return
    raise LimitError(f"the formula is nested deeper than the limit of {MAX_DEPTH}")


def _without_dummies(expression: Any) -> Any:
    """Give each Dummy a name of its own, since a tree tells symbols apart by name alone."""
    symbols = expression.atoms(sympy.Symbol)
    dummies = sorted((s for s in symbols if s.is_Dummy), key=lambda dummy: dummy.dummy_index)
    taken = {symbol_name(symbol) for symbol in symbols.difference(dummies)}
    named = {}
    for dummy in dummies:
        taken.add(name := tree.fresh_name(symbol_name(dummy), taken))
        named[dummy] = sympy.Symbol(name, **dummy.assumptions0)
    return expression.xreplace(named)


@lru_cache(maxsize=4096, typed=True)
def _tree(expression: Any) -> Node:
    if isinstance(expression, sympy.Symbol):
        return tree.Symbol(symbol_name(expression))
    if expression.is_Rational or expression.is_Float:
        return tree.number(rational(expression))
    if isinstance(expression, sympy.logic.boolalg.Boolean):
        return _relation(expression)
    if expression.is_Add:
        return _sum(expression)
    if expression.is_Mul or expression.is_Pow:
        return _product(expression)
    if hasattr(expression, "claim_node"):  # one of ours
        node: Node = expression.claim_node(*map(_tree, expression.args))
        return node
    return _stock_function(expression)


def _sum(expression: Any) -> Node:
    """The terms, over their common denominator if SymPy has spread one over them all."""
    denominators = [getattr(term.as_coeff_Mul()[0], "q", 1) for term in expression.args]
    if max(denominators) > 1 and denominators.count(1) <= any(
        t.is_Integer for t in expression.args
    ):
        common = lcm(*denominators)
        return tree.add(ordered_terms(_tree(common * term) for term in expression.args)) / common
    return tree.add(ordered_terms(map(_tree, expression.args)))


def _product(expression: Any) -> Node:
    """A signed quotient of two products, with no negative powers."""
    above: list[Node] = []
    below: list[Node] = []
    negative = False
    for factor in sympy.Mul.make_args(expression):
        if factor.is_Rational or factor.is_Float:
            number = rational(factor)
            negative ^= number < 0
            above.append(tree.Num(abs(int(number.numerator))))
            below.append(tree.Num(int(number.denominator)))
        elif not factor.is_Pow:
            above.append(_tree(factor))
        elif _is_reciprocal(*factor.args):
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(factor.base, factor.exp))
    top, bottom = (
        tree.multiply(ordered_factors(factor for factor in side if factor != tree.Num(1)))
        for side in (above, below)
    )
    size = top if bottom == tree.Num(1) else top / bottom
    return -size if negative else size


def _is_reciprocal(base: Any, exponent: Any) -> bool:
    """Whether a power can go below the line; 0**(-n) cannot, since it is 0 for n < 0."""
    return bool(exponent.could_extract_minus_sign() and (exponent.is_Number or base.is_nonzero))


def _power(base: Any, exponent: Any) -> Node:
    exponent = exact_number(exponent)
    if not exponent.is_Rational or exponent.q == 1:
        return _tree(base) if exponent == 1 else _tree(base) ** _tree(exponent)
    if exponent.q != 2:
        raise InputError(f"an exponent must be an integer or half of one, not {exponent}")
    root = tree.call("sqrt", _tree(base))
    return root if exponent.p == 1 else root ** int(exponent.p)


def _relation(relation: Any) -> Node:
    match relation:
        case sympy.Rel(lhs=left, rel_op=operator, rhs=right):
            return tree.compare(_tree(left), operator, _tree(right))
        case sympy.And() | sympy.logic.boolalg.BooleanTrue():
            return tree.all_of(chained(map(_relation, relation.args)))
        case sympy.Or() | sympy.logic.boolalg.BooleanFalse():
            return tree.any_of(map(_relation, relation.args))
        case sympy.Not(args=(operand,)):
            return tree.Not(_relation(operand))
        case sympy.Implies() | sympy.Equivalent() | sympy.Xor() | sympy.ITE():
            return _relation(relation.to_nnf(simplify=False))
    raise InputError(f"expected a relation such as n >= 0, found {relation}")


def _stock_function(expression: Any) -> Node:
    arguments = expression.args
    if expression.func in _CALLS:
        nodes = [_tree(argument) for argument in arguments]
        if isinstance(expression, sympy.Min | sympy.Max):
            nodes = ordered_factors(nodes)
        if tree.FUNCTIONS[_CALLS[expression.func]] in (None, len(nodes)):
            return tree.call(_CALLS[expression.func], *nodes)
    match expression:
        case sympy.Sum() | sympy.Product():
            kind = tree.Sum if isinstance(expression, sympy.Sum) else tree.Product
            node = _tree(expression.function)
            for index, lo, hi in expression.limits:
                node = kind(node, symbol_name(index), _tree(lo), _tree(hi))
            return node
        case sympy.Piecewise():
            return _cases(arguments)
        case sympy.gamma():
            return tree.call("factorial", _tree(arguments[0] - 1))
        case sympy.KroneckerDelta():
            return tree.Iverson(tree.compare(_tree(arguments[0]), "==", _tree(arguments[1])))
        case sympy.Mod():
            value, modulus = map(_tree, arguments)
            return value - modulus * tree.call("floor", value / modulus)
        case sympy.UnevaluatedExpr():
            return _tree(arguments[0])
    if expression is sympy.E:
        return tree.call("exp", 1)
    if expression in (sympy.nan, sympy.zoo):
        raise UndefinedError(f"the formula has no value: it contains SymPy's {expression}")
    name = expression.func.__name__ if arguments else expression
    raise InputError(f"SymPy's {name} has no counterpart in claim text")


def _cases(branches: Any) -> Node:
    """A Piecewise as a sum over its branches, each switched on by an Iverson bracket."""
    if branches[-1].cond is not sympy.true:
        raise InputError("a Piecewise must end with a branch for all other cases, (value, True)")
    terms: list[Node] = []
    others = sympy.true
    for value, condition in branches:
        switch, node = tree.Iverson(_relation(others & condition)), _tree(value)
        others &= ~condition
        if any(isinstance(part, tree.Div | tree.Pow | tree.Call) for part in tree.walk(node)):
            # The branch may have no value where it is off, which only an empty sum excuses.
            index = tree.fresh_name("i", tree.free_symbols(node))
            terms.append(tree.Sum(node, index, tree.Num(1), switch))
        else:
            terms.append(node * switch)
    return tree.add(terms)
