import pickle
import random
from itertools import product
from math import comb, prod

import pytest

import exactbounds as eb
from exactbounds.claims.evaluation import compiled
from exactbounds.errors import InputError, LimitError
from tests.cases import oracle
from tests.corpus import lines

CASES = {(c["family"], tuple(c["params"].items())) for c in lines("laws.jsonl")}


def columns(family):
    return [column for _, column in family.members.columns(family.values["L"])]


def shape(vectors):
    """What renumbering the objects leaves unchanged."""
    rows = sorted(row.count("1") for row in zip(*vectors, strict=True))
    return sorted(vector.count("1") for vector in vectors), rows


def test_the_catalogue_has_the_members_that_the_oracle_builds():
    for name, parameters in sorted(CASES):
        family, expected = (
            eb.family(name, **dict(parameters)),
            oracle.build(name, **dict(parameters)),
        )
        assert family.size == len(set(expected)), family
        assert shape(columns(family)) == shape(set(expected)), family
        assert family.members.is_closed


def random_condition(rng, depth):
    if depth == 0:
        terms = ["t", "u", "2*t", "sum(v)", "nonzero(v)", "v[1]", "v[j]", "Max(t, u)", "Abs(t - 2)"]
        left = "".join(
            rng.choice([" + ", " - "]) + rng.choice(terms) for _ in range(rng.randint(1, 3))
        )
        return f"{left} {rng.choice(['<=', '<', '==', '!=', '>=', '>'])} {rng.randint(-3, 8)}/2"
    a, b = (random_condition(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice([f"({a}) and ({b})", f"({a}) or ({b})", f"not ({a})"])


def test_the_graph_agrees_with_trying_every_index_vector():
    rng, closed = random.Random(1), set()
    for _ in range(400):
        D, r, layers = rng.randint(0, 6), rng.randint(0, 4), rng.choice([None, None, 0, 1, 3])
        text = "errors(1), chain(t, D, step=2), free(u, r), chain(v, 2, copies=2)"
        family = eb.Family(text, random_condition(rng, 2), layers=layers).at(L=30, D=D, r=r)
        holds = compiled(family.flat().where)
        box = product(range(D + 1), range(r + 1), range(3), range(3))
        errors = {
            p: 1 + p[0] + sum(p)
            for p in box
            if holds(dict(zip(["t", "u", "v_1", "v_2"], p, strict=True)))
        }
        if not errors:
            with pytest.raises(InputError, match="empty"):
                _ = family.size
            continue
        best = min(errors.values())
        kept = [p for p in errors if layers is None or errors[p] <= best + layers]
        lowered = {(*p[:i], max(0, p[i] - 1), *p[i + 1 :]) for p in kept for i in (0, 2, 3)}
        assert list(family.members) == kept, family
        assert family.size == sum(comb(r, p[1]) for p in kept), family
        assert family.members.least_errors == best
        assert family.members.is_closed == (lowered <= set(kept)), family
        closed.add(family.members.is_closed)
    assert closed == {True, False}


def test_large_families_know_their_size():
    assert eb.family("unimodal-net", L=1000, m=50, D=10, h=20).size == 21**20
    assert eb.family("monotone-net", L=10**4, m=0, D=30, h=40, layers=30).size == comb(70, 40)
    assert eb.family("chain-bundle", L=10**9, m=5, D=10**6, h=300).size == 1 + 300 * 10**6
    assert eb.family("ball-layer", L=50, m=10, r=8).size == 20_413_001
    assert eb.family("ball", L=10**9, m=1000, r=30).size == sum(comb(10**9, i) for i in range(31))
    assert eb.family("cube", L=10**5).size == 2 ** (10**5)
    assert eb.family("pair", L=10**9, m0=0, m1=10**8, m2=10**8).size == 2
    assert (
        eb.Family("chain(t, D, copies=4)", "t[j] >= t[j + 1]").at(L=40, D=9).size
        == prod(range(10, 14)) // 24
    )


def test_the_best_column_is_first_and_ties_go_to_the_earlier_block():
    family = eb.family("unimodal-chain", L=5, m=1, D=2, D2=1)
    assert columns(family) == ["10000", "11000", "10010", "11100"]
    assert columns(eb.family("layer", L=3, m=2)) == ["110", "101", "011"]


def test_a_default_follows_the_parameter_that_it_copies():
    assert eb.family("unimodal-chain").parameters == ("L", "m", "D")
    assert eb.family("unimodal-chain").at(L=9, m=1, D=4) == eb.family(
        "unimodal-chain", L=9, m=1, D=4
    )
    assert eb.family("unimodal-chain", D2="E").parameters == ("L", "m", "D", "E")
    assert eb.family("Pair", m_1=2).values == {"m1": 2}


def test_a_family_pickles():
    family = eb.family("ball", L=6, m=2, r=1)
    assert family.size == pickle.loads(pickle.dumps(family)).size == 7


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: eb.family("monotone-chain", L=5, m=3, D=3), r"need m \+ D <= L, but L = 5"),
        (lambda: eb.family("monotone-chain", L=5, m=6), "no points"),
        (lambda: eb.family("monotone-chain", m=-1), "need m >= 0"),
        (lambda: eb.family("monotone-chain", m=1.5), "m must be an integer"),
        (lambda: eb.family("monotone-chain", d=1), "did you mean 'D'"),
        (lambda: eb.family("monotone-chian"), "did you mean 'monotone-chain'"),
        (lambda: eb.family("ball", L=3, m=4, r=1), "need m <= L"),
        (lambda: eb.family("interval-layer", r=2, rho=3), "need 0 <= rho <= r"),
        (lambda: eb.family("monotone-net", step=0), "need step >= 1"),
        (lambda: eb.family("single", m=1).at(m=2), "m is already 1"),
        (lambda: eb.family("cube", layers=-1), "need layers >= 0"),
        (lambda: eb.family("cube").size, "needs a number for L"),
        (lambda: eb.Family("chian(t, D)"), "did you mean 'chain'"),
        (lambda: eb.Family("chain(t, 2, copies=3)", "t[j] <= 1 and j <= 2"), "j numbers the"),
        (lambda: eb.Family("chain(t, 2, copies=3)", "t[n] <= 1 and sum(t) < n"), "n numbers the"),
        (lambda: eb.Family("chain(D)"), "an index and a size"),
        (lambda: eb.Family("chain(t, D), free(t, r)"), "t is used for two things"),
        (lambda: eb.Family("chain(t, D), free(u, t)"), "t is an index"),
        (lambda: eb.Family("chain(t, k)"), "control set"),
        (lambda: eb.Family("chain(t, D), free(u, r)", "t*u <= 3"), "linear"),
        (lambda: eb.Family("chain(t, D, copies=h)", "t <= 3"), r"write t\[j\]"),
        (lambda: eb.Family("chain(t, D)", "t + 3"), "expected a relation"),
        (lambda: eb.Family("chain(t, 2, copies=2)", "t[0] <= 1").flat(), "numbered 1 to 2"),
    ],
)
def test_bad_input_names_its_cause(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_a_huge_matrix_is_refused():
    with pytest.raises(LimitError):
        eb.family("cube", L=100).matrix()


@pytest.mark.parametrize(
    "blocks",
    ["errors(L/2), chain(t, 2)", "free(t, L/2)", "chain(t, 1, step=L/2)", "errors(1, copies=L/2)"],
)
def test_a_fractional_block_is_refused_whatever_was_asked_before(blocks):
    own = eb.Family(blocks)
    assert sum(eb.overfitting(own.at(L=10), 5).joint().values()) == 1
    with pytest.raises(InputError, match="L/2 must be an integer, not 11/2"):
        eb.overfitting(own.at(L=11), 5)


@pytest.mark.parametrize(
    "where",
    [
        "t + u <= a - b",
        "a*t <= u + b",
        "not (t - a == u or 2*t > b)",
        "t <= a/2 and u != b",
        "Min(t, a) + u >= b",
        "Iverson(a >= 1) + t <= b + floor(L/4)",
        "a >= b or t == 0",
    ],
)
def test_parameters_in_the_condition_act_as_their_numbers(where):
    own, holds = eb.Family("chain(t, 4), free(u, 3)", where), compiled(eb.parse(where))
    for a, b in product(range(4), repeat=2):
        values = {"L": 9, "a": a, "b": b}
        vectors = product(range(5), range(4))
        if expected := [(t, u) for t, u in vectors if holds({**values, "t": t, "u": u})]:
            assert list(own.at(**values).members) == expected


def test_a_remembered_family_is_the_one_asked_for():
    assert eb.family("single", L=10, m=1).size == 1
    for bad in (True, [1], 1.5):
        with pytest.raises(InputError, match="m must be an integer"):
            eb.family("single", L=10, m=bad)
    families = [eb.family("single", L=10, m=m) for m in (1, 1.0, "1", 2, "n", None)]
    assert len(set(families)) == 4
