"""The formulas of the catalogue against enumeration, and their shape."""

import random
from fractions import Fraction

import pytest

import exactbounds as eb
from exactbounds.claims import tree
from exactbounds.families.catalogue import CATALOGUE
from exactbounds.laws.derived import Formulas
from tests import corpus
from tests.laws.derived.agreement import METHODS, check_law, check_random_points, value

WITH_COPIES = ("chain-bundle", "monotone-net", "unimodal-net")


def formulas(name, method="pessimistic", **parameters):
    return Formulas(eb.family(name, **parameters), None, method)


def nesting(node):
    inner = max(map(nesting, node.children), default=0)
    return inner + isinstance(node, tree.Sum)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_recorded_law(name):
    lines = [line for line in corpus.lines("laws.jsonl") if line["family"] == name]
    assert lines
    for line in lines:
        point = {**line["params"], "ell": line["ell"]}
        fixed = {"D2": "D2"} if "D2" in point else {}
        if "net" in name and line["method"] == "randomized":
            fixed["h"] = point["h"]
        joint = {(train, control): Fraction(p) for train, control, p in line["joint"]}
        check_law(formulas(name, line["method"], **fixed), point, joint)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", CATALOGUE)
def test_every_formula_at_the_edges(name, method):
    law = formulas(name, method, **({"h": 2} if name in WITH_COPIES else {}))
    assert check_random_points(law, random.Random(name), 5, largest=6) == 5


@pytest.mark.parametrize(
    ("name", "method", "parameters"),
    [
        ("chain-bundle", "pessimistic", {}),
        ("chain-bundle", "randomized", {}),
        ("monotone-net", "pessimistic", {"step": "rho"}),
        ("unimodal-net", "pessimistic", {}),
        ("monotone-net", "pessimistic", {"layers": "D"}),
        ("monotone-net", "pessimistic", {"layers": "n"}),
        ("unimodal-net", "pessimistic", {"layers": "D"}),
        ("monotone-net", "randomized", {"h": 2, "layers": "n"}),
        ("monotone-net", "randomized", {"h": 2, "step": 2}),
        ("unimodal-net", "pessimistic", {"h": 1, "step": 2, "layers": "n"}),
        ("ball", "randomized", {"layers": "n"}),
        ("pair", "optimistic", {"layers": 1}),
        ("unimodal-chain", "pessimistic", {"D": 1, "m": 0}),
        ("unit-neighborhood", "randomized", {"D": 3}),
    ],
)
def test_symbolic_copies_steps_layers_and_numbers(name, method, parameters):
    law = formulas(name, method, **parameters)
    assert check_random_points(law, random.Random(name), 6) == 6


def test_the_monotone_chain_reads_like_theorem_5_1():
    assert str(formulas("monotone-chain").Q()) == (
        "(Sum(C(L - d - 1, ell - 1)*H(L - d - 1, ell - 1, m, ell/L*(m + d - eps*(L - ell))), "
        "(d, 0, D - 1)) + C(L - D, ell)*H(L - D, ell, m, ell/L*(m + D - eps*(L - ell))))/C(L, ell)"
    )


@pytest.mark.parametrize(
    ("name", "method", "sums", "tails"),
    [
        ("unimodal-chain", "pessimistic", 1, 5),
        ("unimodal-chain", "randomized", 3, 1),
        ("unimodal-chain", "optimistic", 0, 1),
        ("unit-neighborhood", "pessimistic", 0, 3),
        ("unit-neighborhood", "randomized", 0, 5),
        ("pair", "pessimistic", 2, 2),
        ("ball-layer", "randomized", 0, 1),
        ("interval-layer", "randomized", 1, 1),
        ("chain-bundle", "pessimistic", 2, 3),
        ("layer", "randomized", 0, 0),
    ],
)
def test_formulas_are_as_short_as_the_printed_ones(name, method, sums, tails):
    Q = formulas(name, method).Q()
    assert (nesting(Q), str(Q).count("H(")) == (sums, tails)


@pytest.mark.parametrize(
    ("name", "method", "mean"),
    [
        ("single", "pessimistic", "0"),
        ("cube", "randomized", "1/2"),
        (
            "unit-neighborhood",
            "pessimistic",
            "1/(L - ell) - C(L - D, ell - D)/((L - ell)*C(L, ell))",
        ),
        ("monotone-net", "pessimistic", "h/(ell + 1) - h*C(L - D, ell + 1)/((L - ell)*C(L, ell))"),
    ],
)
def test_the_mean_is_in_closed_form(name, method, mean):
    assert str(formulas(name, method).eof()) == mean


@pytest.mark.parametrize("method", METHODS)
def test_a_neighbour_is_named_by_its_error(method):
    family = eb.family("unit-neighborhood")
    P = Formulas(family, None, method).P()
    for L, ell, m, D in [(6, 2, 1, 4), (5, 4, 0, 3), (3, 1, 1, 0)]:
        chosen = eb.overfitting(family.at(L=L, m=m, D=D).matrix(), ell, method).selection()
        found = [value(P, L=L, ell=ell, m=m, D=D, d=d) for d in range(D + 1)]
        assert found == [chosen[column] for column in range(D + 1)]


def test_the_randomized_P_grows_with_the_copies_and_not_with_their_cases():
    few, many = (len(str(formulas("unimodal-net", "randomized", h=h).P())) for h in (4, 8))
    assert many < 2.5 * few


def test_many_copies_agree_with_the_numeric_law():
    point = {"L": 60, "m": 5, "D": 2, "h": 12}
    for name in WITH_COPIES[:2]:
        expected = eb.overfitting(eb.family(name, **point), ell=25).Q("1/10")
        assert value(formulas(name, h=12).Q("1/10"), **point, ell=25) == expected
