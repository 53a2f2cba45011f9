import pandas as pd
import pytest

import exactbounds as eb
from exactbounds.errors import InputError

X, Y = [[1.5, 1200.0], [-2.0, 30.0], [0.25, 4.0]], [True, False, True]


def read(tmp_path, text, *arguments, **options):
    (path := tmp_path / "data.csv").write_bytes(text.encode())
    return eb.data.read_dataset(path, *arguments, **options)


@pytest.mark.parametrize(
    "text",
    [
        "a,b,y\n1.5,1200,1\n-2,30,0\n0.25,4,1\n",
        "\ufeffa;b;Y\r\n1,5;1.200;1,0\r\n−2;30;0,0\r\n\r\n0,25;4;1,0\r\n",
        'Trial 7\n\na,b,y\n1.5,"1,200",TRUE\n-2,30,FALSE\n.25,4e0,True',
        "a,,b,y\n1.5,,1200,1\n-2,,30,0\n0.25,,4,1\n",
        ",a,b,y\n0,1.5,1200,yes\n1,-2,30,No\n2,0.25,4,Yes\n",
        '"a" "b" "y"\n"1" 1.5 1200 +1\n"2" -2 30 -1\n"3" 0.25 4 +1\n',
        "ID\ty\ta\tb\n7\t+\t1.5\t1 200\n9\t-\t-2\t30\n4\t+\t0.25\t4\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    data = read(tmp_path, text, "y")
    assert (data.X.tolist(), data.y.tolist(), data.features) == (X, Y, ("a", "b"))


def test_no_header_and_a_spreadsheet(tmp_path):
    assert read(tmp_path, "1.5,1200,g\n-2,30,b\n0.25,4,g\n").X.tolist() == X
    pd.DataFrame(X, columns=["a", "b"]).assign(y=Y).to_excel(tmp_path / "data.xlsx")
    data = eb.data.read_dataset(tmp_path / "data.xlsx")
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)


def test_choosing_columns_and_classes(tmp_path):
    text = "name,a,b,kind\nx,1,5,cat\ny,2,6,dog\nz,3,7,fox\n"
    data = read(tmp_path, text, 4, features=["b", 2], positive=["cat", "Fox"])
    assert (data.X.tolist(), data.y.tolist()) == ([[5, 1], [6, 2], [7, 3]], Y)
    assert read(tmp_path, text, ignore="name", positive="dog").features == ("a", "b")


def test_options_settle_what_the_file_leaves_open(tmp_path):
    assert read(tmp_path, "0,1,y\n5,6,0\n7,8,1\n", "y").features == ("0", "1")
    assert read(tmp_path, "0,1,2\n5,6,0\n7,8,1\n", header=True).X.tolist() == [[5, 6], [7, 8]]
    assert read(tmp_path, "a;y\n1,234;0\n5;1\n", decimal=",").X.tolist() == [[1.234], [5]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,y\n1,,0\n2,3,1\n", r"line 2, column 2 \(b\): a value is missing"),
        ("a,b,y\n1,2,0\n\n2,NA,1\n", r"line 4, column 2 \(b\): a value is missing \(NA\)"),
        ("a,b,y\n1,2,0\n2,3,\n4,5,1\n", r"line 3, column 3 \(y\): a value is missing"),
        ("1,2,\n2,3,0\n4,5,1\n", "line 1, column 3.*missing"),
        ("?,2,1,\n2,3,1,0\n4,5,1,1\n", "line 1.*missing"),
        ("a,b,y\n1,2,0\n2,inf,1\n", "line 3, column 2.*expected a number"),
        ("a,b,y\n1,2,0\n2,3,1,4\n4,5,1\n", "line 3, column 4: a cell too many"),
        ("a,b,y\nred,2,0\nblue,3,1\n", "found 'red'.*--ignore"),
        ("a,y\n1,x\n2,y\n3,z\n", "3 classes.*--positive"),
        ("a,y\n1,x\n2,x\n", "two classes"),
        ("0,1,2\n5,6,0\n7,8,1\n", "--header or --no-header"),
        ("a;y\n1,234;0\n5;1\n", "--decimal"),
        ("a;y\n1,5;0\n2.5;1\n", "line 3.*decimal mark"),
        ("a,y\n", "no data"),
        ("y\n0\n1\n", "no column of features"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_misspelt_label(tmp_path):
    with pytest.raises(InputError, match="did you mean 'label'"):
        read(tmp_path, "a,label\n1,0\n2,1\n", "lable")
