"""The English and Russian words that tell what part a formula plays in an argument.

In the text of a sentence, `$` stands for each inline formula.
"""

import re

from exactbounds.tex.wording import IF, WHERE, phrases

END_OF_SENTENCE = re.compile(r"(?<=\.)(?<!\b[^\W\d]\.)(?:\s+(?=[A-ZА-ЯЁ])|\s*$)")

SUPPOSE = phrases(
    r"let|suppose|assum\w+|fix|given|such that|satisfying|case|consider|take",
    r"пусть|путь|предполо\w+|допустим|(?:за)?фиксируем|так\w+,? что|случа\w+|рассмотрим|возьм[её]м",
    IF.pattern,
    WHERE.pattern,
)
THEN = phrases(
    r"then|hence|thus|so|therefore|whence|implies|we (?:have|get|obtain|find)",
    r"то|тогда|откуда|отсюда|следовательно|значит|поэтому|имеем|получ[аи]\w+|находим",
)
STANDING = phrases(
    r"throughout|from now on|in what follows|in the sequel|hereafter|henceforth|everywhere|always",
    r"in this (?:note|paper|article|work)|в (?:этой|данной|настоящей) (?:работе|статье|заметке)",
    r"всюду|везде|в дальнейшем|здесь и далее|далее (?:будем|полага|предполага|счита)\w*",
)
ASSUMED = phrases(
    r"we (?:will |shall )?(?:assume|suppose|fix)|fix",
    r"будем (?:полагать|считать|предполагать)|зафиксируем",
)
THIS_SECTION = phrases(r"this (?:sub)?section|(?:этом|данном) (?:разделе|параграфе)")
DEFINE = phrases(
    r"defin(?:e|es|ed as|ed by)|denot\w+|call(?:ed)?|introduce|abbreviat\w+",
    r"обознач\w+|положим|определим|определя\w+|введ[её]м|назов[её]м|называ\w+",
)
MAY_DEFINE = phrases(DEFINE.pattern, r"put|set|let|write|пусть", WHERE.pattern)
AS_BEFORE = phrases(r"same|as (?:in|above|before)|defined|те же|то же|тот же|определ[её]н\w*|выше")
FOR_ALL = re.compile(r"\b(?:(?:all|any|every) integers?|(?:всех|любого|любых) цел\w+)\s*$")

DESCRIBED_BEFORE = phrases(r"(?:denote by|write|by|через)(?=\s*$)")
DESCRIBED_AFTER = re.compile(
    r"\s*(?:-{2,}|[—–]|(?:is|be|are) the\b|denotes?\b|stands? for\b|есть\b|равн?\w*|обознача\w+)"
    r"(?!\s*(?:произвольн|любо|натуральн|цел|параметр))"
)

EQUATION = re.compile(
    r"\b(?:solv\w+|solutions?|roots?|реш[аие]\w+|кор(?:ень|н\w+))\b"
    r"|\b(?:equation|condition|requirement|if|iff|when|provided|such that|satisfying|suppose|assume"
    r"|уравнени\w+|услови\w+|если|когда|пусть|так\w+,? что|предположим)(?:,? (?:that|что))?\W*$",
    re.IGNORECASE,
)
HYPOTHESIS = re.compile(
    r"\b(?:if|provided|such that|satisfying|suppose|assume|let|если|пусть|так\w+,? что"
    r"|предположим|удовлетворя\w+ услови\w+)(?:,? (?:that|что))?[\s:]*$",
    re.IGNORECASE,
)
SPECIAL_CASE = phrases(
    r"if|when|in th(?:is|at|e \w+) case|special case|если|когда|в (?:\w+ )?случае",
)
RESTRICTION_IN_WORDS = phrases(
    r"(?:co)?prime|divisible|divides|multiple of|power of|perfect square|even|odd",
    r"(?:sufficiently )?large(?: enough)? \$?|small enough|sufficiently small",
    r"equal (?:sizes?|halves)",
    r"прост(?:ое|ого|ых|ы)|делится|кратн\w+|(?:не)?ч[её]тн\w+|достаточно (?:больш|мал)\w+",
    r"(?:при|для) (?:больших|малых)|равных (?:длин|размер)\w+|пополам",
)
LONG = phrases(r"long|infinite|длинн\w+|бесконечн\w+")
SUBJECT_OF_Q = phrases(
    r"chains?|nets?|famil\w+|method|learning|ERM|algorithms?|classifiers?",
    r"цеп\w+|сет[ьик]\w*|семейств\w+|метод\w*|обучени\w+|алгоритм\w*",
)
CHOICE = phrases(
    r"probabilit\w+ (?:of|to) (?:obtain|learn|choos|select|get)\w*",
    r"вероятност\w+ (?:получ|выб)\w+",
)
PROOF_OF = re.compile(
    r"\W*(?:Proof|Доказательство)?\W*(?:of )?(?:the )?"
    r"(?:theorem|lemma|proposition|corollary|теоремы|леммы|утверждения|следствия)\W*$",
    re.IGNORECASE,
)
CASE = phrases(r"case|assume|suppose|случа[йе]|пусть|предположим")
SIGNED = {
    is_strict: (
        re.compile(rf"\b(?:{word})(?: (?:integers?|numbers?|цел\w+|числ\w+))*\s*$"),
        re.compile(rf"\s*(?:(?:be|is|are) (?:an? )?|[-—–]+\s*)(?:цел\w+ )?(?:{word})\b"),
    )
    for is_strict, word in {
        False: r"non-?negative|неотрицательн\w+",
        True: r"positive|natural|натуральн\w+|положительн\w+",
    }.items()
}
"""The words before and after a letter that make it > 0 (True) or >= 0 (False)."""
KINDS_OF_NUMBER = {
    kind: (
        re.compile(rf"\b(?:{word})(?: (?:numbers?|parameters?|values?|чис\w+|параметр\w*))?\s*$"),
        re.compile(rf"\s*(?:(?:be|is|are) |[-—–]+\s*)(?:[\w-]+ ){{0,2}}(?:{word})\b"),
    )
    for kind, word in {
        "integer": r"integers?|natural|whole|even|odd|цел\w+|натуральн\w+|(?:не)?ч[её]тн\w+",
        "real": r"reals?|rationals?|вещественн\w+|действительн\w+|рациональн\w+",
    }.items()
}
"""The words before and after a letter that say what kind of number it is."""
SORTED_SEQUENCES = phrases(r"non-?increasing|Young diagrams|невозрастающ\w+|диаграмм\w* Юнга")


def conclusion(text: str) -> str:
    """The text after its last "then"."""
    return THEN.split(text)[-1]
