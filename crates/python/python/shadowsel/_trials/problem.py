"""The arguments of `fit`, read as a table with roles."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from .._native import Data
from .._optional import is_instance
from .._table import Column, Entries, Table, as_identities, read_column, read_table
from .targets import split_targets

_MOST_CLASSES = 10


@dataclass(frozen=True)
class Roles:
    """The columns that are not tested, and how rows belong together."""

    columns: list[tuple[str, Column]]
    """Each column that says something of every row, with its role: "target", "weights" and so on."""
    event_value: str | None
    task: str
    keep: list[str]
    adjust: list[str]
    sets: list[tuple[str, list[str]]]
    block: int | None
    whole_rows: int | None = None
    """The rows of the table that this one was drawn from."""

    def all(self, role: str) -> list[Column]:
        return [column for given, column in self.columns if given == role]

    def get(self, role: str) -> Column | None:
        return next(iter(self.all(role)), None)

    @property
    def orders(self) -> list[tuple[str, list[str]]]:
        return [(it.name, it.levels) for it in self.all("target") if it.is_ordered and it.levels]

    @property
    def needs_signed_scores(self) -> bool:
        """Mean |SHAP| would credit a column for the residuals' spread, and a set for its size."""
        return bool(self.all("event") or self.adjust or self.sets)

    @property
    def obstacle_to_classifiers(self) -> str | None:
        """What makes trials fit numbers, whatever the target holds."""
        obstacles = {
            "event": self.all("event"),
            "adjust": self.adjust,
            "a y of several columns": self.all("target")[1:],
        }
        return next((name for name, given in obstacles.items() if given), None)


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
        event: Any = None,
        time: Any = None,
        counts: Any = None,
        entry: Any = None,
        event_value: Any = None,
        task: str = "auto",
        drop: Any = None,
        keep: Any = None,
        adjust: Any = None,
        sets: Any = None,
        categorical: Any = None,
        block: int | None = None,
        threads: int = 1,
    ) -> None:
        targets, events = split_targets(y, event)
        self.X, self.y, self.threads = X, targets[0][1], threads
        self.has_compound_target = len(targets) > 1 or events is not None
        table = self.table
        if table.width == 0:
            raise ValueError(
                f"X has 0 feature(s) (shape=({table.rows}, 0)) while a minimum of 1 is required."
            )
        self.dropped = positions_of(table, "drop", drop)
        covariates = positions_of(table, "adjust", adjust)
        self.kept = sorted({*positions_of(table, "keep", keep), *covariates})
        self._categorical = set(positions_of(table, "categorical", categorical))
        if both := set(self.dropped) & set(self.kept):
            other = "adjust" if min(both) in covariates else "keep"
            raise ValueError(f"column {table.names[min(both)]!r} is in both {other} and drop")
        columns = [("target", _as_target(self._role(vector, name), task)) for name, vector in targets]
        for role, argument, given in [
            ("event", *(events or ("event", None))),
            ("weights", "sample_weight", weights),
            ("groups", "groups", groups),
            ("time", "time", time),
            ("counts", "counts", counts),
            ("entry", "entry", entry),
            *(("strata", "strata", part) for part in _strata_columns(table, strata)),
        ]:
            if given is None:
                continue
            if _is_label(given):
                # A column with a role is not tested too.
                (position,) = positions_of(table, argument, given)
                self.dropped = sorted({*self.dropped, position}.difference(self.kept))
                column = table.exact_column(position)
            else:
                column = self._role(given, argument)
            columns.append((role, as_identities(column) if role in ("groups", "strata") else column))
        dated = {role for role, column in columns if column.shown_as == "dates"}
        if events is not None and "target" in dated and "entry" not in dated:
            raise ValueError(
                "y holds dates, but a survival time is a duration; subtract the date on which follow-up began"
            )
        self.roles = Roles(
            columns=columns,
            event_value=None if event_value is None else str(event_value),
            task=task,
            keep=[table.names[position] for position in self.kept],
            adjust=[table.names[position] for position in covariates],
            sets=_named_sets(table, sets),
            block=block,
        )

    @cached_property
    def table(self) -> Table:
        return read_table(self.X)

    @cached_property
    def data(self) -> Data:
        positions = sorted(set(range(self.table.width)).difference(self.dropped))
        return Data(self._feature, positions, self.roles, _time_index(self.X, self.table.rows), self.threads)

    @cached_property
    def tested(self) -> list[int]:
        """The position in the table of each tested column. Without sets, these are the features of trials."""
        return self.model_columns[: len(self.model_columns) - len(self.kept)]

    @cached_property
    def model_columns(self) -> list[int]:
        """The index in the table of each column that trials number: the tested ones, then the kept."""
        dropped = set(self.dropped)
        index_of = {name: index for index, name in enumerate(self.table.names) if index not in dropped}
        return [index_of[name] for name in self.data.column_names]

    def column(self, position: int) -> Column:
        if position not in self._categorical:
            return self.table.column(position)
        column = as_identities(self.table.exact_column(position))
        return _as_categories(column) if column.levels is None else column

    def is_sparse(self, position: int) -> bool:
        """Whether a column is numbers of a sparse matrix."""
        return self.table.sparse is not None and position not in self._categorical

    def _feature(self, position: int) -> Column | Entries:
        return self.table.entries(position) if self.is_sparse(position) else self.column(position)

    def _role(self, vector: Any, argument: str) -> Column:
        column = read_column(vector, argument)
        if len(column.values) != self.table.rows:
            raise ValueError(f"{argument} has {len(column.values)} rows, but X has {self.table.rows}")
        name = getattr(vector, "name", None)
        return replace(column, name=name) if isinstance(name, str) and name else column

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("table", "data")}


def positions_of(table: Table, parameter: str, columns: Any) -> list[int]:
    """The ascending positions of columns that are given by label, by position or by a mask."""
    if columns is None:
        return []
    wanted = _listed(columns)
    if wanted and all(isinstance(column, bool | np.bool_) for column in wanted):
        if len(wanted) != table.width:
            raise ValueError(f"{parameter} is a mask of {len(wanted)} columns, but X has {table.width}")
        return np.flatnonzero(wanted).tolist()

    position_of = _positions_by_label(table)
    for column in wanted:
        if column not in position_of:
            raise ValueError(f"{parameter} names the column {column!r}, which X does not have")
    return sorted({position_of[column] for column in wanted})


def _positions_by_label(table: Table) -> dict[Any, int]:
    """Positions serve too, unless some labels are numbers."""
    position_of = {label: position for position, label in enumerate(table.labels or table.names)}
    if not any(isinstance(label, Integral) for label in position_of):
        position_of.update({position: position for position in range(table.width)})
    return position_of


def _named_sets(table: Table, sets: Any) -> list[tuple[str, list[str]]]:
    """A column that the table lacks stays, since published gene sets name many. It earns a warning."""
    if sets is None:
        return []
    if not isinstance(sets, Mapping):
        raise TypeError(f"sets must be a dictionary of names and lists of columns, not {type(sets).__name__}")
    name_of = {label: table.names[position] for label, position in _positions_by_label(table).items()}
    return [
        (str(name), [name_of.get(it, str(it)) for it in _listed(columns)]) for name, columns in sets.items()
    ]


def _time_index(X: Any, rows: int) -> Column | None:
    """A pandas frame's index, if it dates the rows."""
    index = X.index if is_instance(X, "pandas", "DataFrame") else None
    if (
        index is None
        or not is_instance(index, "pandas", "DatetimeIndex", "PeriodIndex")
        or len(index) != rows
    ):
        return None
    return read_column(index, str(index.name or "index"))


def _is_label(given: Any) -> bool:
    """Whether a role is given as a column of X, and not by its values."""
    return isinstance(given, str | Integral)


def _strata_columns(table: Table, strata: Any) -> list[Any]:
    """Several come as a table, or as a list of columns or of their labels, which is shorter than X."""
    if isinstance(strata, list | tuple) and strata and len(strata) != table.rows:
        is_several = all(np.ndim(part) == 1 or part in _positions_by_label(table) for part in strata)
        return list(strata) if is_several else [strata]
    if len(getattr(strata, "shape", ())) == 2:
        columns = read_table(strata)
        return [columns.vector(position) for position in range(columns.width)]
    return [strata]


def _listed(columns: Any) -> list[Any]:
    return list(columns) if isinstance(columns, Iterable) and not isinstance(columns, str) else [columns]


def _as_target(column: Column, task: str) -> Column:
    return as_identities(column) if task == "classification" or _has_few_values(column, task) else column


def _has_few_values(target: Column, task: str) -> bool:
    """Whether long whole numbers would be read as classes."""
    return task == "auto" and target.integers is not None and len(np.unique(target.integers)) <= _MOST_CLASSES


def _as_categories(column: Column) -> Column:
    levels, codes = np.unique(column.values, return_inverse=True)
    codes = np.where(np.isnan(column.values), -1, codes).astype(np.int32)
    return Column(column.name, codes, [np.format_float_positional(level, trim="-") for level in levels], True)
