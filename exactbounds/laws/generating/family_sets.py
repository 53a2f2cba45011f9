"""Generating and prohibiting sets with symbolic indices, for a family of any size."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from exactbounds.claims import tree
from exactbounds.claims.affine import linear_part
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.linear import is_empty
from exactbounds.claims.points import Space
from exactbounds.claims.text import parse
from exactbounds.claims.tidying import tidy
from exactbounds.errors import InputError, UnfinishedError
from exactbounds.families.model import Family
from exactbounds.laws.generating.formulas import SplitCounter
from exactbounds.laws.generating.reduction import Reduction
from exactbounds.laws.generating.rules import Rule, read_rule, require_known
from exactbounds.laws.generating.small_cases import SplitTester
from exactbounds.laws.law import checked_method
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Verdict
from exactbounds.symbolic.coercion import as_quantity, as_trees, own_symbols

_QUICK_L, _LARGEST_L, _MOST_CASES = 5, 9, 600


class FamilySets:
    """A system of rules, each saying on which splits some algorithms of a family are chosen.

    >>> import exactbounds as eb
    >>> sets = eb.generating_sets(eb.family("monotone-chain"))
    >>> sets.add("t[1..d]", when="control(t[1..d]) * train(t[d+1])", d="0..D-1")
    >>> sets.add("t[1..D]", when="control(t[1..D])")
    >>> sets.hypothesis().status
    'proved'
    >>> sets.P()[0]
    C(L - d - 1, ell - 1)/C(L, ell)
    """

    def __init__(self, family: Family, method: str = "pessimistic", given: Any = None) -> None:
        self.family, self.method = family, checked_method(method)
        if self.method == "randomized":
            raise InputError("sets for the randomized method are checked on a matrix; use matrix()")
        self._flat = family.flat()
        sizes = tidy(tree.substitute(parse("1 <= ell <= L - 1"), {"L": family.L}))
        self.domain = (sizes, *family.domain, *as_trees(given))
        self._known = frozenset({*family.parameters, "ell"})
        require_known(self.domain, self._known)
        if others := [each for each in self.domain if not tree.is_relation(each)]:
            raise InputError(f"given needs a comparison such as D >= 1, not {others[0]}")
        if is_empty(linear_part(self.domain)):
            raise InputError(f"the domain has no points: {', '.join(map(str, self.domain))}")
        self.rules: list[Rule] = []
        self._texts: list[str] = []
        self._counter = SplitCounter(self._flat.blocks, family.L, self.domain)

    def __str__(self) -> str:
        return "\n".join(self._texts)

    def add(self, errors: str, when: str, **indices: str) -> None:
        """State when the algorithm that errs on `errors`, and on the common errors, is chosen.

        Objects are named by their block's index: `t[d]`, `t[1..d]`, or `t` for the whole block.
        `when` is the indicator, made by +, -, * and Sum from `train(objects)`, `control(objects)`
        and `exactly(t, s)`, which stands for the sum over the s-subsets of t that could be its
        training part. A keyword such as `d="0..D-1"` states the rule for each d.
        """
        sizes = {block.index: block.objects for block in self._flat.blocks if block.index}
        self.rules.append(read_rule(errors, when, indices, sizes, self._known))
        each = "".join(f", for {name} = {limits}" for name, limits in indices.items())
        self._texts.append(f"[chosen errs on {errors or 'nothing else'}] = {when}{each}")

    def identity(self, seconds: float = 10) -> Verdict:
        """The verdict on identity (4.2): on every split the indicators add up to 1."""
        words = "on every split the indicators of the rules add up to 1"
        return self._decide(words, None, seconds)

    def hypothesis(self, seconds: float = 10) -> Verdict:
        """The verdict on the hypothesis itself, which implies identity (4.2).

        It is proved for all values of the parameters, or refuted on a split.
        """
        words = f"on every split the rules give the algorithm that the {self.method} method chooses"
        return self._decide(words, self.method, seconds)

    def _decide(self, words: str, method: str | None, seconds: float) -> Verdict:
        """Try the smallest cases, then a proof, then more cases. No method means (4.2) alone."""
        tester = SplitTester(self.family, self.rules, method)
        verdict = self._on_small_cases(words, tester, _QUICK_L)
        if verdict.status in ("refuted", "undefined"):
            return verdict
        try:
            return replace(
                self._proof(method, seconds), claim=words, given=self.domain, example=None
            )
        except UnfinishedError as obstacle:
            verdict = self._on_small_cases(words, tester, _LARGEST_L)
            return verdict if verdict.counterexample else replace(verdict, note=str(obstacle))

    def _proof(self, method: str | None, seconds: float) -> Verdict:
        """The proof of the claim about the statistics of a split, or an UnfinishedError."""
        if self.family.layers is not None:
            raise UnfinishedError("the proof does not follow layers=; state it as a condition")
        names = self._known.union(index.name for rule in self.rules for index in rule.indices)
        reduction = Reduction(self._flat, self.family.L, self.rules, names)
        claims = [*reduction.partition(), *(reduction.choice(method) if method else ())]
        claim, given = tree.all_of(dict.fromkeys(claims)), [*self.domain, *reduction.statistics()]
        verdict = prove(claim, given, seconds=seconds, integer=tree.free_symbols(claim, *given))
        if verdict.status != "proved":
            raise UnfinishedError("the claim about the statistics of a split was not proved")
        return verdict

    def _on_small_cases(self, words: str, tester: SplitTester, largest: int) -> Verdict:
        space = Space(
            self.domain, about=[tree.Symbol(name) for name in self._known], rationals=frozenset()
        )
        small = takewhile(lambda point: space.size(point) <= largest, space.integer_points())
        L, count = compiled(self.family.L), 0
        for point in islice((p for p in small if L(p) <= largest), _MOST_CASES):
            if failure := tester.failure(point):
                return Verdict(
                    failure.status, words, self.domain, counterexample=point, note=failure.story
                )
            count += 1
        if not count:
            return Verdict("unknown", words, self.domain)
        return Verdict.checked_on(words, self.domain, f"every split of the {count} smallest cases")

    def P(self) -> list[Any]:
        """For each rule, the probability of choosing its algorithm, by Lemmas 4.2 and 4.4.

        Like `Q`, it is what the rules imply; `hypothesis` says whether they are right.
        """
        from exactbounds.symbolic.conversion import to_sympy

        return [to_sympy(self._counter.P(rule)) for rule in self.rules]

    def Q(self, eps: Any = "eps") -> Any:
        """The probability of overfitting that the rules imply, by Theorems 4.3 and 4.5."""
        from exactbounds.symbolic.conversion import to_sympy

        Q = tree.substitute(self._counter.Q(self.rules), {"eps": as_quantity(eps, "eps")})
        return to_sympy(Q, own_symbols(eps))
