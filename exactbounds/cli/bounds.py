"""Upper bounds on the probability of overfitting, beside the exact value or its enclosure.

The table has Q at each eps=, and the quantile of delta at each --quantile (the median by default).
A family has the bounds vc, union and sc; where a parameter is left out, they are formulas.

Examples:
  exactbounds bounds errors.csv ell=20 eps=0.1,0.2 --quantile 0.5,0.95
  exactbounds bounds unimodal-chain L=100 ell=60 m=20 D=40 eps=0.05
  exactbounds bounds monotone-chain --only sc --latex
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from exactbounds import bounds, plots
from exactbounds.cli.arguments import (
    add_family_options,
    add_quantile_option,
    add_worker_options,
    split_words,
    take_ell,
    take_questions,
    training_size,
    workers,
)
from exactbounds.cli.compute import chosen_algorithms
from exactbounds.cli.matrix_files import add_matrix_options, check_settings, matrix_facts
from exactbounds.cli.outcome import Outcome
from exactbounds.errors import InputError, LimitError, UnfinishedError, unknown_name
from exactbounds.families.model import Family
from exactbounds.laws.dispatch import overfitting
from exactbounds.printing.decimals import Rounding, decimal, number_text
from exactbounds.printing.tables import Cell, Table

if TYPE_CHECKING:
    from concurrent.futures import Executor

_NAMES = ("truth", "rivals", "es", "cluster", "sc", "cover", "union", "vc")
_FOR_FAMILIES = ("truth", "sc", "union", "vc")


def configure(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument
    add("words", nargs="*", metavar="FILE|FAMILY NAME=VALUE", help="ell= or k=, eps=, parameters")
    add("--only", metavar="A,B", help=f"some of {', '.join(_NAMES)}")
    add_quantile_option(parser)
    add("--effort", type=float, default=1, help="more tightens rivals and truth (default 1)")
    add("--exact", action="store_true", help="whole fractions, however long")
    add("--latex", action="store_true", help="the table, or the formulas, as LaTeX")
    add("--plot", metavar="FILE", help="draw them against eps: .pdf, .png, .svg or .tex")
    add_family_options(parser)
    add_matrix_options(parser)
    add_worker_options(parser)


def run(args: Namespace) -> Outcome:
    """Print the table, or the formulas."""
    subject, settings = split_words(args.words)
    algorithms = chosen_algorithms(subject, args)
    eps, _, levels, _ = take_questions(settings, args)
    sizes: dict[str, str] = {name: settings.pop(name) for name in ("ell", "k") if name in settings}
    facts: Mapping[str, object]
    if isinstance(algorithms, Family):
        algorithms = algorithms.at(**settings)
        if {"ell", "k"}.intersection(algorithms.parameters):
            size = (
                sizes["ell"] if "ell" in sizes else training_size(algorithms, None, sizes.get("k"))
            )
            algorithms, _ = algorithms.with_ell(size)
        names = _chosen(args.only, _FOR_FAMILIES)
        if not (algorithms.is_numeric and sizes):
            return _formulas(algorithms, names, sizes, eps, levels, args)
        L, facts = algorithms.require_numbers("a table")["L"], {"family": str(algorithms)}
    else:
        check_settings(settings)
        names, L, facts = _chosen(args.only, _NAMES), algorithms.L, matrix_facts(algorithms)
    ell = take_ell(sizes, L)
    if args.plot:
        plots.check_path(args.plot, filter(None, [subject]))
        if set(names) == {"truth"}:
            raise InputError("--plot draws bounds; name one in --only")
    questions = _Questions(eps, levels or [Fraction(1, 2)])
    with workers(args) as executor:
        makers = _makers(names, algorithms, ell, args.effort, executor)
        found, answers = _answered(makers, questions, may_skip=not args.only)
    if args.plot:
        truth = found.pop("truth", None)
        plots.save(plots.bounds_against_truth(found, truth), args.plot)
    ends = [end if isinstance(end, tuple) else (end, end) for end in answers.pop("truth", [])]
    data = {**facts, "ell": ell, "method": "pessimistic", "eps": eps, "p": questions.levels}
    data["truth"] = questions.keyed([{"low": low, "high": high} for low, high in ends])
    data["bounds"] = {name: questions.keyed(values) for name, values in answers.items()}
    table = _table(questions, ends, answers, args.exact)
    if args.latex:
        return Outcome(table.render("latex", exact=args.exact).rstrip(), data)
    title = f"{algorithms}; ell = {ell}; pessimistic method"
    return Outcome(f"{title}\n{table.render(exact=args.exact).rstrip()}", data)


class _Questions(NamedTuple):
    eps: Sequence[Fraction]
    levels: Sequence[Fraction]

    def headings(self) -> list[str]:
        quantiles = ("median" if 2 * p == 1 else f"quantile {decimal(p)}" for p in self.levels)
        return [*(f"Q({number_text(eps)})" for eps in self.eps), *quantiles]

    def answers(self, law: Any) -> list[Any]:
        return [*map(law.Q, self.eps), *map(law.quantile, self.levels)]

    def keyed(self, answers: list[Any]) -> dict[str, list[Any]]:
        return {"Q": answers[: len(self.eps)], "quantile": answers[len(self.eps) :]}


def _chosen(only: str | None, by_default: Sequence[str]) -> Sequence[str]:
    names = [name.strip().lower() for name in only.split(",")] if only else by_default
    for name in names:
        if name not in _NAMES:
            raise unknown_name("bound", name, _NAMES)
    return names


def _makers(
    names: Sequence[str], algorithms: Any, ell: int, effort: float, executor: Executor | None
) -> dict[str, Callable[[], Any]]:
    """How to make each row. The truth is a family's law, or what the rivals' counts enclose."""
    rivals = cache(lambda: bounds.rivals(algorithms, ell, effort=effort, executor=executor))

    def truth() -> Any:
        if isinstance(algorithms, Family):
            return overfitting(algorithms, ell)
        return rivals().bracket()

    special: dict[str, Callable[[], Any]] = {"truth": truth, "rivals": rivals}
    return {
        name: special.get(name) or partial(getattr(bounds, name), algorithms, ell) for name in names
    }


def _answered(
    makers: Mapping[str, Callable[[], Any]], questions: _Questions, may_skip: bool
) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The rows that are within reach, and their answers. Say why the others are left out."""
    found, answers, skipped = {}, {}, defaultdict(list)
    for name, make in makers.items():
        try:
            answers[name] = questions.answers(row := make())
            found[name] = row
        except (LimitError, UnfinishedError) as error:
            skipped[str(error)].append(name)
            if not may_skip or sum(map(len, skipped.values())) == len(makers):
                raise
    for cause, names in skipped.items():
        verb = "are" if len(names) > 1 else "is"
        print(f"exactbounds: {' and '.join(names)} {verb} left out: {cause}", file=sys.stderr)
    return found, answers


def _table(
    questions: _Questions, ends: list[Any], answers: dict[str, list[Fraction]], exact: bool
) -> Table:
    """Rounding keeps each row what it claims to be: lower ends go down, and bounds up."""
    lows, highs = ([end[side] for end in ends] for side in (0, 1))
    rows: list[tuple[str, list[Fraction], Rounding]] = [("truth", lows, "nearest")] if ends else []
    if lows != highs:
        rows = [("truth, at least", lows, "down"), ("truth, at most", highs, "up")]
    rows += [(name, values, "up") for name, values in answers.items()]
    cells: list[list[Cell]] = [
        [name, *(value if exact else Fraction(decimal(value, rounding=way)) for value in values)]
        for name, values, way in rows
    ]
    return Table(["", *questions.headings()], cells)


def _formulas(
    family: Family,
    names: Sequence[str],
    sizes: dict[str, str],
    eps: Sequence[Fraction],
    levels: Sequence[Fraction],
    args: Namespace,
) -> Outcome:
    if levels or len(eps) > 1 or args.plot or "k" in sizes or not set(names) <= {*_FOR_FAMILIES}:
        missing = ", ".join([*family.parameters, *["ell"] * (not sizes)])
        raise InputError(f"formulas are for vc, union and sc, at one eps; for more, give {missing}")
    names = [name for name in names if name != "truth"] or _FOR_FAMILIES[1:]
    found = {name: getattr(bounds, name)(family, sizes.get("ell")) for name in names}
    trees = {name: bound.tree(*eps) for name, bound in found.items()}
    domain = found[names[0]].domain
    data = {"family": str(family), "domain": domain, "bounds": trees}
    if args.latex:
        return Outcome("\n".join(f"% {n}\n\\[{b.latex(*eps)}\\]" for n, b in found.items()), data)
    lines = [f"{name}: Q <= {formula}" for name, formula in trees.items()]
    return Outcome("\n".join([f"{family}, for {', '.join(map(str, domain))}", *lines]), data)
