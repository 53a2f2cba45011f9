"""Part 2 of the slides. The three methods, and Figure 1."""

from fractions import Fraction

import exactbounds as eb

section = eb.Section("Frey 2013", "2", "The group-theoretic approach")
SMALL = "all matrices with L <= 4 and at most 4 columns, every eps"

section.definition(
    "The pessimistic method",
    "Among the algorithms with the fewest training errors, take one with most errors overall.",
)
section.definition(
    "The randomized method",
    "Take each algorithm with the fewest training errors with equal weight, and average over "
    "that choice too. The weights lie between 0 and 1; the slide says that they are 0 or 1.",
)


@section.cases(
    "The optimistic method, as printed",
    on="the columns 100 and 011, with ell = 1",
    words="The slide takes the fewest errors overall among all algorithms. That choice ignores "
    "the training set, and need not have the fewest training errors.",
    erratum="slip",
)
def optimistic_as_printed() -> eb.Cases:
    case = eb.SmallCase.of("100 011", ell=1)
    for X in case.splits:
        chosen = min(case.A.masks, key=case.n)
        yield case.at(training=f"row {X[0]}"), case.n(chosen, X), case.n(case.minimisers(X)[0], X)


@section.cases(
    "The optimistic method, corrected",
    on=SMALL,
    words="Take the fewest errors overall among the algorithms with the fewest training errors.",
)
def optimistic() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        deltas = [case.delta(min(case.minimisers(X), key=case.n), X) for X in case.splits]
        law = case.law("optimistic")
        for eps in case.thresholds:
            yield case.at(eps=eps), Fraction(sum(d >= eps for d in deltas), len(deltas)), law.Q(eps)


@section.cases(
    "The order of the three methods",
    on=SMALL,
    relation="<=",
    words="The optimistic $Q$ is at most the randomized one, and that at most the pessimistic one.",
)
def order() -> eb.Cases:
    for case in eb.small_cases(L=4, D=4):
        low, middle, high = (
            case.law(method) for method in ("optimistic", "randomized", "pessimistic")
        )
        for eps in case.thresholds:
            yield case.at(eps=eps), low.Q(eps), middle.Q(eps)
            yield case.at(eps=eps), middle.Q(eps), high.Q(eps)


@section.cases(
    "Figure 1",
    on="eps from 0 to 1/4, in steps of 1/120",
    relation="<",
    words="For the monotone chain with $L == 100$, $ell == 60$, $D == 40$ and $m == 20$, the "
    "randomized curve lies strictly between the other two. Our copy has a small l for $L$.",
)
def figure_1() -> eb.Cases:
    chain = eb.family("monotone-chain", L=100, m=20, D=40)
    low, middle, high = (
        eb.overfitting(chain, 60, method) for method in ("optimistic", "randomized", "pessimistic")
    )
    for eps in (Fraction(i, 120) for i in range(31)):
        yield {"eps": eps}, low.Q(eps), middle.Q(eps)
        yield {"eps": eps}, middle.Q(eps), high.Q(eps)
