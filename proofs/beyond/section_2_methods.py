"""The optimistic and randomized methods on Vorontsov's families, and the gap between methods."""

from fractions import Fraction

import exactbounds as eb

section = eb.Section(
    "Not in these two papers", "2", "The optimistic and randomized methods", show_proofs=True
)
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "W(S, F, d) = C(L - S - F, ell - F)/C(L, ell)*H(L - S - F, ell - F, m, s(d))",
    "F(t) = Iverson(t < D)",
)

for name in "single", "monotone-chain", "unimodal-chain", "unit-neighborhood":
    section.claim(
        f"The optimistic method, {name}",
        "Q == H(L, ell, m, s(0))",
        law=eb.overfitting(eb.family(name), method="optimistic"),
        words="The best algorithm is always chosen.",
    )

section.claim(
    "The randomized method, single",
    "Q == H(L, ell, m, s(0))",
    law=eb.overfitting(eb.family("single"), method="randomized"),
)
section.claim(
    "The randomized method, monotone-chain",
    "Q == Sum(Sum(W(t, 1, d)/(t + 1), (d, 0, t)), (t, 0, D - 1))"
    " + Sum(W(D, 0, d), (d, 0, D))/(D + 1)",
    law=eb.overfitting(eb.family("monotone-chain"), method="randomized"),
    words="Frey's thesis has this and the next formula in another arrangement.",
)
section.claim(
    "The randomized method, unimodal-chain",
    "Q == Sum(Sum((W(t + u, F(t) + F(u), 0) + 2*Sum(W(t + u, F(t) + F(u), d), (d, 1, t)))"
    "/(t + u + 1), (u, 0, D)), (t, 0, D))",
    law=eb.overfitting(eb.family("unimodal-chain"), method="randomized"),
)
section.claim(
    "The randomized method, unit-neighborhood",
    "Q == H(L, ell, m, s(1))"
    " + (W(-1, 0, 0) - W(-1, 0, 1) - W(-1, D + 1, 0) + W(-1, D + 1, 1))/(D + 1)",
    law=eb.overfitting(eb.family("unit-neighborhood"), method="randomized"),
    words="This too needs no sum.",
)

section.let(
    "chance = C(m1, i)*C(m2, j)*C(L - m1 - m2, ell - i - j)/C(L, ell)",
    "tail(n, e) = H(L - m1 - m2, ell - i - j, m0, ell/L*(m0 + n - eps*k) - e)",
)
section.claim(
    "The optimistic method, pair",
    "Q == Sum(Sum(chance*(Iverson(i <= j)*tail(m1, i) + Iverson(i > j)*tail(m2, j)),"
    " (j, 0, m2)), (i, 0, m1))",
    law=eb.overfitting(eb.family("pair"), method="optimistic"),
    given="m1 <= m2",
    words="Ties now go to the first algorithm.",
)
section.claim(
    "The randomized method, pair",
    "Q == Sum(Sum(chance*((Iverson(i < j) + Iverson(i == j)/2)*tail(m1, i)"
    " + (Iverson(i > j) + Iverson(i == j)/2)*tail(m2, j)), (j, 0, m2)), (i, 0, m1))",
    law=eb.overfitting(eb.family("pair"), method="randomized"),
    words="Ties are shared equally.",
)

chain = eb.family("monotone-chain")
pessimistic, randomized = eb.overfitting(chain), eb.overfitting(chain, method="randomized")
section.claim(
    "The gap in the mean",
    "EOF == 1/(2*(ell + 1))*(1 - C(L - D, ell + 1)/C(L, ell + 1))",
    law=randomized,
    words="On the monotone chain the optimistic mean of $delta$ is 0, and the randomized one is "
    "exactly half of the pessimistic one.",
)
section.claim(
    "How fast the gap in the mean closes",
    "EOF <= 1/(ell + 1)",
    law=pessimistic,
)


@section.cases(
    "How fast the gap in Q closes",
    on="L = 50, 100, 200, 400, 800 and 1600, every eps from 0 to 8 over the root of L",
    relation="<",
    words="Vorontsov expects the two extreme methods to meet quickly. For the monotone chain with "
    "$ell == k == D$ and $m == L/5$, the largest gap between their $Q$ stays between "
    "$6/(5*sqrt(L))$ and $7/(5*sqrt(L))$.",
)
def gap() -> eb.Cases:
    for L in 50, 100, 200, 400, 800, 1600:
        family = chain.at(L=L, m=L // 5, D=L // 2)
        high, low = (eb.overfitting(family, L // 2, m) for m in ("pessimistic", "optimistic"))
        steps = (Fraction(2 * i, L) for i in range(L) if i * i <= 16 * L)
        square = L * max(high.Q(eps) - low.Q(eps) for eps in steps) ** 2
        yield {"L": L}, Fraction(6, 5) ** 2, square
        yield {"L": L}, square, Fraction(7, 5) ** 2
