"""The families of the two papers. Each is a description and nothing more."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.errors import unknown_name
from exactbounds.families.description import Description, described
from exactbounds.families.model import Family
from exactbounds.families.parameters import matched_values


class Entry(NamedTuple):
    """A named family. `given` adds to the conditions that its blocks imply."""

    summary: str
    source: str
    blocks: str
    where: str | None = None
    given: tuple[str, ...] = ()
    defaults: Mapping[str, int | str] = {}

    @property
    def description(self) -> Description:
        """The blocks and the condition, read."""
        return described(self.blocks, self.where, self.given)


_CHAINS = "errors(m), chain(t, D, step=step, copies=h)"
_BALL = "free(t, m), free(u, L - m)"

CATALOGUE = {
    "single": Entry("one algorithm with m errors", "Vorontsov 2009, Lemma 2.1", "errors(m)"),
    "pair": Entry(
        "two algorithms with m0 common errors, and m1 and m2 of their own",
        "Vorontsov 2009, Theorem 8.1",
        "errors(m0), free(t, m1), free(u, m2)",
        "t == m1 and u == 0 or t == 0 and u == m2",
    ),
    "monotone-chain": Entry(
        "the best algorithm and D more, each with one error more than the last",
        "Vorontsov 2009, Theorem 5.1",
        "errors(m), chain(t, D)",
    ),
    "unimodal-chain": Entry(
        "two monotone chains, of lengths D and D2, from one best algorithm",
        "Vorontsov 2009, Theorem 6.1",
        "errors(m), chain(t, D), chain(u, D2)",
        "t == 0 or u == 0",
        defaults={"D2": "D"},
    ),
    "unit-neighborhood": Entry(
        "the best algorithm and D others, each with one error added",
        "Vorontsov 2009, Theorem 7.1",
        "errors(m), free(t, D)",
        "t <= 1",
    ),
    "chain-bundle": Entry(
        "h monotone chains of length D from one best algorithm",
        "Frey 2013",
        "errors(m), chain(t, D, copies=h)",
        "nonzero(t) <= 1",
    ),
    "monotone-net": Entry(
        "the product of h monotone chains; sparse when step > 1",
        "Frey 2013",
        _CHAINS,
        defaults={"step": 1},
    ),
    "unimodal-net": Entry(
        "the product of h unimodal chains; sparse when step > 1",
        "Frey 2013",
        _CHAINS + ", chain(u, D, step=step, copies=h)",
        "t[j] == 0 or u[j] == 0",
        defaults={"step": 1},
    ),
    "ball": Entry(
        "all algorithms within Hamming distance r of a centre with m errors",
        "Frey 2013, after Tolstikhin",
        _BALL,
        "m - t + u <= r",
        given=("r >= 0",),
    ),
    "ball-layer": Entry(
        "the members of the ball that have m errors",
        "Frey 2013, formula (2), after Tolstikhin",
        _BALL,
        "m - t + u <= r and t + u == m",
        given=("r >= 0",),
    ),
    "interval-layer": Entry(
        "m common errors, and any rho of r further objects",
        "Frey 2013, formula (3)",
        "errors(m), free(t, r)",
        "t == rho",
        given=("0 <= rho <= r",),
    ),
    "layer": Entry(
        "all algorithms with m errors", "Frey 2013", "free(t, L)", "t == m", given=("0 <= m <= L",)
    ),
    "cube": Entry("all algorithms", "Frey 2013", "free(t, L)"),
}


def family(name: str, /, **parameters: object) -> Family:
    """A family of the catalogue. A parameter that is left out and has no default stays a symbol.

    `layers=n` keeps only the algorithms with at most n errors more than the best.

    >>> family("unimodal-chain", L=100, m=20, D=40).size
    81
    >>> family("monotone-net", h=2).domain
    (m >= 0, D >= 0, m + 2*D <= L)
    """
    try:
        return _kept_family(name, **parameters)
    except TypeError:  # an argument has no hash
        return _family(name, **parameters)


def _family(name: str, /, **parameters: object) -> Family:
    name = catalogue_name(name)
    entry = CATALOGUE[name]
    description = entry.description
    values = matched_values(parameters, description.parameters, {})
    for parameter, default in entry.defaults.items():
        if isinstance(default, str):
            values.setdefault(parameter, values.get(default, tree.Symbol(default)))
        else:
            values.setdefault(parameter, default)
    return Family.of(description, values, name)


_kept_family = lru_cache(maxsize=32, typed=True)(_family)  # a family never changes


def stated_values(family: Family) -> dict[str, int | tree.Node]:
    """The values of a family of the catalogue, but for those that go without saying."""
    defaults = CATALOGUE[str(family.name)].defaults
    return {
        name: value
        for name, value in family.values.items()
        if str(value) not in (name, str(defaults.get(name)))
    }


def catalogue_name(name: str) -> str:
    """The standard spelling of a family's name."""
    if isinstance(name, str) and name in CATALOGUE:
        return name
    words = str(name).lower().replace("neighbourhood", "neighborhood").replace("_", " ").split()
    if (standard := "-".join(words)) not in CATALOGUE:
        raise unknown_name("family", name, CATALOGUE)
    return standard
