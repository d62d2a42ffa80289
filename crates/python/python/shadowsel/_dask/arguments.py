"""Recognises Dask's objects among the arguments, and refuses what cannot be done with them."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from .._optional import is_instance
from .._trials.targets import has_several_columns, is_survival_array

_NEED_EVERY_ROW = ("block", "repeats", "signals", "cv", "minimal", "max_features", "checkpoint")


def is_dask_frame(X: object) -> bool:
    return is_instance(X, "dask.dataframe", "DataFrame")


def check_arguments(parameters: Mapping[str, Any], X: object, fit_params: Mapping[str, Any]) -> None:
    client = parameters["client"]
    if client is not None and (not is_instance(client, "distributed", "Client") or client.asynchronous):
        raise TypeError(f"client must be a dask.distributed.Client that is not asynchronous, not {client!r}")
    if is_instance(X, "dask.array", "Array"):
        raise TypeError("X is a Dask array; make it a frame with dask.dataframe.from_dask_array(X)")
    if not is_dask_frame(X):
        return
    if client is None:
        raise ValueError("X is a Dask data frame, which needs client=; or collect it with X.compute()")
    for name in _NEED_EVERY_ROW:
        if parameters[name]:
            raise needs_every_row(name)
    for name, value in fit_params.items():
        if hasattr(value, "__dask_graph__"):
            raise needs_every_row(f"{name}, with a value for each row,")


def check_question(y: Any, **given: Any) -> None:
    """A Dask data frame can be tested against one plain target, column by column."""
    for name, value in given.items():
        if value is not None:
            raise needs_every_row(name)
    if has_several_columns(y) or (isinstance(y, list) and len(y) > 1 and isinstance(y[0], str)):
        raise needs_every_row("a y of several columns")
    if is_survival_array(y):
        raise needs_every_row("a survival array")


def needs_every_row(what: str) -> ValueError:
    return ValueError(
        f"{what} needs the whole table in one place, so it cannot be used with a Dask data frame; leave it "
        "out, or pass a part that fits in memory, such as X.sample(frac=0.01).compute()"
    )


def choose_columns(X: Any, labels: Sequence[Hashable], output: str) -> Any:
    """These columns of a Dask data frame, with nothing computed."""
    if output != "default":
        raise ValueError(f"set_output(transform={output!r}) would collect a Dask data frame; use 'default'")
    if missing := [label for label in labels if label not in X.columns]:
        raise ValueError(f"X lacks the selected column {missing[0]!r}")
    return X[list(labels)]
