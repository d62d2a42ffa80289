"""Exact SHAP values of a tree model."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._models import to_native
from ._native import Explainer
from ._optional import is_instance
from ._rows import model_rows
from ._table import read_table
from ._threads import thread_count


class UnknownLevelWarning(UserWarning):
    """Some cells of a column match none of the levels that the model stores for it."""


class TreeExplainer:
    """Exact path-dependent TreeSHAP, with the shapes of `shap.TreeExplainer(model)`.

    Parameters
    ----------
    model
        A fitted XGBoost or LightGBM model; a scikit-learn tree, random forest, extra trees, gradient
        boosting or histogram gradient boosting model; or the path of a model file.
    n_jobs
        Threads to use; -1 is one for each core. The values do not depend on it.
    dtype
        The precision of the arithmetic and of the values: `float64`, or the faster `float32`.

    Attributes
    ----------
    expected_value
        Each output's mean over the training rows. As in shap, it is a number for XGBoost and LightGBM
        models with one output, and otherwise an array.
    feature_names
        The names that the model was trained with, or None.
    """

    def __init__(self, model: Any, *, n_jobs: int | None = -1, dtype: DTypeLike = np.float64) -> None:
        self.n_jobs = n_jobs
        self._threads = thread_count(n_jobs)
        self._dtype = np.dtype(dtype)
        if self._dtype not in (np.float32, np.float64):
            raise ValueError(f"dtype must be float64 or float32, not {self._dtype}")
        self._model = to_native(model)
        self._explainer = Explainer(self._model, self._dtype == np.float32, self._threads)

        expected = np.array(self._explainer.expected_value)
        self._outputs = len(expected)
        is_number = self._outputs == 1 and self._model.source != "scikit-learn"
        self.expected_value: Any = expected[0] if is_number else expected
        self.feature_names = self._model.feature_names

    def shap_values(self, X: Any, *, check_additivity: bool = False) -> NDArray[Any]:
        """Each feature's share of each row's raw output, less `expected_value`.

        The shape is (rows, features), or (rows, features, outputs) for a model with several outputs;
        a one-dimensional `X` is a single row, and drops the first axis.

        A data frame's columns are matched by name, and its categories by the model's levels. The values
        follow the frame's column order, and a column that the model does not know gets zeros. Cells that
        match no level are counted in an `UnknownLevelWarning`.
        `check_additivity` is accepted for scripts written for shap, and has no effect.
        """
        is_one_row = np.ndim(X) == 1 if isinstance(X, list | tuple) else getattr(X, "ndim", None) == 1
        table = read_table(_as_one_row(X) if is_one_row else X)
        rows = model_rows(self._model, table, self._warn)
        values = np.empty((*rows.shape, self._outputs), dtype=self._dtype)
        self._explainer.explain(rows, values, self._threads)

        # shap's plots pair values with the frame's columns by position.
        if table.is_frame and (places := self._model.match_columns(table.names)) != list(range(table.width)):
            by_feature, values = values, np.zeros((table.rows, table.width, self._outputs), self._dtype)
            values[:, places] = by_feature
        if self._outputs == 1:
            values = values[..., 0]
        return values[0] if is_one_row else values

    def __call__(self, X: Any) -> Any:
        """The values of a table as a `shap.Explanation`, which shap's newer plots take. Needs shap."""
        import shap

        table = read_table(X)
        expected = np.tile(self.expected_value, (table.rows, 1))
        return shap.Explanation(
            self.shap_values(X),
            base_values=expected[:, 0] if self._outputs == 1 else expected,
            data=np.asarray(X) if table.sparse is None else X.toarray(),
            feature_names=table.names if table.is_frame else self.feature_names,
        )

    def _warn(self, message: str) -> None:
        warnings.warn(message, UnknownLevelWarning, stacklevel=5)

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self._model, "n_jobs": self.n_jobs, "dtype": self._dtype}

    def __setstate__(self, state: dict[str, Any]) -> None:
        TreeExplainer.__init__(self, **state)


def _as_one_row(X: Any) -> Any:
    if is_instance(X, "pandas", "Series"):
        return X.to_frame().T
    return [X] if isinstance(X, list | tuple) else X.reshape(1, -1)
