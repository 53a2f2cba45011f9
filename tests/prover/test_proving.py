import json
import pickle
from fractions import Fraction

import pytest
import sympy

import exactbounds as eb
from exactbounds.claims import tree
from exactbounds.errors import InputError, LimitError
from exactbounds.prover import search
from exactbounds.prover.problem import EmptyDomainError
from tests.cases import check_corpus
from tests.corpus import lines
from tests.typesetting import compile_latex

CASES = lines("identities.jsonl") + [case for case in lines("reports.jsonl") if "claim" in case]
ROW = "Sum(C(n, i), (i, 0, n)) == 2**n"


def prove(claim, given=None, **options):
    """In this process and with no clock, so that load cannot change a verdict."""
    return eb.prove(claim, given, seconds=None, **options)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_corpus(case):
    verdict = prove(case["claim"], case["given"])
    if case["holds"]:
        assert verdict.status == "proved"
        assert check_corpus.satisfies(case["given"], verdict.example)
    else:
        point = verdict.counterexample
        assert verdict.status == "refuted"
        assert check_corpus.satisfies(case["given"], point)
        assert not check_corpus.holds_at(case["claim"], point)
        assert check_corpus.size(point) <= check_corpus.size(case["counterexample"])


@pytest.mark.parametrize(
    ("claim", "given", "point"),
    [
        ("Sum(C(n, i), (i, 0, 1000)) == 2**n", "n >= 0", {"n": 1001}),
        ("Min(n, 10**9) == n", "n >= 0", {"n": 10**9 + 1}),
        ("Iverson(n == 3*m + 77) == 0", "m >= 5", {"m": 5, "n": 92}),
        ("C(n, 2) > 0", "n >= 500 or n <= -500", {"n": -500}),
        (
            "C(a + b + c + d + e + f, 30) == 0",
            "0 <= a <= b <= c <= d <= e <= f <= 5",
            dict.fromkeys("abcdef", 5),
        ),
        ("Iverson(7*eps == 3) == 0", None, {"eps": Fraction(3, 7)}),
        ("n**2 < 10**12", "n >= 0", {"n": 10**6}),
        ("1 == 2", None, {}),
    ],
)
def test_late_and_hidden_failures_are_found_and_shrunk(claim, given, point):
    assert prove(claim, given).counterexample == point


def test_a_bound_that_fails_only_along_a_narrow_ridge_is_refuted():
    claim, given = "n*x*(1 - x)**n <= 367/1000", ["n >= 0", "0 <= x <= 1"]
    point = prove(claim, given).counterexample
    assert check_corpus.satisfies(given, point)
    assert not check_corpus.holds_at(claim, point)


def test_the_failing_link_of_a_chain_is_named_with_its_values():
    verdict = prove("C(n, 1) == n <= n**2/2", "n >= 0")
    assert (str(verdict.failing), verdict.values) == ("n <= n**2/2", (1, Fraction(1, 2)))


def test_no_value_is_not_false():
    verdict = prove("C(L, ell)/C(L, ell) == 1", ["L >= 0", "ell >= 0"])
    assert (verdict.status, verdict.counterexample) == ("undefined", {"L": 0, "ell": 1})
    assert "C(L, ell)/C(L, ell) has no value" in str(verdict)
    assert verdict.repair.description == "if also L >= ell"


def test_false_outranks_no_value():
    verdict = prove("n/n == Iverson(n < 300)", "n >= 0")
    assert (verdict.status, verdict.counterexample) == ("refuted", {"n": 300})


def test_exp_and_log_are_checked_or_refuted():
    verdict = prove("Sum(1/i, (i, 1, n)) <= 1 + log(n)", "n >= 1")
    assert (verdict.status, verdict.certificate) == ("checked", None)
    assert "all with n at most" in verdict.checked
    verdict = prove("Sum(1/i, (i, 1, n)) >= 3/5 + log(n)", "n >= 1")
    assert (verdict.status, verdict.counterexample) == ("refuted", {"n": 22})
    assert "+/-" in verdict.values[1]


def test_the_range_says_when_it_is_the_whole_domain():
    assert (
        prove("exp(eps*n) > 1", "1 <= n <= 4, eps == 1/9").checked == "4 points, the whole domain"
    )
    assert "chosen values of eps" in prove("exp(eps) > 1", "0 < eps < 1/9").checked


def test_sides_too_close_to_compare_are_reported():
    assert "too close" in prove("sqrt(n)**2 == n", "0 <= n <= 9").checked
    assert prove("sqrt(2)**2 < 2").status == "unknown"
    assert prove("sqrt(2)**2 == 2 < n", "n >= 2").counterexample == {"n": 2}


def test_what_symbols_range_over():
    assert prove("floor(t) == t")
    assert not prove("floor(t) == t", rational="t")
    assert not prove("floor(z) == z")
    assert prove("floor(z) == z", integer=["z"])
    assert prove(sympy.Ge((x := sympy.Symbol("x", integer=True)) ** 2, x))


def test_hypotheses_come_from_every_source():
    assert prove(eb.parse(ROW).with_given([eb.parse("n >= 0")]))
    assert prove(ROW, sympy.Ge(sympy.Symbol("n"), 0))
    assert prove(
        sympy.Eq(
            eb.C(sympy.Symbol("n", nonnegative=True), 0) + eb.C(sympy.Symbol("m"), -1),
            1,
            evaluate=False,
        )
    )
    assert prove("C(m1, r) >= 1", "r >= 0, m_1 >= r")


@pytest.mark.parametrize(
    "given", ["n > 0, n < 0", "2*n == 1", "n*n == 2", "0 < eps < 0", "1 == 2", "n > 1/0"]
)
def test_an_empty_domain_proves_nothing(given):
    with pytest.raises(EmptyDomainError, match="no point"):
        prove("1 == 0", given)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["n + 1"], {}, "needs a comparison"),
        (["n == n", "n + 1"], {}, "relation"),
        (["ell == ell"], {"rational": ["el"]}, "did you mean 'ell'"),
        (["n == n"], {"rational": "n", "integer": "n"}, "both"),
        (["Sum(1/2**i, (i, 0, oo)) == 2"], {}, "only finite sums"),
        ([True], {}, "already compared"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises(InputError, match=message):
        prove(*arguments, **options)


def test_huge_and_deep_claims_are_refused():
    deep = tree.Symbol("n")
    for _ in range(5000):
        deep = tree.call("Abs", deep)
    wide, many = " + ".join(["n"] * 60_000), " + ".join(f"a{i}" for i in range(200))
    for claim in ("9**9**9 > 0", tree.compare(deep, ">=", 0), f"{wide} == n", f"{many} == 0"):
        with pytest.raises(LimitError):
            prove(claim)


@pytest.mark.parametrize(
    "change", [{"claim": "n == n"}, {"given": ["n >= 1"]}, {"proofs": [[]]}], ids=str
)
def test_only_a_replayed_certificate_of_this_claim_counts(monkeypatch, change):
    claim, given = eb.parse(change.get("claim", ROW)), change.get("given", ["n >= 0"])
    attempt = search.find_proof(claim, [*map(eb.parse, given)], frozenset(), 60)
    attempt.certificate.update(change)
    monkeypatch.setattr(search, "find_proof", lambda *_: attempt)
    monkeypatch.setattr("exactbounds.prover.proving.THOROUGH", 1000)
    verdict = prove(ROW, "n >= 0")
    assert (verdict.status, verdict.certificate) == ("checked", None)
    assert "failed" in verdict.note


def test_when_time_runs_out_nothing_is_claimed():
    slow = "Sum(Sum(floor(i*j/7), (j, 0, n)), (i, 0, n)) >= 0"
    assert eb.prove(slow, "n >= 5000", seconds=0.05).status in ("unknown", "checked")


def test_a_verdict_from_a_worker_pickles_and_replays():
    proved = pickle.loads(pickle.dumps(eb.prove(ROW, "n >= 0", seconds=300)))
    theorem = eb.replay(json.loads(json.dumps(proved.as_json()))["certificate"])
    assert (theorem.claim, theorem.given) == (proved.claim, proved.given)
    refuted = pickle.loads(pickle.dumps(prove(ROW)))
    assert refuted.repair.description == "if also n >= 0"


def test_json_holds_numbers_of_any_size():
    data = json.loads(json.dumps(prove("C(20000, 10000) + x == x").as_json()))
    assert data["counterexample"] == {"x": "0/1"}
    assert len(data["values"][0]) > 6000


def test_explanations_compile(tmp_path):
    verdicts = [prove(ROW, "n >= 0"), prove("m_1**2 < m_1")]
    compile_latex("\n\n".join(verdict.explain(latex=True) for verdict in verdicts), tmp_path)
    assert verdicts[1]._repr_markdown_().startswith("**refuted:** $")


@pytest.mark.parametrize(
    ("declared", "status"),
    [
        ({"real": True}, "refuted"),
        ({"rational": True, "positive": True}, "refuted"),
        ({"real": True, "integer": True}, "proved"),
        ({"positive": True}, "proved"),
    ],
)
def test_a_symbol_that_is_declared_real_may_be_a_fraction(declared, status):
    p = sympy.Symbol("p", **declared)
    assert eb.prove(p**2 >= p).status == status
