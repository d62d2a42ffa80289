"""Tells the kinds of table apart."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from .._optional import is_instance
from ._column import Column, from_numpy, understood
from ._frames import from_arrow, from_pandas, from_polars


@dataclass(frozen=True, eq=False)
class Entries:
    """A column of a sparse matrix: `values` in the ascending rows of `indices`, and 0 in all others."""

    name: str
    rows: int
    indices: NDArray[np.uint32]
    values: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns by position. Each is converted when asked for, so one that nobody reads cannot fail."""

    rows: int
    width: int
    vector: Callable[[int], Any]
    """A column as the caller's library holds it."""
    labels: Sequence[Hashable] | None = None
    """A data frame's own column labels, which may repeat and need not be text."""
    matrix: NDArray[Any] | None = None
    """All of the table as `float32` or `float64`, if it is plain numbers. It may be the caller's array."""
    sparse: Any = None
    """All of the table as a CSC array without repeated entries, if it came as a sparse one."""

    @property
    def is_frame(self) -> bool:
        return self.labels is not None

    @cached_property
    def names(self) -> list[str]:
        """The labels as text, or scikit-learn's x0, x1 and so on."""
        if self.labels is None:
            return [f"x{position}" for position in range(self.width)]
        return [str(label) for label in self.labels]

    def column(self, position: int) -> Column:
        vector = self.vector(position) if self.matrix is None else self.matrix[:, position]
        return read_column(vector, self.names[position])

    def entries(self, position: int) -> Entries:
        """A column of a table that came as a sparse matrix."""
        stored = slice(*self.sparse.indptr[position : position + 2])
        indices, values = self.sparse.indices[stored], self.sparse.data[stored]
        return Entries(self.names[position], self.rows, indices.astype(np.uint32), values.astype(np.float64))

    def exact_column(self, position: int) -> Column:
        """As `column`, but from the caller's own vector, which keeps every digit of a long whole number."""
        return read_column(self.vector(position), self.names[position])


def read_table(X: Any) -> Table:
    """Read an array, a list of rows, a sparse matrix, or a pandas, Polars or Arrow table."""
    if is_instance(X, "pandas", "DataFrame"):
        kinds = set(X.dtypes)
        is_plain = all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in kinds)
        matrix = X.to_numpy(_float_for(*kinds)) if is_plain else None
        return Table(len(X), X.shape[1], lambda position: X.iloc[:, position], X.columns.tolist(), matrix)
    if is_instance(X, "polars", "DataFrame"):
        return Table(X.height, X.width, X.to_series, X.columns)
    if is_instance(X, "pyarrow", "Table", "RecordBatch"):
        return Table(X.num_rows, X.num_columns, X.column, X.schema.names)
    if scipy.sparse.issparse(X):
        _expect_two_axes(X, X)
        columns = scipy.sparse.csc_array(X, copy=True)
        columns.sum_duplicates()
        if columns.dtype.kind == "c":
            raise ValueError(f"Complex data not supported: X has type {columns.dtype}")
        return Table(
            X.shape[0], X.shape[1], lambda position: columns[:, [position]].toarray()[:, 0], sparse=columns
        )

    array = _as_array(X)
    _expect_two_axes(array, X)
    matrix = array.astype(_float_for(array.dtype), copy=False) if array.dtype.kind in "biuf" else None
    return Table(len(array), array.shape[1], lambda position: array[:, position], matrix=matrix)


def read_column(vector: Any, name: str) -> Column:
    """Read one column, such as a target, from any library. Errors call it `name`."""
    return understood(read_cells(vector, name))


def read_cells(vector: Any, name: str) -> Column:
    """As `read_column`, but text stays just as it is."""
    if is_instance(vector, "pandas", "Series", "Index") or is_instance(
        vector, "pandas.api.extensions", "ExtensionArray"
    ):
        return from_pandas(name, vector)
    if is_instance(vector, "polars", "Series"):
        return from_polars(name, vector)
    if is_instance(vector, "pyarrow", "Array", "ChunkedArray"):
        return from_arrow(name, vector)
    array = _as_array(vector)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one column, but it has shape {array.shape}")
    return from_numpy(name, array)


def _float_for(*kinds: Any) -> type:
    return np.float32 if all(kind == np.float32 for kind in kinds) else np.float64


def _as_array(values: Any) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        cells = np.asarray(values, dtype=np.float64 if values.dtype.kind in "biuf" else object)
        return np.where(np.ma.getmaskarray(values), np.nan, cells)
    array = np.asarray(values)
    # NumPy would make text of the numbers and missing values in a list that holds any text.
    return np.array(values, dtype=object) if array.dtype.kind == "U" and array is not values else array


def _expect_two_axes(array: Any, given: object) -> None:
    if array.ndim == 0:
        raise TypeError(f"X must be an array, a data frame or a sparse matrix, not {type(given).__name__}")
    if array.ndim != 2:
        raise ValueError(f"X has shape {array.shape}. Reshape your data to two axes: rows, then columns")
