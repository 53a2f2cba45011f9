"""The symbols of a tree: which are free, how they are spelt, and substitution for them."""

from collections.abc import Iterable, Mapping

from exactbounds.claims.tree.building import walk
from exactbounds.claims.tree.nodes import Fold, Node, Symbol, as_node

RATIONAL_SYMBOLS = frozenset({"eps", "z", "x", "y"})
"""The symbols that range over the rationals, unless the caller says otherwise."""


def free_symbols(*nodes: Node) -> frozenset[str]:
    """The names that occur outside every sum and product that binds them."""
    found: set[str] = set()
    for node in nodes:
        if isinstance(node, Symbol):
            found.add(node.name)
        elif isinstance(node, Fold):
            found |= (free_symbols(node.body) - {node.index}) | free_symbols(node.lo, node.hi)
        elif children := node.children:
            found |= free_symbols(*children)
    return frozenset(found)


def name_key(name: str) -> str:
    """What two spellings of one name share: `m1` and `m_1` have the same key.

    >>> name_key("m_1") == name_key("m1") != name_key("m_prime")
    True
    """
    head, _, tail = name.rpartition("_")
    return head + tail if head[-1:].isalpha() and tail.isdigit() else name


def twice_spelt(nodes: Iterable[Node]) -> list[str]:
    """The two spellings of a symbol or index that the trees spell in both ways, or else [].

    >>> from exactbounds.claims.text import parse
    >>> twice_spelt([parse("Sum(m1, (m_1, 0, 3))")])
    ['m_1', 'm1']
    """
    first: dict[str, str] = {}
    for part in (part for node in nodes for part in walk(node)):
        if isinstance(part, Symbol | Fold):
            name = part.name if isinstance(part, Symbol) else part.index
            if (other := first.setdefault(name_key(name), name)) != name:
                return [other, name]
    return []


def fresh_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, with as many primes as make it new under either spelling."""
    keys = set(map(name_key, taken))
    while name_key(wanted) in keys:
        wanted += "_prime"
    return wanted


def substitute(node: Node, values: Mapping[str, Node | int]) -> Node:
    """Put values for free symbols, all at once. An index is renamed where it would capture one.

    >>> from exactbounds.claims.text import parse
    >>> substitute(parse("Sum(i*n, (i, 0, 3))"), {"n": Symbol("i")})
    Sum(i_prime*i, (i_prime, 0, 3))
    """
    if isinstance(node, Symbol):
        return as_node(values.get(node.name, node))
    if not isinstance(node, Fold):
        return node.rebuilt(substitute(child, values) for child in node.children)
    outer = free_symbols(node.body) - {node.index}
    inner = {name: as_node(values[name]) for name in outer if name in values}
    staying = [name for name in outer.difference(inner) if name_key(name) != name_key(node.index)]
    index = fresh_name(node.index, free_symbols(*inner.values()).union(staying))
    body = substitute(node.body, {**inner, node.index: Symbol(index)})
    return type(node)(body, index, substitute(node.lo, values), substitute(node.hi, values))
