"""The error matrix: a row is an object, a column is an algorithm, and 1 is an error."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from exactbounds.errors import InputError, of_type

Bits: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]

_PAIRS_AT_ONCE = 1 << 22
_MISSING = ("None", "nan", "<NA>", "NaT")  # as Python, NumPy and pandas print a missing value


class ErrorMatrix:
    """The errors of D algorithms on L objects, from nested lists, an array or a pandas frame.

    A row may also be a string such as "0110". Equal columns count once in every law and bound:
    the first of them stands for the rest.

    >>> A = ErrorMatrix([[0, 1, 0], [1, 1, 1], [0, 0, 0], [0, 1, 0]])
    >>> A
    <ErrorMatrix: L = 4 objects, 3 algorithms (2 distinct)>
    >>> A.positions, A.errors.tolist(), A.columns()
    ((0, 1), [1, 3, 1], ['0100', '1101', '0100'])
    """

    def __init__(self, rows: Any, names: Iterable[object] | None = None) -> None:
        if isinstance(rows, ErrorMatrix):
            rows, names = rows.array, rows.names if names is None else names
        self.array: Bits = _bits(rows)
        self.array.flags.writeable = False
        self.L: int = self.array.shape[0]
        self.D: int = self.array.shape[1]
        self.names = _names(_labels(rows) if names is None else names, self.D)

    @classmethod
    def from_columns(cls, columns: Any, names: Iterable[object] | None = None) -> ErrorMatrix:
        """From one error vector for each algorithm.

        >>> ErrorMatrix.from_columns(["100", "110"]).tolist()
        [[1, 1], [0, 1], [0, 0]]
        """
        return cls(_bits(columns, outer="column", inner="row").T, names)

    @classmethod
    def from_predictions(
        cls, predictions: Any, labels: ArrayLike, names: Iterable[object] | None = None
    ) -> ErrorMatrix:
        """From predicted classes, one row an object and one column an algorithm, and true ones.

        >>> ErrorMatrix.from_predictions([["cat", "dog"], ["dog", "dog"]], ["cat", "dog"]).tolist()
        [[0, 1], [0, 0]]
        """
        predicted, true = _rectangle(predictions, "row").astype(object), np.array(labels, object)
        if true.shape not in (predicted.shape[:1], (len(predicted), 1)):
            raise InputError(
                f"the predictions have {len(predicted)} rows, but there are {true.size} labels; "
                "give one row for each object and one column for each algorithm"
            )
        names = _names(_labels(predictions) if names is None else names, predicted.shape[1])
        _check_classes([set(column) for column in predicted.T], set(true.flat), names)
        return cls(predicted != true.reshape(-1, 1), names)

    @cached_property
    def errors(self) -> Integers:
        """The number of errors of each column."""
        return np.asarray(self.array.sum(axis=0), np.int64)

    @cached_property
    def masks(self) -> dict[int, int]:
        """{position: error set} for the distinct columns. Bit x of a set stands for row x."""
        return {a: self._masks[a] for a in self.positions}

    @cached_property
    def firsts(self) -> list[int]:
        """For each column, the position of the first one that equals it."""
        first: dict[int, int] = {}
        return [first.setdefault(mask, a) for a, mask in enumerate(self._masks)]

    @cached_property
    def positions(self) -> tuple[int, ...]:
        """The positions of the distinct columns, rising."""
        return tuple(dict.fromkeys(self.firsts))

    @cached_property
    def disputed(self) -> Integers:
        """The rows on which the columns do not all agree."""
        return np.flatnonzero(self.array.any(axis=1) & ~self.array.all(axis=1))

    @cached_property
    def core(self) -> Bits:
        """One line for each distinct column: its errors on the disputed rows."""
        return np.ascontiguousarray(self.array[self.disputed].T[list(self.positions)])

    def cores(self, positions: Sequence[int]) -> Bits:
        """The lines of `core` for the columns at these positions."""
        return self.core[self._lines[list(positions)]]

    @cached_property
    def _masks(self) -> list[int]:
        return bit_masks(self.array.T)

    @cached_property
    def _lines(self) -> Integers:
        return np.searchsorted(self.positions, self.firsts)

    def columns(self) -> list[str]:
        """Every column as a string of 0 and 1."""
        return [line.tobytes().decode() for line in self.array.T.astype(np.uint8) + ord("0")]

    def tolist(self) -> list[list[int]]:
        """The rows, as lists of 0 and 1."""
        return [row.tolist() for row in self.array.view(np.uint8)]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.array, dtype or np.int64, copy=copy)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ErrorMatrix) and np.array_equal(self.array, other.array)

    def __hash__(self) -> int:
        return hash((self.array.shape, self.array.tobytes()))

    def __str__(self) -> str:
        distinct = len(self.positions)
        remark = f" ({distinct} distinct)" if distinct < self.D else ""
        return f"L = {self.L} objects, {self.D} algorithm{'s' * (self.D > 1)}{remark}"

    def __repr__(self) -> str:
        return f"<ErrorMatrix: {self}>"


def as_matrix(value: Any) -> ErrorMatrix:
    """`value` itself, or the matrix of a family or of anything that `ErrorMatrix` takes."""
    if isinstance(value, ErrorMatrix):
        return value
    describes_one = callable(getattr(type(value), "matrix", None))
    return as_matrix(value.matrix()) if describes_one else ErrorMatrix(value)


def bit_masks(lines: Bits) -> list[int]:
    """Each line of 0 and 1 as an int, whose bit x is the line's entry x."""
    packed = np.packbits(np.ascontiguousarray(lines), axis=1, bitorder="little")
    return [int.from_bytes(line.tobytes(), "little") for line in packed]


def overlaps(lines: Bits, others: Bits) -> Iterator[Integers]:
    """For each line, how many ones it shares with each of the others."""
    weights, step = others.T.astype(np.float32), max(1, _PAIRS_AT_ONCE // len(others))
    for start in range(0, len(lines), step):
        yield from (lines[start : start + step] @ weights).astype(np.int64)


def _bits(lines: Any, outer: str = "row", inner: str = "column") -> Bits:
    cells = _rectangle(lines, outer)
    if cells.dtype == bool:
        return np.array(cells, order="C")
    if cells.dtype.kind in "iuf":
        ones, zeros = cells == 1, cells == 0
    else:
        text = cells.astype(str)
        ones, zeros = np.isin(text, ["1", "1.0", "True"]), np.isin(text, ["0", "0.0", "False"])
    if not (ones | zeros).all():
        i, j = np.argwhere(~(ones | zeros))[0]
        raise InputError(
            f"an error matrix holds only 0 and 1, but {outer} {i}, {inner} {j} (counting from 0) "
            f"is {cells.item(i, j)!r:.40}"
        )
    return np.ascontiguousarray(ones)


def _rectangle(lines: Any, outer: str) -> NDArray[Any]:
    """`lines` as a two-dimensional array with at least one cell."""
    if hasattr(lines, "toarray"):  # a SciPy sparse matrix
        lines = lines.toarray()
    if isinstance(lines, str | bytes | Mapping | Set) or not isinstance(lines, Iterable):
        raise InputError(
            f"expected the {outer}s of a matrix, in order; "
            "use read_matrix() for a file, and family() for a name"
        )
    if not hasattr(lines, "__array__"):
        lines = [list(line) if isinstance(line, str) else line for line in lines]
        lengths = [len(line) if hasattr(line, "__len__") else 1 for line in lines]
        for i, length in enumerate(lengths):
            if length != lengths[0]:
                raise InputError(
                    f"{outer} {i} has {length} entries, but {outer} 0 has {lengths[0]}"
                )
    try:
        cells = np.asarray(lines)
    except ValueError as error:
        raise InputError(f"each {outer} of a matrix must be a flat list") from error
    if cells.size == 0:
        raise InputError("a matrix needs at least one object and one algorithm")
    if cells.ndim != 2:
        raise InputError(f"a matrix has two dimensions, but this has the shape {cells.shape}")
    return cells


def _labels(table: Any) -> Iterable[object] | None:
    """The column labels of a data frame."""
    labels = getattr(table, "columns", None)
    return labels if isinstance(labels, Iterable) else None


def _names(names: Iterable[object] | None, D: int) -> tuple[str, ...]:
    listed = of_type(range(D) if names is None else names, Iterable, "names", "a list")
    texts = tuple(map(str, listed))
    if len(texts) != D:
        raise InputError(f"there are {D} algorithms, but {len(texts)} names")
    return texts


def _check_classes(predicted: list[set[Any]], true: set[Any], names: Sequence[str]) -> None:
    """Refuse what would silently count as errors: missing values, scores, another coding."""
    everywhere = set[Any]().union(*predicted)
    for source, classes in ("predictions", everywhere), ("labels", true):
        if any(str(each) in _MISSING for each in classes if not isinstance(each, str)):
            raise InputError(f"the {source} have a missing value")
    are_binary = len(everywhere) == len(true) == 2
    for name, classes in zip(names, predicted, strict=True):
        if (strangers := classes - true) and (are_binary or _is_recoded(classes, true)):
            raise InputError(
                f"the predictions of algorithm {name} must be classes like the labels, "
                f"but {min(map(repr, strangers))} is not like {min(map(repr, true))}"
            )


def _is_recoded(predicted: set[Any], true: set[Any]) -> bool:
    """Whether predictions that are no label are more than a class which the labels lack."""
    kinds = {isinstance(each, str) for each in true}
    for each in predicted - true:
        if isinstance(each, str) not in kinds or (isinstance(each, float) and each % 1):
            return True
    usual_codes = {-1, 1}, set(range(len(true)))
    return len(true) > 1 and (predicted.isdisjoint(true) or predicted in usual_codes)
