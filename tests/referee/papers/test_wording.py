"""The words around a formula must neither hide a misprint nor raise a false alarm."""

from pathlib import Path

import pytest

SQUARES = r"\[ \sum_{i=0}^n {n \choose i}^2 = 2^n \]"  # true only for n = 0 and n = 1
ALTERNATING = r"\[ \sum_{i=0}^n (-1)^i C_n^i = 0 \]"  # false only for n = 0
ROW = r"\[ \sum_{i=0}^r C_n^i = 2^n \]"  # true for r >= n
ABSORPTION = r"\[ r C_n^r = n C_{n-1}^r \]"  # true for r > n, where it says 0 = 0
SINGLE = r"H_L^{\ell,m}(\tfrac\ell L (m - \eps k))"
TRUE = r"\sum_{i=0}^n C_n^i = 2^n"


def theorem(text):
    return rf"\begin{{theorem}} {text} \end{{theorem}}"


def proof(text):
    return theorem(r"Let $n \ge 0$.") + rf"\begin{{proof}} {text} \end{{proof}}"


@pytest.fixture
def decided(paper):
    """The outcome of the last formula of a text."""
    return lambda body: [*paper(body).values()][-1].decide(10)


@pytest.mark.parametrize(
    "body",
    [
        theorem(rf"Let $n \ge 0$. Unless $n = 0$, {SQUARES}"),
        theorem(rf"Let $n \ge 0$; the case $n = 0$ is allowed. Then {SQUARES}"),
        theorem(rf"Let $n \ge 0$. In contrast to the case $n = 1$, we have {SQUARES}"),
        theorem(rf"For $n \ge 0$ (for example, $n = 1$) one has {SQUARES}"),
        theorem(rf"For $n \ge 0$, {SQUARES} which for $n = 1$ reduces to a triviality."),
        theorem(rf"For $n \ge 0$, {SQUARES} with equality if $n = 1$."),
        theorem(rf"Let $n \ge 0$\footnote{{For $n = 1$ this is known.}}. Then {SQUARES}"),
        theorem(rf"Let $n \ge 0$. If $n \le 1$, the sum is small. Otherwise {SQUARES}"),
        theorem(rf"Let $n \ge 0$. For $n = 1$ the sum is $2$, and for larger $n$ {SQUARES}"),
        theorem(r"Let $n \ge 0$. If $n = 0$, then \[ C_n^1 = 0. \]" + f"\nAlways {SQUARES}"),
        theorem(rf"If $n = 0$ or $n = 2$, then {SQUARES}"),
        theorem(rf"For $n, r \ge 1$, {ABSORPTION} where both sides vanish for $r > n$."),
        theorem(rf"Let $n, r \ge 1$. Then {ABSORPTION} Both sides are zero when $r > n$."),
        theorem(rf"При всех $n \ge 0$, за исключением $n = 0$, {SQUARES}"),
        theorem(rf"Пусть $n \ge 0$ (в частности, возможно $n = 1$). Тогда {SQUARES}"),
        theorem(rf"Пусть $n \ge 0$. Тогда {SQUARES} причём при $n = 0$ достигается равенство."),
        theorem(rf"For some fixed sample with $n \ge 0$, as it would be with returns, {SQUARES}"),
        theorem(rf"Пусть $n \ge 0$. Число способов выбрать хотя бы один объект равно {SQUARES}"),
        theorem(rf"For $n = 1$ and $n = 3$, {SQUARES}"),
        theorem(rf"Both for $n = 1$ and for $n \ge 2$, {SQUARES}"),
        theorem(rf"Let $n, r \ge 0$. We do not require $r \ge n$. Then {ROW}"),
        theorem(rf"Пусть $n, r \ge 0$; условие $r \ge n$ не требуется. Тогда {ROW}"),
        theorem(r"Let $S_n = \sum_{i=0}^n i$ and $n \ge 0$. Then \[ S_n = n^2. \]"),
        theorem(r"\[ \sum_{i=0}^n i = n^2, \quad n = 1 \text{ or } n \ge 3. \]"),
        proof(rf"The case $n = 1$ is trivial. Next, {SQUARES}"),
        proof(rf"Suppose that $n = 0$. Then there is nothing to prove. In general, {SQUARES}"),
        proof(rf"При $n = 0$ утверждение очевидно. Далее, {SQUARES}"),
        theorem(rf"Let $n, r \ge 0$. For $r \ge n$, as well as for $r < n$, {ROW}"),
        theorem(rf"Let $n, r \ge 0$. For $r < n$, as well as for $r \ge n$, {ROW}"),
        theorem(rf"Let $n, r \ge 0$. Both for $r \le n$ and for $r \ge n$, {ROW}"),
        theorem(rf"Let $n, r \ge 0$. In the cases $r < n$ and $r \ge n$ alike, {ROW}"),
        theorem(rf"Let $n, r \ge 0$. Then {ROW} for $r \ge n$, and for $r < n$."),
        theorem(rf"Как при $0 \le r < n$, так и при $0 \le n \le r$ имеем {ROW}"),
        rf"For $r \ge n$ this is easy, but we show that for all $r \ge 0$ and $n \ge r + 1$ {ROW}",
        rf"If $r = n$, the sum is a full row. В общем же случае {ROW}",
        rf"Заметим также, что {SQUARES}",
        r"For $n \ge 4$, \[ 2^n < n!. \] Similarly, for all $n \ge 3$, \[ n^2 \le 2^n. \]",
        r"Write $S_n = \sum_{i=0}^n i$. We find \[ S_n = n^2. \]",
        r"It is \[ S_n = \sum_{i=0}^n i. \] It can also be written as \[ S_n = n^2. \]",
        rf"The identity {SQUARES} holds for all $n \ge 0$, and not only for $n \le 1$.",
        rf"It is known for $r \ge n$. We show that for all $r, n \ge 0$, {ROW}",
        theorem(rf"Let $n \ge 0$. If $r \ge n$, then {ROW} Without this assumption, {ROW}"),
        theorem(rf"Let $n, r \ge 0$. \item Let $r \ge n$. Then {ROW} \item We have {ROW}"),
        theorem(rf"Let $n, r \ge 0$. Then: (a) {ROW} for $r \ge n$; (b) {ROW}"),
        theorem(rf"For $n \ge 1$ and also for $n = 0$, {ALTERNATING}"),
        theorem(rf"Let $n \ge 0$. For $r \ge n$, and hence for all $r \ge 0$, {ROW}"),
        theorem(r"Let $n \ge 1$.")
        + rf"\begin{{corollary}} Under the assumptions $n \ge 0$ and $r \ge 0$, {ALTERNATING}",
        r"Previous work has always assumed $n = 0$." + theorem(SQUARES),
        theorem(rf"For a single classifier, \[ Q_\eps = {SINGLE} \le \frac{{m}}{{2L}}. \]"),
        theorem(rf"For $n \ge 1$, \[ {TRUE} \] \[ {{}} + n. \]"),
        theorem(rf"For $n \ge 1$, \[ {TRUE} + 1 \approx 2^n. \]"),
        "From now on the method is pessimistic."
        + theorem(rf"For the monotone chain, \[ Q_\eps = {SINGLE}. \]"),
        theorem(
            "Take a monotone chain. Unlike the optimistic method, the pessimistic one has"
            rf"\[ Q_\eps = {SINGLE}. \]"
        ),
    ],
)
def test_a_misprint_is_found(decided, body):
    assert decided(body).status == "refuted"


@pytest.mark.parametrize(
    "body",
    [
        theorem(rf"The identity {ALTERNATING} holds for all $n \ge 0$ except $n = 0$."),
        theorem(rf"Let $n \ge 0$. Apart from the trivial case $n = 0$, we have {ALTERNATING}"),
        theorem(rf"Let $n \ge 0$. If $n = 0$, the sum is $1$. Otherwise, {ALTERNATING}"),
        theorem(rf"При всех $n \ge 0$, кроме $n = 0$, {ALTERNATING}"),
        theorem(rf"If $n = 0$ or $n = 1$, then {SQUARES}"),
        theorem(rf"The following holds for $n = 1$. We have {SQUARES}"),
        r"Throughout, $m$ and $n$ denote positive integers." + theorem(ALTERNATING),
        proof(rf"\emph{{Case 1: $n = 1$.}} Here {SQUARES}"),
        theorem(rf"Let $n, r \ge 0$, where $r$ is not less than $n$. Then {ROW}"),
        theorem(rf"Пусть $n, r \ge 0$ и $n$ не превосходит $r$. Тогда {ROW}"),
        theorem(rf"Let $n \ge 0$. The sum is small for $r < n$, and for $r \ge n$ we have {ROW}"),
        theorem(rf"Let $n \ge 0$. Then {ROW} for $r \ge n$, and for $r < n$ the sum is smaller."),
        theorem(rf"For $n \ge 0$ and for all $r \ge n$, {ROW}"),
        theorem(rf"Равенство {ALTERNATING} верно для любого целого $n$ от $1$ до $r$."),
        rf"As soon as $n$ is at least $1$, {ALTERNATING}",
        rf"Let $n \ge 1$. Then \[ {TRUE}. \] Hence {ALTERNATING}",
        r"Let $x$ be a real number different from $1$. Then \[ \frac{x^2 - 1}{x - 1} = x + 1. \]",
        rf"Unless stated otherwise, $n$ denotes a positive integer.{theorem(ALTERNATING)}",
        rf"Далее $n$ --- произвольное натуральное число.{theorem(ALTERNATING)}",
        rf"It was checked only for $n \le 9$, but for all $n \ge 1$ we have {ALTERNATING}",
        r"Throughout, $\ell \ge 1$ and $k \ge 1$. We have \[ L C_{L-1}^{\ell-1} = \ell C_L^\ell \]",
        rf"\begin{{identity}} For $n \ge 1$, {ALTERNATING} \end{{identity}}"
        rf"\begin{{proof}} Indeed, {ALTERNATING} \end{{proof}}",
        theorem(r"\label{one} Take a single classifier.")
        + r"\begin{corollary} Under the conditions of Theorem \ref{one}, for $m = 0$"
        + rf"\[ Q_\eps = {SINGLE}. \] \end{{corollary}}",
        rf"Начиная с $n = 1$ верно {ALTERNATING}",
        rf"By induction on $n \ge 1$, {ALTERNATING}",
        theorem(
            rf"Let $1 \le n \le r$. Then \[ {TRUE}. \] If in addition $n < r$, then {ALTERNATING}"
        ),
        theorem(rf"If $n \ge 1$, then \item \[ {TRUE}; \] \item {ALTERNATING}"),
        theorem(rf"Suppose that \item $n \ge 1$; \item $r \ge n$. Then {ROW}"),
        rf"We have {ROW} for all $n \ge 0$ and for all $r \ge n$ by the binomial theorem.",
        rf"Setting $n = 1$ gives {SQUARES}",
        rf"Так как $n \ge 1$, имеем {ALTERNATING}",
        theorem(rf"For $n = 1$, {SQUARES} and {ALTERNATING}") + rf"\begin{{proof}} {SQUARES}",
        proof(rf"Случай 1. $n = 1$. Имеем {SQUARES}"),
        theorem(r"For $n \ge 0$, \[ \sum_{i=0}^n (i + 1) C_n^i = 2^n \] \[ + n 2^{n-1}. \]"),
    ],
)
def test_a_stated_condition_is_understood(decided, body):
    verdict = decided(body)
    assert (verdict.status, verdict.assumes) == ("proved", ())


@pytest.mark.parametrize(
    ("body", "assumption"),
    [
        (rf"\[ {TRUE} \]", "n >= 0"),
        (theorem(rf"Let $n \ge 0$ be at least two. Then {ALTERNATING}"), "n >= 2"),
        (theorem(rf"Пусть целое $n \ge 0$ отлично от нуля. Тогда {ALTERNATING}"), "n != 0"),
        (
            theorem(rf"Let $n \ge 0$. Extending the known result for $r \ge n$, we get {ROW}"),
            "r >= n",
        ),
        (theorem(rf"Let $n \ge 0$. For $r \ge n$ this is old; we show that {ROW}"), "r >= n"),
        (theorem(rf"Let $n \ge 0$. Then {ROW} and for $r \ge n$ this is old."), "r >= n"),
        (rf"Throughout, $n \ge 0$. Suppose $r \ge n$. Then all is well. We have {ROW}", "r >= n"),
        (theorem(rf"Let $n \ge 0$. For $r \ge n$, {ROW} Moreover, for $r \ge 0$, {ROW}"), "r >= n"),
        (
            theorem(rf"Let $n \ge 0$. For $r \ge n$, {ROW} For $r < n$, \[ {TRUE}. \]")
            + rf"\begin{{proof}} We use {ROW} \end{{proof}}",
            "r >= n",
        ),
        (r"Throughout, $n \ge 1$. From now on $n \ge 0$." + theorem(ALTERNATING), "n >= 1"),
        (
            theorem(rf"Let $n \ge 0$. Then \[ {TRUE}. \] Let also $r \ge n$. Then {ROW}")
            + rf"\begin{{proof}} We use {ROW} \end{{proof}}",
            "r >= n",
        ),
        (theorem(rf"For a monotone chain, \[ Q_\eps = {SINGLE}. \]"), "the optimistic method"),
        (
            theorem(rf"For the ladder, \[ Q_\eps = {SINGLE}. \]"),
            "that this is the pessimistic single algorithm",
        ),
    ],
)
def test_what_a_proof_assumes_is_said(decided, body, assumption):
    verdict = decided(body)
    assert (verdict.status, verdict.assumes) == ("proved", (assumption,))


@pytest.mark.parametrize(
    "body",
    [
        theorem(rf"Let $n \ge 0$. Then, generalizing the known result for $n = 1$, {SQUARES}"),
        theorem(rf"Let $n \ge 0$. Then {SQUARES} and for $n = 1$ we obtain the number $2$."),
        theorem(rf"Let $n \ge 0$, and suppose we do not have $n = 0$. Then {SQUARES}"),
        theorem(rf"Let $n, r \ge 0$, where $n$ lies between $0$ and $r$. Then {ROW}"),
        theorem(rf"For all integers from $n = 1$ on, {SQUARES}"),
        theorem(r"\[ \sum_{i=0}^n i = n^2 \quad \text{unless } n = 1. \]"),
        rf"(Let $n \ge 0$ be a count.) Checking $n = 0$ and $n = 1$, one guesses {SQUARES}",
        theorem(r"Let $n \ge 0$. For even and odd $n$, \[ \sum_{i=0}^n (-1)^i = 0 \]"),
        rf"Assume that $n$ is even. That is all. We come to $n = 1$, where {SQUARES}",
        theorem(r"Let $a, b \ge 0$. Then \[ C_a^b = C_b^a, \] which extends the case $a = b$."),
        theorem(
            r"Let $a \ge b \ge 0$. Taking $a = b$, \[ C_a^b = 1. \] Also, \[ C_a^b = C_b^a. \]"
        ),
        rf"Specialising to $n = 1$ gives {SQUARES}",
        theorem(rf"Let $n \ge 0$ be a triangular number. Then {SQUARES}"),
        theorem(rf"Let $n \ge 0$. It is not true that {SQUARES}"),
        theorem(rf"Let $n \ge 0$. Then {SQUARES} modulo $2$."),
        theorem(rf"Let $n \ge 0$. If the sum is empty, it is $0$. Otherwise {ALTERNATING}"),
        theorem(r"For $n \ge 1$, \[ \binom{-n}{1} = -n \]"),
        theorem(r"For $n \ge 1$, \[ 2 C_n^2 = n (n - 1) \cdot 2 : 2 \]"),
        proof(rf"We argue by contradiction. Thus {SQUARES}"),
    ],
)
def test_unclear_words_give_no_verdict(decided, body):
    outcome = decided(body)
    assert outcome.status == "skipped" and "it fails at" in outcome.reason


@pytest.mark.parametrize(
    "display",
    [
        r"\[ \sum_{i=0}^n C_n^i = \int_0^1 x \, dx = 2^n \]",
        rf"\[ T_n = {TRUE} \]",
        rf"\[ {TRUE}, \qquad 2^n \le n^2 + 1 \]",
        rf"\[ {TRUE} \approx 3^n \]",
        rf"\[ {TRUE} \quad \text{{is odd}} \]",
        rf"\[ {TRUE} = \] $3^n$.",
        rf"\[ {TRUE} \] if and only if $n \ge 5$.",
        rf"for a single classifier \[ Q_\eps = {SINGLE} \le \Phi(\eps) \]",
        rf"for a single classifier \[ Q_\eps(A) = Q_\eps(B) = {SINGLE} \]",
        rf"for a single classifier \[ Q_\eps = \sum_{{X \subset Y}} 1 = {SINGLE} \]",
    ],
)
def test_a_formula_that_is_read_in_part_is_not_proved(decided, display):
    verdict = decided(theorem(rf"Let $n \ge 0$. Then {display}"))
    assert (verdict.status, verdict.certificate) == ("checked", None) and verdict.unread


def test_every_form_of_output_shows_the_reservations(cli):
    Path("a.tex").write_text(rf"\[ {TRUE} \]")
    Path("b.tex").write_text(rf"For $n \ge 0$, \[ {TRUE} = \int x \]")
    lines = cli("verify a.tex b.tex --report report.tex").out.splitlines()
    assert {"a.tex:1: proved (assuming n >= 0)", "b.tex:1: checked (in part)"} <= set(lines)
    assert lines[-1].endswith("1 proved (1 under an assumption), 1 checked (1 in part)")
    assert r"\textsc{checked} (in part)" in Path("report.tex").read_text()
    first, second = cli("verify a.tex b.tex --json").json["results"]
    assert first["assumes"] == ["n >= 0"] and r"\int" in second["unread"]
    assert [cli(f"verify {name}.tex --strict").code for name in "ab"] == [3, 3]
