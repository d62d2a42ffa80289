"""Turns a table into the rows that a model's trees read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Model
from ._table import Column, Table


def model_rows(model: Model, table: Table) -> NDArray[Any]:
    """A C-ordered float matrix of the model's features. One that already fits is not copied."""
    places = _places(model, table)
    matrix = table.matrix if table.sparse is None else _densified(model, table.sparse)
    if matrix is None:
        rows = np.empty((table.rows, model.features))
        for feature, place in enumerate(places):
            rows[:, feature] = _encoded(model, feature, table.column(place), table.is_frame)
        return rows

    if table.is_frame and places != list(range(table.width)):
        matrix = matrix[:, places]
    recoded = model.recoded_features()
    if not recoded:
        return np.require(matrix, requirements=["C", "A"])
    rows = np.array(matrix, dtype=np.float64, order="C")
    for feature in recoded:
        rows[:, feature] = _encoded(model, feature, Column("", rows[:, feature]), table.is_frame)
    return rows


def _places(model: Model, table: Table) -> list[int] | range:
    if table.is_frame:
        return model.match_columns(table.names)
    if table.width != model.features:
        raise ValueError(f"X has {table.width} features, but the model was trained on {model.features}")
    return range(table.width)


def _densified(model: Model, sparse: Any) -> NDArray[np.float64]:
    # XGBoost alone reads an entry that is not stored as a gap.
    rows = np.full(sparse.shape, np.nan if model.source == "xgboost" else 0.0)
    entries = sparse.tocoo()
    rows[entries.row, entries.col] = entries.data
    return rows


def _encoded(model: Model, feature: int, column: Column, in_frame: bool) -> NDArray[np.float64]:
    if column.levels is None and not (in_frame and model.levels(feature) is not None):
        return model.encode_array(feature, column.values)
    if column.is_declared and model.source == "xgboost" and model.levels(feature) is None:
        # XGBoost before 3.1 stores no levels, and reads the frame's own codes.
        return np.where(column.values < 0, np.nan, column.values)
    return model.encode(feature, column)
