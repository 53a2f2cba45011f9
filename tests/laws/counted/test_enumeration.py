"""Every route, against the enumeration of all splits."""

import math
import random
from fractions import Fraction

import pytest

import exactbounds as eb
from exactbounds.errors import InputError
from exactbounds.exact import tails
from exactbounds.families.catalogue import CATALOGUE
from exactbounds.laws.counted import pair, random_chains, scale
from exactbounds.laws.law import METHODS
from tests import corpus
from tests.laws.counted.judge import assert_has_joint_law, assert_matches_enumeration


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_recorded_laws(name):
    cases = [case for case in corpus.lines("laws.jsonl") if case["family"] == name]
    assert cases
    for case in cases:
        law = eb.overfitting(eb.family(name, **case["params"]), case["ell"], case["method"])
        assert_has_joint_law(law, {(s, c): Fraction(p) for s, c, p in case["joint"]})


def drawn_families(draw, count, rng):
    """Families that `draw` makes, passing over the empty, the invalid and the large."""
    while count:
        try:
            family = draw(rng)
            if family.size > 130:
                continue
        except InputError:
            continue
        count -= 1
        yield family


def check_all_methods(family, rng):
    ell = rng.randint(1, family.values["L"] - 1)
    for method in METHODS:
        try:
            assert_matches_enumeration(family, ell, method)
        except Exception as error:
            error.add_note(f"{family!r}, ell={ell}, method={method!r}")
            raise


def catalogue_family(name, rng):
    L = rng.randint(2, 8)
    most = {"h": 3, "step": 2, "D": rng.choice([2, L]), "m": rng.choice([2, L])}
    names = CATALOGUE[name].description.parameters
    values = {each: rng.randint(0, most.get(each, L)) for each in names} | {"L": L}
    return eb.family(name, **values, layers=rng.choice([None, None, 0, 1, 2, 3]))


@pytest.fixture(params=["small", "large", "huge"])
def regime(request, monkeypatch):
    """Make a small sample take the routes of a larger one, so that they meet the edges too."""
    if request.param != "small":
        monkeypatch.setattr(scale, "_SMALL_SAMPLE", 0)
        monkeypatch.setattr(pair, "_FEW_ERRORS", -1)
        monkeypatch.setattr(tails, "FEW_OBJECTS", 0)
        monkeypatch.setattr(random_chains, "_MANY_LEVELS", 0)
    if request.param == "huge":
        monkeypatch.setattr(scale, "_LARGE_SAMPLE", 0)
        monkeypatch.setattr(scale, "_WORTH_IT", math.inf)
    return request.param


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_catalogue_with_layers_steps_and_edges(name, regime):
    rng = random.Random(name + regime)
    for family in drawn_families(lambda rng: catalogue_family(name, rng), 20, rng):
        check_all_methods(family, rng)


def own_family(rng):
    blocks, terms, objects = [], [], 0
    for index in "tuv"[: rng.randint(1, 3)]:
        kind, size = rng.choice(["chain", "free"]), rng.randint(0, 4)
        step = rng.choice([1, 1, 2]) if kind == "chain" else 1
        copies = rng.choice([None, None, None, 2, 3])
        options = f", step={step}" * (step > 1) + f", copies={copies}" * bool(copies)
        blocks.append(f"{kind}({index}, {size}{options})")
        terms += [f"{index}[j]", f"sum({index})", f"nonzero({index})"] if copies else [index] * 2
        objects += size * step * (copies or 1)
    fixed, rest = rng.choice([0, 0, 1, 3]), rng.choice([0, 0, 1, 2])
    blocks.insert(rng.randint(0, len(blocks)), f"errors({fixed})")
    if not 2 <= objects + fixed + rest <= 9:
        raise InputError("too few or too many objects")

    def relation(depth):
        if depth and rng.random() < 0.5:
            word = rng.choice(["and", "or", "and not"])
            return f"({relation(depth - 1)}) {word} ({relation(depth - 1)})"
        chosen = rng.sample(terms, rng.randint(1, min(3, len(terms))))
        form = " + ".join(f"{rng.choice([1, 1, 1, 2, -1])}*{term}" for term in chosen)
        return f"{form} {rng.choice(['<=', '<=', '<=', '==', '>=', '!='])} {rng.randint(0, 3)}"

    where = relation(2) if rng.random() < 0.9 else None
    family = eb.Family(", ".join(blocks), where, layers=rng.choice([None, None, None, 1, 2]))
    return family.at(L=objects + fixed + rest)


@pytest.mark.parametrize("seed", range(2))
def test_random_descriptions(seed, regime):
    rng = random.Random(f"{seed} {regime}")
    for family in drawn_families(own_family, 45, rng):
        check_all_methods(family, rng)


@pytest.mark.parametrize(
    ("blocks", "where", "L"),
    [
        ("free(u, 4), free(t, 3)", "3 - t + u <= 2", 7),
        ("free(u, 4), free(t, 4)", "4 - t + u <= 5 and t + u <= 4", 8),
        ("free(t, 4), free(u, 4)", "t + u == 5 and 2*t >= u + 1 and t <= 3", 8),
        ("free(t, 3), free(u, 4)", "t + 2*u <= 5", 7),
        ("errors(1), free(t, 6)", "2 <= t <= 4", 8),
        ("free(t, 7)", "2 <= t <= 4", 7),
        ("chain(t, 2, step=2), errors(1), chain(u, 3)", None, 9),
        ("chain(t, 2, step=2), chain(u, 3)", "t == 0 or u == 0", 8),
        ("chain(t, 3), chain(u, 1), chain(v, 2)", "t + u == 0 or t + v == 0 or u + v == 0", 8),
        ("chain(t, 2), chain(u, 2), chain(v, 2)", "(t == 0 or v == 0) and t + u + v <= 2", 8),
        ("chain(t, 2, copies=2), chain(u, 2, copies=2)", "t[j] + u[j] <= 2", 9),
        ("chain(t, 3), chain(u, 2), free(v, 2)", "v == 2 and (t == 3 and u == 0 or t + 2 == u)", 8),
        ("chain(t, 3), chain(u, 3)", "t + u == 3", 8),
        ("chain(t, 2, step=2), free(u, 3)", "t == 2", 8),
        (
            "chain(t, 2), chain(c, 2), chain(u, 2), chain(v, 1)",
            "c == 1 and Min(t, v) < 1 and t + c + u + v < 4",
            8,
        ),
    ],
)
def test_shapes_that_the_catalogue_lacks(blocks, where, L):
    for ell in (1, L // 2, L - 2):
        for method in METHODS:
            assert_matches_enumeration(eb.Family(blocks, where).at(L=L), ell, method)
