"""The formulas that differ from a given one by a single misprint."""

from collections.abc import Iterator
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.tree import Node

_TWINS = {"floor": "ceiling", "ceiling": "floor", "Min": "Max", "Max": "Min", "h": "H", "H": "h"}
_OTHER_SIGNS: dict[tree.Operator, tuple[tree.Operator, ...]] = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
}
_CONTEXT = 30  # characters around a change that its description may quote

_LIKELY, _PLAUSIBLE, _RARE = range(3)
_Change = tuple[int, Node]


class Edit(NamedTuple):
    """A formula before and after one change."""

    original: Node
    tree: Node

    @property
    def description(self) -> str:
        """The change in words, to follow "proved"."""
        return _described(self.original, self.tree)


def _described(old: Node, new: Node) -> str:
    """Quotes the smallest part around the change by which a reader can find it."""
    parts = old.children
    for place, part in enumerate(parts if isinstance(old, tree.Add | tree.Mul) else ()):
        others = parts[:place] + parts[place + 1 :]
        if new == (old.rebuilt(others) if others[1:] else others[0]) and len(str(old)) > _CONTEXT:
            return f"without the {'term' if isinstance(old, tree.Add) else 'factor'} {part}"
    if len(parts) == len(new.children) and old.rebuilt(new.children) == new:
        changed = [
            (i, a, b) for i, (a, b) in enumerate(zip(parts, new.children, strict=True)) if a != b
        ]
        place, before, after = changed[0]
        if isinstance(old, tree.Fold) and place:
            end = "lower" if place == 1 else "upper"
            return f"with the {end} limit of {old.index} changed from {before} to {after}"
        is_landmark = isinstance(before, tree.Call | tree.Pow | tree.Iverson | tree.Fold)
        is_long = len(str(before if isinstance(old, tree.Call) else old)) > _CONTEXT
        if len(changed) == 1 and (
            is_landmark or is_long or isinstance(old, tree.Compare | tree.Fold)
        ):
            return _described(before, after)
    return f"with {old} changed to {new}"


def edits(node: Node) -> Iterator[Edit]:
    """Every change of one token, likeliest first: an index off by one, a sign, a limit, a letter.

    >>> from exactbounds.claims.text import parse
    >>> [edit.description for edit in edits(parse("C(n - 1, r)"))][:2]
    ['with C(n - 1, r) changed to C(r, n - 1)', 'with C(n - 1, r) changed to C(n, r)']
    """
    changes = sorted(_changes(node, tree.free_symbols(node), False), key=lambda change: change[0])
    for changed in dict.fromkeys(changed for _, changed in changes):
        if changed != node:
            yield Edit(node, changed)


def _changes(node: Node, letters: frozenset[str], is_index: bool) -> Iterator[_Change]:
    """`is_index` says that the node is a whole argument, limit or exponent."""
    if is_index or _is_number(node) or isinstance(node, tree.Add):
        yield from ((_LIKELY if is_index else _PLAUSIBLE, _shifted(node, n)) for n in (1, -1))
        yield from ((_RARE, _shifted(node, n)) for n in (2, -2))
    yield from _own_changes(node, letters)
    children = () if _is_number(node) else node.children
    for place, child in enumerate(children):
        is_body = isinstance(node, tree.Fold) and place == 0
        scope = letters | {node.index} if isinstance(node, tree.Fold) and is_body else letters
        is_argument = isinstance(node, tree.Call) or (
            isinstance(node, tree.Fold | tree.Pow) and place > 0
        )
        found = list(_changes(child, scope, is_argument))
        if isinstance(node, tree.Mul | tree.Div | tree.Pow) and isinstance(child, tree.Symbol):
            found += [(_PLAUSIBLE, _shifted(child, n)) for n in (1, -1)]
        if isinstance(node, tree.Compare):
            found += [(_PLAUSIBLE, _negated(child)), (_RARE, 2 * child), (_RARE, child / 2)]
            found += [(_RARE, _shifted(child, n)) for n in (1, -1)]
        for rank, new in found:
            yield rank, node.rebuilt([*children[:place], new, *children[place + 1 :]])


def _own_changes(node: Node, letters: frozenset[str]) -> Iterator[_Change]:
    match node:
        case tree.Symbol():
            yield from ((_PLAUSIBLE, tree.Symbol(name)) for name in sorted(letters))
            yield _RARE, 2 * node
        case tree.Add(terms):
            for place, term in enumerate(terms):
                yield _LIKELY, tree.add([*terms[:place], _negated(term), *terms[place + 1 :]])
                yield _RARE, tree.add([*terms[:place], *terms[place + 1 :]])
        case tree.Mul(factors):
            for place in range(len(factors)):
                yield _RARE, tree.multiply([*factors[:place], *factors[place + 1 :]])
        case tree.Div(top, bottom):
            yield from ((_RARE, new) for new in (top, top * bottom, bottom / top))
            yield from ((_RARE, _shifted(top, n) / bottom) for n in (1, -1))
        case tree.Call(name, args):
            if name in _TWINS:
                yield _LIKELY, tree.Call(_TWINS[name], args)
            for i in range(len(args) - 1 if name in ("C", "H", "h") else 0):
                yield _LIKELY, tree.Call(name, (*args[:i], args[i + 1], args[i], *args[i + 2 :]))
        case tree.Compare(sides, signs):
            for place, sign in enumerate(signs):
                for other in _OTHER_SIGNS.get(sign, ()):
                    yield _LIKELY, tree.Compare(sides, (*signs[:place], other, *signs[place + 1 :]))


def _is_number(node: Node) -> bool:
    return isinstance(node.operand if isinstance(node, tree.Neg) else node, tree.Num)


def _negated(node: Node) -> Node:
    return node.operand if isinstance(node, tree.Neg) else -node


def _shifted(node: Node, amount: int) -> Node:
    """node + amount, with the amount added to a constant term if there is one."""
    terms = list(node.terms if isinstance(node, tree.Add) else [node])
    for place, term in enumerate(terms):
        size = term.operand if isinstance(term, tree.Neg) else term
        if isinstance(size, tree.Num):
            value = amount + (size.value if size is term else -size.value)
            terms[place : place + 1] = [tree.number(value)] if value else []
            return tree.add(terms)
    return node + amount
