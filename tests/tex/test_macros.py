"""An author's macros."""

import pytest

import exactbounds as eb
from exactbounds.errors import ParseError


@pytest.mark.parametrize(
    ("preamble", "latex", "claim"),
    [
        (r"\def\CC_#1^#2{\tbinom{#1}{#2}}", r"\CC_{n+1}^k2", "C(n + 1, k)*2"),
        (r"\def\pair(#1,#2){#1-#2}", r"\pair(a b,{c})", "a*b - c"),
        (r"\newcommand\sq[1]{#1^2}", r"\sq{a+b}", "a + b**2"),
        (r"\newcommand{\@in}[1]{#1!}\newcommand{\out}{\@in n}", r"\out", "factorial(n)"),
        (r"\let\old\sum \renewcommand\sum{\old\limits}", r"\sum_{i=1}^n i", "Sum(i, (i, 1, n))"),
        (r"\def\a{1}\let\b=\a\def\a{2}", r"\a+\b", "2 + 1"),
        (r"\def\a{1}\providecommand\a{2}", r"{\def\a{3}\a}+\a", "3 + 1"),
        (r"\DeclareMathOperator*{\big@}{max}", r"\big@(a, b)", "Max(a, b)"),
        (r"\renewcommand\min{\mathop{\rm min}\limits}", r"\min\{a, b\}", "Min(a, b)"),
        (r"\def\cdot{\mathchar8705\nobreak}", r"a \cdot b", "a*b"),
        (
            r"\DeclarePairedDelimiter\fl\lfloor\rfloor",
            r"\fl*{x}+\fl[\big]{y}",
            "floor(x) + floor(y)",
        ),
        (r"\def\br#1{#1\discretionary{}{\hbox{$#1$}}{}}", r"a \br= b \br- c", "a == b - c"),
        (r"\def\maker#1{\def\made##1{#1+##1}}\maker{a}", r"\made b", "a + b"),
        (r"\newif\ifold \ifold\def\n{1}\else\def\n{2}\fi", r"\n", "2"),
        (r"\newif\ifold \oldtrue \ifold\def\n{1}\else\def\n{2}\fi", r"\n", "1"),
        ("\\def\\n{1} % \\def\\n{2}\n", "\\n + % 3\n 4", "1 + 4"),
        (
            r"\newenvironment{eq}{\begin{equation}}{\end{equation}}\def\e{\ensuremath{2}}",
            r"\e",
            "2",
        ),
    ],
)
def test_expansion(preamble, latex, claim):
    assert eb.parse_latex(latex, preamble) == eb.parse(claim)


@pytest.mark.parametrize(
    "preamble",
    [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\a{\b1}\def\b{\a}", r"\def\a{\b x}\def\b#1{\b{#1#1}}"],
)
def test_a_macro_without_end_is_named(preamble):
    with pytest.raises(ParseError, match=r"the macro \\[ab] expands without end"):
        eb.parse_latex(r"1 + \a", preamble)


def test_a_use_that_does_not_fit_is_refused():
    with pytest.raises(ParseError, match="does not match its definition"):
        eb.parse_latex(r"\CC^k_n", r"\def\CC_#1^#2{C_{#1}^{#2}}")


def test_a_test_that_cannot_be_made_is_refused():
    with pytest.raises(ParseError, match="ifx"):
        eb.parse_latex(r"\pick", r"\def\pick{\ifx\a\b 1\else 2\fi}")
