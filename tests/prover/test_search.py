"""The search on classical identities and on the facts of the field, and what it says when stuck.

In classical_identities.jsonl, `covered` marks claims that the search must reach. The claims
are model-labelled, and checked on a grid by tests/cases/check_corpus.py.
"""

import json
import os
import subprocess
import sys
from fractions import Fraction

import pytest

from exactbounds.claims.text import parse
from exactbounds.errors import LimitError
from exactbounds.prover.kernel.replaying import replay
from exactbounds.prover.search import strategy
from tests.cases import check_corpus
from tests.corpus import CASES, lines
from tests.prover.kernel.helpers import attempt

COVERED = [case for case in lines("classical_identities.jsonl") if case["covered"]]
FALSE = [case for case in lines("identities.jsonl") if not case["holds"]]
SPLIT = ["1 <= ell <= L - 1", "0 <= m <= L"]


@pytest.mark.parametrize("case", COVERED, ids=lambda case: case["id"])
def test_a_classical_claim_gets_a_certificate_that_replays(case):
    found = attempt(case["claim"], case["given"])
    assert found.certificate is not None, found.left
    assert replay(json.loads(json.dumps(found.certificate))).claim == parse(case["claim"])


TAIL = "H(L, ell, m, ell*(m - eps*(L - ell))/L)"
BOUNDS = {
    "Markov": ("1 - H(L, ell, m, t - 1) <= ell*m/(L*t)", [*SPLIT, "t >= 1"]),
    "Chebyshev": (f"{TAIL} <= m*(L - m)/(ell*(L - ell)*(L - 1)*eps**2)", [*SPLIT, "eps > 0"]),
    "Chernoff": ("Sum(C(n, i), (i, 0, r)) <= (1 + x)**n/x**r", ["0 <= r <= n", "0 < x <= 1"]),
    "a weight up to an edge": (
        "(ell*m - L*t)*H(L, ell, m, t) <= (m - t)*(ell - t)*h(L, ell, m, t)",
        SPLIT,
    ),
    "a divisor": ("Sum(C(L - d - 1, ell - 1)/(d + 1), (d, 0, L)) <= C(L, ell)", SPLIT[:1]),
    "a binomial": ("Sum(C(n, i)**3, (i, 0, n)) >= C(2*n, n)", ["n >= 0"]),
    "symmetry": ("H(2*ell, ell, m, (m - 1)/2) <= 1/2", ["ell >= 1", "0 <= m <= 2*ell"]),
    "every other term": ("Sum(C(L - 2*d, ell), (d, 1, L)) <= C(L, ell + 1)/2", SPLIT[:1]),
    "two thresholds": (f"{TAIL} <= H(L, ell, m, ell*m/L)", [*SPLIT, "eps >= 0"]),
    "nested floors": ("floor(floor(n/a)/b) == floor(n/(a*b))", ["a >= 1", "b >= 1"]),
}


@pytest.mark.parametrize(("claim", "given"), BOUNDS.values(), ids=BOUNDS)
def test_a_bound_is_proved_and_true_for_the_independent_evaluator(claim, given):
    assert replay(attempt(claim, given).certificate).claim == parse(claim)
    assert all(check_corpus.holds_at(claim, p) for p in check_corpus.grid(claim, given, radius=5))


TRAPS = [
    ("Iverson(0 <= ell*(1 - eps*k)/L)*Iverson(0 <= ell*(2 - eps*k)/L) == 0", [*SPLIT, "k >= 1"]),
    ("C(L, ell)/C(L, ell) == 1", ["L >= 0"]),
    ("Sum((n - 40)*C(n, i), (i, 0, n)) == Iverson(n <= 40)*(n - 40)*2**n", ["n >= 0"]),
    ("Sum(C(n, i), (i, 0, 1000)) == 2**n", ["n >= 0"]),
    ("Sum(C(m, s)*C(L - m, ell - s), (s, 0, m)) == C(L, ell)", ["m >= 0", "0 <= ell <= L"]),
    ("Sum(x**i, (i, 0, n))*x == x*Sum(x**i, (i, 1, n)) + x*Iverson(x != 1)", ["n >= 0"]),
    ("x**n == x*x**Max(0, n - 1)", ["n >= 0"]),
    ("H(L, ell, m, z) + H(L, L - ell, m, m - z - 1) == 1", SPLIT),
]


@pytest.mark.parametrize(("claim", "given"), TRAPS + [(c["claim"], c["given"]) for c in FALSE])
def test_the_kernel_alone_stops_a_false_claim(claim, given, monkeypatch):
    monkeypatch.setattr(strategy, "failure", lambda goal, count: None)
    monkeypatch.setattr(strategy, "_MOST_PLANS", 60)
    assert attempt(claim, given).certificate is None


def test_a_stuck_point_is_the_counterexample_far_from_the_origin():
    claim = "Sum((n - 40)*C(n, i), (i, 0, n)) == Iverson(n <= 40)*(n - 40)*2**n"
    assert {"n": 41} in attempt(claim, ["n >= 0"]).stuck_points


def test_a_stuck_point_gives_solved_and_rational_symbols_their_values():
    claim, given = "H(L, k, m, z) == H(L, k, m, z + 1/2)", [*SPLIT, "k == L - ell"]
    point = attempt(claim, given).stuck_points[0]
    assert all(isinstance(value, int | Fraction) for value in point.values())
    assert check_corpus.satisfies(given, point)
    assert not check_corpus.holds_at(claim, point)


@pytest.mark.parametrize(
    ("claim", "left"),
    [
        ("factorial(n) <= n**n", "n**n >= factorial(n) given n >= 1"),
        ("1/n > 0", "1/n was not shown to have a value"),
        ("exp(n) > 0", "exp(n) stands where only a rational function can be read"),
    ],
)
def test_what_is_left_can_be_read(claim, left):
    assert attempt(claim, ["n >= 0"]).left == (left,)


def test_the_time_limit_ends_a_search():
    found = attempt("Sum(C(n, i), (i, 0, n)) == 2**n", ["n >= 0"], seconds=-1)
    assert found.timed_out
    assert found.certificate is None


def test_a_huge_claim_is_refused():
    with pytest.raises(LimitError):
        attempt("9**9**9 > 0")


def test_certificates_do_not_depend_on_the_hash_seed():
    program = (
        "import json; from tests.corpus import lines;"
        "from tests.prover.kernel.helpers import attempt;"
        "cases = lines('classical_identities.jsonl')[::25];"
        "print(json.dumps([attempt(c['claim'], c['given']).certificate for c in cases]))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program],
            cwd=CASES.parent.parent,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert first == second
