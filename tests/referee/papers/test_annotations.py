"""Annotations in comments and in a side file."""

import re

import pytest

from exactbounds.errors import InputError

BODY = r"""\begin{theorem}\label{th:main}
For our family,
\begin{equation}\label{eq:q} Q_\varepsilon = 2^{-k} \sum_{j=\varepsilon k}^k W_j. \end{equation}
\end{theorem}
\begin{proof} Indeed,
\[ C_n^3 \ge \half n. \]
\end{proof}
Finally, \[ C_n^2 = n. \]"""
PREAMBLE = r"\def\half{\frac12}"


def test_a_definition_a_family_and_a_method(paper):
    assert paper(BODY, PREAMBLE)["eq:q"].decide.status == "skipped"
    side = "# the cube\n\neq:q define $W_j = C_k^j$\nth:main: family cube; method {}\n"
    for method, status in (("randomized", "proved"), ("pessimistic", "refuted")):
        assert paper(BODY, PREAMBLE, side.format(method))["eq:q"].decide(10).status == status


@pytest.mark.parametrize("target", ["7", "paper.tex:7", "th:main", "3", "*"])
@pytest.mark.parametrize("condition", ["n >= 4, n <= 9", r"$n \ge 4$ and $n \le 9$"])
def test_a_hypothesis_by_line_or_by_theorem(paper, target, condition):
    found = paper(BODY, PREAMBLE, f"{target} given {condition}")
    assert [str(each) for each in found[7].decide.given] == ["n >= 4", "n <= 9"]
    assert bool(found[9].decide.given) == (target == "*")


def test_comments(paper):
    found = paper(
        r"""% exactbounds: given n >= 2
        \begin{lemma} \[ C_n^2 > 0 \]
        % exactbounds: skip it is only a sketch
        \[ C_n^2 > 1 \]
        \begin{gather} C_n^2 > 2 % exactbounds: erratum see the corrigendum
        \end{gather} \end{lemma}
        \[ C_n^2 > 3 \]"""
    )
    assert [str(each) for each in found[3].decide.given] == ["n >= 2"] and not found[8].decide.given
    assert found[5].decide.reason == "it is only a sketch"
    assert [line for line, each in found.items() if each.erratum] == [6]


def test_letters_and_values_of_a_family(paper):
    side = "eq:q define $W_j = C_p^j$; family monotone-net h=2 D=p"
    claim = paper(BODY, PREAMBLE, side)["eq:q"].decide
    assert claim.letters == {"D": "p"} and claim.hints.families[0].values["h"] == 2


def test_a_coefficient_defined_by_a_sum_over_vectors(paper):
    body = r"\[ \sum_{S=0}^{pD} R_D^p(S) = (D+1)^p, \quad D \ge 0 \]"
    side = r"* define R_D^p(S) = \sum_{\vec t \ge 0, \|\vec t\| \le D} [t_1 + \dots + t_p = S]"
    assert paper(body, side=side)[2].decide(3).status == "checked"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eq:qq skip", "unknown label 'eq:qq'; did you mean 'eq:q'?"),
        ("99 skip", "there is no display or theorem at"),
        ("eq:q famly cube", "unknown annotation 'famly'; did you mean 'family'?"),
        ("eq:q family cubes", "unknown family"),
        ("eq:q method best", "unknown method"),
        ("eq:q given n + 1", "must be a relation"),
        (r"eq:q given $n \ge \nothing$", r"\nothing"),
        ("eq:q define $1 + 1$", "expected a definition"),
        ("given n >= 1", "must come before"),
    ],
)
def test_a_bad_annotation_is_named_with_its_line(paper, line, message):
    with pytest.raises(InputError, match=rf"side\.txt:2: .*{re.escape(message)}"):
        paper(BODY, PREAMBLE, f"\n{line}")
