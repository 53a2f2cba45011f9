"""Part 1 of the slides. The setting and the classical bounds."""

import exactbounds as eb

section = eb.Section("Frey 2013", "1", "The setting", given=["1 <= ell <= L - 1", "0 <= m <= L"])
section.let("k = L - ell", "threshold = ell/L*(m - eps*k)")
single = eb.overfitting(eb.family("single"))

section.definition(
    "The error matrix, Q and EOF",
    "The columns are distinct, all splits are equally likely, $Q$ is the probability of "
    "$delta >= eps$, and EOF is the mean of $delta$.",
)
section.remark(
    "Uniform convergence",
    "Bounds from uniform convergence can be too large by a factor of $10**5$ to $10**9$.",
    reason="quoted from earlier work; the atherosclerosis example comes with no data",
)

LINEAR = "0 1 2 3 4 5 12 23 34 45 56 15 16 37"  # the objects on which each classifier errs


@section.cases(
    "Example, linear classifiers",
    on="the printed columns; the slides do not give the 10 points",
    words="The lowest layers hold 1, 5 and 8 error vectors, and each vector above the lowest "
    "adds one error to another.",
)
def linear_classifiers() -> eb.Cases:
    columns = [[str(x) in errors for x in range(1, 11)] for errors in LINEAR.split()]
    graph = eb.Graph(eb.ErrorMatrix.from_columns(columns))
    yield {}, [len(layer) for layer in graph.layers.values()], [1, 5, 8]
    yield {}, [a for a, p in graph.p.items() if p == 0], [0]


section.claim(
    "Theorem, one algorithm",
    "Q == Sum(C(m, s)*C(L - m, ell - s)/C(L, ell), (s, 0, floor(threshold)))",
    law=single,
    given="0 < eps < 1",
)
section.claim("The EOF of one algorithm", "EOF == 0", law=single)

SMALL = "all matrices with L <= 4 and at most 4 columns, every eps"


@section.cases(
    "Theorem (Vapnik and Chervonenkis), the union bound",
    on=SMALL + ", all three methods",
    relation="<=",
    words="$Q$ is at most the sum over the algorithms of $H(L, ell, m, ell/L*(m - eps*k))$, each "
    'with its own $m$. The slide prints "much less than" where "at most" is proved.',
)
def union_bound() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        union = eb.bounds.union(case.A, case.ell)
        for method in "pessimistic", "optimistic", "randomized":
            law = case.law(method)
            for eps in case.thresholds:
                yield case.at(eps=eps, method=method), law.Q(eps), union.Q(eps)


@section.cases(
    "Theorem (Vapnik and Chervonenkis), the largest tail",
    on=SMALL,
    relation="<=",
    words="That sum is at most the number of algorithms times the largest such tail over all $m$.",
)
def largest_tail() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        union, vc = eb.bounds.union(case.A, case.ell), eb.bounds.vc(case.A, case.ell)
        for eps in case.thresholds:
            yield case.at(eps=eps), union.Q(eps), vc.Q(eps)
