"""A sum or product written with dots, read only where its pattern is plain.

The terms that are shown belong to the run: `1 + 2 + ... + n` is 1 at n = 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, as_affine
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.tree import Node
from exactbounds.errors import ExactboundsError
from exactbounds.tex.atoms import Atom
from exactbounds.tex.regions import Region
from exactbounds.tex.values import Value, constant

_FIRST_VALUES = range(5)
_NOT_PLAIN = "the pattern of the dots is not plain"


@dataclass(frozen=True)
class _Run:
    """`term` at `index` = `start` is the last term before the dots; at `end`, the first after."""

    term: Node
    index: str
    start: int
    end: Affine

    def at(self, position: Affine) -> Node:
        return tree.substitute(self.term, {self.index: position.tree()})


def filled(parts: Sequence[Value | Atom], kind: type[tree.Fold]) -> list[Value]:
    """The terms or factors, with each run around an atom of dots replaced by one fold."""
    done: list[Value] = []
    waiting = list(parts)
    while waiting:
        if not isinstance(part := waiting.pop(0), Atom):
            done.append(part)
            continue
        before = [each for each in done if isinstance(each, Node)]
        after = list(_leading_trees(waiting))
        found = None
        if before and len(before) == len(done) and after:
            found = _fold(before, after, kind)
        elif len(before) == len(done) > 1 and not waiting and kind is tree.Sum:
            found = _open_sum(before, part)
        if not found:
            raise part.error(_NOT_PLAIN)
        fold, shown_before, shown_after = found
        done[-shown_before:] = [fold]
        del waiting[:shown_after]
    return done


def _leading_trees(parts: Sequence[Value | Atom]) -> Iterator[Node]:
    for part in parts:
        if not isinstance(part, Node):
            return
        yield part


def _fold(
    before: list[Node], after: list[Node], kind: type[tree.Fold]
) -> tuple[Node, int, int] | None:
    """The fold, and how many of the terms on each side it takes in."""
    index = tree.fresh_name("i", tree.free_symbols(*before, *after))
    for run, needed in _candidates(before, after[0], index):
        left = _matching(run, before[::-1], (Affine((), run.start - i) for i in count()))
        right = _matching(run, after, (run.end + i for i in count()))
        if left < needed or not right or _breaks_pattern(before, left, after[0]):
            continue
        return (
            kind(run.term, index, tree.number(run.start - left + 1), (run.end + right - 1).tree()),
            left,
            right,
        )
    return None


def _open_sum(before: list[Node], dots: Atom) -> tuple[Node, int, int] | None:
    """A sum with no last term, which runs until its binomials vanish. It takes in every term."""
    index = tree.Symbol(tree.fresh_name("i", tree.free_symbols(*before)))
    steps = Affine.of(index.name) - (len(before) - 1)

    def general(earlier: Node, shown: Node) -> Node:
        if earlier == shown:
            return shown
        if (form := as_affine(shown)) is not None and (step := constant(shown - earlier)):
            return (form + steps * step).tree()
        if not shown.children or len(earlier.children) != len(shown.children):
            raise dots.error(_NOT_PLAIN)
        return shown.rebuilt(map(general, earlier.children, shown.children))

    term = general(_size(before[-2]), _size(before[-1]))
    term = tree.number(-1) ** index * term if isinstance(before[1], tree.Neg) else term
    run = _Run(term, index.name, 0, Affine())
    if _matching(run, before, (Affine((), i) for i in count())) < len(before):
        return None
    whole = Region([index.name], [tree.compare(index, ">=", 0)], dots).folded(tree.Sum, term)
    return whole, len(before), 0


def _breaks_pattern(before: list[Node], taken: int, last: Node) -> bool:
    """Whether the term before the run looks like one of it, as 1 does in `1 + 2 + 4 + ... + 2n`."""
    if taken == len(before):
        return False
    other, first, last = _size(before[-taken - 1]), _size(before[-taken]), _size(last)
    if type(other) is not type(first) or tree.free_symbols(other) != tree.free_symbols(first):
        return False
    arguments = zip(other.children, first.children, last.children, strict=False)
    return not isinstance(first, tree.Call) or all(a == b for a, b, c in arguments if b == c)


def _matching(run: _Run, terms: list[Node], positions: Iterator[Affine]) -> int:
    agree = (
        _are_equal(term, run.at(position)) for term, position in zip(terms, positions, strict=False)
    )
    return next((i for i, same in enumerate(agree) if not same), len(terms))


def _candidates(before: list[Node], last: Node, index: str) -> Iterator[tuple[_Run, int]]:
    """Guesses at the run, each with the number of terms before the dots that must confirm it."""
    for name in sorted(tree.free_symbols(last)) if len(before) > 1 else ():
        term = tree.substitute(last, {name: tree.Symbol(index)})
        for start in _FIRST_VALUES:
            yield _Run(term, index, start, Affine.of(name)), 2
    sign, size = _sign_and_size(last)
    for earlier in ([before[-2]] if len(before) > 1 else []) + [None]:
        if run := _by_places(earlier and _size(earlier), _size(before[-1]), size, index):
            needed = 1 if earlier is None else 2
            if sign is None:
                minus = isinstance(last, tree.Neg)
                yield _Run(-run.term if minus else run.term, index, run.start, run.end), needed
            else:
                power = (Affine.of(index) + sign - run.end).tree()
                yield _Run(tree.number(-1) ** power * run.term, index, run.start, run.end), 2


def _size(term: Node) -> Node:
    return term.operand if isinstance(term, tree.Neg) else term


def _sign_and_size(term: Node) -> tuple[Affine | None, Node]:
    """The exponent of a leading power of -1, if there is one, and the rest of the term."""
    if (
        isinstance(term, tree.Mul)
        and isinstance(first := term.factors[0], tree.Pow)
        and first.base == tree.number(-1)
    ):
        return as_affine(first.exponent), tree.multiply(term.factors[1:])
    return None, _size(term)


def _by_places(earlier: Node | None, shown: Node, last: Node, index: str) -> _Run | None:
    """The run in which every place that differs moves by a constant step; by 1 if none is shown."""
    places: list[tuple[Affine, int, Affine]] = []
    direction = _is_on_the_diagonal(shown) - _is_on_the_diagonal(last)

    def pattern(earlier: Node | None, shown: Node, last: Node) -> Node | None:
        if shown == last:
            return shown
        if (first := as_affine(shown)) is not None and (final := as_affine(last)) is not None:
            if not (step := _step(earlier, first, final, direction)):
                return None
            places.append((first, step, final - first))
            return tree.Symbol(f"#{len(places) - 1}")
        if len(shown.children) != len(last.children) or shown.rebuilt(last.children) != last:
            return None
        alike = earlier is not None and len(earlier.children) == len(shown.children)
        previous = earlier.children if earlier and alike else [None] * len(shown.children)
        children = [
            pattern(*triple) for triple in zip(previous, shown.children, last.children, strict=True)
        ]
        return None if None in children else shown.rebuilt(child for child in children if child)

    term = pattern(earlier, shown, last)
    lengths = {_divided(distance, step) for _, step, distance in places}
    if term is None or len(lengths) != 1 or (length := lengths.pop()) is None:
        return None
    first, step, _ = places[0]
    start = first.constant if step == 1 and not first.terms else 0
    moved = {
        f"#{i}": (a + (Affine.of(index) - start) * b).tree() for i, (a, b, _) in enumerate(places)
    }
    return _Run(tree.substitute(term, moved), index, start, length + start)


def _is_on_the_diagonal(term: Node) -> bool:
    """Whether it is C(r, r), the least of the C(n, r) that are not 0."""
    return isinstance(term, tree.Call) and term.name == "C" and term.args[0] == term.args[1]


def _step(earlier: Node | None, first: Affine, final: Affine, direction: int) -> int:
    if earlier is not None and (previous := as_affine(earlier)) is not None:
        return 0 if (first - previous).terms else (first - previous).constant
    distance = final - first
    slopes = {slope for _, slope in distance.terms} or {1 if distance.constant > 0 else -1}
    return slopes.pop() if slopes in ({1}, {-1}) else direction


def _divided(form: Affine, step: int) -> Affine | None:
    if form.constant % step or any(slope % step for _, slope in form.terms):
        return None
    return Affine.build({name: slope // step for name, slope in form.terms}, form.constant // step)


def _are_equal(left: Node, right: Node) -> bool:
    """Whether two terms agree at a few points, with L largest so that binomials do not vanish."""
    names = sorted(tree.free_symbols(left, right))
    rng, agreed = Random(0), 0
    for _ in range(24):
        point = {name: rng.randint(3, 12) + 30 * (name == "L") for name in names}
        try:
            a, b = compiled(left)(point), compiled(right)(point)
        except ExactboundsError:
            continue
        if a != b:
            return False
        agreed += 1
    return agreed > 0
