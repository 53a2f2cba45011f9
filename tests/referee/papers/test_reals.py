"""A formula in a real parameter is not proved by its integer values."""

import pytest

SECOND_MOMENT = r"\sum_{i=0}^n \binom{n}{i} p^i (1-p)^{n-i} i^2"


@pytest.mark.parametrize(
    ("words", "formula", "status"),
    [
        (r"Let $0 \le p \le 1$ and $n \ge 1$. Then", SECOND_MOMENT + " = n^2 p", "refuted"),
        (r"Let $p \in [0, 1]$ and $n \ge 1$. Then", SECOND_MOMENT + " = n^2 p", "refuted"),
        (r"Let $0 < p < 1$ and $n \ge 1$. Then", SECOND_MOMENT + " = n^2 p", "refuted"),
        (r"For all $p \in (0, 1)$,", "p^2 < p", "proved"),
        (r"Let $0 < p < 1$. Then", "p^2 < p", "proved"),
        (r"For all real $a > 0$,", r"a^2 \ge a", "refuted"),
        (r"Let $a > 0$ be a real number. Then", r"a^2 \ge a", "refuted"),
        (r"For all $a \in \mathbb{R}$,", r"a^2 \ge a", "refuted"),
        (r"Для всех вещественных $a > 0$", r"a^2 \ge a", "refuted"),
        (r"For all $a > 0$,", r"a^2 \ge a", "checked"),
        (r"For all real $a \ge 0$,", r"2^a \ge a + 1", "checked"),
        (r"For all integers $a > 0$,", r"a^2 \ge a", "proved"),
        (r"Let $a$ be a positive integer. Then", r"a^2 \ge a", "proved"),
        (r"For all $a \in \mathbb{N}$,", r"a^2 \ge a", "proved"),
        (r"For all $n > 0$,", r"n^2 \ge n", "proved"),
        (r"For all $a$ and $b$,", "(a + b)^2 = a^2 + 2ab + b^2", "proved"),
    ],
)
def test_the_range_of_a_letter(paper, words, formula, status):
    (statement,) = paper(rf"\begin{{theorem}} {words} \[ {formula}. \] \end{{theorem}}").values()
    assert statement.decide(30).status == status
