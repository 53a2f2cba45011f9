"""A formula with its domain, made from whatever the user gave."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.points import Space
from exactbounds.claims.text import Parser, standard_name
from exactbounds.claims.tree import Node, name_key
from exactbounds.errors import InputError, LimitError, unknown_name
from exactbounds.symbolic.coercion import as_tree, assumed, is_sympy

MAX_NODES = 50_000
MAX_LEVELS = 100
MAX_SYMBOLS = 100

_INFINITIES = frozenset({"oo", "inf", "infty", "infinity", "Infinity"})


class EmptyDomainError(InputError):
    """No point satisfies the hypotheses, so they would prove anything."""


class Problem(NamedTuple):
    """A claim or an expression, its hypotheses, and which of their symbols are rational."""

    claim: Node
    given: tuple[Node, ...]
    rationals: frozenset[str]

    def space(self) -> Space:
        """The points of the domain."""
        return Space(self.given, [self.claim], self.rationals)

    def substituted(self, values: Mapping[str, Node]) -> "Problem":
        """The problem with trees in place of some integer symbols."""
        claim, *given = (tree.substitute(node, values) for node in (self.claim, *self.given))
        return Problem(claim, tuple(given), self.rationals)


def read_problem(
    formula: object, given: object, rational: Iterable[object], integer: Iterable[object]
) -> Problem:
    """Gather the hypotheses, give each name one spelling, and settle what each ranges over."""
    sources = [formula, *_items(given)]
    node = as_tree(formula)
    hypotheses = [*node.given, *(link for item in sources[1:] for link in _hypotheses(item))]
    hypotheses += [sign for source in sources for sign in assumed(source)]
    _check_size([node, *hypotheses])
    for hypothesis in hypotheses:
        if not tree.is_relation(hypothesis):
            raise InputError(f"a hypothesis must be a relation such as n >= 0, not {hypothesis}")
    spellings: dict[str, str] = {}
    node, *hypotheses = (_respelt(part, spellings) for part in [node, *hypotheses])
    if len(symbols := tree.free_symbols(node, *hypotheses)) > MAX_SYMBOLS:
        raise LimitError(f"there are more free symbols than the limit of {MAX_SYMBOLS}")
    if endless := symbols & _INFINITIES:
        raise InputError(f"{min(endless)} is not a number here: a claim can have only finite sums")
    known = {name_key(name): name for name in symbols}
    wanted, unwanted = _names(rational, known), _names(integer, known)
    if both := wanted & unwanted:
        raise InputError(f"{min(both)} cannot be both rational and integer")
    usual = (symbols & tree.RATIONAL_SYMBOLS) | _declared(sources, _may_be_fractional, known)
    usual -= _declared(sources, lambda symbol: symbol.is_integer, known)
    return Problem(node, tuple(dict.fromkeys(hypotheses)), (usual | wanted) - unwanted)


def no_point(problem: Problem, space: Space) -> EmptyDomainError:
    """The error for a domain in which no point was found."""
    cause = "no point was found that" if space.cells else "the domain is empty: no point"
    return EmptyDomainError(f"{cause} satisfies {', '.join(map(str, problem.given))}")


def _items(several: object) -> list[Any]:
    if isinstance(several, Iterable) and not isinstance(several, str | bytes):
        return list(several)
    return [] if several is None else [several]


def _hypotheses(item: object) -> list[Node]:
    """The hypotheses of one item; text may hold several, with commas between them."""
    if not isinstance(item, str):
        node = as_tree(item)
        return [node, *node.given]
    parser = Parser(item)
    return parser.whole(lambda: parser.listed(parser.relation)) if item.strip() else []


def _check_size(level: list[Node]) -> None:
    nodes = 0
    for _ in range(MAX_LEVELS):
        if (nodes := nodes + len(level)) > MAX_NODES:
            raise LimitError(f"the claim has more parts than the limit of {MAX_NODES:,}")
        level = [child for node in level for child in node.children]
    if level:
        raise LimitError(f"the claim has more levels than the limit of {MAX_LEVELS}")


def _respelt(node: Node, spellings: dict[str, str]) -> Node:
    """The tree with `m1` and `m_1` both spelt as whichever came first, and without `given`."""
    if isinstance(node, tree.Symbol):
        return tree.Symbol(spellings.setdefault(name_key(node.name), node.name))
    children = [_respelt(child, spellings) for child in node.children]
    if isinstance(node, tree.Fold):
        index = spellings.setdefault(name_key(node.index), node.index)
        return type(node)(children[0], index, children[1], children[2])
    return node.rebuilt(children)


def _names(several: object, known: Mapping[str, str]) -> set[str]:
    found = set()
    for item in _items(several):
        words = item if isinstance(item, str) else str(as_tree(item))
        for name in map(standard_name, words.replace(",", " ").split()):
            if name_key(name) in known:
                found.add(known[name_key(name)])
            elif name not in tree.RATIONAL_SYMBOLS:
                raise unknown_name("symbol", name, sorted(known.values()))
    return found


def _may_be_fractional(symbol: Any) -> bool:
    """Whether it was declared rational, or real without a sign, which to SymPy implies real."""
    return bool(symbol.is_rational or (symbol.is_real and not assumed(symbol)))


def _declared(
    sources: Iterable[Any], quality: Callable[[Any], bool], known: Mapping[str, str]
) -> set[str]:
    """The names of the SymPy symbols that were declared to have this quality."""
    symbols = {symbol for source in sources if is_sympy(source) for symbol in source.free_symbols}
    keys = {name_key(str(as_tree(symbol))) for symbol in symbols if quality(symbol)}
    return {known[key] for key in keys & known.keys()}
