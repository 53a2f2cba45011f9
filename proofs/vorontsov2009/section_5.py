"""Section 5. The monotone chain."""

from itertools import pairwise, product

import exactbounds as eb

section = eb.Section("Vorontsov 2009", "5", "The monotone chain", given="1 <= ell <= L - 1")
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "P_d = C(L - d - 1, ell - 1)/C(L, ell)",
    "P_D = C(L - D, ell)/C(L, ell)",
    "long = Sum(P_d*H(L - d - 1, ell - 1, m, s(d)), (d, 0, k))",
    "short = Sum(P_d*H(L - d - 1, ell - 1, m, s(d)), (d, 0, D - 1)) + P_D*H(L - D, ell, m, s(D))",
)
chain = eb.family("monotone-chain")
law = eb.overfitting(chain, method="pessimistic")

section.definition(
    "Definition 5.1", "In a chain, consecutive error vectors are at Hamming distance 1."
)
section.definition(
    "Definition 5.2",
    "A chain is monotone when its algorithm $a_d$ has $m + d$ errors, for $0 <= d <= D$.",
)

section.claim("Theorem 5.1, case 1", "Q == long", law=law, given=["D >= k", "eps > 0"])
section.claim(
    "Theorem 5.1, case 2",
    "Q == short",
    law=law,
    given=["D < k", "eps > 0"],
    words="The last term is printed with $s_d$ for $s_D$.",
)
section.claim("Theorem 5.1, the chance of a_d", "P(d) == P_d", law=law, given="0 <= d < D")
section.claim("Theorem 5.1, the chance of a_D", "P(D) == P_D", law=law)

section.claim(
    "Theorem 5.1, case 1, with eps = 0 allowed",
    "Q == long",
    law=law,
    given=["D >= k", "eps >= 0"],
    words="The paper takes $eps > 0$. At $eps == 0$, $D == k$ and $m == ell$, "
    "the formula misses one split, on which $delta == 0$.",
    erratum="outside",
)
section.claim(
    "Theorem 5.1, case 2, for every D and eps",
    "Q == short",
    law=law,
    words="The second formula needs neither $D < k$ nor $eps > 0$, so it covers both cases.",
)

# The proof. The chain's objects are t[1..D], and a_d errs on the first d of them.
sets = eb.generating_sets(chain, method="pessimistic")
sets.add("t[1..d]", when="train(t[d+1]) * control(t[1..d])", d="0..D-1")
sets.add("t[1..D]", when="control(t[1..D])")

section.verdict("Theorem 5.1, identity (4.2)", sets.identity)
section.verdict("Theorem 5.1, Hypothesis 4.1", sets.hypothesis)
section.claim("Theorem 5.1, no a_d with d > k is chosen", "P(d) == 0", law=law, given="k < d <= D")
section.let(Q_sets=sets.Q)
section.claim(
    "Theorem 5.1, by Theorem 4.3",
    "Q_sets == short",
    law=law,
    words="The formula that these sets give.",
)

section.claim(
    "Remark 5.1, case 1",
    "Sum(P_d, (d, 0, k)) == 1",
    words="The probabilities add up to 1 when $D >= k$.",
)
section.claim(
    "Remark 5.1, the identity used",
    "C(L - D, ell) == Sum(C(n, ell - 1), (n, ell - 1, L - D - 1))",
    given="0 <= D <= L",
)
section.claim(
    "Remark 5.1, case 2",
    "Sum(P_d, (d, 0, D - 1)) + P_D == 1",
    given="0 <= D < k",
    words="The probabilities add up to 1 when $D < k$.",
)


@section.cases(
    "Example 5.1",
    on="10 points on a parabola, and 30 directions with small integer coordinates",
    words="Move the weights of a linear classifier with no errors along a ray. Unless two objects "
    "change sign at once, its error vectors form a monotone chain with $m == 0$. The directions "
    "to avoid lie in finitely many hyperplanes; the text calls them a finite set.",
)
def ray() -> eb.Cases:
    points = [(i, i * i - 20) for i in range(1, 11)]
    labels = [x + y > 1 / 2 for x, y in points]
    for a, b in product([-3, -2, -1, 1, 2, 3], repeat=2):
        if a != b:
            A = eb.data.ray(points, labels, weights=[2, 2, -1], direction=[a, b, 0])
            graph = eb.Graph(A)
            steps = [(edge.lower, edge.upper) for edge in graph.edges]
            yield {"a": a, "b": b}, (min(graph.layers), steps), (0, list(pairwise(range(A.D))))
