"""The English and Russian words that tell what part a formula plays in an argument.

In the text of a sentence, `$` stands for each inline formula.
"""

import re

from exactbounds.tex.wording import IF, OTHERWISE, WHERE, phrases

END_OF_SENTENCE = re.compile(
    r"(?:(?<=\.)|(?<=[^\W\d]{3}\.\))|(?<=^\.\)))"
    r"(?<!\b[^\W\d]\.)(?<!Case \d\.)(?<!Случай \d\.)(?:\s+(?=[A-ZА-ЯЁ])|\s*$)"
)
_LABEL = r"\(?(?:[a-eа-г]|i+|iv)\)"
ITEM = re.compile(rf"•(?:\s*\[[^\]]*\])?|(?:^|(?<=[.;:]))\s*{_LABEL}(?=\s)")
"""The mark of an item in a list."""

# How a condition is brought in

SUBSTITUTING = phrases(r"(?:sett|putt|tak|lett|substitut|choos)ing|подстав\w+|полагая|положив|взяв")
LET = phrases(
    r"let|suppose|assum\w+|fix|given|such that|satisfying|consider|take",
    r"пусть|путь|предполо\w+|допустим|(?:за)?фиксируем|так(?!же)\w+,? что|рассмотрим|возьм[её]м",
    r"since|because|(?-i:Case|Set|Put|Случай|Положим)|так как|поскольку",
    SUBSTITUTING.pattern,
    r"(?:induction on|of (?:dimension|length|size|radius)|индукци\w+ по|размерности|длины)(?= *$)",
)
IN_CASE = phrases(r"if|when(?:ever)?|in (?:the )?(?:\w+ )?case|если|когда|в (?:\w+ )?случае")
SUPPOSE = phrases(LET.pattern, IN_CASE.pattern, IF.pattern, WHERE.pattern)
_LISTING = re.compile(r"(?:[\s,]|\b(?:and|or|as well as|и|или|либо|а также)\b)*")
SUPPOSITION = re.compile(
    r"\W*(?:(?:now|first|next|so|also|we|may|can|теперь|сначала|далее),? +)*"
    r"(?:let|suppose|assume|fix|пусть|предположим|допустим|зафиксируем)\b",
    re.IGNORECASE,
)
"""The start of a sentence that brings in a hypothesis."""
SECOND_CASE = re.compile(
    r"[\s,]*(?:(?P<surely>as well as|and also|or|или|так и|а также|равно как и)"
    r"|(?:and|и)(?P<stress>,? +\w+,?)?)\s+"
    rf"(?:{IF.pattern}|{IN_CASE.pattern})(?: all| any| всех| любых)?\s*"
)
"""The words between two conditions that may be two cases of one formula."""
TURN = re.compile(
    r"\w.*(?:;|, and (?:we|here|now)\b|\b(?:but|however|yet|но|однако|а мы)\b)", re.DOTALL
)
"""The words that say something of a condition, and then turn to another assertion."""
AND_THEN = re.compile(rf"(?:;|\b(?:and|but|while|а|и|но|прич[её]м))[\s,]*{IF.pattern}")
REPORTED = re.compile(
    r"\b(?:known|classical|previous\w*|earlier|results?|generali[sz]\w+|extend\w*|improv\w+"
    r"|известн\w+|ранее|результат\w*|обобща\w+)\b(?:(?!that|что)[^,;:])*$",
    re.IGNORECASE,
)
"""The words before a condition that may belong to another result."""
OPENS_A_PHRASE = re.compile(
    r"(?:^|[,;:(\])]|\b(?:that|holds?|valid|true|что|справедлив\w+|верн\w+|выполн\w+|место)\b)\W*"
    r"(?:(?:and|also|both|now|first|we|only"
    r"|и|а|как|теперь|сначала|только|причём|причем)\s+)*"
    rf"(?:{SUPPOSE.pattern})(?: \d:)?[^,;:]*$|\b(?:with|where|где)\s*$",
    re.IGNORECASE,
)
"""Words in which "for" or "let" starts a phrase, as it does not in "the known result for"."""
NO_VALUE = re.compile(
    r"\b(?:(?:not?|never|cannot|не)\s+(?:\w+\s+){0,2}|(?:from|to|after|beyond|с|от|до)\s+)$"
)
"""The words before an equation that denies a value, or gives one end of a range."""
ANOTHER_CASE = re.compile(r"[,;]\s*(?:and|but|while|а|но)?\s*(?:for|if|when|при|для|если)\b")
EXCEPT = re.compile(
    r"\b(?:except(?:ing)?|unless|apart from|aside from|other than|excluding|save|but not"
    r"|кроме(?! того)|за исключением|исключая|помимо)\b(?! otherwise)[^,;.)]*$",
    re.IGNORECASE,
)
FAILS = re.compile(
    r"\s*(?:fails|does not hold|is (?:false|violated|excluded)|being excluded"
    r"|не выполн\w+|наруш\w+|исключ\w+)\b"
)
_EXAMPLE = r"for (?:example|instance)|e\.g\.|in particular|say|например|в частности|скажем"
ASIDE = re.compile(
    rf"\((?:{_EXAMPLE})(?!\w)[^)]*$|(?:^|\w)\W*,\s*(?:{_EXAMPLE})[\s,]*$"
    r"|\b(?:in contrast|unlike|as opposed|compare[d]?|including|such as|possibly|convention"
    r"|(?:not|without) (?:assum|requir|suppos|need)\w*|не (?:требу|предполага)\w+|независимо от"
    r"|even (?:for|if|when)|not (?:only|just|necessarily)|whether|в отличие|в том числе|включая"
    r"|даже|возможно,?|соглашени\w+|не (?:только|обязательно))(?!\w)[^,;.)]*$",
    re.IGNORECASE,
)
"""The words before a relation that is only an example or a contrast."""
SETTLED = phrases(
    r"trivial(?:ly)?|obvious|clear|immediate|nothing to prove|(?:was|is) (?:treated|settled|done)",
    r"очевид\w+|тривиал\w+|разобран\w*|рассмотрен\w*|доказывать нечего|нечего доказывать",
)
DISMISSED = re.compile(
    r"\s*(?:(?:is|are|being) (?:also |not )?(?:allowed|included|possible|excluded from|trivial"
    r"|obvious|clear|immediate|easy|known|superfluous|unnecessary)\b"
    r"|(?:can|may) be (?:dropped|removed)|(?:is|are) not (?:required|assumed|needed)"
    r"|излишне|можно (?:снять|отбросить)"
    r"|не (?:требуется|предполагается|обязательно)|допуска\w+|не исключа\w+|тривиал\w+|разобран\w*)"
)
"""The words after a case that is only mentioned."""
NEXT_CASE = phrases(
    OTHERWISE.pattern,
    r"in general|general case|(?:all|any|either|both|remaining|other) cases?|whereas|it remains",
    r"(?:the )?two cases|inducti(?:ve|on) step|шаг индукции",
    r"without th\w+ (?:\w+ )?(?:assumption|condition|restriction)",
    r"в (?:общем|любом) (?:же )?случае|(?:во всех|в обоих) случаях",
    r"оста(?:[её]тся|лось) рассмотреть|без этого (?:условия|ограничения)",
)
REMARK = phrases(
    r"with equality|equality (?:holds |holding )?(?:if and only|iff|only|exactly|precisely)",
    r"attained|achieved|tight|sharp|reduces|becomes|recovers?|coincides",
    r"vanish(?:es)?|(?:is|are) zero",
    r"достига\w+|обраща\w+|превраща\w+|переходит|совпадает|рав(?:ен|н\w+) нулю",
)
"""The words of a remark on a formula, whose conditions are not the formula's."""
CONVERSE = phrases(
    r"(?<!not )only (?:if|when|for)|iff|(?:exactly|precisely) when",
    r"(?<!не )только (?:тогда|если|при|для|в том)",
)
UNIVERSAL = phrases(r"for (?:all|every|each|any|arbitrary)|(?:при|для) (?:всех|люб\w+|кажд\w+)")
_SETTING = r"(?:conditions|assumptions|hypotheses|setting|условиях|предположениях)"
SAME_SETTING = phrases(
    rf"(?:same|above|тех же) {_SETTING}",
    rf"{_SETTING} (?:of )?(?:the )?(?:\w+ )?(?:theorem|lemma|теоремы|леммы)",
)
CONTRAST = re.compile(
    r"\b(?:unlike|in contrast (?:to|with)|as opposed to|в отличие от)\b[^,.;]*", re.IGNORECASE
)
FOLLOWING = phrases(r"following|as follows|below|следующ\w+")
NOT_ASSUMED = phrases(
    r"(?:not|never|no longer) (?:\w+ )?(?:assum|suppos|requir)\w+",
    r"experiments?|simulations?|examples?|previous\w*|earlier|classical",
    r"не (?:будем )?(?:предполага|треб|счита)\w+|эксперимент\w*|пример(?:е|ах)|ранее",
)
"""The words of an assumption that is not made, or not made in the theorems."""

# What a sentence does

HENCE = phrases(
    r"then|hence|thus|so|therefore|whence|тогда|откуда|отсюда|следовательно|значит|поэтому"
)
THEN = phrases(
    HENCE.pattern, r"implies|we (?:have|get|obtain|find)|то(?! есть)|имеем|получ[аи]\w+|находим"
)
STANDING = phrases(
    r"throughout|from (?:now|here) on|in what follows|in the sequel|hereafter|henceforth",
    r"everywhere|always",
    r"in this (?:note|paper|article|work)|в (?:этой|данной|настоящей) (?:работе|статье|заметке)",
    r"here and below|unless (?:\w+ otherwise|otherwise \w+)|(?:for|in) the rest of",
    r"на протяжении|если не (?:оговорено|указано|сказано)|далее(?= \$ ?[-—–])",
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
ALSO = phrases(r"also|equivalently|alternatively|также|иначе говоря")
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
    r"|уравнени\w+|услови\w+|если|когда|пусть|так(?!же)\w+,? что|предположим)"
    r"(?:,? (?:that|что))?\W*$",
    re.IGNORECASE,
)
HYPOTHESIS = re.compile(
    r"\b(?:if|provided|such that|satisfying|suppose|assume|let|если|пусть|так(?!же)\w+,? что"
    r"|предположим|удовлетворя\w+ услови\w+)(?:,? (?:that|что))?[\s:]*$",
    re.IGNORECASE,
)
SPECIAL_CASE = phrases(
    r"if|when|in th(?:is|at|e (?!general)\w+) case|special case",
    r"если|когда|в (?:(?!общем|любом|противном)\w+ )?случае",
)
NOT_ASSERTED = phrases(
    r"not (?:true|valid|hold|the case)|is false|(?:identity|equality|formula) fails|^fails",
    r"would (?:have|get|give|imply)|to the contrary|infinitely many|eventually|from some \w+ on",
    r"(?:for some|there (?:exists?|is an?)|для некотор\w+|существу\w+|найд[её]тся)(?= +\$)",
    r"modulo|up to a (?:constant|factor|sign)|asymptotically|approximately|roughly",
    r"неверно|не (?:верн|выполн|имеет мест)\w+|(?:имели|получили|было) бы|бесконечно мног\w+",
    r"начиная с некоторого|по модулю|с точностью до|асимптотически|приближ[её]нно",
)
"""The words of a sentence that denies its formula, or asserts less than it says."""
CONTRADICTION = phrases(r"contradiction|the contrary|от противного|противное")
RESTRICTION_IN_WORDS = phrases(
    r"(?:co)?prime|divisible|divides|multiple of|power of|perfect square|even|odd",
    r"(?:sufficiently )?large(?: enough)? \$?|small enough|sufficiently small",
    r"equal (?:sizes?|halves)|the same (?:size|length|parity)",
    r"distinct (?:\w+ )?(?:integers|numbers)|the (?:smaller|larger) of|различные (?:\w+ )?числа",
    r"прост(?:ое|ого|ых|ы)|делится|кратн\w+|(?:не)?ч[её]тн\w+|достаточно (?:больш|мал)\w+",
    r"(?:при|для) (?:больших|малых)|(?:равн|одинаков)\w+ (?:длин|размер|ч[её]тност)\w+|пополам",
)
_USUAL_KINDS = (
    r"positive|negative|non-?negative|non-?zero|natural|whole|real|rational|arbitrary|fixed|given"
    r"|any|two|three|even|odd|an?|цел\w+|натуральн\w+|положительн\w+|неотрицательн\w+|произвольн\w+"
    r"|фиксированн\w+|вещественн\w+|действительн\w+|рациональн\w+|люб\w+|некотор\w+|(?:не)?ч[её]тн\w+"
)
UNUSUAL_KIND = re.compile(
    rf"\s*(?:(?:be|is|are)(?: an?)?|[-—–]+) +(?!(?:{_USUAL_KINDS})\b)"
    r"((?!the\b|их\b)[\w-]+ (?:integers?|numbers?|числ[оа])\b(?! of)(?=\s*(?:[,.;]|$|and\b|и\b))"
    r"|[a-z-]+(?<!integer)(?<!integers)(?<!numbers)(?=[,.;]))"
)
"""The words after a letter that call it, say, "a triangular number" or "squarefree"."""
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
A_CASE = phrases(r"cases?|случа\w+")
NUMBERED_CASE = phrases(r"(?:case|случай) \d+")
SIGNED = {
    sign: (
        re.compile(rf"\b(?:{word})(?: (?:integers?|numbers?|цел\w+|числ\w+))*\s*$"),
        re.compile(
            r"\s*(?:(?:be|is|are|denotes?) (?:an? )?|[-—–]+\s*)"
            rf"(?:(?:any|arbitrary|fixed|цел\w+|произвольн\w+|люб\w+) )*(?:{word})\b"
        ),
    )
    for sign, word in {
        ">=": r"non-?negative|неотрицательн\w+",
        ">": r"positive|natural|натуральн\w+|положительн\w+",
    }.items()
}
"""The words before and after a letter that compare it with 0."""
PROBABILITY = re.compile(r"\b(?:probability|вероятност\w+)\s*$")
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


# Comparisons in words

_COMPARISONS = {  # a longer phrase comes before those that it begins with
    ">=": r"at least|(?:greater|larger) than or equal to|больше или равн\w+",
    "<=": r"at most|(?:less|smaller) than or equal to|меньше или равн\w+",
    ">": r"(?:greater|larger|bigger|more|longer) than|exceed(?:s|ing)?"
    r"|больше|более|длиннее|превосход\w+|превыша\w+",
    "<": r"(?:less|smaller|fewer|shorter) than|меньше|менее|короче",
    "!=": r"(?:different|differs|distinct) from|отлич(?:ен|н\w+) от"
    r"|(?P<nonzero>non-?zero|ненулев\w+)",
    "between": r"between|между",
}
_DENIED = {">=": "<", "<=": ">", ">": "<=", "<": ">=", "!=": "="}
COMPARISON = re.compile(
    r"[\s,—–-]*(?P<between>(?:(?!with\b|having\b|с\b)[\w-]+,?\s+){0,5}?)"
    r"(?P<denied>(?:not?|never|не)\s+)?"
    rf"(?:strictly\s+|строго\s+)?(?P<comparison>{'|'.join(_COMPARISONS.values())})\b"
)
"""The words after a formula, up to the end of "is not greater than" or the like."""
ONLY_A_KIND = re.compile(
    rf"(?:(?:{_USUAL_KINDS}|is|be|are|do(?:es)?|integers?|numbers?|числ[оа]),?\s+)*"
)
PHRASE_ENDS = re.compile(r"\s*(?:$|[,.;:]|(?:and|then|we|и|то)\b)")
STARTING = re.compile(r"\b(?:(?:starting|beginning) (?:from|with|at)|начиная с)\s*$", re.IGNORECASE)
RANGE = re.compile(r"[\s,]*(?:(?:runs|ranges|ranging) )?(?:from|от)\s*\$\s*(?:to|до)\s*")
NUMBERS = [
    phrases(rf"(?:чем )?(?:{digit}|{words})(?! half| third| of)")
    for digit, words in enumerate(
        [
            r"zero|non-?zero|нуля|ненулев\w+",
            "one|одного|единиц[ыу]",
            "two|двух",
            "three|тр[её]х",
            "four|четыр[её]х",
        ]
    )
]
LEADS_ON = re.compile(r"\s*(?:(?!twice|half|times|double|вдвое|половин|удвоен)[\w-]+\s+){0,4}")
"""The few words between "greater than" and the formula that it is about."""


def sign_of(comparison: re.Match[str]) -> str:
    """The sign for a match of `COMPARISON`; "between" has none, and stays a word."""
    words = comparison["comparison"]
    sign = next(sign for sign, phrase in _COMPARISONS.items() if re.fullmatch(phrase, words))
    return _DENIED.get(sign, sign) if comparison["denied"] else sign


def lists(words: str) -> bool:
    """Whether the words only separate the items of a list."""
    return bool(_LISTING.fullmatch(words))


def conclusion(text: str) -> str:
    """The text after its last "then"."""
    return THEN.split(text)[-1]
