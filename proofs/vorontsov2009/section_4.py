"""Section 4. General formulas, from generating and prohibiting sets."""

from collections.abc import Iterator
from typing import Any

import exactbounds as eb

section = eb.Section("Vorontsov 2009", "4", "General formulas", given="1 <= ell <= L - 1")
section.let("k = L - ell")
SMALL = "all matrices with L <= 4 and at most 4 columns, both deterministic methods"


def systems() -> Iterator[tuple[eb.SmallCase, Any, Any]]:
    """Each small case with its law and a system of sets that was found for it."""
    for case in eb.small_cases(L=4, D=4):
        for method in "pessimistic", "optimistic":
            sets = case.sets(method)
            yield case, case.law(method), sets


section.definition(
    "Hypothesis 4.1, formula (4.1)",
    "Each algorithm has two disjoint sets of objects, and is chosen exactly when the generating "
    "one lies in training and the prohibiting one in control. The other objects are neutral.",
)


@section.cases(
    "Hypothesis 4.1 is a restriction",
    on="the columns 0000 and 0011, with ell = 2",
    words="For some matrices no such sets exist.",
)
def restriction() -> eb.Cases:
    case = eb.SmallCase.of("0000 0011", ell=2)
    yield case.at(), case.sets().is_simple, False


@section.cases(
    "Lemma 4.1, identity (4.2)",
    on=SMALL,
    words="On every split the indicators that each algorithm is chosen add up to 1.",
)
def partition() -> eb.Cases:
    for case, _, sets in systems():
        for X in map(set, case.splits):
            chosen = [t for t in sets if X.issuperset(t.train) and X.isdisjoint(t.control)]
            yield case.at(X=sorted(X)), sum(term.coefficient for term in chosen), 1


@section.cases(
    "Lemma 4.2",
    on=SMALL + ", where Hypothesis 4.1 holds",
    words="Under Hypothesis 4.1, $P_a == C(L_a, ell_a)/C(L, ell)$, where $L_a$ objects are "
    "neutral and $ell_a$ of them are in training.",
)
def chances() -> eb.Cases:
    for case, law, sets in systems():
        if sets.is_simple:
            yield case.at(), law.selection(), sets.P()


@section.cases(
    "Theorem 4.3",
    on=SMALL + ", every eps, where Hypothesis 4.1 holds",
    words="Under Hypothesis 4.1, $Q$ is the sum over the algorithms of "
    "$P_a*H(L_a, ell_a, m_a, s_a)$. Here $m_a$ counts the errors on neutral objects, and "
    "$s_a == ell/L*(n - eps*k) - e$ for $n$ errors in all, $e$ of them on the generating set.",
)
def simple_formula() -> eb.Cases:
    for case, law, sets in systems():
        for eps in case.thresholds if sets.is_simple else []:
            yield case.at(eps=eps), law.Q(eps), sets.Q(eps)


section.claim(
    "Theorem 4.3, from (4.3) to (4.4)",
    "Iverson((n - s - e)/k - (s + e)/ell >= eps) == Iverson(s <= ell/L*(n - eps*k) - e)",
    words="The algorithm has $n$ errors, $e$ on its generating set "
    "and $s$ on other training objects.",
)
section.claim(
    "Theorem 4.3, from (4.4) to the result",
    "Sum(Iverson(s <= z)*C(m_a, s)*C(L_a - m_a, ell_a - s), (s, 0, ell_a))/C(L, ell)"
    " == C(L_a, ell_a)/C(L, ell)*H(L_a, ell_a, m_a, z)",
    given=["0 <= m_a <= L_a", "0 <= ell_a <= L_a"],
)

section.definition(
    "Hypothesis 4.2, formula (4.5)",
    "The indicator that an algorithm is chosen is a linear combination of indicators "
    "of the form (4.1).",
)


@section.cases(
    "Lemma 4.4",
    on=SMALL,
    words="Under Hypothesis 4.2, $P_a$ is the same combination of the terms of Lemma 4.2.",
)
def combined_chances() -> eb.Cases:
    for case, law, sets in systems():
        yield case.at(), law.selection(), sets.P()


@section.cases(
    "Theorem 4.5",
    on=SMALL + ", every eps",
    words="Under Hypothesis 4.2, $Q$ is the same combination of the terms of Theorem 4.3.",
)
def combined_formula() -> eb.Cases:
    for case, law, sets in systems():
        for eps in case.thresholds:
            yield case.at(eps=eps), law.Q(eps), sets.Q(eps)
