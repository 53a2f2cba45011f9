"""`shorten` must keep the value of a tree, and should find the textbook forms."""

import random
from itertools import product

import pytest

from exactbounds.claims import linear, tree
from exactbounds.claims.affine import Affine
from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import parse
from exactbounds.errors import UndefinedError
from exactbounds.prover.rewriting.atoms import polynomial
from exactbounds.prover.rewriting.emptiness import is_empty
from exactbounds.prover.rewriting.shortening import shorten


def shortened(text, *given):
    return str(shorten(parse(text), map(parse, given)))


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("Sum(i**2, (i, 1, n))", "n >= 0", "n*(n + 1)*(2*n + 1)/6"),
        ("Sum(C(i, r), (i, 0, n))", "0 <= r <= n", "C(n + 1, r + 1)"),
        ("Sum(C(n, i), (i, 0, n))", "n >= 0", "2**n"),
        ("Sum(C(n, i)**1*C(m, r - i), (i, 0, n))", "n >= 0 and m >= 0", "C(m + n, r)"),
        (
            "Sum(s*h(L, ell, m, s), (s, 0, m))",
            "0 <= m <= L and 0 <= ell <= L",
            "m*C(L - 1, ell - 1)/C(L, ell)",
        ),
        ("Sum(h(L, ell, m, s), (s, 0, floor(z)))", "L >= 0", "H(L, ell, m, z)"),
        ("C(n, r) + C(n, r + 1)", "n >= 0", "C(n + 1, r + 1)"),
        (
            "Sum(C(n - t, r)*H(n - t, r, m, z), (t, 1, D))",
            "m >= 0 and 0 <= D <= n - m",
            "C(n, r + 1)*H(n, r + 1, m, z) - C(n - D, r + 1)*H(n - D, r + 1, m, z)",
        ),
    ],
)
def test_textbook_sums(text, given, expected):
    assert shortened(text, given) == expected


@pytest.mark.parametrize(
    "text",
    ["C(n, r) + C(n, r + 1)", "Sum(1/i, (i, 1, n))", "exp(x) + 1/n", "Sum(C(n, i), (i, 0, 1/2))"],
)
def test_what_cannot_be_shortened_comes_back(text):
    assert shortened(text) == str(parse(text))


def test_leaving_out_one_sided_rows_changes_no_answer():
    rng, answers = random.Random(3), set()
    for _ in range(300):
        forms = [
            Affine.build({name: rng.choice([0, 0, 1, -1, 2]) for name in "abc"}, rng.randint(-3, 2))
            for _ in range(rng.randint(2, 6))
        ]
        answers.add(found := is_empty(polynomial(form.tree()) for form in forms))
        assert found == linear.is_empty(forms)
    assert answers == {True, False}


def test_one_text_is_two_atoms_if_its_letter_may_be_a_fraction():
    bracket = parse("Iverson(n <= 3)")
    assert polynomial(bracket) != polynomial(bracket, frozenset("n"))


def random_sum(rng):
    def form(*names):
        parts = [f"{rng.choice([1, 1, 1, -1, -1, 2])}*{n}" for n in names if rng.random() < 0.6]
        return " + ".join([*parts, str(rng.randint(-1, 2))])

    def factor(*indices):
        names = ("a", "b", *indices)
        return rng.choice(
            [
                f"C({form(*names)}, {form('a', 'b')})",
                f"C({form('a', 'b')}, {form(*names)})",
                f"C(a, {indices[0]})",
                f"C(b, {form('a')} - {indices[-1]})",
                f"({form(*names)})",
                f"Iverson({form(*names)} >= 0)",
                f"Min({form(*names)}, {form(*names)})",
                f"1/({indices[0]} + 1)",
            ]
        )

    indices = ["i", "j"][: rng.randint(1, 2)]
    text = "*".join(factor(*indices) for _ in range(rng.randint(1, 3)))
    if "j" in indices:
        text = f"Sum({text}, (j, {form('i')}, {form('a', 'i')}))"
    return parse(f"Sum({text}, (i, {rng.choice(['0', '0', form('b')])}, {form('a', 'b')}))")


def changed_faithfully(node):
    """Whether `shorten` changes the tree; it must keep the value wherever there is one."""
    short = shorten(node)
    assert tree.free_symbols(short) <= tree.free_symbols(node)
    for a, b in product(range(-3, 5), repeat=2):
        try:
            expected = compiled(node)({"a": a, "b": b})
        except UndefinedError:
            continue
        assert compiled(short)({"a": a, "b": b}) == expected, (node, short, a, b)
    return short != node


def test_random_sums_keep_their_value():
    rng = random.Random(7)
    assert sum(changed_faithfully(random_sum(rng)) for _ in range(60)) >= 20
