"""A verdict that covers less than the display that it is about."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Self

from exactbounds.prover.verdict import Verdict


@dataclass(frozen=True, repr=False, kw_only=True)
class Qualified(Verdict):
    """A verdict with what it `assumes` beyond the paper's words, and what it leaves `unread`.

    A formula with a part unread is never "proved".
    """

    assumes: tuple[str, ...] = ()
    unread: str = ""

    @staticmethod
    def of(verdict: Verdict) -> Qualified:
        """The same verdict, with no reservation as yet."""
        return Qualified(**{each.name: getattr(verdict, each.name) for each in fields(verdict)})

    @property
    def holds(self) -> bool:
        """Whether it is proved or checked."""
        return self.status in ("proved", "checked")

    def noted(self, note: str) -> Self:
        """The verdict with one more line."""
        return replace(self, note="\n".join(filter(None, [self.note, note])))

    def assuming(self, *assumptions: str) -> Self:
        """The verdict, which rests on these too."""
        return replace(self, assumes=tuple(dict.fromkeys(self.assumes + assumptions)))

    def only_checked(self, cases: str) -> Self:
        """A verdict that holds, as one that has been seen to hold in these cases and no more."""
        return replace(self, status="checked", checked=cases, certificate=None, example=None)

    def in_part(self, unread: str) -> Self:
        """The verdict on a formula of which this was left out. What fails still fails."""
        if not unread:
            return self
        verdict = replace(self, unread=self.unread or unread).noted(unread)
        if self.status != "proved":
            return verdict
        return verdict.only_checked("the part that could be read; that part alone is proved")

    def as_json(self) -> dict[str, object]:
        """The verdict as plain data, with `assumes` and `unread` if there is any such thing."""
        reservations = {"assumes": list(self.assumes), "unread": self.unread}
        return super().as_json() | {key: value for key, value in reservations.items() if value}
