"""Bundles and nets, for the pessimistic method. Frey treats them for the randomized one."""

import exactbounds as eb

section = eb.Section("Not in these two papers", "3", "Bundles and nets", show_proofs=True)
section.let(
    "k = L - ell",
    "s(d) = ell/L*(m + d - eps*k)",
    "W(S, F, d) = C(L - S - F, ell - F)/C(L, ell)*H(L - S - F, ell - F, m, s(d))",
    "F(t) = Iverson(t < D)",
)

section.claim(
    "The bundle of h chains",
    "Q == H(L, ell, m, s(0)) + Sum(Sum((-1)**i*C(h, i)*(W(d*i, 0, d - 1) - W(d*i, 0, d)),"
    " (i, 1, h)), (d, 1, D))",
    law=eb.overfitting(eb.family("chain-bundle")),
    words="At least $d$ extra errors are made when some chain starts with $d$ control objects.",
    expect="checked",
)
section.claim(
    "The bundle of three chains",
    "Q == Sum(Sum(Sum(W(t + u + v, F(t) + F(u) + F(v), Max(t, u, v)), (v, 0, D)), (u, 0, D)),"
    " (t, 0, D))",
    law=eb.overfitting(eb.family("chain-bundle", h=3)),
)
section.claim(
    "The monotone net with h = 2",
    "Q == Sum((Min(d, 2*D - 2 - d) + 1)*W(d, 2, d), (d, 0, 2*D - 2))"
    " + 2*Sum(W(d, 1, d), (d, D, 2*D - 1)) + W(2*D, 0, 2*D)",
    law=eb.overfitting(eb.family("monotone-net", h=2)),
)
section.claim(
    "The monotone net with h = 3",
    "Q == Sum(Sum(Sum(W(t + u + v, F(t) + F(u) + F(v), t + u + v), (v, 0, D)), (u, 0, D)),"
    " (t, 0, D))",
    law=eb.overfitting(eb.family("monotone-net", h=3)),
)
section.claim(
    "The chances of a long monotone net",
    "Sum(C(d + h - 1, h - 1)*C(L - d - h, ell - h), (d, 0, k)) == C(L, ell)",
    given=["1 <= h <= ell <= L - 1"],
    words="For $D > k$, the terms count the splits on which $d$ extra errors are made.",
)
section.claim(
    "The unimodal net with h = 2",
    "Q == Sum(Sum(Sum(Sum(W(t + t' + u + u', F(t) + F(t') + F(u) + F(u'), Max(t, t') + Max(u, u')),"
    " (u', 0, D)), (u, 0, D)), (t', 0, D)), (t, 0, D))",
    law=eb.overfitting(eb.family("unimodal-net", h=2)),
)
section.claim(
    "The truncated monotone net with h = 2",
    "Q == Sum(Sum(W(t + u, F(t) + F(u), Min(n, t + u)), (u, 0, D)), (t, 0, D))",
    law=eb.overfitting(eb.family("monotone-net", h=2, layers="n")),
    words="Only the algorithms with at most $m + n$ errors are kept.",
)
section.claim(
    "The truncated monotone net with h = 2, for n < D",
    "Q == H(L, ell, m, s(n)) + Sum((d + 1)*(W(d, 2, d) - W(d, 2, n)), (d, 0, n - 1))",
    law=eb.overfitting(eb.family("monotone-net", h=2, layers="n")),
    given="n < D",
)
