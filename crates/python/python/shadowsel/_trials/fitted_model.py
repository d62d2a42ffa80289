"""The ways to score the columns of the user's fitted model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._explainer import TreeExplainer
from .._models import is_tree_model, to_native
from .fitting import is_catboost

# Shuffled copies of the rows are predicted together, up to this many cells.
_BATCH_CELLS = 1 << 21


@dataclass(frozen=True)
class Fitted:
    """A trial's model and the rows on which to score it."""

    model: Any
    matrix: NDArray[np.float64]
    y: NDArray[Any]
    shares: NDArray[np.float64]
    """How much each row counts. They add up to 1."""
    is_classifier: bool
    present: Callable[[NDArray[np.float64]], Any]
    """Gives a matrix the form that the model was fitted on."""
    shuffle: Callable[[], NDArray[np.uint32]]
    threads: int


Measure = Callable[[Fitted], Any]
"""Gives a score for each column, or an array of them with a row for each class."""


def choose_measure(estimator: Any, importance: Any, preset: str | None) -> str:
    """The name of the measure that `importance` stands for with this estimator."""
    if callable(importance):
        return "custom"
    parameters = estimator.get_params()
    is_linear = parameters.get("booster") == "gblinear" or parameters.get("linear_tree")
    has_trees = is_tree_model(estimator) and not is_linear
    has_shap = has_trees or is_catboost(estimator)
    if importance in ("auto", None):
        by_preset = {"r": "permutation", "borutapy": "feature_importances_"}
        return by_preset.get(str(preset), "shap" if has_shap else "permutation")
    if not isinstance(importance, str) or importance not in MEASURES:
        raise ValueError(
            f"importance is {importance!r}, but must be a callable or one of auto, {', '.join(MEASURES)}"
        )
    is_possible = {"shap": has_shap, "oob-shap": has_shap, "gain": has_trees, "split-count": has_trees}
    if not is_possible.get(importance, True):
        raise ValueError(
            f"importance={importance!r} needs trees that shadowsel can read, which "
            f"{type(estimator).__name__} lacks; use 'permutation', 'feature_importances_' or a callable"
        )
    return importance


def _shap_values(fitted: Fitted) -> NDArray[Any]:
    """Rows by columns by outputs."""
    model, rows = fitted.model, fitted.present(fitted.matrix)
    if is_catboost(model):
        from catboost import Pool

        pool = Pool(rows, cat_features=model.get_cat_feature_indices())
        values = model.get_feature_importance(pool, type="ShapValues", thread_count=fitted.threads)
        return values.reshape(len(values), -1, values.shape[-1])[..., :-1].transpose(0, 2, 1)
    return np.atleast_3d(TreeExplainer(model, n_jobs=fitted.threads, dtype=np.float32).shap_values(rows))


def _targets(fitted: Fitted) -> NDArray[np.float64]:
    """Rows by outputs: the target itself, or 1 under the row's class."""
    y = fitted.y[:, np.newaxis]
    return (y == np.asarray(fitted.model.classes_) if fitted.is_classifier else y).astype(np.float64)


def _mean_abs_shap(fitted: Fitted) -> Any:
    return np.einsum("r,rco->oc", fitted.shares, np.abs(_shap_values(fitted)))


def _oob_shap(fitted: Fitted) -> Any:
    values = _shap_values(fitted)
    # A lone output is the score of the second class.
    targets = _targets(fitted)[:, -values.shape[2] :]
    return np.einsum("r,ro,rco->oc", fitted.shares, targets - fitted.shares @ targets, values)


def _gain(fitted: Fitted) -> Any:
    gains = np.array(to_native(fitted.model).split_totals(True))
    return gains / (gains.sum() or 1.0)


def _split_count(fitted: Fitted) -> Any:
    return to_native(fitted.model).split_totals(False)


def _own_importances(fitted: Fitted) -> Any:
    model = fitted.model
    if not hasattr(model, "feature_importances_"):
        raise ValueError(f"{type(model).__name__} has no feature_importances_; use importance='permutation'")
    # Some libraries divide by zero when a model has no split.
    return np.where(np.isnan(model.feature_importances_).all(), 0.0, model.feature_importances_)


def _errors(fitted: Fitted, matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """The squared error (for classes, of their probabilities) of each copy of the rows in `matrix`."""
    model, rows, targets = fitted.model, fitted.present(matrix), _targets(fitted)
    if not fitted.is_classifier:
        predicted = model.predict(rows)
    elif hasattr(model, "predict_proba"):
        predicted = model.predict_proba(rows)
    else:
        predicted = np.reshape(model.predict(rows), (-1, 1)) == np.asarray(model.classes_)
    return ((np.reshape(predicted, (-1, *targets.shape)) - targets) ** 2).sum(axis=2)


def _permutation(fitted: Fitted) -> Any:
    matrix, (rows, width) = fitted.matrix, fitted.matrix.shape
    unshuffled = _errors(fitted, matrix)
    scores = np.empty(width)
    for columns in np.array_split(np.arange(width), min(width, -(-width * matrix.size // _BATCH_CELLS))):
        copies = np.tile(matrix, (len(columns), 1, 1))
        for copy, column in zip(copies, columns, strict=True):
            copy[:, column] = matrix[fitted.shuffle(), column]
        scores[columns] = (
            _errors(fitted, copies.reshape(len(columns) * rows, width)) - unshuffled
        ) @ fitted.shares
    return scores


MEASURES: dict[str, Measure] = {
    "shap": _mean_abs_shap,
    "oob-shap": _oob_shap,
    "gain": _gain,
    "split-count": _split_count,
    "permutation": _permutation,
    "feature_importances_": _own_importances,
}
NEED_UNSEEN_ROWS = ("oob-shap", "permutation")
