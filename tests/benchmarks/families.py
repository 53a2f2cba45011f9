"""Exact Q for the model families, against the papers' own sums in GMP integers.

Run as `python -m tests.benchmarks.families`. Each time is CPU time and includes `eb.family` and
`eb.overfitting`. The large cases, and the "new shape" column, start with no shape remembered.
The baseline is not run where it is known to take over 20 s.
"""

import time
from fractions import Fraction
from functools import partial
from statistics import geometric_mean

import exactbounds as eb
from exactbounds.families.catalogue import CATALOGUE
from exactbounds.laws.counted.routes import plan_for
from exactbounds.printing.tables import Table
from tests import corpus
from tests.cases import baseline

PRIME = 2**61 - 1
VORONTSOV = ("single", "pair", "monotone-chain", "unimodal-chain", "unit-neighborhood")
SMALL = [
    ("single", {"m": 20}, "pessimistic"),
    ("pair", {"m0": 10, "m1": 8, "m2": 9}, "pessimistic"),
    ("monotone-chain", {"m": 20, "D": 40}, "pessimistic"),
    ("monotone-chain", {"m": 20, "D": 40}, "randomized"),
    ("unimodal-chain", {"m": 20, "D": 30}, "pessimistic"),
    ("unit-neighborhood", {"m": 20, "D": 30}, "pessimistic"),
    ("ball-layer", {"m": 20, "r": 6}, "pessimistic"),
    ("interval-layer", {"m": 20, "r": 16, "rho": 8}, "pessimistic"),
    ("chain-bundle", {"m": 20, "D": 10, "h": 3}, "randomized"),
    ("monotone-net", {"m": 20, "D": 5, "h": 3}, "randomized"),
    ("unimodal-net", {"m": 20, "D": 4, "h": 2}, "randomized"),
]


def ours(name, sizes, ell, method, eps):
    return eb.overfitting(eb.family(name, **sizes), ell, method).Q(eps)


def ours_with_a_new_shape(name, *arguments):
    plan_for(CATALOGUE[name].description).shapes.clear()
    return ours(name, *arguments)


def timed(call, seconds):
    """The result, and the least time for one call over five rounds that share these seconds."""
    best, spent = float("inf"), 0
    while spent < seconds:
        calls, start = 0, time.process_time()
        while (elapsed := time.process_time() - start) < seconds / 5:
            result, calls = call(), calls + 1
        best, spent = min(best, elapsed / calls), spent + elapsed
    return result, best


def sizes_text(sizes):
    return " ".join(f"{name}={value}" for name, value in sizes.items())


def large_row(case):
    name, sizes, method = case["family"], case["params"], case["method"]
    arguments = name, sizes, case["ell"], method, Fraction(case["eps"])
    Q, seconds = timed(partial(ours_with_a_new_shape, *arguments), 0.2)
    assert Q.numerator * pow(Q.denominator, -1, PRIME) % PRIME == int(case["q_mod"])
    if case["baseline_s"] is None:
        return [name, sizes_text(sizes), method, seconds, None, None]
    expected, slow = timed(partial(baseline.q, *arguments), 0.2)
    assert expected == Q
    return [name, sizes_text(sizes), method, seconds, slow, slow / seconds]


def small_row(name, sizes, method):
    arguments = name, {"L": 100, **sizes}, 50, method, Fraction(1, 20)
    routes = ours_with_a_new_shape, ours, baseline.q
    values, times = zip(*(timed(partial(route, *arguments), 0.2) for route in routes), strict=True)
    assert len(set(values)) == 1
    return [name, sizes_text(sizes), method, *(round(1e6 * t) for t in times), times[2] / times[1]]


def main():
    small = [small_row(*case) for case in SMALL]
    columns = ["L = 100", "sizes", "method", "new shape µs", "µs", "baseline µs", "ratio"]
    print(Table(columns, small).render(digits=3))
    large = [large_row(case) for case in corpus.lines("large.jsonl")]
    print(Table(["family", "sizes", "method", "s", "baseline s", "ratio"], large).render(digits=3))
    for author, wanted in (("Vorontsov", True), ("Frey", False)):
        ratios = [row[-1] for row in large if row[-1] and (row[0] in VORONTSOV) == wanted]
        print(f"{author}'s families: mean {geometric_mean(ratios):.0f}, least {min(ratios):.0f}")


if __name__ == "__main__":
    main()
