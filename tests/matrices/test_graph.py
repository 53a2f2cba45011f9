"""The splitting-connectivity graph against its definitions."""

import pytest

import exactbounds as eb
from exactbounds.errors import InputError
from tests.cases import oracle
from tests.laws.matrix.matrices import small_cases


def graph_of(columns, **options):
    return eb.Graph(eb.ErrorMatrix.from_columns(columns), **options)


def test_random_matrices_against_the_definitions(monkeypatch):
    monkeypatch.setattr("exactbounds.matrices.error_matrix._PAIRS_AT_ONCE", 20)
    for columns, _ in small_cases(150, seed=11):
        sets = {columns.index(a): {x for x, bit in enumerate(a) if bit == "1"} for a in columns}
        below = {a: [b for b in sets if sets[b] <= sets[a]] for a in sets}
        edges = sorted(
            (b, a, *sets[a] - sets[b])
            for a in sets
            for b in below[a]
            if len(sets[a] - sets[b]) == 1
        )
        graph = graph_of(columns)
        assert graph.edges == edges
        assert graph.u == {a: sum(lower == a for lower, _, _ in edges) for a in sets}
        assert graph.p == {a: sum(upper == a for _, upper, _ in edges) for a in sets}
        assert graph.q == {a: len({x for b in below[a] for x in sets[a] - sets[b]}) for a in sets}
        assert graph_of(columns, inferiority="edge").q == {
            a: len({label for _, upper, label in edges if upper in below[a]}) for a in sets
        }
        assert graph.sources == [a for a in sets if below[a] == [a]]
        assert {a: m for m, layer in graph.layers.items() for a in layer} == {
            a: len(sets[a]) for a in sets
        }


def test_the_example_of_the_slides():
    graph = graph_of(oracle.build("monotone-net", L=6, m=1, D=2, h=2))
    middle = 4  # the point (1, 1)
    assert (graph.u[middle], graph.p[middle], graph.q[middle]) == (2, 2, 2)


def test_networkx():
    exported = graph_of(["00", "10", "11"]).to_networkx()
    assert list(exported.edges(data="label")) == [(0, 1, 0), (1, 2, 1)]
    assert exported.nodes[1] == {"name": "1", "errors": 1, "u": 1, "p": 1, "q": 1}


def test_names_stay_text_in_dot():
    dot = eb.Graph(eb.ErrorMatrix([[0, 1]], names=['a"]; x', "b\\"])).to_dot()
    assert r'0 [label="a\"]; x"];' in dot
    assert r'1 [label="b\\"];' in dot
    assert "0 -> 1 [label=0];" in dot


def test_an_unknown_inferiority():
    with pytest.raises(InputError, match="did you mean 'edge'"):
        graph_of(["0"], inferiority="edges")
