"""Section 7. The unit neighbourhood of the best algorithm."""

import exactbounds as eb

section = eb.Section("Vorontsov 2009", "7", "The unit neighbourhood", given="1 <= ell <= L - 1")
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "P_0 = C(L - D, k)/C(L, k)",
    "P_d = C(L - d, k - 1)/C(L, k)",
    "printed = P_0*H(L - D, ell - D, m, s(0)) + Sum(P_d*H(L - d, ell - d + 1, m, s(1)), (d, 1, D))",
)
neighborhood = eb.family("unit-neighborhood")
law = eb.overfitting(neighborhood, method="pessimistic")

section.definition(
    "Definition 7.1",
    "The unit neighbourhood is an algorithm with $m$ errors, and $D$ distinct others "
    "that each add one error to it.",
)

section.claim(
    "Theorem 7.1, with the printed rule for ties",
    "Q == printed",
    law=eb.overfitting(neighborhood, method="optimistic"),
    given="eps > 0",
    words="The theorem gives ties to the lowest index, and so always returns the best algorithm. "
    "Its proof and its formula are for the pessimistic method.",
    erratum="slip",
)
section.claim(
    "Theorem 7.1",
    "Q == printed",
    law=law,
    given="eps > 0",
    words="For the pessimistic method, with the remaining ties to the lowest index.",
)
section.claim("Theorem 7.1, the chance of a_0", "P(0) == P_0", law=law)
section.claim("Theorem 7.1, the chance of a_d", "P(d) == P_d", law=law, given="1 <= d <= D")

# The proof. The algorithm a_d errs on the object t[d].
sets = eb.generating_sets(neighborhood, method="pessimistic")
sets.add("", when="train(t[1..D])")
sets.add("t[d]", when="train(t[1..d-1]) * control(t[d])", d="1..D")

section.verdict("Theorem 7.1, identity (4.2)", sets.identity)
section.verdict("Theorem 7.1, Hypothesis 4.1", sets.hypothesis)
section.let(Q_sets=sets.Q)
section.claim(
    "Theorem 7.1, by Theorem 4.3",
    "Q_sets == printed",
    law=law,
    words="The formula that these sets give.",
)

section.claim(
    "Remark 7.1",
    "P_0 + Sum(P_d, (d, 1, D)) == 1",
    given="0 <= D <= L",
    words="The probabilities add up to 1.",
)
section.claim(
    "Remark 7.1, the identity used",
    "Sum(C(L - d, k - 1), (d, 1, D)) == C(L, k) - C(L - D, k)",
    given="0 <= D <= L",
)
