"""Chains and neighbourhoods, for the pessimistic method.

W(S, F, d) is the probability that S given objects lie in control and F others in training, and
that an algorithm with d errors among those S, besides the m common ones, overfits.
"""

import exactbounds as eb

section = eb.Section("Not in these two papers", "1", "Chains and neighbourhoods", show_proofs=True)
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "W(S, F, d) = C(L - S - F, ell - F)/C(L, ell)*H(L - S - F, ell - F, m, s(d))",
    "F(t) = Iverson(t < D)",
)

section.claim(
    "The unimodal chain, for every D",
    "Q == Sum(2*W(d, 1, d) - W(2*d, 1, d) - W(2*d + 1, 1, d), (d, 0, D - 1))"
    " + 2*W(D, 0, D) - W(2*D, 0, D)",
    law=eb.overfitting(eb.family("unimodal-chain")),
    words="Vorontsov's Theorem 6.1 needs $k <= D$. Two end terms remove that condition.",
)
section.claim(
    "The unimodal chain, with unequal branches",
    "Q == Sum(Sum(W(t + u, F(t) + Iverson(u < D'), Max(t, u)), (u, 0, D')), (t, 0, D))",
    law=eb.overfitting(eb.family("unimodal-chain", D2="D'")),
    words="The branches have the lengths $D$ and $D'$, as in Vorontsov's Example 6.1.",
)
section.claim(
    "The unit neighbourhood, with no sum",
    "Q == H(L, ell, m, s(1)) - W(0, D, 1) + W(0, D, 0)",
    law=eb.overfitting(eb.family("unit-neighborhood")),
    words="An algorithm with one extra error is chosen unless all $D$ objects are in training.",
)

neighborhood = eb.Family("errors(m), free(t, D)", where="t <= r")
section.claim(
    "The neighbourhood of radius 2",
    "Q == H(L, ell, m, s(2)) + W(0, D, 0) - W(0, D, 2) + D*(W(1, D - 1, 1) - W(1, D - 1, 2))",
    law=eb.overfitting(neighborhood.at(r=2)),
    words="The best algorithm, and all that add one or two errors to it on $D$ given objects.",
)
section.claim(
    "The neighbourhood of any radius",
    "Q == Sum(C(D, i)*W(i, D - i, Min(i, r)), (i, 0, D))",
    law=eb.overfitting(neighborhood),
    words="The same with up to $r$ added errors; $i$ of the $D$ objects are in control.",
)
