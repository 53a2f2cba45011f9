import random
from fractions import Fraction

import pytest
import sympy as sp

import exactbounds as eb
from exactbounds.errors import InputError
from exactbounds.families.catalogue import CATALOGUE
from exactbounds.printing.latex import display
from exactbounds.printing.style import Style
from tests.printed_formulas import TRUE, S
from tests.random_trees import random_tree
from tests.typesetting import compile_latex

WHERE_K = r", \quad \text{where } k = L - \ell"
AUTHOR = {
    "letters": {"ell": "l", "eps": r"\epsilon", "D": "d"},
    "macros": {"C": r"\CC_#1^#2", "H": r"\Tail"},
    "language": "ru",
}
PREAMBLE = r"\def\CC_#1^#2{C_{#1}^{#2}}\newcommand{\Tail}[4]{H_{#1}^{#2,#3}(#4)}"


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("H(L-d-1, ell-1, m, z)", r"H_{L - d - 1}^{\ell - 1, m}(z)"),
        ("C(n, 2)**2", r"\bigl( C_{n}^{2} \bigr)^{2}"),
        ("m1 + m_2 + t_1' + rho + train", r"m_{1} + m_{2} + t_{1}' + \rho + \mathit{train}"),
        ("m'**2 + ell_a''", r"(m')^{2} + \ell_{a}''"),
        ("a - (b - c)*(-d) - -e", "a - (b - c) (-d) + e"),
        ("-(a + b) + (-1)**n", "-(a + b) + (-1)^{n}"),
        ("2*3**n*(1/2)", r"2 \cdot 3^{n} \frac{1}{2}"),
        ("2*(1/2)", r"2 \cdot \frac{1}{2}"),
        ("h*(D + 1) + n*(n + 1)", r"h \cdot (D + 1) + n (n + 1)"),
        ("factorial(n - 1)/factorial(n)", r"\frac{(n - 1)!}{n!}"),
        ("Sum(i, (i, 0, n))*n", r"\Biggl( \sum_{i=0}^{n} i \Biggr) n"),
        ("Sum(i + 1, (i, 0, n))/n", r"\frac{1}{n} \sum_{i=0}^{n} (i + 1)"),
        ("Iverson(0 < t <= D or not t != u)", r"[0 < t \le D \lor \lnot (t \ne u)]"),
        ("C(L - ell - d, 2)", "C_{k - d}^{2}" + WHERE_K),
        ("m + eps*(ell - L)", r"m - \varepsilon k" + WHERE_K),
        ("ell - L + m", "m - k" + WHERE_K),
        ("L + L - ell + 2*L - 2*ell", "k + L + 2 k" + WHERE_K),
        ("2*L - ell", r"2 L - \ell"),
        ("C(L - ell, k)", r"C_{L - \ell}^{k}"),
        ("Sum(L - ell, (k, 0, 1))", r"\sum_{k=0}^{1} (L - \ell)"),
        ("Sum(L - ell, (ell, 0, 1))", r"\sum_{\ell=0}^{1} (L - \ell)"),
    ],
)
def test_notation(text, tex):
    assert eb.latex(text) == tex


def test_theorem_5_1_reads_as_in_the_paper_after_a_trip_through_sympy():
    text = TRUE["Theorem 5.1, D >= k"].formula
    assert eb.latex(sp.sympify(eb.parse(text))) == eb.latex(text)
    assert eb.latex(text, left="Q").splitlines() == [
        r"\begin{aligned}",
        r"  & Q = \frac{1}{C_{L}^{\ell}} \sum_{d=0}^{k} C_{L - d - 1}^{\ell - 1}"
        r" H_{L - d - 1}^{\ell - 1, m}(s_{d}(\varepsilon)), \\",
        r"  & \text{where } s_{d}(\varepsilon) = \frac{\ell}{L} (m + d - \varepsilon k),"
        r" \quad k = L - \ell",
        r"\end{aligned}",
    ]


def test_the_threshold_takes_no_letter_that_is_in_use():
    tex = eb.latex(f"Iverson(s <= {S('m + d')}) + Iverson(s <= {S('m')})")
    assert r"[s \le z_{d}(\varepsilon)] + [s \le z_{0}(\varepsilon)]" in tex
    assert r"z_{j}(\varepsilon) = \frac{\ell}{L} (m + j - \varepsilon k)" in tex


def test_long_scripts_are_named_as_in_freys_theorem():
    tex = eb.latex(TRUE["randomized unimodal chain"].formula, width=1000)
    assert r"H_{L'}^{\ell', m}" in tex
    assert r"L' = L - t - u - [t < D] - [u < D], \quad \ell' = \ell - [t < D] - [u < D]" in tex


def test_no_abbreviations_on_request():
    assert "where" not in eb.latex(TRUE["Theorem 6.1"].formula, abbreviate=False)


def test_the_authors_letters_macros_and_language():
    tex = eb.latex("Sum(C(L - ell, d)*H(L, ell, D, eps), (d, 0, D))", **AUTHOR)
    assert tex == (
        r"\sum_{j=0}^{d} \CC_{k}^{j} \Tail{L}{l}{d}{\epsilon}, \quad \text{где } k = L - l"
    )
    assert eb.latex("C(L - ell, m)", letters={"m": "k"}) == r"C_{L - \ell}^{k}"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"style": "binomm"}, "binom"),
        ({"language": "fr"}, "language"),
        ({"macros": {"C": "C_{#1}"}}, "#1, #2"),
        ({"macros": {"Sum": r"\S"}}, "macro"),
        ({"letters": {"L": "m"}}, "both be written m"),
        ({"width": 0}, "width"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        eb.latex("C(L, m)", **options)


def test_a_result_of_100_000_digits_prints():
    digits = "".join(filter(str.isdigit, eb.latex(Fraction(10**100_000 + 1))))
    assert digits == "1" + "0" * 99_999 + "1"


def test_deeply_nested_wide_fractions_take_no_exponential_time():
    text = "x"
    for _ in range(25):
        text = f"({text} + {'a + ' * 20}b)/c"
    assert eb.latex(text).count(r"\frac") == 25


def test_a_tree_renders_in_jupyter():
    assert eb.parse("C(n, 2)")._repr_latex_() == r"$\displaystyle C_{n}^{2}$"


@pytest.mark.parametrize("options", [{}, {"style": "binom"}, AUTHOR], ids=["C", "binom", "author"])
@pytest.mark.parametrize("width", [345, 270])
def test_the_papers_formulas_compile_and_fit_the_page(options, width, tmp_path):
    formulas = [printed.formula for printed in TRUE.values()] + [Fraction(7**400, 11**300)]
    displays = [rf"\[{eb.latex(f, left='Q', width=width, **options)}\]" for f in formulas]
    body = rf"{PREAMBLE}\hsize={width}pt " + "\n\n".join(displays)
    assert r"Overfull \hbox" not in compile_latex(body, tmp_path, options.get("language", "en"))


def test_derived_formulas_compile_and_fit_the_page(tmp_path):
    families = [
        eb.family(n, h=3) if "h" in eb.family(n).parameters else eb.family(n) for n in CATALOGUE
    ]
    laws = [eb.overfitting(f, method=m) for f in families for m in ("pessimistic", "randomized")]
    displays = [rf"\[{eb.latex(law.Q(), left='Q')}\]" for law in laws]
    assert "Overfull" not in compile_latex("\n\n".join(displays), tmp_path)


def test_a_display_of_many_pages_shares_one_where_line(tmp_path):
    long = eb.parse(" + ".join([TRUE["Theorem 6.1"].formula] * 40))
    tex = display([("Q", long), ("R", eb.parse(TRUE["Lemma 2.1"].formula))], Style())
    assert tex.count("where") == 1
    assert "Overfull" not in compile_latex(tex, tmp_path)


def test_random_formulas_compile(tmp_path):
    rng = random.Random(0)
    displays = [
        rf"\[{eb.latex(random_tree(rng, 5), rng.choice(['C', 'binom']), width=150)}\]"
        for _ in range(200)
    ]
    compile_latex("\n\n".join(displays), tmp_path)
