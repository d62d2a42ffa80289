"""Parameters of the user's estimator that go by column, which each trial must renumber."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._table import Table
from .problem import positions_of

# Each has a value for every column, and this one for a column that a dictionary leaves out.
_ONE_FOR_EACH = {
    **dict.fromkeys(["monotone_constraints", "monotone_constraint", "monotonic_cst", "mc"], 0),
    **dict.fromkeys(
        ["feature_weights", "feature_contri", "feature_contrib", "feature_penalty", "fc", "fp"], 1.0
    ),
    **dict.fromkeys(["cegb_penalty_feature_lazy", "cegb_penalty_feature_coupled"], 0.0),
    **dict.fromkeys(["first_feature_use_penalties", "per_object_feature_penalties"], 0.0),
    "max_bin_by_feature": 255,
}
_CATEGORICAL = {
    "cat_column",
    "cat_feature",
    "cat_features",
    "categorical_column",
    "categorical_feature",
    "categorical_features",
    "feature_types",
}
_REFUSED = {
    "blacklist",
    "coef_init",
    "embedding_features",
    "eval_X",
    "eval_set",
    "feature_name",
    "forced_splits",
    "forced_splits_file",
    "forced_splits_filename",
    "forcedbins_filename",
    "forcedsplits_filename",
    "fs",
    "ignore_column",
    "ignore_feature",
    "ignored_features",
    "init_model",
    "interaction_constraints",
    "interaction_cst",
    "per_float_feature_quantization",
    "text_features",
    "X_val",
    "xgb_model",
}
_BY_COLUMN = {*_ONE_FOR_EACH, *_CATEGORICAL, *_REFUSED}
_NO_COLUMNS = ("auto", "from_dtype", "no_interactions", "pairwise", "")


class ColumnParameters:
    """Sorts parameters into those that go by column and the rest. A shadow is treated as its source is."""

    def __init__(self, parameters: Mapping[str, Any], table: Table) -> None:
        self.categorical: set[int] = set()
        """The positions of the columns that the parameters call categories."""
        self.names: list[str] = []
        self._values: dict[str, list[Any]] = {}
        for path, value in parameters.items():
            name = path.rpartition("__")[2]
            if name == "transformers" and any(not callable(columns) for *_, columns in value):
                raise _refusal(path, "choose its columns with make_column_selector")
            # A pipeline's step may happen to bear one of LightGBM's short aliases.
            if hasattr(value, "get_params"):
                continue
            if name not in _BY_COLUMN or value is None or (isinstance(value, str) and value in _NO_COLUMNS):
                continue
            # The steps before a nested estimator may have changed the columns.
            if name in ("eval_set", "eval_X", "X_val"):
                raise _refusal(path, "leave it out, and an estimator that stops early gets rows of its own")
            if name in _REFUSED or name != path:
                raise _refusal(path, "leave it out for the selection")
            self.names.append(name)
            if name == "feature_types":
                self.categorical.update(positions_of(table, name, [kind == "c" for kind in value]))
            elif name in _CATEGORICAL:
                self.categorical.update(positions_of(table, name, _columns_in(value)))
            else:
                self._values[name] = _one_for_each(name, value, table)

    def for_columns(self, positions: Sequence[int]) -> dict[str, Any]:
        """Their values for a model of these columns of the table. Categories are declared elsewhere."""
        return {
            name: tuple(values[position] for position in positions) for name, values in self._values.items()
        }


def _refusal(name: str, advice: str) -> ValueError:
    return ValueError(f"{name} depends on the columns of X, which change in every trial; {advice}")


def _columns_in(value: Any) -> Any:
    """LightGBM also takes "0,2" and "name:a,c"."""
    if not isinstance(value, str):
        return value
    if value.startswith("name:"):
        return value.removeprefix("name:").split(",")
    return [int(word) if word.strip().isdigit() else word for word in value.split(",")]


def _one_for_each(name: str, value: Any, table: Table) -> list[Any]:
    default = _ONE_FOR_EACH[name]
    if isinstance(value, str):
        try:
            value = [type(default)(word) for word in value.strip("()[], ").split(",")]
        except ValueError:
            raise _refusal(name, "give it as a list or a dictionary") from None
    if isinstance(value, Mapping):
        given = {positions_of(table, name, [column])[0]: entry for column, entry in value.items()}
        return [given.get(position, default) for position in range(table.width)]
    values = np.ravel(value).tolist()
    if name == "monotone_constraints" and len(values) < table.width:
        # XGBoost and CatBoost leave the remaining columns free.
        values += [default] * (table.width - len(values))
    if len(values) != table.width:
        raise ValueError(f"{name} has {len(values)} entries, but X has {table.width} columns")
    return values
