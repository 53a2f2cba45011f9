"""The range that a reader would take for granted where a paper states none."""

from collections.abc import Iterator, Sequence

from exactbounds.claims import linear, tree
from exactbounds.claims.affine import Affine, linear_part
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node
from exactbounds.referee.matching.question import SIZES
from exactbounds.referee.papers.domains import CONTROL_SIZE, Conditions
from exactbounds.tex.values import constraints

SPLIT = parse("1 <= ell <= L - 1")

_USUAL_EPS = parse("0 < eps <= 1")
_FAR = 1000
_L = tree.Symbol("L")


def stated_symbols(given: Sequence[Node]) -> frozenset[str]:
    """The symbols about which the hypotheses say something."""
    return tree.free_symbols(*(node for node in given if node != CONTROL_SIZE))


def natural_range(
    claim: Node, given: Conditions, unrestricted: frozenset[str], cases: Conditions = ()
) -> Conditions:
    """Counts are not negative, none exceeds L, and each binomial is one of Pascal's triangle.

    Only symbols that the hypotheses leave out are restricted, and never down to an equation.
    `cases` are conditions that were mentioned nearby; they hold too, but state no domain.
    """
    symbols = tree.free_symbols(claim, *given, *cases)
    unstated = symbols - stated_symbols(given) - unrestricted
    given += cases
    is_split_stated = any({"L", "ell"} <= stated_symbols([node]) for node in given)
    wanted = [SPLIT] * ({"L", "ell"} <= symbols and not is_split_stated)
    wanted += _at_least(0, _open_below(symbols, given, unrestricted))
    wanted += [_USUAL_EPS] * ("eps" in unstated)
    counts = sorted(unstated - SIZES - tree.RATIONAL_SYMBOLS) if "L" in symbols else []
    wanted += [tree.compare(tree.Symbol(name), "<=", _L) for name in counts]
    for condition in _proper_arguments(claim):
        letters = tree.free_symbols(condition)
        wanted += [condition] * (letters <= symbols and bool(letters & unstated))
    return tuple(_with_room(given, wanted))


def positive_range(claim: Node, given: Conditions, unrestricted: frozenset[str]) -> Conditions:
    """A count with no stated lower bound is at least 1, as "natural number" often means.

    A number of errors is not such a count: 0 errors is as ordinary as any other number.
    """
    return _at_least(1, _open_below(tree.free_symbols(claim), given, unrestricted | {"m", "s"}))


def with_usual_eps(claim: Node, given: Conditions) -> Conditions:
    """The hypotheses, with 0 < eps <= 1 unless they give eps a range."""
    is_stated = any(tree.free_symbols(condition) == {"eps"} for condition in given)
    return given if is_stated or "eps" not in tree.free_symbols(claim) else (*given, _USUAL_EPS)


def proper_family(formula: Node, given: Conditions, families: Sequence[str]) -> Conditions:
    """No size of the family is 0, eps is not at an end, and a ball fits around its centre."""
    found = (parse("eps > 0"), parse("eps < 1"), *positive_range(formula, given, SIZES))
    return found + room_for_a_ball(formula, families)


def room_for_a_ball(formula: Node, families: Sequence[str]) -> Conditions:
    """r <= m <= L - r, if the first of the families is a ball and its radius has a clear letter."""
    others = tree.free_symbols(formula) - SIZES - {"eps", "m"}
    radii = [name for name in others if len(others) == 1 or name[0] == "r"]
    if list(families[:1]) != ["ball"] or len(radii) != 1:
        return ()
    return (tree.substitute(parse("r <= m <= L - r"), {"r": tree.Symbol(*radii)}),)


def orders_of_a_pair(formula: Node, given: Conditions) -> list[Conditions]:
    """Which of two algorithms has more errors goes without saying, unless the text says it."""
    own = {"m_1", "m_2"}
    if not own <= tree.free_symbols(formula) or any(
        tree.free_symbols(each) == own for each in given
    ):
        return []
    return [(parse("m_1 >= m_2"),), (parse("m_1 <= m_2"),)]


def room_for_any_family(claim: Node, given: Conditions) -> Conditions:
    """L is large enough for the parameters of an unknown family, unless the text says how large."""
    parameters = sorted(tree.free_symbols(claim) - SIZES - tree.RATIONAL_SYMBOLS)
    bounded = (tree.free_symbols(node) for node in given)
    if not parameters or any("L" in symbols and symbols - SIZES for symbols in bounded):
        return ()
    return (tree.compare(3 * tree.add(map(tree.Symbol, parameters)), "<=", _L),)


def _at_least(least: int, names: list[str]) -> Conditions:
    return tuple(tree.compare(tree.Symbol(name), ">=", least) for name in names)


def _open_below(
    symbols: frozenset[str], given: Sequence[Node], unrestricted: frozenset[str]
) -> list[str]:
    cases = next((node.parts for node in given if isinstance(node, tree.Or)), ())
    options = [linear_part([*given, case]) for case in cases] or [linear_part(given)]
    return [
        name
        for name in sorted(symbols - tree.RATIONAL_SYMBOLS - unrestricted)
        if not all(linear.implies(facts, Affine.of(name) + _FAR) for facts in options)
    ]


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
    facts, roomy = linear_part(given), linear_part(given)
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
