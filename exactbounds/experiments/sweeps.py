"""Exact answers over a grid of parameters, thresholds and methods."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from exactbounds.claims.tree import name_key
from exactbounds.errors import InputError, unknown_name
from exactbounds.exact.rationals import fraction
from exactbounds.exact.splits import Splits, checked_level
from exactbounds.experiments.ranges import check_points, grid, values_of
from exactbounds.families.model import Family
from exactbounds.laws.dispatch import overfitting
from exactbounds.laws.law import METHODS, Law
from exactbounds.parallel import map_parts
from exactbounds.printing.decimals import decimal, number_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactbounds.printing.tables import Cell, Table


class Questions(NamedTuple):
    """What is asked of each law."""

    eps: Sequence[Fraction] = ()
    mean: bool = False
    quantiles: Sequence[Fraction] = ()
    expect: Sequence[str] = ()

    @classmethod
    def read(cls, eps: object, mean: bool, quantiles: object, expect: Sequence[str]) -> Questions:
        """From a user's values; None asks for nothing."""
        thresholds = [] if eps is None else values_of(eps, "eps")
        levels = [] if quantiles is None else map(checked_level, values_of(quantiles, "p"))
        return cls(list(map(fraction, thresholds)), mean, list(map(fraction, levels)), expect)

    def answer(self, law: Any) -> Answer:
        """Put them to a law, a sample or a bracket, which shares its work between them."""
        summary = {"eof": law.eof()} if self.mean else {}
        summary |= {f"quantile {decimal(p, 15)}": law.quantile(p) for p in self.quantiles}
        summary |= {f"mean of {text}": law.expect(text) for text in self.expect}
        return Answer([law.Q(eps) for eps in self.eps], summary)


class Answer(NamedTuple):
    """Q at each eps, and the figures that do not depend on eps, by name."""

    Q: list[Any]
    summary: dict[str, Any]

    def named(self, eps: Sequence[Fraction]) -> dict[str, Any]:
        """Every figure under the name that it is printed with."""
        tails = {f"Q({number_text(each)})": Q for each, Q in zip(eps, self.Q, strict=True)}
        return tails | self.summary


class Plan(NamedTuple):
    """The laws of a sweep, not yet computed: for each point of the grid, one for each method."""

    points: list[dict[str, int]]
    methods: list[str]
    laws: list[Law]

    @classmethod
    def of(
        cls, algorithms: Any, settings: Mapping[str, object], method: object, **options: Any
    ) -> Plan:
        """Check every point, so that a bad one is named before any work starts."""
        is_family = isinstance(algorithms, Family)
        values = algorithms.values if is_family else {"L": algorithms.L}
        known = ["ell", "k", *((*algorithms.parameters, "layers") if is_family else ())]
        for name in settings:
            if name_key(name) not in map(name_key, [*known, *(values if is_family else ())]):
                raise unknown_name("parameter", name, [*known, "eps"])
        points = grid(settings, {name: v for name, v in values.items() if isinstance(v, int)})
        laws = []
        for point in points:
            parameters = {name: v for name, v in point.items() if name not in ("ell", "k")}
            at = algorithms.at(**parameters) if is_family else algorithms
            L = at.require_numbers("a probability")["L"] if is_family else at.L
            ell = Splits.training_size(L, point.get("ell"), point.get("k"))
            laws += [overfitting(at, ell, each, **options) for each in _methods(method)]
        return cls(points, [law.method for law in laws[: len(laws) // len(points)]], laws)

    def run(self, questions: Questions, executor: Executor | None = None) -> Sweep:
        """Answer the questions at every point."""
        check_points(len(self.laws) * len(questions.eps))
        answer = partial(_answer, questions, [] if executor is None else None)
        answers = map_parts(answer, self.laws, executor, "Computing")
        return Sweep(self.points, self.methods, questions.eps, list(answers))


def _answer(questions: Questions, last: list[Law] | None, law: Law) -> Answer:
    """When the laws are answered in turn, `last` holds the one before, to resume its work."""
    law = copy(law)  # what the copy keeps is freed, so memory stays flat
    if last is not None:
        if last:
            law.resume(last.pop())
        last.append(law)
    return questions.answer(law)


def _methods(method: object) -> Iterable[object]:
    if isinstance(method, str):
        return METHODS if method == "all" else dict.fromkeys(map(str.strip, method.split(",")))
    return method if isinstance(method, Iterable) else [method]


class Sweep(NamedTuple):
    """The exact answers, for each point and within it for each method."""

    points: list[dict[str, int]]
    methods: list[str]
    eps: Sequence[Fraction]
    answers: list[Answer]

    @property
    def varied(self) -> list[str]:
        """The settings that take more than one value."""
        return [n for n in self.points[0] if len({point[n] for point in self.points}) > 1]

    def _figures(self) -> Iterable[tuple[dict[str, Cell], list[dict[str, Fraction]]]]:
        """For each point and eps: those, and the figures of each method."""
        width = len(self.methods)
        for i, point in enumerate(self.points):
            answers = self.answers[i * width : (i + 1) * width]
            for j, eps in enumerate(self.eps):
                yield {**point, "eps": eps}, [{"Q": a.Q[j], **a.summary} for a in answers]
            if not self.eps:
                yield dict(point), [answer.summary for answer in answers]

    def rows(self) -> list[dict[str, Cell]]:
        """One dictionary for each point, eps and method, as `pandas.DataFrame` takes them."""
        return [
            {**settings, "method": method, **figures}
            for settings, by_method in self._figures()
            for method, figures in zip(self.methods, by_method, strict=True)
        ]

    def table(self) -> Table:
        """A table for the eye: only the settings that vary, and the methods side by side."""
        shown = [*self.varied, *["eps"] * bool(self.eps)]
        lines = list(self._figures())
        names = list(lines[0][1][0])
        headings = [f"{name} {method}" for name in names for method in self.methods]
        rows = [
            [*(settings[n] for n in shown), *(figures[n] for n in names for figures in by_method)]
            for settings, by_method in lines
        ]
        return table_of([*shown, *headings], rows)

    def __str__(self) -> str:
        return str(self.table())


def table_of(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Table:
    """A `Table`. Its writers take a tenth of the start-up, and one number needs none of them."""
    from exactbounds.printing.tables import Table

    return Table(columns, rows)


def sweep(
    algorithms: Any,
    /,
    *,
    eps: object = None,
    method: object = "pessimistic",
    mean: bool = False,
    quantiles: object = None,
    executor: Executor | None = None,
    **settings: object,
) -> Sweep:
    """Q, the mean and quantiles of a family or a matrix, over ranges of its parameters.

    `ell` (or `k`), each parameter, `eps` and `quantiles` take a number, an iterable, or text such
    as "0..100" or "0..0.25:0.01". A parameter may be a formula in the others, such as "L/2".

    >>> import exactbounds as eb
    >>> print(sweep(eb.family("monotone-chain", L=100, m=20), ell=60, D=[0, 40], eps="0.05"))
     D   eps  Q pessimistic
     0  0.05       0.220980
    40  0.05       0.325598
    """
    if not isinstance(algorithms, Family):
        from exactbounds.matrices.error_matrix import as_matrix

        algorithms = as_matrix(algorithms)
    questions = Questions.read(eps, mean, quantiles, ())
    if not any(questions):
        raise InputError("nothing is asked for; give eps, mean or quantiles")
    return Plan.of(algorithms, settings, method).run(questions, executor)
