"""Tallies: the splits of some blocks, counted by a few statistics.

A chain matters only through its run, the number of leading steps that lie in control; a free
block only through the number of its objects in training.

A *tally* is a list of terms with the four `Marks`. Each summand counts the ways to put `used`
given objects in place, `trained` of them in training, so that the chosen member makes `train`
training errors out of `errors`. The other objects are still free to go anywhere.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from exactbounds.errors import LimitError
from exactbounds.laws.derived.axes import Part
from exactbounds.prover.rewriting.atoms import indicator, power
from exactbounds.prover.rewriting.emptiness import is_empty
from exactbounds.prover.rewriting.polynomials import ONE, ZERO, Polynomial, symbol
from exactbounds.prover.rewriting.rows import Rows
from exactbounds.prover.rewriting.simplifying import depth
from exactbounds.prover.rewriting.terms import Term, choose, product, summed

MAX_NESTED_SUMS = 32
MAX_TERMS = 2000


class Sample(NamedTuple):
    """The sizes of the split, and the rows that the parameters satisfy."""

    L: Polynomial
    ell: Polynomial
    context: Rows


class Marks(NamedTuple):
    """The marks of a term in a tally."""

    used: Polynomial
    trained: Polynomial
    train: Polynomial
    errors: Polynomial


def marked(
    train: Polynomial = ZERO,
    errors: Polynomial = ZERO,
    used: Polynomial = ZERO,
    trained: Polynomial = ZERO,
) -> Term:
    """The term 1 with the marks of a tally."""
    return Term(marks=Marks(used, trained, train, errors))


def errors_of(term: Term) -> Polynomial:
    """The errors with which a term of a tally is marked."""
    return Marks(*term.marks).errors


def with_errors(term: Term, errors: Polynomial) -> Term:
    """A term of a tally, marked with other errors."""
    return term.marked(*Marks(*term.marks)._replace(errors=errors))


def statistic(part: Part) -> Polynomial:
    """The run of a chain, or the number of training objects in a free block."""
    return symbol(f"statistic:{part.position}")


def weight(part: Part) -> Term:
    """The sum over the statistic of one block, marked with the objects that it puts in place."""
    value = statistic(part)
    term = summed(value.variables[0], ZERO, part.size)
    if not part.is_chain:
        return term * choose(part.size, value) * marked(used=part.size, trained=value)
    if part.step == ONE:
        stopped = indicator(part.size - value - 1)
        return term * marked(used=value + stopped, trained=stopped)
    # "The run is at least t" less "the run is at least t + 1".
    more = symbol(name := f"more:{part.position}")
    term *= summed(name, ZERO, ONE).where(part.size - value - more).scaled(power(-ONE, more))
    return term * marked(used=(value + more) * part.step)


def joint_tally(tallies: Sequence[Sequence[Term]], context: Rows) -> list[Term]:
    """The tally of independent axes, without the products of terms whose guards contradict."""
    if sum(map(depth, tallies)) > MAX_NESTED_SUMS:
        raise LimitError(f"the formula would have more than {MAX_NESTED_SUMS} nested sums")
    joint = [marked()]
    for tally in tallies:
        if len(joint) * len(tally) > MAX_TERMS:
            raise LimitError(f"the formula would have more than {MAX_TERMS:,} terms")
        joint = [term for term in product(joint, tally) if not is_empty(context + term.guards)]
    return joint
