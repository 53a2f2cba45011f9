"""The prover on the corpus of identities, by class, beside stock SymPy.

python -m tests.benchmarks.prover [--no-sympy] [--corpus FILE] [ID_PREFIX ...]

SymPy gets each claim in its own `binomial` and `Sum`, with the sign of each symbol where the
hypotheses state it. It has no other way to take a domain. It says "true" if `doit` and one of its
simplifiers reduce the difference of the sides to 0 (or show its sign), and "false" if they reduce
it to a nonzero number. Both provers get the same time for each claim.
"""

import argparse
import sys
from collections import defaultdict
from statistics import median
from time import perf_counter

import exactbounds as eb
from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, linear_part
from exactbounds.claims.linear import implies
from exactbounds.printing.tables import Table
from exactbounds.time_limit import last_within
from tests.corpus import lines

SECONDS = 10
ANSWERS = {"proved": True, "refuted": False}


def ours(case):
    return ANSWERS.get(eb.prove(case["claim"], case["given"], seconds=SECONDS).status)


def stock_names(sympy, claim, given):
    binomial, rows = sympy.binomial, linear_part(given)

    def h(L, ell, m, s):
        return binomial(m, s) * binomial(L - m, ell - s) / binomial(L, ell)

    def H(L, ell, m, z):
        return sympy.Sum(h(L, ell, m, s := sympy.Dummy(integer=True)), (s, 0, sympy.floor(z)))

    def symbol(name):
        if name in tree.RATIONAL_SYMBOLS:
            return sympy.Symbol(name, real=True)
        signs = {"nonnegative": Affine.of(name), "positive": Affine.of(name) - 1}
        known = {sign: True for sign, row in signs.items() if implies(rows, row)}
        return sympy.Symbol(name, integer=True, **known)

    def iverson(condition):
        return sympy.Piecewise((1, condition), (0, True))

    nodes = [node for node in tree.walk(claim) if isinstance(node, tree.Symbol)]
    return {node.name: symbol(node.name) for node in nodes}, {
        "C": binomial,
        "h": h,
        "H": H,
        "Iverson": iverson,
    }


def stock_answers(case):
    """Yields SymPy's answer, if it reaches one."""
    import sympy
    from sympy.parsing.sympy_parser import convert_equals_signs, standard_transformations

    claim = eb.parse(case["claim"])
    symbols, functions = stock_names(sympy, claim, map(eb.parse, case["given"]))
    (left, sign, right), *_ = claim.links()
    text = str(left - right if sign in ("==", ">=") else right - left).replace("==", "=")
    rules = (*standard_transformations, convert_equals_signs)
    try:
        difference = sympy.parse_expr(text, symbols | functions, rules).doit()
        for simplifier in (sympy.combsimp, sympy.simplify, sympy.gammasimp):
            difference = simplifier(difference)
            if difference.is_number or (sign != "==" and difference.is_nonnegative):
                yield bool(difference == 0 if sign == "==" else difference.is_nonnegative)
                return
    except Exception:  # SymPy's own failures count as no answer
        return


def load_sympy():
    import sympy

    yield sympy.__version__


def timed(answer, *args):
    start = perf_counter()
    return answer(*args), perf_counter() - start


def summary(results):
    """Right answers, wrong answers, and the median and longest time."""
    times = [seconds for _, _, seconds in results]
    right = sum(answer is holds for holds, answer, _ in results)
    wrong = sum(answer is (not holds) for holds, answer, _ in results)
    return [right, wrong, f"{median(times):.2f}", f"{max(times):.1f}"]


def main():
    from tests.benchmarks import prover  # the worker finds functions by module, not in __main__

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", default=[""], metavar="ID_PREFIX")
    parser.add_argument("--no-sympy", action="store_true")
    parser.add_argument("--corpus", default="identities.jsonl", help="a file of tests/cases")
    args = parser.parse_args()
    cases = [case for case in lines(args.corpus) if case["id"].startswith(tuple(args.prefixes))]
    own, stock = defaultdict(list), defaultdict(list)
    for case in cases:
        answer, seconds = timed(ours, case)
        if answer is not case["holds"]:
            print(f"{'not settled' if answer is None else 'WRONG'}: {case['id']}", file=sys.stderr)
        for group in (case["class"], "all"):
            own[group].append((case["holds"], answer, seconds))
    for case in [] if args.no_sympy else cases:
        last_within(60, prover.load_sympy)
        result = (case["holds"], *timed(last_within, SECONDS, prover.stock_answers, case))
        for group in (case["class"], "all"):
            stock[group].append(result)
    columns = ["class", "claims", "settled", "wrong", "median s", "most s"]
    columns += ["SymPy settled", "wrong", "median s", "most s"] if stock else []
    rows = [
        [group, len(own[group]), *summary(own[group]), *(summary(stock[group]) if stock else [])]
        for group in sorted(own, key=lambda group: group == "all")
    ]
    print(Table(columns, rows))


if __name__ == "__main__":
    main()
