"""A term: a product of whole binomials and a rational function, summed over a region."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from exactbounds.prover.rewriting.atoms import PIECEWISE
from exactbounds.prover.rewriting.emptiness import is_nonzero
from exactbounds.prover.rewriting.polynomials import ONE, Atom, Kind, Number, Polynomial, symbol
from exactbounds.prover.rewriting.regions import shadow
from exactbounds.prover.rewriting.rows import Rows, region


class Binomial(NamedTuple):
    """C(top, bottom), which is 0 unless 0 <= bottom <= top."""

    top: Polynomial
    bottom: Polynomial

    @property
    def support(self) -> Rows:
        """The region in which it is not 0."""
        return self.bottom, self.top - self.bottom

    def flipped(self) -> Binomial:
        """The same number, as C(top, top - bottom)."""
        return Binomial(self.top, self.top - self.bottom)

    def shifted(self, top: int, bottom: int) -> Binomial:
        """The binomial with these numbers added to its arguments."""
        return Binomial(self.top + top, self.bottom + bottom)

    def has(self, name: str) -> bool:
        """Whether it depends on the name."""
        return name in self.top.names or name in self.bottom.names


@dataclass(frozen=True)
class Term:
    """The sum, over the integer `variables` that satisfy `rows`, of

        coefficient * binomials / divisors * w(marks).

    w is a function that stays unknown, so an identity between terms holds for every w. The rows
    bound every variable, and no divisor is 0 where they hold.
    """

    variables: tuple[str, ...] = ()
    rows: Rows = ()
    coefficient: Polynomial = ONE
    binomials: tuple[Binomial, ...] = ()
    divisors: tuple[Polynomial, ...] = ()
    marks: tuple[Polynomial, ...] = ()

    @property
    def parts(self) -> tuple[Polynomial, ...]:
        """Every polynomial in the term."""
        return (*self.marks, *self.divisors, self.coefficient, *self.rows, *chain(*self.binomials))

    @cached_property
    def names(self) -> frozenset[str]:
        """Every symbol, variable and atom that occurs."""
        return frozenset().union(*[part.names for part in self.parts])

    @cached_property
    def support(self) -> Rows:
        """The region in which no binomial is 0."""
        return region(row for binomial in self.binomials for row in binomial.support)

    @cached_property
    def piecewise(self) -> list[Atom]:
        """The Iverson brackets, Max and Min, inner ones first."""
        atoms = (n for n in self.names if isinstance(n, Atom) and n.kind in PIECEWISE)
        return sorted(atoms, key=lambda name: (len(name), name))

    @cached_property
    def guards(self) -> Rows:
        """The rows that speak of no variable."""
        return tuple(row for row in self.rows if row.names.isdisjoint(self.variables))

    @property
    def shape(self) -> tuple[object, ...]:
        """Everything but the coefficient and the rows."""
        return self.variables, self.binomials, self.divisors, self.marks

    def moving(self, variable: str) -> list[Binomial]:
        """The binomials that depend on the variable."""
        return [binomial for binomial in self.binomials if binomial.has(variable)]

    def has_atom(self, *kinds: Kind) -> bool:
        """Whether an atom of one of these kinds occurs."""
        return any(isinstance(name, Atom) and name.kind in kinds for name in self.names)

    def is_defined(self, context: Rows) -> bool:
        """Whether the divisors were shown not to be 0 in the context and the rows."""
        return all(is_nonzero(divisor, context + self.rows) for divisor in self.divisors)

    def with_shadow(self, variable: str, context: Rows) -> Term:
        """The same term, with the rows that must stay when those on the variable are taken out."""
        outer = context + self.unbounded(variable).rows
        safe = all(variable in d.names or is_nonzero(d, outer) for d in self.divisors)
        rows = shadow(self.rows, variable)
        return self.where(*(r for r in rows if not (safe and r.names.isdisjoint(self.variables))))

    def mapped(self, change: Callable[[Polynomial], Polynomial]) -> Term:
        """The term with each of its polynomials changed."""
        return Term(
            self.variables,
            tuple(map(change, self.rows)),
            change(self.coefficient),
            tuple(Binomial(change(top), change(bottom)) for top, bottom in self.binomials),
            tuple(map(change, self.divisors)),
            tuple(map(change, self.marks)),
        )

    def substitute(self, values: Mapping[str, Polynomial]) -> Term:
        """Put polynomials for names. The list of variables stays as it is."""
        if self.names.isdisjoint(values):
            return self
        return self.mapped(lambda part: part.substitute(values))

    def at(self, variable: str, value: Polynomial) -> Term:
        """The part of the sum in which the variable has this value."""
        return self.without(variable).substitute({variable: value})

    def without(self, variable: str) -> Term:
        """The term, no longer summed over the variable."""
        return replace(self, variables=tuple(v for v in self.variables if v != variable))

    def renamed(self, order: Iterable[str], prefix: str = "#") -> Term:
        """The term with its variables, in this order, called #0, #1 and so on."""
        names = {old: f"{prefix}{i}" for i, old in enumerate(order)}
        if not self.names.difference(names).isdisjoint(names.values()):
            return self.renamed(names, prefix + "'")  # a sum around this one has those names
        changed = {old: symbol(new) for old, new in names.items() if old != new}
        return replace(self.substitute(changed), variables=tuple(names.values()))

    def where(self, *rows: Polynomial) -> Term:
        """The part of the sum in which these rows hold too."""
        return replace(self, rows=self.rows + rows)

    def unbounded(self, variable: str) -> Term:
        """The term without its rows on the variable."""
        return replace(self, rows=tuple(row for row in self.rows if variable not in row.names))

    def scaled(self, factor: Polynomial | Number) -> Term:
        """The term times a factor, which may speak of its variables."""
        return replace(self, coefficient=self.coefficient * factor)

    def marked(self, *marks: Polynomial) -> Term:
        """The term with other marks."""
        return replace(self, marks=marks)

    def exchanged(self, old: Iterable[Binomial], *new: Binomial) -> Term:
        """The term with some binomials in place of others."""
        kept = list(self.binomials)
        for binomial in old:
            kept.remove(binomial)
        return replace(self, binomials=(*kept, *new))

    def __mul__(self, other: Term) -> Term:
        """One summand times the other, summed over the variables of both. Marks add up."""
        marks = self.marks or other.marks
        if self.marks and other.marks:
            marks = tuple(a + b for a, b in zip(self.marks, other.marks, strict=True))
        return Term(
            self.variables + other.variables,
            self.rows + other.rows,
            self.coefficient * other.coefficient,
            self.binomials + other.binomials,
            self.divisors + other.divisors,
            marks,
        )


def summed(variable: str, low: Polynomial, high: Polynomial) -> Term:
    """The sum of 1 over low <= variable <= high, to be multiplied by a summand."""
    return Term((variable,), (symbol(variable) - low, high - symbol(variable)))


def choose(top: Polynomial, bottom: Polynomial) -> Term:
    """One binomial as a term."""
    return Term(binomials=(Binomial(top, bottom),))


def product(first: Iterable[Term], second: Iterable[Term]) -> list[Term]:
    """The product of two sums of terms, each with variables of its own."""
    apart = [term.renamed(term.variables, "#'") for term in second]
    products = (a.renamed(a.variables) * b for a in first for b in apart)
    return [term.renamed(term.variables) for term in products]
