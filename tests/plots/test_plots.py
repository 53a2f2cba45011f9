from fractions import Fraction
from itertools import pairwise

import pytest
from matplotlib.figure import Figure

import exactbounds as eb
from exactbounds import plots
from exactbounds.errors import InputError
from tests.typesetting import compile_document

A = eb.ErrorMatrix.from_columns(["110000", "111000", "110100", "111100", "000011"])
LAW = eb.overfitting(eb.family("monotone-chain", L=20, m=4, D=5), 12)
HOSTILE = r"_50% $x$ \input{secret} & Фрей"


def every_chart(**options):
    bounds = {"rivals": eb.bounds.rivals(A, 3), "sc": eb.bounds.sc(A, 3)}
    return [
        plots.q_against_eps({HOSTILE: LAW}, log=True, title=HOSTILE, **options),
        plots.q_against("m_1", [2, 0, 1], {"a": [0.5, 0.25, None], "b": [0, 0, 1]}, **options),
        plots.bounds_against_truth(bounds, bounds["rivals"].bracket(), **options),
        plots.joint_law(LAW, **options),
        plots.error_matrix(A, **options),
        plots.graph(A, **options),
    ]


def test_steps_hold_the_exact_value_up_to_each_jump():
    (curve,) = plots.q_against_eps(LAW, eps=("-0.3", "0.61")).curves
    for (left, _), (right, height) in pairwise(curve.points):
        for eps in (left + 1e-9, right - 1e-9):
            assert float(LAW.Q(eps)) == height
    jumps = {Fraction(c, 8) - Fraction(s, 12) for s, c in LAW.joint()}
    assert [x for x, _ in curve.points[1:-1]] == sorted(float(x) for x in jumps if -0.3 < x < 0.61)


def test_they_draw_on_the_callers_axes():
    ax = Figure().add_subplot()
    chart = plots.q_against_eps(LAW, ax=ax)
    assert ax.lines[0].get_drawstyle() == "steps-pre"
    assert ax.lines[0].get_xydata().tolist() == list(map(list, chart.curves[0].points))
    assert len(every_chart(ax=ax)) < len(ax.lines)


def shade(chart, x, y):
    chart.draw(ax := Figure().add_subplot())
    (image,) = ax.images
    left, _, bottom, _ = image.get_extent()
    assert image.origin == "lower"
    return image.get_array()[int(y - bottom), int(x - left)]


def test_a_cell_is_drawn_where_its_axes_say():
    assert [shade(plots.error_matrix(A), 4, row) for row in range(6)] == [0, 0, 0, 0, 1, 1]
    assert shade(plots.joint_law(LAW), 2, 3) == pytest.approx(float(LAW.joint()[2, 3]))


def test_a_fine_grid_is_averaged():
    cells = plots.error_matrix(["10", "10", "11", "01", "00", "00"]).cells
    assert cells.averaged(3).tolist() == [[1, 0], [0.5, 1], [0, 0]]


def test_pgfplots_puts_the_first_object_on_top():
    code = plots.render(plots.error_matrix([[1], [0]]), "a.tex").decode()
    assert [line for line in code.splitlines() if line.startswith(r"\cell")] == [
        r"\cell100 0.00 72.50 190.00 145.00;"
    ]


def test_the_graph_has_every_edge_between_its_layers():
    edges, nodes = plots.graph(A).curves
    assert sorted(y for _, y in nodes.points) == [2, 2, 3, 3, 4]
    ends = zip(edges.points[::3], edges.points[1::3], strict=True)
    assert sorted((lower[1], upper[1]) for lower, upper in ends) == [(2, 3), (2, 3), (3, 4), (3, 4)]
    assert "lowest 2 of 3" in plots.graph(A, layers=2).x_label


def test_a_sampled_truth_says_so_and_a_number_may_be_a_label():
    chart = plots.bounds_against_truth({3: eb.bounds.sc(A, 3)}, eb.sample(A, 3, splits=100))
    assert [curve.label for curve in chart.curves] == ["truth, sampled", "3"]


def test_curves_differ_without_colour():
    chart = plots.q_against_eps(dict.fromkeys("abcdefgh", LAW))
    assert len({pen.dashes for _, pen in chart.styled()}) == 8


@pytest.mark.parametrize(("suffix", "mark"), [("pdf", b"%PDF"), ("PNG", b"PNG"), ("svg", b"<svg")])
def test_files_are_of_their_kind_and_repeatable(tmp_path, suffix, mark):
    plots.save(every_chart(), path := tmp_path / f"all.{suffix}")
    assert mark in path.read_bytes()[:400]
    assert plots.render(plots.graph(A), path) == plots.render(plots.graph(A), path)


def test_pgfplots_compiles_alone_and_as_input(tmp_path):
    plots.save(every_chart(), tmp_path / "all.tex")
    compile_document((tmp_path / "all.tex").read_text(encoding="utf-8"), tmp_path)
    plots.joint_law(LAW).save(tmp_path / "one.tex")
    paper = r"\documentclass{article}\usepackage{pgfplots}\begin{document}\input{one}"
    assert "AFTERWARDS" in compile_document(paper + r"\typeout{AFTERWARDS}\end{document}", tmp_path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.check_path("figure.gif"), r"\.pdf, \.png"),
        (lambda: plots.q_against_eps(LAW, eps=(1, 0)), "must rise"),
        (lambda: plots.q_against_eps({}), "needs a law"),
        (lambda: plots.q_against_eps(LAW, eps=0.3), r"as \(low, high\)"),
        (lambda: plots.bounds_against_truth(LAW, 0.3), "a law, a bracket or a sample"),
        (lambda: plots.render(LAW, "law.tex"), "give a chart"),
        (lambda: plots.joint_law(eb.overfitting(eb.family("single"))), "numbers"),
        (lambda: plots.q_against("D", [1, 2], [0.5]), "2 values of D, but 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
