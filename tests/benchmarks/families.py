"""Exact Q for the model families, against the papers' own sums in GMP integers.

Run as `python -m tests.benchmarks.families`. Each time is CPU time and includes `eb.family` and
`eb.overfitting`. No answer is ever remembered, but a checked family and its shape are: the large
cases start without them, and "new sizes" goes through ten sizes that have not been seen.
The baseline is not run where it is known to take over 20 s.
"""

import time
from fractions import Fraction
from functools import partial
from statistics import geometric_mean

import exactbounds as eb
from exactbounds.families import catalogue
from exactbounds.laws.counted import routes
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


def forget(name):
    catalogue._kept_family.cache_clear()
    routes.route_of.cache_clear()
    routes.plan_for(catalogue.CATALOGUE[name].description).shapes.clear()


def ours_afresh(name, *arguments):
    forget(name)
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
    Q, seconds = timed(partial(ours_afresh, *arguments), 0.2)
    assert Q.numerator * pow(Q.denominator, -1, PRIME) % PRIME == int(case["q_mod"])
    if case["baseline_s"] is None:
        return [name, sizes_text(sizes), method, seconds, None, None]
    expected, slow = timed(partial(baseline.q, *arguments), 0.2)
    assert expected == Q
    return [name, sizes_text(sizes), method, seconds, slow, slow / seconds]


def small_ratio(name, variants, method, afresh):
    """Our microseconds for a call, and the baseline's time over ours."""
    cases = [(name, {"L": 100, **sizes}, 50, method, Fraction(1, 20)) for sizes in variants]

    def all_of_ours():
        if afresh:
            forget(name)
        return [ours(*case) for case in cases]

    Q, seconds = timed(all_of_ours, 0.3)
    expected, slow = timed(lambda: [baseline.q(*case) for case in cases], 0.3)
    assert expected == Q
    return [1e6 * seconds / len(cases), slow / seconds]


def small_row(name, sizes, method):
    varied = [key for key in sizes if key != "h"][-2:]
    near = [sizes | {key: sizes[key] + i for key in varied} for i in range(-3, 7)]
    again = small_ratio(name, [sizes] * 10, method, afresh=False)
    return [name, sizes_text(sizes), method, *again, *small_ratio(name, near, method, afresh=True)]


def main():
    small = [small_row(*case) for case in SMALL]
    columns = ["L = 100", "sizes", "method", "µs", "ratio", "new sizes µs", "new sizes ratio"]
    print(Table(columns, small).render(digits=3))
    large = [large_row(case) for case in corpus.lines("large.jsonl")]
    print(Table(["family", "sizes", "method", "s", "baseline s", "ratio"], large).render(digits=3))
    for author, wanted in (("Vorontsov", True), ("Frey", False)):
        ratios = [row[-1] for row in large if row[-1] and (row[0] in VORONTSOV) == wanted]
        print(f"{author}'s families: mean {geometric_mean(ratios):.0f}, least {min(ratios):.0f}")


if __name__ == "__main__":
    main()
