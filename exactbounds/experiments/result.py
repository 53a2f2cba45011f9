"""What an experiment gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from exactbounds.output_files import AnyPath
from exactbounds.plots import Chart, save
from exactbounds.printing.tables import Table


@dataclass(frozen=True, repr=False)
class Experiment:
    """A table, a caption that says how its figures were found, and the panels of a figure."""

    caption: str
    table: Table
    charts: Sequence[Chart]
    digits: int = 6

    def plot(self, path: AnyPath) -> None:
        """Write the figure as .pdf, .png, .svg, or .tex for pgfplots."""
        save(self.charts, path)

    def __repr__(self) -> str:
        return f"{self.caption}\n\n{self.table.render(digits=self.digits).rstrip()}"
