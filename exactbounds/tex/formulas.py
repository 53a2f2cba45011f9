"""One formula in LaTeX into the tree."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

from exactbounds.claims import tree
from exactbounds.claims.text import MAX_LENGTH
from exactbounds.claims.tree import Node
from exactbounds.errors import InputError, LimitError, ParseError
from exactbounds.tex import relations, wording
from exactbounds.tex.atoms import Atoms, split, variables_of
from exactbounds.tex.clauses import Clause, clauses, is_side_condition, lines
from exactbounds.tex.definitions import (
    Definition,
    Name,
    as_definitions,
    definitions_and_rest,
    glossary_of,
    symbol_name,
)
from exactbounds.tex.expansion import Expander
from exactbounds.tex.reader import Reader
from exactbounds.tex.tokens import PARAGRAPH, SPACE, TexError, Token
from exactbounds.tex.typesetting import typeset
from exactbounds.tex.vocabulary import RELATIONS

_DELIMITERS = (SPACE, PARAGRAPH, "$", r"\[", r"\]", r"\(", r"\)")
_PREAMBLE = "preamble"
_ESCAPED_BY_PYTHON = re.compile(  # what is left of \frac or \times in a string that is not raw
    r"[\a\x08\f\v](?=[a-z])|\r(?=ight|ho|floor|ceil)|\t(?=imes|frac|binom|ext|heta)|\n(?=eq\b)"
)


def parse_latex(latex: str, preamble: str = "") -> Node:
    r"""Read a formula or a claim in LaTeX. `preamble` holds the author's macros.

    `latex` is the body of a display, or a whole environment. Conditions printed beside the
    formula go in `.given`, and the names defined after "where" are written out. Whatever could
    be read in two ways raises a `ParseError` with the place.

    >>> claim = parse_latex(r"\sum_{s=0}^m C_m^s C_{L-m}^{\ell-s} = C_L^\ell, \quad 0 \le m \le L")
    >>> claim, claim.given
    (Sum(C(m, s)*C(L - m, ell - s), (s, 0, m)) == C(L, ell), (0 <= m <= L,))
    >>> parse_latex(r"\CC_n^2k", preamble=r"\def\CC_#1^#2{\binom{#1}{#2}}")
    C(n, 2)*k
    """
    with _located(latex, preamble):
        return _read(_clauses(latex, preamble))


def parse_latex_formula(latex: str, preamble: str = "") -> Node:
    r"""`parse_latex` for a formula for Q, whose left side, if it has one, is dropped.

    >>> parse_latex_formula(r"Q_\varepsilon(A) = H_L^{\ell,m}(s), \quad s = \ell m / L")
    H(L, ell, m, ell*m/L)
    """
    with _located(latex, preamble):
        first, *others = _clauses(latex, preamble)
        sides, signs = split(first.atoms, RELATIONS)
        if len(sides) == 2 and signs[0].is_sign("=") and names_q(sides[0]):
            first = replace(first, atoms=sides[1] or first.atoms)
        return _read([first, *others])


def names_q(atoms: Atoms) -> bool:
    """Whether the atoms are Q, with any scripts and arguments."""
    name = Name.of(atoms)
    return name is not None and name.letter.text == "Q" and not name.bars


@contextmanager
def _located(latex: str, preamble: str) -> Iterator[None]:
    for text in (latex, preamble):
        if not isinstance(text, str):
            raise InputError(f"expected text, not {type(text).__name__}")
        if len(text) > MAX_LENGTH:
            raise LimitError(f"the text is longer than the limit of {MAX_LENGTH:,} characters")
        if lost := _ESCAPED_BY_PYTHON.search(text):
            cause = 'a backslash has become a control character (write a raw string, r"...")'
            raise ParseError(cause, text, lost.start())
    try:
        yield
    except TexError as error:
        text = preamble if error.place.file == _PREAMBLE else latex
        raise ParseError(error.cause, text, error.place.offset) from None


def _clauses(latex: str, preamble: str) -> list[Clause]:
    expander = Expander()
    for token in expander.expand(preamble, _PREAMBLE):
        if token.kind == "fault":
            raise TexError(token.text, token.place)
    if not (found := clauses_of(expander.expand(latex))):
        raise ParseError("there is no formula", latex, 0)
    return found


def clauses_of(tokens: Sequence[Token]) -> list[Clause]:
    """The clauses of all the lines of a formula, which may still be in its dollar signs."""
    inner = [i for i, token in enumerate(tokens) if token.text not in _DELIMITERS]
    atoms = typeset(tokens[inner[0] : inner[-1] + 1]) if inner else []
    return [clause for line in lines(atoms) for clause in clauses(line.atoms)]


def _read(found: list[Clause]) -> Node:
    _refuse_words(found)
    position = next((i for i, c in enumerate(found) if not wording.IF.search(c.before)), 0)
    main = [found[position]]
    others: list[Clause] = []
    is_claim = relations.is_statement(main[0].atoms)
    for clause in found[:position] + found[position + 1 :]:
        is_remark = not is_claim or as_definitions(clause) or is_side_condition(clause, not others)
        (others if is_remark else main).append(clause)
    variables = frozenset().union(*(variables_of(clause.atoms) for clause in main))
    definitions, conditions = definitions_and_rest(others)
    if is_claim:
        definitions = [replace(each, may_stay=each.is_of_symbol) for each in definitions]
    reader = Reader(glossary_of(definitions), variables)
    given = [relations.relation(reader, each.atoms, each.atoms[0]) for each in conditions]
    read = relations.relation if is_claim else Reader.number
    node = tree.all_of(read(reader.assuming(given), each.atoms, each.atoms[0]) for each in main)
    refuse_doubtful_indices(reader, node)
    given += _unused_equations(reader, definitions, node)
    hypotheses = dict.fromkeys([*given, *reader.notes.given])
    return node.with_given(each for each in hypotheses if each != tree.all_of(()))


def _refuse_words(found: list[Clause]) -> None:
    for clause in found:
        if words := wording.unread(clause.before) or wording.unread(clause.after):
            raise clause.atoms[0].error(f'the words "{words}" cannot be read')
    for left, right in pairwise(found):
        is_led = wording.IF.search(left.before) or relations.is_statement(left.atoms)
        if right.before.strip() == ":" and not is_led:
            raise right.atoms[0].error("the colon before this may be a ratio; write \\frac")


def _unused_equations(reader: Reader, definitions: list[Definition], node: Node) -> Iterator[Node]:
    """The equations that define no name of the formula, and so restrict it: `n = 2m`."""
    used = {definition.head for definition in reader.notes.used}
    plain = replace(reader, glossary=glossary_of([d for d in definitions if d.head in used]))
    for definition in definitions:
        letter = definition.head.letter
        if definition.head not in used and definition.is_of_symbol:
            value = plain.number(definition.body, letter)
            if definition.guards:
                raise letter.error(f"the cases of {letter} do not cover all values")
            yield tree.compare(tree.Symbol(symbol_name(letter)), "==", value)
        elif definition.head not in used and symbol_name(letter) in tree.free_symbols(node):
            raise letter.error(f"the definition of {definition.head} cannot be read")


def refuse_doubtful_indices(reader: Reader, node: Node) -> None:
    """Refuse a letter that was taken for an index under a sum but is also free in the formula."""
    free = tree.free_symbols(node)
    for letter in reader.notes.guessed_indices:
        if symbol_name(letter) in free:
            raise letter.error(f"it is not clear whether the sum runs over {letter}")
