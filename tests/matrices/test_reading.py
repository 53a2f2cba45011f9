"""Matrix files as people save them."""

import gzip
from contextlib import suppress
from unittest.mock import Mock

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import exactbounds as eb
from exactbounds.errors import InputError, LimitError
from exactbounds.matrices import sheets

ROWS = [[0, 1, 1], [1, 0, 0], [1, 1, 0], [0, 0, 1]]
PLAIN = "0,1,1\n1,0,0\n1,1,0\n0,0,1\n"
FRAME = pd.DataFrame(ROWS, columns=["svm", "k nn", "tree"], index=["w", "x", "y", "z"])

SAME_MATRIX = {
    "plain": PLAIN,
    "no last newline": PLAIN.strip(),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons": PLAIN.replace(",", ";"),
    "spaces": "  " + PLAIN.replace(",", "   "),
    "comma and space": PLAIN.replace(",", ", "),
    "decimal commas": PLAIN.replace(",", ";").replace("1", "1,0"),
    "floats": PLAIN.replace("1", "1.0"),
    "savetxt": "# a b c\n" + PLAIN.replace(",", " ").replace("1", "1.000e+00"),
    "words": PLAIN.replace("1", "TRUE").replace("0", "False"),
    "quotes": PLAIN.replace("1", '"1"'),
    "trailing commas": PLAIN.replace("\n", ",,\n"),
    "margin": "".join(f",{line}\n" for line in PLAIN.split()),
    "empty rows": "\n" + PLAIN.replace("\n", "\n,,\n \n"),
    "title": "Errors of 3 models, 2013\n\n" + PLAIN,
    "padded title and header": "Errors,,\na,b,c\n" + PLAIN,
    "title over spaces": "Experiment 1\n" + PLAIN.replace(",", " "),
    "title as wide as the rows": "Run 1 errors\n" + PLAIN.replace(",", " "),
    "separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "numbered header": "0,1,2\n" + PLAIN,
    "header of settings": "0.1,1,10\n" + PLAIN,
    "pandas": FRAME.to_csv(),
    "pandas with tabs": FRAME.to_csv(sep="\t"),
    "pandas by default": pd.DataFrame(ROWS).to_csv(),
    "pandas printed": FRAME.rename(columns={"k nn": "knn"}).to_string(),
    "names alone": FRAME.to_csv(header=False),
    "numbers from 1": FRAME.set_axis(range(1, 5)).to_csv(index_label="id"),
    "shuffled numbers": FRAME.set_axis([17, 1, 0, 5]).to_csv(),
    "R": '"V1" "V2" "V3"\n"1" 0 1 1\n"2" 1 0 0\n"3" 1 1 0\n"4" 0 0 1\n',
    "names last": FRAME.assign(name=FRAME.index).to_csv(index=False),
    "title with many commas": "Errors of svm, knn, and tree, liver, 2013\n" + PLAIN,
    "title and names": "Run 1,,,\n" + FRAME.to_csv(index_label="object"),
}

FAULTS = {
    "0,1,1\n1,,0\n1,1,0\n": "line 2, column 2: expected 0 or 1, found an empty cell",
    ",1,1\n1,0,0\n1,1,0\n": "line 1, column 1: .* an empty cell",
    "0,1,1\n\n1,0,2\n1,1,0\n": "line 3, column 3: expected 0 or 1, found '2'",
    "0,2,1\n1,0,0\n1,1,0\n": "line 1, column 2: .* '2'; if this line is a header",
    "2,0,1\n1,0,0\n1,1,0\n": "line 1, column 1: .* '2'",
    "0,1,1\n2,0,0\n1,1,0\n": "line 2, column 1: .* '2'; if this column holds names",
    "x,1,1\n1,0,0\n1,1,0\n": "line 1, column 1: .* 'x'",
    "NA,NA,NA\n1,0,0\n1,1,0\n": "line 1, column 1: .* 'NA'",
    "0,1,1\n1,0\n1,1,0\n": "line 2, column 3: an empty or missing cell",
    "0,1\n1,0,0\n1,1,0\n": "line 1, column 3: an empty or missing cell",
    "0,1,1\n1,0,0,1\n1,1,0\n": "line 2, column 4: a cell too many",
    "a,1\nb,0,0\nc,1,0\n": "line 1, column 3: an empty or missing cell",
    "a,b,c\n1,0,\n1,1,\n": "line 2, column 3: an empty or missing cell",
    "id,a,k nn\nx,1,\ny,0,\n": "line 2, column 3: an empty or missing cell",
    "a,b\n1,x\n0,0\n": "line 2, column 2: expected 0 or 1, found 'x'$",
    "0,1,1\n1,0,0\nTotal,1,1\n": "line 3, column 1: .* 'Total'",
    "0.2,0.9\n0.4,0.7\n1,1\n": "line 2, column 1: .* '0.4'",
    "a,b\n0.2,1\n0.4,0\n0.5,1\n": "line 2, column 1: .* '0.2'",
    "0,1\n1,1\n0,0\n": "line 1: 0, 1 may be a header .* --header or --no-header",
    "0,1,1\n1,0,0\n": "first column, 0 and 1, may be .* --row-names or --no-row-names",
    "a,b\n": "no rows of 0 and 1",
    "\n \n": "is empty",
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="errors.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return eb.read_matrix(tmp_path / name, **options)

    return read


@pytest.mark.parametrize("form", SAME_MATRIX)
def test_the_form_of_the_text_makes_no_difference(read, form):
    assert read(SAME_MATRIX[form]).tolist() == ROWS


@pytest.mark.parametrize("text", FAULTS)
def test_a_fault_or_a_doubt_is_named(read, text):
    with pytest.raises(InputError, match=FAULTS[text]):
        read(text)


def test_the_options_settle_a_doubt(read):
    assert read("0,1\n1,1\n0,0\n", header=True).tolist() == [[1, 1], [0, 0]]
    assert read("0,1\n1,1\n0,0\n", header=False).tolist() == [[0, 1], [1, 1], [0, 0]]
    assert read("0,1\n1,1\n0,0\n1,0\n", header=True).L == 3
    assert read("0,1,1\n1,0,0\n", row_names=True).tolist() == [[1, 1], [0, 0]]
    assert read("0,1,1\n1,0,0\n", row_names=False).D == 3


def test_the_rest_of_the_file_can_settle_it(read):
    assert read(",0,1\n0,1,1\n1,0,0\n").tolist() == [[1, 1], [0, 0]]
    assert read("0,1\nTrue,True\nFalse,False\n").tolist() == [[1, 1], [0, 0]]
    assert read("a,b\n0,1\n1,1\n0,0\n").L == 3


def test_one_column_that_starts_with_0_is_data_but_not_silently(read):
    with pytest.warns(UserWarning, match="read as an object"):
        assert read("0\n1\n1\n").L == 3


def test_names_follow_the_algorithms(read):
    assert read(FRAME.to_csv()).names == ("svm", "k nn", "tree")
    assert read(FRAME.T.to_csv(), transpose=True).names == ("svm", "k nn", "tree")
    assert read(FRAME.T.to_csv(), transpose=True).tolist() == ROWS


def test_names_in_another_encoding_do_no_harm(read):
    assert read(("дерево,лес,сеть\n" + PLAIN).encode("cp1251")).tolist() == ROWS


def test_gzip_npy_mat_and_xlsx(read, tmp_path):
    assert read(gzip.compress(PLAIN.encode()), "errors.csv.gz").tolist() == ROWS
    np.save(tmp_path / "a.npy", np.array(ROWS).T)
    assert eb.read_matrix(tmp_path / "a.npy", transpose=True).tolist() == ROWS
    for array in np.array(ROWS, float), scipy.sparse.csc_array(np.array(ROWS, bool)):
        scipy.io.savemat(tmp_path / "a.mat", {"ell": 2, "note": "text", "A": array})
        assert eb.read_matrix(tmp_path / "a.mat").tolist() == ROWS
    FRAME.astype(bool).to_excel(tmp_path / "a.xlsx", startrow=2, startcol=1)
    assert eb.read_matrix(tmp_path / "a.xlsx").tolist() == ROWS


def test_one_of_several_tables_must_be_named(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"A": ROWS, "B": np.eye(2)})
    book = openpyxl.Workbook()
    for title, rows in ("A", ROWS), ("B", [[1]]):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    for name in "a.mat", "a.xlsx":
        with pytest.raises(InputError, match=r"several tables \('A', 'B'\).*--table"):
            eb.read_matrix(tmp_path / name)
        assert eb.read_matrix(tmp_path / name, table="A").tolist() == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", PLAIN.encode("utf-16"), "not UTF-8"),
        ("a.csv.gz", gzip.compress(PLAIN.encode())[:-9], "cannot read"),
        ("a.npy", b"0,1\n", "as a .npy file"),
        ("a.mat", b"0,1\n", "as a .mat file"),
        ("a.xlsx", b"PK\x03\x04...", "as an .xlsx workbook"),
    ],
)
def test_a_damaged_file(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_a_sparse_variable_with_an_index_out_of_range(tmp_path):
    array = scipy.sparse.csc_array(np.array(ROWS, float))
    array.indices[-1] = 10**9
    scipy.io.savemat(tmp_path / "a.mat", {"A": array})
    with pytest.raises(InputError, match=r"as a \.mat file"):
        eb.read_matrix(tmp_path / "a.mat")


def test_a_mat_file_that_would_crash_its_reader(read, tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"A": np.array(ROWS, float)})
    content = bytearray((tmp_path / "a.mat").read_bytes())
    content[-8 * 12 - 7] = 0xFF  # the type of the numbers
    with pytest.raises(InputError, match=r"as a \.mat file"):
        read(bytes(content), "a.mat")


@pytest.mark.parametrize("reader", [eb.read_matrix, eb.data.read_dataset])
@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".xlsx", ".npy", ".mat"])
def test_a_file_that_cannot_be_opened(reader, suffix, tmp_path, monkeypatch):
    (tmp_path / f"folder{suffix}").mkdir()
    (tmp_path / f"link{suffix}").symlink_to("nowhere")
    for name in "absent", "folder", "link":
        with pytest.raises(InputError, match=rf"^cannot read \S*{name}{suffix}: [\w ]+$"):
            reader(tmp_path / f"{name}{suffix}")
    with monkeypatch.context() as patch:
        patch.setattr("builtins.open", Mock(side_effect=PermissionError(13, "Permission denied")))
        with pytest.raises(InputError, match=rf"^cannot read locked{suffix}: Permission denied$"):
            reader(f"locked{suffix}")


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array(ROWS, object))
    with pytest.raises(InputError, match=r"as a \.npy file"):
        eb.read_matrix(tmp_path / "a.npy")


def test_the_limit_is_on_the_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_FILE_BYTES", 1000)
    with pytest.raises(LimitError, match="unpacked"):
        read(gzip.compress(PLAIN.encode() * 100), "errors.csv.gz")


@pytest.mark.filterwarnings("ignore:.*may be a header")
@settings(
    derandomize=True,
    max_examples=300,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.text('0011,,;\t \n\n\r"2a.#', max_size=40),
    st.sampled_from([None, True, False]),
    st.sampled_from([None, True, False]),
)
def test_any_text_is_read_or_refused(read, text, header, row_names):
    with suppress(InputError):
        assert read(text, header=header, row_names=row_names).array.sum() <= text.count("1")
