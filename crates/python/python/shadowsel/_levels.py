"""Spells the levels of a model and those of a frame in one way, so that native code can match them."""

from dataclasses import replace
from typing import Any

import numpy as np

from ._native import Model
from ._table import Column, as_identities, read_cells


def spelled(levels: Any) -> list[str]:
    """Numbers by their exact values, dates and durations by their seconds, and all else as text."""
    try:
        column = read_cells(levels, "levels")
    except (TypeError, ValueError):
        return [str(level) for level in levels]
    if column.levels is not None:
        return [str(level) for level in levels]
    if column.integers is not None:
        return [str(number) for number in column.integers]
    return [repr(number).removesuffix(".0") for number in column.values.tolist()]


def encoder_levels(categories: Any) -> list[str]:
    """Those of scikit-learn's `OrdinalEncoder`. Only NaN is a missing value to it, which it puts last."""
    is_none = [_is_none(level) for level in categories]
    is_level = np.array([not _is_none(level) and bool(level == level) for level in categories], bool)
    levels = spelled(categories[is_level])
    for code in np.flatnonzero(is_none):
        levels.insert(code, Model.NONE_LEVEL)
    return levels + [Model.NAN_LEVEL] * (any(is_none) and len(levels) < len(categories))


def _is_none(cell: object) -> bool:
    """To scikit-learn, None is a level like any other. So is pandas' NaT, among dates with a time zone."""
    return cell is None or type(cell).__name__ == "NaTType"


def labelled_column(vector: Any, name: str, model_levels: list[str]) -> Column:
    """A frame's column for a feature that has levels."""
    column = read_cells(vector, name)
    if column.categories is not None:
        column = replace(column, levels=spelled(column.categories))
    elif column.integers is not None:
        column = replace(as_identities(column), is_declared=False)
    return _with_none_as_level(column, vector) if Model.NONE_LEVEL in model_levels else column


def _with_none_as_level(column: Column, vector: Any) -> Column:
    codes, levels = column.values, column.levels
    if levels is None:
        numbers, codes = np.unique(column.values, return_inverse=True)
        codes, levels = np.where(np.isnan(column.values), -1, codes), spelled(numbers)
    is_none = np.array([_is_none(cell) for cell in np.asarray(vector)], bool)
    return Column(
        column.name, np.where(is_none, len(levels), codes).astype(np.int32), [*levels, Model.NONE_LEVEL]
    )
