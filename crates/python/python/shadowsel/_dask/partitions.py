"""Reads one partition of a Dask data frame, on the worker that has it."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._selection.problem import Problem
from .._table import Column

MOST_CLASSES = 1000


@dataclass(frozen=True)
class Source:
    """Where a frame's partitions keep their roles, and how their columns are read."""

    columns: dict[str, Hashable]
    """The label of each role that is a column of the frame, by `Problem`'s name for it."""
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
        return frame.drop(columns=list(self.columns.values()))


def count_targets(source: Source, number: int, parts: list[Any]) -> tuple[int, dict[Any, int] | None]:
    """Checks the roles. Gives the rows, and those at each value of the target unless there are many."""
    with source.read(number, parts) as problem:
        roles = problem.roles
        for column in filter(None, (roles.target, roles.weights, roles.groups, roles.strata)):
            _refuse(column, np.isnan(column.values) if column.levels is None else column.values < 0, "a gap")
        if roles.target.levels is None:
            _refuse(roles.target, np.isinf(roles.target.values), "an infinite value")
        if roles.weights is not None:
            weights = as_numbers(roles.weights)
            _refuse(roles.weights, np.isinf(weights) | (weights < 0), "a negative or infinite weight")
        codes, labels = problem.y.factorize()
    is_few = len(labels) <= MOST_CLASSES
    return len(codes), dict(zip(labels, np.bincount(codes).tolist(), strict=True)) if is_few else None


def role_numbers(problem: Problem, labels: list[Any] | None, counts: NDArray[np.int64]) -> dict[str, Any]:
    """Each role as numbers that mean the same in every partition. With `labels`, y is places in them."""
    roles = problem.roles
    if labels is None:
        y, found = as_numbers(roles.target), [problem.table.rows]
    else:
        codes, own = problem.y.factorize()
        place_of = {label: place for place, label in enumerate(labels)}
        y = np.array([place_of.get(label, len(labels)) for label in own], np.int16)[codes]
        found = np.bincount(y, minlength=len(labels)).tolist()
    if found != counts.tolist():
        raise ValueError("the rows changed between two readings; persist the frame, or save it first")
    numbers = {"y": y}
    if roles.weights is not None:
        numbers["weights"] = as_numbers(roles.weights).copy()
    for role, column in (("groups", roles.groups), ("strata", roles.strata)):
        if column is not None:
            numbers[role] = _identities(column)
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


def _identities(column: Column) -> NDArray[np.float64]:
    if column.levels is None:
        return column.values.copy()
    # A float holds 53 bits of the hash exactly.
    hashes = pd.util.hash_array(np.array(column.levels, object)) >> np.uint64(11)
    return hashes.astype(np.float64)[column.values]


def _refuse(column: Column, is_bad: NDArray[np.bool_], what: str) -> None:
    if is_bad.any():
        raise ValueError(
            f"column {column.name!r} has {what} in row {is_bad.argmax()} (counting from 0); drop or mend "
            "such rows"
        )
