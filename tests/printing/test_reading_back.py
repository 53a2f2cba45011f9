"""Whatever `eb.latex` writes, `eb.parse_latex` reads back with the same values."""

import random

import pytest

import exactbounds as eb
from exactbounds.exact.rationals import rational
from tests.printed_formulas import TRUE
from tests.random_trees import random_tree, values_of

STYLES = {
    "C": {},
    "binom": {"style": "binom", "language": "ru"},
    "narrow": {"width": 120},
    "written out": {"abbreviate": False},
    "macros": {"macros": {"C": r"\CC_#1^#2", "H": r"\Tail"}},
}
PREAMBLE = r"\def\CC_#1^#2{C_{#1}^{#2}}\newcommand{\Tail}[4]{H_{#1}^{#2,#3}(#4)}"
POINT = {"L": 11, "ell": 6, "eps": "1/6", "m": 2, "D": 3, "D2": 1, "r": 2, "rho": 1, "t": 2}
POINT |= {"m0": 1, "m1": 2, "m2": 3, "dim": 2}


@pytest.mark.parametrize("style", STYLES)
def test_the_papers_formulas(style):
    for name, printed in TRUE.items():
        back = eb.parse_latex(eb.latex(printed.formula, **STYLES[style]), PREAMBLE)
        assert eb.evaluate(back, POINT) == eb.evaluate(printed.formula, POINT), name


@pytest.mark.parametrize("style", STYLES)
def test_random_formulas(style):
    rng, compared = random.Random(style), 0
    for _ in range(100):
        node = random_tree(rng)
        tex = eb.latex(node, **STYLES[style])
        back = eb.parse_latex(tex, PREAMBLE)
        for point, value in values_of(node, rng, tries=3):
            assert rational(eb.evaluate(back, point)) == value, tex
            compared += 1
    assert compared > 100
