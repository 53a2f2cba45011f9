import pytest

import exactbounds as eb
from exactbounds.errors import InputError, UnfinishedError
from tests.bounds.test_families import CATALOGUE, OWN
from tests.typesetting import compile_latex

NAMES = sorted({name for name, _ in CATALOGUE})
EPS = ("-1/2", "0", "1/5", "1/2")


def assert_agrees(family, points, names=("union", "sc")):
    """The formula of `family` has the value of the numeric bound at each (parameters, ell)."""
    for name in names:
        formula = getattr(eb.bounds, name)(family).tree()
        for parameters, ell in points:
            numeric = getattr(eb.bounds, name)(family.at(**parameters), ell)
            for eps in EPS:
                value = eb.evaluate(formula, **parameters, ell=ell, eps=eps)
                assert value == numeric.Q(eps), (name, parameters, ell, eps)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("layers", [None, 2])
def test_the_catalogue_with_every_parameter_a_symbol(name, layers):
    cases = [(dict(values), ell) for (each, values), ell in CATALOGUE.items() if each == name]
    points = [(values, ell) for values, ell in cases if "D2" not in values]
    assert points
    assert_agrees(eb.family(name, layers=layers), points)


@pytest.mark.parametrize("name", ["chain-bundle", "monotone-net", "unimodal-net"])
def test_any_number_of_chains_at_the_edges(name):
    points = [({"L": 40, "m": 3, "D": D, "h": h}, 25) for D in range(4) for h in (1, 2, 5)]
    assert_agrees(eb.family(name), points)


@pytest.mark.parametrize("letter", ["a", "i"])
def test_a_parameter_may_have_the_name_of_an_index(letter):
    family = eb.Family(f"errors({letter}), chain(t, D, copies=h)")
    assert_agrees(family, [({"L": 30, letter: 3, "D": 2, "h": 4}, 20)])
    assert_agrees(eb.Family(f"chain(t, {letter}, copies=h)"), [({"L": 30, letter: 3, "h": 4}, 20)])


def test_a_sparse_net():
    points = [({"L": 30, "m": 2, "D": 2, "h": 3, "step": step}, 20) for step in (1, 2, 3)]
    assert_agrees(eb.family("monotone-net", step="step", layers=4), points)


@pytest.mark.parametrize(("blocks", "where", "parameters"), OWN)
@pytest.mark.parametrize("layers", [None, 1])
def test_families_of_ones_own(blocks, where, parameters, layers):
    family = eb.Family(blocks, where, layers=layers)
    if layers and where.startswith(
        ("t >= ", "t + v")
    ):  # The best member of a family that is not closed is unknown.
        with pytest.raises(UnfinishedError, match="not closed"):
            eb.bounds.union(family).tree()
        return
    assert_agrees(family, [({"L": 8, **parameters}, 5)], names=("vc", "union", "sc"))


def test_sympy_expressions_and_contributions():
    chain = eb.family("monotone-chain", L=10, m=2, D=3)
    for name in ("vc", "union", "sc"):
        bound, numeric = getattr(eb.bounds, name)(chain), getattr(eb.bounds, name)(chain, 6)
        assert bound.Q("1/4").subs(eb.symbols.ell, 6).doit() == numeric.Q("1/4")
        share = eb.evaluate(bound.contribution(), ell=6, eps="1/4", t=2)
        assert share == numeric.contribution("1/4")[2,]


def test_the_inequalities_compile(tmp_path):
    bounds = [bound(eb.family("unimodal-chain")) for bound in (eb.bounds.vc, eb.bounds.sc)]
    assert r"\max" in bounds[0].latex()
    compile_latex("\n".join(rf"\[{bound.latex()}\]" for bound in bounds), tmp_path)


def test_refusals():
    with pytest.raises(InputError, match="no points"):
        eb.bounds.union(eb.family("single", L=9), ell=9)
    with pytest.raises(InputError, match="a quantile needs a number for m, ell"):
        eb.bounds.sc(eb.family("single", L=9)).quantile("1/2")
    with pytest.raises(UnfinishedError, match="give their number"):
        eb.bounds.sc(eb.Family("chain(t, D, copies=h)", "t[j] <= t[j + 1]")).Q()
