"""Part 3 of the slides. The table of ball layers, the cluster bound and its experiment."""

from fractions import Fraction
from itertools import combinations

import exactbounds as eb

section = eb.Section("Frey 2013", "3", "Splitting by the number of errors", "1 <= ell <= L - 1")
section.let("k = L - ell")

# r: the size of the ball layer, the size of the random set, and the two last columns.
TABLE = {
    2: (401, 2, "0.079", "0.320"),
    4: (35_501, 7, "0.160", "0.400"),
    6: (1_221_101, 39, "0.240", "0.400"),
    8: (20_413_001, 378, "0.319", "0.400"),
}
ROWS = "the four rows, with L = 50, ell = 25 and m = 10"
BALLS = {r: eb.family("ball-layer", L=50, m=10, r=r) for r in TABLE}


@section.cases("The table of ball layers, the sizes", on=ROWS, words="The sizes are as printed.")
def sizes() -> eb.Cases:
    return (({"r": r}, BALLS[r].size, row[0]) for r, row in TABLE.items())


@section.cases(
    "The table of ball layers, as labelled",
    on=ROWS,
    words="The last column is labelled as the $eps$ at which $Q == 1/2$, which is the median of "
    "$delta$. It is not, and the column labelled EOF is not the mean.",
    erratum="slip",
)
def as_labelled() -> eb.Cases:
    for r, row in TABLE.items():
        yield {"r": r}, eb.overfitting(BALLS[r], 25).quantile("1/2"), Fraction(row[3])


@section.cases(
    "The table of ball layers, relabelled",
    on=ROWS,
    relation="<=",
    words="The column labelled EOF is within 0.001 of the median, for the ball layer and for the "
    "random set. The last column is the largest $eps$ with $Q >= 1/100$. So the conclusion "
    "stands: a few unrelated algorithms overfit as much as thousands of similar ones.",
)
def relabelled() -> eb.Cases:
    for r, (_, n, median, last) in TABLE.items():
        similar = eb.overfitting(BALLS[r], 25)
        unrelated = eb.random_subset(eb.family("layer", L=50, m=10), n, 25, replace=True)
        for law in similar, unrelated:
            yield {"r": r}, abs(law.quantile("1/2") - Fraction(median)), Fraction(1, 1000)
        yield {"r": r}, abs(similar.quantile("0.99") - Fraction(last)), 0


section.let(
    "ell_i = ell - u",
    "k_i = k - q",
    "L_i = L - u - q",
    "eps_i = L_i/(ell_i*k_i)*ell*k/L*eps + (1 - ell*L_i/(L*ell_i))*m/k_i - q/k_i",
)
section.claim(
    "The cluster bound, the threshold eps_i",
    "ell_i/L_i*(m - q - eps_i*k_i) == ell/L*(m - eps*k)",
    given=["0 <= u < ell", "0 <= q < k"],
    words="On the neutral objects of a cluster, $eps_i$ allows as many training errors as $eps$ "
    "does on the whole sample.",
)


@section.cases(
    "The cluster bound, as printed",
    on="the columns 000 and 001, with ell = 2 and eps = 1/2",
    relation="<=",
    words="The threshold $eps_i$ divides by $ell_i*k_i$, so the term of a cluster with "
    "$k_i == 0$ has no value. It cannot be left out either.",
    erratum="slip",
)
def without_undefined_terms() -> eb.Cases:
    case, eps = eb.SmallCase.of("000 001", ell=2), Fraction(1, 2)
    graph, terms = eb.Graph(case.A), eb.bounds.cluster(case.A, 2, clusters=[]).contribution(eps)
    defined = [terms[a,] for a in graph.u if graph.u[a] < 2 and graph.q[a] < 1]
    yield case.at(eps=eps), case.law().Q(eps), sum(defined)


@section.cases(
    "The cluster bound, corrected",
    on="all matrices with L <= 4 and at most 4 columns, every eps, each pair or layer as a cluster",
    relation="<=",
    words="Let a cluster's term be the share of splits with its common generating objects in "
    "training, its common prohibiting objects in control, and a member of its cover that "
    "overfits. This always has a value, and the pessimistic $Q$ is at most the sum of the terms.",
)
def count_form() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        exact, layers = case.law(), eb.Graph(case.A).layers.values()
        pairs = [[list(pair)] for layer in layers for pair in combinations(layer, 2)]
        for clusters in list(layers), *pairs:
            bound = eb.bounds.cluster(case.A, case.ell, clusters=clusters)
            for eps in case.thresholds:
                yield case.at(eps=eps, clusters=clusters), exact.Q(eps), bound.Q(eps)


PAIR = "the columns 0001 and 0010 as one cluster, with ell = 1 and eps = 1/3"


@section.cases(
    "The table of 11 tasks, the column SS",
    on=PAIR,
    relation="<=",
    words="The column is offered as the cluster bound. The author's published program departs "
    "from that theorem, by its own account heuristically: it takes the largest $u$ in a cluster, "
    "forms $q$ from the union of its errors, has the sign of formula (3), and puts the number of "
    "common errors for $m$ in $eps_i$. Its term for a cluster is at most its $P_i$, which can "
    "fall below $Q$. We do not know that this version of the program made the table.",
    erratum="secondary",
)
def the_program() -> eb.Cases:
    case, eps = eb.SmallCase.of("0001 0010", ell=1), Fraction(1, 3)
    u = max(eb.Graph(case.A).u.values())
    q = eb.Graph(eb.SmallCase.of("0001 0010 0011", ell=1).A).q[2]
    P_i = Fraction(eb.C(4 - u - q, 1 - u), eb.C(4, 1))
    yield case.at(eps=eps), case.law().Q(eps), P_i


section.remark(
    "The table of 11 tasks",
    "The mean overfitting and five bounds, for linear classifiers on 11 public data sets.",
    reason="an experiment on data that are not bundled; `exactbounds experiment uci` repeats it",
)
