import random
from fractions import Fraction

import pytest

import exactbounds as eb
from exactbounds.claims import tree
from exactbounds.errors import InputError, LimitError
from exactbounds.laws.generating.reduction import Reduction
from tests.cases import oracle

CHAIN = [
    ("t[1..d]", "control(t[1..d]) * train(t[d+1])", {"d": "0..D-1"}),
    ("t[1..D]", "control(t[1..D])", {}),
]
NEIGHBORHOOD = [
    ("", "train(t[1..D])", {}),
    ("t[d]", "train(t[1..d-1]) * control(t[d])", {"d": "1..D"}),
]
UNIMODAL = [
    ("", "train(t[1], u[1])", {}),
    ("t[1..d]", "control(t[1..d]) * train(t[d+1]) * (1 - control(u[1..d+1]))", {"d": "1..D-1"}),
    ("u[1..d]", "control(u[1..d]) * train(u[d+1]) * (1 - control(t[1..d]))", {"d": "1..D-1"}),
    ("t[1..D]", "control(t[1..D])", {}),
    ("u[1..D]", "control(u[1..D]) * (1 - control(t[1..D]))", {}),
]
BOTH = "exactly(t, i) * exactly(u, j), (j, 0, m2), (i, 0, m1))"
PAIR = [("t", f"Sum(Iverson(i < j) * {BOTH}", {}), ("u", f"Sum(Iverson(i >= j) * {BOTH}", {})]
SYSTEMS = {
    "monotone-chain": (CHAIN, None),
    "unit-neighborhood": (NEIGHBORHOOD, None),
    "unimodal-chain": (UNIMODAL, "D >= 1"),
    "pair": (PAIR, "m1 < m2"),
}


def system(name, old="", new="", method="pessimistic"):
    rules, given = SYSTEMS[name]
    assert old in str(rules)
    sets = eb.generating_sets(eb.family(name), method=method, given=given)
    for errors, when, indices in rules:
        limits = {index: text.replace(old, new) for index, text in indices.items()}
        sets.add(errors, when.replace(old, new), **limits)
    return sets


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_right_system_is_proved_and_gives_the_law(name):
    sets = system(name)
    verdict = sets.hypothesis(seconds=120)
    assert verdict.status == "proved"
    eb.replay(verdict.certificate)
    parameters = {"m0": 1, "m1": 2, "m2": 3} if name == "pair" else {"m": 1, "D": 3}
    for ell in range(1, 8):
        joint, selection = oracle.solve(oracle.build(name, L=8, **parameters), ell, "pessimistic")
        at = {"L": 8, "ell": ell, **parameters}
        assert eb.evaluate(sets.P()[0], **at, d=0) == selection[0]
        for eps in Fraction(-1, 3), Fraction(0), Fraction(1, 4):
            truth = oracle.overfitting_probability(joint, 8, ell, eps)
            assert eb.evaluate(sets.Q(), **at, eps=eps) == truth


DAMAGED = [
    ("monotone-chain", "0..D-1", "1..D-1", "refuted", "refuted"),
    ("monotone-chain", "t[1..d]", "t[2..d]", "refuted", "refuted"),
    ("monotone-chain", "0..D-1", "0..D", "undefined", "undefined"),
    ("unit-neighborhood", "1..d-1", "1..d-2", "refuted", "refuted"),
    ("unimodal-chain", "u[1..d+1]", "u[1..d]", "refuted", "refuted"),
    ("pair", "i < j", "i <= j", "refuted", "refuted"),
    ("pair", "i >= j", "i > j", "refuted", "refuted"),
]


@pytest.mark.parametrize(("name", "old", "new", "identity", "hypothesis"), DAMAGED)
def test_a_changed_index_shows_a_split(name, old, new, identity, hypothesis):
    sets = system(name, old, new)
    assert sets.identity().status == identity
    verdict = sets.hypothesis()
    assert verdict.status == hypothesis
    assert "training set {" in verdict.note and {"L", "ell"} <= verdict.counterexample.keys()


@pytest.mark.parametrize("name", SYSTEMS)
def test_rules_that_add_up_can_still_be_for_another_method(name):
    sets = system(name, method="optimistic")
    assert sets.identity(seconds=120).status == "proved"
    assert sets.hypothesis().status == "refuted"
    # The proof must fail by itself, and not only because small cases are tried first.
    reduction = Reduction(sets.family.flat(), sets.family.L, sets.rules, frozenset())
    claim = tree.all_of(reduction.choice("optimistic"))
    assert eb.prove(claim, [*sets.domain, *reduction.statistics()], seconds=120).status == "refuted"


def test_a_fault_past_the_small_cases_is_not_proved():
    sets = system("monotone-chain", "train(t[d+1])", "train(t[d+1]) * Iverson(d != 50)")
    assert sets.hypothesis(seconds=120).status == "checked"


def test_the_wrong_end_of_a_free_block_is_not_proved():
    sets = eb.generating_sets(eb.family("unit-neighborhood"), given="D >= 12")
    sets.add("", "train(t)")
    sets.add("t[D + 1 - d]", "train(t[1..d-1]) * control(t[d])", d="1..D")
    assert sets.hypothesis(seconds=120).status != "proved"


def test_a_threshold_named_like_an_index_is_not_captured():
    sets, at = system("monotone-chain"), {"L": 8, "ell": 4, "m": 1, "D": 3}
    assert eb.evaluate(sets.Q("d"), **at, d="1/2") == eb.evaluate(sets.Q("1/2"), **at)


@pytest.mark.parametrize(
    ("errors", "when", "indices", "message"),
    [
        ("v[1]", "1", {}, "unknown block"),
        ("", "train(t[q])", {}, "q is neither"),
        ("", "t", {}, "t is neither"),
        ("", "1", {"d": "0..e", "e": "0..D"}, "e is neither"),
        ("", "1", {"eps": "0..D"}, "eps already has a meaning"),
        ("", "Sum(train(t[1]), (t, 1, D))", {}, "t names a block"),
        ("", "Sum(train(t[i]), (i, 1, control(t[1])))", {}, "an event cannot stand"),
        ("t[1], t[2]", "1", {}, "one range"),
        ("", "train(t[1..])", {}, "expected"),
    ],
)
def test_bad_rules(errors, when, indices, message):
    with pytest.raises(InputError, match=message):
        eb.generating_sets(eb.family("monotone-chain")).add(errors, when, **indices)


@pytest.mark.parametrize(("given", "message"), [("D + 1", "comparison"), ("D > L", "no points")])
def test_bad_hypotheses(given, message):
    with pytest.raises(InputError, match=message):
        eb.generating_sets(eb.family("monotone-chain"), given=given)


def test_a_rule_with_endless_instances_is_refused():
    sets = eb.generating_sets(eb.family("monotone-chain"))
    sets.add("", "0", d="0..10**9")
    with pytest.raises(LimitError, match="instances"):
        sets.identity()


def random_columns(rng, L):
    return ["".join(rng.choices("01", [3, 2], k=L)) for _ in range(rng.randint(1, 7))]


@pytest.mark.parametrize("method", oracle.METHODS)
def test_a_found_system_gives_the_enumerated_law(method):
    rng, simple = random.Random(method), set()
    for _ in range(80):
        L = rng.randint(2, 8)
        columns, ell = random_columns(rng, L), rng.randrange(1, L)
        recurrent = method == "pessimistic" and rng.random() < 0.5
        columns += ["0" * L] * recurrent
        A = eb.ErrorMatrix.from_columns(columns)
        sets = eb.find_generating_sets(A, ell, method, recurrent=recurrent)
        joint, selection = oracle.solve(columns, ell, method)
        assert sets.hypothesis().status == sets.identity().status == "checked"
        assert list(sets.P().values()) == selection
        assert sets.Q("1/5") == oracle.overfitting_probability(joint, L, ell, Fraction(1, 5))
        simple.add(sets.is_simple)
        sets.terms.pop(rng.randrange(len(sets.terms)))
        assert sets.hypothesis().status == sets.identity().status == "refuted"
    assert simple == {True, False}


@pytest.mark.parametrize("method", oracle.METHODS)
def test_a_system_of_many_terms_is_checked_on_every_split(method):
    rng = random.Random(method)
    columns = ["".join(rng.choices("01", [2, 1], k=15)) for _ in range(12)]
    sets = eb.find_generating_sets(eb.ErrorMatrix.from_columns(columns), 7, method)
    assert len(sets.terms) > 300
    assert sets.hypothesis().status == sets.identity().status == "checked"
    sets.terms.append(rng.choice(sets.terms))
    assert sets.hypothesis().status == sets.identity().status == "refuted"


def test_a_row_or_a_column_may_stand_alone():
    sets = eb.generating_sets(eb.family("monotone-chain", L=14, m=0, D=12), 1)
    sets.add("12", train=13, control="10")
    assert sets.terms[0][:3] == ((12,), (13,), (10,))


def test_hypothesis_4_1_is_decided_as_it_is_defined():
    for case in eb.small_cases(L=4, D=4):
        chosen = {}
        for X in case.splits:
            chosen.setdefault(max(case.minimisers(X), key=case.n), []).append(set(X))
        holds = all(
            len(group)
            == sum(set.intersection(*group) <= set(X) <= set.union(*group) for X in case.splits)
            for group in chosen.values()
        )
        assert eb.find_generating_sets(case.A, case.ell).is_simple == holds


def test_the_recurrent_method_lists_no_splits():
    family = eb.family("unimodal-chain", L=200, m=10, D=40)
    sets = eb.find_generating_sets(family.matrix(), 100, recurrent=True)
    assert sets.Q("0.05") == eb.overfitting(family, 100).Q("0.05")
