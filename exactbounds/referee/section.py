"""A section of a paper, written in Python so that it reads like the paper."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterable, Mapping
from numbers import Rational
from typing import Any, TypeVar

from exactbounds.errors import InputError, unknown_name
from exactbounds.laws.generating.family_sets import FamilySets
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Verdict
from exactbounds.referee.law_claims import derived_names, prove_about, subject_of
from exactbounds.referee.notation import Notation
from exactbounds.referee.statement import STATUSES, Statement, Unjudged

ERRATA = {
    "slip": "a slip of the author's",
    "copy": "possibly a fault of our copy of the text",
    "outside": "fails only outside the paper's own hypothesis",
    "secondary": "a statement from another source, which we have only at second hand",
}

Case = tuple[Mapping[str, object], Any, Any]
"""Where the statement is tried, and the values of its two sides there."""

Cases = Iterable[Case]
Trial = TypeVar("Trial", bound=Callable[[], Cases])

_HOPELESS_SECONDS = 2  # for a claim that is expected to have no proof
_RELATIONS = {"==": operator.eq, "<=": operator.le, "<": operator.lt}


class Section:
    """Statements that share a source, standing hypotheses and notation.

    `exactbounds verify FILE.py` and `pytest FILE.py` decide those of every Section in the file.
    Each kind of statement takes `words` (what it says; claim text may stand in $...$), `expect`
    (its verdict, if not `proved`), and `erratum` (why it is known to be false: your own text,
    or `slip`, `copy`, `outside` or `secondary`). With `show_proofs`, a report gives the proofs.

    >>> section = Section("My paper", "2", given="1 <= ell <= L - 1")
    >>> section.let("k = L - ell", "P(d) = C(L - d - 1, ell - 1)/C(L, ell)")
    >>> section.claim("Lemma 2.1", "Sum(P(d), (d, 0, k)) == 1")
    >>> section.statements[0].decide(10).status
    'proved'
    """

    def __init__(
        self,
        paper: str = "",
        number: str = "",
        title: str = "",
        given: Any = (),
        *,
        show_proofs: bool = False,
    ) -> None:
        self.show_proofs = show_proofs
        self.paper, self.number, self.title = paper, str(number), title
        self.statements: list[Statement] = []
        self._given, self._notation = _listed(given), Notation()

    def let(self, *definitions: str, **formulas: Any) -> None:
        """Define abbreviations for the statements that follow.

        Text is `name = ...` or `name(a, b) = ...`. A keyword names a formula, such as a derived
        one, or a function that returns it.
        """
        self._notation = self._notation.extended(*definitions, **formulas)

    def claim(self, label: str, claim: Any, given: Any = (), law: Any = None, **about: str) -> None:
        """A claim for the prover.

        With a symbolic `law`, its domain is given too, and the claim may use the derived
        formulas `Q` or `Q(eps)`, `P(indices)`, `EOF` and `joint(train, control)`.
        """
        notation = self._notation.extended(**derived_names(law)) if law else self._notation
        stated = notation.read(claim)
        hypotheses = [notation.read(each) for each in (*self._given, *_listed(given))]
        expects_proof = about.get("expect") != "checked"

        def decide(seconds: float) -> Verdict:
            seconds = seconds if expects_proof else min(seconds, _HOPELESS_SECONDS)
            if law:
                from_count = expects_proof and self.show_proofs
                return prove_about(
                    law, stated, hypotheses, notation, seconds, from_count=from_count
                )
            domain = list(dict.fromkeys(map(notation.expanded, hypotheses)))
            return prove(notation.expanded(stated), domain, seconds=seconds)

        shown = notation.expanded(stated, notation.formula_names)
        self._add(label, decide, about, shown=shown, subject=subject_of(law) if law else "")

    def verdict(self, label: str, decide: Callable[[float], Verdict], **about: str) -> None:
        """A statement that a function of the time limit decides, such as `sets.hypothesis`."""
        owner = getattr(decide, "__self__", None)
        self._add(label, decide, about, source=str(owner) if isinstance(owner, FamilySets) else "")

    def cases(
        self, label: str, on: str, relation: str = "==", **about: str
    ) -> Callable[[Trial], Trial]:
        """A statement that is tried case by case, and so is at best `checked`.

        The decorated function yields (the case as a dict, left side, right side). `on` says in
        words which cases those are.
        """
        if relation not in _RELATIONS:
            raise unknown_name("relation", relation, _RELATIONS)

        def register(cases: Trial) -> Trial:
            words = about.get("words", label).replace("$", "")
            about.setdefault("expect", "checked")
            self._add(label, lambda _: _tried(words, cases(), relation, on), about)
            return cases

        return register

    def definition(self, label: str, words: str) -> None:
        """A definition, which has nothing to decide."""
        about = {"words": words, "expect": "definition"}
        self._add(label, Unjudged("definition", ""), about)

    def remark(self, label: str, words: str, reason: str) -> None:
        """Something that cannot be decided here, and why."""
        self._add(label, Unjudged("skipped", reason), {"words": words, "expect": "skipped"})

    def _add(
        self,
        label: str,
        decide: Callable[[float], Verdict | Unjudged],
        about: Mapping[str, str],
        **shown: Any,
    ) -> None:
        if strangers := about.keys() - {"words", "expect", "erratum"}:
            raise unknown_name("argument", min(strangers), ["given", "words", "expect", "erratum"])
        if (expected := about.get("expect", "proved")) not in STATUSES:
            raise unknown_name("verdict", expected, STATUSES)
        caller, erratum = sys._getframe(2), about.get("erratum", "")
        statement = Statement(
            label=label,
            file=caller.f_code.co_filename,
            line=caller.f_lineno,
            decide=decide,
            paper=self.paper,
            section=self.number,
            title=self.title,
            words=about.get("words", ""),
            show_proof=self.show_proofs,
            erratum=ERRATA.get(erratum, erratum),
            expected=expected,
            **shown,
        )
        self.statements.append(statement)


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _tried(words: str, cases: Iterable[Case], relation: str, on: str) -> Verdict:
    count = 0
    for case, left, right in cases:
        if not _RELATIONS[relation](left, right):
            numbers = {name: v for name, v in case.items() if isinstance(v, Rational)}
            rest = "; ".join(f"{name}: {v}" for name, v in case.items() if name not in numbers)
            return Verdict.refuted(words, (), numbers, (left, right), rest)
        count += 1
    if not count:
        raise InputError("the function yielded no case")
    return Verdict.checked_on(words, (), f"{on} ({count:,} case{'s' * (count > 1)})")
