"""The events of independent parts, multiplied as polynomials in several variables."""

from collections import defaultdict
from collections.abc import Sequence
from math import prod

from flint import fmpz_mpoly_ctx
from gmpy2 import mpz

from exactbounds.laws.counted.effort import require_room, require_time
from exactbounds.laws.counted.events import Events, Outcome, Polynomial

_PRODUCTS_PER_STEP = 10


def independent_events(factors: Sequence[Events]) -> Events:
    """The events of choosing in each part on its own: keys are joined and errors add."""
    ring = fmpz_mpoly_ctx.get(("key", "train", "errors", "X", "Y"))
    expands = _is_shorter_in_Y(factors)
    X = 1 - ring.gen(4) if expands else ring.gen(3)
    choices = [sorted({outcome.key for outcome in factor.polynomials}) for factor in factors]
    require_room("the selection", prod(map(len, choices)))
    keys: list[tuple[int, ...]] = [()]
    result = ring.constant(1)
    for factor, own_keys in zip(factors, choices, strict=True):
        position = {key: i * len(keys) for i, key in enumerate(own_keys)}
        keys = [key + own for own in own_keys for key in keys]
        by_power_of_X: dict[int, dict[tuple[int, ...], int]] = defaultdict(dict)
        for (key, train, errors), polynomial in factor.polynomials.items():
            for (u, v), weight in polynomial.items():
                by_power_of_X[u][position[key], train, errors, 0, v] = int(weight)
        if expands:
            require_time("the product", sum(u * len(terms) for u, terms in by_power_of_X.items()))
        own = sum((X**u * ring.from_dict(terms) for u, terms in by_power_of_X.items()), 0 * X)
        require_time("the product", len(result) * len(own) // _PRODUCTS_PER_STEP)
        result *= own
        require_room("the law", len(result))
    found: dict[Outcome, Polynomial] = defaultdict(dict)
    found |= {Outcome(key, 0, 0): {} for key in keys if key}  # also those never chosen
    for (place, train, errors, u, v), weight in result.terms():
        found[Outcome(keys[place], int(train), int(errors))][int(u), int(v)] = mpz(weight)
    return Events(dict(found), prod(factor.denominator for factor in factors))


def _is_shorter_in_Y(factors: Sequence[Events]) -> bool:
    """Whether writing 1 - Y for X is likely to merge more terms than it makes."""
    terms = prod(sum(map(len, factor.polynomials.values())) for factor in factors)
    outcomes = sum(len(factor.polynomials) for factor in factors)
    return terms > outcomes * sum(factor.degree for factor in factors)
