"""What is known about a claim, and how that is said."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import Any, Literal, NamedTuple, TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.exact.rationals import fraction, fraction_text
from exactbounds.printing.decimals import short_fraction

Status: TypeAlias = Literal["proved", "refuted", "undefined", "checked", "unknown"]
Number: TypeAlias = int | Fraction


class Repair(NamedTuple):
    """A proved claim near a refuted one. `description` completes "proved ..."."""

    description: str
    claim: Node
    given: tuple[Node, ...]
    certificate: dict[str, Any] | None

    def as_json(self) -> dict[str, object]:
        """The repair as plain data, without its certificate."""
        given = [str(relation) for relation in self.given]
        return {"description": self.description, "claim": str(self.claim), "given": given}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The answer to a claim. As a condition it is true only if the claim is proved.

    `status` is one of:

    - "proved": the kernel replayed `certificate`, for the whole domain. `example` lies in it.
    - "refuted": the claim is false at `counterexample`. `failing` is the comparison that fails
      there, and `values` are its two sides; an irrational one is given as an interval, in text.
    - "undefined": the part `failing` has no value at `counterexample`, and no point was found
      where the claim is false.
    - "checked": there is no proof, and no failure in the range that `checked` describes.
      `left` is what the proof search could not settle.
    - "unknown": not even that.
    """

    status: Status
    claim: Node | str
    given: tuple[Node, ...] = ()
    rationals: frozenset[str] = field(default=tree.RATIONAL_SYMBOLS, kw_only=True)
    counterexample: dict[str, Number] | None = field(default=None, kw_only=True)
    failing: Node | None = field(default=None, kw_only=True)
    values: tuple[Number | str, ...] = field(default=(), kw_only=True)
    certificate: dict[str, Any] | None = field(default=None, kw_only=True)
    example: dict[str, Number] | None = field(default=None, kw_only=True)
    checked: str = field(default="", kw_only=True)
    left: str = field(default="", kw_only=True)
    note: str = field(default="", kw_only=True)
    find_repairs: Callable[[], Iterable[Repair]] = field(default=tuple, kw_only=True, compare=False)

    @staticmethod
    def refuted(
        claim: Node | str,
        given: Iterable[Node],
        point: Mapping[str, Any],
        values: Iterable[object] = (),
        note: str = "",
    ) -> Verdict:
        """The verdict on a claim whose sides have these values at the point."""
        found, sides = plain_point(point), plain_values(values)
        return Verdict(
            "refuted", claim, tuple(given), counterexample=found, values=sides, note=note
        )

    @staticmethod
    def checked_on(claim: Node | str, given: Iterable[Node], cases: str) -> Verdict:
        """The verdict on a claim that holds in `cases`, such as "all 312 cases with L <= 8"."""
        return Verdict("checked", claim, tuple(given), checked=cases)

    @cached_property
    def repairs(self) -> tuple[Repair, ...]:
        """Proved claims near a failed one. They are looked for on first use, for a few seconds."""
        return tuple(self.find_repairs())

    @property
    def repair(self) -> Repair | None:
        """The likeliest repair, if one was found."""
        return next(iter(self.repairs), None)

    def __bool__(self) -> bool:
        return self.status == "proved"

    def details(self) -> list[str]:
        """The lines that go under the status, the claim and its domain."""
        lines = []
        if self.example:
            lines.append(f"one point of the domain: {point_text(self.example)}")
        if self.counterexample is not None:
            lines.append(self._failure(self.counterexample))
        if self.checked:
            lines.append(f"not proved; no failure in {self.checked}")
        lines += self.note.splitlines()
        if self.left:
            lines += f"left to prove: {self.left}".splitlines()
        return lines + [f"proved {repair.description}" for repair in self.repairs]

    def _failure(self, point: Mapping[str, Number]) -> str:
        place = f"at {point_text(point)}, " if point else ""
        if self.status == "undefined":
            return f"{place}{self.failing or self.claim} has no value"
        part = "" if self.failing in (None, self.claim) else f" of {self.failing}"
        if len(self.values) != 2:
            return f"{place}{self.failing if part else 'the claim'} is false"
        left, right = (v if isinstance(v, str) else short_fraction(v) for v in self.values)
        return f"{place}the left side{part} is {left} and the right side is {right}"

    def domain_text(self) -> str:
        """The domain in words, such as "for integer n and rational x with n >= 0"."""
        claims = [self.claim] if isinstance(self.claim, Node) else []
        return domain_text(tree.free_symbols(*claims, *self.given), self.rationals, self.given)

    def _domain(self) -> list[str]:
        return [text] if (text := self.domain_text()) else []

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.status}: {self.claim}", *self._domain(), *self.details()])

    def explain(self, latex: bool = False) -> str:
        """The steps of the proof, or else the verdict itself, as text or as LaTeX paragraphs."""
        if self.certificate is not None:
            from exactbounds.prover.explaining.paragraphs import explain

            return explain(self.certificate, latex=latex)
        if not latex:
            return str(self)
        from exactbounds.printing.escaping import escape
        from exactbounds.printing.latex import formula

        claim = self.claim
        shown = rf"\[ {formula(claim)} \]" if isinstance(claim, Node) else escape(claim)
        lines = map(escape, [*self._domain(), *self.details()])
        return "\n\n".join([rf"\textbf{{{self.status.capitalize()}.}} {shown}", *lines])

    def as_json(self) -> dict[str, object]:
        """The verdict as plain data, with fractions as "p/q" and formulas as claim text."""
        return {
            "status": self.status,
            "claim": str(self.claim),
            "given": [str(relation) for relation in self.given],
            "counterexample": _json_point(self.counterexample),
            "failing": self.failing and str(self.failing),
            "values": [v if isinstance(v, str) else fraction_text(v) for v in self.values],
            "repairs": [repair.as_json() for repair in self.repairs],
            "example": _json_point(self.example),
            "checked": self.checked or None,
            "left": self.left or None,
            "note": self.note or None,
            "certificate": self.certificate,
        }

    def _repr_markdown_(self) -> str:
        from exactbounds.printing.notebook import notebook_latex

        lines = [*self._domain(), *self.details()]
        if isinstance(self.claim, Node):
            headline = f"**{self.status}:** {notebook_latex(self.claim)}"
        else:
            headline, lines = f"**{self.status}**", [*self.claim.splitlines(), *lines]
        return "\n    ".join([f"{headline}\n", *lines])


def plain_point(point: Mapping[str, Any]) -> dict[str, Number]:
    """The point in Python's own numbers: an int stays one, and any other becomes a Fraction."""
    ordered = sorted(point.items(), key=lambda item: (not isinstance(item[1], int), item[0]))
    return {name: v if isinstance(v, int) else fraction(v) for name, v in ordered}


def plain_values(values: Iterable[Any]) -> tuple[Number | str, ...]:
    """The values as Fractions, and an interval as its text."""
    return tuple(fraction(v) if isinstance(v, Rational) else str(v) for v in values)


def point_text(point: Mapping[str, Number]) -> str:
    """The point as "L = 4, eps = 1/2"."""
    return ", ".join(f"{name} = {short_fraction(value)}" for name, value in point.items())


def domain_text(symbols: frozenset[str], rationals: frozenset[str], given: Sequence[Node]) -> str:
    """The domain as "for integer n and rational x with n >= 0"."""
    kinds = {"integer": symbols - rationals, "rational": symbols & rationals}
    named = " and ".join(f"{kind} {', '.join(sorted(s))}" for kind, s in kinds.items() if s)
    parts = [f"for {named}" if named else "", f"with {', '.join(map(str, given))}" if given else ""]
    return " ".join(filter(None, parts))


def _json_point(point: Mapping[str, Number] | None) -> dict[str, int | str] | None:
    if point is None:
        return None
    short = {name for name, v in point.items() if isinstance(v, int) and v.bit_length() <= 53}
    return {name: int(v) if name in short else fraction_text(v) for name, v in point.items()}
