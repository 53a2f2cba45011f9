"""Translation, domains and the normal form keep values, at negative and degenerate points too."""

from contextlib import suppress
from itertools import product
from random import Random

import pytest
from flint import fmpq

from exactbounds.claims.affine import Affine
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import parse
from exactbounds.errors import LimitError, UndefinedError
from exactbounds.exact.rationals import rational
from exactbounds.prover.kernel.domain import SIGNS, Condition, Domain, sign
from exactbounds.prover.kernel.normal_form import normal_form
from exactbounds.prover.kernel.pieces import Scope, UntranslatableError
from exactbounds.prover.kernel.terms import Term, index
from exactbounds.prover.kernel.translation import Translator, domains
from exactbounds.prover.search.sampling import NoValueError, contains, poly_at, total
from tests.prover.kernel.helpers import poly

NAMES, RATIONALS = frozenset("mnx"), frozenset("x")
X_VALUES = (fmpq(0), fmpq(1), fmpq(-1), fmpq(1, 2), fmpq(-5, 3), fmpq(2))
POINTS = [dict(zip("mnx", p, strict=True)) for p in product(range(-3, 5), range(-3, 5), X_VALUES)]

INTEGERS = (
    *("{i} + {i}", "{i} - {i}", "2*{i}", "-{i}", "floor({i}/2)", "ceiling({i}/3)", "Abs({i})"),
    *("Min({i}, {i})", "Max({i}, {i}, 1)", "Iverson({c})", "floor(x) + {i}", "ceiling(x*m)", "m*n"),
    "floor({i}/2 - x)",
)
CONDITIONS = (
    *("{i} <= {i}", "{i} < {i} <= {i}", "{i} == {i}", "{i} != {i}", "{c} or {c}", "{c} and {c}"),
    *("not {c}", "x*{i} >= {i}", "{i}*{i} > 0", "x == {i}", "{i}/(2*{i} + 1) < x", "x*x > {i}"),
    *("floor(x + {i}) >= {i}", "ceiling({i}*x) > {i}", "Min(x, {i}) < {i}", "x != 1/2"),
)
EXPRESSIONS = (
    *("{e} + {e}", "{e} - {e}", "{e}*{e}", "{e}**2", "{e}/(2*{i} + 1)", "{e}/{i}", "{e}/{e}"),
    *("C({i}, {i})", "C({i}, {i})*{e}", "factorial({i})", "factorial(Abs({i}))", "1/C(n + 3, {i})"),
    *("h({i}, {i}, {i}, {i})", "H({i}, {i}, {i}, x)", "H(n + 2, {i}, m, {i}*x)", "Iverson({c})"),
    *("(-2)**{i}", "{i}**{i}", "x**{i}", "(1 - x)**Abs({i})", "(x/2)**Max(0, {i})", "0**{i}"),
    *("Sum({e}, (s, {i}, {i}))", "Sum(C(n, s)*{e}, (s, 0, {i}))", "Sum({e}, (m, {i}, n))"),
    *("Product(t + {i}, (t, {i}, {i}))", "Product((2*t + 1)/(t + 4), (t, 0, {i}))", "1/(x*x + 1)"),
    *(
        "Product(x*({i} - t), (t, 1, {i}))",
        "Product({e}, (s, 1, 2))",
        "Max(x, {i})",
        "Abs(x - {i})",
    ),
    *("1/Product(t + {i}, (t, 1, {i}))", "Product(1 - 2*t, (t, {i}, {i}))", "1/h(n + 4, 2, m, 1)"),
)
LEAVES = {"i": ("m", "n", "s", "0", "1", "2"), "e": ("m", "x", "s", "1"), "c": ("m < n", "s >= 1")}


def random_text(rng, kind, depth):
    if depth <= 0:
        return rng.choice(LEAVES[kind])
    first, *rest = rng.choice({"i": INTEGERS, "e": EXPRESSIONS, "c": CONDITIONS}[kind]).split("{")
    holes = (f"({random_text(rng, part[0], depth - rng.randint(1, 2))}){part[2:]}" for part in rest)
    return first + "".join(holes)


def random_node(rng, kind, depth):
    """A tree in m, n and x. Where s is not bound, it is n - 1."""
    text = random_text(rng, kind, depth)
    return parse(f"Sum({text}, (s, n - 1, n - 1))" if kind == "e" else text.replace("(s", "(n"))


def value(node, point):
    return compiled(node)({name: rational(str(number)) for name, number in point.items()})


def extensions(domain, point):
    """The point with values for the domain's own parameters, if it lies in the domain."""
    found = [dict(point)]
    added = sorted(domain.names - NAMES, key=lambda name: int(name[1:]))
    for name in added:
        found = [{**p, name: t} for p in found for t in range(-30, 31) if fits(domain, p, name, t)]
    solved = domain.solved.items()
    return [
        p for p in found if contains(domain, p) and all(poly_at(v, p) == p[n] for n, v in solved)
    ]


def fits(domain, point, name, number):
    point = {**point, name: number}
    conditions = [*domain.facts, *(Condition(poly("0") + row, ">=") for row in domain.rows)]
    conditions += [Condition(v - Affine.of(n), "==") for n, v in domain.solved.items()]
    due = [
        c for c in conditions if name in c.poly.degrees and c.poly.degrees.keys() <= point.keys()
    ]
    return all(sign(poly_at(c.poly, point)) in SIGNS[c.relation] for c in due)


def check_translation(seed):
    """The number of points at which a random expression and its terms were compared."""
    rng = Random(seed)
    node, compared = random_node(rng, "e", 3), 0
    given = rng.choice([[], ["n >= 0", "m >= 1"], ["0 <= m <= n", "x > 0"], ["m == n", "x != 0"]])
    for domain in domains(NAMES, RATIONALS, list(map(parse, given))):
        translator = Translator(domain, frozenset())
        try:
            terms = translator.terms(node, Scope())
        except (UntranslatableError, LimitError):
            continue
        tidy = normal_form(terms, translator.domain.assuming()) if len(terms) < 60 else terms
        for point in rng.sample([p for p in POINTS if extensions(domain, p)], 6):
            expected = fmpq(str(value(node, point)))  # must have a value
            for full in extensions(translator.domain, point):
                with suppress(NoValueError):
                    assert total(terms, full) == total(tidy, full) == expected, (seed, node, full)
                    compared += 1
    return compared


def test_terms_have_the_value_of_their_tree():
    assert sum(map(check_translation, range(150))) > 400


def check_hypothesis(seed):
    rng = Random(seed)
    given = [random_node(rng, "c", 2) for _ in range(2)]
    cases, covered = domains(NAMES, RATIONALS, given), 0
    for point in rng.sample(POINTS, 12):
        with suppress(UndefinedError):
            if all(value(relation, point) for relation in given):
                assert any(extensions(case, point) for case in cases), (seed, given, point)
                covered += 1
    return covered


def test_the_cases_of_a_hypothesis_cover_it():
    assert sum(map(check_hypothesis, range(80))) > 100


def random_poly(rng):
    parts = ("m", "n", "x", "m*n", "n*n", "x*m", "x*x", "1", "1")
    factor = " + ".join(f"({rng.randint(-2, 3)})*{rng.choice(parts)}" for _ in range(3))
    return poly(factor) * poly(rng.choice(["1", "1", "-1/2", "n", "x - 1", factor]))


def check_signs(seed):
    rng = Random(seed)
    facts = [Condition(random_poly(rng), rng.choice(list(SIGNS))) for _ in range(2)]
    facts += [Condition(poly(text), ">=") for text in rng.sample(["n", "m - 1", "x", "n - m"], 2)]
    domain = Domain(NAMES, RATIONALS).assuming(facts=facts)
    asked = [random_poly(rng), facts[0].poly * rng.choice([2, -1]) + fmpq(rng.randint(-3, 3), 2)]
    asked = [p.substitute(domain.solved) for p in asked]
    for point in POINTS:
        inside = all(sign(poly_at(p, point)) in SIGNS[relation] for p, relation in facts)
        assert inside == bool(extensions(domain, point)), (seed, facts, point)
        assert not inside or all(sign(poly_at(p, point)) in domain.signs(p) for p in asked), seed


def test_a_domain_keeps_its_points_and_knows_only_true_signs():
    for seed in range(40):
        check_signs(seed)


def random_class(rng):
    """Terms that differ by shifts, edges and cancelling pairs, so that they are added up."""
    depth = rng.randint(0, 2)
    variables = [Affine.of("m"), Affine.of("n"), *map(index, range(depth))]

    def form():
        return sum((v * rng.choice([0, 0, 1, 1, -1, 2]) for v in variables), Affine())

    def near(forms):
        return tuple(a + rng.randint(-2, 2) for a in forms)

    box = [bound for i in range(depth) for bound in (index(i) + 2, Affine.of("n") + 3 - index(i))]
    f, g, edges = ([form() for _ in range(rng.randint(0, 2))] for _ in range(3))
    base = poly(rng.choice(["x", "-6", "n", "x - m", "x + i" if depth else "1 - x"]))
    exponent = rng.choice([form(), Affine()])
    for _ in range(rng.randint(2, 3)):
        pair = [form()] * rng.randint(0, 1)
        yield Term(
            poly(rng.choice(["1", "-1", "n", "m - n + 1", "x"])),
            depth,
            frozenset(near(box + rng.sample(edges, rng.randint(0, len(edges))))),
            near(f + pair),
            near(g + pair),
            ((base, *near([exponent])),) if exponent.terms or rng.random() < 0.7 else (),
        )


def check_normal_form(seed):
    rng = Random(seed)
    terms = list(random_class(rng))
    given = rng.choice([[], ["n >= 0"], ["0 <= m <= n", "x > 0"]])
    (domain,) = domains(NAMES, RATIONALS, list(map(parse, given)))
    tidy = normal_form(terms, domain)
    for point in rng.sample([point for point in POINTS if contains(domain, point)], 8):
        assert total(tidy, point) == total(terms, point), (seed, point)
        assert all(sign(total([term], point)) in term.signs(domain) for term in tidy), (seed, point)


def test_the_normal_form_keeps_the_value():
    for seed in range(70):
        check_normal_form(seed)


@pytest.mark.parametrize(
    "text",
    [
        "C(n, m)/C(n, m)",
        "0*factorial(n)",
        "0/n",
        "x**n",
        "(1/n)**0",
        "1/(1/n)",
        "C(n/2, 1)",
        "C(x, 1)",
        "2**x",
        "Sum(1, (s, 0, n/2))",
        "Sum(1/s, (s, 0, n))",
        "Sum(0, (s, 1, x))",
        "H(n/2, 1, 1, -1)",
        "H(2, 1, 1, 1/n)",
        "1/Product(t, (t, m, n))",
        "Product(1/t, (t, m, n))",
        "Iverson(n == 0 or 1/n > 0)",
        "Iverson(floor(1/n) >= 0)",
        "Min(0, 1/n)",
        "1/h(4, 2, 2, n)",
    ],
)
def test_what_may_have_no_value_is_not_translated(text):
    with pytest.raises(UntranslatableError):
        Translator(Domain(NAMES, RATIONALS), frozenset()).terms(parse(text), Scope())
