"""`parse_latex` on formulas as authors type them."""

import random
from fractions import Fraction
from itertools import product
from math import factorial

import pytest

import exactbounds as eb
from exactbounds.claims import tree
from exactbounds.claims.evaluation import compiled
from exactbounds.errors import ExactboundsError, LimitError, ParseError, UndefinedError
from exactbounds.tex.formulas import parse_latex_formula
from tests.corpus import lines
from tests.random_trees import random_text


def values(node, names, span=range(5)):
    """The value at every point of a small grid; None where there is none."""
    for numbers in product(span, repeat=len(names)):
        try:
            yield compiled(node)(dict(zip(names, numbers, strict=True)))
        except UndefinedError:
            yield None


def assert_same(read, expected):
    names = sorted(tree.free_symbols(expected))
    assert sorted(tree.free_symbols(read)) == names
    span = range(5) if len(names) < 5 else (1, 2, 4)
    assert read == expected or list(values(read, names, span)) == list(
        values(expected, names, span)
    )


@pytest.mark.parametrize("case", lines("latex.jsonl"), ids=lambda case: case["id"])
def test_the_corpus(case):
    read, claim = eb.parse_latex(case["latex"], case["preamble"]), eb.parse(case["claim"])
    assert read.operators == claim.operators
    for side, expected in zip(read.sides, claim.sides, strict=True):
        assert_same(side, expected)
    assert set(read.given) <= set(map(eb.parse, case["given"]))


READINGS = {
    "max(a, b) + min(a, 2)": "Max(a, b) + Min(a, 2)",
    r"a = b \text{ and } b \ge 1": "a == b and b >= 1",
    r"\begin{empheq}[box=\fbox]{align} a &= b \end{empheq}": "a == b",
    r"C_n^2k + 2^n-1": "C(n, 2)*k + 2**n - 1",
    r"\mathrm{C}^k_n (n-k) {C_n^k}^2": "C(n, k)*(n - k)*C(n, k)**2",
    r"{1 \over n+1} {2n \choose n}": "C(2*n, n)/(n + 1)",
    r"{C_m^s C_n^s} / {C_n^m m}": "C(m, s)*C(n, s)/(C(n, m)*m)",
    r"{a+b}c": "a + b*c",
    r"0{,}5 + 10\,000 + 0.25": "10000 + 3/4",
    r"m_1 + m'_1 + m'' + \ell^\prime": "m_1 + m_1_prime + m_prime_prime + ell_prime",
    r"h(D+1) + H \cdot 2 + H(L, \ell, m, 1)": "h*(D + 1) + 2*H + H(L, ell, m, 1)",
    r"||a|-|b|| + \left|2\left|a\right|-1\right|": "Abs(Abs(a) - Abs(b)) + Abs(2*Abs(a) - 1)",
    r"\max\{0, m-k\} \min(a, 2) m (2a)!": "Max(0, m - k)*Min(a, 2)*m*factorial(2*a)",
    r"n^{\underline k} + (n \bmod 2)": "C(n, k)*factorial(k) + n - 2*floor(n/2)",
    r"e^{-n} \le \ln n \cdot \sqrt{2n}": "exp(-n) <= log(n)*sqrt(2*n)",
    r"[a < b, b \ne 2][a = 1 \lor b = 3]": "Iverson(a < b != 2)*Iverson(a == 1 or b == 3)",
    r"2s \le n \iff s \le n/2": "Iverson(2*s <= n) == Iverson(s <= n/2)",
    r"\prod_{i=1}^n i \prod_{j=1}^m j": "factorial(n)*factorial(m)",
    r"\mathsf{C}_n^k С{}_n^1 \left({n \atop 2}\right)": "C(n, k)*n*C(n, 2)",
    r"\genfrac(){0pt}{}{n}{k} \begin{pmatrix} n \\ 2 \end{pmatrix}": "C(n, k)*C(n, 2)",
    r"\binom{n}{a, b, n-a-b}": "C(n, a)*C(n - a, b)",
    r"(2n)!! (2n-1)!!": "factorial(2*n)",
    r"I[a < b] + \mathbb{1}_{\{a \not\le b\}} + 2\mathbf{1}(a = b)": "1 + Iverson(a == b)",
    r"\delta_{a,b} + (a-b)_+ + (b-a)^+": "Max(Abs(a - b), 1)",
    r"[n/2] + \left[\frac{n+1}{2}\right] + \left[\frac{n}{2}\right]^2": "n + n**2/4",
    r"a\kern-2pt\rule{0pt}{2ex} \mleft( b \Bigr. + 1 \mright)": "a*(b + 1)",
    # ranges
    r"\sum_{0 \le i \le n \atop i \ne 1} 1": "n + Iverson(n == 0)",
    r"\sum_{s=n/3}^{n/2} s": "Sum(s, (s, ceiling(n/3), floor(n/2)))",
    r"\sum_{0 \le i < j \le n} ij": "Sum(Sum(i*j, (i, 0, j - 1)), (j, 0, n))",
    r"\sum_{0 \le i, j \le n} ij": "(n*(n + 1)/2)**2",
    r"\sum_{i,j=1}^n ij": "(n*(n + 1)/2)**2",
    r"\sum_{i+j=n} \binom ai \binom bj": "C(a + b, n)",
    r"\sum_{\substack{i=m-k \\ i \ge 0}}^{3} 2^i": "Sum(2**i, (i, Max(0, m - k), 3))",
    r"\sum_{\substack{k=0 \\ k \text{ even}}}^n C_n^k": "Sum(C(n, 2*k), (k, 0, n))",
    r"\sum_{\substack{0 \le j \le n \\ j \ne 0}} \frac1j": "Sum(1/j, (j, 1, n))",
    r"\sum_k \binom nk^2 + \sum_{k=0}^\infty \binom n{2k}": "C(2*n, n) + ceiling(2**(n - 1))",
    r"\sum_{s \colon 0 \le s < n/2} 1 + \sum_{d=0,\ldots,n} 1": "ceiling(n/2) + n + 1",
    r"\mathop{\sum_{i=0}^n \sum_{j=0}^n}\limits_{i < j} 1": "C(n + 1, 2)",
    # dots
    r"1 + 2 + \dots + n": "n*(n + 1)/2",
    r"1 + 3 + 5 + \ldots + (2n-1)": "n**2",
    r"1 + 2 + 4 + \dots + 2^n": "2**(n + 1) - 1",
    r"1 + x + x^2 + \cdots + x^n + m": "Sum(x**i, (i, 0, n)) + m",
    r"C_n^0 - C_n^1 + C_n^2 - \dots + (-1)^n C_n^n": "Iverson(n == 0)",
    r"C_{L-1}^{a} + C_{L-2}^{a} + \dots + C_{a}^{a}": "C(L, a + 1)",
    r"\frac1{1\cdot2} + \frac1{2\cdot3} + \dots + \frac1{n(n+1)}": "n/(n + 1)",
    r"n(n-1)\cdots(n-k+1)": "C(n, k)*factorial(k)",
    r"C_n^0 - C_n^2 + C_n^4 - \dots": "Sum((-1)**i*C(n, 2*i), (i, 0, n))",
    r"C_n^0 + C_{n-1}^1 + \dots": "Sum(C(n - i, i), (i, 0, n))",
    r"C_{n}^{a} + \dots + C_a^a": "C(n + 1, a + 1)",
    r"C_n^{a+1} + C_n^a + \dots + C_{n+b}^a": "C(n + b + 1, a + 1)",
    # cases and rows
    r"\cases{a & if $a > b$, \cr b & otherwise \cr}": "Max(a, b)",
    r"\begin{dcases*} 1 & if $n$ is even \\ 0 & if $n$ is odd \end{dcases*}": "(1 + (-1)**n)/2",
    r"\begin{align} a &= b && \text{(Pascal's rule)} \\ &< c \end{align}": "a == b < c",
    r"\begin{cases} n, & n \ge 2; \\ -n, & n < 2. \end{cases}": "n*(2*Iverson(n >= 2) - 1)",
    r"\begin{cases} 1/n & \text{if } n \ne 0 \\ 0 & \text{otherwise} \end{cases}": (
        "Iverson(n != 0)/Max(n, 1)"
    ),
    r"\left\{\begin{array}{ll} 1, & n = 1 \\ 2, & n > 1 \end{array}\right.": (
        "Min(n, 2)/Iverson(n > 0)"
    ),
    r"\begin{eqnarray} a &=& b + \\ && + c - \\ && - d \end{eqnarray}": "a == b + c - d",
    r"\begin{multline} a = b \\ c \\ - d \end{multline}": "a == b*c - d",
    r"\begin{gather} C_n^0 = 1 \\ C_n^1 = 2 \end{gather}": "C(n, 0) == 1 and C(n, 1) == 2",
    r"\begin{align} a &= b && \text{by (1)} \\ &\le c \end{align}": "a == b <= c",
    r"$\left( a + \right. \\ \left. + b \right) c$": "(a + b)*c",
    # definitions
    r"\sum_{t=0}^D C_{L'}^{F}, \text{ where } L' = L-t-F,\; F = [t \ne D]": (
        "Sum(C(L - t - 1, 1), (t, 0, D - 1)) + C(L - D, 0)"
    ),
    r"\sum_{h=0}^D |w_h|, \text{ где $|w_h| = 1$ при $h = 0$ и $|w_h| = 2$ при $h > 0$}": (
        "2*D + 1"
    ),
    r"\sum_{d=0}^D P_d, \quad P_d = d,\ d = 0, \ldots, D-1; \quad P_D = 7": "C(D, 2) + 7",
    r"\sum_{s=0}^n N(s), \quad N(t) = \sum_{s=0}^t t": "Sum(s*(s + 1), (s, 0, n))",
    r"p n = m, \quad p = m/n": "m/n*n == m",
}


@pytest.mark.parametrize("latex", READINGS)
def test_what_is_read(latex):
    assert_same(eb.parse_latex(latex), eb.parse(READINGS[latex]))


@pytest.mark.parametrize(
    ("latex", "given"),
    [
        (r"a = b \quad (n \ge 1)", ["n >= 1"]),
        (r"a = b \;\; n \ge 1,\ 0 \le m \le L.", ["n >= 1", "0 <= m <= L"]),
        (r"\forall n \ge 1 \colon a = b", ["n >= 1"]),
        (r"a = b \text{ for all even } n", ["n == 2*floor(n/2)"]),
        (r"a = b \text{ при } d = 0, \ldots, D", ["0 <= d <= D"]),
        (r"a = b, \quad n = 1, 2, \dots", ["n >= 1"]),
        (r"a = b, \quad n = 2m", ["n == 2*m"]),
        (r"a = b, \quad \varepsilon \in (0, 1]", ["0 < eps and eps <= 1"]),
    ],
)
def test_conditions_go_in_given(latex, given):
    read = eb.parse_latex(latex)
    assert (str(read), list(map(str, read.given))) == ("a == b", given)


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("n/2", "k", "may mean"),
        ("", r"\sum'_{i=0}^n i", "a prime on a sum"),
        ("n^{", "(k)}", "factorial power"),
        ("", r"\frac{d}{dx} x^2", "derivative"),
        ("n + ", "O(n + 1)", "not defined"),
        (r"\operatorname{sg", "n}(n - 1)", "not defined"),
        (r"\varepsilon = 0,", "05", "decimal"),
        ("1,", "5 n = 3", "decimal"),
        ("a : ", "b = 1", "ratio"),
        ("1 + ", "f(n)", "not defined"),
        ("", r"H_n = \sum_{k=1}^n \frac1k", "not defined"),
        (r"\sum_{i=1}^n ", "t_i", "not defined"),
        ("1+2+4+", r"\dots+2n", "not plain"),
        ("", r"\sum_{k=0}^\infty 2^{-k}", "infinite"),
        (r"\sum_{X", r"\subset \mathbb{X}} 1", "sets"),
        ("", r"|X_a|", "not defined"),
        (r"\prod_{i=1}^n i\, ", "x", "inside the product"),
        ("", "{n+1}^2", "ambiguous"),
        ("|2|x", "|-1|", "two ways"),
        ("{n ", r"\atop k}", "column"),
        ("", r"\binom{n}{a, b}", "do not add up"),
        ("C_n^1 + C_n^2 + C_n^4 + ", r"\dots", "not plain"),
        ("1 + 2 + ", r"\dots", "infinite"),
        ("", r"a = b \quad \text{(sufficiently large)}", "words"),
        ("2", r"\frac12", "mixed number"),
        ("2", r"\pi n", "cannot be read"),
        (r"a = b\ ", r"n \ge 1", "start a condition"),
        ("", r"a = b \text{ for large } n", "words"),
        ("a + ", r"\foo", "neither defined"),
        ("a ", r"\approx b", "cannot be checked"),
        ("a + ", "(b", "no partner"),
        (r"\sum_{\vec ", r"t \ge 0} 1", "vector"),
    ],
)
def test_what_is_refused_and_where(before, after, cause):
    with pytest.raises(ParseError, match=cause) as refusal:
        eb.parse_latex(before + after)
    assert refusal.value.position == len(before)


def test_a_formula_for_q_loses_its_left_side():
    assert parse_latex_formula(r"Q_\mu(\varepsilon, A) = [m \le k]") == eb.parse("Iverson(m <= k)")


def test_numbers_are_exact():
    assert compiled(eb.parse_latex("0.1"))({}) == Fraction(1, 10)
    assert compiled(eb.parse_latex("20!"))({}) == factorial(20)


@pytest.mark.parametrize(
    "latex",
    [
        *("(" * 500 + "1" + ")" * 500, "{" * 500 + "1" + "}" * 500, r"\frac1" * 500 + "2"),
        *("1/" * 5000 + "1", "-" * 5000 + "1", r"\sum_{i=0}^n" * 500 + "1", r"\ln" * 500 + " 2"),
        r"\bar" * 2000 + " x",
        "a" * 2_000_000,
    ],
    ids=lambda latex: latex[:8],
)
def test_deep_or_long_input_is_refused(latex):
    with pytest.raises((LimitError, ParseError), match="limit"):
        eb.parse_latex(latex)


@pytest.mark.parametrize("style", [{}, {"style": "binom", "language": "ru", "width": 100}])
def test_a_printed_claim_reads_back(style):
    rng = random.Random(1)
    for _ in range(60):
        claim = eb.parse(" <= ".join(random_text(rng, 3) for _ in range(3)))
        back = eb.parse_latex(eb.latex(claim, **style))
        helpers = {link.sides[0].name: link.sides[1] for link in back.given}
        for side, original in zip(tree.substitute(back, helpers).sides, claim.sides, strict=True):
            names = sorted(tree.free_symbols(side, original))
            point = {name: rng.randint(1, 6) for name in names}
            try:
                expected = compiled(original)(point)
            except UndefinedError:
                continue
            assert compiled(side)(point) == expected, claim


SOUP = r"""a n k L C H h Q s 1 2 0 + - = < / , ; . ' ! _ ^ { } { } ( ) [ ] | & $ \\ \, \quad \ell
\le \in \sum \prod \frac \binom \over \dots \left \right \text{if} \text{where} \text{even} \vec
\max \{ \} \lfloor \rfloor \substack \label \begin{cases} \end{cases} \begin{align} \end{align}
\def \a #1"""


def test_random_tokens_are_read_or_refused():
    rng, words, read = random.Random(0), SOUP.split(), 0
    for _ in range(3000):
        try:
            node = eb.parse_latex(" ".join(rng.choices(words, k=rng.randint(1, 7))))
        except ExactboundsError:
            continue
        assert eb.parse(str(node)) is not None
        read += 1
    assert read > 50
