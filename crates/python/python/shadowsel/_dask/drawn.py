"""Rows drawn from a partitioned table, as a problem that takes its automatic settings from the whole."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._table import Column, Table, read_table
from .._trials.problem import Problem


@dataclass(frozen=True)
class Whole:
    """What is known of the whole table."""

    features: Any
    """An empty pandas frame of the columns that have no role."""
    roles: dict[str, Any]
    """An empty pandas series for each role."""
    labels: list[Any] | None
    """The target's values, unless there are many."""
    counts: NDArray[np.int64]
    """Rows by partition and label, or in one column if there are no labels."""

    def series(self, role: str, numbers: NDArray[Any]) -> Any:
        """A role's rows, from the numbers that stand for them."""
        like = self.roles[role]
        if role in ("groups", "strata"):
            numbers = np.unique(numbers, return_inverse=True)[1]
        if role != "y" or self.labels is None:
            return pd.Series(numbers, name=like.name if like.ndim == 1 else None)
        dtype = "category" if isinstance(like.dtype, pd.CategoricalDtype) else like.dtype
        return pd.Series(self.labels, name=like.name, dtype=dtype).take(numbers)


class Drawn(Problem):
    def __init__(
        self,
        whole: Whole,
        column: Callable[[int], Column],
        roles: Mapping[str, NDArray[Any]],
        **options: Any,
    ) -> None:
        self.whole, self._column, self._rows = whole, column, len(roles["y"])
        series = {role: whole.series(role, numbers) for role, numbers in roles.items()}
        super().__init__(whole.features, **series, **options)
        columns = self.roles.columns
        if isinstance(several := whole.roles.get("strata"), pd.DataFrame):
            # The sample knows only their combinations, which stand for each of them in turn.
            combined = [column for role, column in columns if role == "strata"]
            columns = [entry for entry in columns if entry[0] != "strata"]
            columns += [("strata", replace(combined[0], name=name)) for name in several.columns]
        self.roles = replace(self.roles, columns=columns, whole_rows=int(whole.counts.sum()))
        self.label_indices = roles["y"]

    @cached_property
    def table(self) -> Table:
        return replace(read_table(self.X), rows=self._rows)

    def column(self, position: int) -> Column:
        return self._column(position)
