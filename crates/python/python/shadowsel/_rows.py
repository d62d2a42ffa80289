"""Turns a table into the rows that a model's trees read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._levels import labelled_column
from ._native import Model
from ._optional import is_instance
from ._shap_arguments import as_table
from ._table import Table, read_table


@dataclass(frozen=True)
class Rows:
    cells: Any
    """The model's features in its own order, as a matrix, or as a `Pool` if CatBoost is to explain them."""
    count: int
    width: int
    is_one_row: bool
    is_plain: bool
    """Whether the table held only the very numbers that the trees read."""
    names: list[str] | None = None
    """A frame's columns."""
    positions: list[int] | None = None
    """Where each feature is among those."""


def read_rows(model: Model, X: Any, warn: Callable[[str], None]) -> Rows:
    is_matrix = is_instance(X, "xgboost", "DMatrix")
    if is_matrix and model.recoded_features():
        # A `DMatrix` has a marker of its own for missing values, which it has applied.
        model = model.without_missing_marker()
    is_plain = not (is_matrix or is_instance(X, "catboost", "Pool") or model.recoded_features())
    X = as_table(X)
    table = read_table(_as_one_row(X) if _is_one_row(X) else X)
    names = table.names if table.is_frame else None
    positions = None if names is None else model.match_columns(names)
    cells = _model_cells(model, table, warn)
    return Rows(cells, table.rows, table.width, _is_one_row(X), is_plain, names, positions)


def rows_for_catboost(model: Model, X: Any, as_pool: Callable[[Any], Any]) -> Rows:
    is_one_row = _is_one_row(X)
    X = _as_one_row(X) if is_one_row else X
    X = X.to_pandas() if hasattr(X, "to_pandas") else X
    names = [str(label) for label in X.columns] if hasattr(X, "columns") else None
    positions = None if names is None else model.match_columns(names)
    pool = as_pool(X if names is None else X.iloc[:, positions])
    return Rows(pool, pool.num_row(), np.shape(X)[1], is_one_row, False, names, positions)


def _is_one_row(X: Any) -> bool:
    return np.ndim(X) == 1 if isinstance(X, list | tuple) else getattr(X, "ndim", None) == 1


def _as_one_row(X: Any) -> Any:
    if is_instance(X, "pandas", "Series"):
        return X.to_frame().T
    return [X] if isinstance(X, list | tuple) else X.reshape(1, -1)


def _model_cells(model: Model, table: Table, warn: Callable[[str], None]) -> NDArray[Any]:
    """A C-ordered float matrix of the model's features. One that already fits is not copied."""
    positions = _places(model, table)
    matrix = table.matrix if table.sparse is None else _densified(model, table.sparse)
    if matrix is None:
        rows, recoded = np.empty((table.rows, model.features)), list(range(model.features))
    else:
        if table.is_frame and positions != list(range(table.width)):
            matrix = matrix[:, positions]
        if model.source == "lightgbm" and _is_array_of_integers(table):
            # LightGBM rounds these, but not the integers of a frame.
            matrix = matrix.astype(np.float32)
        recoded = model.recoded_features()
        if not recoded:
            return np.require(matrix, requirements=["C", "A"])
        rows = np.array(matrix, dtype=np.float64, order="C")
    # scikit-learn alone takes the numbers in a bare array for labels, and not for codes.
    has_labels = table.sparse is None and (table.is_frame or matrix is None or model.source == "scikit-learn")
    for feature in recoded:
        if has_labels:
            rows[:, feature] = _encoded(model, feature, table, positions[feature], warn)
        else:
            rows[:, feature] = model.encode_array(feature, rows[:, feature])
    return rows


def _is_array_of_integers(table: Table) -> bool:
    return not table.is_frame and table.width > 0 and table.vector(0).dtype.kind in "iu"


def _places(model: Model, table: Table) -> list[int] | range:
    if table.is_frame:
        return model.match_columns(table.names)
    if table.width != model.features:
        raise ValueError(f"X has {table.width} features, but the model was trained on {model.features}")
    return range(table.width)


def _densified(model: Model, sparse: Any) -> NDArray[np.float64]:
    # XGBoost alone reads an entry that is not stored as a missing value.
    rows = np.full(sparse.shape, np.nan if model.source == "xgboost" else 0.0)
    entries = sparse.tocoo()
    rows[entries.row, entries.col] = entries.data
    return rows


def _encoded(
    model: Model, feature: int, table: Table, position: int, warn: Callable[[str], None]
) -> NDArray[np.float64]:
    levels = model.levels(feature)
    if model.takes_labels(feature):
        column = labelled_column(table.vector(position), table.names[position], levels or [])
    else:
        column = table.column(position)
    if column.levels is None and (levels is None or not (table.is_frame or model.source == "scikit-learn")):
        return model.encode_array(feature, column.values)
    if column.is_declared and model.reads_frame_codes(feature, column.levels or []):
        return model.encode_array(feature, np.where(column.values < 0, np.nan, column.values))
    values, warning = model.encode(feature, column)
    if warning is not None:
        warn(warning)
    return values
