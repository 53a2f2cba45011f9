"""Section 2. The weak probability axiom, and one algorithm."""

from fractions import Fraction

import exactbounds as eb

section = eb.Section(
    "Vorontsov 2009", "2", "The weak probability axiom", given=["1 <= ell <= L - 1", "0 <= m <= L"]
)
section.let("k = L - ell", "threshold = ell/L*(m - eps*k)", "delta(s) = (m - s)/k - s/ell")
single = eb.overfitting(eb.family("single"))

section.definition(
    "Formula (2.1)",
    "All $C(L, ell)$ splits are equally likely, and $Q$ is the share of them with $delta >= eps$.",
)
section.claim(
    "The support of h",
    "h(L, ell, m, s) == 0",
    given="s < Max(0, m - k) or s > Min(m, ell)",
)
section.claim("The mass of h", "Sum(h(L, ell, m, s), (s, Max(0, m - k), Min(m, ell))) == 1")
section.claim(
    "The distribution function H",
    "H(L, ell, m, z) == Sum(h(L, ell, m, s), (s, Max(0, m - k), floor(z)))",
)

section.claim(
    "Lemma 2.1, the training errors",
    "joint(s, m - s) == h(L, ell, m, s)",
    law=single,
    words="An algorithm with $m$ errors makes $s$ of them in training with this probability.",
)
section.claim("Lemma 2.1, formula (2.2)", "Q == H(L, ell, m, threshold)", law=single)
section.claim(
    "Lemma 2.1, from the definition",
    "Sum(h(L, ell, m, s)*Iverson(delta(s) >= eps), (s, 0, m)) == H(L, ell, m, threshold)",
)

section.claim(
    "Remark 2.1",
    "Iverson(delta(s) >= eps) == Iverson(s <= floor(threshold))",
    words="The largest number of training errors at which $delta$ is at least $eps$. "
    'The text says "exceeds".',
)

section.claim(
    "Remark 2.2, the mean of delta",
    "Sum(delta(s)*h(L, ell, m, s), (s, 0, m)) == 0",
)
section.claim(
    "Remark 2.2, the variance of delta",
    "Sum(delta(s)**2*h(L, ell, m, s), (s, 0, m)) == m*(L - m)/(ell*k*(L - 1))",
    words="The variance tends to 0 as $ell$ and $k$ grow. By Chebyshev's inequality so does "
    "the right side of (2.2): this is the law of large numbers that the remark states.",
)
section.claim(
    "Remark 2.2, a rate",
    "H(L, ell, m, threshold) <= exp(-2*eps**2*ell*k**2/(L*(k + 1)))",
    given="eps > 0",
    words="The remark gives no rate. This one is Serfling's inequality.",
    expect="checked",
)

section.claim(
    "Remark 2.3, the tail falls in m",
    "H(L, ell, m + 1, s) <= H(L, ell, m, s)",
    given="m < L",
    words="This is what lets (2.2) be inverted.",
)


@section.cases(
    "Remark 2.3",
    on="all L <= 10, ell and m, and the levels 1/20, 1/5 and 1/2",
    relation="<=",
    words="Having seen $s$ training errors, let $M$ be the largest $m$ with "
    "$H(L, ell, m, s) > eta$. Then the true $m$ exceeds $M$ with probability at most $eta$.",
)
def confidence() -> eb.Cases:
    for L in range(2, 11):
        for ell in range(1, L):
            for eta in Fraction(1, 20), Fraction(1, 5), Fraction(1, 2):
                M = [
                    max(m for m in range(L + 1) if eb.H(L, ell, m, s) > eta) for s in range(ell + 1)
                ]
                for m in range(L + 1):
                    missed = sum(eb.h(L, ell, m, s) for s in range(ell + 1) if m > M[s])
                    yield {"L": L, "ell": ell, "m": m, "eta": eta}, missed, eta


section.claim(
    "Remark 2.4, as printed",
    "Sum(C(ell, s)*(m/L)**s*(1 - m/L)**(s - ell), (s, 0, ell)) == 1",
    given="m < L",
    words="The binomial terms that approximate $h(L, ell, m, s)$ must add up to 1. "
    "The exponent is printed as $s - ell$.",
    erratum="slip",
)
section.claim(
    "Remark 2.4, corrected",
    "Sum(C(ell, s)*x**s*(1 - x)**(ell - s), (s, 0, ell)) == 1",
    words="The exponent is $ell - s$; here $x$ stands for $m/L$.",
)
section.claim(
    "Remark 2.4, when it is accurate",
    "Sum((s - ell*m/L)**2*h(L, ell, m, s), (s, 0, m)) == ell*m/L*(1 - m/L)*k/(L - 1)",
    words="The variance is that of the binomial law times $k/(L - 1)$. So large sizes are not "
    "enough: $ell/L$ must be small too.",
)
