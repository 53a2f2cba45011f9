"""The English and Russian words that tie a formula to its conditions and definitions."""

import re


def phrases(*alternatives: str) -> re.Pattern[str]:
    """A pattern for any of these whole words or phrases, in either case."""
    return re.compile(rf"\b(?:{'|'.join(alternatives)})\b", re.IGNORECASE)


WHERE = phrases("where", "here", "with", "где", "здесь")
IF = phrases(
    r"if|for|when(?:ever)?|provided(?: that)?|as (?:long|soon) as|subject to",
    r"при(?: услови\w+)?|если|для|когда",
)
AND = phrases("and|и")
OR = phrases("or|или|либо")
OTHERWISE = phrases(r"otherwise|else|иначе|в (?:противном|остальных|прочих) случа\w+")
FILLER = phrases(
    "and|all|any|every|each|arbitrary|an?|is|are|integers?|real|rational|numbers?|holds|then|that",
    r"и|а|всех|люб\w+|кажд\w+|произвольн\w+|цел\w+|то|верно|выполнено",
)
_REASON = re.compile(
    r"\(?\s*(?:by|from|see|using|since|because|по|согласно|в силу|так как|поскольку)\b"
    r"|\((?:[^\W\d]{2,}+(?:'s)?[ -]?)+[\d.]*\)[.,;]?$",  # the name of a rule: (Pascal's rule)
    re.IGNORECASE,
)
PARITY = {
    "even": r"even|ч[её]тн\w*",
    "odd": r"odd|неч[её]тн\w*",
}
_A_PARITY = "|".join(PARITY.values())
EITHER_PARITY = phrases(
    rf"(?:{_A_PARITY})(?:,? (?:and|or|as|well|for|и|или|так|равно|как|для|при))+ (?:{_A_PARITY})"
)
_RESTRICTION = phrases(*PARITY.values(), r"large|small|prime|equal|only|больш\w+|мал\w+|только")


def only_connects(words: str) -> bool:
    """Whether the words do nothing but introduce a condition or a definition.

    >>> only_connects("for all"), only_connects("for all large enough")
    (True, False)
    """
    for pattern in (WHERE, IF, FILLER):
        words = pattern.sub("", words)
    return not any(character.isalpha() for character in words)


def gives_reason(words: str) -> bool:
    """Whether the words say why a step is right, and so set no condition."""
    return bool(_REASON.match(words)) and not (IF.search(words) or _RESTRICTION.search(words))


def unread(words: str) -> str:
    """The words of a display, unless they only connect its clauses or give a reason for a step."""
    words = words.strip(" ,;.")
    return "" if only_connects(OTHERWISE.sub("", words)) or gives_reason(words) else words
