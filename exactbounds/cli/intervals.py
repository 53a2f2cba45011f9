"""What `enclose` and `sample` share: questions about a matrix, each answered by an interval."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from exactbounds.cli.arguments import (
    add_quantile_option,
    add_worker_options,
    take_ell,
    take_questions,
)
from exactbounds.cli.matrix_files import add_matrix_options, matrix_and_settings, matrix_facts
from exactbounds.experiments.sweeps import Questions
from exactbounds.laws.matrix.contest import checked_matrix_method
from exactbounds.matrices.error_matrix import ErrorMatrix


def add_request_arguments(parser: ArgumentParser) -> None:
    """The file and its settings, --method, --quantile and the workers."""
    add = parser.add_argument
    add("words", nargs="*", metavar="FILE ell=N eps=X", help="k= may stand for ell=")
    methods = "pessimistic (default), optimistic, randomized or largest-delta"
    add("--method", default="pessimistic", help=methods)
    add_quantile_option(parser)
    add_matrix_options(parser)
    add_worker_options(parser)


class Request(NamedTuple):
    """What those arguments ask for."""

    matrix: ErrorMatrix
    ell: int
    method: str
    questions: Questions

    @classmethod
    def read(cls, args: Namespace) -> Request:
        """Read the file and the settings."""
        matrix, settings = matrix_and_settings(args)
        ell, method = take_ell(settings, matrix.L), checked_matrix_method(args.method)
        return cls(matrix, ell, method, take_questions(settings, args))

    @property
    def title(self) -> str:
        """The first line of the output."""
        return f"{self.matrix}: ell = {self.ell}; {self.method} method"

    def answers(self, found: Any) -> tuple[dict[str, Any], dict[str, object]]:
        """The intervals of a bracket or a sample: by name, and under the keys of `compute`."""
        eps, answer = self.questions.eps, self.questions.answer(found)
        summary = {name: interval._asdict() for name, interval in answer.summary.items()}
        rows = [{"eps": e, "Q": Q._asdict(), **summary} for e, Q in zip(eps, answer.Q, strict=True)]
        figures = {"rows": rows} if len(rows) > 1 else next(iter(rows), summary)
        facts = {**matrix_facts(self.matrix), "ell": self.ell, "method": self.method}
        return answer.named(eps), {**facts, **figures}
