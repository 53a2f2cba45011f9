"""P_a and Q from a symbolic system of rules, by Theorems 4.3 and 4.5 of Vorontsov 2009."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.affine import linear_part
from exactbounds.claims.ranges import summed_over
from exactbounds.claims.tidying import tidy
from exactbounds.claims.tree import Node, Symbol, call
from exactbounds.errors import UnfinishedError
from exactbounds.families.blocks import Block
from exactbounds.laws.generating.rules import Objects, Rule, Term


class _Neutral(NamedTuple):
    """One term in the letters of Theorem 4.5: c_av, L_av, ell_av, m_av, n(a) and n(a, X_av).

    L, ell and m count the neutral objects, which the term leaves free: all of them, those that
    must go to training, and those on which the algorithm errs.
    """

    coefficient: list[Node]
    L: Node
    ell: Node
    m: Node
    errors: Node
    trained_errors: Node


class SplitCounter:
    """Counts the splits of each rule, on a domain."""

    def __init__(self, blocks: Sequence[Block], L: Node, domain: Sequence[Node]) -> None:
        self.sizes = {block.index: block.objects for block in blocks if block.index}
        self.common = tree.add(block.objects for block in blocks if not block.index)
        self.L, self.ell, self.domain = L, Symbol("ell"), domain

    def P(self, rule: Rule) -> Node:
        """The sum over v of c_av C(L_av, ell_av) / C(L, ell), in the rule's indices."""
        return self._splits(rule, False) / call("C", self.L, self.ell)

    def Q(self, rules: Sequence[Rule]) -> Node:
        """The sum over a and v of c_av P_av H(L_av, ell_av, m_av, s_av(eps))."""
        total = tree.add(summed_over(self._splits(rule, True), rule.indices) for rule in rules)
        return total / call("C", self.L, self.ell)

    def _splits(self, rule: Rule, only_overfitted: bool) -> Node:
        """The number of splits that choose the rule's algorithm, or of those with delta >= eps."""
        terms = []
        for term in rule.terms({"eps", *tree.free_symbols(*self.domain)}):
            neutral = self._neutral(rule, term)
            factors = [f for f in neutral.coefficient if f != tree.number(-1)]
            negative = (len(neutral.coefficient) - len(factors)) % 2
            factors.append(call("C", neutral.L, neutral.ell))
            if only_overfitted:
                z = self.ell / self.L * (neutral.errors - Symbol("eps") * (self.L - self.ell))
                z = z if neutral.trained_errors == tree.Num(0) else z - neutral.trained_errors
                factors.append(call("H", neutral.L, neutral.ell, neutral.m, z))
            count = summed_over(tree.multiply(factors), term.indices)
            terms.append(-count if negative else count)
        return tree.add(terms)

    def _neutral(self, rule: Rule, term: Term) -> _Neutral:
        facts = linear_part([*self.domain, *(i.relation for i in (*rule.indices, *term.indices))])
        train, control = term.placed("train"), term.placed("control")
        counted = [Objects(name, tree.Num(1), self.sizes[name]) for name, _ in term.counted]
        fixed = [*train, *control, *counted]
        for a, b in combinations(fixed, 2):
            if a.block == b.block and tidy(_overlap(a, b), facts) != tree.Num(0):
                raise UnfinishedError(
                    f"Theorem 4.5 needs disjoint sets, and {rule.when} may repeat an object"
                )

        def errors_on(ranges: Sequence[Objects]) -> Node:
            return tree.add(
                _overlap(r, rule.errors[r.block]) for r in ranges if r.block in rule.errors
            )

        trained_errors = errors_on(train)
        for name, s in term.counted:
            own = rule.errors[name].size if name in rule.errors else tree.Num(0)
            if tidy(own - self.sizes[name], facts) == tree.Num(0):
                trained_errors += s
            elif tidy(own, facts) != tree.Num(0):
                raise UnfinishedError(f"exactly() needs errors on all of {name} or on none of it")
        errors = self.common + tree.add(objects.size for objects in rule.errors.values())
        training = tree.add([*(objects.size for objects in train), *(s for _, s in term.counted)])
        sizes = (
            self.L - tree.add(objects.size for objects in fixed),
            self.ell - training,
            errors - errors_on(fixed),
            errors,
            trained_errors,
        )
        subsets = [call("C", self.sizes[name], s) for name, s in term.counted]
        return _Neutral([*term.factors, *subsets], *(tidy(size, facts) for size in sizes))


def _overlap(a: Objects, b: Objects) -> Node:
    return Objects(a.block, call("Max", a.lo, b.lo), call("Min", a.hi, b.hi)).size
