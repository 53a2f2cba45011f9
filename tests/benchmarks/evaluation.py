"""`eb.evaluate` on derived formulas at L = 200, against stock SymPy's `Sum(...).doit()`.

Run as `python -m tests.benchmarks.evaluation`. SymPy gets the same formula in its own `binomial`
and `Sum`. Our time is that of a first call, which includes reading and compiling the formula.
"""

import time
from fractions import Fraction
from statistics import geometric_mean

import sympy
from sympy.core.cache import clear_cache

import exactbounds as eb
from exactbounds.claims.evaluation import compiled
from exactbounds.printing.tables import Table
from exactbounds.prover.time_limit import last_within
from exactbounds.symbolic import objects
from exactbounds.symbolic.conversion import from_sympy

SYMPY_SECONDS = 60
SIZES = {"ell": 100, "eps": sympy.Rational(1, 20)}
CASES = [
    ("single", "pessimistic", {"m": 40}),
    ("monotone-chain", "pessimistic", {"m": 40, "D": 40}),
    ("monotone-chain", "randomized", {"m": 40, "D": 20}),
    ("unimodal-chain", "pessimistic", {"m": 40, "D": 40}),
    ("unit-neighborhood", "pessimistic", {"m": 40, "D": 40}),
    ("unit-neighborhood", "randomized", {"m": 40, "D": 40}),
    ("pair", "pessimistic", {"m0": 20, "m1": 10, "m2": 12}),
]


def stock_tail(L, ell, m, z):
    s = sympy.Dummy("s", integer=True)
    term = sympy.binomial(m, s) * sympy.binomial(L - m, ell - s)
    return sympy.Sum(term, (s, 0, sympy.floor(z))) / sympy.binomial(L, ell)


def in_stock_sympy(formula):
    return (
        formula.replace(objects.FiniteSum, lambda body, *limits: sympy.Sum(body, limits))
        .replace(objects.H, stock_tail)
        .replace(objects.C, sympy.binomial)
        .replace(objects.Iverson, lambda relation: sympy.Piecewise((1, relation), (0, True)))
    )


def time_stock(formula, point):
    """Yield SymPy's value, or the name of its error, with the time it took."""
    stock = in_stock_sympy(formula)
    clear_cache()
    start = time.process_time()
    try:
        value = stock.subs(point).doit()
    except Exception as error:
        value = type(error).__name__
    yield value, time.process_time() - start


def time_ours(formula, point, first_call):
    times = []
    for _ in range(5):
        if first_call:
            from_sympy.cache_clear()
            compiled.cache_clear()
        start = time.process_time()
        eb.evaluate(formula, point)
        times.append(time.process_time() - start)
    return min(times)


def row(name, method, parameters):
    formula = eb.overfitting(eb.family(name), method=method).Q()
    point = {"L": 200, **parameters, **SIZES}
    truth = eb.overfitting(eb.family(name, L=200, **parameters), 100, method).Q(SIZES["eps"])
    assert eb.evaluate(formula, point) == truth
    first, later = (time_ours(formula, point, first_call) for first_call in (True, False))
    unfinished = ("stopped", float(SYMPY_SECONDS))
    value, seconds = last_within(SYMPY_SECONDS, time_stock, formula, point) or unfinished
    if not isinstance(value, str):
        value = "right" if value.is_Rational and Fraction(value.p, value.q) == truth else "wrong"
    return [name, method, 1000 * first, 1000 * later, 1000 * seconds, value, round(seconds / first)]


def main():
    rows = [row(*case) for case in CASES]
    columns = ["family", "method", "first ms", "later ms", "SymPy ms", "SymPy's answer", "ratio"]
    print(Table(columns, rows).render(digits=5), end="")
    print(f"geometric mean of the ratios: {geometric_mean(r[-1] for r in rows):.0f}")


if __name__ == "__main__":
    from tests.benchmarks import evaluation  # so that the worker finds `time_stock` by name

    evaluation.main()
