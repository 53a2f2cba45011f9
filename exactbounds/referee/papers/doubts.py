"""Reasons to think that a formula which fails was never meant as an identity."""

from collections.abc import Iterator, Sequence

from exactbounds.claims import tree
from exactbounds.claims.tree import Node
from exactbounds.referee.papers import cues
from exactbounds.referee.papers.hints import is_long_chain, named_families
from exactbounds.referee.papers.hypotheses import Domain, is_hypothesis
from exactbounds.referee.papers.lexicon import Lexicon
from exactbounds.referee.papers.natural import SIZES, stated_symbols
from exactbounds.referee.papers.outline import STANDARD_LETTERS, Formula, Sentence
from exactbounds.tex import wording
from exactbounds.tex.atoms import Atoms, has_relation, letters, lone, split, variables_of, written
from exactbounds.tex.definitions import Definition, Name, symbol_name
from exactbounds.tex.vocabulary import RELATIONS

NOT_AN_IDENTITY = "it may be a condition, or an equation to solve"


def of_identity(formula: Formula, claim: Node, domain: Domain) -> Iterator[str]:
    """The doubts about a claim that is not about Q."""
    if is_hypothesis(formula):
        yield "it is a hypothesis"
    if cues.EQUATION.search(cues.conclusion(formula.lead.text)) or _looks_like_a_condition(
        formula, claim
    ):
        yield NOT_AN_IDENTITY
    unstated = tree.free_symbols(claim) - stated_symbols(domain.firm) - domain.unrestricted
    for name in sorted(unstated & _on_one_side_only(claim) - STANDARD_LETTERS):
        yield f"{name} may be defined only in words, or be an unknown to solve for"
    variables = variables_of(formula.clause.atoms)
    for name in sorted(unstated & letters(formula.clause.atoms) - variables - STANDARD_LETTERS):
        yield f"{name} may be a function and not a factor"
    yield from of_any_claim(formula, claim, domain)
    for sentence in _statement(formula):
        if match := cues.RESTRICTION_IN_WORDS.search(_unread_words(sentence)):
            yield f'it may be a special case: the text says "{match[0].strip(" $")}"'


def of_q(formula: Formula, claim: Node, domain: Domain) -> Iterator[str]:
    """The doubts about a formula for Q."""
    if "eps" not in tree.free_symbols(claim):
        yield "it may be a special case, since it has no eps"
    stated = tree.free_symbols(claim, *domain.firm)
    if "D" not in stated and any(is_long_chain(sentence.text) for sentence in _statement(formula)):
        yield "it may be a special case: the length of the chain is given in words"
    yield from of_any_claim(formula, claim, domain)


def of_any_claim(formula: Formula, claim: Node, domain: Domain) -> Iterator[str]:
    """Symbols with no formula, and conditions that could not be read."""
    free = tree.free_symbols(claim)
    unstated = free - stated_symbols(domain.firm) - STANDARD_LETTERS
    indices = {node.index for node in tree.walk(claim) if isinstance(node, tree.Fold)}
    for name in sorted(free & indices - stated_symbols(domain.firm)):
        yield f"{name} is an index, and also stands outside its sum"
    for name in sorted(unstated):
        stem = name.partition("_")[0]
        is_one_of_several = name[-1].isdigit() and sum(n.startswith(stem + "_") for n in free) > 1
        is_decorated = "_" in name and not is_one_of_several
        if is_decorated or (not formula.is_about_q and _is_described(formula, name)):
            yield f"{name} is not defined by a formula"
    for clause in domain.unread:
        if (about := letters(clause.atoms) - {"N_bb", "Z_bb"}) and about <= free | SIZES:
            yield f"the condition {written(clause.atoms)} cannot be read"
    for clause in formula.display.clauses:
        words = (clause.before + clause.after).strip(" ,;.")
        if not wording.only_connects(
            wording.OTHERWISE.sub("", words)
        ) and not wording.JUSTIFICATION.match(words):
            yield f'it may be a special case: the display says "{words}"'
    for sentence in (formula.lead, *formula.trail):
        has_condition = any(has_relation(clause.atoms) for clause in sentence.clauses)
        names_subject = formula.is_about_q and named_families(sentence.text)
        if cues.SPECIAL_CASE.search(sentence.text) and not has_condition and not names_subject:
            yield "it may be a special case, under a condition that is given in words"


def of_borrowing(formula: Formula, used: Sequence[Definition], lexicon: Lexicon) -> Iterator[str]:
    """A definition from another theorem may have been meant for that one alone."""
    block = formula.block
    for definition in used:
        home = lexicon.home(definition)
        if definition.foreign is None or not home or home in lexicon.referred_to(block):
            continue
        is_near = home.passage.section == block.passage.section and home.number < block.number
        is_general = home.number < block.number and definition.is_marked and not home.theorem
        if not (is_near or is_general) or _is_described(formula, definition.head.key):
            yield f"{definition.head} is taken from line {definition.place.line}, which may not be meant"


def _statement(formula: Formula) -> list[Sentence]:
    theorem = formula.block.theorem
    return [formula.lead, *formula.trail, *(theorem.sentences if theorem else ())]


def _unread_words(sentence: Sentence) -> str:
    """The text, less the "even" and "odd" that have become conditions."""
    if not sentence.clauses:
        return sentence.text
    return "$".join([sentence.clauses[0].before, *(clause.after for clause in sentence.clauses)])


def _is_described(formula: Formula, key: str) -> bool:
    """Whether the text near the formula says in words what a name is."""
    sentences = [*_statement(formula), *formula.block.sentences[:20]]
    for clause in (clause for sentence in sentences for clause in sentence.clauses):
        name = Name.of(clause.atoms)
        if (
            name
            and key in (name.key, symbol_name(name.letter))
            and not cues.AS_BEFORE.search(clause.after)
        ):
            if cues.DESCRIBED_BEFORE.search(clause.before) or cues.DESCRIBED_AFTER.match(
                clause.after
            ):
                return True
    return False


def is_elementary(claim: Node) -> bool:
    """Whether a claim has no sum, binomial or tail."""
    counting = ("C", "H", "h", "factorial")
    return not any(
        isinstance(node, tree.Fold) or (isinstance(node, tree.Call) and node.name in counting)
        for node in tree.walk(claim)
    )


def _looks_like_a_condition(formula: Formula, claim: Node) -> bool:
    """Outside a theorem: an inequality or a short equation in plain algebra, or `... = 10`."""
    if not isinstance(claim, tree.Compare):
        return True
    symbols = [tree.free_symbols(side) for side in claim.sides]
    for side, others in zip(claim.sides, symbols[::-1], strict=True):
        if len(symbols) == 2 and isinstance(side, tree.Symbol) and side.name not in others:
            return True
    if formula.block.is_theorem or not tree.free_symbols(claim):
        return False
    is_equation = set(claim.operators) == {"=="}
    if is_elementary(claim):
        return not is_equation or len(frozenset.intersection(*symbols)) < 2
    is_total = any(isinstance(node, tree.Fold) for node in tree.walk(claim))
    return not is_total and any(lone(side, "number") for side in _typed_sides(formula))


def _typed_sides(formula: Formula) -> list[Atoms]:
    return split(formula.clause.atoms, RELATIONS)[0]


def _on_one_side_only(claim: Node) -> frozenset[str]:
    """The symbols of one side that are in no binomial, tail or limit, as a parameter would be."""
    sides = [tree.free_symbols(side) for side in claim.children]
    counting = [
        part
        for node in tree.walk(claim)
        for part in (
            node.args
            if isinstance(node, tree.Call) and node.name in ("C", "H", "h")
            else (node.lo, node.hi)
            if isinstance(node, tree.Fold)
            else ()
        )
    ]
    once = (name for name in tree.free_symbols(claim) if sum(name in side for side in sides) == 1)
    return frozenset(once) - tree.free_symbols(*counting)
