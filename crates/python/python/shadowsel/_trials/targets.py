"""Takes `y` apart: one column, several, or scikit-survival's array of events and times."""

from typing import Any

import numpy as np
from sklearn.utils.validation import column_or_1d

from .._table import read_table

Named = tuple[str, Any]
"""What errors and results call a vector unless it has a name of its own, and the vector."""


def one_column(y: Any) -> Any:
    if y is None:
        raise ValueError("a selection requires y to be passed, but the target y is None")
    is_upright = len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1
    return column_or_1d(np.asarray(y), warn=True) if is_upright else y


def has_several_columns(y: Any) -> bool:
    """It computes nothing of a lazy frame."""
    if hasattr(y, "columns"):
        return len(y.columns) > 1
    shape: Any = np.shape(y[:1]) if isinstance(y, list) else getattr(y, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def is_survival_array(y: Any) -> bool:
    return isinstance(y, np.ndarray) and y.dtype.names is not None


def split_targets(y: Any, event: Any) -> tuple[list[Named], Named | None]:
    """The targets, and the events if there are any."""
    if is_survival_array(y):
        flags = [name for name in y.dtype.names if y.dtype[name].kind == "b"]
        if len(y.dtype.names) != 2 or len(flags) != 1 or event is not None:
            raise ValueError(
                f"y has the fields {y.dtype.names}; a survival array has one of booleans for the event and "
                "one for the time, and comes without event="
            )
        (time,) = set(y.dtype.names).difference(flags)
        return [(time, y[time])], (flags[0], y[flags[0]])
    events = None if event is None else ("event", event)
    if not has_several_columns(y):
        return [("y", one_column(y))], events
    table = read_table(y)
    names = table.names if table.is_frame else [f"y{position}" for position in range(table.width)]
    return [(name, table.vector(position)) for position, name in enumerate(names)], events
