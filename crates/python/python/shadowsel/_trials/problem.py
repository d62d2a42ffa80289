"""The arguments of `fit`, read as a table with roles."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils.validation import column_or_1d

from .._native import Data
from .._table import Column, Table, as_identities, read_column, read_table

_MOST_CLASSES = 10


@dataclass(frozen=True)
class Roles:
    """The columns that are not tested, and how rows belong together."""

    target: Column
    task: str
    keep: list[str]
    weights: Column | None
    groups: Column | None
    strata: Column | None
    block: int | None
    whole_rows: int | None = None
    """The rows of the table that this one was drawn from."""


class Problem:
    """A table and its roles. A pickle holds the caller's table, which is binned again on first use."""

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        weights: Any = None,
        groups: Any = None,
        strata: Any = None,
        task: str = "auto",
        drop: Any = None,
        keep: Any = None,
        categorical: Any = None,
        block: int | None = None,
        threads: int = 1,
    ) -> None:
        self.X, self.y, self.threads = X, one_column(y), threads
        table = self.table
        if table.width == 0:
            raise ValueError(
                f"X has 0 feature(s) (shape=({table.rows}, 0)) while a minimum of 1 is required."
            )
        self.dropped = places_of(table, "drop", drop)
        self.kept = places_of(table, "keep", keep)
        self._categorical = set(places_of(table, "categorical", categorical))
        if both := set(self.dropped) & set(self.kept):
            raise ValueError(f"column {table.names[min(both)]!r} is in both keep and drop")
        target = self._role(self.y, "y")
        self.roles = Roles(
            target=as_identities(target)
            if task == "classification" or _has_few_values(target, task)
            else target,
            task=task,
            keep=[table.names[place] for place in self.kept],
            weights=None if weights is None else self._role(weights, "sample_weight"),
            groups=None if groups is None else as_identities(self._role(groups, "groups")),
            strata=None if strata is None else as_identities(self._role(strata, "strata")),
            block=block,
        )

    @cached_property
    def table(self) -> Table:
        return read_table(self.X)

    @cached_property
    def data(self) -> Data:
        places = sorted(set(range(self.table.width)).difference(self.dropped))
        return Data(self.column, places, self.roles, self.threads)

    @cached_property
    def tested(self) -> list[int]:
        """The place in the table of each feature that trials number."""
        return self.model_columns[: len(self.data.feature_names)]

    @cached_property
    def model_columns(self) -> list[int]:
        """The index in the table of each column that trials number: the tested ones, then the kept."""
        dropped = set(self.dropped)
        index_of = {name: index for index, name in enumerate(self.table.names) if index not in dropped}
        return [index_of[name] for name in self.data.column_names]

    def column(self, place: int) -> Column:
        if place not in self._categorical:
            return self.table.column(place)
        column = as_identities(self.table.exact_column(place))
        return _as_categories(column) if column.levels is None else column

    def _role(self, vector: Any, argument: str) -> Column:
        column = read_column(vector, argument)
        if len(column.values) != self.table.rows:
            raise ValueError(f"{argument} has {len(column.values)} rows, but X has {self.table.rows}")
        name = getattr(vector, "name", None)
        return replace(column, name=name) if isinstance(name, str) and name else column

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("table", "data")}


def places_of(table: Table, parameter: str, columns: Any) -> list[int]:
    """The ascending places of columns that are given by label, by position or by a mask."""
    if columns is None:
        return []
    is_several = isinstance(columns, Iterable) and not isinstance(columns, str)
    wanted = list(columns) if is_several else [columns]
    if wanted and all(isinstance(column, bool | np.bool_) for column in wanted):
        if len(wanted) != table.width:
            raise ValueError(f"{parameter} is a mask of {len(wanted)} columns, but X has {table.width}")
        return np.flatnonzero(wanted).tolist()

    place_of = {label: place for place, label in enumerate(table.labels or table.names)}
    has_numbered_labels = any(isinstance(label, Integral) for label in place_of)
    if not has_numbered_labels:
        place_of.update({place: place for place in range(table.width)})
    for column in wanted:
        if column not in place_of:
            raise ValueError(f"{parameter} names the column {column!r}, which X does not have")
    return sorted({place_of[column] for column in wanted})


def one_column(y: Any) -> Any:
    if y is None:
        raise ValueError("a selection requires y to be passed, but the target y is None")
    is_upright = len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1
    return column_or_1d(np.asarray(y), warn=True) if is_upright else y


def _has_few_values(target: Column, task: str) -> bool:
    """Whether long whole numbers would be read as classes."""
    return task == "auto" and target.integers is not None and len(np.unique(target.integers)) <= _MOST_CLASSES


def _as_categories(column: Column) -> Column:
    levels, codes = np.unique(column.values, return_inverse=True)
    codes = np.where(np.isnan(column.values), -1, codes).astype(np.int32)
    return Column(column.name, codes, [np.format_float_positional(level, trim="-") for level in levels], True)
