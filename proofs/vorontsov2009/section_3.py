"""Section 3. Earlier results and experiments."""

from fractions import Fraction
from functools import cache

import exactbounds as eb

section = eb.Section("Vorontsov 2009", "3", "Earlier results and experiments")


@cache
def largest_tail(L: int, ell: int, eps: Fraction) -> Fraction:
    return Fraction(max(eb.H(L, ell, m, ell * (m - eps * (L - ell)) / L) for m in range(L + 1)))


@section.cases(
    "Formula (3.1)",
    on="all matrices with L <= 4 and at most 4 columns, every eps, both deterministic methods",
    relation="<=",
    words="The Vapnik-Chervonenkis bound: $Q$ is at most the number of error vectors that the "
    "method returns, times the largest over $m$ of $H(L, ell, m, ell/L*(m - eps*k))$.",
)
def vapnik_chervonenkis() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        for method in "pessimistic", "optimistic":
            law = case.law(method)
            returned = sum(p > 0 for p in law.selection().values())
            for eps in case.thresholds:
                worst = largest_tail(case.A.L, case.ell, eps)
                yield case.at(eps=eps, method=method), law.Q(eps), returned * worst


section.remark(
    "The effects of splitting and similarity",
    "On seven tasks, the bound loses a factor of $10**2$ to $10**5$ by ignoring splitting, "
    "and of $10**3$ to $10**4$ by ignoring similarity.",
    reason="quoted from earlier experiments, whose data the paper does not give",
)
section.definition(
    "Connected family",
    "A family is connected when each error vector has another at Hamming distance 1.",
)
section.remark(
    "Figure 1",
    "A chain slows the growth of $Q$ with the number of algorithms, splitting lowers its "
    "plateau, and only both together keep it small.",
    reason="an experiment on random sequences with no stated seed; "
    "`exactbounds experiment` repeats it",
)
