"""`simplify`: find a simpler formula by any means, and keep it only if the equality is proved."""

from collections.abc import Iterable, Iterator

from exactbounds.claims import tree
from exactbounds.errors import InputError
from exactbounds.prover.problem import Problem, read_problem
from exactbounds.prover.simplifying.result import Simplification
from exactbounds.time_limit import checked_seconds, last_within


def simplify(
    expression: object,
    given: object = None,
    *,
    seconds: float | None = 10,
    rational: Iterable[object] = (),
    integer: Iterable[object] = (),
) -> Simplification:
    """A closed form or a shorter formula, proved equal to the expression; else a proved recurrence.

    The arguments are those of `prove`. The expression must have a value on the whole domain.

    >>> simplify("Sum(i*C(n, i), (i, 0, n))", given="n >= 0").formula
    n*2**(n - 1)
    >>> simplify("Sum(C(n - i, i), (i, 0, n))", given="n >= 0").recurrence
    S(n + 2) == S(n + 1) + S(n)
    """
    limit = checked_seconds(seconds)
    problem = read_problem(expression, given, rational, integer)
    if tree.is_relation(problem.claim):
        raise InputError("simplify takes an expression; give a comparison to prove instead")
    result = last_within(None if seconds is None else limit, _improvements, problem, limit)
    return result or Simplification("unchanged", problem.claim, problem.claim)


def _improvements(problem: Problem, seconds: float) -> Iterator[Simplification]:
    from exactbounds.prover.simplifying.candidates import improvements  # only the worker loads it

    return improvements(problem, seconds)
