"""The range that a reader would take for granted where a paper states none."""

from collections.abc import Iterator, Sequence

from exactbounds.claims import linear, tree
from exactbounds.claims.affine import Affine
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.referee.papers.hypotheses import CONTROL_SIZE
from exactbounds.tex.values import constraints, known_constraints

SIZES = frozenset({"L", "ell", "k"})

_FAR = 1000
_L = tree.Symbol("L")


def stated_symbols(given: Sequence[Node]) -> frozenset[str]:
    """The symbols about which the hypotheses say something."""
    return tree.free_symbols(*(node for node in given if node != CONTROL_SIZE))


def natural_range(claim: Node, given: Sequence[Node], unrestricted: frozenset[str]) -> list[Node]:
    """Counts are not negative, none exceeds L, and each binomial is one of Pascal's triangle.

    Only symbols that the hypotheses leave out are restricted, and never down to an equation.
    """
    symbols = tree.free_symbols(claim, *given)
    unstated = symbols - stated_symbols(given) - unrestricted
    wanted = [
        tree.compare(tree.Symbol(name), ">=", 0)
        for name in _open_below(symbols, given, unrestricted)
    ]
    if {"L", "ell"} <= symbols and not {"L", "ell"} <= stated_symbols(
        [n for n in given if "ell" in tree.free_symbols(n)]
    ):
        wanted.insert(0, parse("1 <= ell <= L - 1"))
    if "eps" in unstated:
        wanted.append(parse("0 < eps <= 1"))
    if "L" in symbols:
        counts = sorted(unstated - SIZES - tree.RATIONAL_SYMBOLS)
        wanted += [tree.compare(tree.Symbol(name), "<=", _L) for name in counts]
    for condition in _proper_arguments(claim):
        letters = tree.free_symbols(condition)
        wanted += [condition] * (letters <= symbols and bool(letters & unstated))
    return _with_room(given, wanted)


def positive_range(claim: Node, given: Sequence[Node], unrestricted: frozenset[str]) -> list[Node]:
    """A count with no stated lower bound is at least 1, as "natural number" often means."""
    names = _open_below(tree.free_symbols(claim), given, unrestricted)
    return [tree.compare(tree.Symbol(name), ">=", 1) for name in names if name not in ("m", "s")]


def room_for_any_family(claim: Node, given: Sequence[Node]) -> list[Node]:
    """L is large enough for the parameters of an unknown family, unless the text says how large."""
    parameters = sorted(tree.free_symbols(claim) - SIZES - tree.RATIONAL_SYMBOLS)
    if not parameters or any("L" in (s := tree.free_symbols(node)) and s - SIZES for node in given):
        return []
    return [tree.compare(3 * tree.add(map(tree.Symbol, parameters)), "<=", _L)]


def _open_below(
    symbols: frozenset[str], given: Sequence[Node], unrestricted: frozenset[str]
) -> list[str]:
    facts = known_constraints(given)
    integers = sorted(symbols - tree.RATIONAL_SYMBOLS - unrestricted)
    return [name for name in integers if not linear.implies(facts, Affine.of(name) + _FAR)]


def _proper_arguments(claim: Node) -> Iterator[Node]:
    for node in tree.walk(claim):
        match node:
            case tree.Call("C", (n, r)):
                yield from (
                    tree.compare(n, ">=", 0),
                    tree.compare(r, ">=", 0),
                    tree.compare(r, "<=", n),
                )
            case tree.Call("H" | "h", (size, drawn, marked, _)):
                for part in (drawn, marked):
                    yield from (tree.compare(part, ">=", 0), tree.compare(part, "<=", size))
            case tree.Call("factorial", (n,)) | tree.Pow(_, n):
                yield tree.compare(n, ">=", 0)
            case tree.Fold(_, _, low, high):
                yield tree.compare(low, "<=", high + 1)


def _with_room(given: Sequence[Node], wanted: list[Node]) -> list[Node]:
    """Those conditions that add something, and that can all hold with room to spare."""
    facts, roomy = known_constraints(given), known_constraints(given)
    kept = []
    for condition in wanted:
        forms = constraints(condition)
        if forms is None:
            kept += [condition] * (tree.free_symbols(condition) == {"eps"})
        elif not all(linear.implies(facts, form) for form in forms):
            spare = [form - 2 for form in forms]
            if not linear.is_empty([*roomy, *spare]):
                kept.append(condition)
                facts, roomy = facts + forms, roomy + spare
    return kept
