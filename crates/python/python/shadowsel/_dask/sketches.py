"""A column's part of the sample that chooses its bins, and how the partitions' parts are joined."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._table import Column
from .partitions import as_numbers

# A column with no more values than this has a bin for each, so even a rare one must be found.
_FEW = 63
_MOST_SOUGHT = 255
_GLANCE_ROWS = 1024


@dataclass(frozen=True)
class Sketch:
    drawn: Column
    seen: Column
    """Some of the partition's distinct values: two if they are many, or else as many as have bins."""


def sketch(column: Column, rows: NDArray[Any]) -> Sketch:
    first = pd.unique(column.values[:_GLANCE_ROWS])
    seen = pd.unique(column.values)[:_MOST_SOUGHT] if len(first) <= _FEW else first[:2]
    return Sketch(_holding(column, column.values[rows]), _holding(column, seen))


def join(sketches: list[Sketch]) -> Column:
    """The drawn rows. Values too rare to be drawn replace some of the commonest, so that they get bins."""
    column = _concatenate([part.drawn for part in sketches] + [part.seen for part in sketches])
    drawn, seen = np.split(column.values, [sum(len(part.drawn.values) for part in sketches)])
    codes, distinct = pd.factorize(drawn, use_na_sentinel=False)
    if len(distinct) <= _FEW:
        spare = np.flatnonzero(codes == np.bincount(codes).argmax())
        rare = pd.unique(np.concatenate([distinct, seen]))[len(distinct) :]
        rare = rare[: min(_MOST_SOUGHT, len(spare) // 2)]
        drawn[spare[: len(rare)]] = rare
    return _holding(column, drawn.copy())


def _holding(column: Column, values: NDArray[Any]) -> Column:
    """A column like this one with other values, and only the levels that they use."""
    if column.levels is None:
        return Column(column.name, values)
    used = np.unique(values[values >= 0])
    codes = np.where(values < 0, -1, np.searchsorted(used, values)).astype(np.int32)
    return Column(column.name, codes, [column.levels[level] for level in used])


def _concatenate(parts: list[Column]) -> Column:
    name = parts[0].name
    has_numbers = any(part.levels is None and not np.isnan(part.values).all() for part in parts)
    levels = sorted({level for part in parts for level in part.levels or []})
    if has_numbers or not levels:
        return Column(name, np.concatenate([as_numbers(part) for part in parts]))
    position_of = {level: position for position, level in enumerate(levels)}

    def codes(part: Column) -> NDArray[Any]:
        if part.levels is None:
            return np.full(len(part.values), -1)
        return np.array([*(position_of[level] for level in part.levels), -1])[part.values]

    return Column(name, np.concatenate([codes(part) for part in parts]).astype(np.int32), levels)
