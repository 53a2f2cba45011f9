"""Reading an error matrix from a file."""

from __future__ import annotations

import io
from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from exactbounds.errors import ExactboundsError, InputError, of_type
from exactbounds.matrices.error_matrix import ErrorMatrix
from exactbounds.matrices.layout import find_layout
from exactbounds.matrices.sheets import check_size, choose_table, read_bytes, read_sheet
from exactbounds.output_files import AnyPath, as_path
from exactbounds.time_limit import last_within

_MATLAB_SECONDS = 120


def read_matrix(
    path: AnyPath,
    *,
    transpose: bool = False,
    header: bool | None = None,
    row_names: bool | None = None,
    table: str | None = None,
) -> ErrorMatrix:
    """Read a matrix from CSV, TSV or space-separated text (gzip too), .npy, .mat or .xlsx.

    A row is an object, or with `transpose` an algorithm. Titles, a header and a first column of
    names are recognised; where the cells cannot tell, `header` and `row_names` settle it.
    `table` names a sheet or a MATLAB variable, if the file has several.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "errors.csv")
    ...     _ = path.write_text("id;tree;forest\\nx1;TRUE;FALSE\\nx2;FALSE;FALSE\\n")
    ...     A = read_matrix(path)
    >>> A.names, A.tolist()
    (('tree', 'forest'), [[1, 0], [0, 0]])
    """
    for name, choice in ("transpose", transpose), ("header", header), ("row_names", row_names):
        of_type(choice, bool | np.bool_ | None, name, "True, False or None")
    suffix = Path(as_path(path).name.lower().removesuffix(".gz")).suffix
    if suffix not in (".npy", ".mat"):
        bits, columns, rows = find_layout(read_sheet(path, table), header, row_names)
        return ErrorMatrix(bits.T, rows) if transpose else ErrorMatrix(bits, columns)
    content = io.BytesIO(read_bytes(path))
    try:
        array = np.load(content) if suffix == ".npy" else _matlab(str(path), content, table)
    except ExactboundsError:
        raise
    except Exception as error:  # a damaged file can raise nearly anything
        raise InputError(f"cannot read {path} as a {suffix} file: {error}") from error
    try:
        matrix = ErrorMatrix(array)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return ErrorMatrix(matrix.array.T) if transpose else matrix


def _matlab(path: str, content: io.BytesIO, table: str | None) -> Any:
    """SciPy's reader can crash on a damaged file, so it runs in another process."""
    array = last_within(_MATLAB_SECONDS, _matlab_variable, path, content, table)
    if array is None:
        raise ValueError("it is damaged")
    return array


def _matlab_variable(path: str, content: io.BytesIO, table: str | None) -> Iterator[Any]:
    """The named variable, or the only one that has more than one row and column."""
    from scipy.io import matlab

    if matlab.matfile_version(content)[0] == 2:
        raise InputError(f"{path} is a MATLAB 7.3 file; save it again with save(..., '-v7')")
    shapes = {name: shape for name, shape, _ in matlab.whosmat(content)}
    matrices = {name: name for name, shape in shapes.items() if min(shape) > 1}
    variables = matrices if matrices and table is None else {name: name for name in shapes}
    name = choose_table(path, variables, table)
    check_size(path, prod(shapes[name]))
    array = matlab.loadmat(content, variable_names=[name])[name]
    if hasattr(array, "check_format"):  # SciPy trusts the indices of a sparse matrix
        array.check_format(full_check=True)
    yield array
