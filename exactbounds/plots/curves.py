"""Charts of probabilities against eps or against a parameter."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Protocol, SupportsFloat

from exactbounds.errors import InputError
from exactbounds.exact.rationals import Numeric, fraction, rational
from exactbounds.exact.splits import Splits
from exactbounds.plots.chart import GAP, Chart, Curve, Math, Point, Range, integer_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RESOLUTION = 512  # A jump is placed to within this fraction of the chart's width.
_MOST_MARKS = 40
_SYMBOLS = {
    "eps": r"\varepsilon",
    "ell": r"\ell",
    "rho": r"\rho",
    "Q": r"Q_\varepsilon",
    "eof": r"\mathrm{E}\,\delta",
    "median": r"\mathrm{median}\,\delta",
}


class Tail(Protocol):
    """A law or a bound."""

    @property
    def splits(self) -> Splits: ...

    def Q(self, eps: Numeric) -> SupportsFloat: ...

    def quantile(self, p: Numeric) -> SupportsFloat: ...


def q_against_eps(
    laws: Tail | Mapping[str, Tail],
    *,
    eps: tuple[Numeric, Numeric] | None = None,
    log: bool = False,
    title: str = "",
    ax: Axes | None = None,
) -> Chart:
    """Q(eps) = P[delta >= eps] as a step function, for a law or for {label: law}.

    The range `eps` is by default from 0 to where Q falls below 1/200.

    >>> import exactbounds as eb
    >>> q_against_eps(eb.overfitting(eb.family("single", L=4, m=2), ell=2)).curves[0].points
    [(0.0, 0.8333333333333334), (1.0, 0.16666666666666666), (1.05, 0.0)]
    """
    labelled = _labelled(laws)
    span = _span(labelled.values(), eps)
    curves = [
        Curve(_steps(law.Q, law.splits, span), "steps", name) for name, law in labelled.items()
    ]
    low, high = map(float, span)
    return _chart("eps", "Q", curves, log, title, (low - (high - low) / 40, high)).draw(ax)


def bounds_against_truth(
    bounds: Tail | Mapping[str, Tail],
    truth: Any = None,
    *,
    eps: tuple[Numeric, Numeric] | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Chart:
    """{label: bound} and the true Q against eps, on a logarithmic scale from 1/1000 to 10.

    `truth` is a law, or a `bracket`, whose enclosures are drawn as a band; so are the intervals of
    a `sample`.
    """
    bounds = _labelled(bounds)
    span = _span(bounds.values(), eps)
    splits = next(iter(bounds.values())).splits
    curves = [
        Curve(_steps(getattr(bound, "estimate", bound.Q), splits, span), "steps", name)
        for name, bound in bounds.items()
    ]
    y_range = (1e-3, 10.0)
    if truth is not None:
        curves.insert(0, _truth(truth, splits, span))
    curves = [_within(curve, y_range) for curve in curves]
    x_range = (float(span[0]), float(span[1]))
    chart = Chart(_symbol("eps"), _symbol("Q"), x_range, y_range, curves, title=title, log=True)
    return chart.draw(ax)


def q_against(
    parameter: str,
    xs: Iterable[Numeric],
    values: Iterable[SupportsFloat | None] | Mapping[str, Iterable[SupportsFloat | None]],
    *,
    quantity: str = "Q",
    log: bool = False,
    title: str = "",
    ax: Axes | None = None,
) -> Chart:
    """Values of Q, or of another `quantity`, against a parameter: one list, or {label: list}.

    A value of None leaves a gap.

    >>> q_against("D", [0, 1], [Fraction(1, 2), Fraction(3, 4)]).curves[0].points
    [(0.0, 0.5), (1.0, 0.75)]
    """
    places = [float(rational(x, parameter)) for x in xs]
    curves = []
    for label, series in _labelled(values).items():
        heights = [math.nan if value is None else float(value) for value in series]
        if not places or len(heights) != len(places):
            raise InputError(f"{len(places)} values of {parameter}, but {len(heights)} to draw")
        points = sorted(zip(places, heights, strict=True))
        curves.append(Curve(points, "marked" if len(points) <= _MOST_MARKS else "line", label))
    low, high = min(places), max(places)
    whole = all(place.is_integer() for place in places)
    ticks = integer_ticks(int(low), int(high)) if whole and high - low < 100 else None
    margin = (high - low) / 40 or 1
    x_range = (low - margin, high + margin)
    return _chart(parameter, quantity, curves, log, title, x_range, ticks).draw(ax)


def _labelled(things: Any) -> dict[str, Any]:
    """{label: thing}, from that or from one thing. A label such as 20 becomes text."""
    if not isinstance(things, Mapping):
        return {"": things}
    return {key if isinstance(key, str) else str(key): thing for key, thing in things.items()}


def _truth(truth: Any, splits: Splits, span: tuple[Fraction, Fraction]) -> Curve:
    if not hasattr(truth, "Q"):
        raise InputError(f"the truth must be a law, a bracket or a sample, not {truth!r:.40}")
    Q = cache(truth.Q)
    if not isinstance(Q(span[0]), tuple):
        return Curve(_steps(Q, splits, span), "steps", "truth")
    low = _outline(_steps(lambda eps: Q(eps).low, splits, span))
    high = _outline(_steps(lambda eps: Q(eps).high, splits, span))
    label = "truth, sampled" if hasattr(truth, "confidence") else "truth"
    return Curve(high, "line", label) if low == high else Curve(high + low[::-1], "area", label)


def _chart(
    x_name: str,
    y_name: str,
    curves: Sequence[Curve],
    log: bool,
    title: str,
    x_range: Range,
    x_ticks: Sequence[int] | None = None,
) -> Chart:
    heights = [y for curve in curves for _, y in curve.points if math.isfinite(y)]
    if log:
        positive = [y for y in heights if y > 0] or [1.0]
        y_range = (min(positive) / 2, max(positive) * 2)
        curves = [_within(curve, y_range) for curve in curves]
    else:
        y_range = (1.05 * min([0, *heights]), 1.05 * max([0, *heights]) or 1)
    labels = _symbol(x_name), _symbol(y_name)
    return Chart(*labels, x_range, y_range, curves, title=title, log=log, x_ticks=x_ticks)


def _symbol(name: str) -> str:
    if name in _SYMBOLS:
        return Math(f"${_SYMBOLS[name]}$")
    letter, number = name[:1], name[1:].lstrip("_")
    if name.isascii() and letter.isalpha() and (not number or number.isdigit()):
        return Math(f"${letter}_{{{number}}}$" if number else f"${letter}$")
    return name


def _span(laws: Iterable[Tail], eps: tuple[Numeric, Numeric] | None) -> tuple[Fraction, Fraction]:
    tails = list(laws)
    if not tails or not all(isinstance(getattr(law, "splits", None), Splits) for law in tails):
        raise InputError(
            "a figure needs a law or a bound with numbers for all its parameters, "
            "or a dictionary {label: law}; of a sample, give its .law"
        )
    if any(isinstance(law.Q(2), tuple) for law in tails):
        raise InputError("a bracket is a band, which is drawn as the truth of bounds_against_truth")
    if eps is None:
        last = max(fraction(rational(law.quantile("0.995"))) for law in tails)
        return Fraction(0), last * Fraction(21, 20) if last > 0 else Fraction(1, 10)
    if not isinstance(eps, tuple | list) or len(eps) != 2:
        raise InputError(f"give the range of eps as (low, high), not {eps!r}")
    low, high = (fraction(rational(end, "eps")) for end in eps)
    if low >= high:
        raise InputError(f"the range of eps must rise, but goes from {low} to {high}")
    return low, high


def _steps(
    Q: Callable[[Fraction], SupportsFloat], splits: Splits, span: tuple[Fraction, Fraction]
) -> list[Point]:
    """The right end of each step. Q never rises, so equal ends spare looking between them."""
    low, high = span
    unit = Fraction(math.gcd(splits.ell, splits.k), splits.ell * splits.k)  # delta is a multiple
    unit *= math.ceil((high - low) / unit / _RESOLUTION)
    places = sorted({low, high, *(unit * i for i in range(low // unit + 1, high // unit + 1))})
    heights = {end: _height(Q(places[end])) for end in (0, len(places) - 1)}
    waiting = [(0, len(places) - 1)]
    while waiting:
        left, right = waiting.pop()
        if right - left > 1 and heights[left] != heights[right]:
            middle = (left + right) // 2
            heights[middle] = _height(Q(places[middle]))
            waiting += [(left, middle), (middle, right)]
    ends = [i for i, following in pairwise(sorted(heights)) if heights[i] != heights[following]]
    return [(float(places[i]), heights[i]) for i in sorted({0, *ends, len(places) - 1})]


def _height(value: SupportsFloat) -> float:
    """The value as a float; a bound on a huge family may be too large for one."""
    try:
        return min(float(value), 1e300)
    except OverflowError:
        return 1e300


def _outline(steps: Sequence[Point]) -> list[Point]:
    return [
        corner for (left, _), (right, y) in pairwise(steps) for corner in ((left, y), (right, y))
    ]


def _within(curve: Curve, y_range: Range) -> Curve:
    """For a logarithmic scale: steps stop just past the edge, and other curves break at 0."""
    if curve.kind in ("steps", "area"):
        points = [(x, min(max(y, y_range[0] / 2), y_range[1] * 2)) for x, y in curve.points]
    else:
        points = [(x, y) if y > 0 else GAP for x, y in curve.points]
    return Curve(points, curve.kind, curve.label)
