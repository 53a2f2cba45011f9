"""The structure of an error matrix: its splitting-connectivity graph and its symmetry.

With ell= it counts the orbits of splits, and with eps= too it gives Q by the two orbit formulas.
Rows and columns are numbered from 0.

Example:
  exactbounds describe errors.csv ell=20 eps=0.1 --dot graph.dot
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from exactbounds import plots
from exactbounds.cli.arguments import split_words, take_ell
from exactbounds.cli.matrix_files import add_matrix_options, matrix_and_settings, matrix_facts
from exactbounds.cli.outcome import ExitCode, Outcome
from exactbounds.errors import LimitError, MissingExtraError, UnfinishedError
from exactbounds.exact.rationals import fraction, rational
from exactbounds.exact.splits import Splits
from exactbounds.laws.matrix.orbits import Q_by_algorithm_orbits, Q_by_split_orbits
from exactbounds.laws.matrix.routes import EXACT_SECONDS
from exactbounds.matrices.graph import INFERIORITIES, Graph
from exactbounds.matrices.symmetry import Cycles, Symmetry
from exactbounds.output_files import check_outputs, write_whole
from exactbounds.printing.decimals import decimal_and_fraction, number_text, short_fraction
from exactbounds.printing.tables import Cell, Table

_LONGEST_JSON_INTEGER = 10**4000  # Python's own reader stops at 4300 digits
_SHOWN = 20  # algorithms, generators or members of a list, unless --all is given


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="FILE [ell=N [eps=X]]", help="k= may stand for ell=")
    add("--inferiority", choices=INFERIORITIES, default="order", help="edge: q as on the slides")
    add("--all", action="store_true", help="list every algorithm, generator and orbit")
    add("--dot", metavar="FILE", help="write the graph in Graphviz's DOT language")
    add("--plot", metavar="FILE", help="draw the graph: .pdf, .png, .svg or .tex")
    add("--seconds", default=EXACT_SECONDS, help="for Frey's formula (default %(default)s)")
    add_matrix_options(parser)


class _Report:
    """The lines and the JSON facts, gathered side by side."""

    def __init__(self, shown: int | None) -> None:
        self.shown, self.code = shown, ExitCode.DONE
        self.lines: list[str] = []
        self.data: dict[str, object] = {}

    def add(self, line: object, **facts: object) -> None:
        self.lines.append(str(line))
        self.data |= facts

    def attempt(self, subject: str, step: Callable[[], None]) -> bool:
        """Run a step, or say why it cannot be done."""
        try:
            step()
        except (LimitError, MissingExtraError, UnfinishedError) as error:
            self.add(f"{subject}: not found; {error}", unfinished=str(error))
            if isinstance(error, UnfinishedError):
                self.code = ExitCode.UNFINISHED
            return False
        return True

    def listed(self, items: Sequence[object], separator: str) -> str:
        more = ["..."] * (len(items) > (self.shown or len(items)))
        return separator.join([*map(str, items[: self.shown]), *more])


def run(args: Namespace) -> Outcome:
    matrix, settings = matrix_and_settings(args)
    eps = fraction(rational(settings["eps"], "eps")) if "eps" in settings else None
    ell = Splits.checked(matrix.L, take_ell(settings, matrix.L)).ell if settings else None
    graph, report = Graph(matrix, args.inferiority), _Report(None if args.all else _SHOWN)
    _write_files(graph, args)
    disputed = len(matrix.disputed)
    report.add(f"{matrix}; {disputed} disputed objects", **matrix_facts(matrix), disputed=disputed)
    _add_graph(report, graph)
    symmetry = Symmetry(matrix)
    if report.attempt("Symmetry", partial(_add_symmetry, report, symmetry)) and ell is not None:
        _add_orbit_formulas(report, symmetry, ell, eps, args.seconds)
    return Outcome("\n".join(report.lines), report.data, report.code)


def _write_files(graph: Graph, args: Namespace) -> None:
    check_outputs([args.dot, args.plot], [str(split_words(args.words)[0])])
    if args.plot:
        plots.check_path(args.plot)
        plots.graph(graph).save(args.plot)
    if args.dot:
        write_whole(args.dot, graph.to_dot())


def _add_graph(report: _Report, graph: Graph) -> None:
    edges, sources, names = len(graph.edges), len(graph.sources), graph.matrix.names
    report.add(
        f"\nGraph: edges {edges}, layers {len(graph.layers)}, sources {sources}; "
        f"{graph.inferiority}-based q",
        edges=edges,
        sources=graph.sources,
        inferiority=graph.inferiority,
        layers=graph.layers,
    )
    measures, layers = (graph.u, graph.p, graph.q), graph.layers.items()
    rows: list[list[Cell]] = [
        [a, names[a], m, *(of[a] for of in measures)] for m, layer in layers for a in layer
    ]
    table = Table(["column", "name", "errors", "u", "p", "q"], rows)
    report.data["vertices"] = table.records()
    if len(rows) > (report.shown or len(rows)):
        means: list[list[Cell]] = [
            [m, len(layer), *(Fraction(sum(of[a] for a in layer), len(layer)) for of in measures)]
            for m, layer in layers
        ]
        table = Table(["errors", "algorithms", "mean u", "mean p", "mean q"], means)
    report.add(table.render(digits=3))


def _add_symmetry(report: _Report, symmetry: Symmetry) -> None:
    generators, orbits = symmetry.cycles, symmetry.algorithm_orbits
    order = symmetry.order
    report.add(
        f"Symmetry: order {short_fraction(order)}",
        order=order if order < _LONGEST_JSON_INTEGER else number_text(order),
        generators=generators,
        orbits=orbits,
    )

    def written(cycles: Cycles) -> str:
        return report.listed([f"({report.listed(cycle, ' ')})" for cycle in cycles], "")

    report.add(f"generators: {report.listed(list(map(written, generators)), ', ') or 'none'}")
    braced = [f"{{{report.listed(orbit, ' ')}}}" for orbit in orbits]
    report.add(f"orbits of algorithms: {len(orbits)}: {report.listed(braced, ' ')}")


def _add_orbit_formulas(
    report: _Report, symmetry: Symmetry, ell: int, eps: Fraction | None, seconds: object
) -> None:
    def count_orbits() -> None:
        count = len(symmetry.split_orbits(ell))
        report.add(f"orbits of splits with ell = {ell}: {count}", ell=ell, split_orbits=count)

    def add_Q(author: str, key: str, formula: Callable[..., Fraction]) -> None:
        Q = formula(symmetry, ell, eps)
        line = f"Q({eps}) = {decimal_and_fraction(Q)} by {author}'s formula; randomized method"
        report.add(line, eps=eps, method="randomized", **{key: Q})

    are_few = report.attempt("orbits of splits", count_orbits)
    if eps is not None:
        frey = partial(Q_by_algorithm_orbits, seconds=seconds)
        report.attempt("Frey's formula", partial(add_Q, "Frey", "Q_by_algorithm_orbits", frey))
        if are_few:
            add_Q("Tolstikhin", "Q_by_split_orbits", Q_by_split_orbits)
