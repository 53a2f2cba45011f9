"""The verdict on "this formula is that family's Q"."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from exactbounds.claims.tree import name_key
from exactbounds.families.model import Family
from exactbounds.printing.decimals import short_fraction
from exactbounds.prover.verdict import Number, Verdict, point_text
from exactbounds.referee.qualified import Qualified


@dataclass(frozen=True, repr=False, kw_only=True)
class Match(Qualified):
    """A verdict that also says what the formula was compared with.

    `family`, `method` and `quantity` are what it is or, failing that, what comes nearest; then
    `counterexample` is where it departs, and `values` are the formula's and the true one.
    `letters` gives the formula's letter for each parameter. `unexplained` are letters that no
    parameter accounts for. `in_range` says whether it stayed between 0 and 1 (for the EOF,
    -1 and 1), and is None if it could not be evaluated.
    """

    summary: str = ""
    family: Family | None = None
    method: str | None = None
    quantity: str = "Q"
    letters: Mapping[str, str] = field(default_factory=dict)
    unexplained: tuple[str, ...] = ()
    in_range: bool | None = None
    range_note: str = ""

    def details(self) -> list[str]:
        """The lines that go under the status, the claim and its domain."""
        renamed = [
            f"{letter} for {role}"
            for role, letter in self.letters.items()
            if name_key(role) != name_key(letter)
        ]
        summary = ", with ".join([self.summary, *[", ".join(renamed)] * bool(renamed)])
        without_repairs = replace(self, find_repairs=tuple)
        repairs = (
            f"{'proved' if repair.certificate else 'checked'} {repair.description}"
            for repair in self.repairs
        )
        return [
            *filter(None, [summary, *Verdict.details(without_repairs), self.range_note]),
            *repairs,
        ]

    def _failure(self, point: Mapping[str, Number]) -> str:
        place = f"at {point_text(point)}, the formula"
        if not self.values:
            return f"{place} has no value"
        value, truth = map(value_text, self.values)
        return f"{place} is {value} and {self.quantity} is {truth}"

    def as_json(self) -> dict[str, object]:
        """The verdict as plain data, with the family, the method and the letters."""
        return super().as_json() | {
            "summary": self.summary,
            "family": self.family and (self.family.name or str(self.family)),
            "parameters": self.family and {n: str(v) for n, v in self.family.values.items()},
            "method": self.method,
            "quantity": self.quantity,
            "letters": dict(self.letters),
            "unexplained": list(self.unexplained),
            "in_range": self.in_range,
        }


def value_text(value: Number | str) -> str:
    """One of a verdict's `values`, in short."""
    return value if isinstance(value, str) else short_fraction(value)
