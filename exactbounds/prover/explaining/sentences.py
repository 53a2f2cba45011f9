"""The sentences for one step of a certificate."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine
from exactbounds.claims.tree import Node
from exactbounds.prover.explaining.formulas import Wording
from exactbounds.prover.kernel.encoding import Reader
from exactbounds.prover.kernel.goals import Goal, TermGoal
from exactbounds.prover.kernel.replaying import Event
from exactbounds.prover.kernel.rules import HYPOTHESIS
from exactbounds.prover.kernel.terms import Term

Words: TypeAlias = list[str | Node]
"""A run of prose and formulas."""

_LONGEST_FORMULA = 700


def listed(nodes: Iterable[Node]) -> Words:
    """The formulas, with commas between them."""
    words: Words = []
    for node in nodes:
        words += [", ", node]
    return words[1:]


def goal_words(goal: Goal) -> Words:
    """What a goal says, unless that is too long to read."""
    claim = Wording(goal.domain).claim(goal)
    return _unless_long(claim, f"a relation between {len(_terms(goal))} terms")


def _unless_long(node: Node, instead: str) -> Words:
    return [node if len(str(node)) <= _LONGEST_FORMULA else instead]


def _terms(goal: Goal) -> tuple[Term, ...]:
    return goal.terms if isinstance(goal, TermGoal) else ()


class Narrator:
    """Says what one step does. `side` is the number at which its side goals are proved, if any."""

    def __init__(self, event: Event, side: str | None) -> None:
        self.goal, self.step, self.left, self.side = event.goal, event.step, event.left, side
        self.reader = Reader(event.goal.domain)
        later = event.goal.domain.names.union(*(goal.domain.names for goal in event.left))
        self.wording = Wording(event.goal.domain, later)
        self.fresh = self.wording.added(later - event.goal.domain.names)

    def words(self) -> Words:
        """The sentences. Each rule has a method of its name."""
        sentences: Words = getattr(self, f"_{self.step['rule']}")()
        return sentences

    def _polynomial(self, data: object) -> Node:
        poly = self.reader.polynomial(data)
        return self.wording.factored(poly) if poly.degree > 1 else self.wording.expanded(poly)

    def _summand(self, term: Term) -> Node:
        return self.wording.summand(term, self.wording.rows(term.region))

    def _see(self) -> str:
        return f" (see {self.side})" if self.side else ""

    def _split(self) -> Words:
        holds, other = self.reader.condition(self.step["condition"]), self.left[0]
        if other.domain.is_empty or not (self.side or other.is_closed):
            return ["The hypotheses give ", self.wording.condition(holds), "."]
        known = self.wording.hypotheses()
        news = [r for r in Wording(other.domain).hypotheses() if r not in known]
        equations = [r for r in news if isinstance(r, tree.Compare) and r.operators == ("==",)]
        case = listed(equations or [self.wording.condition(holds.negated())])
        there: Words = [", all terms cancel."]
        if self.side:
            there = [
                f", the goal is proved from {self.side} on. It reads ",
                *goal_words(other),
                ".",
            ]
        return ["Where ", *case, *there, " Now let ", self.wording.condition(holds), "."]

    def _floor(self) -> Words:
        top, bottom = self._polynomial(self.step["top"]), self._polynomial(self.step["bottom"])
        value = tree.call("floor", top if bottom == tree.Num(1) else top / bottom)
        return ["Let ", tree.compare(self.fresh[0], "==", value), "."]

    def _absurd(self) -> Words:
        parts = listed(self._polynomial(part) for part in self.step["parts"] if part)
        return ["This case is empty: ", *parts, " add up to 0, which their signs do not allow."]

    def _each(self) -> Words:
        return [
            f"Prove each part in turn{self._see()}. The last is ",
            *goal_words(self.left[-1]),
            ".",
        ]

    def _pick(self) -> Words:
        return ["It is enough to prove ", *goal_words(self.left[0]), "."]

    def _order(self) -> Words:
        return [f"We have{self._see()} ", *goal_words(self.left[0]), "."]

    def _interpolate(self) -> Words:
        free = sorted(self.goal.domain.rationals - self.left[0].domain.rationals)
        names = listed(map(self.wording.symbol, free))
        return ["Both sides are rational functions of ", *names, ", so take positive integers."]

    def _translate(self) -> Words:
        words: Words = ["Write both sides with factorials."]
        names = tree.free_symbols(*self.fresh)
        hypotheses = Wording(self.left[0].domain).hypotheses()
        if defining := [relation for relation in hypotheses if names & tree.free_symbols(relation)]:
            words += [" For the floors, take integers with ", *listed(defining), "."]
        return words

    def _move(self) -> Words:
        words: Words = []
        shifted: dict[str, list[Term]] = defaultdict(list)
        for data, forms in self.step["moves"]:
            term = self.reader.term(data)
            pairs = zip(term.indices, self.reader.under(term.depth).forms(forms), strict=True)
            changed = {name: image for name, image in pairs if image != Affine.of(name)}
            shifts = [name for name, image in changed.items() if image == Affine.of(name) + 1]
            if len(changed) == len(shifts) == 1 and term not in _terms(self.goal):
                shifted[shifts[0]].append(term.scaled(-1))
            elif changed:
                words += [" Put ", *listed(map(self.wording.expanded, changed.values())), " for "]
                words += [*listed(map(self.wording.symbol, changed)), " in "]
                words += [*_unless_long(self.wording.term(term), "one of the sums"), "."]
        for name, terms in shifted.items():
            i, total = self.wording.symbol(name), tree.add(map(self._summand, terms))
            words += [
                " Telescope in ",
                i,
                ": subtract the forward differences, which add up to 0, of ",
            ]
            words += [*_unless_long(total, "a long term that the certificate holds"), "."]
        return words

    def _use(self) -> Words:
        lemma = self.step["lemma"]
        words: Words = ["Add the induction hypothesis" if lemma == HYPOTHESIS else f"Add {lemma}"]
        for number, (data, values) in enumerate(self.step["instances"]):
            factor = self.reader.term(data)
            forms = map(self.reader.under(factor.depth).form, values.values())
            words += [
                ", and with " if number else " with ",
                *listed(map(self.wording.expanded, forms)),
            ]
            words += [" for ", *listed(map(self.wording.symbol, values))]
            if factor.depth:
                words += [", summed over ", *listed(map(self.wording.symbol, factor.indices))]
            words += [", times ", *_unless_long(self._summand(factor), "a long polynomial")]
        return [*words, "."]

    def _induct(self) -> Words:
        return ["Use induction on ", self._polynomial(self.step["measure"]), "."]

    def _scale(self) -> Words:
        factor = self._polynomial(self.step["factor"])
        is_equation = isinstance(self.goal, TermGoal) and self.goal.relation == "=="
        return ["Multiply by ", factor, f", which is {'not 0' if is_equation else 'positive'}."]

    def _cancel(self) -> Words:
        return ["Take out the factor ", self._polynomial(self.step["factor"]), "."]

    def _equate(self) -> Words:
        return ["In fact equality holds here."]

    def _unroll(self) -> Words:
        return [f"Write out the sums of up to {self.step['width'] + 1} terms."]

    def _drop(self) -> Words:
        terms = [self.reader.term(data) for data in self.step["terms"]]
        is_equation = isinstance(self.goal, TermGoal) and self.goal.relation == "=="
        sign = "0" if is_equation else "at least 0"
        if tuple(terms) == _terms(self.goal):
            return [f"Every summand is {sign}."]
        total = tree.add(map(self.wording.term, terms))
        return [
            f"Subtract terms that are {sign}: ",
            *_unless_long(total, f"{len(terms)} of them"),
            ".",
        ]

    def _fibres(self) -> Words:
        data, forms = self.step["parts"][0]
        key = self.reader.under(self.reader.term(data).depth).forms(forms)
        pairs = zip(self.fresh, map(self.wording.expanded, key), strict=True)
        terms = (self.reader.term(data) for data, _ in self.step["parts"])
        words: Words = []
        if added := [self.wording.term(term) for term in terms if term not in _terms(self.goal)]:
            words += ["Add and subtract ", *_unless_long(tree.add(added), "a long sum"), ". "]
        words += ["Take each value of ", *listed(self.fresh), " by itself, where "]
        words += [*listed(tree.compare(a, "==", b) for a, b in pairs), " in the first sum"]
        words += [", and likewise in the others." if len(self.step["parts"]) > 1 else "."]
        if not self.side:
            return [*words, " Then those terms cancel."]
        return [*words, f" From {self.side} on, we prove ", *goal_words(self.left[0]), "."]

    def _complement(self) -> Words:
        return ["Write each bracket with a threshold as 1 minus its opposite."]

    def _linearise(self) -> Words:
        inner = self.reader.under(self.step["depth"])
        guard = self.wording.condition(inner.condition(self.step["guard"]))
        (row,) = self.wording.rows(frozenset({inner.form(self.step["row"])}))
        return ["For integers, ", guard, " says the same as ", row, f"{self._see()}."]
