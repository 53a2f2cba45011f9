"""C, h, H, Iverson, Sum and Product as SymPy objects that keep our conventions.

None derives from SymPy's `binomial`, `Sum` or `Product`, because `simplify` turns a subclass
back into its parent, whose value differs at a negative argument and at reversed limits.
Each prints and evaluates through its tree. What has no value becomes `nan`.
"""

from collections.abc import Mapping
from functools import lru_cache
from numbers import Rational
from typing import Any, ClassVar

import sympy
from sympy.printing.precedence import PRECEDENCE, PRECEDENCE_TRADITIONAL

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError, UndefinedError, UnfinishedError
from exactbounds.printing.latex import inline
from exactbounds.symbolic.letters import same_symbol
from exactbounds.symbolic.reading import exact_number, from_sympy, symbol_name

MAX_WRITTEN_TERMS = 100_000
"""`doit` writes a sum with symbols in it out term by term, up to this many."""


@lru_cache(maxsize=64)  # `n` asks for a value again at each higher precision
def exact_value(node: Node) -> Any:
    """The SymPy number of a tree without symbols; None if it is irrational, nan if undefined."""
    try:
        value = compiled(node)({})
    except UndefinedError:
        return sympy.nan
    if not isinstance(value, Rational):
        return None
    return sympy.Rational.from_coprime_ints(int(value.numerator), int(value.denominator))


def _tree_or_none(expression: Any) -> Node | None:
    """The tree, unless the user has put in something that claim text lacks, such as `sin`."""
    try:
        return from_sympy(expression)
    except InputError:
        return None


class _Object(sympy.Expr):  # type: ignore[misc]
    """What all six share: printing, and numbers that are exact first and rounded once."""

    is_commutative = True

    def _subs(self, old: Any, new: Any, **hints: Any) -> Any:
        return super()._subs(old, exact_number(new), **hints)

    def _eval_evalf(self, prec: int) -> Any:
        value = self.doit() if self.is_number else self
        return None if isinstance(value, _Object) else value._eval_evalf(prec)

    def _eval_is_zero(self) -> None:
        """Left open, so that SymPy's own queries never start a long computation."""

    _eval_is_extended_positive = _eval_is_extended_negative = _eval_is_zero

    def _eval_as_leading_term(self, x: Any, *_: Any, **__: Any) -> Any:
        """Refuse `limit` and `series`, which would take this for a smooth and bounded function."""
        if x in self.free_symbols:
            raise UnfinishedError(
                f"SymPy cannot take a limit or a series through {type(self).__name__}; "
                "eb.simplify may find a formula without it, and a law has limit()"
            )
        return self

    _eval_nseries = _eval_as_leading_term

    def _written_arguments(self) -> tuple[Any, ...]:
        return tuple(self.args)

    def _sympystr(self, printer: Any) -> str:
        if node := _tree_or_none(self):
            return str(node)
        return f"{type(self).__name__}({printer.stringify(self._written_arguments(), ', ')})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        if node := _tree_or_none(self):
            tex = inline(node)
        else:
            arguments = printer._print(self._written_arguments())
            tex = rf"\operatorname{{{type(self).__name__}}}{arguments}"
        return tex if exp is None else rf"\left({tex}\right)^{{{exp}}}"

    def _pythoncode(self, printer: Any) -> str:
        """The code for `lambdify`: a call of the exact evaluator."""
        symbols = sorted(self.free_symbols, key=sympy.default_sort_key)
        point = ", ".join(f"{symbol_name(s)!r}: {printer._print(s)}" for s in symbols)
        function = printer._module_format("exactbounds.symbolic.floats.float_value")
        return f"{function}({str(from_sympy(self))!r}, {{{point}}})"

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class _Function(_Object, sympy.Function):  # type: ignore[misc]
    is_nonnegative = True

    @classmethod
    def claim_node(cls, *arguments: Node) -> Node:
        """The tree of this function of these trees."""
        return tree.call(cls.__name__, *arguments)

    @classmethod
    def eval(cls, *arguments: Any) -> Any:
        """The value, once every argument is a number."""
        if any(argument in (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) for argument in arguments):
            return sympy.nan
        if any(argument.is_Float for argument in arguments):
            return cls(*map(exact_number, arguments))
        if not all(argument.is_number for argument in arguments):
            return None
        nodes = [node for argument in arguments if (node := _tree_or_none(argument))]
        return exact_value(cls.claim_node(*nodes)) if len(nodes) == len(arguments) else None


class C(_Function):
    """The binomial coefficient C(n, r), which is 0 unless 0 <= r <= n."""

    nargs = 2
    is_integer = True


class h(_Function):
    """The hypergeometric term h(L, ell, m, s)."""

    nargs = 4
    is_rational = True


class H(_Function):
    """The hypergeometric tail H(L, ell, m, z)."""

    nargs = 4
    is_rational = True


class Iverson(_Function):
    """1 where a relation holds, else 0."""

    nargs = 1
    is_integer = True

    @classmethod
    def claim_node(cls, *arguments: Node) -> Node:
        """The tree of the bracket around this relation."""
        return tree.Iverson(*arguments)

    @classmethod
    def eval(cls, *arguments: Any) -> Any:
        """The value, once the relation has no symbols."""
        (relation,) = arguments
        if isinstance(relation, sympy.Expr):
            raise InputError(f"Iverson needs a relation such as n >= 0, not {relation}")
        node = None if relation.free_symbols else _tree_or_none(relation)
        return exact_value(tree.Iverson(node)) if node else None

    def _eval_derivative(self, symbol: Any) -> None:
        """Left unevaluated: the chain rule would differentiate the relation."""


class _Fold(_Object):
    """A sum or product over lo <= index <= hi. Its arguments are (body, index, lo, hi)."""

    kind: ClassVar[type[tree.Fold]]
    operation: ClassVar[Any]

    def __new__(cls, body: Any, *limits: Any) -> Any:
        flat = limits[0] if len(limits) == 1 else limits
        body, index, lo, hi = (sympy.sympify(part, strict=True) for part in (body, *flat))
        if not index.is_Symbol:
            raise InputError(f"the index of a sum or product must be a symbol, not {index}")
        lo, hi = exact_number(lo), exact_number(hi)
        if any(limit.is_Number and not limit.is_Integer for limit in (lo, hi)):
            return sympy.nan
        if lo.is_Integer and hi.is_Integer and hi < lo:
            return cls.operation.identity
        return sympy.Expr.__new__(cls, body, index, lo, hi)

    @classmethod
    def claim_node(cls, body: Node, index: Node, lo: Node, hi: Node) -> Node:
        """The tree of this sum or product of these trees."""
        return cls.kind(body, str(index), lo, hi)

    @property
    def bound_symbols(self) -> list[Any]:
        """The index."""
        return [self.args[1]]

    @property
    def free_symbols(self) -> set[Any]:
        """The symbols of the limits, and those of the body other than the index."""
        body, index, lo, hi = self.args
        inner = {symbol for symbol in body.free_symbols if not same_symbol(symbol, index)}
        return inner.union(lo.free_symbols, hi.free_symbols)

    @property
    def is_number(self) -> bool:
        """Whether there are no free symbols."""
        return not self.free_symbols

    def doit(self, **hints: Any) -> Any:
        """The exact value; with symbols left but numbers as limits, the terms written out."""
        node = _tree_or_none(self) if self.is_number else None
        if node and (value := exact_value(node)) is not None:
            return value
        body, index, lo, hi = (argument.doit(**hints) for argument in self.args)
        if not (lo.is_Integer and hi.is_Integer):
            return self.func(body, index, lo, hi)
        if hi - lo >= MAX_WRITTEN_TERMS:
            raise LimitError(f"more than the limit of {MAX_WRITTEN_TERMS:,} terms to write out")
        return self.operation(*(body.subs(index, j).doit(**hints) for j in range(lo, hi + 1)))

    def _eval_subs(self, old: Any, new: Any) -> Any:
        body, index, lo, hi = self.args
        if not _mentions(old, index):
            if _mentions(new, index):
                body, index = self._renamed(new)
            body = body.subs(old, new)
        return self.func(body, index, lo.subs(old, new), hi.subs(old, new))

    def _xreplace(self, rule: Any) -> Any:
        body, index, lo, hi = self.args
        if not isinstance(rule, Mapping) or self in rule:
            return super()._xreplace(rule)
        if isinstance(name := rule.get(index), sympy.Symbol) and not _mentions(body, name):
            return super()._xreplace(rule)  # which is how SymPy renames an index
        inner = {old: new for old, new in rule.items() if not _mentions(old, index)}
        newcomers = sympy.Tuple(*(new for old, new in inner.items() if body.has(old)))
        if _mentions(newcomers, index):
            body, index = self._renamed(newcomers)
        parts = (body.xreplace(inner), index, lo.xreplace(rule), hi.xreplace(rule))
        return (self, False) if parts == self.args else (self.func(*parts), True)

    def _renamed(self, newcomer: Any) -> tuple[Any, Any]:
        """The body and the index, under a name that captures no symbol of `newcomer`."""
        body, index, *_ = self.args
        taken = {symbol_name(s) for s in body.atoms(sympy.Symbol) | newcomer.free_symbols}
        fresh = type(index)(tree.fresh_name(symbol_name(index), taken), integer=True)
        return body.subs(index, fresh), fresh

    def _written_arguments(self) -> tuple[Any, ...]:
        return self.args[0], self.args[1:]

    def _eval_is_real(self) -> bool | None:
        return self.args[0].is_real or None

    def _eval_is_integer(self) -> bool | None:
        return self.args[0].is_integer or None


def _mentions(expression: Any, index: Any) -> bool:
    return any(same_symbol(symbol, index) for symbol in getattr(expression, "free_symbols", ()))


class FiniteSum(_Fold):
    """`FiniteSum(term, (i, lo, hi))`, which is 0 when hi < lo."""

    kind, operation = tree.Sum, sympy.Add

    def _eval_derivative(self, symbol: Any) -> Any:
        body, index, lo, hi = self.args
        if symbol in lo.free_symbols | hi.free_symbols:
            return None
        return self.func(body.diff(symbol), index, lo, hi)


class FiniteProduct(_Fold):
    """`FiniteProduct(factor, (i, lo, hi))`, which is 1 when hi < lo."""

    kind, operation = tree.Product, sympy.Mul


# Under this precedence sympy.latex brackets a sum inside a product, and str does not.
PRECEDENCE_TRADITIONAL.update(FiniteSum=PRECEDENCE["Add"], FiniteProduct=PRECEDENCE["Add"])
