"""Closed forms for a sum over all integers. A certificate that uses one also proves it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.goals import TermGoal
from exactbounds.prover.kernel.polynomials import polynomial
from exactbounds.prover.kernel.terms import Term, binomial, index

_VANDERMONDE = "Vandermonde's identity"
_UPPER_VANDERMONDE = "the upper Vandermonde identity"
_BASES = [
    fmpq(p, q) for p, q in ((1, 1), (-1, 1), (2, 1), (-2, 1), (3, 1), (1, 2), (-1, 2), (1, 3))
]


@cache
def statements() -> Mapping[str, TermGoal]:
    """Each lemma says that its two terms add up to 0, for all integer parameters."""
    v, (a, b, c, d) = index(0), map(Affine.of, "abcd")
    sums = {
        _VANDERMONDE: (
            Term(g=(v + a, b - v, v + c, d - v)),
            Term(f=(a + b + c + d,), g=(a + b, c + d, a + d, b + c)),
        ),
        _UPPER_VANDERMONDE: (
            binomial(v + c, v + a).times(binomial(d - v, b - v)),
            binomial(c + d + 1, a + b).within([c - a, d - b]),
        ),
    }
    for base in _BASES:
        row = Term(g=(a + b,), powers=((polynomial(base + 1), a + b),))
        sums[_binomial_name(base)] = (
            Term(g=(v + a, b - v), powers=((polynomial(base), v + a),)),
            row if base != -1 else Term().within([a + b, -a - b]),
        )
    return {
        name: TermGoal(Domain(right.names), (replace(left, depth=1), right.scaled(-1)), "==", {})
        for name, (left, right) in sums.items()
    }


def _binomial_name(base: fmpq) -> str:
    return f"the binomial theorem at {base}"


class Match(NamedTuple):
    """A summand is `rest(a)` times the summand of a lemma with these values, for any a."""

    lemma: str
    values: dict[str, Affine]
    rest: Callable[[Affine], Term]


def matches(term: Term, name: str) -> Iterator[Match]:
    """The lemmas that sum a term over one index, apart from its polynomial and its region."""
    v = Affine.of(name)
    f_up, f_down, g_up, g_down = (
        [form - v * s for form in forms if form.coefficient(name) == s]
        for forms in (term.f, term.g)
        for s in (1, -1)
    )
    rest = replace(
        term,
        region=frozenset(row for row in term.region if name not in row.names),
        f=tuple(form for form in term.f if abs(form.coefficient(name)) != 1),
        g=tuple(form for form in term.g if abs(form.coefficient(name)) != 1),
        powers=tuple((base, e.substitute({name: 0})) for base, e in term.powers),
    )
    growing = [(base, e.coefficient(name)) for base, e in term.powers if name in e.names]
    if name in replace(rest, poly=polynomial(1)).names or any(base.degree for base, _ in growing):
        return
    ratio = fmpq(1)
    for base, exponent in growing:
        ratio *= base.leading**exponent
    match ratio == 1, f_up, f_down, g_up, g_down:
        case True, [], [], [a, c], [b, d]:
            yield Match(_VANDERMONDE, {"a": a, "b": b, "c": c, "d": d}, lambda _: rest)
        case True, [c], [d], [a], [b]:
            values = {"a": a, "b": b, "c": c, "d": d}
            yield Match(
                _UPPER_VANDERMONDE, values, lambda a: replace(rest, f=(*rest.f, c - a, d - b))
            )
        case _, [], [], [a], [b] if (lemma := _binomial_name(ratio)) in statements():
            x = polynomial(ratio)
            yield Match(
                lemma, {"a": a, "b": b}, lambda a: replace(rest, powers=(*rest.powers, (x, -a)))
            )
