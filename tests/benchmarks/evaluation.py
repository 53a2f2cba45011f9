"""Deriving a formula, and `eb.evaluate` on it at L = 200 against stock SymPy's `Sum(...).doit()`.

Run as `python -m tests.benchmarks.evaluation`. SymPy gets the same formula in its own `binomial`
and `Sum`. Our first call on a formula also reads and compiles it; a later one does not.
A second table has the time of each derivation, and of its LaTeX, as a share of `import sympy`.
"""

import subprocess
import sys
import time
from fractions import Fraction
from statistics import geometric_mean

import sympy
from sympy.core.cache import clear_cache

import exactbounds as eb
from exactbounds.printing.tables import Table
from exactbounds.symbolic import objects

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
DERIVED = [
    *map(eb.family, ["pair", "unimodal-chain", "unit-neighborhood", "ball"]),
    eb.family("chain-bundle", h=3),
    eb.family("monotone-net", h=2, layers="n"),
    eb.family("unimodal-net", h=4),
    eb.Family("errors(m), chain(t, D, copies=2), free(v, r)", "sum(t) + v <= n"),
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
    """SymPy's value and time, with each sum written out from the outermost in.

    A bare `doit` starts from the innermost, looks for a closed form, and is far slower.
    """
    stock = in_stock_sympy(formula)
    values = {symbol: point[symbol.name] for symbol in stock.free_symbols}
    clear_cache()
    start = time.process_time()
    value = stock.subs(values)
    while sums := [part for part in value.atoms(sympy.Sum) if not part.free_symbols]:
        value = value.xreplace({part: written_out(part) for part in sums})
    return Fraction(value.p, value.q), time.process_time() - start


def written_out(total):
    if len(total.limits) == 1 and not total.function.has(sympy.Sum):
        return total.doit()
    *inner, (index, lo, hi) = total.limits
    term = sympy.Sum(total.function, *inner) if inner else total.function
    return sympy.Add(*(term.xreplace({index: sympy.Integer(j)}) for j in range(lo, hi + 1)))


def time_ours(formula, point):
    """The times of a first call and of a later one. New letters keep every cache cold."""
    first, later = [], []
    for suffix in "abcde":
        names = {s: f"{s.name}_{suffix}" for s in formula.free_symbols}
        fresh = formula.xreplace({s: sympy.Symbol(name) for s, name in names.items()})
        values = {name: point[s.name] for s, name in names.items()}
        for times in (first, later):
            start = time.process_time()
            eb.evaluate(fresh, values)
            times.append(time.process_time() - start)
    return min(first), min(later)


def row(name, method, parameters):
    formula = eb.overfitting(eb.family(name), method=method).Q()
    point = {"L": 200, **parameters, **SIZES}
    truth = eb.overfitting(eb.family(name, L=200, **parameters), 100, method).Q(SIZES["eps"])
    assert eb.evaluate(formula, point) == truth
    first, later = time_ours(formula, point)
    value, seconds = time_stock(formula, point)
    assert value == truth
    times = [1000 * t for t in (first, later, seconds)]
    return [name, method, *times, round(seconds / first), round(seconds / later)]


def seconds_of(call, *arguments):
    start = time.process_time()
    call(*arguments)
    return time.process_time() - start


def import_seconds():
    program = "import time; t = time.process_time(); import sympy; print(time.process_time() - t)"
    return float(subprocess.check_output([sys.executable, "-c", program]))


def derivation_row(family, method, unit):
    trees = eb.overfitting(family, method=method).trees
    times = [seconds_of(derive) for derive in (trees.Q, trees.P, trees.eof)]
    times.append(seconds_of(eb.latex, trees.Q()))
    return [str(family), method, *(round(t / unit, 2) for t in times)]


def derivations():
    unit = import_seconds()
    rows = [derivation_row(f, m, unit) for f in DERIVED for m in ("pessimistic", "randomized")]
    return Table(["family", "method", "Q", "P", "EOF", "LaTeX"], rows)


def main():
    derived = derivations()  # first, while nothing is cached
    rows = [row(*case) for case in CASES]
    columns = ["family", "method", "first ms", "later ms", "SymPy ms", "first ratio", "later ratio"]
    print(Table(columns, rows).render(digits=5), end="")
    first, later = (geometric_mean(r[place] for r in rows) for place in (-2, -1))
    print(f"geometric mean of the ratios: {first:.0f} on a first call, {later:.0f} on a later one")
    print(f"\n{derived}")


if __name__ == "__main__":
    main()
