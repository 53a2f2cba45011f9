"""A section of a paper, written in Python so that it reads like the paper."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from numbers import Rational
from typing import Any, TypeVar

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, unknown_name
from exactbounds.families.catalogue import stated_values
from exactbounds.families.model import Family
from exactbounds.laws.derived.certifying import against_raw_count, raw_count
from exactbounds.laws.generating.family_sets import FamilySets
from exactbounds.prover.proving import prove
from exactbounds.prover.verdict import Status, Verdict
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
        notation = self._notation.extended(**_law_notation(law))
        stated = notation.read(claim)
        shown = notation.expanded(stated, notation.formula_names)
        hypotheses = [notation.read(each) for each in (*self._given, *_listed(given))]

        def decide(seconds: float) -> Verdict:
            known = [*(law.domain if law else ()), *map(notation.expanded, hypotheses)]
            domain = list(dict.fromkeys(known))
            if about.get("expect") == "checked":
                seconds = min(seconds, _HOPELESS_SECONDS)
            elif law and self.show_proofs:  # a written proof should start from the count
                counts = {name: partial(_from_count, law, name) for name in ("Q", "EOF")}
                whole = notation.extended(**counts).expanded(stated)
                if _quantities(shown, law) <= counts.keys() and (
                    verdict := prove(whole, domain, seconds=seconds)
                ):
                    return verdict
            verdict = prove(notation.expanded(stated), domain, seconds=seconds)
            return _with_raw_counts(verdict, shown, law, seconds) if law else verdict

        subject = f"{_family_name(law.family)}, by the {law.method} method" if law else ""
        self._add(label, decide, about, shown=shown, subject=subject)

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


def _quantities(claim: Node, law: Any) -> set[str]:
    """The derived formulas that a claim uses."""
    used = {part.name for part in tree.walk(claim) if isinstance(part, tree.Symbol | tree.Call)}
    return used & _law_notation(law).keys()


def _from_count(law: Any, quantity: str, eps: Node | None = None) -> Node:
    return tree.substitute(raw_count(law.trees, quantity), {"eps": eps} if eps else {})


def _with_raw_counts(verdict: Verdict, claim: Node, law: Any, seconds: float) -> Verdict:
    """A proof about derived formulas stands only if they are proved equal to their raw counts."""
    for quantity in sorted(_quantities(claim, law)) if verdict.status == "proved" else ():
        step = against_raw_count(law.trees, quantity, seconds)
        if step.status != "proved":
            note = (
                f"it holds for the derived {quantity}, which was not proved equal to its raw count"
            )
            status: Status = "checked" if step.status == "checked" else "unknown"
            return Verdict(status, verdict.claim, verdict.given, checked=step.checked, note=note)
    return verdict


def _family_name(family: Family) -> str:
    """Such as "the monotone net with h = 2"; a value that is the default goes unsaid."""
    if family.name is None:
        return f"the family {family}"
    values = [f"${name} == {value}$" for name, value in stated_values(family).items()]
    name = "one algorithm" if family.name == "single" else f"the {family.name.replace('-', ' ')}"
    return name + f" ({', '.join(values)})" * bool(values)


def _law_notation(law: Any) -> dict[str, Callable[..., Node]]:
    if law is None:
        return {}
    if not hasattr(law, "trees"):
        raise InputError("law= takes the law of a family with at least one symbol left")

    def at(formula: Node, names: Iterable[str], args: tuple[Node, ...]) -> Node:
        names = list(names)
        if len(names) != len(args):
            raise InputError(f"expected values for {', '.join(names)}, found {len(args)}")
        return tree.substitute(formula, dict(zip(names, args, strict=True)))

    return {
        "Q": law.trees.Q,
        "EOF": law.trees.eof,
        "P": lambda *args: at(law.trees.P(), law.indices, args),
        "joint": lambda *args: at(law.trees.joint(), ["train", "control"], args),
    }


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
