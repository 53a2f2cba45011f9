"""Section 6. The unimodal chain."""

from itertools import permutations

import exactbounds as eb

section = eb.Section("Vorontsov 2009", "6", "The unimodal chain", given="1 <= ell <= L - 1")
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "term(n, r, z) = C(n, r)/C(L, ell)*H(n, r, m, z)",
    "P_0 = C(L - 2, ell - 2)/C(L, ell)",
    "P_d = (C(L - d - 1, ell - 1) - C(L - 2*d - 2, ell - 1))/C(L, ell)",
    "P_d' = (C(L - d - 1, ell - 1) - C(L - 2*d - 1, ell - 1))/C(L, ell)",
    "printed = term(L - 2, ell - 2, s(0)) + Sum(2*term(L - d - 1, ell - 1, s(d))"
    " - term(L - 2*d - 2, ell - 1, s(d)) - term(L - 2*d - 1, ell - 1, s(d)), (d, 1, k))",
)
chain = eb.family("unimodal-chain")
law = eb.overfitting(chain, method="pessimistic")

section.definition(
    "Definition 6.1",
    "A unimodal chain is two monotone chains, the left and the right branch, with the same best "
    "algorithm. The text goes on to take them equally long, and to err on disjoint objects.",
)

section.claim("Theorem 6.1", "Q == printed", law=law, given=["k <= D", "eps > 0"])
section.claim("Theorem 6.1, the best algorithm", "P(0, 0) == P_0", law=law, given="k <= D")
section.claim(
    "Theorem 6.1, the left branch", "P(d, 0) == P_d", law=law, given=["k <= D", "1 <= d <= D"]
)
section.claim(
    "Theorem 6.1, the right branch", "P(0, d) == P_d'", law=law, given=["k <= D", "1 <= d <= D"]
)


# The proof. The left branch has the objects t[1..D], and the right one u[1..D].
def beta(branch: str, d: str) -> str:
    """The indicator that a_d would be chosen from its own branch alone, for d < D."""
    return f"train({branch}[{d}+1]) * control({branch}[1..{d}])"


def betas(branch: str, first: str) -> str:
    """beta_first + ... + beta_D."""
    return f"(Sum({beta(branch, 'i')}, (i, {first}, D-1)) + control({branch}[1..D]))"


branch = eb.generating_sets(eb.family("monotone-chain"), given="D >= 1")
branch.add("", when=f"train(t[1]) + {betas('t', '1')}")
section.verdict(
    "Theorem 6.1, the betas of one branch",
    branch.identity,
    words="Either the first object of a branch is in training, or exactly one beta is 1.",
)

sets = eb.generating_sets(chain, method="pessimistic", given="D >= 1")
sets.add("", when=f"(1 - {betas('t', '1')}) * (1 - {betas('u', '1')})")
sets.add("t[1..d]", when=f"{beta('t', 'd')} * (1 - {betas('u', 'd+1')})", d="1..D-1")
sets.add("u[1..d]", when=f"{beta('u', 'd')} * (1 - {betas('t', 'd')})", d="1..D-1")
sets.add("t[1..D]", when="control(t[1..D])")
sets.add("u[1..D]", when="control(u[1..D]) * (1 - control(t[1..D]))")

section.verdict("Theorem 6.1, identity (4.2)", sets.identity)
section.verdict("Theorem 6.1, Hypothesis 4.2", sets.hypothesis)

section.let(
    "inner(first, z) = Sum(term(L - d - t - 2, ell - 2, z), (t, first, k - d))",
    "side(first) = Sum(term(L - d - 1, ell - 1, s(d))"
    " - Sum(term(L - d - t - 2, ell - 2, s(d)), (t, d + first, k - d)), (d, 1, k))",
)
section.claim(
    "Theorem 6.1, by Theorem 4.5",
    "Q == term(L - 2, ell - 2, s(0)) + side(1) + side(0)",
    law=law,
    given=["k <= D", "eps > 0"],
)

BRANCHES = "Here $o == 1$ for the left branch and $o == 0$ for the right."
section.claim(
    "Theorem 6.1, the sum in P_d, as printed",
    "Sum(C(L - d - t - 2, ell - 2), (t, d + o, k - d)) == C(L - 2*d - 1 - o, ell - 1)",
    given=["0 <= o <= 1", "1 <= d <= k"],
    words=f"{BRANCHES} On its own the step needs $ell >= 2$; inside the theorem it is harmless.",
    erratum="outside",
)
section.claim(
    "Theorem 6.1, the sum in P_d, corrected",
    "Sum(C(L - d - t - 2, ell - 2), (t, d + o, k - d)) == C(L - 2*d - 1 - o, ell - 1)",
    given=["0 <= o <= 1", "0 <= d <= k", "ell >= 2"],
)
section.claim(
    "Theorem 6.1, the sum in Q, as printed",
    "inner(d + o, z) == term(L - 2*d - 1 - o, ell - 1, z)",
    given=["0 <= o <= 1", "1 <= d <= k", "ell >= 2", "0 <= m <= L"],
    words=f"{BRANCHES} On its own the step lacks a boundary term, which is 0 inside the theorem.",
    erratum="outside",
)
section.claim(
    "Theorem 6.1, the sum in Q, corrected",
    "inner(d + o, z) == term(L - 2*d - 1 - o, ell - 1, z)"
    " - C(m, ell - 1)/C(L, ell)*Iverson(z >= ell - 1)*Iverson(L - 2*d - 1 - o >= m)",
    given=["0 <= o <= 1", "0 <= d <= k", "0 <= m <= L"],
)
section.claim(
    "Theorem 6.1, the sum in Q, inside the theorem",
    "inner(d + o, s(d)) == term(L - 2*d - 1 - o, ell - 1, s(d))",
    given=["0 <= o <= 1", "1 <= d <= k", "m >= 0", "2*k + m <= L"],
)

section.claim(
    "Remark 6.1",
    "P_0 + Sum(P_d + P_d', (d, 1, D)) == 1",
    given=["k <= D", "2*D <= L"],
    words="The probabilities add up to 1.",
)
section.claim(
    "Remark 6.1, the sum for any D",
    "C(L - 2, ell - 2) + Sum(2*C(L - d - 1, ell - 1) - C(L - 2*d - 2, ell - 1)"
    " - C(L - 2*d - 1, ell - 1), (d, 1, D))"
    " == C(L, ell) - 2*C(L - D - 1, ell) + C(L - 2*D - 2, ell)",
    given="0 <= D <= L",
    words="The last two terms vanish when $D >= k$, which is why the theorem needs that.",
)
section.claim(
    "Remark 6.1, last line, as printed",
    "C(L - 2, ell - 2) + 2*C(L - 1, ell - 1) - C(L - 2, ell - 1) == C(L, ell)",
    words="The upper indices of the last two terms should be $ell$.",
    erratum="copy",
)
section.claim(
    "Remark 6.1, last line, corrected",
    "C(L - 2, ell - 2) + 2*C(L - 1, ell) - C(L - 2, ell) == C(L, ell)",
)


@section.cases(
    "Example 6.1",
    on="10 points on a parabola, and 6 directions with small integer coordinates",
    words="Along the whole line the error vectors form a unimodal chain whose branches hold all "
    "$L$ objects. They are seldom equally long, so Theorem 6.1 does not cover this example.",
)
def line() -> eb.Cases:
    points = [(i, i * i - 20) for i in range(1, 11)]
    labels = [x + y > 1 / 2 for x, y in points]
    for a, b in permutations([1, 2, 3], 2):
        A = eb.data.ray(points, labels, weights=[2, 2, -1], direction=[a, b, 1], both_ways=True)
        graph = eb.Graph(A)
        is_path = graph.u[0] <= 2 and all(graph.p[i] == 1 >= graph.u[i] for i in range(1, A.D))
        yield {"a": a, "b": b}, (A.D, is_path), (A.L + 1, True)
