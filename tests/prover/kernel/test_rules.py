"""Each side condition of each rule, by a forged proof that it alone stops."""

import copy
import json
import subprocess
import sys

import pytest

from exactbounds.claims.text import parse
from exactbounds.errors import InputError, UnfinishedError
from exactbounds.prover.kernel.replaying import CertificateError, replay
from exactbounds.prover.proving import prove
from tests.prover.kernel.helpers import attempt, certificate, data

TRANSLATE = {"rule": "translate"}
NOTHING = "(-1)**n == 0"


def split(text, relation, *side):
    return {"rule": "split", "condition": [data(text), relation], "proofs": [list(side)]}


def induct(measure, *forget):
    return {"rule": "induct", "measure": data(measure), "forget": list(forget)}


def term(text, depth=0, **fields):
    return {"poly": data(text), "depth": depth} | {
        name: list(map(data, texts)) for name, texts in fields.items()
    }


def use(factor, lemma="hypothesis", **values):
    instance = [term(factor), {name: data(text) for name, text in values.items()}]
    return {"rule": "use", "lemma": lemma, "instances": [instance]}


def move(summed, *images):
    return {"rule": "move", "moves": [[summed, list(map(data, images))]]}


def rule(name, **arguments):
    return {"rule": name, **arguments}


FORGERIES = {
    "no steps": ("ends before", "1 == 0", []),
    "terms are left": ("ends before", "1 == 0", [], TRANSLATE),
    "0 is not positive": ("ends before", "n > n", [], TRANSLATE),
    "no base case": (
        *("outside its domain", NOTHING, ["n >= 0"]),
        *(TRANSLATE, induct("n"), use("1", n="n - 1")),
    ),
    "an unproved base case": (
        *("ends before", NOTHING, ["n >= 0"]),
        *(TRANSLATE, induct("n"), split("n", ">"), use("1", n="n - 1")),
    ),
    "circular induction": ("not fall", NOTHING, ["n >= 0"], TRANSLATE, induct("n"), use("-1")),
    "a rising measure": (
        *("not fall", NOTHING, ["n >= 0"]),
        *(TRANSLATE, induct("n"), use("1", n="n + 1")),
    ),
    "an unbounded measure": ("measure", NOTHING, [], TRANSLATE, induct("n"), use("1", n="n - 1")),
    "a rational measure": ("integers only", "x == 0", ["x >= 0"], TRANSLATE, induct("x")),
    "a hypothesis outside its facts": (
        *("outside its domain", "n == 0", ["n >= 0", "n*x > 1"]),
        *(TRANSLATE, induct("n"), use("-1", n="n - 1")),
    ),
    "no hypothesis": ("no lemma", NOTHING, [], TRANSLATE, use("-1")),
    "an inequality with the wrong sign": (
        *("<= 0", "(-1)**n >= 0", ["n >= 0"], TRANSLATE, induct("n")),
        *(split("n", ">", rule("drop", terms=[term("1")])), use("1", n="n - 1")),
    ),
    "an inequality for an equation": (
        *("cannot prove", "(-1)**n >= 0", ["n >= 0"], TRANSLATE, induct("n")),
        *(split("n", ">", rule("drop", terms=[term("1")])), rule("equate"), use("-1", n="n - 1")),
    ),
    "an infinite sum": (
        "finite",
        "1 == 0",
        [],
        TRANSLATE,
        move(term("-1", 1, region=["i"]), "i + 1"),
    ),
    "a map that skips points": (
        *("bijection", "1 == 0", [], TRANSLATE),
        move(term("1", 1, region=["i", "1 - i"]), "2*i"),
    ),
    "scaling by 0": ("visibly", "1 == 0", [], TRANSLATE, rule("scale", factor={})),
    "scaling by what vanishes once": (
        *("visibly", "Iverson(n == 40) == 0", [], TRANSLATE),
        rule("scale", factor=data("n - 40")),
    ),
    "scaling an inequality by -1": (
        "visibly",
        "0 >= 1",
        [],
        TRANSLATE,
        rule("scale", factor=data("-1")),
    ),
    "cancelling in an inequality": (
        "equation",
        "0 >= 1",
        [],
        TRANSLATE,
        rule("cancel", factor=data("-1")),
    ),
    "cancelling a stranger": ("divide", "n == 1", [], TRANSLATE, rule("cancel", factor=data("n"))),
    "dropping from an equation": ("sign", "1 == 0", [], TRANSLATE, rule("drop", terms=[term("1")])),
    "dropping a negative term": ("sign", "n >= 0", [], TRANSLATE, rule("drop", terms=[term("n")])),
    "dropping what may be 0": (
        *("ends before", "Iverson(n >= 0) > 0", [], TRANSLATE),
        rule("drop", terms=[term("1", region=["n"])]),
    ),
    "equating a strict inequality": ("only >=", "n > n", [], TRANSLATE, rule("equate")),
    "a floor by 0": ("positive", "1 == 0", [], rule("floor", top=data("1"), bottom={})),
    "a floor by any sign": (
        "positive",
        "n > 0",
        [],
        rule("floor", top=data("1"), bottom=data("n")),
    ),
    "parts that do not cancel": ("add up", "1 == 0", [], rule("absurd", parts=[data("1")])),
    "parts that may be 0": (
        *("no contradiction", "1 == 0", ["x*n >= 0", "x*n <= 0"]),
        rule("absurd", parts=[data("x*n"), data("-x*n")]),
    ),
    "a split on an index": ("monomial", "1 == 0", [], TRANSLATE, split("i", ">=")),
    "an alternative with no value": (
        *("have a value", "n == n or 1/n > 0", []),
        *(rule("pick", choice=0), TRANSLATE),
    ),
    "picking from a conjunction": ("between", "n == n and 1 == 0", [], rule("pick", choice=0)),
    "one part of a conjunction": (
        "needs one proof",
        "1 == 0 and n == n",
        [],
        rule("each"),
        TRANSLATE,
    ),
    "an order that was not proved": (
        *("ends before", "Max(2**n, 3) == 3", []),
        *(rule("order", larger="3", smaller="2**n", proofs=[[TRANSLATE]]), TRANSLATE),
    ),
    "interpolating a floor": ("rational", "floor(x) == x", [], rule("interpolate"), TRANSLATE),
    "interpolating a bracket": ("rational", "x > 0 or x == 1", [], rule("interpolate"), TRANSLATE),
    "interpolating an inequality": ("equation", "x >= 0", [], rule("interpolate")),
    "interpolating a pole": ("have a value", "x/x == 1", [], rule("interpolate"), TRANSLATE),
    "a guard replaced by a weaker row": (
        *("ends before", "Iverson(x >= 0) == 1", [], TRANSLATE),
        rule("linearise", depth=0, guard=[data("x"), ">="], row={}, proofs=[[], []]),
    ),
    "a guard replaced by a stronger row": (
        *("ends before", "Iverson(n*r >= 0) == Iverson(n >= 0)", [], TRANSLATE),
        rule("linearise", depth=0, guard=[data("n*r"), ">="], row=data("n"), proofs=[[], []]),
    ),
    "a shift by a rational": (
        *("integers only", "x == 0", [], TRANSLATE),
        move(term("1", 1, region=["i", "-i"]), "i + x"),
    ),
    "a binomial taken to be positive": (
        *("ends before", "C(n, 0) > 0", [], TRANSLATE),
        rule("drop", terms=[term("1", f=["n"], g=["n"])]),
    ),
    "a square taken to be positive": (
        *("ends before", "n**2 > 0", [], TRANSLATE),
        rule("drop", terms=[term("n**2")]),
    ),
    "dropping a power of any base": (
        *("sign", "r**n >= 0", ["n >= 1"], TRANSLATE),
        rule("drop", terms=[term("1") | {"powers": [[data("r"), data("n")]]}]),
    ),
    "a floor by what may be 0": (
        *("positive", "n != 0", ["n >= 0"]),
        rule("floor", top=data("1"), bottom=data("n")),
    ),
    "no parts at all": ("no contradiction", "1 == 0", [], rule("absurd", parts=[])),
    "a choice that is a bool": ("integer", "0 == 1 or 0 == 0", [], rule("pick", choice=True)),
    "an order under a sum that binds its symbol": (
        *("depends on an index", "Sum(Max(C(n, 1), 0), (n, 0, 3)) == 0", ["n == 0"]),
        *(rule("order", larger="0", smaller="C(n, 1)", proofs=[[TRANSLATE]]), TRANSLATE),
    ),
    "fibres of an infinite sum": (
        *("finite", "1 == 0", [], TRANSLATE),
        rule("fibres", parts=[[term("1", 1, region=["i"]), [data("i")]]], proofs=[[]]),
    ),
    "the complement in an infinite sum": (
        *("finite", "x == 0", [], TRANSLATE),
        rule("complement", terms=[term("1", 1) | {"guards": [[data("x - i"), ">="]]}]),
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_proof_is_refused_for_its_reason(name):
    reason, *parts = FORGERIES[name]
    with pytest.raises(CertificateError, match=reason):
        replay(certificate(*parts))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("C(L, ell)/C(L, ell) == 1", ""),
        ("0*(1/n) == 0", ""),
        ("factorial(n) - factorial(n) == 0", "n >= -1"),
        ("C(n, r/2) == C(n, r/2)", ""),
        ("(1/n)**0 == 1", ""),
        ("n**r * n**(-r) == 1", "r >= 0"),
        ("n**r == n * n**(r - 1)", "r >= 0"),
        ("0**n == 0", "n >= 0"),
        ("1/(1/C(n, 2)) == C(n, 2)", ""),
        ("Iverson(n == n or 1/n > 0) == 1", ""),
        ("Sum(0, (i, 0, n/2)) == 0", ""),
        ("Sum(1, (i, 1, n)) == Sum(1, (n, 1, 1))*n", ""),
        ("Product(i, (i, 1, n)) == factorial(n)", ""),
        ("Product(i, (i, -n, -1)) == factorial(n)", "n >= 0"),
        ("Product(i/i, (i, 0, n)) == 1", ""),
        ("n*C(n - 1, r - 1) == C(n, r)*r + Iverson(n == 99)", ""),
        ("C(n, r) == C(n - 1, r) + C(n - 1, r - 1)", ""),
        ("H(L, ell, m, ell) == 1", "0 <= m <= L"),
        ("x >= 1", "x > 0"),
        ("floor(x) == x", ""),
        ("Iverson(floor(x) > y) == Iverson(x >= y + 1)", ""),
        ("Iverson(2*x == 1) == 0", ""),
        ("Iverson(n/r > 0) == Iverson(n > 0)", "r != 0 and r < 0"),
        ("(-1)**floor(n/2) == (-1)**n", ""),
    ],
)
def test_translation_alone_proves_no_false_claim(claim, given):
    assert prove(claim, given, seconds=None).counterexample is not None
    with pytest.raises(CertificateError, match=r"ends before|was not shown"):
        replay(certificate(claim, filter(None, [given]), TRANSLATE))


def test_the_same_steps_prove_a_true_claim():
    step = use("-2", n="n - 1"), rule("drop", terms=[term("n - 1")])
    steps = TRANSLATE, induct("n"), split("n", ">"), *step
    theorem = replay(certificate("2**n >= n + 1", ["n >= 0"], *steps))
    assert (theorem.claim, theorem.given) == (parse("2**n >= n + 1"), (parse("n >= 0"),))


def test_a_lemma_needs_a_proof_that_is_not_itself():
    lemma = {"name": "one", "parameters": [], "terms": [term("1")], "proof": []}
    steps = TRANSLATE, use("-1", "one")
    with pytest.raises(CertificateError, match="ends before"):
        replay(certificate("1 == 0", [], *steps, lemmas=[lemma]))
    with pytest.raises(CertificateError, match="no lemma"):
        replay(certificate("1 == 0", [], *steps, lemmas=[lemma | {"proof": [use("-1", "one")]}]))
    with pytest.raises(CertificateError, match="not spelt like a symbol"):
        replay(certificate("1 == 0", [], *steps, lemmas=[lemma | {"parameters": ["#0"]}]))


def test_each_case_of_the_hypotheses_needs_a_proof():
    with pytest.raises(CertificateError, match="each case"):
        replay(certificate("n == 1", ["n == 1 or n == 2"], TRANSLATE))


@pytest.fixture(scope="module")
def genuine():
    return attempt("Sum(C(n, i)**2, (i, 0, n)) == C(2*n, n)", ["n >= 0"]).certificate


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def test_a_value_of_the_wrong_type_anywhere_is_refused(genuine):
    strangers = (None, True, 1.0, "?")
    for number, (*path, last) in enumerate(list(places(genuine))[1:]):
        damaged = part = copy.deepcopy(genuine)
        for key in path:
            part = part[key]
        part[last] = strangers[number % (3 if last in ("name", "lemma") or "forget" in path else 4)]
        with pytest.raises(CertificateError):
            replay(damaged)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 1"),
        ({"format": "other"}, "not an exactbounds certificate"),
        ({"extra": 1}, "must have the fields"),
        ({"claim": "C(n"}, "cannot be read"),
        ({"claim": "n + 1"}, "not a relation"),
        ({"claim": "__import__('os').getcwd() == 1"}, "cannot be read"),
        ({"claim": "(" * 5000 + "1" + ")" * 5000 + " == 1"}, "cannot be read"),
        ({"rationals": ["n"]}, "step 1.1 is refused"),
        ({"rationals": ["$1"]}, "not spelt like a symbol"),
        ({"rationals": ["ε"]}, "not spelt like a symbol"),
        ({"claim": "floor(m1) == m1", "rationals": ["m_1"]}, "spelt both"),
        ({"claim": "Sum(m1, (m_1, 0, 3)) == 4*m1"}, "spelt both"),
        ({"given": []}, "step|ends before"),
    ],
)
def test_a_damaged_header_is_refused(genuine, change, message):
    with pytest.raises(CertificateError, match=message):
        replay(
            genuine | {"claim": "Sum(C(n, i)**2, (i, 0, n)) == C(2*n, n) + Iverson(n < 0)"} | change
        )


@pytest.mark.parametrize(
    "parts",
    [
        ("9**9**9 == 1", [], TRANSLATE),
        ("(9**99999)**99999 == 1", [], TRANSLATE),
        ("2**(n + 10**12) == 1", [], TRANSLATE),
        ("(a + b + c + d + m + n + 1)**500 == 1", [], TRANSLATE),
        ("(a + b + 1)**1000*(a - b + 2)**900 > 0", [], TRANSLATE),
        ("(2**500*a + b + 1)**1900 > 0", [], TRANSLATE),
        ("y == 0", ["x == 2**1000000"], split("x**2000 + y", ">")),
        ("C(n, 2)**(10**9) == 1", [], TRANSLATE),
        ("Sum(1, (i, 0, n))**100 == 1", [], TRANSLATE),
        ("Product(factorial(i), (i, 1, 10**9)) == 1", [], TRANSLATE),
        ("n == 1", [], TRANSLATE, rule("scale", factor={"n^999999": "1"})),
        ("n == 1", [], TRANSLATE, rule("scale", factor={"n^1500": "1", "1": "3"})),
        ("n == 1", [], TRANSLATE, rule("scale", factor={"1": "9" * 10**6})),
        ("n == 1", [], TRANSLATE, rule("unroll", width=10**9)),
        ("n == 1", [], TRANSLATE, move(term("1", 10**9), "i")),
        ("1 == 0", [f"n{i} != 0" for i in range(40)]),
    ],
)
def test_a_huge_claim_or_step_is_refused(parts):
    with pytest.raises(InputError, match=r"too large|must lie between"):
        replay(certificate(*parts), seconds=600)


def test_deep_nesting_is_refused():
    proof = []
    for _ in range(5000):
        proof = [split("0", "!=", *proof)]
    with pytest.raises(CertificateError, match="nested"):
        replay(certificate("1 == 0", [], *proof))


def test_a_replay_stops_when_its_time_is_up(genuine):
    with pytest.raises(UnfinishedError, match="time"):
        replay(genuine, seconds=-1)


def test_another_process_replays_without_the_search_or_sympy(genuine):
    program = (
        "import json, sys; from exactbounds.prover.kernel.replaying import replay;"
        "print(replay(json.load(sys.stdin)).claim);"
        "print([name for name in sys.modules if name == 'sympy' or 'prover.search' in name])"
    )
    command, text = [sys.executable, "-c", program], json.dumps(genuine)
    done = subprocess.run(command, input=text, text=True, capture_output=True, check=True)
    assert done.stdout.splitlines() == [genuine["claim"], "[]"]
