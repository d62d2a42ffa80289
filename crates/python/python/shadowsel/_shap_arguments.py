"""Reads the arguments that scripts written for shap give, and says why others are refused."""

import warnings
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils import shuffle

from ._optional import is_instance
from ._table import read_table

OUTPUTS = ("raw", "probability", "log_loss", "predict_proba")
PERTURBATIONS = ("auto", "interventional", "tree_path_dependent")

ABSENT = {
    "model": "shap's own copy of the trees has no counterpart; keep the model that you gave",
    "masker": "the background rows are in `data`",
    "link": "model_output chooses the scale",
    "linearize_link": "model_output chooses the scale",
    "explain_row": "call shap_values with the row",
    "save": "pickle the explainer",
    "load": "pickle the explainer",
    "supports_model_with_masker": "make the explainer, which refuses what it cannot take",
}
"""The attributes of shap's explainer that ours lacks, with what to do."""


def check_choice(name: str, given: Any, allowed: tuple[str, ...]) -> None:
    if not isinstance(given, str) or given not in allowed:
        raise ValueError(f"{name} is {given!r}, but must be one of {', '.join(map(repr, allowed))}")


def refuse_approximation(approximate: Any) -> None:
    if approximate:
        raise ValueError("approximate=True is not offered, since the exact values are quick; leave it out")


def perturbation_for(wanted: str, data: Any, model_output: str) -> str:
    """Which of the two methods the arguments ask for."""
    check_choice("feature_perturbation", wanted, PERTURBATIONS)
    check_choice("model_output", model_output, OUTPUTS)
    if data is not None and wanted == "tree_path_dependent":
        raise ValueError(
            'feature_perturbation="tree_path_dependent" uses the counts of the training rows that the model '
            'stores, and takes no data; leave out data, or ask for "interventional"'
        )
    if data is not None:
        return "interventional"
    if model_output != "raw":
        raise ValueError(f"model_output={model_output!r} needs background rows; give them as data")
    if wanted == "interventional":
        message = 'feature_perturbation="interventional" needs data, so "tree_path_dependent" is used'
        warnings.warn(message, FutureWarning, stacklevel=3)
    return "tree_path_dependent"


def background_of(data: Any, most: int | None) -> tuple[Any, Any]:
    """A table of background rows, and the positions of those to use, which are those that shap draws."""
    if most is not None and (not isinstance(most, int | np.integer) or most < 1):
        raise ValueError(f"max_samples is {most!r}, but must be at least 1, or None for all rows")
    if is_instance(data, "shap.maskers", "Masker"):
        if not is_instance(data, "shap.maskers", "Independent"):
            raise ValueError(
                f"a {type(data).__name__} masker is not supported; give rows, or an Independent one"
            )
        # It has drawn its own rows, and has set a frame's names apart.
        if getattr(data, "output_dataframe", False):
            import pandas as pd

            return pd.DataFrame(data.data, columns=data.feature_names).infer_objects(), slice(None)
        return data.data, slice(None)
    table = data.data if is_instance(data, "shap.utils._legacy", "DenseData") else as_table(data)
    rows = read_table(table).rows
    if most is None or rows <= most:
        return table, slice(None)
    warnings.warn(
        f"the background has {rows} rows, of which a random {most} are used, as in shap; give "
        "max_samples=None to use them all",
        stacklevel=3,
    )
    return table, shuffle(np.arange(rows), n_samples=most, random_state=0)


def check_names(X: Any, expected: list[str] | None) -> None:
    """A `DMatrix` or a `Pool` is read by position, so any names that it has must be the model's."""
    if is_instance(X, "xgboost", "DMatrix"):
        names = X.feature_names or []
    else:
        names = X.get_feature_names() if is_instance(X, "catboost", "Pool") else []
    if any(names) and expected not in (None, list(names)):
        raise ValueError(
            f"the {type(X).__name__} has other feature names than the model, or has them in another order"
        )


def as_table(X: Any) -> Any:
    """The cells of an XGBoost `DMatrix` or a CatBoost `Pool`. Any other table stays as it is."""
    if is_instance(X, "catboost", "Pool"):
        if X.is_quantized():
            raise ValueError(
                "a quantized Pool no longer holds its numbers; give the table that it was made of"
            )
        return X.get_features()
    if not is_instance(X, "xgboost", "DMatrix"):
        return X
    stored = scipy.sparse.coo_array(X.get_data())
    cells = np.full(stored.shape, np.nan, np.float32)
    cells[stored.row, stored.col] = stored.data
    if "c" not in (X.feature_types or []) or not hasattr(X, "get_categories"):
        return cells
    # From version 3.1 it knows its levels, and XGBoost matches them to those of training.
    levels = X.get_categories(export_to_arrow=True).to_arrow()
    if not levels:
        return cells
    import pandas as pd

    frame = pd.DataFrame(cells, columns=[name for name, _ in levels])
    for name, labels in levels:
        if labels is not None:
            frame[name] = pd.Categorical.from_codes(frame[name].fillna(-1).astype(int), labels.to_pylist())
    return frame


def offsets_of(X: Any) -> NDArray[np.float64] | None:
    """Rows by outputs: the `base_margin` of a `DMatrix` or the `baseline` of a `Pool`, if it has one."""
    if is_instance(X, "xgboost", "DMatrix"):
        offsets = X.get_base_margin()
    else:
        offsets = X.get_baseline() if is_instance(X, "catboost", "Pool") else []
    return np.reshape(offsets, (X.num_row(), -1)).astype(np.float64) if np.size(offsets) else None
