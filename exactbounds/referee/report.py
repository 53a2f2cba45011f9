"""The results as a LaTeX document: a referee's report, or the companion to the bundled papers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from exactbounds.claims.affine import linear_part
from exactbounds.claims.text import parse
from exactbounds.claims.tree import Node, conjuncts
from exactbounds.errors import InputError
from exactbounds.printing.decimals import short_fraction
from exactbounds.printing.escaping import document, escape
from exactbounds.printing.latex import display, formula, inline
from exactbounds.printing.style import Style
from exactbounds.prover.verdict import Number, Verdict
from exactbounds.referee.listing import reservations, summary
from exactbounds.referee.qualified import Qualified
from exactbounds.referee.statement import FAILED, Result, Statement

FIRST_LINE = "% A report of exactbounds verify.\n"

_STYLE = Style(letters={"Q": r"Q_{\varepsilon}", "EOF": r"\mathrm{EOF}"}, width=420)
_ROWS_KEPT_TOGETHER = 10
_LAYOUT = r"""\usepackage[a4paper,textwidth=430pt,vmargin=2.5cm]{geometry}
\setlength{\parindent}{0pt}\setlength{\parskip}{3pt}\setlength{\emergencystretch}{4em}
\raggedbottom\setcounter{secnumdepth}{0}\AtBeginDocument{\predisplaypenalty=10000}"""
_LEGEND = (
    r"\emph{Proved} means that a small kernel replayed a certificate for the whole stated domain. "
    r"\emph{Checked} means only that no failure was found in the stated range. "
    r"\emph{Refuted} comes with a counterexample in exact arithmetic. "
    r"Throughout, $C_n^r = 0$ unless $0 \le r \le n$, an empty sum is $0$, and "
    r"$H_L^{\ell,m}(z) = \sum_{s \le z} h_L^{\ell,m}(s)$ with "
    r"$h_L^{\ell,m}(s) = C_m^s C_{L-m}^{\ell-s} / C_L^\ell$."
)
_DERIVED = (
    r" The symbols $Q_\varepsilon$, $P$, EOF and joint stand for the probability of "
    "overfitting, the chance of an algorithm, the mean overfitting and the joint law of the "
    "training and control errors, as derived from the description of the family. That counting "
    "step is tested by enumeration, and is not replayed by the kernel."
)


def report(results: Sequence[Result], explain: bool = False) -> str:
    """A whole document for pdflatex. With `explain`, every proof is written out in an appendix."""
    derived = any(result.statement.subject for result in results)
    parts = [
        r"\begin{center}\Large Machine-checked statements\end{center}",
        escape(summary(results)) + ".",
        _LEGEND + _DERIVED * derived,
        *_failures(results),
    ]
    for paper, of_paper in groupby(results, lambda r: r.statement.paper or r.statement.file):
        parts.append(rf"\section{{{escape(paper)}}}")
        for heading, group in groupby(of_paper, lambda r: _section_title(r.statement)):
            parts += [rf"\subsection{{{escape(heading)}}}"] * bool(heading)
            parts += (part for result in group for part in _entry(result))
    parts += _proofs([r for r in results if explain or r.statement.show_proof])
    return FIRST_LINE + document("\n\n".join(parts), preamble=_LAYOUT)


def _section_title(statement: Statement) -> str:
    return ". ".join(filter(None, [statement.section, statement.title]))


def _place(statement: Statement) -> str:
    return statement.paper or f"{statement.file}, line {statement.line}"


def _failures(results: Sequence[Result]) -> Iterator[str]:
    if failed := [r.statement for r in results if r.status in FAILED]:
        items = (
            r"\item "
            + _relations_in(", ".join(filter(None, [_place(each), each.label])))
            + f" ({escape(each.erratum)})" * bool(each.erratum)
            for each in failed
        )
        yield r"\section{What fails}"
        yield "\n".join([r"\begin{enumerate}\itemsep=0pt", *items, r"\end{enumerate}"])


def _entry(result: Result) -> Iterator[str]:
    statement, outcome = result
    name = statement.label if statement.paper else f"Line {statement.line}, {statement.label}"
    reserved = f" ({_relations_in(words)})" if (words := reservations(result)) else ""
    keep = r"\nopagebreak" * isinstance(outcome, Verdict)
    yield rf"\paragraph{{\boldmath {_relations_in(name.rstrip(', '))}.}}" + (
        rf" \textsc{{{result.status}}}{reserved}. {_prose(statement.words)}{keep}"
    )
    if statement.source:
        rows = statement.source.splitlines() if statement.paper else [statement.source]
        yield from (rf"{{\raggedright\small\ttfamily {_breakable(row)}\par}}" for row in rows)
    if not isinstance(outcome, Verdict):
        yield from [_sentence(outcome.reason)] * bool(outcome.reason)
        return
    claim = statement.shown or outcome.claim
    setting = _setting(statement.subject, outcome.given)
    if isinstance(claim, Node):
        yield setting + "," * bool(setting) + "\n" + _displayed(claim)
    else:
        yield from [_sentence(claim)] * (not statement.words) + [setting + "."] * bool(setting)
    yield from _findings(outcome)
    if isinstance(outcome, Qualified) and result.is_partial:
        yield _sentence(outcome.unread)
    if result.is_erratum:
        yield rf"\emph{{Erratum:}} {escape(statement.erratum.rstrip('.'))}."


def _setting(subject: str, given: Sequence[Node]) -> str:
    """Such as "For the pair, by the pessimistic method, with m >= 0"."""
    domain = ", ".join(f"${inline(relation, _STYLE)}$" for relation in _without_repeats(given))
    words = [_prose(subject)] * bool(subject) + [f"with {domain}" if subject else domain] * bool(
        given
    )
    return "For " + ", ".join(words) if words else ""


def _without_repeats(given: Sequence[Node]) -> list[Node]:
    """The relations but for those that are a link of another, as `m >= 0` is of `0 <= m <= L`."""
    links = [set(linear_part([relation])) for relation in given]
    return [
        relation
        for relation, own in zip(given, links, strict=True)
        if not (len(list(conjuncts(relation))) == len(own) and any(own < other for other in links))
    ]


def _displayed(claim: Node) -> str:
    """A display, which may go on to the next page only if it is long."""
    whole = formula(bare := claim.with_given(()), _STYLE)
    return (
        rf"\[ {whole} \]"
        if whole.count("\n") < _ROWS_KEPT_TOGETHER
        else display([("", bare)], _STYLE)
    )


def _findings(verdict: Verdict) -> Iterator[str]:
    if verdict.counterexample is not None:
        point = ", ".join(
            f"${_STYLE.letter(name)} = {_value(value)}$"
            for name, value in verdict.counterexample.items()
        )
        yield r"\emph{Counterexample:} " + "; ".join(filter(None, [point, _sides(verdict)])) + "."
    if verdict.checked:
        yield rf"\emph{{Range:}} {_relations_in(verdict.checked)}."
    if verdict.status != "checked" or verdict.counterexample:
        yield from map(_sentence, verdict.note.splitlines())
    for repair in verdict.repairs:
        yield rf"\emph{{Repair:}} proved {_relations_in(repair.description)}."


def _sides(verdict: Verdict) -> str:
    part = verdict.failing if verdict.failing not in (None, verdict.claim) else None
    named = f"${inline(part, _STYLE)}$" if part else "the claim"
    if verdict.status == "undefined":
        return f"{named} has no value"
    if len(verdict.values) != 2:
        return f"{named} is false"
    left, right = (escape(v) if isinstance(v, str) else f"${_value(v)}$" for v in verdict.values)
    return f"the left side{f' of {named}' if part else ''} is {left} and the right side is {right}"


def _value(value: Number) -> str:
    return re.sub(r"\.\.\.\((\d+) digits\)", r"\\dots\\text{(\1 digits)}", short_fraction(value))


def _proofs(results: Sequence[Result]) -> Iterator[str]:
    proved = [(s, v) for s, v in results if isinstance(v, Verdict) and v.certificate]
    yield from [r"\clearpage\section{Proofs}"] * bool(proved)
    if any(statement.subject for statement, _ in proved):
        yield r"Here $Q_\varepsilon$ and the EOF are written out as sums over the splits."
    for statement, verdict in proved:
        yield rf"\subsection{{\boldmath {_relations_in(statement.label or _place(statement))}}}"
        yield verdict.explain(latex=True)


def _prose(words: str) -> str:
    """Text as inert LaTeX, but for claim text between dollar signs, which is typeset."""
    pieces = re.split(r"\$([^$]*)\$", words)
    return "".join(_math(p) if i % 2 else _relations_in(p) for i, p in enumerate(pieces))


def _math(text: str) -> str:
    try:
        return f"${inline(parse(text), _STYLE)}$"
    except InputError:
        return escape(text)


_LETTER = r"(?:ell|eps|delta|rho|[A-Za-z]\d?)"
_RELATION = rf"(?:{_LETTER}|\d+)(?: (?:[<>=!]=|[<>=]) (?:{_LETTER}|\d+(?:/\d+)?))+"
_SYMBOL = r"\b(?:ell|eps|delta|[A-Za-z]_\w|eps_i|[B-HJ-PR-Z](?![-']))\b"
_PLAIN_MATH = re.compile(rf"((?<![\w/|^*-]){_RELATION}(?![\w/|(*]|,\d)|{_SYMBOL})")


def _relations_in(text: str) -> str:
    """Text in which simple relations, such as `L <= 4`, and spelt-out letters are typeset."""
    pieces = _PLAIN_MATH.split(re.sub(r'"([^"]*)"', r"“\1”", text))
    return "".join(_math(p) if i % 2 else escape(p) for i, p in enumerate(pieces))


def _sentence(text: str) -> str:
    text = text.replace("`", "").rstrip(".")
    return _relations_in(text[:1].upper() + text[1:]) + "."


def _breakable(source: str) -> str:
    """A formula's source as text, which may break before each of its commands."""
    return r"\allowbreak ".join(map(escape, re.split(r"(?=\\)", " ".join(source.split()))))
