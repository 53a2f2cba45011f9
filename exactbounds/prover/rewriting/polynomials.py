"""Polynomials with rational coefficients, in symbols and in atoms such as Max(t, u).

They are not the kernel's polynomials. Most are short affine rows that are hashed and compared far
more often than multiplied, and a substitution has to reach inside their atoms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import gcd, lcm, prod
from typing import Literal, TypeAlias

from flint import fmpz_mpoly_ctx

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.printing.ordering import positive_first

Number: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[str, ...]
"""Sorted names, each as often as its power."""

Kind: TypeAlias = Literal[
    "Iverson", "Max", "Min", "floor", "power", "C", "H", "tail", "count", "integer", "opaque"
]
"""What is known of an atom. From "H" on, it is a tree that is only ever substituted into: the tail
H, the bracket [s <= z] inside a written-out H, an integer >= 0, an integer, or any number."""

_WRITTEN_FIRST = ("L", "ell", "m")


class Atom(str):
    """A function of polynomials, which acts as a variable. It is named by its text and its kind."""

    kind: Kind
    node: Node
    arguments: tuple[Polynomial, ...]
    rebuild: Callable[..., Polynomial]
    names: frozenset[str]


def atom(
    kind: Kind, node: Node, arguments: Sequence[Polynomial], rebuild: Callable[..., Polynomial]
) -> Polynomial:
    """The polynomial of one atom. `rebuild` gives the same function of other arguments."""
    name = Atom(f"{node} {kind:7}")
    name.kind, name.node, name.arguments, name.rebuild = kind, node, tuple(arguments), rebuild
    name.names = frozenset().union(*(argument.names for argument in arguments))
    return symbol(name)


class Polynomial:
    """An immutable sparse polynomial. As a row of a region it means `polynomial >= 0`.

    >>> d, L = symbol("d"), symbol("L")
    >>> (L - d - 1) * 2, ((d + 1) * (d + 2) / 2).factored()
    (2*L - 2*d - 2, (Fraction(1, 2), (d + 1, d + 2)))
    """

    def __init__(self, terms: Iterable[tuple[Monomial, Number]] = ()) -> None:
        total: dict[Monomial, Number] = {}
        for monomial, c in terms:
            total[monomial] = total.get(monomial, 0) + c
        self.terms: tuple[tuple[Monomial, Number], ...] = tuple(
            sorted([(m, c.numerator if c.denominator == 1 else c) for m, c in total.items() if c])
        )
        self.constant: Number = self.terms[0][1] if total.get(()) else 0
        self.direction = self.terms[1:] if self.constant else self.terms  # all but the constant
        self._hash = hash(self.terms)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __lt__(self, other: Polynomial) -> bool:
        return self.terms < other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Polynomial | Number) -> Polynomial:
        return _added(self, other)

    def __mul__(self, other: Polynomial | Number) -> Polynomial:
        if not isinstance(other, Polynomial):
            return self if other == 1 else _scaled(self, other)
        return Polynomial(
            (tuple(sorted(m + n)), c * e) for m, c in self.terms for n, e in other.terms
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Polynomial:
        return _scaled(self, -1)

    def __sub__(self, other: Polynomial | Number) -> Polynomial:
        return _added(self, -other)

    def __rsub__(self, other: Number) -> Polynomial:
        return -self + other

    def __truediv__(self, other: Number) -> Polynomial:
        return self * Fraction(1, other)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The symbols and atoms that the polynomial is in."""
        return tuple(sorted({name for monomial, _ in self.terms for name in monomial}))

    @cached_property
    def names(self) -> frozenset[str]:
        """The variables, and everything inside the atoms."""
        inner = (name.names for name in self.variables if isinstance(name, Atom))
        return frozenset(self.variables).union(*inner)

    @property
    def lone_atom(self) -> Atom | None:
        """The atom that the polynomial consists of, if it is nothing more."""
        match self.terms:
            case (((Atom() as name,), 1),):
                return name
        return None

    @cached_property
    def complement(self) -> Polynomial:
        """The row that holds at exactly the integer points where this one fails."""
        return -self - 1

    def hides(self, name: str) -> bool:
        """Whether the name occurs inside an atom."""
        return any(isinstance(v, Atom) and name in v.names for v in self.variables)

    def slope(self, name: str) -> Number | None:
        """c if the polynomial is c * name + something without the name; otherwise None."""
        if name not in self.names:
            return 0
        found = [(monomial, c) for monomial, c in self.terms if name in monomial]
        if self.hides(name) or len(found) != 1 or len(found[0][0]) != 1:
            return None
        return found[0][1]

    def solved(self, name: str) -> Polynomial | None:
        """The value of the name that makes the polynomial 0, if its slope is 1 or -1."""
        return _solved(self, name) if name in self.names else None

    def substitute(self, values: Mapping[str, Polynomial]) -> Polynomial:
        """Put polynomials for symbols or atoms, all at once."""
        used = tuple(item for item in values.items() if item[0] in self.names)
        return _substituted(self, used) if used else self

    def divided(self, root: Polynomial, name: str) -> tuple[Polynomial, Polynomial]:
        """(q, r) with self = q * (name - root) + r and r free of the name, which no atom hides."""
        quotient, remainder = ZERO, ZERO
        degree = max((monomial.count(name) for monomial, _ in self.terms), default=0)
        for power in range(degree, -1, -1):
            layer = Polynomial(
                (tuple(v for v in m if v != name), c)
                for m, c in self.terms
                if m.count(name) == power
            )
            quotient, remainder = quotient * symbol(name) + remainder, remainder * root + layer
        return quotient, remainder

    @cached_property
    def content(self) -> Fraction:
        """The positive number that leaves coprime integers when divided out."""
        numbers = [c for _, c in self.terms] or [1]
        return Fraction(
            gcd(*(c.numerator for c in numbers)), lcm(*(c.denominator for c in numbers))
        )

    def factored(self) -> tuple[Fraction, tuple[Polynomial, ...]]:
        """A number and irreducible factors, with repeats, whose product is the polynomial."""
        return _factored(self)

    @cached_property
    def tree(self) -> Node:
        """What is added, then what is subtracted, each with the parameters first."""
        terms = sorted(self.terms, key=lambda t: (not t[0], t[1] < 0, sorted(map(_rank, t[0]))))
        return tree.add(positive_first(_term_tree(monomial, c) for monomial, c in terms))

    def __repr__(self) -> str:
        return str(self.tree)


def constant(value: Number) -> Polynomial:
    """A number as a polynomial."""
    return Polynomial([((), value)])


@lru_cache(maxsize=4096, typed=True)
def symbol(name: str) -> Polynomial:
    """One variable as a polynomial."""
    return Polynomial([((name,), 1)])


def total(parts: Iterable[Polynomial]) -> Polynomial:
    """The sum of any number of polynomials."""
    return Polynomial(term for part in parts for term in part.terms)


ZERO, ONE = constant(0), constant(1)


# The same few rows are shifted, compared and substituted into over and over.


@lru_cache(maxsize=20_000)
def _added(value: Polynomial, other: Polynomial | Number) -> Polynomial:
    more = other.terms if isinstance(other, Polynomial) else (((), other),)
    return Polynomial(value.terms + more)


@lru_cache(maxsize=20_000)
def _scaled(value: Polynomial, factor: Number) -> Polynomial:
    return Polynomial((m, c * factor) for m, c in value.terms)


@lru_cache(maxsize=20_000)
def _substituted(value: Polynomial, pairs: tuple[tuple[str, Polynomial], ...]) -> Polynomial:
    images = {name: _image(name, dict(pairs)) for name in value.variables}
    parts: list[tuple[Monomial, Number]] = []
    for monomial, c in value.terms:
        if len(monomial) == 1:
            parts += ((m, c * e) for m, e in images[monomial[0]].terms)
        else:
            parts += prod((images[name] for name in monomial), start=constant(c)).terms
    return Polynomial(parts)


def _image(name: str, values: Mapping[str, Polynomial]) -> Polynomial:
    if name in values:
        return values[name]
    if isinstance(name, Atom) and not name.names.isdisjoint(values):
        return name.rebuild(*(argument.substitute(values) for argument in name.arguments))
    return symbol(name)


@lru_cache(maxsize=20_000)
def _solved(value: Polynomial, name: str) -> Polynomial | None:
    slope = value.slope(name)
    return symbol(name) - value * slope if slope and abs(slope) == 1 else None


@lru_cache(maxsize=4096)
def _factored(value: Polynomial) -> tuple[Fraction, tuple[Polynomial, ...]]:
    names = sorted(value.variables, key=_rank)
    if not names:
        return Fraction(value.constant), ()
    ring = fmpz_mpoly_ctx.get(("x", len(names)), "lex")
    whole = {tuple(map(m.count, names)): int(c / value.content) for m, c in value.terms}
    sign, powers = ring.from_dict(whole).factor()
    factors = []
    for factor, power in powers:
        terms = (
            (tuple(sorted(n for n, e in zip(names, es, strict=True) for _ in range(e))), int(c))
            for es, c in factor.terms()
        )
        factors += [Polynomial(terms)] * int(power)
    return value.content * int(sign), tuple(sorted(factors))


def _rank(name: str) -> tuple[int, str]:
    """Sizes first, then other parameters, then summation indices, then atoms."""
    if isinstance(name, Atom):
        return len(_WRITTEN_FIRST) + 2, name
    if (letters := name.rstrip("_0123456789")) in _WRITTEN_FIRST:
        return _WRITTEN_FIRST.index(letters), name
    return len(_WRITTEN_FIRST) + (not name.isidentifier()), name


def _term_tree(monomial: Monomial, c: Number) -> Node:
    factors: list[Node] = [] if abs(c.numerator) == 1 else [tree.Num(abs(c.numerator))]
    for name in sorted(set(monomial), key=lambda v: (isinstance(v, Atom), v == "D", _rank(v))):
        node = name.node if isinstance(name, Atom) else tree.Symbol(name)
        factors.append(node if monomial.count(name) == 1 else node ** monomial.count(name))
    size = tree.multiply(factors) if c.denominator == 1 else tree.multiply(factors) / c.denominator
    return size if c > 0 else -size
