"""What the user asks, checked and put in one form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from gmpy2 import mpq

from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import standard_name
from exactbounds.claims.tree import Node, name_key
from exactbounds.errors import InputError, UndefinedError, of_type, unknown_name
from exactbounds.families.catalogue import CATALOGUE, catalogue_name, family
from exactbounds.families.model import Family
from exactbounds.laws.law import METHODS, checked_method
from exactbounds.prover.problem import read_problem
from exactbounds.referee.matching.targets import QUANTITIES, checked_quantity

SIZES = frozenset({"L", "ell", "k"})

_USUAL_LETTERS = frozenset({*SIZES, "eps", "m", "m0", "m1", "m2", "D", "D2", "h", "r", "rho"})
_OTHER_ROLES = ("step", "layers", "d")


@dataclass(frozen=True)
class Question:
    """A formula, its hypotheses, and all that is known of what it stands for.

    The question is `settled` if it names its families. Only then can a difference refute it.
    `pinned` gives the role of some letters.
    """

    formula: Node
    given: tuple[Node, ...]
    families: tuple[Family, ...]
    settled: bool
    methods: tuple[str, ...]
    quantities: tuple[str, ...]
    pinned: Mapping[str, str]
    preferred: frozenset[str] = frozenset()
    literal: bool = False
    """Whether a letter with a parameter's name can only be that parameter."""

    @cached_property
    def letters(self) -> tuple[str, ...]:
        """The free symbols of the formula."""
        return tuple(sorted(tree.free_symbols(self.formula)))

    @cached_property
    def integers(self) -> frozenset[str]:
        """The letters that stand where only an integer can, and so are not eps."""
        return frozenset(_integer_letters(self.formula))


def question(
    formula: object,
    families: object = None,
    methods: object = None,
    *,
    quantity: object = None,
    given: object = None,
    letters: Mapping[object, object] | None = None,
    prefer: Iterable[str] = (),
    literal: bool = False,
) -> Question:
    """Read the arguments of `identify`."""
    node, hypotheses, _ = read_problem(formula, given, (), ())
    node, named_quantity = _without_left_side(node)
    pinned = _pinned(of_type(letters or {}, Mapping, "letters", 'a dictionary such as {"D": "p"}'))
    listed = _several(CATALOGUE if families is None else families, "family")
    chosen = tuple(_in_roles(_family(each), pinned) for each in listed)
    roles = {*_USUAL_LETTERS, *(name for one in chosen for name in one.parameters)}
    for role in pinned.values():
        if {role, role.rstrip("_0123456789")}.isdisjoint(
            {*roles, *_OTHER_ROLES, *_indices(chosen)}
        ):
            raise unknown_name("parameter", role, sorted(roles))
    links = [link for hypothesis in hypotheses for link in tree.conjuncts(hypothesis)]
    node, links = _with_definitions(node, links, {*roles, *pinned})
    if quantity := quantity or named_quantity:
        quantities: tuple[str, ...] = (checked_quantity(quantity),)
    else:
        has_eps = "eps" in {*tree.free_symbols(node), *pinned.values()}
        quantities = ("Q",) if has_eps else QUANTITIES
    allowed = tuple(
        map(checked_method, _several(METHODS if methods is None else methods, "method"))
    )
    preferred = frozenset(map(catalogue_name, prefer))
    settled = families is not None
    return Question(
        node, tuple(links), chosen, settled, allowed, quantities, pinned, preferred, literal
    )


def bounds_eps_below(hypothesis: Node) -> bool:
    """Whether a hypothesis replaces the papers' eps > 0: it bounds eps below, or contradicts it."""
    if tree.free_symbols(hypothesis) != {"eps"}:
        return False
    try:
        return not all(compiled(hypothesis)({"eps": eps}) for eps in (mpq(-(10**9)), mpq(1, 10**9)))
    except UndefinedError:
        return False


def _several(values: object, kind: str) -> list[object]:
    found = [values] if isinstance(values, str) or not isinstance(values, Iterable) else [*values]
    if not found:
        raise InputError(f"give at least one {kind}, or None for all")
    return found


def _family(value: object) -> Family:
    if isinstance(value, str):
        return family(value)
    if not isinstance(value, Family):
        raise InputError(f"expected a family or its name, not {type(value).__name__}")
    return value


def _in_roles(family: Family, pinned: Mapping[str, str]) -> Family:
    """The family with the author's letters in its values, as in D = L - n, and k written out."""
    own = set(family.parameters).difference(family.description.parameters)
    roles = {letter: role for letter, role in pinned.items() if letter in own and letter != role}
    family = family.at(**roles) if roles else family
    return family.with_ell(None)[0] if "k" in family.parameters else family


def _indices(families: Iterable[Family]) -> set[str]:
    return {index for one in families for index in one.description.indices}


def _pinned(letters: Mapping[object, object]) -> dict[str, str]:
    """{the author's letter: its role}, from {role: letter}."""
    pinned: dict[str, str] = {}
    for role, letter in letters.items():
        name = standard_name(str(letter))
        if pinned.setdefault(name, standard_name(str(role))) != standard_name(str(role)):
            raise InputError(f"the letter {name} cannot stand for both {pinned[name]} and {role}")
    return pinned


def _without_left_side(node: Node) -> tuple[Node, str | None]:
    """The formula of `Q == formula`, and the quantity that is named there."""
    match node:
        case tree.Compare((tree.Symbol(name), right), ("==",)):
            if (quantity := name.partition("_")[0].upper()) in QUANTITIES:
                return right, quantity
    if tree.is_relation(node):
        raise InputError("check takes a formula, or Q == formula; for any other claim use prove")
    return node, None


def _with_definitions(node: Node, links: list[Node], roles: set[str]) -> tuple[Node, list[Node]]:
    """Put in each helper letter, such as L' == L - 2, and drop its definition."""
    for place, link in enumerate(links):
        match link:
            case tree.Compare((tree.Symbol(name), value), ("==",)) if name_key(
                name
            ) not in roles and _is_helper(name, value):
                others = [
                    tree.substitute(o, {name: value}) for o in links[:place] + links[place + 1 :]
                ]
                return _with_definitions(tree.substitute(node, {name: value}), others, roles)
    return node, links


def _is_helper(name: str, value: Node) -> bool:
    """`p == 2` and `d == D` say which case is meant, and define nothing."""
    return bool(value.children) and name not in tree.free_symbols(value)


def _integer_letters(node: Node) -> set[str]:
    found = set().union(*map(_integer_letters, node.children))
    match node:
        case tree.Fold(_, index, lo, hi):
            return (found - {index}) | _bare_letters(lo) | _bare_letters(hi)
        case tree.Call("C" | "H" | "h" | "factorial", arguments):
            return found.union(*map(_bare_letters, arguments[:3]))
    return found


def _bare_letters(node: Node) -> set[str]:
    """The letters that are terms of the tree."""
    if isinstance(node, tree.Symbol):
        return {node.name}
    terms = node.children if isinstance(node, tree.Add | tree.Neg) else ()
    return set().union(*map(_bare_letters, terms))
