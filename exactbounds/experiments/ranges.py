"""The values of a setting: `5`, `1,2,5`, `0..100`, `0..0.25:0.01`, or `L/2`."""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod

from gmpy2 import mpq

from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node, Symbol, free_symbols, name_key, substitute
from exactbounds.errors import InputError, LimitError
from exactbounds.exact.rationals import integer, rational

MAX_POINTS = 1_000_000

_FRACTIONAL = ("eps", "p")


def values_of(setting: object, name: str) -> list[mpq]:
    """A number, an iterable of numbers, or text with commas and ranges that include their ends.

    >>> [str(value) for value in values_of("0..0.25:0.1, 1", "eps")]
    ['0', '1/10', '1/5', '1']
    """
    if isinstance(setting, str):
        if re.fullmatch(r"-?0,\d+", setting) and name in _FRACTIONAL:
            raise InputError(f"{name}={setting} would be a list; write a decimal point")
        if re.search(r"\d,0\d", setting):
            raise InputError(f"{name}={setting} would be a list; write a number with no comma")
        values = [value for part in setting.split(",") for value in _range(part, name)]
    elif isinstance(setting, Iterable):
        values = [rational(value, name) for value in setting]
    else:
        values = [rational(setting, name)]
    if not values:
        raise InputError(f"{name} has no values")
    return values


def _range(text: str, name: str) -> list[mpq]:
    first, dots, rest = text.partition("..")
    if not dots:
        return [rational(text, name)]
    last, colon, stride = rest.partition(":")
    lo, hi, step = (rational(part, name) for part in (first, last, stride if colon else 1))
    if step <= 0 or hi < lo:
        raise InputError(f"{name}={text} must rise, by a positive step")
    if not colon and (name in _FRACTIONAL or (hi - lo).denominator != 1):
        raise InputError(f"{name}={text} needs a step, as in {name}={text}:0.01")
    count = int((hi - lo) // step) + 1
    check_points(count)
    return [lo + i * step for i in range(count)]


def check_points(count: int) -> None:
    """Refuse a sweep that is too long."""
    if count > MAX_POINTS:
        raise LimitError(f"the sweep has more than the limit of {MAX_POINTS:,} points")


def grid(settings: Mapping[str, object], known: Mapping[str, int]) -> list[dict[str, int]]:
    """Every combination of the integer settings, the last varying fastest.

    A setting may be a formula in the others and in those `known`, such as `ell=L/2`.
    """
    formulas = {name: tree for name, text in settings.items() if (tree := _formula(text, name))}
    for absent, other in ("k", "ell"), ("ell", "k"):
        if absent not in settings and other in settings:
            rest = {absent: Symbol("L") - Symbol(other)}
            formulas |= {
                n: substitute(f, rest) for n, f in formulas.items() if n not in ("L", other)
            }
    axes = {
        name: [integer(value, name) for value in values_of(setting, name)]
        for name, setting in settings.items()
        if name not in formulas
    }
    check_points(prod(map(len, axes.values())))
    points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    spelling = {name_key(name): name for name in (*known, *axes)}
    while formulas:
        missing = {
            name: sorted(s for s in free_symbols(tree) if name_key(s) not in spelling)
            for name, tree in formulas.items()
        }
        name = min(missing, key=lambda each: len(missing[each]))
        if missing[name]:
            raise InputError(f"{name}={settings[name]} needs a number for {missing[name][0]}")
        value = compiled(formulas.pop(name))
        for point in points:
            at = {s: {**known, **point}[spelling[name_key(s)]] for s in value.symbols}
            facts = ", ".join(f"{symbol} = {mpq(number)}" for symbol, number in at.items())
            point[name] = integer(mpq(value(at)), f"{name} = {settings[name]} at {facts}")
        spelling[name_key(name)] = name
    return [{name: point[name] for name in settings} for point in points]


def _formula(setting: object, name: str) -> Node | None:
    if not isinstance(setting, str) or ".." in setting:
        return None
    try:
        values_of(setting, name)
    except InputError:
        try:
            return parse(setting)
        except InputError:
            return None
    return None
