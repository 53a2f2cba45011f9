"""Section 8. A pair of algorithms."""

import exactbounds as eb

section = eb.Section(
    "Vorontsov 2009",
    "8",
    "A pair of algorithms",
    given=["1 <= ell <= L - 1", "m0 >= 0", "0 <= m1 <= m2", "m0 + m1 + m2 <= L"],
)
section.let(
    "k = L - ell",
    "s(n) = ell/L*(m0 + n - eps*k)",
    "ways = C(m0, s0)*C(m1, s1)*C(m2, s2)*C(L - m0 - m1 - m2, ell - s0 - s1 - s2)/C(L, ell)",
    "overfits = Iverson(s1 < s2)*Iverson(s0 + s1 <= s(m1))"
    " + Iverson(s1 >= s2)*Iverson(s0 + s2 <= s(m2))",
    "printed = Sum(Sum(Sum(ways*overfits, (s2, 0, m2)), (s1, 0, m1)), (s0, 0, m0))",
    "chance = C(m1, s1)*C(m2, s2)*C(L - m1 - m2, ell - s1 - s2)/C(L, ell)",
    "tail(z) = H(L - m1 - m2, ell - s1 - s2, m0, z)",
    "P_1 = Sum(Sum(Iverson(s1 < s2)*chance, (s2, 0, m2)), (s1, 0, m1))",
    "P_2 = Sum(Sum(Iverson(s1 >= s2)*chance, (s2, 0, m2)), (s1, 0, m1))",
)
law = eb.overfitting(eb.family("pair"), method="pessimistic")

section.claim("Theorem 8.1, formula (8.1)", "Q == printed", law=law, given="0 <= eps < 1")

# The proof. Only a_1 errs on the block U1, and only a_2 on U2. The paper gives ties to a_2,
# and we give them to the earlier block, so U2 comes first.
pair = eb.Family(
    "errors(m0), free(U2, m2), free(U1, m1)", where="U1 == m1 and U2 == 0 or U1 == 0 and U2 == m2"
)
sets = eb.generating_sets(pair, method="pessimistic", given="m1 <= m2")
SUBSETS = "exactly(U1, s1) * exactly(U2, s2), (s2, 0, m2), (s1, 0, m1)"
sets.add("U1", when=f"Sum(Iverson(s1 < s2) * {SUBSETS})")
sets.add("U2", when=f"Sum(Iverson(s1 >= s2) * {SUBSETS})")

section.verdict("Theorem 8.1, identity (4.2)", sets.identity)
section.verdict(
    "Theorem 8.1, Hypothesis 4.2",
    sets.hypothesis,
    words="The first algorithm is chosen when training holds fewer of its own errors than of "
    'the second one. The prose says "more"; the formulas are right.',
)
section.claim("Theorem 8.1, the chance of a_1", "P(m1, 0) == P_1", law=law, given="m1 < m2")
section.claim("Theorem 8.1, the chances add up to 1", "P_1 + P_2 == 1")

section.let(
    "with_tails = Sum(Sum(Iverson(s1 < s2)*chance*tail(s(m1) - s1), (s2, 0, m2)), (s1, 0, m1))"
    " + Sum(Sum(Iverson(s1 >= s2)*chance*tail(s(m2) - s2), (s2, 0, m2)), (s1, 0, m1))",
    Q_sets=sets.Q,
)
section.claim(
    "Theorem 8.1, by Theorem 4.5", "Q_sets == with_tails", words="The formula that these sets give."
)
section.claim(
    "Formula (8.2)",
    "tail(z) == Sum(Iverson(s0 <= z)*C(m0, s0)*C(L - m0 - m1 - m2, ell - s0 - s1 - s2)"
    "/C(L - m1 - m2, ell - s1 - s2), (s0, 0, m0))",
    given="0 <= ell - s1 - s2 <= L - m1 - m2",
)
section.claim("Theorem 8.1, last step", "with_tails == printed")
section.claim(
    "Remark 8.1",
    "ways == ways*Iverson(0 <= ell - s0 - s1 - s2 <= L - m0 - m1 - m2)",
    words="A binomial outside its range is 0, so this bracket changes nothing.",
)
