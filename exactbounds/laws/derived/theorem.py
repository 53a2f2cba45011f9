"""The theorem about a family: its hypotheses, its formulas, and what the prover makes of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exactbounds.claims import tree
from exactbounds.claims.ranges import IndexRange, summed_over
from exactbounds.claims.tree import Node
from exactbounds.families.model import Family
from exactbounds.laws.derived.certifying import against_raw_count, equality
from exactbounds.laws.derived.chances import Chances, chances_of
from exactbounds.laws.derived.formulas import Formulas
from exactbounds.printing.escaping import escape
from exactbounds.printing.latex import display, inline
from exactbounds.printing.style import Style
from exactbounds.progress import progress

if TYPE_CHECKING:
    from exactbounds.prover.verdict import Verdict

DEFAULT_SECONDS = 10

_CLAIMS = {  # as text and as LaTeX
    "total": ("the sum of P is 1", r"$\sum P = 1$"),
    "P": ("P equals its raw count", "$P$ equals its raw count"),
    "Q": ("Q equals its raw count", "$Q$ equals its raw count"),
    "eof": ("EOF equals its raw count", "EOF equals its raw count"),
}
_CHOICES = {
    "pessimistic": "one with the most errors in all",
    "optimistic": "one with the fewest errors in all",
    "randomized": "one at random",
}


@dataclass(frozen=True, repr=False)
class Theorem:
    """The formulas of one family and method.

    `verdicts` has the keys "total" (the sum of P is 1), and "P", "Q" and "eof" (the formula equals
    the sum that the counting step gave, before any simplification).
    """

    family: Family
    ell: Node
    method: str
    domain: tuple[Node, ...]
    chances: Chances
    Q: Node
    eof: Node
    verdicts: Mapping[str, Verdict]

    def __repr__(self) -> str:
        _, meaning, letters, ranges, whole, cases = self.chances
        name = f"P({', '.join(each.name for each in ranges)})" if ranges else "P"
        rows = [f"  {name} = {value}   if {condition}" for condition, value in cases]
        lines = [
            f"Theorem for {self._subject()}, {self.method} method",
            *([f"Family: {_blocks(self.family)}"] if self.family.name else []),
            *([f"Given: {', '.join(map(str, self.domain))}"] if self.domain else []),
            "",
            f"The probability that {meaning.format(*letters)}{_scope(ranges, str)}:",
            *([*rows, f"  {name} = 0   otherwise"] if cases else [f"  {name} = {whole}"]),
            "The probability of overfitting, for any eps:" if self._has_eps else "Overfitting:",
            f"  Q = {self.Q}",
            "The mean overfitting:",
            f"  EOF = {self.eof}",
            "",
            *(f"{v.status}: {_CLAIMS[key][0]}{_caveat(v)}" for key, v in self.verdicts.items()),
        ]
        return "\n".join(lines)

    @property
    def _has_eps(self) -> bool:
        return "eps" in tree.free_symbols(self.Q)

    def _subject(self) -> str:
        is_plain = self.ell == tree.Symbol("ell")
        return str(self.family) if is_plain else f"{self.family} with ell = {self.ell}"

    def as_json(self) -> dict[str, object]:
        """The theorem as plain data, with formulas as claim text."""
        return {
            "family": str(self.family),
            "method": self.method,
            "given": [str(relation) for relation in self.domain],
            "indices": {name: [str(low), str(high)] for name, low, high in self.chances.ranges},
            "P": str(self.chances.whole),
            "Q": str(self.Q),
            "eof": str(self.eof),
            "verdicts": {key: verdict.as_json() for key, verdict in self.verdicts.items()},
        }

    def latex(self, style: str = "C", **options: Any) -> str:
        r"""A `theorem` environment, for a document with amsmath and `\newtheorem{theorem}`.

        `style` and the options `letters`, `macros`, `abbreviate` and `width` are those of `latex`.
        """
        chosen = Style(style, **options)
        _, meaning, letters, ranges, _, cases = self.chances

        def math(node: Node) -> str:
            return f"${inline(node, chosen)}$"

        sizes = {"L": self.family.L, "ell": self.ell}
        fixed = [tree.compare(tree.Symbol(n), "==", v) for n, v in sizes.items() if str(v) != n]
        given = ", ".join(map(math, (*fixed, *self.domain)))
        title = f"[{escape(self.family.name)}]" if self.family.name else ""
        verdicts = (
            rf"{v.status.capitalize()}: {_CLAIMS[key][1]}{escape(_caveat(v))}.\par"
            for key, v in self.verdicts.items()
        )
        lines = [
            rf"\begin{{theorem}}{title}\sloppy",
            f"Let {given}, and take the family",
            rf"\begin{{center}}\upshape\ttfamily {escape(_blocks(self.family))}\end{{center}}",
            f"Among the algorithms with the fewest training errors, the {self.method} method",
            f"chooses {_CHOICES[self.method]}. Let $P$ be the probability that",
            f"{meaning.format(*map(math, letters))}{_scope(ranges, math)}. Then",
            display(list(self._equations(chosen)), chosen),
            *(["In all other cases $P = 0$."] if cases else []),
            r"\end{theorem}",
            r"\begin{quote}\small\raggedright",
            *verdicts,
            r"\end{quote}",
        ]
        return "\n".join(lines)

    def _equations(self, style: Style) -> Iterator[tuple[str, Node]]:
        *_, ranges, whole, cases = self.chances
        script = ", ".join(style.letter(each.name) for each in ranges)
        name = f"P_{{{script}}}" if ranges else "P"
        for condition, value in cases:
            parts = condition.parts if isinstance(condition, tree.And) else [condition]
            when = r",\ ".join(inline(part, style) for part in parts)
            yield rf"\text{{for }} {when}\colon\quad {name}", value
        if not cases:
            yield name, whole
        yield rf"Q_{{{style.letter('eps')}}}" if self._has_eps else "Q", self.Q
        yield r"\mathrm{EOF}", self.eof


def _blocks(family: Family) -> str:
    blocks = ", ".join(map(str, family.blocks))
    where = f" where {family.where}" if family.where else ""
    return blocks + where + (f", layers = {family.layers}" if family.layers else "")


def _scope(ranges: tuple[IndexRange, ...], write: Callable[[Node], str]) -> str:
    return f", for {', '.join(write(each.relation) for each in ranges)}" if ranges else ""


def _caveat(verdict: Verdict) -> str:
    if verdict.status == "checked":
        why = "no proof in the time given" if "out of time" in verdict.note else "no proof"
        return f" ({why}; no failure in {verdict.checked})"
    return "" if verdict.status == "proved" else f" ({'; '.join(verdict.details()[:2])})"


def theorem(formulas: Formulas, seconds: float, eps: object = None) -> Theorem:
    """Derive the formulas, and give the prover `seconds` for each of the four claims.

    Q is stated at `eps`, if that is given, and proved for every eps.
    """
    Q, eof = formulas.Q(eps), formulas.eof()
    chances = chances_of(formulas)
    mass = summed_over(chances.whole, chances.ranges)
    with progress("proving", len(_CLAIMS)) as advance:
        verdicts = {"total": equality(formulas, mass, tree.Num(1), [], seconds)}
        for key, quantity in {"P": chances.quantity, "Q": "Q", "eof": "EOF"}.items():
            advance()
            verdicts[key] = against_raw_count(formulas, quantity, seconds)
    return Theorem(
        formulas.family, formulas.ell, formulas.method, formulas.domain, chances, Q, eof, verdicts
    )
