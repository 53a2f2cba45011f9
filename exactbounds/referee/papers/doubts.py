"""Reasons to think that a formula which fails was never meant as it was read."""

from collections.abc import Iterator

from exactbounds.claims import tree
from exactbounds.claims.affine import scaled_affine
from exactbounds.claims.tree import Node
from exactbounds.referee.matching.question import SIZES
from exactbounds.referee.papers import cues
from exactbounds.referee.papers.conditions import conditions
from exactbounds.referee.papers.domains import Domain, indices_of
from exactbounds.referee.papers.hints import named_families
from exactbounds.referee.papers.hypotheses import is_hypothesis
from exactbounds.referee.papers.natural import stated_symbols
from exactbounds.referee.papers.parts import STANDARD_LETTERS, Formula, Sentence
from exactbounds.referee.papers.readings import Reading, Setting
from exactbounds.referee.papers.spoken import comparisons
from exactbounds.tex import wording
from exactbounds.tex.atoms import has_relation, letters, variables_of, written
from exactbounds.tex.clauses import Clause
from exactbounds.tex.definitions import Name, symbol_name

UNSETTLED = "the text does not settle the family"

_SPECIAL_CASE = "it may be a special case"
_REACH = 20  # sentences and displays that a proof by contradiction may take
_STEMS_OF_PARAMETERS = ("m", "D", "r", "h")


def of_identity(formula: Formula, claim: Node, domain: Domain) -> Iterator[str]:
    """The doubts about a claim that is not about Q."""
    if is_hypothesis(formula):
        yield "it is a hypothesis"
    if cues.EQUATION.search(cues.conclusion(formula.lead.text)) or _is_condition(formula, claim):
        yield "it may be a condition, or an equation to solve"
    for part in tree.walk(claim):
        match part:
            case tree.Call("C", (tree.Neg() | tree.Div(), _)):
                yield f"{part} may be a generalised binomial, and ours is 0 or has no value there"
    unstated = _unstated(claim, domain) - domain.unrestricted
    atoms = formula.clause.atoms
    for name in sorted(unstated):
        if name in _on_one_side_only(claim):
            yield f"{name} may be defined only in words, or be an unknown to solve for"
        if _is_described(formula, name) or _is_decorated(name, claim):
            yield f"{name} is defined only in words"
        if name in letters(atoms) - variables_of(atoms):
            yield f"{name} may be a function and not a factor"
    yield from _of_conditions(formula, claim, domain)
    for sentence in formula.statement:
        if match := cues.RESTRICTION_IN_WORDS.search(_unread_words(sentence)):
            yield f'{_SPECIAL_CASE}: the text says "{match[0].strip(" $")}"'
        for clause in sentence.clauses:
            match = cues.UNUSUAL_KIND.match(clause.after)
            is_own = clause.atoms[0].stem in tree.free_symbols(claim)
            if match and is_own and not cues.DISMISSED.match(clause.after):
                yield f'{_SPECIAL_CASE}: the text says "{match[1]}"'


def of_q(formula: Formula, claim: Node, domain: Domain) -> Iterator[str]:
    """The doubts about a formula for Q."""
    if "eps" not in tree.free_symbols(claim):
        yield f"{_SPECIAL_CASE}, since it has no eps"
    if formula.is_about_one_algorithm and named_families(formula.lead.text) != ["single"]:
        yield "it may be about one algorithm of the family"
    is_long = any(cues.LONG.search(sentence.text) for sentence in formula.statement)
    if is_long and "D" not in tree.free_symbols(claim, *domain.firm):
        yield f"{_SPECIAL_CASE}: the length of the chain is given in words"
    for name in sorted(_unstated(claim, domain)):
        is_parameter = name.partition("_")[0] in _STEMS_OF_PARAMETERS and name[-1].isdigit()
        is_stray = name not in _counted(claim) and name != "rho"
        if is_stray or (_is_decorated(name, claim) and not is_parameter):
            yield f"{name} is defined only in words"
    yield from _of_conditions(formula, claim, domain)


def of_borrowing(setting: Setting, reading: Reading) -> Iterator[str]:
    """A definition from another theorem may have been meant for that one alone."""
    formula, lexicon = setting.formula, setting.lexicon
    block = formula.block
    for definition in reading.used:
        if definition.foreign is None or not (home := lexicon.home(definition)):
            continue
        is_earlier = home.number < block.number
        is_near = is_earlier and home.passage.section == block.passage.section
        may_be_redefined = formula in lexicon.restated and not block.theorem
        is_general = is_earlier and definition.is_marked and not (home.theorem or may_be_redefined)
        is_meant = (is_near or is_general) and not _is_described(formula, definition.head.key)
        has_rivals = not definition.is_marked and lexicon.has_rivals(definition)
        if has_rivals or not (is_meant or home in lexicon.referred_to(block)):
            yield f"{definition.head} is taken from line {definition.place.line}, perhaps wrongly"


def is_elementary(claim: Node) -> bool:
    """Whether a claim has no sum, binomial, tail or factorial."""
    return not any(_counted_arguments(node) for node in tree.walk(claim))


def _of_conditions(formula: Formula, claim: Node, domain: Domain) -> Iterator[str]:
    """An index with no sum, and conditions that could not be read."""
    free = tree.free_symbols(claim)
    for name in sorted(free & indices_of(claim) - stated_symbols(domain.firm)):
        yield f"{name} is an index, and also stands outside its sum"
    for clause in domain.unread:
        if (about := letters(clause.atoms) - {"N_bb", "Z_bb", "gcd"}) and about <= free | SIZES:
            yield f"the condition {written(clause.atoms)} cannot be read"
    if domain.lacks_a_case:
        yield 'it is not clear which case "otherwise" stands for'
    for sentence in formula.statement:
        for each in comparisons(sentence.clauses):
            if not each.clause and each.subject in free | SIZES | {"D", "m"}:
                yield f'{_SPECIAL_CASE}: the text says "{each.words}" of {each.subject}'
    yield from _of_assertion(formula)
    for words in formula.display.words:
        if not (formula.beside[1:] and wording.OR.fullmatch(words)):
            yield f'{_SPECIAL_CASE}: the display says "{words}"'
    for sentence in (formula.lead, *formula.trail):
        said = (*sentence.clauses, *(each.clause for each in conditions(sentence)))
        has_condition = any(has_relation(clause.atoms) for clause in said)
        names_subject = formula.is_about_q and cues.SUBJECT_OF_Q.search(sentence.text)
        if cues.SPECIAL_CASE.search(sentence.text) and not has_condition and not names_subject:
            yield f"{_SPECIAL_CASE}, under a condition that is given in words"


def _of_assertion(formula: Formula) -> Iterator[str]:
    """A formula may be shown only to be denied, or in an argument by contradiction."""
    for sentence in (formula.lead, *formula.trail):
        match = cues.NOT_ASSERTED.search(sentence.text.lstrip())
        if match and not sentence.opens_with_where and not formula.is_about_q:
            yield f'it may not be asserted: the text says "{match[0]}"'
    earlier = formula.block.steps[max(0, formula.position - _REACH) : formula.position]
    if any(isinstance(step, Sentence) and cues.CONTRADICTION.search(step.text) for step in earlier):
        yield "it may be a step of a proof by contradiction"


def _unstated(claim: Node, domain: Domain) -> frozenset[str]:
    return tree.free_symbols(claim) - stated_symbols(domain.firm) - STANDARD_LETTERS


def _is_decorated(name: str, claim: Node) -> bool:
    """Whether a name looks like an abbreviation: L' and s_0 do, but not m_1 beside m_2."""
    stem = name.partition("_")[0] + "_"
    siblings = sum(other.startswith(stem) for other in tree.free_symbols(claim))
    return "_" in name and not (name[-1].isdigit() and siblings > 1)


def _unread_words(sentence: Sentence) -> str:
    """The text, less the "even" and "odd" that have become conditions."""
    if not sentence.clauses:
        return sentence.text
    return "$".join([sentence.clauses[0].before, *(clause.after for clause in sentence.clauses)])


def _is_described(formula: Formula, key: str) -> bool:
    """Whether the text near the formula says in words what a name is."""
    return any(
        _describes(clause, key)
        for sentence in (*formula.statement, *formula.block.opening)
        for clause in sentence.clauses
    )


def _describes(clause: Clause, key: str) -> bool:
    name = Name.of(clause.atoms)
    if not name or key not in (name.key, symbol_name(name.letter)):
        return False
    says = cues.DESCRIBED_BEFORE.search(clause.before) or cues.DESCRIBED_AFTER.match(clause.after)
    return bool(says) and not cues.AS_BEFORE.search(clause.after)


def _is_condition(formula: Formula, claim: Node) -> bool:
    """Whether it sets a new letter to a value, or is too plain to be a claim where it stands."""
    if not isinstance(claim, tree.Compare):
        return False
    symbols = [tree.free_symbols(side) for side in claim.sides]
    lone = [side.name for side in claim.sides if isinstance(side, tree.Symbol)]
    if len(symbols) == 2 and any(name not in symbols[0] & symbols[1] for name in lone):
        return True
    is_linear = all(map(scaled_affine, claim.sides))
    shared = frozenset.intersection(*symbols)
    if not tree.free_symbols(claim):
        return False
    if formula.block.is_theorem or _is_said_of_all(formula):
        return is_elementary(claim) and (is_linear or not shared)
    if is_elementary(claim):
        return set(claim.operators) != {"=="} or len(shared) < 2
    is_total = any(isinstance(node, tree.Fold) for node in tree.walk(claim))
    is_large = any(isinstance(side, tree.Num) and side.value > 1 for side in claim.sides)
    return is_large and not is_total


def _is_said_of_all(formula: Formula) -> bool:
    """Whether its sentence says "for all", and does not suppose it."""
    words = " ".join(each.text for each in (formula.lead, *formula.trail[:1]))
    return bool(cues.UNIVERSAL.search(words)) and not cues.LET.search(words)


def _counted_arguments(node: Node) -> tuple[Node, ...]:
    if isinstance(node, tree.Call) and node.name in ("C", "H", "h", "factorial"):
        return node.args
    return (node.lo, node.hi) if isinstance(node, tree.Fold) else ()


def _on_one_side_only(claim: Node) -> frozenset[str]:
    """The symbols of one side that are in no binomial, tail or limit, as a parameter would be."""
    sides = [tree.free_symbols(side) for side in claim.children]
    once = (name for name in tree.free_symbols(claim) if sum(name in side for side in sides) == 1)
    return frozenset(once) - _counted(claim)


def _counted(claim: Node) -> frozenset[str]:
    return tree.free_symbols(
        *(part for node in tree.walk(claim) for part in _counted_arguments(node))
    )
