"""A certificate as a proof that people can read, in plain text or in LaTeX."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from exactbounds.claims import tree
from exactbounds.printing.escaping import escape
from exactbounds.printing.latex import display, inline
from exactbounds.printing.style import Style
from exactbounds.prover.explaining.formulas import Wording
from exactbounds.prover.explaining.sentences import Narrator, Words, goal_words, listed
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.limits import time_limit
from exactbounds.prover.kernel.replaying import (
    REPLAY_SECONDS,
    Event,
    Place,
    Theorem,
    events,
    statement,
)

_LONGEST_INLINE = 45
_STYLE = Style(abbreviate=False)
_CONVENTIONS = (
    "A product with the factorial of a negative integer counts as 0. "
    "After each step, like terms are collected."
)

_Branches: TypeAlias = dict[Place, list[Event]]


class Paragraph(NamedTuple):
    """One part of a proof, under its number or its name."""

    label: str
    words: Words


def explain(certificate: object, latex: bool = False) -> str:
    """The proof in a certificate, which is replayed on the way.

    With `latex`, the result is document text that needs only amsmath and amssymb.

    >>> from exactbounds.claims.text import parse
    >>> from exactbounds.prover.search import find_proof
    >>> claim = parse("Sum(i, (i, 1, n)) == n*(n + 1)/2")
    >>> print(explain(find_proof(claim, [parse("n >= 0")], frozenset(), 60).certificate))
    Claim. For integer n with n >= 0: Sum(i, (i, 1, n)) == n*(n + 1)/2.
    ...
    2. Telescope in i: subtract the forward differences, which add up to 0, of i*(i - 1)*...
    """
    theorem = statement(certificate)
    branches: _Branches = defaultdict(list)
    with time_limit(REPLAY_SECONDS):
        for event in events(certificate):
            branches[event.place[:-1]].append(event)
    paragraphs = [
        Paragraph("Claim.", _statement(theorem)),
        Paragraph("Proof.", [_CONVENTIONS if branches else "The hypotheses never hold."]),
        *_cases(branches),
        *_lemmas(branches),
    ]
    return "\n\n".join(map(_latex, paragraphs)) if latex else "\n".join(map(_text, paragraphs))


def _statement(theorem: Theorem) -> Words:
    symbols = tree.free_symbols(theorem.claim, *theorem.given)
    words: Words = []
    for kind, names in (
        ("integer", symbols - theorem.rationals),
        ("rational", symbols & theorem.rationals),
    ):
        if names:
            words += [
                f" and {kind} " if words else f"For {kind} ",
                *listed(map(tree.Symbol, sorted(names))),
            ]
    if theorem.given:
        words += [" with " if words else "If ", *listed(theorem.given)]
    return [*words, ": " if words else "", theorem.claim, "."]


def _cases(branches: _Branches) -> Iterator[Paragraph]:
    cases = [place for place in branches if len(place) == 1 and isinstance(place[0], int)]
    for place in cases:
        prefix = f"{place[0]}." if len(cases) > 1 else ""
        if prefix:
            hypotheses = Wording(branches[place][0].goal.domain).hypotheses()
            yield Paragraph(f"Case {prefix}", ["Let ", *listed(hypotheses), "."])
        yield from _steps(place, branches, prefix)


def _lemmas(branches: _Branches) -> Iterator[Paragraph]:
    lemmas = [place for place in branches if len(place) == 1 and isinstance(place[0], str)]
    for number, place in enumerate(lemmas, 1):
        says = goal_words(branches[place][0].goal)
        yield Paragraph(f"Lemma {number}.", [f"This is {place[0]}. For all integers, ", *says, "."])
        yield from _steps(place, branches, f"L{number}.")


def _steps(place: Place, branches: _Branches, prefix: str) -> Iterator[Paragraph]:
    """The steps of one branch, each followed by the branches that it left on the side."""
    branch = branches[place]
    for number, event in enumerate(branch, 1):
        label = f"{prefix}{number}."
        sides = [(*event.place, i) for i in range(1, len(event.left))]
        sides = [side for side in sides if side in branches and not _is_routine(branches[side])]
        prefixes = [f"{label}{i}." for i in range(1, len(sides) + 1)] if sides[1:] else [label]
        words = Narrator(event, f"{prefixes[0]}1" if sides else None).words()
        following = [later.step["rule"] for later in branch[number : number + 1]]
        yield Paragraph(label, words + _result(event, following))
        for side, side_prefix in zip(sides, prefixes, strict=False):
            yield from _steps(side, branches, side_prefix)


def _is_routine(branch: list[Event]) -> bool:
    """Whether a branch only shows that its domain is empty."""
    return [event.step["rule"] for event in branch] == ["absurd"]


def _result(event: Event, following: list[str]) -> Words:
    """What is left after a step, where a reader needs to see it."""
    if not event.left or not isinstance(goal := event.left[-1], TermGoal):
        return []
    rule = event.step["rule"]
    if goal.is_closed:
        return [] if rule in ("fibres", "drop") else [" Then all terms cancel."]
    in_recurrence = rule == "scale" or (rule == "use" and following == ["move"])
    unchanged = isinstance(event.goal, TermGoal) and event.goal.terms == goal.terms
    if in_recurrence or unchanged or (rule == "split" and following in (["split"], ["scale"])):
        return []
    return [" It remains to show ", *goal_words(goal), "."]


def _text(paragraph: Paragraph) -> str:
    indent = "  " * (paragraph.label.count(".") - 1)
    return f"{indent}{paragraph.label} {''.join(map(str, paragraph.words)).strip()}"


def _latex(paragraph: Paragraph) -> str:
    """Short formulas stay in the line. A long one is displayed, and ends the sentence's part."""
    parts = [rf"\noindent\textbf{{{escape(paragraph.label)}}} "]
    for word in paragraph.words:
        if isinstance(word, str):
            parts.append(escape(word.lstrip(".,; ") if parts[-1].endswith("\n") else word))
        elif len(str(word)) <= _LONGEST_INLINE:
            parts.append(f"${inline(word, _STYLE)}$")
        else:
            parts.append(f"\n{display([('', word)], _STYLE).strip()}\n")
    return "".join(filter(None, parts)).replace("\n\n", "\n").rstrip()
