"""The papers' abbreviations: k for L - ell, s_d(eps) for the threshold, L' for a long script."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError
from exactbounds.printing.ordering import positive_first
from exactbounds.printing.style import Style

_L, _ELL, _K, _EPS = map(tree.Symbol, ("L", "ell", "k", "eps"))
_THRESHOLD_NAMES = ("s", "z", "sigma", "theta", "tau")
_INDEX_NAMES = ("d", "j", "i", "t", "u", "v", "w", "p", "q", "n")
_LONG_SCRIPT = 7  # symbols and numbers


@dataclass(frozen=True, repr=False)
class NamedThreshold(Node):
    """`name` at eps, with a subscript if the formula has several thresholds. For printing only."""

    name: str
    subscript: Node | None


class _Shape(NamedTuple):
    """A threshold is scale * (some terms + margin), and only the margin has eps in it."""

    scale: Node
    margin: Node


def abbreviated(nodes: Sequence[Node], style: Style) -> tuple[list[Node], list[Node]]:
    """The formulas in short, and the definitions for their "where" line."""
    nodes = _with_distinct_letters(nodes, style)
    if not style.abbreviate:
        return list(nodes), []
    definitions = []
    taken = {style.letter(name) for name in _names(nodes)}
    if style.letter("k") not in taken and _indices(nodes).isdisjoint({"L", "ell", "k"}):
        shorter = [_with_k(node) for node in nodes]
        if "k" in tree.free_symbols(*shorter):
            nodes, definitions = shorter, [tree.compare(_K, "==", _L - _ELL)]
    nodes, threshold = _with_named_threshold(nodes, style)
    nodes, scripts = _with_named_scripts(nodes, style)
    return list(nodes), scripts + threshold + definitions


def factors_of(node: Node) -> tuple[list[Node], list[Node]]:
    """The factors above and below the line, through any nesting of products and quotients."""
    if isinstance(node, tree.Div):
        above, below = factors_of(node.numerator)
        bottom = node.denominator
        return above, [*below, *(bottom.factors if isinstance(bottom, tree.Mul) else [bottom])]
    if isinstance(node, tree.Mul):
        sides = [factors_of(factor) for factor in node.factors]
        return [f for above, _ in sides for f in above], [f for _, below in sides for f in below]
    return [node], []


def _indices(nodes: Iterable[Node]) -> set[str]:
    return {part.index for node in nodes for part in tree.walk(node) if isinstance(part, tree.Fold)}


def _names(nodes: Sequence[Node]) -> set[str]:
    return _indices(nodes) | tree.free_symbols(*nodes)


def _with_distinct_letters(nodes: Sequence[Node], style: Style) -> Sequence[Node]:
    """Rename each index whose letter the author has given to another symbol."""
    if not style.letters:
        return nodes
    owners: dict[str, str] = {}
    for name in sorted(tree.free_symbols(*nodes)):
        owner = owners.setdefault(style.letter(name), name)
        if tree.name_key(owner) != tree.name_key(name):
            raise InputError(f"{owner} and {name} would both be written {style.letter(name)}")
    names, renaming = _names(nodes), {}
    for index in sorted(_indices(nodes), key=lambda name: (name not in style.letters, name)):
        if owners.setdefault(style.letter(index), index) != index:
            renaming[index] = _unused(_INDEX_NAMES, style, set(map(style.letter, names)))
            names.add(renaming[index])
    return [_with_indices(node, renaming) for node in nodes]


def _with_indices(node: Node, renaming: dict[str, str]) -> Node:
    node = node.rebuilt(_with_indices(child, renaming) for child in node.children)
    if not (isinstance(node, tree.Fold) and node.index in renaming):
        return node
    index = renaming[node.index]
    body = tree.substitute(node.body, {node.index: tree.Symbol(index)})
    return type(node)(body, index, node.lo, node.hi)


def _unused(names: Sequence[str], style: Style, taken: set[str]) -> str:
    """The first of the names whose letter is not taken, with primes if all are."""
    while not (free := [name for name in names if style.letter(name) not in taken]):
        names = [name + "_prime" for name in names]
    return free[0]


def _with_k(node: Node) -> Node:
    node = node.rebuilt(map(_with_k, node.children))
    if isinstance(node, tree.Neg) and node.operand == -_K:
        return _K
    if isinstance(node, tree.Mul) and -_K in node.factors:  # eps*(ell - L) is -eps*k
        first = node.factors.index(-_K)
        return -tree.Mul((*node.factors[:first], _K, *node.factors[first + 1 :]))
    if not isinstance(node, tree.Add):
        return node
    places = {term: place for place, term in enumerate(node.terms)}
    terms = dict(enumerate(node.terms))
    for place, term in enumerate(node.terms):
        with_k = _with_factor(term, _K)
        partner = places.get(_negated(_with_factor(term, _ELL)), place)
        if with_k != term and partner != place and terms.get(place) is term and partner in terms:
            terms[min(place, partner)] = with_k
            del terms[max(place, partner)]
            del places[node.terms[partner]]
            places.pop(term, None)
    return node if len(terms) == len(node.terms) else tree.add(positive_first(terms.values()))


def _with_factor(term: Node, factor: Node) -> Node:
    """The term with `factor` in place of one factor L of its numerator, if it has one."""
    if isinstance(term, tree.Neg):
        return -_with_factor(term.operand, factor)
    if isinstance(term, tree.Div):
        return _with_factor(term.numerator, factor) / term.denominator
    if isinstance(term, tree.Mul) and _L in term.factors:
        place = term.factors.index(_L)
        return tree.Mul((*term.factors[:place], factor, *term.factors[place + 1 :]))
    return factor if term == _L else term


def _negated(term: Node) -> Node:
    return term.operand if isinstance(term, tree.Neg) else -term


def _threshold(node: Node) -> tuple[_Shape, Counter[Node]] | None:
    """The shape and the other terms of a tree such as ell/L*(m + d - eps*k)."""
    if not isinstance(node, tree.Mul | tree.Div):
        return None
    above, below = factors_of(node)
    if len(above) != 2 or len(below) != 1 or not isinstance(below[0], tree.Symbol):
        return None
    top, bracket = sorted(above, key=lambda factor: not isinstance(factor, tree.Symbol))
    terms = bracket.terms if isinstance(bracket, tree.Add) else ()
    margins = [term for term in terms if "eps" in tree.free_symbols(term)]
    if len(margins) != 1 or not isinstance(top, tree.Symbol) or _EPS in (top, below[0]):
        return None
    if any(isinstance(part, tree.Call | tree.Fold) for part in tree.walk(margins[0])):
        return None
    return _Shape(top / below[0], margins[0]), Counter(t for t in terms if t is not margins[0])


def _thresholds(node: Node, times: int = 1) -> Iterator[tuple[_Shape, Counter[Node]]]:
    """Each threshold of the tree; one inside a sum is repeated, and comes twice."""
    if found := _threshold(node):
        yield from [found] * times
        return
    for child in node.children:
        yield from _thresholds(child, 2 if isinstance(node, tree.Fold) else times)


def _with_named_threshold(nodes: Sequence[Node], style: Style) -> tuple[list[Node], list[Node]]:
    indices = _indices(nodes)
    found = [
        (shape, terms)
        for node in nodes
        for shape, terms in _thresholds(node)
        if indices.isdisjoint(tree.free_symbols(*shape))
    ]
    shapes = Counter(shape for shape, _ in found).most_common(1)
    if not shapes or shapes[0][1] < 2:
        return [_rewritten(node, lambda shape, terms: None) for node in nodes], []
    chosen = shapes[0][0]
    first, *others = (terms for shape, terms in found if shape == chosen)
    shared = Counter({t: n for t, n in first.items() if indices.isdisjoint(tree.free_symbols(t))})
    for terms in others:
        shared &= terms
    varies = any(terms != shared for terms in (first, *others))

    letters = {style.letter(name) for name in _names(nodes)}
    stems = letters | {letter.partition("_")[0] for letter in letters}
    name = _unused(_THRESHOLD_NAMES, style, stems)
    free = {style.letter(n) for n in (name, *tree.free_symbols(*nodes))}
    index = tree.Symbol(_unused(_INDEX_NAMES, style, free))

    def named(shape: _Shape, terms: Counter[Node]) -> Node | None:
        subscript = tree.add((terms - shared).elements()) if varies else None
        return NamedThreshold(name, subscript) if shape == chosen else None

    meaning = _written_out(chosen, [*shared.elements(), *[index] * varies])
    definition = tree.compare(NamedThreshold(name, index if varies else None), "==", meaning)
    return [_rewritten(node, named) for node in nodes], [definition]


def _written_out(shape: _Shape, terms: Iterable[Node]) -> Node:
    return shape.scale * tree.add([*terms, shape.margin])


def _rewritten(node: Node, named: Callable[[_Shape, Counter[Node]], Node | None]) -> Node:
    """Put its name, or else the form that the papers use, in place of each threshold."""
    if found := _threshold(node):
        shape, terms = found
        return named(shape, terms) or _written_out(shape, terms.elements())
    return node.rebuilt(_rewritten(child, named) for child in node.children)


def _with_named_scripts(nodes: Sequence[Node], style: Style) -> tuple[list[Node], list[Node]]:
    """Write L' and ell' for long scripts of C and H, which could not be broken into rows."""
    long = dict.fromkeys(
        s for node in nodes for part in tree.walk(node) for s in _long_scripts(part)
    )
    taken = {style.letter(name) for name in _names(nodes)}
    names: dict[Node, Node] = {}
    uses = Counter[str]()
    for script in long:
        first = script.children[0]
        stem = first.name if first in (_L, _ELL) and isinstance(first, tree.Symbol) else "N"
        uses[stem] += 1
        choices = [stem + "_prime" * uses[stem] if uses[stem] <= 2 else f"{stem}_{uses[stem]}"]
        names[script] = tree.Symbol(name := _unused(choices, style, taken))
        taken.add(style.letter(name))

    def shortened(node: Node) -> Node:
        scripts = _long_scripts(node)
        return node.rebuilt(names[c] if c in scripts else shortened(c) for c in node.children)

    definitions = [tree.compare(name, "==", script) for script, name in names.items()]
    return list(map(shortened, nodes)), definitions


def _long_scripts(node: Node) -> list[Node]:
    """Those of the first two arguments of C, H or h that deserve a name, if one is long."""
    if not (isinstance(node, tree.Call) and node.name in ("C", "H", "h")):
        return []
    sizes = {
        s: sum(not p.children for p in tree.walk(s))
        for s in node.args[:2]
        if isinstance(s, tree.Add)
    }
    is_long = max(sizes.values(), default=0) >= _LONG_SCRIPT
    return [script for script, size in sizes.items() if is_long and size > 2]
