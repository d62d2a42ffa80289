"""Reads a Dask data frame twice: to count its classes, and to draw the sample that stands in for it."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import dask
import numpy as np
from numpy.typing import NDArray

from .._native import draw_rows
from .._optional import is_instance
from .._table import read_table
from .._trials.problem import positions_of
from .._trials.targets import one_column
from .cluster import results_of
from .drawn import Drawn, Whole
from .partitions import MOST_CLASSES, Source, class_order, count_targets, counted_rows, role_numbers
from .sketches import Sketch, join, sketch

Counts = NDArray[np.int64]

SAMPLE_ROWS = 10_000
_ARGUMENTS = {"y": "y", "weights": "sample_weight", "groups": "groups", "strata": "strata"}


class Sample(Drawn):
    """Rows from all partitions. They choose the bins, the task and the columns to test, and earn the
    warnings. No trial is scored on them."""

    source: Source
    partitions: list[list[Any]]
    """For each partition, the delayed part of the frame and of each series."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "partitions"}


def survey(client: Any, X: Any, y: Any, *, task: str, categorical: Any, **arguments: Any) -> Sample:
    """Takes the arguments of `Problem`."""
    given = {"y": one_column(None) if y is None else y}
    given.update({role: value for role in _ARGUMENTS if (value := arguments.pop(role, None)) is not None})
    source, partitions = _split(X, given, categorical)
    features = source.features(X._meta)
    table = read_table(features)
    positions_of(table, "categorical", categorical)
    positions_of(table, "keep", arguments["keep"])
    positions = sorted(set(range(table.width)).difference(positions_of(table, "drop", arguments["drop"])))

    tasks = [dask.delayed(count_targets)(source, number, parts) for number, parts in enumerate(partitions)]
    labels, counts = _join_counts(results_of(client, tasks))
    if not counts.any():
        raise ValueError("X has no rows, or none with a weight above 0")
    roles = {role: X._meta[value] if role in source.columns else value._meta for role, value in given.items()}
    whole = Whole(features, roles, labels, counts)
    if labels is None:
        is_text = roles["y"].dtype.kind not in "iufMm"
        if task == "classification" or (task == "auto" and is_text):
            raise ValueError(f"y has over {MOST_CLASSES} classes; if it is a quantity, set task='regression'")
        task = "regression" if task == "auto" else task

    drawn = draw_rows(counts.tolist(), SAMPLE_ROWS)
    tasks = [
        dask.delayed(_sample)(
            source, number, partitions[number], positions, labels, counts[number], drawn[number]
        )
        for number in np.flatnonzero(counts.any(axis=1)).tolist()
    ]
    numbers, sketches = zip(*results_of(client, tasks), strict=True)
    columns = dict(zip(positions, (join(list(parts)) for parts in zip(*sketches, strict=True)), strict=True))
    joined = {role: np.concatenate([part[role] for part in numbers]) for role in given}
    sample = Sample(whole, columns.__getitem__, joined, task=task, **arguments)
    sample.source, sample.partitions = source, partitions
    return sample


def _split(X: Any, roles: Mapping[str, Any], categorical: Any) -> tuple[Source, list[list[Any]]]:
    columns: dict[str, Any] = {}
    series = {}
    for role, value in roles.items():
        if is_instance(value, "dask.dataframe", "Series"):
            if value.npartitions != X.npartitions:
                raise ValueError(
                    f"{_ARGUMENTS[role]} has {value.npartitions} partitions, but X has {X.npartitions}; make "
                    "it a column of X, and give its name"
                )
            series[role] = value
        elif role == "strata" and isinstance(value, list) and all(isinstance(it, str) for it in value):
            positions_of(read_table(X._meta), role, value)
            columns[role] = value
        elif dask.is_dask_collection(value) or not isinstance(value, Hashable):
            raise TypeError(
                f"with a Dask data frame, {_ARGUMENTS[role]} must be a Dask series or the name of a column, "
                f"not {type(value).__name__}"
            )
        elif value in X.columns:
            columns[role] = value
        else:
            raise ValueError(f"{_ARGUMENTS[role]} names the column {value!r}, which X does not have")
    # Optimised apart, a frame and its series would be partitioned and shuffled differently.
    collections = [X, *series.values()] if series else [X.simplify()]
    delayed = [collection.to_delayed(optimize_graph=False) for collection in collections]
    return Source(columns, list(series), categorical), [list(parts) for parts in zip(*delayed, strict=True)]


def _join_counts(parts: list[tuple[int, dict[Any, int] | None]]) -> tuple[list[Any] | None, Counts]:
    tallies = [tally for _, tally in parts if tally is not None]
    labels = sorted({label for tally in tallies for label in tally}, key=str)
    if len(tallies) < len(parts) or len(labels) > MOST_CLASSES:
        return None, np.array([[rows] for rows, _ in parts], np.int64)
    return labels, np.array([[tally.get(label, 0) for label in labels] for tally in tallies], np.int64)


def _sample(
    source: Source,
    number: int,
    parts: list[Any],
    positions: list[int],
    labels: list[Any] | None,
    counts: Counts,
    drawn: NDArray[np.uint32],
) -> tuple[dict[str, NDArray[Any]], list[Sketch]]:
    with source.read(number, parts) as problem:
        counted = counted_rows(problem)
        numbers = role_numbers(problem, counted, labels, counts)
        rows = np.sort(class_order(numbers["y"], labels)[drawn])
        columns = (problem.column(position) for position in positions)
        sketches = [sketch(replace(column, values=column.values[counted]), rows) for column in columns]
    return {role: values[rows] for role, values in numbers.items()}, sketches
