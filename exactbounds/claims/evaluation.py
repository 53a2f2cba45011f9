"""The exact evaluator. It shares only the tree with the prover's kernel.

A tree is compiled once into straight-line instructions on a list of registers. Evaluation is
strict (nothing is skipped, not even behind a zero factor), so equal subtrees can share one
register, and whatever does not depend on an index is computed once, outside its sum.
"""

from __future__ import annotations

import operator
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from importlib import import_module
from typing import Any, TypeAlias

from gmpy2 import mpz

from exactbounds.claims import operations, tree
from exactbounds.claims.operations import Budget, Value
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError

INEXACT_FUNCTIONS = frozenset({"exp", "log", "sqrt"})

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
}
_BUDGET, _ZERO, _ONE = range(3)  # the first registers
_BLOCK = 32  # a longer sum is halved, so that numbers of like size meet
_MAX_GROWTH = 16  # a product of more numbers than this has its length measured

Registers: TypeAlias = list[Value]
Instruction: TypeAlias = tuple[int, Callable[..., Value], Any, int | None]
"""(result, operation, a, b) on two registers; with b None, `a` fetches the arguments."""


class Evaluator:
    """The value of one tree as a function of the point."""

    def __init__(self, node: Node) -> None:
        self.symbols = tree.free_symbols(node)
        self._compiler = _Compiler(self.symbols)
        self._result = self._compiler.register(node)
        self.is_exact = self._compiler.is_exact
        self._program = self._compiler.scope.before
        self._is_cheap = _BUDGET not in self._compiler.scope.reads

    def __call__(self, point: Mapping[str, Value], budget: Budget | None = None) -> Value:
        """The value where the symbols are these ints and `mpq`s.

        Raises `UndefinedError` where there is none, and `LimitError` past the budget.
        """
        registers = self._compiler.registers.copy()
        try:
            for name, register in self._compiler.symbols.items():
                registers[register] = point[name]
        except KeyError:
            missing = ", ".join(sorted(self.symbols - point.keys()))
            raise InputError(f"no value is given for {missing}") from None
        if budget is None and self._is_cheap:
            _run(self._program, registers)
            return registers[self._result]
        registers[_BUDGET] = budget or Budget()
        if self.is_exact:
            return self._value(registers)
        return _intervals().with_enough_precision(partial(self._value, registers))

    def _value(self, registers: Registers) -> Value:
        budget = registers[_BUDGET]
        budget.repeats = 1
        budget.spend(10 + len(self._program))
        _run(self._program, registers)
        return registers[self._result]


@lru_cache(maxsize=512)
def compiled(node: Node) -> Evaluator:
    """The evaluator of a tree, to be called at any number of points.

    >>> from exactbounds.claims.text import parse
    >>> row = compiled(parse("Sum(C(n, i)/(i + 1), (i, 0, n))"))
    >>> print(row({"n": 3}), row({"n": -3}))
    15/4 0
    """
    return Evaluator(node)


def _intervals() -> Any:
    return import_module("exactbounds.claims.intervals")  # python-flint is slow to load


def _run(program: list[Instruction], registers: Registers) -> None:
    for result, operation, a, b in program:
        if b is None:
            registers[result] = operation(*a(registers))
        else:
            registers[result] = operation(registers[a], registers[b])


@dataclass
class _Scope:
    """The instructions of one sum or product, or of the whole tree."""

    names: ChainMap[str, int]
    known: ChainMap[object, int] = field(default_factory=ChainMap)
    varying: set[int] = field(default_factory=set)  # the registers that depend on the index
    reads: set[int] = field(default_factory=set)
    before: list[Instruction] = field(default_factory=list)  # run once, unless the range is empty
    each: list[Instruction] = field(default_factory=list)  # run for each value of the index


@dataclass
class _Loop:
    """scale * (the sum or product of `term` over lo <= index <= hi); all five are registers."""

    scope: _Scope
    combine: Callable[[Value, Value], Value]
    empty: int
    index: int
    lo: int
    hi: int
    term: int
    scale: int

    def __call__(self, registers: Registers) -> Value:
        lo = operations.whole(registers[self.lo], "a lower limit")
        hi = operations.whole(registers[self.hi], "an upper limit")
        if hi < lo:
            return self.empty
        steps = 10 + len(self.scope.before) + (hi - lo + 1) * (2 + len(self.scope.each))
        registers[_BUDGET].spend(steps)
        _run(self.scope.before, registers)
        return self._over(registers, lo, hi, hi) * registers[self.scale]

    def _over(self, registers: Registers, first: int, last: int, end: int) -> Value:
        budget = registers[_BUDGET]
        if last - first >= _BLOCK:
            middle = (first + last) // 2
            left = self._over(registers, first, middle, end)
            right = self._over(registers, middle + 1, last, end)
            return operations.measured(budget, self.combine(left, right))
        total, repeats = mpz(self.empty), budget.repeats
        budget.repeats *= 1 + end - last
        for index in range(first, last + 1):
            registers[self.index] = index
            _run(self.scope.each, registers)
            total = self.combine(total, registers[self.term])
            if self.combine is operator.mul:
                operations.measured(budget, total)
        operations.measured(budget, total)
        budget.repeats = repeats
        return total


class _Compiler:
    """Gives each subtree a register, and emits the instructions that fill it."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self.registers: Registers = [None, 0, 1]
        self.symbols = {name: self._new() for name in symbols}
        self.scope = _Scope(ChainMap(self.symbols))
        self.is_exact = True
        self._constants = {0: _ZERO, 1: _ONE}
        self._growth: dict[int, int] = {}

    def register(self, node: Node) -> int:
        match node:
            case tree.Num(value):
                return self._constant(value)
            case tree.Symbol(name):
                return self.scope.names[name]
            case tree.Add(terms):
                return self._sum(terms)
            case tree.Mul() | tree.Div() | tree.Neg():
                return self._quotient(*self._factors(node))
            case tree.Fold():
                return self._fold(node)
        return self._applied(node, [self.register(child) for child in node.children])

    def _applied(self, node: Node, parts: list[int]) -> int:
        match node:
            case tree.Pow():
                return self._emit(operations.power, _BUDGET, *parts)
            case tree.Call(name) if name in INEXACT_FUNCTIONS:
                self.is_exact = False
                return self._emit(_intervals().FUNCTIONS[name], _BUDGET, *parts)
            case tree.Call(name) if name in operations.FUNCTIONS:
                return self._emit(operations.FUNCTIONS[name], _BUDGET, *parts)
            case tree.Iverson():
                return self._emit(operator.add, _ZERO, *parts)
            case tree.Not():
                return self._emit(operator.eq, _ZERO, *parts)
            case tree.Compare(_, signs):
                links = zip(map(_COMPARISONS.__getitem__, signs), parts, parts[1:], strict=False)
                return reduce(partial(self._emit, operator.and_), [self._emit(*x) for x in links])
            case tree.And() | tree.Or():
                join = operator.and_ if isinstance(node, tree.And) else operator.or_
                return reduce(partial(self._emit, join), parts)
        raise InputError(f"cannot evaluate {node}")

    def _new(self, value: Value = None) -> int:
        self.registers.append(value)
        return len(self.registers) - 1

    def _constant(self, value: int) -> int:
        if value not in self._constants:
            self._constants[value] = self._new(value if value.bit_length() < 64 else mpz(value))
        return self._constants[value]

    def _emit(self, operation: Callable[..., Value], *operands: int) -> int:
        key = (operation, operands)
        if (result := self.scope.known.get(key)) is None:
            fetch = operands if len(operands) == 2 else (operator.itemgetter(*operands), None)
            result = self.scope.known[key] = self._new()
            self._place((result, operation, fetch[0], fetch[1]), operands)
        return result

    def _place(self, instruction: Instruction, operands: Iterable[int]) -> None:
        self.scope.reads.update(operands)
        if self.scope.varying.isdisjoint(operands):
            self.scope.before.append(instruction)
        else:
            self.scope.each.append(instruction)
            self.scope.varying.add(instruction[0])

    def _arithmetic(self, operation: Callable[..., Value], a: int, b: int) -> int:
        result = self._emit(operation, a, b)
        growth = self._growth.get(a, 1) + self._growth.get(b, 1)
        if growth > _MAX_GROWTH:
            result, growth = self._emit(operations.measured, _BUDGET, result), _MAX_GROWTH // 2 + 1
        self._growth[result] = growth
        return result

    def _sum(self, terms: Iterable[Node]) -> int:
        signed = [
            (operator.sub, self.register(term.operand))
            if isinstance(term, tree.Neg)
            else (operator.add, self.register(term))
            for term in terms
        ]
        total = _ZERO
        for sign, part in sorted(signed, key=lambda term: term[1] in self.scope.varying):
            first = total == _ZERO and sign is operator.add
            total = part if first else self._arithmetic(sign, total, part)
        return total

    def _factors(self, node: Node) -> tuple[list[int], list[int]]:
        """The registers above and below the fraction bar."""
        match node:
            case tree.Mul(factors):
                tops, bottoms = zip(*self._paired(list(factors)), strict=True)
                return [r for top in tops for r in top], [r for bottom in bottoms for r in bottom]
            case tree.Div(numerator, denominator):
                top, bottom = self._factors(numerator)
                below = denominator.factors if isinstance(denominator, tree.Mul) else [denominator]
                return top, [*bottom, *map(self.register, below)]
            case tree.Neg(operand):
                top, bottom = self._factors(operand)
                return [self._constant(-1), *top], bottom
        return [self.register(node)], []

    def _paired(self, factors: list[Node]) -> Iterator[tuple[list[int], list[int]]]:
        """`_factors` of each, but C(n, r) and H(n, r, m, z) make one integer, with no gcd."""
        for tail in [node for node in factors if isinstance(node, tree.Call) and node.name == "H"]:
            if (total := tree.Call("C", tail.args[:2])) in factors:
                factors.remove(total)
                factors.remove(tail)
                place, parts = self._constant(len(self.registers)), map(self.register, tail.args)
                yield [self._emit(operations.tail_count, _BUDGET, place, *parts)], []
        yield from map(self._factors, factors)

    def _product(self, factors: list[int]) -> int:
        ordered = sorted(factors, key=self.scope.varying.__contains__) or [_ONE]
        if (half := len(ordered) // 2) > _MAX_GROWTH // 4:
            ordered = [self._product(ordered[:half]), self._product(ordered[half:])]
        return reduce(partial(self._arithmetic, operator.mul), ordered)

    def _quotient(self, top: list[int], bottom: list[int]) -> int:
        above = self._product(top)
        if not bottom:
            return above
        return self._arithmetic(operations.divide, above, self._product(bottom))

    def _fold(self, node: tree.Fold) -> int:
        outer, lo, hi = self.scope, self.register(node.lo), self.register(node.hi)
        index = self._new()
        names = outer.names.new_child({node.index: index})
        self.scope = inner = _Scope(names, outer.known.new_child(), {index})
        top, bottom = self._factors(node.body)
        if isinstance(node, tree.Sum):
            term = self._quotient(*([r for r in p if r in inner.varying] for p in (top, bottom)))
            fixed = ([r for r in part if r not in inner.varying] for part in (top, bottom))
            loop = _Loop(inner, operator.add, 0, index, lo, hi, term, self._quotient(*fixed))
        else:
            loop = _Loop(inner, operator.mul, 1, index, lo, hi, self._quotient(top, bottom), _ONE)
        self.scope, result = outer, self._new()
        reads = {_BUDGET, lo, hi, loop.term, loop.scale, *inner.reads}
        self._place((result, loop, lambda registers: (registers,), None), reads)
        return result
