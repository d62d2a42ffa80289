"""Takes columns from a pandas, Polars or Arrow table without converting them."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from .._optional import is_instance


@dataclass(frozen=True)
class Frame:
    library: str
    labels: list[Hashable]
    dtypes: list[Any]
    select: Callable[[list[int]], Any]

    def indices_of(self, wanted: Sequence[Hashable]) -> list[int]:
        counts = Counter(self.labels)
        for label in wanted:
            if counts[label] != 1:
                raise ValueError(
                    f"X must have the selected column {label!r} once, but has it {counts[label]} times"
                )
        index_of = {label: index for index, label in enumerate(self.labels)}
        return [index_of[label] for label in wanted]

    def select_as(self, indices: list[int], library: str) -> Any:
        """These columns as a frame of that library, or of their own for "default". Each keeps its type."""
        chosen = self.select(indices)
        if library in ("default", self.library):
            return chosen
        return chosen.to_pandas() if library == "pandas" else import_module(library).DataFrame(chosen)

    def has_categories(self, indices: list[int]) -> bool:
        """Whether any of these columns has one of the libraries' types for categories or text."""
        return any(
            re.search("categor|dictionary|enum|object|str", str(self.dtypes[it]).lower()) for it in indices
        )


def as_frame(X: Any) -> Frame | None:
    if is_instance(X, "pandas", "DataFrame"):
        return Frame("pandas", list(X.columns), list(X.dtypes), lambda indices: X.iloc[:, indices])
    if is_instance(X, "polars", "DataFrame"):
        return Frame("polars", X.columns, X.dtypes, lambda indices: X[:, indices])
    if is_instance(X, "pyarrow", "Table", "RecordBatch"):
        return Frame("pyarrow", X.schema.names, X.schema.types, X.select)
    return None
