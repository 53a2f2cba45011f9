"""The mean overfitting in closed form, and the limits as L grows."""

from fractions import Fraction
from itertools import product

import exactbounds as eb

section = eb.Section("Not in these two papers", "4", "Means and limits", show_proofs=True)
section.let("k = L - ell", "chain = 1/(ell + 1)*(1 - C(L - D, ell + 1)/C(L, ell + 1))")
chain = eb.overfitting(eb.family("monotone-chain"))

section.claim(
    "The mean for the long monotone chain",
    "EOF == 1/(ell + 1)",
    law=chain,
    given="D >= k",
    words="The pessimistic mean of $delta$ does not depend on $m$.",
)
section.claim("The mean for any monotone chain", "EOF == chain", law=chain)
section.claim(
    "The mean for the unimodal chain",
    "EOF == Sum(2*C(L - d, ell) - C(L - 2*d, ell), (d, 1, D))/(k*C(L, ell))",
    law=eb.overfitting(eb.family("unimodal-chain")),
)
section.claim(
    "The mean for the unit neighbourhood",
    "EOF == 1/k*(1 - C(L - D, k)/C(L, k))",
    law=eb.overfitting(eb.family("unit-neighborhood")),
)
section.claim(
    "The mean for the monotone net",
    "EOF == h*chain",
    law=eb.overfitting(eb.family("monotone-net")),
    words="Each of the $h$ dimensions adds the mean of one chain.",
)
section.claim(
    "The mean for the cube",
    "EOF == 1/2",
    law=eb.overfitting(eb.family("cube"), method="randomized"),
    words="For the randomized method.",
)

section.claim(
    "The chances of the monotone chain fall geometrically",
    "(L - d - 1)*P(d + 1) == (k - d)*P(d)",
    law=chain,
    given="0 <= d < D - 1",
    words="The first is $ell/L$, and the ratio tends to $1 - x$ as $L$ grows with $ell/L == x$.",
)


@section.cases(
    "The limit for the monotone chain",
    on="D = 6, m = 3, x = 1/5, 1/2 and 4/5, and L = 100 to 100,000",
    relation="<=",
    words="As $L$ grows with $ell/L == x$, the algorithm with $t$ extra errors is chosen with a "
    "probability within $2/L$ of $x**Iverson(t < D)*(1 - x)**t$: a geometric law, cut off at $D$.",
)
def geometric() -> eb.Cases:
    for x, L in product(map(Fraction, ["1/5", "1/2", "4/5"]), [100, 1000, 10_000, 100_000]):
        law = eb.overfitting(eb.family("monotone-chain", L=L, m=3, D=6), x * L)
        for (t,), chance in law.selection().items():
            yield (
                {"x": x, "L": L, "t": t},
                abs(chance - x ** (t < 6) * (1 - x) ** t),
                Fraction(2, L),
            )


@section.cases(
    "How fast the limits are approached",
    on="Vorontsov's chains and neighbourhood with D = 4, m = 3 and ell/L = 2/5, "
    "all three methods, L = 100 to 100,000",
    relation="<=",
    words="The law of the extra errors differs from its limit by less than $2/L$ at each point.",
)
def limits() -> eb.Cases:
    for name in "monotone-chain", "unimodal-chain", "unit-neighborhood":
        for method in "pessimistic", "optimistic", "randomized":
            family = eb.family(name, m=3, D=4)
            limit = eb.overfitting(family, method=method).limit("2/5").extra_errors()
            for L in 100, 1000, 10_000, 100_000:
                joint = eb.overfitting(family.at(L=L), 2 * L // 5, method).joint()
                for d in range(5):
                    exact = sum(p for cell, p in joint.items() if sum(cell) == 3 + d)
                    case = {"family": name, "method": method, "L": L, "d": d}
                    yield case, abs(exact - eb.evaluate(limit, d=d)), Fraction(2, L)
