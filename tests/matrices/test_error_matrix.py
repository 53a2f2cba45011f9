"""Making an error matrix from what users have at hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import exactbounds as eb
from exactbounds.errors import InputError

ROWS = [[0, 1], [1, 1], [0, 0]]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        ["01", "11", "00"],
        (tuple(row) for row in ROWS),
        np.array(ROWS, float),
        np.asfortranarray(ROWS, bool),
        csr_array(ROWS),
        pd.DataFrame(ROWS),
        pd.DataFrame({"a": [False, True, False], "b": [1.0, 1.0, 0.0]}),
        pd.DataFrame(ROWS, dtype="Int64"),
        eb.ErrorMatrix(ROWS),
    ],
    ids=lambda rows: type(rows).__name__,
)
def test_every_form_gives_the_same_matrix(rows):
    assert eb.ErrorMatrix(rows).tolist() == ROWS


def test_a_frame_gives_its_names():
    assert eb.ErrorMatrix(pd.DataFrame(ROWS, columns=["svm", "knn"])).names == ("svm", "knn")


def test_the_matrix_is_a_copy_that_cannot_change():
    source = np.array(ROWS, bool)
    matrix = eb.ErrorMatrix(source)
    source[0, 0] = True
    assert np.asarray(matrix).tolist() == ROWS
    assert not matrix.array.flags.writeable


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 1], [2, 0]], r"row 1, column 0 \(counting from 0\) is 2"),
        ([[0, np.nan]], "column 1 .* is nan"),
        ([[0, None]], "is None"),
        ([[0, 1], [1]], "row 1 has 1 entries, but row 0 has 2"),
        ([0, 1], "two dimensions"),
        ([[0, [1]]], "flat list"),
        ([], "at least one"),
        ("errors.csv", "use read_matrix"),
        ({"01": 1}, "expected the rows"),
        ({"01", "10"}, "expected the rows"),
    ],
)
def test_bad_rows_are_named(rows, message):
    with pytest.raises(InputError, match=message):
        eb.ErrorMatrix(rows)


def test_predictions():
    frame = pd.DataFrame({"svm": [1, 2, 2], "knn": [2.0, 2.0, 3.0]})
    matrix = eb.ErrorMatrix.from_predictions(frame, pd.Series([1, 1, 2]))
    assert (matrix.names, matrix.tolist()) == (("svm", "knn"), [[0, 1], [1, 1], [0, 1]])


@pytest.mark.parametrize(
    ("predictions", "labels", "message"),
    [
        ([[0, 1]], [0, 1], "1 rows, but there are 2 labels"),
        ([[0.9], [1.0]], [0, 1], "0.9 is not like 0"),
        ([["0"], ["1"]], [0, 1], "'0' is not like 0"),
        ([[-1], [1]], [0, 1], "-1 is not like 0"),
        ([[0], [np.nan]], [0, 1], "predictions have a missing value"),
        ([[0], [1]], [0, None], "labels have a missing value"),
    ],
)
def test_predictions_that_would_be_misread_are_refused(predictions, labels, message):
    with pytest.raises(InputError, match=message):
        eb.ErrorMatrix.from_predictions(predictions, labels)


@pytest.mark.parametrize(
    ("labels", "recoded"),
    [([1, 0, 1], [1, -1, 1]), ([1, 2, 3], [0, 1, 2]), ([1, 0, 2], ["1", "0", "2"])],
)
def test_one_model_with_other_names_for_the_classes_is_named(labels, recoded):
    with pytest.raises(InputError, match="algorithm odd must be classes like the labels"):
        eb.ErrorMatrix.from_predictions(pd.DataFrame({"usual": labels, "odd": recoded}), labels)
