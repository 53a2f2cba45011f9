import csv
import io
import json
from fractions import Fraction

import pytest

from exactbounds.errors import InputError
from exactbounds.printing.escaping import escape
from exactbounds.printing.tables import Table
from tests.typesetting import compile_latex

TABLE = Table(
    ["name", "eps", "Q"],
    [["a", Fraction(-1, 20), Fraction(2, 3)], ["long, name", 0, Fraction(1, 3 * 10**30)]],
)
AWKWARD = ["=1+1", " @x", "-2+3", "\t+1", r"\input{x}%$&#^_~", "[1] *", "<b>", "a\nb", 'é ж 字 ε≤"']


def test_text_aligns_numbers_right_and_words_left():
    assert TABLE.render(digits=3).splitlines() == [
        "name          eps         Q",
        "a           -0.05     0.667",
        "long, name      0  3.33e-31",
    ]


def test_csv_reads_back():
    rows = list(csv.reader(io.StringIO(TABLE.render("csv"))))
    assert rows[1:] == [["a", "-0.05", "0.666667"], ["long, name", "0", "3.33333e-31"]]


def test_json_is_exact():
    assert json.loads(TABLE.render("json"))[0] == {"name": "a", "eps": "-1/20", "Q": "2/3"}
    huge = Table(["size", "bound"], [[10**5000, float("inf")]])
    assert json.loads(huge.render("json")) == [{"size": "1" + "0" * 5000, "bound": None}]


def test_no_text_cell_starts_a_spreadsheet_formula():
    text = Table(["=head"], [[cell] for cell in AWKWARD]).render("csv")
    cells = [cell for (cell,) in csv.reader(io.StringIO(text))]
    assert len(cells) == len(AWKWARD) + 1
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_html_keeps_text_as_text():
    assert "<td>&lt;b&gt;</td>" in Table(["name"], [["<b>"]])._repr_html_()


def test_an_unknown_format_is_named():
    with pytest.raises(InputError, match="xml"):
        TABLE.render("xml")


def test_tables_and_any_text_compile(tmp_path):
    long = Table(["n", "m_1 & %"], [[n, AWKWARD[n % len(AWKWARD)]] for n in range(100)])
    names = Table(["name"], [[cell] for cell in AWKWARD])
    every_character = "".join(map(chr, [*range(0x460), *range(0x2000, 0x2300), 0x1F600]))
    tables = [table.render("latex") for table in (TABLE, long, names)]
    assert r"$3.33333 \cdot 10^{-31}$" in tables[0]
    log = compile_latex("\n\n".join([*tables, escape(every_character)]), tmp_path, "ru")
    assert r"Overfull \vbox" not in log
