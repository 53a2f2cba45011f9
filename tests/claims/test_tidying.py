from random import Random

from gmpy2 import mpq

from exactbounds.claims.affine import Affine
from exactbounds.claims.text import parse
from exactbounds.claims.tidying import tidy
from tests.cases import check_corpus
from tests.prover.random_claims import expression


def test_tidying_keeps_every_value_where_the_facts_hold():
    rng, compared = Random(0), 0
    for _ in range(400):
        text = expression(rng, ["n", "m"], 3)
        tidied = str(tidy(parse(text), [Affine.of("n") - Affine.of("m")]))
        point = {name: rng.randint(-2, 5) for name in ("m", "L", "ell")}
        point |= {name: mpq(rng.randint(-3, 7), 3) for name in ("eps", "x", "z")}
        point["n"] = point["m"] + rng.randrange(3)
        try:
            expected = check_corpus.value_at(text, point)
        except check_corpus.Undefined:
            continue
        assert check_corpus.value_at(tidied, point) == expected, (text, tidied)
        compared += 1
    assert compared > 200


def test_a_fact_about_a_symbol_says_nothing_of_an_index_with_its_name():
    node = parse("Sum(Max(d, 0), (d, -3, Max(d, 0)))")
    assert tidy(node, [Affine.of("d")]) == parse("Sum(Max(d, 0), (d, -3, d))")
