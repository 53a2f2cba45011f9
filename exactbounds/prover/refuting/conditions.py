"""Guessing the hypothesis that a claim lacks, from points where it holds and where it fails."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from math import gcd
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, as_affine
from exactbounds.claims.evaluation import Evaluator
from exactbounds.claims.operations import Budget
from exactbounds.claims.points import Point, Space
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError

_MAX_FORMS = 800
_LEAST_SHARE = 0.3  # of the points where the claim holds, that a worthwhile condition keeps
_SHARE_PER_TOKEN = 0.02  # a longer condition must keep this much more to come first
_LEAST_POINTS = 4
_MOST_JOINED = 3
_CONTROL = parse("k == L - ell")  # papers leave this unsaid, so it comes first if it is enough


class _Condition(NamedTuple):
    """`kept` and `missed` are the holding and the failing points that satisfy it, as bit masks."""

    relations: tuple[Node, ...]
    kept: int
    missed: int


def likely_conditions(
    claim: Node, space: Space, holding: Sequence[Point], failing: Sequence[Point]
) -> list[tuple[Node, ...]]:
    """Short hypotheses that shut out every failing point and keep many others, best first."""
    if not holding:
        return []
    found = [
        *(c for form in _forms(claim, space) for c in _linear_conditions(form, holding, failing)),
        *_tested(_other_relations(claim, space), holding, failing),
    ]
    found += _joined([c for c in found if c.kept.bit_count() == len(holding)])

    def share(condition: _Condition) -> float:
        return condition.kept.bit_count() / len(holding)

    def merit(condition: _Condition) -> float:
        tokens = sum(1 for relation in condition.relations for _ in tree.walk(relation))
        return share(condition) - _SHARE_PER_TOKEN * tokens + (condition.relations == (_CONTROL,))

    least = max(_LEAST_SHARE * len(holding), _LEAST_POINTS)
    enough = [c for c in found if not c.missed and c.kept.bit_count() >= least]
    return [condition.relations for condition in sorted(enough, key=merit, reverse=True)]


def _forms(claim: Node, space: Space) -> list[Affine]:
    """Linear forms with no constant: those of the claim's binomials and limits, and short ones."""

    def own() -> Iterator[Affine]:
        for node in tree.walk(claim):
            parts = node.children[isinstance(node, tree.Fold) :]
            if isinstance(node, tree.Call | tree.Fold):
                for part in (*parts, *(a - b for a, b in combinations(parts, 2))):
                    if (form := as_affine(part)) and set(form.names) <= set(space.integers):
                        yield Affine(form.terms)

    def short() -> Iterator[Affine]:
        for count, most in ((1, 0), (2, 1), (3, 0), (4, 0), (3, 1)):
            for names in combinations(space.integers, count):
                for factors in product((1, -1, 2, -2), repeat=count):
                    if factors[0] > 0 and sum(abs(c) == 2 for c in factors) <= most:
                        yield Affine.build(dict(zip(names, factors, strict=True)))

    forms = (form for forms in (own(), short()) for form in islice(forms, _MAX_FORMS))
    return list(dict.fromkeys(form for form in forms if gcd(*(c for _, c in form.terms)) == 1))


def _linear_conditions(
    form: Affine, holding: Sequence[Point], failing: Sequence[Point]
) -> Iterator[_Condition]:
    good, bad = _by_value(form, holding), _by_value(form, failing)

    def condition(sign: tree.Operator, bound: int, low: float, high: float) -> _Condition:
        kept, missed = (
            sum(mask for value, mask in masks.items() if (low <= value <= high) != (sign == "!="))
            for masks in (good, bad)
        )
        return _Condition((_relation(form - bound, sign),), kept, missed)

    counts = Counter({value: good[value].bit_count() for value in good.keys() - bad.keys()})
    for value, count in counts.most_common(1):
        if count >= _LEAST_SHARE * len(holding):
            yield condition("==", value, value, value)
    least, most = min(*good, *bad), max(*good, *bad)
    for low in {max(bad) + 1, min(good)}:
        if least < low <= max(good):
            yield condition(">=", low, low, most)
    for high in {min(bad) - 1, max(good)}:
        if min(good) <= high < most:
            yield condition("<=", high, least, high)
    if len(bad) <= _MOST_JOINED:
        yield from (condition("!=", value, value, value) for value in bad)


def _by_value(form: Affine, points: Sequence[Point]) -> dict[int, int]:
    values = [0] * len(points)
    for name, c in form.terms:
        values = [value + c * point[name] for value, point in zip(values, points, strict=True)]
    masks: dict[int, int] = {}
    for place, value in enumerate(values):
        masks[value] = masks.get(value, 0) | 1 << place
    return masks


def _relation(form: Affine, sign: tree.Operator) -> Node:
    """`form sign 0` as people write it, with a bare symbol on the left where there is one."""
    if sign in ("==", "!=") and "k" in form.names and abs(c := form.coefficient("k")) == 1:
        return tree.compare(tree.Symbol("k"), sign, (Affine.of("k") - c * form).tree())
    left = Affine.build({name: c for name, c in form.terms if c > 0})
    if not left.terms:
        mirror: dict[tree.Operator, tree.Operator] = {">=": "<=", "<=": ">="}
        return _relation(-form, mirror.get(sign, sign))
    return tree.compare(left.tree(), sign, (left - form).tree())


def _other_relations(claim: Node, space: Space) -> Iterator[Node]:
    """Parities, and the ranges and thresholds of the rational symbols."""
    for symbol in map(tree.Symbol, space.chosen):
        yield from (
            tree.compare(symbol, s, 2 * tree.call("floor", symbol / 2)) for s in ("==", "!=")
        )
    signs: tuple[tree.Operator, ...] = (">", ">=", "<", "<=", "!=")
    for symbol in map(tree.Symbol, space.rationals):
        yield from (tree.compare(symbol, sign, c) for sign in signs for c in (0, 1, -1))
        yield tree.compare(symbol, "==", tree.call("floor", symbol))
    for part in dict.fromkeys(node for node in tree.walk(claim) if isinstance(node, tree.Add)):
        names = tree.free_symbols(part)
        is_plain = not any(isinstance(node, tree.Call | tree.Fold) for node in tree.walk(part))
        if is_plain and names & {*space.rationals} and names <= {*space.rationals, *space.integers}:
            yield from (tree.compare(part, sign, 0) for sign in signs)


def _tested(
    relations: Iterator[Node], holding: Sequence[Point], failing: Sequence[Point]
) -> Iterator[_Condition]:
    for relation in relations:
        test = Evaluator(relation)
        try:
            kept, missed = (
                sum(test(point, Budget(1000)) << place for place, point in enumerate(points))
                for points in (holding, failing)
            )
        except ExactboundsError:
            continue
        yield _Condition((relation,), kept, missed)


def _joined(lossless: Sequence[_Condition]) -> list[_Condition]:
    """A few conditions that together shut out the failing points, picked greedily."""
    relations: tuple[Node, ...] = ()
    missed = -1
    for _ in range(_MOST_JOINED if lossless else 0):
        best = min(lossless, key=lambda c: ((c.missed & missed).bit_count(), len(str(c.relations))))
        relations, missed = relations + best.relations, missed & best.missed
        if not missed:
            return (
                [_Condition(tuple(sorted(relations, key=str)), best.kept, 0)]
                if len(relations) > 1
                else []
            )
    return []
