"""Reads one partition of a Dask data frame, on the worker that has it."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._table import Column
from .._trials.problem import Problem

MOST_CLASSES = 1000

Draw = NDArray[np.uint32] | tuple[str | None, float, float, int]
"""A partition's rows, or the role whose units are hashed and the other arguments of `hashed_rows`."""


@dataclass(frozen=True)
class Rows:
    """Encoded rows of a frame, as the native trial takes them."""

    cells: NDArray[Any]
    """Columns by rows."""
    y: NDArray[np.float64]
    weights: NDArray[np.float64] | None = None
    groups: NDArray[np.uint64] | None = None
    strata: NDArray[np.uint64] | None = None

    def take(self, rows: NDArray[Any], columns: NDArray[Any] | None = None) -> "Rows":
        roles = {name: values[rows] for name, values in self._present() if name != "cells"}
        return Rows(
            self.cells.take(rows, axis=1) if columns is None else self.cells[np.ix_(columns, rows)], **roles
        )

    @staticmethod
    def joined(parts: list["Rows"]) -> "Rows":
        names = [name for name, _ in parts[0]._present()]
        return Rows(
            **{name: np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in names}
        )

    def _present(self) -> list[tuple[str, NDArray[Any]]]:
        return [(name, values) for name, values in vars(self).items() if values is not None]

    def __sizeof__(self) -> int:
        """Dask asks, to know what to spill."""
        return sum(values.nbytes for _, values in self._present())


@dataclass(frozen=True)
class Source:
    """Where a frame's partitions keep their roles, and how their columns are read."""

    columns: dict[str, Any]
    """By `Problem`'s name for it, the label of each role that is a column, or a list of them for strata."""
    series: list[str]
    """The roles that come as partitions of their own, in order."""
    categorical: Any

    @contextmanager
    def read(self, number: int, parts: list[Any]) -> Iterator[Problem]:
        """The frame's partition and those of the series. An error inside gains the partition's number."""
        frame, *series = parts
        roles = dict(zip(self.series, series, strict=True))
        roles.update({role: frame[label] for role, label in self.columns.items()})
        try:
            yield Problem(self.features(frame), categorical=self.categorical, **roles)
        except ValueError as error:
            raise ValueError(f"in partition {number}, {error}") from None

    def features(self, frame: Any) -> Any:
        return frame.drop(columns=[label for given in self.columns.values() for label in labels_in(given)])


def labels_in(given: Any) -> list[Hashable]:
    return given if isinstance(given, list) else [given]


def count_targets(source: Source, number: int, parts: list[Any]) -> tuple[int, dict[Any, int] | None]:
    """Checks the roles. Counts the rows with weight: in all, and by target value unless there are many."""
    with source.read(number, parts) as problem:
        roles = problem.roles
        for role, column in roles.columns:
            _refuse(
                column,
                np.isnan(column.values) if column.levels is None else column.values < 0,
                "a missing value",
            )
            if role == "target" and column.levels is None:
                _refuse(column, np.isinf(column.values), "an infinite value")
            if role == "weights":
                weights = as_numbers(column)
                _refuse(column, np.isinf(weights) | (weights < 0), "a negative or infinite weight")
        codes, labels = problem.y.iloc[counted_rows(problem)].factorize()
    is_few = len(labels) <= MOST_CLASSES
    return len(codes), dict(zip(labels, np.bincount(codes).tolist(), strict=True)) if is_few else None


def counted_rows(problem: Problem) -> NDArray[np.intp]:
    """Rows of weight 0 are left out as soon as they are read."""
    weights = problem.roles.get("weights")
    return np.arange(problem.table.rows) if weights is None else np.flatnonzero(as_numbers(weights))


def role_numbers(
    problem: Problem, rows: NDArray[np.intp], labels: list[Any] | None, counts: NDArray[np.int64]
) -> dict[str, Any]:
    """Each role as numbers that mean the same in every partition. With `labels`, y is indices in them."""
    roles = problem.roles
    if labels is None:
        y, found = as_numbers(roles.all("target")[0])[rows], [len(rows)]
    else:
        codes, own = problem.y.iloc[rows].factorize()
        index_of = {label: index for index, label in enumerate(labels)}
        y = np.array([index_of.get(label, len(labels)) for label in own], np.int16)[codes]
        found = np.bincount(y, minlength=len(labels)).tolist()
    if found != counts.tolist():
        raise ValueError("the rows changed between two readings; persist the frame, or save it first")
    numbers: dict[str, Any] = {"y": y}
    if (weights := roles.get("weights")) is not None:
        numbers["weights"] = as_numbers(weights)[rows]
    for role in ("groups", "strata"):
        if identities := [_identities(column)[rows] for column in roles.all(role)]:
            # Several columns give a number for each combination. Hashing again keeps their order.
            numbers[role] = reduce(lambda joined, more: pd.util.hash_array(joined) ^ more, identities)
    return numbers


def class_order(y: NDArray[Any], labels: list[Any] | None) -> NDArray[np.intp]:
    return np.arange(len(y)) if labels is None else np.argsort(y, kind="stable")


def as_numbers(column: Column) -> NDArray[np.float64]:
    """Text that spells numbers may be read as levels in a partition where all of them are whole."""
    if column.levels is None:
        return column.values
    try:
        return np.array([level.strip() or "nan" for level in column.levels] + ["nan"], float)[column.values]
    except ValueError as error:
        raise ValueError(f"column {column.name!r} must hold numbers, but has text ({error})") from None


def _identities(column: Column) -> NDArray[np.uint64]:
    """A hash of each value's spelling, since long whole numbers are levels in some partitions only."""
    codes, levels = (column.values, column.levels)
    if levels is None:
        codes, numbers = pd.factorize(column.values + 0.0)
        levels = [f"{number:.17g}" for number in numbers]
    return pd.util.hash_array(np.array(levels, object))[codes]


def _refuse(column: Column, is_bad: NDArray[np.bool_], what: str) -> None:
    if is_bad.any():
        raise ValueError(
            f"column {column.name!r} has {what} in row {is_bad.argmax()} (counting from 0); drop or mend "
            "such rows"
        )
