"""Reads a table with Polars, the quickest reader that a peer's user has."""

from typing import Any

import polars as pl


def read(path: str) -> tuple[Any, Any]:
    """The features as a frame of float32, and the classes as a series of 0 and 1."""
    with open(path) as file:
        names = file.readline().strip().split(",")
    table = pl.read_csv(path, schema=dict.fromkeys(names, pl.Float32))
    return table.drop("y"), table["y"].cast(pl.Int32)


def as_categories(classes: Any) -> Any:
    return classes.cast(pl.String).cast(pl.Enum(["0", "1"]))
