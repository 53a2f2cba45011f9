"""`overfitting`: the one door to the law of a family or a matrix."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, overload

from exactbounds.errors import InputError
from exactbounds.exact.splits import Splits
from exactbounds.families.model import Family
from exactbounds.laws.counted.routes import route_of
from exactbounds.laws.law import Law, checked_method

if TYPE_CHECKING:
    from exactbounds.laws.derived import DerivedLaw

_HINTS = {"eps": "; call Q(eps) on it", "k": "; give ell = L - k", "l": "; did you mean ell?"}


@overload
def overfitting(algorithms: Family, ell: None = None, method: str = ...) -> DerivedLaw: ...
@overload
def overfitting(algorithms: Family, ell: object, method: str = ...) -> Any: ...  # either kind
@overload
def overfitting(algorithms: object, ell: object, method: object = ..., **options: Any) -> Law: ...
def overfitting(
    algorithms: object,
    ell: object = None,
    method: Any = "pessimistic",
    **options: Any,
) -> Any:
    """The law of the algorithm that `method` chooses from `ell` training objects out of L.

    All C(L, ell) splits are equally likely, and 1 <= ell <= L - 1. Among the algorithms with the
    fewest training errors, `pessimistic` takes the one with most errors overall, `optimistic`
    the one with fewest, and `randomized` any, uniformly. Nothing is computed until it is asked
    for. Answers are fractions if every parameter is a number, and SymPy expressions otherwise.

    >>> import exactbounds as eb
    >>> chain = eb.family("monotone-chain", L=100, m=20, D=40)
    >>> overfitting(chain, ell=60).eof()
    Fraction(1, 61)
    """
    if not isinstance(algorithms, Family):
        from exactbounds.laws.matrix import matrix_law

        _refuse_options(options.keys() - {"seconds", "executor"})
        return matrix_law(algorithms, ell, method, **options)
    if options:
        _refuse_options(options)
    algorithms, size = algorithms.with_ell(ell)
    if algorithms.is_numeric and isinstance(size, int):
        splits = Splits.checked(algorithms.values["L"], size)
        return route_of(algorithms, checked_method(method))(splits)
    from exactbounds.laws.derived import DerivedLaw

    return DerivedLaw(algorithms, size, checked_method(method))


def _refuse_options(names: Iterable[str]) -> None:
    if name := min(names, default=None):
        raise InputError(f"this law takes no option {name}{_HINTS.get(name, '')}")
