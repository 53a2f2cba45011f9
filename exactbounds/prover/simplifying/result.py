"""What `simplify` made of an expression."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.prover.verdict import Status, Verdict

Kind: TypeAlias = Literal["closed form", "shorter", "recurrence", "unchanged"]


@dataclass(frozen=True, repr=False)
class Simplification:
    """An expression, the simplest `formula` proved equal to it, and the proof.

    `verdict` proves `original == formula`, or the `recurrence`, in which S is the original. The
    formula is never wrong on the domain; if it has no value at some points, `formula.given`
    leaves them out. `conjecture` is a simpler formula that was checked and not proved.
    """

    kind: Kind
    original: Node
    formula: Node
    verdict: Verdict | None = None
    recurrence: Node | None = None
    conjecture: Verdict | None = None

    @property
    def status(self) -> Status:
        """That of the verdict; without one, "checked" for a conjecture, else "unknown"."""
        return next((v.status for v in (self.verdict, self.conjecture) if v is not None), "unknown")

    @property
    def certificate(self) -> dict[str, Any] | None:
        """The certificate of the equality or of the recurrence."""
        return None if self.verdict is None else self.verdict.certificate

    def __repr__(self) -> str:
        if self.verdict is None:
            lines = [f"unchanged: {self.original}", "nothing simpler was proved"]
        elif self.recurrence is None:
            lines = [f"{self.kind}: {self.formula}"]
            lines.append(f"proved equal to {self.original} {self.verdict.domain_text()}".strip())
            if self.formula.given:
                lines.append(f"it has a value only if {tree.all_of(self.formula.given)}")
        else:
            lines = [f"recurrence: {self.recurrence}", f"where S is {self.original}"]
            lines.append(f"proved {self.verdict.domain_text()}")
        if self.conjecture is not None:
            lines.append(f"checked, not proved: {self.conjecture.claim}")
        return "\n  ".join(lines)

    def explain(self, latex: bool = False) -> str:
        """The steps of the proof, as text or as LaTeX paragraphs."""
        for verdict in (self.verdict, self.conjecture):
            if verdict is not None:
                return verdict.explain(latex)
        return "Nothing simpler was proved."

    def as_json(self) -> dict[str, object]:
        """The result as plain data, with formulas as claim text."""
        return {
            "status": self.status,
            "kind": self.kind,
            "original": str(self.original),
            "formula": str(self.formula),
            "recurrence": self.recurrence and str(self.recurrence),
            "given": [] if self.verdict is None else [str(part) for part in self.verdict.given],
            "conjecture": None if self.conjecture is None else str(self.conjecture.claim),
            "certificate": self.certificate,
        }

    def _sympy_(self) -> Any:
        return self.formula._sympy_()

    def _repr_markdown_(self) -> str:
        from exactbounds.printing.notebook import notebook_latex

        headline = f"**{self.kind}:** {notebook_latex(self.recurrence or self.formula)}\n"
        return "\n    ".join([headline, *map(str.strip, repr(self).splitlines()[1:])])
