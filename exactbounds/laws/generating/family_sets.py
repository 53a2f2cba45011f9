"""Generating and prohibiting sets with symbolic indices, for a family of any size."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.points import Space
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, UnfinishedError
from exactbounds.families.model import Family
from exactbounds.laws.generating.formulas import Counter
from exactbounds.laws.generating.reduction import Reduction
from exactbounds.laws.generating.rules import Rule, read_rule
from exactbounds.laws.generating.small_cases import SplitTester
from exactbounds.laws.law import checked_method
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Verdict
from exactbounds.symbolic.coercion import as_tree, as_trees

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
        sizes = tree.substitute(parse("1 <= ell <= L - 1"), {"L": family.L})
        self.domain = (sizes, *family.domain, *as_trees(given))
        self._known = frozenset({*family.parameters, "ell"})
        self._check_symbols(self.domain, ())
        self.rules: list[Rule] = []
        self._texts: list[str] = []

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
        if clash := indices.keys() & (self._known | sizes.keys()):
            raise InputError(
                f"{min(clash)} already has a meaning; use another letter for the index"
            )
        rule = read_rule(errors, when, indices, sizes)
        limits = [n for _, *ends in (*rule.errors.values(), *rule.indices) for n in ends]
        self._check_symbols([rule.when, *limits], [*sizes, *indices])
        names = map(tree.Symbol, [*sorted(self._known), *indices])
        if spellings := tree.twice_spelt([*names, rule.when, *limits]):
            raise InputError(f"{' and '.join(spellings)} are one name; use another letter")
        self.rules.append(rule)
        each = "".join(f", for {name} = {limits}" for name, limits in indices.items())
        self._texts.append(f"[chosen errs on {errors or 'nothing else'}] = {when}{each}")

    def _check_symbols(self, trees: Iterable[Node], also: Iterable[str]) -> None:
        if strangers := tree.free_symbols(*trees).difference(self._known, also):
            raise InputError(f"{min(strangers)} is neither a parameter of the family nor an index")

    def identity(self, seconds: float = 10) -> Verdict:
        """The verdict on identity (4.2): on every split the indicators add up to 1."""
        words = "on every split the indicators of the rules add up to 1"
        return self._decide(words, None, Reduction.partition, seconds)

    def hypothesis(self, seconds: float = 10) -> Verdict:
        """The verdict on the hypothesis itself, which implies identity (4.2).

        It is proved for all values of the parameters, or refuted on a split.
        """
        words = f"on every split the rules give the algorithm that the {self.method} method chooses"
        return self._decide(
            words, self.method, lambda r: [*r.partition(), *r.choice(self.method)], seconds
        )

    def _decide(
        self,
        words: str,
        method: str | None,
        claims: Callable[[Reduction], list[Node]],
        seconds: float,
    ) -> Verdict:
        tester = SplitTester(self.family, self.rules, method)
        verdict = self._on_small_cases(words, tester, _QUICK_L)
        if verdict.status in ("refuted", "undefined"):
            return verdict
        names = self._known.union(index.name for rule in self.rules for index in rule.indices)
        reduction = Reduction(self._flat, self.family.L, self.rules, names)
        try:
            if self.family.layers is not None:
                raise UnfinishedError("the proof does not follow layers=; state it as a condition")
            claim = tree.all_of(dict.fromkeys(claims(reduction)))
            given = [*self.domain, *reduction.statistics()]
            proof = prove(
                claim,
                given,
                seconds=seconds,
                integer=sorted(tree.RATIONAL_SYMBOLS & tree.free_symbols(claim, *given)),
            )
            note = "the claim about the statistics of a split was not proved"
            if proof.status == "proved":
                return replace(proof, claim=words, given=self.domain, example=None)
        except UnfinishedError as error:
            note = str(error)
        verdict = self._on_small_cases(words, tester, _LARGEST_L)
        return verdict if verdict.counterexample else replace(verdict, note=note)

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

        return [to_sympy(self._counter().P(rule)) for rule in self.rules]

    def Q(self, eps: Any = "eps") -> Any:
        """The probability of overfitting that the rules imply, by Theorems 4.3 and 4.5."""
        from exactbounds.symbolic.conversion import to_sympy

        return to_sympy(self._counter().Q(self.rules, as_tree(eps)))

    def _counter(self) -> Counter:
        return Counter(self._flat.blocks, self.family.L, self.domain)
