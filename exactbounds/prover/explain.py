"""A certificate as a proof that people can read, in plain text or in LaTeX."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.printing.escaping import escape
from exactbounds.printing.latex import display, inline
from exactbounds.printing.style import Style
from exactbounds.prover.kernel.encoding import Reader
from exactbounds.prover.kernel.goals import Goal, TermGoal, TreeGoal
from exactbounds.prover.kernel.limits import time_limit
from exactbounds.prover.kernel.replaying import REPLAY_SECONDS, Event, events, statement
from exactbounds.prover.kernel.rules import HYPOTHESIS
from exactbounds.prover.wording import Wording

_LONGEST_FORMULA = 600
_LONGEST_INLINE = 45
_STYLE = Style(abbreviate=False)
_CONVENTIONS = (
    "A summand with a factorial of a negative integer counts as 0, and [...] is 1 where its "
    "condition holds and 0 elsewhere. After each step, like terms are collected."
)

Words: TypeAlias = list[str | Node]
"""A run of prose and formulas."""


@dataclass
class Paragraph:
    """One part of a proof, under its number or its name."""

    label: str
    words: Words = field(default_factory=list)


def explain(certificate: object, latex: bool = False) -> str:
    """The proof in a certificate, which is replayed on the way.

    With `latex`, the result is document text that needs only amsmath and amssymb.

    >>> from exactbounds.prover.search import find_proof
    >>> claim = parse("Sum(i, (i, 1, n)) == n*(n + 1)/2")
    >>> print(explain(find_proof(claim, [parse("n >= 0")], frozenset(), 60).certificate))
    Claim. Sum(i, (i, 1, n)) == n*(n + 1)/2, given n >= 0.
    ...
    2. Telescope: a sum of G(i + 1) - G(i) over all integers is 0. Take G = ...
    """
    theorem = statement(certificate)
    with time_limit(REPLAY_SECONDS):
        steps = list(events(certificate))
    given = [", given ", *_listed(theorem.given)] if theorem.given else []
    paragraphs = [
        Paragraph("Claim.", [theorem.claim, *given, "."]),
        Paragraph("Conventions.", [_CONVENTIONS]),
    ]
    branches: dict[tuple[str | int, ...], list[Event]] = {}
    for event in steps:
        branches.setdefault(event.place[:-1], []).append(event)
    cases = [place for place in branches if len(place) == 1 and isinstance(place[0], int)]
    for place in cases:
        prefix = f"{place[0]}." if len(cases) > 1 else ""
        if prefix:
            hypotheses = Wording(branches[place][0].goal.domain).hypotheses()
            paragraphs.append(Paragraph(f"Case {prefix}", ["Let ", *_listed(hypotheses), "."]))
        paragraphs += _paragraphs(place, branches, prefix)
    lemmas = [place for place in branches if isinstance(place[0], str) and len(place) == 1]
    for letter, place in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", lemmas, strict=False):
        goal = branches[place][0].goal
        says: Words = ["For all integers, ", Wording(goal.domain).claim(goal), "."]
        paragraphs.append(Paragraph(f"Lemma {letter} ({place[0]}).", says))
        paragraphs += _paragraphs(place, branches, f"{letter}.")
    return "\n\n".join(map(_latex, paragraphs)) if latex else "\n".join(map(_text, paragraphs))


def _paragraphs(
    place: tuple[str | int, ...], branches: dict[tuple[str | int, ...], list[Event]], prefix: str
) -> Iterator[Paragraph]:
    """The steps of one branch, each followed by the branches that it left on the side."""
    branch = branches[place]
    for number, event in enumerate(branch, 1):
        label = f"{prefix}{number}."
        sides = [(*event.place, i) for i in range(1, len(event.left))]
        sides = [side for side in sides if side in branches and not _is_routine(branches[side])]
        words = _Narrator(event).words(f"{label}1" if sides else None)
        following = branch[number].step["rule"] if number < len(branch) else None
        yield Paragraph(label, words + _result(event, following))
        for i, side in enumerate(sides, 1):
            yield from _paragraphs(side, branches, f"{label}{i}." if len(sides) > 1 else label)


def _is_routine(branch: list[Event]) -> bool:
    """Whether a branch only shows that its domain is empty."""
    return [event.step["rule"] for event in branch] == ["absurd"]


def _result(event: Event, following: str | None) -> Words:
    """What is left after a step, where a reader needs to see it."""
    rule = event.step["rule"]
    if not event.left or (rule == "absurd"):
        return []
    goal = event.left[-1]
    if goal.is_closed:
        return [" Nothing is left."]
    recurrence = rule in ("induct", "scale") or (rule == "use" and following == "move")
    if recurrence or following == "scale" or isinstance(goal, TreeGoal) or not _changed(event):
        return []
    claim = Wording(goal.domain).claim(goal)
    if len(str(claim)) > _LONGEST_FORMULA:
        return [f" That leaves {len(goal.terms)} terms."]
    return [" It remains to show ", claim, "."]


def _changed(event: Event) -> bool:
    before, after = event.goal, event.left[-1]
    return not isinstance(before, TermGoal) or before.terms != getattr(after, "terms", None)


class _Narrator:
    """Says what one step does."""

    def __init__(self, event: Event) -> None:
        self.goal, self.step, self.left = event.goal, event.step, event.left
        self.reader = Reader(event.goal.domain)
        widest = max((event.goal, *event.left), key=lambda goal: len(goal.domain.names))
        self.wording = Wording(event.goal.domain, widest.domain.names)
        self.fresh = self.wording.added(widest.domain.names - event.goal.domain.names)

    def words(self, side: str | None) -> Words:
        """The sentences of the step. `side` is the number at which its side goals are proved."""
        match self.step["rule"]:
            case "translate":
                return ["Write both sides with factorials.", *self._floors()]
            case "each":
                return ["Prove each part in turn. The last is ", self._claim(self.left[-1]), "."]
            case "pick":
                return ["It is enough to prove ", self._claim(self.left[-1]), "."]
            case "order":
                return ["First, ", self._claim(self.left[0]), f" (from {side})."]
            case "split":
                return self._split(side)
            case "floor":
                top, bottom = (self._polynomial(self.step[key]) for key in ("top", "bottom"))
                value = tree.call("floor", top if bottom == tree.Num(1) else top / bottom)
                return ["Let ", tree.compare(self.fresh[0], "==", value), "."]
            case "absurd":
                parts = _listed(self._polynomial(part) for part in self.step["parts"] if part)
                return ["This case is empty: ", *parts, " have one sign, yet add up to 0."]
            case "move":
                return self._move()
            case "use":
                return self._use()
            case "induct":
                return ["Use induction on ", self._polynomial(self.step["measure"]), "."]
            case "scale":
                factor = self._polynomial(self.step["factor"])
                kind = "not 0" if getattr(self.goal, "relation", "") == "==" else "positive"
                return ["Multiply by ", factor, f", which is {kind}."]
            case "cancel":
                return ["Take out the factor ", self._polynomial(self.step["factor"]), "."]
            case "unroll":
                return [f"Write out the sums of up to {self.step['width'] + 1} terms."]
            case "drop":
                terms = tree.add(self.wording.term(self.reader.term(t)) for t in self.step["terms"])
                return ["Subtract ", terms, ", in which no summand is below 0."]
            case "equate":
                return ["In fact equality holds."]
            case "interpolate":
                free = sorted(self.goal.domain.rationals - self.left[0].domain.rationals)
                names = _listed(map(self.wording.symbol, free))
                return ["Both sides are rational in ", *names, ", so take positive integers."]
            case "complement":
                return ["Write each bracket with a threshold as 1 minus its opposite."]
            case "fibres":
                return self._fibres(side)
        inner = self.reader.under(self.step["depth"])
        guard = self.wording.condition(inner.condition(self.step["guard"]))
        (row,) = self.wording.rows(frozenset({inner.form(self.step["row"])}))
        return ["For integers, ", guard, " says the same as ", row, "."]

    def _claim(self, goal: Goal) -> Node:
        return Wording(goal.domain).claim(goal)

    def _polynomial(self, data: object) -> Node:
        poly = self.reader.polynomial(data)
        return self.wording.factored(poly) if poly.degree > 1 else self.wording.expanded(poly)

    def _floors(self) -> Words:
        if not self.fresh:
            return []
        hypotheses = Wording(self.left[-1].domain).hypotheses()
        names = tree.free_symbols(*self.fresh)
        defining = [relation for relation in hypotheses if names & tree.free_symbols(relation)]
        return [" Name the floors ", *_listed(self.fresh), ", so that ", *_listed(defining), "."]

    def _split(self, side: str | None) -> Words:
        holds = self.reader.condition(self.step["condition"])
        other = self.left[0]
        known = set(self.wording.hypotheses())
        news = [r for r in Wording(other.domain).hypotheses() if r not in known]
        equations = [r for r in news if isinstance(r, tree.Compare) and r.operators == ("==",)]
        case = _listed(equations or [self.wording.condition(holds.negated())])
        if side is not None:
            claim = self._claim(other)
            shown = len(str(claim)) <= _LONGEST_FORMULA
            rest: Words = (
                [", the goal reads ", claim, f"; see {side}."] if shown else [f", see {side}."]
            )
        elif other.is_closed and not other.domain.is_empty:
            rest = [", all terms cancel."]
        else:
            return ["The hypotheses give ", self.wording.condition(holds), "."]
        return ["Where ", *case, *rest, " Now let ", self.wording.condition(holds), "."]

    def _move(self) -> Words:
        words: Words = []
        groups: dict[tuple[Affine, ...], list[Any]] = {}
        for data, images in self.step["moves"]:
            term = self.reader.term(data)
            groups.setdefault(self.reader.under(term.depth).forms(images), []).append(term)
        for images, terms in groups.items():
            pairs = zip(terms[0].indices, images, strict=True)
            changed = [(name, image) for name, image in pairs if image != Affine.of(name)]
            old = _listed(self.wording.symbol(name) for name, _ in changed)
            new = _listed(self.wording.expanded(image) for _, image in changed)
            if terms[0] in getattr(self.goal, "terms", ()):
                words += [" In ", self.wording.term(terms[0]), ", put ", *new, " for ", *old, "."]
                continue
            total = tree.add(
                self.wording.summand(term.scaled(-1), self.wording.rows(term.region))
                for term in terms
            )
            if len(str(total)) <= _LONGEST_FORMULA:
                which: Words = [tree.compare(tree.Symbol("G"), "==", total)]
            else:
                which = ["the long term G of the certificate"]
            words += [" Telescope: the sum of ", *which, " does not change when ", *old]
            words += [" becomes ", *new, ", so subtract the difference."]
        return words

    def _use(self) -> Words:
        lemma = self.step["lemma"]
        words: Words = [
            "Add the induction hypothesis" if lemma == HYPOTHESIS else f"Add the lemma ({lemma})"
        ]
        for number, (data, values) in enumerate(self.step["instances"]):
            factor = self.reader.term(data)
            forms = map(self.reader.under(factor.depth).form, values.values())
            at = _listed(map(self.wording.expanded, forms))
            names = _listed(map(self.wording.symbol, values))
            summed = [", summed over ", *_listed(map(self.wording.symbol, factor.indices))]
            weight = self.wording.summand(factor, self.wording.rows(factor.region))
            words += ["; and with " if number else " with ", *at, " for ", *names, ", times "]
            words += [weight if len(str(weight)) <= _LONGEST_FORMULA else "a long polynomial"]
            words += summed if factor.depth else []
        return [*words, "."]

    def _fibres(self, side: str | None) -> Words:
        data, forms = self.step["parts"][0]
        key = self.reader.under(self.reader.term(data).depth).forms(forms)
        pairs = zip(self.fresh, map(self.wording.expanded, key), strict=True)
        words: Words = ["Compare the summands for each value of ", *_listed(self.fresh)]
        words += [
            " by itself, where in the first term ",
            *_listed(tree.compare(a, "==", b) for a, b in pairs),
        ]
        return [*words, f"; see {side}." if side else ". They cancel."]


def _listed(nodes: Iterable[Node]) -> Words:
    words: Words = []
    for node in nodes:
        words += [", ", node]
    return words[1:]


def _text(paragraph: Paragraph) -> str:
    label = paragraph.label
    indent = "  " * (label.count(".") - 1) if " " not in label else ""
    return f"{indent}{label} {''.join(map(str, paragraph.words)).strip()}"


def _latex(paragraph: Paragraph) -> str:
    parts = [rf"\noindent\textbf{{{escape(paragraph.label)}}} "]
    after_display = False
    for word in paragraph.words:
        if isinstance(word, str):
            parts.append(escape(word.lstrip(".,; ") if after_display else word))
        elif len(str(word)) <= _LONGEST_INLINE:
            parts.append(f"${inline(word, _STYLE)}$")
        else:
            parts.append(f"\n{display([('', word)], _STYLE)}\n")
        after_display = parts[-1].startswith("\n")
    return "".join(parts).rstrip()
