"""Which family and which method a formula for Q is about, from the words around it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from exactbounds.families.catalogue import family
from exactbounds.families.model import Family
from exactbounds.referee.papers import cues
from exactbounds.referee.papers.parts import Block, Formula
from exactbounds.tex.wording import phrases

_GAP = r"(?:\S+\s+){0,3}?"
_CHAINS = r"(?:chains?|цеп\w+)"
_NET = r"(?:nets?|grids?|lattices?|mesh(?:es)?|networks?|сет(?:[ьие]|ью|ей|[ко]\w+))"
_MONOTONE, _UNIMODAL = r"(?:monoton\w+|монотонн\w+)", r"(?:unimodal|унимодальн\w+)"
_LAYER = r"(?:layers?|slices?|сло[йяеёи]\w?)"
_BALL = r"(?:ball|шар(?:[аеу]|ом)?)"
_CUBE = r"(?:(?:hyper)?cube|куб(?:[аеу]|ом)?)"
_ALGORITHM = r"(?:algorithm|classifier|predictor|алгоритм)"

_FAMILIES = {  # a longer name comes before the names that it contains
    "ball-layer": phrases(
        rf"{_LAYER}\s+{_GAP}{_BALL}",
        rf"(?:central|центральн\w+)\s+\S*{_LAYER}",
        rf"(?:section|сечени\w+)\s+{_GAP}{_BALL}(?:\s+{_GAP}\S*{_LAYER})?",
    ),
    "interval-layer": phrases(
        rf"{_LAYER}\s+{_GAP}(?:interval|интервала)(?:\s+{_GAP}{_CUBE})?", rf"heap of {_ALGORITHM}s"
    ),
    "chain-bundle": phrases(
        rf"(?:bundle|bunch|pencil|sheaf|связк\w+|пуч(?:ок|к\w+))(?:\s+{_GAP}{_CHAINS})?"
    ),
    "monotone-net": phrases(rf"{_MONOTONE}\s+{_GAP}{_NET}"),
    "unimodal-net": phrases(rf"{_UNIMODAL}\s+{_GAP}{_NET}"),
    "unimodal-chain": phrases(rf"{_UNIMODAL}\s+(?:\S+\s+)?{_CHAINS}"),
    "monotone-chain": phrases(rf"{_MONOTONE}\s+{_CHAINS}"),
    "unit-neighborhood": phrases(r"unity? (?:neighbou?rhood|vicinity)|единичн\w+ окрестност\w+"),
    "layer": phrases(
        rf"{_LAYER}\s+{_GAP}{_CUBE}",
        rf"(?:full|complete|whole|полн\w+)\s+\S*{_LAYER}",
        rf"{_LAYER} (?:of {_ALGORITHM}s|алгоритмов)",
    ),
    "ball": phrases(_BALL),
    "cube": phrases(_CUBE),
}
_PARTS_OF = {"ball": "ball-layer", "layer": "ball-layer", "monotone-chain": "chain-bundle"}
"""Words that describe a larger family, when that one is named too."""
_SMALL_FAMILIES = {  # their words also occur in theorems on other families
    "pair": phrases(
        rf"two-element|(?:pair of|(?:set|family) of two|both) {_ALGORITHM}s",
        r"двухэлементн\w+|пар[аыу] алгоритмов|из двух алгоритмов|оба алгоритма",
    ),
    "single": phrases(
        rf"(?:single|fixed) {_ALGORITHM}|one-element|(?:set|family) of one {_ALGORITHM}",
        r"(?:фиксированн|отдельн|единственн)\w+ алгоритма?",
        r"(?:для|из) одного алгоритма|одноэлементн\w+",
    ),
}
_METHODS = {
    "pessimistic": phrases(r"pessimist\w+|пессимист\w+|ПМЭР"),
    "optimistic": phrases(r"optimist\w+|оптимист\w+|ОМЭР"),
    "randomized": phrases(r"randomi[sz]ed|рандомизированн\w+|РМЭР|RERM"),
}
_SPARSE = phrases(r"sparse|rar[ei]fied|(?:раз|про)реж\w+")
_PART_OF_A_CUBE = phrases(r"intervals?|faces?|интервал\w*|гран[ьи]")
_LOWER_LAYERS = phrases(r"(?:lower|lowest|first) \S* ?layers|(?:нижн|перв)\w+ \S* ?сло\w+")
_ALTERED = phrases(
    _LOWER_LAYERS.pattern,
    r"truncat\w+|asymmetric|non-?symmetric|unequal|modified|generali[sz]ed|extended|doubled?|thick",
    r"sub(?:set|family)|removed|added|omitt\w+|except|gaps?",
    r"(?:union|product|copies|variant|analog\w*) of|together with|instead|unlike",
    r"укороч\w+|усеч\w+|несимметричн\w+|модифиц\w+|обобщ[её]нн\w+|подмножеств\w+|подсемейств\w+",
    r"удал\w+|добавл\w+|кроме|объединени\w+|произведени\w+|в отличие",
)
_COUNTS = {
    2: phrases(rf"two-dimensional|двумерн\w+|(?:two|двух)\s+{_GAP}{_CHAINS}"),
    3: phrases(rf"three-dimensional|тр[её]хмерн\w+|(?:three|тр[её]х)\s+{_GAP}{_CHAINS}"),
}
_FAULTLESS = phrases(r"no errors|error-free|коррект(?:ен|н\w+)|не допускает ошибок|не ошибается")


@dataclass(frozen=True)
class Hints:
    """The `families` that the text settles, if any, and those to `prefer` otherwise.

    The formula must be right for one of the `methods`; the likeliest comes first.
    """

    families: tuple[Family, ...]
    prefer: tuple[str, ...]
    methods: tuple[str, ...]
    may_have_no_errors: bool = False


def named_families(text: str) -> list[str]:
    """The families of the catalogue that a text names.

    >>> named_families("a bundle of $ monotone chains"), named_families("для слоя хэммингова шара")
    (['chain-bundle'], ['ball-layer'])
    """
    text, found = _LOWER_LAYERS.sub("", " ".join(text.split())), []
    for name, pattern in _FAMILIES.items():
        text, count = pattern.subn("#", text)
        found += [name] * bool(count and _PARTS_OF.get(name) not in found)
    return found or [name for name, pattern in _SMALL_FAMILIES.items() if pattern.search(text)]


def named_methods(text: str) -> list[str]:
    """The methods that a text names, other than for contrast."""
    text = cues.CONTRAST.sub("", text)
    return [name for name, pattern in _METHODS.items() if pattern.search(text)]


def methods_after(block: Block, before: Sequence[str]) -> Sequence[str]:
    """The methods that a formula may be for if its own words name none, the likeliest first.

    The last one spoken of is likeliest. After "From now on" it is the only one.
    """
    named = named_methods(" ".join(sentence.text for sentence in block.sentences))
    if not named or named == list(before):
        return before
    if len(named) > 1:
        return list(dict.fromkeys([*before, *_METHODS]))
    stands = (
        cues.STANDING.match(s.text.lstrip()) and named_methods(s.text) for s in block.sentences
    )
    return named if any(stands) else list(dict.fromkeys([*named, *_METHODS]))


def hints(
    formula: Formula, referred: Sequence[Block], methods_in_force: Sequence[str], is_own_q: bool
) -> Hints:
    """What the words say. A proof speaks of its theorem's family if it `is_own_q`, the same Q."""
    block, lead = formula.block, formula.lead.text
    theorem = block.theorem if is_own_q else None
    statement = [sentence.text for sentence in theorem.sentences] if theorem else []
    source = theorem.source_of_setting(referred) if theorem else None
    inherited = [sentence.text for sentence in source.sentences] if source else []
    is_restated = named_families(" ".join(statement)) or any(map(_ALTERED.search, statement))
    own, statement = statement, statement if is_restated else inherited + statement
    stated = named_families(" ".join(statement))
    if (not theorem and named_families(lead)) or (theorem is block and len(stated) > 1):
        families = _settled([lead])
    elif stated:
        families = _settled(statement)
        families += _settled([lead]) if families and theorem is not block else ()
    else:
        defining = [other for other in referred if other.passage.role == "definition"]
        families = _settled([*statement, *(s.text for other in defining for s in other.sentences)])
        families = () if any(map(_ALTERED.search, [lead, *statement])) else families
    around = [
        lead,
        *statement,
        *(each.text for each in block.opening),
        *reversed(block.passage.headings),
    ]
    prefer = dict.fromkeys(name for text in around for name in named_families(text))
    named = named_methods(" ".join(own) if theorem else lead) or named_methods(" ".join(inherited))
    if len(named) > 1 and theorem is block:
        named = named_methods(lead) or named
    named += named_methods(lead) if named else []
    methods = dict.fromkeys(named or methods_in_force)
    faultless = any(_FAULTLESS.search(text) for text in [lead, *statement])
    return Hints(tuple(dict.fromkeys(families)), tuple(prefer), tuple(methods), faultless)


def _settled(sentences: Sequence[str]) -> tuple[Family, ...]:
    """The one family that the sentences name, unless they change it in some way."""
    text = " ".join(" ".join(sentences).split())
    if len(names := named_families(text)) != 1:
        return ()
    (name,) = names
    if any(_ALTERED.search(sentence) for sentence in sentences if named_families(sentence)):
        return ()
    if name == "cube" and _PART_OF_A_CUBE.search(text):
        return ()
    plain = family(name)
    values: dict[str, object] = {}
    if _SPARSE.search(text):
        if not name.endswith("-net"):
            return ()
        values["step"] = "step"
    if "h" in plain.parameters:
        values["h"] = next((count for count, words in _COUNTS.items() if words.search(text)), "h")
    return (family(name, **values),)
