"""Section 1. The probability of overfitting."""

import exactbounds as eb

section = eb.Section("Vorontsov 2009", "1", "The probability of overfitting")

section.definition(
    "Formula (1.1)",
    "Empirical risk minimisation returns an algorithm with the fewest errors on the training set, "
    "which holds $ell$ of the $L$ objects. The other $k == L - ell$ form the control set.",
)
section.definition(
    "Overfitting",
    "The overfitting $delta$ is the control error rate of the chosen algorithm minus its training "
    "error rate. The method overfits when $delta >= eps$, for a threshold $eps > 0$.",
)


@section.cases(
    "The number of error vectors",
    on="all matrices with L <= 4 and at most 4 columns",
    relation="<=",
    words="A deterministic method returns at most $C(L, ell)$ distinct error vectors.",
)
def returned_vectors() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        chances = case.law().selection().values()
        yield case.at(), sum(p > 0 for p in chances), eb.C(case.A.L, case.ell)
