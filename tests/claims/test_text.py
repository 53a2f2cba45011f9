import contextlib
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactbounds as eb
from exactbounds.claims import tree
from exactbounds.errors import InputError, LimitError, ParseError
from tests.corpus import lines

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
leaves = st.integers(0, 99).map(tree.Num) | st.sampled_from(["L", "m_1", "h", "E"]).map(tree.Symbol)


def branches(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    chains = several.map(lambda sides: tree.Compare(sides, ("<=", "!=")[: len(sides) - 1]))
    pairs = st.tuples(chains, chains)
    relations = chains | chains.map(tree.Not) | pairs.map(tree.And) | pairs.map(tree.Or)
    return st.one_of(
        *(several.map(kind) for kind in (tree.Add, tree.Mul)),
        *(st.builds(kind, parts, parts) for kind in (tree.Div, tree.Pow)),
        parts.map(tree.Neg),
        several.map(lambda args: tree.Call("Min", args)),
        st.builds(tree.Sum, parts, st.just("i"), parts, parts),
        relations.map(tree.Iverson),
    )


@seeded
@given(st.recursive(leaves, branches, max_leaves=10))
def test_the_text_of_a_tree_parses_back_to_it(node):
    assert eb.parse(str(node)) == node == pickle.loads(pickle.dumps(node))


@seeded
@given(st.lists(st.sampled_from([*"()+-*/^=<,.!1n'ℓ[ ", "C", "Sum", " and ", "not "]), max_size=12))
def test_any_text_is_read_or_refused(pieces):
    with contextlib.suppress(InputError):
        node = eb.parse("".join(pieces))
        assert eb.parse(str(node)) == node


def test_the_corpus_parses_back():
    for case in lines("identities.jsonl"):
        assert eb.parse(str(eb.parse(case["claim"]))) == eb.parse(case["claim"])


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        (
            "binomial(n, k) = n!/(k! * (n − k)!)",
            "C(n, k) == factorial(n)/(factorial(k)*factorial(n - k))",
        ),
        ("2^-n^2", "2**(-n**2)"),
        ("-2**2", "-2**2"),
        ("Eq(a, 1) & (b < 2) | ~Ne(a, b)", "a == 1 and b < 2 or not a != b"),
        ("a == b ≤ c", "a == b <= c"),
        ("ℓ/L*(m' - ε)", "ell/L*(m_prime - eps)"),
        ("0.05 + 5e-2", "1/20 + 1/20"),
        ("C(L,ell)/C(L,ell) + 0*x/n", "C(L, ell)/C(L, ell) + 0*x/n"),
        ("Sum(i*j, (j, 0, i), (i, 0, n))", "Sum(Sum(i*j, (j, 0, i)), (i, 0, n))"),
        ("lambda + H + N + I", "lambda + H + N + I"),
        ("1" * 5000, "1" * 5000),
    ],
)
def test_what_people_type(typed, standard):
    assert str(eb.parse(typed)) == standard


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("C(n, k", r"expected '\)'", 7),
        ("2n", "expected an operator.*a product needs", 2),
        ("C(2n, n)", "a product needs", 4),
        ("(2(i + 1))", "a product needs", 3),
        ("|n| >= 0", "write Abs", 1),
        ("n // 2", "write floor", 4),
        ("n!=n*(n-1)!", "beside a factorial", 2),
        ("n(n + 1)", "n is no function", 1),
        ("Binomail(n, k)", "unknown function", 1),
        ("1 + H(L, ell)", "takes 4 arguments", 5),
        ("Sum(i, i, 0, n)", "the limits", 8),
        ("(a < b) + 1", "Iverson", 1),
        ("a and b < c", "expected a relation", 1),
        ("__import__('os')", "unknown function", 1),
        ("n² + 1", "expected an operator", 2),
        ("", "found the end", 1),
    ],
)
def test_a_malformed_claim_is_refused_with_its_place(text, cause, column):
    with pytest.raises(ParseError, match=f"{cause}.* at column {column}:"):
        eb.parse(text)


@pytest.mark.parametrize(
    "text", ["(" * 5000, "-" * 5000 + "1", "2**" * 5000, "1/" * 5000 + "1", "1e99999999"]
)
def test_deep_or_huge_text_is_refused(text):
    with pytest.raises(LimitError):
        eb.parse(text)


def test_depth_counts_quotients_inside_brackets():
    text = "n"
    for _ in range(20):
        text = f"({text}{'/2' * 30})"
    with pytest.raises(LimitError):
        eb.parse(text)


def test_a_long_sum_is_not_deep():
    assert len(eb.parse(" + ".join(["n"] * 20_000)).terms) == 20_000
