"""Part 2 of the slides. Families within one layer, and covers."""

from fractions import Fraction
from itertools import combinations

import exactbounds as eb

section = eb.Section("Frey 2013", "2", "The group-theoretic approach", given="1 <= ell <= L - 1")
section.let("k = L - ell", "threshold = ell/L*(m - eps*k)")
ball_layer = eb.overfitting(eb.family("ball-layer"))
interval_layer = eb.overfitting(eb.family("interval-layer"))

section.definition(
    "The central layer of a ball",
    "The algorithms within Hamming distance $r$ of a centre with $m$ errors "
    "that have $m$ errors too.",
)
section.let("printed = H(L, ell, m, threshold + floor(r/2))*Iverson(m >= eps*k)")
section.claim(
    "Formula (2), as printed",
    "Q == printed",
    law=ball_layer,
    given="0 < eps < 1",
    words="The control set holds only $k$ objects, so at least $m - k$ errors fall in training.",
    erratum="slip",
)
section.claim("Formula (2), corrected", "Q == printed*Iverson(m <= L - eps*ell)", law=ball_layer)
section.claim(
    "Formula (2), where the printed form is right",
    "Q == printed",
    law=ball_layer,
    given="m <= k",
)

section.definition(
    "A layer of an interval",
    "The algorithms that err on $m$ common objects and on exactly $rho$ of $r$ others.",
)
section.let(
    "overfits(t) = Iverson((m + rho - t)/k - t/ell >= eps)",
    "ways = C(m, i)*C(r, j)*C(L - m - r, ell - i - j)",
)
section.claim(
    "Formula (3), as printed",
    "Q == Sum(Sum(ways*overfits(i + Max(0, rho - r - j)), (j, 0, Min(r, ell - i))),"
    " (i, 0, Min(m, ell)))/C(L, ell)",
    law=interval_layer,
    given="0 < eps < 1",
    words="The sign of $j$ under the maximum is wrong, which makes the maximum always 0.",
    erratum="slip",
)
section.claim(
    "Formula (3), corrected",
    "Q == Sum(Sum(ways*overfits(i + Max(0, rho - r + j)), (j, 0, Min(r, ell - i))),"
    " (i, 0, Min(m, ell)))/C(L, ell)",
    law=interval_layer,
)


@section.cases(
    "Theorem (Frey, Tolstikhin), decomposition",
    on="all matrices with L <= 4 and at most 3 columns, every eps, every cut into two clusters",
    relation="<=",
    words="If a family is cut into clusters, its pessimistic $Q$ is at most the sum of theirs.",
)
def decomposition() -> eb.Cases:
    for case in eb.small_cases(L=4, D=3):
        first, *rest = case.A.columns()
        whole = case.law()
        for chosen in (c for size in range(len(rest)) for c in combinations(rest, size)):
            parts = [first, *chosen], [column for column in rest if column not in chosen]
            laws = [eb.SmallCase.of(" ".join(p), case.ell).law() for p in parts]
            for eps in case.thresholds:
                yield case.at(eps=eps, parts=parts), whole.Q(eps), sum(law.Q(eps) for law in laws)


@section.cases(
    "Theorem (Frey, Tolstikhin), cover",
    on="all sets of columns within one layer with L <= 4, every eps, each column removed in turn",
    relation="<=",
    words="Adding algorithms with the same number of errors to a cluster does not lower its $Q$.",
)
def cover() -> eb.Cases:
    for case in eb.small_cases(L=4, D=6):
        columns = case.A.columns()
        if len(columns) > 1 and len(set(map(case.n, case.A.masks))) == 1:
            whole = case.law()
            for part in combinations(columns, len(columns) - 1):
                law = eb.SmallCase.of(" ".join(part), case.ell).law()
                for eps in case.thresholds:
                    yield case.at(eps=eps, part=part), law.Q(eps), whole.Q(eps)


@section.cases(
    "Theorem (Frey, Tolstikhin), as recalled in part 3",
    on="the column 110 inside the columns 110 and 000, with ell = 2",
    relation="<=",
    words="When the theorem is recalled, the condition that a cover lies in one layer is left out.",
    erratum="slip",
)
def cover_across_layers() -> eb.Cases:
    cluster, whole = eb.SmallCase.of("110", ell=2), eb.SmallCase.of("110 000", ell=2)
    values = (case.law().Q("1/4") for case in (cluster, whole))
    yield whole.at(eps=Fraction(1, 4), cluster="110"), next(values), next(values)
