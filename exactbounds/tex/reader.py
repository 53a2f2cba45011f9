"""Atoms into the tree: terms, factors and brackets. What is not certain is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, linear_part
from exactbounds.claims.text import MAX_DEPTH
from exactbounds.claims.tree import Node
from exactbounds.errors import LimitError
from exactbounds.exact.rationals import rational
from exactbounds.tex import dots, folds, names, relations, vectors
from exactbounds.tex.atoms import Atom, Atoms, has_relation, items, lone, written
from exactbounds.tex.definitions import Definition, Glossary, glossary_of
from exactbounds.tex.values import Value, constant, each
from exactbounds.tex.vocabulary import ABOUT_SETS, DOTS, FUNCTIONS, OF_SETS, TIMES

MAX_STEPS = 200_000
_DERIVATIVE = re.compile(r"fraction\(d(\^\w)?[A-Zf]?, d[xyzt](\^\w)?\)")
UNDEFINED = "is neither defined nor a command that can be read"


@dataclass
class Notes:
    """What came to light while one formula was read."""

    given: list[Node] = field(default_factory=list)
    used: list[Definition] = field(default_factory=list)
    guessed_indices: list[Atom] = field(default_factory=list)
    steps: int = 0

    def mark(self) -> tuple[int, int]:
        """The present state, for `forget_since`."""
        return len(self.given), len(self.used)

    def forget_since(self, mark: tuple[int, int]) -> None:
        """Drop the notes of an attempt that came to nothing."""
        del self.given[mark[0] :], self.used[mark[1] :]


@dataclass(frozen=True)
class Reader:
    """The meaning that letters have at one place in a formula.

    `bound` holds the indices and parameters in force, `fixed` the letters that the caller has
    replaced throughout, and `variables` those that are known to be numbers, not functions.
    `dimension` is the number of coordinates of every vector, and `facts` hold at this place.
    """

    glossary: Glossary = field(default=glossary_of(()))
    variables: frozenset[str] = frozenset()
    fixed: Mapping[str, Node] = field(default_factory=dict)
    dimension: int | None = None
    sorted_sets: frozenset[str] = frozenset()
    bound: Mapping[str, Value] = field(default_factory=dict)
    indices: frozenset[str] = frozenset()
    facts: tuple[Affine, ...] = ()
    expanding: tuple[Definition, ...] = ()
    depth: int = 0
    notes: Notes = field(default_factory=Notes)

    def binding(self, values: Mapping[str, Value]) -> Reader:
        """The reader for which these letters have these values."""
        return replace(self, bound={**self.bound, **values})

    def afresh(self) -> Reader:
        """The same reader with no notes."""
        return replace(self, notes=Notes())

    def assuming(self, conditions: Iterable[Node]) -> Reader:
        """The reader for a place where these relations hold."""
        return replace(self, facts=(*self.facts, *linear_part(conditions)))

    def deeper(self, work: int) -> Reader:
        """The reader one level further in, unless a limit is passed."""
        self.notes.steps += work
        if self.notes.steps > MAX_STEPS:
            raise LimitError(f"written out, the formula is past the limit of {MAX_STEPS:,} symbols")
        if self.depth > MAX_DEPTH:
            raise LimitError(f"the formula is nested deeper than the limit of {MAX_DEPTH}")
        return replace(self, depth=self.depth + 1)

    def number(self, atoms: Atoms, near: Atom) -> Node:
        """An expression that is not a vector. `near` is blamed if there are no atoms."""
        value = self.value(atoms, near)
        if isinstance(value, tuple):
            raise atoms[0].error("a vector stands where a number is needed")
        return value

    def value(self, atoms: Atoms, near: Atom) -> Value:
        """An expression."""
        if not atoms:
            raise near.error(f"an expression is missing next to {near.text}")
        inner = self.deeper(len(atoms))
        terms: list[Value | Atom] = []
        for sign, run in _terms(vectors.written_out(inner, atoms)):
            if len(run) == 1 and run[0].is_sign(DOTS):
                terms.append(run[0])
            else:
                term = inner.product(run, sign or near)
                terms.append(each(tree.Neg, term) if sign and sign.text == "-" else term)
        return each(lambda *parts: tree.add(parts), *dots.filled(terms, tree.Sum))

    def product(self, atoms: Atoms, near: Atom) -> Value:
        """One term."""
        for position, atom in enumerate(atoms):
            if atom.is_sign("mod"):
                a, b = self.number(atoms[:position], atom), self.number(atoms[position + 1 :], atom)
                return a - b * tree.call("floor", a / b)
        _refuse_doubtful_bars(atoms)
        factors: list[Value | Atom] = []
        reader = self
        while atoms or not factors:
            if factors and atoms[0].is_sign(TIMES, "/"):
                near, atoms = atoms[0], atoms[1:]
                if near.text == "/":
                    reader = reader.deeper(1)
                    denominator, atoms = reader._denominator(atoms, near)
                    factors = [each(tree.Div, _multiplied(factors), denominator)]
                    continue
            if atoms and atoms[0].is_sign(DOTS):
                factors.append(atoms[0])
                atoms = atoms[1:]
            else:
                factor, atoms = reader.factor(atoms, near)
                factors.append(factor)
        return _multiplied(factors)

    def _denominator(self, atoms: Atoms, slash: Atom) -> tuple[Value, Atoms]:
        denominator, rest = self.factor(atoms, slash)
        if rest and not (rest[0].is_sign(TIMES, "/") or rest[0].is_fold):
            raise rest[0].error(r"a/bc may mean a/(bc) or (a/b)c; write brackets or \frac")
        return denominator, rest

    def factor(self, atoms: Atoms, near: Atom) -> tuple[Value, Atoms]:
        """The first factor, with its power and its factorial, and the atoms after it."""
        if not atoms:
            raise near.error(f"an expression is missing next to {near.text}")
        first = atoms[0]
        if first.is_fold or (first.kind == "function" and first.text[0] == "m" and first.sub):
            return folds.read(self.deeper(1), atoms)
        if first.is_sign("-"):
            return each(tree.Neg, self.deeper(1).product(atoms[1:], first)), ()
        if indicator := relations.indicator(self, atoms):
            return indicator
        if first.kind == "letter":
            value, power, rest = names.read(self, atoms)
        elif first.kind == "function":
            value, power, rest = self._function(atoms)
        else:
            value, power, rest = self._primary(atoms), first.sup, atoms[1:]
        value = self.raised(value, power)
        if rest and rest[0].is_sign("!"):
            is_double = bool(rest[1:]) and rest[1].is_sign("!") and not rest[0].sup
            product = _double_factorial if is_double else partial(tree.call, "factorial")
            value = self.raised(each(product, value), rest[is_double].sup)
            rest = rest[1 + is_double :]
        return value, rest

    def raised(self, base: Value, power: Atoms) -> Value:
        """The base under a superscript, if there is one. An underline makes a falling power."""
        if not power:
            return base
        if written(power) == "+":
            return each(lambda x: tree.call("Max", x, 0), base)
        if lone(power, "built") and power[0].text == "underline":
            count = self.number(power[0].parts[0], power[0])
            return each(lambda x: _falling_power(x, count), base)
        if (group := lone(power, "group")) and _is_a_bracketed_letter(group):
            raise group.error(f"^{{{group}}} may be a factorial power, a derivative or an index")
        exponent = self.number(power, power[0])
        return each(lambda x: _power(x, exponent), base)

    def _primary(self, atoms: Atoms) -> Value:
        atom = atoms[0]
        if atom.is_group("()", "[]") and written(atom.sub) == "+" and not atom.primes:
            return self.raised(self._group(atom), atom.sub)
        if atom.kind in ("number", "group", "built") and (atom.sub or atom.primes):
            raise atom.error("a subscript or a prime can be read only on a letter")
        if atom.kind == "number":
            _refuse_mixed_number(atoms)
            return tree.number(rational(atom.text))
        if atom.kind == "group":
            return self._group(atom)
        if atom.kind == "built" and atom.text == "cases":
            return relations.cases(self, atom)
        if atom.text == "binomial" and len(items(atom.parts[1])) > 1:
            return self._multinomial(atom)
        if atom.kind == "built" and atom.text in ("fraction", "binomial", "root"):
            if atom.text == "fraction" and _DERIVATIVE.fullmatch(str(replace(atom, sup=()))):
                raise atom.error("a derivative cannot be read")
            parts = [self.value(part, atom) for part in atom.parts]
            if atom.text == "fraction":
                return each(tree.Div, *parts)
            name = "C" if atom.text == "binomial" else "sqrt"
            return each(lambda *args: tree.call(name, *args), *parts)
        raise atom.error(why_unread(atom))

    def _multinomial(self, atom: Atom) -> Node:
        left = self.number(atom.parts[0], atom)
        factors = []
        for item in items(atom.parts[1]):
            factors.append(tree.call("C", left, size := self.number(item, atom)))
            left -= size
        if constant(left) != 0:
            raise atom.error("the parts of the multinomial coefficient do not add up to the whole")
        return tree.multiply(factors[:-1])

    def _group(self, group: Atom) -> Value:
        (inside,) = group.parts
        if group.is_group("()") and lone(inside, "built") and inside[0].text == "stack":
            return self.value((replace(inside[0], text="binomial"),), group)
        if group.is_group("||", "‖‖"):
            return names.in_bars(self, group)
        if group.is_group("[]") and relations.is_statement(inside):
            return tree.Iverson(relations.condition(self, inside, group))
        if len(items(inside)) > 1 or has_relation(inside):
            raise group.error(ABOUT_SETS if group.text == "{}" else f"{group} is not a number")
        if group.is_group("()", "[]", "{}") and not _is_integer_part(group):
            if group.text == "{}" and not any(atom.is_sign("+", "-") for atom in inside):
                raise group.error("braces here may be a set or a fractional part")
            return self.value(inside, group)
        if group.is_group("⌊⌋", "⌈⌉", "[]"):
            name = "ceiling" if group.text == "⌈⌉" else "floor"
            return each(lambda x: tree.call(name, x), self.value(inside, group))
        raise group.error(f"{group.text[0]} is closed by {group.text[1]}")

    def _function(self, atoms: Atoms) -> tuple[Value, Atoms, Atoms]:
        function, rest = atoms[0], atoms[1:]
        name, power = FUNCTIONS[function.text], function.sup
        if rest and rest[0].is_group("()", "[]", "{}"):
            if rest[0].sup and name not in ("Min", "Max"):
                raise rest[0].error(f"the power may belong to {function.text} or to its argument")
            arguments = [self.value(item, function) for item in items(rest[0].parts[0])]
            power, rest = power or rest[0].sup, rest[1:]
        else:
            argument, rest = self.deeper(1).factor(rest, function)
            arguments = [argument]
            if name in ("Min", "Max") or not _ends_argument(rest):
                raise function.error(f"it is not clear where the argument of {function.text} ends")
        if not arguments or (len(arguments) > 1 and name not in ("Min", "Max")):
            raise function.error(f"{function.text} has the wrong number of arguments")
        value = each(lambda *args: tree.Call(name, args), *arguments)
        if function.sub:
            if name != "log":
                raise function.error(f"{function.text} takes no subscript")
            value = each(tree.Div, value, tree.call("log", self.number(function.sub, function)))
        return value, power, rest


def why_unread(atom: Atom) -> str:
    """Why an atom cannot stand where a number is expected."""
    if atom.kind == "fault":
        return atom.text
    if atom.kind == "words":
        return f'the words "{atom.text}" stand where a number is needed'
    if atom.text == "stack":
        return "a column can be read only in round brackets, as a binomial"
    if atom.text in OF_SETS:
        return ABOUT_SETS
    if atom.text[0] in "()[]|‖⌊⌋⌈⌉" or atom.text in (r"\{", r"\}"):
        return "a bracket has no partner"
    if atom.text[0] == "\\" and not atom.is_relation:
        return f"{atom.text} {UNDEFINED}"
    return f"{atom.text} cannot be read here"


def _terms(atoms: Atoms) -> Iterable[tuple[Atom | None, Atoms]]:
    """Each term with the sign before it. A sign after an operator belongs to the next factor."""
    sign, start = None, 0
    for position, atom in enumerate(atoms):
        if not atom.is_sign("+", "-"):
            continue
        if atom.sub or atom.sup or atom.primes:
            raise atom.error(f"{atom.text} has a script")
        if position == 0 or not (atoms[position - 1].joins or atoms[position - 1].is_fold):
            yield from [(sign, atoms[start:position])] * (position > 0)
            sign, start = atom, position + 1
    yield sign, atoms[start:]


def _multiplied(factors: list[Value | Atom]) -> Value:
    return each(lambda *parts: tree.multiply(parts), *dots.filled(factors, tree.Product))


def _power(base: Node, exponent: Node) -> Node:
    half = tree.number(Fraction(1, 2))
    if base == names.EULER:
        return tree.call("exp", exponent)
    if exponent in (half, -half):
        return tree.call("sqrt", base) if exponent == half else 1 / tree.call("sqrt", base)
    return base**exponent


def _falling_power(base: Node, count: Node) -> Node:
    index = tree.fresh_name("i", tree.free_symbols(base))
    return tree.Product(base - tree.Symbol(index), index, tree.Num(0), count - 1)


def _double_factorial(n: Node) -> Node:
    index = tree.fresh_name("i", tree.free_symbols(n))
    last = tree.call("floor", (n - 1) / 2)
    return tree.Product(n - 2 * tree.Symbol(index), index, tree.Num(0), last)


def _is_integer_part(group: Atom) -> bool:
    """Whether it is like `[n/2]`, whose brackets would have nothing to group."""
    (inside,) = group.parts
    if group.text != "[]" or group.sup or any(atom.is_sign("+", "-") for atom in inside):
        return False
    if lone(inside, "built") and inside[0].text == "fraction":
        return bool(lone(inside[0].parts[1], "number"))
    return len(inside) > 2 and inside[-2].is_sign("/") and inside[-1].kind == "number"


def _is_a_bracketed_letter(group: Atom) -> bool:
    """Whether it is like `(k)`, whose brackets would have nothing to group."""
    return (
        group.is_group("()", "[]")
        and not group.sup
        and written(group.parts[0]).isalnum()
        and len(group.parts[0]) == 1
    )


def _ends_argument(rest: Atoms) -> bool:
    return not rest or rest[0].is_sign(TIMES) or rest[0].is_fold or rest[0].kind == "function"


def _refuse_doubtful_bars(atoms: Atoms) -> None:
    """`|2|x|-1|` has two readings, and the pairing of bars found the less likely one."""
    for group in [atom for atom in atoms if atom.is_group("||")][1:]:
        if group.parts[0] and group.parts[0][0].is_sign("+", "-") and group.is_guessed:
            raise group.error(r"these bars can be paired in two ways; write \left| and \right|")


def _refuse_mixed_number(atoms: Atoms) -> None:
    if len(atoms) < 2 or atoms[0].sup:
        return
    following = atoms[1]
    if following.kind == "number":
        raise following.error("two numbers stand side by side")
    if following.text == "fraction" and all(lone(part, "number") for part in following.parts):
        raise following.error(r"this may be a mixed number or a product; write \cdot or +")
