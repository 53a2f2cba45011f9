"""What is understood of a document: its files, its formulas, their definitions and domains."""

import pickle

import pytest

import exactbounds as eb
from exactbounds.cli.main import main
from exactbounds.errors import InputError
from exactbounds.referee.papers import read_paper
from exactbounds.referee.papers.hints import named_families

TRUE = r"\[ C_n^0 + C_n^1 = n + 1, \quad n \ge 0 \]"
RUSSIAN = r"""\begin{document}
Всюду далее $n \ge 3$.
\[ C_n^3 > 0 \]
\end{document}"""


def given(statement):
    return list(map(str, statement.decide.given))


def write(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.tex").write_text(text, encoding="utf-8")
    return folder / f"{next(iter(files))}.tex"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "utf8"])
def test_the_declared_encoding_is_used(tmp_path, encoding, line_end):
    text = f"%\\usepackage[cp866]{{inputenc}}\n\\usepackage[{encoding}]{{inputenc}}\n{RUSSIAN}"
    (path := tmp_path / "a.tex").write_bytes(text.replace("\n", line_end).encode(encoding))
    (statement,) = read_paper(path)
    assert (statement.line, given(statement)) == (5, ["n >= 3"])


def test_a_style_file_may_declare_the_encoding(tmp_path):
    (tmp_path / "house.sty").write_text(r"\RequirePackage[cp1251]{inputenc}")
    (path := tmp_path / "a.tex").write_text(r"\usepackage{house}" + RUSSIAN, encoding="cp1251")
    assert given(read_paper(path)[0]) == ["n >= 3"]


def test_an_undeclared_encoding_is_asked_for(tmp_path):
    (path := tmp_path / "a.tex").write_text(RUSSIAN, encoding="cp1251")
    with pytest.raises(InputError, match=r"a\.tex:2: this is not utf-8 text.*--encoding"):
        read_paper(path)
    assert given(read_paper(path, encoding="cp1251")[0]) == ["n >= 3"]
    with pytest.raises(InputError, match="unknown encoding"):
        read_paper(path, encoding="klingon")


@pytest.mark.parametrize(
    "command",
    [r"\import{parts/}{one}", r"\subimport*{parts}{one}", r"\InputIfFileExists{parts/one}{}{}"],
)
def test_other_ways_to_input_a_file(tmp_path, command):
    (tmp_path / "parts").mkdir()
    write(tmp_path / "parts", one=TRUE)
    (statement,) = read_paper(write(tmp_path, root=command + r"\InputIfFileExists{absent}{}{}"))
    assert statement.file.endswith("one.tex")


def test_only_one_chapter_is_reported_with_the_roots_macros(tmp_path):
    root = write(
        tmp_path,
        root=r"\def\B#1#2{C_{#1}^{#2}}\begin{document}\input one \include{two}\end{document}",
        one=r"Throughout, $n \ge 3$." + TRUE,
        two="\n" + r"\[ \B n3 > 0 \]",
    )
    (statement,) = read_paper(root, only="two")
    assert (statement.file, statement.line) == (str(tmp_path / "two.tex"), 2)
    assert given(statement) == ["n >= 3"]
    with pytest.raises(InputError, match="three is not a file of the document"):
        read_paper(root, only="three")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"\input{absent}", r"\input{absent}: there is no such file"),
        (r"\input{other}", "goes round in a cycle: root.tex -> other.tex -> root.tex"),
        (r"\def\a{\a x} \a", r"the macro \a expands without end"),
        (r"\def\a{\a\a} \[ \a = 1 \]", r"the macro \a expands without end"),
        (r"\[ \frac{1}{2 \]" + "\n\n", r"\] is missing"),
        (r"costs $5" + "\n\n", "$ is missing"),
        (r"\[ \sum_{i=1\ j<n} j = 1 \]", "write a comma"),
        (r"\[ \begin{pmatrix} 1 \end{pmatrix} \]", "a matrix cannot be read"),
    ],
)
def test_a_fault_is_named_and_stops_nothing(tmp_path, text, reason):
    fault, rest = read_paper(write(tmp_path, root=f"{text}\n{TRUE}", other=r"\input{root}"))
    assert fault.decide.status == "skipped" and reason in fault.decide.reason
    assert given(rest) == ["n >= 0"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (rf"\begin{{document}}{TRUE}\input{{absent}}", 2),
        (rf"\begin{{document}}{TRUE}\input{{root}}", 2),
        (rf"{TRUE}\iffalse{TRUE}", 2),
        (r"\[ C_n^1 = n + 1, \quad n \ge 0 \]\input{absent}", 1),
        (rf"\input glyphtounicode \begin{{document}}{TRUE}", 0),
    ],
)
def test_a_part_that_is_not_read_is_no_pass(tmp_path, text, code):
    assert main(["verify", str(write(tmp_path, root=text))]) == code


def test_a_chapter_alone_asks_for_its_root(tmp_path):
    (statement,) = read_paper(write(tmp_path, two=r"\[ \B n3 > 0 \]"))
    assert statement.decide.reason.endswith("verify the root file with --only two.tex")


def test_what_is_not_typeset_is_not_read(paper):
    hidden = [f"% {TRUE}", rf"\iffalse {TRUE} \fi", rf"\verb|{TRUE}|"]
    hidden += [rf"\begin{{{name}}}{TRUE}\end{{{name}}}" for name in ("verbatim", "comment")]
    assert list(paper("\n".join([*hidden, rf"50\% $${TRUE[2:-2]}$$ \end{{document}} {TRUE}"]))) == [
        7
    ]


def test_each_labelled_step_of_a_chain_is_a_formula(paper):
    found = paper(
        r"""\begin{align}
        C_n^1 &= n \label{first} \\
        &= 2n - n \notag \\
        &= C_n^2 \label{last}
        \end{align}"""
    )
    assert str(found["first"].decide.claim) == "C(n, 1) == n == 2*n - n"
    assert (found["last"].line, str(found["last"].decide.claim)) == (5, "2*n - n == C(n, 2)")


@pytest.mark.parametrize("sign", [":=", r"\equiv", r"\stackrel{\mathrm{def}}{=}", r"\coloneqq"])
def test_a_marked_definition_is_used_later(paper, sign):
    found = paper(
        rf"\begin{{lemma}} \[ T_n {sign} C_n^2 \] \end{{lemma}}" + "\n" + r"\[ T_3 = 3 \]"
    )
    assert (found[2].decide.status, str(found[3].decide.claim)) == ("definition", "C(3, 2) == 3")


def test_a_papers_own_tail_is_used_if_it_is_not_ours(paper):
    found = paper(
        r"""Put \[ H_L^{\ell,m}(z) = \sum_{s=0}^{z} C_m^s C_{L-m}^{\ell-s}. \]
        Then \[ H_4^{2,1}(1) = 6. \]"""
    )
    assert "not the usual H" in found[2].decide.reason
    assert found[3].decide(5).status == "proved"


def test_k_is_the_control_size_only_beside_the_other_sizes(paper):
    found = paper(
        r"""Throughout, $k = L - \ell$ and $1 \le \ell < L$.
        \[ C_n^k = C_n^{n-k} \]
        \[ C_L^k = C_L^\ell \]"""
    )
    assert given(found[3]) == [] and "k == L - ell" in given(found[4])


def test_a_proof_may_name_its_theorem(paper):
    found = paper(
        r"""\begin{theorem}\label{main} Let $n \ge 5$. \end{theorem}
        \begin{lemma} Let $n \ge 9$. \end{lemma}
        \begin{proof}[Proof of Theorem~\ref{main}] \[ C_n^5 > 0 \] \end{proof}"""
    )
    assert given(found[4]) == ["n >= 5"]


def test_a_theorem_needs_no_environment(paper):
    found = paper(
        "{\\bf Theorem 1.} Let $n \\ge 5$. Then \\[ C_n^5 > 0. \\]\n\nBut \\[ C_n^1 > 0 \\]"
    )
    assert (given(found[2]), given(found[4])) == (["n >= 5"], [])


def test_statements_can_go_to_another_process(paper):
    found = paper(TRUE + r"For the unimodal chain \[ Q_\varepsilon = [\varepsilon k \le m]. \]")
    assert pickle.loads(pickle.dumps(found[2].decide)).hints.families == (
        eb.family("unimodal-chain"),
    )


@pytest.mark.parametrize(
    ("words", "family"),
    [
        ("for a monotonic chain of classifiers", "monotone-chain"),
        ("в связке из $ монотонных цепочек", "chain-bundle"),
        ("к разреженной монотонной $ мерной сетке", "monotone-net"),
        ("the unimodal $-dimensional grid", "unimodal-net"),
        ("сечение шара алгоритмов центральным $-слоем", "ball-layer"),
        ("для центрального слоя хэммингова шара", "ball-layer"),
        ("a Hamming ball of radius $", "ball"),
        ("слой булева куба", "layer"),
        ("for a fixed classifier", "single"),
        ("в единичной окрестности фиксированного алгоритма", "unit-neighborhood"),
    ],
)
def test_a_family_is_named_in_words(words, family):
    assert named_families(words) == [family]


def test_an_abbreviation_may_be_redefined(paper):
    found = paper(
        r"""Put \[ L' = L - 1. \] In the next step \[ L' = L - 2, \]
        and so \[ C_{L'}^1 = L - 2. \]"""
    )
    assert str(found[3].decide.claim) == "C(L - 2, 1) == L - 2"


def test_a_theorem_on_another_family_has_its_own_weights(paper):
    found = paper(
        r"""For the monotone chain define \[ P_d = C_n^d. \]
        \begin{theorem} Also \[ P_d = C_n^{n-d}. \] \end{theorem}
        \begin{theorem} For the unimodal chain we have \[ P_d = 2 C_n^d. \] \end{theorem}"""
    )
    assert str(found[3].decide.claim) == "C(n, d) == C(n, n - d)"
    assert found[4].decide.status == "skipped"


def test_a_value_given_in_words_is_no_ground_for_refutation(paper):
    found = paper(
        r"""\begin{theorem} The central layer of the ball of radius two has
        \[ Q_\eps = H_L^{\ell,m}(\tfrac\ell L (m - \eps k) + 1) [\eps k \le m \le L - \eps\ell]. \]
        \end{theorem}"""
    )
    verdict = found[3].decide(10)
    assert verdict.status == "unknown" and "for one value of r" in verdict.note


def test_the_order_of_a_pair_goes_without_saying(paper):
    found = paper(
        r"""\begin{theorem} For a pair of algorithms and the pessimistic method, \[ Q_\eps =
        \sum_{i=0}^{m_1} \sum_{j=0}^{m_2} \sum_{s=0}^{m_0}
        \frac{C_{m_0}^s C_{m_1}^i C_{m_2}^j C_{L-m_0-m_1-m_2}^{\ell-s-i-j}}{C_L^\ell}
        [s + \min(i, j) \le \tfrac\ell L (m_0 + [i < j] m_1 + [i \ge j] m_2 - \eps k)]. \]
        \end{theorem}"""
    )
    verdict = found[2].decide(3)
    assert verdict.holds and "this needs m_1 <= m_2" in verdict.note


def test_an_endless_macro_does_not_spoil_those_that_it_uses(paper):
    found = paper("\\[ \\bad = 1 \\]\n\\[ C_n^\\one = n \\]", r"\def\one{1}\def\bad{\one+\bad}")
    assert r"the macro \bad expands" in found[2].decide.reason
    assert str(found[3].decide.claim) == "C(n, 1) == n"
